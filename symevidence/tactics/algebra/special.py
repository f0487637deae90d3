"""Methods for the special functions: undo an inverse function, match derivatives, or use the records' finer facts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from ...functions import CORNERED, FUNCTIONS, INCREASING, TRANSCENDENTAL
from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, as_term, atom
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.formulas import at_arguments, instance, parsed
from ...syntax.substitution import replace, substitute
from ...syntax.terms import BINDERS, RELATIONS, Term, add, all_of, conjuncts, make, subterms
from ..scope import Scope, first_of
from .facts import Instance, atoms, identities, last_resorts, proved, unfolded
from .inequalities import ORDERINGS, by_derivative, open_factors, oriented
from .shapes import linear_parts, polynomial_of

_DEEPEST = 3
_BOUNDED = {
    parsed(use.pattern).op
    for f in FUNCTIONS.values()
    for fact in f.facts.values()
    for use in fact.uses
    if use.last_resort
}


def by_records(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    if scope.depth > _DEEPEST or goal.ops & {"call", "oo", *BINDERS}:
        return None
    methods = (_by_definitions, _by_exceptions, partial(_by_last_resorts, facts=facts), _by_inverting, _by_equal_slopes)
    return first_of(partial(method, scope, goal) for method in methods)


def _by_definitions(scope: Scope, goal: Term) -> Theorem | None:
    """The methods for corners look for them as they are written."""
    if not any(FUNCTIONS[op].definition for op in goal.ops & CORNERED):
        return None
    return scope.glue(goal, scope.deeper().prove(unfolded(goal)))


def _by_exceptions(scope: Scope, goal: Term) -> None:
    """Ask for the case z == 0 apart, if a recurrence that divides by z gives the equation everywhere else."""
    for call in (t for t in subterms(goal) if t.op in FUNCTIONS and goal.op == "=="):
        conditions = (parsed(given) for _, given in FUNCTIONS[call.op].reductions)
        for case in dict.fromkeys(at_arguments(c, call) for c in conditions if c.op == "!="):
            if case.free and not scope.assuming(case).form(goal.args[0] - goal.args[1]).coefficient:
                scope.decided(case)


def _at_the_bound(scope: Scope, goal: Term, everything: Term) -> Iterator[Instance]:
    """To bound a variable, compare each increasing function of it with its value at the bound."""
    for x, bound in (goal.args, goal.args[::-1]) if goal.op in RELATIONS else ():
        if x.op == "variable" and x.name not in bound.free:
            terms = dict.fromkeys([*subterms(unfolded(everything)), *atoms(scope, everything)])
            for call in (t for t in terms if t.op in INCREASING and x.name in t.free):
                yield f"{call.op}-increasing", {"x": call.args[0], "y": substitute(call.args[0], {x.name: bound})}


def _by_last_resorts(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    everything = all_of(goal, *(fact.conclusion for fact in facts if fact.conclusion.size < 150))
    has_exponentials = any(t.op == "pow" and t.args[1].free for t in subterms(everything))
    if scope.depth > 1 or not (everything.ops & TRANSCENDENTAL or has_exponentials):
        return None
    choices = (
        _finer_facts(scope, goal)
        if goal.ops & TRANSCENDENTAL
        else [proved(scope, _at_the_bound(scope, goal, everything))]
    )
    return first_of(partial(scope.solve, goal, [*facts, *found], 300) for found in choices if found)


def _finer_facts(scope: Scope, goal: Term) -> Iterable[list[Theorem]]:
    groups = [found for group in last_resorts(scope, goal) if (found := proved(scope, group))]
    if goal.op == "==":
        return ([*found, *proved(scope, identities(scope, _stated(goal, found)))] for found in groups)
    if len({name for t in atoms(scope, goal) if t.op in TRANSCENDENTAL for name in t.args[-1].free}) > 1:
        return []
    parts = [kernel.conjunct(t, part) for found in groups for t in found for part in conjuncts(t.conclusion)]
    return [*([part] for part in parts if _is_alike(scope, goal, part.conclusion)), *groups]


def by_bounds(scope: Scope, goal: Term) -> Theorem | None:
    """Put a bound from the records in place of each special function in which the gap is linear."""
    larger, _, smaller = oriented(goal)
    if scope.depth > _DEEPEST or goal.ops & {"call", *BINDERS}:
        return None
    facts = [t for group in last_resorts(scope, goal) for t in proved(scope, group)]
    bounds = [kernel.conjunct(t, part) for t in facts for part in conjuncts(t.conclusion) if part.op in ORDERINGS]
    gap, y = scope.normal(larger - smaller), scope.fresh("y", goal)
    options = [
        [(b, less) for b in bounds if (less := _slack(scope, gap, call, b.conclusion, y))] for call in _special(gap)
    ]
    rests = (
        (make(">=", scope.normal(gap - add(*(less for _, less in chosen))), 0), [bound for bound, _ in chosen])
        for chosen in islice(product(*options), 40 * bool(options))
    )
    for rest, used in islice((pair for pair in rests if not _special(pair[0]) and scope.plausible(pair[0])), 2):
        with suppress(Rejected), scope.search.for_a_share(0.3):
            return scope.glue(goal, scope.deeper(2).prove(rest), *used)
    return None


def _special(term: Term) -> list[Term]:
    calls = [t for t in subterms(term) if t.free and t.op in _BOUNDED]
    return [log if (log := make("log", make("Abs", t))) in subterms(term) else t for t in calls]


def _slack(scope: Scope, gap: Term, call: Term, bound: Term, y: Term) -> Term | None:
    """The positive multiple of the bound's gap that holds the call as the goal's gap does."""
    above, _, below = oriented(bound)
    slack = scope.normal(above - below)
    lines = [polynomial_of(scope, scope.form(replace(term, call, y)), y, 1) for term in (gap, slack)]
    return (
        weight * slack if lines[0] and lines[1] and scope.shows(weight := lines[0][1] / lines[1][1], ">", 0) else None
    )


def _stated(goal: Term, theorems: list[Theorem]) -> Term:
    return all_of(goal, *(theorem.conclusion for theorem in theorems))


def _is_alike(scope: Scope, goal: Term, bound: Term) -> bool:
    """Whether their gaps have open factors of the same make, so that the other bounds would only hinder z3."""

    def makes(comparison: Term) -> set[tuple[int, frozenset[Term]]]:
        factors = open_factors(scope, comparison.args[0] - comparison.args[1])
        parts = {f: frozenset(t for t in subterms(f) if t.op in FUNCTIONS and t.free) for f in factors}
        return {(len(f.args), calls) for f, calls in parts.items() if f.ops & TRANSCENDENTAL}

    return goal.op in RELATIONS and not makes(goal).isdisjoint(makes(bound))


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
            ways = ["=="] if goal.op == "==" else ["<=", ">="] if goal.op in ("<=", ">=") else ["<", ">"]
            for relation in filter(scope.plausible, (make(way, call.args[0], undone) for way in ways)):
                deeper = scope.deeper(2)
                with suppress(Rejected):
                    back = deeper.apply(f"{call.op}-undoes", y=angle)
                    order = deeper.apply(f"{call.op}-increasing", x=call.args[0], y=undone)
                    return scope.glue(goal, back, order, deeper.prove(relation))
    return None


def _by_equal_slopes(scope: Scope, goal: Term) -> Theorem | None:
    """Two sides that agree at a point, and whose derivatives the normal form shows to be equal."""
    if goal.op != "==" or scope.depth > 1 or not goal.ops & TRANSCENDENTAL or not scope.search.allows_slow_work():
        return None
    for x in sorted(goal.free):
        with suppress(Rejected):
            if not scope.form(derivative(goal.args[0] - goal.args[1], x)).coefficient:
                sides = [by_derivative(scope.deeper(), make(way, *goal.args)) for way in ("<=", ">=")]
                return scope.glue(goal, *filter(None, sides))
    return None
