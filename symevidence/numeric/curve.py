"""RB as a function of the parameter, for given numbers, on stretches where it is smooth and never zero."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from ..enclosure.charts import between
from ..enclosure.constants import Ball, Constants, OutOfReach, is_exactly_zero
from ..enclosure.pieces import smooth_ranges
from ..enclosure.zeros import in_order, zeros
from ..kernel.algebra import NOUGHT, as_term
from ..kernel.balls import NoValue, Unsure
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.members import Member, strictly_between
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, INFINITY, ONE, ZERO, Term, add, conjuncts, infinite, lift, make, subterms, variable
from ..tactics.algebra.shapes import polynomial_of, powers, roots, summands
from ..tactics.probability.families import recognise
from ..tactics.prover import open_scope
from ..tactics.scope import Scope, right_side
from .tails import is_same, probability

SECONDS = 20.0


class Level(NamedTuple):
    """A value of log RB. `shape` gives it up to the constant of one formula, which makes ties easier to see."""

    height: Term
    formula: Term = ZERO
    shape: Term = ZERO


class Stretch:
    """As it stands, one on which RB is zero. The subclasses have a formula."""

    def __init__(self, constants: Constants, low: Term, high: Term) -> None:
        self.constants, self.low, self.high = constants, low, high

    def height(self, x: Ball) -> Ball:
        """log RB."""
        return -arb("inf")

    def level_at(self, place: Term) -> Level:
        """At an end, the limit from inside."""
        return Level(-INFINITY)

    def turning_points(self) -> list[Term] | None:
        """Every point inside at which the slope is zero, in order. None if RB is constant."""
        return None

    def mass(self, low: Term, high: Term) -> Ball:
        """The posterior probability between two places."""
        return arb(0)


def _abbreviated(term: Term, x: Term, numbers: dict[str, Term]) -> Term:
    """With a name for each constant sum of special functions, which the normal form would multiply out."""
    if x.name in term.free:
        return term if term.op in BINDERS else term.with_args(_abbreviated(arg, x, numbers) for arg in term.args)
    if not any(t.op == "add" and t.ops & {"gamma", "beta"} for t in subterms(term)):
        return term
    numbers[name := f"#whole{len(numbers)}"] = substitute(term, numbers)
    return variable(name)


class Formulas:
    """RB and the posterior with no cases left. They are read with their symbols, which keeps them small."""

    def __init__(self, scope: Scope, x: Term, rb: Term, posterior: Term, numbers: dict[str, Term]) -> None:
        numbers = dict(numbers)
        rb, posterior = (_abbreviated(term, x, numbers) for term in (rb, posterior))
        self.scope, self.x, self.numbers, self.symbolic_posterior = scope, x, numbers, posterior
        try:
            bases, exponent = powers(scope, scope.form(rb), x)
            factors, rest = [(base, as_term(power)) for base, power in bases.items()], as_term(exponent)
        except Rejected:
            factors, rest = [(rb, ONE)], ZERO
        shape = add(*(power * make("log", make("Abs", base)) for base, power in factors), rest)
        slope = add(*(power * derivative(base, x.name) / base for base, power in factors), derivative(rest, x.name))
        self.rb, self.posterior, self.shape, self.slope = (
            substitute(t, numbers) for t in (rb, posterior, shape, slope)
        )

    def stretches(self, constants: Constants, low: Term, high: Term) -> Iterator[Stretch]:
        ends = smooth_ranges(constants, self.shape, self.x.name, low, high)
        return (_Certified(self, constants, *pair) for pair in pairwise(ends))


class _Certified(Stretch):
    def __init__(self, formulas: Formulas, constants: Constants, low: Term, high: Term) -> None:
        super().__init__(constants, low, high)
        self.formulas, self.x = formulas, formulas.x

    def _at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.x.name: place})

    @cached_property
    def _constant(self) -> Term:
        """What log RB exceeds its shape by."""
        inside = between(self.low, self.high)
        return make("log", self._at(self.formulas.rb, inside)) - self._at(self.formulas.shape, inside)

    def height(self, x: Ball) -> Ball:
        return self.constants.ball(self.formulas.shape, {self.x.name: x}) + self.constants.ball(self._constant)

    def level_at(self, place: Term) -> Level:
        if place not in (self.low, self.high):
            rb, shape = (self._at(term, place) for term in (self.formulas.rb, self.formulas.shape))
            return Level(make("log", rb), self._constant, shape)
        shape = self._limit(place)
        return Level(shape if infinite(shape) else shape + self._constant, self._constant, shape)

    def _limit(self, end: Term) -> Term:
        shape = self.constants.plain(self.formulas.shape)
        if not infinite(end):
            with suppress(NoValue, Unsure):
                self.constants.value(there := self._at(shape, end))
                return there
        body, point = (shape, end) if end is self.low else (self._at(shape, -self.x), -end)
        signs = [
            make(("==", ">", "<")[self.constants.order(c, ZERO)], c, 0)
            for c in map(variable, sorted((body.free | point.free) - {self.x.name}))
        ]
        try:
            return right_side(open_scope(signs, SECONDS).facts.take_limit(make("Limit", body, point, name=self.x.name)))
        except Rejected:
            raise OutOfReach("the limit of RB at an end of the range was not found") from None

    def turning_points(self) -> list[Term] | None:
        points = self._zeros_of_slope()
        if not points or len(points) < 2 or not any(point.free for point in points):
            return points
        # Mirror images have the same RB exactly, which only shows if one is written through the other.
        total = lift(self.constants.middle(points[0] + points[-1]).number.limit_denominator(10**12))
        mirrored, half = self._at(self.formulas.shape, total - self.x), len(points) // 2
        is_centred = is_same(self.low, -self.high if infinite(self.high) else total - self.high)
        if is_centred and is_exactly_zero(mirrored - self.formulas.shape):
            points[-half:] = [total - point for point in reversed(points[:half])]
        return points

    def _zeros_of_slope(self) -> list[Term] | None:
        slope, x = self.constants.plain(self.formulas.slope), self.x
        scope = open_scope(conjuncts(strictly_between(self.low, x, self.high)), SECONDS)
        with suppress(Rejected):  # the normal form cancels what it can, and gives simple zeros their exact form
            if not (form := scope.form(slope)).coefficient:
                return None
            factors = [base for base, n in form.powers if n > 0 and x.name in base.free]
            found = (zeros(self.constants, f, x.name, self.low, self.high, _guesses(scope, f, x)) for f in factors)
            return in_order(self.constants, (zero for some in found for zero in some))
        return zeros(self.constants, slope, x.name, self.low, self.high)

    @cached_property
    def _components(self) -> tuple[list[tuple[Member, Term]], Term] | None:
        """The posterior as a mixture of named distributions, if it is one in some unit, and that unit."""
        scope, numbers, x = self.formulas.scope, self.formulas.numbers, self.x
        for unit in self._units():
            posterior = unit * self._at(self.formulas.symbolic_posterior, unit * x)
            ends = (self.low, self.high) if unit is ONE else (ZERO, INFINITY)
            for terms in ([posterior], summands(posterior, x)):
                with suppress(Rejected):
                    parts = [part for part in map(scope.form, terms) if part.coefficient]
                    if all(found := [recognise(scope, part, x, *ends) for part in parts]):
                        members = [(m.given(numbers), substitute(as_term(w), numbers)) for m, w in filter(None, found)]
                        return members, substitute(unit, numbers)
        return None

    def _units(self) -> Iterator[Term]:
        """x**a/(p + q*x)**b, the shape of a ratio of two gamma variables, is a law with no scale in one unit only."""
        scope, x = self.formulas.scope, self.x
        yield ONE
        with suppress(Rejected):
            bases, exponent = powers(scope, scope.form(self.formulas.symbolic_posterior), x)
            above = as_term(bases.pop(x, NOUGHT)) + 1
            for base, power in bases.items() if len(bases) == 1 and not exponent.coefficient else ():
                if (line := polynomial_of(scope, scope.form(base), x, 1)) and scope.shows(x, ">", 0):
                    yield line[0] / line[1] * above / (-as_term(power) - above)

    def mass(self, low: Term, high: Term) -> Ball:
        """The tails of a named distribution are quicker than quadrature, at many digits above all."""
        with suppress(Unsure):
            if self._components is not None:
                members, unit = self._components
                ends = [end if infinite(end) or end is ZERO else end / unit for end in (low, high)]
                return sum((self.constants.ball(w) * probability(self.constants, m, *ends) for m, w in members), arb(0))
        return self.constants.ball(make("Integral", self.formulas.posterior, low, high, name=self.x.name))


def _guesses(scope: Scope, factor: Term, x: Term) -> Iterator[Term]:
    with suppress(Rejected):
        yield from roots(scope, factor, x)
