"""Taylor series of a term in w over an interval, with ball coefficients.

A value is held as factor*exp(exponent). A likelihood such as x**s*(1 - x)**(n - s) is then added up in its
logarithm, where the mean value theorem keeps the balls narrow however large n is.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

from flint import arb, arb_series, ctx, fmpq

from ..functions import FUNCTIONS
from ..functions.taylor import composed
from ..kernel.balls import Unsure, truth
from ..kernel.calculus import domain_of
from ..syntax.formulas import parsed
from ..syntax.terms import Term, all_of, make
from .charts import W
from .constants import Ball, Constants, OutOfReach

Series = Any
_UNIT = arb(0, 1)


class Jet(NamedTuple):
    """In t, which runs from -1 to 1 across the interval: the series at its middle, and at every point of it."""

    middle: Series
    wide: Series

    def map(self, function: Callable[..., Series], *others: Jet) -> Jet:
        return Jet(*(function(*series) for series in zip(self, *others, strict=True)))

    def times(self, other: Jet) -> Jet:
        return Jet(self.middle * other.middle, self.wide * other.wide)

    def plus(self, other: Jet) -> Jet:
        return Jet(self.middle + other.middle, self.wide + other.wide)

    def scaled(self, c: Ball) -> Jet:
        return Jet(self.middle * c, self.wide * c)

    def tightened(self) -> Jet:
        """The value and the slope again, from those at the middle and the bound on the next derivative."""
        wide = arb_series(self.wide)
        for order in (1, 0):
            if (again := self.middle[order] + (order + 1) * wide[order + 1] * _UNIT).rad() < wide[order].rad():
                wide[order] = again
        return Jet(self.middle, wide)


class Scaled(NamedTuple):
    factor: Jet
    exponent: Jet | None = None

    def plain(self) -> Jet:
        if self.exponent is None:
            return self.factor
        return self.factor.times(self.exponent.tightened().map(arb_series.exp))


def _sum(*exponents: Jet | None) -> Jet | None:
    present = [exponent for exponent in exponents if exponent is not None]
    return reduce(Jet.plus, present) if present else None


def _scaled_erfc(z: Series) -> Series:
    """exp(z**2)*erfc(z), whose derivatives are all monotone (DLMF 7.18.4 and 7.18.10)."""

    def coefficient(x: Ball, n: int) -> Ball:
        low, high = ((end * end).hypgeom_u(fmpq(n + 1, 2), fmpq(1, 2)) for end in (x.lower(), x.upper()))
        return (-1) ** n * low.union(high) / arb.pi().sqrt()

    return composed(z, coefficient)


class Expander:
    """Raises Unsure unless the term is analytic all over the interval."""

    def __init__(self, constants: Constants, low: Ball, high: Ball, length: int) -> None:
        ctx.cap = max(ctx.cap, length)  # Arb cuts every series to this many terms
        self.constants, self.length = constants, length
        middle, self.radius = (low + high) / 2, (high - low) / 2
        w = Jet(*(arb_series([at, self.radius], prec=length) for at in (middle, middle + self.radius * _UNIT)))
        self._found = {W: Scaled(w)}
        self._one = self._constant(1)

    def _constant(self, value: Any) -> Jet:
        return Jet(series := arb_series([arb(value)], prec=self.length), series)

    def __call__(self, term: Term) -> Scaled:
        if term not in self._found:
            self._found[term] = self._expanded(term)
        return self._found[term]

    def _expanded(self, term: Term) -> Scaled:
        op, args = term.op, term.args
        if W.name not in term.free:
            return Scaled(self._constant(self.constants.value(term)))
        match op:
            case "add":
                return self._added([self(arg) for arg in args])
            case "mul":
                factors, exponents = zip(*map(self, args), strict=True)
                return Scaled(reduce(Jet.times, factors), _sum(*exponents))
            case "neg":
                return self(-1 * args[0])
            case "div":
                return self(args[0] * args[1] ** -1)
            case "pow":
                return self._power(self(args[0]), args[1])
            case "exp":
                return Scaled(self._one, self(args[0]).plain())
            case "log":
                return Scaled(self._log(self(args[0])))
            case "Abs":
                if not (reach := self(args[0]).factor.wide[0]) != 0:
                    raise Unsure
                return self(args[0] if reach > 0 else -args[0])
            case "gamma":
                return self(make("exp", make("loggamma", *args)))
            case "erfc":
                if (z := self(args[0]).plain()).wide[0] > 8:
                    return Scaled(z.map(_scaled_erfc), z.times(z).scaled(arb(-1)))
                return Scaled(z.map(arb_series.erfc))
        return Scaled(self._function(term))

    def _function(self, call: Term) -> Jet:
        function = FUNCTIONS.get(call.op)
        if not function or not function.taylor or any(W.name in arg.free for arg in call.args[:-1]):
            raise OutOfReach(f"{call.op} has no Taylor series here")
        fixed, z = [self.constants.ball(arg) for arg in call.args[:-1]], self(call.args[-1]).plain()
        is_smooth = all_of(domain_of(call.op), parsed(function.smooth.get(function.parameters[-1], "True")))
        if not truth(is_smooth, dict(zip(function.parameters, (*fixed, z.wide[0]), strict=True))):
            raise Unsure
        return z.map(partial(function.taylor, *fixed))

    def _added(self, parts: list[Scaled]) -> Scaled:
        """The largest part lends its exponent to the sum."""

        def size(part: Scaled) -> Ball:
            height = part.factor.wide[0].abs_upper()
            return (height.log() + (part.exponent.middle[0] if part.exponent else 0)).mid() if height else -arb("inf")

        largest = max(parts, key=size) if any(part.exponent for part in parts) else parts[0]
        inverse = largest.exponent and largest.exponent.scaled(arb(-1))
        shares = (p.factor if p is largest else Scaled(p.factor, _sum(p.exponent, inverse)).plain() for p in parts)
        return Scaled(reduce(Jet.plus, shares).tightened(), largest.exponent)

    def _log(self, x: Scaled) -> Jet:
        if not x.factor.wide[0] > 0:
            raise Unsure
        log = x.factor.map(arb_series.log)
        return log.plus(x.exponent) if x.exponent else log

    def _power(self, base: Scaled, power: Term) -> Scaled:
        n = None if W.name in power.free else self.constants.value(power)
        if not isinstance(n, fmpq) or n.q != 1:
            return Scaled(self._one, self._log(base).times(self(power).plain()))
        sign = (base.factor.wide[0] > 0) - (base.factor.wide[0] < 0)
        if not sign and n < 0:
            raise Unsure
        if not sign or 0 <= n <= 2:
            return Scaled(base.factor.map(lambda s: s ** int(n.p)), base.exponent and base.exponent.scaled(arb(n)))
        size = self._log(Scaled(base.factor.scaled(arb(sign)), base.exponent))
        return Scaled(self._constant(sign if n.p % 2 else 1), size.scaled(arb(n)))
