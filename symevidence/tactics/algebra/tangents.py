"""Inequalities in several variables: bound each summand by its tangent where the gap is least, and add."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...functions import FUNCTIONS
from ...kernel import theorem as kernel
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, ZERO, Term, add, all_of, make, subterms, variable
from ..points import Sampler, truth_at
from ..scope import Scope, first, negation
from ..search import Stuck
from .inequalities import ORDERINGS, oriented
from .shapes import roots
from .stationary import stationary_points

Values = dict[str, Term]
Scale = Callable[[Term], Term]
# A constraint on the sum of squares, or on the product, is linear on another scale.
_SCALES: tuple[Scale, ...] = (lambda x: x, lambda x: x**2, lambda x: make("log", x))
_MOST_VARIABLES, _LARGEST = 8, 250


def suits_tangents(goal: Term) -> bool:
    if goal.op not in ORDERINGS or goal.ops & {"call", "oo", "floor", "Piecewise", *BINDERS} or goal.size > _LARGEST:
        return False
    parts: Values = {}
    for side in goal.args:
        _skeleton(side, parts)
    curved = {part.free for part in parts.values() if part.ops & {"div", "pow", "sqrt", *FUNCTIONS}}
    return 2 <= len(goal.free) <= _MOST_VARIABLES and len(curved) > 1


def _skeleton(term: Term, parts: Values) -> Term:
    """The term as a sum, with a new variable for each summand. The summands go into `parts`."""
    if term.op == "number":
        return term
    if term.op in ("add", "neg") or term.op == "div" and term.args[1].op == "number":
        return term.with_args(_skeleton(arg, parts) for arg in term.args)
    if term.op == "mul" and sum(arg.op != "number" for arg in term.args) == 1:
        return term.with_args(_skeleton(arg, parts) for arg in term.args)
    parts[name := f"#part{len(parts)}"] = term
    return variable(name)


def by_tangents(scope: Scope, goal: Term) -> Theorem | None:
    if not suits_tangents(goal) or not scope.plausible(goal):
        return None
    larger, _, smaller = oriented(goal)
    for centre in stationary_points(scope, larger - smaller):
        if truth_at(substitute(goal, centre), {}) == "false":
            suspect = {name: value.number for name, value in centre.items() if value.op == "number"}
            failing = all_of(*scope.given, negation(goal))
            if failing.free <= suspect.keys() and truth_at(failing, suspect) == "true":
                scope.search.suspects.append(suspect)
                raise Stuck(goal)
            continue
        for scale in _SCALES if any(len(h.free) > 1 and _is_curved(h) for h in scope.given) else _SCALES[:1]:
            with suppress(Rejected), scope.search.for_a_share(0.3):
                if theorem := _at(scope, goal, centre, scale):
                    return theorem
    return None


def _is_curved(hypothesis: Term) -> bool:
    return any(t.op == "pow" or t.op == "mul" and len(t.free) > 1 for t in subterms(hypothesis))


def _at(scope: Scope, goal: Term, centre: Values, scale: Scale) -> Theorem | None:
    parts: Values = {}
    outline = goal.with_args(_skeleton(side, parts) for side in goal.args)
    larger, relation, smaller = oriented(outline)
    empty, gap = Scope(scope.search), larger - smaller
    groups = defaultdict(list)
    for name, part in parts.items():
        groups[part.free].append(empty.normal(derivative(gap, name)) * variable(name))
    steps, bounds = [], [substitute(gap, dict.fromkeys(parts, ZERO))]
    for names, members in groups.items():
        near, term = _within_bounds(scope, names), substitute(add(*members), parts)
        bounds.append(_bound(near, term, centre, scale))
        parts[name := f"#bound{len(bounds)}"] = bounds[-1]
        steps.append((near, make(">=", add(*members), variable(name)), bounds[-1] is not term))
    rest = make(relation, add(bounds[0], *(step.args[1] for _, step, _ in steps)), 0)
    if not any(is_new for *_, is_new in steps) or not _seems_true(scope, substitute(rest, parts)):
        return None
    plainer = substitute(rest, parts)
    ways = (partial(scope.solve, plainer, scope.related(plainer), 150, normalise=way) for way in (False, True))
    lemmas = [first(*ways, otherwise=goal), *(near.deeper(2).prove(substitute(step, parts)) for near, step, _ in steps)]
    lemmas += [Scope(scope.search).solve(make("defined", part), lemmas, normalise=False) for part in parts.values()]
    # The summands stay hidden from z3, or it would lose itself in them again.
    total = empty.solve(outline, map(kernel.assume, (rest, *(step for _, step, _ in steps))), normalise=False)
    return scope.settle(kernel.instantiate(total, parts), *map(scope.settle, lemmas))


def _within_bounds(scope: Scope, names: frozenset[str]) -> Scope:
    """A scope that knows of these variables alone: their own hypotheses, and the ceilings that the others imply."""
    given = [h for h in scope.given if h.free <= names and h.op != "==" and h.ops.isdisjoint(BINDERS)]
    empty = Scope(scope.search)
    for constraint in (h for h in scope.given if len(h.free) > 1 and h.op in ("==", *ORDERINGS)):
        for x in map(variable, sorted(names & constraint.free)):
            alone = substitute(constraint.args[0] - constraint.args[1], dict.fromkeys(constraint.free - {x.name}, ZERO))
            with suppress(Rejected):
                ceilings = (make(way, x, root) for root in roots(empty, alone, x) for way in ("<", "<="))
                given += [ceiling for ceiling in ceilings if scope.holds(ceiling)][:1]
    return empty.assuming(*given)


def _seems_true(scope: Scope, statement: Term) -> bool:
    points = Sampler(scope.given, statement.free).points(count=20, tries=30)
    return all(truth_at(statement, point) in ("true", "unsure") for point in points)


def _bound(near: Scope, term: Term, centre: Values, scale: Scale) -> Term:
    """A tangent that seems to lie below the term, or else the term."""
    for tangent in _tangents(near, term, centre, scale):
        if _seems_true(near, make(">=", term, tangent)):
            return tangent
    return term


def _tangents(near: Scope, term: Term, centre: Values, scale: Scale) -> Iterator[Term]:
    """In all its variables, and then in each by itself."""
    names = sorted(term.free)
    if not any(derivative(term, name).free for name in names):
        return
    for moving in (names, *([name] for name in names if names[1:] and name in derivative(term, name).free)):
        at = {name: centre[name] for name in moving}
        with suppress(Rejected):
            slopes = (derivative(term, name) / derivative(scale(variable(name)), name) for name in moving)
            rises = (scale(variable(name)) - near.normal(scale(at[name])) for name in moving)
            weights = (near.normal(substitute(slope, at)) for slope in slopes)
            yield add(near.normal(substitute(term, at)), *(w * rise for w, rise in zip(weights, rises, strict=True)))
