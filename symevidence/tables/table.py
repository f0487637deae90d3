"""A table's header, and a stream of its rows in which each row is data, is reported, or stops the reading."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from ..errors import InputError, counted, reading
from ..files import open_text
from .cells import Grid, Row, extent, is_number, quoted, refusal
from .layout import HEAD_ROWS, Layout
from .summaries import SummaryWatch
from .text import text_grid

MAX_BYTES = 500_000_000
_HEAD_CELLS = 200_000
_LISTED = 10
_DECIMAL_PAIR = re.compile(r"(?:^|,)([-+]?\d+,\d+)(?:,|$)")


@contextmanager
def open_table(path: str | Path, names: Collection[str] = (), sheet: str | None = None) -> Iterator["Table"]:
    """`names` are headings that the caller knows of. They settle which row is the header."""
    with reading(path):
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"'{path}' is larger than the limit of {MAX_BYTES:,} bytes.")
        if Path(path).suffix.lower() in (".xlsx", ".xlsm"):
            from .sheets import sheet_grid

            yield Table(sheet_grid(Path(path), names, sheet), names)
        elif sheet is not None:
            raise InputError(f"A sheet was named, but '{path}' is not an .xlsx file.")
        else:
            with open_text(path) as file:
                yield Table(text_grid(file, f"'{path}'", names), names)


class _PassedOver:
    """Rows of one kind. They are all counted, and the first few are listed."""

    def __init__(self, kind: str) -> None:
        self.kind, self.count, self.listed = kind, 0, list[str]()

    def add(self, number: int, cells: Collection[str] = ()) -> None:
        self.count += 1
        if self.count <= _LISTED:
            self.listed.append(f"{number} ({quoted(' '.join(filter(None, cells)))})" if any(cells) else str(number))

    def __str__(self) -> str:
        more = f" and {self.count - _LISTED:,} more" if self.count > _LISTED else ""
        return f"Skipped {self.kind}{'s' * (self.count > 1)} {', '.join(self.listed)}{more}."


class Table(Layout):
    """The layout is judged from the first rows. `rows` then checks every row against it."""

    def __init__(self, grid: Grid, names: Collection[str]) -> None:
        super().__init__(grid, start := _first_rows(grid.rows), names)
        self._texts, self._empties, self._notes = _PassedOver("the text in row"), _PassedOver("empty row"), grid.notes
        for number, cells in start:
            if number < self._top and number != self.header_row:
                (self._texts if any(cells) else self._empties).add(number, cells)
        self._body = chain((row for row in start if row[0] >= self._top), grid.rows)

    def rows(self) -> Iterator[Row]:
        """The data, each row as wide as the table. They can be gone through once."""
        watch = SummaryWatch(self.origin, self.header, self.head)
        for row in self._without_text():
            number, cells = row
            if self._is_list:
                for cell in cells[: extent(cells)]:
                    watch.see((number, [cell]))
                    yield number, [cell]
                continue
            if cells == self._heading and not all(len(cell) < 3 and cell.isdigit() for cell in cells):
                raise refusal(self.origin, number, "the header is repeated. Delete that row, or split the file there.")
            found = len(cells)
            cells += [""] * (self.width - found)
            watch.see(row)
            if found != self.width:
                self._check_width(number, cells[:found])
            yield row
        if labels := watch.finish():
            self._notes.append(f"Rows labelled {', '.join(map(quoted, labels[:_LISTED]))} were read as data.")

    def _without_text(self) -> Iterator[Row]:
        """Empty rows and remarks are held back, since those at the end are treated differently."""
        first_empty, footer = 0, None
        for row in self._body:
            number, cells = row
            if not cells:
                first_empty = first_empty or number
                continue
            is_set_apart = bool(first_empty or footer)
            if first_empty:
                for empty in range(first_empty, number):
                    self._empties.add(empty)
                first_empty = 0
            if cells[0].startswith("#") and self._is_comment(cells):
                if 1 < len(cells) <= self.width and any(is_number(cell.lstrip("# ")) for cell in cells):
                    problem = f"{quoted(cells[0])} may start a comment or an observation. Delete the row, or its #."
                    raise refusal(self.origin, number, problem)
                self._texts.add(*row)
            elif (is_set_apart or len(cells) < self.width) and self._is_remark(cells, is_set_apart):
                self._texts.add(*row)
                footer = footer or row
            elif footer:
                problem = f"the text {quoted(footer[1][0])} stands among the data. Delete it, or start it with #."
                raise refusal(self.origin, footer[0], problem)
            else:
                yield row

    def _check_width(self, number: int, cells: list[str]) -> None:
        """Cells may be left off the end of a row, unless only spaces show which they are."""
        is_longer = self.separator == "," and 0 < len(self._heading) < len(cells)
        pair = _DECIMAL_PAIR.search(",".join(cells)) if is_longer else None
        if pair or any(cells[self.width :]) or self.separator == " " and len(cells) < self.width:
            advice = (
                f"If the comma in {quoted(pair[1])} marks decimals, separate the columns with semicolons."
                if pair
                else "Give each row one cell for each column, with quotes around text that holds the separator."
            )
            columns = counted(self.width, "heading" if self.header else "column")
            raise refusal(self.origin, number, f"there are {len(cells)} cells for {columns}. {advice}")

    def notes(self) -> list[str]:
        """What was passed over or taken on trust, once the rows have been read."""
        return [str(rows) for rows in (self._texts, self._empties) if rows.count] + self._notes


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in rows:
        head.append(row)
        cells += len(row[1])
        if len(head) >= HEAD_ROWS or cells >= _HEAD_CELLS and len(head) > 3:
            break
    return head
