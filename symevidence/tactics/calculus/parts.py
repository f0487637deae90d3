"""Integration by parts, as the integral of a product's derivative less that of one of its terms."""

from collections.abc import Iterator
from functools import partial

from ...functions import TRANSCENDENTAL, WAVES, having
from ...functions.record import Trait
from ...kernel.algebra import UNITY, as_term
from ...kernel.calculus import derivative
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, ONE, Term, make
from ..algebra.shapes import is_natural, is_rational, linear_parts, powers, roots, slope
from ..scope import first_of, of
from .antiderivatives import Proposer, by_inspection, proposal
from .integrand import Integrand
from .waves import by_tangent

_SIMPLER_SLOPE = having(Trait.LEVELS_OFF) - {"exp"} | {"log", "asin"}


def by_parts(integrand: Integrand) -> Theorem | None:
    total = integrand.total
    if not total.scope.shows(total.lo, "<", total.hi):
        return None
    return first_of(partial(_differentiating, integrand, hard) for hard in _hard_factors(integrand))


def _hard_factors(integrand: Integrand) -> Iterator[Term]:
    """A logarithm or a special function; what stands over a power of x; x before a tangent; a wave before a bell."""
    inside, x, bases = integrand.inside, integrand.x, integrand.bases
    calls = [base for base in bases if lone_call(integrand, base) or _is_sum_of_logarithms(integrand, base)]
    if len(calls) == 1:
        yield calls[0] ** as_term(bases[calls[0]])
    elif not calls and x in bases and bases[x].is_number and integrand.total.scope.depth < 6:
        rest = as_term(inside.algebra.quotient(integrand.total.form, inside.form(x ** as_term(bases[x]))))
        if bases[x].coefficient <= -2 and integrand.singular == [x] and rest.ops & {"exp", *WAVES}:
            yield rest
        elif is_natural(bases[x]) and any(base.ops & {"exp", *WAVES} for base in integrand.singular):
            yield x ** as_term(bases[x])
        elif (
            is_natural(bases[x])
            and len(waves := [base for base in bases if base.op in WAVES]) == 1
            and integrand.vertex
        ):
            yield x ** (bases[x].coefficient - 1) * waves[0]


def _is_sum_of_logarithms(integrand: Integrand, base: Term) -> bool:
    if "log" not in base.ops or integrand.bases[base] != UNITY or base.ops & {"call", *BINDERS}:
        return False
    return is_rational(integrand.inside, slope(integrand.inside, base, integrand.x), integrand.x)


def _differentiating(integrand: Integrand, hard: Term) -> Theorem | None:
    total, inside, x = integrand.total, integrand.inside, integrand.x
    others = inside.algebra.quotient(total.form, inside.form(hard))
    methods: list[Proposer] = [by_inspection] if hard.ops & _SIMPLER_SLOPE else [by_inspection, by_tangent]
    if all(n < -1 or n > 0 for base, n in others.powers if x.name in base.free) and is_rational(inside, others, x):
        methods.append(proposal)  # with no simple pole, it may need no logarithm
    if (easy := next(filter(None, (method(inside, others, x) for method in methods)), None)) is None:
        return None
    calls = {call.op for other in powers(inside, inside.form(easy), x).bases if (call := lone_call(integrand, other))}
    if calls and hard.ops & _SIMPLER_SLOPE and (calls != {"log"} or hard.op not in ("atan", "asin")):
        return None  # the two would only change places
    for log in (part for part in integrand.varying(hard) if part.op == "log"):  # so that the product has a limit
        for zero in filter(integrand.is_end, roots(inside, log.args[0], x)):
            if total.scope.holds(make("defined", there := substitute(easy, {x.name: zero}))):
                easy -= there
    rest = inside.normal(easy * derivative(hard, x.name))
    both = as_term(total.form) + rest
    slope_is_both = total.throughout(make("==", make("Derivative", easy * hard, x, name=x.name), both))
    limits = total.apply("improper-antiderivative", slope_is_both, f=of(x, both), F=of(x, easy * hard))
    further = total.scope.deeper(1 if hard.ops.isdisjoint(TRANSCENDENTAL) else 2)
    return total.combined([(ONE, limits), (-ONE, further.evaluate(total.over(rest)))])


def lone_call(integrand: Integrand, base: Term) -> Term | None:
    """The function with a plainer derivative of which the base is a linear function, under a whole power."""
    if base.ops.isdisjoint(_SIMPLER_SLOPE) or not is_natural(integrand.bases.get(base, UNITY)):
        return None
    shapes = linear_parts(integrand.inside, integrand.inside.form(base), integrand.x).keys() - {UNITY}
    return call if len(shapes) == 1 and (call := as_term(shapes.pop())).op in _SIMPLER_SLOPE else None
