"""Integrands in sines and cosines: products become sums, and a quotient becomes rational in a new variable."""

from collections.abc import Iterator
from functools import partial, reduce

from ...functions import WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import derivative
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import BINDERS, HALF, INFINITY, PI, ZERO, Term, add, all_of, infinite, make, mul, subterms
from ..algebra.angles import as_cosines, expansions
from ..algebra.shapes import is_rational, linear_parts, polynomial_of
from ..points import estimate
from ..scope import Scope, first_of
from .antiderivatives import proposal
from .integrand import Integrand
from .splitting import lattice, split_at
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


def by_one_angle(integrand: Integrand) -> Theorem | None:
    """Take the root of 1 + cos(x) by half its angle, write multiples by their unit, and make that the variable."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    angles = list(dict.fromkeys(t.args[0] for t in integrand.varying(as_term(total.form)) if t.op in WAVES))
    if not angles or total.scope.depth > 5 or total.body.ops & {"call", *BINDERS}:
        return None
    u = total.scope.fresh("u", total.binder, x)
    if make("asin", make("sin", x)) in subterms(as_term(total.form)):
        return total.rewritten([inside.apply("asin-undoes", y=x)])
    if not any(base.ops & WAVES for base in integrand.singular):
        power = inside.normal(x * derivative(angles[0], x.name) / angles[0])
        is_chirp = (total.lo, total.hi, len(angles)) == (ZERO, INFINITY, 1) and power.number not in (0, 1)
        return substituted(total, u, Change(u ** (1 / power.number), ZERO, INFINITY)) if is_chirp else None
    if equations := _as_squares(integrand) or angles[1:] and expansions(inside, as_term(total.form))[0]:
        return total.rewritten(equations)
    if angles == [x] or angles[1:] or not (line := polynomial_of(inside, inside.form(angles[0]), x, 1)):
        return None
    if infinite(total.lo) or infinite(total.hi) or not total.scope.shows(line[1], ">", 0):
        return None
    start, stop = (total.scope.normal(line[0] + line[1] * end) for end in (total.lo, total.hi))
    return substituted(total, u, Change((u - line[0]) / line[1], start, stop))


def _as_squares(integrand: Integrand) -> list[Theorem]:
    inside, found = integrand.inside, []
    for base in (base for base in integrand.singular if base.op == "add"):
        waves, y = [t for t in integrand.varying(base) if t.op in WAVES], inside.fresh("y", base)
        is_whole = base in integrand.bases and inside.algebra.is_whole(integrand.bases[base])
        line = len(waves) == 1 and not is_whole and polynomial_of(inside, inside.form(replace(base, waves[0], y)), y, 1)
        if line and (sign := inside.normal(line[0] / line[1])).number in (1, -1):
            phase = waves[0].args[0] + (1 - sign - int(waves[0].op == "sin")) * PI / 2
            square = 2 * line[0] * inside.normal(make("cos", phase / 2)) ** 2
            found.append(inside.prove(make("==", base, square)))
    return found


def is_of_waves(term: Term, x: Term) -> bool:
    """Whether x stands only in sin(x) and cos(x)."""
    return x.name not in reduce(lambda rest, op: replace(rest, make(op, x), ZERO), WAVES, term).free


def by_tangent(scope: Scope, f: Form, x: Term) -> Term | None:
    """An antiderivative of a rational function of sin(x) and cos(x), between poles of the tangent."""
    u = scope.fresh("u", as_term(f))
    for share in (1, 2) if is_of_waves(as_term(f), x) else ():
        angle = make("atan", u)
        body = scope.form(substitute(as_term(f), {x.name: share * angle}) * share / (1 + u**2))
        if is_rational(scope, body, u) and (found := proposal(scope, body, u)) is not None:
            return substitute(replace(scope.normal(found), angle, x / share), {u.name: make("tan", x / share)})
    return None


def by_rationalising(integrand: Integrand) -> Theorem | None:
    total, x = integrand.total, integrand.x
    body = integrand.inside.normal(total.body)
    if not is_of_waves(body, x) or not integrand.singular or total.scope.depth > 6:
        return None
    is_periodic = (
        not total.binder.free and not integrand.inside.form(substitute(body, {x.name: x + PI}) - body).coefficient
    )
    is_whole = all(map(integrand.inside.algebra.is_whole, integrand.bases.values()))
    if is_periodic and is_whole and (theorem := split_at(total, lattice(total, x / PI + HALF))):  # at the poles of tan
        return theorem
    u = total.scope.fresh("u", total.binder, x)
    return first_of(partial(substituted, total, u, change) for change in _changes(integrand, body, u))


def _changes(integrand: Integrand, body: Term, u: Term) -> Iterator[Change]:
    """Bioche's rules: the symmetry of f(x) dx tells the new variable. The tangent of half the angle always serves."""
    total, scope, form = integrand.total, integrand.total.scope, integrand.inside.form

    def is_like(image: Term, sign: int) -> bool:
        return not form(substitute(body, {total.x.name: image}) - sign * body).coefficient

    middle = estimate((total.lo + total.hi) / (2 * PI), {})
    centre = scope.normal(round(middle or 0) * PI)

    def is_within(low: Term, high: Term) -> bool:
        return scope.holds(all_of(make("<=", low, total.lo), make("<=", total.hi, high)))

    def by(function: str, share: int = 1, centre: Term = ZERO) -> Change:
        angles = ((end - centre) / share for end in (total.lo, total.hi))
        start, stop = (
            far if function == "tan" and not form(make("cos", angle)).coefficient else make(function, angle)
            for angle, far in zip(angles, (-INFINITY, INFINITY), strict=True)
        )
        start, stop = (end if infinite(end) else scope.normal(end) for end in (start, stop))
        return Change(centre + share * make(f"a{function}", u), start, stop, is_rising=function != "cos")

    if not all(power.is_number and power.coefficient.denominator == 1 for power in integrand.bases.values()):
        is_even = scope.holds(make("integer", add(*map(as_term, integrand.bases.values())) / 2))
        if (
            is_even
            and all(base.op in WAVES for base in integrand.bases)
            and is_within(ZERO, PI / 2)
            and scope.shows(total.hi, "<", PI / 2)
        ):
            yield by("tan")
        yield from [by("cos")] if is_within(ZERO, PI) else [by("sin")] if is_within(-PI / 2, PI / 2) else []
    elif is_like(PI - total.x, -1) and is_within(-PI / 2, PI / 2):
        yield by("sin")
    elif is_like(-total.x, -1) and is_within(ZERO, PI):
        yield by("cos")
    elif is_like(PI + total.x, 1) and is_within(centre - PI / 2, centre + PI / 2):
        yield by("tan", centre=centre)
    elif is_within(-PI, PI):
        yield by("tan", 2)


def by_arcsine(integrand: Integrand) -> Theorem | None:
    """asin(x) becomes the variable, as it does for a sum with sqrt(1 - x**2)."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    calls = {call.args[0] for call in integrand.varying(as_term(total.form)) if call.op == "asin"}
    roots = {base for base, _ in inside.form(make("sqrt", 1 - x**2)).powers}
    has_root = any(base.op == "add" and roots <= set(subterms(base)) for base in integrand.singular)
    if (
        calls != {x}
        and not has_root
        or not integrand.singular
        or total.scope.depth > 2
        or infinite(total.lo)
        or infinite(total.hi)
    ):
        return None
    u, ends = total.scope.fresh("u", total.binder, x), (total.lo, total.hi)
    start, stop = (total.scope.normal(make("asin", end)) for end in ends)
    return substituted(total, u, Change(make("sin", u), start, stop))
