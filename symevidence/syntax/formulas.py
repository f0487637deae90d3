"""The formulas in a function's record, as terms."""

from functools import cache, lru_cache

from ..functions import FUNCTIONS, SHORTHANDS
from .parser import parse
from .substitution import substitute
from .terms import Term, make

parsed = cache(parse)


def applied(name: str, *arguments: Term) -> Term:
    """A function at these arguments. A shorthand gives way to its definition."""
    if shorthand := SHORTHANDS.get(name):
        return substitute(parsed(shorthand.definition), dict(zip(shorthand.parameters, arguments, strict=True)))
    return make(name, *arguments)


def at_arguments(formula: Term, call: Term, **others: Term) -> Term:
    """The formula with the call's arguments in place of the function's parameters."""
    return substitute(formula, dict(zip(FUNCTIONS[call.op].parameters, call.args, strict=True)) | others)


@lru_cache(maxsize=1 << 12)
def instance(formula: str, call: Term) -> Term:
    return at_arguments(parsed(formula), call)


def when_large(call: Term, share: Term) -> Term:
    return at_arguments(parsed(FUNCTIONS[call.op].when_large), call, share=share)
