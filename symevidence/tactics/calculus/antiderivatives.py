"""Proposals for an antiderivative. The fundamental theorem, in the kernel, accepts or rejects them."""

from collections.abc import Callable
from fractions import Fraction
from math import perm

from ...functions import FUNCTIONS, TRANSCENDENTAL, WAVES
from ...kernel.algebra import Form, as_term
from ...syntax.formulas import parsed
from ...syntax.substitution import replace, substitute
from ...syntax.terms import CALCULUS, PI, ZERO, Term, add, all_of, make, mul
from ..algebra import asking
from ..algebra.angles import as_cosines
from ..algebra.poles import partial_fractions
from ..algebra.shapes import coefficients, depends, is_natural, is_rational, linear_parts, polynomial_of, powers, slope
from ..algebra.tidy import tidy
from ..scope import Scope
from .radicals import with_a_radical

Proposer = Callable[[Scope, Form, Term], Term | None]
_PRIMITIVES = {  # exp and the waves have methods of their own
    rate.op: name
    for name, function in FUNCTIONS.items()
    for rate in map(parsed, function.derivatives.values())
    if rate.op in FUNCTIONS.keys() - {"exp", *WAVES} and rate.args == parsed(function.head).args
}


def proposal(scope: Scope, f: Form, x: Term) -> Term | None:
    methods: list[Proposer] = [by_inspection, _by_terms, _in_the_square, _by_partial_fractions, with_a_radical]
    return next((found for method in methods if (found := method(scope, f, x)) is not None), None)


def from_sympy(scope: Scope, f: Form, x: Term) -> Term | None:
    return next(iter(asking.antiderivatives(scope, tidy(scope, as_term(f)), x)), None)


def _by_terms(scope: Scope, f: Form, x: Term) -> Term | None:
    return _of_each(scope, [scope.algebra.product(c, shape) for shape, c in linear_parts(scope, f, x).items()], x)


def _of_each(scope: Scope, parts: list[Form], x: Term) -> Term | None:
    found = []
    for part in parts:
        if (antiderivative := by_inspection(scope, part, x)) is None:
            return None
        found.append(antiderivative)
    return add(*found)


def _has_no_derivative(op: str) -> bool:
    return op in TRANSCENDENTAL and not FUNCTIONS[op].derivatives and not FUNCTIONS[op].definition


def _whose_slope_is(scope: Scope, f: Form, base: Term, x: Term) -> Term | None:
    """For a multiple of a function that a record gives as the derivative of another."""
    if (op := _PRIMITIVES.get(base.op)) is None:
        return None
    factor = scope.algebra.quotient(f, slope(scope, call := make(op, *base.args), x))
    return None if depends(factor, x) else as_term(factor) * call


def by_inspection(scope: Scope, f: Form, x: Term) -> Term | None:
    algebra, term = scope.algebra, as_term(f)
    bases, exponent = powers(scope, f, x)
    if not depends(f, x):
        return term * x
    if len(bases) == 1 and (call := _whose_slope_is(scope, f, next(iter(bases)), x)) is not None:
        return call
    for base, power in bases.items():  # a power of the base, times the base's derivative
        if base.ops & {"call", *CALCULUS} or any(map(_has_no_derivative, base.ops)):
            return None
        if (rate := slope(scope, base, x)).coefficient:
            lifted = algebra.quotient(algebra.product(f, scope.form(base)), rate)
            rest = powers(scope, lifted, x)
            if rest.bases.keys() <= {base} and not rest.exponent.coefficient:
                order = as_term(rest.bases.get(base, power.scaled(0)))
                return (
                    as_term(lifted) / order
                    if scope.decided(make("!=", order, 0))
                    else as_term(lifted) * make("log", make("Abs", base))
                )
    if any(base.op in WAVES for base in bases) and (waves := _with_waves(scope, f, x)) is not None:
        return waves
    if exponent.coefficient:
        return _with_exponential(scope, f, exponent, x)
    if len(bases) == 1 and (quadratic := polynomial_of(scope, scope.form(base := next(iter(bases))), x, 2)):
        return _over_quadratic(scope, f, base, bases[base], quadratic, x)
    return None


def _with_waves(scope: Scope, f: Form, x: Term) -> Term | None:
    """A power of x, times an exponential, times waves, all of linear functions."""
    bases, exponent = powers(scope, f, x)
    if not all(is_natural(n) and n.coefficient < 12 and (b is x or b.op in WAVES) for b, n in bases.items()):
        return None
    waves = [base for base, n in bases.items() if base is not x for _ in range(int(n.coefficient))]
    if any(depends(slope(scope, line, x), x) for line in (as_term(exponent), *(wave.args[0] for wave in waves))):
        return None
    n, a, parts = int(bases[x].coefficient) if x in bases else 0, as_term(slope(scope, as_term(exponent), x)), []
    for weight, angle in as_cosines(scope, waves):
        b, real, imaginary = as_term(slope(scope, angle, x)), make("cos", angle), make("sin", angle)
        if not scope.decided(make("!=", b if a is ZERO else a if b is ZERO else a**2 + b**2, 0)):
            parts.append(weight * real * x ** (n + 1) / (n + 1))
            continue
        for j in range(n + 1):  # each step divides by a + b*i
            real, imaginary = (real * a + imaginary * b) / (a**2 + b**2), (imaginary * a - real * b) / (a**2 + b**2)
            parts.append(weight * (-1) ** j * perm(n, j) * mul(*[x] * (n - j)) * real)
    return scope.normal(as_term(f) / mul(*[x] * n, *waves) * add(*parts))


def _with_exponential(scope: Scope, f: Form, exponent: Form, x: Term) -> Term | None:
    """A polynomial times exp of a linear or a quadratic function, or any exponential times its rate."""
    algebra, exponential = scope.algebra, make("exp", as_term(exponent))
    factor, rate = algebra.quotient(f, algebra.exp(exponent)), slope(scope, as_term(exponent), x)
    if not rate.coefficient:
        return None
    if (levy := _with_error_functions(scope, factor, exponent, x)) is not None:
        return levy
    polynomial = coefficients(scope, factor, x)
    if not depends(algebra.quotient(factor, rate), x):
        is_safe = depends(rate, x) or scope.decided(make("!=", as_term(rate), 0))
        return as_term(algebra.quotient(f, rate)) if is_safe else None
    if polynomial and not depends(rate, x):
        terms = ((c, int(n), j) for n, c in polynomial.items() for j in range(int(n) + 1))
        return exponential * add(
            *((-1) ** j * perm(n, j) * as_term(c) * x ** (n - j) / as_term(rate) ** (j + 1) for c, n, j in terms)
        )
    if not polynomial or not (line := polynomial_of(scope, rate, x, 1)) or not scope.shows(line[1], "<", 0):
        return None
    if degree := int(max(polynomial)):
        leading = as_term(polynomial[degree]) / line[1] * x ** (degree - 1) * exponential
        rest = by_inspection(scope, algebra.sum(f, slope(scope, leading, x).scaled(-1)), x)
        return None if rest is None else leading + rest
    centre, root = -line[0] / line[1], make("sqrt", -line[1] / 2)
    return substitute(as_term(f), {x.name: centre}) * make("sqrt", PI) / (2 * root) * make("erf", root * (x - centre))


def _with_error_functions(scope: Scope, factor: Form, exponent: Form, x: Term) -> Term | None:
    """For x**k*exp(-a*x - b/x), where k is half an odd number. A recurrence leads k to -1/2 and -3/2."""
    bases = powers(scope, factor, x).bases
    if bases.keys() != {x} or not bases[x].is_number or (k := bases[x].coefficient).denominator != 2 or abs(k) > 7:
        return None
    if not (rates := polynomial_of(scope, scope.form(-x * as_term(exponent)), x, 2)) or rates[1] is not ZERO:
        return None
    b, _, a = rates
    if not scope.holds(all_of(*(make(">", positive, 0) for positive in (a, b, x)))):
        return None
    rising, falling = (
        make("exp", 2 * sign * make("sqrt", a * b)) * make("erf", make("sqrt", a * x) + sign * make("sqrt", b / x))
        for sign in (-1, 1)
    )

    def of_power(k: Fraction) -> Term:
        if k > 0:
            return (k * of_power(k - 1) + b * of_power(k - 2) - x**k * make("exp", as_term(exponent))) / a
        if k < -2:
            return (a * of_power(k + 2) - (k + 2) * of_power(k + 1) + x ** (k + 2) * make("exp", as_term(exponent))) / b
        return (
            make("sqrt", PI / a) * (rising + falling) / 2 if k > -1 else make("sqrt", PI / b) * (rising - falling) / 2
        )

    return scope.normal(as_term(factor) / x**k) * of_power(k)


def _over_quadratic(scope: Scope, f: Form, base: Term, power: Form, quadratic: list[Term], x: Term) -> Term | None:
    """A constant over a whole power of a quadratic."""
    if not power.is_number or power.coefficient.denominator != 1 or not -12 < (n := int(power.coefficient)) < 0:
        return None
    c, b, a = quadratic
    discriminant, rate, factor = (scope.normal(4 * a * c - b**2), 2 * a * x + b, scope.normal(as_term(f) / base**n))
    if not scope.decided(make("!=", discriminant, 0)):
        return as_term(f) * rate / (2 * a * (2 * n + 1))
    if scope.decided(make(">", discriminant, 0)):
        result = 2 / (root := make("sqrt", discriminant)) * make("atan", rate / root)
    else:
        result = make("log", make("Abs", (rate - (root := make("sqrt", -discriminant))) / (rate + root))) / root
    for k in range(1, -n):
        result = (rate / base**k + 2 * (2 * k - 1) * a * result) / (k * discriminant)
    return factor * result


def _in_the_square(scope: Scope, f: Form, x: Term) -> Term | None:
    """An odd rational function has half the degree in x**2, and may then need no roots."""
    has_quartic = any(n < 0 and polynomial_of(scope, scope.form(base), x, 4) for base, n in f.powers)
    if (
        not has_quartic
        or not is_rational(scope, f, x)
        or scope.form(substitute(as_term(f), {x.name: -x})) != f.scaled(-1)
    ):
        return None
    u = scope.fresh("u", as_term(f))
    positive, root = scope.assuming(make(">", u, 0)), make("sqrt", u)
    found = proposal(positive, positive.form(substitute(as_term(f), {x.name: root}) / (2 * root)), u)
    return found and substitute(found, {u.name: x**2})


def _by_partial_fractions(scope: Scope, f: Form, x: Term) -> Term | None:
    if not is_rational(scope, f, x):
        return None
    term = as_term(f)
    constants: dict[str, Term] = {}
    for base, n in f.powers:  # a quartic in x**2 with no real zero splits into two quadratics
        if (
            n < 0
            and (quartic := polynomial_of(scope, scope.form(base), x, 4))
            and not any(scope.form(quartic[k]).coefficient for k in (1, 3))
        ):
            r, s = (scope.fresh(f"{name}{len(constants)}", term) for name in "rs")
            constants[r.name] = make("sqrt", quartic[0] / quartic[4])
            constants[s.name] = make("sqrt", 2 * constants[r.name] - quartic[2] / quartic[4])
            term = replace(term, base, quartic[4] * (x**2 + s * x + r) * (x**2 - s * x + r))
    parts = []
    for fraction in partial_fractions(scope, term, x):
        part = scope.form(substitute(fraction, constants))
        below = [(base, n) for base, n in part.powers if n < 0 and x.name in base.free]
        if len(below) == 1 and (
            top := polynomial_of(scope, scope.form(as_term(part) / below[0][0] ** below[0][1]), x, 1)
        ):
            (base, n), rate = below[0], slope(scope, below[0][0], x)
            if line := polynomial_of(scope, rate, x, 1):
                parts.append(scope.form(top[1] / line[1] * as_term(rate) * base**n))
                part = scope.algebra.sum(part, parts[-1].scaled(-1))
        parts.append(part)
    return _of_each(scope, parts, x) if parts else None
