"""Estimates in floating point, against closed forms and mpmath."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from conftest import assert_close, mp

from symevidence.cubature.estimator import Estimator
from symevidence.enclosure.constants import OutOfReach
from symevidence.functions import FUNCTIONS
from symevidence.kernel import balls
from symevidence.numeric.digits import as_mpf
from symevidence.syntax.notation import read
from symevidence.syntax.parser import parse
from symevidence.syntax.products import factors_of, product_of


def estimate(text, **options):
    with balls.precision(128):
        return Estimator({}, options.pop("data", {}), **options).ball(read(text))


@pytest.mark.parametrize(
    ("integral", "value"),
    [
        ("Integral(exp(-(x - 10**5)**2/2), (x, -oo, oo))", mp.sqrt(2 * mp.pi)),
        ("Integral(1/(exp(x**2/2)/(1 + exp(50*x - 1250))), (x, -oo, oo))", 2 * mp.sqrt(2 * mp.pi)),
        ("Integral(x**(-0.999)*exp(-x), (x, 0, oo))", mp.gamma("0.001")),
        ("Integral((1 + 10**10*(x - 3)**2)**-15, (x, -oo, oo))", mp.beta(0.5, 14.5) / 10**5),
        ("Integral(exp(-x**2) + 10**4*exp(-10**8*(x - 3/7)**2), (x, -oo, oo))", 2 * mp.sqrt(mp.pi)),
        ("Integral(exp(-(x**2 - 2*10**5*x + 10**10)), (x, -oo, oo))", mp.sqrt(mp.pi)),
        ("Integral(Integral(exp(-x**2*(1 + z**2)), (z, 0, 1)), (x, -oo, oo))", mp.sqrt(mp.pi) * mp.asinh(1)),
        ("Integral(Integral(Piecewise((p, p*r < 1), (0, True)), (p, 0, 1)), (r, 0, oo))", 1),
        ("Integral(Integral(exp(-Abs(x - z) - Abs(z)), (z, -oo, oo)), (x, -oo, oo))", 4),
        (
            "Integral(Integral(sqrt(expit(s + logit(p))*(1 - expit(s + logit(p)))/(p*(1 - p))), (p, 0, 1)),"
            " (s, -oo, oo))",
            mp.pi**2,
        ),
        (
            "Integral(Integral(Integral(t**9*exp(-t*(5 + (x + z - 50)**2 + z**2)), (x, -oo, oo)),"
            " (t, 0, oo)), (z, -oo, oo))",
            mp.pi * mp.gamma(9) / 5**9,
        ),
    ],
)
def test_an_estimate_holds_the_value_narrowly(integral, value):
    ball = estimate(integral)
    assert abs(as_mpf(ball) - value) <= float(ball.rad()) < 1e-7 * value


@pytest.mark.parametrize(
    "integral",
    [
        "Integral(1/x, (x, 1, oo))",
        "Integral((exp(-log(x)**2) + exp(-200))/x, (x, 0, oo))",  # a level tail, however low
        "Integral(Integral(exp(-100*(k - 3)**2 - r)*r**(k - 2), (r, 0, oo)), (k, 0, oo))",  # only where k <= 1
        "Integral(sin(x), (x, 0, 6))",
        "Integral(Integral(Integral(Integral(a*b*c*d, (a, 0, 1)), (b, 0, 1)), (c, 0, 1)), (d, 0, 1))",
    ],
)
def test_what_diverges_or_is_out_of_reach_gets_no_value(integral):
    with pytest.raises(OutOfReach):
        estimate(integral, is_strict=True)


def test_a_product_runs_over_its_rows():
    rows = Counter({(1, 2): 3, (0, -1): 1, (1, 0.5): 1})
    ball = estimate(
        "Integral(Product(expit(b*z[i])**x[i]/(1 + b**2), (i, 1, 5)), (b, -oo, oo))", data={("x", "z"): rows}
    )
    expected = mp.quad(
        lambda b: mp.sigmoid(2 * b) ** 3 * mp.sigmoid(b / 2) / (1 + b * b) ** 5, [-mp.inf, -2, 0, 2, mp.inf]
    )
    assert_close(as_mpf(ball), expected, 9)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_in_floats_agrees_with_its_ball(name):
    function, draw, compared = FUNCTIONS[name], Random(name), 0
    call, method = parse(function.head), Estimator({}, {}).methods[0]
    for _ in range(40):
        point = {
            p: draw.choice([draw.randint(1, 4), draw.uniform(0.05, 0.95), draw.uniform(-3, 9)])
            for p in function.parameters
        }
        try:
            with balls.precision(128):
                exact = float(balls.value(call, {p: balls.arb(value) for p, value in point.items()}))
        except (balls.NoValue, balls.Unsure):
            continue
        if not np.isnan(found := float(method.values(call, **{p: np.float64(value) for p, value in point.items()}))):
            assert found == pytest.approx(exact, rel=1e-9, abs=1e-12), point
            compared += 1
    assert compared >= 3


def test_values_beyond_the_range_of_a_float_keep_their_logarithms():
    method, x = Estimator({}, {}).methods[0], np.array([-2000, -1e-9, 1e-9, 2000])
    found = method.logarithms(parse("(1 - expit(x))*(exp(x) - 1)**2*Phi(-x)"), {"x": x})
    with mp.workdps(1000):
        expected = [mp.log((1 - mp.sigmoid(v)) * mp.expm1(v) ** 2 * mp.ncdf(-v)) for v in map(mp.mpf, x)]
    assert list(found) == pytest.approx(list(map(float, expected)), rel=1e-13)


def test_factors_multiply_back():
    point = {name: balls.fmpq(value) for name, value in zip("abcd", (2, 3, 5, 7), strict=True)}
    for term in map(parse, ("a/(b/(-c*d))", "-(a/b)/(c/d)", "1/a")):
        for factors in (factors_of(term), [term]):
            assert balls.value(product_of(factors), point) == balls.value(term, point)
