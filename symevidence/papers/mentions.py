"""What the words around a symbol say of it: that it is introduced anew, its range, or its part in a law."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..mathtex.families import family_of
from ..mathtex.layout import ORDERS
from ..mathtex.symbols import bracket, name_of
from . import cues
from .survey import Formula

_LISTED = r"(?: \$(?:,|,? and))* $"
_LET = re.compile(rf"\b(?:let|(?:now|next|instead),? (?:suppose|assume|take|consider)(?: that)?){_LISTED}")
_FOR = re.compile(
    r"\bfor(?: (?:all|any|every|each|(?:an? )?(?:arbitrary|general))|(?= real| negative))(?: [a-z-]+){0,3}" + _LISTED
)
_AS_BEFORE = re.compile(r"\bas (?:above|before|in|defined)|independent")
_BEING = re.compile(r" (?:be|denotes?) (?!large|small|fixed|given|known|such)|,? (?:and )?$")
_KIND = r"(?:strictly )?(negative|non-?positive)(?: real)?(?: (?:number|integer|constant|value)s?)?"
_SIGNED = re.compile(rf"(?<!non-)(?<!non )\b{_KIND} \$|\$ (?:be|is|are) (?:an? |any )?{_KIND}\s*(?:$|[,;:]|and\b)")
_POSITIVE = re.compile(r"\$ (?:be|is|are) (?:an? |strictly )?(?:positive|non-?negative)")
_REAL = re.compile(r"\$ (?:be|is|are) (?:any|(?:an )?arbitrary) real|\$[^$]* (?:either sign|(?:may|can) be negative)")
_NOT_REAL = re.compile(
    r"complex(?: numbers?)? \$|\$ (?:be|is|are|denotes?) (?:an? |any |the |linear )*(?:complex\b|imaginary|operator)"
)
_DESCRIBED = re.compile(r" (?:be|is|denotes?) (?:the|an?) ([^,;]*)")
# Symbols with a customary meaning, and the words by which a text confirms it.
_USUAL = {
    "e": "euler|natural|exponential|base",
    "pi_": "circle|circumference|constant|number",
    "Phi": "normal|gaussian|probit|^(cumulative )?distribution function$|^c.?d.?f",
    "Gamma": "gamma",
}
_NO_MEAN = re.compile(r"weighted|trimmed|median|bound|maximum|largest|limit|threshold|complement|conjugate")
_PART = r"((?:inverse )?(?:scale|variance)|rate|mean|expected|average|precision|standard deviation)(?: parameter)?"
_SYNONYMS = {"inverse scale": "rate", "inverse variance": "precision", "expected": "mean", "average": "mean"}
_NAMED = re.compile(rf"\b{_PART} \$|\$,? (?:is|being|denotes|as) (?:the|its|an?) {_PART}(?! of\b)\b")
_SECOND = rf"\band (?:the |its |an? )?{_PART}s?"
_PAIRED = re.compile(rf"{_SECOND},? \$ and @|\$ and @,? (?:are|being|denote) (?:the|its) [a-z -]+?{_SECOND}\b")


class Mention(NamedTuple):
    """A symbol is introduced, or is given a range in words."""

    formula: Formula
    is_lasting: bool  # beyond its sentence
    sign: str  # "<" or "<=" against 0, "any" for all reals, or nothing
    is_a_description: bool  # it says what the symbol now is, and not only where it lies


def _subjects(formula: Formula) -> list[str]:
    """The bare names in an inline formula that only names or bounds them."""
    if formula.passage.is_display or len(formula.statements) != 1:
        return []
    statement = formula.statements[0]
    if not set(statement.signs) <= {*ORDERS, "in", "!="}:
        return []
    return [name for side in statement.sides for entry in side.node.entries if (name := name_of(entry))]


def _compares(formula: Formula) -> bool:
    statement = formula.statements[0]
    return sum(bool(name_of(side.node)) for side in statement.sides) > 1 and "in" not in statement.signs


def _around(formula: Formula) -> tuple[str, str]:
    before, after = (re.sub(r"\s+", " ", words).lower() for words in (formula.lead_in + " ", formula.sequel))
    return before, after


def mentions(formula: Formula) -> Iterator[tuple[str, Mention]]:
    if not (names := _subjects(formula)) or _compares(formula):
        return  # "let b > a" leaves a as it was
    before, after = _around(formula)
    near = f"{before.rpartition('$')[2]}${after}"
    is_let, is_for = bool(_LET.search(before)), bool(_FOR.search(before))
    is_let |= after.startswith(" denotes") and bool(cues.HENCEFORTH(before))
    signed = _SIGNED.search(near) if is_let or is_for or cues.CASE(before) else None
    is_real = _REAL.search(near) or is_for and before.rstrip().endswith(("real", "real number", "real numbers"))
    sign = ("<" if "negative" in signed.groups() else "<=") if signed else "any" if is_real else ""
    if sign or _POSITIVE.search(near) or (is_let or is_for) and not _AS_BEFORE.search(after):
        is_bare = not formula.statements[0].signs
        is_a_description = is_bare and bool(_BEING.match(after) if is_let else re.search("general|arbitrary", before))
        mention = Mention(formula, not is_for and not cues.BRIEF_CASE(before), sign * is_bare, is_a_description)
        yield from ((name, mention) for name in names)


def _not_real(formula: Formula) -> list[str]:
    """The symbols that it calls complex, or operators."""
    before, after = _around(formula)
    names = _subjects(formula)
    is_in_plane = names and formula.statements[0].signs == ["in"] and "bb_C" in names
    return names if is_in_plane or _NOT_REAL.search(f"{before.rpartition('$')[2]}${after}") else []


def _with_another_meaning(formula: Formula) -> list[str]:
    """Of e, pi, Phi, Gamma and a name with a bar, those that it describes as something other than is usual."""
    said = _DESCRIBED.match(_around(formula)[1])
    return [
        name
        for name in _subjects(formula)
        if said and not formula.statements[0].signs
        if (_NO_MEAN.search(said[1]) if name.endswith("_bar") else not re.search(_USUAL.get(name, ""), said[1]))
    ]


def _parts(formula: Formula) -> Iterator[tuple[str, str]]:
    """A symbol, and what it is called: a rate, a variance, and so on."""
    before, after = _around(formula)
    names = _subjects(formula)
    paired = _PAIRED.search(f"{before}{'$ and ' * (len(names) == 2)}@{after}")
    for found in [paired] if paired else _NAMED.finditer(f"{before.rpartition('$')[2]}${after}"):
        part = found[1] or found[2]
        for name in names[-1:] if paired else names[:1]:
            yield name, _SYNONYMS.get(part, part)


def note_descriptions(formulas: list[Formula]) -> None:
    """What holds for a whole section."""
    for formula in formulas:
        formula.usage.not_real.update(_not_real(formula))
        formula.usage.own.update(_with_another_meaning(formula))
        for name, part in _parts(formula):
            formula.usage.parts.setdefault(name, set()).add(part)
    for formula in formulas:  # as in "N(m, s) is the law with standard deviation s"
        for statement in (statement for statement in formula.statements if not statement.signs):
            head, *rest = statement.sides[0].node.items
            if (family := family_of(head.text)) and len(rest) == 1 and (inner := bracket(rest[0])):
                formula.usage.parts[family] = formula.usage.parts.get(name_of(inner.entries[-1]), set())
