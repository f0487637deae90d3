"""The search for inputs at which a function fails."""

import math
import time
from collections.abc import Iterable

from .grading import Grader, Trial
from .inputs import Arguments, Inputs
from .subject import Subject

DEFAULT_SECONDS = 90.0  # slow code gets fewer points, unless a number is asked for
_CLIMBERS, _SHRINKING_ROUNDS = 5, 40


class Search:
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
        enough, deadline = min(trial.error / 10, 1e-3), time.monotonic() + DEFAULT_SECONDS / 6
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
