"""Files from each released format still open, whole."""

import sympy
from conftest import DATA, assert_close, mp

from symevidence import check, evaluate, prove_file, recheck, verify

FIRST = DATA / "format-1"


def test_a_model():
    assert_close(evaluate(FIRST / "model.toml", a=1, b=1, data=["0.25", "0.75"]).rb, 4 / mp.e, 15)


def test_claims():
    assert [answer["verdict"] for answer in prove_file(FIRST / "claims.jsonl")] == ["proved", "proved", "refuted"]


def test_a_derivation():
    mean, slip = verify(FIRST / "derivation.py")
    assert (mean.formula, slip.verdict) == (1 / sympy.Symbol("r"), "refuted")


def test_proofs():
    mean, slip = recheck(FIRST / "proofs.json")
    assert (mean.verdict, mean.given, mean.formula) == ("proved", ["r > 0"], "1/r")
    assert (slip.verdict, slip.witness) == ("refuted", {"r": "2"})


def test_a_table():
    found = check(FIRST / "table.csv", "odds.geometric-mean", names={"reference": "value"})
    assert found.passed and found.points == 5
