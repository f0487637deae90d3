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
from ..syntax.terms import Term, all_of, conjuncts
from ..tactics.lemmas import Lemma, defining
from ..tactics.refuting import witnesses
from ..tactics.refuting.hunt import Hunt
from ..tactics.scope import OutOfTime, Scope
from ..tactics.verdicts import contradictory
from ..verdict import Verdict, weakest
from .derivation import Derivation, Refutation
from .gate import Gate
from .ledger import Halt, Ledger, Step
from .report import Report, Written, witness_text

Script = Callable[[Derivation], Step | Refutation]
declared: list[Result] = []  # in the order of their declaration; loaders take theirs from here


@dataclass(eq=False)
class Result:
    id: str
    script: Script
    heading: Report
    siblings: dict[str, Result] = field(default_factory=dict)  # the other results of its file
    lemma: Lemma | None = None  # if the search may use it
    _outcome: tuple[Report, Theorem | None, Ledger] | None = None
    _is_running: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_outcome": None}

    @property
    def place(self) -> tuple[str, int]:
        code = inspect.unwrap(self.script).__code__
        return code.co_filename, code.co_firstlineno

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
        """The report, once mpmath has tried its steps and those that it rests on. A doubted theorem is withdrawn."""
        report, _ = self.checked()
        assert self._outcome
        ledger, start = self._outcome[2], time.perf_counter()
        if not report.digits:
            doubted = [earlier.id for earlier in ledger.earlier if earlier.cross_checked().is_withdrawn]
            if line := ledger.cross_check():
                line.verdict = Verdict.UNKNOWN
                self._withdraw(
                    f"{line.place}: INTERNAL ERROR: the kernel proved this step, "
                    f"but mpmath disagrees at {witness_text(line.witness)}. Please report it."
                )
            elif doubted:
                self._withdraw(f"it rests on {doubted[0]}, which the second opinion rejects")
        report.digits, report.seconds = DIGITS, report.seconds + time.perf_counter() - start
        return report

    def _withdraw(self, problem: str) -> None:
        assert self._outcome
        report, _, ledger = self._outcome
        report.verdict, report.problem, report.is_withdrawn = Verdict.UNKNOWN, problem, True
        report.remark = "" if report.family else report.remark
        report.closed_form = report.family = report.witness = None
        self._outcome = report, None, ledger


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
        heading.topic = (inspect.unwrap(script).__globals__.get("__doc__") or "").strip().partition("\n")[0].rstrip(".")
        declared.append(Result(heading.id, script, heading))
        return declared[-1]

    return declare


def catalogue() -> dict[str, Result]:
    """The results that ship with the toolkit, in reading order."""
    package = import_module("symevidence.derivations")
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
    if id not in (known := catalogue()):
        raise InputError(f"There is no result '{id}'.{suggestion(id, [*known, *(siblings or ())])}")
    return known[id]


def located(error: BaseException, path: str, line: int) -> str:
    """An error's message, after the innermost line of this file that led to it."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return f"{path}:{(lines or [line])[-1]}: " + (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    )


def library() -> dict[str, Result]:
    """The lemmas that ship with the toolkit and the results that they rest on, in order."""
    return _declared_in(import_module("symevidence.derivations.lemmas").TOPICS)


def _lemmas_for(result: Result, derivation: Derivation) -> list[Lemma]:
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


def _run(result: Result) -> tuple[Report, Theorem | None, Ledger]:
    start, report, theorem = time.perf_counter(), deepcopy(result.heading), None
    derivation = Derivation(report, lambda id: look_up(id, result.siblings))
    ledger = derivation._ledger
    report.steps, ledger.scope.search.lemmas = ledger.lines, _lemmas_for(result, derivation)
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
    except (OutOfTime, Rejected) as complaint:
        report.problem = str(complaint) or "the time ran out"
    except (Exception, SystemExit) as error:
        report.problem, report.is_bad_input = located(error, *result.place), True
    if report.family and theorem is None:
        report.family, report.remark = None, ""
    report.seconds = time.perf_counter() - start
    return report, theorem, ledger


def _refute(report: Report, ledger: Ledger, ending: Refutation) -> None:
    gate = Gate(report)
    report.statement = _stated(gate, ledger, ending.claim)
    claim, scope = gate.notation.expand(ending.claim), Scope(ledger.scope.search).assuming(*gate.given)
    if missing := sorted(claim.free.union(scope.names) - ending.witness.keys()):
        raise InputError(f"The witness needs a value for {', '.join(missing)}.")
    if failure := witnesses.confirmed(scope, claim, ending.witness):
        report.verdict, report.witness = Verdict(failure.verdict), dict(failure.witness)
        report.cited = sorted({*report.cited, *failure.cited})
    else:
        report.problem = "the kernel could not confirm that the witness meets the hypotheses and fails the claim"


def _stated(gate: Gate, ledger: Ledger, shown: Term) -> Written:
    statement = gate.written(shown)
    ledger.hypotheses = [part for hypothesis in gate.given for part in conjuncts(hypothesis)]
    ledger.refuse_ambiguous(all_of(statement.full, *(hypothesis.full for hypothesis in gate.report.given)))
    ledger.restart_clock()
    return statement


def _conclude(report: Report, ledger: Ledger, ending: Step) -> Theorem | None:
    gate = Gate(report)
    report.statement, claim = _stated(gate, ledger, ending.shown), gate.notation.expand(ending.shown)
    examples = ledger.examples(claim)  # the kernel has confirmed the hypotheses at each
    ledger.restart_clock()
    if not examples and Hunt(ledger.bare_scope(), claim).consistency() is None:
        is_vacuous = contradictory(ledger.bare_scope())
        report.verdict = Verdict.VACUOUS if is_vacuous else Verdict.UNKNOWN
        report.problem = (
            "the hypotheses contradict each other"
            if is_vacuous
            else "no point was found that meets the hypotheses; give one with d.example"
        )
        return None
    steps = weakest(line.verdict for line in ledger.lines)
    if steps == "proved":
        if ending.theorem is None:
            raise InputError("The returned step proves nothing.")
        gate.admit(ending.theorem, ending.shown, ending.value)
        return ending.theorem
    # A wrong step does not make the result false: only a witness against the result itself does.
    judgement = ledger.diagnosed(claim, "a step failed")
    if judgement.witness is not None:
        report.verdict, report.witness = judgement.verdict, dict(judgement.witness)
    elif steps == judgement.verdict == "supported":
        report.verdict = Verdict.SUPPORTED
    return None
