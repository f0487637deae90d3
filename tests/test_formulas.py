"""One LaTeX formula in the claim syntax: read as a statistician means it, or refused."""

import random

import pytest
import sympy

from symevidence import InputError, prove
from symevidence.mathtex.formulas import in_claim_syntax
from symevidence.syntax.sympy_bridge import from_sympy

READINGS = {
    r"2ab \cdot c - \frac12 x^2 3": "2*a*b*c - 1/2*x**2*3",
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


# A claim, with any hypothesis or declared function after @; then its reading, or after ! words of its refusal.
TRAPS = r"""
\lim_{x \to \pi/2^-} x                      ⟶ Limit(x, x, pi/2, '-')
\lim_{x \to -2^{-}} x                       ⟶ Limit(x, x, -2, '-')
\lim_{x \to -1+} x                          ⟶ Limit(x, x, -1, '+')
\lim_{x \to 1-0} x                          ⟶ Limit(x, x, 1, '-')
\lim_{x \to 0, x > 0} x                     ⟶ Limit(x, x, 0, '+')
\lim_{x \to 0, y \to 0} xy                  ⟶ !condition under a limit
\sec^{-1} 2 + \cot x                        ⟶ acos(1/2) + cos(x)/sin(x)
\cot^{-1} x                                 ⟶ !conventions differ
\operatorname{sech} 0 + \operatorname{arsinh}(x) ⟶ 1/cosh(0) + asinh(x)
\Phi(\Phi^{-1}(p))                          ⟶ Piecewise((p, 0 < p < 1))
\cosh(\cosh^{-1} x)                         ⟶ cosh(log(x + sqrt(x**2 - 1)))
\exp(\exp^{-1} x)                           ⟶ !inverse or its reciprocal
\lg 2                                       ⟶ !2 or 10
\operatorname{foo} x                        ⟶ !not known
\mathrm{E} X                                ⟶ !needs brackets
\mathrm{E}(X - m)^2                         ⟶ !two readings
\max(2, 3)!                                 ⟶ factorial(Max(2, 3))
\max^2(2, 3)                                ⟶ !script of max
\mathbb{1}_{x>0}^{0}                        ⟶ Indicator(x > 0)**0
\mathbb{1}_{x>0}(x)                         ⟶ !two readings
\psi(x) + B(a, b) @ psi(x) @ B(a, b)        ⟶ psi(x) + B(a, b)
\frac12 y(x + 1) @ y(x)                     ⟶ 1/2*y(x + 1)
\Gamma(x) @ gamma(x)                        ⟶ !both your function
\left. x^2 + x \right|_1^2                  ⟶ 2**2 + 2 - (1**2 + 1)
x^2 + x \Big|_0^1                           ⟶ !one term or all
\frac{d}{dx} \left. x^2 \right|_{x=1}       ⟶ Derivative(x**2, x = 1)
\left| x \right|_{x=-1}                     ⟶ !scripts of a bracket
[\lfloor x \rfloor 2^x]_0^1                 ⟶ floor(1)*2**1 - floor(0)*2**0
[\lfloor x \rfloor \log x]_0^1              ⟶ !may jump
\frac{\partial^3 (x^2 y)}{\partial x^2 \partial y} ⟶ Derivative(Derivative(x**2*y, x, 2), y)
\frac{d}{d\theta} \hat\theta^2              ⟶ !Use one name
\frac{d}{dx} \mathrm{Bern}(x; p)            ⟶ ~Piecewise
\int_0^{-1} \mathrm{Rayleigh}(x; 1) dx      ⟶ ~Piecewise
\int_{y=0}^1 x \, dx                        ⟶ !another variable
\int_0^1 dx \, x + x^2                      ⟶ !one term or all
\int_0^2 d\lfloor x \rfloor                 ⟶ !ends may be
\sum_k^3 k                                  ⟶ !two ends
\sum_{k=1}^2 a_{2k}                         ⟶ !one index or two
\sum_{i=0}^n (x_i - \bar x)                 ⟶ !number of data
x_1 + x_2 + \dots + x_5                     ⟶ Sum(x[i], (i, 1, 5))
\frac12 + \dots + \frac1{2^n}               ⟶ !pattern
\sqrt{-1} \in \mathbb{R}                    ⟶ defined(sqrt(-1))
\lim_{x \to \infty} x \in (0, \infty)       ⟶ ~and defined(
x \in [0, -\infty)                          ⟶ !backwards
n \in \{2, 4, 6, \dots\}                    ⟶ integer((n - 2)/2) and n >= 2
n \in \{0, -1, -2, \dots\}                  ⟶ integer(n) and n <= 0
n \in \{1, 2, 4, \dots\}                    ⟶ !pattern
x \in \{x_1, \dots, x_n\}                   ⟶ !pattern
x > \frac{\infty}{-1}                       ⟶ x > -oo
x < \infty/a                                ⟶ !infinity
x < \infty - \sum_{k=1}^\infty k            ⟶ !infinity
x > 0 \Leftarrow x > 1                      ⟶ implies(x > 1, x > 0)
x + 1/x \geq 2, \quad x > 0                 ⟶ !condition or a claim
x^2 > 0 \text{ for nonzero reals}           ⟶ !words
\alpha => 0                                 ⟶ !side is missing
\alpha != 0                                 ⟶ !factorial
\alpha = 1,000                              ⟶ !part of a number
1{,}5 \cdot 1{,}500                         ⟶ 3/2*1500
X \sim U(\sqrt{a^2}, 5)                     ⟶ X ~ Uniform(lower=sqrt(a**2), upper=5)
X \sim U\{1, 6\}                            ⟶ !range of integers
X \sim N(0, 2\sigma)                        ⟶ !two readings
\sqrt[3]{-8}                                ⟶ ~Piecewise((-8**(1/3), -8 < 0)
e^2 \cdot x @ 0 < e < 1                     ⟶ e**2*x
\{x\} = x                                   ⟶ !fractional part
[x] \le x                                   ⟶ !integer part
{1+1} \cdot 2                               ⟶ !printed
\boxed{1+1} \cdot 2                         ⟶ !printed
x^{(2)}                                     ⟶ !superscript in brackets
x^+ \ge 0                                   ⟶ !label or a part
X_{(1)} \le X_{(2)}                         ⟶ !order statistics
\frac{\Delta y}{\Delta x}                   ⟶ !difference
y(x + 1) \ge 0                              ⟶ !function y is not known
y(x + 1) \ge 0 @ y > 0                      ⟶ y*(x + 1) >= 0
\mathrm{Pois}(0; \lambda)                   ⟶ ~, lambda >= 0))
\mathrm{Bern}(0; 2)                         ⟶ ~, 2 <= 1))
x_{ab} = x_{a,b}                            ⟶ !two spellings
\epsilon > 0 @ \varepsilon > 0              ⟶ !may be the same
\sum_{t=1}^n y_{tot}                        ⟶ Sum(y_tot, (t, 1, n))
\sum_{k'=1}^n x_{k'}                        ⟶ Sum(x[k_prime], (k_prime, 1, n))
\int_0^1 \widehat{x^2} dx                   ⟶ !accent covers
\frac{d}{dt} (t \lambda_t)                  ⟶ !may vary with t
d/dx \, x^2                                 ⟶ Derivative(x**2, x)
y' = 2x @ y = x^2                           ⟶ !derivative of y
\sum_{t=1}^T \beta^t - \beta^T              ⟶ ~- beta**T
P(\bar{A}_1) + P(A_2^c)                     ⟶ P(~A_1) + P(~A_2)
P(A') \le 1                                 ⟶ !complement
P(A \| B) \le 1                             ⟶ !not known
\Pr(0 < X, Y < 1)                           ⟶ !may join them
\mathrm{E}|X|                               ⟶ !needs brackets
\mathrm{E}(X - a)(Y - b)                    ⟶ !two readings
\mathrm{E}(2X)^2                            ⟶ !two readings
\sin(n + 1)x                                ⟶ !two readings
\log(1 + x)(1 - x)                          ⟶ !two readings
\lim_{x \to 0} 1/x = \infty @ x > 0         ⟶ !two readings
X \sim N(0, n^{-1/2})                       ⟶ !two readings
X \sim \mathrm{Rayleigh}(\sigma^2)          ⟶ !square in Rayleigh
X \sim \mathrm{Exp}(1)                      ⟶ X ~ Exponential(rate=1)
2^10 \ge 1024                               ⟶ !takes one digit
a.b \ge ab                                  ⟶ !point between factors
a {}^n C_k \ge 0                            ⟶ !script before a letter
n^{\overline{k}}                            ⟶ !rising factorial
[n/2] \le n                                 ⟶ !integer part
x_+ \ge 0                                   ⟶ !label or a part
\sum_{j=1}^m x_{ij} = x_{i\cdot}            ⟶ !may be a total
\sum_{j=1}^m (x_{ij} - \bar{x}_i)           ⟶ !number of data
z_{1-\alpha} = -z_\alpha                    ⟶ !quantile
I_n(\theta)                                 ⟶ !Bessel
SE^2 \ge sqrt(x)                            ⟶ !one name or a product
"""


@pytest.mark.parametrize("row", TRAPS.strip().splitlines(), ids=lambda row: row.split("⟶")[0].strip())
def test_a_trap_is_read_rightly_or_refused(row):
    typed, expected = row.split(" ⟶ ")
    tex, *others = typed.strip().split(" @ ")
    heads = [other for other in others if other.endswith(")")]
    try:
        found = in_claim_syntax(tex, [tex, *others], heads, is_claim=True)
    except InputError as refusal:
        assert expected[0] == "!" and expected[1:] in str(refusal)
    else:
        assert expected[1:] in found if expected[0] == "~" else found == expected


def test_what_sympy_means_otherwise_is_refused():
    x, n = sympy.Symbol("x_n"), sympy.Symbol("n", integer=True)
    swinging = [(-1) ** n / n, sympy.digamma(sympy.pi - n), sympy.tan(n), sympy.ceiling(n / 2)]
    for expression in (
        sympy.Sum(x, (n, 1, 2)),
        sympy.Function("g_{1}")(x) - sympy.Function("g_1")(x),
        sympy.IndexedBase("a_{1}")[n] - sympy.IndexedBase("a_1")[n],
        *(sympy.Limit(term, n, sympy.oo) for term in swinging),
    ):
        with pytest.raises(InputError):
            from_sympy(expression)
    assert from_sympy(sympy.Limit((1 - 1 / n) ** n, n, sympy.oo)).op == "Limit"
    assert repr(from_sympy(sympy.sech(x))) == "1/cosh(x_n)"
    assert "Integral" in from_sympy(sympy.betainc(-1, 1, 1, 2)).ops


def test_prove_takes_latex():
    claim = r"\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - %s \bar{x}^2"
    assert prove(claim % "n", [r"n \in \mathbb{N}"]).verdict == "proved"
    assert prove(claim % "", [r"n \in \mathbb{N}"]).verdict == "refuted"
    assert prove(r"\Gamma(1) = 1", functions=["Gamma(x)"]).verdict == "refuted"


def test_a_mangled_formula_is_read_or_refused():
    source = random.Random(0)
    for _ in range(400):
        first, second = source.choices(list(READINGS), k=2)
        try:
            in_claim_syntax(first[: source.randrange(len(first))] + second[source.randrange(len(second)) :])
        except InputError:
            continue
