"""A posterior, its prior and their ratio along a line on which they are smooth."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.polynomial import Chebyshev

from ..enclosure.constants import Ball, OutOfReach
from ..enclosure.integrals import dimensions
from ..syntax.products import factors_of, product_of
from ..syntax.terms import ZERO, Term
from .arrays import Array
from .estimator import Estimator
from .lines import Line, components, corners
from .panels import FIRST, SECOND, Rule, log_integrals

_STEPS = np.concatenate([np.arange(0.25, 4, 0.25), np.arange(4, 8, 0.5), np.arange(8, 16), np.arange(16, 37, 4)])
_GRID = np.concatenate([-_STEPS[::-1], [0], _STEPS]) + 0.0071
_NOISE, _FIT, _MOST_TURNS = 1e-7, 1e-9, 40
_SHORT, _SCAN, _GRID_POINTS_A_PANEL, _MOST_HALVINGS = Rule(10, 1.0, 0.0), Rule(14, 1.0, 0.0), 6, 14
_CUT_SHORT = "RB could not be followed far enough out"
_TOO_ROUGH = "RB could not be followed along the parameter"


class _Samples(NamedTuple):
    """log RB, as far out as the methods agree."""

    places: Array
    heights: Array
    on_the_grid: Array
    gaps: Array  # between the methods, on the grid
    is_cut_short: tuple[bool, bool]


def _in_lowest_terms(posterior: Term, prior: Term) -> list[tuple[str, Term]]:
    """RB as a fraction, without the factors that its two parts share."""
    above, below = Counter(factors_of(posterior)), Counter(factors_of(prior))
    return [("above", product_of((above - below).elements())), ("below", product_of((below - above).elements()))]


class Profile:
    """Each function comes twice: by the first method, and by the second, which confirms it."""

    def __init__(self, estimator: Estimator, line: Line, posterior: Term, prior: Term) -> None:
        self.line, self._estimator, self._is_zero = line, estimator, posterior is ZERO
        self._logs = {
            kind: [method.along(line, term) for method in estimator.methods]
            for kind, term in (("posterior", posterior), ("prior", prior), *_in_lowest_terms(posterior, prior))
        }
        self._parts = {
            kind: [[method.along(line, part) for part in components(term, line.x)] for method in estimator.methods]
            for kind, term in (("posterior", posterior), ("prior", prior))
        }
        self._dimensions = 1 + dimensions(posterior)
        self._kinks = estimator.methods[0].kinks([line.along(c) for c in corners(posterior, line.x, deep=True)])
        self._seen: dict[float, float] = {}  # the posterior at the points of its quadratures
        self.log_mass, self._fit = cache(self._log_mass), cache(self._fitted)

    def _log_mass(
        self, kind: str, ends: tuple[float, float] = (-math.inf, math.inf), confirming: bool = False
    ) -> float:
        parts, rule = self._parts[kind][confirming], (SECOND if confirming else FIRST).scanning(self._dimensions, 0)

        def logs(part: Callable[[Array], Array], _: Array, u: Array) -> Array:
            found = part(u)
            if kind == "posterior" and not confirming:
                self._seen.update(zip(u.flat, (self._logs[kind][0](u) if parts[1:] else found).flat, strict=True))
            return found

        return float(
            np.logaddexp.reduce([log_integrals(partial(logs, p), 1, rule, ends, self._kinks)[0] for p in parts])
        )

    def log_sliver(self, low: float, high: float) -> float:
        """About the posterior mass of an interval, which is mostly very short."""
        if high - low > 1e-6:
            return self.log_mass("posterior", (low, high))
        return float(self._logs["posterior"][0](np.array([low]))[0]) + math.log(high - low)

    def _ratio(self, u: Array, confirming: bool = False) -> Array:
        with np.errstate(invalid="ignore"):
            return self._logs["above"][confirming](u) - self._logs["below"][confirming](u)

    @cached_property
    def _sampled(self) -> _Samples:
        self.log_mass("posterior")
        u, posterior = map(np.array, zip(*sorted(self._seen.items()), strict=True))
        matters = posterior > np.nanmax(posterior) - 19
        u, posterior = u[matters], posterior[matters]
        heights, coarse = posterior - self._logs["prior"][0](u), self._ratio(_GRID)
        with np.errstate(invalid="ignore"):
            gaps = np.where(coarse == (other := self._ratio(_GRID, True)), 0, abs(coarse - other))
            gaps += 1e-15 * abs(self._logs["below"][0](_GRID))  # far out, the two logarithms cancel
            doubtful = _GRID[
                ~(gaps < 1e-5 + 0.01 * np.maximum(0, np.min(heights, initial=0) - coarse) + 1e-12 * coarse.clip(0))
            ]
        if not np.isfinite(heights).all() or not len(u) or ((doubtful > u[0]) & (doubtful < u[-1])).any():
            raise OutOfReach(_TOO_ROUGH)
        low, high = doubtful[doubtful <= u[0]].max(initial=-np.inf), doubtful[doubtful > u[0]].min(initial=np.inf)
        kept = (low < _GRID) & (high > _GRID)
        parts = [(u, heights), (_GRID[kept], coarse[kept]), *self._followed(_GRID[kept])]
        places, order = np.unique(np.concatenate([places for places, _ in parts]), return_index=True)
        found = np.concatenate([heights for _, heights in parts])[order]
        return _Samples(places, found, coarse[kept], gaps[kept], (not kept[0], not kept[-1]))

    def _followed(self, grid: Array) -> Iterator[tuple[Array, Array]]:
        """RB may have peaks where the posterior has no mass. A polynomial then misfits it, even from afar."""
        edges = np.unique([*grid[::_GRID_POINTS_A_PANEL], *grid[-1:]])
        low, high = edges[:-1], edges[1:]
        for _ in range(_MOST_HALVINGS):
            if not len(low):
                return
            heights = self._ratio(u := _SCAN.points(low, high))
            yield u[~np.isnan(heights)], heights[~np.isnan(heights)]
            with np.errstate(invalid="ignore"):
                most = heights.max(axis=1)
                is_rough = _SCAN.misfit(heights) > 0.003 * np.maximum(10, np.maximum(-most, 1e-3 * most))
            if np.count_nonzero(is_rough) > _MOST_TURNS:
                raise OutOfReach("RB has too many peaks")
            middle = (low + high)[is_rough] / 2
            low, high = np.concatenate([low[is_rough], middle]), np.concatenate([middle, high[is_rough]])

    @cached_property
    def _turns(self) -> list[tuple[float, float, float]]:
        """Each peak and each trough: its place, the error of that, and its height."""
        places, heights = self._sampled[:2]
        kept = [0]
        for i, height in enumerate(heights):  # a plateau wavers within the error
            kept += (
                [i] if abs(max(height, -1e300) - max(heights[kept[-1]], -1e300)) > _NOISE * (1 + abs(height)) else []
            )
        turns = [
            (b, 1 if heights[b] > heights[a] else -1)
            for a, b, c in zip(kept, kept[1:], kept[2:], strict=False)
            if (heights[b] > heights[a]) != (heights[c] > heights[b]) and np.isfinite(heights[b])
        ]
        if len(turns) > _MOST_TURNS:
            raise OutOfReach("RB has too many peaks")
        bounds, found = [0, *(i for i, _ in turns), len(places) - 1], []
        for before, (i, way), after in zip(bounds, turns, bounds[2:], strict=False):
            is_far = abs(heights - heights[i]) > 0.05
            a = next((j for j in range(i - 1, before, -1) if is_far[j]), before)
            b = next((j for j in range(i + 1, after) if is_far[j]), after)
            found.append(self._turn(places[a], places[b], way))
        return found

    def _turn(self, low: float, high: float, way: int) -> tuple[float, float, float]:
        """Where polynomials through each method's values turn. At a corner none fits, and the values must serve."""
        while True:
            heights = way * self._ratio(u := FIRST.points(low, high))
            if FIRST.misfit(heights) < _FIT * (1 + abs(heights).max() * 1e-5):
                other = SECOND.points(low, high)
                fits = _polynomial(u, heights), _polynomial(other, way * self._ratio(other, True))
                first, second = (_highest(fit) for fit in fits)
                blur = 30 * FIRST.misfit(heights) / (high - low) / max(abs(fits[0].deriv(2)(first)), 1e-300)
                return first, 4 * abs(first - second) + blur + 1e-10 * (high - low), way * float(fits[0](first))
            near = np.flatnonzero(heights >= np.nanmax(heights) - _FIT * (1 + abs(np.nanmax(heights))))
            a, b = u[max(near[0] - 1, 0)], u[min(near[-1] + 1, FIRST.degree)]
            if b - a > (high - low) / 2 or b - a < 1e-13 * (1 + abs(a)):
                return (a + b) / 2, (b - a) / 2, way * float(np.nanmax(heights))
            low, high = a, b

    @cached_property
    def _knots(self) -> list[tuple[float, float]]:
        """Between one and the next, log RB is taken only to rise or only to fall."""
        if self._is_zero or self.log_mass("posterior") == -math.inf:
            return [(0.0, -math.inf)]
        places, heights = self._sampled[:2]
        return sorted([*zip(places, heights, strict=True), *((place, height) for place, _, height in self._turns)])

    @property
    def top(self) -> float:
        return max(height for _, height in self._knots)

    def _fitted(self, low: float, high: float) -> tuple[Array, Array]:
        return (u := _SHORT.points(low, high)), self._ratio(u)

    def _crossing(self, low: float, high: float, level: float, way: int) -> float:
        while high - low > 1e-14 * (1 + abs(low)):
            u, heights = self._fit(low, high)
            if np.isnan(heights).any():
                raise OutOfReach(_TOO_ROUGH)
            step = int(np.clip(np.argmax(np.append(way * (heights - level) > 0, True)), 1, _SHORT.degree))
            low, high = u[step - 1], u[step]
            if np.isfinite(heights).all() and _SHORT.misfit(heights) < _FIT / 10 * (1 + abs(level) * 1e-4):
                fit = _polynomial(u, heights)
                return _bisected(lambda at: way * (fit(at) - level), low, high)  # noqa: B023
        return float(low)

    def above(self, level: float) -> list[tuple[float, float]]:
        """The intervals on which log RB exceeds the level."""
        knots = self._knots
        ends = [-math.inf] * int(knots[0][1] > level)
        for (a, before), (b, after) in pairwise(knots):
            if (before > level) != (after > level):
                ends.append(self._crossing(a, b, level, 1 if after > level else -1))
        ends += [math.inf] * (len(ends) % 2)
        return list(zip(ends[::2], ends[1::2], strict=True))

    def error(self, level: float) -> float:
        """From the gap between the methods where log RB crosses the level, and on the grid near it."""
        if self.top == -math.inf:
            return 0.0
        places = [end for pair in self.above(level) for end in pair if math.isfinite(end)]
        heights, gaps = self._sampled[2:4]
        found = [*gaps[abs(heights - level) < 1], *(abs(self._ratio(np.array(places), True) - level) if places else ())]
        if not (error := 4 * float(np.max(found, initial=0))) < 1e-4:
            raise OutOfReach("two methods disagree on RB")
        return error

    def require_reach(self, value: Term) -> None:
        """If the value is on this line, RB must have been followed as far."""
        u = self._estimator.methods[0].values(self.line.along(value))
        if self.top > -math.inf and np.isfinite(u) and not self._sampled.places[0] <= u <= self._sampled.places[-1]:
            raise OutOfReach(_CUT_SHORT)

    def require_settled_ends(self, level: float) -> None:
        """Past the last points, log RB must stay on its side of the level."""
        if self.top == -math.inf:
            return
        heights = self._sampled.on_the_grid
        for (outer, inner), is_cut_short in zip(
            (heights[:2], heights[:-3:-1]), self._sampled.is_cut_short, strict=True
        ):
            is_nearing = outer > -math.inf and (outer - inner) * np.sign(level - outer) > 0.01 * abs(level - outer)
            if is_nearing or is_cut_short and outer > level and abs(outer - inner) > 1e-4:
                raise OutOfReach(_CUT_SHORT)

    def summits(self, floor: float) -> Iterator[Ball]:
        """The peaks above this height, or an end at which log RB is above it."""
        knots = self._knots
        self.require_settled_ends(floor)
        ends = [way for way, (_, height) in ((-1, knots[0]), (1, knots[-1])) if height > floor]
        if ends and self.log_mass("posterior") - 7 < max(
            self.log_mass("posterior", span) for span in self.above(floor)
        ):
            raise OutOfReach("RB is nearly flat where it is greatest")
        yield from (self.place(way * math.inf, way * math.inf) for way in ends)
        for place, error, height in self._turns:
            if height > floor:
                if error > 1e-3 * self._spread:
                    raise OutOfReach("RB is nearly flat where it is greatest")
                yield self.place(place - error, place + error)

    @property
    def _spread(self) -> float:
        top = np.nanmax(list(self._seen.values()))
        return float(np.ptp([u for u, height in self._seen.items() if height > top - 20]))

    def place(self, a: float, b: float) -> Ball:
        """A ball around the parameter's values at two points of the line."""
        constants = self._estimator.constants
        if math.isinf(a) or math.isinf(b):
            if a != b:
                raise OutOfReach("RB stays too close to a level for its crossings to be told")
            return constants.ball(self.line.low if a < 0 else self.line.high)
        u = arb(a).union(arb(b)) + arb(0, 1e-14 * (1 + abs(a)))
        ends = [constants.ball(self.line.place, {self.line.u.name: end}) for end in (u.lower(), u.upper())]
        return ends[0].union(ends[1])


def _polynomial(u: Array, heights: Array) -> Chebyshev:
    return Chebyshev.fit(u, heights, len(u) - 1)


def _highest(fit: Chebyshev) -> float:
    u = fit.linspace(401)[0]
    best, slope = int(np.clip(fit(u).argmax(), 1, 399)), fit.deriv()
    return _bisected(lambda at: -slope(at), u[best - 1], u[best + 1])


def _bisected(rising: Callable[[Array], Array], low: float, high: float) -> float:
    for _ in range(9):
        u = np.linspace(low, high, 65)
        step = int(np.clip(np.argmax(np.append(rising(u) > 0, True)), 1, 64))
        low, high = u[step - 1], u[step]
    return float(low)
