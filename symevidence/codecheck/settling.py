"""A formula's truth at a point, quickly, and where plain evaluation would need millions of bits."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from flint import arb

from ..kernel import balls
from ..numeric.digits import Ball, is_narrow
from ..numeric.inputs import Exact, exact_point
from ..syntax.terms import ONE, Term, add, make

_BITS, _DIGITS = (96, 256, 1300), 10


def without_one(term: Term) -> Term:
    """The same value by log1p or expm1, where one of them fits."""
    if term.op == "log" and term.args[0].op == "add" and ONE in (parts := list(term.args[0].args)):
        parts.remove(ONE)
        return make("log1p", add(*parts))
    if term.op != "add":
        return term
    parts = list(term.args)
    for place, part in enumerate(parts):
        power, one = (part.args[0], ONE) if part.op == "neg" else (part, -ONE)
        if power.op == "exp" and one in parts:
            parts[place] = make("expm1", *power.args) if part is power else -make("expm1", *power.args)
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
            ball = arb(balls.value(_without_ones(term), {name: arb(x) for name, x in exact_point(point).items()}))
            if is_narrow(ball, _DIGITS) or may_vanish and abs(ball) < arb(10) ** -330:
                return ball
    return None
