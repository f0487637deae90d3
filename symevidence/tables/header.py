"""Telling the header from the titles above it and the data under it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from .cells import Row, extent, has_value, holds_names, is_number, is_value, starts_with_hash

_YEAR = re.compile(r"(19|20)\d\d")


def usual_width(rows: list[Row]) -> int:
    with_values = [cells for _, cells in rows if has_value(cells)]
    widths = Counter(map(extent, [cells for cells in with_values if not starts_with_hash(cells)] or with_values))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_header(rows: list[Row], names: Collection[str], separator: str) -> Row | None:
    """The row that holds the names, or else the row of text that fits the data best."""
    rows = [row for row in rows if any(row[1])]
    width = usual_width(rows)
    start = next((i for i, (_, cells) in enumerate(rows) if _is_record(cells, width)), len(rows))
    lead, first = rows[:start], rows[start : start + 1]
    if named := [row for row in lead if holds_names(row[1], names)]:
        return max(named, key=lambda row: extent(row[1]))
    guess = _likeliest(lead, width, separator)
    is_year = any(map(_YEAR.fullmatch, names))
    for number, cells in first:
        above = guess[1] if guess and guess[0] + 1 == number else []
        is_headed = bool(above) and (extent(above) >= width or all(map(is_number, cells)))
        if holds_names(cells, names) and (is_year or not is_headed):
            return number, cells
        if guess is None and cells == ["", *map(str, range(len(cells) - 1))] != [""]:  # pandas, with its index
            return number, cells
        if guess and not above and extent(guess[1]) == 1 < width and separator != " ":
            guess = None  # a title over a table that has no header
    # Details of an export may hold numbers, but then an empty row sets the table apart.
    for before, row in pairwise(rows[start:]):
        if before[0] + 1 < row[0] and holds_names(row[1], names) and (is_year or not has_value(row[1])):
            return row
    return guess


def _is_record(cells: list[str], width: int) -> bool:
    """Whether a row is surely data. A title may hold a number, but it has another shape than the table."""
    filled = [cell for cell in cells if cell]
    if not has_value(cells) or starts_with_hash(cells) or len(filled) == 1 == extent(cells) < width:
        return False
    is_label = bool(cells[0]) and not is_value(cells[0])
    return not (is_label and (cells[0].endswith(":") or extent(cells) > width or extent(cells) < width > 2))


def _likeliest(lead: list[Row], width: int, separator: str) -> Row | None:
    texts = [row for row in lead if not has_value(row[1])]
    texts = [row for row in texts if not starts_with_hash(row[1])] or [
        row for row in texts if extent(row[1]) == width > 1
    ]
    if separator == " ":
        texts = [row for row in texts if len(row[1]) <= width] or texts
    reach = min(width, max((extent(cells) for _, cells in texts), default=0))
    texts = [row for row in texts if extent(row[1]) >= reach]
    while len(texts) > 1 and texts[-2][0] + 1 == texts[-1][0] and not _is_title(texts[-2][1]):
        texts.pop()  # a header and a bad first row, not a title and a header
    return texts[-1] if texts else None


def _is_title(cells: list[str]) -> bool:
    """Several words by themselves, with no unit in brackets."""
    return extent(cells) == 1 and " " in cells[0] and not cells[0].endswith((")", "]"))


def may_be_heading(cells: list[str], is_headed: bool, width: int) -> bool:
    """Whether a column starts with a whole number, such as a year or the 0 of pandas, that is unlike the rest."""
    first, rest = cells[0], [cell for cell in cells[1:] if is_number(cell)]
    if not rest or not first.isdigit():
        return False
    whole = sum(cell.lstrip("-").isdigit() for cell in rest)
    if _YEAR.fullmatch(first):
        sizes = [int(found[0]) for cell in rest if (found := re.match(r"[0-9]{1,18}", cell))]
        return not ((is_headed or whole == len(rest)) and any(abs(size - int(first)) < 500 for size in sizes))
    if is_headed:
        return False
    if first == "0":
        return not ("0" in rest or "1" in rest and whole == len(rest))
    # A program that writes two decimals or more would have written them here too.
    has_decimals = len(rest) > 3 and all(re.search(r"[.,]\d\d", cell) for cell in rest)
    return has_decimals or width > 1 and not whole
