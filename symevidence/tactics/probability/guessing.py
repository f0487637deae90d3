"""A proposal for the named law of a random term."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Rejected
from ...syntax.draws import Weight, expectation, is_draw, law_of
from ...syntax.members import Member, strictly_between
from ...syntax.terms import INFINITY, ONE, ZERO, Term, conjuncts, make
from ..logic import reduced
from ..scope import Scope
from .averages import Average
from .families import recognise
from .laws import LawClaim, law_claim
from .restating import law_of_sum


def _by_density(scope: Scope, claim: LawClaim, density: Term, x: Term) -> Iterator[Member]:
    supports = [(-INFINITY, INFINITY), (ZERO, INFINITY), (ZERO, ONE)]
    if is_draw(claim.subject):
        supports.insert(0, (law_of(claim.subject).part("lower"), law_of(claim.subject).part("upper")))
    for lower, upper in dict.fromkeys(supports):
        with suppress(Rejected), scope.search.for_a_share(0.5):
            inside = scope.assuming(strictly_between(lower, x, upper))
            if found := recognise(inside, inside.form(reduced(inside, density)[0]), x, lower, upper, whole=True):
                yield found[0]


def _by_moments(scope: Scope, claim: LawClaim) -> Iterator[Member]:
    """Among counts, the ratio of the variance to the mean tells the commonest laws apart."""
    mean, square = (reduced(scope, claim.weight.mean(claim.subject**n, claim.seed))[0] for n in (1, 2))
    ratio = scope.normal((square - mean**2) / mean)
    if ratio is ONE:
        yield Member("Poisson", {"rate": mean})
    elif scope.holds(make("integer", n := scope.normal(mean / (1 - ratio)))):
        yield Member("Binomial", {"n": n, "p": 1 - ratio})
    else:
        yield Member("NegativeBinomial", {"size": mean / (ratio - 1), "p": 1 / ratio})


def some_law(scope: Scope, statement: Term, density: Term, x: Term) -> Member:
    """The statement says that the term has some law, whichever. The density is the term's, at x."""
    if (claim := law_claim(scope, conjuncts(statement)[-1])) is None:
        raise Rejected("a law is found only for a random term, given values")
    average = Average(scope, expectation(claim.subject, claim.seed))
    if claim.weight == Weight() and (member := law_of_sum(average, average.body)):
        return member
    is_count = all(law_of(drawn).law.is_discrete for drawn in average.draws[-1:])
    for member in _by_moments(scope, claim) if is_count else _by_density(scope, claim, density, x):
        return member
    raise Rejected("it is none of the named laws that were tried")
