"""Proving a goal with a variable in place of each sum and each element, so that every method for numbers applies."""

from collections.abc import Iterable
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.substitution import canonical
from ...syntax.terms import CALCULUS, Term, all_of, conjuncts, make, subterms
from ..logic import in_case, restored
from ..scope import Scope
from ..search import Search, Stuck


def _unknowns(statement: Term) -> list[Term]:
    if statement.op == "call" or statement.op in CALCULUS:
        return [statement]
    return [t for arg in statement.args for t in _unknowns(arg)]


def as_numbers(scope: Scope, goal: Term, definitions: Iterable[Theorem] = ()) -> Theorem:
    """The definitions give some sums in terms of others, and come before any other equation for them."""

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

    condition = all_of(*map(hidden, facts))
    equations = _definitions(conjuncts(condition), {name.name for name in names.values()})
    theorem = restored(make("when", condition, hidden(goal)), equations, partial(_granting, scope.search))
    theorem = kernel.undischarge(theorem)
    meanings = {name.name: t for t, name in names.items()}
    return scope.settle(kernel.instantiate(theorem, meanings))


def _definitions(facts: list[Term], unknowns: set[str]) -> list[Theorem]:
    """Equations that remove a name each, in an order in which none brings a name back."""
    chosen: dict[str, Term] = {}
    needs: dict[str, frozenset[str]] = {}
    for fact in facts:
        if fact.op == "==" and fact.args[0].op == "variable" and fact.free & unknowns:
            name, value = fact.args[0].name, fact.args[1]
            needed = value.free.union(*(needs.get(other, ()) for other in value.free))
            if name not in chosen and name not in needed:
                needs = {other: old | needed if name in old else old for other, old in needs.items()}
                chosen[name], needs[name] = fact, needed
    return [kernel.assume(chosen[name]) for name in sorted(chosen, key=lambda name: -len(needs[name]))]


def _granting(search: Search, statement: Term) -> Theorem:
    condition, goal = statement.args
    repeats = [fact for fact in conjuncts(condition) if fact.op == "==" and fact.args[0] is fact.args[1]]
    scope = in_case(Scope(search, depth=1), *(fact for fact in conjuncts(condition) if fact not in repeats))
    scope = scope.assuming(*(fact for fact in repeats if not scope.holds(make("defined", fact.args[0]))))
    return kernel.discharge(scope.prove(goal), condition)


def _is_idle(fact: Term) -> bool:
    """An equation that only says that a sum has a value."""
    return fact.op == "==" and canonical(fact.args[1]) in (same := canonical(fact.args[0]), make("mul", 1, same))
