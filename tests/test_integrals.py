"""The integrals of statistics: a function times a law's density, found by the search and checked by quadrature."""

from fractions import Fraction

import pytest
from conftest import assert_close

from symevidence import prove
from symevidence.crosscheck.evaluation import as_function, value
from symevidence.crosscheck.quadrature import mp
from symevidence.derivation.result import library
from symevidence.kernel.errors import Undecided
from symevidence.laws import LAWS
from symevidence.syntax.members import Member
from symevidence.syntax.parser import parse
from symevidence.syntax.terms import make, variable
from symevidence.tactics.points import truth_at
from symevidence.tactics.prover import open_scope
from symevidence.tactics.scope import negation, right_side
from symevidence.tactics.search import Stuck

NUMBERS = {"m": "0.7", "s": "1.3", "a": "4.7", "b": "1.9", "c": "0.9", "t": "0.2"}
POINT = {name: Fraction(number) for name, number in NUMBERS.items()}
X, FAR = variable("x"), 30
CORNERS = [-30, -3, mp.log(0.9), mp.log(1.3), 0.3, 0.9, 1 / 0.9, mp.sqrt(1.3), 4, 30]


def mean_of(family, parameters, function):
    member = Member(family, dict(zip(LAWS[family].keywords, map(parse, parameters.split()), strict=True)))
    body = member.part("density", X) * parse(function)
    return make("Integral", body, member.part("lower"), member.part("upper"), name="x")


def found(integral, *given):
    """In the case that the point falls in."""
    scope = open_scope([*(parse(f"{name} > 0") for name in "sabc"), *given], 60)
    try:
        with scope.search.patiently(False):
            return right_side(scope.evaluate(integral))
    except Undecided as question:
        case = question.statement
        return found(integral, *given, case if truth_at(case, POINT) == "true" else negation(case))


def at_point(term, numbers=NUMBERS):
    with mp.workdps(15):
        values = {name: mp.mpf(number) for name, number in numbers.items()}
        if term.op != "Integral":
            return value(term, values)
        # With x = sinh(u), a power tail falls exponentially. Every corner below is a point of the grid.
        ends = [max(-FAR, min(FAR, mp.asinh(value(end, values)))) for end in term.args[1:]]
        ends = [ends[0] + 1e-12, ends[1] - 1e-12]
        grid = [u for u in map(mp.asinh, CORNERS) if ends[0] < u < ends[1]]
        f = as_function(term.args[0], term.name, values)
        return mp.quad(lambda u: f(mp.sinh(u)) * mp.cosh(u), sorted([*ends, *grid]), maxdegree=4)


@pytest.mark.xdist_group("lemmas")
@pytest.mark.parametrize(
    ("family", "parameters", "function", "given"),
    [
        ("Normal", "m s**2", "Max(exp(x) - c, 0)", ""),
        ("Normal", "m s", "x*Phi(x)", ""),
        ("Normal", "0 s", "expit(x)", ""),
        ("LogNormal", "m s", "Piecewise((x, 1/x < c), (0, True))", ""),
        ("Gamma", "a 1/s", "x*log(x)**2", ""),
        ("Gamma", "a b", "lowergamma(c, s*x)", ""),
        ("Weibull", "a s", "Max(x - c, 0)", ""),
        ("F", "a b", "log(x)**2", ""),
        ("StudentT", "a m s", "x**4", "a > 4"),
        ("StudentT", "a 0 1", "Piecewise((1, exp(x) <= s), (0, True))", ""),
        ("Cauchy", "m s", "1/(b**2 + (x - c)**2)", ""),
        ("Logistic", "m s", "x**4", ""),
        ("Logistic", "0 s", "Max(x - c, 0)", ""),
        ("Gumbel", "m s", "x**3", ""),
        ("Beta", "a b", "log(x)*log(1 - x)", ""),
        ("Beta", "a b", "(1 + c*x)**(-a - b)", ""),
        ("InverseGaussian", "c b", "Min(x**2, s)", ""),
    ],
)
def test_a_mean_agrees_with_quadrature(family, parameters, function, given):
    integral = mean_of(family, parameters, function)
    closed = found(integral, *map(parse, filter(None, [given])))
    assert "Integral" not in closed.ops
    assert_close(at_point(closed), at_point(integral), 6)


@pytest.mark.parametrize(
    ("family", "parameters", "function", "missing"),
    [
        ("StudentT", "a m s", "(x - m)**4", "a > 4"),
        ("InverseGamma", "a b", "x**2", "a > 2"),
        ("Gamma", "a b", "exp(t*x)", "b > t"),
        ("Gumbel", "m s", "exp(t*x)", "s*t < 1"),
    ],
)
def test_the_condition_for_a_mean_is_named(family, parameters, function, missing):
    with pytest.raises(Stuck) as complaint:
        found(mean_of(family, parameters, function))
    assert repr(complaint.value.goal) in (missing, missing.replace("s*t", "t*s"))


PARAMETERS = {
    **dict.fromkeys(["mean", "meanlog", "location", "minimum", "p"], "0.3"),
    **dict.fromkeys(["variance", "sdlog", "rate", "scale", "b"], "1.25"),
    **dict.fromkeys(["shape", "df", "df1", "df2", "a", "size"], "7.5"),
    **{"lower": "-2", "upper": "3", "n": "6"},
}


@pytest.mark.xdist_group("lemmas")
@pytest.mark.parametrize("family", LAWS)
def test_what_is_derived_from_a_law_agrees_with_its_density(family):
    numbers = PARAMETERS | {"t": "0" if family == "Bernoulli" else "2" if LAWS[family].is_discrete else "0.6"}
    for id, result in library().items():
        if id.startswith(f"law.{family.lower()}.") and (not id.endswith(".mean") or family in ("Cauchy", "Pareto")):
            report = result.checked()[0]
            assert report.verdict == "proved", id
            if (statement := report.statement.full).op == "==":
                assert_close(*(at_point(side, numbers) for side in statement.args), 6)
            else:
                assert "Cauchy" in family and statement.op == "not"


@pytest.mark.parametrize(
    ("integral", "closed"),
    [
        ("Integral(x**2/sqrt(1 - x**2), (x, 0, 1/2))", "pi/12 - sqrt(3)/8"),
        ("Integral(sqrt(x**2 - 1)/x, (x, -2, -1))", "pi/3 - sqrt(3)"),
        ("Integral(1/(x*sqrt(2*x - x**2)), (x, 1/2, 1))", "sqrt(3) - 1"),
        ("Integral((1 + x)/(4 - x**2)**(3/2), (x, 0, 1))", "5/(4*sqrt(3)) - 1/2"),
        ("Integral(cos(x)/(sin(x)**2 + 3*sin(x) + 2), (x, 0, pi/2))", "log(4/3)"),
        ("Integral(1/(1 + 3*sin(x)**2), (x, 0, pi/4))", "atan(2)/2"),
        ("Integral(1/(2 + cos(x)), (x, 0, pi/2))", "pi/(3*sqrt(3))"),
        ("Integral(x*sin(x)/(1 + cos(x)**2), (x, 0, pi))", "pi**2/4"),
        ("Integral(x**2/(1 + exp(x)), (x, -1, 1))", "1/3"),
        ("Integral((exp(-3*x) - exp(-x))/x, (x, 0, oo))", "-log(3)"),
    ],
)
def test_a_classical_integral_is_proved(integral, closed):
    assert_close(at_point(parse(integral)), at_point(parse(closed)), 6)
    assert prove(f"{integral} == {closed}", timeout=30).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("Integral(x/sin(x)**2, (x, -1, 1)) == 0", [], "refuted"),  # odd, but it has no value
        ("E(atan(X)) == pi/4", ["X ~ Exponential(rate=1)"], "refuted"),  # 0.621, with no closed form here
        ("log(x*y) == 3/5", ["x > 0", "y > 0", "log(x*y**3) == 1", "log(x**2*y) == 1"], "proved"),
        ("not integer(1 - z)", ["not integer(z)"], "proved"),
        ("not integer(-2*z)", ["not integer(z)"], "refuted"),
        ("sin(3*atan(x)) == 2*x/(1 + x**2)", [], "refuted"),
        ("cos(asin(x)*y) == sqrt(1 - x**2)", ["0 < x < 1"], "refuted"),
    ],
)
def test_verdict(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict
