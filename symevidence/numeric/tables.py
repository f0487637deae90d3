"""Tables of numbers as R, Excel or a person saves them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..errors import InputError, reading, suggestion
from ..syntax.numbers import DECIMAL

MAX_BYTES = 500_000_000
MISSING = frozenset({"", "na", "nan", "n/a", "#n/a", "null", "none", ".", "-", "?"})
_LOOKS_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?|[-+]?inf|true|false", re.IGNORECASE)
_HAS_UNIT = re.compile(r"[-+−]?[$€£]?\d[\d.,]*\s?(%|[a-z]{0,3})", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average):?", re.IGNORECASE)
_SEPARATORS = "\t;,| "
Row = tuple[int, list[str]]  # its number in the file, and its cells


def _is_number(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell.strip()))


def _counts_rows(cells: list[str]) -> bool:
    """Whether a column goes up in ones, as an id or a year does."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,18}", cell)]
    return len(numbers) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


@dataclass
class Table:
    path: str
    header: list[str] | None
    rows: list[Row]
    empty_rows: list[int]

    def position(self, name: str) -> int:
        """A column by its name, in any letter case if that is clear."""
        header = self.header or []
        found = [i for i, h in enumerate(header) if h == name] or [
            i for i, h in enumerate(header) if h.lower() == name.strip().lower()
        ]
        if len(found) > 1:
            raise InputError(f"'{self.path}' has {len(found)} columns named '{name}'.")
        if not found:
            known = f"Its columns are {', '.join(map(repr, header[:20]))}." if header else "It has no header."
            raise InputError(f"'{self.path}' has no column '{name}'.{suggestion(name, header)} {known}")
        return found[0]

    def has(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.header or [])

    def only_numeric_column(self) -> int:
        width = len(self.header or self.rows[0][1])
        # R's row names have no heading.
        named = [i for i in range(width) if not self.header or self.header[i] or width == 1]
        if len(named) == 1:
            return named[0]
        columns = {i: [cells[i].strip() for _, cells in self.rows[:50] if i < len(cells)] for i in named}
        numeric = [i for i in named if any(_is_number(c) or _HAS_UNIT.fullmatch(c) for c in columns[i])]
        if len(numeric) == 1 and not _counts_rows(columns[numeric[0]]):
            return numeric[0]
        if not self.header:
            raise InputError(
                f"'{self.path}' has {width} columns and no header. Add a header line; "
                "if its commas are decimal commas, a header of one name settles that."
            )
        raise InputError(
            f"'{self.path}' has the columns {', '.join(repr(self.header[i]) for i in named[:20])}; "
            "choose one with --column."
        )

    def numbers(self, position: int, words: Collection[str] = (), form: re.Pattern[str] = DECIMAL) -> list[str]:
        """A column's cells as decimals with a point. `words` pass, in lower case; any other text is an error."""
        name = f"column '{self.header[position]}'" if self.header else "the list"
        cells = [cells[position].strip().replace("−", "-") if position < len(cells) else "" for _, cells in self.rows]
        with_comma = [i for i, cell in enumerate(cells) if "," in cell]
        if with_comma:
            point = next((i for i, cell in enumerate(cells) if "." in cell), None)
            if (
                point is not None
                or all(_THOUSANDS.fullmatch(cells[i]) for i in with_comma)
                and not self._has_decimal_commas()
            ):
                row, cell = self.rows[with_comma[0]][0], cells[with_comma[0]]
                raise InputError(
                    f"'{self.path}', row {row}: the comma in {cell[:40]!r} may mark decimals or "
                    f"thousands. Write {name} with decimal points and no grouping."
                )
            cells = [cell.replace(",", ".") for cell in cells]
        wrong = [i for i, cell in enumerate(cells) if not form.fullmatch(cell)]
        for i in wrong:
            if (word := cells[i].lower()) not in words:
                problem = (
                    "is missing"
                    if not word
                    else f"is missing ({cells[i]})"
                    if word in MISSING
                    else f"is {self.rows[i][1][position][:40]!r}, which is not a number"
                )
                others = sum(cells[j].lower() not in words for j in wrong) - 1
                more = f" {others} more in that column cannot be read either." if others else ""
                raise InputError(f"'{self.path}', row {self.rows[i][0]}: the value in {name} {problem}.{more}")
            cells[i] = word
        return cells

    def _has_decimal_commas(self) -> bool:
        cells = (cell.strip() for _, row in self.rows for cell in row)
        return any(re.fullmatch(r"[-+]?\d+,\d+", cell) and not _THOUSANDS.fullmatch(cell) for cell in cells)


def _split(text: str, separator: str) -> list[Row]:
    lines = (line if line.strip() else "" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [(reader.line_num, cells) for cells in reader]


def _separator(lines: list[str]) -> str:
    """The first separator that most of the lines with digits hold outside quotes."""
    bare = [
        re.sub(r'"[^"]*"', "q", line).strip(" ")
        for line in lines
        if re.search(r"\d", line) and not line.lstrip().startswith("#")
    ]
    return next((s for s in _SEPARATORS if 2 * sum(s in line for line in bare) > len(bare)), "\0")


def read_table(path: str | Path, expected: Collection[str] = ()) -> Table:
    """The header is the row with the expected names, or else the last row of text before the numbers."""
    with reading(path):
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"'{path}' is larger than the limit of {MAX_BYTES:,} bytes.")
        text = Path(path).read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise InputError(f"'{path}' is not UTF-8 text. Save it as CSV UTF-8.")
    stated = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    separator = stated[1] if stated else _separator(text[:100_000].splitlines()[:500])
    try:
        table = _arranged(str(path), _split(text, separator)[bool(stated) :], expected, separator)
        if (
            separator == ","
            and table.header
            and len(table.header) == 1
            and any(len(cells) == 2 for _, cells in table.rows)
            and '",' not in text
        ):
            return _arranged(str(path), _split(text, "\0"), expected, "\0")  # one column with decimal commas
    except csv.Error as error:
        raise InputError(f"'{path}' cannot be read as a table: {error}.") from None
    width = len(table.header or table.rows[0][1])
    for number, cells in table.rows:
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"'{path}', row {number}: there are {len(cells)} cells under {width} headings. "
                "If a comma marks decimals, separate the columns with semicolons."
            )
    for number, cells in table.rows[-3:]:
        if _SUMMARY.fullmatch(cells[0].strip()):
            raise InputError(f"'{path}', row {number}: '{cells[0].strip()}' looks like a summary. Delete that row.")
    return table


def _is_filled(row: Row) -> bool:
    """A lone pair of quotes is a missing value, not an empty row."""
    return bool("".join(row[1]).strip()) or row[1] == [""]


def _arranged(path: str, rows: list[Row], expected: Collection[str], separator: str) -> Table:
    filled = [row for row in rows if _is_filled(row) and not row[1][0].lstrip().startswith("# ")]
    wanted = {name.lower() for name in expected}
    start = next(
        (i + 1 for i, (_, cells) in enumerate(filled[:100]) if wanted and wanted <= {c.strip().lower() for c in cells}),
        None,
    )
    if start is None:
        start = next(
            (i for i, (_, cells) in enumerate(filled) if _starts_data(cells, filled[i + 1 : i + 2])), len(filled)
        )
        if (
            start > 1
            and len(filled[start - 2][1]) == len(filled[start - 1][1]) == 1
            and " " not in filled[start - 2][1][0].strip()
            and filled[start - 2][0] + 1 == filled[start - 1][0]
        ):
            start -= 1  # two single words: a heading and a bad cell, not a title and a heading
    if not (data := filled[start:]):
        raise InputError(f"'{path}' holds no numbers.")
    header = [cell.strip() for cell in filled[start - 1][1]] if start else None
    while header and len(header) > 1 and not header[-1]:
        header.pop()
    widths = Counter(len(cells) for _, cells in data[:200])
    if (
        header
        and widths.keys() == {len(header) + 1}
        and (separator != "," or not any(_is_number(cells[0]) for _, cells in data[:5]))
        and all(cells[-1].strip() for _, cells in data[:200])
    ):
        header.insert(0, "")  # write.table gives its row names no heading
    if not header and (len(data) == 1 or len(widths) > 1 and separator == " "):  # a bare list, typed across the page
        data = [
            (number, [cell])
            for number, cells in data
            for i, cell in enumerate(cells)
            if cell.strip() or i + 1 < len(cells)
        ]
    return Table(
        path, header, data, [row[0] for row in rows if not _is_filled(row) and data[0][0] < row[0] < data[-1][0]]
    )


def _starts_data(cells: list[str], following: list[Row]) -> bool:
    """Whether a row is data. A title may hold a number, but then a row of plain headings follows it."""
    if len(cells) == 1:
        return cells[0].strip().lower() in MISSING or bool(
            re.fullmatch(r"[-+−]?[.,]?\d\S*|true|false", cells[0].strip(), re.IGNORECASE)
        )
    has_headings_next = any(
        len(row) > 1 and not any(_is_number(c) or c.strip().lower() in MISSING - {""} for c in row)
        for _, row in following
    )
    return any(map(_is_number, cells)) and not (has_headings_next and not all(map(_is_number, cells)))
