"""The search for a proof: take the goal apart, evaluate its binders, then try the cheap methods first."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from ..functions import TRANSCENDENTAL
from ..kernel import theorem as kernel
from ..kernel.calculus import domain
from ..kernel.errors import Rejected, Undecided
from ..kernel.theorem import Theorem
from ..syntax.binders import AVERAGES, DISCRETE, RANGED
from ..syntax.substitution import body_at, canonical
from ..syntax.terms import BINDERS, FALSE, RELATIONS, Term, all_of, any_of, infinite, make, subterms, variable
from .algebra import angles, facts as function_facts, inequalities, special, univariate
from .algebra.applying import with_lemmas
from .algebra.equations import by_combining, by_solving
from .calculus import comparison
from .calculus.convergence import by_convergence
from .calculus.enclosures import enclosure
from .calculus.integrals import integrate
from .calculus.limits import differentiate, take_limit
from .calculus.products import multiply_out
from .calculus.sums import summate
from .calculus.totals import stated_value
from .calculus.under_sums import under_sums
from .calculus.values import by_values_of_constants
from .data import goals as data
from .data.study import restated
from .logic import binders_in, by_cases, changes, in_case, reduced, restored, split, with_instances, with_signs_of_sums
from .points import ball_at
from .probability.expectations import expect
from .probability.goals import about_chance
from .scope import Attempt, Scope, Search, Stuck, first, negation

_DEEPEST = 14
_BEYOND_POLYNOMIALS = TRANSCENDENTAL | {"pow"}


def _slope(scope: Scope, derivative: Term) -> Theorem:
    """A sum without data may have a closed form, which is better differentiated."""
    methods = (under_sums, differentiate) if "call" in derivative.ops else (differentiate, under_sums)
    return first(*(partial(method, scope, derivative) for method in methods), otherwise=make("defined", derivative))


_EVALUATORS = {
    "Integral": integrate,
    "Sum": summate,
    "Product": multiply_out,
    "Limit": take_limit,
    "Derivative": _slope,
    **dict.fromkeys(AVERAGES, expect),
}


def open_scope(given: list[Term], seconds: float) -> Scope:
    return in_case(Scope(Search(_prove, _evaluate, time.monotonic() + seconds)), *given)


def _evaluate(scope: Scope, binder: Term) -> Theorem:
    if binder.op not in _EVALUATORS:
        raise Stuck(make("defined", binder))
    return stated_value(scope, binder) or _EVALUATORS[binder.op](scope, binder)


def _prove(scope: Scope, goal: Term, studies_data: bool = True) -> Theorem:
    if goal.op == "and":
        return kernel.conjoin(*map(scope.prove, goal.args))
    try:
        if goal.ops & AVERAGES and (theorem := about_chance(scope, goal)):
            return theorem
    except Undecided as question:
        return _after_asking(scope, question.statement, goal)
    if goal.op == "forall":
        x = scope.fresh(goal.name, goal)
        return kernel.generalise(scope.prove(body_at(goal, x)), x.name)
    if goal.op == "when":
        return kernel.discharge(in_case(scope, goal.args[0]).prove(goal.args[1]), goal.args[0])
    if goal.op == "or" and goal.args[1:] == (negation(goal.args[0]),) and scope.holds(make("defined", goal.args[0])):
        return scope.facts.decide(goal)
    if goal.op in inequalities.ORDERINGS and inequalities.has_high_powers(goal) and not binders_in(goal):
        with suppress(Rejected):  # before z3 meets them
            if theorem := inequalities.by_logarithms(scope, goal):
                return theorem
    if scope.depth > _DEEPEST or not binders_in(goal) and "call" not in goal.ops or goal.op == "defined":
        with suppress(Rejected):
            return scope.facts.decide(goal)
    if scope.depth > _DEEPEST:
        raise Stuck(goal)
    try:
        near = with_instances(with_lemmas(scope, goal), goal, *scope.given * (goal is FALSE))
        return _with_data(near, goal) if studies_data and data.is_about_data(scope, goal) else _with_binders(near, goal)
    except Undecided as question:
        return _after_asking(scope, question.statement, goal)


def _after_asking(scope: Scope, question: Term, goal: Term) -> Theorem:
    if not question.free <= scope.names | goal.free or canonical(question) in scope.statements:
        raise Stuck(goal) from None
    if question.op == "defined" and _holds_finite_total(question):
        return scope.knowing(scope.deeper().prove(question)).deeper().prove(goal)
    return split(scope, question, goal)


def _holds_finite_total(statement: Term) -> bool:
    """Whether one has a value is settled by its terms, and never by cases."""
    return any(binder.op in DISCRETE and "oo" not in binder.ops for binder in binders_in(statement))


@contextmanager
def _without_studying(search: Search) -> Iterator[None]:
    before, search.prove = search.prove, partial(_prove, studies_data=False)
    try:
        yield
    finally:
        search.prove = before


def _with_data(scope: Scope, goal: Term) -> Theorem:
    """Studying the sums is slow, so it comes second, and no subgoal does it again."""
    with _without_studying(scope.search):
        scope = with_signs_of_sums(scope.knowing(*restated(scope)), goal)
        try:
            return _with_binders(scope, goal)
        except Stuck as complaint:
            failure: Rejected = Stuck(goal) if binders_in(complaint.goal) else complaint  # not in terms of expansions
        except Undecided as question:
            if not binders_in(question.statement):
                raise
            failure = question
        if not data.holds_on_short_data(scope, goal):
            raise failure
        with suppress(Stuck):
            return data.by_data(scope, goal)
    with suppress(Stuck):
        return data.by_length(scope, goal)
    raise failure


def _with_binders(scope: Scope, goal: Term) -> Theorem:
    binders = binders_in(goal)
    if not binders:
        return _by_arithmetic(scope, goal)
    if all(scope.holds(make("defined", binder)) for binder in binders):
        with suppress(Rejected):
            return scope.facts.decide(goal)
    cases = [
        t for t in scope.theorems if t.conclusion.op == "when" and canonical(t.conclusion.args[1]) is canonical(goal)
    ]
    if cases:
        with suppress(Rejected):
            return scope.glue(goal, *cases)
    with suppress(Stuck):
        if theorem := by_convergence(scope, goal):
            return theorem

    def by_values() -> Theorem:
        try:
            simpler, equations = reduced(scope, goal)
        except Stuck as complaint:
            simpler, equations = reduced(scope, goal, partly=True)
            with suppress(Stuck):
                return _after_evaluating(scope, goal, simpler, equations)
            raise complaint from None
        return _after_evaluating(scope, goal, simpler, equations)

    def by_quadrature() -> Theorem | None:
        is_in_reach = not goal.free and goal.op != "==" and all(ball_at(b, {}, 64) is not None for b in binders)
        return kernel.evaluate(goal) if is_in_reach else None

    def by_enclosure() -> Theorem | None:
        is_numeric = not goal.free and "call" not in goal.ops and goal.ops.isdisjoint({"Limit", "Derivative"})
        has_values = all(isinstance(scope.evaluated.get(binder), Theorem) for binder in binders)
        is_wanted = scope.search.patient or scope.search.wants_bounds
        if not is_numeric or not is_wanted or has_values or goal.op in ("==", "defined"):
            return None
        with scope.search.patiently():
            return scope.glue(goal, *(lemma for binder in binders for lemma in enclosure(scope, binder)))

    def by_existence() -> Theorem | None:
        totals = [binder for binder in binders if binder.op in RANGED]
        return scope.knowing(*(comparison.exists(scope, t) for t in totals)).facts.decide(goal) if totals else None

    def by_branches() -> Theorem | None:
        for case in (case for t in subterms(goal) if t.op == "Piecewise" and binders_in(t) for case in t.args[1::2]):
            scope.decided(case)
        return _by_connectives(scope, goal)

    methods = (
        by_enclosure,
        partial(comparison.termwise, scope, goal),
        by_existence,
        by_branches,
        partial(comparison.by_induction, scope, goal),
    )
    order = (by_quadrature, by_values) if any(b.op in DISCRETE for b in binders) else (by_values, by_quadrature)
    if goal.op == "defined" and "call" in goal.ops:
        return first(by_existence, by_values, otherwise=goal)
    return first(*order, *methods, otherwise=goal)


def _after_evaluating(scope: Scope, goal: Term, simpler: Term, equations: list[Theorem]) -> Theorem:
    if binders_in(simpler):
        stated = dict.fromkeys(b for t in scope.theorems for b in binders_in(t.conclusion) if b.op == "Sum")
        stated = {} if goal.op == "defined" else stated  # their own side conditions would lead back here
        scope = scope.knowing(*equations, *(e for b in stated for e in reduced(scope, b, partly=True)[1]))
        scope = scope.knowing(*comparison.partial_sums(scope, simpler)) if goal.op in inequalities.ORDERINGS else scope
        return restored(goal, list(filter(changes, equations)), partial(_by_arithmetic, with_instances(scope, simpler)))
    return restored(goal, equations, scope.prove)


def _by_arithmetic(scope: Scope, goal: Term) -> Theorem:
    """For a goal whose binders, if it has any left, are to be treated as unknown numbers."""
    with suppress(Rejected):
        return scope.facts.decide(goal)
    if not scope.plausible(goal):
        raise Stuck(goal)
    facts = _connected_facts(scope, goal)
    if goal.op in RELATIONS and "call" in goal.ops and any(b.op == "Sum" for b in binders_in(goal)):
        return _by_z3(scope, goal, facts)  # the caller goes on to compare the terms
    methods: list[Attempt] = [
        partial(_by_z3, scope, goal, facts),
        partial(_by_lemmas, scope, goal, facts),
        partial(_by_connectives, scope, goal),
    ]
    exact = (angles.by_expanding, by_values_of_constants, by_combining)
    methods[: 0 if goal.op == "==" else 3] += [partial(method, scope, goal) for method in exact]
    if goal.op == "integer":
        methods += [partial(method, scope, goal) for method in (comparison.by_whole_steps, comparison.by_induction)]
    if goal.op in inequalities.ORDERINGS and binders_in(goal):
        methods.append(partial(inequalities.by_subtraction, scope, goal))
    if goal.ops & _BEYOND_POLYNOMIALS:
        methods.append(partial(inequalities.by_subdivision, scope, goal))
    if goal.op in inequalities.ORDERINGS:
        methods += [partial(method, scope, goal) for method in (inequalities.by_both_signs, univariate.by_pieces)]
    methods.append(partial(by_solving, scope, goal))
    methods.append(partial(_by_switches, scope, goal))
    methods.append(partial(special.by_records, scope, goal, facts))
    if (
        scope.search.patient
        and goal.op in inequalities.ORDERINGS
        and goal.ops & _BEYOND_POLYNOMIALS
        and not any(map(infinite, goal.args))
    ):
        tactics = (
            inequalities.by_logarithms,
            special.by_bounds,
            inequalities.by_factors,
            comparison.by_induction,
            inequalities.by_derivative,
        )
        methods += [partial(tactic, scope, goal) for tactic in tactics]
    if scope.search.patient and goal.op == "==" and "binomial" in goal.ops:
        methods.append(partial(comparison.by_induction, scope, goal))
    methods += [partial(by_convergence, scope, goal), partial(_by_evaluating_facts, scope, goal)]
    if scope.depth == 0 and scope.search.patient:
        methods.append(partial(scope.solve, goal, facts, 4000))
    try:
        return first(*methods, otherwise=goal)
    except Stuck:
        raise Stuck(_open_part(scope, goal)) from None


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
    names = set(goal.free) or set(scope.names)
    while grown := [t for t in usable if t.conclusion.free & names and not t.conclusion.free <= names]:
        names.update(*(t.conclusion.free for t in grown))
    return [t for t in usable if t.conclusion.free <= names]


def _by_z3(scope: Scope, goal: Term, facts: list[Theorem]) -> Theorem:
    attempts: list[Attempt] = [
        partial(scope.solve, goal, facts, 300, normalise=False),
        partial(scope.solve, goal, facts, 600),
    ]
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


def _by_connectives(scope: Scope, goal: Term) -> Theorem | None:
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
                equations.append(_EVALUATORS[binder.op](scope.deeper(2), binder))
    known = scope.knowing(*equations)
    return None if known is scope else known.deeper(2).prove(goal)
