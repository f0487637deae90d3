"""Comparing expectations that have no closed form: by comparing their bodies, seed by seed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.conventions import indicator
from ...syntax.substitution import body_at, canonical, replace, substitute
from ...syntax.terms import ONE, TRUE, ZERO, Term, add, all_of, make, subterms
from ..algebra.inequalities import ORDERINGS, oriented
from ..logic import binders_in, reduced
from ..scope import Scope, first, for_all, negation, right_side
from .averages import Average
from .events import event_of
from .pointwise import at_a_seed, where_defined


def averages_in(*terms: Term) -> list[Term]:
    return list({canonical(b): b for term in terms for b in binders_in(term) if b.op == "Expectation"}.values())


def sure_event(average: Average) -> tuple[Term, Theorem]:
    """All that the facts say holds almost surely, and the theorem that it does."""
    scope, sure = average.scope, []
    for fact in scope.given:
        is_sure = fact.op == "==" and fact.args[0].op == "Expectation" and fact.args[1] in (ZERO, ONE)
        if is_sure and (event := event_of(body_at(fact.args[0], average.seed))):
            sure.append(event if fact.args[1] is ONE else negation(event))
    every = Average(scope, average.over(indicator(all_of(*sure))))
    if not sure:
        return TRUE, kernel.chain(
            value := every.like(every.constant(1)), scope.facts.decide(make("==", right_side(value), 1))
        )
    goal = make("==", every.binder, 1)
    if len(sure) == 1:
        return sure[0], scope.prove(goal)
    parts = [every.over(indicator(event)) for event in sure]  # for Boole's inequality
    plain = Scope(scope.search).assuming(*(h for h in scope.given if not averages_in(h)))
    bounds = [make(">=", every.binder, add(*parts) - (len(sure) - 1)), make("<=", every.binder, 1)]
    return all_of(*sure), scope.glue(goal, *map(plain.prove, bounds), *(scope.prove(make("==", p, 1)) for p in parts))


def signed(average: Average, relation: str, has_value: Theorem, quickly: bool = False) -> Theorem:
    """That the expectation is > 0 or >= 0, because its body almost surely is."""
    event, is_sure = sure_event(average)
    condition, claim = make("and", event, make("defined", average.body)), make(relation, average.body, 0)
    inside = where_defined(average.inside.assuming(event), average.body)
    pointwise = for_all(at_a_seed(inside, claim, quickly), average.seed, condition)
    rule = "positive" if relation == ">" else "nonnegative"
    return average.apply(rule, is_sure, pointwise, has_value, f=average.of(average.body), Q=average.of(event))


def _linear(gap: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The expectations that the gap adds up, each with its factor, and the rest."""
    if gap.op == "Expectation":
        return [(ONE, gap)], ZERO
    if gap.op in ("add", "neg"):
        groups, sign = list(map(_linear, gap.args)), -1 if gap.op == "neg" else 1
        return [(sign * c, b) for parts, _ in groups for c, b in parts], sign * add(*(rest for _, rest in groups))
    holding = [i for i, arg in enumerate(gap.args[: {"mul": None, "div": 1}.get(gap.op, 0)]) if _linear(arg)[0]]
    if not holding:
        return [], gap
    factor = gap.with_args(ONE if i == holding[-1] else arg for i, arg in enumerate(gap.args))
    parts, rest = _linear(gap.args[holding[-1]])
    return [(factor * c, b) for c, b in parts], factor * rest


def _scaled(gap: Term, mass: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The gap times the probability that its conditional expectations divide by."""
    parts, rest = _linear(gap)
    inner = [(c * mass, b) for c, b in parts if mass in subterms(c)]
    return [*inner, (add(rest, *(c * b for c, b in parts if mass not in subterms(c))), mass)], ZERO


def seed_by_seed(scope: Scope, goal: Term) -> Theorem:
    """A linear comparison of expectations follows from that of their bodies, or of the tangents to them."""
    if goal.op == "==":
        return scope.glue(goal, *(seed_by_seed(scope, make(way, *goal.args)) for way in ("<=", ">=")))
    larger, relation, smaller = oriented(goal)
    atoms = averages_in(goal)
    known = scope.knowing(*(scope.prove(make("defined", atom)) for atom in atoms))
    known = known.knowing(*(sign for atom in atoms for sign in signs(known, atom)))
    divisors = {t.args[1] for t in subterms(goal) if t.op == "div" and t.args[1].op == "Expectation"}
    scale = next((d for d in divisors if len(divisors) == 1 and known.shows(d, ">", 0)), ONE)  # of a condition
    parts, rest = _linear(larger - smaller) if scale is ONE else _scaled(larger - smaller, scale)
    options = [(parts, rest)]
    if curved := averages_in(rest):  # Jensen's inequality
        x = scope.fresh("x", goal)
        with suppress(Rejected):
            slopes = [substitute(derivative(replace(rest, m, x), x.name), {x.name: m}) for m in curved]
            tangents = list(zip(slopes, curved, strict=True))
            options.append(([*parts, *tangents], rest - add(*(c * m for c, m in tangents))))
        if len(curved) == 1:
            ways = [make("Piecewise", 1, make(">=", curved[0], 0), -1, TRUE)] * ("Abs" in rest.ops)
            options[1:1] = [([*parts, (-c, curved[0])], rest + c * curved[0]) for c in ways]

    def by_bodies(parts: list[tuple[Term, Term]], rest: Term) -> Theorem | None:
        seed = known.fresh("w", goal)
        whole = Average(
            known, make("Expectation", add(*(c * body_at(b, seed) for c, b in parts), rest), name=seed.name)
        )
        values = [(c, known.facts.decide(make("==", b, b))) for c, b in parts]
        linear = whole.combined([*values, (rest, whole.constant(1))])
        sign = signed(whole, relation, known.knowing(linear).facts.decide(make("defined", whole.binder)))
        return known.glue(goal, linear, sign)

    return first(*(partial(by_bodies, *o) for o in options[::-1] if o[0]), otherwise=goal)


def by_markov(scope: Scope, goal: Term) -> Theorem | None:
    """A tail probability is at most a mean square: Chebyshev's, or Cantelli's about a shifted centre."""
    tails = [(b, event) for b in averages_in(goal) if (event := event_of(b.args[0])) and event.op in ORDERINGS]
    if len(tails) != 1:
        return None
    (tail, event), seed = tails[0], tails[0][0].name
    size, edge = sorted(event.args, key=lambda side: seed not in side.free)
    is_beyond, spread = (">" in event.op) == (size is event.args[0]), tail.with_args([size**2])
    scope = scope.knowing(scope.evaluate(spread))
    scope = scope.knowing(*signs(scope, spread))

    def through(shift: Term) -> Theorem:
        square = tail.with_args([((size + shift) / (edge + shift)) ** 2])
        known = scope.knowing(scope.evaluate(square))
        bound = seed_by_seed(known, make("<=", tail, square) if is_beyond else make(">=", tail, 1 - square))
        _, equations = reduced(known, replace(goal, tail, ONE))
        return known.knowing(*equations).solve(goal, [bound, *known.theorems])

    return first(partial(through, ZERO), partial(through, spread / edge), otherwise=goal)


def signs(scope: Scope, atom: Term) -> Iterator[Theorem]:
    average = Average(scope, atom)
    for relation in (">", ">="):
        with suppress(Rejected):
            yield signed(average, relation, scope.facts.decide(make("defined", atom)), quickly=True)
            return
