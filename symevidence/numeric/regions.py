"""Sets on which RB exceeds a level, their posterior content, and the values at which RB is greatest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from ..enclosure.constants import Ball, Constants, OutOfReach, is_exactly_zero
from ..enclosure.zeros import enclosed_zero, in_order
from ..kernel import balls
from ..kernel.balls import Unsure
from ..syntax.terms import ZERO, Term, infinite
from .curve import Level, Stretch

NO_EVIDENCE = Level(ZERO)


class Axis:
    """A rising map from the whole line onto a range, which reaches any scale in few steps."""

    def __init__(self, low: Ball, high: Ball) -> None:
        self.low, self.high = low, high

    def __call__(self, u: Ball) -> Ball:
        low, high = self.low, self.high
        if low.is_finite() and high.is_finite():
            return low + (high - low) / (1 + (-u).exp()) if u.mid() < 0 else high - (high - low) / (1 + u.exp())
        return low + u.exp() if low.is_finite() else high - (-u).exp() if high.is_finite() else u.sinh()


class Knot(NamedTuple):
    place: Term
    level: Level


class Arc(NamedTuple):
    """RB only rises on it, only falls, or is constant."""

    stretch: Stretch
    start: Knot
    stop: Knot


class Interval(NamedTuple):
    stretch: Stretch
    low: Term
    high: Term


class Landscape:
    """The arcs of RB. The hypothesised value is a knot, so that the level through it is crossed there exactly."""

    def __init__(self, constants: Constants, stretches: Iterable[Stretch], hypothesis: Term | None) -> None:
        self.constants, self.arcs, self.flat = constants, list[Arc](), set[Stretch]()
        self.hypothesis: Level | None = None  # None where two stretches meet
        for stretch in stretches:
            if (places := stretch.turning_points()) is None:
                self.flat.add(stretch)
            own = [
                h for h in [hypothesis] if h and constants.order(stretch.low, h) < 0 < constants.order(stretch.high, h)
            ]
            inner = in_order(constants, [*(places or ()), *own])
            knots = [Knot(place, stretch.level_at(place)) for place in (stretch.low, *inner, stretch.high)]
            if own:
                self.hypothesis = next(knot.level for knot in knots if not constants.order(knot.place, own[0]))
            self.arcs += [Arc(stretch, *pair) for pair in pairwise(knots)]

    def _versus(self, a: Level, b: Level) -> int:
        if infinite(a.height) or infinite(b.height) or a.height is b.height:
            return self.constants.order(a.height, b.height)
        gap = a.shape - b.shape if a.formula is b.formula is not ZERO else a.height - b.height
        if not (value := self.constants.value(gap)) != 0 and not (value == 0 or is_exactly_zero(gap)):
            raise Unsure
        return int(value > 0) - int(value < 0)

    def split(self, level: Level) -> tuple[list[Interval], list[Interval]]:
        """Where RB is above the level, and where it is not."""
        sides: tuple[list[Interval], list[Interval]] = [], []
        for stretch, start, stop in self.arcs:
            first, last = self._versus(start.level, level), self._versus(stop.level, level)
            if first * last < 0:
                crossing = self._crossing(stretch, start.place, stop.place, level, last)
                pieces = [(first, start.place, crossing), (last, crossing, stop.place)]
            else:
                pieces = [(first or last, start.place, stop.place)]
            for sign, low, high in pieces:
                side = sides[sign <= 0]
                touches = sign > 0 and low is start.place and first == 0  # RB only reaches the level there
                if side and side[-1].stretch is stretch and side[-1].high is low and not touches:
                    low = side.pop().low
                side.append(Interval(stretch, low, high))
        return sides

    def _crossing(self, stretch: Stretch, low: Term, high: Term, level: Level, way: int) -> Term:
        along, target = Axis(self.constants.ball(low), self.constants.ball(high)), self.constants.ball(level.height)
        ball = along(zero_on_the_line(lambda u: way * (stretch.height(along(u)) - target)))
        if ball.contains(0) and self._versus(stretch.level_at(ZERO), level) == 0:
            return ZERO
        return self.constants.named(lambda: ball)

    def content(self, inside: list[Interval], outside: list[Interval]) -> Ball:
        """The posterior probability of some intervals."""
        if all(type(interval.stretch) is Stretch for interval in outside):
            return arb(1)
        total = sum((stretch.mass(low, high) for stretch, low, high in inside), arb(0))
        if total < 0 or total > 1:
            raise OutOfReach("the posterior does not have mass 1")
        return total

    def peaks(self) -> list[Term]:
        """Where RB, or its limit at an end, is greatest."""
        knots = list(dict.fromkeys(knot for arc in self.arcs for knot in arc[1:]))
        top = max(knots, key=lambda knot: self.constants.ball(knot.level.height).mid())
        while higher := [knot for knot in knots if self._versus(knot.level, top.level) > 0]:  # rounding hid them
            top = higher[0]
        best = [knot for knot in knots if self._versus(knot.level, top.level) >= 0]
        if any(arc.stretch in self.flat and arc.start in best for arc in self.arcs):
            return []
        return list(dict.fromkeys(knot.place for knot in best))

    def region_of_content(self, content: Fraction) -> list[Interval]:
        """The values whose RB is above the level that leaves this much posterior probability."""
        heights = (self.constants.ball(knot.level.height) for arc in self.arcs for knot in arc[1:])
        along = Axis(-arb("inf"), max(heights, key=arb.mid))

        def above(height: Ball) -> list[Interval]:
            return self.split(Level(self.constants.named(lambda: height)))[0]

        def excess(u: Ball) -> Ball:
            return balls.exact(content) - sum((stretch.mass(*ends) for stretch, *ends in above(along(u))), arb(0))

        return above(along(zero_on_the_line(excess)))


def zero_on_the_line(rising: Callable[[Ball], Ball]) -> Ball:
    ends = []
    for way in (-1, 1):
        u = arb(way)
        while not way * (value := rising(u)) > 0:
            if not value.is_finite() or abs(u) > 2**40:
                raise Unsure
            u *= 2
        ends.append(u)
    return enclosed_zero(rising, *ends)
