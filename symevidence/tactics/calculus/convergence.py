"""Statements that turn on whether an integral or a sum converges."""

from contextlib import suppress

from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.conventions import may_diverge
from ...syntax.terms import RELATIONS, Term, infinite, subterms
from ..logic import binders_in, in_case
from ..scope import Scope
from ..search import Stuck
from .comparison import exists
from .nonexistence import has_no_value


def _is_question(term: Term) -> bool:
    return term.op == "defined" and term.args[0].op in ("Integral", "Sum")


def _settled(scope: Scope, total: Term) -> Theorem:
    """That the total has a value, or that it has none. Where that depends on a parameter, ask for a case split."""
    with scope.search.patiently(False), suppress(Stuck):
        return has_no_value(scope, total)
    try:
        return scope.evaluate(total)
    except Stuck as complaint:
        with suppress(Rejected):
            return exists(scope, total)
        condition = complaint.goal
        if condition.op in RELATIONS and condition.free and condition.free <= total.free and not binders_in(condition):
            scope.decided(condition)
    return has_no_value(scope, total)


def _questions(scope: Scope, goal: Term) -> list[Term]:
    """The totals whose existence is denied somewhere, with their companions, or is what a hypothesis says."""
    parts = [part for statement in (goal, *scope.given) for part in subterms(statement) if "call" not in part.ops]
    if any(part.op == "not" and _is_question(part.args[0]) for part in parts):
        return list(dict.fromkeys(part.args[0] for part in parts if _is_question(part)))
    finite = (h for h in scope.given if _is_question(h) or h.op in ("<", ">") and any(map(infinite, h.args)))
    return [] if scope.depth > 3 or binders_in(goal) else [t for h in finite for t in may_diverge(h) if t in parts]


def by_convergence(scope: Scope, goal: Term) -> Theorem | None:
    lemmas: list[Theorem] = []
    for total in _questions(scope, goal):
        plain = in_case(Scope(scope.search), *(h for h in scope.given if not may_diverge(h)))
        try:
            lemmas.append(_settled(plain, total))
        except Undecided:
            raise
        except Rejected:
            continue
        with suppress(Rejected):
            return scope.solve(goal, [*scope.theorems, *lemmas], 300, normalise=False)
    known = scope.knowing(*lemmas)
    return None if known is scope else known.glue(goal, *known.theorems)
