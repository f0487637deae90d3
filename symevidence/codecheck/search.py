"""The search for inputs at which a function fails."""

import math
import time
from collections.abc import Iterable
from itertools import islice, takewhile

from ..enclosure.constants import Ball
from ..syntax.binders import DISCRETE
from ..syntax.terms import Term, subterms
from .grading import Grader, Trial
from .inputs import Arguments, Inputs
from .probes import Probes
from .subject import Subject

DEFAULT_SECONDS = 90.0  # slow code gets fewer points, unless a number is asked for
_SHRINKING_SECONDS, _COSTLY_SECONDS = 12.0, 0.3
_CLIMBERS, _SHRINKING_ROUNDS = 5, 40


def lengths_in(term: Term | None) -> set[str]:
    """The inputs that say how many terms a sum or a product has."""
    sums = [t for t in subterms(term, under_binders=True) if t.op in DISCRETE] if term else []
    return {name for t in sums for end in t.args[1:] for name in end.free}


class Search:
    def __init__(self, subject: Subject, grader: Grader, inputs: Inputs, seconds: float) -> None:
        self.subject, self.grader, self.inputs = subject, grader, inputs
        self.trials: list[Trial] = []
        self.skipped = 0
        self._deadline = time.monotonic() + seconds - 2 * _SHRINKING_SECONDS  # the hints need time as well
        self._shrinking_ends: float | None = None
        self._lengths = lengths_in(grader.reference.term) & inputs.counts
        self._too_long = math.inf

    def _length(self, point: Arguments) -> float:
        """About how many terms the reference's sums have."""
        return max((abs(point[name]) for name in self._lengths & point.keys()), default=0)

    def _is_affordable(self, point: Arguments) -> bool:
        return self._length(point) < self._too_long

    def _truth(self, point: Arguments) -> Ball | None:
        start, truth = time.monotonic(), self.grader.truth(point)
        if self._length(point) > 1000 and (truth is None or time.monotonic() - start > _COSTLY_SECONDS):
            self._too_long = self._length(point) / 2
        return truth

    def _graded(self, point: Arguments) -> Trial | None:
        truth = self._truth(point) if self._is_affordable(point) and self.subject.takes(point) else None
        if truth is None or (got := next(self.subject.answers([point]), None)) is None:
            return None
        return self.grader.graded(point, got, truth)

    def record(self, points: Iterable[Arguments]) -> list[Trial]:
        """The code is called only where the truth is known."""
        settled, found = [], []
        for point in takewhile(self._has_time, points):
            if self._is_affordable(point) and self.subject.takes(point):
                if (truth := self._truth(point)) is None:
                    self.skipped += 1
                else:
                    settled.append((point, truth))
        for (point, truth), got in zip(settled, self.subject.answers([point for point, _ in settled]), strict=False):
            found.append(self.grader.graded(point, got, truth))
            if time.monotonic() > self._deadline and len(found) >= _CLIMBERS:
                break
        self.trials += found
        return found

    def _has_time(self, _: object = None) -> bool:
        return time.monotonic() < self._deadline and self.subject.deaths < 3

    def run(self, count: int) -> None:
        """Four fifths of the points are the formula's weak places or drawn. The rest climb from the worst."""
        probes = Probes(self.grader.reference, self.grader.truth, self.inputs)
        weak = probes.found(count * 3 // 10, time.monotonic() + DEFAULT_SECONDS / 6)
        drawn = list(self.inputs.draw(count - count // 5 - len(weak)))
        plain, rest = drawn[: count // 20], drawn[count // 20 :] + weak
        self.inputs.random.shuffle(rest)  # slow code then meets every kind of point
        queue = iter({tuple(point.items()): point for point in plain + rest}.values())
        for doubling in range(count):
            if not (batch := list(islice(queue, 20 << min(doubling, 3)))) or not self._has_time():
                break
            self.record(batch)
        self._climb(count)

    def _climb(self, count: int) -> None:
        climbers = sorted(self.trials, key=lambda trial: (trial.kind is None, _height(trial)))[-_CLIMBERS:]
        for _ in range(count if climbers else 0):
            room = min(count - len(self.trials) - self.skipped, max(count // 100, 2 * _CLIMBERS))
            if room <= 0 or not self._has_time():
                return
            steps = filter(
                self.inputs.allows, [self.inputs.near(climbers[i % len(climbers)].point) for i in range(room)]
            )
            distinct = {tuple(trial.point.values()): trial for trial in (*climbers, *self.record(steps))}
            climbers = sorted(distinct.values(), key=_height)[-_CLIMBERS:]

    def shrunk(self, trial: Trial) -> Trial:
        """Keep the kind of failure, and enough of its size that it stays convincing."""
        deadline = self._shrinking_ends = self._shrinking_ends or time.monotonic() + _SHRINKING_SECONDS
        enough = min(trial.error / 10, 1e-3)
        for _ in range(_SHRINKING_ROUNDS):
            simpler = takewhile(lambda _: time.monotonic() < deadline, self.inputs.simpler(trial.point))
            found = filter(None, map(self._graded, filter(self.inputs.allows, simpler)))
            if (better := next((t for t in found if t.kind == trial.kind and t.error >= enough), None)) is None:
                break
            trial = better
        return trial


def _height(trial: Trial) -> float:
    return 0.0 if trial.is_excused else trial.error
