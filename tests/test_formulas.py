"""One LaTeX formula in the claim syntax: read as a statistician means it, or refused."""

import random

import pytest

from symevidence import InputError, prove
from symevidence.mathtex.formulas import in_claim_syntax

READINGS = {
    r"2ab \cdot c - \frac12 x^23": "2*a*b*c - 1/2*x**2*3",
    r"\left[ a + \big\{ b - c \big\} \right]^2": "(a + (b - c))**2",
    r"\hat\theta_n + \widehat{\theta_n} + \sigma_{\mathrm{obs}}^2 + x^*": (
        "theta_hat_n + theta_hat_n + sigma_obs**2 + x_star"
    ),
    r"\ln x + \sin^2 x \cos x + \log_2 n!": "log(x) + sin(x)**2*cos(x) + log(factorial(n))/log(2)",
    r"\lambda e^{-\lambda(t - \mu)}": "lambda*exp(-lambda*(t - mu))",
    r"{n \choose k} \sqrt[3]{|x - y|}": "binomial(n, k)*Abs(x - y)**(1/3)",
    r"\sum_{i=1}^n x_i \sum_{i=1}^n y_i": "Sum(x[i], (i, 1, n))*Sum(y[i], (i, 1, n))",
    r"\sum_{i=1}^n a_i + b_i": "Sum(a[i] + b[i], (i, 1, n))",
    r"x_1^2 + \dots + x_n^2 \ge x_i^2": ("Sum(x[i]**2, (i, 1, n)) >= x[i]**2"),
    r"\int_0^1 x + x^2 \, \mathrm{d}x": "Integral(x + x**2, (x, 0, 1))",
    r"\int_0^\infty \frac{dx}{1 + x^2}": "Integral(1/(1 + x**2), (x, 0, oo))",
    r"\int_0^1 dx \, x^2": "Integral(x**2, (x, 0, 1))",
    r"\int_0^1 \int_0^y x \, dx \, dy": "Integral(Integral(x, (x, 0, y)), (y, 0, 1))",
    r"\left. x e^{-x} \right|_1^\infty": "Limit(x*exp(-x), x, oo) - 1*exp(-1)",
    r"\frac{\partial^2}{\partial \mu^2} (x - \mu)^3": "Derivative((x - mu)**3, mu, 2)",
    r"\lim_{x \downarrow 0} x^x": "Limit(x**x, x, 0, '+')",
    r"\begin{cases} x, & \text{if } x > 0 \\ 0 & \text{otherwise.} \end{cases}": "Piecewise((x, x > 0), (0, True))",
    r"\mathbb{E}[X^2 \mid Y] - \operatorname{Var}(X)": "E(X**2 | Y) - Var(X)",
    r"\Pr(|X| > t)": "P(Abs(X) > t)",
    r"P(\neg A \cap B \mid C^c)": "P(~A & B | ~C)",
    r"X \sim \mathcal{N}(\mu, \sigma^2)": "X ~ Normal(mean=mu, variance=sigma**2)",
    r"$p \in (0, 1]$": "0 < p <= 1",
    r"a, b \geq 0": "a >= 0 and b >= 0",
}


@pytest.mark.parametrize("tex", READINGS)
def test_a_formula_is_read_as_it_is_meant(tex):
    assert in_claim_syntax(tex) == READINGS[tex]


@pytest.mark.parametrize(
    "tex, first, second",
    [
        (r"\ln x y", "log(x*y)", "log(x)*y"),
        (r"1/2\sigma", "1/2*sigma", "1/(2*sigma)"),
        (r"\log(x)^2", "log(x)**2", "log(x**2)"),
        (r"2\frac12", "2*(1/2)", "2 + 1/2"),
        (r"\prod_{i=1}^n x_i c", "Product(x[i], (i, 1, n))*c", "Product(x[i]*c, (i, 1, n))"),
        (r"X \sim \mathrm{Gamma}(a, b)", "rate=b", "rate=1/b"),
    ],
)
def test_two_readings_are_refused_with_both(tex, first, second):
    with pytest.raises(InputError, match="two readings") as refusal:
        in_claim_syntax(tex)
    assert first in str(refusal.value) and second in str(refusal.value)


@pytest.mark.parametrize(
    "tex",
    [
        r"\frac{a}{b",
        r"\left( a + b",
        r"A^\top B = B^\top A",
        r"a \pm b",
        r"x \approx y",
        r"\int x \, dx",
        r"0 < p, q \le 1",
        r"p(y \mid \theta) > 0",
        r"\unknown{x}",
        r"\frac" + "{" * 200 + "x" + "}" * 200,
    ],
)
def test_what_is_not_understood_is_refused(tex):
    with pytest.raises(InputError, match="cannot be read"):
        in_claim_syntax(tex)


def test_prove_takes_latex():
    claim = r"\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - %s \bar{x}^2"
    assert prove(claim % "n", [r"n \in \mathbb{N}"]).verdict == "proved"
    assert prove(claim % "", [r"n \in \mathbb{N}"]).verdict == "refuted"


def test_a_mangled_formula_is_read_or_refused():
    source = random.Random(0)
    for _ in range(400):
        first, second = source.choices(list(READINGS), k=2)
        try:
            in_claim_syntax(first[: source.randrange(len(first))] + second[source.randrange(len(second)) :])
        except InputError:
            continue
