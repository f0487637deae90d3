"""The probability of the counts that are no more probable than the one seen."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from flint import arb, fmpq

from ..enclosure.constants import Ball, Constants, OutOfReach, is_exactly_zero
from ..enclosure.zeros import zeros
from ..syntax.substitution import substitute
from ..syntax.terms import HALF, INFINITY, Term, infinite, lift, make

_MOST_TERMS = 20_000
Run = tuple[int, float]  # from one count to another, which may be infinite


def last_where(holds: Callable[[int], bool], start: int, stop: float) -> float:
    """Going from start towards stop, the last count up to which a condition holds that then fails for good."""
    way = 1 if stop >= start else -1
    if not holds(start):
        return start - way
    good, step = start, 1
    while good != stop and holds(bad := good + way * int(min(step, abs(stop - good)))):
        good, step = bad, 2 * step
        if step > 2**80:
            raise OutOfReach("the counts have no end")
    while good != stop and abs(bad - good) > 1:
        good, bad = (middle, bad) if holds(middle := (good + bad) // 2) else (good, middle)
    return good


def _size(runs: list[Run]) -> float:
    return sum(stop - start + 1 for start, stop in runs)


class Counts:
    """A mass function of k, with the ratio of each mass to the one before. All else in them is a number."""

    def __init__(self, constants: Constants, k: str, mass: Term, ratio: Term, support: Run, seen: int) -> None:
        self._constants, self._k, self._mass, self._ratio = constants, k, mass, ratio
        self._support, self._seen = support, seen

    def _at(self, count: int) -> Term:
        return substitute(self._mass, {self._k: lift(count)})

    def _is_more_probable(self, count: int) -> bool:
        return (
            count != self._seen and self._constants.order(*(make("log", self._at(k)) for k in (count, self._seen))) > 0
        )

    @cached_property
    def _sides(self) -> tuple[list[Run], list[Run]]:
        """The counts that are more probable, and the others. Between two turns the mass only rises or only falls."""
        (first, last), constants = self._support, self._constants
        if is_exactly_zero(self._ratio - 1):
            return [], [self._support]
        before_last = INFINITY if math.isinf(last) else lift(int(last) - 1)
        turns = zeros(constants, self._ratio - 1, self._k, lift(first), before_last) if last > first + 1 else []
        edges = sorted({first, *(math.ceil(constants.middle(turn).number) for turn in turns)})
        more, less = list[Run](), list[Run]()
        for start, stop in pairwise([*edges, last + 1]):
            is_more = self._is_more_probable(start := int(start))
            if math.isinf(stop) and not is_more:
                end = stop
            else:
                end = last_where(lambda k: self._is_more_probable(k) == is_more, start, stop - 1)  # noqa: B023
            (more if is_more else less).append((start, end))
            if end + 1 < stop:
                (less if is_more else more).append((int(end) + 1, stop - 1))
        return more, less

    def _sum(self, start: int, count: int) -> Ball:
        total = term = self._constants.ball(self._at(start))
        for k in range(start, start + count - 1):
            total += (term := term * self._constants.ball(self._ratio, {self._k: fmpq(k)}))
        return total

    def certified(self) -> Ball:
        more, less = self._sides
        if _size(runs := less if _size(less) <= _MOST_TERMS else more) > _MOST_TERMS and more:
            raise OutOfReach("there are too many counts")
        if not more:
            return arb(1)
        total = sum((self._sum(start, int(stop) - start + 1) for start, stop in runs), arb(0))
        if runs is more and not 1 - total > 1e-12:
            raise OutOfReach("too little is left of the whole")
        return total if runs is less else 1 - total

    def estimated(self) -> Ball:
        """Past the first and the last terms of a long run, the mass is smooth enough for the midpoint rule."""
        total, head = arb(0), _MOST_TERMS // 2
        for start, stop in self._sides[1]:
            if stop - start < _MOST_TERMS:
                total += self._sum(start, int(stop) - start + 1)
            else:
                end = INFINITY if math.isinf(stop) else int(stop) - head + HALF
                total += self._sum(start, head) + self._integral(start + head - HALF, end)
                total += 0 if infinite(end) else self._sum(int(stop) - head + 1, head)
        return total * arb(1, 1e-9)

    def _integral(self, low: Term, high: Term) -> Ball:
        """Its logarithms come from balls, since in floating point the gamma functions of large counts cancel."""
        import numpy as np

        from ..cubature.estimator import agreed
        from ..cubature.lines import Line
        from ..cubature.panels import FIRST, SECOND, log_integrals

        body = (line := Line(self._k, low, high)).pulled_back(self._mass) * line.speed
        logs = np.vectorize(lambda u: float(self._constants.ball(body, {line.u.name: arb(u)}).log()))
        first, second = (float(log_integrals(lambda _, u: logs(u), 1, rule, (-40, 40))[0]) for rule in (FIRST, SECOND))
        return agreed(first, second, "a long sum").exp()
