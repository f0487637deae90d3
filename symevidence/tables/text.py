"""The rows of a text file, streamed."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise
from typing import IO

from ..errors import InputError
from .cells import Grid, Row, has_value, holds_names, is_number, is_value, quoted, refusal, split_list

MAX_LINE = 5_000_000
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 1_000_000, 200
_SEPARATORS = "\t;,| "
_LINE = re.compile(r'(?:"[^"]*"|[^\n])++')  # quotes may hold a line break
_ONE_COLUMN = "\0"  # a separator that no text holds


def text_grid(file: IO[str], origin: str, names: Collection[str]) -> Grid:
    sample = file.read(_SAMPLE_CHARACTERS)
    file.seek(0)
    if "\0" in sample:
        raise InputError(f"{origin} holds NUL bytes, so it is not plain text. Save it as CSV UTF-8 or as .xlsx.")
    lines = [found[0] for found in islice(_LINE.finditer(sample), _SAMPLE_LINES) if found[0].strip()]
    with_digits = [line for line in lines if re.search(r"\d", line)]
    if not all(line.startswith("#") for line in with_digits):
        lines, with_digits = ([line for line in some if not line.startswith("#")] for some in (lines, with_digits))
    stated = re.match(r'"?sep=([^\w\n".])', sample, re.IGNORECASE)
    separator = stated[1] if stated else _separator(lines, names)
    if separator == "," and not stated:
        _refuse_comma_in_heading(lines, origin)
    rows = _rows(_lines(file, origin), separator, origin)
    if stated:
        next(rows)
    elif len(lines) == 1 and separator in ", " and '"' not in lines[0]:
        rows = _as_list(_lines(file, origin), origin)
    return Grid(origin, rows, separator, all(line.startswith('"') for line in with_digits))


def _lines(file: IO[str], origin: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
        if len(line) > MAX_LINE + 1:
            raise refusal(origin, number, f"a line may have {MAX_LINE:,} characters. Write one value on each line.")
        yield "\n" if line.isspace() else line.rstrip(" \n") + "\n"


def _as_list(lines: Iterable[str], origin: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if re.fullmatch(r"[-+]?(\d*,\d+|\d{1,3}( \d{3})* 0\d\d)", line.strip()):
            advice = "Write one on each line, with a decimal point and no grouping."
            raise refusal(origin, number, f"{quoted(line.strip())} may be one number or more. {advice}")
        try:
            yield number, [] if line.isspace() else [line.strip()] if line.startswith("#") else split_list(line)
        except InputError as error:
            raise InputError(f"{origin}, row {number}. {error}") from None


def _rows(lines: Iterable[str], separator: str, origin: str) -> Iterator[Row]:
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for raw in reader:
            if reader.line_num > number or raw and raw[-1].endswith("\n"):
                _refuse_swallowed_rows((number, raw), separator, origin)
            cells = [*map(str.strip, raw)]
            yield number, cells if any(cells) or raw == [""] else []
            number = reader.line_num + 1
    except csv.Error:
        problem = f"a cell is longer than {csv.field_size_limit():,} characters. Look for a quote that is not closed."
        raise refusal(origin, number, problem) from None


def _refuse_swallowed_rows(row: Row, separator: str, origin: str) -> None:
    """Quotes may hold a line break, but not what looks like a row of the table."""
    number, cells = row
    for cell in cells:
        if "\n" in cell and cell.count(separator) >= len(cells) - 1:
            pieces = [piece.strip(' "') for piece in cell.replace(separator, "\n").split("\n")]
            if cell.endswith("\n") and cell.count("\n") > 1 or any(map(is_value, pieces)):
                first = quoted(cell.partition("\n")[0])
                raise refusal(
                    origin, number, f"the quote before {first} is not closed on its line. Close or delete it."
                )


def _refuse_comma_in_heading(lines: list[str], origin: str) -> None:
    """`Weight, kg` over decimal commas looks like two columns of whole numbers."""
    start = next((i for i, line in enumerate(lines) if is_number(line)), 0)
    is_spaced = start > 0 and re.fullmatch(r'[^,"]+, [^,]+', lines[start - 1])
    if is_spaced and all(re.fullmatch(r"[-+]?\d+(,\d+)?", line) for line in lines[start:]):
        raise InputError(
            f"{origin}: {quoted(lines[start - 1])} may be one heading over decimal commas, or two headings. "
            "For one, take out its comma; for two, the space after it."
        )


def _separator(lines: list[str], names: Collection[str]) -> str:
    """The first separator that sets the names apart, or fits a header to its rows, or splits most rows."""
    readings = {separator: [_cells(line, separator) for line in lines] for separator in _SEPARATORS}
    for separator, rows in readings.items():
        named = [len(cells) for cells in rows if len(cells) > 1 and holds_names(cells, names)]
        if named and (separator != " " or len(rows[-1]) in named):
            return separator
    for separator, rows in readings.items():
        if _has_fitting_header(rows, separator):
            return separator
    if _is_one_headed_column([line.strip() for line in lines], names):
        return _ONE_COLUMN
    with_digits = sum(bool(re.search(r"\d", line)) for line in lines)
    split = {s: sum(len(cells) > 1 and any(map(is_number, cells)) for cells in rows) for s, rows in readings.items()}
    return next((separator for separator, count in split.items() if 2 * count >= with_digits > 0), _ONE_COLUMN)


def _cells(line: str, separator: str) -> list[str]:
    try:
        reader = csv.reader([line.rstrip(" ")], delimiter=separator, skipinitialspace=True, strict=True)
        return [cell.strip() for cell in next(reader)]
    except csv.Error:
        return []


def _has_fitting_header(rows: list[list[str]], separator: str) -> bool:
    for i, (header, first) in enumerate(pairwise(rows), 1):
        if len(header) > 1 and not has_value(header) and has_value(first):
            fits = [len(cells) == len(header) for cells in rows[i:] if has_value(cells)]
            # Any sentence holds spaces, so they need more proof.
            if 2 * sum(fits) > len(rows) - i if separator == " " else any(fits):
                return True
    return False


def _is_one_headed_column(lines: list[str], names: Collection[str]) -> bool:
    """Whether the commas and spaces under a heading all lie within numbers."""
    start = next((i for i, line in enumerate(lines) if is_number(line) and line not in names), 0)
    whole = r"[-+−]?(\d*|\d{1,3}([. \u00a0\u202f]\d{3})+)(,\d+([eE][-+]?\d+)?)?"
    with_marks = [line for line in lines[start:] if re.search(r"\d[, ]\d", line)]
    return start > 0 and bool(with_marks) and all(re.fullmatch(whole, line) for line in with_marks)
