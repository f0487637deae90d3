"""The named distributions, and what it takes for a density to be one of them."""

from collections.abc import Mapping
from typing import NamedTuple

from ..syntax.formulas import parsed
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, all_of, infinite, make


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


def strictly_between(lower: Term, x: Term, upper: Term) -> Term:
    ends = [make("<", *pair) for pair in ((lower, x), (x, upper)) if not any(map(infinite, pair))]
    return make(">", x, lower) if len(ends) == 1 and infinite(upper) else all_of(*ends)


class Member(NamedTuple):
    """One distribution of a family."""

    family: str
    parameters: Mapping[str, Term]

    def part(self, field: str, x: Term = ZERO) -> Term:
        return substitute(parsed(getattr(FAMILIES[self.family], field)), {**self.parameters, "x": x})

    def inside(self, x: Term) -> Term:
        return strictly_between(self.part("lower"), x, self.part("upper"))

    def given(self, values: Mapping[str, Term]) -> "Member":
        return Member(self.family, {name: substitute(term, values) for name, term in self.parameters.items()})


class Membership(NamedTuple):
    """That a density in `x`, which lives between two ends, is that of a member of a family."""

    member: Member
    x: Term
    lower: Term
    upper: Term

    def statement(self, density: Term) -> Term:
        """Both have mass 1, so a density that is the member's all over the member's support is the member's."""
        member = self.member
        return all_of(
            member.part("conditions"),
            make("<=", self.lower, member.part("lower")),
            make("<=", member.part("upper"), self.upper),
            make("when", member.inside(self.x), make("==", density, member.part("density", self.x))),
        )
