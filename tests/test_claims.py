import json

import pytest
import sympy
from conftest import rows

from symevidence import InputError, prove, prove_file
from symevidence.syntax.parser import parse
from symevidence.tactics.verdicts import judge

DECIDED = {True: {"proved"}, False: {"refuted", "undefined"}, "vacuous": {"vacuous"}}


@pytest.mark.parametrize(
    ("name", "step", "share"), [("claims.jsonl", 1, 120 / 138), ("tuning.jsonl", 5, 0.8), ("fresh.jsonl", 1, 0.8)]
)
def test_no_verdict_is_wrong_and_most_are_decided(name, step, share, tmp_path):
    (path := tmp_path / name).write_text("\n".join(map(json.dumps, chosen := rows(name)[::step])))
    answers = list(zip(chosen, prove_file(path, timeout=4), strict=True))
    decided = [(row, answer) for row, answer in answers if answer["verdict"] not in ("supported", "unknown", "error")]
    assert [row["id"] for row, answer in decided if answer["verdict"] not in DECIDED[row["truth"]]] == []
    assert all("depends on the side" in answer["reason"] for _, answer in answers if answer["verdict"] == "error")
    assert len(decided) >= share * len(answers)


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("x/x == 1", [], "undefined"),
        ("implies(x != 0, x/x == 1)", [], "proved"),
        ("x == 1", ["x > 1", "x < 0"], "vacuous"),
        ("x == 1", ["exp(x) < x"], "vacuous"),
        ("x == 1", ["integer(x)", "0 < x < 1"], "vacuous"),
        ("forall(x, x**2 > 0)", [], "refuted"),
        ("forall(x, x > 2)", ["x > 1"], "refuted"),
        ("forall(x, log(x) > 0, x > 1)", [], "proved"),
        ("0**0 == 1", [], "proved"),
        ("(-8)**(1/3) == -2", [], "undefined"),
        ("1/(x**2 - 2) != 0", [], "undefined"),
        ("Integral(1/x, (x, 0, 1)) < 5", [], "refuted"),
        ("Integral(x, (x, 1, 0)) == -1/2", [], "proved"),
        ("Integral(Abs(x), (x, -1, 1)) == 0", ["x > 0"], "refuted"),
        ("Sum(k, (k, 5, 1)) == 0", [], "unknown"),
        ("Sum(k, (k, 1, n)) == n*(n + 1)/2", ["n >= 1"], "undefined"),
        ("Derivative(x**2, x) == 0", ["x == 3"], "refuted"),
        ("Derivative(Abs(x), x) == 1", ["x == 0"], "undefined"),
        ("Limit(floor(x) - x, x, oo) == 0", [], "refuted"),
        ("b + n - k > 0", ["b > 0", "integer(k)", "integer(n)", "k <= n"], "proved"),
        ("Integral(x/(exp(x) - 1), (x, 1, 2)) > 0", [], "proved"),
        ("9**9**9**9 > 1", [], "proved"),
        ("RB(A | C) == RB(C | A)", ["P(A) > 0", "P(C) > 0"], "proved"),
        ("P(A + B) == P(A) + P(B)", ["disjoint(A, B)"], "proved"),
        ("P(A ∩ B^c) == P(A)*P(~B)", ["independent(A, B)"], "proved"),
        ("P(A | B) == P(A | B)", [], "undefined"),
    ],
)
def test_verdict(claim, given, verdict):
    assert prove(claim, given).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "tie"),
    [("Limit(1/(a + x), x, 0) == 0", "a == x + 1"), ("Limit(log(a*x)/log(x), x, oo) == 2", "a == 2*x")],
)
def test_the_variable_of_a_limit_does_not_leak_into_the_hypotheses(claim, tie):
    assert judge(parse(claim), [parse(tie), parse("x > 0")], 10).verdict == "refuted"


def test_a_false_identity_about_events_gets_a_small_probability_table():
    table = {
        atom: sympy.Rational(p) for atom, p in prove("P(A | B) == P(B | A)", ["P(A) > 0", "P(B) > 0"]).witness.items()
    }
    assert sum(table.values()) == 1 and all(0 <= p <= 1 and p.q < 30 for p in table.values())
    assert table["P(A & B)"] > 0 and table["P(A & ~B)"] != table["P(~A & B)"]


def test_sympy_assumptions_become_hypotheses():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y")
    assert prove(sympy.Le(sympy.log(x), x - 1)).verdict == "proved"
    assert prove(sympy.Le(sympy.log(y), y - 1)).verdict == "undefined"
    with pytest.raises(InputError, match="already evaluated"):
        prove(x + 1 == 1 + x)


def test_a_verdict_is_not_a_bool():
    outcome = prove("1 < 2")
    for thing in (outcome, outcome.verdict):
        with pytest.raises(TypeError):
            bool(thing)


def test_pi_as_a_letter_is_not_taken_for_the_constant():
    with pytest.raises(InputError, match="Write pi"):
        prove("sin(π) == 0")
