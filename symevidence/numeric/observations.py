"""The rows of data that belong to each sample: from columns of their own, or from one column split by a group."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, counted, suggestion
from ..evidence.samples import Sample
from ..tables.cells import MISSING, folded, is_value, quoted
from ..tables.columns import Column
from ..tables.table import open_table
from .data import TRUTHS, number_in, refuse_total, sequence_of
from .groups import assigned, level_of, levels_in

Number = Decimal | Fraction
Cell = Number | str  # text is "" for an empty cell, or else a mark of a missing value


class Source(NamedTuple):
    data: Any  # a file, a mapping or a data frame of columns, or a single sequence
    column: str | None = None
    group: str | None = None
    sheet: str | None = None
    drop_missing: bool = False


class _Sheet(NamedTuple):
    place: str  # what a row's number follows in a message
    rows: Iterator[tuple[int, list[Cell], str]]  # each with its number and its group
    notes: list[str]


@contextmanager
def _from_file(source: Source, names: Sequence[str], may_be_bare: bool) -> Iterator[_Sheet]:
    words, known = TRUTHS | {mark: mark and "NA" for mark in MISSING}, [*names, *filter(None, [source.group])]
    with open_table(source.data, known, source.sheet) as table:
        for name in (name for name in names if table.header and not table.has(name) and name != source.column):
            ways = f" To use another, write {name}=COLUMN; to split one by another, give --column and --group."
            advice = suggestion(name, table.header) or ways
            raise InputError(
                f"{table.origin} has no column '{name}'. Its columns are {table.listed_columns()}.{advice}"
            )
        columns = [Column(table, None if may_be_bare and not table.header else name, words) for name in names]
        position = table.position(source.group) if source.group else None

        for name in (name for name in names if table.header and table.head[1:]):
            if not any(
                is_value(cells[table.position(name)]) or not cells[table.position(name)] for _, cells in table.head
            ):
                raise InputError(
                    f"{table.origin}: the column '{name}' holds words. Code them as numbers, such as 0 and 1."
                )

        def rows() -> Iterator[tuple[int, list[Cell], str]]:
            for row in table.rows():
                texts = (column.read(row) for column in columns)
                cells: list[Cell] = [text if text in ("", "NA") else Decimal(text) for text in texts]
                yield row[0], cells, "" if position is None else row[1][position]

        yield (sheet := _Sheet(f"{table.origin}, row", rows(), []))
        for column in columns:
            column.confirm_marks()
        sheet.notes.extend(table.notes())


@contextmanager
def _from_python(source: Source, names: Sequence[str], may_be_bare: bool) -> Iterator[_Sheet]:
    data = source.data
    if source.sheet is not None:
        raise InputError("A sheet was named, but the data are not a file.")
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        if not may_be_bare or isinstance(data, bytes | bytearray):
            raise InputError(
                f"The data must be a file, or a mapping or a data frame with the columns {', '.join(names)}."
            )
        data = {names[0]: data}

    def column(name: str) -> Any:
        if name not in (headings := {str(key): key for key in data}):
            raise InputError(f"The data have no column '{name}'.{suggestion(name, headings)}")
        return sequence_of(data[headings[name]], f"The column '{name}' must be a sequence")

    def rows() -> Iterator[tuple[int, list[Cell], str]]:
        groups = column(source.group) if source.group else iter(())
        for index, (label, *items) in enumerate(zip_longest(groups, *map(column, names), fillvalue="")):
            # A data frame fills a shorter column with NaN, where a file has empty cells.
            texts = ("" if str(item) == "nan" and hasattr(data, "columns") else str(item).strip() for item in items)
            yield index, [text if text.lower() in MISSING else number_in(text, index) for text in texts], str(label)

    yield _Sheet("The data, index", rows(), [])


def _opened(source: Source, names: Sequence[str], may_be_bare: bool = False) -> Any:
    return (_from_file if isinstance(source.data, str | Path) else _from_python)(source, names, may_be_bare)


def _groups(source: Source, column: str, samples: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    with _opened(source, []) as sheet:
        labels = (label for _, _, label in sheet.rows)
        factor = getattr(source.data[column], "cat", None) if column in getattr(source.data, "columns", ()) else None
        levels = levels_in(labels, column, factor.categories if factor is not None else ())
    return assigned(levels, column, samples, chosen)


class Reader:
    """`chosen` gives a sample's or a covariate's column. With a grouping column, it gives a sample's group."""

    def __init__(self, source: Source, samples: Sequence[Sample], chosen: Mapping[str, str]) -> None:
        self._source, self._samples, names = source, samples, [sample.name for sample in samples]
        self._headings = {column: chosen.get(column, column) for sample in samples for column in sample.columns}
        if source.group is not None and source.column is None:
            raise InputError("--group splits one column into samples; name that column with --column.")
        if source.column is not None:
            if source.group is None and (len(names) > 1 or names[0] in chosen):
                raise InputError(f"--column needs --group here. For a column of its own, write {names[0]}=COLUMN.")
            if source.group is not None and any(set(names).intersection(s.columns[1:]) for s in samples):
                raise InputError("One sample's law uses another, so they need columns of their own, and no --group.")
            self._headings |= dict.fromkeys(names, source.column)
        roles = [
            *(heading for column, heading in self._headings.items() if not source.group or column not in names[1:]),
            source.group,
        ]
        if twice := [heading for heading, count in Counter(map(folded, filter(None, roles))).items() if count > 1]:
            raise InputError(
                f"The column '{twice[0]}' would serve twice. Each sample, covariate and group needs its own."
            )
        self._levels = _groups(source, source.group, names, chosen) if source.group is not None else {}
        self.place, self.notes = "", list[str]()
        self.used, self.missing = dict.fromkeys(names, 0), dict.fromkeys(names, 0)
        self.rows_used = dict.fromkeys(names, 0)  # a digest of their numbers

    def rows(self) -> Iterator[tuple[Sample, int, tuple[Number, ...]]]:
        """Each observation, with its covariates and the number of its row."""
        headings = list(dict.fromkeys(self._headings.values()))
        places = {s.name: [headings.index(self._headings[column]) for column in s.columns] for s in self._samples}
        ended = dict[str, list[int]]()  # the first of the empty cells that may end a column, and their count
        others, totals, lasts = Counter[str](), dict.fromkeys(places, 0.0), dict[str, tuple[int, Number]]()
        with _opened(self._source, headings, len(headings) == 1 and self._source.column is None) as sheet:
            self.place = sheet.place
            for number, cells, label in sheet.rows:
                chosen = self._chosen(number, label)
                others.update(filter(None, [level_of(label)]) if self._levels and not chosen else ())
                for sample in chosen:
                    row = tuple(cells[place] for place in places[sample.name])
                    is_alone = len(self._samples) == 1 and any(cell != "" for cell in row)
                    if row[0] == "" and not self._levels and not is_alone:
                        ended.setdefault(sample.name, [number, 0])[1] += 1
                        continue
                    if gap := ended.pop(sample.name, None):
                        self._pass_over(sample, sample.name, "", *gap)
                    if str not in map(type, row):
                        self.used[sample.name] += 1
                        self.rows_used[sample.name] = hash((self.rows_used[sample.name], number))
                        totals[sample.name] += float(row[0])
                        lasts[sample.name] = number, row[0]
                        yield sample, number, row
                    else:
                        column, mark = next(p for p in zip(sample.columns, row, strict=True) if isinstance(p[1], str))
                        self._pass_over(sample, column, str(mark), number)
        is_table = isinstance(self._source.data, str | Path) or hasattr(self._source.data, "columns")
        for name, (number, last) in lasts.items() if is_table else ():
            if math.isclose(2 * float(last), totals[name], rel_tol=1e-12):
                refuse_total(f"{self.place} {number}", last, self.used[name])
        self.notes = [*sheet.notes, *map(self._account, self._samples)]
        self.notes += [f"Skipped the group {quoted(level)}: {counted(n, 'row')}." for level, n in others.items()]

    def _chosen(self, number: int, label: str) -> Sequence[Sample]:
        if not self._levels:
            return self._samples
        if (level := level_of(label)) is None:
            self._pass_over(self._samples[0], None, label.strip(), number)
        return [sample for sample in self._samples if sample.name == self._levels.get(level or "")]

    def _pass_over(self, sample: Sample, column: str | None, mark: str, number: int, count: int = 1) -> None:
        if not self._source.drop_missing:
            heading = self._source.group if column is None else self._headings[column]
            option = "--drop-missing" if isinstance(self._source.data, str | Path) else "drop_missing=True"
            raise InputError(
                f"{self.place} {number}: the value in column '{heading}' is missing{f' ({mark})' if mark else ''}. "
                f"Fill it in, or leave such values out with {option}."
            )
        self.missing[sample.name] += count

    def _account(self, sample: Sample) -> str:
        used, missing = self.used[sample.name], self.missing[sample.name]
        if not used:
            raise InputError(f"The data hold no value of {sample.name}.")
        where = "".join(
            f" where {self._source.group} is {quoted(k)}" for k, v in self._levels.items() if v == sample.name
        )
        left_out = f"; left out {counted(missing, 'row')} with a missing value" if missing else ""
        return f"{sample.name}: used {counted(used, 'value')} of '{self._headings[sample.name]}'{where}{left_out}."
