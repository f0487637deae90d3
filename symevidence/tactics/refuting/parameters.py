"""Values for the parameters of laws. Each costs some integrals, so the few that are tried should tell."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from ...kernel.chance.fubini import average_over
from ...kernel.errors import Rejected
from ...syntax.binders import AVERAGES
from ...syntax.draws import draws_in
from ...syntax.substitution import body_at
from ...syntax.terms import TRUE, Term, all_of, conjuncts, lift, make, subterms, variable
from ..logic import reduced
from ..points import Point, Sampler
from ..probability.totals import seems_to_diverge
from ..scope import Scope


def for_sampling(scope: Scope) -> list[Term]:
    """The hypotheses, with expectations worked out, and conditions on random parameters taken at a few values."""
    plain = Scope(scope.search).assuming(*(h for h in scope.given if h.ops.isdisjoint(AVERAGES)))
    found = []
    for hypothesis in scope.given:
        if hypothesis.ops & AVERAGES:
            with suppress(Rejected):
                hypothesis = reduced(plain, hypothesis)[0]
        found += conjuncts(_at_some_values(hypothesis))
    return found


def _at_some_values(statement: Term) -> Term:
    if statement.op != "forall" or "call" in statement.ops:
        return statement
    instances = (body_at(statement, lift(Fraction(value))) for value in ("-1000", "0", "1/1000", "1", "1000"))
    return all_of(
        *(
            s.with_args((s.args[0], _at_some_values(s.args[1]))) if s.op == "when" else _at_some_values(s)
            for s in instances
        )
    )


def _coincidences(point: Point) -> tuple[int, Fraction]:
    """Values that are equal, 0 or 1 hide slips, and large ones are slow."""
    sizes = [abs(value) for value in point.values()]
    is_large = any(size > 6 or size.denominator > 4 for size in sizes)
    return len(sizes) - len(set(sizes) - {0, 1}) + 2 * is_large, sum((s + s.denominator for s in sizes), Fraction(0))


def _totals(claim: Term) -> Iterator[Term]:
    """The sum or the integral behind each expectation over one draw."""
    for average in (b for b in subterms(claim, under_binders=True) if b.op == "Expectation" and b.free <= claim.free):
        seed = variable(average.name)
        if len(draws := draws_in(average.args[0], seed)) == 1:
            with suppress(Rejected):
                yield average_over(average.args[0], seed, draws[0], "integrable", False).conclusion.args[1]


def telling_points(given: list[Term], names: list[str], claim: Term, doubts: list[Term], count: int) -> Iterator[Point]:
    """Those where an expectation seems to diverge or a needed condition fails, then ordinary ones and edges."""
    points = sorted(Sampler(given, names, [claim], seed=4).stream(60), key=_coincidences)
    for total in _totals(claim):
        yield from islice((point for point in points if seems_to_diverge(total, point)), 1)
    for doubt in (*doubts, TRUE):
        sampler = Sampler([*given, make("not", doubt)] if doubt is not TRUE else given, names, [claim], seed=3)
        points = sorted(sampler.stream(40), key=_coincidences)
        yield from chain(points[: 1 + count // 2], points[:: -max(len(points) // count, 1)][: count - 1])
