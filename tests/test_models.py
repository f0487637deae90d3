import json

import pytest
import sympy
from conftest import assert_close, assert_refused, mp, run

from symevidence import InputError, Model, derive, evaluate, formula, load_model, prior
from symevidence.evidence.engine import engine

NORMAL_GAMMA = """
likelihood = "t**(n/2) * exp(-t*(ss + n*(xbar - mu)**2)/2)"
interest = "mu"
given = ["n > 0", "ss >= 0", "tau0 > 0", "alpha0 > 0", "beta0 > 0"]

[prior]
t = "Gamma(shape=alpha0, rate=beta0)"
mu = "Normal(mean=mu0, variance=tau0**2/t)"
"""
VALUES = {"n": 5, "k": 2, "a": 3, "b": 2, "c": 1, "y": 2, "w": "1/4"}
LINE, HALF_LINE = [-mp.inf, -5, 0, 2, 5, mp.inf], [0, 1, 2, 5, mp.inf]
# The likelihood, the prior, the same two for mpmath at VALUES (the prior up to a constant), its range, the family.
ONE_PARAMETER = {
    "mean": (
        "x**-n*exp(-y/x)",
        "InverseGamma(shape=a, scale=b)",
        lambda x: x**-5 * mp.exp(-2 / x),
        lambda x: x**-4 * mp.exp(-2 / x),
        HALF_LINE,
        "InverseGamma",
    ),
    "sd": (
        "x**-n*exp(-y/x**2)",
        "Density(x**(-a-1)*exp(-b/x**2), lower=0, upper=oo)",
        lambda x: x**-5 * mp.exp(-2 / x**2),
        lambda x: x**-4 * mp.exp(-2 / x**2),
        HALF_LINE,
        None,
    ),
    "logit": (
        "exp(k*x)/(1+exp(x))**n",
        "Density(exp(a*x)/(1+exp(x))**(a+b))",
        lambda x: mp.exp(2 * x) / (1 + mp.exp(x)) ** 5,
        lambda x: mp.exp(3 * x) / (1 + mp.exp(x)) ** 5,
        [-150, -20, 0, 20, 150],
        None,
    ),
    "uniform": (
        "Piecewise((x**-n, x >= y), (0, True))",
        "Pareto(shape=a, minimum=c)",
        lambda x: x**-5 * (x >= 2),
        lambda x: x**-4,
        [1, 2, 5, mp.inf],
        "Pareto",
    ),
    "mixture": (
        "exp(-n*(y-x)**2/2)",
        "w*Normal(mean=0, variance=a) + (1-w)*Normal(mean=c, variance=b)",
        lambda x: mp.exp(-5 * (2 - x) ** 2 / 2),
        lambda x: mp.npdf(x, 0, mp.sqrt(3)) + 3 * mp.npdf(x, 1, mp.sqrt(2)),
        LINE,
        None,
    ),
    "truncated": (
        "exp(-n*(y-x)**2/2)",
        "Uniform(lower=0, upper=a)",
        lambda x: mp.exp(-5 * (2 - x) ** 2 / 2),
        lambda x: 1,
        [0, 3],
        None,
    ),
}
GIVEN = ["n > 0", "0 <= k <= n", "a > 0", "b > 0", "c > 0", "y > 0", "0 < w < 1"]


def at(report, **values):
    function = formula(report)
    return function(30, **{name: values[name] for name in function.names})


@pytest.mark.parametrize("name", ONE_PARAMETER)
def test_one_parameter_models_agree_with_quadrature(name):
    likelihood, text, f, weight, points, family = ONE_PARAMETER[name]
    model = Model(likelihood, "x", {"x": text}, GIVEN)
    reports, x = derive(model), mp.mpf(2.5)
    assert [report.verdict for report in reports.values()] == ["proved"] * 5
    assert (reports["posterior"].family or [None])[0] == family
    total = mp.quad(lambda t: f(t) * weight(t), points)
    marginal = total / mp.quad(weight, points)
    found = [at(reports[kind], x="2.5", **VALUES) for kind in ("marginal", "posterior", "rb", "bf")]
    assert_close(found, [marginal, f(x) * weight(x) / total, f(x) / marginal, f(x) / marginal], 20)
    result = evaluate(model, {name: VALUES.get(name, "2.5") for name in model.inputs}, digits=20)
    ((low, high),) = result.plausible_region
    assert_close(
        result.plausible_content,
        mp.quad(lambda t: f(t) * weight(t), mp.linspace(mp.mpf(low), mp.mpf(high), 4)) / total,
        14,
    )
    assert_close(f(mp.mpf(low) * (1 + mp.mpf(10) ** -19)) if name != "uniform" else f(mp.mpf(high)), marginal, 14)


@pytest.mark.parametrize(
    ("text", "family"),
    [
        ("Normal(mean=1, precision=4)", "Normal(mean=1, variance=1/4)"),
        ("Cauchy(location=0, scale=2)", "StudentT(df=1, location=0, scale=2)"),
        ("Weibull(shape=1, scale=2)", "Gamma(shape=1, rate=1/2)"),
        ("Beta(a=1, b=1)", "Uniform(lower=0, upper=1)"),
        ("Density(exp(-log(x)**2/2)/x, lower=0)", "LogNormal(meanlog=0, sdlog=1)"),
    ],
)
def test_a_family_is_named_from_its_record(text, family):
    assert engine(Model("exp(-x**2)", "x", {"x": text})).results["prior"].checked()[0].family_text == family


def test_a_variable_may_be_named_like_a_law():
    mixture = "f*Exponential(scale=F) + (1 - f)*ChiSquared(df=binomial(3, 1))"
    result = evaluate(Model("exp(-x)", "x", {"x": mixture}, ["0 < f < 1", "F > 0"]), f="1/4", F=2, x=1)
    assert_close(result.rb, mp.exp(-1) / (mp.mpf(1) / 12 + 3 / (4 * mp.sqrt(27))), 14)


def test_a_discrete_prior_is_summed_over():
    priors = {"z": "Bernoulli(p=1/4)", "x": "Exponential(rate=1)"}
    result = evaluate(Model("(1 + z*x)*exp(-x)", "x", priors), x=2)
    assert_close(result.rb, mp.exp(-2) * mp.mpf(3) / 2 / (mp.mpf(1) / 2 + mp.mpf(1) / 16), 14)
    counts = Model("2**-k", "k", {"k": "Poisson(rate=3)"})
    posterior = derive(counts)["posterior"]
    assert_close(at(posterior, k=2), mp.exp(-1.5) * 1.5**2 / 2)
    assert posterior.family is None
    with pytest.raises(InputError, match="discrete prior"):
        evaluate(counts, k=2)


def test_a_hierarchy_with_interest_in_the_top():
    priors = {"mu": "Normal(mean=0, variance=a)", "theta": "Normal(mean=mu, variance=b)"}
    reports = derive(Model("exp(-(y - theta)**2/2)/sqrt(2*pi)", "mu", priors, ["a > 0", "b > 0"]))
    assert_close(at(reports["rb"], mu=1, **VALUES), mp.npdf(2, 1, mp.sqrt(3)) / mp.npdf(2, 0, mp.sqrt(6)))
    assert_close(at(reports["bf"], mu=1, **VALUES), 1)  # theta keeps its marginal prior, so the data ignore mu


def test_a_support_that_depends_on_another_parameter():
    reports = derive(
        Model("x**2", "x", {"top": "Pareto(shape=a, minimum=1)", "x": "Uniform(lower=0, upper=top)"}, ["a > 2"])
    )
    assert_close([at(reports["prior"], a=3, x=x) for x in ("0.5", 2)], ["0.75", mp.mpf(3) / 64])


def test_the_command_derives_a_model_file(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        "\ufeff" + NORMAL_GAMMA.replace("\n", "\r\n"), encoding="utf-8", newline=""
    )
    done = run("derive", path, "--json")
    results = {result["id"]: result for result in json.loads(done.stdout)["results"]}
    assert done.returncode == 0 and list(results) == [
        f"mine.{kind}" for kind in ("marginal", "prior", "posterior", "rb", "bf")
    ]
    values = {"n": 2, "xbar": 0, "ss": 70, "mu0": 0, "tau0": 2, "alpha0": 1, "beta0": 1, "mu": 0}
    assert [
        sympy.simplify(sympy.sympify(results[f"mine.{kind}"]["formula"]).subs(values)) for kind in ("rb", "bf")
    ] == [sympy.Rational(3, 4), 3]
    assert results["mine.posterior"]["family"].startswith("StudentT(")


def test_cancellation_in_the_cross_check_is_no_disagreement():
    model = Model("exp(-n*(y - m)**2/2)", "m", {"m": "Uniform(lower=a, upper=b)"}, ["n > 0", "a < b"])
    assert {report.verdict for report in derive(model).values()} == {"proved"}


def test_a_model_from_sympy():
    rate, n, a = sympy.symbols("rate n a", positive=True)
    reports = derive(Model(sympy.exp(-n * rate), rate, {rate: prior("Gamma", shape=a, rate=1)}))
    assert reports["posterior"].family_text == "Gamma(shape=a, rate=1 + n)"


def test_without_a_closed_form_the_integral_is_given_and_evaluated():
    model = Model("exp(-(y - x)**2/2)", "x", {"x": "StudentT(df=1, location=0, scale=1)"})
    report = derive(model)["marginal"]
    assert (report.verdict, report.formula) == ("unknown", None) and "Integral(" in report.to_json()["integral"]
    result = evaluate(model, y=2, x=0)
    marginal = mp.quad(lambda x: mp.exp(-((2 - x) ** 2) / 2) / (mp.pi * (1 + x * x)), LINE)
    assert_close([result.rb, result.estimates], [mp.exp(-2) / marginal, 2], 14)
    assert not result.uncertified


def test_a_missing_hypothesis_is_named():
    report = derive(Model("exp(-n*t)", "t", {"t": "Gamma(shape=1, rate=b)"}, ["b > 0"]))["marginal"]
    assert report.verdict == "unknown" and "b + n > 0" in report.problem


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"alpha0 > 0", ', "", "needs alpha0 > 0"),
        ("shape=alpha0, rate=beta0", "alpha0, beta0", "keywords only"),
        ("rate=beta0", "sd=beta0", "no keyword 'sd'"),
        ("rate=beta0", "rate=beta0, scale=1", "two values"),
        ("variance=tau0**2/t", "sd=-tau0", "needs -tau0 > 0"),
        ("Gamma(shape=alpha0, rate=beta0)", "Poisson(rate=1)/2 + HalfNormal(scale=1)/2", "discrete and continuous"),
        ("Gamma(", "Gama(", "Did you mean 'Gamma'"),
        ("Gamma(shape=alpha0, rate=beta0)", "Density(1/t, lower=0, upper=oo)", "improper"),
        ("rate=beta0", "rate=mu", "must come first"),
        ('interest = "mu"', 'interest = "m"', "has no prior"),
        ('interest = "mu"', "", "'interest' is missing"),
        ("likelihood =", "likelyhood =", "Did you mean 'likelihood'"),
        ("t**(n/2) *", "t**(n/2) * *", "column 12"),
        ("t**(n/2)", "log(xbar)", "needs xbar > 0"),
        ("[prior]", "[prior", "not valid TOML"),
    ],
)
def test_a_broken_model_is_refused(tmp_path, old, new, words):
    (path := tmp_path / "broken.toml").write_text(NORMAL_GAMMA.replace(old, new))
    with pytest.raises(InputError, match=words):
        derive(path)


def test_a_missing_model_is_refused():
    assert_refused(run("derive", "absent.toml"), "absent.toml")
    with pytest.raises(InputError, match="Did you mean 'normal-gamma'"):
        load_model("normal-gama")
