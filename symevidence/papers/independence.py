"""Which random variables a text says are independent of which."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..mathtex.symbols import names_in, symbol
from . import cues
from .survey import Formula, Sentence

_LIST = r"\$(?:(?:,|,? and|,? and of) \$)*"
_SUBJECT = re.compile(rf"({_LIST}),? (?:(?!and\b|with\b)[a-z]+ ){{0,5}}$")
_OBJECT = re.compile(rf"\w* (?:of|from) (?:both |all )?({_LIST})?")


class Remark(NamedTuple):
    """That each of some variables is independent of each of others. An empty set stands for all."""

    subjects: set[str]
    objects: set[str]
    words: str
    named: set[str]  # the random variables of its whole sentence

    def covers(self, first: str, second: str) -> bool:
        return any(_is_in(a, self.subjects) and _is_in(b, self.objects) for a, b in ((first, second), (second, first)))


def is_stated(
    leaves: set[str], samples: set[str], parents: set[str], formula: Formula, is_random: Callable[[str], bool]
) -> bool:
    """Whether the leaves are said to be independent given their parents, and so are the members of each sample."""
    pairs = [*combinations(leaves, 2), *((name, name) for name in samples)]
    if not pairs:
        return False
    known = leaves | samples | parents
    remarks = [
        remark
        for sentence in _in_force(formula, known)
        for remark in _remarks(sentence, lambda name: name in known or is_random(name))
        if not cues.PAIRWISE(remark.words) or len(leaves) == 2 and not samples
        if not cues.CONDITIONAL(remark.words) or all(name in known or _stem(name) in known for name in remark.named)
    ]
    return all(any(remark.covers(*pair) for remark in remarks) for pair in pairs)


def _in_force(formula: Formula, variables: set[str]) -> Iterator[Sentence]:
    """Back from the one after its own, until the variables are introduced anew. A case reaches only its own proof."""
    own = formula.position
    for n, sentence in reversed(list(enumerate(formula.section[: own + 2]))):
        words, place = sentence.words, sentence.place
        is_proved_here = place.part == "theorem" and formula.place.part == "proof"
        is_a_case = cues.BRIEF_CASE(words) and not is_proved_here or n > own and cues.CASE(words)
        if n == own or formula.place.sees(place) and not is_a_case:
            yield sentence
            if n <= own and cues.ANEW(words) and (cues.OF_CHANCE(words) or variables & {*_names(sentence.formulas)}):
                return


def _remarks(sentence: Sentence, is_random: Callable[[str], bool]) -> Iterator[Remark]:
    words = sentence.words

    def names(start: int, end: int) -> set[str]:
        formulas = sentence.formulas[words.count("$", 0, start) : words.count("$", 0, end)]
        return set(filter(is_random, _names(formulas)))

    named = names(0, len(words))
    for cue in cues.INDEPENDENT.places(words):
        if cues.QUALIFYING(words[: cue.start()]):
            continue
        subject, target = _SUBJECT.search(words, 0, cue.start()), _OBJECT.match(words, cue.end())
        subjects = (names(*subject.span(1)) if subject else set()) or named
        if target and target[1]:
            if objects := names(*target.span(1)):
                yield Remark(subjects - objects, objects, words, named)
        elif target and not cues.ONE_ANOTHER(words[target.end() :][:12]):
            if subjects or cues.THE_OTHERS(words[target.end() :][:20]):
                yield Remark(subjects, set(), words, named)
        elif subjects or not cues.REGRESSOR(words):
            is_alone = len(subjects) == 1 and cue[0].lower() == "independent" and not _is_sample(subjects, sentence)
            yield Remark(subjects, set() if is_alone else subjects, words, named)


def _names(formulas: Sequence[Formula]) -> Iterator[str]:
    """A law's parameters are not spoken of. A list with dots stands for its stem."""
    for statement in (statement for formula in formulas for statement in formula.statements):
        for side in statement.sides[: 1 if statement.signs[:1] == ["~"] else None]:
            yield from names_in(side.node)
            if any(entry.kind == "dots" for entry in side.node.entries):
                yield from (found.stem for entry in side.node.entries if (found := symbol(entry)))


def _is_sample(names: set[str], sentence: Sentence) -> bool:
    return any(_stem(name) in names and name not in names for name in _names(sentence.formulas))


def _stem(name: str) -> str:
    return name.rpartition("_")[0]


def _is_in(name: str, group: set[str]) -> bool:
    return not group or name in group or _stem(name) in group or name in map(_stem, group)
