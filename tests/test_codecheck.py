import csv
import io
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from fractions import Fraction

import mpmath
import pytest
from conftest import DATA, assert_close, assert_refused, mp, rows, run

import symevidence as se
from symevidence.codecheck import subject
from symevidence.codecheck.references import reference_for
from symevidence.numeric.digits import as_mpf

FAULTS = DATA / "faults.py"
FUNCTIONS = re.findall(r"^def ((?:good|plain|rb|bf)_\w+)", FAULTS.read_text(), re.MULTILINE)
HINTS = {
    "bf_inverted": "reciprocal",
    "rb_returns_bf": "BF where RB",
    "rb_rate_as_scale": "1/beta0",
    "bf_tau_not_squared": "root of tau0",
}


def reference(id, **point):
    return mp.mpf(as_mpf(reference_for(id).truth({name: Fraction(value) for name, value in point.items()})))


def table_rows(against, **options):
    return list(csv.DictReader(io.StringIO(se.table(against, **options))))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_fault_is_found_and_right_code_passes(name):
    against = "normal-gamma.rb" if "rb" in name.split("_") else "normal-gamma.bf"
    result = se.check(f"{FAULTS}:{name}", against, seed=FUNCTIONS.index(name))
    assert result.passed == name.startswith(("good", "plain"))
    assert HINTS.get(name, "") in "".join(result.hints)


def test_careful_code_passes_over_the_whole_float_range_and_plain_code_does_not():
    assert se.check(f"{FAULTS}:good_bf", "normal-gamma.bf", full_range=True).passed
    assert not se.check(f"{FAULTS}:plain_bf", "normal-gamma.bf", full_range=True, points=100).passed


@pytest.mark.parametrize("row", rows("default_tests.jsonl"), ids=lambda row: row["reference"])
def test_default_tests(row):
    assert_close(reference(row["reference"], **row["inputs"]), row["bf10"], 15)


@pytest.mark.parametrize(
    ("test", "point"),
    [
        ("jzs-t", {"t": -2, "n": 9, "n2": 14, "scale": 1}),
        ("jzs-t", {"t": 3, "n": 10**8, "scale": 1}),
        ("pearson", {"r": "-0.3", "n": 500}),
    ],
)
def test_the_one_sided_values_average_to_the_two_sided_one(test, point):
    greater, less, both = (reference(f"{test}.{side}", **point) for side in ("greater", "less", "two-sided"))
    assert_close((greater + less) / 2, both, 15)


def test_a_one_sided_two_sample_value_against_the_noncentral_density():
    t, df, size = -2, 21, mp.mpf(9 * 14) / 23

    def ratio(delta):  # of the noncentral to the central density, in closed form
        shift = delta * mp.sqrt(size)
        z = t * shift / mp.sqrt(df + t * t)
        return mp.exp(z * z / 4 - shift**2 / 2) * mp.pcfd(-df - 1, -z) / mp.pcfd(-df - 1, 0)

    with mp.workdps(25):
        expected = mp.quad(lambda delta: ratio(delta) * 2 / (mp.pi * (1 + delta**2)), [0, 0.25, 1, 3, 8])
    assert_close(reference("jzs-t.greater", t=t, n=9, n2=14, scale=1), expected, 15)


def test_the_binomial_test_is_the_reciprocal():
    assert_close(
        reference("binomial.two-sided", n=10, successes=0, alpha0=1, beta0=1, theta="1/2"), mp.mpf(1024) / 11, 15
    )


def test_lambdas_names_logs_and_ranges():
    se.assert_matches(
        lambda lo, hi: (math.log(lo) + math.log(hi)) / 2,
        "odds.geometric-mean",
        names={"lo": "lower", "hi": "upper"},
        ranges={"kappa": 1},
        log=True,
    )
    se.assert_matches(lambda x: math.log(1 + x), "log(1 + x)", given=["x > 0"], ranges={"x": (0.01, 100)})
    with pytest.raises(AssertionError, match="lost digits"):
        se.assert_matches(lambda x: math.log(1 + x), "log(1 + x)", given=["x > 0"], rtol=1e-12)
    assert mpmath.mp.dps == 15


def test_the_regression_test_fails_as_pasted():
    def square(x):
        return x * x + (x > 100)

    result = se.check(square, "x**2")
    assert 100 < result.failures[0].point["x"] <= 1000
    exec(result.regression_test, namespace := {"square": square})
    with pytest.raises(AssertionError):
        namespace["test_square_matches_reference"]()
    assert len(se.plot(result).axes) == 1


@pytest.mark.parametrize(
    ("misbehave", "kind"),
    [
        (lambda: 1 / 0, "exception"),
        (lambda: time.sleep(999), "hang"),
        (sys.exit, "exit"),
        (lambda: os._exit(3), "exit"),
        (lambda: "1", "not a number"),
        (lambda: None, "not a number"),
        (lambda: math.nan, "nan"),
    ],
)
def test_misbehaviour_is_a_reported_failure(misbehave, kind, monkeypatch):
    monkeypatch.setattr(subject, "CALL_SECONDS", 1.0)
    result = se.check(lambda x: misbehave() if x > 50 else x, "x")
    assert [failure.kind for failure in result.failures] == [kind] and result.failures[0].point["x"] > 50
    assert json.loads(json.dumps(result.to_json(), allow_nan=False))["passed"] is False


def test_a_run_that_skips_most_points_does_not_pass():
    result = se.check(lambda x: math.sqrt(x - 1000), "sqrt(x - 1000)")
    assert not result.failures and result.skipped > result.points / 2 and not result.passed
    with pytest.raises(se.InputError, match="nothing to draw"):
        se.plot(se.check(lambda x: x, "sqrt(-1 - x**2)", points=20))


def test_a_results_file_is_graded(tmp_path):
    cases = table_rows("odds.geometric-mean", points=50)
    assert len(cases) == 50 and all(float(case["lower"]) == float(f"{float(case['lower']):.15g}") for case in cases)
    lines = [
        ";".join(case[name] for name in ("lower", "upper", "kappa", "reference")).replace(".", ",") for case in cases
    ]
    (path := tmp_path / "results.csv").write_text("\n".join(["Lower;Upper;Kappa;Value", *lines]))
    assert se.check(path, "odds.geometric-mean").passed
    path.write_text("lower,upper,kappa,value\n1,4,1,NA\n1,4,1,Inf\n1,4,1,2.1\n1,4,1,2\n")
    assert [failure.kind for failure in se.check(path, "odds.geometric-mean").failures] == [
        "nan",
        "overflow",
        "lost digits",
    ]
    path.write_text("lower,upper,value\n1,4,2\n")
    assert_refused(run("check", path, "--against", "odds.geometric-mean"), "no column 'kappa'")


@pytest.mark.parametrize(
    ("ranges", "count"),
    [
        ({"x": "1/3", "y": "0.7071067811865476"}, 1),
        ({"x": "1/3"}, 20),
        ({"x": ("1", "1.000000000000001"), "y": 1}, 6),
        ({"x": ("0.33333333333333", "1/3"), "y": "1/3"}, 20),
    ],
)
def test_a_fixed_value_or_a_narrow_range_gives_rows_that_pass(tmp_path, ranges, count):
    cases = table_rows("x - y", ranges=ranges, points=20)
    assert len(cases) == count
    for case in cases:
        assert_close(case["reference"], mp.mpf(float(case["x"])) - float(case["y"]), 16)
    (path := tmp_path / "cases.csv").write_text(se.table("x - y", ranges=ranges, points=20))
    assert se.check(path, "x - y", names={"reference": "value"}).passed


def test_fixed_values_leave_the_search_its_points():
    result = se.check(lambda x: x, "x + a - b + c - d", ranges=dict.fromkeys("abcd", "1/3"), points=100)
    assert result.passed and result.points >= 80


def test_the_logarithm_in_a_table_is_right_near_1():
    assert_close(table_rows("1 + x", ranges={"x": "1e-60"})[0]["log_reference"], mp.mpf(1e-60), 16)


def test_a_range_that_float64_cannot_hold_is_refused():
    with pytest.raises(se.InputError, match="outside float64"):
        se.table("x", ranges={"x": "1e-400"})


def test_inputs_rounded_to_15_digits_raise_no_false_alarm(tmp_path):
    x, y = 1e8 + 1 / 3, 1e8
    (path := tmp_path / "results.csv").write_text(f"x,y,value\n{x:.15g},{y:.15g},{x - y:.15g}\n")
    assert se.check(path, "x - y").passed


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("write", ["write.csv", "write.csv2"])
def test_a_round_trip_through_r(tmp_path, write):
    (tmp_path / "cases.csv").write_text(se.table("normal-gamma.rb", points=300))
    script = f'cases <- read.csv("cases.csv"); cases$value <- cases$reference; {write}(cases, "results.csv")'
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    assert se.check(tmp_path / "results.csv", "normal-gamma.rb").passed


@pytest.mark.parametrize(
    ("target", "against", "words"),
    [
        ("absent.py:f", "x", "absent.py"),
        ("no_such_module:f", "x", "no_such_module"),
        (f"{FAULTS}:good_r", "x", "'good_rb'"),
        (f"{FAULTS}:good_rb", "normal-gamma.rbb", "'normal-gamma.rb'"),
        (f"{FAULTS}:good_rb", "rb.symmetry", "has no formula"),
        (f"{FAULTS}:good_rb", "x", "'n'"),
    ],
)
def test_a_bad_target_or_reference_is_refused(target, against, words):
    with pytest.raises(se.InputError, match=re.escape(words)):
        se.check(target, against)
