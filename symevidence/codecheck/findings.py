"""What a check found: the simplest failure of each kind, and hints at their cause."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..display import Displayed
from .grading import KINDS, Grader, Trial
from .inputs import Arguments, complexity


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


def summed_up(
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
