"""Recognising a named distribution from the shape of a density."""

from collections.abc import Iterator

from ..kernel.algebra import NOUGHT, Form, as_term
from ..syntax.members import Member
from ..syntax.terms import INFINITY, ONE, Term
from ..tactics.algebra.shapes import polynomial_of, powers
from ..tactics.scope import Scope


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
