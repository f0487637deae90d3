"""The Taylor series at 0 of a formula in x, cut with a rigorous bound. A removable singularity is divided out."""

import sys
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, arb_series, ctx

from ..functions import FUNCTIONS
from ..kernel import balls
from ..kernel.calculus import spelled_out
from ..syntax.terms import Term, lift, make, variable

X = variable("x")
_LENGTH, _MOST_TERMS, _BITS = 64, 24, 400
BOUND = 1e-15


class _Jet(NamedTuple):
    """x**order times a function with these Taylor coefficients: at 0, and enclosed over the whole interval."""

    order: int
    at_zero: Any
    throughout: Any

    def padded(self, order: int, x: "_Jet") -> "_Jet":
        return _Jet(order, *(mine * power ** (self.order - order) for mine, power in zip(self[1:], x[1:], strict=True)))

    def reduced(self) -> "_Jet":
        """Where f(x) = x g(x), each coefficient of g is a mean of the next coefficient of f between 0 and x."""
        length = self.at_zero.prec
        shift = next((k for k in range(length // 2) if not _is_nil(self.at_zero[k])), None)
        if shift is None:
            raise balls.Unsure
        return _Jet(self.order + shift, *(arb_series(s.coeffs()[shift:], prec=length - shift) for s in self[1:]))


def _is_nil(coefficient: Any) -> bool:
    return bool(abs(coefficient) < 2.0 ** -(_BITS // 2))


def _jet(term: Term, x: _Jet) -> _Jet:
    if not term.free:
        return _Jet(0, *[arb_series([arb(balls.value(term, {}))], prec=_LENGTH)] * 2)
    if term is X:
        return _jet(lift(1), x)._replace(order=1)
    if term.op in ("neg", "div"):
        return _jet(-1 * term.args[0] if term.op == "neg" else term.args[0] * term.args[1] ** -1, x)
    if term.op == "pow" and not term.args[1].is_integer_literal:
        return _jet(make("exp", term.args[1] * make("log", term.args[0])), x)
    if term.op == "gamma":
        return _jet(make("exp", make("loggamma", *term.args)), x)
    jets = [_jet(arg, x) for arg in term.args]
    orders, *columns = zip(*jets, strict=True)
    if term.op == "mul":
        return _Jet(sum(orders), *(reduce(arb_series.__mul__, column) for column in columns))
    if term.op == "add":
        _, *columns = zip(*(jet.padded(min(orders), x) for jet in jets), strict=True)
        return _Jet(min(orders), *map(sum, columns)).reduced()
    if term.op == "pow":
        power = int(term.args[1].number)
        return _Jet(orders[0] * power, *((s if power > 0 else 1 / s) ** abs(power) for s in jets[0][1:]))
    function = getattr(arb_series, term.op) if term.op in ("exp", "log") else FUNCTIONS[term.op].taylor
    if function is None and (plain := spelled_out(term)) is not None:
        return _jet(plain, x)
    if function is None or orders[0] < 0 or term.args[1:]:
        raise balls.Unsure
    return _Jet(0, *map(function, jets[0].padded(0, x)[1:])).reduced()


def _number(coefficient: Any) -> Fraction:
    """A plain fraction if it is one, and otherwise the nearest float."""
    plain = balls.fraction(coefficient.mid().fmpq()).limit_denominator(10**6 - 1)
    return plain if _is_nil(coefficient - balls.exact(plain)) else Fraction(float(coefficient))


def _nested(order: int, coefficients: list[Fraction]) -> Term:
    first, *rest = coefficients
    total = lift(first)
    if any(rest):
        step = next(k for k, number in enumerate(coefficients) if k and number)
        sign = 1 if coefficients[step] > 0 else -1
        inner = _nested(step, [sign * number for number in coefficients[step:]])
        total = total + inner if sign > 0 else total - inner
    return total if not order else X**order * total if order > 0 else total / X**-order


def series(term: Term, radius: Fraction) -> Term | None:
    """Within BOUND of the term, relatively, for |x| up to the radius. None if no short series is known to be."""
    with balls.precision(_BITS):
        ctx.cap, reach = max(ctx.cap, _LENGTH), arb(balls.exact(radius))
        x = _Jet(0, *(arb_series([at, 1], prec=_LENGTH) for at in (0, reach * arb(0, 1))))
        try:
            order, at_zero, throughout = _jet(term, x)
        except (balls.Unsure, balls.NoValue, ValueError, ZeroDivisionError, KeyError):
            return None
        last = at_zero.prec - 1
        sizes = [abs(at_zero[k] if k < last else throughout[k]) * reach**k for k in range(last + 1)]
        least = sizes[0] - sum(sizes[1:])
        cut = next((k for k in range(1, last) if sum(sizes[k:]) < BOUND * least), None)
        if not all(abs(at_zero[k]) < sys.float_info.max for k in range(cut or 0)):
            return None
        coefficients = [_number(at_zero[k]) for k in range(cut or 0)]
    return _nested(order, coefficients) if 0 < sum(map(bool, coefficients)) <= _MOST_TERMS else None
