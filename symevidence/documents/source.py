"""Text that knows where it lies in its file."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from .passages import Problem

_WIDE_BLANK = re.compile("[\u00a0\u2000-\u200b\u202f\u3000]")  # as pasted from a web page


class Source:
    def __init__(self, file: str, text: str, lines: Iterable[tuple[int, int]] | None = None) -> None:
        """`lines` gives each offset at which a line of the file starts, and its number, if the text is not the file."""
        self.file, self.text = file, _WIDE_BLANK.sub(" ", text)
        self._lines = list(lines or enumerate_lines(text))

    def line_at(self, offset: int) -> int:
        return self._lines[bisect_right(self._lines, offset, key=lambda line: line[0]) - 1][1]

    def problem(self, offset: int, message: str) -> Problem:
        return Problem(self.file, self.line_at(offset), message)


def enumerate_lines(text: str) -> list[tuple[int, int]]:
    return [(found.start(), number) for number, found in enumerate(re.finditer("^", text, re.MULTILINE), 1)]


class Trouble(Exception):
    """A problem at one place. Reading goes on after it."""

    def __init__(self, source: Source, offset: int, message: str) -> None:
        super().__init__(message)
        self.problem = source.problem(offset, message)
