"""Integrals with a rigorous error bound: Taylor series on pieces, the worst piece first, and a bound on each tail."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

from flint import arb, ctx

from ..kernel.balls import NoValue, Unsure, precision
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, infinite, subterms
from .asymptotics import Beyond
from .charts import W, charts, prepared
from .constants import Ball, Constants, OutOfReach
from .jets import Expander
from .pieces import Cutter, smooth_ranges
from .zeros import starts

_MOST_PARTS = 12_000
_LOST_BITS = 30  # an integral is this much less accurate than the working precision
_UNKNOWN = arb(0, "inf")


def new_constants() -> Constants:
    return Constants(integral)


def dimensions(term: Term) -> int:
    """The most integrals that lie one inside another and cannot be taken apart."""
    if "Integral" not in term.ops:
        return 0
    inner = [t for t in subterms(term.args[0]) if t.op == term.op == "Integral" and term.name in t.free]
    return max([int(term.op == "Integral"), *(1 + dimensions(t) for t in inner), *map(dimensions, term.args)])


class _Part(NamedTuple):
    """A share of the integral, and a way to get narrower ones in its place; None if only rounding widens it."""

    value: Ball
    refine: Callable[[], list[_Part]] | None


def integral(constants: Constants, term: Term) -> Ball:
    """The value of an Integral whose other variables all have names among the constants."""
    (body, low, high), x = term.args, term.name
    if (way := constants.order(high, low)) <= 0:
        return -integral(constants, term.with_args((body, high, low))) if way else arb(0)
    if dimensions(term) > 1:
        raise OutOfReach("it needs an integral in more than one dimension")
    bits = ctx.prec - _LOST_BITS
    with precision(2 * ctx.prec):
        integrator, parts = _Integrator(_Held(constants, ctx.prec // 2), bits), list[_Part]()
        for piece in Cutter(constants, x).pieces([body], low, high):
            smooth, ends = constants.plain(piece.terms[0]), [piece.low, piece.high]
            with suppress(OutOfReach):  # the series confirm smoothness themselves, so these cuts only help
                ends = smooth_ranges(constants, smooth, x, *ends)
            if smooth is not ZERO:
                for a, b in pairwise(ends):
                    parts += integrator.parts(prepared(smooth, x), x, a, b)
        return integrator.total(parts)


class _Held(Constants):
    """Each constant once. One with no closed form is costly, and gets the caller's precision."""

    def __init__(self, constants: Constants, bits: int) -> None:
        self._constants, self._bits, self._values = constants, bits, dict[Term, Ball]()

    def value(self, term: Term) -> Ball:
        if term not in self._values:
            with precision(self._bits if term.free else ctx.prec):
                self._values[term] = self._constants.value(term)
        return self._values[term]


class _Integrator:
    def __init__(self, constants: Constants, bits: int) -> None:
        self.constants, self.tolerance, self.length = constants, arb(2) ** -bits, 2 * (bits // 6) + 9

    def parts(self, f: Term, x: str, low: Term, high: Term) -> Iterator[_Part]:
        for way, chart in zip((-1, 1), charts(low, high), strict=True):
            if not infinite(chart.end) and self._is_regular(f, x, chart.end):
                reach = chart.end - chart.start
                yield self._roughly(way * reach * substitute(f, {x: chart.start + reach * W}), arb(0), arb(1))
            else:
                yield from self._from(way * chart.speed * chart.pulled_back(f, x), arb(0), starts())

    def _is_regular(self, f: Term, x: str, end: Term) -> bool:
        with suppress(Unsure, NoValue):
            at_end = Expander(self.constants, arb(0), arb(0), 1)(substitute(f, {x: end + W}))
            return bool(at_end.plain().wide[0].is_finite())
        return False

    def _from(self, f: Term, a: Ball, later: Iterator[Ball]) -> list[_Part]:
        """Up to the next point beyond which the tail has a bound, and that tail."""
        for b in later:
            with suppress(Unsure):
                if (tail := Beyond(self.constants, b).integral(f)).is_finite():
                    break
        return [self._roughly(f, a, b), _Part(tail, partial(self._from, f, b, later))]

    def _halves(self, f: Term, a: Ball, b: Ball) -> list[_Part]:
        if b - a < self.tolerance**2:
            raise Unsure
        return [self._roughly(f, *ends) for ends in pairwise((a, ((a + b) / 2).mid(), b))]

    def _roughly(self, f: Term, a: Ball, b: Ball) -> _Part:
        """From the range of the integrand. Most pieces hold too little to need more."""
        try:
            scaled = Expander(self.constants, a, b, 3)(f)
        except OutOfReach:
            raise
        except Unsure:
            return _Part(_UNKNOWN, partial(self._halves, f, a, b))
        value = scaled.plain().wide[0] * (b - a)
        is_tame = value.is_finite() and (scaled.exponent is None or scaled.exponent.tightened().wide[0].rad() < 12)
        return _Part(
            value if value.is_finite() else _UNKNOWN, partial(self._finely if is_tame else self._halves, f, a, b)
        )

    def _finely(self, f: Term, a: Ball, b: Ball) -> list[_Part]:
        """The Taylor polynomial at the middle, and Lagrange's remainder."""
        last, halves = self.length - 1, partial(self._halves, f, a, b)
        try:
            middle, wide = Expander(self.constants, a, b, self.length)(f).plain()
        except Unsure:
            return halves()
        polynomial, rest = sum((middle[n] / (n + 1) for n in range(0, last, 2)), arb(0)), wide[last] / (last + 1)
        if not (value := (polynomial + rest) * (b - a)).is_finite() or rest.rad() > wide[0].rad():
            return halves()
        return [_Part(value, halves if rest.rad() > polynomial.rad() else None)]

    def total(self, parts: list[_Part]) -> Ball:
        serial, settled = count(), arb(0)
        heap: list[tuple[Ball, int, _Part]] = []
        for turn in range(_MOST_PARTS):
            for part in parts:
                if part.refine is None:
                    settled += part.value
                else:  # among parts with no bound, the newest comes first, so that a pole is met at once
                    heapq.heappush(heap, (-part.value.rad(), -next(serial), part))
            if not heap:
                return settled
            if turn % (1 + len(heap) // 32) == 0 and (worst := heap[0][2].value.rad()).is_finite():
                total = sum((part.value for _, _, part in heap), settled)
                size = sum((part.value.abs_lower() for _, _, part in heap), settled.abs_lower())
                goal = max(total.abs_lower(), (size * self.tolerance / 2**20).mid()) * self.tolerance
                if total.rad() <= goal or worst * len(heap) <= settled.rad():
                    return total
            refine = heapq.heappop(heap)[2].refine
            parts = refine() if refine else []
        raise OutOfReach("the integral needs too many pieces")
