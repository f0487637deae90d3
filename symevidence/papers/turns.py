"""Signs that the setting has changed between what a text has said and a later step. They are noticed, not understood.

Each function gives the words of the first such sign, or nothing.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from . import cues
from .survey import Formula, Sentence


def on_a_law(there: Formula, variable: str, here: Formula) -> str:
    if here.place.part == "proof":  # a proof changes a law by a formula
        return _first(cues.CONTRAST.first(sentence.words) for sentence in _between(there, here))
    always = [cues.CONTRAST, cues.ANOTHER_LAW, *[cues.CONDITIONING] * (not here.is_conditional)]
    return (
        _by_cue(there, {variable, *there.names}, here, always, [cues.CHANGE, cues.RESHAPING, cues.RENAMING])
        or as_provisional(there, here)
        or _described_anew(there, variable, here)
        or _frame(there, here)
        or _unused(there, here)
    )


def on_a_condition(there: Formula, names: set[str], here: Formula) -> str:
    return _by_cue(there, names, here, [], [cues.CONTRAST, cues.CHANGE, cues.ANOTHER_RANGE])


def on_a_value(there: Formula, names: set[str], here: Formula) -> str:
    """A particular value is short-lived, so any sentence of words alone may have ended it."""
    asides = (" ".join(sentence.words.split()[:4]) for sentence in _between(there, here) if not sentence.formulas)
    return on_a_condition(there, names, here) or _first(asides)


def on_a_definition(there: Formula, name: str, here: Formula) -> str:
    renamings = (cues.RENAMING.first(s.words) for s in _between(there, here) if name in s.mentioned)
    return _first(renamings) or as_provisional(there, here)


def on_a_derivative(variable: str, held: set[str], here: Formula) -> str:
    """That a symbol which is held fixed moves with the variable."""
    near = here.section[max(here.position - 2, 0) : here.position + 1]
    return _first(cues.DEPENDING.first(s.words) for s in near if variable in s.mentioned and held & s.mentioned)


def as_provisional(there: Formula, here: Formula) -> str:
    """It was said of the past, or of one stratum, and the text has gone on since."""
    words = cues.PROVISIONAL.first(there.section[there.position].words)
    return words if words and any(not s.formulas or s.mentioned for s in _between(there, here)) else ""


def _first(words: Iterable[str]) -> str:
    return next(filter(None, words), "")


def _by_cue(there: Formula, names: set[str], here: Formula, always: list[cues.Cue], on_them: list[cues.Cue]) -> str:
    """A sentence with inline formulas is taken to speak only of their names."""
    for sentence in _between(there, here):
        is_on_them = names & sentence.mentioned or all(formula.stands_alone for formula in sentence.formulas)
        own = [cues.PASSING_CHANGE] * (sentence is here.section[here.position])
        if word := _first(cue.first(sentence.words) for cue in always + (on_them + own) * bool(is_on_them)):
            return word
    return ""


def _described_anew(there: Formula, variable: str, here: Formula) -> str:
    """As in "X is the weekly total". Directly after the law, such words only explain it."""
    for n, sentence in enumerate(_between(there, here)):
        for formula in (formula for formula in sentence.formulas if formula.passage.tex.strip() == variable):
            if (words := cues.DESCRIBING.first(formula.sequel)) and (n or not cues.GLOSSING(formula.lead_in)):
                return variable + words
    return ""


def _frame(there: Formula, here: Formula) -> str:
    """The step's sentence opens with a setting of its own, as in "Over the whole portfolio,"."""
    found = cues.FRAME.match(here.section[here.position].words)
    is_new = found and found[1].split()[-1].lower() not in there.section[there.position].words.lower()
    return found[1] if found and is_new and any(_between(there, here)) else ""


def _unused(there: Formula, here: Formula) -> str:
    """The words bound a quantity that no equation takes up, so its part is told in words alone."""
    waiting: set[str] = set()
    used = {name for formula in (here, *there.section[there.position].formulas) for name in formula.names}
    used |= {name.lower() for name in used}
    for formula in (formula for sentence in _between(there, here) for formula in sentence.formulas):
        if not formula.is_a_mention:
            used |= formula.names
        elif any(statement.signs for statement in formula.statements):
            waiting |= formula.names
    return min(waiting - used, default="")


def _between(there: Formula, here: Formula) -> Iterator[Sentence]:
    """After the one, and up to the end of the other. What a theorem says holds throughout its proof."""
    if there.section is here.section and not here.place.is_past_the_statement(there.place):
        for sentence in islice(here.section, there.position + 1, here.position + 1):
            if here.place.sees(sentence.place) and sentence.words.strip():
                yield sentence
