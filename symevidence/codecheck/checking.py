"""Checking a function or a file of results, and writing a table for code in another language."""

from __future__ import annotations

import csv
import io
import math
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import workers
from ..display import Displayed
from ..errors import InputError
from ..kernel.balls import precision
from ..numeric.digits import as_mpf, as_text
from ..tables.cells import MISSING
from ..tables.columns import Column
from ..tables.table import open_table
from .grading import KINDS, Grader, Trial
from .inputs import Arguments, Inputs, Ranges, complexity, rounded
from .references import Reference, reference_for
from .subject import Subject

_DEFAULT_SECONDS = 90.0  # slow code gets fewer points, unless a number is asked for
_CLIMBERS, _SHRINKING_ROUNDS = 5, 40
_ANY_SIZE = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SPECIAL_VALUES = {"inf": math.inf, "+inf": math.inf, "-inf": -math.inf, "infinity": math.inf, "-infinity": -math.inf}


@dataclass(repr=False)
class Check(Displayed):
    subject: str
    reference: str
    method: str
    rtol: float
    names: list[str]
    errors: list[tuple[Arguments, float]]  # at every point that was graded
    skipped: int
    counts: dict[str, int]  # of failures, by kind
    failures: list[Trial]  # the simplest of each kind, worst kind first
    hints: list[str]
    regression_test: str | None = None

    @property
    def points(self) -> int:
        return len(self.errors) + self.skipped

    @property
    def passed(self) -> bool:
        return not self.failures and self.skipped < len(self.errors)

    @property
    def max_relative_error(self) -> float:
        return max((error for _, error in self.errors), default=0.0)

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        worst = self.max_relative_error
        return {
            "passed": self.passed,
            "points": self.points,
            "skipped": self.skipped,
            "max_relative_error": worst if math.isfinite(worst) else "inf",
            "failures": [failure.to_json() | {"count": self.counts[failure.kind or ""]} for failure in self.failures],
            "hints": self.hints,
            "reference": self.reference,
            "method": self.method,
            "regression_test": self.regression_test,
        }


def _plainness(trial: Trial) -> tuple[float, ...]:
    return tuple(map(sum, zip(*map(complexity, trial.point.values()), strict=True)))


def _summed_up(
    subject: str,
    grader: Grader,
    trials: list[Trial],
    skipped: int,
    shrink: Callable[[Trial], Trial] = lambda trial: trial,
) -> Check:
    failed = [trial for trial in trials if trial.kind]
    counts = Counter(trial.kind or "" for trial in failed)
    simplest = []
    for kind in filter(counts.get, KINDS):
        candidates = [trial for trial in failed if trial.kind == kind]
        glaring = min(max(trial.error for trial in candidates) / 100, 1e-3)
        simplest.append(shrink(min((trial for trial in candidates if trial.error >= glaring), key=_plainness)))
    hints = grader.hints(failed) if failed else []
    if skipped >= len(trials):
        hints.append(
            "The reference could not be settled at most points. Narrow the ranges, or add hypotheses with --given."
        )
    errors = [(trial.point, trial.error) for trial in trials]
    reference, names = grader.reference, list(trials[0].point) if trials else []
    return Check(
        subject, reference.id, reference.method, grader.rtol, names, errors, skipped, dict(counts), simplest, hints
    )


class _Search:
    def __init__(self, subject: Subject, grader: Grader, inputs: Inputs) -> None:
        self.subject, self.grader, self.inputs = subject, grader, inputs
        self.trials: list[Trial] = []
        self.skipped = 0

    def tried(self, points: Iterable[Arguments]) -> list[Trial]:
        """The code is called only where the truth is known."""
        settled = [(point, truth) for point in points if (truth := self.grader.truth(point)) is not None]
        answers = self.subject.answers([point for point, _ in settled])
        return [self.grader.graded(point, got, truth) for (point, truth), got in zip(settled, answers, strict=False)]

    def record(self, points: list[Arguments]) -> list[Trial]:
        found = self.tried(points)
        self.trials += found
        self.skipped += 0 if self.subject.deaths else len(points) - len(found)
        return found

    def run(self, count: int, seconds: float) -> None:
        """Draw four fifths of the points, and spend the rest climbing from the worst that passed."""
        deadline, drawn = time.monotonic() + seconds, list(self.inputs.draw(count - count // 5))
        size = 20
        while drawn and time.monotonic() < deadline and self.subject.deaths < 3:
            self.record(drawn[:size])
            drawn, size = drawn[size:], min(2 * size, 1000 if math.isinf(seconds) else 200)
        climbers = sorted(self.trials, key=lambda trial: (trial.kind is None, trial.error))[-_CLIMBERS:]
        for _ in range(count):
            room = min(count - len(self.trials) - self.skipped, max(count // 100, 2 * _CLIMBERS))
            steps = [self.inputs.near(climbers[i % len(climbers)].point) for i in range(room if climbers else 0)]
            if (
                not (steps := list(filter(self.inputs.allows, steps)))
                and room <= 0
                or not climbers
                or time.monotonic() > deadline
                or self.subject.deaths > 2
            ):
                return
            distinct = {tuple(trial.point.values()): trial for trial in (*climbers, *self.record(steps))}
            climbers = sorted(distinct.values(), key=lambda trial: trial.error)[-_CLIMBERS:]

    def shrunk(self, trial: Trial) -> Trial:
        """Keep the kind of failure, and enough of its size that it stays convincing."""
        enough, deadline = min(trial.error / 10, 1e-3), time.monotonic() + _DEFAULT_SECONDS / 6
        for _ in range(_SHRINKING_ROUNDS):
            simpler = (
                found
                for point in filter(self.inputs.allows, self.inputs.simpler(trial.point))
                for found in self.tried([point])
            )
            better = next((found for found in simpler if found.kind == trial.kind and found.error >= enough), None)
            if better is None or time.monotonic() > deadline:
                return better or trial
            trial = better
        return trial


def _required(reference: Reference, ranges: Ranges) -> list[str]:
    return [name for name in reference.names if name not in reference.optional or name in ranges]


def check(
    target: Callable[..., Any] | str | Path,
    against: Any,
    *,
    given: Iterable[Any] = (),
    names: Mapping[str, str] | None = None,
    ranges: Ranges | None = None,
    full_range: bool = False,
    log: bool = False,
    rtol: float = 1e-9,
    points: int | None = None,
    seed: int = 0,
) -> Check:
    """Test a function, 'FILE.py:FUNCTION', 'MODULE:FUNCTION' or a results file against a reference."""
    if not callable(target) and (Path(target).is_file() or ":" not in str(target)) and not str(target).endswith(".py"):
        return _check_file(Path(target), Grader(reference_for(against, given), rtol, log), names or {})
    with workers.Pool() as pool, ThreadPoolExecutor(1) as beside:
        importing = beside.submit(Subject, target if callable(target) else str(target), names or {}, pool)
        reference, subject, ranges = reference_for(against, given), importing.result(), ranges or {}
        taken = subject.bind(reference.names, _required(reference, ranges))
        fixed = [name for name, ends in ranges.items() if not isinstance(ends, list | tuple) and ends != "any"]
        if missing := [name for name in _required(reference, {}) if name not in (*taken, *fixed)]:
            advice = (
                f"Add it, map a name with --map YOURS={missing[0]}, "
                f"or say which value it assumes with --range {missing[0]}=VALUE."
            )
            raise InputError(
                f"{subject.label} has no parameter for {', '.join(missing)}, which {reference.id} needs. {advice}"
            )
        inputs = Inputs(
            reference, [name for name in reference.names if name in (*taken, *fixed)], ranges, full_range, seed
        )
        search = _Search(subject, Grader(reference, rtol, log), inputs)
        search.run(points or reference.default_points, math.inf if points else _DEFAULT_SECONDS)
        result = _summed_up(subject.label, search.grader, search.trials, search.skipped, search.shrunk)
        result.regression_test = _regression_test(subject, result) if result.failures else None
        return result


def _regression_test(subject: Subject, result: Check) -> str:
    name = subject.label if all(part.isidentifier() for part in subject.label.split(".")) else "function"
    lines = [f"def test_{name.replace('.', '_')}_matches_reference():"]
    for failure in result.failures:
        args, keywords = subject.call_for(failure.point)
        call = ", ".join([*map(repr, args), *(f"{key}={value!r}" for key, value in keywords.items())])
        expected = repr(value) if math.isfinite(value := float(failure.truth)) else f"float('{value}')"
        lines.append(f"    assert {name}({call}) == pytest.approx({expected}, rel={result.rtol:g}, abs=3e-308)")
    return "\n".join(lines)


def assert_matches(function: Callable[..., Any] | str, against: Any, **options: Any) -> None:
    """For pytest: `check`, raising AssertionError with the report unless it passes."""
    __tracebackhide__ = True
    if not (result := check(function, against, **options)).passed:
        raise AssertionError(f"\n{result!r}")


def _check_file(path: Path, grader: Grader, names: Mapping[str, str]) -> Check:
    reference, headings = grader.reference, {ours: theirs for theirs, ours in names.items()}
    with open_table(path, [headings.get("value", "value")]) as found:
        present = [
            name for name in reference.names if name not in reference.optional or found.has(headings.get(name, name))
        ]
        columns = [Column(found, headings.get(name, name)) for name in present]
        words = {word: word for word in (*MISSING, *_SPECIAL_VALUES)}
        columns.append(Column(found, headings.get("value", "value"), words, _ANY_SIZE))
        rows = [(row[0], [column.read(row) for column in columns]) for row in found.rows()]
        for column in columns:
            column.confirm_marks()
    domain, trials = reference.restricted_to(present), []
    for row, (*cells, answer) in rows:
        point = {
            name: int(x) if (x := float(cell)).is_integer() and abs(x) < 2**53 else x
            for name, cell in zip(present, cells, strict=True)
        }
        if not all(map(math.isfinite, point.values())) or (hypothesis := domain.violated(point)) is not None:
            cause = (
                f"break the hypothesis {hypothesis!r}"
                if all(map(math.isfinite, point.values()))
                else "lie outside float64"
            )
            raise InputError(f"'{path}', row {row}: the inputs {cause}.")
        if (truth := grader.truth(point)) is not None:
            got = math.nan if answer in MISSING else float(answer)
            trial = grader.graded(point, got, truth)
            trials.append(grader.graded(point, got, truth, _slack(grader, trial)) if trial.kind else trial)
    result = _summed_up(path.name, grader, trials, len(rows) - len(trials))
    result.hints += found.notes()
    return result


def _slack(grader: Grader, trial: Trial) -> float:
    """How far the truth moves when each number that may have been rounded to 15 digits is nudged that much."""
    slack = 1e-14
    for name, value in trial.point.items():
        if not isinstance(value, int) and value == rounded(value, 15):
            step = max(10.0 ** (math.floor(math.log10(abs(value))) - 14) / 2, math.ulp(value))
            nudged = [grader.truth(trial.point | {name: value + way * step}) for way in (1, -1)]
            slack += 1.5 * max(
                (grader.error(float(truth), trial.truth) for truth in nudged if truth is not None), default=0.0
            )
    return slack if math.isfinite(slack) else 0.0


def table(
    against: Any,
    *,
    given: Iterable[Any] = (),
    ranges: Ranges | None = None,
    full_range: bool = False,
    points: int | None = None,
    seed: int = 0,
) -> str:
    """CSV text: inputs, with 15 digits unless a range needs more, then `reference` and `log_reference`."""
    reference, ranges = reference_for(against, given), ranges or {}
    drawn = _required(reference, ranges)
    copies = {name: source for name, source in reference.optional.items() if source and name not in drawn}
    inputs = Inputs(reference, drawn, ranges, full_range, seed)
    count, rows = points or reference.default_points // 2, dict[tuple[float, ...], list[Any]]()
    for point in inputs.draw(2 * count):
        if tuple((short := inputs.shortened(point)).values()) not in rows:  # in a very narrow range they coincide
            point = short
        if cells := _reference_cells(reference, point):
            rows[tuple(point.values())] = [*(point[source] for source in copies.values()), *cells]
        if len(rows) == count:
            break
    if not rows:
        raise InputError(f"{reference.id} could not be settled at any point; add hypotheses with --given.")
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [[*drawn, *copies, "reference", "log_reference"], *([*values, *cells] for values, cells in rows.items())]
    )
    return text.getvalue()


def _reference_cells(reference: Reference, point: Arguments) -> list[str] | None:
    """The value and its logarithm. Near 1 the logarithm needs more digits of the value, up to the reach of float64."""
    for digits in (12, 40, 340):
        if (truth := reference.truth(point, digits)) is None:
            return None
        value = as_text(as_mpf(truth), 17)
        if not truth > 0:
            return [value, "-Inf" if truth.is_zero() else "NA"]
        with precision(128):
            log = truth.log()
        if log.is_exact() or log.rel_accuracy_bits() >= 60:
            return [value, as_text(as_mpf(log), 17)]
    return [value, "0"]
