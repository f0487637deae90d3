"""A slice of the campaign, and that its judge can fail."""

import re

import pytest
from campaign import running, ways
from campaign.chance import by_formula
from campaign.claim import Claim
from campaign.judge import opinion
from campaign.making import QUICK, SLOW, WAYS, made
from conftest import ROOT


def objects(claim, verdict, witness=None):
    return bool(opinion(claim._replace(is_true=False), verdict, witness).objection)


def test_a_short_campaign_finds_no_wrong_verdict():
    tally = running.run(range(200))
    assert tally.faults == []
    assert all(tally.total("checked", way) for way in WAYS)
    assert tally.total("proved") > 60 and tally.total("refuted") > 30


@pytest.mark.parametrize("verdict", ["proved", "refuted", "vacuous", "crash"])
def test_a_toolkit_with_one_answer_is_caught_by_every_way(verdict, monkeypatch, capsys):
    answer = ways.Answer(verdict, {})
    monkeypatch.setattr(ways, "proving", lambda *_: answer)
    monkeypatch.setattr(ways, "verifying", lambda scripts: [answer] * len(scripts))
    monkeypatch.setattr("campaign.making.WAYS", dict.fromkeys(WAYS, 1))
    running.run(range(40))
    assert set(re.findall(r"seed \d+, (\w+)", capsys.readouterr().out)) == set(WAYS)


def test_the_judge_accepts_what_is_true_by_construction():
    for family in QUICK | SLOW:
        claims = (made(seed, family)[-1] for seed in range(6))
        assert not [claim for claim in claims if claim.is_true and objects(claim, "proved")]


def test_the_campaign_has_every_documented_function():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "functions.md").read_text(encoding="utf-8"), re.MULTILINE)
    names = set(re.findall(r"\w+", re.sub(r"\(.*?\)", "", " ".join(rows))))
    assert names <= set(re.findall(r"\w+", " ".join(made(seed, "edges")[-1].text for seed in range(1000))))


def test_the_judge_objects_to_wrong_verdicts_on_numbers():
    false = Claim("log(a + 1) == {log(a)}")
    assert objects(false, "proved") and objects(false, "undefined", {"a": "1"})
    assert objects(false, "refuted", {"a": "-1"}) and not objects(false, "refuted", {"a": "1"})
    assert objects(Claim("sin(pi/6) == {1/2}"), "refuted") and objects(Claim("sin(pi/6) < {1/2}"), "proved")
    assert objects(Claim("exp(x) == {exp(x) + 1/10**60}"), "proved") and objects(Claim("{x/x == 1}"), "proved")
    assert objects(Claim("{defined(tan(pi/2))}"), "proved") and not objects(Claim("{Phi(-40) > 0}"), "proved")


def test_the_judge_sees_what_sympy_handed_in():
    way, _, claim = ways.spelled("sympy", Claim("x/x + y == {y + 1}"), seed=0)
    assert way == "sympy" and not objects(claim, "proved") and objects(claim, "undefined", {"x": "0", "y": "0"})


def test_the_judge_objects_to_wrong_verdicts_on_tables():
    false = Claim("Var(X + Y) == {Var(X) + Var(Y)}", ("random(X, Y, Z)",))
    assert objects(false, "proved")
    assert objects(false, "refuted", {"P(X == 0 and Y == 1)": "1/2", "P(X == 1 and Y == 1)": "1/2"})
    assert not objects(false, "refuted", {"P(X == 0 and Y == 1)": "1/2", "P(X == 1 and Y == 4)": "1/2"})


def test_the_judge_objects_to_wrong_verdicts_on_data():
    false = Claim("Sum(x[i], (i, 1, n))**2 == {Sum(x[i]**2, (i, 1, n))}")
    assert objects(false, "proved")
    assert objects(false, "refuted", {"n": "2", "x[1]": "0", "x[2]": "3"})
    assert not objects(false, "refuted", {"n": "2", "x[1]": "1", "x[2]": "3"})


def test_the_judge_objects_to_a_moment_that_may_not_exist():
    true = by_formula("E(X)", "a/(a - 1)", "X ~ Pareto(shape=a, minimum=1)", order=1)
    false = true._replace(changes=(("a > 1", ""),))
    assert objects(true, "refuted", {"a": "2"}) and not objects(true, "proved")
    assert objects(false, "proved") and not objects(false, "refuted", {"a": "1/2"})
