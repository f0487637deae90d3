"""The pieces of a paragraph, which the LaTeX and Markdown writers then spell."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .marks import Math


class Reference(NamedTuple):
    id: str


class Equation(NamedTuple):
    """A reference to a numbered display."""

    label: str


class Display(NamedTuple):
    tex: str
    label: str = ""  # it has a number if it has one


class Break(NamedTuple):
    """Between paragraphs."""


Piece = str | Math | Reference | Equation | Display | Break  # a str is plain text
_END = "\n\\end{aligned}"


def listed(groups: Iterable[Sequence[Piece]], comma: str = ", ", last: str = " and ") -> list[Piece]:
    groups, pieces = list(groups), list[Piece]()
    for position, group in enumerate(groups):
        if position:
            pieces.append(last if position == len(groups) - 1 else comma)
        pieces += group
    return pieces


def aligned(lines: list[str]) -> Display:
    if len(lines) == 1 and "&&" not in lines[0]:
        return Display(lines[0].replace("&", "", 1).strip())
    return Display("\\begin{aligned}\n" + " \\\\\n".join(lines) + _END)


def indented(lines: list[str]) -> list[str]:
    return [f"& {lines[0]}", *(rf"& \qquad {{}} {line}" for line in lines[1:])]


def ended(tex: str, mark: str) -> str:
    """With a comma or a full stop. After a brace of cases it goes with the last case."""
    for ending in (_END, r" \end{cases}"):
        if tex.endswith(ending):
            return ended(tex.removesuffix(ending), mark) + ending
    return tex + mark


def punctuated(pieces: Iterable[Piece]) -> list[Piece]:
    """Move a mark that follows a display into it."""
    found: list[Piece] = []
    for piece in (piece for piece in pieces if piece != ""):
        if found and isinstance(last := found[-1], Display) and isinstance(piece, str) and piece[0] in ",.;":
            found[-1], piece = last._replace(tex=ended(last.tex, piece[0])), piece[1:]
        found.append(piece)
    return found


def sentence(*pieces: Piece) -> list[Piece]:
    first, *rest = (piece for piece in pieces if piece != "")
    return [first[0].upper() + first[1:] if isinstance(first, str) else first, *rest, ". "]


def numbered(pieces: list[Piece], label: str) -> list[Piece]:
    """With a label on the last display, if there is one."""
    places = [place for place, piece in enumerate(pieces) if isinstance(piece, Display)]
    return [Display(p.tex, label) if isinstance(p, Display) and i == places[-1] else p for i, p in enumerate(pieces)]
