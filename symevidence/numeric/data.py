"""Observations, and a model's sufficient statistics from them, in exact decimal arithmetic."""

import decimal
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..syntax.numbers import DECIMAL, exact_number
from .tables import read_table

_TRUTHS = {"true": "1", "false": "0"}


class Sample(NamedTuple):
    values: list[Any]  # all Decimal, or all Fraction
    places: list[int]  # the row or the position of each
    origin: str
    note: str


def sample(data: str | Path | Iterable[Any], column: str | None = None) -> Sample:
    if isinstance(data, str | Path):
        table = read_table(data, [column] if column else [])
        position = table.position(column) if column else table.only_numeric_column()
        values = [Decimal(_TRUTHS.get(cell, cell)) for cell in table.numbers(position, _TRUTHS)]
        source = f" from column '{table.header[position]}'" if table.header else ""
        if empty := table.empty_rows:
            listed = ", ".join(map(str, empty[:10])) + (", ..." if empty[10:] else "")
            source += f"; skipped empty {'rows' if empty[1:] else 'row'} {listed}"
        return Sample(values, [number for number, _ in table.rows], f"'{data}', row", source)
    try:
        items = list(data if column is None else data[column])  # type: ignore[index]
    except (TypeError, KeyError, IndexError):
        raise InputError(
            "The data must be a file or a sequence of numbers."
            if column is None
            else f"The data have no column '{column}'."
        ) from None
    if not items:
        raise InputError("The data hold no values.")
    texts = [_TRUTHS.get(text.lower(), text) for text in map(str, items)]
    if all(map(DECIMAL.fullmatch, texts)):
        return Sample(list(map(Decimal, texts)), list(range(len(texts))), "The data, index", "")
    fractions = []
    for index, text in enumerate(texts):
        try:
            fractions.append(exact_number(text))
        except InputError as error:
            raise InputError(f"The data, index {index}: {error}") from None
    return Sample(fractions, list(range(len(texts))), "The data, index", "")


def statistics(observed: Sample, wanted: Mapping[str, str]) -> dict[str, Fraction]:
    values, n = observed.values, len(observed.values)
    with decimal.localcontext(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
        for kind, allowed in (("sum of counts", "a count"), ("sum of zeros and ones", "0 or 1")):
            for place, value in zip(observed.places, values, strict=True) if kind in wanted.values() else ():
                if value < 0 or value % 1 or value > 1 and allowed == "0 or 1":
                    raise InputError(f"{observed.origin} {place}: {value} is not {allowed}.")
        total, squares = Fraction(sum(values)), Fraction(sum([value * value for value in values]))
    known = {
        "count": Fraction(n),
        "mean": total / n,
        "sum of squares": squares,
        "squared deviations": squares - total**2 / n,
    }
    known |= {"minimum": Fraction(min(values)), "maximum": Fraction(max(values))}
    return {name: known.get(kind, total) for name, kind in wanted.items()}
