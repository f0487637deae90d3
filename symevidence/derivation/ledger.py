"""The bookkeeping behind a derivation: what is known at each step, and each step's verdict."""

from __future__ import annotations

import inspect
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Protocol
from zlib import crc32

from ..crosscheck.agreement import agreement
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.ambiguity import refuse_ambiguous
from ..syntax.notation import Notation
from ..syntax.substitution import Lambda
from ..syntax.terms import BINDERS, TRUE, Term, all_of, conjuncts
from ..tactics.points import Sampler
from ..tactics.prover import open_scope
from ..tactics.readings import other_readings, refuse_unsided_limits
from ..tactics.refuting import witnesses
from ..tactics.refuting.hunt import Hunt
from ..tactics.refuting.solving import from_z3
from ..tactics.refuting.tables import elements, plain_sequences
from ..tactics.refuting.witnesses import Witness
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime
from ..tactics.verdicts import Judgement, diagnose, under_every_reading
from ..verdict import Verdict, weakest
from .cache import Question
from .families import Membership
from .report import Block, Line, Report, Written, quantified

STEP_SECONDS = 10.0
_PACKAGE = Path(__file__).parent


class Halt(Exception):
    """The derivation cannot go on. The message says why."""


class Earlier(Protocol):
    """A result that a derivation uses."""

    id: str
    question: Question | None

    def checked(self) -> tuple[Report, Theorem | None]: ...
    def cross_checked(self) -> Report: ...


@dataclass
class Step:
    """A statement that a derivation has reached. `value` is what the step computed, or its right side."""

    shown: Term = TRUE
    theorem: Theorem | None = None  # None if the step failed
    value: Term | None = None
    line: int | None = None  # the number of the line that shows it

    def __format__(self, spec: str) -> str:
        return format(self.shown if self.value is None else self.value)

    def at(self, **values: object) -> Instance:
        """A universal statement at particular values, for `using`."""
        return Instance(self, values)


@dataclass
class Instance:
    step: Step
    values: dict[str, object]


def caller() -> str:
    """The file and line of the innermost call from outside this package."""
    frame = inspect.currentframe()
    while frame and (Path(frame.f_code.co_filename).parent == _PACKAGE or frame.f_globals["__name__"] == "contextlib"):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


def _depth(term: Term) -> int:
    return "Integral" in term.ops and (term.op == "Integral") + max(map(_depth, term.args))


class Ledger:
    def __init__(self) -> None:
        self.notation = Notation()
        self.scope = open_scope([], STEP_SECONDS)
        self.hypotheses: list[Term] = []  # those of the result and of the open blocks, written out
        self.blocks: list[Block] = []
        self.lines: list[Line] = []
        self.declared_examples: list[Witness] = []
        self.support: list[int] = []  # the lines that the next step is said to use
        self._end = math.inf
        self.earlier: list[Earlier] = []
        self.theorems: list[Theorem] = []  # of the steps that have a proof
        self.family: tuple[Membership, Theorem] | None = None
        self._checked: list[tuple[Line, Term, tuple[Term, ...]]] = []
        self._examples: dict[tuple[tuple[Term, ...], frozenset[str]], list[Witness]] = {}
        self._possible: dict[tuple[Term, ...], tuple[Witness, Theorem]] = {}

    def restart_clock(self, seconds: float = STEP_SECONDS) -> None:
        self.scope.search.deadline = min(time.monotonic() + seconds, self._end)

    def stop_after(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def written(self, shown: Term) -> Written:
        return Written(shown, self.notation.written_out(shown))

    def compute(self, work: Callable[[], Term], what: str) -> Term:
        self.restart_clock()
        try:
            return work()
        except (Rejected, OutOfTime) as complaint:
            raise Halt(f"{caller()}: could not {what}: {complaint or 'the time ran out'}") from None

    def record(
        self,
        shown: Term,
        why: str,
        prove: Callable[[Term], Theorem],
        *,
        continues: bool = False,
        uses: str | None = None,
    ) -> Step:
        """Check one step. One that is neither proved nor refuted is assumed, so that later steps are checked too."""
        goal, full = self.notation.expand(shown), self.written(shown).full
        self.refuse_ambiguous(full)
        for block in reversed(self.blocks):
            full = quantified(full, block.names, (self.written(condition).full for condition in block.conditions))
        line = Line(Written(shown, full), why, Verdict.PROVED, caller(), tuple(self.blocks), continues, uses)
        self.restart_clock(0.6 * STEP_SECONDS)
        try:
            theorem = prove(goal)
            if not kernel.establishes(theorem, goal, self.scope.given):
                raise Rejected("the proof does not match the statement")
            if not kernel.establishes(theorem, goal, self.hypotheses):
                line.verdict = weakest(earlier.verdict for earlier in self.lines if earlier.verdict.exit_status == 3)
            self._checked.append((line, goal, tuple(self.hypotheses)))
            self.theorems.append(theorem)
        except (Rejected, OutOfTime) as complaint:
            judgement = self.diagnosed(goal, str(complaint) or "the time ran out")
            judgement = replace(judgement, subject=judgement.subject or getattr(complaint, "goal", None))
            judgement = judgement.spelled(self.notation.spellings, goal)
            line.verdict, line.problem = judgement.verdict, judgement.reason
            line.witness = None if judgement.witness is None else dict(judgement.witness)
            if judgement.witness is None:
                self.scope = self.scope.assuming(goal)
            theorem = kernel.assume(goal) if judgement.witness is None else None  # type: ignore[assignment]
        line.number, line.rests_on, self.support = len(self.lines), tuple(dict.fromkeys(self.support)), []
        self.lines.append(line)
        return Step(shown, theorem, shown.args[1] if shown.op == "==" else None, line.number)

    @property
    def _declared(self) -> set[str]:
        """Names that are variables, however much they look like constants."""
        examples = (name for example in self.declared_examples for name in example)
        return {*self.notation.symbols, *self.bound, *examples}

    @property
    def bound(self) -> list[str]:
        return [name for block in self.blocks for name in block.names]

    def refuse_ambiguous(self, full: Term) -> None:
        refuse_ambiguous([full], self.hypotheses, self._declared)
        refuse_unsided_limits([full], self.hypotheses)

    def diagnosed(self, goal: Term, reason: str) -> Judgement:
        """The verdict on a statement whose proof has failed."""
        examples = self.examples(goal)
        self.restart_clock(0.4 * STEP_SECONDS)
        judgement = diagnose(self.bare_scope(), goal, reason, examples)
        readings = other_readings(goal, self.hypotheses, self._declared)
        return under_every_reading(judgement, readings, min(time.monotonic() + 0.4 * STEP_SECONDS, self._end))

    def keep(self, step: Step) -> Step:
        if step.theorem is not None:
            self.scope = self.scope.knowing(step.theorem)
        return step

    def bare_scope(self) -> Scope:
        return Scope(self.scope.search).assuming(*self.hypotheses)

    def examples(self, statement: Term = TRUE, hypotheses: tuple[Term, ...] | None = None) -> list[Witness]:
        """Up to three points, with meanings for the unknown functions, at which the kernel confirms the hypotheses."""
        hypotheses = tuple(self.hypotheses) if hypotheses is None else hypotheses
        names = statement.free.union(*(h.free for h in hypotheses), (e.name for e in elements(statement)))
        if (hypotheses, names) not in self._examples:
            guesses = list(plain_sequences(statement, *hypotheses)) if elements(statement, *hypotheses) else [{}]
            found = [
                example
                for declared in self.declared_examples or guesses
                for example in self._completed(declared, hypotheses, names)
            ]
            self._examples[hypotheses, names] = found[:3]
        return self._examples[hypotheses, names]

    def consistency(self, claim: Term) -> tuple[Witness | None, Theorem] | None:
        """A theorem that the hypotheses can hold, after the example that it is about, if there is one."""
        examples = self.examples(claim)
        self.restart_clock()
        return self._possible[tuple(self.hypotheses)] if examples else Hunt(self.bare_scope(), claim).consistency()

    def _completed(self, declared: Witness, hypotheses: tuple[Term, ...], names: frozenset[str]) -> list[Witness]:
        parts = [part for hypothesis in hypotheses for part in conjuncts(witnesses.at(hypothesis, declared))]
        if any("call" in part.ops for part in parts):
            return []
        plain = [part for part in parts if part.free and part.ops.isdisjoint(BINDERS - {"Sum"})]
        inside = {name for f in declared.values() if isinstance(f, Lambda) for name in f.body.free - set(f.parameters)}
        sampler = Sampler(plain, (names | inside) - declared.keys(), seed=2)
        points = sampler.points(count=14, tries=60) or list(
            filter(sampler.meets, from_z3(Scope(self.scope.search).assuming(*plain), TRUE, sampler.names))
        )
        # Distinct, moderate values that are not 0 or 1 hide the fewest slips.
        points.sort(
            key=lambda point: (
                -len(set(map(abs, point.values())) - {0, 1}),
                sum(abs(v) + 1 / (abs(v) or 1) for v in point.values()),
            )
        )
        # A name's usual value comes first, so that results on one model share their quadratures.
        usual = {name: Fraction(crc32(name.encode()) % 23 + 9, 7) for name in sampler.names}
        found: list[Witness] = []
        for point in [usual] * sampler.meets(usual) + [point for point in points[:4] if point != usual]:
            self.restart_clock()
            with suppress(Rejected, OutOfTime):
                example = {**declared, **witnesses.exactly(point)}
                self._possible.setdefault(hypotheses, (example, witnesses.satisfies(self.scope, hypotheses, example)))
                found.append(example)
            if len(found) == (1 if any(part.ops & BINDERS for part in parts) else 3):
                break
        return found

    def cross_check(self) -> Line | None:
        """Evaluate every proved step with mpmath. Returns a step at which it disagrees, if there is one."""
        for line, goal, hypotheses in self._checked:
            if (depth := _depth(goal)) > 2:  # beyond mpmath's reach in any useful time
                continue
            everything = all_of(*(goal for _, goal, others in self._checked if others == hypotheses))
            opinion = agreement(
                goal,
                self.examples(everything, hypotheses)[
                    : 1 if depth > 1 or "Limit" in goal.ops else 2 if goal.ops & BINDERS else 3
                ],
                STEP_SECONDS / 2,
            )
            line.points = opinion.points
            if opinion.disagreement is not None and line.verdict == "proved":
                line.witness = dict(opinion.disagreement)
                return line
        return None
