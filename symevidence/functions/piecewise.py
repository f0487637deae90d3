"""Functions that switch between formulas. The kernel, the search and the enclosures each split them into cases."""

from typing import Any

from flint import arb, fmpq

from .record import Fact, Fences, Function, Sign, Trait

_SWITCH = Trait.ALGEBRAIC | Trait.CORNERS | Trait.WHOLE | Trait.RATIONAL | Trait.RESERVED


def _larger(x: Any, y: Any) -> Any:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


ABS = Function(
    "Abs(x)",
    _SWITCH | Trait.STEADY,
    aliases=["abs"],
    latex=Fences(r"\lvert ", r"\rvert "),
    unicode=Fences("|", "|"),
    smooth={"x": "x != 0"},
    derivatives={"x": "x/Abs(x)"},
    sign=Sign.OF_SIZE,
    ball=abs,
    floats="abs",
)

FLOOR = Function(
    "floor(x)",
    _SWITCH,
    latex=Fences(r"\lfloor ", r"\rfloor "),
    smooth={"x": "not integer(x)"},
    derivatives={"x": "0"},
    shape="floor(x) <= x < floor(x) + 1",
    facts={"floor-strict": Fact(given=["not integer(x)"], then="floor(x) < x")},
    ball=lambda x: fmpq(x.floor()) if isinstance(x, fmpq) else x.floor(),
    floats="floor",
)

MAX = Function(
    "Max(x, y)",
    _SWITCH | Trait.VARIADIC | Trait.STEADY,
    aliases=["max"],
    latex=r"\max",
    unicode="max",
    ball=_larger,
    floats="maximum",
)

MIN = Function(
    "Min(x, y)",
    _SWITCH | Trait.VARIADIC | Trait.STEADY,
    aliases=["min"],
    latex=r"\min",
    unicode="min",
    ball=lambda x, y: -_larger(-x, -y),
    floats="minimum",
)

CEILING = Function(
    "ceiling(x)",
    Trait.ALGEBRAIC | Trait.CORNERS | Trait.WHOLE,
    aliases=["ceil"],
    latex=Fences(r"\lceil ", r"\rceil "),
    unicode=Fences("⌈", "⌉"),
    definition="-floor(-x)",
    shape="ceiling(x) - 1 < x <= ceiling(x)",
)

SIGN = Function(
    "sign(x)",
    Trait.ALGEBRAIC | Trait.CORNERS | Trait.WHOLE | Trait.ODD,
    words=["sgn"],
    definition="Piecewise((1, x > 0), (-1, x < 0), (0, True))",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    shape="sign(x) == 1 or sign(x) == 0 or sign(x) == -1",
)

RECORDS = (ABS, FLOOR, MAX, MIN, CEILING, SIGN)
