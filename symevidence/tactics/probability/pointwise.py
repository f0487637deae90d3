"""Claims at one seed. Its draws and expectations are just numbers there, so the methods for numbers apply."""

from ...kernel import theorem as kernel
from ...kernel.calculus import domain
from ...kernel.context import evaluated_in
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES
from ...syntax.substitution import canonical, fresh
from ...syntax.terms import BINDERS, TRUE, Term, make, variable
from ..logic import in_case
from ..scope import Scope


def where_defined(scope: Scope, term: Term) -> Scope:
    """The scope, with what the term needs to have a value."""
    if scope.holds(has_value := make("defined", term)):
        return scope
    scope = scope.assuming(has_value)
    needs = sorted({domain(part) for part in evaluated_in(has_value)} - {TRUE}, key=lambda need: need.digest)
    return scope.knowing(*(scope.glue(need, kernel.assume(has_value)) for need in needs if not scope.holds(need)))


def at_a_seed(scope: Scope, goal: Term, quickly: bool = False) -> Theorem:
    try:
        return scope.facts.decide(goal)
    except Rejected:
        if quickly:
            raise
    return _about_numbers(scope, goal)


def _about_numbers(scope: Scope, goal: Term) -> Theorem:
    """Prove the goal with a variable for each call and each expectation, from the facts about those."""
    names: dict[Term, Term] = {}
    meanings: dict[str, Term] = {}

    def abstracted(term: Term, is_growing: bool) -> Term:
        if term.op not in ("call", *AVERAGES):
            return term if term.op in BINDERS else term.with_args(abstracted(arg, is_growing) for arg in term.args)
        if is_growing and canonical(term) not in names and scope.holds(make("defined", term)):
            names[canonical(term)] = x = variable(fresh(f"x{len(names)}", scope.names | goal.free))
            meanings[x.name] = term
        return names.get(canonical(term), term)

    plain = abstracted(goal, True)
    if not plain.ops.isdisjoint({"call", *AVERAGES}):
        return scope.deeper(2 - scope.depth).prove(goal)
    facts = (abstracted(t.conclusion, False) for t in scope.theorems)
    kept = (f for f in facts if f.ops.isdisjoint({"call", *BINDERS}) and f.op != "defined")
    numbers = in_case(Scope(scope.search), *kept)
    return scope.settle(kernel.instantiate(numbers.prove(plain), meanings))
