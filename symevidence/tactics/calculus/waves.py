"""Integrands in sines and cosines: products become sums, and a quotient becomes rational in a new variable."""

from collections.abc import Iterator
from functools import partial, reduce

from ...functions import WAVES
from ...kernel.algebra import as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import INFINITY, PI, ZERO, Term, add, all_of, infinite, make, mul
from ..algebra.angles import as_cosines
from ..algebra.shapes import linear_parts
from ..scope import first_of
from .integrand import Integrand
from .substitutions import Change, substituted


def by_harmonics(integrand: Integrand) -> Theorem | None:
    total, inside, x = integrand.total, integrand.inside, integrand.x
    if not infinite(total.hi) or any(base.ops & WAVES for base in integrand.singular):
        return None
    parts, is_product = list[Term](), False
    for shape, c in linear_parts(inside, total.form, x).items():
        waves = [base for base, n in shape.powers if base.op in WAVES for _ in range(int(n))]
        is_product |= len(waves) > 1
        rest = as_term(c) * as_term(shape) / mul(*waves)
        parts += [weight * rest * make("cos", angle) for weight, angle in as_cosines(inside, waves)]
    return total.like(total.scope.deeper().evaluate(total.over(inside.normal(add(*parts))))) if is_product else None


def by_rationalising(integrand: Integrand) -> Theorem | None:
    total, x = integrand.total, integrand.x
    body = integrand.inside.normal(total.body)
    bare = reduce(lambda term, wave: replace(term, wave, ZERO), (make(f, a) for f in WAVES for a in (x, 2 * x)), body)
    if x.name in bare.free or not integrand.singular or total.scope.depth > 4:
        return None
    u = total.scope.fresh("u", total.binder, x)
    return first_of(partial(substituted, total, u, change) for change in _changes(integrand, body, u))


def _changes(integrand: Integrand, body: Term, u: Term) -> Iterator[Change]:
    """Bioche's rules: the symmetry of f(x) dx tells the new variable. The tangent of half the angle always serves."""
    total, scope, form = integrand.total, integrand.total.scope, integrand.inside.form

    def is_like(image: Term, sign: int) -> bool:
        return not form(substitute(body, {total.x.name: image}) - sign * body).coefficient

    def is_within(low: Term, high: Term) -> bool:
        return scope.holds(all_of(make("<=", low, total.lo), make("<=", total.hi, high)))

    def by(function: str, share: int = 1) -> Change:
        start, stop = (
            far if function == "tan" and not form(make("cos", end / share)).coefficient else make(function, end / share)
            for end, far in ((total.lo, -INFINITY), (total.hi, INFINITY))
        )
        start, stop = (end if infinite(end) else scope.normal(end) for end in (start, stop))
        return Change(share * make(f"a{function}", u), start, stop, is_rising=function != "cos")

    if not all(power.is_number and power.coefficient.denominator == 1 for power in integrand.bases.values()):
        yield from [by("cos")] if is_within(ZERO, PI) else [by("sin")] if is_within(-PI / 2, PI / 2) else []
    elif is_like(PI - total.x, -1) and is_within(-PI / 2, PI / 2):
        yield by("sin")
    elif is_like(-total.x, -1) and is_within(ZERO, PI):
        yield by("cos")
    elif is_like(PI + total.x, 1) and is_within(-PI / 2, PI / 2):
        yield by("tan")
    elif is_within(-PI, PI):
        yield by("tan", 2)
