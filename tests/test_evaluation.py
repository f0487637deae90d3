import json

import mpmath
import pytest
from conftest import assert_close, assert_refused, mp, rows, run

from symevidence import combine, evaluate, plot

PRIOR = {"mu0": 0, "tau0": 1, "alpha0": 2, "beta0": 2}
SLEEP = next(row for row in rows("evidence.jsonl") if row["id"] == "ng-sleep")


@pytest.mark.parametrize("row", rows("evidence.jsonl"), ids=lambda row: row["id"])
def test_the_whole_analysis_to_25_digits(row):
    result, log_rb = evaluate(row["model"], row["inputs"], digits=28), mp.mpf(row["expected"]["log_rb"])
    for name in row["expected"].keys() - {"marginal"}:
        assert_close(result.to_json()[name], row["expected"][name])
    assert result.evidence == ("for" if log_rb > 0 else "against" if log_rb < 0 else "neither")
    assert not result.uncertified


def test_a_gamma_region_of_a_normal_mean():
    result = evaluate("location-normal", n=4, xbar=1, sigma=2, mu0=0, tau0=1, mu=0, content="0.8", digits=25)
    ((low, high),) = [map(mp.mpf, interval) for interval in result.gamma_region]
    assert_close([low + high, mp.ncdf(high, 0.5, mp.sqrt(0.5)) - mp.ncdf(low, 0.5, mp.sqrt(0.5))], [2, "0.8"], 23)


@pytest.mark.parametrize(
    ("model", "values", "log_density"),
    [
        (
            "beta-binomial",
            {"n": 10**9, "successes": 500_010_000, "theta": "1/2"},
            lambda x: 500_010_000 * mp.log(x) + 499_990_000 * mp.log(1 - x),
        ),
        (
            "gamma-poisson",
            {"n": 10**9 - 1, "total": 500_010_000, "rate": "1/2"},
            lambda x: 500_010_000 * mp.log(x) - 10**9 * x,
        ),
    ],
)
def test_a_billion_observations(model, values, log_density):
    result = evaluate(model, values, alpha0=1, beta0=1, digits=20)
    density, centre = lambda x: mp.exp(log_density(x) - log_density(mp.mpf(0.5))), mp.mpf("0.50001")  # noqa: E731
    ((low, high),) = [map(mp.mpf, interval) for interval in result.plausible_region]
    whole = mp.quad(density, mp.linspace(centre - 4e-4, centre + 4e-4, 17))
    assert_close(result.plausible_content, mp.quad(density, mp.linspace(low, high, 9)) / whole, 17)


def test_python_gets_mpmath_numbers_and_keeps_its_precision():
    result = evaluate("normal-gamma", PRIOR, data=[float(x) for x in SLEEP["data"]], digits=30)
    assert mpmath.mp.dps == 15 and isinstance(result.rb, mpmath.mpf) and result.data_count == 10
    assert_close(result.rb, SLEEP["expected"]["rb"], 28)


def test_the_command_reads_data_and_draws(tmp_path):
    (tmp_path / "sleep.txt").write_text("\n".join(SLEEP["data"]))
    done = run(
        "eval",
        "normal-gamma",
        *(f"{k}={v}" for k, v in PRIOR.items()),
        "--data",
        "sleep.txt",
        "--plot",
        "rb.png",
        "--json",
        cwd=tmp_path,
    )
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["values_used"], answer["rb"]) == (0, 10, "0.00962934362402342")
    assert (tmp_path / "rb.png").read_bytes().startswith(b"\x89PNG")


def test_the_pictures_show_the_region_and_the_minimum():
    densities, ratios = plot(evaluate("normal-gamma", n=2, xbar=1, ss=70, mu0=0, tau0=2, alpha0=1, beta0=1)).axes
    assert len(ratios.patches) == 2 and 2.1 < max(ratios.lines[0].get_ydata()) < 2.3
    worst = plot(combine("odds", [1, 9])).axes[0].lines[0]
    assert worst.get_xdata()[worst.get_ydata().argmin()] == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("theta=1", "theta < 1"),
        ("successes=11", "successes <= n"),
        ("n=2.5", "integer(n)"),
        ("alpha=1", "'alpha0'"),
        ("beta0=1,5", "point"),
        ("theta", "NAME=VALUE"),
    ],
)
def test_a_bad_value_is_refused(change, words):
    values = {"n": "n=10", "successes": "successes=2", "alpha0": "alpha0=1", "beta0": "beta0=1", "theta": "theta=1/2"}
    assert_refused(run("eval", "beta-binomial", *(values | {change.partition("=")[0]: change}).values()), words)
