"""Rows and cells, and what they look like before they are read as numbers."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..errors import InputError

Row = tuple[int, list[str]]  # its number in the file, and its cells; an empty row has none

MISSING = frozenset({"", "na", "nan", "n/a", "n.a.", "#n/a", "<na>", "null", "none", "missing", ".", "-", "--", "?"})
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?|[-+]?inf|true|false", re.IGNORECASE)
_SPOILT_NUMBER = re.compile(r"(\W*|(ca?|approx|about)\.? )\d\S*( \S{1,5})?|[<>≤≥].*", re.IGNORECASE)
_NO_RESULT = re.compile(r"n\.?d\.?|bdl|absent|error|failed|pending|unknown|no data|(not|below) .*", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|#+)")


@dataclass
class Grid:
    """The rows of a text file or of a sheet, before anything is known of their meaning."""

    origin: str
    rows: Iterator[Row]
    separator: str = ""
    opens_with_quotes: bool = False  # every line does, as R writes them
    notes: list[str] = field(default_factory=list)


def refusal(origin: str, row: int, problem: str) -> InputError:
    return InputError(f"{origin}, row {row}: {problem}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_value(cell: str) -> bool:
    """Whether a cell stands where a number could, as NA, <0.5 or 3 kg does. Such a cell is not taken for a heading."""
    forms = _NUMBER, _SPOILT_NUMBER, _NO_RESULT, _SHEET_ERROR
    return bool(cell) and (cell.lower() in MISSING or any(form.fullmatch(cell) for form in forms))


def has_value(cells: list[str]) -> bool:
    """A lone pair of quotes is a missing value."""
    return cells == [""] or any(map(is_value, cells))


def starts_with_hash(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _SHEET_ERROR.fullmatch(cells[0])


def extent(cells: list[str]) -> int:
    """The width of a row without its trailing empty cells."""
    return next((i for i in range(len(cells), 1, -1) if cells[i - 1]), 1)


def counts_up(cells: list[str]) -> bool:
    """Whether a column goes up in ones, as an id or a year does."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,18}", cell)]
    return len(numbers) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def folded(name: str) -> str:
    """A heading without what users do not see or mean: letter case, spacing, the form of accents, NumPy's #."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().removeprefix("# ").split())


def holds_names(cells: list[str], names: Collection[str]) -> bool:
    return bool(names) and set(map(folded, names)) <= set(map(folded, cells))


def split_list(text: str) -> list[str]:
    """The items of a list that is typed on one line."""
    text = text.strip().strip("()[]").strip()
    if ";" in text:
        return re.split(r"\s*;\s*", text)
    decimals = r"(?<![\d.,])\d+,\d+(?![\d.])" if re.search(r"\s", text) else r"^[-+]?\d+,0\d+$"
    if found := re.search(rf"{decimals}|(?<![\d.])[1-9]\d*,0\d+", text):
        raise InputError(
            f"The comma in {quoted(found[0])} may be part of a number or separate two. "
            "Write decimals with a point and no grouping, and separate all values alike."
        )
    return re.split(r"\s*,\s*|\s+", text)
