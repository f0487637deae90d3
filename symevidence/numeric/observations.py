"""The rows of data that belong to each sample: from columns of their own, or from one column split by a group."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, suggestion
from ..evidence.samples import Sample
from ..syntax.numbers import DECIMAL
from ..tables.cells import MISSING, folded, quoted
from ..tables.columns import Column
from ..tables.table import open_table
from .data import TRUTHS, number_in

Number = Decimal | Fraction
Cell = Number | str  # text is "" for an empty cell, or else a mark of a missing value
_MOST_LEVELS = 50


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
            advice = suggestion(name, table.header) or f" To use another, write {name}=COLUMN."
            raise InputError(
                f"{table.origin} has no column '{name}'. Its columns are {table.listed_columns()}.{advice}"
            )
        columns = [Column(table, None if may_be_bare and not table.header else name, words) for name in names]
        position = table.position(source.group) if source.group else None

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
        try:
            return iter(data[headings[name]])
        except TypeError:
            raise InputError(f"The column '{name}' of the data must be a sequence.") from None

    def rows() -> Iterator[tuple[int, list[Cell], str]]:
        groups = column(source.group) if source.group else iter(())
        for index, (label, *items) in enumerate(zip_longest(groups, *map(column, names), fillvalue="")):
            texts = (str(item).strip() for item in items)
            yield index, [text if text.lower() in MISSING else number_in(text, index) for text in texts], str(label)

    yield _Sheet("The data, index", rows(), [])


def _opened(source: Source, names: Sequence[str], may_be_bare: bool = False) -> Any:
    return (_from_file if isinstance(source.data, str | Path) else _from_python)(source, names, may_be_bare)


def _level(label: str) -> str:
    """1 and 1.0 are one group."""
    label = label.strip()
    return format(Decimal(label).normalize(), "f") if len(label) < 30 and DECIMAL.fullmatch(label) else label


def _levels(source: Source, samples: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The sample of each group: as chosen, or by its name, or else in sorted order."""
    with _opened(source, []) as sheet:
        found: set[str] = set()
        for _, _, label in sheet.rows:
            found.update([_level(label)] if label.strip().lower() not in MISSING - {"none", "-"} else [])
            if len(found) > _MOST_LEVELS:
                raise InputError(f"The column '{source.group}' has more than {_MOST_LEVELS} groups.")
    is_numeric = all(map(DECIMAL.fullmatch, found))
    levels = sorted(found, key=Decimal) if is_numeric else sorted(found, key=lambda level: (level.casefold(), level))
    listing = f"The column '{source.group}' has the groups {', '.join(map(quoted, levels))}"
    if len(set(map(folded, levels))) < len(levels):
        raise InputError(f"{listing}, which differ only in letter case or spacing. Spell each in one way.")
    known, assigned = {folded(level): level for level in levels}, dict[str, str]()
    for name in samples:
        if (level := known.get(folded(_level(chosen.get(name, name))))) is None and name in chosen:
            raise InputError(f"{listing}, but not '{chosen[name]}'.{suggestion(chosen[name], levels)}")
        if level is None or name not in chosen and folded(level) in (folded(_level(c)) for c in chosen.values()):
            continue
        if assigned.setdefault(level, name) != name:
            raise InputError(f"The group '{level}' is given to both {assigned[level]} and {name}.")
    spare = [level for level in levels if level not in assigned], [n for n in samples if n not in assigned.values()]
    if spare[1] and len(spare[0]) != len(spare[1]):
        example = " ".join(f"{name}={level}" for name, level in zip(samples, levels, strict=False))
        advice = f" Say which is which, as in {example}." if len(levels) > len(samples) else ""
        raise InputError(f"{listing}, but the model has the samples {', '.join(samples)}.{advice}")
    return assigned | dict(zip(*spare, strict=False))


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
        self._levels = _levels(source, names, chosen) if source.group is not None else {}
        self.place, self.notes = "", list[str]()
        self.used, self.missing = dict.fromkeys(names, 0), dict.fromkeys(names, 0)
        self.rows_used = dict.fromkeys(names, 0)  # a digest of their numbers

    def rows(self) -> Iterator[tuple[Sample, int, tuple[Number, ...]]]:
        """Each observation, with its covariates and the number of its row."""
        headings = list(dict.fromkeys(self._headings.values()))
        places = {s.name: [headings.index(self._headings[column]) for column in s.columns] for s in self._samples}
        ended, others = dict[str, list[int]](), 0  # the first of the empty cells that may end a column, and their count
        with _opened(self._source, headings, len(headings) == 1 and self._source.column is None) as sheet:
            self.place = sheet.place
            for number, cells, label in sheet.rows:
                chosen = self._chosen(number, label)
                others += not chosen and bool(self._levels) and label.strip().lower() not in MISSING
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
                        yield sample, number, row
                    else:
                        column, mark = next(p for p in zip(sample.columns, row, strict=True) if isinstance(p[1], str))
                        self._pass_over(sample, column, str(mark), number)
        self.notes = [*sheet.notes, *map(self._account, self._samples)]
        self.notes += [f"Skipped {others:,} row{'s' * (others > 1)} of other groups."] * bool(others)

    def _chosen(self, number: int, label: str) -> Sequence[Sample]:
        if not self._levels:
            return self._samples
        if (name := self._levels.get(_level(label))) is None and label.strip().lower() in MISSING - {"none", "-"}:
            self._pass_over(self._samples[0], None, label.strip(), number)
        return [sample for sample in self._samples if sample.name == name]

    def _pass_over(self, sample: Sample, column: str | None, mark: str, number: int, count: int = 1) -> None:
        if not self._source.drop_missing:
            heading = self._source.group if column is None else self._headings[column]
            option = "--drop-missing" if isinstance(self._source.data, str | Path) else "drop_missing=True"
            raise InputError(
                f"{self.place} {number}: the value in column '{heading}' is missing{f' ({mark})' if mark else ''}. "
                f"Fill it in, or leave such rows out with {option}."
            )
        self.missing[sample.name] += count

    def _account(self, sample: Sample) -> str:
        used, missing = self.used[sample.name], self.missing[sample.name]
        if not used:
            raise InputError(f"The data hold no value of {sample.name}.")
        where = "".join(
            f" where {self._source.group} is {quoted(k)}" for k, v in self._levels.items() if v == sample.name
        )
        left_out = f"; left out {missing:,} row{'s' * (missing > 1)} with a missing value" if missing else ""
        return (
            f"{sample.name}: used {used:,} value{'s' * (used > 1)} of '{self._headings[sample.name]}'{where}{left_out}."
        )
