"""Strength, regions and probabilities where nothing is left to integrate but one dimension. Every digit is certain."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from flint import arb

from ..enclosure.constants import Ball, Constants, OutOfReach, is_exactly_zero
from ..enclosure.pieces import Cutter
from ..kernel.errors import Rejected
from ..syntax.members import strictly_between
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ZERO, Term, conjuncts, make
from ..tactics.prover import open_scope
from .curve import SECONDS, Formulas, Level, Stretch
from .regions import NO_EVIDENCE, Interval, Landscape


@dataclass(eq=False)
class Certified:
    """The formulas keep their symbols, for which `facts` hold and `numbers` gives the values."""

    constants: Constants
    x: Term
    rb: Term
    posterior: Term
    prior: Term
    facts: list[Term]
    numbers: dict[str, Term]
    support: tuple[Term, ...]
    hypothesis: Term | None
    _out_of_reach: str | None = None

    def _stretches(self) -> Iterator[Stretch]:
        x, cutter = self.x, Cutter(self.constants, self.x.name, self.numbers)
        for low, high, (rb, posterior, prior), facts in cutter.pieces(
            [self.rb, self.posterior, self.prior], *self.support
        ):
            if posterior is ZERO or is_exactly_zero(rb) or is_exactly_zero(substitute(prior, self.numbers)):
                yield Stretch(self.constants, low, high)
            else:
                scope = open_scope([*self.facts, *facts, *conjuncts(strictly_between(low, x, high))], SECONDS)
                yield from Formulas(scope, x, rb, posterior, self.numbers).stretches(self.constants, low, high)

    @cached_property
    def _landscape(self) -> Landscape:
        if self._out_of_reach is not None:
            raise OutOfReach(self._out_of_reach)
        self._out_of_reach = "the peaks of RB could not be isolated"  # unless this ends well, it is not tried again
        try:
            return Landscape(self.constants, list(self._stretches()), self.hypothesis)
        except Rejected as complaint:
            self._out_of_reach += f": {complaint}" * isinstance(complaint, OutOfReach)
            raise OutOfReach(self._out_of_reach) from None

    def _ends(self, intervals: list[Interval]) -> list[tuple[Ball, Ball]]:
        """Neighbouring stretches that meet inside the set count as one interval."""
        ends: list[tuple[Ball, Ball]] = []
        for before, (stretch, low, high) in zip([None, *intervals], intervals, strict=False):
            meets = before and before.stretch is not stretch and before.high is low
            ends.append((ends.pop()[0] if meets else self.constants.ball(low), self.constants.ball(high)))
        return ends

    def _split_at_hypothesis(self) -> tuple[list[Interval], list[Interval]]:
        assert self.hypothesis is not None
        rb = substitute(self.rb, self.numbers | {self.x.name: self.hypothesis})
        is_zero = self.constants.ball(rb).contains(0) and is_exactly_zero(rb)
        return self._landscape.split(self._landscape.hypothesis or Level(-INFINITY if is_zero else make("log", rb)))

    def strength(self) -> Ball:
        return self._landscape.content(*self._split_at_hypothesis()[::-1])

    def share_below(self) -> Ball:
        """The strength, where the posterior is known only up to a constant."""
        above, below = (sum((s.mass(a, b) for s, a, b in side), arb(0)) for side in self._split_at_hypothesis())
        return 1 / (1 + above / below) if not below.is_zero() else below

    def estimates(self) -> list[Ball]:
        return list(map(self.constants.ball, self._landscape.peaks()))

    def plausible_region(self) -> list[tuple[Ball, Ball]]:
        return self._ends(self._landscape.split(NO_EVIDENCE)[0])

    def plausible_content(self) -> Ball:
        return self._landscape.content(*self._landscape.split(NO_EVIDENCE))

    def gamma_region(self, content: Fraction) -> list[tuple[Ball, Ball]]:
        return self._ends(self._landscape.region_of_content(content))

    def probability(self, kind: str, low: Term, high: Term) -> Ball:
        """Under the prior or the posterior."""
        density = getattr(self, kind)
        stretches = replace(self, rb=density, posterior=density, support=(low, high))._stretches()
        return sum((stretch.mass(stretch.low, stretch.high) for stretch in stretches), arb(0))
