"""Reading a normal form as a function of one variable: its coefficients, its powers and its zeros."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ...functions import ABBREVIATIONS, TRANSCENDENTAL, WAVES, of_sign
from ...functions.record import Sign
from ...kernel.algebra import NOUGHT, UNITY, Form, as_term, atom, constant
from ...kernel.calculus import derivative, spelled_out
from ...kernel.polynomials import Power
from ...syntax.terms import ZERO, Term, make, subterms
from ..scope import Scope

# The normal form does better with a sum of logarithms or of waves as a whole.
_KEPT_APART = TRANSCENDENTAL - WAVES - {"log"} | {"sqrt", "Piecewise"}


def depends(form: Form, x: Term) -> bool:
    return x.name in as_term(form).free


def is_natural(power: Form) -> bool:
    return power.is_number and power.coefficient.denominator == 1 and power.coefficient > 0


def separated(scope: Scope, form: Form, x: Term) -> tuple[Form, Form]:
    """The form as a factor free of x, times the rest."""
    algebra = scope.algebra
    pieces = algebra.pieces(form.exponent or NOUGHT)
    exponent = algebra.sum(*(piece.scaled(n) for n, piece in pieces if not depends(piece, x)))
    powers = tuple(pair for pair in form.powers if x.name not in pair[0].free)
    factor = algebra.product(Form(form.coefficient, powers), algebra.exp(exponent))
    return factor, algebra.quotient(form, factor) if form.coefficient else UNITY


def linear_parts(scope: Scope, form: Form, x: Term) -> dict[Form, Form]:
    """The form as a sum of coefficients free of x, each times a different function of x."""
    algebra = scope.algebra
    factor, rest = separated(scope, form, x)
    below = Form(Fraction(1), tuple(pair for pair in rest.powers if pair[1] < 0))
    groups = defaultdict(list)
    for n, piece in algebra.pieces(algebra.quotient(rest, below)):
        coefficient, shape = separated(scope, algebra.product(piece, below), x)
        groups[shape].append(coefficient.scaled(n))
    return {shape: algebra.product(factor, algebra.sum(*group)) for shape, group in groups.items() if form.coefficient}


def is_transcendental(term: Term) -> bool:
    is_power = any(t.op == "pow" and not t.args[1].is_integer_literal for t in subterms(term))
    return is_power or not term.ops.isdisjoint(_KEPT_APART)


def summands(term: Term, x: Term | None = None) -> list[Term]:
    """The term as its author added it up, with products multiplied out over transcendental sums (in x)."""
    if term.op in ABBREVIATIONS and x is not None and x.name in term.free and (plain := spelled_out(term)):
        return parts if len(parts := summands(plain, x)) > 1 else [term]
    if term.op == "add" and (x is None or x.name in term.free) and is_transcendental(term):
        return [part for arg in term.args for part in summands(arg, x)]
    for i, arg in enumerate(term.args[: {"mul": None, "div": 1, "neg": 1}.get(term.op, 0)]):
        if 1 < len(parts := summands(arg, x)) <= 12:
            return [
                t for part in parts for t in summands(term.with_args((*term.args[:i], part, *term.args[i + 1 :])), x)
            ]
    return [term]


def coefficients(scope: Scope, form: Form, x: Term) -> dict[Power, Form] | None:
    """The coefficient of each power of x, if the form is a polynomial in x."""
    found = {}
    for shape, coefficient in linear_parts(scope, form, x).items():
        degree = dict(shape.powers).get(x, 0)
        if degree < 0 or shape != scope.algebra.power(atom(x), int(degree)):
            return None
        found[degree] = coefficient
    return found


def polynomial_of(scope: Scope, form: Form, x: Term, degree: int) -> list[Term] | None:
    """The coefficients from the constant upwards, if the form is a polynomial of exactly this degree."""
    found = coefficients(scope, form, x)
    return [as_term(found.get(n, NOUGHT)) for n in range(degree + 1)] if found and max(found) == degree else None


class Powers(NamedTuple):
    """A product, up to sign and a constant: each base to its power, times exp(exponent)."""

    bases: dict[Term, Form]
    exponent: Form


def powers(scope: Scope, form: Form, x: Term | None = None) -> Powers:
    """Collect whole, fractional and symbolic powers of each base; with x, only of those that vary with it."""
    groups, rest = defaultdict(list), []
    for base, n in form.powers:
        groups[base.args[0] if base.op == "Abs" else base].append(constant(n))
    for n, piece in scope.algebra.pieces(form.exponent or NOUGHT):
        logs = [base for base, k in piece.powers if base.op == "log" and k == 1 and (x is None or x.name in base.free)]
        power = scope.algebra.quotient(piece, atom(logs[0])) if logs else piece
        if len(logs) == 1 and (x is None or not depends(power, x)):
            groups[logs[0].args[0].args[0]].append(power.scaled(n))
        elif x is None or depends(piece, x):
            rest.append(piece.scaled(n))
    totals = {base: scope.algebra.sum(*group) for base, group in groups.items() if x is None or x.name in base.free}
    return Powers({base: power for base, power in totals.items() if power.coefficient}, scope.algebra.sum(*rest))


def is_rational(scope: Scope, f: Form, x: Term) -> bool:
    bases, exponent = powers(scope, f, x)
    whole = all(n.is_number and n.coefficient.denominator == 1 for n in bases.values())
    return whole and not exponent.coefficient and all(coefficients(scope, scope.form(base), x) for base in bases)


def slope(scope: Scope, term: Term, x: Term) -> Form:
    return scope.form(derivative(term, x.name))


def roots(scope: Scope, term: Term, x: Term, depth: int = 0) -> list[Term]:
    """Candidates for the zeros of a term: of factors that are quadratic in x, or linear in one function of x."""
    found: list[Term] = []
    for base, n in scope.form(term).powers:
        if n > 0 and x.name in base.free and depth < 8:  # exp and log can undo each other without end
            found += _factor_roots(scope, base.args[0] if base.op == "Abs" else base, x, depth + 1)
    return list(dict.fromkeys(found))


def _factor_roots(scope: Scope, factor: Term, x: Term, depth: int) -> list[Term]:
    if factor is x:
        return [ZERO]
    if factor.op == "log":
        return roots(scope, factor.args[0].args[0] - 1, x, depth)
    if factor.op in of_sign(Sign.OF_ARGUMENT):
        return roots(scope, factor.args[0], x, depth)
    if quadratic := polynomial_of(scope, scope.form(factor), x, 2):
        c, b, a = quadratic
        if scope.shows(b**2, "<", 4 * a * c):
            return []
        return [scope.normal((sign * make("sqrt", b**2 - 4 * a * c) - b) / (2 * a)) for sign in (-1, 1)]
    parts = linear_parts(scope, scope.form(factor), x)
    if len(parts) != 2 or any(base.op == "log" for shape in parts for base, _ in shape.powers):
        return _logarithmic_roots(scope, factor, x, depth) or _roots_by_squaring(scope, factor, x, depth)
    u, v = sorted(parts, key=lambda part: part == UNITY)
    shape, value = scope.algebra.quotient(u, v), as_term(scope.algebra.quotient(parts[v], parts[u]).scaled(-1))
    if shape == atom(x):
        return [value]
    bases, exponent = powers(scope, shape, x)
    if scope.shows(value, "<=", 0) or len(bases) + bool(exponent.coefficient) != 1:
        return []
    if not bases:
        return roots(scope, as_term(exponent) - make("log", value), x, depth)
    ((base, power),) = bases.items()
    if shape == scope.form(base):
        return []
    size = value ** (1 / as_term(power))
    return roots(scope, base - size, x, depth) + (
        [] if scope.shows(base, ">=", 0) else roots(scope, base + size, x, depth)
    )


def _roots_by_squaring(scope: Scope, factor: Term, x: Term, depth: int) -> list[Term]:
    """For a polynomial plus a multiple of one square root."""
    form = scope.form(factor)
    parts = [scope.algebra.product(*part) for part in linear_parts(scope, form, x).items()]
    rooted = [part for part in parts if any(n.denominator == 2 and x.name in base.free for base, n in part.powers)]
    if len(rooted) != 1:
        return []
    return roots(scope, (factor - as_term(rooted[0])) ** 2 - as_term(rooted[0]) ** 2, x, depth)


def _logarithmic_roots(scope: Scope, factor: Term, x: Term, depth: int) -> list[Term]:
    """For c*log(u/v) + d, with any number of logarithms whose coefficients have rational ratios."""
    parts = linear_parts(scope, scope.form(factor), x)
    logs = [c for shape, c in parts.items() if len(shape.powers) == 1 and shape.powers[0][0].op == "log"]
    if not logs or len(logs) != len(parts) - (UNITY in parts):
        return []
    if not all(scope.algebra.quotient(c, logs[0]).is_number for c in logs):
        return []
    return roots(scope, make("exp", factor / as_term(logs[0])) - 1, x, depth)
