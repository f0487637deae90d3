"""What a claim's author meant: each spelling is read as they would read it, or refused."""

import pytest
import sympy
from conftest import DATA, rows
from sympy import Derivative, Eq, Function, Symbol

from symevidence import InputError, prove, prove_file
from symevidence.render.tex import TexPrinter
from symevidence.render.unicode import pretty
from symevidence.syntax.notation import read

SAMPLE = ["integer(n)", "n >= 2"]
P_TEST = "Integral(x**(-p), (x, 1, oo))"


def test_no_misreading_gets_a_wrong_verdict():
    for row, answer in zip(rows("misreadings.jsonl"), prove_file(DATA / "misreadings.jsonl"), strict=True):
        assert answer["verdict"] in ("error", "proved" if row["truth"] else "refuted"), row["id"]


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("Sum(x_i, (i, 1, n)) > 0", ["x_i > 0", *SAMPLE], "proved"),
        ("Sum(xᵢ**2, (i, 1, n)) == n*x_1**2", SAMPLE, "refuted"),
        ("Sum(x_i, (i, 1, 2)) == x_1 + x_2", [], "proved"),
        ("Sum(x[i] - m, (i, 1, n)) == 0", ["m == Sum(x_j, (j, 1, n))/n", *SAMPLE], "proved"),
        ("Sum((x_i - m)**2, (i, 1, n)) == 0", ["m == Sum(x_i, (i, 1, n))/n", *SAMPLE], "refuted"),
        ("Sum(Sum(a_ij, (j, 1, 2)), (i, 1, 2)) == a_11 + a_12 + a_21 + a_22", [], "proved"),
        ("x_i == y_i", ["x_i > y_i"], "refuted"),
        ("p[i] == p[j]", ["p[i] >= p[j]"], "refuted"),
        ("p_1 + p_2 > 0", ["p_i > 0"], "proved"),
        ("Integral(exp(-(x - mu_x)**2/2), (x, -oo, oo)) == sqrt(2*pi)", [], "proved"),
        ("Integral(g, (t, 0, T)) == g*T", [], "proved"),
        ("Derivative(k*log(p) + (n - k)*log(1 - p), p) == 0", ["k == n*p", "0 < p < 1"], "proved"),
        ("Limit(Piecewise((1, x > 0), (0, True)), x, 0, '+-') == 1", [], "refuted"),
        ("Sum(1/k, (k, 1, oo)) < Sum(1/k**2, (k, 1, oo))", [], "refuted"),
        ("Integral(exp(-(x - mu_x)**2/s_x**2), (x, -oo, oo)) == sqrt(pi)*s_x", ["s_x > 0"], "proved"),
        (f"iff({P_TEST} < oo, p > 1)", [], "proved"),
        ("p <= 1", [f"{P_TEST} == oo"], "proved"),
        ("p < 1", [f"{P_TEST} == oo"], "refuted"),
        ("p > 1", [f"{P_TEST} < oo"], "proved"),
        ("iff(Sum(k**(-s), (k, 1, oo)) < oo, s > 1)", [], "proved"),
        ("2*Sum(1/k, (k, 1, oo)) - 7 == oo", [], "proved"),
        ("Integral(log(x), (x, 0, oo)) == oo", [], "proved"),
        ("Integral(1/x, (x, 1, 0)) == -oo", [], "proved"),
        ("Integral(-1/x, (x, 1, oo)) == oo", [], "refuted"),
        ("Integral(1/x, (x, -1, 1)) == oo", [], "refuted"),
        ("Integral(1/x, (x, 1, oo)) < oo", [], "refuted"),
        ("Integral(1/x, (x, 1, oo)) > 5", [], "unknown"),
        ("Integral(exp(-x), (x, 0, infty)) == 1", [], "proved"),
        ("⅓ + ⅔ == 1", [], "proved"),
        ("e^{2x} > 0", [], "proved"),
        (r"\Phi(1.96) = 0.976", [], "refuted"),
        (r"\mathrm{U}(x; 0, 2) = 1", ["0 <= x <= 1"], "refuted"),
        ("r == 0", ["X ~ Poisson(rate=1)", "Y ~ Poisson(rate=1)", "independent(X, Y)", "Cov(X, Y) == r"], "proved"),
        ("0.57 < EulerGamma < 0.58", [], "proved"),
        ("(e + 1)**2 == e**2 + 2*e + 1", [], "proved"),
        ("e > 1", ["e > 0"], "refuted"),
        ("π*(1 - π) <= 1/4", ["0 < π < 1"], "proved"),
        ("Limit(Abs(x)/x, x, 0, '+') == 1", [], "proved"),
        ("Limit(Abs(x)/x, x, 0, '-') == -1", [], "proved"),
        ("Limit(Abs(x)/x, x, 0, '+-') == 1", [], "refuted"),
        ("Limit(1/x**2, x, 0, dir='+-') == oo", [], "proved"),
        ("Limit(x*log(x), x, 0) == 0", [], "proved"),
        ("Limit(x**-a, x, 0) == oo", ["a > 0"], "proved"),
        ("Limit(1/x, x, 0) == oo", ["x > 0"], "proved"),
        ("x!=0", ["x > 0"], "proved"),
        ("Derivative(n*log(r) - r*s, r) == 0", ["r == n/s", "n > 0", "s > 0"], "proved"),
        ("x < 2", ["x**5 + x == 1"], "proved"),
        ("x < 10**5000", ["x > 0"], "refuted"),
        ("gamma((n-1)*(n-2)/2) == gamma((n-2)*(n-1)/2)", ["n > 3"], "proved"),
        ("Integral(exp(-x**3), (x, 8, 9)) < exp(-516)", [], "proved"),
    ],
)
def test_verdict(claim, given, verdict):
    assert prove(claim, given).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Limit((1 - p_n)**n, n, oo) == 0", ["0 < p_n < 1"]),
        ("Sum(1/k, (k, 1, oo)) > Sum(1/k**2, (k, 1, oo))", []),
    ],
)
def test_a_claim_that_holds_on_a_lesser_reading_only_stays_open(claim, given):
    assert prove(claim, given, timeout=2).verdict in ("unknown", "supported")


def test_a_witness_lists_the_elements_of_its_sequences():
    claim = "Sum(x_i*y_i, (i,1,n)) == Sum(x_i, (i,1,n))*Sum(y_i, (i,1,n))/n"
    w = {name: sympy.Rational(value) for name, value in prove(claim, SAMPLE).witness.items()}
    xs, ys = ([w[f"{name}[{i + 1}]"] for i in range(w["n"])] for name in "xy")
    assert sum(x * y for x, y in zip(xs, ys, strict=True)) != sum(xs) * sum(ys) / w["n"]


def test_a_witness_serves_both_readings_of_e():
    assert prove("log(e) == 2").witness == {"e": "exp(1)"}


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        ("Sum(P(k), (k,1,3)) == 3*P(k)", [], "bound by Sum"),
        ("forall(A, P(A) <= 1/2)", ["P(A) <= 1/2"], "bound by forall"),
        ("P(A) == P(B)", ["A == B"], "used as a number"),
        ("Sum(P(A_i), (i, 1, 3)) == 3*P(A_1)", [], "bound by Sum"),
        ("A ∪ A == A", [], "column 3"),
        ("-e*p*log(p) <= 1", ["0 < p < 1/e"], r"exp\(1\).*e > 0"),
        ("sin(x) > 0", ["0 < x < π"], "Write pi"),
        ("Integral(exp(-x), (x, 0, inf)) < 1", [], "Write oo"),
        ("exp(I*pi) == -1", [], "imaginary"),
        ("xᵏ > 0", [], "cannot be the name"),
        ("σ > 0", ["sigma > 0"], "look alike"),
        ("Limit(Abs(x)/x, x, 0) == 1", [], r"'\+'.*'-'"),
        ("Limit(a/(x - a), x, a) == oo", ["a > 0"], "depends on the side"),
        ("Limit(sqrt(1 - x), x, 1) == 0", [], "no values on the right"),
        ("Limit(sin(pi*n), n, oo) == 0", [], "whole numbers"),
        ("3!=7", [], r"factorial\(3\)"),
        (r"\mathrm{U}(x; 0, 1) = 1", ["0 <= x <= 1"], "end of its support"),
        (r"x = 1000", [r"x \cdot 1 = 1.000"], "thousands"),
        (r"\sigma(a + b) + \sigma(-a - b) = 1", ["sigma > 0"], "logistic"),
        (r"\log 100 = 2", [], "base 10"),
        (r"\Phi(1.96) = 0.975", [], "rounded"),
        (r"\Phi(1.96) = 0.975 \land \Phi(1) = 0.84", [], "rounded"),
        (r"\Phi(1.96) = 1 - \Phi(-1.96) = 0.975", [], "rounded"),
        (r"\frac13 = 33\%", [], "rounded"),
        (r"e^{-10} = 4.54 \times 10^{-5}", [], "rounded"),
        ("E(X) == pi", ["X ~ Bernoulli(p=pi)"], "constant"),
        ("E(X*Y) == 0", ["X ~ Normal(mean=0, sd=1)", "Y ~ Normal(mean=0, sd=1)", "Cov(X, Y) == r"], "dependent"),
        ("n!=gamma(n + 1)", SAMPLE, r"factorial\(n\)"),
        ("Derivative(y, x) == 0", ["y == 2*z", "z == x**2"], "vary with x"),
        ("Derivative(f*g, x) == 0", [], "not a function"),
        ("forall(x, x > 0)", ["x > 1"], "restrict"),
        ("Sum(xi, (i, 1, n)) == Sum(xi**2, (i, 1, n))", SAMPLE, r"x\[i\]"),
        ("Sum(x_i, (i, 1, n)) > 0", ["x_i > 0", "1 <= i <= n"], "every i"),
        ("Integral(r_t, (t, 0, 2)) == 2*Integral(r_t, (t, 0, 1))", [], r"r\[t\]"),
        ("Derivative(Sum(w_i*x_i, (i, 1, n)), w_j) == 0", SAMPLE, "belongs to the sequence"),
        ("Sum(x_it*y_it, (i, 1, n)) == n*x_it*y_it", SAMPLE, "may vary with i"),
        ("Sum(xi*yi, (i, 1, n)) == n*xi*yi", ["xi > 0", *SAMPLE], "may vary with i"),
        ("Sum(y*exp(-mu_y)*mu_y**y/factorial(y), (y, 0, oo)) == mu_y", ["mu_y > 0"], "may vary with y"),
        ("sigma2 == 1", ["sigma_i == 1", "Sum(sigma_i, (i, 1, 3)) > 0"], "may be an element"),
        ("beta_0 >= 0", ["beta_j >= 0", "Sum(beta_j, (j, 1, 3)) == 1"], "every j"),
        ("x[1, 2, 3, 4, 5, 6, 7] > 0", [], "the limit is 6"),
        ("Derivative(p, eta) == 0", ["eta == log(p/(1 - p))", "0 < p < 1"], "vary with eta"),
        ("Derivative(x*y, x) == 0", ["x*y == 1"], "vary with x"),
        ("Limit((1 - p)**n, n, oo) == 0", ["n*p == lambda", "0 < p < 1"], "vary with n"),
        ("implies(y == x**2, Derivative(y, x) == 2*x)", [], "vary with x"),
        ("Integral(θ, (theta, 0, 1)) == θ", [], "look alike"),
        ("pi*a + (1 - pi)*b >= 0", ["a >= 0", "b >= 0", "pi >= 0"], "treats pi as a variable"),
        ("log(x) <= x - 1", [Symbol("x", positive=True) > 0], "already evaluated"),
        (f"sqrt({P_TEST}) == oo", [], "arithmetic with infinity"),
    ],
)
def test_a_claim_with_two_readings_is_refused(claim, given, words):
    with pytest.raises(InputError, match=words):
        prove(claim, given)


@pytest.mark.parametrize(
    ("text", "tex", "line"),
    [
        ("Sum(x_i, (i, 1, n))", r"\sum_{i = 1}^{n} x_{i}", "Σ[i = 1..n] x[i]"),
        ("Limit(y, y, a, '-')", r"\lim_{y \to a^{-}} y", "lim[y → a⁻] y"),
        ("Limit(y, y, a, '+-')", r"\lim_{y \to a} y", "lim[y → a] y"),
        ("Limit(y, y, a)", r"\lim_{y \to a^{+}} y", "lim[y → a⁺] y"),
    ],
)
def test_what_was_read_is_shown(text, tex, line):
    assert (TexPrinter()(read(text)), pretty(read(text))) == (tex, line)


x, y, i, f = Symbol("x"), Symbol("y"), Symbol("i"), Function("f")
A, B = sympy.symbols("A B", commutative=False)
k = sympy.Idx("k")
z, data = Symbol("z", prime=True), sympy.IndexedBase("d")


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (x >= 1, [x >= 0.9999999999999999], "refuted"),
        (x >= sympy.Rational(1, 10), [x >= 0.1], "proved"),
        (x >= 1, [x >= sympy.Float("0." + "9" * 40, 50)], "refuted"),
        (Eq(sympy.Sum(data[i], (i, 1, 2)), 2 * data[1]), [], "refuted"),
        (Eq(sympy.Limit(abs(x) / x, x, 0, "-"), -1), [], "proved"),
        (sympy.Sum(data[k], (k, 1, 3)) > 0, [data[k] > 0], "proved"),
        (Symbol("e") > 2, [], "refuted"),
        (Symbol(r"\mu_{0}") ** 2 >= 0, [], "proved"),
    ],
)
def test_sympy_is_translated_faithfully(claim, given, verdict):
    assert prove(claim, given).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (Eq(Derivative(f(x) ** 2, f(x)), 0), "plain symbol"),
        (Eq(A * B, B * A), "commutative=False"),
        (Eq(Function("P")(x + y), Function("P")(x * y)), "built in"),
        (sympy.Gt(Function("g", positive=True)(x), x), "assumptions"),
        (sympy.Gt(z**2, z, evaluate=False), "prime=True"),
        (Eq(abs(Symbol("w", complex=True)) ** 2, Symbol("w", complex=True) ** 2), "complex=True"),
        (Eq(x, Symbol("x", positive=True)), "Two different"),
        (Eq(Symbol("x+y"), x + y), "needs a name"),
        (sympy.And(Symbol("p"), x > 0), "no counterpart"),
        (Eq(x + sympy.oo, y, evaluate=False), "no counterpart"),
        (sympy.log(1 + sympy.Rational(1, 10**10)) > 0, "already evaluated"),
        (sympy.pi > 3, "already evaluated"),
    ],
)
def test_other_sympy_input_is_refused(claim, words):
    with pytest.raises(InputError, match=words):
        prove(claim)
