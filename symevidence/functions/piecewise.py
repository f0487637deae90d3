"""Functions that switch between formulas. The kernel, the search and the enclosures each split them into cases."""

from typing import Any

from flint import arb, fmpq

from .record import Fences, Function, Sign, Trait

_SWITCH = Trait.ALGEBRAIC | Trait.CORNERS | Trait.WHOLE | Trait.RATIONAL | Trait.RESERVED


def _larger(x: Any, y: Any) -> Any:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


ABS = Function(
    "Abs(x)",
    _SWITCH,
    aliases=["abs"],
    latex=Fences(r"\lvert ", r"\rvert "),
    unicode=Fences("|", "|"),
    smooth="x != 0",
    derivatives={"x": "x/Abs(x)"},
    sign=Sign.OF_SIZE,
    ball=abs,
)

FLOOR = Function(
    "floor(x)",
    _SWITCH,
    latex=Fences(r"\lfloor ", r"\rfloor "),
    smooth="not integer(x)",
    derivatives={"x": "0"},
    shape="floor(x) <= x < floor(x) + 1",
    ball=lambda x: fmpq(x.floor()) if isinstance(x, fmpq) else x.floor(),
)

MAX = Function(
    "Max(x, y)",
    _SWITCH | Trait.VARIADIC,
    aliases=["max"],
    latex=r"\max",
    unicode="max",
    ball=_larger,
)

MIN = Function(
    "Min(x, y)",
    _SWITCH | Trait.VARIADIC,
    aliases=["min"],
    latex=r"\min",
    unicode="min",
    ball=lambda x, y: -_larger(-x, -y),
)

RECORDS = (ABS, FLOOR, MAX, MIN)
