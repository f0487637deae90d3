"""Integration by parts, as the integral of a product's derivative less that of one of its terms."""

from ...functions import having
from ...functions.record import Trait
from ...kernel.algebra import UNITY, as_term
from ...kernel.calculus import derivative
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import ONE, Term, make
from ..algebra.shapes import is_natural, linear_parts, powers, roots
from ..scope import of
from .antiderivatives import by_inspection
from .integrand import Integrand

_SIMPLER_SLOPE = having(Trait.LEVELS_OFF) - {"exp"} | {"log"}


def by_parts(integrand: Integrand) -> Theorem | None:
    """Differentiate a logarithm or a special function, perhaps plus a constant, and integrate what multiplies it."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    calls = {base: call for base in integrand.bases if (call := lone_call(integrand, base)) is not None}
    if len(calls) != 1 or not total.scope.shows(total.lo, "<", total.hi):
        return None
    ((base, call),) = calls.items()
    hard = base ** as_term(integrand.bases[base])
    if (easy := by_inspection(inside, inside.algebra.quotient(total.form, inside.form(hard)), x)) is None:
        return None
    if any(lone_call(integrand, other) for other in powers(inside, inside.form(easy), x).bases):
        return None  # the two would only change places
    for zero in roots(inside, call.args[0], x) if call.op == "log" else ():  # so that the product has a limit there
        if integrand.is_end(zero) and total.scope.holds(make("defined", there := substitute(easy, {x.name: zero}))):
            easy -= there
    rest = inside.normal(easy * derivative(hard, x.name))
    remainder = total.scope.deeper(2).evaluate(total.over(rest))
    whole = total.apply("improper-antiderivative", f=of(x, as_term(total.form) + rest), F=of(x, easy * hard))
    return total.combined([(ONE, whole), (-ONE, remainder)])


def lone_call(integrand: Integrand, base: Term) -> Term | None:
    """The function with a plainer derivative of which the base is a linear function, under a whole power."""
    if base.ops.isdisjoint(_SIMPLER_SLOPE) or not is_natural(integrand.bases.get(base, UNITY)):
        return None
    shapes = linear_parts(integrand.inside, integrand.inside.form(base), integrand.x).keys() - {UNITY}
    return call if len(shapes) == 1 and (call := as_term(shapes.pop())).op in _SIMPLER_SLOPE else None
