"""The numbers of one column, in whichever way it marks decimals and thousands."""

import re
from collections.abc import Mapping

from ..errors import InputError
from ..syntax.numbers import DECIMAL
from .cells import MISSING, Row, counts_up, is_number, is_value, quoted, refusal
from .header import may_be_heading
from .table import Table

_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_HUNDREDS = re.compile(r"[-+−]?[1-9]\d\d+")
_WITH_COMMA = re.compile(r"[-+−]?[\d.]*\d,\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<mark>[.,'’\u00a0\u202f\u2009])\d{3}((?P=mark)\d{3})*(?!(?P=mark))([.,]\d+)?"
)
_MEASURE = re.compile(r"[<>≤≥~]?=?\s?[-+−]?[$€£]?\d[\d.,]*\s?(%|[a-z]{0,3})", re.IGNORECASE)
_DATE = re.compile(r"\d+\.\d\d?\.\d+")
_OTHER_MARK = {".": ",", ",": "."}


class Column:
    """Reads one cell from each row. What it gives can be trusted only after `confirm_marks`.

    With no `name`, it is the only column that holds numbers. `words` translates the text that may stand in
    place of a number, in lower case.
    """

    def __init__(
        self, table: Table, name: str | None, words: Mapping[str, str] | None = None, form: re.Pattern[str] = DECIMAL
    ) -> None:
        self._table, self._words, self._form, self._is_named = table, words or {}, form, name is not None
        self._position = _only_numeric(table) if name is None else table.position(name)
        self.heading = table.header[self._position] if table.header else ""
        self._example: tuple[int, str] | None = None  # the first cell with a decimal mark
        self._mark, self._is_settled = "", False
        self._rival = ""  # a cell that suggests that points mark thousands
        cells = [cells[self._position] for _, cells in table.head]
        is_headed = bool(table.header) and table.header_row + 1 == table.head[0][0]
        if name is None and (not table.header or table.width == 1) and may_be_heading(cells, is_headed, table.width):
            raise refusal(
                table.origin,
                table.head[0][0],
                f"{cells[0]} may be a heading or a value. If it is a heading, give --column {cells[0]}; "
                f"if it is a value, write it as {cells[0]}.0.",
            )

    def read(self, row: Row) -> str:
        """The cell as a decimal with a point, or as the translation of its word."""
        cell = row[1][self._position]
        if not self._is_settled and not self._rival:
            self._look_for_rival(row[1])
        if self._form.fullmatch(cell):
            if "." in cell and (self._mark != "." or not self._is_settled):
                self._note_mark(".", row[0], cell)
            return cell
        if self._is_settled and self._mark == "," and self._form.fullmatch(text := cell.replace(",", ".")):
            return text  # for speed
        if (word := self._words.get(cell.lower())) is not None:
            return word
        text, mark = _plain(cell.replace("−", "-"))
        if not self._form.fullmatch(text):
            raise self._unreadable(row[0], cell)
        if mark and (self._mark != mark or not self._is_settled):
            self._note_mark(mark, row[0], cell)
        return text

    def _look_for_rival(self, cells: list[str]) -> None:
        separator = self._table.separator
        if separator not in ("", ",") and _HUNDREDS.fullmatch(cells[self._position]):
            self._rival = cells[self._position]  # as 950 beside 1.250
        elif "," in "".join(cells):
            commas = filter(_WITH_COMMA.fullmatch, cells)
            self._rival = next((cell for cell in commas if separator != "," or not _EITHER_WAY.fullmatch(cell)), "")

    def _note_mark(self, mark: str, row: int, cell: str) -> None:
        if self._example and mark != self._mark:
            first_row, first = self._example
            raise self._doubt(row, f"{quoted(cell)} and {quoted(first)} in row {first_row} use different marks, so one")
        self._mark, self._example = mark, self._example or (row, cell)
        self._is_settled = not _EITHER_WAY.fullmatch(cell)

    def confirm_marks(self) -> None:
        """Refuse a column in which every mark could as well group thousands, unless the file says otherwise."""
        if self._is_settled or not self._example:
            return
        row, cell = self._example
        if self._mark == "." and self._rival:
            raise self._doubt(row, f"the file also holds {quoted(self._rival)}, so the point in {quoted(cell)}")
        if self._mark == "," and not _has_decimal_commas(self._table):
            raise self._doubt(row, f"the comma in {quoted(cell)}")

    def _doubt(self, row: int, subject: str) -> InputError:
        advice = "Write all numbers with decimal points and no grouping."
        return refusal(self._table.origin, row, f"{subject} may mark decimals or thousands. {advice}")

    def _unreadable(self, row: int, cell: str) -> InputError:
        place = f"the value in column {quoted(self.heading)}" if self.heading else "the value"
        if cell.lower() in MISSING:
            advice = " Fill it in, or leave such values out with --drop-missing." if self._words else " Fill it in."
            problem = f"{place} is missing{f' ({cell})' if cell else ''}.{advice}"
        else:
            problem = f"{place} is {quoted(cell)}, which is not a number. Correct it, or delete the row."
        is_first = row == self._table.head[0][0]
        if is_first and self.heading:
            problem += " A row of units must be deleted."
        if not self._is_named and cell and (is_first and not self.heading or not is_value(cell)):
            problem += " If it is the column's heading, name it with --column."
        return refusal(self._table.origin, row, problem)


def _plain(cell: str) -> tuple[str, str]:
    """A number with no grouping and a decimal point, and the decimal mark that its spelling implies."""
    if not _EITHER_WAY.fullmatch(cell) and (grouped := _GROUPED.fullmatch(cell)):
        text, mark = _plain(cell.replace(grouped["mark"], ""))
        return text, _OTHER_MARK.get(grouped["mark"], mark)
    return cell.replace(",", "."), "," if "," in cell else "." if "." in cell else ""


def _has_decimal_commas(table: Table) -> bool:
    """Whether a column that is all numbers shows that commas mark decimals, and none has decimal points."""
    columns = zip(*(cells for _, cells in table.head), strict=True)
    cells = [cell for column in columns if all(map(is_number, column)) for cell in column]
    marks = {
        _plain(cell)[1] for cell in cells if not _EITHER_WAY.fullmatch(cell) and DECIMAL.fullmatch(_plain(cell)[0])
    }
    return table.separator != "," and marks - {""} == {","}


def _only_numeric(table: Table) -> int:
    # Row names have no heading.
    headed = [i for i in range(table.width) if not table.header or table.header[i] or table.width == 1]
    columns = {i: [cells[i] for _, cells in table.head] for i in headed}
    if len(headed) == 1:
        return headed[0]
    numeric = [i for i in headed if _holds_numbers(columns[i])]
    opens_with_commas = not table.header and table.separator == "," and not any(columns[0])  # ",5" may be a half
    if len(numeric) == 1 and not counts_up(columns[numeric[0]]) and not opens_with_commas:
        return numeric[0]
    if table.header:
        raise InputError(f"{table.origin} has the columns {table.listed_columns()}; choose one with --column.")
    number, cells = table.head[0]
    raise refusal(
        table.origin,
        number,
        f"there are {table.width} columns and no header above {quoted(table.separator.join(cells))}. "
        "If this row is the header, name a column with --column. Otherwise add a header; "
        "for decimal commas, a header of one name.",
    )


def _holds_numbers(cells: list[str]) -> bool:
    """A column of spoilt or missing numbers counts, so that another is not read in its place."""
    measures = (cell for cell in cells if (_MEASURE.fullmatch(cell) or is_number(cell)) and not _DATE.fullmatch(cell))
    return any(measures) or all(cell.lower() in ("na", "nan", "#n/a") for cell in cells)
