"""The grammar of an author's reason, which decides how it joins a sentence."""

import re
from enum import Enum, auto

_VERBS = frozenset(
    "add apply attain average balance bound cancel change collect combine come compare complete compute consider "
    "contain converge correspond count decrease depend determine differentiate disagree divide drop eliminate equalise "
    "equate evaluate exceed exchange expand exponentiate factorise factorize fall follow give grow hold imply increase "
    "integrate invert join keep let lie make matter move multiply normalise normalize pair pick put rearrange reflect "
    "regroup remain replace rise rule say separate set shift simplify solve split substitute subtract sum take tend "
    "turn use vanish write".split()
)
_AUXILIARIES = frozenset("is are has have does do can cannot must".split())
_PREPOSITIONS = frozenset("by for from with as at in on after conversely".split())
_CONNECTIVES = frozenset("so then and but or otherwise either hence thus if when where because given".split())
_DETERMINERS = frozenset("a an the of this that its finite".split())
_DOUBLED = frozenset("drop let put set split sum".split())


class Grammar(Enum):
    ACTION = auto()  # "complete the square"
    CLAUSE = auto()  # "the denominator is positive"
    PHRASE = auto()  # "by symmetry"
    REMARK = auto()  # anything else, which can only stand in brackets


def _is_verb(word: str) -> bool:
    return word in _AUXILIARIES or not _VERBS.isdisjoint({word, word.removesuffix("s"), word.removesuffix("es")})


def grammar(reason: str) -> Grammar:
    first, *rest = words = re.sub(r"`[^`]*`|\$[^$]*\$", "it", reason).lower().split() or [""]
    is_clause = any(_is_verb(word) and before not in _DETERMINERS for before, word in zip(words, rest, strict=False))
    if first in _CONNECTIVES or re.search(r"[.;:]( |$)|, (so|and|or) ", reason):
        return Grammar.REMARK
    if first in _VERBS:
        return (
            Grammar.REMARK if {"and", "then"} & set(rest) and _VERBS & set(rest) or first == "keep" else Grammar.ACTION
        )
    if first == "since" or first in _PREPOSITIONS or first.endswith("ing") and not is_clause:
        return Grammar.PHRASE
    return Grammar.CLAUSE if is_clause else Grammar.REMARK


def as_gerund(action: str) -> str:
    verb, space, rest = action.partition(" ")
    verb = verb.lower()
    return (verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")) + "ing" + space + rest
