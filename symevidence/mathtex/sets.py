"""Membership of an interval, of a row with dots, and of the usual sets of numbers."""

from fractions import Fraction
from itertools import pairwise

from ..syntax.sequences import is_element
from ..syntax.terms import BINDERS, INFINITY, ONE, TRUE, ZERO, Term, add, all_of, infinite, make
from .tokens import Unreadable

_NO_PATTERN = "the pattern of its dots was not found. Write the condition with inequalities and \\in \\mathbb{Z}"


def _is_real(x: Term) -> Term:
    return TRUE if x.op == "variable" or is_element(x) else make("defined", x)


def in_named_set(x: Term, name: str) -> Term | None:
    counts = all_of(make("integer", x), make(">=", x, ONE))
    return {
        "bb_R": _is_real(x),
        "bb_R_plus": in_interval(x, "()", ZERO, INFINITY),
        "bb_Z": make("integer", x),
        "bb_N_0": all_of(make("integer", x), make(">=", x, ZERO)),
        **dict.fromkeys(("bb_N", "bb_N_plus", "bb_Z_plus"), counts),
    }.get(name)


def in_interval(x: Term, brackets: str, low: Term, high: Term) -> Term:
    if infinite(low) > 0 or infinite(high) < 0:
        raise Unreadable("an interval runs backwards. Write its lower end first")
    signs = ["<=" if mark in "[]" else "<" for mark in brackets]
    if _is_real(x) is not TRUE and any(infinite(end) and s == "<=" for end, s in zip((low, high), signs, strict=True)):
        raise Unreadable("an interval is closed at infinity. Leave that end open, or compare with \\infty")
    ends = (make(signs[0], low, x), make(signs[1], x, high))
    finite = [end for end in ends if not any(map(infinite, end.args))]
    may_be_infinite = len(finite) < 2 and any(op in BINDERS or op == "statistic" for op in x.ops)
    return all_of(*finite, _is_real(x) if may_be_infinite or not finite else TRUE)


def _difference(first: Term, second: Term) -> Fraction | None:
    """If they differ only in the numbers that are added."""
    a, b = (term.args if term.op == "add" else (term,) for term in (first, second))
    if add(*(t for t in a if t.op != "number")) is not add(*(t for t in b if t.op != "number")):
        return None
    return sum((t.number for t in b), Fraction()) - sum(t.number for t in a)


def in_progression(x: Term, before: list[Term], after: list[Term]) -> Term:
    """Of the entries before and after the dots. They must be whole numbers at equal steps."""
    after = [term for term in after if not infinite(term)]
    steps = {_difference(*pair) for row in (before, after) for pair in pairwise(row)} or {Fraction(1)}
    step, shown = steps.pop(), before or after
    is_whole = all(t.number.denominator == 1 and not t.ops & {"call", "div"} for t in shown)
    is_labelled = any("_" in name for term in shown for name in term.free)  # as x_1, ..., x_n are
    if steps or not step or not shown or not is_whole or is_labelled or abs(step) != 1 and len(shown) < 3:
        raise Unreadable(_NO_PATTERN)
    if before and after:
        gap = _difference(before[-1], after[0])
        may_fall = len(before) == 1 and before[0].op == "variable" and not after[0].free
        if may_fall or gap is not None and (gap / step < 0 or gap % step):
            raise Unreadable(_NO_PATTERN)
    ends = [make(">=" if step > 0 else "<=", x, term) for term in before[:1]]
    ends += [make("<=" if step > 0 else ">=", x, term) for term in after[-1:]]
    return all_of(make("integer", x if abs(step) == 1 else (x - shown[0]) / abs(step)), *ends)
