import json

import pytest
import sympy
from conftest import assert_close, assert_refused, mp, run

import symevidence as se
from symevidence import InputError, value_of
from symevidence.codecheck.references import reference_at
from symevidence.codecheck.values import names_a_model
from symevidence.numeric.searching import by_densities


def pearson(r, n, low, high):
    """From the density of the sample correlation, with a uniform prior on rho."""

    def likelihood(rho):
        shape = (1 - rho**2) ** (mp.mpf(n - 1) / 2) * (1 - rho * r) ** (1.5 - n)
        return shape * mp.hyp2f1(0.5, 0.5, n - 0.5, (1 + rho * r) / 2)

    return mp.quad(likelihood, [low, high]) / (high - low) / likelihood(mp.mpf(0))


VALUES = [
    ("pearson.less", {"r": "sqrt(2)/2", "n": 11}, lambda: pearson(mp.sqrt(2) / 2, 11, -1, 0)),
    ("law.gamma.tail", {"shape": 3, "rate": 2, "t": 400}, lambda: mp.gammainc(3, 800, regularized=True)),
    ("pi/4", {}, lambda: mp.pi / 4),
    ("exp(x)", {"x": "10**20"}, lambda: mp.exp(10**20)),
    ("exp(x) - 1 - x", {"x": "exp(-7000)"}, lambda: mp.exp(-14000) / 2),
    ("x - 3", {"x": sympy.sqrt(2)}, lambda: mp.sqrt(2) - 3),
    ("floor(x**2) + Piecewise((1, x**2 <= 2), (0, True))", {"x": "sqrt(2)"}, lambda: mp.mpf(3)),
    ("Sum(x_i**2, (i, 1, n))", {"x": "[1, 1/2, beta(2, 1)]", "n": 3}, lambda: mp.mpf(1.5)),
    ("Product(x[i], (i, 2, 3))", {"x": [7, 0.1, "pi"]}, lambda: mp.pi / 10),
    ("Sum(k**2, (k, 1, n))", {"n": 10**12}, lambda: mp.mpf(10**12 * (10**12 + 1) * (2 * 10**12 + 1) // 6)),
    ("Integral(x**x, (x, 0, a))", {"a": "pi/4"}, lambda: mp.quad(lambda x: x**x, [0, mp.pi / 4])),
    ("Integral(Integral(x*y, (y, 0, x)), (x, 0, 1))", {}, lambda: mp.mpf(1) / 8),
    ("Limit((1 + a/n)**n, n, oo)", {"a": 2}, lambda: mp.exp(2)),
    ("Derivative(x**x, x, 2)", {"x": "pi"}, lambda: mp.diff(lambda x: x**x, mp.pi, 2)),
    ("Sum(1/(k**2 + 1), (k, -oo, oo))", {}, lambda: mp.pi * mp.coth(mp.pi)),
    (
        "Sum(1/(k + 1/3), (k, 1, n))",
        {"n": 10**15},
        lambda: mp.psi(0, 10**15 + mp.mpf(4) / 3) - mp.psi(0, mp.mpf(4) / 3),
    ),
    ("Sum((-1)**k/sqrt(k), (k, 1, oo))", {}, lambda: -mp.altzeta(0.5)),
    ("Sum(x**k/factorial(k)**2, (k, 0, oo))", {"x": -30}, lambda: mp.besselj(0, 2 * mp.sqrt(30))),
    ("Sum(exp(-k**2) + exp(-(k - 300)**2), (k, 1, oo))", {}, lambda: 1.5 * mp.jtheta(3, 0, 1 / mp.e) - 0.5),
    ("Product(1 + 1/k**2, (k, 1, oo))", {}, lambda: mp.sinh(mp.pi) / mp.pi),
]


@pytest.mark.parametrize(("reference", "values", "truth"), VALUES, ids=[row[0] for row in VALUES])
def test_values_agree_with_mpmath(reference, values, truth):
    found, expected = value_of(reference, values, digits=25), truth()
    assert_close(found.value, expected)
    if expected > 0:
        assert_close(found.log_value, mp.log(expected))
    else:
        assert found.log_value is None and found.not_found is None


@pytest.mark.parametrize(
    ("formula", "values", "value", "log"),
    [
        ("sin(x)", {"x": "pi"}, "0", "-inf"),
        ("sqrt(2 - x**2)", {"x": "sqrt(2)"}, "0", "-inf"),
        ("Integral(x*exp(-x**4), (x, -oo, oo))", {}, "0", "-inf"),
        ("sin(x)**2 + cos(x)**2", {"x": "1/3"}, "1.00", "0"),
        ("1 + x", {"x": "10**-5000"}, "1.00", "1.00e-5000"),
        ("Limit(1/x, x, 0, '+')", {}, "inf", "inf"),
        ("exp(exp(10000))", {}, None, None),
    ],
)
def test_zeros_ones_and_what_is_not_found(formula, values, value, log):
    found = value_of(formula, values, digits=3).to_json()
    assert (found["value"], found["log_value"]) == (value, log)
    assert (found["not_found"] is None) == (found["value"] is not None)


@pytest.mark.parametrize(
    ("formula", "values", "given", "words"),
    [
        ("pearson.less", {"r": "sqrt(2)**2/2", "n": 9}, [], "r = 1 is outside the domain, which needs r < 1"),
        ("pearson.less", {"r": 0, "n": "pi"}, [], r"needs integer\(n\)"),
        ("x*y", {"x": "pi", "y": "22/7"}, ["x > y"], "needs x > y"),
        ("1/(2 - x**2)", {"x": "sqrt(2)"}, [], r"needs 2 - x\*\*2 != 0"),
        ("Sum(1/(k - 3), (k, 1, n))", {"n": 5}, [], "needs k - 3 != 0, at k = 3"),
        ("Sum((k - 99)/(k - 99)/k**k, (k, 1, oo))", {}, [], "at k = 99"),
        ("Sum(x[i], (i, 1, 3))", {"x": [1, 2]}, [], "not among the values, at i = 3"),
        ("Sum(x[i], (i, 1, 2))", {"x": [1, -2]}, ["x[i] > 0"], "outside the domain"),
        ("Sum((-1)**k*(1/k + 10**-60), (k, 1, oo))", {}, [], "does not exist"),
        ("Integral(1/x, (x, -1, 1))", {}, [], "does not exist"),
        ("Limit(Abs(x)/x, x, a)", {"a": 0}, [], "depends on the side"),
        ("theta*x", {"thta": 1, "x": 2}, [], "Did you mean 'theta'"),
        ("theta*x", {"x": 2}, [], "needs a value for theta"),
        ("x", {"x": "2*e"}, [], r"Write exp\(1\)"),
        ("x", {"x": "log(0)"}, [], "no real value"),
        ("x", {"x": "oo"}, [], "finite"),
        ("Var(X)", {"b": -1}, ["X ~ Exponential(rate=b)"], "needs b > 0"),
        ("E(X)", {}, ["X ~ Cauchy(location=0, scale=1)"], "does not exist"),
        ("E(X)", {}, ["random(X)"], "needs the law"),
        ("x > 1", {"x": 2}, [], "expression"),
    ],
)
def test_bad_points_are_refused(formula, values, given, words):
    with pytest.raises(InputError, match=words):
        value_of(formula, values, given=given)


@pytest.mark.parametrize(
    ("formula", "law", "truth"),
    [
        ("P(X > 10**5)", "Normal(mean=m, sd=1)", lambda: mp.ncdf(2 - 10**5)),
        ("Var(X)", "Gamma(shape=m, scale=pi)", lambda: 2 * mp.pi**2),
        ("E[X | X > 3]", "Normal(mean=m, sd=1)", lambda: 2 + mp.npdf(1) / mp.ncdf(-1)),
        ("cdf(X, 1)", "Binomial(n=40, p=1/m)", lambda: mp.mpf(41) / 2**40),
        (
            "E(sqrt(X))",
            "Poisson(rate=m)",
            lambda: mp.fsum(k ** mp.mpf(0.5) * 2**k / mp.fac(k) for k in range(70)) / mp.e**2,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_statistics_agree_with_mpmath(formula, law, truth):
    assert_close(value_of(formula, m=2, given=[f"X ~ {law}"]).value, truth(), 15)


def test_an_expectation_that_converges_only_conditionally_is_no_series_to_enclose():
    def written_out(formula):
        return "Sum" in by_densities(reference_at(formula, ["X ~ Geometric(p=1/2)"]).term).ops

    assert written_out("E(2**X/(X + 1)**2)") and not written_out("E((-2)**X/(X + 1))")


def test_a_results_laws_give_its_domain():
    @se.result("mine.mean", title="A mean", source="new")
    def mean(d):
        d.given("X ~ Exponential(rate=r)")
        return d.calc("E(X)").evaluate()

    (report,) = se.verify(mean)
    assert value_of(report, r=4).value == 0.25
    with pytest.raises(InputError, match="needs r > 0"):
        value_of(report, r=-4)


def test_code_is_checked_against_a_variance():
    given = ["X ~ Normal(mean=m, sd=s)"]
    assert se.check(lambda s: s * s, "Var(X)", given=given, points=20).passed
    assert not se.check(lambda m, s: s, "Var(X)", given=given, points=20).passed


def test_the_hypothesised_mean_defaults_to_the_prior_mean():
    values = {"n": 5, "xbar": "pi", "ss": 3, "mu0": "sqrt(2)", "tau0": 1, "alpha0": 2, "beta0": 1}
    assert value_of("normal-gamma.rb", values).value == value_of("normal-gamma.rb", values, mu="sqrt(2)").value


def test_a_model_takes_exact_expressions():
    found = se.evaluate("gamma-poisson", n=3, total=5, alpha0="pi", beta0=1, rate="log(2)", digits=25)
    assert_close(found.rb, 4 ** (mp.pi + 5) * mp.log(2) ** 5 / 8 * mp.gamma(mp.pi) / mp.gamma(mp.pi + 5))
    assert found.to_json()["inputs"]["rate"] == "log(2)"


@pytest.mark.parametrize(
    ("text", "names", "is_model"),
    [
        ("normal-gamma", ["normal", "gamma"], True),
        ("normal-gama", ["n"], True),
        ("my model.toml", ["my"], True),
        ("a-b", ["a", "b"], False),
        ("pi", [], False),
        ("normal-gamma.rb", ["n"], False),
        ("model.toml:rb", ["n"], False),
    ],
)
def test_a_model_is_told_from_a_formula(text, names, is_model):
    assert names_a_model(text, names) == is_model


def test_the_command_line():
    done = run("eval", "-x**2", "x=-sqrt(3)", "--digits", 4, "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["value"] == "-3.000"
    assert_refused(run("eval", "x", "x=1", "--gamma", "0.9"), "--gamma applies to a model")


def test_a_value_displays_as_mathematics():
    shown = value_of("Integral(exp(-a*x**2), (x, 0, oo))", a=1, digits=3)._repr_markdown_()
    assert r"\, dx = \frac{\sqrt{\pi}}{2} \approx 0.886" in shown and "$a = 1$" in shown
