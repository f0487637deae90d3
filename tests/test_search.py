"""What a search remembers, the points that spare z3, and Gosper's algorithm."""

import random
from fractions import Fraction

import pytest

from symevidence.kernel import theorem as kernel
from symevidence.kernel.context import Context
from symevidence.kernel.errors import Rejected
from symevidence.kernel.smt import unsatisfiable
from symevidence.kernel.spot_checks import fails_somewhere
from symevidence.syntax.parser import parse
from symevidence.syntax.terms import make, variable
from symevidence.tactics.algebra.gosper import antidifference
from symevidence.tactics.points import estimate
from symevidence.tactics.prover import open_scope
from symevidence.tactics.refuting.hunt import Hunt
from symevidence.tactics.verdicts import judge


def failing(search, asks_for_patience):
    runs = []

    def work():
        runs.append(search.allows_slow_work() if asks_for_patience else None)
        raise Rejected

    def ask(depth, patient):
        with search.patiently(patient), pytest.raises(Rejected):
            search.once("question", depth, work)
        return len(runs)

    return ask


def test_a_failure_is_tried_again_only_at_a_lesser_depth():
    ask = failing(open_scope([], 60).search, asks_for_patience=False)
    assert [ask(3, False), ask(3, True), ask(4, True), ask(2, True)] == [1, 1, 1, 2]


def test_a_failure_that_was_held_back_is_tried_again_with_patience():
    ask = failing(open_scope([], 60).search, asks_for_patience=True)
    assert [ask(0, False), ask(0, False), ask(0, True), ask(0, True)] == [1, 1, 2, 2]


def test_a_spot_check_fails_no_goal_that_z3_shows():
    draw, spared = random.Random(0), 0

    def comparison():
        left, right = draw.sample(["x", "y", "x*y", "x + y", "x**2", "1/x", "Abs(y)", "0", "1"], 2)
        return parse(f"{left} {draw.choice(['<', '<=', '==', '!='])} {right}")

    for _ in range(200):
        goal, facts = comparison(), (comparison(), comparison())
        if fails_somewhere(goal, facts, facts):
            spared += 1
            fails = make("not", make("when", parse("True"), goal))
            assert not unsatisfiable(Context(facts).problem([*facts, fails], True).source, 1000)
    assert spared > 50


@pytest.mark.parametrize(
    "term", ["k*factorial(k)", "binomial(2*k, k)/4**k", "k*2**k/((k + 1)*(k + 2))", "1/(k*(k + 3))", "k**3*3**k"]
)
def test_gospers_antidifference_has_the_term_as_its_steps(term):
    scope, term = open_scope([parse("integer(k) and k >= 1")], 60), parse(term)
    found = antidifference(scope, scope.form(term), variable("k"))
    for k in map(Fraction, (1, 2, 7)):
        assert abs(estimate(found, {"k": k + 1}) - estimate(found, {"k": k}) - estimate(term, {"k": k})) < 1e-30


@pytest.mark.parametrize("term", ["1/k", "1/factorial(k)", "2**k/k", "sin(k)"])
def test_gosper_finds_nothing_where_there_is_nothing(term):
    scope = open_scope([parse("integer(k) and k >= 1")], 60)
    assert antidifference(scope, scope.form(parse(term)), variable("k")) is None


@pytest.mark.parametrize("example", [None, {"x": parse("1")}])
def test_a_fault_in_the_search_for_an_example_gives_no_proof(monkeypatch, example):
    monkeypatch.setattr(Hunt, "consistency", lambda _: (example, kernel.evaluate(parse("1 > 0"))))
    assert judge(parse("x > 5"), [parse("x > 0"), parse("x < 0")], 5).verdict == "vacuous"
