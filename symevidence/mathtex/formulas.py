"""One LaTeX formula by itself, in the claim syntax."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise

from ..errors import InputError
from ..syntax.terms import RELATIONS, Term, all_of, any_of, make
from .arithmetic import Depth
from .chance import Reader
from .choices import Choices, every_reading
from .conditions import unmarked
from .grammar import Node
from .layout import Statement, statements
from .symbols import name_of
from .tokens import Unreadable, tokens
from .vocabulary import Usage, Vocabulary

_DELIMITED = re.compile(r"\s*(?:\$\$?(.*?)\$\$?|\\\[(.*)\\\]|\\\((.*)\\\))\s*", re.DOTALL)
_MOST_READINGS = 16


def is_latex(source: object) -> bool:
    return isinstance(source, str) and "\\" in source


def _statements(tex: str) -> list[Statement]:
    delimited = _DELIMITED.fullmatch(tex)
    return statements(tokens("".join(delimited.groups("")) if delimited else tex))


def in_claim_syntax(tex: str, beside: Sequence[object] = ()) -> str:
    """A statement or an expression. One that has two readings is refused, with both.

    A name means the same in it as in the LaTeX formulas `beside` it.
    """
    try:
        parts, usage = _statements(tex), Usage(prose="bessel")
        for other in (other for other in beside if isinstance(other, str) and is_latex(other)):
            with suppress(Unreadable):
                _note(_statements(other), usage)
        _note(parts, usage)
        vocabulary = Vocabulary(usage, is_strict=True)
        readings = every_reading(lambda choices: repr(_whole(parts, vocabulary, choices)))
        found = list(dict.fromkeys(text for text, c in islice(readings, _MOST_READINGS) if not c.is_far_fetched))
    except (Unreadable, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"This LaTeX cannot be read: {cause}.") from None
    if found[1:]:
        raise InputError(
            f"This LaTeX has two readings:\n    {found[0]}\n    {found[1]}\nAdd brackets, or give one of these instead."
        )
    return found[0]


def _note(parts: list[Statement], usage: Usage) -> None:
    for side in (side for part in parts for side in part.sides):
        usage.note(side.read())


def _whole(parts: list[Statement], vocabulary: Vocabulary, choices: Choices) -> Term:
    reader = Reader(vocabulary, Depth.WRITTEN, choices)
    if not parts or any(part.title.kind != "nothing" for part in parts):
        raise Unreadable("it is not one statement")
    terms, leads = [_statement(part, reader) for part in parts], {part.lead for part in parts[1:]}
    if parts[0].lead or len(leads) > 1 or not leads <= {"and", "or", ",", "row", "implies", "iff"}:
        raise Unreadable("the words in it are not understood. Give each condition as a hypothesis")
    if any(
        a.signs and b.lead == "," and name_of(a.sides[-1].node) and name_of(b.sides[0].node) for a, b in pairwise(parts)
    ):
        raise Unreadable("a comma between two names may join them or two statements. Write each statement by itself")
    if leads == {","} and terms[0].op == "==":
        raise Unreadable("what follows the comma may be a condition or a claim. Give a condition as a hypothesis")
    whole = make(min(leads), *terms) if leads & {"implies", "iff"} else (any_of if leads == {"or"} else all_of)(*terms)
    return unmarked(whole, everywhere=True)[0]


def _statement(part: Statement, reader: Reader) -> Term:
    nodes = tuple(side.read() for side in part.sides)
    if part.signs == ["~"]:
        return make("~", reader.term(nodes[0]), reader.law(nodes[1]).term)
    if odd := [sign for sign in part.signs if sign not in (*RELATIONS, "in")]:
        raise Unreadable(f"the relation '{odd[0]}' makes no exact claim")
    return reader.condition(Node("chain", " ".join(part.signs), nodes)) if part.signs else reader.term(nodes[0])
