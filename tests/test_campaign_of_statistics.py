"""A slice of the campaign on random variables, data and special functions."""

import campaign_of_statistics as campaign


def test_a_short_campaign_finds_no_wrong_verdict():
    counts, wrong = campaign.run(range(24), timeout=1)
    assert wrong == []
    assert {"proved", "refuted"} <= {verdict for _, verdict in counts}


def test_the_judge_objects_to_wrong_verdicts_on_tables():
    false = campaign.Claim("Var(X + Y) == {Var(X) + Var(Y)}", ("random(X, Y, Z)",), is_true=False)
    assert campaign.objection(false, "proved", None)
    assert campaign.objection(false, "refuted", {"P(X == 0 and Y == 1)": "1/2", "P(X == 1 and Y == 1)": "1/2"})
    assert not campaign.objection(false, "refuted", {"P(X == 0 and Y == 1)": "1/2", "P(X == 1 and Y == 4)": "1/2"})


def test_the_judge_objects_to_wrong_verdicts_on_data():
    false = campaign.Claim("Sum(x[i], (i, 1, n))**2 == {Sum(x[i]**2, (i, 1, n))}", is_true=False)
    assert campaign.objection(false, "proved", None)
    assert campaign.objection(false, "refuted", {"n": "2", "x[1]": "0", "x[2]": "3"})
    assert not campaign.objection(false, "refuted", {"n": "2", "x[1]": "1", "x[2]": "3"})


def test_the_judge_objects_to_a_moment_that_may_not_exist():
    true = campaign.by_formula("E(X)", "a/(a - 1)", "X ~ Pareto(shape=a, minimum=1)", order=1)
    false = true._replace(dropped="a > 1", is_true=False)
    assert campaign.objection(true, "refuted", {"a": "2"}) and not campaign.objection(true, "proved", None)
    assert campaign.objection(false, "proved", None) and not campaign.objection(false, "refuted", {"a": "1/2"})
