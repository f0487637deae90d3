"""The verdict on one step. An alarm needs every reading to fail, and no reason left to doubt the reading."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .. import workers
from ..derivation.claims import Outcome, prove
from ..errors import InputError
from ..syntax.notation import read
from ..verdict import Verdict
from .probing import Findings, Probe, probed, repairs
from .records import DEFINITION, Draft, Question, Role, Step

_LEAST_SECONDS = 0.3
_MOST_REPAIRS = 30
_ROUNDED = "it holds up to the rounding of its numbers"
_NOT_A_CLAIM = {
    Role.CONDITION: "an assumption, or an equation to be solved",
    Role.EQUATION: "it is no identity, so it is taken as an assumption or an equation to be solved",
    Role.STAGE: "a stage in solving an equation",
    Role.RESTATEMENT: "it gives a name another meaning",
}


class Answer(NamedTuple):
    question: Question  # with the hypotheses that were used
    outcome: Outcome

    @property
    def is_proved(self) -> bool:
        return self.outcome.verdict == Verdict.PROVED

    @property
    def is_false(self) -> bool:
        """An integral that diverges may only lack a condition."""
        return self.outcome.verdict == Verdict.REFUTED and not re.search(
            "diverge|exist|no value|converge", self.outcome.reason
        )


def judged(draft: Draft, seconds: float) -> Step:
    """`seconds` is for the whole step."""
    return _Trial(draft, seconds).verdict() if draft.questions else draft.step


class _Trial:
    def __init__(self, draft: Draft, seconds: float) -> None:
        self.draft, self.seconds, self.spent, self.timed_out = draft, seconds, 0.0, False

    def _asked(self, question: Question, more: Sequence[str] = ()) -> Answer:
        question = question._replace(given=(*question.given, *more))
        limit = self.seconds - self.spent
        limit = min(limit, self.seconds / 4) if self.draft.role in (Role.STAGE, Role.CONDITION) else limit
        try:
            if limit < min(_LEAST_SECONDS, self.seconds / 2):
                outcome = Outcome(Verdict.UNKNOWN, "the time ran out", None, 0)
            else:
                outcome = prove(question.claim, list(question.given), functions=question.functions, timeout=limit)
        except InputError as error:
            outcome = Outcome(Verdict.UNKNOWN, str(error).split("\n")[0], None, 0)
        self.spent += outcome.seconds
        self.timed_out |= (
            outcome.verdict in ("unknown", "supported")
            and outcome.seconds >= 0.6 * limit - _LEAST_SECONDS / 2
            and "time" in outcome.reason
        )
        return Answer(question, outcome)

    def _answer(self, question: Question) -> Answer:
        answer = self._as_read(question)
        if question.caveat and answer.outcome.verdict in (Verdict.PROVED, Verdict.SUPPORTED):
            reason = f"it holds as it was read, but {question.caveat}"
            return answer._replace(outcome=replace(answer.outcome, verdict=Verdict.UNKNOWN, reason=reason))
        return answer

    def _as_read(self, question: Question) -> Answer:
        first = self._asked(question)
        is_slow = first.outcome.seconds > self.seconds / 5
        if first.is_proved or not question.ordinary or is_slow or first.outcome.verdict == Verdict.VACUOUS:
            return first
        second = self._asked(question, question.ordinary)
        unsaid = f"{' and '.join(question.ordinary)}, which the text does not say here"
        if not second.is_proved:
            is_better = first.outcome.verdict == Verdict.SUPPORTED or second.outcome.verdict == Verdict.VACUOUS
            return first if is_better else second
        if first.is_false or question.is_narrowed or any("independent" in h for h in question.ordinary):
            return Answer(
                question,
                replace(first.outcome, verdict=Verdict.UNKNOWN, reason=f"it holds if {unsaid}", witness=None),
            )
        return second._replace(outcome=replace(second.outcome, reason=f"{second.outcome.reason}, assuming {unsaid}"))

    def _fails_plainly(self, question: Question) -> bool:
        found = self._probed(question, False, self.seconds / 4)
        return found is not None and found.fails_throughout

    def _is_rounded(self, question: Question) -> bool:
        found = self._probed(question, False, self.seconds / 4)
        return found is not None and found.is_rounded

    def verdict(self) -> Step:
        answers: list[Answer] = []
        for question in self.draft.questions:
            is_a_further_one = any(answer.is_false and answer.question.must_fail for answer in answers)
            if is_a_further_one and not question.conventions and self._fails_plainly(question):
                continue  # mpmath is enough to dismiss a less likely reading
            answers.append(answer := self._answer(question))
            if answer.is_proved and question.can_prove:
                return self._proved(answer, answers)
            if answer.is_false and question.is_consequence:
                return self._failed(answer, [answer])
        needed = [answer for answer in answers if answer.question.must_fail] or answers
        if supported := [a for a in answers if a.outcome.verdict == Verdict.SUPPORTED and a.question.can_prove]:
            return self._step(supported[0], "supported", supported[0].outcome.reason)
        first = needed[0]
        if not first.is_false:
            is_open = (
                self.draft.role in (Role.CLAIM, Role.RESTATEMENT)
                or first.outcome.verdict == Verdict.UNKNOWN
                and not first.question.functions
            )
            is_open &= self.draft.role not in (Role.CONDITION, Role.STAGE)
            return self._step(first, "unknown", first.outcome.reason) if is_open else self._withheld(first, "")
        if other := next(
            (answer for answer in needed if not answer.is_false and answer.outcome.verdict != "vacuous"), None
        ):
            point = ", ".join(f"{name} = {value}" for name, value in (first.outcome.witness or {}).items())
            doubt = f"it may hold if it is read as {other.question.claim}"
            return self._withheld(first, doubt + f"; the first reading fails at {point}" * bool(point))
        return self._failed(first, [answer for answer in needed if answer.is_false])

    def _step(self, answer: Answer, verdict: str, reason: str, **notes: Any) -> Step:
        question = answer.question
        remarks = [reason, question.remark, *(f"reading {name} {way}" for name, way in question.conventions)]
        return replace(
            self.draft.step,
            claim=question.claim,
            given=list(question.given),
            functions=list(question.functions),
            verdict=verdict,
            witness=answer.outcome.witness if verdict == "refuted" else None,
            reason="; ".join(filter(None, remarks)),
            timed_out=self.timed_out and verdict not in ("proved", "refuted"),
            notes=self.draft.step.notes | notes,
        )

    def _proved(self, answer: Answer, answers: list[Answer]) -> Step:
        """If it fails under another convention, it speaks for this one."""
        chosen, rivals = answer.question.conventions, {}
        for question in self.draft.questions:
            differing = [pair for pair in question.conventions if pair not in chosen]
            if len(differing) == 1 and len(question.conventions) == len(chosen) and question.must_fail:
                other = next(
                    (
                        a
                        for a in answers
                        if a.question.claim == question.claim and a.question.conventions == question.conventions
                    ),
                    None,
                ) or self._asked(question, question.ordinary)
                if other.is_false:
                    is_safe = self.draft.role is Role.CLAIM and not self.draft.doubt and not self.draft.loose
                    failure = self._step(other, "refuted" if is_safe else "unknown", other.outcome.reason)
                    rivals[" ".join(differing[0])] = {
                        key: getattr(failure, key) for key in ("claim", "given", "verdict", "witness", "reason")
                    }
        return self._step(answer, "proved", answer.outcome.reason, conventions=dict(chosen), rivals=rivals)

    def _withheld(self, answer: Answer, doubt: str) -> Step:
        if self.draft.role is not Role.CLAIM:
            return self._step(
                answer._replace(question=answer.question._replace(given=())), DEFINITION, _NOT_A_CLAIM[self.draft.role]
            )
        return self._step(answer, "unknown", f"it does not hold as it was read, but {doubt}")

    def _failed(self, first: Answer, needed: list[Answer]) -> Step:
        draft = self.draft
        if draft.doubt and draft.rounded and not first.outcome.witness and self._is_rounded(first.question):
            return self._step(first, DEFINITION, _ROUNDED, is_rounded=True)
        if draft.doubt or draft.role is Role.CONDITION:
            return self._withheld(first, draft.doubt)
        if draft.required and not self._holds(draft.required):
            return self._withheld(first, "")
        findings, needs_repair = Findings(), bool(draft.loose) or draft.role is Role.EQUATION
        for answer in needed:
            found = self._probed(answer.question, needs_repair and not findings.repair, self.seconds / 2)
            if found is None:
                self.timed_out = True
                return self._withheld(first, "there was no time to try other values")
            if found.is_rounded:
                return self._step(first, DEFINITION, _ROUNDED, is_rounded=True)
            if found.may_hold and (draft.rounded or not draft.is_universal):
                return self._withheld(
                    first, "its numbers may be rounded" if draft.rounded else "it may lack a condition"
                )
            findings = found if found.repair or answer is first else findings
        is_inequality = not re.search(" (==|~) ", first.question.claim)
        if is_inequality and not draft.is_universal and first.question.given and not self._is_reversed(first):
            return self._withheld(first, "it may be meant for some values only")
        repair = findings.repair or (self._repair_by_proof(first) if needs_repair else "")
        loose = [name.rstrip("?") for name in draft.loose if name not in findings.idle]
        is_weak = (
            loose and not (is_inequality and draft.is_universal) or draft.role is Role.EQUATION or findings.is_excusable
        )
        if is_weak and not repair and not self._holds(draft.bridge):
            return self._withheld(
                first,
                f"{loose[0]} may be tied to the other symbols"
                if loose
                else "a constant may have been dropped, or its data may be constrained",
            )
        if not needs_repair and not is_inequality:
            repair = (self._probed(first.question, True, self.seconds / 4) or findings).repair
            repair = repair or (self._repair_by_proof(first) if draft.needs_company else "")
        is_lone = draft.needs_company and not repair and not is_weak and not self._holds(draft.bridge)
        carries = draft.earlier.remark if draft.earlier and self._holds(draft.earlier) else ""
        reason = first.outcome.reason + f"; it would hold with {repair}" * bool(repair)
        return self._step(first, "refuted", reason, carries=carries, needs_company=is_lone)

    def _holds(self, question: Question | None) -> bool:
        return question is not None and self._answer(question).is_proved

    def _probed(self, question: Question, wants_repair: bool, seconds: float) -> Findings | None:
        draft, given = self.draft, [h for h in question.given if h not in question.ordinary]
        may_copy = draft.role is not Role.EQUATION
        probe = Probe(question.claim, given, draft.rounded, wants_repair, draft.strangers, draft.kernel, may_copy)
        try:
            return workers.shared.call(seconds + 2, probed, probe, seconds)
        except (workers.Died, InputError):
            return None

    def _is_reversed(self, answer: Answer) -> bool:
        """An inequality whose opposite is a theorem fails under any missing condition."""
        claim = re.sub(r" ([<>])=? (?!.* [<>])", lambda m: " >= " if m[1] == "<" else " <= ", answer.question.claim)
        return "P(" not in claim and self._asked(answer.question._replace(claim=claim)).is_proved

    def _repair_by_proof(self, answer: Answer) -> str:
        """For a claim about random variables, which mpmath cannot evaluate."""
        question = answer.question._replace(given=tuple(h for h in answer.question.given if "independent" not in h))
        if question.functions or not any(" ~ " in h or h.startswith("random(") for h in question.given):
            return ""
        claim = read(question.claim)
        for changed, repair in repairs(claim, self.draft.strangers)[:_MOST_REPAIRS]:
            if changed.args[0] is not changed.args[1] and self._asked(question._replace(claim=repr(changed))).is_proved:
                return repair
        return ""
