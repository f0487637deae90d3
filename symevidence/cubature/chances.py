"""The probability that data favour a hypothesis, from the density of their statistics and their RB."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..enclosure.constants import OutOfReach
from ..syntax.terms import Term, infinite, variable
from .arrays import Array
from .lines import Line
from .methods import Method
from .panels import Rule, log_integrals

TOLERANCE = 3e-6
_GUIDE = 1e-7  # this share of the whole density is added, to lead the quadrature to where the data lie
_TIE, _MOST_CELLS = 1e-8, 400_000


class Table:
    """Statistics that are counts. A range with no end is cut where little probability is left."""

    def __init__(self, method: Method, lines: list[Line], rb: Term, density: Term, at: Mapping[str, float]) -> None:
        self._method, self._density, reach = method, density, 32
        while True:
            counts = [reach if infinite(line.high) else int(method.values(line.high)) + 1 for line in lines]
            if math.prod(counts) > _MOST_CELLS:
                raise OutOfReach(f"the statistics have more than {_MOST_CELLS:,} likely values")
            self._cells = dict(
                zip((line.x for line in lines), np.indices(counts, float).reshape(len(lines), -1), strict=True)
            )
            if not any(infinite(line.high) for line in lines) or abs(self.whole(at) - 1) < TOLERANCE:
                break
            reach += reach // 2
        self._log_rb = method.logarithms(rb, self._cells)
        if np.isnan(self._log_rb).any():
            raise OutOfReach("RB could not be integrated for all data")

    def _total(self, chosen: Array, at: Mapping[str, float]) -> float:
        cells = {name: values[chosen] for name, values in self._cells.items()}
        point = cells | {name: np.float64(value) for name, value in at.items()}
        return float(np.exp(self._method.logarithms(self._density, point)).sum()) if np.any(chosen) else 0.0

    def whole(self, at: Mapping[str, float]) -> float:
        return self._total(np.ones(len(next(iter(self._cells.values()))), bool), at)

    def favouring(self, at: Mapping[str, float], with_ties: bool) -> float:
        return self._total(self._log_rb > (-_TIE if with_ties else _TIE), at)


class Continuum:
    """Statistics with densities. Along the last one, RB crosses 1 at points that are sought outwards from its mean."""

    def __init__(self, method: Method, lines: list[Line], rb: Term, density: Term, centres: Sequence[float]) -> None:
        """`centres` are the means of that statistic: under the hypothesis, and then at a distance that matters."""
        self._method, self._rule = (
            method,
            replace(method.rule, tolerance=TOLERANCE * 10.0 ** (2 * len(lines) - 5), floor=-1.0),
        )
        self._rough = replace(method.rule, tolerance=0.1)
        *self._outer, self._last = lines
        for line in lines:
            rb, density = line.pulled_back(rb), line.pulled_back(density) * line.speed
        self._rb, self._density = rb, density
        origin, other = method.values(self._last.along(variable("#centre")), **{"#centre": np.array(centres)})
        nearest = 1e-7 * np.fmin(1, abs(other - origin) or 1) * self._rule.scale
        distances = np.geomspace(
            nearest, 20 * self._rule.scale, self._rule.degree + int(-np.log(nearest * 1e9).clip(max=0))
        )
        self._grid = origin + np.concatenate([-distances[::-1], [0], distances])

    def _over_the_last(self, point: dict[str, Array], rule: Rule, ends: tuple[Array, Array] | None = None) -> Array:
        count, name = len(next(iter(point.values()))), self._last.u.name

        def logs(owner: Array, v: Array) -> Array:
            outer = {key: values[owner, None] for key, values in point.items()}
            if ends is None:
                return self._method.logarithms(self._density, outer | {name: v})
            low, width = ends[0][owner, None], (ends[1] - ends[0])[owner, None]
            return self._method.logarithms(self._density, outer | {name: low + width * v}) + np.log(width)

        return log_integrals(logs, count, rule, (-math.inf, math.inf) if ends is None else (0, 1))

    def _where_favoured(self, point: dict[str, Array]) -> Array:
        def favours(rows: Array, u: Array) -> Array:
            outer = {key: values[rows] for key, values in point.items()}
            return self._method.logarithms(self._rb, outer | {self._last.u.name: u}) > 0

        count, grid = len(next(iter(point.values()))), self._grid
        inside = np.pad(favours(np.arange(count)[:, None], grid), ((0, 0), (1, 1)))
        rows, places = np.nonzero(inside[:, 1:] != inside[:, :-1])  # in pairs: into an interval, and out of it
        found = np.full(count, -np.inf)
        if len(rows):
            low, high = grid[np.maximum(places - 1, 0)], grid[np.minimum(places, len(grid) - 1)]
            for _ in range(22):
                is_before = favours(rows, middle := (low + high) / 2) == inside[rows, places]
                low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
            ends, owners = (low + high) / 2, rows[::2]
            parts = self._over_the_last(
                {key: values[owners] for key, values in point.items()}, self._rule, (ends[::2], ends[1::2])
            )
            np.logaddexp.at(found, owners, parts)
        return found

    def _nested(self, lines: list[Line], point: dict[str, Array], is_whole: bool) -> Array:
        if not lines:
            whole = self._over_the_last(point, self._method.rule if is_whole else self._rough)
            return whole if is_whole else np.logaddexp(self._where_favoured(point), whole + math.log(_GUIDE))

        def logs(owner: Array, u: Array) -> Array:
            outer = {key: values[owner].repeat(u.shape[1]) for key, values in point.items()}
            return self._nested(lines[1:], outer | {lines[0].u.name: u.ravel()}, is_whole).reshape(u.shape)

        return log_integrals(logs, len(next(iter(point.values()))), self._method.rule if is_whole else self._rule)

    def _total(self, at: Mapping[str, float], is_whole: bool) -> float:
        with np.errstate(all="ignore"):
            return math.exp(
                self._nested(self._outer, {name: np.array([value]) for name, value in at.items()}, is_whole)[0]
            )

    def whole(self, at: Mapping[str, float]) -> float:
        return self._total(at, True)

    def favouring(self, at: Mapping[str, float], with_ties: bool) -> float:
        return self._total(at, False) - _GUIDE
