"""Monomials in conditional expectations, for variables with any law."""

from contextlib import suppress

from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.draws import regressed, regression
from ...syntax.substitution import Lambda, replace
from ...syntax.terms import Term, mul
from .averages import Average, settled
from .samples import factors_of
from .totals import worked_out


def _in_terms_of(average: Average, factor: Term, givens: list[Term]) -> Lambda:
    names = [average.scope.fresh(f"c{n}", average.body) for n in range(len(givens))]
    for given, name in zip(givens, names, strict=True):
        factor = replace(factor, given, name)
    return Lambda(tuple(name.name for name in names), factor)


def _tower(average: Average, conditional: Term, factor: Term, givens: list[Term]) -> Theorem:
    return kernel.of_chance("tower", conditional, average.seed, _in_terms_of(average, factor, givens))


def by_tower(average: Average, form: Form) -> Theorem | None:
    """Take away a conditional expectation, or move it to the plainest factor, so that equal monomials look alike."""
    found = [(base, parts) for base, _ in form.powers if (parts := regressed(base, average.seed))]
    for base, (subject, givens) in sorted(found, key=lambda pair: (-len(pair[1][1]), -pair[0].size)):
        rest = average.inside.algebra.quotient(form, average.inside.form(base))
        factors = factors_of(average, rest)
        unknown = [f for f in factors if average.is_random(_in_terms_of(average, f, givens).body)]
        with suppress(Rejected):
            if not unknown:
                return average.like(worked_out(average.scope.deeper(), _tower(average, base, as_term(rest), givens)))
            other, known = mul(*unknown), mul(*(f for f in factors if f not in unknown))
            if "Regression" not in other.ops and (other.size, other.digest) < (subject.size, subject.digest):
                return _moved(average, base, regression(other, average.seed, [(g, g) for g in givens]), known, givens)
    return None


def _moved(average: Average, old: Term, new: Term, known: Term, givens: list[Term]) -> Theorem:
    """E(g*E(f | X)) == E(E(g | X)*f), since both are the expectation of the product of the conditional ones."""
    value = worked_out(average.scope.deeper(), _tower(average, old, known * new, givens))
    back = settled(average.scope.deeper(), _tower(average, new, known * old, givens))
    middle = Average(average.scope, back.conclusion.args[0]).like(value)
    return average.like(
        average.scope.glue(
            middle.conclusion.with_args((back.conclusion.args[1], middle.conclusion.args[1])), back, middle
        )
    )
