"""The search for a proof: take the goal apart, evaluate its binders, then try the cheap methods first."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from ..kernel import theorem as kernel
from ..kernel.errors import Rejected, Undecided
from ..kernel.theorem import Theorem
from ..syntax.binders import AVERAGES, DISCRETE, RANGED
from ..syntax.substitution import body_at, canonical
from ..syntax.terms import FALSE, Term, make, subterms
from .algebra import inequalities
from .algebra.applying import with_lemmas
from .arithmetic import before_z3, by_arithmetic, by_connectives, decided
from .calculus import comparison
from .calculus.convergence import by_convergence
from .calculus.enclosures import by_enclosures
from .calculus.ranges import alike_series
from .calculus.totals import stated_value
from .data import goals as data
from .data.recursion import by_laws
from .data.study import restated
from .evaluators import EVALUATORS
from .induction import by_induction
from .logic import binders_in, changes, in_case, reduced, restored, split, with_instances, with_signs_of_sums
from .points import ball_at
from .probability.goals import about_chance
from .scope import Scope, first, negation
from .search import Search, Stuck

_DEEPEST = 14


def open_scope(given: list[Term], seconds: float) -> Scope:
    return in_case(Scope(Search(_prove, _evaluate, time.monotonic() + seconds)), *given)


def _evaluate(scope: Scope, binder: Term) -> Theorem:
    if binder.op not in EVALUATORS:
        raise Stuck(make("defined", binder))
    return stated_value(scope, binder) or EVALUATORS[binder.op](scope, binder)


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
    if not binders_in(goal) and (theorem := before_z3(scope, goal)):
        return theorem
    if scope.depth > _DEEPEST or not binders_in(goal) and "call" not in goal.ops or goal.op == "defined":
        with suppress(Rejected):
            return decided(scope, goal)
    if scope.depth > _DEEPEST:
        raise Stuck(goal)
    with suppress(Rejected):
        if theorem := by_laws(scope, goal):
            return theorem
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


_prove_without_study = partial(_prove, studies_data=False)


@contextmanager
def _without_studying(search: Search) -> Iterator[None]:
    before, search.prove = search.prove, _prove_without_study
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
        return by_arithmetic(scope, goal)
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
        if not is_numeric or has_values or goal.op in ("==", "defined", "not"):
            return None
        if not scope.search.wants_bounds and not scope.search.allows_slow_work():
            return None
        with scope.search.patiently():
            return by_enclosures(scope, goal, binders)

    def by_existence() -> Theorem | None:
        totals = [binder for binder in binders if binder.op in RANGED]
        if not totals or not scope.assuming(*(make("defined", total) for total in totals)).holds(goal):
            return None
        return scope.knowing(*(comparison.exists(scope, total) for total in totals)).facts.decide(goal)

    def by_branches() -> Theorem | None:
        for case in (case for t in subterms(goal) if t.op == "Piecewise" and binders_in(t) for case in t.args[1::2]):
            scope.decided(case)
        for size in (t for t in subterms(goal) if t.op == "Abs" and t.args[0].op == "variable" and scope.depth < 2):
            if any(b.op == "Integral" and size.free <= b.free for b in binders) and scope.decided(
                make("!=", *size.args, 0)
            ):
                scope.decided(make(">", *size.args, 0))
        return by_connectives(scope, goal)

    methods = (
        by_enclosure,
        partial(comparison.termwise, scope, goal),
        by_existence,
        by_branches,
        partial(by_induction, scope, goal),
    )
    order = (by_quadrature, by_values) if any(b.op in DISCRETE for b in binders) else (by_values, by_quadrature)
    if goal.op == "defined" and "call" in goal.ops:
        return first(by_existence, by_values, otherwise=goal)
    return first(*order, *methods, otherwise=goal)


def _after_evaluating(scope: Scope, goal: Term, simpler: Term, equations: list[Theorem]) -> Theorem:
    if binders_in(simpler) and goal.ops >= {"==", "Sum", "binomial"}:
        with suppress(Stuck):  # before cases on the binomials, which would not last from one step to the next
            if theorem := by_induction(scope, goal):
                return theorem
    if binders_in(simpler):
        stated = dict.fromkeys(b for t in scope.theorems for b in binders_in(t.conclusion) if b.op == "Sum")
        stated = {} if goal.op == "defined" else stated  # their own side conditions would lead back here
        scope = scope.knowing(*equations, *(e for b in stated for e in reduced(scope, b, partly=True)[1]))
        scope = scope.knowing(*alike_series(scope, simpler))
        scope = scope.knowing(*comparison.partial_sums(scope, simpler)) if goal.op in inequalities.ORDERINGS else scope
        return restored(goal, list(filter(changes, equations)), partial(by_arithmetic, with_instances(scope, simpler)))
    return restored(goal, equations, scope.prove)
