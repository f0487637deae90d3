"""Showing that a term has a named law."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel import theorem as kernel
from ...kernel.algebra import as_term
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.conventions import indicator
from ...syntax.draws import Weight, draws_in, expectation, is_draw, law_of, same_law
from ...syntax.members import Member
from ...syntax.substitution import Lambda, body_at, canonical, replace, substitute
from ...syntax.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    infinite,
    lift,
    make,
    subterms,
)
from ..algebra.shapes import linear_parts, roots
from ..logic import binders_in, reduced, restored
from ..scope import Attempt, Scope, first, of
from ..search import Stuck
from .averages import Average, settled, with_supports
from .events import event_of
from .restating import restatements


class SeenToDiffer(Stuck):
    """Both laws were worked out, and they do not look alike."""


class LawClaim(NamedTuple):
    subject: Term
    weight: Weight
    seed: Term
    target: Term

    def mean(self, term: Term) -> Term:
        return expectation(self.weight.times(term), self.seed)

    def law(self, rule: str, test: Lambda, *evidence: object) -> Theorem:
        return kernel.of_chance(rule, self.subject, tuple(self.weight), self.seed, self.target, test, *evidence)


def law_claim(scope: Scope, goal: Term) -> LawClaim | None:
    """The parts of a statement that `same_law` built."""
    if goal.op != "forall" or goal.args[0].op != "==":
        return None
    left, right = body_at(goal, t := scope.fresh("t", goal)).args
    left, seed = left.args[0] if left.op == "div" else left, scope.fresh("w", goal, t)
    if left.op != "Expectation" or right.op != "Expectation" or not (below := event_of(body_at(right, seed))):
        return None
    body, event, likelihood = body_at(left, seed), TRUE, ONE
    if body.op == "Piecewise" and not (event_of(body) and t.name in body.free):
        body, event = body.args[:2]
    if body.op == "mul":
        likelihood, body = body.args[0], body.args[-1]
    if not (test := event_of(body)) or not test.args or not below.args or not is_draw(below.args[0]):
        return None
    claim = LawClaim(test.args[0], Weight(likelihood, event), seed, below.args[0])
    return claim if canonical(same_law(*claim)) is canonical(goal) else None


def changes_of_variable(scope: Scope, claim: LawClaim) -> Iterator[tuple[Term, list[Lambda]]]:
    """Each continuous draw that the subject can be solved for, with the roots that are not plainly out of range."""
    s, x = (scope.fresh(name, claim.subject, *claim.weight, claim.target) for name in "sx")
    inside = with_supports(scope, claim.seed, claim.subject).assuming(law_of(claim.target).inside(s))
    for drawn in reversed([d for d in draws_in(claim.subject, claim.seed) if d in subterms(claim.subject)]):
        if not (member := law_of(drawn)).law.is_discrete:
            with suppress(Rejected):
                found = roots(inside.assuming(member.inside(x)), replace(claim.subject, drawn, x) - s, x)
                found = [root for root in found if not inside.holds(make("not", member.inside(root)))]
                if found:
                    yield drawn, [of(s, root) for root in found]


def _evidence(scope: Scope, claim: LawClaim) -> Iterator[tuple[object, ...]]:
    member, draws = law_of(claim.target), draws_in(claim.subject, claim.seed)
    has_transform = (
        member.law.additive or member.law.summed or "Sum" in claim.subject.ops and member.law.has_all_moments
    )
    is_sum = (len(draws) > 1 or "Sum" in claim.subject.ops) and claim.subject.op not in ("Max", "Min")
    by_transform = [("by_transform", lift(-1), ZERO)] if has_transform and is_sum and claim.weight == Weight() else []
    is_linear = bool(by_transform) and all(len(draws_in(part, claim.seed)) <= 1 for part in _summands(scope, claim))
    yield from by_transform * (is_linear or member.law.is_discrete)
    if member.law.is_discrete:
        yield ("by_masses",)
    else:
        but = _corners(member)
        yield from (("by_density", *change, but) for change in changes_of_variable(scope, claim))
        if len(draws) == 1 and claim.weight == Weight():
            yield "by_monotone_map", draws[0]
    yield from by_transform * (not is_linear and not member.law.is_discrete)


def _corners(member: Member) -> list[Term]:
    """Where a formula for a density on the whole line may fail."""
    corners = [ZERO, member.parameters.get("location", ZERO)]
    return list(dict.fromkeys(corners)) if infinite(member.part("lower")) else []


def _summands(scope: Scope, claim: LawClaim) -> list[Term]:
    return list(map(as_term, linear_parts(scope, scope.form(claim.subject), claim.seed)))


def transferred(scope: Scope, claim: LawClaim, test: Lambda, *lemmas: Theorem) -> Theorem:
    """The weighed expectation of a test function of the subject, as its mass times that at the target."""
    for rule, *evidence in _evidence(scope, claim):
        try:
            return settled(scope, claim.law(str(rule), test, *evidence), *lemmas)
        except Stuck as complaint:
            if complaint.goal.op == "==" and not binders_in(complaint.goal) and not scope.search.allows_slow_work():
                raise SeenToDiffer(same_law(*claim)) from None
        except Undecided:
            raise
        except Rejected:
            continue
    raise Stuck(same_law(*claim))


def _is_built_on_sums(claim: LawClaim) -> bool:
    """Whether a sum of random terms stands inside something other than a sum or a multiple."""
    curved = (t for t in subterms(claim.subject, under_binders=True) if t.op in ("pow", "sqrt", "log", "Abs", "div"))
    inner = (t.args[-1 if t.op == "div" else 0] for t in curved)
    return any(
        "Sum" in t.ops or t.op == "add" and len(draws_in(t, claim.seed)) > 1 for t in inner if claim.seed.name in t.free
    )


def _restated(scope: Scope, claim: LawClaim, t: Term, test: Lambda) -> Theorem | None:
    """Through the same claim about a function of fewer draws."""
    if claim.weight != Weight():
        return None
    average = Average(scope, claim.mean(indicator(make("<=", claim.subject, t))))
    body, equations = average.worked_out()
    for restatement in restatements(opened := Average(scope, average.over(body))):
        if (event := event_of(restatement.body)) and event.args[1] is t:
            subject = substitute(event.args[0], {opened.seed.name: claim.seed})
            simpler = claim._replace(subject=subject)
            value = "Sum" in subject.ops and _restated(scope, simpler, t, test) or transferred(scope, simpler, test)
            return average.like_by_rewriting(restatement.undo(value), equations)
    return None


def has_law(scope: Scope, goal: Term, claim: LawClaim) -> Theorem:
    t, x = scope.fresh("t", goal, claim.seed), scope.fresh("x", goal)
    mass = claim.mean(ONE)
    value, equations = reduced(scope, mass)
    known = scope.knowing(*equations)
    below = expectation(indicator(make("<=", claim.target, t)), claim.seed)
    facts = [restored(make("!=", mass, 0), equations, known.prove), known.prove(make("defined", below))]
    known, test = known.knowing(*facts), of(x, indicator(make("<=", x, t)))
    attempts: list[Attempt] = [partial(transferred, known, claim, test), partial(_restated, known, claim, t, test)]
    theorem = first(*attempts[:: -1 if _is_built_on_sums(claim) else 1], otherwise=goal)
    return kernel.generalise(Scope(scope.search).glue(body_at(goal, t), theorem, *facts), t.name)
