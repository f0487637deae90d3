"""From a reference to source code that has been run and measured."""

import math
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from .. import workers
from ..codecheck.findings import Check, summed_up
from ..codecheck.foreign import program_for
from ..codecheck.grading import Grader
from ..codecheck.inputs import REACH_OF_SEVERAL, Arguments, Inputs
from ..codecheck.probes import Probes
from ..codecheck.references import Reference, reference_for
from ..codecheck.search import Search
from ..codecheck.subject import Subject
from ..display import InNotebook
from ..errors import InputError
from ..syntax.terms import Term, make
from .edges import cancelling_points, edge_points, end_points
from .forms import factors, in_native_terms, summands
from .helpers import meaning
from .languages import LANGUAGES
from .measuring import Sample
from .proving import all_proved
from .regimes import Cases
from .search import FormSearch
from .writing import Writer

TOLERANCE = 1e-11
_SEARCH_SECONDS, _PROOF_SECONDS = 40.0, 2.0
_SAMPLE, _CHECKED, _ATTEMPTS, _LARGEST_FORMULA = 500, 2500, 5, 1000
_ROUNDS_AT_EDGES = 8
_SPREADS = (0.5, 1, 2, 3, 6, 10, 14, 18)  # in decades, for the user's own formula


@dataclass(repr=False)
class Code(InNotebook):
    """`source` is None if no accurate form was found. `hardest` is then an input at which the best one failed."""

    reference: str
    source: str | None = None
    is_proved: bool = False
    check: Check | None = None
    hardest: Arguments | None = None

    def __repr__(self) -> str:
        where = ", ".join(f"{name} = {value!r}" for name, value in (self.hardest or {}).items())
        advice = "If you do not need such inputs, rule them out with --given."
        return self.source or f"No accurate form of {self.reference} was found. The best one fails at {where}. {advice}"


class _Standard(NamedTuple):
    reach: int  # in decades either side of 1
    is_absolute: bool  # below 1 in size
    budget: int


def _standards(reference: Reference, formula: Term, log: bool) -> list[_Standard]:
    """The strictest first. Only a logarithm may be held to an absolute error."""
    functions = {base.op for part in summands(formula) for base in factors(part)[1]}
    reach, is_log = REACH_OF_SEVERAL, formula.op == "log" or "loggamma" in functions
    widest = [_Standard(300, log, 400)] if len(reference.names) == 1 else []
    if is_log and not log:
        return [*widest, _Standard(reach, False, 500), _Standard(reach, True, 4000)]
    return [*widest, _Standard(reach, log, 4000)]


def _inputs(reference: Reference, reach: int, seed: int) -> Inputs:
    inputs = Inputs(reference, reference.names, {}, False, seed)
    inputs.reach, inputs.wide_bases = reach, min(6, 30 // len(reference.names)) * (len(reference.names) > 1)
    if reference.written:
        inputs.spreads = _SPREADS
    return inputs


def _ran(source: str, name: str, parameters: dict[str, str], suffix: str, grader: Grader, inputs: Inputs) -> Search:
    with TemporaryDirectory() as folder, workers.Pool() as pool:
        (path := Path(folder, f"written{suffix}")).write_text(source, encoding="utf-8")
        subject = Subject(f"{path}:{name}", {theirs: ours for ours, theirs in parameters.items()}, pool)
        subject.bind(inputs.names, inputs.names, {})
        search = Search(subject, grader, inputs, math.inf)
        search.run(_CHECKED)
        return search


def _notes(reference: Reference, log: bool, parameters: dict[str, str], found: Code, measured: str) -> list[str]:
    assert found.check
    title = "" if reference.written else f"{reference.id}: "
    formula = repr(reference.written or reference.term)
    notes = [f"The logarithm of {title}{formula}" if log else f"{title}{formula}"]
    if given := [*reference.laws, *reference.given]:
        notes.append(f"Domain: {', '.join(map(repr, given))}.")
    notes += [f"{theirs} is {ours}." for ours, theirs in parameters.items() if ours != theirs]
    error = found.check.max_relative_error + 2**-53  # it was measured from the rounded truth
    worst = float(Context(2, ROUND_CEILING).create_decimal(error))
    others = len(found.check.excused)
    notes.append(f"{measured}: at most {worst:.1e} at {len(found.check.errors) - others:,} points, by ball arithmetic.")
    if others:
        notes[-1] += f" At {others:,} more it is within the effect of moving each input by 1e-14 of itself."
    tried = (f"{name} from {ends['low']:.15g} to {ends['high']:.15g}" for name, ends in found.check.ranges.items())
    proof = "The kernel proved the rewriting." if found.is_proved else "The rewriting was measured, but not proved."
    return [*notes, f"Tried: {', '.join(tried)}. {proof}"]


def _function_name(name: str | None, reference: Reference, log: bool, writer: Writer) -> str:
    if name is None:
        plain = "f" if reference.written else re.sub(r"\W+", "_", Path(reference.id).name)
        return writer.spelt(f"log_{plain}" if log else plain, reference.names, is_function=True)
    if (allowed := writer.spelt(name, is_function=True)) != name:
        raise InputError(f"'{name}' cannot name the function in this language. Try --name {allowed}.")
    return name


def _as_term(cases: Cases, search: FormSearch) -> Term:
    parts = [part for form, condition in cases for part in (search.as_run(form), condition)]
    return make("Piecewise", *parts) if len(cases) > 1 else parts[0]


def _formula_of(reference: Reference, log: bool) -> Term:
    if reference.term is None or "Integral" in reference.term.ops:
        raise InputError(f"{reference.id} is an integral with no closed form here. `table` gives its values.")
    if reference.term.size > _LARGEST_FORMULA:
        raise InputError(f"Code is written for formulas of at most {_LARGEST_FORMULA:,} parts.")
    return in_native_terms(make("log", reference.term) if log else reference.term)


def _first_sample(reference: Reference, log: bool, inputs: Inputs) -> Sample:
    sample = Sample(Grader(reference, TOLERANCE, log), reference.names)
    points = [*Probes(reference, sample.grader.truth, inputs).found(_SAMPLE // 2, math.inf), *inputs.draw(_SAMPLE)]
    sample.extend(points)
    if len(sample.points) < min(_SAMPLE // 10, 10 if inputs.counts else _SAMPLE, len(points)):
        raise InputError(f"{reference.id} has {'no logarithm' if log else 'no value'} at most points. Add --given.")
    if not sample.within(inputs.reach).any():
        raise InputError(
            f"Code is written for inputs from 1e-{inputs.reach} to 1e{inputs.reach} in size. Rescale them."
        )
    sample.extend(end_points(inputs))
    return sample


def _sound_at_its_edges(search: FormSearch, standard: _Standard, inputs: Inputs) -> Cases | None:
    sample, (reach, is_absolute, budget) = search.sample, standard
    for _ in range(_ROUNDS_AT_EDGES):
        if (cases := search.run(sample.within(reach), is_absolute, budget)) is None:
            return None
        term, known = _as_term(cases, search), len(sample.points)
        if not sample.grader.log:
            sample.grader = sample.grader._replace(equal_forms=(meaning(term),))
        sample.extend(edge_points(term, sample, sample.within(reach), inputs, known))
        if is_absolute and len(sample.names) > 2:
            sample.extend(cancelling_points(term, sample, sample.within(reach), inputs, known))
        errors = sample.errors(term, is_absolute)[sample.within(reach)]
        if errors.max() < 0.7 * TOLERANCE:
            return cases
    return None


def code(
    against: Any,
    language: str = "python",
    *,
    given: Iterable[Any] = (),
    log: bool = False,
    name: str | None = None,
    seconds: float = _SEARCH_SECONDS,
) -> Code:
    """One function in Python, R or C for a reference or its logarithm. It is run before it is given."""
    if (language := language.lower()) not in LANGUAGES:
        raise InputError(f"The language must be python, r or c, not '{language}'.")
    suffix, writer = LANGUAGES[language].suffix, Writer(language)
    if language != "python":
        program_for(language)
    formula = _formula_of(reference := reference_for(against, given), log)
    name, parameters = _function_name(name, reference, log, writer), writer.parameters(reference.names)
    standards = _standards(reference, formula, log)
    sample = _first_sample(reference, log, inputs := _inputs(reference, standards[0].reach, 1))
    search = FormSearch(formula, sample, frozenset(inputs.counts), tuple(map(tuple, inputs.groups)), seconds)
    hardest = None
    for standard in (standard for standard in standards if sample.within(standard.reach).any()):
        for attempt in range(_ATTEMPTS):
            if (cases := _sound_at_its_edges(search, standard, inputs)) is None:
                hardest = sample.points[search.worst(sample.within(standard.reach), standard.is_absolute)]
                break
            term, grader = _as_term(cases, search), sample.grader._replace(is_absolute=standard.is_absolute)
            guarded = sample.overflowing(term, standard.reach, standard.is_absolute) if language == "python" else []
            draft = writer.source(name, parameters, term, [], guarded)
            run = _ran(draft, name, parameters, suffix, grader, _inputs(reference, standard.reach, 2 + attempt))
            if failures := [trial.point for trial in run.trials if trial.kind]:
                sample.extend(failures[:: len(failures) // 40 + 1])
                hardest = failures[0]
                continue
            histories = [[*search.history(form), search.as_run(form)] for form, _ in cases]
            found = Code(reference.id, None, all_proved(cases, histories, reference.given, _PROOF_SECONDS))
            found.check = summed_up(name, grader, run.trials, 0)
            measured = "Relative error (absolute below 1)" if standard.is_absolute else "Relative error"
            notes = _notes(reference, log, parameters, found, measured)
            if not standard.is_absolute and any(abs(t.truth) < sys.float_info.min and t.truth != 0 for t in run.trials):
                notes.append("A value below 2.2e-308 in size may have no correct digits.")
            if language == "python" and np.isinf(sample.truths).any():
                notes.append("Where the value is too large for float64, it may raise OverflowError.")
            found.source = writer.source(name, parameters, term, notes, guarded)
            return found
    return Code(reference.id, hardest=hardest)
