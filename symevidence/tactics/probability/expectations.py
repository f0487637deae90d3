"""Evaluating an expectation."""

from ...kernel.theorem import Theorem
from ...syntax.terms import Term, make
from ..scope import Scope, Stuck


def expect(scope: Scope, average: Term) -> Theorem:
    raise Stuck(make("defined", average))
