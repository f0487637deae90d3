"""Proofs as data: calls of the kernel's rules, in a table that holds each term and each subproof once.

A row is a kind, a label, and the numbers of the earlier rows that are its parts. docs/proofs.md lists the kinds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..syntax.printer import numeral
from ..syntax.substitution import Lambda
from ..syntax.terms import Term

Row = tuple[Any, ...]


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Call:
    """A rule and its arguments. It is only a recipe: anyone can write one, and the rule may refuse it."""

    rule: str
    arguments: tuple[Any, ...]


def _taken_apart(value: Any) -> tuple[str, str, Sequence[Any]]:
    match value:
        case Call():
            return "call", value.rule, value.arguments
        case Term():
            name = numeral(value.number) if value.op == "number" else value.name
            return "term", f"{value.op} {name}" if name else value.op, value.args
        case Lambda():
            return "function", "", (*value.parameters, value.body)
        case tuple():
            return "list", "", value
        case str():
            return "text", value, ()
        case bool() | None:
            return "constant", str(value), ()
        case int() | Fraction():
            return "number", numeral(value), ()
        case Mapping():
            return "mapping", "", [part for pair in value.items() for part in pair]
    raise TypeError(f"a proof record cannot hold a {type(value).__name__}")


class Table:
    def __init__(self) -> None:
        self._numbers: dict[Row, int] = {}
        self._seen: dict[int, tuple[int, Any]] = {}  # by id, with the value, so that its id is not used again

    @property
    def rows(self) -> list[Row]:
        return list(self._numbers)

    def number(self, row: Row) -> int:
        return self._numbers.setdefault(row, len(self._numbers))

    def add(self, whole: Any) -> int:
        """The number of a value's row. Proofs are too deep for recursion."""
        seen, pending = self._seen, [whole]
        while pending:
            if id(value := pending.pop()) not in seen:
                kind, label, parts = _taken_apart(value)
                if missing := [part for part in parts if id(part) not in seen]:
                    pending += [value, *reversed(missing)]
                else:
                    seen[id(value)] = self.number((kind, label, *[seen[id(part)][0] for part in parts])), value
        return seen[id(whole)][0]

    def merge(self, rows: Iterable[Sequence[Any]]) -> list[int]:
        """The numbers that the rows of another table have in this one."""
        numbers: list[int] = []
        for kind, label, *parts in rows:
            numbers.append(self.number((kind, label, *[numbers[part] for part in parts])))
        return numbers
