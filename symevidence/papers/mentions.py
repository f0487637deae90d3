"""What the words around a symbol say of it: that it is introduced anew, its range, or its part in a law."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..mathtex.layout import ORDERS
from ..mathtex.symbols import name_of
from . import cues
from .survey import Formula

_LISTED = r"(?: \$(?:,|,? and))* $"
_LET = re.compile(rf"\b(?:let|(?:now|next|instead),? (?:suppose|assume|take|consider)(?: that)?){_LISTED}")
_FOR = re.compile(
    rf"\bfor(?: (?:all|any|every|each|arbitrary|general)\b| (?=real|negative))(?: ?[a-z-]+){{0,3}}{_LISTED}"
)
_AS_BEFORE = re.compile(r"\bas (?:above|before|in|defined)|independent")
_KIND = r"(?:strictly )?(negative|non-?positive)(?: real)?(?: (?:number|integer|constant|value)s?)?"
_SIGNED = re.compile(rf"(?<!non-)(?<!non )\b{_KIND} \$|\$ (?:be|is|are) (?:an? |any )?{_KIND}\s*(?:$|[,;:]|and\b)")
_REAL = re.compile(r"\$ (?:be|is|are) (?:any|(?:an )?arbitrary) real")
_PART = r"(inverse scale|rate|scale|mean|variance|precision|standard deviation)(?: parameter)?"
_NAMED = re.compile(rf"\b{_PART} \$|\$,? (?:is|being|denotes|as) (?:the|its|an?) {_PART}(?! of\b)\b")


class Mention(NamedTuple):
    """A symbol is introduced, or is given a range in words."""

    formula: Formula
    is_lasting: bool  # beyond its sentence
    sign: str  # "<" or "<=" against 0, "any" for all reals, or nothing


def _subjects(formula: Formula) -> list[str]:
    """The bare names in an inline formula that only names or bounds them."""
    if formula.passage.is_display or len(formula.statements) != 1:
        return []
    statement = formula.statements[0]
    if not set(statement.signs) <= {*ORDERS, "in", "!="}:
        return []
    return [name for side in statement.sides for entry in side.node.entries if (name := name_of(entry))]


def _around(formula: Formula) -> tuple[str, str]:
    before, after = (re.sub(r"\s+", " ", words).lower() for words in (formula.lead_in + " ", formula.sequel))
    return before, after


def mentions(formula: Formula) -> Iterator[tuple[str, Mention]]:
    if not (names := _subjects(formula)):
        return
    before, after = _around(formula)
    near = f"{before.rpartition('$')[2]}${after}"
    is_let, is_for = bool(_LET.search(before)), bool(_FOR.search(before))
    signed = _SIGNED.search(near) if is_let or is_for or cues.CASE(before) else None
    is_real = _REAL.search(near) or is_for and before.rstrip().endswith(("real", "real number", "real numbers"))
    sign = ("<" if "negative" in signed.groups() else "<=") if signed else "any" if is_real else ""
    if sign or (is_let or is_for) and not _AS_BEFORE.search(after):
        mention = Mention(formula, not is_for and not cues.BRIEF_CASE(before), sign * (not formula.statements[0].signs))
        yield from ((name, mention) for name in names)


def parts(formula: Formula) -> Iterator[tuple[str, str]]:
    """A symbol, and what it is called: a rate, a variance, and so on."""
    before, after = _around(formula)
    for found in _NAMED.finditer(f"{before.rpartition('$')[2]}${after}"):
        part = found[1] or found[2]
        yield from ((name, "rate" if part == "inverse scale" else part) for name in _subjects(formula)[:1])
