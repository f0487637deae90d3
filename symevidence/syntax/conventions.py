"""Notation that the kernel's logic lacks: limits with a side or of a sequence, divergence, and indicators."""

from ..errors import InputError
from .binders import DISCRETE
from .substitution import body_at, replace
from .terms import (
    RELATIONS,
    SIDES,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    infinite,
    make,
    subterms,
    variable,
)

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def indicator(condition: Term) -> Term:
    return make("Piecewise", 1, condition, 0, TRUE)


def from_the_side(limit: Term, side: str) -> Term:
    """The kernel's limit, which is from the right."""
    body, point = limit.args
    if side == "-" and not infinite(point):
        body, point = body_at(limit, -variable(limit.name)), -point
    return make("Limit", body, point, name=limit.name)


def with_sides(term: Term) -> Term:
    """A term of the kernel's as an author would write it, each limit naming its side."""
    if "Limit" not in term.ops:
        return term
    op = "Limit+" if term.op == "Limit" and not infinite(term.args[1]) else term.op
    return make(op, *map(with_sides, term.args), name=term.name)


def _sides_agree(limit: Term) -> Term:
    return make("==", from_the_side(limit, "+"), from_the_side(limit, "-"))


def _is_two_sided(term: Term) -> bool:
    return SIDES.get(term.op) == "+-" and not infinite(term.args[1])


def _is_of_a_sequence(term: Term) -> bool:
    """Whether it is a limit whose variable counts the terms of a sum, which has no value between whole numbers."""
    if term.op not in ("Limit", *SIDES) or infinite(term.args[1]) <= 0:
        return False
    parts = subterms(body_at(term, n := variable("#count")), under_binders=True)
    guarded = {t for part in parts if part.op == "Piecewise" for t in subterms(part, under_binders=True)}
    ends = (end for part in parts if part.op in DISCRETE and part not in guarded for end in part.args[1:])
    return any(n.name in end.free and end.ops.isdisjoint({"floor", "ceiling"}) for end in ends)


def may_diverge(term: Term) -> list[Term]:
    """The integrals, the expectations and the infinite sums that the term's value is made from."""
    totals = (t for t in subterms(term) if t.op in ("Integral", "Expectation", "Sum"))
    return [t for t in totals if t.op != "Sum" or any(map(infinite, t.args[1:]))]


def _forwards(total: Term, way: int) -> Term:
    rest = total.with_args((make("Min" if way > 0 else "Max", total.args[0], 0), *total.args[1:]))
    return all_of(make("not", make("defined", total)), make("defined", rest))


def diverges(term: Term, way: int) -> Term | None:
    """That the term is oo, or -oo: it has no value, but its part of the other sign has. None if that cannot be said."""
    op, args = term.op, term.args
    if op == "Expectation":
        return _forwards(term, way)
    if op in ("Integral", "Sum"):
        if may_diverge(args[0]):
            return None

        forwards = _forwards(term, way)
        if op == "Sum" or infinite(args[1]) < 0 or infinite(args[2]) > 0:
            return forwards
        return _by_sign(args[2], args[1], forwards, _forwards(term.with_args((args[0], args[2], args[1])), -way))
    moving, fixed = ([arg for arg in args if bool(may_diverge(arg)) == moves] for moves in (True, False))
    if len(moving) != 1 or op not in ("neg", "add", "mul", "div") or op == "div" and moving[0] is not args[0]:
        return None
    same, opposite = diverges(moving[0], way), diverges(moving[0], -way)
    if same is None or opposite is None or op == "neg":
        return opposite
    if op == "add":
        return all_of(same, *(make("defined", arg) for arg in fixed))
    return _by_sign(fixed[0] if len(fixed) == 1 else make("mul", *fixed), ZERO, same, opposite)


def _by_sign(a: Term, b: Term, if_above: Term, if_below: Term) -> Term:
    if a.op == b.op == "number" and a is not b:
        return if_above if a.number > b.number else if_below
    return any_of(all_of(make(">", a, b), if_above), all_of(make("<", a, b), if_below))


def _against_infinity(comparison: Term, only_truth_matters: bool) -> Term:
    op, (side, end) = comparison.op, comparison.args
    if infinite(side):
        op, side, end = _MIRRORED.get(op, op), end, side
    op = op if infinite(end) > 0 else _MIRRORED.get(op, op)
    if not infinite(end) or not may_diverge(side) or only_truth_matters and op in ("<", "!="):
        return comparison
    if (is_infinite := diverges(side, infinite(end))) is None:
        raise InputError(
            f"'{comparison!r}' needs arithmetic with infinity. Compare one integral or sum with oo, "
            "or write defined(...) to say that a formula is finite."
        )
    if op in ("==", ">="):
        return is_infinite
    if op == "<=":
        return any_of(make("==", side, side), is_infinite)
    return all_of(make("!=" if op == ">" else "==", side, side), make("not", is_infinite))


def in_kernel_terms(term: Term, only_truth_matters: bool = True) -> Term:
    """Under `not`, it also matters whether a statement that is not true is false, or has no truth value."""
    if term.ops.isdisjoint({*SIDES, "oo", "Indicator"}):
        return term
    if term.op == "Indicator":
        return indicator(in_kernel_terms(term.args[0], False))
    if _is_of_a_sequence(term):
        term = term.with_args((body_at(term, make("floor", variable(term.name))), term.args[1]))
    agreements = []
    if term.is_statement and not any(arg.is_statement for arg in term.args):
        guarded = {part for t in subterms(term) if t.op == "Piecewise" for part in subterms(t)}
        while limit := next((t for t in subterms(term) if _is_two_sided(t) and t not in guarded), None):
            agreements.append(in_kernel_terms(_sides_agree(limit)))
            term = replace(term, limit, from_the_side(limit, "+"))
    keeps = only_truth_matters and term.op in ("and", "or", "forall", "when")
    term = term.with_args(in_kernel_terms(arg, keeps) for arg in term.args)
    if _is_two_sided(term):
        return make("Piecewise", from_the_side(term, "+"), _sides_agree(term))
    if term.op in SIDES:
        return from_the_side(term, SIDES[term.op])
    term = _against_infinity(term, only_truth_matters) if term.op in RELATIONS else term
    return all_of(term, *agreements) if agreements else term
