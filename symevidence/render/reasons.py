"""The grammar of an author's reason, which decides how it joins a sentence."""

import re
from enum import Enum, auto
from itertools import pairwise

_VERBS = frozenset(
    "add apply attain average balance bound cancel change collect combine come compare complete compute consider "
    "contain converge correspond count decrease depend determine differentiate disagree divide drop eliminate equalise "
    "equate evaluate exceed exchange expand exponentiate factorise factorize fall follow give grow hold imply increase "
    "integrate invert join let lie make matter move multiply normalise normalize pair pick put rearrange reflect "
    "regroup remain replace rise rule say separate set shift simplify solve split substitute subtract sum take tend "
    "turn use vanish write keeps".split()
)
_AUXILIARIES = frozenset("is are has have does do can cannot must".split())
_PREPOSITIONS = frozenset("by for from with as at in on after".split())
_CONNECTIVES = frozenset("so then and but or otherwise either hence thus if when where because given".split())
_DETERMINERS = frozenset("a an the of this that its finite".split())
_DOUBLED = frozenset("cancel drop let put set split sum".split())


class Grammar(Enum):
    ACTION = auto()  # "complete the square"
    CLAUSE = auto()  # "the denominator is positive"
    PHRASE = auto()  # "by symmetry"
    REMARK = auto()  # anything else, which can only stand in brackets


def _is_verb(word: str) -> bool:
    return word in _AUXILIARIES or not _VERBS.isdisjoint({word, word.removesuffix("s"), word.removesuffix("es")})


def _words(reason: str) -> list[str]:
    return re.sub(r"`[^`]*`|\$[^$]*\$", "it", reason).lower().split() or [""]


def has_verb(reason: str) -> bool:
    """After its first word."""
    return any(_is_verb(word) and before not in _DETERMINERS for before, word in pairwise(_words(reason)))


def grammar(reason: str) -> Grammar:
    first = _words(reason)[0]
    if first in _CONNECTIVES or re.search(r"[.;:]( |$)|, (so|and|or) ", reason):
        return Grammar.REMARK
    if first in _VERBS:
        return Grammar.ACTION
    if first == "since" or (first in _PREPOSITIONS or first.endswith("ing")) and not has_verb(reason):
        return Grammar.PHRASE
    return Grammar.CLAUSE if has_verb(reason) and "," not in _words(reason)[0] else Grammar.REMARK


def as_gerund(action: str) -> str:
    """Of its first verb, and of each that follows an `and`."""
    words = action.split(" ")
    for place, word in enumerate(map(str.lower, words)):
        if place == 0 or words[place - 1] == "and" and word in _VERBS:
            words[place] = (word + word[-1] if word in _DOUBLED else word.removesuffix("e")) + "ing"
    return " ".join(words)
