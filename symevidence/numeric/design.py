"""The two biases of a model with one parameter, whose statistic has a law of an exponential family.

Then 1/RB is convex in the statistic, and at most 1 where that equals its mean under the hypothesis. So the data that
favour the hypothesis form one interval, whose probability has one peak as the parameter moves.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from flint import arb

from ..enclosure.constants import Ball, Constants
from ..enclosure.integrals import new_constants
from ..errors import InputError
from ..evidence.engine import engine
from ..evidence.model import Model
from ..evidence.predictive import of_statistics, symbol_for
from ..kernel.algebra import as_term
from ..kernel.calculus import derivative
from ..syntax.members import Member
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, infinite, lift, make, variable
from ..tactics.algebra.shapes import linear_parts
from ..tactics.prover import open_scope
from .counts import last_where
from .curve import SECONDS
from .regions import Axis, zero_on_the_line
from .tails import is_same, law_formula, probability

Sizes = dict[str, Term]  # of each sample


def far_sides(constants: Constants, name: str, value: Term, delta: Term, support: list[Term]) -> list[tuple[int, Term]]:
    """Each direction in which the range goes on for at least delta, with the value at that distance."""
    if not constants.order(support[0], value) < 0 < constants.order(support[1], value):
        raise InputError(f"{name} = {value!r} must lie strictly between {support[0]!r} and {support[1]!r}.")
    sides = ((way, value + way * delta, end) for way, end in zip((-1, 1), support, strict=True))
    if not (found := [(way, near) for way, near, end in sides if constants.order(near, end) != way]):
        raise InputError(f"No value of {name} lies {delta!r} or more away from {value!r}.")
    return found


class Design:
    """`numbers` holds every input but the size of the sample, and the hypothesised value."""

    def __init__(self, model: Model, numbers: dict[str, Term], sizes: list[str], delta: Term) -> None:
        ((name, law),) = model.sufficient.items()
        self._name, self._x, self._sizes = name, symbol_for(model, name), sizes
        derived = engine(of_statistics(model, {name: self._x}, keeps_interest=True), for_numbers=True)
        self._hypothesis, self._constants = numbers[name], new_constants()
        others = {key: value for key, value in numbers.items() if key != name}
        self._log_rb = make("log", substitute(derived.quantity("bf"), numbers))
        self._law, self._support = law.member.given(others), [substitute(end, others) for end in derived.support.ends]
        scope = open_scope([*map(model.notation.expand, derived.hypotheses), *model.ranges], SECONDS)
        parts = linear_parts(scope, scope.form(make("log", law.member.part("density", self._x))), self._x)
        moving = {
            as_term(shape): as_term(c) for shape, c in parts.items() if name in (as_term(c) + as_term(shape)).free
        }
        slope = derivative(moving.get(self._x, ZERO), name)
        if moving.keys() - {self._x, ONE} or not scope.shows(slope, ">", 0) or "Integral" in self._log_rb.ops:
            raise InputError(
                "The bias needs RB in closed form, and a statistic of an exponential family that grows with it."
            )
        self._far = far_sides(self._constants, name, self._hypothesis, delta, self._support)

    def _law_at(self, value: Term, sizes: Sizes) -> Member:
        return self._law.given({self._name: value, **sizes})

    def _favouring(self, sizes: Sizes, with_ties: bool) -> list[Term]:
        """The ends of the interval on which RB is above 1, or not below it."""
        constants, law = self._constants, self._law_at(self._hypothesis, sizes)
        log_rb, centre = substitute(self._log_rb, sizes), law_formula(law, "mean")

        def favours(count: int) -> bool:
            return constants.order(substitute(log_rb, {self._x.name: lift(count)}), ZERO) >= (0 if with_ties else 1)

        def last_count(way: int, end: Term) -> Term:
            start = (math.floor if way < 0 else math.ceil)(constants.middle(centre).number)
            stop = way * math.inf if infinite(end) else int(constants.middle(end).number)
            return lift(start - way if start == stop and not favours(start) else int(last_where(favours, start, stop)))

        def crossing(way: int, end: Term) -> Term:
            along = Axis(*[constants.ball(centre), constants.ball(end)][::way])
            ball = along(zero_on_the_line(lambda u: -way * constants.ball(log_rb, {self._x.name: along(u)})))
            return constants.named(lambda: ball)

        find = last_count if law.law.is_discrete else crossing
        return [find(way, law.part(side)) for way, side in ((-1, "lower"), (1, "upper"))]

    def against(self, sizes: Sizes) -> Ball:
        law, (low, high) = self._law_at(self._hypothesis, sizes), self._favouring(sizes, with_ties=False)
        step, order = int(law.law.is_discrete), self._constants.order
        if order(low, high) > 0:
            return arb(1)
        tails = ((law.part("lower"), low - step), (high + step, law.part("upper")))
        return sum((probability(self._constants, law, *tail) for tail in tails if order(*tail) <= 0), arb(0))

    def in_favour(self, sizes: Sizes) -> Ball:
        constants, (low, high) = self._constants, self._favouring(sizes, with_ties=True)
        peak = self._peak(sizes, low, high)

        def greatest(way: int, near: Term) -> Ball:
            if infinite(peak):
                return arb(1) if infinite(peak) == way else chance(near)
            nearest = make("Max" if way > 0 else "Min", near, peak)
            return chance(near if way * constants.ball(peak - near) < 0 else nearest)

        def chance(value: Term) -> Ball:
            law = self._law_at(value, sizes)
            return probability(constants, law, low, high)

        first, *others = (greatest(*side) for side in self._far)
        return first.max(others[0]) if others else first

    def _peak(self, sizes: Sizes, low: Term, high: Term) -> Term:
        """The value of the parameter at which the interval is most probable."""
        law, name = self._law.given(sizes), self._name
        for end, side, bound in zip((low, high), ("lower", "upper"), self._support, strict=True):
            if is_same(end, law.part(side)):
                return bound
        before = low - 1 if law.law.is_discrete else low
        slope = derivative(law_formula(law, "cdf", high), name) - derivative(law_formula(law, "cdf", before), name)
        along = Axis(*map(self._constants.ball, self._support))
        ball = along(zero_on_the_line(lambda u: -self._constants.ball(slope, {name: along(u)})))
        return self._constants.named(lambda: ball)

    def candidates(self, target: float, most: int) -> Iterator[int]:
        """In order, the sizes that floating point cannot rule out."""
        import numpy as np

        from ..cubature.estimator import quick_method

        method, n, start = quick_method(), variable("#n"), 1
        while start <= most:
            sizes = np.arange(start, stop := min(start + min(2 * start + 64, 50_000), most + 1), dtype=float)
            values = partial(method.values, **{n.name: sizes})
            bounds = self._lower_bounds(dict.fromkeys(self._sizes, n), values)
            yield from map(int, sizes[~np.any([bound > target + 1e-7 for bound in bounds], axis=0)])
            start = stop

    def _lower_bounds(self, sizes: Sizes, values: Any) -> Iterator[Any]:
        """On each bias, at many sizes at once. A count within rounding of a tie goes to whichever side lowers it."""
        import numpy as np

        law, log_rb = self._law_at(self._hypothesis, sizes), substitute(self._log_rb, sizes)
        centre, crossings = values(law_formula(law, "mean")), []
        lowest, highest = (
            infinite(end) * np.inf if infinite(end) else values(end) for end in map(law.part, ("lower", "upper"))
        )
        for way, end in ((-1, lowest), (1, highest)):
            near, far = np.full_like(centre, -25.0), np.minimum(40.0, np.log(abs(end - centre)))
            for _ in range(42):  # in the logarithm of the distance from the centre
                favours = values(log_rb, **{self._x.name: centre + way * np.exp(middle := (near + far) / 2)}) >= 0
                near, far = np.where(favours, middle, near), np.where(favours, far, middle)
            crossings.append(centre + way * np.exp(near))

        def chance(value: Term, slack: float) -> Any:
            low, high = crossings
            if law.law.is_discrete:
                low, high = np.ceil(low - slack) - 1, np.floor(high + slack)
            cdf = law_formula(self._law_at(value, sizes), "cdf", self._x)
            below, above = (
                np.where(t < lowest, 0, np.where(t >= highest, 1, values(cdf, **{self._x.name: t})))
                for t in (low, high)
            )
            return above - below

        yield 1 - chance(self._hypothesis, 1e-4)
        yield from (chance(near, -1e-4) for _, near in self._far)
