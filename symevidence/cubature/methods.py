"""A way to estimate terms that hold integrals or products of data."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

import numpy as np
from flint import arb

from ..enclosure.constants import Constants, OutOfReach, is_exactly_zero
from ..enclosure.integrals import dimensions
from ..kernel.balls import PRECISIONS, NoValue, Unsure, precision
from ..syntax.sequences import sequences_in
from ..syntax.terms import Term
from .arrays import Array, Arrays, Logged, Rows
from .lines import Line, cut_at_corners, in_squares, on_lines, without_differences
from .panels import Rule, log_integrals

_MOST_KINKS, _INTEGRALS_AT_ONCE = 1000, 2000


def _bits_for(term: Term, constants: Constants) -> int:
    """A precision at which a constant does not cancel, or at which more would not narrow it."""
    before = arb("inf")
    for bits in PRECISIONS:
        with precision(bits), suppress(Unsure):
            if (
                (ball := constants.ball(term)).rel_accuracy_bits() > 60
                or ball.rad() > before / 2
                or bits == PRECISIONS[-1]
                and is_exactly_zero(term)
            ):
                return bits
            before = ball.rad()
    raise OutOfReach(f"{term!r} could not be evaluated")


class Method:
    def __init__(self, rule: Rule, constants: Constants, tables: Mapping[frozenset[str], Rows]) -> None:
        self.rule, self.tables, self._constants = rule, tables, constants
        self._kinks: dict[Term, list[Term]] = {}
        self.constant, self._cuts = cache(self._constant), cache(self._cuts_of)
        self._prepared = cache(lambda t: on_lines(cut_at_corners(without_differences(in_squares(t))), self._kinks))
        self._number = cache(lambda term: self._integrals(term, [], {}))

    def _constant(self, term: Term) -> tuple[float, Logged]:
        try:
            with precision(_bits_for(term, self._constants)):
                ball = self._constants.ball(term).mid()
                return float(ball), Logged(
                    -1.0 if ball < 0 else 1.0, -math.inf if ball == 0 else float(abs(ball).log())
                )
        except NoValue:
            return math.nan, Logged(1.0, math.nan)

    def kinks(self, places: list[Term]) -> list[float]:
        """The values that these terms take over the rows of data, where they depend on nothing else."""
        found = {
            float(value)
            for place in places
            for stems, rows in self.tables.items()
            if len(place.free) == 1 and set() < sequences_in(place) <= stems
            for value in Arrays(self, {}).over_rows(place, rows)
        }
        return [] if len(found) > _MOST_KINKS else sorted(filter(math.isfinite, found))

    def _cuts_of(self, u: str) -> list[float]:
        return self.kinks([place for line, places in self._kinks.items() if line.name == u for place in places])

    def integral(self, term: Term, point: Mapping[str, Array]) -> Array:
        """The logarithm of an integral over the whole line, at each point."""
        names = sorted(term.free & point.keys())
        return self._integrals(term, names, point) if names else self._number(term)

    def _integrals(self, term: Term, names: list[str], point: Mapping[str, Array]) -> Array:
        rule = self.rule.scanning(len(names) + dimensions(term), len(names))
        arrays = np.broadcast_arrays(*(point[name] for name in names))
        shape, found = arrays[0].shape if names else (), []
        for start in range(0, size := math.prod(shape), _INTEGRALS_AT_ONCE):
            some = {name: a.ravel()[start : start + _INTEGRALS_AT_ONCE] for name, a in zip(names, arrays, strict=True)}

            def logs(owner: Array, u: Array, some: dict[str, Array] = some) -> Array:
                outer = {name: values[owner, None] for name, values in some.items()}
                return Arrays(self, outer | {term.name: u}).logarithm(term.args[0])

            count = min(_INTEGRALS_AT_ONCE, size - start)
            found.append(log_integrals(logs, count, rule, cuts=self._cuts(term.name)))
        return np.concatenate(found).reshape(shape)

    def logarithms(self, term: Term, point: Mapping[str, Array]) -> Array:
        return Arrays(self, point).logarithm(self._prepared(term))

    def along(self, line: Line, density: Term) -> Callable[[Array], Array]:
        """The logarithm of a density whose integrals are already cut at their corners, as a density on the line."""
        body = line.pulled_back(on_lines(without_differences(in_squares(density)), self._kinks)) * line.speed

        def logs(u: Array) -> Array:
            found = Arrays(self, {line.u.name: u}).logarithm(body) if np.size(u) else u
            return np.where(found == np.inf, np.nan, found)

        return logs

    def values(self, term: Term, /, **point: Array) -> Array:
        return Arrays(self, point).value(term)
