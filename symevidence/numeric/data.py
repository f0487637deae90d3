"""A model's sufficient statistics from observations, exactly and in one pass."""

import decimal
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, counted
from ..syntax.numbers import DECIMAL, exact_number
from ..tables.cells import MISSING
from ..tables.columns import Column
from ..tables.table import open_table

TRUTHS = {"true": "1", "false": "0"}
_BATCH = 10_000
_Observation = tuple[int, Decimal | Fraction | None]  # its row or index, and its value unless that is missing


class Summary(NamedTuple):
    statistics: dict[str, Fraction]
    used: int
    missing: int
    notes: list[str]


def summarise(
    data: Any,
    wanted: Mapping[str, str],
    column: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
) -> Summary:
    """Read a file or a sequence. `wanted` gives the kind of statistic, such as "mean", for each name."""
    if not isinstance(data, str | Path):
        if sheet is not None:
            raise InputError("A sheet was named, but the data are not a file.")
        tally = _Tally("The data, index", wanted)
        tally.add(_from_sequence(_items(data, column), drop_missing))
        return tally.summary("", [])
    name = None if column is None else str(column)
    with open_table(data, [] if name is None else [name], sheet) as table:
        numbers = Column(table, name, TRUTHS | dict.fromkeys(MISSING if drop_missing else (), ""))
        tally = _Tally(f"{table.origin}, row", wanted)
        tally.add((row[0], Decimal(text) if (text := numbers.read(row)) else None) for row in table.rows())
        numbers.confirm_marks()
        tally.refuse_closing_total()
    source = f" from column '{numbers.heading}'" if table.header else f" from row {table.head[0][0]} on, with no header"
    return tally.summary(source, table.notes())


def sequence_of(items: Any, demand: str) -> Iterator[Any]:
    """Going through a mapping, a text or a table would give something else than its values."""
    if (
        isinstance(items, Mapping | str | bytes | bytearray | set)
        or hasattr(items, "columns")
        or not isinstance(items, Iterable)
    ):
        raise InputError(f"{demand} of numbers, not {type(items).__name__}.")
    return iter(items)


def _items(data: Any, column: str | None) -> Iterator[Any]:
    # Going through a data frame or a mapping would give its keys.
    if column is None and (isinstance(data, Mapping) or hasattr(data, "columns")):
        raise InputError("The data have columns; choose one with column=.")
    if isinstance(data, bytes | bytearray):
        raise InputError("The data are bytes; give the file's path.")
    try:
        return (
            sequence_of(data, "The data must be a file or a sequence")
            if column is None
            else sequence_of(data[column], f"The column '{column}' must be a sequence")
        )
    except (TypeError, KeyError, IndexError):
        raise InputError(f"The data have no column '{column}'.") from None


def number_in(text: str, index: int) -> Decimal | Fraction:
    """An item of a Python sequence, from the way that it prints."""
    if DECIMAL.fullmatch(text := TRUTHS.get(text.lower(), text)):
        return Decimal(text)
    try:
        return exact_number(text)
    except InputError as error:
        raise InputError(f"The data, index {index}: {error}") from None


def _from_sequence(items: Iterable[Any], drop_missing: bool) -> Iterator[_Observation]:
    for index, item in enumerate(items):
        if (text := str(item).strip()).lower() not in MISSING:
            yield index, number_in(text, index)
        elif drop_missing:
            yield index, None
        else:
            raise InputError(
                f"The data, index {index}: the value is missing ({item!r}). "
                "Leave such values out with drop_missing=True."
            )


def refuse_total(place: str, last: Decimal | Fraction, count: int) -> None:
    """For a last value that is the sum of the others. In few or one-digit values, that is too likely to be chance."""
    if isinstance(last, Decimal) and count > 3 and last.as_tuple().digits[1:] and last:
        raise InputError(
            f"{place}: {last} is the sum of the values above it, so it looks like a total. "
            "Delete that row or, if it is an observation, move it up."
        )


class _Tally:
    def __init__(self, place: str, wanted: Mapping[str, str]) -> None:
        self.place, self.wanted = place, wanted
        self.used = self.missing = 0
        self.total = self.squares = Fraction(0)
        self.extremes: list[Fraction] = []
        self.last: _Observation = (0, None)

    def add(self, observations: Iterator[_Observation]) -> None:
        while batch := list(islice(observations, _BATCH)):
            values: list[Any] = [value for _, value in batch if value is not None]
            self.used, self.missing = self.used + len(values), self.missing + len(batch) - len(values)
            self.last = batch[-1]
            if not values:
                continue
            if Fraction in map(type, values):
                values = list(map(Fraction, values))
            with decimal.localcontext(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
                self._check_support(batch)
                self.total += Fraction(sum(values))
                self.squares += Fraction(sum([value * value for value in values]))
            ends = [*self.extremes, Fraction(min(values)), Fraction(max(values))]
            self.extremes = [min(ends), max(ends)]

    def _check_support(self, batch: list[_Observation]) -> None:
        for kind, allowed in (("sum of counts", "a count"), ("sum of zeros and ones", "0 or 1")):
            if kind in self.wanted.values():
                for place, value in batch:
                    if value is not None and (value < 0 or value % 1 or value > 1 and allowed == "0 or 1"):
                        raise InputError(f"{self.place} {place}: {value} is not {allowed}.")

    def refuse_closing_total(self) -> None:
        place, last = self.last
        if last is not None and 2 * Fraction(last) == self.total:
            refuse_total(f"{self.place} {place}", last, self.used)

    def summary(self, source: str, notes: list[str]) -> Summary:
        n, missing = self.used, self.missing
        if not n:
            raise InputError("Every value of the data is missing." if missing else "The data hold no values.")
        known = {
            "count": Fraction(n),
            "mean": self.total / n,
            "sum of squares": self.squares,
            "squared deviations": self.squares - self.total**2 / n,
            "minimum": self.extremes[0],
            "maximum": self.extremes[1],
        }
        left_out = f"; left out {counted(missing, 'missing value')}" if missing else ""
        notes = [*notes, f"Used {counted(n, 'value')}{source}{left_out}."]
        return Summary({name: known.get(kind, self.total) for name, kind in self.wanted.items()}, n, missing, notes)
