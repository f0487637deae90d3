"""The comments by which an author steers the reading: `given`, `let` and `skip`."""

import re
from typing import NamedTuple

from ..errors import InputError
from ..mathtex.formulas import in_claim_syntax
from ..mathtex.grammar import NOTHING
from ..mathtex.vocabulary import Definition
from ..syntax.notation import read, statement_of
from ..syntax.parser import is_latex
from ..syntax.terms import Term

_LET = re.compile(r"\s*\\?(\w+)\s*(?:\(([^()]*)\))?\s*=(?!=)(.*)", re.DOTALL)


class Steering(NamedTuple):
    given: Term | None = None
    name: str = ""
    definition: Definition | None = None
    skips: bool = False


def hypothesis(text: str) -> Term:
    return statement_of(_term(text))


def _term(text: str) -> Term:
    return read(in_claim_syntax(text) if is_latex(text) else text)


def steering(text: str) -> Steering:
    word, rest = (*text.split(None, 1), "", "")[:2]
    if word == "skip":
        return Steering(skips=True)
    if word == "given" and rest:
        return Steering(given=hypothesis(rest))
    if word == "let" and (found := _LET.fullmatch(rest)):
        parameters = tuple(name.strip().lstrip("\\") for name in re.split("[,;|]", found[2] or "") if name.strip())
        if (value := _term(found[3])).is_statement:
            raise InputError("`let` needs an expression after its equals sign.")
        return Steering(name=found[1], definition=Definition(NOTHING, parameters, value=value))
    raise InputError("A directive is `given HYPOTHESIS`, `let NAME(ARGUMENTS) = FORMULA` or `skip`.")
