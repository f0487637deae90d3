"""A calculation as one display, with a line for each step."""

from ..syntax.terms import RELATIONS, Term
from ..syntax.walk import SUM
from .breaking import LINE, rows
from .marks import Math
from .pieces import Display, aligned, ended, indented
from .prose import Prose
from .tex import RELATION_SYMBOLS
from .text import spaced
from .widths import width


def calculation(prose: Prose, statements: list[Term], reasons: list[str]) -> tuple[Display, bool]:
    """It ends a sentence. The reasons stand beside the lines if all fit, and the answer says whether they did."""
    tex, left = prose.tex, ""
    if statements[0].op not in RELATIONS or len(statements) == 1 and width(tex(statements[0])) <= LINE:
        groups = [indented(rows(statements[0], tex))]
    else:
        start = tex(statements[0].args[0], SUM)
        left = (
            start
            if width(start) + max(width(tex(s.args[1])) for s in statements) < LINE - 4 or width(start) < 16
            else ""
        )
        groups = [_line(prose, statement, left) for statement in statements]
        groups[0][0] = f"{left} {groups[0][0]}"
        groups[0][:0] = [] if left else indented(rows(statements[0].args[0], tex))
    groups[-1][-1] = ended(groups[-1][-1], ".")
    notes = [_note(prose, reason) for reason in reasons]
    widest = width(left) + max(width(row.partition("&")[2]) for group in groups for row in group)
    is_beside = widest + 0.85 * max(map(width, notes)) + 3 <= LINE
    for group, note in zip(groups, notes, strict=True):
        group[-1] += f" && {note}" * (is_beside and bool(note))
    return aligned([row for group in groups for row in group]), is_beside


def _line(prose: Prose, statement: Term, left: str) -> list[str]:
    first, *rest = rows(statement.args[1], prose.tex, LINE - width(left) - 6, SUM)
    indent = "" if left else r"\quad {} "
    return [f"& {indent}{RELATION_SYMBOLS[statement.op]} {first}", *indented(["", *rest])[1:]]


def _note(prose: Prose, reason: str) -> str:
    pieces = prose.text(f"({reason})")
    words = "".join(f"${p.tex}$" if isinstance(p, Math) else spaced(str(p)) for p in pieces)
    return rf"\text{{\small {words}}}" if reason else ""
