"""Methods for the special functions: undo an inverse function, match derivatives, or use the records' finer facts."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...functions import CORNERED, FUNCTIONS, INCREASING, TRANSCENDENTAL
from ...kernel.algebra import UNITY, as_term, atom
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.formulas import instance
from ...syntax.substitution import replace, substitute
from ...syntax.terms import BINDERS, RELATIONS, Term, all_of, make, subterms
from ..scope import Scope, first_of
from . import facts as function_facts
from .facts import Instance, atoms, proved, unfolded
from .inequalities import by_derivative
from .shapes import linear_parts

_DEEPEST = 3


def by_records(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    if scope.depth > _DEEPEST or goal.ops & {"call", "oo", *BINDERS}:
        return None
    methods = (_by_definitions, partial(_by_last_resorts, facts=facts), _by_inverting, _by_equal_slopes)
    return first_of(partial(method, scope, goal) for method in methods)


def _by_definitions(scope: Scope, goal: Term) -> Theorem | None:
    """The methods for corners look for them as they are written."""
    if not any(FUNCTIONS[op].definition for op in goal.ops & CORNERED):
        return None
    return scope.glue(goal, scope.deeper().prove(unfolded(goal)))


def _at_the_bound(goal: Term, everything: Term) -> Iterator[Instance]:
    """To bound a variable, compare each increasing function of it with its value at the bound."""
    for x, bound in (goal.args, goal.args[::-1]) if goal.op in RELATIONS else ():
        if x.op == "variable" and x.name not in bound.free:
            for call in (t for t in subterms(unfolded(everything)) if t.op in INCREASING and x.name in t.free):
                yield f"{call.op}-increasing", {"x": call.args[0], "y": substitute(call.args[0], {x.name: bound})}


def _by_last_resorts(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    everything = all_of(goal, *(fact.conclusion for fact in facts if fact.conclusion.size < 150))
    if scope.depth > 1 or not everything.ops & TRANSCENDENTAL:
        return None
    choices = [] if goal.ops & TRANSCENDENTAL else [proved(scope, _at_the_bound(goal, everything))]
    choices += [proved(scope, group) for group in function_facts.last_resorts(scope, goal)]
    for found in filter(None, choices):
        usual = [function_facts.identities(scope, all_of(goal, *(t.conclusion for t in found)))] * (goal.op == "==")
        with suppress(Rejected):
            return scope.solve(goal, [*facts, *found, *(t for more in usual for t in proved(scope, more))], 400)
    return None


def _by_inverting(scope: Scope, goal: Term) -> Theorem | None:
    """To compare asin(u) with an angle, compare u with its sine."""
    if goal.op not in RELATIONS:
        return None
    gap, y = scope.normal(goal.args[0] - goal.args[1]), scope.fresh("y", goal)
    for call in (t for t in atoms(scope, goal) if t.op in FUNCTIONS and FUNCTIONS[t.op].inverse):
        parts = linear_parts(scope, scope.form(replace(gap, call, y)), y)
        if parts.keys() <= {UNITY, atom(y)} and (slope := parts.get(atom(y))):
            angle = scope.normal(call - gap / as_term(slope))
            undone = instance(FUNCTIONS[call.op].inverse, make(call.op, angle))
            relations = (make(way, call.args[0], undone) for way in ("==", "<", ">", "<=", ">="))
            if (relation := next(filter(scope.plausible, relations), None)) and (goal.op == "==") == (relation.op == "=="):
                deeper = scope.deeper(2)
                with suppress(Rejected):
                    back = deeper.apply(f"{call.op}-undoes", y=angle)
                    order = deeper.apply(f"{call.op}-increasing", x=call.args[0], y=undone)
                    return scope.glue(goal, back, order, deeper.prove(relation))
    return None


def _by_equal_slopes(scope: Scope, goal: Term) -> Theorem | None:
    """Two sides that agree at a point and have the same derivative, in which some function has vanished."""
    if goal.op != "==" or scope.depth or not scope.search.patient:
        return None
    if not any(t.op in FUNCTIONS and FUNCTIONS[t.op].inverse and t.free for t in atoms(scope, goal)):
        return None
    sides = [by_derivative(scope.deeper(), make(way, *goal.args)) for way in ("<=", ">=")]
    return scope.glue(goal, *filter(None, sides))
