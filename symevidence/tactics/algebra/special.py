"""Methods that draw on the records of the special functions."""

from ...kernel.theorem import Theorem
from ...syntax.terms import Term
from ..scope import Scope


def by_records(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    return None
