"""The form of a function's record. Formulas are text in the claim syntax, in the names of the function's parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any, NamedTuple


class Sign(Enum):
    """A function's sign, wherever it has a value."""

    ANY = auto()
    POSITIVE = auto()
    NONZERO = auto()  # and positive where no argument is negative
    OF_ARGUMENT = auto()
    OF_SIZE = auto()  # zero where its argument is, and otherwise positive


class Trait(Flag):
    ALGEBRAIC = auto()  # piece by piece; every other function is transcendental
    CORNERS = auto()  # or jumps
    INCREASING = auto()  # strictly, as its fact "NAME-increasing" says
    ODD = auto()
    WAVE = auto()  # has a value everywhere, between -1 and 1, and the period 2*pi
    LEVELS_OFF = auto()  # so fast that rounding cannot tell it from its limit
    WHOLE = auto()  # an integer at integers, wherever it has a value
    STEADY = auto()  # no waves and no steps: over the integers it has the limits that it has over the reals
    SWINGS_BELOW = auto()  # but not as an argument falls, where it has poles or zeros without end
    SHORTHAND = auto()  # it is written out as it is read, so no term holds it and the kernel never sees it
    VARIADIC = auto()  # takes any number of arguments, and combines them two at a time
    RATIONAL = auto()  # `ball` also takes exact fractions, and keeps them exact where it can
    RESERVED = auto()  # no user's function may take its name; never for a new function, or stored files would break


class Use(NamedTuple):
    """For each subterm of a goal that matches the pattern, the search tries one instance of a fact."""

    pattern: str
    values: Mapping[str, str] = {}  # for the fact's variables; any other stands for itself
    normalised: bool = False  # look in the goal's normal form, and not in the goal as written
    beside: str = ""  # a second pattern, which another subterm must match
    last_resort: bool = False  # the instance would slow z3 down where it is not needed


class Fact(NamedTuple):
    """An axiom. Its uses only guide the search, and are not trusted."""

    then: str
    given: Sequence[str] = ()
    uses: Sequence[Use] = ()


class Reduction(NamedTuple):
    """An equation that the normal form applies from left to right. It holds wherever its left side has a value.

    On the left, an argument `a + 2` matches one whose constant term is 2 or more, and `a - 1` one whose constant
    term is negative. So a recurrence takes calls that differ by whole numbers to the same call. An argument may also
    be a multiple of one call, such as `2*atan(x)`.
    """

    equation: str
    given: str = "True"


class Edge(NamedTuple):
    """For limits: the function as its last argument nears a point where it is not smooth, which may be oo.

    Wherever the function has a value and the condition is true, some `share` from 0 to 1 makes the formula equal it.
    """

    point: str
    formula: str
    given: str = "True"


class Inverse(NamedTuple):
    """For reading LaTeX: what a power -1 on the function's name means."""

    formula: str = ""  # in x, if there is one
    domain: str = ""  # of one that has no formula
    zero: str = ""  # where one that has no formula is 0
    is_disputed: bool = False  # authors agree on the branch only at a positive number


class Fences(NamedTuple):
    """Notation that encloses the argument, such as |x|."""

    opening: str
    closing: str


class Mark(NamedTuple):
    """Notation beside an argument, which is bracketed unless it is a single symbol, such as n!."""

    before: str = ""
    after: str = ""


Notation = str | Fences | Mark


@dataclass(frozen=True)
class Function:
    head: str  # such as "beta(a, b)"
    traits: Trait = Trait(0)

    # Names. In LaTeX and Unicode, #1 and #2 place arguments, and those left over follow in brackets.
    aliases: Sequence[str] = ()
    words: Sequence[str] = ()  # further names, which only LaTeX's operators have
    sympy: Sequence[str | int] = ()  # if the name differs: SymPy's name, then any fixed first arguments
    latex: Notation = ""
    unicode: Notation = ""
    takes_power: bool = False  # in LaTeX, with no brackets around it, as a function named by a letter does
    arc: Inverse | None = None

    # Meaning. A definition is enough: all that is left out then comes from the functions in it.
    definition: str = ""  # a formula with the same values and the same domain
    domain: str = ""  # where it has a value; by default where its definition has, or everywhere
    # By parameter: where, within its domain, it is analytic in that one. By default everywhere, so it must be open.
    smooth: Mapping[str, str] = field(default_factory=dict)
    derivatives: Mapping[str, str] = field(default_factory=dict)  # by parameter, where it is smooth
    sign: Sign = Sign.ANY
    shape: str = ""  # polynomial facts for z3. Where the function has no value, some number must still meet them
    facts: Mapping[str, Fact] = field(default_factory=dict)
    inverse: str = ""  # for the search: the function that it undoes, as its fact "NAME-undoes" says
    solved: str = ""  # a proposal for the argument at which it has the value x
    reductions: Sequence[Reduction] = ()  # the first that matches is used

    # Values, by Arb. NaN says that there is no bound.
    ball: Callable[..., Any] | None = None  # on real balls inside the domain
    analytic: Callable[..., Any] | None = None  # on complex balls; NaN on each pole and cut, and off the domain
    taylor: Callable[..., Any] | None = None  # on a power series in the last argument, where it is smooth

    # Values in floating point, for estimates. A name is NumPy's or scipy.special's; a function gets those first.
    floats: str | Callable[..., Any] = ""
    log_floats: str | Callable[..., Any] = ""  # its logarithm, where it is positive
    complement: str = ""  # 1 minus the function, without cancellation

    # Asymptotics in the last argument. `share` stands for some number between 0 and 1.
    near_zero: str = ""  # equal to the function, with its singularity written out; it also serves at -1, -2, ...
    edges: Sequence[Edge] = ()  # the first whose condition is true is used
    when_large: str = ""  # equal to the function wherever the argument is positive
    at_infinity: tuple[str, str] | None = None  # for finer limits: the first formula, up to o() of the second

    @cached_property
    def name(self) -> str:
        return self.head.partition("(")[0]

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self.head[len(self.name) + 1 : -1].split(", "))


def increasing(name: str, *given: str) -> dict[str, Fact]:
    then = f"iff(x < y, {name}(x) < {name}(y)) and iff(x == y, {name}(x) == {name}(y))"
    return {f"{name}-increasing": Fact(then, given)}
