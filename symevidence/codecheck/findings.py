"""What a check found: the simplest failure of each kind, and hints at their cause."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..display import Displayed
from .grading import KINDS, Grader, Trial
from .inputs import Arguments, complexity, extremity


@dataclass(repr=False)
class Check(Displayed):
    subject: str
    reference: str
    method: str
    rtol: float
    names: list[str]
    errors: list[tuple[Arguments, float]]  # at every point that was graded
    excused: list[float]  # the errors that the formula's conditioning explains
    skipped: int
    counts: dict[str, int]  # of failures, by kind
    failures: list[Trial]  # the simplest of each kind, worst kind first
    hints: list[str]
    regression_test: str | None = None
    accurate_code: str | None = None

    @property
    def points(self) -> int:
        return len(self.errors) + self.skipped

    @property
    def passed(self) -> bool:
        return not self.failures and self.skipped < len(self.errors)

    @property
    def is_spoilt_by_rounding(self) -> bool:
        return "wrong formula" not in self.counts and not self.counts.keys().isdisjoint(KINDS[-4:])

    @property
    def exit_status(self) -> int:
        return 0 if self.passed else 1 if self.failures else 3

    @property
    def max_relative_error(self) -> float:
        return max(Counter(error for _, error in self.errors) - Counter(self.excused), default=0.0)

    @property
    def ranges(self) -> dict[str, dict[str, float]]:
        """For each input that was tried: its ends, and the least size other than 0."""
        columns = {name: [point[name] for point, _ in self.errors] for name in self.names}
        return {
            name: {"low": min(xs), "high": max(xs), "least_size": min(map(abs, filter(None, xs)), default=0)}
            for name, xs in columns.items()
        }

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
            "ill_conditioned": len(self.excused),
            "ranges": self.ranges,
            "reference": self.reference,
            "method": self.method,
            "regression_test": self.regression_test,
            "accurate_code": self.accurate_code,
        }


def _plainness(trial: Trial) -> tuple[float, ...]:
    return tuple(map(sum, zip(*map(complexity, trial.point.values()), strict=True)))


def _is_wrong_when_mild(trials: list[Trial]) -> bool:
    """Rounding does not spoil a third of the most moderate points, unless it is rounding to single precision."""
    mild = [
        t
        for t in sorted(trials, key=lambda t: extremity(t.point))[: max(len(trials) // 20, 3)]
        if extremity(t.point) < 2
    ]
    wrong = [t for t in mild if t.kind in ("lost digits", "wrong direction") and t.error > 1e-5]
    return len(wrong) > 1 and 3 * len(wrong) >= len(mild)


def summed_up(
    subject: str,
    grader: Grader,
    trials: list[Trial],
    skipped: int,
    shrink: Callable[[Trial], Trial] = lambda trial: trial,
) -> Check:
    failed = [trial for trial in trials if trial.kind]
    counts = Counter(trial.kind or "" for trial in failed)
    hints = grader.hints(failed) if failed else []
    simplest = []
    for kind in filter(counts.get, KINDS):
        candidates = [trial for trial in failed if trial.kind == kind]
        glaring = min(max(trial.error for trial in candidates) / 100, 1e-3)
        simplest.append(shrink(min((trial for trial in candidates if trial.error >= glaring), key=_plainness)))
    if "lost digits" in counts and (hints or _is_wrong_when_mild(trials)):
        counts["wrong formula"] = counts.pop("lost digits")
        simplest = [t._replace(kind="wrong formula") if t.kind == "lost digits" else t for t in simplest]
        simplest.sort(key=lambda trial: KINDS.index(trial.kind or ""))
    if skipped >= len(trials):
        hints.append(
            "The reference could not be settled at most points. Narrow the ranges, or add hypotheses with --given."
        )
    errors = [(trial.point, trial.error) for trial in trials]
    excused = [trial.error for trial in trials if trial.is_excused]
    reference, names = grader.reference, list(trials[0].point) if trials else []
    return Check(
        subject,
        reference.id,
        reference.method,
        grader.rtol,
        names,
        errors,
        excused,
        skipped,
        dict(counts),
        simplest,
        hints,
    )
