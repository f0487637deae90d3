"""Eliciting a prior, its bias, and its conflict with the data. SciPy and simulation give the expected values."""

import numpy as np
import pytest
from conftest import assert_close, rows
from scipy import integrate, optimize, special, stats

from symevidence import InputError, Model, bias, elicit, evaluate, formula, plot

ROWS = [row for name in ("studies", "studies-fresh") for row in rows(f"{name}.jsonl") if row["kind"] != "model"]
NORMAL_GAMMA = {"mu0": 1, "tau0": 2, "alpha0": 3, "beta0": 4}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_bias_and_conflict_to_7_digits(row):
    model, *words = row["args"].split()
    values = dict(word.split("=") for word in words if "=" in word)
    options = {key[2:]: value for key, value in zip(words, words[1:], strict=False) if key.startswith("--")}
    found = (bias if row["kind"] == "bias" else evaluate)(model, values, **options).to_json()
    assert not found["uncertified"]
    for name in row.keys() & {"against", "in_favour", "n", "conflict"}:
        assert_close(found[name], row[name], 7)


def test_the_numbers_agree_with_the_catalogue_where_the_worst_truth_lies_further_out():
    values = {"n": 4, "sigma": 2, "mu0": 0, "tau0": 1, "mu": 3}
    found, worst = bias("location-normal", values, delta=1), formula("location-normal.worst-delta")
    assert (delta := worst(**{name: values[name] for name in worst.names})) == 3
    expected = [
        formula("location-normal.bias-against")(**values),
        formula("location-normal.bias-in-favour")(**values, delta=int(delta)),
    ]
    assert_close([found.against, found.in_favour], expected, 14)
    assert len(plot(found).axes[0].lines[0].get_xdata()) == 10


def test_the_bias_with_an_unknown_variance_agrees_with_simulation():
    found, draw, count = bias("normal-gamma", NORMAL_GAMMA, n=6, mu=2, delta=2), np.random.default_rng(0), 400_000

    def favouring(mu):
        t = draw.gamma(3.5, 1 / (4 + (mu - 1) ** 2 / 8), count)
        xbar, ss = draw.normal(mu, (6 * t) ** -0.5), draw.chisquare(5, count) / t
        scale = np.sqrt((4 + ss / 2 + 3 * (xbar - 1) ** 2 / 25) * 4 / 25 / 6)
        return np.mean(stats.t.pdf(2, 12, (1 + 24 * xbar) / 25, scale) > stats.t.pdf(2, 6, 1, np.sqrt(16 / 3)))

    expected = [1 - favouring(2), max(map(favouring, (0, 4, 5)))]
    assert [float(found.against), float(found.in_favour)] == pytest.approx(expected, abs=0.002)


def test_the_bias_for_two_proportions_agrees_with_enumeration():
    found = bias("two-proportions", n_x=4, n_y=5, alpha0=1, beta0=1, interest="difference", delta="0.4")
    x, y = np.indices((5, 6))

    def chances(d):
        joint = integrate.quad_vec(lambda p: stats.binom.pmf(x, 4, p) * stats.binom.pmf(y, 5, p + d), 0, 1 - d)
        return joint[0] / (1 - d)

    favours = chances(0) * 30 > 1
    expected = [chances(0)[~favours].sum(), chances(0.4)[favours].sum()]
    assert [float(found.against), float(found.in_favour)] == pytest.approx(expected, abs=1e-6)


def test_conflict_checks_the_precision_and_then_the_mean():
    result = evaluate("normal-gamma", NORMAL_GAMMA, n=8, xbar=19, ss=30)
    spread = stats.f(7, 6, scale=7 * 4 / 3)
    other = optimize.brentq(lambda s: spread.pdf(s) - spread.pdf(30), 1e-9, 4)
    mean = 2 * stats.t.sf(18 / np.sqrt((4 + 1 / 8) * 38 / 13), 13)
    assert_close(list(result.conflict.values()), [spread.cdf(other) + spread.sf(30), mean], 10)
    assert [note for note in result.notes if "conflict" in note and "prior of mu" in note] == result.notes
    assert evaluate("normal-gamma", NORMAL_GAMMA, n=1, xbar=2, ss=0).conflict["t"] is None


def test_the_biases_use_the_size_of_each_sample():
    laws, statistic = dict.fromkeys("xy", "Poisson(rate=r)"), "sum_x + sum_y ~ Poisson(rate=(n_x + n_y)*r)"
    model = Model(sample=laws, prior={"r": "Gamma(shape=3, rate=1)"}, interest="r", sufficient={"r": statistic})
    pooled = bias("gamma-poisson", n=10, alpha0=3, beta0=1, rate=2, delta=0.5)
    assert_close(bias(model, n_x=1, n_y=9, r=2, delta=0.5).in_favour, pooled.in_favour, 14)


def test_the_most_probable_statistic_is_in_no_conflict():
    assert evaluate("location-normal", n=2, xbar="sqrt(4)", sigma=1, mu0=2, tau0=1, mu=2).conflict == 1
    result = evaluate("beta-binomial", n=10, successes=9, alpha0=2, beta0=0.3, theta=0.5)
    assert_close(result.conflict, stats.betabinom.cdf(9, 10, 2, 0.3), 12)


def test_conflict_for_a_large_count_is_marked():
    result, k = evaluate("beta-binomial", n=10**5, successes=60_000, alpha0=3, beta0=5, theta=0.6), np.arange(10**5 + 1)
    masses = np.exp(special.betaln(k + 3, 10**5 - k + 5) - special.betaln(k + 1, 10**5 - k + 1))
    assert_close(result.conflict, masses[masses <= masses[60_000]].sum() / masses.sum(), 7)
    assert list(result.uncertified) == ["conflict"]


def test_a_statistic_with_the_wrong_law_is_refused():
    model = Model(
        sample={"x": "Poisson(rate=r)"},
        prior={"r": "Exponential(rate=1)"},
        interest="r",
        sufficient={"r": "sum_x ~ Poisson(rate=r)"},
    )
    with pytest.raises(InputError, match="could not be shown to give the likelihood"):
        evaluate(model, r=1, data=[1, 2])


@pytest.mark.parametrize(
    ("model", "name", "ends", "law"),
    [
        ("location-normal", "mu", (1000.1, 1000.4), lambda v: stats.norm(v["mu0"], v["tau0"])),
        ("beta-binomial", "theta", (0.01, 0.3), lambda v: stats.beta(v["alpha0"], v["beta0"])),
        ("beta-binomial", "theta", (0.7, 1), lambda v: stats.beta(v["alpha0"], 1)),
        ("gamma-poisson", "rate", (2, 50), lambda v: stats.gamma(v["alpha0"], scale=1 / v["beta0"])),
    ],
)
def test_an_elicited_prior_holds_its_interval(model, name, ends, law):
    below, above = law({k: float(v) for k, v in elicit(model, {name: ends}, certainty=0.9).values.items()}).cdf(ends)
    assert [below, 1 - above] == pytest.approx([0.1, 0] if ends[1] == 1 else [0.05, 0.05], abs=1e-5)


def test_a_mean_and_a_standard_deviation_are_elicited_together():
    v = {name: float(value) for name, value in elicit("normal-gamma", mu=(2, 10), sd=(1, 3)).values.items()}
    mean = stats.t(2 * v["alpha0"], v["mu0"], v["tau0"] * np.sqrt(v["beta0"] / v["alpha0"]))
    found = [*mean.cdf([2, 10]), *stats.gamma(v["alpha0"], scale=1 / v["beta0"]).cdf([1 / 9, 1])]
    assert found == pytest.approx([0.005, 0.995] * 2, abs=1e-6)


@pytest.mark.parametrize(
    ("call", "model", "values", "words"),
    [
        (elicit, "normal-gamma", {"mu": (0, 1)}, "interval for t or sd"),
        (elicit, "beta-binomial", {"theta": (10, 60)}, "between 0 and 1"),
        (elicit, "beta-binomial", {"thetta": (0, 0.5)}, "Did you mean 'theta'"),
        (elicit, "beta-binomial", {"theta": (0.1, 0.5), "certainty": 95}, "certainty"),
        (bias, "beta-binomial", {"alpha0": 1, "beta0": 1, "theta": 0.5, "delta": 0.1}, "size"),
        (
            bias,
            "beta-binomial",
            {"n": 5, "successes": 2, "alpha0": 1, "beta0": 1, "theta": 0.5, "delta": 0.1},
            "before",
        ),
        (bias, "beta-binomial", {"n": 5, "alpha0": 1, "beta0": 1, "theta": 0.5, "delta": 0.6}, "No value of theta"),
    ],
)
def test_bad_input_is_refused(call, model, values, words):
    with pytest.raises(InputError, match=words):
        call(model, **values)
