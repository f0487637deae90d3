"""Estimates in two dimensions. The inner integral is certified, and the outer one interpolates its logarithm."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise

import mpmath
from flint import arb

from ..enclosure.constants import Ball, Constants, OutOfReach
from ..enclosure.integrals import integral
from ..kernel.balls import Unsure, fraction, precision
from ..syntax.substitution import body_at, fresh, replace, substitute
from ..syntax.terms import Term, lift, make, subterms, variable

ERROR = 1e-10  # what an estimate's logarithm is taken to be right to, once it is confirmed
_BITS, _DEGREE, _DROP = 76, 16, 32.0  # a drop of 32 in the logarithm leaves 1e-14
_EDGES = (0, 1, 2, 4, 8, 16, 32, 64)
_PROBES = (*(n / 2 for n in range(3, 17)), 9, 10, 11, 12, 14, 16)
_NODES = [math.cos(math.pi * j / _DEGREE) for j in range(_DEGREE + 1)]


def inner_integrals(term: Term, x: str) -> list[Term]:
    return [part for part in subterms(term) if part.op == "Integral" and x in part.free]


def is_nested(term: Term) -> bool:
    """Whether it holds an integral in more than one dimension."""
    return any(t.op == "Integral" and inner_integrals(t.args[0], t.name) for t in subterms(term, under_binders=True))


class Axis:
    """A rising map from the whole line onto a range, which reaches any scale in few steps."""

    def __init__(self, low: Ball, high: Ball) -> None:
        self.low, self.high = low, high

    def __call__(self, u: Ball) -> Ball:
        low, high = self.low, self.high
        if low.is_finite() and high.is_finite():
            return low + (high - low) / (1 + (-u).exp()) if u.mid() < 0 else high - (high - low) / (1 + u.exp())
        return low + u.exp() if low.is_finite() else high - (-u).exp() if high.is_finite() else u.sinh()

    def speed(self, u: Ball) -> Ball:
        low, high = self.low, self.high
        if low.is_finite() and high.is_finite():
            return (high - low) / (2 * (u / 2).cosh()) ** 2
        return u.exp() if low.is_finite() else (-u).exp() if high.is_finite() else u.cosh()

    def inverse(self, x: Ball) -> float:
        logs = [way * (way * (x - end)).log() for way, end in ((1, self.low), (-1, self.high)) if end.is_finite()]
        return float(sum(logs) if logs else x.asinh())


class _Panel:
    """A polynomial through Chebyshev's points."""

    def __init__(self, g: Callable[[float], float], low: float, high: float) -> None:
        self.low, self.high = low, high
        self.points = [(u := (low + high + (high - low) * node) / 2, g(u)) for node in _NODES]
        self._weights = [(-1) ** j / (1 + (j in (0, _DEGREE))) for j in range(_DEGREE + 1)]
        last = (
            sum(w * n**k * y for w, n, (_, y) in zip(self._weights, _NODES, self.points, strict=True)) for k in (0, 1)
        )
        self.error = sum(map(abs, last)) / _DEGREE  # the size of the two highest coefficients
        self.least, self.most = (pick(y for _, y in self.points) for pick in (min, max))

    def __call__(self, u: float) -> float:
        if exact := [y for node, y in self.points if node == u]:
            return exact[0]
        shares = [(w / (u - node), y) for w, (node, y) in zip(self._weights, self.points, strict=True)]
        return sum(share * (y - self.most) for share, y in shares) / sum(share for share, _ in shares) + self.most


class Profile:
    """The logarithm of a positive term along an axis, interpolated where it is asked for."""

    def __init__(self, constants: Constants, term: Term, x: str, low: Term, high: Term, is_density: bool) -> None:
        with precision(4 * _BITS):
            self.axis = Axis(constants.ball(low), constants.ball(high))

        @cache
        def logarithm(u: float) -> float:
            with precision(4 * _BITS):
                place, speed = lift(fraction(self.axis(arb(u)).mid().fmpq())), self.axis.speed(arb(u))
            with precision(_BITS):
                if not (value := constants.ball(substitute(term, {x: place})) * (speed if is_density else 1)) > 0:
                    raise OutOfReach("an integrand in two dimensions is not positive throughout")
                return max(float(value.log()), -1e100)

        self._logarithm = logarithm
        self._panel = cache(lambda low, high: _Panel(logarithm, low, high))

    def _halves(self, panel: _Panel) -> list[_Panel]:
        if panel.high - panel.low < 1e-7:
            raise OutOfReach("an integrand in two dimensions is too sharp")
        return [self._panel(*ends) for ends in pairwise((panel.low, (panel.low + panel.high) / 2, panel.high))]

    def at(self, u: float) -> Ball:
        return arb(self._logarithm(u), ERROR / 10)

    def _rises_beyond(self, edge: float) -> bool:
        """A far peak may be too narrow to meet, but the logarithm climbs towards it from a long way off."""
        heights = [self._logarithm(edge)]
        with suppress(Unsure):
            for probe in (math.copysign(u, edge) for u in _PROBES if u > abs(edge)):
                heights.append(self._logarithm(probe))
        return any(later > earlier + 1 for earlier, later in pairwise(heights))

    def covering(self, low: float = -math.inf, high: float = math.inf) -> tuple[list[_Panel], bool]:
        """Panels that are accurate wherever the term is not negligible, and whether it dies out within them."""
        top = max((self._logarithm(end) for end in (low, high) if math.isfinite(end)), default=-math.inf)
        panels, dies_out = list[_Panel](), True
        for way in (1, -1):
            for ends in pairwise(way * edge for edge in _EDGES):
                if min(ends) < high and max(ends) > low:
                    panels.append(panel := self._panel(*sorted(ends)))
                    top = max([top, *(y for u, y in panel.points if low <= u <= high)])
                    has_dropped = self._logarithm(ends[1]) < min(top - _DROP, self._logarithm(ends[0]))
                    if has_dropped and not self._rises_beyond(ends[1]):
                        break
            else:
                dies_out &= low > -_EDGES[-1] if way < 0 else high < _EDGES[-1]
        while rough := max((p for p in panels if _is_rough(p, top)), key=lambda p: p.most, default=None):
            halves = [half for half in self._halves(rough) if half.low < high and half.high > low]
            top = max([top, *(y for half in halves for u, y in half.points if low <= u <= high)])
            panels = [*(p for p in panels if p is not rough), *halves]
        return sorted(panels, key=lambda panel: panel.low), dies_out

    def integral(self, low: float = -math.inf, high: float = math.inf) -> Ball:
        panels, dies_out = self.covering(low, high)
        if not dies_out or not panels:
            raise OutOfReach("a tail in two dimensions is too heavy")
        return sum((_integrated(p, max(p.low, low), min(p.high, high)) for p in panels), arb(0)) * arb(1, ERROR)


def _is_rough(panel: _Panel, top: float) -> bool:
    if (depth := max(top - panel.most, 0)) > _DROP:
        return False
    return panel.most - panel.least > 300 or panel.error > min(ERROR / 4 * math.exp(depth), 0.1)


def _integrated(panel: _Panel, low: float, high: float) -> Ball:
    if panel.error > 0.1 or panel.most - panel.least > 300:  # it was left rough as negligible
        return arb(0)
    top = max(panel(low), panel(high), *(y for u, y in panel.points if low <= u <= high))
    return mpmath.fp.quad(lambda u: math.exp(panel(u) - top), mpmath.fp.linspace(low, high, 9)) * arb(top).exp()


def _factors(term: Term) -> Iterator[Term]:
    for arg in term.args[: {"mul": None, "div": 1}.get(term.op, 0)]:
        yield from _factors(arg)
    yield term


def swapped(term: Term) -> Term:
    """A double integral over a rectangle, in the other order."""
    (body, low, high), x = term.args, term.name
    inner, *others = inner_integrals(body, x)
    is_linear = list(_factors(body)).count(inner) == 1
    if others or not is_linear or any(x in end.free for end in inner.args[1:]) or is_nested(inner):
        raise OutOfReach("it needs an integral in three dimensions, or over more than a rectangle")
    t = variable(fresh(inner.name, body.free))
    across = make("Integral", replace(body, inner, body_at(inner, t)), low, high, name=x)
    return make("Integral", across, *inner.args[1:], name=t.name)


def in_this_order(constants: Constants, term: Term) -> Ball:
    body, low, high = term.args
    return Profile(constants, body, term.name, low, high, is_density=True).integral()


def agreed(first: Ball, second: Ball) -> Ball:
    if not first.overlaps(second):
        raise OutOfReach("the two orders of a double integral disagree")
    return first


def estimating_constants() -> Constants:
    """An integral in one dimension is certified. One in two is taken in both orders, which must agree."""

    @cache
    def both_orders(term: Term) -> Ball:
        other = swapped(term)
        return agreed(in_this_order(constants, term), in_this_order(constants, other))

    constants: Constants = Constants(
        lambda _, term: both_orders(term) if inner_integrals(term.args[0], term.name) else integral(constants, term)
    )
    return constants
