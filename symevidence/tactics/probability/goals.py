"""Goals about expectations that their values alone do not settle."""

from ...kernel.theorem import Theorem
from ...syntax.terms import Term
from ..scope import Scope


def about_chance(scope: Scope, goal: Term) -> Theorem | None:
    return None
