"""The places where code for a formula tends to break, found by following the formula along each input."""

import math
import struct
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import combinations, islice, pairwise, product

from flint import arb

from ..enclosure.constants import Ball
from ..kernel import balls
from ..numeric.inputs import exact_point
from ..syntax.terms import BINDERS, Term, lift, subterms
from .inputs import LARGEST_COUNT, Arguments, Inputs, rounded
from .references import Reference

_DECADES = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 25, 30, 50, 100, 160, 200, 300)
_APPROACH = (1e-2, 1e-4, 1e-6, 1e-8, 1e-11, 1e-14)
_MOST_SUMS = 12


def _rank(value: float) -> int:
    """Its place among the floats. Halving a gap of ranks is quick at every scale."""
    return int(math.copysign(1, value)) * int(struct.unpack("q", struct.pack("d", abs(value)))[0])


def _at_rank(rank: int) -> float:
    return math.copysign(struct.unpack("d", struct.pack("q", abs(rank)))[0], rank)


def _boundary(inside: float, outside: float, holds: Callable[[float], bool], halvings: int) -> float:
    low, high = _rank(inside), _rank(outside)
    for _ in range(halvings):
        middle = (low + high) // 2
        low, high = (middle, high) if holds(_at_rank(middle)) else (low, middle)
    return _at_rank(low)


def _around(centre: float) -> list[float]:
    return [centre, *(centre * (1 + way * step) for step in _APPROACH for way in (1, -1))]


def _is_float(ball: Ball | None) -> bool:
    return ball is not None and 1e-305 < abs(float(ball)) < 1e305


def _may_be_negative(term: Term, signed: Collection[str]) -> bool:
    if term.op in ("add", "mul", "div"):
        return any(_may_be_negative(arg, signed) for arg in term.args)
    if term.op in ("variable", "number"):
        return term.name in signed or term.number < 0
    return term.op not in ("exp", "sqrt") and not (term.op == "pow" and term.args[1] is lift(2))


def _cancelling(term: Term, signed: Collection[str]) -> list[Term]:
    """The parts whose zeros cost digits."""
    parts = [t for t in subterms(term) if t.free and not t.is_statement and t.ops.isdisjoint(BINDERS)]
    return [t for t in parts if t.op in ("add", "log", "loggamma") and _may_be_negative(t, signed)][:_MOST_SUMS]


class Probes:
    def __init__(self, reference: Reference, truth: Callable[[Arguments], Ball | None], inputs: Inputs) -> None:
        self.truth, self.inputs, self.reference = truth, inputs, reference
        self.is_costly = reference.term is None or not reference.term.ops.isdisjoint(BINDERS)
        signed = [name for name in inputs.names if inputs.interval(name, {})[0] < 0]
        self.sums = _cancelling(reference.term, signed) if reference.term else []

    def found(self, most: int, deadline: float) -> list[Arguments]:
        """If there are too many, as evenly as may be from each line, and half from what the formula singled out."""
        ranked = []
        for base, name in product(self._bases(), self.inputs.names):
            for values in self._along(base, name) if time.monotonic() < deadline else ():
                points = [
                    point for x in values if self.inputs.allows(point := base | {name: self.inputs.typed(name, x)})
                ]
                self.inputs.random.shuffle(points)
                ranked += [(place + self.inputs.random.random(), point) for place, point in enumerate(points)]
        ranked.sort(key=lambda pair: pair[0])
        return list({tuple(point.items()): point for _, point in ranked}.values())[:most]

    def _bases(self) -> Iterator[Arguments]:
        """A plain point; the same with large samples; and for a short formula, with one or two inputs large."""
        if (plain := self.inputs.generic()) is None:
            return
        yield plain
        counts = [name for name in plain if name in self.inputs.counts]
        for size in (10**5, 10**LARGEST_COUNT) if counts else ():
            factor = size // max(1, *(abs(plain[name]) for name in counts))
            scaled = (plain | {name: plain[name] * factor for name in some} for some in (counts, *zip(counts)))
            yield from islice(filter(self.inputs.allows, scaled), 1)
        yield from self.inputs.draw(self.inputs.wide_bases) if self.inputs.wide_bases else ()
        reals = [name for name in plain if name not in counts]
        if not self.reference.is_derived and 1 < len(plain) < 6:
            for size, some in product((1e6, 1e12), (*zip(reals), *combinations(reals, 2))):
                if self.inputs.allows(point := plain | {name: plain[name] * size for name in some}):
                    yield point

    def _grid(self, base: Arguments, name: str) -> list[float]:
        ends = [end for end in self.inputs.interval(name, base) if math.isfinite(end)]
        if name in self.inputs.counts:
            steps = [round(10**power) for power in _DECADES if power <= LARGEST_COUNT]
            return [end + way * step for end in (0, *ends) for step in (0, 1, *steps) for way in (1, -1)]
        is_tame = self.reference.is_derived and len(base) > 2 and name not in self.inputs.signed
        powers = [power for power in _DECADES if power <= (6 if is_tame else self.inputs.reach)]
        sizes = [rounded(10.0 ** (way * power), 1) for power in powers for way in (1, -1)]
        anchors = {1.0, -1.0, *ends, *(value for other, value in base.items() if other not in self.inputs.counts)}
        return [0.0, *sizes, *(-size for size in sizes), *(x for anchor in sorted(anchors) for x in _around(anchor))]

    def _along(self, base: Arguments, name: str) -> tuple[list[float], list[float]]:
        """Values of one input: a grid, and what the formula singles out."""

        def at(value: float) -> Arguments:
            return base | {name: self.inputs.typed(name, value)}

        def truth(value: float) -> Ball | None:
            return self.truth(at(value)) if self.inputs.allows(at(value)) else None

        grid = sorted({value for value in self._grid(base, name) if self.inputs.allows(at(value))})
        if self.is_costly:
            return grid, []
        truths = list(map(truth, grid))
        special = [x for part in self.sums if name in part.free for x in _zeros(grid, part, at)]
        special += _last_floats(grid, truths, truth) + _peak(grid, truths, truth)
        return [x for x, ball in zip(grid, truths, strict=True) if _is_float(ball) or abs(x) <= 1e3], special


def _last_floats(grid: list[float], truths: list[Ball | None], truth: Callable[[float], Ball | None]) -> list[float]:
    """Just before the truth leaves float64."""
    found = []
    for left, right in pairwise(zip(grid, map(_is_float, truths), strict=True)):
        if left[1] != right[1] and left[0] * right[0] > 0:
            inside, outside = (left[0], right[0]) if left[1] else (right[0], left[0])
            last = _boundary(inside, outside, lambda x: _is_float(truth(x)), 16)
            found += [last, *(rounded(inside + (last - inside) * share, 4) for share in (0.5, 0.9))]
    return found


def _zeros(grid: list[float], part: Term, at: Callable[[float], Arguments]) -> list[float]:
    def sign(value: float) -> int:
        with balls.precision(128), suppress(balls.Unsure, balls.NoValue):
            ball = arb(balls.value(part, {name: arb(x) for name, x in exact_point(at(value)).items()}))
            return int(ball > 0) - int(ball < 0)
        return 0

    signs = [(x, found) for x in grid if (found := sign(x))]
    crossings = [(a, b) if side > 0 else (b, a) for (a, side), (b, other) in pairwise(signs) if side != other]
    roots = [_boundary(a, b, lambda x: sign(x) > 0, 54) for a, b in crossings[:3] if a * b > 0]
    return [x for root in roots for x in _around(root)]


def _peak(grid: list[float], truths: list[Ball | None], truth: Callable[[float], Ball | None]) -> list[float]:
    """Around the largest value. For a measure of evidence, the data agree with the hypothesis there."""
    known = [(x, ball) for x, ball in zip(grid, truths, strict=True) if ball is not None]
    best = max(range(len(known)), key=lambda i: known[i][1].mid(), default=0)
    if not 0 < best < len(known) - 1:
        return []
    low, high = known[best - 1][0], known[best + 1][0]
    for _ in range(36):
        left, right = low + (high - low) * 0.45, low + (high - low) * 0.55
        if (first := truth(left)) is None or (second := truth(right)) is None:
            return []
        low, high = (left, high) if first.mid() < second.mid() else (low, right)
    return _around(rounded(low, 9))[:9]
