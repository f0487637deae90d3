"""Each range as the whole line, and each formula spelled so that floating point keeps its digits."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ..enclosure.charts import degree, multiples
from ..enclosure.constants import as_fraction, is_exactly_zero
from ..functions import CORNERED, FUNCTIONS
from ..kernel.calculus import derivative, spelled_out
from ..syntax.formulas import instance
from ..syntax.members import strictly_between
from ..syntax.products import factors_of, product_of
from ..syntax.substitution import replace, substitute
from ..syntax.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    infinite,
    make,
    subterms,
    variable,
)

_MOST_CUTS = 4


class Line(NamedTuple):
    """A rising map from the whole line onto a range. A power of the distance to an end becomes an exponential."""

    x: str
    low: Term
    high: Term

    @property
    def u(self) -> Term:
        return variable(f"#along {self.x}")

    def _from(self, way: int) -> Term:
        """The distance from the lower end, or with way = -1 from the upper one."""
        u = self.u if way > 0 else -self.u
        return make("exp", u) if infinite(self.low) or infinite(self.high) else self._length * make("expit", u)

    @property
    def _length(self) -> Term:
        return self.high if self.low is ZERO else self.high - self.low

    @property
    def place(self) -> Term:
        if infinite(self.low):
            return make("sinh", self.u) if infinite(self.high) else self.high - self._from(-1)
        return self.low + self._from(1)

    @property
    def speed(self) -> Term:
        if infinite(self.low):
            return make("cosh", self.u) if infinite(self.high) else self._from(-1)
        return self._from(1) if infinite(self.high) else self._from(1) * make("expit", -self.u)

    def along(self, x: Term) -> Term:
        """The inverse of `place`."""
        logs = [
            way * make("log", way * (x - end)) for way, end in ((1, self.low), (-1, self.high)) if not infinite(end)
        ]
        return add(*logs) if logs else make("asinh", x)

    def pulled_back(self, term: Term) -> Term:
        """As a function of u. What vanishes at an end, such as 1 - x at 1, does so without cancelling."""
        if self.x not in term.free:
            return term
        if term.op in RELATIONS and not any(map(infinite, term.args)):
            return make(term.op, self.pulled_back(term.args[0] - term.args[1]), 0)
        if term.op in ("add", "variable") and degree(term, self.x) == 1:
            for way, end in ((1, self.low), (-1, self.high)):
                if not infinite(end) and is_exactly_zero(substitute(term, {self.x: end})):
                    return way * derivative(term, self.x) * self._from(way)
        if term.op == "add" and {ONE, variable(self.x)} < (parts := multiples(term)).keys():  # as 1 - x + x*y
            line = parts.pop(ONE) + parts.pop(variable(self.x)) * variable(self.x)
            return add(self.pulled_back(line), *(n * self.pulled_back(part) for part, n in parts.items()))
        return self.place if term.op == "variable" else term.with_args(map(self.pulled_back, term.args))


def corners(term: Term, x: str, deep: bool = False) -> Iterator[Term]:
    """Points at which the term changes its formula, where a linear equation gives them. `deep` looks into integrals."""
    for part in subterms(term, under_binders=True) if deep else _outside_integrals(term):
        if part.op in RELATIONS or part.op in CORNERED - {"floor"}:
            for a, b in combinations(part.args, 2) if part.args[1:] else [(part.args[0], ZERO)]:
                if (
                    not infinite(a)
                    and not infinite(b)
                    and degree(a - b, x) == 1
                    and not is_exactly_zero(derivative(a - b, x))
                ):
                    yield -substitute(a - b, {x: ZERO}) / derivative(a - b, x)


def _outside_integrals(term: Term) -> Iterator[Term]:
    yield term
    for arg in () if term.op == "Integral" else term.args:
        yield from _outside_integrals(arg)


def components(body: Term, x: str) -> list[Term]:
    """The parts of a mixture, one of which may be far narrower than the rest."""
    factors = list(factors_of(body))
    for position, total in enumerate(factors):
        if total.op == "add" and degree(total, x) is None and all(t.op != "neg" and x in t.free for t in total.args):
            others = product_of(factors[:position] + factors[position + 1 :])
            return [part for arg in total.args for part in components(others * arg, x)]
    return [body]


def _cut(body: Term, x: str, low: Term, high: Term, points: list[Term]) -> Term:
    if not points:
        return add(*(make("Integral", part, low, high, name=x) for part in components(body, x)))
    point, *rest = points
    whole = _cut(body, x, low, high, rest)
    if any(not infinite(end) and is_exactly_zero(end - point) for end in (low, high)):
        return whole
    inside = strictly_between(low, point, high)
    return make("Piecewise", _cut(body, x, low, point, rest) + _cut(body, x, point, high, rest), inside, whole, TRUE)


@lru_cache(maxsize=1 << 8)
def cut_at_corners(term: Term) -> Term:
    """With each integral in smooth parts, and its constant factors in front.

    The cases that this needs, and a mixture in an outer variable, then show to the next integral out.
    """
    if "Integral" not in term.ops:
        return term
    term = term.with_args(map(cut_at_corners, term.args))
    if term.op != "Integral":
        return term
    (body, low, high), points, factors = term.args, list[Term](), list(factors_of(term.args[0]))
    outside, body = (product_of(f for f in factors if (term.name in f.free) == side) for side in (False, True))
    for point in corners(body, term.name):
        if "call" not in point.ops and not any(is_exactly_zero(point - other) for other in points):
            points.append(point)
    return outside * _cut(body, term.name, low, high, points[:_MOST_CUTS])


def on_lines(term: Term, kinks: dict[Term, list[Term]]) -> Term:
    """With each integral over the whole line. For each, `kinks` gets the corners that move with the data."""
    if "Integral" not in term.ops:
        return term
    if term.op != "Integral":
        return term.with_args(on_lines(arg, kinks) for arg in term.args)
    line = Line(term.name, *term.args[1:])
    body = line.pulled_back(on_lines(term.args[0], kinks)) * line.speed
    kinks.setdefault(line.u, []).extend(
        line.along(c) for c in corners(term.args[0], line.x, deep=True) if "call" in c.ops
    )
    return make("Integral", body, -INFINITY, INFINITY, name=line.u.name)


@lru_cache(maxsize=1 << 10)
def without_differences(term: Term) -> Term:
    """With complements, such as expit(-u) for 1 - expit(u), in place of differences from 1."""
    if term.op == "logit":
        return without_differences(spelled_out(term) or term)
    term = term.with_args(map(without_differences, term.args))
    if term.op != "add" or len(parts := multiples(term)) != 2 or not (c := parts.pop(ONE, Fraction(0))):
        return term
    ((part, n),) = parts.items()
    if part.op in FUNCTIONS and (complement := FUNCTIONS[part.op].complement):
        if n == c and part.op == "erf":
            part, n = part.with_args([-part.args[0]]), -c
        return c * instance(complement, part) if n == -c else term
    if part.op == "div" and len(top := multiples(c * part.args[1] + n * part.args[0])) < len(multiples(part.args[1])):
        return add(*(k * t for t, k in top.items())) / part.args[1]
    return term


@lru_cache(maxsize=1 << 10)
def in_squares(term: Term) -> Term:
    """With each quadratic as a sum of squares. Multiplied out, it cancels where the data lie far from 0."""
    if term.op == "add" and term.free and term.ops <= {"add", "mul", "neg", "div", "pow", "number", "variable"}:
        for x in sorted(term.free):
            if degree(term, x) == 2 and (curvature := as_fraction(derivative(derivative(term, x), x))):
                slope = _linear(substitute(derivative(term, x), {x: ZERO}))
                if slope is not None and (rest := _expanded(substitute(term, {x: -slope / curvature}))) is not None:
                    return curvature / 2 * (variable(x) + slope / curvature) ** 2 + in_squares(rest)
    return term.with_args(map(in_squares, term.args))


def _linear(term: Term) -> Term | None:
    return _expanded(term) if all((degree(term, x) or 0) < 2 for x in term.free) else None


def _expanded(term: Term) -> Term | None:
    """From its Taylor coefficients at 0, if it is a polynomial with rational ones."""
    if not term.free:
        return None if (number := as_fraction(term)) is None else add(number)
    x, parts, factor = min(term.free), [], Fraction(1)
    if (n := degree(term, x)) is None:
        return None
    for power in range(n + 1):
        if (coefficient := _expanded(substitute(term, {x: ZERO}))) is None:
            return None
        parts += [factor * coefficient * variable(x) ** power if power else coefficient] * (coefficient is not ZERO)
        term, factor = derivative(term, x), factor / (power + 1)
    return add(*parts)


def swapped(term: Term) -> Term:
    """The same multiple integral with its outermost variable innermost, as far as the ranges allow."""
    (body, low, high), x = term.args, term.name
    inner = [factor for factor in factors_of(body) if "Integral" in factor.ops and x in factor.free]
    if len(inner) != 1 or inner[0].op != "Integral" or any(x in end.free for end in inner[0].args[1:]):
        return term
    if (t := inner[0].name) in term.free or t == x:
        return term
    across = make("Integral", replace(body, inner[0], inner[0].args[0]), low, high, name=x)
    return make("Integral", swapped(across), *inner[0].args[1:], name=t)
