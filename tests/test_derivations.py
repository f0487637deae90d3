"""A user's own file of derivations."""

import json
import textwrap

import pytest
import sympy
from conftest import run

from symevidence import result, verify
from symevidence.derivation import ledger

HEAD = "import os, time\nfrom symevidence import erratum, result\n"
GOOD = '''
@result("mine.good")
def good(d):
    """The mean is below the top."""
    d.given("0 < lower <= upper", "kappa > 0")
    d.let("best", d.formula("odds.geometric-mean"))
    return d.have("best <= upper")
'''


def checked(tmp_path, source, **options):
    path = tmp_path / "paper.py"
    path.write_text(HEAD + textwrap.dedent(source))
    return verify(path, **options)


def here(script):
    return result("mine")(script).cross_checked()


def test_a_file_builds_on_the_catalogue(tmp_path):
    (report,) = checked(tmp_path, GOOD)
    assert (report.verdict, report.depends_on, report.exit_status) == ("proved", ["odds.geometric-mean"], 0)


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ('@result("bad")\ndef bad(d):\n    return 1/0\n', "paper.py:5: ZeroDivisionError"),
        ('@result("bad")\ndef bad(d):\n    time.sleep(999)\n', "paper.py:5: still running"),
        ('@result("bad")\ndef bad(d):\n    os._exit(7)\n', "status 7"),
        ('@result("bad")\ndef bad(d):\n    return d.have("x +")\n', "paper.py:5: Syntax error at column 4"),
        ('@result("bad")\ndef bad(d):\n    return d.use("bad")\n', "rests on itself"),
        ('@result("bad")\ndef bad(d):\n    d.have("1 < 2")\n', "must return"),
        ('raise SystemExit("no")\n', "paper.py:3: SystemExit"),
        ("while True: pass\n", "paper.py:3: still running"),
        (
            '@result("ok")\ndef first(d):\n    return d.have("1 < 2")\n',
            "paper.py:6: the id 'ok' is already declared on line 3",
        ),
        ('@result("rb.bounds")\ndef bad(d):\n    return d.have("1 < 2")\n', "already declared in the catalogue"),
    ],
)
def test_trouble_in_a_file_is_located_and_the_rest_still_comes(tmp_path, trouble, words):
    reports = checked(
        tmp_path, trouble + '@result("ok")\ndef ok(d):\n    print("noise")\n    return d.have("2 > 1")\n', timeout=3
    )
    assert any(words in (report.problem or "") and report.exit_status for report in reports), reports
    assert (reports[-1].id, reports[-1].verdict) == ("ok", "proved")


def test_a_wrong_step_shows_its_line_its_sides_and_a_witness(tmp_path):
    path = tmp_path / "paper.py"
    path.write_text(
        HEAD + '@result("r")\ndef r(d):\n    print("noise")\n    return d.calc("(x + 1)**2").eq("x**2 + 1", "expand")\n'
    )
    done = run("verify", path)
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("paper.py:6", "(x + 1)**2", "x**2 + 1", "witness:  x = 1"))
    assert json.loads(run("verify", path, "--json").stdout)["results"][0]["verdict"] == "refuted"


def test_a_true_result_with_a_wrong_step_is_neither_proved_nor_refuted():
    report = here(lambda d: d.calc("(x + 1)**2").eq("x**2 + 1").eq("x**2 + 2*x + 1"))
    assert (report.verdict, report.exit_status) == ("unknown", 1)
    assert [step.verdict for step in report.steps] == ["refuted", "refuted"]


def test_an_unproved_step_is_never_turned_into_a_theorem():
    def script(d):
        d.function("f(x)")
        d.given("f(0) == 17")  # which no simple counterexample meets
        d.example(f="x -> 17 + x**2")
        with d.fix("x") as block:
            d.have("f(x) > 0")
        return d.have("f(1) > 0", using=[block])

    report = here(script)
    assert [report.verdict, *(step.verdict for step in report.steps)] == ["unknown"] * 3


def test_a_step_cannot_leave_its_block():
    def script(d):
        with d.case("x > 0"):
            return d.have("Abs(x) == x")

    assert "only inside its block" in here(script).problem


def test_contradictory_hypotheses_make_a_result_vacuous():
    assert here(lambda d: d.given("x > 1", "x < 1") and d.have("x == 7")).verdict == "vacuous"


def test_using_a_result_needs_its_hypotheses():
    report = here(lambda d: d.use("odds.worst-regret", lower=2, upper=1, kappa=1))
    assert report.verdict != "proved" and report.steps[0].verdict != "proved"


def test_instantiating_a_function_keeps_the_domain_of_its_argument():
    @result("general")
    def general(d):
        d.function("f(t)")
        d.given("f(1/x) > 0")
        d.example(f="t -> 1", x=1)
        return d.have("x != 0")

    assert general.checked()[0].verdict == "proved"
    assert here(lambda d: d.use(general, f="t -> 1", x=0)).verdict != "proved"


def test_steps_compute_their_right_side_from_sympy_input():
    t, rate = sympy.Symbol("t"), sympy.Symbol("rate", positive=True)
    report = here(lambda d: d.calc(sympy.Integral(t * sympy.exp(-rate * t), (t, 0, sympy.oo))).integrate())
    assert report.formula == sympy.Symbol("rate") ** -2 and report.to_json()["given"] == ["rate > 0"]
    assert here(lambda d: d.minimise("x - 3*log(x)", "x", where="x > 0")).formula == 3


def test_a_maximiser_is_proved_and_a_minimiser_does_not_pass_for_one():
    assert here(lambda d: d.maximise("p**3*(1 - p)", "p", where="0 < p < 1")).formula == sympy.Rational(3, 4)
    assert here(lambda d: d.maximise("(x - 1)**2", "x")).verdict == "refuted"


def test_a_divergent_integral_gets_no_value():
    report = here(lambda d: d.calc("Integral(1/x**2, (x, -1, 1))").integrate())
    assert (report.verdict, report.formula) == ("unknown", None)


def test_an_erratum_needs_a_true_witness(tmp_path):
    source = '@erratum("e{0}")\ndef e(d):\n    d.given("x > 0")\n    return d.refute("x**2 >= x", x="{0}")\n'
    reports = checked(tmp_path, "".join(map(source.format, ("0.5", "2", "-0.5"))))
    assert [(r.verdict, r.exit_status) for r in reports] == [("refuted", 0), ("unknown", 3), ("unknown", 3)]


def test_mpmath_would_catch_a_broken_kernel(monkeypatch):
    monkeypatch.setattr("symevidence.kernel.context.Context.holds", lambda *_: True)
    monkeypatch.setattr(ledger.Ledger, "examples", lambda *_: [{}])
    report = here(lambda d: d.have("log(4) == 3*log(2)"))
    assert report.verdict == "unknown" and "mpmath disagrees" in report.problem
