"""What `check` finds unasked, what it excuses, and the languages that it calls."""

import json
import math
import subprocess
import sys

import pytest
from conftest import assert_refused, run

import symevidence as se
from symevidence.codecheck.inputs import Inputs
from symevidence.codecheck.references import reference_for


def cauchy(x):
    return math.log(p) if (p := 0.5 + math.atan(x) / math.pi) > 0 else -math.inf


def careful_cauchy(x):
    return math.log(math.atan2(1, -x) / math.pi) if x < 0 else math.log1p(-math.atan2(1, x) / math.pi)


def kinds(result):
    return {failure.kind for failure in result.failures}


@pytest.mark.parametrize(
    ("formula", "given", "plain", "careful"),
    [
        ("log(1 + x)", ["x > -1"], lambda x: math.log(1 + x), lambda x: math.log1p(x)),
        ("1 - exp(-x)", [], lambda x: 1 - math.exp(-x), lambda x: -math.expm1(-x)),
        ("log(1/2 + atan(x)/pi)", [], cauchy, careful_cauchy),
    ],
)
def test_plain_code_fails_by_default_and_careful_code_passes(formula, given, plain, careful):
    failed, passed = (se.check(function, formula, given=given, points=600) for function in (plain, careful))
    assert failed.failures and "wrong formula" not in kinds(failed)
    assert passed and passed.ranges["x"]["least_size"] < 1e-100 and "x was tried" in repr(passed)


def test_a_large_shape_is_tried_at_its_mode():
    formula, given = "(a - 1)*log(x) - x - loggamma(a)", ["a > 0", "x > 0"]
    result = se.check(lambda a, x: (a - 1) * math.log(x) - x - math.lgamma(a), formula, given=given)
    assert "lost digits" in kinds(result)


def test_conditioning_and_a_true_overflow_are_no_faults():
    near_a_root = se.check(lambda x: x * x - 2, "x**2 - 2")
    assert near_a_root and near_a_root.excused and near_a_root.max_relative_error <= 1e-9
    assert se.check(lambda x: math.exp(x), "exp(x)", points=400)


def test_a_jump_excuses_nothing():
    assert not se.check(lambda x: 3.0 if x < 1 else 4.0, "Piecewise((3, x <= 1), (4, True))", points=400)


def test_a_wrong_formula_is_told_from_lost_digits():
    assert kinds(se.check(lambda x: x / (1.01 + x), "x/(1 + x)", given=["x > 0"], points=400)) == {"wrong formula"}


def test_a_run_that_tests_nothing_says_so():
    result = se.check(lambda x: x, "sqrt(-1 - x**2)", points=100)
    assert result.exit_status == 3 and repr(result).startswith("Not tested")


def test_a_parameter_is_mapped_by_a_formula():
    options = {"given": ["integer(a)", "integer(b)", "a >= 1", "b >= 1"], "points": 200}
    assert se.check(lambda n: len(range(n)) ** 2, "(a + b)**2", names={"n": "a + b"}, **options)
    assert not se.check(lambda n: n**2, "(a + b)**2", names={"n": "a - b"}, **options)
    with pytest.raises(se.InputError, match="'c' is not an input"):
        se.check(lambda n: n, "a + b", names={"n": "a + c"})


SOURCES = {
    "f.py": "import math\ndef plain(x): return math.log(1 + x)\n",
    "f.R": "plain <- function(x, unused = 1) { cat('noise'); log(1 + x) }\n",
    "f.c": "#include <math.h>\nstatic double plain(const double x) { return log(1 + x); }\nint main() { return 0; }\n",
}
RUNNERS = {
    "f.py": f"{sys.executable} -c \"import runpy; runpy.run_path('t.py')['test_plain_matches_reference']()\"",
    "f.R": "Rscript t.R",
    "f.c": "cc t.c -o t -lm && ./t",
}


@pytest.mark.parametrize("name", SOURCES)
def test_the_regression_test_fails_and_then_passes_on_the_code_that_is_offered(tmp_path, name):
    (path := tmp_path / name).write_text(SOURCES[name])
    done = run("check", f"{name}:plain", "--against", "log(1 + x)", "--given", "x > -1", "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    path.with_stem("t").write_text(report["regression_test"] + "\n")
    before = subprocess.run(RUNNERS[name], shell=True, cwd=tmp_path, capture_output=True, check=False)
    path.write_text(report["accurate_code"].replace(" f(", " plain(").replace("f <- ", "plain <- "))
    after = subprocess.run(RUNNERS[name], shell=True, cwd=tmp_path, capture_output=True, check=False)
    assert (done.returncode, bool(before.returncode), after.returncode) == (1, True, 0), after.stderr


def test_foreign_code_that_cannot_be_called_is_refused(tmp_path):
    (tmp_path / "f.c").write_text("double f(double *x) { return *x; }")
    assert_refused(run("check", "f.c:f", "--against", "x", cwd=tmp_path), "plain number")
    (tmp_path / "f.R").write_text("plain <- function(x) x")
    with pytest.raises(se.InputError, match="plain"):
        se.check(f"{tmp_path / 'f.R'}:plan", "x")


def test_means_are_shifted_while_their_difference_is_not():
    reference = reference_for("(x - y)**2 + (d - h)**2")
    points = Inputs(reference, reference.names, {}, False, 1).draw(500)
    assert sum(0 < max(abs(p["x"] - p["y"]), abs(p["d"]), abs(p["h"])) < abs(p["x"]) / 1e3 for p in points) > 10
