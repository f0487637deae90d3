"""The evidence on an interval: RB is the ratio of its probabilities, and BF that of its odds."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Protocol

from flint import arb, ctx

from ..enclosure.constants import Ball, Constants
from ..errors import InputError
from ..syntax.terms import Term
from .digits import logarithm
from .evaluation import Evaluation


class Finder(Hashable, Protocol):
    def probability(self, kind: str, low: Term, high: Term) -> Ball: ...


class IntervalHypothesis:
    def __init__(self, constants: Constants, result: Evaluation) -> None:
        assert result.interval is not None
        (low, high), (lowest, highest), self._text = result.interval, result.support, result.hypothesis
        low = low if constants.order(low, lowest) > 0 else lowest
        high = high if constants.order(high, highest) < 0 else highest
        if (is_empty := constants.order(low, high) >= 0) or (low, high) == result.support:
            problem = "holds no value" if is_empty else "holds every value"
            raise InputError(f"{self._text} {problem} that the prior allows, from {lowest!r} to {highest!r}.")
        self._inside, self._outside = (low, high), [(a, b) for a, b in ((lowest, low), (high, highest)) if a is not b]
        self._remembered = cache(lambda kind, finder, _: self._probabilities(kind, finder))

    def _probabilities(self, kind: str, finder: Finder) -> tuple[Ball, Ball]:
        """Of the interval and of the rest. Either may be too small to take from the other."""
        inside = finder.probability(kind, *self._inside)
        outside = sum((finder.probability(kind, *ends) for ends in self._outside), arb(0))
        if kind == "prior" and (inside.is_zero() or outside.is_zero()):
            raise InputError(f"The prior probability of {self._text} is 0 or 1, so the data cannot change it.")
        return inside, outside

    def _probability(self, kind: str, finder: Finder, side: int = 0) -> Ball:
        return self._remembered(kind, finder, ctx.prec)[side]

    def _rb(self, finder: Finder, side: int = 0) -> Ball:
        return self._probability("posterior", finder, side) / self._probability("prior", finder, side)

    def _bf(self, finder: Finder) -> Ball:
        return arb("inf") if (against := self._rb(finder, 1)).is_zero() else self._rb(finder) / against

    def quantities(self) -> dict[str, Callable[[Finder], Ball]]:
        return {
            "prior_probability": partial(self._probability, "prior"),
            **dict.fromkeys(("posterior_probability", "strength"), partial(self._probability, "posterior")),
            **{"rb": self._rb, "log_rb": lambda finder: logarithm(self._rb(finder))},
            **{"bf": self._bf, "log_bf": lambda finder: logarithm(self._bf(finder))},
        }
