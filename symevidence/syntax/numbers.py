"""Numbers as users give them, read exactly."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

from ..errors import InputError
from .parser import MAX_DIGITS

DECIMAL = re.compile(
    rf"[-+]?(?:[0-9]{{1,{MAX_DIGITS}}}(?:\.[0-9]{{0,{MAX_DIGITS}}})?|\.[0-9]{{1,{MAX_DIGITS}}})(?:[eE][-+]?0*[0-9]{{1,3}})?"
)


def exact_number(value: Any) -> Fraction:
    """An integer, a fraction, or a decimal. A float counts as the decimal that it prints as."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    parts = [part.strip() for part in str(value).replace("−", "-").split("/")]
    if len(parts) > 2 or not all(map(DECIMAL.fullmatch, parts)):
        hint = " Write decimals with a point." if re.fullmatch(r"[-+]?\d+,\d+", parts[0]) else ""
        raise InputError(
            f"{str(value)[:40]!r} is not a finite decimal or fraction of at most {MAX_DIGITS:,} digits.{hint}"
        )
    top, *bottom = (Fraction(Decimal(part)) for part in parts)
    if bottom == [0]:
        raise InputError(f"'{value}' divides by zero.")
    return top / bottom[0] if bottom else top


def is_infinity(value: Any) -> bool:
    return str(value).strip().lower().lstrip("+") in ("inf", "infinity", "oo", "∞")
