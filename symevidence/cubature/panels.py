"""Many integrals of positive functions at once, each along a line, by interpolating their logarithms on panels.

A peak may be far too narrow to meet, but the logarithm climbs towards it from a long way off. So a panel is
trimmed to the points that matter, and halved until a polynomial follows the logarithm.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev, legendre

from .arrays import Array

LogFunction = Callable[[Array, Array], Array]  # from the integral that each row belongs to, and rows of points
DROP = 30.0  # this far below the top, a logarithm leaves 1e-13
_ROUNDING, _LEAST_FALL = 2e-15, 1e-5
_REACH, _FURTHEST = 30.0, 1e6
_MOST_ROUNDS, _MOST_PANELS, _ROWS_AT_ONCE = 60, 240, 600


@dataclass(frozen=True)
class Rule:
    """Two rules share no point."""

    degree: int
    scale: float  # the line is stretched by sinh beyond this distance from `centre`
    centre: float
    tolerance: float = 1e-9
    first_panels: int = 1
    is_strict: bool = False  # an inner integral that diverges then spoils the whole, however little its place matters
    floor: float = -math.inf  # the logarithm of a size, below which the tolerance is absolute

    @cached_property
    def nodes(self) -> Array:
        """With both ends, so that a peak between two panels shows in both."""
        return chebyshev.chebpts2(self.degree + 1)

    @cached_property
    def to_coefficients(self) -> Array:
        return np.linalg.inv(chebyshev.chebvander(self.nodes, self.degree)).T

    @cached_property
    def _gauss(self) -> tuple[Array, Array]:
        points, weights = legendre.leggauss(2 * self.degree + 8)
        return self.to_coefficients @ chebyshev.chebvander(points, self.degree).T, weights

    @cached_property
    def weights(self) -> Array:
        """Clenshaw and Curtis's, for the mean."""
        to_points, weights = self._gauss
        return to_points @ weights / 2

    def mean_of_exp(self, logs: Array) -> Array:
        to_points, weights = self._gauss
        return np.exp(logs @ to_points) @ weights / 2

    def misfit(self, logs: Array) -> Array:
        return abs(logs @ self.to_coefficients[:, -3:]).sum(axis=-1)

    def points(self, low: Array, high: Array) -> Array:
        return np.multiply.outer(low, (1 - self.nodes) / 2) + np.multiply.outer(high, (1 + self.nodes) / 2)

    @cache  # noqa: B019  (there are only a few rules)
    def scanning(self, dimensions: int, depth: int) -> "Rule":
        """A second peak shows only to a point on its side of the valley, so the first scan is as fine as it can be."""
        return replace(self, first_panels=7 if dimensions < 3 else 1 if depth else 3)

    def warped(self, u: float) -> float:
        return math.asinh((u - self.centre) / self.scale)


FIRST, SECOND = Rule(24, 2.0, 0.0137), Rule(21, 3.1, -0.2903)


class _Panels(NamedTuple):
    owner: Array
    low: Array
    high: Array


class _Batch:
    def __init__(self, f: LogFunction, count: int, rule: Rule, ends: tuple[float, float], cuts: Sequence[float]):
        self.f, self.rule, self.ends = f, rule, ends
        self.top, self.total = np.full(count, -np.inf), np.full(count, -np.inf)
        self.failed, self.diverges, self.used = np.zeros(count, bool), np.zeros(count, bool), np.zeros(count, int)
        low, high = ends
        first = low if low > -math.inf else min(-_REACH, high - _REACH)
        last = high if high < math.inf else max(_REACH, low + _REACH)
        scan = np.linspace(rule.warped(first), rule.warped(last), rule.first_panels + 1)
        edges = np.unique([*scan, *(rule.warped(u) for u in cuts if first < u < last)])
        self.reach = [np.full(count, edges[0]), np.full(count, edges[-1])]
        self.allowed = _MOST_PANELS + 3 * len(edges)
        self.start = _Panels(
            np.arange(count).repeat(len(edges) - 1), *(np.tile(e, count) for e in (edges[:-1], edges[1:]))
        )

    def _logs(self, panels: _Panels, w: Array) -> Array:
        u = self.rule.centre + self.rule.scale * np.sinh(w)
        rows = (slice(i, i + _ROWS_AT_ONCE) for i in range(0, len(w), _ROWS_AT_ONCE))
        return np.concatenate([self.f(panels.owner[r], u[r]) for r in rows]) + np.log(self.rule.scale * np.cosh(w))

    def refined(self, panels: _Panels, is_last: bool) -> _Panels:
        owner, low, high = panels
        logs = self._logs(panels, w := self.rule.points(low, high))
        self.diverges[owner[(logs == np.inf).any(axis=1) & self.rule.is_strict]] = True
        is_lost = ~(logs < np.inf)
        logs[is_lost] = -np.inf
        np.maximum.at(self.top, owner, most := logs.max(axis=1))
        np.add.at(self.used, owner, 1)
        depths = _reaches(logs) - self.top[owner, None]
        matters = depths > -DROP
        rows, last = np.arange(len(owner)), self.rule.degree
        start = w[rows, np.maximum(matters.argmax(axis=1) - 1, 0)]
        stop = w[rows, np.minimum(last + 1 - matters[:, ::-1].argmax(axis=1), last)]
        is_full, is_alive = stop - start > (high - low) / 2, matters.any(axis=1)
        # A point with no value may be passed over only among points that do not matter.
        is_spoilt = (is_lost[:, 1:] & matters[:, :-1] | is_lost[:, :-1] & matters[:, 1:]).any(axis=1)
        is_final = is_last | (self.used[owner] > self.allowed) | (high - low < 1e-14 * (1 + abs(low)))
        self.failed[owner[is_spoilt & (is_final | (high - low < 1e-3))]] = True
        self.failed[owner[is_lost.all(axis=1) & (self.top[owner] == -np.inf)]] = True
        shares = np.minimum(most - self.top[owner], most + np.log(high - low) - self.total[owner])
        weight = np.exp(np.minimum(0, shares + depths.max(axis=1) - (most - self.top[owner])))
        weight[is_full] *= np.exp(np.fmin(0, self.top[owner[is_full]] - self.rule.floor))
        error, mean = self._estimates(panels, logs - most[:, None], most, is_full)
        is_done = is_alive & ~is_spoilt & (is_final | (error * weight < self.rule.tolerance))
        np.logaddexp.at(self.total, owner[is_done], (most + np.log(mean * (high - low)))[is_done])
        goes_on = is_alive & ~is_done
        halved, trimmed = goes_on & is_full, goes_on & ~is_full
        middle = start + (stop - start) * 0.4871
        parts = [
            (trimmed, start, stop),
            (halved, start, middle),
            (halved, middle, stop),
            *self._beyond(panels, w, logs),
        ]
        return _Panels(*map(np.concatenate, zip(*(self._kept(owner, *part) for part in parts), strict=True)))

    def _kept(self, owner: Array, chosen: Array, low: Array, high: Array) -> _Panels:
        chosen = chosen & ~(self.failed | self.diverges)[owner]
        return _Panels(owner[chosen], low[chosen], high[chosen])

    def _estimates(self, panels: _Panels, logs: Array, most: Array, is_full: Array) -> tuple[Array, Array]:
        """What exceeds rounding in each panel's error, and its mean, both as shares of its highest point.

        Near a zero or a jump, a polynomial follows the function itself better than its logarithm.
        """
        (_, low, high), rule, heights = panels, self.rule, np.exp(logs)
        fall, plain = -logs.min(axis=1), rule.misfit(heights)
        misfit = np.where((fall < 80) | is_full, rule.misfit(logs), np.inf)
        noise = _ROUNDING * (abs(most) + np.minimum(fall, 80) * (1 + abs(low)) / (high - low))
        is_smooth = misfit < np.minimum(plain, 0.1)
        mean = heights @ rule.weights
        mean[is_smooth] = rule.mean_of_exp(logs[is_smooth])
        misfit /= 10  # the error of a polynomial changes sign at every point, so most of it cancels in the integral
        return np.where(is_smooth, misfit, np.where(is_full, plain, 10)) - np.where(is_full | is_smooth, noise, 0), mean

    def _beyond(self, panels: _Panels, w: Array, logs: Array) -> list[tuple[Array, Array, Array]]:
        """New panels past each open end at which the function has not died out."""
        found, owner = [], panels.owner
        for side, way, edge in ((0, -1, panels.low), (1, 1, panels.high)):
            if math.isinf(self.ends[side]) and (is_last := edge == self.reach[side][owner]).any():
                # Far out, rounding can be large, so the fall is taken over a long way.
                outer, inner = (
                    logs[:, -side],
                    logs[np.arange(len(w)), abs(w - (edge - way / 4)[:, None]).argmin(axis=1)],
                )
                is_level = (outer > inner - _LEAST_FALL) & (abs(outer) < 1e8)  # its integral is infinite, however low
                goes_on = is_last & ((outer > self.top[owner] - DROP + 5) | (outer > inner + 1e-3) | is_level)
                self.diverges[owner[goes_on & (abs(edge) > self.rule.warped(_FURTHEST))]] = True
                self.reach[side][owner[goes_on]] += way
                found.append((goes_on, np.minimum(edge, edge + way), np.maximum(edge, edge + way)))
        return found


def _reaches(logs: Array) -> Array:
    """How high the function may rise near each point.

    Beside a peak among the points, a higher one may hide: far higher, if its sides fall like a power, as Student's do.
    """
    steps = np.zeros((len(logs), logs.shape[1] + 1))
    steps[:, 1:-1] = logs[:, 1:] - logs[:, :-1]
    steps[~np.isfinite(steps)] = 0
    rise, fall = steps[:, :-1], -steps[:, 1:]
    drops = np.maximum(rise, fall)
    drops[:, 0], drops[:, -1] = np.maximum(fall[:, 0], fall[:, 1] / 3), np.maximum(rise[:, -1], rise[:, -2] / 3)
    return logs + np.where((rise >= 0) & (fall >= 0), drops * np.clip(4 * drops, 2, 40), 0)


def log_integrals(
    f: LogFunction,
    count: int,
    rule: Rule,
    ends: tuple[float, float] = (-math.inf, math.inf),
    cuts: Sequence[float] = (),
) -> Array:
    """The logarithm of each integral: NaN if the function has no value where it matters, inf if it does not die out.

    An integral that cannot be resolved gets a rough value, so the result counts only if another rule confirms it.
    """
    batch = _Batch(f, count, rule, ends, cuts)
    panels = batch.start
    with np.errstate(all="ignore"):
        for turn in range(_MOST_ROUNDS + 1):
            if not len((panels := batch.refined(panels, turn == _MOST_ROUNDS)).owner):
                break
    return np.where(batch.diverges, np.inf, np.where(batch.failed, np.nan, batch.total))
