"""Balls around integrals and products of data, from the agreement of two methods. They are not bounds."""

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from flint import arb

from ..enclosure.constants import Ball, Constants, OutOfReach
from ..enclosure.integrals import dimensions
from ..syntax.substitution import replace, substitute
from ..syntax.terms import Term, subterms
from .arrays import Rows
from .lines import swapped
from .methods import Method
from .panels import FIRST, SECOND

MOST_DIMENSIONS = 3
LEAST_ERROR, _MOST_ERROR = 1e-9, 1e-5  # of a logarithm


def agreed(first: float, second: float, what: str) -> Ball:
    """A ball around a logarithm that was found in two ways."""
    if first == second == -math.inf:
        return -arb("inf")
    if not (gap := abs(first - second)) < _MOST_ERROR:
        raise OutOfReach(
            f"{what} could not be integrated" if not math.isfinite(gap) else f"two methods disagree on {what}"
        )
    return arb(first, max(4 * gap, LEAST_ERROR, 2e-15 * abs(first)))


def _rows(columns: tuple[str, ...], counts: Counter[Any]) -> Rows:
    cells = np.array(list(counts), dtype=float).T
    return Rows(dict(zip(columns, cells, strict=True)), np.array(list(counts.values()), dtype=float))


def quick_method(data: Mapping[tuple[str, ...], Counter[Any]] | None = None) -> Method:
    """For values that no second method confirms: a search's trials, or a picture's."""
    return Estimator({}, data or {}).methods[0]


class Estimator:
    """The methods differ in their points, their stretching of the line and, if they can, the order of integration."""

    def __init__(
        self,
        known: Mapping[str, Callable[[], Ball]],
        data: Mapping[tuple[str, ...], Counter[Any]],
        is_strict: bool = False,
    ) -> None:
        """Where an integral may diverge, `is_strict` takes no inner one to be negligible."""
        self.constants = Constants(lambda _, term: self._estimate(term))
        self.constants.update(known)
        tables = {frozenset(columns): _rows(columns, counts) for columns, counts in data.items()}
        self.methods = [
            Method(dataclasses.replace(rule, is_strict=is_strict), self.constants, tables) for rule in (FIRST, SECOND)
        ]
        self._logarithm = cache(self._by_both)
        self.error = 0.0  # of the logarithms of the integrals that `plain` has named

    def _by_both(self, term: Term) -> Ball | OutOfReach:
        first, second = self.methods
        try:
            other = swapped(term) if term.op == "Integral" else term
            return agreed(float(first.logarithms(term, {})), float(second.logarithms(other, {})), "an integral")
        except OutOfReach as complaint:
            return complaint

    def _estimate(self, term: Term) -> Ball:
        if isinstance(found := self._logarithm(term), OutOfReach):
            raise found
        return found.exp() if found.is_finite() else arb(0)

    def _closed_parts(self, term: Term) -> list[Term]:
        if (count := dimensions(term)) > MOST_DIMENSIONS:
            raise OutOfReach(f"it needs an integral in {count} dimensions, and the limit is {MOST_DIMENSIONS}")
        return [t for t in subterms(term) if t.op in ("Integral", "Product") and t.free <= self.constants.keys()]

    def _named(self, term: Term) -> Term:
        for part in self._closed_parts(term):
            term = replace(term, part, self.constants.named(lambda whole=part: self._estimate(whole)))  # type: ignore[misc]
        return term

    def plain(self, term: Term) -> Term:
        """With a name for each integral that is a constant. Their errors are kept in `error`."""
        balls = filter(lambda ball: not ball.is_zero(), map(self._estimate, self._closed_parts(term)))
        self.error = max(self.error, sum(float(ball.log().rad()) for ball in balls))
        return self._named(term)

    def diverges(self, term: Term) -> bool:
        return all(method.logarithms(term, {}) == math.inf for method in self.methods)

    def ball(self, term: Term, at: Mapping[str, Term] | None = None) -> Ball:
        return self.constants.ball(self._named(substitute(term, at or {})))
