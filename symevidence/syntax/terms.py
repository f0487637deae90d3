"""Terms: expressions and statements, held exactly as they were written.

Building a term never evaluates it. Equal terms are the same object, so `is` compares them.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NoReturn, final
from weakref import WeakValueDictionary
from zlib import crc32

from ..functions import FUNCTIONS, having
from ..functions.record import Trait
from . import binders
from .binders import AVERAGES, MAY_REACH_INFINITY, RANGED, Form, of_form

COMPARE = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
RELATIONS = frozenset(COMPARE)
OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
BINDERS = frozenset(binders.RECORDS)
SIDES = {op: binder.side for op, binder in binders.RECORDS.items() if binder.side}
CALCULUS = BINDERS - of_form(Form.STATEMENT) - SIDES.keys()
NOTATION = frozenset(
    {*SIDES, "Indicator", "statistic", "given", "~", "law", "keyword"}
)  # no part of the kernel's logic

# What each operator takes: n is a number, s a statement, ? either; a final + or * repeats the pattern.
_NUMBER_VALUED = {
    **dict.fromkeys(("number", "variable", "pi", "oo"), ""),
    **{name: "n" * len(function.parameters) for name, function in FUNCTIONS.items()},
    **dict.fromkeys(("div", "pow", *of_form(Form.APPROACH, Form.POINT)), "nn"),
    **dict.fromkeys(("add", "mul", "call", *having(Trait.VARIADIC)), "n+"),
    **dict.fromkeys(RANGED, "nnn"),
    **dict.fromkeys(("neg", *AVERAGES), "n"),
    **{"Piecewise": "ns+", "Indicator": "s", "law": "?*", "keyword": "?", "statistic": "?+", "given": "?+"},
}
_TRUTH_VALUED = {
    **dict.fromkeys(RELATIONS, "nn"),
    **dict.fromkeys(("implies", "iff", "when"), "ss"),
    **{"True": "", "False": "", "and": "s+", "or": "s+", "not": "s", "forall": "s"},
    **{"integer": "n", "defined": "?", "predicate": "n+", "~": "nn"},
}
_ZERO = Fraction(0)
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_recent: deque[Term] = deque(maxlen=1 << 14)  # a search makes the same short-lived terms again and again


@final
class Term:
    """An immutable expression or statement."""

    __slots__ = ("op", "args", "name", "number", "free", "ops", "size", "digest", "__weakref__")
    op: str
    args: tuple[Term, ...]
    name: str  # of a variable, a bound variable or an unknown function
    number: Fraction
    free: frozenset[str]
    ops: frozenset[str]  # every operator that occurs in it
    size: int
    digest: int  # a sort key that is the same in every run

    def __new__(cls, op: str, args: tuple[Term, ...] = (), name: str = "", number: Fraction = _ZERO) -> Term:
        if (type(op), type(args), type(name), type(number)) != (str, tuple, str, Fraction):
            raise TypeError("a term is made of an operator, a tuple of terms, a name and a Fraction")
        key = (op, args, name, number.numerator, number.denominator)
        term = _interned.get(key)
        if term is not None:
            return term
        _check_shape(op, args)
        free = [arg.free for arg in args]
        if op in BINDERS:
            free[0] -= {name}
        term, put = object.__new__(cls), object.__setattr__
        put(term, "op", op)
        put(term, "args", args)
        put(term, "name", name)
        put(term, "number", number)
        put(term, "free", frozenset((name,) if op == "variable" else ()).union(*free))
        put(term, "ops", frozenset((op,)).union(*[arg.ops for arg in args]))
        put(term, "size", 1 + sum([arg.size for arg in args]))
        label = f"{key[3]:x}/{key[4]:x}" if op == "number" else op + name  # Python hashes -1 and -2 alike
        put(term, "digest", hash((crc32(label.encode()), *[arg.digest for arg in args])))
        _interned[key] = term
        _recent.append(term)
        return term

    def __init_subclass__(cls) -> None:
        raise TypeError("Term cannot be subclassed")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.name, self.number)

    def __repr__(self) -> str:
        from .printer import text

        return text(self)

    def __format__(self, spec: str) -> str:
        """In an f-string a term brings its own brackets, so it can be pasted into any formula."""
        return f"({self!r})" if self.args or self.op == "number" else repr(self)

    def __add__(self, other: Operand) -> Term:
        return add(self, other)

    def __radd__(self, other: Operand) -> Term:
        return add(other, self)

    def __sub__(self, other: Operand) -> Term:
        return add(self, -lift(other))

    def __rsub__(self, other: Operand) -> Term:
        return add(other, -self)

    def __mul__(self, other: Operand) -> Term:
        return mul(self, other)

    def __rmul__(self, other: Operand) -> Term:
        return mul(other, self)

    def __truediv__(self, other: Operand) -> Term:
        return self if lift(other) is ONE else make("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __pow__(self, other: Operand) -> Term:
        return self if lift(other) is ONE else make("pow", self, other)

    def __neg__(self) -> Term:
        return lift(-self.number) if self.op == "number" else make("neg", self)

    @property
    def is_statement(self) -> bool:
        return self.op in _TRUTH_VALUED

    @property
    def is_integer_literal(self) -> bool:
        return self.op == "number" and self.number.denominator == 1

    def with_args(self, args: Iterable[Term]) -> Term:
        return Term(self.op, tuple(args), self.name, self.number)


Operand = Term | int | Fraction


def _check_shape(op: str, args: tuple[Term, ...]) -> None:
    if any(type(arg) is not Term for arg in args):
        raise TypeError("the arguments of a term must be terms")
    wanted = _TRUTH_VALUED[op] if op in _TRUTH_VALUED else _NUMBER_VALUED[op]
    if wanted.endswith(("+", "*")):
        wanted = wanted[:-1] * max(wanted[-1] == "+", len(args) // (len(wanted) - 1))
    if len(wanted) != len(args):
        raise ValueError(f"{op} takes {len(wanted)} argument{'s' * (len(wanted) != 1)}, not {len(args)}")
    for kind, arg in zip(wanted, args, strict=True):
        if kind != "?" and arg.is_statement != (kind == "s"):
            raise ValueError(
                "expected a statement, not a number" if kind == "s" else "expected a number, not a statement"
            )


def lift(value: Operand) -> Term:
    return value if isinstance(value, Term) else _number(value.numerator, value.denominator)


@lru_cache(maxsize=1 << 10)
def _number(numerator: int, denominator: int) -> Term:
    return Term("number", number=Fraction(numerator, denominator))


def variable(name: str) -> Term:
    return Term("variable", name=name)


def make(op: str, *args: Operand, name: str = "") -> Term:
    return Term(op, tuple([lift(arg) for arg in args]), name)


def _joined(op: str, parts: Iterable[Operand], neutral: Term) -> Term:
    kept = tuple([term for part in parts if (term := lift(part)) is not neutral])
    return Term(op, kept) if len(kept) > 1 else kept[0] if kept else neutral


def add(*terms: Operand) -> Term:
    return _joined("add", terms, ZERO)


def mul(*factors: Operand) -> Term:
    return _joined("mul", factors, ONE)


def all_of(*statements: Term) -> Term:
    return _joined("and", statements, TRUE)


def any_of(*statements: Term) -> Term:
    return _joined("or", statements, FALSE)


def conjuncts(statement: Term) -> list[Term]:
    if statement.op == "and":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement is TRUE else [statement]


def linked(names: Iterable[str], terms: Sequence[Term]) -> frozenset[str]:
    """The variables, and all that these terms tie to them, directly or through others."""
    found = frozenset(names)
    while grown := [term.free for term in terms if not term.free.isdisjoint(found) and not term.free <= found]:
        found = found.union(*grown)
    return found


def branches(piecewise: Term) -> Iterator[tuple[Term, Term]]:
    """The (value, condition) pairs of a Piecewise."""
    return zip(piecewise.args[::2], piecewise.args[1::2], strict=True)


def infinite(term: Term) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    return -infinite(term.args[0]) if term.op == "neg" else int(term.op == "oo")


def misplaces_infinity(op: str, args: Sequence[Term]) -> bool:
    """oo can only be an end of a range, the point of a limit or one side of a comparison."""
    ends = args if op in RELATIONS or op == "neg" else args[1:] if op in MAY_REACH_INFINITY else ()
    return sum(bool(infinite(arg)) for arg in args) > sum(bool(infinite(arg)) for arg in ends)


def subterms(term: Term, *, under_binders: bool = False) -> list[Term]:
    """The distinct subterms, outermost first."""
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        if (current := stack.pop()) not in seen:
            seen[current] = None
            stack += reversed(current.args[current.op in BINDERS and not under_binders :])
    return list(seen)


ZERO, ONE, HALF = lift(0), lift(1), lift(Fraction(1, 2))
PI, INFINITY, TRUE, FALSE = Term("pi"), Term("oo"), Term("True"), Term("False")
