"""Models that defeat a grid, and what must hold of every analysis."""

import tomllib
from fractions import Fraction
from random import Random

import pytest
import sympy
from conftest import assert_close, flat, mp, rows

from symevidence import InputError, Model, check, derive, evaluate, formula, load_model, table, verify

NORMAL = "exp(-n*(y - x)**2/2)"


@pytest.mark.parametrize("row", rows("hard_models.jsonl"), ids=lambda row: row["id"])
def test_a_hard_model_is_certified(row):
    result = evaluate(Model(**tomllib.loads(row["toml"])), dict(word.split("=") for word in row["args"].split()))
    assert not result.uncertified
    for name in ("rb", "strength", "plausible_content"):
        assert float(getattr(result, name)) == pytest.approx(float(row[name]), rel=5e-4)


def test_large_shapes_in_a_mixture_are_derived():
    model = Model("x**s*(1 - x)**(n - s)", "x", {"x": "Beta(a=50, b=50)/2 + Beta(a=1, b=1)/2"}, ["0 <= s <= n"])
    reports = derive(model)
    assert {report.verdict for report in reports.values()} == {"proved"}
    assert_close(formula(reports["marginal"])(30, n=4, s=3), (mp.beta(53, 51) / mp.beta(50, 50) + mp.beta(4, 2)) / 2)


def test_a_zero_of_the_likelihood_splits_the_region():
    model = Model("(x - 1)**2*exp(-x**2)", "x", {"x": "Normal(mean=0, variance=1)"})
    result, marginal = evaluate(model, x=2), (1 + mp.mpf(1) / 3) / mp.sqrt(3)
    ends = [mp.findroot(lambda x: (x - 1) ** 2 * mp.exp(-(x**2)) - marginal, start) for start in (-1.5, 0.1)]
    assert_close([result.plausible_region, result.estimates], [ends, (1 - mp.sqrt(5)) / 2], 14)


def test_mirrored_peaks_are_both_estimates():
    model = Model("exp(-(3 - x)**2/2) + exp(-(1 + x)**2/2)", "x", {"x": "Normal(mean=0, variance=4)"})
    reach = mp.findroot(lambda u: u - 2 * mp.tanh(2 * u), 2)
    assert_close(evaluate(model, x=0).estimates, [1 - reach, 1 + reach], 14)


def test_a_value_that_rounds_to_the_peak_is_no_estimate():
    result = evaluate("location-normal", n=1, xbar=0, sigma=1, mu0=0, tau0=1, mu="-1e-20")
    assert result.estimates == [0]


@pytest.mark.parametrize(
    ("likelihood", "prior", "slope", "start"),
    [
        ("exp(3*x)/(1 + exp(x))**10", "StudentT(df=1, location=0, scale=5/2)", lambda x: 3 - 10 / (1 + mp.exp(-x)), 0),
        ("x**20/(-log(1 - x))**10", "Beta(a=1, b=1)", lambda x: 2 / x + 1 / ((1 - x) * mp.log(1 - x)), 0.7),
        ("(x/(1 - exp(-x)))**10*exp(-3*x)", "Gamma(shape=1, rate=1)", lambda x: 10 / x - 10 / mp.expm1(x) - 3, 2),
        ("erf((2 - x)/sqrt(2)) - erf(-x/sqrt(2))", "Normal(mean=0, variance=4)", lambda x: x - 1, 0),
    ],
)
def test_leading_terms_may_cancel_at_an_end(likelihood, prior, slope, start):
    result = evaluate(Model(likelihood, "x", {"x": prior}), x="1/2", digits=6)
    assert not result.uncertified
    assert_close(result.estimates, mp.findroot(slope, start), 6)


def test_a_gap_in_the_prior_is_no_part_of_a_region():
    model = Model(NORMAL, "x", {"x": "Uniform(lower=-3, upper=-1)/2 + Uniform(lower=1, upper=3)/2"}, ["n > 0"])
    result = evaluate(model, n=1, y=0, x=2)
    assert_close([result.plausible_region[0][1], result.plausible_region[1][0], result.estimates], [-1, 1, -1, 1])
    with pytest.raises(InputError, match="prior density is zero"):
        evaluate(model, n=1, y=0, x=0)


def analysis(model, **values):
    result = evaluate(model, values)
    assert result.uncertified.keys() <= {"conflict"} and 0 <= (result.conflict or 0) <= 1 + 1e-8
    assert 0 <= result.strength <= 1 and 0 <= result.plausible_content <= 1
    return result


MOVABLE = [
    Model("exp(-(y - x)**2/(2*s**2))", "x", {"x": "StudentT(df=3, location=m, scale=c)"}, ["s > 0", "c > 0"]),
    Model("exp(-Abs(y - x)/s)", "x", {"x": "Normal(mean=m, variance=c**2)"}, ["s > 0", "c > 0"]),
    Model("1/(s**2 + (y - x)**2)", "x", {"x": "Uniform(lower=m - 9*c, upper=m + 9*c)"}, ["s > 0", "c > 0"]),
]


@pytest.mark.parametrize("model", MOVABLE, ids=["student", "laplace", "cauchy"])
def test_shifting_and_rescaling_change_nothing(model):
    draw = Random(1)
    for _ in range(2):
        places = {name: Fraction(draw.randint(-30, 30), 10) for name in "yxm"}
        spreads = {name: Fraction(draw.randint(7, 30), 10) for name in "sc"}
        shift, scale = draw.choice([-1, 1]) * 10 ** draw.randint(1, 9), Fraction(10) ** draw.randint(-9, 9)
        plain = analysis(model, **places, **spreads)
        moved = analysis(
            model, **{k: scale * (v + shift) for k, v in places.items()}, **{k: scale * v for k, v in spreads.items()}
        )
        assert_close(*([r.rb, r.strength, r.plausible_content] for r in (plain, moved)), 14)


def test_every_probability_lies_between_0_and_1():
    draw = Random(2)
    cases = [(n, k) for n in (1, 5, 400, 10**6) for k in sorted({0, n, draw.randint(0, n)})]
    for n, successes in cases:
        shapes = {name: 10 ** draw.uniform(-2, 3) for name in ("alpha0", "beta0")}
        analysis("beta-binomial", n=n, successes=successes, theta=draw.choice([1e-6, 0.5, draw.random()]), **shapes)
        analysis("gamma-poisson", n=n, total=successes, rate=10 ** draw.uniform(-3, 3), **shapes)


def test_spellings_of_one_support_give_one_answer():
    supports = [
        "y - 1 <= x <= y + 1",
        "Abs(x - y) <= 1",
        "(x - y)**2 <= 1",
        "exp((x - y)**2) <= exp(1)",
        "not Max(x - y, y - x) > 1",
    ]
    found = [
        analysis(
            Model(f"Piecewise((exp(x), {support}), (0, True))", "x", {"x": "Normal(mean=0, variance=4)"}), y=1, x=1.5
        )
        for support in supports
    ]
    mass = [mp.quad(lambda x: mp.exp(x) * mp.npdf(x, 0, 2), [0, end]) for end in (1.5, 2)]
    for result in found:
        assert_close([result.rb, result.strength, result.estimates], [mp.exp(1.5) / mass[1], mass[0] / mass[1], 2], 14)
        assert_close(flat(result.plausible_region), [mp.log(mass[1]), 2], 14)


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("Normal(mean=0, variance=1)*Normal(mean=1, variance=1)", "weighted sum"),
        ("Normal(mean=0, variance=1)**2", "weighted sum"),
        ("Normal(mean=0, variance=1) + 0", "weighted sum"),
        ("2*Normal(mean=0, variance=1) - Normal(mean=0, variance=9)", "improper"),
        ("x*Normal(mean=0, variance=1) + (1 - x)*Normal(mean=1, variance=1)", "circular"),
        ("Normal(mean=half, variance=1)", "circular"),
        ("Density(0*x, lower=0, upper=1)", "mass 0"),
    ],
)
def test_a_prior_without_mass_1_is_refused(prior, words):
    with pytest.raises(InputError, match=words):
        derive(Model(NORMAL, "x", {"x": prior}, ["n > 0"], define={"half": "x/2"}))


def test_a_mixture_is_no_family():
    report = derive(Model("x", "x", {"x": "1/2*Beta(a=1, b=1) + 1/2*Uniform(lower=1/2, upper=1)"}))["prior"]
    assert (report.verdict, report.family) == ("proved", None)


def test_no_integrated_variable_remains():
    priors = {"m": "Normal(mean=0, variance=1)", "z": "Normal(mean=m, variance=1)"}
    reports = derive(Model("exp(-(y-z)**2/2)/sqrt(2*pi)", "m", priors))
    assert [sorted(reports[kind].closed_form.full.free) for kind in ("marginal", "prior")] == [["y"], ["m"]]


def test_a_log_likelihood_is_refused():
    with pytest.raises(InputError, match="not its logarithm"):
        derive(Model("-(y - x)**2/2", "x", {"x": "Normal(mean=0, variance=1)"}))


def test_what_sympy_assumed_of_a_parameter_must_hold():
    x = sympy.Symbol("x", positive=True)
    with pytest.raises(InputError, match="x > 0 restricts a parameter"):
        derive(Model(sympy.exp(-abs(x)), x, {x: "Normal(mean=0, variance=1)"}))


def test_data_that_cannot_occur_are_refused():
    with pytest.raises(InputError, match="cannot come from any data"):
        evaluate("normal-gamma", n=1, xbar=1, ss=70, mu0=0, tau0=2, alpha0=1, beta0=1)


def model_file(tmp_path, likelihood, tables=""):
    path = tmp_path / "mine.toml"
    path.write_text(f'likelihood = "{likelihood}"\ninterest = "x"\n[prior]\nx = "Normal(mean=0, variance=1)"\n{tables}')
    return path


def test_definitions_are_exact_and_come_in_any_order(tmp_path):
    digits = "0.12345678901234567890123456789"
    path = model_file(tmp_path, "exp(a)", f'[define]\na = "k*c"\nk = "x"\nc = {digits}\n[default]\nx = "1 - 1"')
    assert_close(evaluate(load_model(path), digits=30).log_rb, -(mp.mpf(digits) ** 2) / 2, 29)


def test_an_integral_is_a_reference(tmp_path):
    name = f"{model_file(tmp_path, '1/(1 + (y - x)**2)')}:rb"

    def rb(x, y):
        return 1 / (1 + (y - x) ** 2) / mp.quad(lambda t: mp.npdf(t) / (1 + (y - t) ** 2), [-15, -3, 0, 3, 15])

    assert_close(formula(name)(25, x=1, y=2), rb(1, 2))
    x, y, value, _ = table(name, points=1, ranges={"x": (0, 1), "y": (1, 2)}).splitlines()[1].split(",")
    assert_close(value, rb(mp.mpf(float(x)), mp.mpf(float(y))), 16)
    assert check(lambda a: 1 / a, "Integral(exp(-a*t), (t, 0, oo))", given=["a > 0"], points=10).passed


def test_a_reference_has_one_name_everywhere():
    values = {"n": 3, "successes": 1, "alpha0": 1, "beta0": 1, "theta": "1/2"}
    assert formula("beta-binomial.rb")(**values) == 1.5 and formula("binomial.two-sided")(**values) == pytest.approx(
        2 / 3
    )
    assert [report.id for report in verify("beta-binomial.rb")] == ["beta-binomial.rb"]
    assert formula("jzs-t.two-sided")(t=2, n=20, scale=1) < formula("jzs-t.greater")(t=2, n=20, scale=1)
