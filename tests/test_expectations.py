"""The kernel's laws of probability, and the records of the named laws, against mpmath.

A right use of a rule has true premises and a true conclusion. A wrong use is rejected, or has a premise that fails.
"""

from itertools import pairwise

import pytest

from symevidence.crosscheck.agreement import truth_at
from symevidence.crosscheck.evaluation import value
from symevidence.kernel import chance, theorem as kernel
from symevidence.kernel.axioms.expectations import AXIOMS
from symevidence.kernel.errors import Rejected
from symevidence.laws import LAWS
from symevidence.syntax.conventions import in_kernel_terms
from symevidence.syntax.draws import draws_in, law_of, regression
from symevidence.syntax.members import Member
from symevidence.syntax.notation import Notation
from symevidence.syntax.parser import parse
from symevidence.syntax.substitution import Lambda, replace
from symevidence.syntax.terms import INFINITY, ONE, ZERO, add, lift, make, variable

w = variable("w")
DECLARED = [
    "B ~ Bernoulli(p=1/3)",
    "C ~ Bernoulli(p=1/3)",
    "K ~ Binomial(n=2, p=1/3)",
    "J ~ Binomial(n=K, p=1/2)",
    "N ~ Poisson(rate=1)",
    "S[i] ~ Bernoulli(p=1/4)",
    "R[i] ~ Uniform(lower=0, upper=1)",
    "U ~ Uniform(lower=0, upper=1)",
    "X ~ Exponential(rate=1)",
    "T ~ Exponential(rate=1)",
    "Z ~ Normal(mean=0, sd=1)",
    "Q ~ ChiSquared(df=1)",
    "H ~ Cauchy(location=0, scale=1)",
    "O ~ Bernoulli(p=2)",
]
NOTATION = Notation()
NOTATION.declare_random(NOTATION.read_together(DECLARED))


def t(text):
    """With draws from the seed w."""
    return in_kernel_terms(NOTATION.randoms.drawn(NOTATION.read(text), w))


def f(text):
    return Lambda(("x",), t(text))


def over_values(statement):
    """What holds at every seed holds at every value of its draws."""
    statement = statement.with_args(map(over_values, statement.args)) if "forall" in statement.ops else statement
    if statement.op != "forall" or not (draws := draws_in(body := statement.args[0], variable(statement.name))):
        return statement
    for number, drawn in reversed(list(enumerate(draws))):
        x = variable(f"x{number}")
        body = make("forall", make("when", law_of(drawn).inside(x), replace(body, drawn, x)), name=x.name)
    return body


def truth(statement):
    """None where an integral diverges. A free seed stands for every seed."""
    closed = make("forall", statement, name="w") if "w" in statement.free else statement
    found = (truth_at(over_values(closed), {"a": ONE}, certain) for certain in (False, True))
    return next((holds for holds in found if holds is not None), None)


def axiom(name, text):
    pairs = (part.strip().split("=", 1) for part in text.split(";"))
    parameters = dict.fromkeys("fgFGQ", ("w",)) | {"h": ("x", "y" if "transform" in name else "w")}
    return kernel.axiom(name, {n: Lambda(parameters[n], t(m)) if n in parameters else t(m) for n, m in pairs})


def has_law(subject, target, *more, weight=("1", "True"), test="x**2"):
    return t(subject), tuple(map(t, weight)), w, t(target), f(test), *more


SUM, SUM_OF_MORE = t("Sum(S[i], (i, 1, 3))"), t("Sum(i*S[i] + 1, (i, 1, 3))")
GIVEN_K = regression(t("J"), w, [(t("K"), t("K"))])
RIGHT = [
    ("expectation-constant", "c=3"),
    ("expectation-congruence", "f=B**2; g=B; v=1/3"),
    ("expectation-add", "f=K; g=J; u=2/3; v=1/3"),
    ("expectation-scale", "f=K; c=-3; v=2/3"),
    ("expectation-of-sum", "h=x*S[x] + K; a=1; b=3; v=7/2"),
    ("expectation-nonnegative", "Q=J <= K; f=K - J"),
    ("expectation-positive", "Q=B < 2; f=2 - B"),
    ("expectation-vanishes", "f=B**2 - B"),
    ("expectation-dominated", "f=sin(N); g=N"),
    ("expectation-absolute", "f=Z"),
    ("expectation-needs-values", "f=log(-B)"),
    ("expectation-by-transform", "f=B + C; g=S[1]; F=K; G=S[2]; h=x**2*y; a=0; b=1; v=2/9"),
    ("cauchy-schwarz-for-expectations", "f=K; g=B + 1; u=8/9; v=2"),
    ("support", (t("J"),)),
    ("average_over", (t("K*J + B"), w, t("K"), "", False)),
    ("average_over", (t("1/(1 + N)"), w, t("N"), "nonnegative", True)),
    ("average_over", (t("sin(Z)*Z*B"), w, t("Z"), "integrable", False)),
    ("average_over", (t("log(X)"), w, t("X"), "", False)),
    ("integrable_over", (t("X*B"), w, t("X"))),
    ("tabulate", (t("Piecewise((B, U < 1/5), (3, U < 1/2), (-1, True))"), w, t("U"))),
    ("product", (t("K*J"), t("B + X"), w)),
    ("product", (SUM, t("S[4]"), w)),
    ("sample_product", (t("Product(S[i] + i, (i, 1, 3))"), w)),
    ("cumulants", ([SUM, SUM, SUM_OF_MORE], [], w)),
    ("cumulants", ([SUM, SUM_OF_MORE], [(t("S[1]"), ONE), (t("S[3] - 2"), lift(3))], w)),
    ("by_masses", has_law("B + C", "K")),
    ("by_masses", has_law("B", "C", weight=("1 + S[1]", "K > 0"))),
    ("by_density", has_law("-log(U)", "T", t("U"), [f("exp(-x)")], [])),
    ("by_density", has_law("Z**2", "Q", t("Z"), [f("sqrt(x)"), f("-sqrt(x)")], [])),
    ("by_density", has_law("X - 1", "T", t("X"), [f("x + 1")], [], weight=("1", "X > 1"))),
    ("by_monotone_map", has_law("-log(U)", "T", t("U"))),
    ("by_transform", has_law("B + C", "K", ZERO, lift(2))),
    ("by_distribution_function", has_law("B + C", "K")),
    ("exceeds_density", has_law("X/2", "T", t("X"), [f("2*x")], [ZERO, t("2/3")])),
    ("tower", (GIVEN_K, w, f("x**2 + 1"))),
    ("at_an_atom", (regression(t("J"), w, [(t("K"), lift(2))]),)),
    ("all_moments", (t("Abs(K - 1)**2*B"), w)),
]
FALSE_PREMISE = [
    ("expectation-constant", "c=1/0"),
    ("expectation-congruence", "f=K**2; g=K; v=2/3"),
    ("expectation-add", "f=K; g=J; u=2/3; v=2/3"),
    ("expectation-scale", "f=K; c=1/0; v=2/3"),
    ("expectation-of-sum", "h=S[x]; a=3; b=1; v=0"),
    ("expectation-nonnegative", "Q=B == 1; f=B - 1/2"),
    ("expectation-positive", "Q=B < 2; f=B**2 - B"),
    ("expectation-vanishes", "f=B - 1/3"),
    ("expectation-dominated", "f=-Abs(H); g=1"),
    ("expectation-needs-values", "f=1/Z"),
    ("expectation-by-transform", "f=B; g=B; F=B; G=C; h=x*y; a=0; b=1; v=1/9"),
    ("cauchy-schwarz-for-expectations", "f=K; g=K; u=4/9; v=4/9"),
    ("support", (t("O"),)),
    ("average_over", (t("S[1]*S[a]"), w, t("S[1]"), "", False)),
    ("average_over", (t("sin(H)*H"), w, t("H"), "nonnegative", False)),
    ("integrable_over", (t("O"), w, t("O"))),
    ("tabulate", (t("Indicator(R[1] < 1/2)*R[a]"), w, t("R[1]"))),
    ("product", (t("K"), t("J"), w)),
    ("product", (SUM, t("S[2]"), w)),
    ("product", (t("Sum(S[i], (i, 3, 1))"), t("S[2]"), w)),
    ("product", (t("Sum(S[i], (i, 1, K))"), t("S[2]"), w)),
    ("sample_product", (t("Product(S[i] + 1, (i, 3, 1))"), w)),
    ("cumulants", ([SUM], [(t("S[4]"), lift(4))], w)),
    ("cumulants", ([SUM], [(t("S[1]"), ONE), (t("S[a]"), variable("a"))], w)),
    ("by_masses", has_law("2*B", "K")),
    ("by_masses", has_law("B", "C", weight=("1 - 2*K", "True"))),
    ("by_density", has_law("Z**2", "Q", t("Z"), [f("sqrt(x)"), f("sqrt(x)")], [])),
    ("by_density", has_law("2*X", "T", t("X"), [f("x")], [])),
    ("by_density", has_law("X", "T", t("X"), [f("x + 0*a")], [], weight=("Sum(X, (a, 1, 1))", "True"))),
    ("by_monotone_map", has_law("-2*log(U)", "T", t("U"))),
    ("by_transform", has_law("2*B", "K", ZERO, ZERO)),
    ("by_transform", has_law("2*B", "K", ZERO, lift(2))),
    ("by_distribution_function", has_law("2*B", "K")),
    ("exceeds_density", has_law("X", "T", t("X"), [f("x")], [ONE, ZERO])),
    ("exceeds_density", has_law("X", "T", t("X"), [f("2*x")], [ZERO, t("2/3")])),
    ("tower", (regression(t("J"), w, [(t("1/K"), t("1/K"))]), w, f("1"))),
    ("all_moments", (t("B/0"), w)),
    ("all_moments", (t("(B - 1)**(-1)"), w)),
]
# A premise asks for the value of something that plainly has none.
MISSING_VALUE = [
    ("expectation-absolute", "f=H"),
    ("expectation-dominated", "f=H; g=Abs(H)"),
    ("average_over", (t("H"), w, t("H"), "", False)),
    ("integrable_over", (t("H"), w, t("H"))),
    ("product", (t("H"), t("Z"), w)),
    ("at_an_atom", (regression(t("J"), w, [(t("K"), lift(3))]),)),
    ("all_moments", (t("H"), w)),
    ("all_moments", (t("exp(X)"), w)),
]
REJECTED = [
    ("support", (t("K + 1"),)),
    ("average_over", (t("J"), w, t("J"), "", False)),
    ("average_over", (t("H*sin(H)"), w, t("H"), "", False)),
    ("average_over", (t("(-1)**N*factorial(N)/(N + 1)"), w, t("N"), "", False)),
    ("average_over", (t("B*w"), w, t("B"), "", False)),
    ("tabulate", (t("U**2"), w, t("U"))),
    ("tabulate", (t("Indicator(X < 1/2)"), w, t("X"))),
    ("product", (t("S[K]"), t("S[1]"), w)),
    ("product", (t("w"), t("w"), w)),
    ("sample_product", (t("Product(S[i]*B, (i, 1, 2))"), w)),
    ("sample_product", (t("Product(S[i]*S[i + 1], (i, 1, 2))"), w)),
    ("sample_product", (make("Product", t("S[i]"), 1, INFINITY, name="i"), w)),
    ("cumulants", ([SUM, t("Sum(S[i], (i, 1, 2))")], [], w)),
    ("cumulants", ([SUM], [(t("S[2]"), ONE)], w)),
    ("by_masses", has_law("B", "T")),
    ("by_masses", has_law("B", "C", test="x*B")),
    ("by_masses", has_law("J", "J")),
    ("by_density", has_law("N", "T", t("N"), [f("x")], [])),
    ("by_density", has_law("X", "T", t("X"), [f("x")], [t("X")])),
    ("by_monotone_map", has_law("X*B", "T", t("X"))),
    ("by_monotone_map", has_law("X", "T", t("X"), weight=("X", "True"))),
    ("tower", (GIVEN_K, w, f("J"))),
    ("tower", (regression(t("J"), w, [(t("K"), t("B"))]), w, f("x"))),
    ("at_an_atom", (make("Regression", t("Piecewise((J, K > 0))"), name="w"),)),
]


def used(name, arguments):
    return axiom(name, arguments) if name in AXIOMS else kernel.of_chance(name, *arguments)


def each(rows):
    return pytest.mark.parametrize(("name", "arguments"), rows, ids=[name for name, _ in rows])


def test_no_rule_lacks_a_right_use_or_a_wrong_one():
    for rows in (RIGHT, FALSE_PREMISE + MISSING_VALUE + REJECTED):
        assert {name for name, _ in rows} == {*AXIOMS, *chance.RULES}


@each(RIGHT)
def test_a_right_use(name, arguments):
    theorem = used(name, arguments)
    assert [premise for premise in theorem.hypotheses if truth(premise) is not True] == []
    assert truth(theorem.conclusion) is (None if name == "expectation-needs-values" else True)  # mpmath finds no value


@each(FALSE_PREMISE)
def test_a_wrong_use_has_a_false_premise(name, arguments):
    assert False in map(truth, sorted(used(name, arguments).hypotheses, key=lambda premise: premise.size))


@each(MISSING_VALUE)
def test_a_wrong_use_asks_for_a_missing_value(name, arguments):
    asked = [
        premise
        for premise in used(name, arguments).hypotheses
        if {"defined", "Expectation"} <= premise.ops or "Integral" in premise.ops
    ]
    assert not all(truth_at(premise, {}, certain=True) for premise in asked if "w" not in premise.free)


@each(REJECTED)
def test_a_wrong_use_is_rejected(name, arguments):
    with pytest.raises(Rejected):
        used(name, arguments)


def test_a_draw_cannot_be_given_a_meaning():
    with pytest.raises(Rejected):
        kernel.instantiate(kernel.of_chance("support", t("B")), {t("B").name: Lambda(("w", "i", "p"), lift(2))})


# Each law's parameters, mean and variance, from textbooks. Of one that lacks them, the chance of being below 3.
MEMBERS = {
    "Normal": ("2, 3", "2", "3"),
    "LogNormal": ("2, 1/2", "exp(2 + 1/8)", "(exp(1/4) - 1)*exp(4 + 1/4)"),
    "Exponential": ("3", "1/3", "1/9"),
    "Gamma": ("5/2, 3", "5/6", "5/18"),
    "InverseGamma": ("9/2, 3", "3/(7/2)", "9/((7/2)**2*(5/2))"),
    "Weibull": ("2, 3", "3*sqrt(pi)/2", "9*(1 - pi/4)"),
    "ChiSquared": ("5", "5", "10"),
    "F": ("3, 9", "9/7", "2*81*10/(3*49*5)"),
    "StudentT": ("5, 2, 3", "2", "9*5/3"),
    "Cauchy": ("1, 2", "3/4"),
    "Laplace": ("2, 3", "2", "18"),
    "Logistic": ("2, 3", "2", "3*pi**2"),
    "Gumbel": ("2, 3", "2 - 3*digamma(1)", "9*pi**2/6"),
    "HalfNormal": ("3", "3*sqrt(2/pi)", "9*(1 - 2/pi)"),
    "HalfCauchy": ("sqrt(3)", "2/3"),
    "Rayleigh": ("3", "3*sqrt(pi/2)", "9*(4 - pi)/2"),
    "Beta": ("1/2, 3", "1/7", "(3/2)/((7/2)**2*(9/2))"),
    "Uniform": ("-1, 4", "3/2", "25/12"),
    "Pareto": ("5, 2", "5/2", "4*5/(16*3)"),
    "InverseGaussian": ("2, 3", "2", "8/3"),
    "Bernoulli": ("1/3", "1/3", "2/9"),
    "Binomial": ("5, 1/3", "5/3", "10/9"),
    "BetaBinomial": ("5, 2, 4", "5/3", "5*2*4*11/(36*7)"),
    "Poisson": ("5/2", "5/2", "5/2"),
    "Geometric": ("2/3", "1/2", "3/4"),
    "NegativeBinomial": ("5/2, 2/3", "5/4", "15/8"),
    "DiscreteUniform": ("-1, 4", "3/2", "35/12"),
}


def member(name):
    return Member(name, dict(zip(LAWS[name].keywords, map(parse, MEMBERS[name][0].split(", ")), strict=True)))


def total(name, weight, upper=None):
    law, x = member(name), variable("x")
    body = law.part("density", x) * parse(weight)
    ends = [law.part("lower"), *[ZERO] * (law.law.lower == "-oo"), upper or law.part("upper")]
    return add(*(make("Sum" if law.law.is_discrete else "Integral", body, *pair, name="x") for pair in pairwise(ends)))


@pytest.mark.parametrize("name", LAWS)
def test_a_law_has_mass_1_and_its_textbook_moments(name):
    known = MEMBERS[name][1:]
    totals = [total(name, "x"), total(name, f"(x - ({known[0]}))**2")] if known[1:] else [total(name, "1", lift(3))]
    assert truth(member(name).part("conditions")) is True
    for found, expected in zip([total(name, "1"), *totals], ["1", *known], strict=True):
        assert truth(make("==", found, parse(expected))) is True


@pytest.mark.parametrize("name", LAWS)
def test_a_law_has_all_moments_just_if_its_tails_beat_every_power(name):
    law, far = member(name), 10**40
    ends = [end for end in (far, -far) if truth(law.between_ends(lift(end)))]
    tails = (law.part("density", lift(end)) * lift(far) ** 50 for end in ends)
    assert all(value(tail, {}) < 1 for tail in tails) == law.law.has_all_moments
