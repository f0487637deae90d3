"""An integrand as the integral of its slope in a new parameter, after which the two integrals change places."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations
from typing import NamedTuple

from ...functions import WAVES
from ...kernel.algebra import as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, replace
from ...syntax.terms import BINDERS, INFINITY, ONE, ZERO, Term, add, all_of, make, subterms, variable
from ..algebra.shapes import linear_parts, polynomial_of
from ..scope import Scope, first_of, for_all, of, right_side
from ..search import Stuck
from .integrand import Integrand
from .totals import Total

_INSERTED = variable("#parameter")  # one parameter within another seldom helps, and is slow


class _Family(NamedTuple):
    """The integrand is the member at one end of the parameter's range, and the member at the other is plainer."""

    member: Term
    lo: Term = ZERO
    hi: Term = ONE


def _families(integrand: Integrand, t: Term) -> Iterator[_Family]:
    inside, x, body = integrand.inside, integrand.x, as_term(integrand.total.form)
    calls = [call for call in dict.fromkeys(integrand.varying(body)) if call.op in ("atan", "log", *WAVES)]
    is_over_x = inside.shows(as_term(integrand.bases.get(x, inside.form(0))), "<", 0)
    for one, other in combinations(calls, 2) if is_over_x else ():  # as in Frullani's integral
        if one.op == other.op != "log" and x.name not in (ratio := inside.normal(one.args[0] / other.args[0])).free:
            yield _Family(replace(body, one, one.with_args([other.args[0] * (1 + t * (ratio - 1))])))
    for call in calls if len(calls) == 1 and integrand.bases.get(calls[0]) == inside.form(1) else ():
        if call.op == "atan" or call.op == "sin" and is_over_x:
            yield _Family(replace(body, call, call.with_args([t * call.args[0]])))
        elif call.op == "log" and len(parts := linear_parts(inside, inside.form(call.args[0].args[0]), x)) == 2:
            high, low = sorted(
                (as_term(c) * as_term(shape) for shape, c in parts.items()), key=lambda s: not s.free & x.free
            )
            scale = t**2 if polynomial_of(inside, inside.form(high / low), x, 2) else t  # so that no root of t arises
            yield _Family(replace(body, call, make("log", make("Abs", low + scale * high))))
    if is_over_x and (rate := _rate_of_decay(integrand)) is not None:
        yield _Family(body * make("exp", (rate - t) * x), rate, INFINITY)


def _rate_of_decay(integrand: Integrand) -> Term | None:
    """The a of a factor exp(-a*x), as it is written: the normal form may move others into it."""
    inside, body = integrand.inside, integrand.total.body
    for factor in _factors(body):
        rate = inside.normal(-factor.args[0] / integrand.x) if factor.op == "exp" else ZERO
        if integrand.x.name not in rate.free and inside.shows(rate, ">", 0):
            return rate
    return None


def _factors(term: Term) -> list[Term]:
    if term.op not in ("mul", "div", "neg"):
        return [term]
    return [factor for arg in term.args[: 1 if term.op == "div" else None] for factor in _factors(arg)]


def by_parameter(integrand: Integrand) -> Theorem | None:
    total, search = integrand.total, integrand.total.scope.search
    if total.scope.depth > 3 or _INSERTED in search.asking or total.body.ops & {"call", *BINDERS}:
        return None
    t = total.inside.fresh("t", total.binder)
    families = (family for family in _families(integrand, t) if search.allows_slow_work())
    with search.working_on(_INSERTED):
        return first_of(partial(_by_swapping, total, t, family) for family in families)


def _by_swapping(total: Total, t: Term, family: _Family) -> Theorem | None:
    """Tonelli's theorem needs one sign. A slope that is a wave has one after its amplitude is added."""
    between = all_of(make("<", family.lo, t), make("<", t, family.hi))
    both = total.inside.assuming(between)
    slope = both.normal(derivative(family.member, t.name))
    waves = [part for part in subterms(slope) if part.op in WAVES and total.x.name in part.free]
    amplitude = reduce(lambda term, wave: replace(term, wave, ONE), waves, slope)
    for floor in (ZERO, amplitude) if waves else (ZERO,):
        for way in (1, -1):
            signs = all_of(make(">=", way * (slope + floor), 0), make(">=", way * floor, 0))
            if both.holds(signs) or not waves and both.plausible(signs) and both.deeper(6).attempt(signs):
                parts = [(way, slope + floor), *[(-way, floor)] * (floor is not ZERO)]
                found = [(sign * ONE, _swapped(total, t, family, way * h)) for sign, h in parts]
                return _with_the_rest(total, [(-c if family.hi is INFINITY else c, part) for c, part in found])
    for constant in (base for base, _ in both.form(slope).powers if base.free <= total.binder.free):
        total.scope.decided(make(">=", constant, 0))
    return None


def _swapped(total: Total, t: Term, family: _Family, h: Term) -> Theorem:
    scope, (_, p, q) = total.scope.deeper(2), family
    between = all_of(make("<", p, t), make("<", t, q))
    across = _evaluated(scope.assuming(between), total.over(h), t)
    along = _evaluated(scope.assuming(total.range), make("Integral", h, p, q, name=t.name), total.x)
    lemmas = for_all(across, t, between), for_all(along, total.x, total.range)
    f, g = of(total.x, right_side(along)), of(t, right_side(across))
    return scope.apply(
        "tonelli", *lemmas, h=Lambda((total.x.name, t.name), h), f=f, g=g, lo=total.lo, hi=total.hi, p=p, q=q
    )


def _evaluated(scope: Scope, integral: Term, bound: Term) -> Theorem:
    """One formula must serve every value of the outer variable. It is found away from the exceptional ones."""
    try:
        return scope.evaluate(integral)
    except Undecided as question:
        if bound.name not in question.statement.free:
            raise
        if question.statement.op != "!=":
            raise Stuck(question.statement) from None
        value = scope.normal(right_side(_evaluated(scope.assuming(question.statement), integral, bound)))
        return scope.prove(make("==", integral, value))


def _with_the_rest(total: Total, parts: list[tuple[Term, Theorem]]) -> Theorem:
    rest = total.inside.normal(total.body - add(*(c * total.body_of(part) for c, part in parts)))
    return total.combined(
        [*parts, *([(ONE, total.scope.deeper(4).evaluate(total.over(rest)))] if rest is not ZERO else [])]
    )
