"""Mathematics within an author's words: the claim syntax between backticks, and LaTeX between dollars."""

import re
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from ..errors import InputError
from ..syntax.names import GREEK
from ..syntax.parser import BUILT_IN, EVENT_MEASURES, Signature, parse
from ..syntax.terms import Term

_SIGNS = dict(
    zip(
        "le leq ge geq ne neq in to infty sim approx mid times cdot pm propto sum prod int cap cup dots ldots ell "
        "partial sqrt varepsilon varphi".split(),
        "≤≤≥≥≠≠∈→∞~≈|×·±∝ΣΠ∫∩∪……ℓ∂√εφ",
        strict=True,
    )
)
_WORDS = "log ln exp min max sup inf lim sin cos tan Pr".split()
_LAYOUT = (
    "frac tfrac binom hat bar tilde widehat overline underline mathrm mathbf mathit mathbb mathcal boldsymbol text "
    "operatorname left right , ; { } |"
).split()
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)")


class Math(NamedTuple):
    tex: str


def _is_harmless(tex: str) -> bool:
    """Only symbols and their layout: nothing that could read a file, define a command or fail to end."""
    bare = _COMMAND.sub("x", tex)
    depths = list(accumulate((c == "{") - (c == "}") for c in bare))
    is_known = all(name in (*GREEK, *_SIGNS, *_WORDS, *_LAYOUT) for name in _COMMAND.findall(tex))
    is_whole = min(depths) >= 0 == depths[-1] and tex.count(r"\left") == tex.count(r"\right")
    has_loose_end = re.search(r"[_^]\s*($|[}^_])|([_^])(\w|\{[^{}]*\})\2", bare)
    return (
        is_known
        and is_whole
        and not has_loose_end
        and re.fullmatch(r"[ -~]*", tex) is not None
        and not {*"%#&~"} & {*tex}
    )


def _formula(source: str) -> str | Term:
    """Any name before a bracket is a function: a built-in one if that fits, or else the author's."""
    called = set(re.findall(r"(\w+)\(", source)) - set(EVENT_MEASURES)
    for own in (called - set(BUILT_IN), called):
        with suppress(InputError):
            return parse(source, dict.fromkeys(own, Signature()))
    return f"`{source}`"


def marked(source: str) -> list[str | Term | Math]:
    """What is not plainly mathematics stays text, as do prices such as $5 and $10."""
    found: list[str | Term | Math] = []
    for position, part in enumerate(re.split(r"(`[^`]+`|\$[^\s$](?:[^$]*[^\s$])?\$(?!\d))", source)):
        if position % 2 and part[0] == "`":
            found.append(_formula(part[1:-1]))
        else:
            found.append(Math(part[1:-1]) if position % 2 and _is_harmless(part[1:-1]) else part)
    return found


def in_unicode(math: Math) -> str:
    tex = re.sub(r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", math.tex)
    spelt = _COMMAND.sub(lambda c: GREEK.get(c[1]) or _SIGNS.get(c[1]) or c[1] * (c[1] not in _LAYOUT[7:]), tex)
    return re.sub(r"\((\w+)\)(?=/)|(?<=/)\((\w+)\)", r"\1\2", re.sub(r"\{(\w?)\}", r"\1", spelt)).translate(
        {123: "(", 125: ")"}
    )
