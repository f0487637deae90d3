"""Theorems from a table of calls. Only the rules make them, so a wrong table gives no theorem, or a different one."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..syntax.substitution import Lambda
from ..syntax.terms import BINDERS, Term, lift
from . import smt
from .calls import Table
from .theorem import RULES, Facts, Theorem

# A side condition that z3 cannot settle uses up all its effort, and most are not needed. So begin with little.
EFFORTS = (50_000, 1_000_000, 5_000_000, 3 * smt.SEARCH_EFFORT)
MAX_DEPTH, MAX_PARTS, MAX_LABEL = 500, 1_000_000, 10_000
_CONSTANTS = {"True": True, "False": False, "None": None}
_NAMED = BINDERS | {"variable", "call", "predicate", "statistic", "law", "keyword"}


class Malformed(ValueError):
    """The data is not a table of calls."""


class Refused(NamedTuple):
    """In place of the theorem of a call that its rule refuses, and of all that rests on it."""

    reason: str


class _Gathered(dict[int, Facts]):
    """Facts remember what z3 could not show, so each effort has its own."""

    def __init__(self, theorems: Any) -> None:
        self._theorems = theorems

    def __missing__(self, effort: int) -> Facts:
        return self.setdefault(effort, Facts(self._theorems))


class Replay:
    """It remembers each row's value, so that tables with a subproof in common replay it once."""

    def __init__(self, efforts: Sequence[int] = EFFORTS) -> None:
        self._efforts, self._table, self._values = efforts, Table(), dict[int, Any]()

    def values(self, rows: Any) -> list[Any]:
        """The value of each row."""
        _check(rows)
        values: list[Any] = []
        for number, (kind, label, *parts) in zip(self._table.merge(rows), rows, strict=True):
            if number not in self._values:
                try:
                    self._values[number] = _built(kind, label, [values[part] for part in parts], self._efforts)
                except (ArithmeticError, LookupError, TypeError, ValueError):
                    raise Malformed(f"row {len(values)} is not a well-formed {kind[:20]!a}") from None
            values.append(self._values[number])
        for value in values:
            if type(value) is _Gathered:
                value.clear()  # what Facts remember is most of the memory, and seldom of use to another table
        return values


def _check(rows: Any) -> None:
    """Sharing lets a few rows stand for a vast term, so each is measured as if it were written out."""
    if type(rows) is not list:
        raise Malformed("it has no table of rows")
    depths, sizes = list[int](), list[int]()
    for number, row in enumerate(rows):
        if type(row) is not list or len(row) < 2 or type(row[0]) is not str or type(row[1]) is not str:
            raise Malformed(f"row {number} does not begin with a kind and a label")
        depth, size = 1, 1 + len(row[1]) // 20
        for part in row[2:]:
            if type(part) is not int or not 0 <= part < number:
                raise Malformed(f"row {number} has a part that is not an earlier row")
            if row[0] != "call":
                depth, size = max(depth, depths[part] + 1), size + sizes[part]
        if depth > MAX_DEPTH:
            raise Malformed(f"row {number} is nested more than {MAX_DEPTH} deep")
        if size > MAX_PARTS or len(row[1]) > MAX_LABEL:
            raise Malformed(f"row {number} is too large")
        depths.append(depth)
        sizes.append(size)


def _built(kind: str, label: str, parts: list[Any], efforts: Sequence[int]) -> Any:
    if kind == "term":
        return _term(*label.partition(" ")[::2], tuple(parts))
    if kind in ("call", "list") and (refused := next((part for part in parts if type(part) is Refused), None)):
        return refused
    match kind, label, parts:
        case "call", "Facts", [theorems]:
            return _Gathered(theorems)
        case "call", _, _:
            return _called(label, parts, efforts)
        case "list", "", _:
            return tuple(parts)
        case "mapping", "", _ if all(type(name) is str for name in parts[::2]):
            return dict(zip(parts[::2], parts[1::2], strict=True))
        case "function", "", [*names, Term() as body] if all(type(name) is str for name in names):
            return Lambda(tuple(names), body)
        case "text", _, []:
            return label
        case "constant", _, []:
            return _CONSTANTS[label]
        case "number", _, []:
            return _fraction(label) if "/" in label else int(_fraction(label))
    raise ValueError


def _fraction(text: str) -> Fraction:
    if not re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text):
        raise ValueError
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))  # int() refuses over 4,300 digits


def _term(op: str, name: str, args: tuple[Term, ...]) -> Term:
    if op == "number" and not args:
        return lift(_fraction(name))
    if bool(name) != (op in _NAMED):  # a stray name would be printed in place of the operator
        raise ValueError
    return Term(op, args, name)


def _called(name: str, arguments: Sequence[Any], efforts: Sequence[int]) -> Theorem | Refused:
    if name not in RULES:
        return Refused(f"the kernel has no rule {name[:40]!a}")
    for effort in efforts:
        try:
            with smt.without_clock(effort):
                return RULES[name](*[part[effort] if type(part) is _Gathered else part for part in arguments])
        except Exception as complaint:  # the arguments may be of any type
            reason = f"the rule {name} refuses a call: {complaint}"
    return Refused(reason)
