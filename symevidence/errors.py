"""The error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is near."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.65)
    return f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Turn the ways in which reading a text file fails into one clear message."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"'{path}' is not text, or its encoding cannot be read. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
