import json
from fractions import Fraction

import mpmath
import pytest
from conftest import assert_close, assert_refused, mp, rows, run

from symevidence import InputError, combine, evaluate, plot
from symevidence.numeric.data import sample, statistics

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


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1.5\n-2\n0.25\n", None),
        ("1.5, -2, 0.25", None),
        ("1.5 -2 .25", None),
        ("x\n1.5\n  \n-2\n0.25\n", None),
        ("\ufeffx\r\n1.5\r\n-2\r\n2.5E-01\r\n\r\n", None),
        ("x\n1,5\n-2\n0,25\n", None),
        ('"","x"\n"1",1.5\n"2",-2\n"3",0.25\n', None),
        ('"";"x"\n"1";1,5\n"2";-2\n"3";0,25\n', None),
        ('"x"\n"1" 1.5\n"2" -2\n"3" 0.25\n', "x"),
        ("Trial of 2026,\n\nid,Extra Sleep\n1,1.5\n,\n2,-2\n3,0.25\n", "extra sleep"),
        ("sep=;\nname;x\nAnn, B;1,5\nCy;-2\nDi;0,25\n", None),
        ("group\tx\na\t 1.5\nb\t−2\nc\t0.25\n", "X"),
    ],
)
def test_a_data_file_as_people_save_it(tmp_path, text, column):
    (path := tmp_path / "data.csv").write_bytes(text.encode())
    found = statistics(sample(path, column), {"n": "count", "total": "sum", "squares": "sum of squares"})
    assert found == {"n": 3, "total": Fraction(-1, 4), "squares": Fraction(101, 16)}


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        (b"x\n1\nNA\n3\n", None, "row 3.*missing"),
        (b"NA\n1\n2\n", None, "row 1.*missing"),
        (b"id,x\n1,1\n2,\n3,3\n", "x", "row 3.*missing"),
        (b"x\nabc\n1\n2\n", None, "row 2.*not a number"),
        (b"x\n1\nInf\n", None, "row 3.*not a number"),
        (b'x\n"1,234"\n"5,678"\n', None, "decimals or thousands"),
        (b"1,5\n2,5\n", None, "no header"),
        (b"a,b\n1,2\n3,4\n", None, "--column"),
        (b"id,x\na,1\nb,2\nTotal,3\n", "x", "row 4.*summary"),
        (b"id,y\n1,yes\n2,no\n", None, "--column"),
        (b"age,gain\n31,1.2%\n27,0.4%\n", None, "--column"),
        (b"a,b\n1,2\n3,4\n", "c", "no column 'c'"),
        (b"a,b\n1,2,5\n3,4,5\n", "b", "3 cells"),
        ("x\n1\n".encode("utf-16"), None, "UTF-8"),
        (b"", None, "no numbers"),
    ],
)
def test_a_doubtful_data_file_is_refused(tmp_path, content, column, words):
    (path := tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(InputError, match=words):
        sample(path, column)


def test_data_must_suit_the_model():
    with pytest.raises(InputError, match="index 1: 2 is not 0 or 1"):
        evaluate("beta-binomial", alpha0=1, beta0=1, theta="1/2", data=[1, 2])
    with pytest.raises(InputError, match="index 1"):
        evaluate("normal-gamma", PRIOR, data=[1.0, float("nan")])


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
