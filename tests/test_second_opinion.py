"""mpmath's value of an expectation, against textbook values."""

import pytest

from symevidence.crosscheck.agreement import truth_at
from symevidence.syntax.notation import Notation

Z, Z2 = "X ~ Normal(mean=0, sd=1)", "Y ~ Normal(mean=0, sd=1)"
U, V = "X ~ Uniform(lower=0, upper=1)", "Y ~ Uniform(lower=0, upper=1)"
COUNT = "K ~ Poisson(rate=2)"
TABLE = {"X": "u -> Piecewise((0, u < 1/2), (1, True))", "Y": "u -> Piecewise((1, u < 1/8), (-2, u < 3/4), (5, True))"}


def opinion(claim, *given, **example):
    notation = Notation()
    shown = notation.read_together([claim, *given])
    notation.declare_random(shown[1:])
    return truth_at(notation.expand(shown[0]), notation.meanings(example))


VALUES = [
    ("E(X**4)", "3", Z),
    ("E(X)", "0", "X ~ Normal(mean=0, sd=1000)"),
    ("Var(X)", "1/10**6", "X ~ Normal(mean=1000, sd=1/1000)"),
    ("E(Abs(X - 1))", "1 + exp(-1)", "X ~ Laplace(location=0, scale=1)"),
    ("Var(X)", "5/3", "X ~ StudentT(df=5, location=2)"),
    ("E(log(X))", "digamma(1/2) - digamma(1)", "X ~ Beta(a=1/2, b=1/2)"),
    ("P(Abs(X - 1) < 1/1000)", "Phi(1001/1000) - Phi(999/1000)", Z),
    ("P(X**2 > 100)", "2*Phi(-10)", Z),
    ("P(1/X < 2)", "1/2 + Phi(-1/2)", Z),
    ("E(X | X > 3)", "7/2", "X ~ Exponential(rate=2)"),
    ("P(K == 21 | 20 <= K <= 21)", "2/23", COUNT),
    ("E(1/K)", "1", "K ~ Bernoulli(p=1)"),
    ("E(K*(K - 1))", "4", COUNT),
    ("E((X + 2*Y)**4)", "75", Z, Z2),
    ("P(X + Y < 1/1000)", "1/2000000", U, V),
    ("E(X*Y)", "1", Z, "Y ~ Normal(mean=X, sd=1)"),
    ("E(X | K == 2)", "3/7", U, "K ~ Binomial(n=5, p=X)"),
    ("P(E(Y | K) - K/3 == 0)", "1", "K ~ Binomial(n=2, p=1/3)", "Y ~ Normal(mean=K/3, sd=1)"),
    ("Var(Sum(X[i], (i, 1, 4))/4)", "1/16", "X[i] ~ Exponential(rate=2)"),
    ("Cov(X[1], Sum(X[i], (i, 1, K)))", "3/4", "X[i] ~ Normal(mean=1, sd=1)", "K ~ Binomial(n=2, p=1/2)"),
    ("E(Product(X[i], (i, 1, 3)))", "6", "X[i] ~ Poisson(rate=i)"),
    ("Derivative(E(K**2), p = 1/2)", "4", "K ~ Binomial(n=2, p=p)"),
]


@pytest.mark.parametrize("row", VALUES, ids=lambda row: row[0])
def test_it_agrees_with_the_value_and_with_no_other(row):
    statistic, value, *given = row
    assert opinion(f"{statistic} == {value}", *given) is True
    assert opinion(f"{statistic} == {'1' if value == '0' else f'({value})*1000001/1000000'}", *given) is False


@pytest.mark.parametrize(
    ("statistic", "value"), [("E(Y)", "1/8"), ("Cov(X, Y)", "11/16"), ("E(E(Y | X)**2)", "((5/4)**2 + (3/2)**2)/2")]
)
def test_tables(statistic, value):
    assert opinion(f"{statistic} == {value}", "random(X, Y)", **TABLE) is True
    assert opinion(f"{statistic} == {value} + 1/1000", "random(X, Y)", **TABLE) is False


@pytest.mark.parametrize(
    "row",
    [
        ("not defined(E(X))", "X ~ Cauchy(location=0, scale=1)"),
        ("not defined(E(exp(X**3/10**9)))", Z),
        ("P(X > 20) + 1 > 1", Z),
        ("P(expit(X) < 1) == 1", "X ~ Cauchy(location=0, scale=1)"),
        ("P(expit(K) < 1) == 1", "K ~ Geometric(p=1/20)"),
        ("P(X**2 - 2*X + 1 < 1/10**6) > 1/10**4", Z),
        ("E(floor(X)) == -1/2", Z),
        ("Derivative(E(X), m = 0) == 1", "X ~ Normal(mean=m, sd=1)"),
        ("E(Max(X[1], X[2], X[3])) == 3/4", "X[i] ~ Uniform(lower=0, upper=1)"),
        ("sqrt(cos(31*pi/2)) <= 1",),
        ("integer(E(3*X))", "X ~ Exponential(rate=3)"),
        ("E(Product(X, (k, 1, oo))) == 0", U),
        ("E(Sum(X/2**k, (k, 1, oo))) == 1/2", U),
        ("Sum((zeta(k) - 1)*(19/10)**k, (k, 2, oo)) == 19/10*(digamma(2) - digamma(1/10))",),
    ],
    ids=lambda row: row[0],
)
def test_it_does_not_object_to_a_truth_beyond_its_reach(row):
    assert opinion(*row) is not False


@pytest.mark.parametrize(
    "row",
    [
        ("E(X) == 0", "X ~ Cauchy(location=0, scale=1)"),
        ("E(log(X)) < 5", "X ~ Normal(mean=100, sd=1)"),
        ("E(1/(X - 50)) < 0", Z),
        ("P(K == 61 | K >= 60) == 1/2", COUNT),
        ("E(K) == 3/2", "K ~ Bernoulli(p=3/2)"),
        ("Sum((zeta(k) - 1)*2**k, (k, 2, oo)) < 10**6",),
    ],
    ids=lambda row: row[0],
)
def test_it_does_not_support_a_falsehood_beyond_its_reach(row):
    assert opinion(*row) is None
