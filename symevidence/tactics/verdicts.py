"""Giving a claim one of the six verdicts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from ..crosscheck.agreement import agreement
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import CALCULUS, FALSE, TRUE, Term, all_of, make, subterms
from ..verdict import Verdict
from . import witnesses
from .logic import binders_in, reduced
from .points import Point, Sampler, truth_at
from .prover import open_scope
from .scope import OutOfTime, Scope, negation
from .witnesses import Failure, Witness, exactly

# Quick methods, a hunt for a witness, then all methods and another hunt; each ends at this share of the time.
_ROUNDS = ((False, 0.25, 0.45), (True, 0.75, 0.85))


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    witness: Witness | None = None
    cited: frozenset[str] = frozenset()


def judge(claim: Term, given: list[Term], seconds: float) -> Judgement:
    scope = open_scope(given, seconds)
    start, possible, reason = scope.search.deadline - seconds, False, ""
    scope.search.deadline = start + 0.3 * seconds
    hunt = Hunt(scope, claim)
    with suppress(OutOfTime):
        if not (possible := hunt.hypotheses_can_hold()) and contradictory(scope):
            return Judgement(Verdict.VACUOUS, "the hypotheses contradict each other")
        if failure := hunt.quick():
            return _failed(failure)
    for patient, proof_share, hunt_share in _ROUNDS:
        scope.search.patient, scope.search.deadline = patient, start + proof_share * seconds
        scope.evaluated.clear()
        try:
            theorem = scope.prove(claim)
        except (Rejected, OutOfTime) as complaint:
            reason = str(complaint) or "the time ran out"
        else:
            if not kernel.establishes(theorem, claim, given):
                raise RuntimeError(f"the search proved something other than {claim!r}")
            if possible:
                return Judgement(Verdict.PROVED, "checked by the kernel", cited=theorem.cited)
            return Judgement(
                Verdict.UNKNOWN, "the claim follows, but no point was found that meets the hypotheses"
            )
        scope.search.deadline = start + hunt_share * seconds
        with suppress(OutOfTime):
            if failure := hunt.thorough():
                return _failed(failure)
    scope.search.deadline = start + 0.95 * seconds
    return _second_opinion(scope, claim, reason, [exactly(point) for point in hunt.points[:8]])


def diagnose(scope: Scope, claim: Term, reason: str, examples: list[Witness]) -> Judgement:
    """The verdict on a claim whose proof has failed. The examples are known to meet the hypotheses."""
    hunt = Hunt(scope, claim)
    with suppress(OutOfTime):
        failure = hunt.quick() or hunt.thorough()
        for example in examples if "call" in all_of(claim, *scope.given).ops else ():
            failure = failure or witnesses.confirmed(scope, claim, example)
        if failure:
            return _failed(failure)
    return _second_opinion(scope, claim, reason, [exactly(point) for point in hunt.points[:8]])


def _second_opinion(scope: Scope, claim: Term, reason: str, examples: Sequence[Witness]) -> Judgement:
    opinion = agreement(claim, examples, min(scope.search.seconds_left, 2), certain=True)
    if opinion.disagreement is not None:
        return Judgement(
            Verdict.UNKNOWN, f"{reason}; numerically it seems to fail, but that could not be confirmed"
        )
    if opinion.points and opinion.points >= min(4, len(examples)):
        held = f"it held to {opinion.digits} digits at {opinion.points} point{'s' * (opinion.points > 1)}"
        return Judgement(Verdict.SUPPORTED, f"{reason}; {held}")
    return Judgement(Verdict.UNKNOWN, reason)


def _failed(failure: Failure) -> Judgement:
    return Judgement(Verdict(failure.verdict), failure.reason, failure.witness, failure.cited)


def contradictory(scope: Scope) -> bool:
    """Whether the kernel can prove a contradiction from the hypotheses alone."""
    theorem = None
    with suppress(Rejected):
        theorem = scope.solve(FALSE, scope.theorems, normalise=False, integers=True)
    theorem = theorem or scope.deeper().attempt(FALSE)
    for hypothesis in sorted(scope.given, key=lambda h: -h.size)[:4]:
        others = Scope(scope.search, depth=1).assuming(*(h for h in scope.given if h is not hypothesis))
        if theorem is None and (denial := others.attempt(negation(hypothesis))):
            with suppress(Rejected):
                theorem = Scope(scope.search).glue(FALSE, denial, kernel.assume(hypothesis))
    return theorem is not None and kernel.establishes(theorem, FALSE, scope.given)


class Hunt:
    """The search for a witness against a claim, cheapest places first."""

    def __init__(self, scope: Scope, claim: Term) -> None:
        self.scope, self.claim = scope, claim
        self.names = sorted(claim.free.union(*(h.free for h in scope.given)))
        self.sampler = Sampler(scope.given, self.names, [claim])
        self.points = self.sampler.points(count=12, tries=40)
        self.scanned: set[Term] = set()
        self.tried: set[tuple[tuple[str, Term], ...]] = set()
        if not self.points:
            self.points = [
                point for point in witnesses.from_z3(scope, TRUE, self.names) if self.sampler.meets(point)
            ]

    def hypotheses_can_hold(self) -> bool:
        if self.points:
            return True
        if not any(h.ops & {*CALCULUS, "call"} for h in self.scope.given):
            self.points = self.sampler.points(count=4, tries=150, wild=True)
        for witness in chain(map(exactly, self.points), self._on_equations()):
            with suppress(Rejected):
                witnesses.satisfies(self.scope, self.scope.given, witness)
                return True
        is_algebraic = not any(
            t.ops - _ALGEBRAIC or "pow" in t.ops and not _has_plain_powers(t) for t in self.scope.given
        )
        return is_algebraic and any(witnesses.from_z3(self.scope, TRUE, self.names, 2000))

    def _on_equations(self) -> Iterator[dict[str, Term]]:
        """Points for hypotheses that sampling cannot meet: equations with irrational roots, and binders."""
        plain = [h for h in self.scope.given if h.op != "==" and not binders_in(h)]
        if len(plain) < len(self.scope.given) and not any("call" in h.ops for h in self.scope.given):
            starts = Sampler(plain, self.names).points(count=5, tries=12)
            equations = [
                reduced(Scope(self.scope.search).assuming(*plain), h, partly=True)[0]
                for h in self.scope.given
                if h not in plain
            ]
            yield from witnesses.at_zeros(self.scope, all_of(*equations), starts[:3])
            yield from map(exactly, starts)

    def _first(self, candidates: Iterator[dict[str, Term]]) -> Failure | None:
        for witness in candidates:
            self.scope.check_time()
            if (key := tuple(sorted(witness.items(), key=lambda pair: pair[0]))) not in self.tried:
                self.tried.add(key)
                if failure := witnesses.confirmed(self.scope, self.claim, dict(key)):
                    return failure
        return None

    def _failing(
        self, statement: Term, points: Iterator[Point], bits: int = 192
    ) -> Iterator[dict[str, Term]]:
        for point in points:
            self.scope.check_time()
            if witnesses.fails(statement, point, bits) and self.sampler.meets(point):
                yield exactly(witnesses.simplified(self.sampler, statement, point))

    def quick(self) -> Failure | None:
        if self.claim.ops & {"Integral", "Limit", "Derivative", "call"}:
            return None
        return self._first(
            self._failing(self.claim, iter(self.points[: 5 if "Sum" in self.claim.ops else 12]))
        )

    def thorough(self) -> Failure | None:
        if "call" in self.claim.ops:
            return None
        statement = self.claim
        with suppress(Rejected):
            statement = reduced(self.scope, self.claim, partly=True)[0]
        suspects = [
            {name: point[name] for name in self.names}
            for point in self.scope.search.suspects
            if point.keys() >= set(self.names)
        ]
        is_new = statement not in self.scanned or binders_in(statement)
        self.scanned.add(statement)
        self.tried.clear()
        return self._first(chain(map(exactly, suspects[-4:]), self._candidates(statement) if is_new else ()))

    def _candidates(self, statement: Term) -> Iterator[dict[str, Term]]:
        scope, sampler = self.scope, Sampler(self.scope.given, self.names, [statement], seed=1)
        is_numeric = not any(b.op != "Sum" or "oo" in b.ops for b in binders_in(statement))
        if not is_numeric or not self.names:
            yield from map(exactly, self.points[: 6 if scope.search.patient else 2])
        if not self.points:
            yield from self._on_equations()
        denial = make("not", make("when", TRUE, statement))
        yield from (
            self._failing(statement, witnesses.from_z3(scope, denial, self.names)) if is_numeric else ()
        )
        if is_numeric and self.names:
            is_slow = "Sum" in statement.ops
            yield from self._failing(statement, iter(self.points[:4]), 4096)
            yield from self._failing(statement, sampler.stream(60 if is_slow else 200))
            yield from self._failing(statement, sampler.stream(60 if is_slow else 500, wild=True), 512)
            yield from (
                w
                for w in witnesses.at_zeros(scope, statement, self.points[:2])
                if truth_at(substitute(statement, w), {}) != "true"
            )
            starts = self.points + sampler.points(10, 20, wild=not is_slow)
            yield from self._failing(statement, witnesses.near_minima(scope, sampler, statement, starts), 512)
        elif self.names and scope.search.patient:
            yield from map(exactly, islice(sampler.stream(40), 14))


_ALGEBRAIC = frozenset(
    {
        "number",
        "variable",
        "add",
        "mul",
        "neg",
        "div",
        "pow",
        "sqrt",
        "Abs",
        "Max",
        "Min",
        "==",
        "!=",
        "<",
        "<=",
        ">",
        ">=",
        "and",
        "or",
        "not",
    }
)


def _has_plain_powers(statement: Term) -> bool:
    return all(
        t.args[1].is_integer_literal and abs(t.args[1].number) <= 64
        for t in subterms(statement)
        if t.op == "pow"
    )
