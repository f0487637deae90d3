"""The theorem that a prior made of named distributions has mass 1."""

from functools import cache

from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..laws import LAWS
from ..syntax.members import Member
from ..syntax.terms import TRUE, Term, make, variable
from ..tactics.calculus.totals import Total
from ..tactics.prover import open_scope
from ..tactics.scope import Scope

_SECONDS = 20.0


@cache
def _of_family(family: str) -> Theorem:
    member, x = Member(family, {keyword: variable(keyword) for keyword in LAWS[family].keywords}), variable("x")
    whole = make("Integral", member.part("density", x), member.part("lower"), member.part("upper"), name=x.name)
    return open_scope([member.part("conditions")], _SECONDS).prove(make("==", whole, 1))


def _of_member(scope: Scope, member: Member) -> Theorem:
    return scope.settle(kernel.instantiate(_of_family(member.family), member.parameters))


def _widened(total: Total, member: Member) -> Theorem:
    """The mass of a member over a range that holds its support."""
    scope, x, own = total.scope, total.x, _of_member(total.scope, member)
    low, high = member.part("lower"), member.part("upper")
    if (low, high) == (total.lo, total.hi):
        return own
    body = make("Piecewise", member.part("density", x), member.inside(x), 0, TRUE)
    theorem = Total(scope, total.over(body, low, high)).like(own)
    if low is not total.lo:
        theorem = Total(scope, total.over(body, hi=high)).apply("integral-split", theorem, c=low)
    return theorem if high is total.hi else Total(scope, total.over(body)).apply("integral-split", theorem, c=high)


def has_mass_one(scope: Scope, whole: Term, components: list[tuple[Term, Member]]) -> bool:
    total, claim = Total(scope, whole), make("==", whole, 1)
    if len(components) == 1 and kernel.establishes(_of_member(scope, components[0][1]), claim, scope.given):
        return True
    value = total.combined((weight, _widened(total, member)) for weight, member in components)
    return kernel.establishes(scope.glue(claim, value), claim, scope.given)
