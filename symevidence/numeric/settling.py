"""Giving a result one of its numbers: certified at a rising precision, or estimated to the digits that are safe."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import mpmath
from flint import arb

from ..display import Displayed
from ..enclosure.constants import Ball, OutOfReach
from ..errors import InputError
from ..kernel.balls import NoValue, precision
from ..kernel.errors import Rejected
from ..tactics.search import OutOfTime
from ..timelimit import within
from .digits import as_mpf, as_text, is_narrow, precisions

QUANTITY_SECONDS = 120.0
ESTIMATED = "it was found in floating point, by two methods that agree"
_MOST_ESTIMATED_DIGITS = 8
_UNSETTLED = "no precision that was tried could settle it"


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    elif value is not None:
        yield value


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(change, part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_mapped(change, part) for part in value)
    return None if value is None else change(value)


@dataclass(repr=False, kw_only=True)
class Numbers(Displayed):
    """mpmath numbers, right to `digits` digits unless `uncertified` names them. None could not be found."""

    digits: int
    uncertified: dict[str, str] = field(default_factory=dict)  # the reason, by the name of the quantity
    errors: dict[str, list[Any]] = field(default_factory=dict)  # of each number in an estimated quantity
    notes: list[str] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        return all(getattr(self, name) is not None for name in self.uncertified)

    def may_be_zero(self, name: str) -> bool:
        return name in self.errors and abs(getattr(self, name)) <= self.errors[name][0] > 0

    def text(self, name: str) -> Any:
        errors = iter(self.errors.get(name, ()))
        return _mapped(lambda number: self._spelled(number, next(errors, 0)), getattr(self, name))

    @property
    def caveats(self) -> dict[str, Any]:
        """The keys that end a result's JSON."""
        return {"digits": self.digits, "uncertified": self.uncertified, "notes": self.notes}

    def _spelled(self, number: Any, error: Any) -> str:
        """The last digit that is shown is worth at least four times the error."""
        if not error:
            return as_text(number, self.digits)
        place = int(mpmath.ceil(mpmath.log10(4 * error)))
        digits = int(mpmath.floor(mpmath.log10(abs(number)))) + 1 - place if number else 0
        if digits < 1:
            return "0." + "0" * min(-place - 1, self.digits) if place < -1 else "0"
        return as_text(number, min(digits, _MOST_ESTIMATED_DIGITS, self.digits))


def _is_bounded(ball: Ball) -> bool:
    return not ball.is_exact() and not (ball == arb("inf") or ball == -arb("inf"))


def _attempt(result: Numbers, name: str, work: Callable[[], str], seconds: float) -> bool:
    """The work gives the reason that the quantity is not certified, or nothing if it is."""

    def guarded() -> str:
        try:
            return work()
        except (OutOfReach, OutOfTime) as complaint:
            return str(complaint) or "the time ran out"
        except NoValue:
            raise InputError(f"{name} has no value at these numbers.") from None

    result.uncertified.pop(name, None)
    if (reason := within(seconds, guarded)) != "":
        result.uncertified[name] = reason or "the time ran out"
    return reason == ""


def certify(result: Numbers, name: str, compute: Callable[[], Any], seconds: float = QUANTITY_SECONDS) -> bool:
    def work() -> str:
        for bits in precisions(result.digits):
            try:
                with precision(bits):
                    value = compute()
            except OutOfReach:
                raise
            except Rejected:
                continue
            if all(is_narrow(ball, result.digits) for ball in filter(_is_bounded, _leaves(value))):
                setattr(result, name, _mapped(as_mpf, value))
                return ""
        return _UNSETTLED

    return _attempt(result, name, work, seconds)


def estimate(
    result: Numbers,
    name: str,
    compute: Callable[[], Any],
    seconds: float = 5 * QUANTITY_SECONDS,
    is_absolute: bool = False,
) -> None:
    """An error is judged beside the number itself, unless 0 is an ordinary value of it."""

    def work() -> str:
        try:
            with precision(128):
                value = compute()
        except OutOfReach:
            raise
        except Rejected as complaint:
            return str(complaint) or _UNSETTLED
        balls = list(_leaves(value))
        size = max((abs(ball).mid() for ball in balls if ball.is_finite()), default=arb(0))
        if is_absolute or name.startswith("log_") or isinstance(value, list):
            size = max(size, arb(1))
        if not all(ball.rad() < 1e-3 * size for ball in filter(_is_bounded, balls)):
            return "too few of its digits are safe"
        setattr(result, name, _mapped(as_mpf, value))
        result.errors[name] = [as_mpf(ball.rad()) if _is_bounded(ball) else 0 for ball in balls]
        return ESTIMATED

    _attempt(result, name, work, seconds)
