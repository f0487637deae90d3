"""Inequalities in one variable. Near a point where the gap vanishes it is monotone; elsewhere balls bound it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from flint import arb

from ...functions import FUNCTIONS, TRANSCENDENTAL, WAVES
from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.formulas import parsed
from ...syntax.substitution import replace, substitute
from ...syntax.terms import (
    BINDERS,
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    all_of,
    infinite,
    lift,
    make,
    subterms,
    variable,
)
from ..logic import in_case
from ..points import ball_at, critical_terms, estimate, simplest_near, truth_at
from ..scope import Scope, for_all, of
from ..search import Stuck
from .inequalities import by_subdivision, oriented
from .shapes import linear_parts, polynomial_of, roots

_DEEPEST = 9
_TAME = {  # the functions that enough derivatives remove, or keep among exp, sin and cos
    name
    for name, function in FUNCTIONS.items()
    if (slope := function.derivatives.get(function.parameters[-1]))
    and parsed(slope).ops & TRANSCENDENTAL <= {"exp", *WAVES}
}
_SHARES = sorted({share for k in (*range(1, 17), *(2.0**-j for j in range(1, 9))) for share in (k / 32, 1 - k / 32)})
_BEYOND_THE_WAVES = (1, 2, 3, 5, 10, 30, 100)


def _is_algebraic(term: Term, x: Term) -> bool:
    parts = (t for t in subterms(term) if x.name in t.free)
    return not any(t.op in TRANSCENDENTAL or t.op == "pow" and t.args[1].op != "number" for t in parts)


def _sign(term: Term, x: Term, value: Fraction) -> int:
    """0 if it is not certain."""
    ball = ball_at(term, {x.name: value}, 400)
    return 0 if ball is None else (arb(ball) > 0) - (arb(ball) < 0)


class _Piece:
    """An open range of x, whose ends are numbers or infinite."""

    def __init__(self, outer: Scope, x: Term, lo: Term, hi: Term) -> None:
        self.outer, self.x, self.lo, self.hi = outer, x, lo, hi
        self.range = all_of(*(make("<", a, b) for a, b in ((lo, x), (x, hi)) if not infinite(a) and not infinite(b)))
        self.scope = Scope(outer.search, depth=outer.depth + 4).assuming(self.range)

    @cached_property
    def grid(self) -> list[Fraction]:
        lo, hi = (estimate(end, {}) for end in (self.lo, self.hi))
        shares = list(map(Fraction, _SHARES))
        if lo is not None and hi is not None:
            return [lo + (hi - lo) * share for share in shares]
        odds = [2 * share / (1 - share) for share in shares]
        return [lo + step for step in odds] if lo is not None else [(hi or 0) - step for step in odds[::-1]]

    def signs(self, term: Term) -> list[int]:
        return [_sign(term, self.x, point) for point in self.grid]

    def is_clear(self, term: Term, end: Term) -> bool:
        return not infinite(end) and truth_at(make("!=", substitute(term, {self.x.name: end}), 0), {}) == "true"

    def hard_factors(self, term: Term) -> list[Term]:
        """Those whose sign is not plain."""
        bases = (base.args[0] if base.op == "Abs" else base for base, _ in self.scope.form(term).powers)
        return [base for base in bases if not _is_algebraic(base, self.x)]

    def signed(self, term: Term, depth: int = 0) -> Theorem:
        """That the term is positive throughout, or that it is negative."""
        self.scope.check_time()
        signs = set(self.signs(term)) - {0}
        goal = make(">" if 1 in signs else "<", term, 0)
        if len(signs) != 1 or depth > _DEEPEST:
            raise Stuck(goal)
        with suppress(Rejected):
            return self.scope.solve(goal, self.scope.theorems, 500 if _is_algebraic(term, self.x) else 40)
        lemmas = [self._of_factor(factor, term, depth) for factor in self.hard_factors(term)]
        return self.scope.solve(goal, [*self.scope.theorems, *lemmas], 500)

    def _of_factor(self, factor: Term, whole: Term, depth: int) -> Theorem:
        signs = set(self.signs(factor)) - {0}
        goal = make(">" if 1 in signs else "<", factor, 0)
        if len(signs) != 1:
            raise Stuck(goal)
        with suppress(Rejected):
            return self.scope.solve(goal, self.scope.theorems, 40)
        clear = [self.is_clear(factor, end) for end in (self.lo, self.hi)]
        with suppress(Rejected):
            if all(clear) and (theorem := by_subdivision(self.scope, goal)):
                return theorem
        if factor.ops & WAVES and (infinite(self.lo) or infinite(self.hi)):
            return self._cut(goal, self._beyond_the_waves(goal), depth)
        version, rate = self._best_version(factor, whole)
        rows = list(zip(*map(self.signs, (rate, *self.hard_factors(rate))), strict=True))
        changes = [i for i, (a, b) in enumerate(pairwise(rows)) if any(s * t < 0 for s, t in zip(a, b, strict=True))]
        if not changes:
            return self.scope.glue(goal, self._monotone(version, self.signed(rate, depth + 1)), *self.scope.theorems)
        if all(clear):
            raise Stuck(goal)
        i = min(changes[-1] + 3, len(rows) - 2) if clear[0] else max(changes[0] - 1, 1)
        return self._cut(goal, lift(simplest_near(self.grid[i], (self.grid[i] - self.grid[i - 1]) / 2)), depth + 1)

    def _beyond_the_waves(self, goal: Term) -> Term:
        """A point past which their bounds are enough."""
        way = infinite(self.hi) or -1
        for cut in (lift(way * size) for size in _BEYOND_THE_WAVES if self.grid[0] < way * size < self.grid[-1]):
            if self.scope.assuming(make(">" if way > 0 else "<", self.x, cut)).holds(goal):
                return cut
        raise Stuck(goal)

    def _cut(self, goal: Term, cut: Term, depth: int) -> Theorem:
        halves = (_Piece(self.outer, self.x, *ends) for ends in ((self.lo, cut), (cut, self.hi)))
        lemmas = [kernel.discharge(half.signed(goal.args[0], depth), half.range) for half in halves]
        there = make("==", self.x, cut)
        at_cut = kernel.rewrite(kernel.evaluate(replace(goal, self.x, cut)), kernel.assume(there), goal)
        return self.scope.solve(goal, [*self.scope.theorems, *lemmas, kernel.discharge(at_cut, there)], normalise=False)

    def _divisors(self, factor: Term) -> Iterator[Term]:
        """Dividing by one of these leaves a term that a derivative removes."""
        scope, x, y = self.scope, self.x, self.scope.fresh("y", factor)
        yield ONE
        for call in (t for t in subterms(factor) if t.op in FUNCTIONS.keys() - WAVES - {"exp"} and x.name in t.free):
            if line := polynomial_of(scope, scope.form(replace(factor, call, y)), y, 1):
                yield line[1]
        for shape in linear_parts(scope, scope.form(factor), x):
            yield as_term(UNITY._replace(exponent=shape.exponent))

    def _best_version(self, factor: Term, whole: Term) -> tuple[Term, Term]:
        """A multiple of the factor whose derivative is plainest, and that derivative."""
        divisors = (d for d in dict.fromkeys(self._divisors(factor)) if not self.hard_factors(d))
        versions = [factor / d for d in divisors if d is ONE or self.scope.shows(d, "!=", 0)]
        versions += [whole] * (self.hard_factors(whole) == [factor])
        rates = {version: self.scope.normal(derivative(version, self.x.name)) for version in versions}

        def difficulty(version: Term) -> tuple[int, int]:
            factors = self.hard_factors(rates[version])
            calls = {t for f in factors for t in subterms(f) if t.op in TRANSCENDENTAL - {"exp"} and t.free}
            return len(calls), sum(len(linear_parts(self.scope, self.scope.form(f), self.x)) for f in factors)

        return (best := min(versions, key=difficulty)), rates[best]

    def _monotone(self, term: Term, slope: Theorem) -> Theorem:
        """The term's sign, from its limit at the end where it is nearest to 0."""
        scope, x, t = self.scope, self.x, self.scope.fresh("t", term)
        way, sign = 1 if slope.conclusion.op == ">" else -1, 1 if 1 in self.signs(term) else -1
        f, (lo, hi) = way * substitute(term, {x.name: t}), (self.lo, x) if way == sign else (x, self.hi)
        between = all_of(make("<", lo, t), make("<", t, hi))
        inner, rate = scope.assuming(between), make("Derivative", f, t, name=t.name)
        there = inner.settle(kernel.instantiate(slope, {x.name: t}))
        rising = for_all(inner.glue(make(">", rate, 0), inner.evaluate(rate), there), t, between)
        rises = scope.apply("increasing", rising, f=of(t, f), lo=lo, hi=hi)
        limit = rises.conclusion.args[hi is not x]
        begins = scope.prove(make(">=" if hi is x else "<=", limit, 0))
        return scope.glue(make(">" if sign > 0 else "<", term, 0), rises, begins)


def _knots(scope: Scope, gap: Term, x: Term) -> list[Term]:
    """The ends of the range of x, and the points between them at which the gap is 0 or has no value."""
    places = [ZERO, ONE, -ONE, HALF, *(k * PI / 2 for k in (-2, -1, 1, 2) if gap.ops & WAVES)]
    for edge in (*critical_terms(all_of(*scope.given, make("defined", gap))), derivative(gap, x.name)):
        with suppress(Rejected):
            places += roots(Scope(scope.search), edge, x) if edge.free == {x.name} else []
    values = {value: place for place in places[::-1] if (value := estimate(place, {})) is not None}
    lo = max((v for v in values if scope.shows(x, ">=", values[v])), default=None)
    hi = min((v for v in values if scope.shows(x, "<=", values[v])), default=None)
    inner = [values[v] for v in sorted(values) if (lo is None or lo < v) and (hi is None or v < hi)]
    inner = [c for c in inner if truth_at(make("!=", substitute(gap, {x.name: c}), 0), {}) != "true"]
    inner = inner or [ZERO] * (lo is None and hi is None)
    return [-INFINITY if lo is None else values[lo], *inner, INFINITY if hi is None else values[hi]]


def by_pieces(scope: Scope, goal: Term) -> Theorem | None:
    larger, _, smaller = oriented(goal)
    if len(goal.free) != 1 or goal.ops & {"call", "oo", "floor", "Piecewise", "Max", "Min", *BINDERS}:
        return None
    x, gap = variable(min(goal.free)), larger - smaller
    if any(t.free and t.op in TRANSCENDENTAL - _TAME for t in subterms(scope.normal(gap))):
        return None
    if any(t.op == "log" and t.free for t in subterms(as_term(scope.form(larger).exponent or UNITY))):
        return None  # the derivatives of x**x only grow
    if _is_algebraic(gap, x) or len(knots := _knots(scope, gap, x)) < 2 or knots[0] is knots[-1]:
        return None
    pieces = [_Piece(scope, x, *ends) for ends in pairwise(knots)]
    pieces = [piece for piece in pieces if not scope.holds(make("not", piece.range))]
    if any(-1 in piece.signs(gap) for piece in pieces):
        return None
    try:
        lemmas = [kernel.discharge(piece.signed(gap), piece.range) for piece in pieces]
    except Undecided:
        return None
    for there in (make("==", x, knot) for knot in knots if not infinite(knot) and not scope.shows(x, "!=", knot)):
        at_knot = in_case(scope, there).deeper(9).prove(replace(goal, x, there.args[1]))
        lemmas.append(kernel.discharge(kernel.rewrite(at_knot, kernel.assume(there), goal), there))
    return scope.solve(goal, [*scope.related(make("==", x, x)), *lemmas], normalise=False)
