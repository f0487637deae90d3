"""Results: a derivation with an id, and the kernel's last word on it."""

from __future__ import annotations

import inspect
import re
import time
import traceback
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from ..crosscheck.evaluation import DIGITS
from ..errors import InputError, suggestion
from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..syntax.terms import BINDERS, Term, subterms
from ..tactics import witnesses
from ..tactics.hunt import Hunt
from ..tactics.scope import OutOfTime
from ..tactics.verdicts import contradictory, diagnose
from ..verdict import Verdict, weakest
from .derivation import Derivation, Refutation
from .ledger import STEP_SECONDS, Halt, Ledger, Step
from .report import Report, witness_text

Script = Callable[[Derivation], Step | Refutation]
declared: list[Result] = []  # in the order of their declaration; loaders take theirs from here


@dataclass(eq=False)
class Result:
    id: str
    script: Script
    heading: Report
    siblings: dict[str, Result] = field(default_factory=dict)  # the other results of its file
    _outcome: tuple[Report, Theorem | None, Ledger] | None = None
    _is_running: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_outcome": None}

    @property
    def place(self) -> tuple[str, int]:
        return self.script.__code__.co_filename, self.script.__code__.co_firstlineno

    def checked(self) -> tuple[Report, Theorem | None]:
        """Run the derivation in this process, once. The theorem is there only if the result is proved."""
        if self._is_running:
            raise InputError(f"{self.id} rests on itself.")
        if self._outcome is None:
            self._is_running = True
            try:
                self._outcome = _run(self)
            finally:
                self._is_running = False
        return self._outcome[:2]

    def cross_checked(self) -> Report:
        report, _ = self.checked()
        assert self._outcome
        start = time.perf_counter()
        if not report.digits and (line := self._outcome[2].cross_check()):
            report.verdict = line.verdict = Verdict.UNKNOWN
            report.problem = (
                f"{line.place}: INTERNAL ERROR: the kernel proved this step, "
                f"but mpmath disagrees at {witness_text(line.witness)}. Please report it."
            )
        report.digits, report.seconds = DIGITS, report.seconds + time.perf_counter() - start
        return report


def result(id: str, *, source: str = "", title: str | None = None) -> Callable[[Script], Result]:
    """Declare a result. Its docstring gives the title, and then any remark."""
    return _declaring(Report(id, title or "", source))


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
        heading.topic = (script.__globals__.get("__doc__") or "").strip().partition("\n")[0].rstrip(".")
        declared.append(Result(heading.id, script, heading))
        return declared[-1]

    return declare


def catalogue() -> dict[str, Result]:
    """The results that ship with the toolkit, in reading order."""
    package = import_module("symevidence.derivations")
    modules = [import_module(f"{package.__name__}.{topic}") for topic in package.TOPICS]
    return {
        r.id: r
        for module in modules
        for r in vars(module).values()
        if isinstance(r, Result) and r.place[0] == module.__file__
    }


def look_up(id: str, siblings: dict[str, Result] | None = None) -> Result:
    if siblings and id in siblings:
        return siblings[id]
    if id not in (known := catalogue()):
        raise InputError(f"There is no result '{id}'.{suggestion(id, [*known, *(siblings or ())])}")
    return known[id]


def located(error: BaseException, path: str, line: int) -> str:
    """An error's message, after the innermost line of this file that led to it."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return f"{path}:{(lines or [line])[-1]}: " + (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    )


def _run(result: Result) -> tuple[Report, Theorem | None, Ledger]:
    start, report, theorem = time.perf_counter(), deepcopy(result.heading), None
    derivation = Derivation(report, lambda id: look_up(id, result.siblings))
    ledger = derivation._ledger
    report.steps = ledger.lines
    try:
        ending = result.script(derivation)
        if not isinstance(ending, Refutation if report.declared == "refuted" else Step):
            raise InputError(
                f"The function must return {'d.refute(...)' if report.declared == 'refuted' else 'its last step'}."
            )
        ledger.restart_clock()
        if isinstance(ending, Refutation):
            _refute(report, ledger, ending)
        else:
            theorem = _conclude(report, ledger, ending)
    except Halt as halt:
        report.problem = str(halt)
    except OutOfTime:
        report.problem = "the time ran out"
    except (Exception, SystemExit) as error:
        report.problem, report.is_bad_input = located(error, *result.place), True
    report.seconds = time.perf_counter() - start
    return report, theorem, ledger


def _refute(report: Report, ledger: Ledger, ending: Refutation) -> None:
    report.statement = ledger.written(ending.claim)
    claim, scope = ledger.notation.expand(ending.claim), ledger.bare_scope()
    if missing := sorted(claim.free.union(scope.names) - ending.witness.keys()):
        raise InputError(f"The witness needs a value for {', '.join(missing)}.")
    if failure := witnesses.confirmed(scope, claim, ending.witness):
        report.verdict, report.witness = Verdict(failure.verdict), dict(failure.witness)
        report.cited = sorted({*report.cited, *failure.cited})
    else:
        report.problem = "the kernel could not confirm that the witness meets the hypotheses and fails the claim"


def _conclude(report: Report, ledger: Ledger, ending: Step) -> Theorem | None:
    report.statement, claim = ledger.written(ending.shown), ledger.notation.expand(ending.shown)
    examples = ledger.examples(claim)
    ledger.restart_clock()
    if not examples and not Hunt(ledger.bare_scope(), claim).hypotheses_can_hold():
        is_vacuous = contradictory(ledger.bare_scope())
        report.verdict = Verdict.VACUOUS if is_vacuous else Verdict.UNKNOWN
        report.problem = (
            "the hypotheses contradict each other"
            if is_vacuous
            else "no point was found that meets the hypotheses; give one with d.example"
        )
        return None
    steps = weakest(line.verdict for line in ledger.lines)
    if steps == "proved" and ending.theorem and kernel.establishes(ending.theorem, claim, ledger.hypotheses):
        report.verdict, report.cited = Verdict.PROVED, sorted({*report.cited, *ending.theorem.cited})
        report.closed_form = (
            ledger.written(ending.value)
            if ending.value and _is_closed_form(ledger.notation.expand(ending.value), claim)
            else None
        )
        return ending.theorem
    if steps == "proved":
        raise InputError("The returned step holds only inside its block; return the block.")
    # A wrong step does not make the result false: only a witness against the result itself does.
    ledger.restart_clock(0.4 * STEP_SECONDS)
    judgement = diagnose(ledger.bare_scope(), claim, "a step failed", examples)
    if judgement.witness is not None:
        report.verdict, report.witness = judgement.verdict, dict(judgement.witness)
    elif steps == judgement.verdict == "supported":
        report.verdict = Verdict.SUPPORTED
    return None


def _is_closed_form(value: Term, claim: Term) -> bool:
    is_part = any(part is value for part in subterms(claim, under_binders=True))
    return (
        is_part and value.ops.isdisjoint({*BINDERS, "call", "oo"}) and all(name.isidentifier() for name in value.free)
    )
