"""What a document holds, in reading order."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

COMPUTED = r"\computed"  # stands for a value that code would put in, such as \Sexpr{...}

Kind = Literal["section", "theorem", "proof", "list", "item", "table", "row", "cell", "note", "end"]


@dataclass(frozen=True)
class Passage:
    file: str
    line: int


@dataclass(frozen=True)
class Prose(Passage):
    """Words without markup. White space is one blank, or two line breaks where a paragraph ends."""

    text: str


@dataclass(frozen=True)
class Heading(Passage):
    """Where a part starts.

    A `section` has its title as text, and a level from 0 (a chapter, or a page's title) to 6. A `theorem` has its sort
    as text, such as "lemma", "definition" or "example". A `list`, `table` or `note` (a footnote or a caption) lasts
    until an `end` with that word as text; so do a `theorem` and a `proof` where the document marks their end.
    """

    text: str
    level: int = 7
    kind: Kind = "section"


@dataclass(frozen=True)
class Directive(Passage):
    """What follows `symevidence:` in a comment. One inside a formula comes just before it, with its own line."""

    text: str


@dataclass(frozen=True)
class Mathematics(Passage):
    """A formula without its delimiters or outer environment. `tex` has no comments, and none of the author's macros."""

    tex: str
    source: str
    is_display: bool
    environment: str = ""  # such as "align", without a star
    label: str | None = None  # the first
    lines: tuple[tuple[int, int], ...] = ()  # each offset in `tex` at which another line of the file starts
    problem: str | None = None  # why `tex` cannot be trusted, such as a brace that is never closed

    def line_at(self, offset: int) -> int:
        after = bisect_right(self.lines, offset, key=lambda start: start[0])
        return self.lines[after - 1][1] if after else self.line


class Problem(NamedTuple):
    file: str
    line: int
    message: str


@dataclass
class Document:
    file: str
    passages: list[Passage] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    included: set[Path] = field(default_factory=set)  # with every link followed
    cells: dict[int, int] = field(default_factory=dict)  # in a notebook, the cell of each line of the file
