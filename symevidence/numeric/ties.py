"""Exact ties, which no ball can show: sqrt(2)**2 is 2, so its floor is 2 and it is not above 2."""

from contextlib import suppress

from flint import fmpq

from ..enclosure.constants import as_fraction
from ..kernel import balls
from ..kernel.balls import NoValue, Unsure, precision
from ..syntax.terms import RELATIONS, ZERO, Term, infinite, lift


def rationalised(term: Term) -> Term:
    """With a fraction for each constant part that has a value, and that algebra shows to be one."""
    if not term.args or infinite(term):
        return term
    term = term.with_args(map(rationalised, term.args))
    if term.op in RELATIONS and not any(map(infinite, term.args)):
        return term.with_args((ZERO, ZERO)) if _as_fraction(term.args[0] - term.args[1]) is ZERO else term
    return term if term.is_statement else _as_fraction(term)


def _as_fraction(term: Term) -> Term:
    for bits in () if term.free or "Integral" in term.ops else balls.PRECISIONS[:2]:
        with precision(bits), suppress(Unsure, NoValue):
            value = balls.value(term, {})
            number = balls.fraction(value) if isinstance(value, fmpq) else as_fraction(term)
            return term if number is None else lift(number)
    return term


def holds(statement: Term) -> bool:
    """Whether a statement with no variables is true. Raises Unsure."""
    try:
        return balls.settled(statement, {}) is True
    except Unsure:
        return balls.settled(rationalised(statement), {}) is True
