"""Inputs that suit a reference: inside its hypotheses, over wide but realistic ranges, with boundaries and ties."""

import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from ..errors import InputError, suggestion
from ..kernel.calculus import derivative
from ..numeric.inputs import Domain
from ..syntax.numbers import exact_number
from ..syntax.terms import Term, conjuncts, lift, make, variable
from ..tactics.points import estimate, linear_root
from .references import Reference
from .units import dimensions, locations

Arguments = dict[str, float]  # a count is an int
Ranges = Mapping[str, Any]  # a value, a (low, high) pair, or "any"
_SAMPLE_SIZE = re.compile(r"[nN]\d?")
LARGEST_COUNT, _WIDEST_UNIT, _LARGEST_OFFSET = 9, 9, 8  # powers of ten
REACH_OF_SEVERAL = 30  # powers of ten; beyond it, ordinary code overflows in a product of ordinary powers
_PLAIN = (1, 2, 0, 0.5, 3, 10, -1, 0.25, 5, 0.1, 100, -2)


class _Bound(NamedTuple):
    edge: Term
    is_lower: bool


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


class Inputs:
    def __init__(self, reference: Reference, names: list[str], ranges: Ranges, full_range: bool, seed: int) -> None:
        self.names, self.full_range, self.random = names, full_range, Random(seed)
        self.reach = 300 if len(names) == 1 else REACH_OF_SEVERAL  # how far the probes follow one input
        self.spreads: tuple[float, ...] = (0.5, 1, 2, 3, 6)  # how far all are drawn at once
        self.wide_bases = 0  # drawn points from which the probes also set out
        limits = {} if full_range else {name: ends for name, ends in reference.ranges.items() if name in names}
        given = [part for h in reference.restricted_to(names).given for part in conjuncts(h)]
        given += [part for name, ends in {**limits, **ranges}.items() for part in _narrowing(name, ends, reference)]
        self.counts = {h.args[0].name for h in given if h.op == "integer" and h.args[0].op == "variable"}
        self.counts |= {n for n in names if _SAMPLE_SIZE.fullmatch(n) and reference.is_derived and n not in ranges}
        self.domain = Domain(h for h in given if h.free <= set(names))
        self.bounds = {name: list(_bounds(self.domain.given, name)) for name in names}
        self.order = sorted(
            names, key=lambda name: (name not in self.counts, -sum(not b.edge.free for b in self.bounds[name]))
        )
        self.edges = {
            b.edge: float(estimate(b.edge, {}) or 0)
            for bounds in self.bounds.values()
            for b in bounds
            if not b.edge.free
        }
        self.signed = signed = [
            name
            for name in reference.names
            if name not in self.counts and not any(h.free == {name} for h in reference.restricted_to([name]).given)
        ]
        term = reference.term
        self.groups = locations(term, signed) if term else []
        self.locations = sorted(name for group in self.groups for name in group if name in names)
        leading = sorted(reference.names, key=lambda name: name in signed)
        self.dimensions = dimensions(term, leading, self.counts) if term else dict.fromkeys(names, 0.0)

    def allows(self, point: Arguments) -> bool:
        return all(map(math.isfinite, point.values())) and self.domain.violated(point) is None

    def typed(self, name: str, value: float) -> float:
        return round(value) if name in self.counts and math.isfinite(value) else float(value)

    def draw(self, count: int) -> Iterator[Arguments]:
        """Plain points first, so that a plain fault gets a plain witness."""
        seen: set[tuple[float, ...]] = set()
        misses = 0
        while len(seen) < count and misses < 3000:
            point = self._plain() if len(seen) < count // 20 and misses < 20 else self._wide()
            if self.allows(point) and (key := tuple(point[name] for name in self.names)) not in seen:
                seen.add(key)
                misses = 0
                yield dict(zip(self.names, key, strict=True))
            misses += 1
        if not seen:
            raise InputError(f"No input was found that meets {' and '.join(map(repr, self.domain.given))}.")

    def interval(self, name: str, point: Arguments) -> tuple[float, float]:
        low, high = -math.inf, math.inf
        for edge, is_lower in self.bounds[name]:
            value = self.edges.get(edge)
            if value is None and edge.free <= point.keys():
                exact = estimate(edge, {other: Fraction(point[other]) for other in edge.free})
                value = float(exact) if exact is not None and abs(exact) < 1e308 else None
            if value is not None:
                low, high = (max(low, value), high) if is_lower else (low, min(high, value))
        return low, high

    def _plain(self) -> Arguments:
        point: Arguments = {}
        for name in self.order:
            low, high = self.interval(name, point)
            point[name] = self.typed(name, self.random.choice([v for v in _PLAIN if low <= v <= high] or [low, high]))
        return point

    def generic(self) -> Arguments | None:
        """A moderate point with no ties, at which nothing cancels by accident."""
        for _ in range(200):
            point: Arguments = {}
            for name in self.order:
                low, high = self.interval(name, point)
                near, far = (3, 12) if name in self.counts else (0.3, 3)
                low, high = (max(low, near), min(high, far)) if low < far and high > near else (low, high)
                low, high = low if math.isfinite(low) else high - far, high if math.isfinite(high) else low + far
                value = self.random.uniform(low, high)
                point[name] = self.typed(name, short if low < (short := rounded(value, 2)) < high else value)
            if self.allows(point):
                return {name: point[name] for name in self.names}
        return None

    def _wide(self) -> Arguments:
        random, uniform = self.random.random, self.random.uniform
        is_extreme = self.full_range and random() < 0.7
        spread = 300 if is_extreme else self.random.choice(self.spreads)
        unit = 1.0 if random() < 0.4 or is_extreme else 10 ** uniform(-_WIDEST_UNIT, _WIDEST_UNIT)
        offset = (
            0.0
            if random() < 0.6
            else rounded(self._sign() * unit * 10 ** uniform(0, spread if is_extreme else _LARGEST_OFFSET), 3)
        )
        # Two means may lie far from 0 while their difference, and the hypothesis about it, do not.
        shifted = self.random.choice([self.locations, *self.groups]) if self.groups[1:] else self.locations
        point: Arguments = {}
        size = 1.0
        for name in self.order:
            low, high = self.interval(name, point)
            scale = unit ** self.dimensions[name]
            if random() < 0.08 and (ends := [end for end in (low, high) if math.isfinite(end)]):
                value = self.random.choice(ends)
            elif name in self.counts:
                value = self._count(low, high, 15 if is_extreme else LARGEST_COUNT)
                size = max(size, abs(value))
            elif name in shifted and low < offset < high:
                value = rounded(offset + rounded(scale * self._effect(size, spread), 4), 14)
            elif low < 0 < high:
                value = rounded(scale * self._effect(self.random.choice((size, 1)), spread), 6)
                value = value if low < value < high else self._between(low, high, scale, spread)
            else:
                grows = size if self.dimensions[name] > 1 and random() < 0.5 else 1  # as a sum of squares does
                value = self._between(low, high, scale * grows, spread)
            point[name] = self.typed(name, value)
        return point

    def _sign(self) -> int:
        return 1 if self.random.random() < 0.5 else -1

    def _count(self, low: float, high: float, decades: int) -> float:
        if math.isfinite(low) and high - low < 10**decades and self.random.random() < 0.6:
            return self.random.uniform(low, high)
        reach = min(decades, math.log10(max(high - low, 1))) * self.random.choice((0.15, 0.4, 1, 1))
        step = round(10 ** self.random.uniform(0, reach)) - 1
        if math.isfinite(high) and (math.isinf(low) or self.random.random() < 0.3):
            return high - step
        return math.ceil(low or self.random.random() < 0.9) + step if math.isfinite(low) else self._sign() * step

    def _effect(self, size: float, spread: float) -> float:
        """From exactly none, through a few standard errors, to overwhelming."""
        kind = self.random.random()
        if kind < 0.25:
            return 0.0
        if kind < 0.6:
            return self._sign() * 10 ** self.random.uniform(-1, 1.6) / math.sqrt(size)
        return self._sign() * 10 ** self.random.uniform(-spread, spread)

    def _between(self, low: float, high: float, scale: float, spread: float) -> float:
        uniform = self.random.uniform
        if math.isinf(low) or math.isinf(high):
            edge, way = (low, 1) if math.isfinite(low) else (high, -1) if math.isfinite(high) else (0.0, self._sign())
            return rounded(edge + way * max(scale * 10 ** uniform(-spread, spread), abs(edge) / 1000), 6)
        if 0 < low < high / 10:
            return rounded(math.exp(uniform(math.log(low), math.log(high))), 6)
        share = rounded(uniform(0, 0.5) if spread < 2 else 10 ** uniform(-min(spread, 18), 0) / 2, 4)
        value = low + (high - low) * share if self._sign() > 0 else high - (high - low) * share
        has_room = high - low > 1e-9 * abs(value)  # a fixed value or a very narrow range has none for rounding
        return rounded(value, 13) if has_room else value

    def shortened(self, point: Arguments) -> Arguments:
        """With 15 digits, which R and spreadsheets keep, for each input that is still allowed then."""
        short = {name: self.typed(name, rounded(value, 15)) for name, value in point.items()}
        if self.allows(short):
            return short
        for name, value in short.items():
            point = moved if self.allows(moved := point | {name: value}) else point
        return point

    def near(self, point: Arguments) -> Arguments:
        """A neighbour, for climbing towards a larger error. It keeps to the sizes that drawing reaches."""
        name, moved = self.random.choice(self.names), dict(point)
        factor = 10 ** (self._sign() * self.random.uniform(0.05, 0.7))
        if name in self.locations and len(self.locations) > 1:
            anchor = point[self.random.choice([other for other in self.locations if other != name])]
            moved[name] = rounded(anchor + (point[name] - anchor) * factor, 14)
        else:
            moved[name] = self.typed(name, rounded(point[name] * factor, 6))
        most = (
            math.inf
            if self.full_range
            else 10.0**LARGEST_COUNT
            if name in self.counts
            else 10.0 ** (6 + _WIDEST_UNIT * abs(self.dimensions[name]))
        )
        return moved if 1 / most <= abs(moved[name]) <= max(most, abs(point[name])) else point

    def simpler(self, point: Arguments) -> Iterator[Arguments]:
        """Points with plainer numbers, boldest first."""
        if anchor := point[self.locations[0]] if self.locations else 0:
            yield point | {name: point[name] - anchor for name in self.locations}
        for name, value in point.items():
            decade = math.copysign(10.0 ** min(round(math.log10(abs(value) or 1)), 308), value)
            roots = [rounded(math.copysign(abs(value) ** power, value), 1) for power in (0.25, 0.5, 0.8)]
            options = [*_PLAIN, decade, *roots, *(rounded(value, digits) for digits in (1, 2, 3, 5, 8, 11))]
            for option in sorted({self.typed(name, option) for option in options}, key=complexity):
                if complexity(option) < complexity(value):
                    yield point | {name: option}


def extremity(point: Arguments) -> float:
    """In decades from 1."""
    return max((abs(math.log10(abs(value))) for value in point.values() if value), default=0.0)


def complexity(value: float) -> tuple[int, float, bool]:
    digits = len(f"{abs(value):.15e}".partition("e")[0].replace(".", "").rstrip("0")) or 1
    return digits, abs(math.log10(abs(value))) if value else -0.1, value < 0


def _narrowing(name: str, ends: Any, reference: Reference) -> list[Term]:
    if name not in reference.names:
        raise InputError(f"{reference.id} has no input '{name}'.{suggestion(name, reference.names)}")
    if ends == "any":
        return []
    pair = list(ends) if isinstance(ends, list | tuple) else [ends, ends]
    if len(pair) != 2:
        raise InputError(f"The range of {name} must be one value, or a low and a high one.")
    edges = [None if end in ("", None) else exact_number(end) for end in pair]
    if any(edge and not math.ulp(0) <= abs(edge) <= 1e308 for edge in edges):
        raise InputError(f"The range of {name} lies outside float64.")
    return [
        make(way, variable(name), lift(Fraction(float(e))))
        for way, e in zip((">=", "<="), edges, strict=True)
        if e is not None
    ]


def _bounds(given: list[Term], name: str) -> Iterator[_Bound]:
    for hypothesis in given:
        if hypothesis.op in ("<", "<=", ">", ">=", "==") and name in hypothesis.free:
            gap = hypothesis.args[0] - hypothesis.args[1]
            if (edge := linear_root(gap, name)) is not None and (slope := estimate(derivative(gap, name), {})):
                sides = (True, False) if hypothesis.op == "==" else ((slope > 0) == (">" in hypothesis.op),)
                yield from (_Bound(edge, is_lower) for is_lower in sides)
