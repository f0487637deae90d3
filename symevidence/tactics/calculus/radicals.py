"""An antiderivative of whole powers of x, or of x - c, over the root of a quadratic, by lowering the powers."""

from collections import defaultdict
from fractions import Fraction

from ...kernel.algebra import Form, as_term, atom
from ...syntax.substitution import substitute
from ...syntax.terms import ZERO, Term, add, make
from ..algebra.shapes import depends, linear_parts, polynomial_of, powers
from ..scope import Scope

_HIGHEST = 12


def with_a_radical(scope: Scope, f: Form, x: Term) -> Term | None:
    bases, exponent = powers(scope, f, x)
    halves = [base for base, n in bases.items() if not n.is_number or n.coefficient.denominator != 1]
    if exponent.coefficient or not halves or not all(bases[base].is_number for base in halves):
        return None
    if any(bases[base].coefficient.denominator != 2 for base in halves):
        return None
    square = scope.form(make("mul", 1, *halves))
    square = square if scope.shows(as_term(square), ">=", 0) else square.scaled(-1)
    if not (quadratic := polynomial_of(scope, square, x, 2)) or not scope.shows(as_term(square), ">", 0):
        return None
    c, b, a = quadratic  # multiplied out, its value at an end has one root and not two
    root = make("sqrt", c + b * x + a * x**2)
    factor = scope.form(as_term(f) * root)
    if line := _as_line(scope, scope.algebra.product(factor, square), x):  # over the cube of the root
        p, q = line
        if scope.shows(discriminant := 4 * a * c - b**2, "!=", 0):
            return 2 * (p * (2 * a * x + b) - q * (b * x + 2 * c)) / (discriminant * root)
    poles = (polynomial_of(scope, scope.form(base), x, 1) for base, n in factor.powers if n < 0)
    centre = next((scope.normal(-pole[0] / pole[1]) for pole in poles if pole), ZERO)
    weights, about = defaultdict[int, Term](lambda: ZERO), scope.form(substitute(as_term(factor), {x.name: x + centre}))
    for shape, weight in linear_parts(scope, about, x).items():
        k = int(dict(shape.powers).get(x, 0))
        if shape != scope.algebra.power(atom(x), k) or abs(k) > _HIGHEST:
            return None
        weights[k] = as_term(weight)
    shifted = [scope.normal(term) for term in (c + b * centre + a * centre**2, b + 2 * a * centre, a)]
    return _lowered(scope, weights, shifted, root, x if centre is ZERO else x - centre)


def _as_line(scope: Scope, form: Form, x: Term) -> list[Term] | None:
    return polynomial_of(scope, form, x, 1) if depends(form, x) else [as_term(form), ZERO]


def _lowered(scope: Scope, weights: dict[int, Term], quadratic: list[Term], root: Term, x: Term) -> Term | None:
    """The derivative of x**k*root is three neighbouring powers over the root."""
    (c, b, a), parts = quadratic, []
    steps = [(k, k + 1) for k in reversed(range(max(weights)))]
    steps += [(k + (c is not ZERO), k) for k in range(min(weights), -(c is not ZERO))]
    for k, lowered in steps:
        slope = {k - 1: k * c, k: (k + Fraction(1, 2)) * b, k + 1: (k + 1) * a}
        if not scope.decided(make("!=", slope[lowered], 0)):
            return None
        parts.append((share := scope.normal(weights[lowered] / slope[lowered])) * x**k * root)
        for power, weight in slope.items():
            weights[power] = scope.normal(weights[power] - share * weight)
    if weights[0] is not ZERO:
        parts.append(weights[0] * _of_reciprocal(scope, quadratic, root, x))
    if weights[-1] is not ZERO:  # in 1/x the quadratic is reversed
        sign = 1 if scope.decided(make(">", x, 0)) else -1
        parts.append(-sign * weights[-1] * _of_reciprocal(scope, quadratic[::-1], sign * root / x, 1 / x))
    return add(*parts)


def _of_reciprocal(scope: Scope, quadratic: list[Term], root: Term, x: Term) -> Term:
    c, b, a = quadratic
    if scope.decided(make(">", a, 0)):
        return make("log", make("Abs", make("sqrt", a) * root + a * x + b / 2)) / make("sqrt", a)
    return make("asin", scope.normal(-(2 * a * x + b) / make("sqrt", b**2 - 4 * a * c))) / make("sqrt", -a)
