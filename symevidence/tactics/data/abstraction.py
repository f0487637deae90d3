"""Proving a goal with a variable in place of each sum and each element, so that every method for numbers applies."""

from collections.abc import Iterable

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.substitution import canonical
from ...syntax.terms import CALCULUS, Term, make, subterms
from ..logic import in_case
from ..scope import Scope, Stuck


def _unknowns(statement: Term) -> list[Term]:
    if statement.op == "call" or statement.op in CALCULUS:
        return [statement]
    return [t for arg in statement.args for t in _unknowns(arg)]


def as_numbers(scope: Scope, goal: Term, definitions: Iterable[Theorem] = ()) -> Theorem:
    """The definitions come first among the facts, since the normal form reads each name's first equation."""

    def is_usable(statement: Term) -> bool:
        is_plain = all(t.op != "forall" for t in subterms(statement))
        return is_plain and all(scope.holds(make("defined", t)) for t in _unknowns(statement))

    if not is_usable(goal):
        raise Stuck(goal)
    facts = [t.conclusion for t in (*definitions, *scope.theorems) if t.conclusion.op != "defined"]
    facts = [fact for fact in dict.fromkeys(facts) if is_usable(fact) and not _is_idle(fact)]
    unknowns = dict.fromkeys(canonical(t) for statement in (goal, *facts) for t in _unknowns(statement))
    elements: dict[Term, Term] = {}  # x[n + 1] and x[1 + n] are one number
    for element in (t for t in unknowns if t.op == "call"):
        if (other := elements.setdefault(element.with_args(map(scope.normal, element.args)), element)) is not element:
            facts.insert(0, make("==", element, other))
    names = {t: scope.fresh(f"u{number}'", goal) for number, t in enumerate(unknowns)}

    def hidden(term: Term) -> Term:
        return names.get(canonical(term)) or term.with_args(map(hidden, term.args))

    theorem = in_case(Scope(scope.search, depth=1), *map(hidden, facts)).prove(hidden(goal))
    return scope.settle(kernel.instantiate(theorem, {name.name: t for t, name in names.items()}))


def _is_idle(fact: Term) -> bool:
    """An equation that only says that a sum has a value."""
    return fact.op == "==" and canonical(fact.args[1]) in (same := canonical(fact.args[0]), make("mul", 1, same))
