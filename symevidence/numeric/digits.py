"""Certified digits: raise the precision until a ball is narrow enough, then round it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import mpmath
from flint import arb
from mpmath import libmp

from ..enclosure.constants import Ball, OutOfReach
from ..errors import InputError
from ..kernel.balls import Unsure, precision

DEFAULT_DIGITS, MAX_DIGITS = 15, 1000
_GUARD_BITS = 30  # so a printed number is within 0.500000001 of a unit in its last place


def checked_digits(digits: int) -> int:
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"The number of digits must be a whole number from 1 to {MAX_DIGITS}.")
    return digits


def bits_for(digits: int) -> int:
    return digits * 10 // 3 + _GUARD_BITS


def precisions(digits: int, doublings: int = 7) -> Iterator[int]:
    return ((bits_for(digits) + 40) << n for n in range(doublings))


def is_narrow(ball: Ball, digits: int) -> bool:
    return bool(ball.is_exact() or ball.is_finite() and ball.rel_accuracy_bits() >= bits_for(digits))


def certified(compute: Callable[[], Ball], digits: int, doublings: int = 7) -> Ball:
    for bits in precisions(digits, doublings):
        with precision(bits):
            try:
                if is_narrow(ball := arb(compute()), digits):
                    return ball
            except OutOfReach:
                raise
            except Unsure:
                continue
    raise Unsure(f"the value could not be certified to {digits} digits")


def logarithm(ball: Ball) -> Ball:
    """Also of 0 and of infinity."""
    return -arb("inf") if ball.is_zero() else ball if ball == arb("inf") else ball.log()


def as_mpf(ball: Ball) -> Any:
    """The midpoint with all its bits, whatever mpmath's global precision is."""
    if not ball.is_finite():
        return mpmath.inf if ball > 0 else -mpmath.inf
    mantissa, exponent = ball.mid().man_exp()
    return mpmath.mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent)))


def as_text(number: Any, digits: int) -> str:
    """An mpmath number, rounded to this many significant digits."""
    if mpmath.isinf(number) or not number:
        return "0" if not number else "inf" if number > 0 else "-inf"
    short = libmp.mpf_pos(number._mpf_, bits_for(digits) + 20, libmp.round_nearest)  # a long one overflows `str`
    text = libmp.to_str(short, digits, strip_zeros=False, min_fixed=-5, max_fixed=digits)
    return str(text).replace(".e", "e").removesuffix(".")
