"""A formula's truth at a point, quickly, and where plain evaluation would need millions of bits."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from flint import arb

from ..enclosure.constants import Ball
from ..functions import FUNCTIONS
from ..functions.record import Trait
from ..kernel import balls
from ..numeric.digits import is_narrow
from ..numeric.inputs import Exact, exact_point
from ..syntax.formulas import instance
from ..syntax.terms import ONE, Term, add, make

_BITS, _DIGITS = (96, 256, 1300, 5200), 10


def without_one(term: Term) -> Term:
    """The same value by log1p, expm1 or erfc, where one of them fits."""
    if term.op == "log" and term.args[0].op == "add" and ONE in (parts := list(term.args[0].args)):
        parts.remove(ONE)
        return make("log1p", add(*parts))
    if term.op != "add":
        return term
    parts = list(term.args)
    for place, part in enumerate(parts):
        value, one = (part.args[0], ONE) if part.op == "neg" else (part, -ONE)
        if value.op in FUNCTIONS and (function := FUNCTIONS[value.op]).complement:
            is_turned = Trait.ODD in function.traits and -one in parts  # 1 + erf(x) is 1 - erf(-x)
            if (one := -one if is_turned else one) in parts:
                rest = instance(function.complement, value.with_args([-value.args[0]]) if is_turned else value)
                parts[place] = rest if one is ONE else rest.args[0] if rest.op == "neg" else -rest
                parts.remove(one)
                return without_one(add(*parts))
    return term


@cache
def _without_ones(term: Term) -> Term:
    return without_one(term.with_args(map(_without_ones, term.args)))


def settled(term: Term, point: Mapping[str, Exact], may_vanish: bool) -> Ball | None:
    """A value that may vanish needs no digits once it is known to be below float64, as exp(-exp(1e5)) is."""
    for bits in _BITS:
        with balls.precision(bits), suppress(balls.Unsure, balls.NoValue):
            values = {name: x if bits > 256 else arb(x) for name, x in exact_point(point).items()}  # balls are quicker
            ball = arb(balls.value(_without_ones(term), values))
            if is_narrow(ball, _DIGITS) or may_vanish and abs(ball) < arb(10) ** -330:
                return ball
    return None
