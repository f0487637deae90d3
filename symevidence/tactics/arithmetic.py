"""Goals about numbers alone: z3, the facts of the functions, and then the methods that suit the goal."""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial

from ..functions import TRANSCENDENTAL, WAVES
from ..kernel.calculus import domain
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.terms import BINDERS, FALSE, RELATIONS, Term, all_of, any_of, infinite, linked, make, subterms, variable
from .algebra import angles, facts as function_facts, inequalities, special, univariate
from .algebra.equations import by_combining, by_solving
from .algebra.generalising import by_generalising
from .algebra.tangents import by_tangents, suits_tangents
from .algebra.zeros import by_excluding
from .calculus.convergence import by_convergence
from .calculus.values import by_values_of_constants, has_radical_values
from .evaluators import EVALUATORS
from .induction import by_induction, by_whole_steps
from .logic import binders_in, by_cases
from .scope import Attempt, Scope, first, first_of, negation
from .search import Stuck

Method = Callable[[Scope, Term], Theorem | None]
_LAST_Z3_SHARE, _AFTER_Z3_SHARE = 0.2, 0.1  # of the time that is left
_TIMED_OUT, _WORTH_WAITING = 0.7, 2  # seconds
_BEYOND_POLYNOMIALS = TRANSCENDENTAL | {"pow"}


def _is_algebraic(goal: Term) -> bool:
    powers = (t.args[1] for t in subterms(goal) if t.op == "pow")
    return goal.ops.isdisjoint({"call", *BINDERS, *TRANSCENDENTAL - {"sqrt"}}) and not any(n.free for n in powers)


def before_z3(scope: Scope, goal: Term) -> Theorem | None:
    """For the goals on which the kernel's quick check would only wait for z3 to give up."""
    for method in _early_methods(scope, goal):
        with suppress(Rejected):
            if theorem := method(scope, goal):
                return theorem
    return None


def _early_methods(scope: Scope, goal: Term) -> Iterator[Method]:
    if goal.op in inequalities.ORDERINGS and inequalities.has_high_powers(goal):
        yield inequalities.by_logarithms
    if has_radical_values(goal):
        yield by_values_of_constants
    if scope.depth:
        return
    stated = {t for h in scope.given if h.op == "==" for t in subterms(h) if t.op == "tan"}
    if stated and goal.op == "==" and any(t.op == "tan" and t not in stated for t in subterms(goal)):
        yield angles.by_expanding
    if len(goal.free) > 2 and _is_algebraic(goal):
        yield by_generalising
        if suits_tangents(goal):  # z3 is quick on these or else hopeless
            yield lambda scope, goal: scope.solve(goal, scope.related(goal), 60, normalise=False)
            yield by_tangents


def decided(scope: Scope, goal: Term) -> Theorem:
    """By the kernel's own quick check. If z3 times out in it, the search remembers."""
    if _is_too_hard(scope, goal):
        raise Stuck(goal)
    start = time.monotonic()
    try:
        return scope.facts.decide(goal)
    except Rejected:
        if time.monotonic() - start > _TIMED_OUT and _is_algebraic(goal):
            scope.search.too_hard.add((goal, scope.facts))
        raise


def _is_too_hard(scope: Scope, goal: Term) -> bool:
    return (goal, scope.facts) in scope.search.too_hard


def by_arithmetic(scope: Scope, goal: Term) -> Theorem:
    """For a goal whose binders, if it has any left, are to be treated as unknown numbers."""
    with suppress(Rejected):
        return decided(scope, goal)
    if not scope.plausible(goal):
        raise Stuck(goal)
    facts = _connected_facts(scope, goal)
    if goal.op in RELATIONS and "call" in goal.ops and any(b.op == "Sum" for b in binders_in(goal)):
        return _by_z3(scope, goal, facts)  # the caller goes on to compare the terms
    by_z3 = [partial(method, scope, goal, facts) for method in (_by_z3, _by_lemmas)]
    exact = [partial(method, scope, goal) for method in (angles.by_expanding, by_values_of_constants, by_combining)]
    parts = partial(by_connectives, scope, goal)
    methods: list[Attempt] = [*exact, *by_z3, parts] if goal.op == "==" else [*by_z3, parts, *exact]
    methods.append(partial(_by_further_methods, scope, goal, facts))
    last_try = scope.search.seconds_left * _LAST_Z3_SHARE
    # On a polynomial z3 may just have missed its limit. With roots and quotients, a little more time seldom helps.
    is_hopeless = _is_too_hard(scope, goal) and goal.ops & {"div", "sqrt"} and last_try < _WORTH_WAITING
    if scope.depth == 0 and not is_hopeless and scope.search.allows_slow_work():
        methods.append(partial(scope.solve, goal, facts, int(last_try * 1000)))
    try:
        return first(*methods, otherwise=goal)
    except Stuck:
        raise Stuck(_open_part(scope, goal)) from None


def _by_further_methods(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    """Where z3 has timed out, most of them would only put much the same problem to it again."""
    with scope.search.for_a_share(_AFTER_Z3_SHARE) if _is_too_hard(scope, goal) else nullcontext():
        return first_of(partial(method, scope, goal) for method in list(_further_methods(scope, goal, facts)))


def _further_methods(scope: Scope, goal: Term, facts: list[Theorem]) -> Iterator[Method]:
    """Those that suit the goal, quickest first."""
    is_ordering, is_transcendental = goal.op in inequalities.ORDERINGS, bool(goal.ops & _BEYOND_POLYNOMIALS)
    if goal.op == "integer":
        yield from (by_whole_steps, by_induction)
    if is_ordering and "Abs" in goal.ops and goal.ops & WAVES:
        yield by_induction  # before cases on the signs, which would not last from one step to the next
    if is_ordering and binders_in(goal):
        yield inequalities.by_subtraction
    if is_transcendental:
        yield inequalities.by_subdivision
    if is_ordering:
        yield from (inequalities.by_extremes, inequalities.by_both_signs, univariate.by_pieces)
    yield from (by_solving, by_excluding, _by_switches, partial(special.by_records, facts=facts))
    if is_ordering and is_transcendental and not any(map(infinite, goal.args)) and scope.search.allows_slow_work():
        yield from (inequalities.by_logarithms, special.by_bounds)
        if len(goal.free) < 3 or not _is_too_hard(scope, goal):  # or these would begin by asking z3 for the gap's sign
            yield from (inequalities.by_factors, by_induction, inequalities.by_derivative)
    is_new = len(goal.free) < 3 or not _is_algebraic(goal)  # the others came before z3
    if scope.depth == 0 and is_new and suits_tangents(goal) and scope.search.allows_slow_work():
        yield by_tangents
    if goal.op == "==" and "binomial" in goal.ops and scope.search.allows_slow_work():
        yield by_induction
    yield from (by_convergence, _by_evaluating_facts)


def _open_part(scope: Scope, goal: Term) -> Term:
    """The goal, or the side condition that keeps it from having a value."""
    for term in reversed(subterms(goal)):
        if (
            not term.is_statement
            and term.op not in (*BINDERS, "oo")
            and "Piecewise" not in goal.ops
            and not scope.holds(domain(term))
        ):
            return domain(term)
    return goal


def _connected_facts(scope: Scope, goal: Term) -> list[Theorem]:
    usable = [t for t in scope.theorems if t.conclusion.op != "forall" or "forall" in goal.ops]
    names = linked(goal.free or scope.names, [t.conclusion for t in usable])
    return [t for t in usable if t.conclusion.free <= names]


def _by_z3(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem:
    attempts: list[Attempt] = [
        partial(scope.solve, goal, facts, 300, normalise=False),
    ]
    if not _is_too_hard(scope, goal) or set(facts) != set(scope.related(goal)):
        attempts.append(partial(scope.solve, goal, facts, 600))
    if "floor" in goal.ops:
        attempts.append(lambda: scope.solve(goal, [*facts, *function_facts.floors(scope, goal)], 600))
    if any(t.ops & {"integer", "floor"} for t in (goal, *(fact.conclusion for fact in facts))):
        attempts.append(partial(scope.solve, goal, facts, 300, integers=True))
    return first(*attempts, otherwise=goal)


def _by_lemmas(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem | None:
    everything = all_of(goal, *(fact.conclusion for fact in facts if fact.conclusion.size < 150))
    if not everything.ops & _BEYOND_POLYNOMIALS:
        return None
    kinds = [
        (function_facts.identities, everything),
        (function_facts.order, goal),
        (function_facts.order, everything),
        (function_facts.bounds, everything),
    ]
    tried: list[list[Term]] = [[]]
    for kind, statement in kinds:
        found = function_facts.proved(scope, kind(scope, statement))
        if [lemma.conclusion for lemma in found] not in tried:
            tried.append([lemma.conclusion for lemma in found])
            for normalise in (False, True) if "pow" in goal.ops and kind is function_facts.order else (True,):
                with suppress(Rejected):
                    return scope.solve(goal, [*facts, *found], 500, normalise=normalise)
    return None


def by_connectives(scope: Scope, goal: Term) -> Theorem | None:
    """Reduce the goal to simpler ones about its parts."""
    op, args = goal.op, goal.args
    if op in ("implies", "iff"):
        ways = [args, args[::-1]] if op == "iff" else [args]
        return scope.glue(
            goal, *(scope.prove(step) for a, b in ways for step in (make("when", a, b), make("defined", a)))
        )
    if op == "or":
        alone = (
            partial(lambda part: scope.glue(goal, scope.deeper().prove(part)), part)
            for part in args
            if scope.plausible(part)
        )
        return first(
            *alone,
            lambda: scope.glue(goal, scope.deeper().prove(make("implies", negation(args[0]), any_of(*args[1:])))),
            otherwise=goal,
        )
    if op == "not" and args[0].op in (*RELATIONS, "not"):
        return scope.glue(goal, scope.prove(negation(args[0])))
    if op == "not" and args[0].op in ("and", "or"):
        return scope.glue(goal, scope.prove((any_of if args[0].op == "and" else all_of)(*map(negation, args[0].args))))
    if op == "not" and args[0].op == "forall":
        return scope.glue(goal, scope.prove(make("when", args[0], FALSE)))
    if op == "!=":
        orders = [make(way, *args) for way in "<>" if scope.plausible(make(way, *args))]
        return scope.glue(goal, scope.prove(orders[0])) if len(orders) == 1 else None
    return None


def _by_switches(scope: Scope, goal: Term) -> Theorem | None:
    """Split where a formula changes: a branch, an absolute value, a base that may vanish, a bounded integer."""
    if scope.depth > 8:
        return None
    for term in reversed(function_facts.atoms(scope, goal)):
        if term.op == "Piecewise":
            for case in term.args[1::2]:
                if scope.decided(case):
                    break
        elif term.op == "Abs" and not scope.shows(term.args[0], "<=", 0):
            scope.decided(make(">=", term.args[0], 0))
        elif term.op in ("Max", "Min") and len(term.args) <= 3:
            scope.decided(make(">=", scope.normal(term.args[0] - term.args[1]), 0))
        elif term.op == "pow" and term.args[1].free:
            if scope.decided(make("!=", term.args[0], 0)):
                scope.decided(make(">", term.args[0], 0))
            else:
                scope.decided(make("==", term.args[1], 0))
        elif term.op == "binomial":
            for edge in (term.args[1], term.args[0] - term.args[1]):
                scope.decided(make(">=", edge, 0))
    for n in map(variable, sorted(goal.free)):
        if scope.holds(make("integer", n)) and not scope.form(n).is_number:
            values = sorted({int(point[n.name]) for point in scope.sample(goal)})
            if (
                values
                and values[-1] - values[0] < 12
                and scope.holds(all_of(make(">=", n, values[0]), make("<=", n, values[-1])))
            ):
                cases = [make("==", n, value) for value in range(values[0], values[-1] + 1)]
                return by_cases(scope, cases, lambda case: case.prove(goal))
    return None


def _by_evaluating_facts(scope: Scope, goal: Term) -> Theorem | None:
    """A hypothesis may hold an integral or a derivative whose value is what matters."""
    binders = dict.fromkeys(b for hypothesis in scope.given for b in binders_in(hypothesis) if "call" not in b.ops)
    equations = []
    if scope.depth < 2:
        for binder in binders:
            with suppress(Rejected):
                equations.append(EVALUATORS[binder.op](scope.deeper(2), binder))
    known = scope.knowing(*equations)
    return None if known is scope else known.deeper(2).prove(goal)
