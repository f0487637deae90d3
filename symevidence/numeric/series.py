"""Long and infinite sums and products with a rigorous error bound: the first terms one by one, and then the tail."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import prod

from flint import arb, ctx

from ..enclosure.asymptotics import Beyond
from ..enclosure.charts import W, prepared
from ..enclosure.constants import Ball, Constants, OutOfReach, as_fraction, is_exactly_zero
from ..enclosure.jets import Expander
from ..kernel import balls
from ..kernel.balls import NoValue, Unsure
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.binders import DISCRETE
from ..syntax.substitution import body_at, replace, substitute
from ..syntax.terms import INFINITY, ONE, ZERO, Term, infinite, lift, make, subterms, variable

_LOST_BITS = 30  # a tail is this much less accurate than the working precision
_MOST_DOUBLINGS, _MOST_TERMS = 17, 200_000
_SLOW = (10, 14)  # a tail that still matters after so many doublings goes to Euler and Maclaurin's formula


def is_series(term: Term) -> bool:
    """Whether it is a sum or a product with too many terms to take one by one."""
    if term.op not in DISCRETE:
        return False
    low, high = ends = term.args[1:]
    is_long = (
        low.is_integer_literal and high.is_integer_literal and high.number - max(int(low.number), 0) >= _MOST_TERMS
    )
    return is_long or any(map(infinite, ends))


def with_series_named(constants: Constants, term: Term) -> Term:
    """With a name among the constants for each series that has no variables."""
    while found := [t for t in subterms(term, under_binders=True) if is_series(t) and t.free <= constants.keys()]:
        term = replace(term, found[-1], constants.named(partial(_series, constants, found[-1])))
    return term


def _series(constants: Constants, term: Term) -> Ball:
    (body, low, high), is_sum = term.args, term.op == "Sum"
    if infinite(low) > 0 or infinite(high) < 0:
        raise OutOfReach("its range is reversed")
    if infinite(low):
        down = term.with_args((body_at(term, -variable(term.name)), ONE if infinite(high) else -high, -low))
        parts = [down, term.with_args((body, ZERO, high))] if infinite(high) else [down]
        values = [_series(constants, part) for part in parts]
        return sum(values) if is_sum else prod(values)
    if not balls.truth(make("integer", low), constants):
        raise NoValue
    first = int(constants.ball(low).unique_fmpz())
    tail = _Tail(constants, prepared(body_at(term, W) if is_sum else make("log", body_at(term, W)), W.name))
    head, start = arb(int(not is_sum)), first
    for doubling in range(4, _MOST_DOUBLINGS):
        end = max(first + first % 2, 0) + (1 << doubling)
        block = constants.ball(term.with_args((body, lift(start), lift(end - 1))))
        head, start = head + block if is_sum else head * block, end
        tolerance = arb(2) ** (_LOST_BITS - ctx.prec)
        goal = (head.abs_upper() * tolerance).mid() if is_sum else tolerance
        summed = tail.summed if infinite(high) else partial(tail.summed_up_to, int(high.number) + 1)
        for method in [tail.bounded, summed] if doubling in _SLOW else [tail.bounded]:
            with suppress(Rejected, NoValue):
                if (rest := method(start, goal)).rad() < 4 * (goal + rest.abs_lower() * tolerance):
                    return head + rest if is_sum else head * rest.exp()
    raise OutOfReach(f"no narrow bound was found on the tail of {term!r}")


class _Tail:
    """The sum of f(w) over the whole numbers from an even start on."""

    def __init__(self, constants: Constants, f: Term) -> None:
        self.constants = constants
        self.even, self.odd = (self._with_signs(f, parity) for parity in (0, 1))

    def _with_signs(self, f: Term, parity: int) -> Term:
        """A smooth term that is f at the even numbers, or at the odd ones."""
        f = f.with_args(self._with_signs(arg, parity) if W.name in arg.free else arg for arg in f.args)
        if f.op != "pow" or W.name in f.args[0].free or self.constants.order(f.args[0], ZERO) >= 0:
            return f
        base, power = f.args
        first, step = (as_fraction(t) for t in (_at(power, lift(parity)), _at(power, W + 1) - power))
        if first is None or step is None or first % 1 or step % 1:
            raise OutOfReach(f"{base!r} is negative, and its power may not be whole")
        size = ONE if -base is ONE else (-base) ** power
        return -size if first % 2 else size

    def _each(self, method: Callable[[Term], Ball], start: int) -> Ball:
        """The method sums a smooth term from `start` on, in steps of 1."""
        if self.even is self.odd:
            return method(self.even)
        return method(_at(self.even, 2 * W - start)) + method(_at(self.odd, 2 * W - start + 1))

    def _require_below(self, f: Term, majorant: Term, start: int) -> None:
        beyond = Beyond(self.constants, arb(start))
        if not all(beyond.sign(majorant + way * f) > 0 for way in (1, -1)):
            raise Unsure

    def _named(self, height: Ball) -> Term:
        return self.constants.named(lambda: height.lower())

    def bounded(self, start: int, goal: Ball) -> Ball:
        """Where the terms fall quickly, they are below those of a series whose whole sum is negligible."""
        for f in {self.even, self.odd}:
            self._require_below(f, self._named(goal * (start - 1)) / W**2, start)
        return arb(0, goal)

    def summed(self, start: int, goal: Ball) -> Ball:
        """As an integral, and the excess of the sum over it."""
        excess = self._each(lambda f: self._excess(f, start, goal / 8), start)
        if not is_exactly_zero(self.even + self.odd):
            return excess + self._each(lambda f: self._integral(f, start, INFINITY), start)
        # The two integrals cancel but for their first stretch, provided that the terms tend to 0.
        self._require_below(self.even, 1 / make("log", W), start << ctx.prec)
        return excess + self._integral(self.even, start, lift(start + 1)) / 2

    def summed_up_to(self, end: int, start: int, _: Ball) -> Ball:
        if self.even is not self.odd:
            raise Unsure
        return self._excess_between(self.even, start, end) + self._integral(self.even, start, lift(end))

    def _integral(self, f: Term, start: int, end: Term) -> Ball:
        return self.constants.ball(make("Integral", _at(f, variable("#k")), start, end, name="#k"))

    def _far(self, f: Term, start: int, goal: Ball) -> int:
        """A point beyond which f is monotone and varies by less than the goal, which then bounds the excess."""
        for far in (start << n for n in range(0, 3 * ctx.prec, 8)):
            with suppress(Unsure):
                self._require_below(f, self._named(goal / 2), far)
                Beyond(self.constants, arb(far)).sign(derivative(f, W.name))
                return far
        raise Unsure

    def _excess(self, f: Term, start: int, goal: Ball) -> Ball:
        return self._excess_between(f, start, self._far(f, start, goal)) + arb(0, goal)

    def _excess_between(self, f: Term, start: int, end: int) -> Ball:
        """By Euler and Maclaurin's formula, with its remainder bounded piece by piece."""
        order = 2 * (ctx.prec // 16) + 4
        total, low = self._edge(f, end, order) - self._edge(f, start, order), start
        while low < end:
            a, b = arb(low), arb(low := min(low * 7 // 5, end))
            highest = Expander(self.constants, a, b, order + 1)(f).plain().wide[order]
            total += arb(0, 2) * arb.bernoulli(order) * highest / ((b - a) / 2) ** (order - 1)
        return total

    def _edge(self, f: Term, point: int, order: int) -> Ball:
        taylor = Expander(self.constants, arb(point - 1), arb(point + 1), order)(f).plain().middle
        return sum(arb.bernoulli(n) * taylor[n - 1] / n for n in range(2, order + 1, 2)) - taylor[0] / 2


def _at(f: Term, w: Term) -> Term:
    return substitute(f, {W.name: w})
