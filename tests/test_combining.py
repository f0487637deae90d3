import json
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
import sympy
from conftest import assert_close, mp, rows, run
from hypothesis import given, strategies as st

import symevidence as se

KINDS = ("evidential", "density-ratio")


def cases(kind):
    return pytest.mark.parametrize(
        "row", [row for row in rows("regret.jsonl") if row["kind"] == kind], ids=lambda row: row["id"]
    )


def largest_odds_ratio(p, q):
    """Over every hypothesis."""
    subsets = [h for size in range(1, len(p)) for h in combinations(range(len(p)), size)]
    odds = [[sum(w[i] for i in h) / (sum(w) - sum(w[i] for i in h)) for w in (p, q)] for h in subsets]
    return max(a / b for a, b in odds)


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=2, max_size=6))
def test_the_sort_finds_the_worst_hypothesis(pairs):
    p, q = ([Fraction(w) for w in weights] for weights in zip(*pairs, strict=True))
    assert sympy.exp(se.distance(p, q)) == largest_odds_ratio(p, q)


@cases("distances")
def test_distances(row):
    for name, value in row["expected"].items():
        found = se.distance(row["inputs"]["P"], row["inputs"]["Q"], name.removeprefix("log_").replace("_", "-"))
        assert_close("inf" if found == sympy.oo else str(found.n(30)), value)


@cases("distributional_regret")
def test_the_distributional_regret_is_a_multiple_of_the_distance(row):
    factor = max(1, sympy.Rational(row["inputs"]["kappa"]))
    assert_close(
        str((factor * se.distance(row["inputs"]["P"], row["inputs"]["reported"])).n(30)), row["expected"]["value"]
    )


@cases("minimax_radius")
def test_minimax_radii(row):
    for kind in KINDS:
        result = se.combine_distributions(row["inputs"]["distributions"], distance=kind, digits=25)
        assert_close([result.radius, *result.radius_bounds], [row["expected"][kind.replace("-", "_")]] * 3)


@cases("projection_distance")
def test_projections(row):
    at_most, equal = ([(c, 0) for c in row["inputs"][key]] for key in ("A_Q_le_0", "A_Q_eq_0"))
    for kind in KINDS:
        result = se.project(row["inputs"]["P0"], at_most=at_most, equal=equal, distance=kind)
        assert_close(result.radius, row["expected"][kind.replace("-", "_")], 15)
        assert all(mp.fdot(c, result.distribution) < 1e-15 for c, _ in at_most + equal)


@pytest.mark.parametrize("kind", KINDS)
def test_the_minimiser_attains_its_radius_whatever_the_order(kind):
    random = Random(0)
    weights = [[random.randint(1, 50) for _ in range(7)] for _ in range(4)]
    result = se.combine_distributions(weights, distance=kind)
    assert_close(
        se.combine_distributions([row[::-1] for row in weights[::-1]], distance=kind).distribution[::-1],
        result.distribution,
        13,
    )
    reported = result.to_json()["distribution"]
    assert_close(str(max(se.distance(row, reported, kind).n(20) for row in weights)), result.radius, 13)


@pytest.mark.parametrize("tilt", ["1e-20", "1e-40", "1e-90"])
def test_a_near_tie_does_not_spoil_the_digits_of_the_probabilities(tilt):
    """However slight its tilt, the third state must be as low as the second is, or as high as the first."""
    for sign, expected in ((1, [4, 1, 1]), (-1, [4, 1, 4])):
        result = se.project([1, 1, 1], at_most=[([-1, 4, sign * Fraction(tilt)], 0)], distance="density-ratio")
        assert_close(result.distribution, [mp.mpf(weight) / sum(expected) for weight in expected], 17)


def test_many_distributions_on_many_states():
    random = Random(0)
    weights = [[random.randint(1, 100) for _ in range(30)] for _ in range(30)]
    result = se.combine_distributions(weights)
    reported = result.to_json()["distribution"]
    assert_close(
        [str(max(se.distance(row, reported).n(20) for row in weights)), *result.radius_bounds], [result.radius] * 3, 13
    )


def test_the_density_ratio_centre_commutes_with_updating():
    priors, likelihood = [(1, 1, 1), (1, 2, 6)], (2, 1, 1)
    before, after = (
        se.combine_distributions(group, distance="density-ratio")
        for group in (priors, [se.update(p, likelihood) for p in priors])
    )
    updated = se.update(before.to_json()["distribution"], likelihood)
    assert_close([mp.mpf(p.numerator) / p.denominator for p in updated], after.distribution, 13)


def test_exact_entropy_and_pool():
    assert se.relative_entropy([1, 0], [1, 3]) == sympy.log(4) and se.relative_entropy([1, 1], [1, 0]) == sympy.oo
    assert se.logarithmic_pool([[1, 4], [1, 1]]) == [sympy.Rational(1, 3), sympy.Rational(2, 3)]


@pytest.mark.parametrize(
    ("kind", "values", "kappa", "exact", "regret"),
    [
        ("odds", ["1/2", 8, 3], 1, 2, mp.log(4)),
        ("bayes-factors", [1, 8], 2, 2, mp.log(4)),
        ("bayes-factors", [2, 8], 0, 8, 0),
        ("bayes-factors", [2, 8], "inf", 2, mp.log(4)),
        ("probabilities", ["0.2", "0.5"], 1, sympy.Rational(1, 3), mp.log(2)),
        ("odds", [0, 5], 0, 5, 0),
        ("odds", [1, "inf"], 0, sympy.oo, 0),
        ("odds", [0, 0], 1, 0, 0),
    ],
)
def test_combining_numbers(kind, values, kappa, exact, regret):
    result = se.combine(kind, values, kappa=kappa, digits=30)
    assert result.exact == exact
    assert_close(result.worst_regret, regret)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: se.combine("odds", [0, 5]), "infinite worst-case regret"),
        (lambda: se.combine("probabilities", ["0.5", 1]), "infinite worst-case regret"),
        (lambda: se.combine("probabilities", [2]), "cannot exceed 1"),
        (lambda: se.combine("odds", [1], kappa=-1), "negative"),
        (lambda: se.combine_distributions([[1, 0], [1, 1]]), "different states"),
        (lambda: se.combine_distributions([[1, 1], [1, 1, 1]]), "different numbers of states"),
        (lambda: se.project([1, 1], equal=[([1, 0], 0)]), "infinite"),
        (
            lambda: se.combine_distributions([[1 + i * j % 97 for i in range(99)] for j in range(50)], digits=999),
            "minute",
        ),
        (lambda: se.project([1] * 100, equal=[([i**j % 101 for i in range(100)], 1) for j in range(60)]), "minute"),
    ],
)
def test_what_has_no_answer_is_refused(call, words):
    with pytest.raises(se.InputError, match=words):
        call()


def test_the_command():
    answer = json.loads(run("combine", "distributions", "1,1,1", "1,2,6", "--json").stdout)
    assert_close([answer["distribution"], answer["radius"]], ["0.2", "0.3", "0.5", mp.log(2)], 14)
