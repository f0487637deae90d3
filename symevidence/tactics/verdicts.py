"""Giving a claim one of the six verdicts."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import arb

from ..crosscheck.agreement import Agreement, agreement
from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.balls import precision
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..kernel.witnesses import can_hold
from ..syntax.ambiguity import Reading
from ..syntax.binders import AVERAGES
from ..syntax.chance import spelled
from ..syntax.substitution import canonical
from ..syntax.terms import BINDERS, FALSE, RELATIONS, Term, all_of, subterms
from ..verdict import Verdict
from .logic import binders_in
from .points import ball_at
from .probability.goals import with_moments
from .prover import open_scope
from .refuting import witnesses
from .refuting.hunt import Hunt
from .refuting.witnesses import Failure, Witness, exactly
from .scope import Scope, negation
from .search import OutOfTime

# A round seeks a proof and then a witness. Each ends at this share of the time.
_QUICK, _PATIENT, _PATIENT_IN_DOUBT = (0.25, 0.45), (0.75, 0.85), (0.5, 0.93)
_GLANCE = 0.05  # the share for mpmath's first look, and for a hunt where it sees the claim hold
_LOOK = 0.12  # for a hunt where it cannot tell
_SYMPY_SHARE = 0.04
_LARGEST_SHOWN, _MOST_EXAMPLES = 25, 6
_HINTS = {
    "Integral": "a derivation can give its substitution or its antiderivative to d.apply",
    "Sum": "a derivation can prove it by induction, or from a lemma",
    "Product": "a derivation can give the limit of its partial products to d.apply",
    "Limit": "it may help to write the formula with fewer special functions, or to fix its parameters",
}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    witness: Witness | None = None
    subject: Term | None = None  # what was left open, or does not exist

    def spelled(self, spellings: Mapping[Term, Term], claim: Term) -> Judgement:
        """With the reason in its author's notation, if it speaks of expectations."""
        if self.subject is None or self.subject.ops.isdisjoint(AVERAGES):
            return self
        if self.witness is not None:
            holding = (s for term, s in spellings.items() if self._is_in(witnesses.at(term, self.witness)))
            subject = min(holding, key=lambda statistic: statistic.size, default=self.subject)
        elif (subject := spelled(self.subject, spellings)).ops & AVERAGES:
            subject = spelled(claim, spellings)
        return replace(self, reason=self.reason.replace(repr(self.subject), repr(subject)))

    def _is_in(self, term: Term) -> bool:
        return self.subject is not None and canonical(self.subject) in map(canonical, subterms(term))


def judge(claim: Term, given: list[Term], seconds: float, readings: Iterable[Reading] = ()) -> Judgement:
    """The verdict that every natural reading shares. Readings that are shown to differ are refused."""
    deadline = time.monotonic() + seconds
    return under_every_reading(_judged(claim, given, seconds), readings, deadline)


def under_every_reading(judgement: Judgement, readings: Iterable[Reading], deadline: float) -> Judgement:
    if judgement.witness is None:
        return judgement
    for reading in readings:
        if reading.claim is None:
            raise InputError(reading.advice)
        other = _judged(reading.claim, list(reading.given), max(deadline - time.monotonic(), 0.0))
        if reading.is_far_fetched and other.verdict != "proved":
            continue
        if other.verdict in ("proved", "vacuous"):
            raise InputError(
                f"The claim is {judgement.verdict} on one reading and {other.verdict} on another. {reading.advice}"
            )
        if other.witness is None:
            return Judgement(Verdict.UNKNOWN, f"it fails on one reading, and is open on another. {reading.advice}")
        if reading.values:  # a witness that serves both readings
            judgement = replace(other, witness=dict(sorted({**other.witness, **reading.values}.items())))
    return judgement


def _judged(claim: Term, given: list[Term], seconds: float) -> Judgement:
    try:
        scope = open_scope(given, seconds)
    except OutOfTime:
        return Judgement(Verdict.UNKNOWN, "the time ran out")
    start, possible, reason = scope.search.deadline - seconds, False, ""
    scope.search.deadline, scope.search.spare_seconds = start + 0.3 * seconds, _SYMPY_SHARE * seconds
    with suppress(OutOfTime):
        scope = with_moments(scope)
    hunt = Hunt(scope, claim)
    with suppress(OutOfTime):
        if (found := hunt.consistency()) is not None:
            possible = kernel.establishes(found[1], can_hold(given, found[0]), ())
        if not possible and any(h.name.startswith("#x") for h in scope.given):
            return Judgement(Verdict.UNKNOWN, "a law's parameter must be valid at every value of the variables in it")
        if not possible and contradiction(scope):
            return Judgement(Verdict.VACUOUS, "the hypotheses contradict each other")
        if failure := hunt.quick():
            return _failed(failure, claim)
    examples, opinion = [exactly(point) for point in hunt.points[:_MOST_EXAMPLES]], Agreement(0)
    for patient in (False, True):
        shares = _QUICK if not patient else _PATIENT if opinion.disagreement is None else _PATIENT_IN_DOUBT
        scope.search.patient, scope.search.deadline = patient, start + shares[0] * seconds
        scope.evaluated.clear()
        try:
            return _proved(scope.prove(claim), claim, given, possible)
        except (Rejected, OutOfTime) as complaint:
            reason, left_open = str(complaint) or "the time ran out", getattr(complaint, "goal", None)
        opinion = opinion if patient else agreement(claim, examples[:3], _GLANCE * seconds, certain=True)
        scope.search.deadline = start + shares[1] * seconds
        if opinion.disagreement is None:
            is_plain = bool(examples) and claim.ops.isdisjoint({"call", *AVERAGES})
            share = _GLANCE if is_plain and opinion.points else _LOOK
            scope.search.deadline = min(scope.search.deadline, time.monotonic() + share * seconds)
        with suppress(OutOfTime):
            if failure := hunt.thorough():
                return _failed(failure, claim)
        scope.search.deadline = start + 0.65 * seconds
        with suppress(OutOfTime):
            if not patient and (failure := _by_bounds(scope, claim, hunt, examples)):
                return _failed(failure, claim)
    scope.search.deadline = start + 0.95 * seconds
    if left_open is not None and (claim.ops | left_open.ops).isdisjoint(AVERAGES):
        reason, left_open = _in_the_authors_terms(claim, left_open) or reason, None
    return replace(_second_opinion(scope, claim, reason, examples), subject=left_open)


def _proved(theorem: Theorem, claim: Term, given: list[Term], is_possible: bool) -> Judgement:
    if not kernel.establishes(theorem, claim, given):
        raise RuntimeError(f"the search proved something other than {claim!r}")
    if is_possible:
        return Judgement(Verdict.PROVED, "checked by the kernel")
    return Judgement(Verdict.UNKNOWN, "the claim follows, but no point was found that meets the hypotheses")


def _in_the_authors_terms(claim: Term, goal: Term) -> str:
    """Empty if the goal that was left open says it well enough, as a missing condition does."""
    totals = [total for total in binders_in(claim) if total.op in _HINTS]
    if goal.op == "defined" and goal.args[0].op in _HINTS and totals:
        total = goal.args[0] if goal.args[0] in totals else totals[0] if len(totals) == 1 else None
        return f"found no value for {total!r}; {_HINTS[total.op]}" if total else ""
    own = subterms(claim, under_binders=True)
    if goal in own or goal.op == "defined" and goal.args[0] in own:
        return ""
    is_condition = goal.op not in ("==", "defined") and not binders_in(goal) and goal.free <= {t.name for t in own}
    if not is_condition or goal.size > _LARGEST_SHOWN or "#" in repr(goal):
        return f"could not show {claim!r}; a derivation can take it in smaller steps"
    return ""


def _by_bounds(scope: Scope, claim: Term, hunt: Hunt, examples: Sequence[Witness]) -> Failure | None:
    """Where mpmath sees the claim fail, bounds on its expectations may show it without their values."""
    if claim.ops.isdisjoint(AVERAGES) or hunt.is_general:
        return None
    if (suspect := agreement(claim, examples, scope.search.seconds_left / 6, certain=True).disagreement) is None:
        return None
    search = replace(scope.search, patient=False, wants_bounds=True, averages={})
    return witnesses.confirmed(Scope(search).assuming(*scope.given), claim, suspect)


def diagnose(scope: Scope, claim: Term, reason: str, examples: list[Witness]) -> Judgement:
    """The verdict on a claim whose proof has failed. The examples are known to meet the hypotheses."""
    hunt = Hunt(scope, claim)
    with suppress(OutOfTime):
        failure = hunt.quick() or hunt.thorough()
        if "call" in all_of(claim, *scope.given).ops:
            for example in examples:
                failure = failure or witnesses.confirmed(scope, claim, example)
        if failure:
            return _failed(failure, claim)
    return _second_opinion(scope, claim, reason, [exactly(point) for point in hunt.points[:_MOST_EXAMPLES]])


def _second_opinion(scope: Scope, claim: Term, reason: str, examples: Sequence[Witness]) -> Judgement:
    opinion = agreement(claim, examples, min(scope.search.seconds_left, 1), certain=True)
    if opinion.disagreement is not None:
        return Judgement(Verdict.UNKNOWN, f"{reason}; numerically it seems to fail, but that could not be confirmed")
    if opinion.points and opinion.points >= min(4, len(examples)):
        held = f"it held to {opinion.digits} digits at {opinion.points} point{'s' * (opinion.points > 1)}"
        return Judgement(Verdict.SUPPORTED, f"{reason}; {held}")
    return Judgement(Verdict.UNKNOWN, reason)


def _failed(failure: Failure, claim: Term) -> Judgement:
    reason = failure.reason
    if not failure.witness and reason.endswith(" there"):
        reason = reason.removesuffix(" there") + _sides(claim)
    return Judgement(Verdict(failure.verdict), reason, failure.witness, failure.missing)


def _sides(claim: Term) -> str:
    """Of a comparison of two numbers, if a few certain digits tell them apart."""
    balls = [ball_at(side, {}) for side in claim.args if claim.op in RELATIONS and claim.ops.isdisjoint(BINDERS)]
    with precision(192):
        sides = [arb(ball) for ball in balls if ball is not None]
        shown = [side.str(8, radius=False) for side in sides if side.rel_accuracy_bits() > 64]
    return f": to 8 digits, its sides are {shown[0]} and {shown[1]}" if len(set(shown)) == 2 else ""


def contradiction(scope: Scope) -> Theorem | None:
    """A proof of False from the hypotheses alone, if one is found."""
    theorem = None
    with suppress(Rejected):
        theorem = scope.solve(FALSE, scope.theorems, normalise=False, integers=True)
    theorem = theorem or scope.deeper().attempt(FALSE)
    for hypothesis in sorted(scope.given, key=lambda h: -h.size)[:4]:
        others = Scope(scope.search, depth=1).assuming(*(h for h in scope.given if h is not hypothesis))
        if theorem is None and (denial := others.attempt(negation(hypothesis))):
            with suppress(Rejected):
                theorem = Scope(scope.search).glue(FALSE, denial, kernel.assume(hypothesis))
    return theorem if theorem is not None and kernel.establishes(theorem, FALSE, scope.given) else None
