"""Equations in one variable that have no solution in closed form: where a root cannot be, and that there is one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.smt import is_seen_exactly
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, FALSE, PI, Term, all_of, lift, make, variable
from ..points import Point, Sampler, critical_terms, estimate, truth_at
from ..scope import Scope, for_all, of
from .angles import CIRCULAR
from .shapes import roots

_GRID = sorted({Fraction(n, d) for d, reach in ((4, 16), (1, 12)) for n in range(-reach, reach + 1)})
_TURNS = sorted({Fraction(n, d) for d in (8, 10, 12) for n in range(-d, 2 * d + 1) if n})
_FAR = [Fraction(n) for n in (-99, -30, 30, 99)]


def hard_equations(scope: Scope) -> list[Term]:
    return [h for h in scope.given if h.op == "==" and not is_seen_exactly(h) and not h.ops & {"call", "oo", *BINDERS}]


def plain_roots(gap: Term, x: Term) -> list[Term]:
    """Simple numbers at which the gap seems to vanish."""
    places = [*map(lift, _GRID), *(turn * PI for turn in _TURNS if gap.ops & CIRCULAR)]
    values = ((place, estimate(substitute(gap, {x.name: place}), {})) for place in places)
    return [place for place, value in values if value is not None and abs(value) < 1e-50]


def by_excluding(scope: Scope, goal: Term) -> Theorem | None:
    """Wherever the goal fails, one side of an equation among the hypotheses is the greater."""
    equations = [h for h in hard_equations(scope) if h.free == (goal.free or h.free) and len(h.free) == 1]
    if not equations or not is_seen_exactly(goal) and goal is not FALSE and goal.ops & {"call", "oo", *BINDERS}:
        return None
    equation, empty = equations[0], Scope(scope.search, depth=min(scope.depth, 1))
    x = variable(min(equation.free))
    own = [h for h in scope.given if h.free == {x.name} and h.op != "==" and h.ops.isdisjoint({"call", *BINDERS})]
    own += [need for need in _needs(equation) if scope.holds(need)]
    places = (root for edge in critical_terms(goal) for root in roots(empty, edge, x))
    knots = sorted((place for place in places if estimate(place, {}) is not None), key=lambda p: estimate(p, {}) or 0)
    ranges = [make("==", x, knot) for knot in knots]
    for lo, hi in pairwise([None, *knots, None]):
        ranges.append(all_of(*(make("<", a, b) for a, b in ((lo, x), (x, hi)) if a and b)))
    claims = []
    for there in (there for there in ranges if not empty.assuming(*own, there).holds(goal)):
        near = empty.assuming(*own, there)
        if not (claim := next(filter(near.plausible, (make(way, *equation.args) for way in "<>")), None)):
            return None
        claims.append((near, there, claim))
    lemmas = [scope.settle(kernel.discharge(near.deeper().prove(claim), there)) for near, there, claim in claims]
    known = map(scope.prove, (equation, *own))
    return empty.solve(goal, [*known, *lemmas], normalise=False)


def _needs(equation: Term) -> Iterator[Term]:
    """Bounds that may follow from the sides' having values."""
    edges = critical_terms(make("defined", equation.args[0] - equation.args[1]))
    return (make(way, edge, 0) for edge in edges for way in (">", ">="))


def by_intermediate_value(scope: Scope) -> Theorem | None:
    """That the hypotheses can hold, where the two sides of their one equation change places."""
    equations = [h for h in scope.given if h.op == "=="]
    if len(equations) != 1 or equations != hard_equations(scope) or all_of(*scope.given).ops & {"call", *BINDERS}:
        return None
    others, gap = [h for h in scope.given if h.op != "=="], equations[0].args[0] - equations[0].args[1]
    for start in Sampler(others, gap.free).points(count=3, tries=12):
        for name in sorted(gap.free):
            for a, b in _crossings(gap, all_of(*others), start, name):
                with suppress(Rejected):
                    return _between(scope, gap, start, variable(name), a, b)
    return None


def _crossings(gap: Term, condition: Term, start: Point, name: str) -> Iterator[tuple[Fraction, Fraction]]:
    """Short ranges over which the gap changes sign, and at whose ends the condition holds."""

    def sign(place: Fraction) -> int:
        value = estimate(gap, start | {name: place}) or 0
        return (value > 0) - (value < 0)

    places = sorted({start[name] + step for step in (*_GRID, *_FAR, Fraction(1, 1000) - start[name])})
    for (a, left), (b, right) in pairwise((place, sign(place)) for place in places):
        if left * right < 0:
            for _ in range(12):
                middle = (a + b) / 2
                a, b = (middle, b) if sign(middle) == left else (a, middle)
            if all(truth_at(condition, start | {name: end}) == "true" for end in (a, b)):
                yield a, b


def denied_at(empty: Scope, condition: Term, values: Mapping[str, Term]) -> tuple[Term, Theorem]:
    """The statement that the condition holds nowhere, and what that says of these values."""
    nowhere = make("when", condition, FALSE)
    for name in sorted(condition.free):
        nowhere = make("forall", nowhere, name=name)
    here = kernel.assume(nowhere)
    for value in (values.get(name, variable(name)) for name in sorted(condition.free, reverse=True)):
        here = kernel.cut(kernel.specialise(here, value), empty.prove(make("defined", value)))
    return nowhere, here


def _between(scope: Scope, gap: Term, start: Point, x: Term, a: Fraction, b: Fraction) -> Theorem:
    empty, fixed = Scope(scope.search, depth=2), {name: lift(value) for name, value in start.items() if name != x.name}
    nowhere, here = denied_at(empty, all_of(*scope.given), fixed)
    between, f = all_of(make("<=", a, x), make("<=", x, b)), substitute(gap, fixed)
    near = empty.assuming(between)
    met = [near.prove(substitute(h, fixed)) for h in scope.given if h.op != "=="]
    misses = empty.solve(make("!=", f, 0), [here, near.prove(make("defined", f)), *met], normalise=False)
    hits = empty.apply("intermediate-value", f=of(x, f), a=a, b=b)
    absurd = empty.solve(FALSE, [hits, for_all(misses, x, between)], normalise=False)
    return empty.solve(make("not", nowhere), [kernel.discharge(absurd, nowhere)], normalise=False)
