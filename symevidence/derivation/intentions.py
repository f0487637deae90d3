"""What an author may take for granted in a claim. One that holds with that is not refuted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ..syntax.ambiguity import AT_AN_END, Reading
from ..syntax.notation import Notation
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import Term, all_of, conjuncts, infinite, lift, make, subterms, variable

_NUMBER = re.compile(
    r"[\s$]*-?(?=\d*\.\d|\d+\s*\\%)\d*\.?(?P<places>\d*)\s*"
    r"(?:(?P<percent>\\%)|(?:[eE]|\\(?:times|cdot)\s*10\^\{?)(?P<power>[-+]?\d{1,3})\}?)?[\s.$]*"
)


def as_rounded(typed: str, claim: Term, given: Sequence[Term]) -> Iterator[Reading]:
    """An equation with a decimal or a percentage for a side may be meant to the digits shown."""
    found = next(filter(None, map(_NUMBER.fullmatch, typed.split("=")[::-1])), None)
    if found and claim.op == "==":
        unit = Fraction(10) ** (int(found["power"] or 0) - len(found["places"]) - 2 * bool(found["percent"]))
        near = make("<=", make("Abs", claim.args[0] - claim.args[1]), lift(unit / 2))
        advice = "The decimal may be rounded. Write a fraction if it is exact, or else bound the difference."
        yield Reading(advice, near, tuple(given))


def readings_of(notation: Notation, shown: Term, given: Sequence[Term]) -> Iterator[Reading]:
    """`shown` is the claim as written, and `given` is in the kernel's terms."""
    claim = notation.expand(shown)
    possible = list(notation.possible)
    if notation.randoms and (other := replace(notation, closed_supports=False).expand(shown)) is not claim:
        yield Reading(AT_AN_END, other, tuple(given))
    if possible:
        advice = f"The condition may be impossible. To rule that out, add the hypothesis {possible[0]!r}."
        yield Reading(advice, claim, (*given, *map(notation.expand, possible)))
    if customs := list(dict.fromkeys([*_counts(shown, given), *_spreads(notation)])):
        advice = f"If {all_of(*customs)!r} is meant, add that as a hypothesis."
        yield Reading(advice, claim, (*given, *customs))
    yield from _by_trials(notation, shown, given)


def _counts(claim: Term, given: Sequence[Term]) -> Iterator[Term]:
    """A sum has a whole number of terms, and at least one, unless a hypothesis says how far it runs."""
    bounded = {name for part in conjuncts(all_of(*given)) if part.op != "integer" for name in part.free}
    for total in (part for part in subterms(claim, under_binders=True) if part.op in ("Sum", "Product")):
        _, low, high = total.args
        if high.free and not high.free & bounded and not infinite(low) and low.free | high.free <= claim.free:
            yield from (make("integer", variable(name)) for name in sorted(low.free | high.free))
            yield make(">=", high, low)


def _spreads(notation: Notation) -> Iterator[Term]:
    """The s of a variance s**2 is a standard deviation."""
    for member, _, _ in notation.randoms.declared.values():
        for part in (part for value in member.parameters.values() for part in subterms(value)):
            is_square = part.op == "pow" and part.args[1] is lift(2) and part.args[0].op == "variable"
            if is_square and member.family in ("Normal", "LogNormal") and part.args[0].name not in notation.randoms:
                yield make(">", part.args[0], 0)


def _by_trials(notation: Notation, shown: Term, given: Sequence[Term]) -> Iterator[Reading]:
    """Many books count the successes too."""
    values, functions = {}, {}
    for name, (member, _, index) in notation.randoms.declared.items():
        if member.family in ("Geometric", "NegativeBinomial"):
            successes = member.parameters.get("size", lift(1))
            if index:
                functions[name] = Lambda((index.name,), make("call", index, name=name) + successes)
            else:
                values[name] = variable(name) + successes
    written = notation.randoms.written_out(shown)
    if (shifted := substitute(written, values, functions)) is not written:
        advice = "Geometric and NegativeBinomial count failures. For the number of trials, add the successes."
        yield Reading(advice, notation.expand(shifted), tuple(given), is_far_fetched=True)
