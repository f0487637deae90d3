"""Recognising a named distribution, by matching a density against the laws' records."""

from collections.abc import Iterator
from functools import cache

from ...kernel.algebra import Form, as_term
from ...laws import LAWS
from ...syntax.formulas import parsed
from ...syntax.members import Member
from ...syntax.terms import Term, variable
from ..recognising import Matcher, Shapes, solutions
from ..scope import Scope
from ..search import Search

_X = variable("x")


@cache
def _patterns() -> list[Member]:
    """A law that is a special case of another comes after it, so Cauchy's is named as Student's."""
    laws = [law for law in LAWS.values() if not law.is_discrete]
    laws.sort(key=lambda law: (-len(law.keywords), "x" in parsed(law.density).free))
    return [Member(law.name, {keyword: variable(f"?{keyword}") for keyword in law.keywords}) for law in laws]


@cache
def _shapes(position: int) -> Shapes:
    pattern = _patterns()[position]
    return Shapes(Scope(Search.idle()).assuming(pattern.part("conditions"), pattern.inside(_X)), _X)


def _guesses(scope: Scope, density: Form, x: Term, lower: Term, upper: Term, whole: bool) -> Iterator[Member]:
    goal = Shapes(scope, x)
    for position, pattern in enumerate(_patterns()):
        ends = (pattern.part("lower"), "<=", lower), (pattern.part("upper"), ">=", upper)
        if all("oo" not in end.ops if own.free else scope.shows(own, way, end) for own, way, end in ends):
            if whole and not all(own.free or scope.shows(own, "==", end) for own, _, end in ends):
                continue
            shapes, placed = _shapes(position), [(own, end) for own, _, end in ends if own.free]
            for equations in Matcher(shapes, goal).products(shapes.scope.form(pattern.part("density", _X)), density):
                found = solutions(scope, placed + equations, pattern.part("conditions"))
                yield from (pattern.given(values) for values in found if len(values) == len(pattern.parameters))


def recognise(
    scope: Scope, density: Form, x: Term, lower: Term, upper: Term, whole: bool = False
) -> tuple[Member, Form] | None:
    """A distribution of which the density is a constant multiple between these ends, and that constant.

    Unless it is to be whole, its support may reach beyond the ends.
    """
    for member in _guesses(scope, density, x, lower, upper, whole):
        is_constant = all(x.name not in value.free for value in member.parameters.values())
        if is_constant and scope.holds(member.part("conditions")):
            weight = scope.algebra.quotient(density, scope.form(member.part("density", x)))
            if x.name not in as_term(weight).free:
                return member, weight
    return None
