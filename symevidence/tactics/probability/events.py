"""A body that switches between formulas, as a polynomial in the indicators of simple events."""

from ...syntax.conventions import indicator
from ...syntax.substitution import replace
from ...syntax.terms import (
    BINDERS,
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    branches,
    conjuncts,
    make,
    mul,
    subterms,
)
from ..scope import negation
from .averages import Average, holds_general


def event_of(term: Term) -> Term | None:
    """The condition, if the term is its indicator."""
    return term.args[1] if term.op == "Piecewise" and term is indicator(term.args[1]) else None


def _simpler(average: Average, event: Term) -> Term:
    """Max(a, b) <= t is two events, and so is floor(a) == k."""
    op, args = event.op, event.args
    if op == "not":
        joined = {"and": any_of, "or": all_of}.get(args[0].op)
        return joined(*(_simpler(average, negation(part)) for part in args[0].args)) if joined else negation(args[0])
    if op not in RELATIONS:
        return event
    for choice in (t for t in subterms(event) if t.op == "Piecewise" and len(t.args) == 4 and t.args[3] is TRUE):
        cases = (choice.args[1], choice.args[0]), (negation(choice.args[1]), choice.args[2])
        return any_of(*(all_of(case, replace(event, choice, value)) for case, value in cases))
    for place, (side, other) in enumerate((args, args[::-1])):
        is_below, is_strict = ("<" in op) == (place == 0), "=" not in op
        if op == "==" and side.op in ("Max", "Min", "floor", "ceiling"):
            return all_of(make(">=", side, other), make("<=", side, other))
        if op not in ("==", "!=") and side.op in ("Max", "Min"):
            each = (event.with_args((arg, other)[:: 1 - 2 * place]) for arg in side.args)
            return (all_of if (side.op == "Max") == is_below else any_of)(*each)
        if op not in ("==", "!=") and side.op in ("floor", "ceiling") and average.inside.holds(make("integer", other)):
            is_floor = side.op == "floor"
            edge = other + (is_below != is_strict) - (not is_floor)
            return make(("<=", "<")[is_floor] if is_below else (">", ">=")[is_floor], side.args[0], edge)
    return event


def _decided(average: Average, event: Term) -> Term:
    """Without the parts that are settled. One that is not random asks for a case split."""
    kept = []
    for part in conjuncts(event):
        if not average.is_random(part):
            if not average.scope.decided(part):
                return FALSE
        elif not average.inside.holds(part):
            kept.append(part)
    return all_of(*kept)


def _indicated(average: Average, event: Term) -> Term:
    event = _decided(average, event)
    if (simpler := _simpler(average, event)) is not event:
        return _indicated(average, simpler)
    if event.op == "and":
        return mul(*(_indicated(average, part) for part in event.args))
    if event.op == "or":
        return 1 - mul(*(_indicated(average, negation(part)) for part in event.args))
    if event.op in ("<=", ">=", "!=") and holds_general(event):  # so that an event and its complement share an atom
        return 1 - _indicated(average, negation(event))
    event = make("<", *event.args[::-1]) if event.op == ">" and holds_general(event) else event
    return ONE if event is TRUE else ZERO if event is FALSE else indicator(event)


def with_indicators(average: Average, term: Term) -> Term:
    """A branch that may have no value elsewhere stays a branch."""
    if "Piecewise" not in term.ops or term.op in BINDERS or term.is_statement:
        return term
    if term.op != "Piecewise" or term.args[-1] is not TRUE:
        return term.with_args(with_indicators(average, arg) for arg in term.args)
    (value, event), *others = branches(term)
    rest = others[0][0] if len(others) == 1 else make("Piecewise", *term.args[2:]) if others else ZERO
    if (event := _decided(average, event)) in (TRUE, FALSE):
        return with_indicators(average, value if event is TRUE else rest)
    if not all(average.inside.holds(make("defined", part)) for part in (value, rest, event)):
        return make("Piecewise", value, event, rest, TRUE)
    cases = [(value, event), *([(rest, negation(event))] if rest is not ZERO else [])]
    return add(*(with_indicators(average, v) * _indicated(average, case) for v, case in cases))
