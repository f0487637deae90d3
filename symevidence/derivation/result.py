"""Results: a derivation with an id, and the kernel's last word on it."""

from __future__ import annotations

import inspect
import re
import time
import traceback
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from itertools import takewhile
from types import ModuleType
from typing import Any

from ..crosscheck.evaluation import DIGITS
from ..errors import InputError, suggestion
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..kernel.witnesses import Witness, cases_of
from ..syntax.terms import Term, all_of, conjuncts
from ..tactics.lemmas import Lemma, defining
from ..tactics.refuting import witnesses
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime
from ..tactics.verdicts import contradiction
from ..verdict import Verdict, weakest
from . import cache, records
from .derivation import Refutation
from .gate import Gate, Submission
from .ledger import Halt, Ledger, Step
from .report import Report, witness_text
from .workbench import Workbench

Script = Callable[[Workbench], Step | Refutation]
declared: list[Result] = []  # in the order of their declaration; loaders take theirs from here
_CATALOGUE = "symevidence.derivations"


@dataclass
class _Outcome:
    report: Report
    submission: Submission | None  # None if the derivation did not reach the gate
    ledger: Ledger | None  # None if it came from the cache

    @property
    def theorem(self) -> Theorem | None:
        return self.submission.theorems[0] if self.submission and self.report.verdict == "proved" else None


@dataclass(eq=False)
class Result:
    id: str
    script: Script
    heading: Report
    siblings: dict[str, Result] = field(default_factory=dict)  # the other results of its file
    lemma: Lemma | None = None  # if the search may use it
    question: cache.Question | None = None  # None unless all that the script depends on is known
    _outcome: _Outcome | None = None
    _is_running: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_outcome": None}

    @property
    def place(self) -> tuple[str, int]:
        code = inspect.unwrap(self.script).__code__
        return code.co_filename, code.co_firstlineno

    @property
    def known_theorem(self) -> Theorem | None:
        """If this process has checked it already."""
        return self._outcome.theorem if self._outcome else None

    def checked(self) -> tuple[Report, Theorem | None]:
        """Replay or run the derivation in this process, once. The theorem is there only if the result is proved."""
        if self._outcome is None:
            self._outcome = self._replayed()
        if self._outcome is None:
            self._outcome = self._derived()
            if self.question:
                self._keep(self._outcome)
        return self._outcome.report, self._outcome.theorem

    def cross_checked(self) -> Report:
        """The report, once mpmath has tried its steps and those that it rests on. A doubted theorem is withdrawn."""
        outcome = self._outcome or self._replayed(second_opinion=True)
        if outcome is None or not outcome.report.digits and outcome.ledger is None:  # mpmath needs the examples
            outcome = self._derived()
        self._outcome = outcome
        if outcome.ledger and not outcome.report.digits:
            _ask_second_opinion(outcome.report, outcome.ledger)
            self._keep(outcome)
        return outcome.report

    def _derived(self) -> _Outcome:
        if self._is_running:
            raise InputError(f"{self.id} rests on itself.")
        self._is_running = True
        try:
            return _run(self)
        finally:
            self._is_running = False

    def _replayed(self, second_opinion: bool = False) -> _Outcome | None:
        found = self.question and cache.replayed(self.question, self.heading, second_opinion)
        return _Outcome(*found, None) if found else None

    def _keep(self, outcome: _Outcome) -> None:
        """Give the report its record, and cache that if the result stands."""
        report, ledger = outcome.report, outcome.ledger
        if outcome.submission is None or ledger is None:
            return
        report.record = None if report.is_withdrawn else records.written(report, outcome.submission, ledger.theorems)
        if self.question and all(earlier.question for earlier in ledger.earlier):
            cache.keep(self.question, report.record if report.is_as_declared else None)


def _ask_second_opinion(report: Report, ledger: Ledger) -> None:
    start = time.perf_counter()
    doubted = [earlier.id for earlier in ledger.earlier if earlier.cross_checked().is_withdrawn]
    if line := ledger.cross_check():
        line.verdict = Verdict.UNKNOWN
        _withdraw(
            report,
            f"{line.place}: INTERNAL ERROR: the kernel proved this step, "
            f"but mpmath disagrees at {witness_text(line.witness)}. Please report it.",
        )
    elif doubted:
        _withdraw(report, f"it rests on {doubted[0]}, which the second opinion rejects")
    report.digits, report.seconds = DIGITS, report.seconds + time.perf_counter() - start


def _withdraw(report: Report, problem: str) -> None:
    report.verdict, report.problem, report.is_withdrawn = Verdict.UNKNOWN, problem, True
    report.remark = "" if report.family else report.remark
    report.closed_form = report.family = report.witness = None


def result(
    id: str, *, source: str = "", title: str | None = None, evidence: bool = False
) -> Callable[[Script], Result]:
    """Declare a result. Its docstring gives the title, and then any remark."""
    return _declaring(Report(id, title or "", source, is_evidence=evidence))


def erratum(
    id: str, *, source: str = "", title: str | None = None, repairs: tuple[str, ...] = ()
) -> Callable[[Script], Result]:
    """Declare a statement that is false as printed. The remark says where its proof fails."""
    return _declaring(Report(id, title or "", source, declared=Verdict.REFUTED, repairs=repairs))


def _declaring(heading: Report) -> Callable[[Script], Result]:
    if not isinstance(heading.id, str) or not re.fullmatch(r"\S+", heading.id):
        raise InputError('A result needs an id without spaces, as in @result("my.theorem").')

    def declare(script: Script) -> Result:
        title, _, remark = (inspect.getdoc(script) or "").partition("\n\n")
        heading.title, heading.remark = (
            heading.title or " ".join(title.split()) or heading.id,
            " ".join(remark.split()),
        )
        heading.topic = (inspect.unwrap(script).__globals__.get("__doc__") or "").strip().partition("\n")[0].rstrip(".")
        # The cache knows the toolkit's own source. What a user's script imports or reads, it cannot know.
        is_ours = str(script.__module__).startswith(f"{_CATALOGUE}.")
        question = cache.Question(f"{script.__module__} {heading.id}") if is_ours else None
        declared.append(Result(heading.id, script, heading, question=question))
        return declared[-1]

    return declare


def catalogue() -> dict[str, Result]:
    """The results that ship with the toolkit, in reading order."""
    package = import_module(_CATALOGUE)
    return _declared_in(import_module(f"{package.__name__}.{topic}") for topic in package.TOPICS)


def _declared_in(modules: Iterable[ModuleType]) -> dict[str, Result]:
    return {
        r.id: r
        for module in modules
        for r in vars(module).values()
        if isinstance(r, Result) and r.place[0] == module.__file__
    }


def look_up(id: str, siblings: dict[str, Result] | None = None) -> Result:
    if siblings and id in siblings:
        return siblings[id]
    if id not in (known := shipped()):
        raise InputError(f"There is no result '{id}'.{suggestion(id, [*known, *(siblings or ())])}")
    return known[id]


def located(error: BaseException, path: str, line: int) -> str:
    """An error's message, after the innermost line of this file that led to it."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, AttributeError) and (near := suggestion(error.name or "", dir(error.obj))):
        message += f".{near}"
    return f"{path}:{(lines or [line])[-1]}: {message}"


def library() -> dict[str, Result]:
    """The lemmas that ship with the toolkit and the results that they rest on, in order."""
    return _declared_in(import_module(f"{_CATALOGUE}.lemmas").TOPICS)


def shipped() -> dict[str, Result]:
    """Every result that an id alone can name."""
    return catalogue() | library()


def _lemmas_for(result: Result, derivation: Workbench) -> list[Lemma]:
    """Only those declared before it, so that no proof goes round in a circle."""
    built_in, own = (
        [r for r in takewhile(lambda r: r is not result, shelf.values()) if r.lemma]
        for shelf in (library(), result.siblings)
    )
    return [
        *(derivation.noting(r, r.lemma) for r in own if r.lemma),
        *(r.lemma for r in built_in if r.lemma),
        *defining(),
    ]


def _run(result: Result) -> _Outcome:
    start, report, submission = time.perf_counter(), deepcopy(result.heading), None
    derivation = Workbench(report, lambda id: look_up(id, result.siblings))
    ledger = derivation.ledger
    report.steps, ledger.scope.search.lemmas = ledger.lines, _lemmas_for(result, derivation)
    try:
        ending = result.script(derivation)
        if not isinstance(ending, Refutation if report.declared == "refuted" else Step):
            raise InputError(
                f"The function must return {'d.refute(...)' if report.declared == 'refuted' else 'its last step'}."
            )
        ledger.restart_clock()
        submission = (
            _refute(report, ledger, ending) if isinstance(ending, Refutation) else _conclude(report, ledger, ending)
        )
    except Halt as halt:
        report.problem = str(halt)
    except (OutOfTime, Rejected) as complaint:
        report.problem = str(complaint) or "the time ran out"
    except (Exception, SystemExit) as error:
        report.problem, report.is_bad_input = located(error, *result.place), True
    report.seconds = time.perf_counter() - start
    return _Outcome(report, submission, ledger)


def _refute(report: Report, ledger: Ledger, ending: Refutation) -> Submission:
    gate = Gate(report)
    claim = _stated(gate, ledger, ending.claim)
    if missing := sorted(claim.free.union(*(h.free for h in gate.given)) - ending.witness.keys()):
        raise InputError(f"The witness needs a value for {', '.join(missing)}.")
    gate.admit(submission := _against(ledger, ending.claim, claim, ending.witness))
    if report.witness is None:
        report.problem = "the kernel could not confirm that the witness meets the hypotheses and fails the claim"
    return submission


def _against(ledger: Ledger, shown: Term, claim: Term, witness: Witness | None) -> Submission:
    """The statement, with the proofs that it fails at the witness if they are found."""
    ledger.restart_clock()
    if witness is not None:
        for given, case in cases_of(ledger.hypotheses, claim, witness):
            if failure := witnesses.confirmed(Scope(ledger.scope.search).assuming(*given), case, witness):
                return Submission(shown, failure.theorems, witness=witness)
    return Submission(shown)


def _stated(gate: Gate, ledger: Ledger, shown: Term) -> Term:
    """Put the statement in the report, and give it in the kernel's terms."""
    gate.report.statement = statement = gate.written(shown)
    ledger.hypotheses = [part for hypothesis in gate.given for part in conjuncts(hypothesis)]
    ledger.refuse_ambiguous(all_of(statement.full, *(hypothesis.full for hypothesis in gate.report.given)))
    ledger.restart_clock()
    return gate.notation.expand(shown)


def _conclude(report: Report, ledger: Ledger, ending: Step) -> Submission:
    gate = Gate(report)
    claim = _stated(gate, ledger, ending.shown)
    if (possible := ledger.consistency(claim)) is None:
        absurd = contradiction(ledger.bare_scope())
        gate.admit(submission := Submission(ending.shown, [absurd] if absurd else []))
        report.problem = (
            "the hypotheses contradict each other"
            if report.verdict == "vacuous"
            else "no point was found that meets the hypotheses; give one with d.example"
        )
        return submission
    if (steps := weakest(line.verdict for line in ledger.lines)) != "proved":
        # A wrong step does not make the result false: only a witness against the result itself does.
        judgement = ledger.diagnosed(claim, "a step failed")
        gate.admit(submission := _against(ledger, ending.shown, claim, judgement.witness))
        if steps == judgement.verdict == "supported":
            report.verdict = Verdict.SUPPORTED
        return submission
    if ending.theorem is None:
        raise InputError("The returned step proves nothing.")
    (example, can_hold), (family, *of_family) = possible, ledger.family or (None,)
    theorems = [ending.theorem, can_hold, *of_family]
    gate.admit(submission := Submission(ending.shown, theorems, ending.value, example, family=family))
    if report.verdict != "proved":
        raise InputError(
            "The returned step is not what was proved. If it holds only inside its block, return the block; "
            "and define each name before its first use."
        )
    return submission
