"""What the LaTeX and Unicode printers share: dropping what no author would write."""

from ..syntax.binders import RANGED
from ..syntax.terms import ONE, TRUE, ZERO, Term, add, all_of, conjuncts, lift, make, mul
from ..syntax.walk import without_minus
from .phrases import as_phrase, with_optima, with_ranges


def _as_indicator(body: Term) -> Term:
    if body.op == "Piecewise" and body.args[2:] == (ZERO, TRUE):
        return mul(body.args[0], make("Indicator", body.args[1]))
    return body


def cleaned(term: Term) -> Term:
    """Without 1*x, x + 0, x/1, x**1 and double signs, which substitution leaves behind. The value is the same."""
    if term.op == "and":  # before cleaning hides that one side is the other at a value
        return all_of(*with_ranges([t for part in with_optima(conjuncts(term)) for t in conjuncts(cleaned(part))]))
    if term.op == "forall" and (named := as_phrase(term)) is not term:
        return cleaned(named)
    term = term.with_args(map(cleaned, term.args))
    op, args = term.op, term.args
    if op == "Piecewise" and args[0] is ONE:
        return _as_indicator(term)
    if op in RANGED:
        return term.with_args((_as_indicator(args[0]), *args[1:]))
    if op == "add":
        return add(*(part for arg in args for part in (arg.args if arg.op == "add" and arg is args[0] else [arg])))
    if op == "neg":
        return without_minus(args[0]) or -args[0] if args[0] is not ZERO else ZERO
    if op == "mul":
        factors = [part for arg in args for part in (arg.args if arg.op == "mul" else [arg])]
        sizes = [without_minus(factor) or factor for factor in factors]
        flat = [part for size in sizes for part in (size.args if size.op == "mul" else [size])]
        product = mul(*sorted(flat, key=lambda factor: factor.op != "number"))
        return -product if sum(a is not b for a, b in zip(factors, sizes, strict=True)) % 2 else product
    if op in ("div", "pow") and args[1] is ONE:
        return args[0]
    if op == "div" and (size := without_minus(args[0])) is not None:
        return cleaned(-(size / args[1]))
    if op == "div" and args[0].is_integer_literal and args[1].is_integer_literal and args[1].number > 0:
        return lift(args[0].number / args[1].number)
    return term
