"""What the LaTeX and Unicode printers share: Greek names, and dropping what no author would write."""

import re
from contextlib import suppress

from ..errors import InputError
from ..syntax.parser import BUILT_IN, EVENT_MEASURES, Signature, parse
from ..syntax.terms import ONE, ZERO, Term, add, all_of, conjuncts, lift, make, mul
from ..syntax.walk import without_minus

RANGE = "∈"  # the name of a predicate that only the printers know: i is one of a, ..., b


def _formula(source: str) -> str | Term:
    """Any name before a bracket is a function: a built-in one if that fits, or else the author's."""
    called = set(re.findall(r"(\w+)\(", source)) - set(EVENT_MEASURES)
    for own in (called - set(BUILT_IN), called):
        with suppress(InputError):
            return parse(source, dict.fromkeys(own, Signature()))
    return f"`{source}`"


def marked(source: str) -> list[str | Term]:
    """Text, in which a formula may stand between backticks. What does not parse stays text."""
    return [_formula(part) if position % 2 else part for position, part in enumerate(re.split(r"`([^`]+)`", source))]


def _with_ranges(parts: list[Term]) -> Term:
    """`integer(i) and a <= i <= b` as one condition."""
    match parts:
        case [whole, low, high, *rest] if (whole.op, low.op, high.op) == ("integer", "<=", "<=") and whole.args[
            0
        ] is low.args[1] is high.args[0]:
            return all_of(
                make("predicate", whole.args[0], low.args[0], high.args[1], name=RANGE), *conjuncts(_with_ranges(rest))
            )
    return all_of(*parts[:1], *conjuncts(_with_ranges(parts[1:]))) if parts else all_of()


def cleaned(term: Term) -> Term:
    """Without 1*x, x + 0, x/1, x**1 and double signs, which substitution leaves behind. The value is the same."""
    term = term.with_args(map(cleaned, term.args))
    op, args = term.op, term.args
    if op == "and":
        return _with_ranges(conjuncts(term))
    if op == "add":
        return add(*(part for arg in args for part in (arg.args if arg.op == "add" and arg is args[0] else [arg])))
    if op == "neg":
        return without_minus(args[0]) or -args[0] if args[0] is not ZERO else ZERO
    if op == "mul":
        factors = [part for arg in args for part in (arg.args if arg.op == "mul" else [arg])]
        sizes = [without_minus(factor) or factor for factor in factors]
        product = mul(*(part for size in sizes for part in (size.args if size.op == "mul" else [size])))
        return -product if sum(a is not b for a, b in zip(factors, sizes, strict=True)) % 2 else product
    if op in ("div", "pow") and args[1] is ONE:
        return args[0]
    if op == "div" and (size := without_minus(args[0])) is not None:
        return cleaned(-(size / args[1]))
    if op == "div" and args[0].is_integer_literal and args[1].is_integer_literal and args[1].number > 0:
        return lift(args[0].number / args[1].number)
    return term
