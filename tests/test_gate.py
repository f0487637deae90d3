"""A result is proved, and has a formula, only as it is displayed."""

from contextlib import suppress

import pytest

from symevidence import InputError, formula, latex, result, verify
from symevidence.crosscheck.agreement import Agreement
from symevidence.derivation import ledger


def here(script):
    return result("mine")(script).cross_checked()


def test_a_name_is_defined_before_a_definition_uses_it():
    def script(d):
        d.let("a", "k + 1")
        d.let("k", "x**2")
        return d.have("Derivative(a, x) == 0")

    assert "define 'k' first" in here(script).problem


def test_a_late_definition_does_not_change_what_was_proved():
    def script(d):
        chain = d.calc("Derivative(k, x)")
        step = chain.evaluate()
        d._ledger.lines.clear()  # past the early check, to the gate
        d.let("k", "x**2")
        return step

    report = here(script)
    assert report.verdict == "unknown" and "not what was proved" in report.problem


@pytest.mark.parametrize(("value", "verdict"), [("3/2", "proved"), ("x**2 + 1", "refuted")])
def test_a_binder_binds_a_defined_name_inside_an_abbreviation(value, verdict):
    def script(d):
        d.let("k", "x**2")
        d.let("a", "k + 1")
        return d.have(f"Integral(a, (k, 0, 1)) == {value}")

    assert here(script).verdict == verdict


def test_a_caught_exception_closes_its_block():
    def script(d):
        with suppress(KeyError), d.case("x > 0"):
            raise KeyError
        return d.have("Abs(x) == x")

    assert here(script).verdict == "refuted"


def test_a_block_that_is_never_closed_proves_nothing():
    def script(d):
        (block := d.case("x > 0")).__enter__()
        d.kept = block
        return d.have("Abs(x) == x")

    assert here(script).verdict == "unknown"


@pytest.mark.parametrize(("right", "verdict"), [("odds(A)", "refuted"), ("P(B)/(1 - P(B))", "proved")])
def test_a_definition_takes_an_event(right, verdict):
    def script(d):
        d.events("A", "B")
        d.given("P(A) < 1", "P(B) < 1")
        d.let("odds(A)", "P(A)/P(~A)")
        return d.have(f"odds(B) == {right}")

    assert here(script).verdict == verdict


def test_an_example_does_not_excuse_contradictory_hypotheses():
    def script(d):
        d.function("f(x)")
        d.given("not defined(f(0))")
        d.example(f="x -> 1/x")
        return d.have("1 == 2")

    assert here(script).verdict == "vacuous"


def test_a_formula_is_a_whole_side():
    report = here(lambda d: d.conclude("Integral(t, (t, 0, x)) == x**2/2", formula="x**2"))
    assert report.is_bad_input and "x**2 is not what the result gives" in report.problem


def test_a_bound_is_no_formula():
    report = here(lambda d: d.calc("2*x").le("x**2 + 1"))
    assert (report.verdict, report.formula) == ("proved", None)


def test_a_formula_keeps_the_conditions_of_its_block():
    def script(d):
        with d.case("x > 0") as step:
            d.have("Abs(x) == x")
        return step

    with pytest.raises(InputError, match="needs x > 0"):
        formula(here(script))(x=-1)


def test_a_solution_meets_its_condition():
    assert here(lambda d: d.solve("x + 1 == 0", "x", where="x > 0")).formula is None


def test_two_variables_are_not_typeset_alike():
    def script(d):
        d.latex(a="b")
        d.given("b > 0")
        return d.have("a + b > a")

    assert "both be typeset" in here(script).problem


def test_a_subscript_in_a_sum_varies():
    def script(d):
        d.given("integer(n)", "n >= 2")
        d.let("xbar", "Sum(x_i, (i, 1, n))/n")
        return d.have("Sum((x_i - xbar)**2, (i, 1, n)) == 0")

    report = here(script)
    assert report.verdict == "refuted" and "x[2]" in report.to_json()["witness"]
    assert "Unproved" in latex(report) and r"x_{2} = " in latex(report)


def test_a_theorem_on_sequences_is_cross_checked_and_used():
    @result("mine.centred")
    def centred(d):
        d.given("integer(n)", "n >= 1")
        return d.have("Sum(x_i - Sum(x_j, (j, 1, n))/n, (i, 1, n)) == 0")

    def script(d):
        d.given("integer(n)", "n >= 1")
        return d.use(centred, x="i -> i**2")

    assert centred.cross_checked().points > 0 and here(script).verdict == "proved"


def test_an_abbreviation_cannot_hide_a_subscript_from_a_sum():
    def script(d):
        d.let("s", "x_i**2")
        return d.have("Sum(s, (i, 1, 3)) == 3*s")

    assert "[i]" in here(script).problem


@pytest.mark.parametrize(
    ("definition", "claim", "words"),
    [
        (("L(theta)", "theta**2"), "Derivative(L, theta) == 0", "needs its arguments"),
        (("v", "s**2"), "Limit(1/s, v, oo) == 0", "cannot hold s fixed"),
        (("mu0", "3"), "mu_0 == 3", "look alike"),
        (("r_i", "i**2"), "Sum(r_i, (i, 1, 2)) == r_1 + r_2", "Define r(i)"),
        (("x_1", "3"), "Sum(x_i, (i, 1, 1)) == 3", "define x(i)"),
    ],
)
def test_a_name_does_not_slip_past_its_definition(definition, claim, words):
    def script(d):
        d.let(*definition)
        return d.have(claim)

    assert words in here(script).problem


def test_a_hypothesis_says_which_elements_it_means():
    assert "every t" in here(lambda d: d.given("x[t] > 0")).problem


def test_steps_are_read_like_claims():
    assert "Write exp(1)" in here(lambda d: d.have("log(e) == 1")).problem
    assert "depends on the side" in here(lambda d: d.have("Limit(Abs(x)/x, x, 0) == 1")).problem
    assert here(lambda d: d.calc("Limit(sin(x)/x, x, 0, '+-')").eq("2 - 1").lt("2")).verdict == "proved"


def test_a_step_that_the_second_opinion_rejects_is_withdrawn(monkeypatch):
    def doubting(goal, examples, seconds):
        return Agreement(0, disagreement={}) if goal.free == {"x"} else Agreement(1)

    monkeypatch.setattr(ledger, "agreement", doubting)
    first = result("mine.first")(lambda d: d.have("(x + 1)**2 == x**2 + 2*x + 1"))
    assert here(lambda d: d.use(first, x="y")).verdict == "unknown"
    assert first.checked()[1] is None and first.checked()[0].formula is None


def test_a_failed_step_is_shown_with_its_witness():
    report = here(lambda d: d.have("x > 0"))
    assert "witness" in repr(report) and "refuted" in report._repr_markdown_()


def test_reports_are_no_bool():
    reports = verify("odds.bayes-theorem")
    for use in (all, bool):
        with pytest.raises(TypeError):
            use(reports)
