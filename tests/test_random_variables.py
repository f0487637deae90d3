"""Claims and derivations about random variables, as a user writes them. test_expectations.py has the kernel's rules."""

import json
from fractions import Fraction

import pytest
from conftest import rows

from symevidence import InputError, erratum, prove, recheck, result, verify, write_proofs

X, Y = "X ~ Normal(mean=0, sd=1)", "Y ~ Normal(mean=0, sd=1)"
SAMPLE = "X[i] ~ Normal(mean=m, variance=v); integer(n); n >= 2"
MEAN, SQUARES = "Sum(X[j], (j, 1, n))/n", "Sum((X[i] - Sum(X[j], (j, 1, n))/n)**2, (i, 1, n))"
DECIDED = {True: {"proved"}, False: {"refuted", "undefined"}}


def outcome(line, seconds=20):
    claim, *given = line.split("; ")
    return prove(claim, given, timeout=seconds)


def test_no_verdict_on_the_statistics_set_is_wrong_and_most_are_decided():
    answers = [
        (row, str(prove(row["claim"], row["given"], timeout=3).verdict)) for row in rows("statistics.jsonl")[::3]
    ]
    decided = [(row, verdict) for row, verdict in answers if verdict not in ("supported", "unknown")]
    assert [row["id"] for row, verdict in decided if verdict not in DECIDED[row["truth"]]] == []
    assert len(decided) >= 0.8 * len(answers)


@pytest.mark.parametrize(
    "line",
    [
        f"E({SQUARES}/(n - 1)) == v; {SAMPLE}",
        f"sqrt(n)*({MEAN} - m)/sqrt({SQUARES}/(n - 1)) ~ StudentT(df=n - 1); {SAMPLE}",
        "Var(Sum(w[i]*X[i], (i, 1, n))) == r*Sum(w[i]**2, (i, 1, n)); X[i] ~ Poisson(rate=r); integer(n); n >= 0",
        "Var(Sum(X[i], (i, 1, N))) == 2*r; N ~ Poisson(rate=r); X[i] ~ Exponential(rate=1)",
        f"Phi(X) ~ Uniform(lower=0, upper=1); {X}",
        "floor(X) ~ Geometric(p=1 - exp(-r)); X ~ Exponential(rate=r)",
        "(X | X + Y == t) ~ Uniform(lower=0, upper=t); X ~ Exponential(rate=r); Y ~ Exponential(rate=r); t > 0",
        "E(Y | X) == X/2; X ~ Uniform(lower=0, upper=1); Y | X ~ Uniform(lower=0, upper=X)",
        "E(X*Y | X) == X*E(Y | X); random(X, Y)",
        "P(X >= t) <= E(X)/t; random(X); t > 0; X >= 0",
        "Var(X*Y) >= Var(X)*Var(Y); random(X, Y); independent(X, Y)",
        "Derivative(E(X**2), m) == 2*m; X ~ Normal(mean=m, sd=1)",
        "E(Derivative(X*m, m)) == m; X ~ Normal(mean=m, sd=1)",
        "Var(X) == oo; X ~ Pareto(shape=1, minimum=1)",
        "pdf(X, t) == r*exp(-r*t); X ~ Exponential(rate=r); t >= 0",
        # A value or a law's variable must not be captured, or taken for another name.
        f"E(Sum(X*k, (k, 1, 2)) | X == k) == 3*k; {X}",
        f"E[t] == 0; {X}; t == 2*X",
        f"2*t ~ Normal(mean=0, sd=2); t ~ Normal(mean=0, sd=1); {X}",
        f"pdf(X + b*Y, 0) == 1/sqrt(2*pi*(1 + b**2)); {X}; {Y}",
        "Sum(E[i] - E[i], (i, 1, n)) == 0; integer(n); n >= 1",
    ],
)
def test_proved(line):
    assert outcome(line).verdict == "proved"


@pytest.mark.parametrize(
    ("line", "statistic"),
    [
        ("E(X) == 0; X ~ Cauchy(location=0, scale=1)", "E(X)"),
        ("Var(X) == 1; X ~ StudentT(df=2)", "Var(X)"),
        ("E((-2)**X/(X + 1)) == log(2)/2; X ~ Geometric(p=1/2)", "E((-2)**X/(X + 1))"),  # it converges conditionally
        ("E(1/X) == 1; X ~ Poisson(rate=1)", "E(1/X)"),
    ],
)
def test_an_expectation_that_does_not_converge_absolutely_has_no_value(line, statistic):
    found = outcome(line)
    assert (found.verdict, found.reason) == ("refuted", f"{statistic} does not exist")


def test_a_false_general_law_gets_a_joint_table_on_which_it_fails():
    table = outcome("E(X*Y) == E(X)*E(Y); random(X, Y)").witness
    cells = [
        ([Fraction(part.split("== ")[1]) for part in row[2:-1].split(" and ")], Fraction(p)) for row, p in table.items()
    ]
    assert len(cells) <= 4 and sum(p for _, p in cells) == 1
    assert sum(x * y * p for (x, y), p in cells) != sum(x * p for (x, _), p in cells) * sum(
        y * p for (_, y), p in cells
    )


def test_a_false_law_and_a_biased_estimator_are_refuted():
    assert outcome(f"X*Y ~ Normal(mean=0, sd=1); {X}; {Y}").verdict == "refuted"
    assert int(outcome(f"E({SQUARES}/n) == v; {SAMPLE}").witness["n"]) <= 5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("E(X) == 1; X ~ Gamma(1, 2)", r"Gamma\(shape=..., rate=...\) or Gamma\(shape=..., scale=...\)"),
        ("E(X) == 1; X ~ Gamma(shape=1, rate=1, scale=1)", "two values for 'rate'"),
        ("E(X) == 1; X ~ Normal(mean=1)", "missing 'variance'"),
        ("E(X) == 1; X ~ Norml(mean=1, sd=1)", "Did you mean 'Normal'"),
        ("Var(X) == 0", "no random variable"),
        ("E[X**2] >= E[X]**2", "no random variable"),
        (f"Cov(X, W) == 0; {X}", "may be a random variable"),
        (f"Var(Z) == 1; {X}; Z == X + Y", "may be a random variable"),
        ("Var(W) == 1; W ~ Normal(mean=X, sd=1)", "may be a random variable"),
        (f"Cov(X, W) == 0; {X}; random(W)", "independent"),
        (f"E(X) > 0; {X}; X > 0", "after a bar"),
        (f"E(X) == 0; {X}; {X}", "twice"),
        ("E(A) == 0; A ~ Normal(mean=B, sd=1); B ~ Normal(mean=A, sd=1)", "depends on itself"),
        (f"E(X | X == Y) == 0; {X}; {Y}", "probability 0"),
        (f"pdf(Max(X, 0), 0) == 1/2; {X}", "atoms"),
        (f"E(Y | X) != 0; {X}; {Y}", "two readings"),
        (f"E(X[1]) == 0; {X}", "not a sample"),
        ("P(B) == 1/2; B ~ Bernoulli(p=1/2)", "not an event"),
        ("pdf(X, t) == 0; X ~ Exponential(rate=r); t <= 0", "end of its support"),
        ("Integral(pdf(X, t), (t, 0, oo)) == 1; X ~ Exponential(rate=t)", "may or may not vary"),
    ],
)
def test_refused(line, words):
    with pytest.raises(InputError, match=words):
        outcome(line)


def test_an_open_verdict_speaks_in_the_users_notation():
    assert outcome("Var(exp(X)) >= 0; random(X)", 3).reason == "could not show defined(Var(exp(X)))"


@result("mine.posterior")
def posterior(d):
    d.given("p ~ Beta(a=a, b=b)", "K ~ Binomial(n=n, p=p)", "integer(k)", "0 <= k <= n")
    return d.conclude(d.law("p | K == k"), mean := d.calc("E(p | K == k)").evaluate(), formula=mean)


@result("mine.other-law")
def other_law(d):
    d.given("p ~ Uniform(lower=0, upper=1)", "K ~ Binomial(n=n, p=p)", "integer(k)", "0 <= k <= n", "a > 0", "b > 0")
    return d.use(posterior)


@erratum("mine.additive")
def additive(d):
    d.given("random(X)")
    return d.refute("E(X**2) == E(X)**2", X="u -> Piecewise((0, u < 1/4), (1, True))")


def test_a_derivation_finds_a_posterior_and_its_proof_is_rechecked(tmp_path):
    found, misused, refuted = verify(posterior, other_law, additive)
    assert found.formula.subs({"a": 1, "b": 2, "k": 3, "n": 5}) == Fraction(1, 2)
    assert misused.verdict != "proved"
    assert refuted.to_json()["witness"] == {"P(X == 0)": "1/4", "P(X == 1)": "3/4"}
    write_proofs([found, refuted], path := tmp_path / "proofs.json")
    assert [established.verdict for established in recheck(path)] == ["proved", "refuted"]
    assert "~ Beta(" in json.dumps(recheck(path)[0].to_json())
