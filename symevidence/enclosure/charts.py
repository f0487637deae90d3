"""Covering a range by two charts, each running from a point inside it to one end as w grows from 0."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from math import factorial
from typing import NamedTuple

from ..kernel.calculus import derivative, spelled_out
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, add, infinite, lift, make, variable
from .constants import is_exactly_zero

W = variable("#w")
_OFF_CENTRE = Fraction(509, 1024)  # so that no zero that a person would write falls where two pieces meet
_HIGHEST_DEGREE = 12


def between(low: Term, high: Term) -> Term:
    """A point inside a range."""
    if infinite(low):
        return lift(_OFF_CENTRE) if infinite(high) else high - 2 * _OFF_CENTRE
    return low + 2 * _OFF_CENTRE if infinite(high) else low + (high - low) * _OFF_CENTRE


class Chart(NamedTuple):
    """x tends to the end exponentially in w, so a power of the distance to it becomes an exponential."""

    start: Term
    end: Term

    @property
    def x(self) -> Term:
        if way := infinite(self.end):
            return add(self.start - way, way * make("exp", W))
        return self.end + self._distance

    @property
    def _distance(self) -> Term:
        return (self.start - self.end) * make("exp", -W)

    @property
    def speed(self) -> Term:
        """dx/dw."""
        return infinite(self.end) * make("exp", W) if infinite(self.end) else -self._distance

    def pulled_back(self, term: Term, x: str) -> Term:
        """The term as a function of w. What vanishes at the end, such as 1 - x at 1, does so without cancelling."""
        if x not in term.free:
            return term
        if term.op == "add" and not infinite(self.end) and (slopes := _derivatives(term, x)):
            at_end = [substitute(slope, {x: self.end}) for slope in slopes]
            if is_exactly_zero(at_end[0]):
                kept = [(n, c) for n, c in enumerate(at_end) if not is_exactly_zero(c)]
                return add(*(c / factorial(n) * self._distance**n for n, c in kept))
        return self.x if term.op == "variable" else term.with_args(self.pulled_back(arg, x) for arg in term.args)


def charts(low: Term, high: Term) -> tuple[Chart, Chart]:
    return Chart(start := between(low, high), low), Chart(start, high)


def degree(term: Term, x: str) -> int | None:
    """A bound on the degree, if the term is spelled as a polynomial in x."""
    if x not in term.free or term.op == "variable":
        return int(x in term.free)
    parts = [n for arg in term.args if (n := degree(arg, x)) is not None]
    if len(parts) < len(term.args):
        return None
    if term.op == "pow" and term.args[1].is_integer_literal and term.args[1].number >= 0:
        return parts[0] * int(term.args[1].number)
    if term.op in ("add", "neg") or term.op == "div" and not parts[1]:
        return max(parts)
    return sum(parts) if term.op == "mul" else None


def _derivatives(term: Term, x: str) -> list[Term] | None:
    """A polynomial and all its derivatives."""
    if (n := degree(term, x)) is None or n > _HIGHEST_DEGREE:
        return None
    found = [term]
    for _ in range(n):
        found.append(derivative(found[-1], x))
    return found


def multiples(term: Term) -> dict[Term, Fraction]:
    """The term as a sum of rational multiples of simpler ones, none of them 0."""
    found = defaultdict[Term, Fraction](Fraction)

    def visit(part: Term, factor: Fraction) -> None:
        op, args = part.op, part.args
        if op == "number":
            found[ONE] += factor * part.number
        elif op in ("add", "neg"):
            for arg in args:
                visit(arg, factor if op == "add" else -factor)
        elif op == "div" and args[1].op == "number" and args[1].number:
            visit(args[0], factor / args[1].number)
        elif op == "mul" and len(args) == 2 and args[0].op == "number":
            visit(args[1], factor * args[0].number)
        else:
            found[part] += factor

    visit(term, Fraction(1))
    return {part: n for part, n in found.items() if n}


@lru_cache(maxsize=1 << 10)
def prepared(term: Term, x: str) -> Term:
    """The term in plain functions, and with erfc wherever a sum would cancel against erf."""
    if x not in term.free:
        return term
    if (plain := spelled_out(term)) is not None:
        return prepared(plain, x)
    if term.op == "add" and "erf" in term.ops:
        for part, c in (parts := multiples(term)).items():
            if part.op == "erf" and abs(c) == abs(parts.get(ONE, 0)):
                rest = (n * prepared(t, x) for t, n in parts.items() if t not in (part, ONE))
                return add(parts[ONE] * make("erfc", -c / parts[ONE] * prepared(part.args[0], x)), *rest, ZERO)
    return term.with_args(prepared(arg, x) for arg in term.args)
