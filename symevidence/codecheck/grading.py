"""Grading one answer against the truth, and guessing at the cause of several wrong ones."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from flint import arb

from ..enclosure.constants import Ball
from ..functions import having
from ..functions.record import Trait
from ..kernel.balls import precision
from ..numeric.digits import as_mpf, as_text
from ..syntax.terms import BINDERS, Term
from .inputs import Arguments
from .references import ExactPoint, Reference, reference_for
from .settling import settled
from .subject import Answer, Trouble

KINDS = (
    *("wrong direction", "wrong formula", "exception", "exit", "hang", "not a number"),
    *("nan", "overflow", "underflow", "lost digits"),
)
_NUDGES = (1 + Fraction(1, 10**14), 1 - Fraction(9, 10**15))  # unequal, so that a periodic formula shows a change
_JUMPING = {"Piecewise", *BINDERS, *having(Trait.CORNERS)}
_HINT_SECONDS = 5.0
_TINY, _HUGE = sys.float_info.min, sys.float_info.max


class Trial(NamedTuple):
    point: Arguments
    got: Answer
    truth: Ball  # of what the code returns: the logarithm, if it returns that
    error: float  # relative; infinite if there is no finite answer to compare
    kind: str | None  # None if it passed
    tolerance: float

    @property
    def is_excused(self) -> bool:
        """Whether it passed only because the formula is ill-conditioned there."""
        return self.kind is None and self.error > self.tolerance

    @property
    def expected(self) -> str:
        return as_text(as_mpf(self.truth), 17)

    @property
    def digits(self) -> int:
        """How many of the answer's digits are right."""
        return 0 if self.error >= 1 else min(17, math.floor(-math.log10(self.error or 1e-17)))

    def to_json(self) -> dict[str, Any]:
        got = self.got.text if isinstance(self.got, Trouble) else self.got if math.isfinite(self.got) else str(self.got)
        return {"kind": self.kind, "inputs": self.point, "got": got, "expected": self.expected, "digits": self.digits}


class Grader(NamedTuple):
    reference: Reference
    rtol: float
    log: bool
    is_absolute: bool = False  # for a formula that is itself a logarithm
    equal_forms: tuple[Term, ...] = ()  # for points at which the formula as written cancels beyond any precision

    def _value(self, point: ExactPoint) -> Ball | None:
        term = self.reference.term
        if term is None or not term.ops.isdisjoint(BINDERS) or not term.free <= point.keys():
            return self.reference.truth(point)
        for form in (term, *self.equal_forms):
            if (found := settled(form, point, not self.log)) is not None:
                return found
        is_mild = all(isinstance(x, int | float) and (x == 0 or 1e-2 < abs(x) < 1e2) for x in point.values())
        return self.reference.truth(point) if is_mild else None  # the slow search for an exact tie

    def truth(self, point: ExactPoint) -> Ball | None:
        truth = self._value(point)
        if truth is None or not self.log:
            return truth
        with precision(128):
            return -arb("inf") if truth.is_zero() else truth.log() if truth > 0 else None

    def error(self, got: float, truth: Ball) -> float:
        expected = float(truth)
        if abs(expected) > _HUGE or got == expected:
            return 0.0 if got == expected else math.inf
        if not math.isfinite(got):
            return 0.0 if abs(expected) > _HUGE * (1 - self.rtol) and got * expected > 0 else math.inf
        if (
            self.log or self.is_absolute or truth.is_zero()
        ):  # an absolute error in a logarithm is a relative error in the value
            return abs(got - expected) / max(abs(expected), 1)
        if abs(expected) < _TINY:  # too few bits are left for a relative error
            return max(0.0, abs(got) / _TINY - 1)
        return abs(got / expected - 1)

    def allowance(self, point: Arguments, truth: Ball) -> float:
        """How far the truth moves when each input that is no count moves by 1e-14 of itself."""
        total, domain = 0.0, self.reference.restricted_to(point)
        term = self.reference.term
        sides = 1 if len(point) > 4 and term is not None and term.ops.isdisjoint(_JUMPING) else 2
        for name, value in point.items():
            if value and not isinstance(value, int):
                moved: list[ExactPoint] = [{**point, name: Fraction(value) * factor} for factor in _NUDGES]
                nudged = [self.truth(other) for other in [p for p in moved if domain.violated(p) is None][:sides]]
                changes = [self.error(float(other), truth) for other in nudged if other is not None] or [0.0]
                is_jump = min(changes) < 1e-6 * max(changes)  # on one side of a jump, nothing is excused
                total += min(changes) if is_jump else math.inf if min(changes) > 0.01 else max(changes)
        return total

    def _excuses(self, error: float, point: Arguments, truth: Ball) -> bool:
        """One far larger move of all inputs, by unrelated amounts, settles most cases at a fraction of the cost."""
        moved: ExactPoint = {
            name: value if isinstance(value, int) else Fraction(value) * (1 - Fraction(math.e**place) / 10**12)
            for place, (name, value) in enumerate(point.items())
        }
        if (other := self.truth(moved)) is not None and self.error(float(other), truth) < min(
            error - self.rtol, 1
        ) / 1000:
            return False
        return error <= self.rtol + self.allowance(point, truth)

    def graded(self, point: Arguments, got: Answer, truth: Ball) -> Trial:
        if isinstance(got, Trouble):
            if got.text.startswith("OverflowError") and abs(float(truth)) > _HUGE * (1 - self.rtol):
                return Trial(point, got, truth, 0.0, None, self.rtol)
            return Trial(point, got, truth, math.inf, got.kind, self.rtol)
        error, pivot = self.error(got, truth), 0 if self.log else 1
        if error <= self.rtol or math.isfinite(error) and self._excuses(error, point, truth):
            kind = None
        elif math.isnan(got):
            kind = "nan"
        elif self.reference.is_evidence and (got > pivot and truth < pivot or got < pivot and truth > pivot):
            kind = "wrong direction"
        else:
            kind = "overflow" if math.isinf(got) else "underflow" if got == 0 and not self.log else "lost digits"
        return Trial(point, got, truth, error, kind, self.rtol)

    def _theories(self, names: list[str]) -> Iterator[tuple[str, Callable[[Arguments], Ball | None]]]:
        """What the code might compute instead."""
        truth = self.reference.truth

        def of_value(change: Callable[[Ball], Ball]) -> Callable[[Arguments], Ball | None]:
            return lambda point: None if (value := truth(point)) is None else change(value)

        def of_input(name: str, change: Callable[[float, float], float]) -> Callable[[Arguments], Ball | None]:
            def theory(point: Arguments) -> Ball | None:
                moved = point | {name: change(point[name], point.get("n", 1))}
                return None if self.reference.restricted_to(moved).violated(moved) else truth(moved)

            return theory

        yield "It returns the reciprocal, such as BF10 where BF01 is wanted.", of_value(lambda x: 1 / x)
        if self.log:
            yield "It returns the value itself, not its logarithm.", of_value(arb.exp)
            yield (
                "It returns the logarithm to base 10, not the natural one.",
                of_value(lambda x: x ** (1 / arb(10).log())),
            )
        else:
            yield "It returns the natural logarithm; check it with --log.", of_value(arb.log)
            yield "It returns the logarithm of the reciprocal.", of_value(lambda x: -x.log())
            yield "It returns the logarithm to base 10.", of_value(lambda x: x.log() / arb(10).log())
        yield "It is too large by a factor of 2.", of_value(lambda x: 2 * x)
        yield "It is too small by a factor of 2.", of_value(lambda x: x / 2)
        for name, (message, change) in product(names, _SLIPS.items()):
            yield message.format(name), of_input(name, change)
        for id, message in self.reference.rivals.items():
            yield message, reference_for(id).truth

    def hints(self, failures: list[Trial]) -> list[str]:
        """A theory counts if it reproduces several wrong answers, and nearly all that it is tried on."""
        usable = [t for t in failures if isinstance(t.got, float) and 1e-200 < abs(t.got) < 1e200 and t.error > 1e-4]
        sample = usable[:: len(usable) // 6 or 1][:6]
        if len(sample) > 1:
            deadline = time.monotonic() + _HINT_SECONDS
            for message, theory in self._theories(list(failures[0].point)):
                if time.monotonic() > deadline:
                    break
                misses = 0
                for trial in sample:
                    misses += not self._explains(theory, trial)
                    if misses > len(sample) // 5:
                        break
                else:
                    return [message]
        return []

    def _explains(self, theory: Callable[[Arguments], Ball | None], trial: Trial) -> bool:
        try:
            value = theory(trial.point)
        except (ArithmeticError, ValueError):
            return False
        if value is None or not isinstance(trial.got, float):
            return False
        with precision(128):
            return math.isclose(float(value.log() if self.log else value), trial.got, rel_tol=1e-6)


_SLIPS: dict[str, Callable[[float, float], float]] = {
    "It uses 1/{0} for {0}: a scale where a rate is meant, or the reverse.": lambda v, n: 1 / v,
    "It uses the square root of {0}: a variance where a standard deviation is meant.": lambda v, n: math.sqrt(v),
    "It uses the square of {0}: a standard deviation where a variance is meant.": lambda v, n: v * v,
    "It uses (n - 1)*{0}: a sample variance where a sum of squares is meant.": lambda v, n: v * (n - 1),
    "It uses n*{0}: a variance where a sum of squares is meant.": lambda v, n: v * n,
    "It uses {0}/(n - 1): a variance in place of the sum of squares.": lambda v, n: v / (n - 1),
    "It uses {0}/n: a variance in place of the sum of squares.": lambda v, n: v / n,
    "It uses {0} - 1 for {0}.": lambda v, n: v - 1,
    "It uses {0} + 1 for {0}.": lambda v, n: v + 1,
    "It uses 2*{0} for {0}.": lambda v, n: v * 2,
    "It uses {0}/2 for {0}.": lambda v, n: v / 2,
}
