"""The theorem that a prior made of named distributions has mass 1."""

from ..derivation.result import look_up
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.members import Member
from ..syntax.terms import TRUE, Term, make
from ..tactics.calculus.totals import Total
from ..tactics.scope import Scope
from .priors import covers


def law_result(member: Member, kind: str) -> str:
    """The id of one of the results that are derived from a law's record."""
    return f"law.{member.family.lower()}.{kind}"


def _of_member(scope: Scope, member: Member) -> Theorem:
    if (theorem := look_up(law_result(member, "mass")).checked()[1]) is None:
        raise Rejected(f"the mass of the {member.family} law is not proved")
    return scope.settle(kernel.instantiate(theorem, member.parameters))


def _widened(total: Total, member: Member) -> Theorem:
    """The mass of a member over a range that holds its support."""
    scope, x, own = total.scope, total.x, _of_member(total.scope, member)
    low, high = member.part("lower"), member.part("upper")
    if (low, high) == (total.lo, total.hi):
        return own
    body = make("Piecewise", member.part("density", x), covers(member, x), 0, TRUE)
    if member.law.is_discrete:
        return scope.evaluate(total.over(body))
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
