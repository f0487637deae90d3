"""A body that switches between formulas, as a polynomial in the indicators of simple events."""

from ...syntax.conventions import indicator
from ...syntax.terms import BINDERS, FALSE, ONE, TRUE, ZERO, Term, add, all_of, any_of, branches, conjuncts, make, mul
from ..scope import negation
from .averages import Average


def event_of(term: Term) -> Term | None:
    """The condition, if the term is its indicator."""
    return term.args[1] if term.op == "Piecewise" and term is indicator(term.args[1]) else None


def _simpler(event: Term) -> Term:
    """Max(a, b) <= t is two events."""
    if event.op == "not" and (denied := event.args[0]).op in ("and", "or"):
        return (any_of if denied.op == "and" else all_of)(*(_simpler(negation(part)) for part in denied.args))
    if event.op == "not":
        return negation(event.args[0])
    for place, side in enumerate(event.args if event.op in ("<", "<=", ">", ">=") else ()):
        if side.op in ("Max", "Min"):
            each = (event.with_args((*event.args[:place], arg, *event.args[place + 1 :])) for arg in side.args)
            return (all_of if (side.op == "Max") == (("<" in event.op) == (place == 0)) else any_of)(*each)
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
    event = _decided(average, _simpler(event))
    if event.op == "and":
        return mul(*(_indicated(average, part) for part in event.args))
    if event.op == "or":
        return 1 - mul(*(_indicated(average, negation(part)) for part in event.args))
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
