"""Proofs that show their working."""

import re

import pytest
from conftest import DATA, assert_refused, run
from test_latex import compiled, needs_tex

import symevidence as se
from symevidence.derivation.gate import Gate
from symevidence.explaining.desk import Desk, NoWorking
from symevidence.syntax.events import MEASURES
from symevidence.syntax.parser import parse

GAUSSIAN = "Integral(exp(-x**2 + 2*m*x), (x, -oo, oo)) == sqrt(pi)*exp(m**2)"
WORKED = [
    (GAUSSIAN, [], ["complete the square", "normal kernel with mean `m`"]),
    ("Integral(x**a*exp(-x)*exp(-b*x), (x, 0, oo)) == gamma(a + 1)/(b + 1)**(a + 1)", ["a > 0", "b > 0"], ["gamma"]),
    ("Integral(t**a*(1 - t)**2, (t, 0, 1)) == 2*gamma(a + 1)/gamma(a + 4)", ["a > 0"], []),
    ("x*log(x) >= -exp(-1)", ["x > 0"], []),
]


@pytest.mark.parametrize(("claim", "given", "words"), WORKED)
def test_each_line_of_the_working_is_a_theorem(claim, given, words):
    report = se.explain(claim, given)
    reasons = " ".join(line.reason for line in report.steps)
    assert reasons.strip() and all(word in reasons for word in words), reasons
    for line in report.steps:
        conditions = [repr(condition) for block in line.blocks for condition in block.conditions]
        assert se.prove(repr(line.statement.shown), [*given, *conditions]).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Integral(sin(x)/(1 + cos(x)**2), (x, 0, pi)) == pi/2", "`-atan(cos(x))`"),
        ("Integral(-3*cos(x), (x, 0, 1)) == -3*sin(1)", "`-3*sin(x)`"),
    ],
)
def test_an_antiderivative_is_of_the_integrand_in_view(claim, words):
    assert se.explain(claim).steps[-1].reason == f"an antiderivative is {words}"


def test_a_series_that_becomes_an_integral_says_so():
    assert "as an integral" in se.explain("Sum(zeta(k) - 1, (k, 2, oo)) == 1", timeout=60).steps[0].reason


def test_a_false_line_cannot_be_written():
    report = se.explain("exp(x) >= 1 + x")
    desk = Desk(Gate(report), (), (), {})
    assert desk.line(parse("exp(x) > 0")).verdict == "proved"
    with pytest.raises(NoWorking):
        desk.line(parse("exp(x) > 1"))


def test_a_false_claim_gets_no_working():
    done = run("prove", GAUSSIAN.replace("exp(m**2)", "exp(m)"), "--explain")
    assert done.returncode == 1 and "refuted" in done.stdout and "Steps" not in done.stdout
    assert_refused(run("prove", "--file", DATA / "fresh.jsonl", "--explain"), "--explain")


@pytest.mark.parametrize("measure", MEASURES)
def test_the_printed_definitions_of_rb_and_bf_are_the_kernels(measure):
    assert se.prove(f"{measure} == {MEASURES[measure]}", ["P(A & C) > 0", "P(~A & C) > 0"]).verdict == "proved"


@pytest.fixture(scope="module")
def new_results():
    return se.with_working(se.reports_of(DATA / "new_results.py"))


@needs_tex
@pytest.mark.xdist_group("new results")
def test_new_results_read_as_a_person_writes(new_results, tmp_path):
    source = se.latex(*new_results)
    assert "symevidence: scaled" not in compiled(tmp_path, source)
    for words in ("of a $p$-value", r"-e p \log p", r"arg\,max", "gamma kernel", r"\eqref", r"\frac{dB}{d\xi}"):
        assert words in source
    assert not re.search(r"e\^\{1\}|real function|general case", source)
    assert r"\begin{proof}" not in se.latex(*new_results, detail="none")


@pytest.mark.xdist_group("new results")
def test_audit_reads_the_latex_back_and_finds_a_changed_sign(new_results, tmp_path):
    lines = se.latex(new_results[1]).splitlines()
    (paper := tmp_path / "paper.tex").write_text("\n".join(lines))
    counts = se.audit(paper).counts
    assert counts["proved"] and not counts["refuted"] + counts["undefined"]
    place = next(place for place, line in enumerate(lines) if r"f'(\xi) = " in line)
    lines[place] = " - ".join(lines[place].rsplit(" + ", 1))
    paper.write_text("\n".join(lines))
    assert [step.line for step in se.audit(paper).steps if step.verdict == "refuted"] == [place + 1]
