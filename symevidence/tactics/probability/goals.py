"""Goals about chance: which method serves which."""

from contextlib import suppress
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES
from ...syntax.draws import has_moments
from ...syntax.substitution import body_at, canonical
from ...syntax.terms import ONE, RELATIONS, Term, conjuncts, make, subterms
from ..algebra.inequalities import ORDERINGS
from ..logic import binders_in, changes, reduced, restored
from ..scope import Attempt, Scope, first, first_of
from ..search import Stuck
from .averages import Average, holds_general
from .events import event_of
from .existence import all_moments, does_not_exist, exists
from .inequalities import averages_in, by_markov, seed_by_seed
from .laws import SeenToDiffer, has_law, law_claim
from .moments import from_moments
from .other_laws import has_not_law
from .pointwise import at_a_seed


def about_chance(scope: Scope, goal: Term) -> Theorem | None:
    """None leaves the goal to the general methods."""
    op, args = goal.op, goal.args
    if op == "forall":
        return _universal(scope, goal)
    if op == "defined" and args[0].op == "Expectation":
        return exists(scope, args[0])
    if op == "not" and args[0].op == "defined" and args[0].args[0].op == "Expectation":
        return does_not_exist(scope, args[0].args[0])
    if op == "not" and (theorem := first_of(partial(_denied_law, scope, goal, part) for part in conjuncts(args[0]))):
        return theorem
    if op == "when" or not averages_in(goal):
        return None
    if op == "defined" and all(scope.holds(make("defined", binder)) for binder in binders_in(goal)):
        with suppress(Rejected):
            return scope.facts.decide(goal)
    if op in ORDERINGS and "Sum" in goal.ops and not scope.depth:  # the exact tail of a sum is seldom of use
        with suppress(Rejected), scope.search.for_a_share(0.5):
            if theorem := by_markov(scope, goal):
                return theorem
    try:
        return _surely(scope, goal) or _by_values(scope, goal)
    except Undecided:
        raise
    except Rejected as rejection:
        complaint = rejection if isinstance(rejection, Stuck) else Stuck(goal)
        is_worked_out = complaint.goal.op in RELATIONS and not averages_in(complaint.goal) and complaint.goal.size > 5
        attempts: list[Attempt] = []
        if op in RELATIONS - {"!="} and (goal.free or holds_general(goal)) and scope.depth < 4 and not is_worked_out:
            attempts += [partial(seed_by_seed, scope, goal), partial(by_markov, scope, goal)]
        if holds_general(goal):
            attempts.append(partial(_by_values, scope, goal, with_facts=True))
        with suppress(Stuck):
            if theorem := first_of(attempts):
                return theorem
        if op in RELATIONS or op == "not" and args[0].op in RELATIONS:
            raise complaint from None
    return None


def _universal(scope: Scope, goal: Term) -> Theorem | None:
    for power in (b for b in subterms(goal, under_binders=True) if b.op == "Expectation" and b.args[0].op == "pow"):
        average = Average(scope, power.with_args(power.args[0].args[:1]))
        if canonical(has_moments(average.body, average.seed)) is canonical(goal):
            return all_moments(average)[1]
    if (claim := law_claim(scope, goal)) is not None:
        try:
            return has_law(scope, goal, claim)
        except SeenToDiffer:
            raise
        except Stuck:
            pass
        with suppress(Stuck):
            return kernel.generalise(scope.prove(body_at(goal, t := scope.fresh("t", goal))), t.name)
        raise Stuck(goal)
    return None


def _denied_law(scope: Scope, goal: Term, part: Term) -> Theorem | None:
    if (claim := law_claim(scope, part)) is None:
        return None
    with suppress(Rejected):
        return scope.facts.decide(goal)
    return Scope(scope.search).glue(goal, has_not_law(scope, claim))


def _surely(scope: Scope, goal: Term) -> Theorem | None:
    """An event has probability 1 if it holds at every seed, or if it equates terms whose distance is 0."""
    if goal.op != "==" or goal.args[0].op != "Expectation" or goal.args[1] is not ONE:
        return None
    average = Average(scope, goal.args[0])
    if (event := event_of(average.body)) is None:
        return None

    def everywhere() -> Theorem:
        return average.like(average.constant(1), at_a_seed(average.inside, event))

    def by_distance() -> Theorem | None:
        if event.op != "==":
            return None
        gap = event.args[0] - event.args[1]
        vanishes = scope.deeper().prove(make("==", average.over(gap**2), 0))
        return average.like(average.apply("vanishes", vanishes, f=average.of(gap)))

    with suppress(Stuck):
        return first(everywhere, by_distance, otherwise=goal)
    return None


def _by_values(scope: Scope, goal: Term, with_facts: bool = False) -> Theorem:
    with scope.search.for_a_share(0.6 if goal.op in ORDERINGS and "Piecewise" in goal.ops and not scope.depth else 1):
        simpler, equations = reduced(scope, goal)
    if simpler.ops.isdisjoint(AVERAGES):
        return restored(goal, equations, scope.prove)
    known = scope.knowing(*equations)

    def finish(rest: Term) -> Theorem:
        with suppress(Rejected):
            return known.facts.decide(rest)
        with suppress(Rejected):
            facts = [t for t in known.theorems if t.conclusion.op != "forall"]
            return from_moments(known, rest, goal) if with_facts else known.solve(rest, facts, 200)
        raise Stuck(goal)

    return restored(goal, list(filter(changes, equations)), finish)


def with_moments(scope: Scope) -> Scope:
    """The scope, also knowing each hypothesis with its expectations worked out."""
    for hypothesis in (h for h in scope.given if h.op not in ("forall", "defined") and averages_in(h)):
        with suppress(Rejected):
            plain = Scope(scope.search).assuming(
                *(h for h in scope.given if h.op in ("forall", "defined") or not averages_in(h))
            )
            simpler, equations = reduced(plain, hypothesis)
            if any(map(changes, equations)):
                worked = Scope(scope.search).solve(simpler, [kernel.assume(hypothesis), *equations], normalise=False)
                scope = scope.knowing(worked)
    return scope
