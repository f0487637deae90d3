"""The rows of one sheet of an Excel workbook."""

import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import python_calamine as calamine

from ..errors import InputError, suggestion
from .cells import Grid, Row, folded, holds_names, is_number
from .layout import HEAD_ROWS

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 10_000_000
_SPAN = re.compile(rb'<dimension ref="([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})"')
_FORMULA = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)'  # one that gives text may well be empty
_UNCALCULATED = re.compile(_FORMULA + rb"(?:<v ?/>|<v></v>)?</c>")
_PLACEHOLDER = re.compile(_FORMULA + rb"(?:<v ?/>|<v>0?</v>)?</c>")  # XlsxWriter saves 0, and asks for a recalculation


def sheet_grid(path: Path, names: Collection[str], chosen: str | None) -> Grid:
    """The sheet that was chosen, or the only visible one that has the named columns or, with no names, numbers."""
    try:
        _inspect(path)
        with calamine.load_workbook(path) as book:
            if chosen is None:
                chosen = _only_sheet(path, book, names)
                others = [name for name in book.sheet_names if name != chosen]
            else:
                chosen, others = _named_sheet(path, book, chosen), []
            notes = [f"Read the sheet '{chosen}', and not {', '.join(map(repr, others))}."] if others else []
            return Grid(f"'{path}', sheet '{chosen}'", _rows(path, book, chosen), notes=notes)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"'{path}' cannot be read as a workbook: {error}. Save it as CSV, or as .xlsx with no password."
        ) from None


def _inspect(path: Path) -> None:
    """Refuse what calamine would run out of memory on, or would give as an empty cell or a false 0."""
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(f"'{path}' unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV.")
        settings = b"".join(archive.read(part) for part in parts if part.filename.endswith("workbook.xml"))
        without_value = _PLACEHOLDER if b'fullCalcOnLoad="1"' in settings else _UNCALCULATED
        for content in map(archive.read, parts):
            if span := _SPAN.search(content):
                width = _column_number(span[3]) - _column_number(span[1]) + 1
                _check_span(path, width * (int(span[4]) - int(span[2]) + 1))
            if b"<f" in content and (cell := without_value.search(content)):
                raise InputError(
                    f"'{path}', cell {cell[1].decode()}: the formula has no saved value. "
                    "Recalculate the workbook in a spreadsheet program, and save it."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**i) for i, letter in enumerate(reversed(letters)))


def _check_span(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"'{path}' has a sheet that spans more than {MAX_CELLS:,} cells. Save the table as CSV.")


def _named_sheet(path: Path, book: calamine.CalamineWorkbook, wanted: str) -> str:
    for name in book.sheet_names:
        if folded(name) == folded(str(wanted)):
            return name
    known = f"Its sheets are {', '.join(map(repr, book.sheet_names))}."
    raise InputError(f"'{path}' has no sheet '{wanted}'.{suggestion(str(wanted), book.sheet_names)} {known}")


def _only_sheet(path: Path, book: calamine.CalamineWorkbook, names: Collection[str]) -> str:
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    if len(visible) == 1:
        return visible[0]
    named, numeric = [], []
    for name in visible:
        head = [cells for _, cells in islice(_rows(path, book, name), HEAD_ROWS)]
        if any(is_number(cell) for cells in head for cell in cells):
            numeric.append(name)
        if any(holds_names(cells, names) for cells in head):
            named.append(name)
    found = [name for name in named if name in numeric] or named or numeric
    if not found:
        raise InputError(f"'{path}' holds no numbers.")
    if len(found) > 1:
        raise InputError(
            f"'{path}' has data in the sheets {', '.join(map(repr, found))}. "
            "Save one by itself or, in eval, choose it with --sheet."
        )
    return found[0]


def _rows(path: Path, book: calamine.CalamineWorkbook, name: str) -> Iterator[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    _check_span(path, sheet.height * sheet.width)  # a sheet need not state its span
    texts = ([*map(_text, values)] for values in sheet.iter_rows(preserve_errors=True))
    return ((number, cells if any(cells) else []) for number, cells in enumerate(texts, 1))


def _text(value: object) -> str:
    """A date or a time keeps its punctuation, so it is never taken for a number."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.value if isinstance(value, calamine.CellError) else str(value).strip()
