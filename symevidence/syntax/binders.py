"""One record for each binder. A binder binds its name in its first argument; the others are its ends, or its point."""

from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple


class Form(Enum):
    """How a binder is written, in text and in SymPy."""

    RANGE = auto()  # Sum(f, (x, lower, upper))
    APPROACH = auto()  # Limit(f, x, point, side)
    POINT = auto()  # Derivative(f, x = point)
    AVERAGE = auto()  # over a seed, from which random variables are drawn; only the kernel writes it
    STATEMENT = auto()  # forall(x, condition, claim)


class Binder(NamedTuple):
    name: str
    form: Form
    latex: str  # with $x, $body, and $lower and $upper, $point or $condition
    unicode: str
    side: str = ""  # a limit that names its side is notation, and no part of the kernel's logic
    is_discrete: bool = False  # its variable is an index
    is_continuous: bool = False  # its variable cannot be one
    is_closed: bool = False  # its notation shows where its body ends

    @property
    def op(self) -> str:
        return self.name + self.side


_LIMIT = Binder("Limit", Form.APPROACH, r"\lim_{$x \to $point} $body", "lim[$x → $point] $body")
_RECORDS = (
    Binder(
        "Integral",
        Form.RANGE,
        r"\int_{$lower}^{$upper} $body \, d$x",
        "∫[$lower, $upper] $body d$x",
        is_continuous=True,
        is_closed=True,
    ),
    Binder("Sum", Form.RANGE, r"\sum_{$x = $lower}^{$upper} $body", "Σ[$x = $lower..$upper] $body", is_discrete=True),
    Binder(
        "Product", Form.RANGE, r"\prod_{$x = $lower}^{$upper} $body", "Π[$x = $lower..$upper] $body", is_discrete=True
    ),
    *(Binder(name, Form.AVERAGE, "", "") for name in ("Expectation", "Regression")),
    *(_LIMIT._replace(side=side) for side in ("", "+", "-", "+-")),
    Binder("Derivative", Form.POINT, r"\frac{d}{d$x} $body", "d/d$x $body", is_continuous=True),
    Binder("forall", Form.STATEMENT, r"$body \text{ for all } $x$condition", "for all $x$condition: $body"),
)
RECORDS = MappingProxyType({binder.op: binder for binder in _RECORDS})


def of_form(*forms: Form) -> frozenset[str]:
    return frozenset(op for op, binder in RECORDS.items() if binder.form in forms)


DISCRETE = frozenset(op for op, binder in RECORDS.items() if binder.is_discrete)
CONTINUOUS = frozenset(op for op, binder in RECORDS.items() if binder.is_continuous)
AVERAGES = of_form(Form.AVERAGE)
RANGED = of_form(Form.RANGE)
MAY_REACH_INFINITY = of_form(Form.RANGE, Form.APPROACH)
