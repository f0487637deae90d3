"""Certified integrals and zeros. The expected values are closed forms, or mpmath's."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from conftest import assert_close, mp
from flint import arb, ctx

from symevidence import InputError, formula
from symevidence.enclosure.asymptotics import Beyond
from symevidence.enclosure.charts import W, prepared
from symevidence.enclosure.integrals import new_constants
from symevidence.enclosure.jets import Expander
from symevidence.enclosure.zeros import zeros
from symevidence.kernel.balls import NoValue, Unsure, precision
from symevidence.numeric.digits import as_mpf
from symevidence.syntax.parser import parse
from symevidence.syntax.substitution import substitute

PHI = "((1 + erf(x/sqrt(2)))/2)"


@pytest.mark.parametrize(
    ("body", "low", "high", "value"),
    [
        ("1/(1 + (x - 10**8)**2)", "-oo", "oo", "pi"),
        ("exp(-10**6*(x - 10**5)**2)", "-oo", "oo", "sqrt(pi)/1000"),
        ("x**(-1/2)*(1 - x)**(-1/2)", 0, 1, "pi"),
        ("x**(-999/1000)*exp(-x)", 0, "oo", "gamma(1/1000)"),
        ("x**500010000*(1 - x)**499990000", 0, 1, "beta(500010001, 499990001)"),
        ("x**pi*exp(-sqrt(2)*x)", 0, "oo", "gamma(pi + 1)/sqrt(2)**(pi + 1)"),
        ("exp(12*x)/(1 + exp(x))**20", "-oo", "oo", "beta(12, 8)"),
        ("exp(x - exp(x))", "-oo", "oo", "1"),
        (f"{PHI}**7*(1 - {PHI})**13*exp(-x**2/2)/sqrt(2*pi)", "-oo", "oo", "beta(8, 14)"),
        ("1 - erf(x)", 10, "oo", "exp(-100)/sqrt(pi) - 10*(1 - erf(10))"),
        ("log(x)*exp(-x)", 0, "oo", "digamma(1)"),
        ("exp(-x**2)*cos(3*x)", "-oo", "oo", "sqrt(pi)*exp(-9/4)"),
        ("1/(x*log(x)**2)", 2, "oo", "1/log(2)"),
        ("x/(exp(x) - 1)", 0, "oo", "pi**2/6"),
        ("digamma(x)", 1, 3, "log(2)"),
        ("sqrt(2 - x**2)", "sqrt(2)", 0, "-pi/2"),
        ("Abs(x - 1/3)**(-1/2)", 0, 1, "2*(sqrt(1/3) + sqrt(2/3))"),
        ("Max(0, 1 - x**2, Min(x, 1/2))", -5, 1, "(7 + sqrt(2))/6"),
        ("floor(x)*x", 0, 3, "13/2"),
    ],
)
def test_an_integral_holds_its_value_narrowly(body, low, high, value):
    constants = new_constants()
    with precision(110):
        found = constants.ball(parse(f"Integral({body}, (x, {low}, {high}))"))
    with precision(400):
        assert found.contains(constants.ball(parse(value))) and found.rel_accuracy_bits() > 70


@pytest.mark.parametrize(
    "text", ["1/x, (x, 0, 1)", "1/x**2, (x, -1, 1)", "1/x, (x, 1, oo)", "sqrt(x), (x, -1, 1)", "sin(x), (x, 0, oo)"]
)
def test_an_integral_with_no_value_gets_none(text):
    with precision(110), pytest.raises(Unsure):
        new_constants().ball(parse(f"Integral({text})"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exp(x) - 3*x", [-mp.lambertw(-mp.mpf(1) / 3, branch).real for branch in (0, -1)]),
        ("exp(-10**6*(x - 10**5)**2) - 1/2", [10**5 + way * mp.sqrt(mp.log(2)) / 1000 for way in (-1, 1)]),
        ("x**5 - x - 1", [mp.findroot(lambda x: x**5 - x - 1, 1)]),
        ("exp(x) - x", []),
    ],
)
def test_every_zero_is_found(text, expected):
    constants = new_constants()
    with precision(200):
        found = [as_mpf(constants.ball(z)) for z in zeros(constants, parse(text), "x", parse("-oo"), parse("oo"))]
    assert_close(found, expected, 40)


def test_endless_zeros_are_not_listed():
    with pytest.raises(Unsure):
        zeros(new_constants(), parse("sin(x) + 1/2"), "x", parse("0"), parse("oo"))


def random_term(draw, depth):
    if not depth:
        return draw.choice(["x", "x", "x", "1/x", "2", "1/3", "pi", "exp(-x)"])
    shapes = "({}+{}) ({}-{}) ({}*{}) ({}/{}) exp(-{}) log({}) sqrt({}) ({})**3 ({})**pi atan({}) erf({}) (1-erf({}))"
    shape = draw.choice([*shapes.split(), "sin({})", "gamma({})", "digamma({})", "loggamma({})"])
    return shape.format(*(random_term(draw, draw.randrange(depth)) for _ in range(2)))


def test_series_and_signs_agree_with_plain_evaluation():
    draw, constants, agreed = random.Random(0), new_constants(), []
    for _ in range(400):
        term, start = parse(random_term(draw, 4)), arb(draw.choice([2, 5, 9]))
        f = substitute(prepared(term, "x"), {"x": W})
        near, far = ({"x": start + reach * draw.random()} for reach in (1 / 8, 20))
        with precision(1000), suppress(Unsure, NoValue):
            enclosure = Expander(constants, start, start + 1 / 8, 3)(f).plain().wide[0]
            agreed.append(enclosure.overlaps(constants.ball(term, near)))
            agreed.append(not Beyond(constants, start).sign(f) * constants.ball(term, far) < 0)
    assert all(agreed) and len(agreed) > 500


def test_a_power_with_no_base_has_no_value():
    with pytest.raises(InputError, match="no value"):
        formula("log(x)**y")(x=-1, y=0)


def test_threads_leave_the_precision_alone():
    function, before = formula("gamma(x)/exp(x)"), ctx.prec
    with ThreadPoolExecutor(4) as threads:
        values = list(threads.map(lambda digits: function(digits, x=5), [20, 200, 30, 400] * 300))
    assert ctx.prec == before
    assert_close(values, [24 / mp.exp(5)] * len(values), 20)


@pytest.mark.parametrize("condition", ["gamma(x) > 0", "1/gamma(x) > 0", "beta(x, 1) > 0", "factorial(x) > 0"])
def test_a_change_of_sign_at_a_pole_is_not_missed(condition):
    with precision(128), pytest.raises(Unsure):
        new_constants().ball(parse(f"Integral(Piecewise((1, {condition}), (0, True)), (x, -3/2, 1))"))
