"""What an author may take for granted in a claim. One that holds with that is not refuted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ..syntax.ambiguity import AT_AN_END, Reading
from ..syntax.notation import Notation
from ..syntax.terms import Term, lift, make

_NUMBER = re.compile(
    r"[\s$]*-?(?=\d*\.\d|\d+\s*\\%)\d*\.?(?P<places>\d*)\s*"
    r"(?:(?P<percent>\\%)|\\(?:times|cdot)\s*10\^\{?(?P<power>[-+]?\d{1,3})\}?)?[\s.$]*"
)
_BETWEEN_SIDES = re.compile(r"=|\\(?:land|lor|wedge|vee|q?quad)\b|\\text\{\s*(?:and|or)\s*\}|,\s")


def as_rounded(typed: str, claim: Term, given: Sequence[Term]) -> Iterator[Reading]:
    """In LaTeX, an equation with a decimal or a percentage for a side may be meant to the digits shown."""
    sides = filter(None, map(_NUMBER.fullmatch, _BETWEEN_SIDES.split(typed)))
    powers = [int(side["power"] or 0) - len(side["places"]) - 2 * bool(side["percent"]) for side in sides]
    if powers and (near := _loosened(claim, lift(Fraction(10) ** max(powers) / 2))) is not claim:
        advice = "The decimal may be rounded. Write a fraction if it is exact, or else bound the difference."
        yield Reading(advice, near, tuple(given))


def _loosened(claim: Term, slack: Term) -> Term:
    if claim.op == "==":
        return make("<=", make("Abs", claim.args[0] - claim.args[1]), slack)
    return claim.with_args(_loosened(part, slack) for part in claim.args) if claim.op in ("and", "or") else claim


def readings_of(notation: Notation, shown: Term, given: Sequence[Term]) -> Iterator[Reading]:
    """`shown` is the claim as written, and `given` is in the kernel's terms."""
    claim = notation.expand(shown)
    possible = list(notation.possible)
    if notation.randoms and (other := replace(notation, closed_supports=False).expand(shown)) is not claim:
        yield Reading(AT_AN_END, other, tuple(given))
    if possible:
        advice = f"The condition may be impossible. To rule that out, add the hypothesis {possible[0]!r}."
        yield Reading(advice, claim, (*given, *map(notation.expand, possible)))
