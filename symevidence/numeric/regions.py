"""Sets on which RB exceeds a level, their posterior content, and the values at which RB is greatest."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from ..kernel import balls
from ..kernel.balls import Unsure
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, infinite, lift, make
from .curve import Place, Stretch, path, zero_between
from .digits import Ball
from .formula import is_exactly_zero

_is_zero = cache(is_exactly_zero)


@dataclass(eq=False)
class Level:
    """A value of log RB. `shape` gives it up to its stretch's constant, which makes ties easier to see."""

    ball: Callable[[], Ball]
    exact: Term | None = None
    shape: tuple[Stretch, Term] | None = None

    def versus(self, other: Level) -> int:
        a, b = self.ball(), other.ball()
        if a < b or a > b or self is other or a == b:
            return 0 if self is other else (a > b) - (a < b)
        if self.shape and other.shape and self.shape[0] is other.shape[0] and _is_zero(self.shape[1] - other.shape[1]):
            return 0
        if self.exact is not None and other.exact is not None and _is_zero(self.exact - other.exact):
            return 0
        raise Unsure


NO_EVIDENCE = Level(lambda: arb(0), ZERO)


class Knot(NamedTuple):
    place: Place
    level: Level


class Arc(NamedTuple):
    stretch: Stretch
    start: Knot
    stop: Knot


class Interval(NamedTuple):
    stretch: Stretch
    low: Place
    high: Place


def level_at(stretch: Stretch, place: Place) -> Level:
    if stretch.is_zero:
        return Level(lambda: -arb("inf"))
    at = {stretch.x.name: place.exact or ZERO}
    exact = (
        (make("log", substitute(stretch.rb, at)), (stretch, substitute(stretch.shape, at)))
        if place.exact is not None
        else ()
    )
    return Level(_per_precision(lambda: stretch.height(place.ball())), *exact)


def _per_precision(compute: Callable[[], Ball]) -> Callable[[], Ball]:
    remembered = cache(lambda _: compute())
    return lambda: remembered(ctx.prec)


def _end(stretch: Stretch, place: Place) -> Knot:
    if (limit := stretch.end_height(place)) is not None:
        return Knot(
            place,
            Level(
                _per_precision(
                    lambda: infinite(limit) * arb("inf") if infinite(limit) else stretch.doubts.value(limit, {})
                ),
                None if infinite(limit) else limit,
            ),
        )
    stretch.doubts.add("RB was not followed to the very ends of the range")

    def far_out() -> Ball:
        for u in (12, 9, 6, 4, 2):
            with suppress(Unsure):
                if (
                    height := stretch.height(
                        path(stretch.lower.ball(), stretch.upper.ball())(arb(-u if place is stretch.lower else u))
                    )
                ).is_finite():
                    return height
        raise Unsure

    return Knot(place, Level(_per_precision(far_out)))


class Landscape:
    """The arcs of RB. The hypothesised value is a knot, so that the level through it is crossed there exactly."""

    def __init__(self, stretches: list[Stretch], hypothesis: Fraction) -> None:
        self.arcs: list[Arc] = []
        self.flat: set[Stretch] = set()
        self.hypothesis: Level | None = None
        marked = Place.of(lift(hypothesis))
        for stretch in stretches:
            if (places := stretch.turning_points()) is None:
                self.flat.add(stretch)
            with ctx.workprec(4000):
                places = [p for p in places or [] if p.exact is not marked.exact]
                if stretch.lower.ball() < marked.ball() < stretch.upper.ball():
                    places = sorted([*places, marked], key=lambda place: place.ball().mid())
            knots = [
                _end(stretch, stretch.lower),
                *(Knot(p, level_at(stretch, p)) for p in places),
                _end(stretch, stretch.upper),
            ]
            self.hypothesis = next((knot.level for knot in knots if knot.place is marked), self.hypothesis)
            self.arcs += [Arc(stretch, *pair) for pair in pairwise(knots)]

    def split(self, level: Level) -> tuple[list[Interval], list[Interval]]:
        """Where RB is above the level, and where it is not."""
        sides: tuple[list[Interval], list[Interval]] = [], []
        for stretch, start, stop in self.arcs:
            first, last = start.level.versus(level), stop.level.versus(level)
            if first * last < 0:
                crossing = _crossing(stretch, start.place, stop.place, level, last)
                pieces = [(first, start.place, crossing), (last, crossing, stop.place)]
            else:
                pieces = [(first or last, start.place, stop.place)]
            for sign, low, high in pieces:
                side = sides[sign <= 0]
                touches = sign > 0 and low is start.place and first == 0  # RB only reaches the level there
                if side and side[-1].high is low and not touches:
                    low = side.pop().low
                side.append(Interval(stretch, low, high))
        return sides

    def content(self, inside: list[Interval], outside: list[Interval]) -> Ball:
        """The posterior probability of some intervals: directly, as one minus the rest, or by plain quadrature."""
        with suppress(Unsure):
            return sum((s.mass(low, high) for s, low, high in inside if not s.is_zero), arb(0))
        with suppress(Unsure):
            if not (rest := 1 - sum((s.mass(low, high) for s, low, high in outside if not s.is_zero), arb(0))).contains(
                0
            ):
                return rest
        return sum((s.estimated_mass(low, high) for s, low, high in inside if not s.is_zero), arb(0))

    def peaks(self) -> list[Place]:
        """Where RB, or its limit at an end, is greatest."""
        knots = list({id(knot): knot for arc in self.arcs for knot in arc[1:]}.values())
        top = max(knots, key=lambda knot: knot.level.ball().mid())
        best = [knot for knot in knots if knot.level.versus(top.level) >= 0]
        if any(arc.stretch in self.flat and arc.start in best for arc in self.arcs):
            return []
        return list({knot.place.exact or id(knot): knot.place for knot in best}.values())

    def region_of_content(self, content: Fraction) -> list[Interval]:
        """The values whose RB is above the level that leaves this much posterior probability."""
        top = max((knot.level.ball() for arc in self.arcs for knot in arc[1:]), key=arb.mid)
        along = path(-arb("inf"), top)

        def excess(u: Ball) -> Ball:
            return balls.exact(content) - self.content(*self.split(Level(lambda: along(u))))

        level = along(_enclosed_zero(excess))
        return self.split(Level(lambda: level))[0]


def _enclosed_zero(rising: Callable[[Ball], Ball]) -> Ball:
    """A ball across which a rising function on the whole line certainly changes sign."""
    ends = []
    for way in (-1, 1):
        u = arb(way)
        while not way * (value := rising(u)) > 0:
            if not value.is_finite() or abs(u) > 2**40:
                raise Unsure
            u *= 2
        ends.append(u)
    centre = zero_between(rising, ends[0], ends[1], ctx.prec - 8)
    for bits in range(ctx.prec - 12, 0, -max(8, ctx.prec // 12)):
        radius = (arb(2) ** -bits * (1 + abs(centre))).mid()
        with suppress(Unsure):
            if rising((centre - radius).mid()) < 0 < rising((centre + radius).mid()):
                return (centre - 2 * radius).union(centre + 2 * radius)
    raise Unsure


def _crossing(stretch: Stretch, low: Place, high: Place, level: Level, way: int) -> Place:
    along, target = path(low.ball(), high.ball()), level.ball()
    ball = along(_enclosed_zero(lambda u: way * (stretch.height(along(u)) - target)))
    if ball.contains(0) and level_at(stretch, zero := Place.of(ZERO)).versus(level) == 0:
        return zero
    return Place(lambda: ball)
