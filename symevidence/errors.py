"""The error that bad input raises, and the wording that messages share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _slips(typed: str, meant: str) -> int:
    """How many letters must be added, dropped, changed or swapped with a neighbour."""
    rows = [list(range(len(meant) + 1))]
    for i, a in enumerate(typed, 1):
        rows.append(row := [i])
        for j, b in enumerate(meant, 1):
            is_swap = i > 1 and j > 1 and (a, b) == (meant[j - 2], typed[i - 2])
            changed = rows[i - 2][j - 2] + 1 if is_swap and a != b else rows[i - 1][j - 1] + (a != b)
            row.append(min(changed, row[j - 1] + 1, rows[i - 1][j] + 1))
    return rows[-1][-1]


def _distance(typed: str, meant: str) -> float | None:
    """None unless it is close: a slip in every few letters, or the beginning of the word, or the word and an ending."""
    shorter, longer = sorted((typed, meant), key=len)
    allowed = sum(len(longer) >= length for length in (4, 7, 12))
    if len(longer) - len(shorter) <= allowed and (slips := _slips(typed, meant)) <= allowed:
        return slips
    if len(typed) == 3 and sorted(typed) == sorted(meant) and _slips(typed, meant) == 1:
        return 1
    is_stem = len(shorter) >= max(3 + (shorter == meant), len(longer) / 2.5) or longer[len(shorter) :].isdigit()
    return allowed + len(longer) / len(shorter) if shorter and is_stem and longer.startswith(shorter) else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is close. The case of letters is no slip."""
    close = [
        (distance + 1.5 * (name[:1].lower() != word[:1].lower()), name[:1] != word[:1], name)  # few mistype the first
        for name in known
        if name != word and (distance := _distance(word.lower(), name.lower())) is not None
    ]
    return f" Did you mean '{min(close)[-1]}'?" if close else ""


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Turn the ways in which reading a text file fails into one clear message."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"'{path}' is not text, or its encoding cannot be read. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None


@contextmanager
def within_part(place: str) -> Iterator[None]:
    """Say in which part of the input a complaint arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None
