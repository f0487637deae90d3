"""The two biases of a model with nuisance parameters, which keep their prior given the parameter of interest.

They are estimates: two methods must agree, and the density of the statistics must have mass 1.
"""

import math
from collections.abc import Iterator
from functools import cache, cached_property

from flint import arb

from ..cubature.chances import TOLERANCE, Continuum, Table
from ..cubature.lines import Line
from ..enclosure.constants import Ball, OutOfReach
from ..errors import InputError
from ..evidence.predictive import symbol_for
from ..syntax.substitution import substitute
from ..syntax.terms import Term, infinite, lift
from .design import far_sides
from .setting import Setting
from .tails import law_formula

_GROWTH, _MOST_STEPS, _MOST_GAP = 1.6, 30, 2e-4


class Averaged:
    def __init__(self, setting: Setting, delta: Term) -> None:
        """The setting is that of the statistics' own model, at one size."""
        self._setting, self._x = setting, setting.engine.x.name
        self._hypothesis = lift(setting.case.inputs[self._x])
        self._values = setting.estimator.methods[0].values
        self._support = list(map(setting.closed, setting.engine.support.ends))
        self._far = far_sides(setting.constants, self._x, self._hypothesis, delta, self._support)
        self._chance = cache(lambda value: self._ways[0].favouring({self._x: value}, True))

    @cached_property
    def _ways(self) -> list[Table] | list[Continuum]:
        setting, engine = self._setting, self._setting.engine
        model, change = setting.case.model, engine.change
        own = change.old.name if change else self._x
        laws = dict(sorted(model.sufficient.items(), key=lambda item: item[0] == own))
        lines = [
            Line(symbol_for(model, name).name, *(setting.closed(law.member.part(end)) for end in ("lower", "upper")))
            for name, law in laws.items()
        ]
        rb, methods = setting.for_floats("rb"), setting.estimator.methods
        terms = substitute(rb, {self._x: self._hypothesis}), rb * setting.for_floats("marginal")
        if all(law.member.law.is_discrete for law in laws.values()):
            return [Table(m, lines, *terms, {self._x: float(self._values(self._hypothesis))}) for m in methods]
        mean = law_formula(laws[own].member, "mean") if own in laws else None
        centre = mean and setting.closed(change.in_new(mean) if change else mean)
        if centre is None or centre.free != {self._x} or any(law.member.law.is_discrete for law in laws.values()):
            raise InputError(f"The bias for {self._x} needs a statistic whose mean depends on {self._x} alone.")
        centres = [self._values(substitute(centre, {self._x: value})) for value in (self._hypothesis, self._far[0][1])]
        return [Continuum(method, lines, *terms, centres) for method in methods]

    def _confirmed(self, value: float, with_ties: bool) -> Ball:
        at = {self._x: value}
        first, second = (way.favouring(at, with_ties) for way in self._ways)
        if not (gap := abs(first - second) + abs(self._ways[1].whole(at) - 1)) < _MOST_GAP:
            raise OutOfReach("two methods disagree on a probability")
        return arb(first, 2 * gap + TOLERANCE)

    def against(self) -> Ball:
        favouring = self._confirmed(float(self._values(self._hypothesis)), with_ties=False)
        if favouring.contains(0) and isinstance(self._ways[0], Continuum):
            raise OutOfReach("no data were found that favour the hypothesis")
        return 1 - favouring

    def at_the_nearest(self) -> float:
        """The greater bias, as far as the values at the least distance show it."""
        against = 1 - self._ways[0].favouring({self._x: float(self._values(self._hypothesis))}, False)
        return max(against, *(self._chance(next(self._outwards(*side))) for side in self._far))

    def _outwards(self, way: int, near: Term) -> Iterator[float]:
        """Ever further from the hypothesis, and at last ever nearer to the end of the range."""
        origin, start, end = (
            self._values(t) if not infinite(t) else way * math.inf
            for t in (self._hypothesis, near, self._support[way > 0])
        )
        place = start if start != end else end - 1e-9 * (end - origin)
        for _ in range(_MOST_STEPS):
            yield float(place)
            place += way * min((_GROWTH - 1) * abs(place - origin), abs(end - place) / 2)

    def in_favour(self) -> Ball:
        best = max((self._greatest(*side) for side in self._far), key=self._chance)
        return self._confirmed(best, with_ties=True)

    def _greatest(self, way: int, near: Term) -> float:
        from scipy.optimize import minimize_scalar

        places: list[float] = []
        for place in self._outwards(way, near):
            places.append(place)
            if places[2:] and max(map(self._chance, places[-2:])) < max(map(self._chance, places)) / 20 + TOLERANCE:
                break
        if any(math.isnan(self._chance(place)) for place in places):
            raise OutOfReach("a probability could not be integrated")
        best = max(range(len(places)), key=lambda i: self._chance(places[i]))
        if best == len(places) - 1:
            if abs(self._chance(places[-1]) - self._chance(places[-3])) > TOLERANCE:
                raise OutOfReach("the probability still rises at the furthest value that was tried")
            return places[best]
        low, high = places[max(best - 1, 0)], places[best + 1]
        if not best and self._chance(low + (high - low) / 200) <= self._chance(low):
            return low
        options = {"xatol": abs(high - low) / 1000}
        found = minimize_scalar(
            lambda v: -self._chance(v), bounds=sorted((low, high)), method="bounded", options=options
        )
        return max(float(found.x), places[best], key=self._chance)
