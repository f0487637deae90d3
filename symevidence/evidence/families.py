"""The named distributions: their densities, and recognising one from the shape of a density."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..kernel.algebra import NOUGHT, Form, as_term
from ..syntax.parser import parse
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, ZERO, Term, all_of, infinite, make
from ..tactics.algebra.shapes import polynomial_of, powers
from ..tactics.scope import Scope


class Family(NamedTuple):
    keywords: tuple[str, ...]
    density: str  # in x
    lower: str
    upper: str
    conditions: str


FAMILIES = {
    "Normal": Family(
        ("mean", "variance"), "exp(-(x - mean)**2/(2*variance))/sqrt(2*pi*variance)", "-oo", "oo", "variance > 0"
    ),
    "Gamma": Family(
        ("shape", "rate"), "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)", "0", "oo", "shape > 0 and rate > 0"
    ),
    "InverseGamma": Family(
        ("shape", "scale"),
        "scale**shape*x**(-shape - 1)*exp(-scale/x)/gamma(shape)",
        "0",
        "oo",
        "shape > 0 and scale > 0",
    ),
    "Beta": Family(("a", "b"), "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)", "0", "1", "a > 0 and b > 0"),
    "StudentT": Family(
        ("df", "location", "scale"),
        "gamma((df + 1)/2)/(gamma(df/2)*sqrt(df*pi)*scale)*(1 + (x - location)**2/(df*scale**2))**(-(df + 1)/2)",
        "-oo",
        "oo",
        "df > 0 and scale > 0",
    ),
    "Pareto": Family(
        ("shape", "minimum"), "shape*minimum**shape/x**(shape + 1)", "minimum", "oo", "shape > 0 and minimum > 0"
    ),
    "Uniform": Family(("lower", "upper"), "1/(upper - lower)", "lower", "upper", "lower < upper"),
}
_parsed = cache(parse)


def strictly_between(lower: Term, x: Term, upper: Term) -> Term:
    ends = [make("<", *pair) for pair in ((lower, x), (x, upper)) if not any(map(infinite, pair))]
    return make(">", x, lower) if len(ends) == 1 and infinite(upper) else all_of(*ends)


class Member(NamedTuple):
    """One distribution of a family."""

    family: str
    parameters: Mapping[str, Term]

    def part(self, field: str, x: Term = ZERO) -> Term:
        return substitute(_parsed(getattr(FAMILIES[self.family], field)), {**self.parameters, "x": x})

    def inside(self, x: Term) -> Term:
        return strictly_between(self.part("lower"), x, self.part("upper"))

    def given(self, values: Mapping[str, Term]) -> "Member":
        return Member(self.family, {name: substitute(term, values) for name, term in self.parameters.items()})


def _guesses(scope: Scope, density: Form, x: Term, lower: Term, upper: Term) -> Iterator[Member]:
    bases, exponent = powers(scope, density, x)
    order = as_term(bases.get(x, NOUGHT)) + 1
    if square := polynomial_of(scope, exponent, x, 2):
        yield Member("Normal", {"mean": -square[1] / (2 * square[2]), "variance": -1 / (2 * square[2])})
    if line := polynomial_of(scope, exponent, x, 1):
        yield Member("Gamma", {"shape": order, "rate": -line[1]})
    if exponent.coefficient:
        yield Member("InverseGamma", {"shape": -order, "scale": -as_term(exponent) * x})
    for base, power in bases.items():
        if square := polynomial_of(scope, scope.form(base), x, 2):
            (c, b, a), df = square, -2 * as_term(power) - 1
            yield Member(
                "StudentT",
                {"df": df, "location": -b / (2 * a), "scale": ((c / a - b**2 / (4 * a**2)) / df) ** (ONE / 2)},
            )
    if not bases and INFINITY not in (-lower, upper) and "oo" not in lower.ops:
        yield Member("Uniform", {"lower": lower, "upper": upper})
    if upper is INFINITY and "oo" not in lower.ops:
        yield Member("Pareto", {"shape": -order, "minimum": lower})
    yield Member("Beta", {"a": order, "b": as_term(bases.get(scope.form(1 - x).powers[0][0], NOUGHT)) + 1})


def recognise(scope: Scope, density: Form, x: Term, lower: Term, upper: Term) -> tuple[Member, Form] | None:
    """A distribution of which the density is a constant multiple between these ends, and that constant."""
    for guess in _guesses(scope, density, x, lower, upper):
        member = Member(guess.family, {name: scope.normal(value) for name, value in guess.parameters.items()})
        covers = scope.shows(member.part("lower"), "<=", lower) and scope.shows(upper, "<=", member.part("upper"))
        if (
            covers
            and all(x.name not in value.free for value in member.parameters.values())
            and scope.holds(member.part("conditions"))
        ):
            weight = scope.algebra.quotient(density, scope.form(member.part("density", x)))
            if x.name not in as_term(weight).free:
                return member, weight
    return None
