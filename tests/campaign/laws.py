"""Textbook facts on the named laws, which stand in for what the judge cannot enumerate."""

import re
from math import comb


def rising(x, j):
    return "*".join(["1", *(f"({x} + {i})" for i in range(j))])


def falling(x, j):
    return "*".join(["1", *(f"({x} - {i})" for i in range(j))])


def of_counts(factorial):
    """Moments from factorial moments."""
    stirling = [[1], [0, 1], [0, 1, 1], [0, 1, 3, 1], [0, 1, 7, 6, 1]]
    return lambda j: " + ".join(f"{s}*{factorial(i)}" for i, s in enumerate(stirling[j]) if s)


def located(scale, second, fourth):
    central = {0: "1", 2: f"{second}*{scale}**2", 4: f"{fourth}*{scale}**4"}
    return lambda j: " + ".join(f"{comb(j, i)}*m**{j - i}*{central[i]}" for i in central if i <= j)


# The moment of order j, up to 4.
MOMENTS = {
    "Normal(mean=m, sd=b)": located("b", 1, 3),
    "Normal(mean=m, precision=b)": located("sqrt(1/b)", 1, 3),
    "Laplace(location=m, scale=b)": located("b", 2, 24),
    "StudentT(df=a, location=m, scale=b)": located("b", "a/(a - 2)", "3*a**2/((a - 2)*(a - 4))"),
    "Exponential(scale=b)": lambda j: f"{rising(1, j)}*b**{j}",
    "Gamma(shape=a, rate=b)": lambda j: f"{rising('a', j)}/b**{j}",
    "ChiSquared(df=a)": lambda j: f"{rising('a/2', j)}*2**{j}",
    "InverseGamma(shape=a, scale=b)": lambda j: f"b**{j}/({falling('a - 1', j)})",
    "Pareto(shape=a, minimum=b)": lambda j: f"a*b**{j}/(a - {j})",
    "Weibull(shape=a, scale=b)": lambda j: f"b**{j}*gamma(1 + {j}/a)",
    "LogNormal(meanlog=m, sdlog=b)": lambda j: f"exp({j}*m + {j * j}*b**2/2)",
    "Beta(a=a, b=b)": lambda j: f"{rising('a', j)}/({rising('a + b', j)})",
    "Uniform(lower=0, upper=b)": lambda j: f"b**{j}/{j + 1}",
    "Poisson(rate=a)": of_counts(lambda j: f"a**{j}"),
    "Binomial(n=n, p=p)": of_counts(lambda j: f"{falling('n', j)}*p**{j}"),
    "Geometric(p=p)": of_counts(lambda j: f"{rising(1, j)}*(1/p - 1)**{j}"),
    "NegativeBinomial(size=a, p=p)": of_counts(lambda j: f"{rising('a', j)}*(1/p - 1)**{j}"),
}
HEAVY = ("StudentT", "InverseGamma", "Pareto")  # a moment exists just if its order is below a
POSITIVE = [law for law in MOMENTS if re.match("Exp|Gam|Chi|Inv|Par|Wei|LogN|Beta|Uni", law)]
COUNTS = list(MOMENTS)[-4:]
# A law given X, the laws that X may have, and its first two moments as polynomials in X.
CHILDREN = [
    ("Normal(mean=c*X, variance=t)", list(MOMENTS), {1: "c"}, {0: "t", 2: "c**2"}),
    ("Normal(mean=c, variance=X)", POSITIVE, {0: "c"}, {0: "c**2", 1: "1"}),
    ("Poisson(rate=t*X)", POSITIVE, {1: "t"}, {1: "t", 2: "t**2"}),
    ("Exponential(scale=X)", POSITIVE, {1: "1"}, {2: "2"}),
    ("Uniform(lower=0, upper=X)", POSITIVE, {1: "1/2"}, {2: "1/3"}),
    ("Binomial(n=X, p=1/3)", COUNTS, {1: "1/3"}, {1: "2/9", 2: "1/9"}),
    ("Binomial(n=n, p=X)", ["Beta(a=a, b=b)"], {1: "n"}, {1: "n", 2: "n*(n - 1)"}),
]
# The chance of exceeding a positive number.
TAILS = {
    "Normal(mean=m, variance=b)": "Phi((m - {0})/sqrt(b))",
    "Exponential(rate=b)": "exp(-b*{0})",
    "Weibull(shape=a, scale=b)": "exp(-({0}/b)**a)",
    "Rayleigh(scale=b)": "exp(-{0}**2/(2*b**2))",
    "Gamma(shape=a, scale=b)": "uppergamma(a, {0}/b)/gamma(a)",
    "Logistic(location=m, scale=b)": "expit((m - {0})/b)",
    "Cauchy(location=m, scale=b)": "1/2 - atan(({0} - m)/b)/pi",
    "Gumbel(location=m, scale=b)": "1 - exp(-exp((m - {0})/b))",
    "HalfNormal(scale=b)": "2*Phi(-{0}/b)",
    "LogNormal(meanlog=m, sdlog=b)": "Phi((m - log({0}))/b)",
    "Pareto(shape=a, minimum=b)": "Min(1, (b/{0})**a)",
}
# The part in braces is the one value that makes the claim true.
TEXTBOOK = """
X + 2*Y ~ Normal(mean=3*m, variance={a + 4*b}); X ~ Normal(mean=m, variance=a); Y ~ Normal(mean=m, variance=b)
c - t*X ~ Normal(mean={c - t*m}, sd=t*b); X ~ Normal(mean=m, sd=b)
X + Y ~ Poisson(rate={a + b}); X ~ Poisson(rate=a); Y ~ Poisson(rate=b)
n - X ~ Binomial(n=n, p={1 - p}); X ~ Binomial(n=n, p=p)
t*X ~ Gamma(shape=a, rate={b/t}); X ~ Gamma(shape=a, rate=b)
1/X ~ InverseGamma(shape=a, scale={1/b}); X ~ Gamma(shape=a, scale=b)
X**2 ~ Gamma(shape=1/2, scale={2*b**2}); X ~ Normal(mean=0, sd=b)
X**2 ~ Exponential(scale={2*b**2}); X ~ Rayleigh(scale=b)
-log(X) ~ Exponential(rate={a}); X ~ Beta(a=a, b=1)
exp(X) ~ Pareto(shape={a}, minimum=1); X ~ Exponential(rate=a)
Min(X, Y) ~ Exponential(rate={a + b}); X ~ Exponential(rate=a); Y ~ Exponential(rate=b)
X/(X + Y) ~ Beta(a={a}, b=b); X ~ Gamma(shape=a, rate=t); Y ~ Gamma(shape=b, rate=t)
Y ~ Normal(mean=m, variance={a + b}); X ~ Normal(mean=m, variance=a); Y ~ Normal(mean=X, variance=b)
Y ~ Poisson(rate={a*p}); X ~ Poisson(rate=a); Y ~ Binomial(n=X, p=p)
Y ~ NegativeBinomial(size=a, p={b/(b + 1)}); X ~ Gamma(shape=a, rate=b); Y ~ Poisson(rate=X)
Sum(X[i], (i, 1, n)) ~ Gamma(shape={n*a}, rate=b); X[i] ~ Gamma(shape=a, rate=b)
Sum(X[i], (i, 1, n))/n ~ Normal(mean=m, variance={b**2/n}); X[i] ~ Normal(mean=m, sd=b)
(X - t | X > t) ~ Exponential(rate={a}); X ~ Exponential(rate=a)
(X | Y == k) ~ Beta(a=a + k, b={b + n - k}); X ~ Beta(a=a, b=b); Y ~ Binomial(n=n, p=X)
(X | Y == k) ~ Gamma(shape=a + k, rate={b + t}); X ~ Gamma(shape=a, rate=b); Y ~ Poisson(rate=t*X)
(X | X + Y == n) ~ Binomial(n=n, p={a/(a + b)}); X ~ Poisson(rate=a); Y ~ Poisson(rate=b)
E(X | Y == c) == {(a*c + b*m)/(a + b)}; X ~ Normal(mean=m, variance=a); Y ~ Normal(mean=X, variance=b)
Var(X | X + Y == c) == {a*b/(a + b)}; X ~ Normal(mean=m, variance=a); Y ~ Normal(mean=0, variance=b)
E(X | Y == t) == {(a + 1)/(b + t)}; X ~ Gamma(shape=a, rate=b); Y ~ Exponential(rate=X)
E(Sum(k*X, (k, 1, 2)) | X == k) == {3*k}; X ~ Normal(mean=m, sd=b)
E(X | X > c) == {phi(c)/Phi(-c)}; X ~ Normal(mean=0, sd=1)
E(X | X > 0) == {a/(1 - exp(-a))}; X ~ Poisson(rate=a)
P(X < Y) == {a/(a + b)}; X ~ Exponential(rate=a); Y ~ Exponential(rate=b)
pdf(2*X + 1, 1 + t) == {a*exp(-a*t/2)/2}; X ~ Exponential(rate=a)
pdf(Y, t) == {a*b**a/(b + t)**(a + 1)}; X ~ Gamma(shape=a, rate=b); Y ~ Exponential(rate=X)
E(exp(c*X)) == {(1 - p + p*exp(c))**n}; X ~ Binomial(n=n, p=p)
E(log(X)) == {digamma(a) - digamma(a + b)}; X ~ Beta(a=a, b=b)
entropy(X) == {1 + log(2*b)}; X ~ Laplace(location=m, scale=b)
KL(X, Y) == {log(a/b) + b/a - 1}; X ~ Exponential(rate=a); Y ~ Exponential(rate=b)
""".strip().splitlines()
