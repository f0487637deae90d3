"""The campaign for random variables, sums of data and special functions. Run it with a COUNT for a long campaign.

Finite models, tables and data are judged by brute force. For other laws, textbook formulas stand in for the statistic.
"""

import re
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod
from random import Random
from typing import NamedTuple

from brute_force import NoValue, value

import symevidence
from symevidence import workers

LIMITS = {
    **{name: [f"{name} > 0"] for name in "abt"},
    "p": ["p > 0", "p < 1"],
    "n": ["integer(n)", "n >= 1"],
    "k": ["integer(k)", "k >= 0", "k <= n"],
    "v": ["v[i] > 0"],
}
VALUES = [Fraction(text) for text in "0 1 2 3 4 5 -1 -2 1/2 1/3 2/3 -1/2 7/5 1/10 9/2".split()]
SLIPS = {"+": " - ", "-": " + ", "1": "2", "2": "3", "3": "2", "a": "b", "b": "a", "X": "Y", "Y": "X", "x": "y"}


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


class Claim(NamedTuple):
    """What is in braces may be spoiled."""

    text: str
    declared: tuple = ()
    needs: tuple = ()  # hypotheses beyond LIMITS, without which the statistic has no value
    known: str = ""  # the value of what is in braces, if brute force cannot work out the claim
    table: tuple = ()
    dropped: str = ""
    is_true: bool = True  # False means only that it was spoiled

    @property
    def limits(self):
        names = set(re.findall(r"\b[a-z]\b(?!=)", " ".join((self.text, self.known, *self.declared))))
        names |= {"n"} if "k" in names else set()
        limits = (*(h for name in sorted(names) for h in LIMITS.get(name, ())), *self.needs)
        return [h for h in limits if h != self.dropped]

    @property
    def plain(self):
        return self.text.replace("{", "").replace("}", "")

    @property
    def judged(self):
        if not self.known:
            return self.plain
        return " and ".join((*self.needs, f"{self.known} == {re.search('{(.*)}', self.text)[1]}"))


def by_formula(statistic, formula, *declared, order=0):
    needs = (f"a > {order}",) * (order > 0 and any(name in declared[0] for name in HEAVY))
    return Claim(f"{statistic} == {{{formula}}}", declared, needs, formula)


class Maker:
    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def formula(self, names, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            return self.pick(*names)
        u, v, c = self.formula(names, depth - 1), self.formula(names, depth - 1), self.pick(1, 2, 3)
        smooth = f"({u} + {v})", f"({u} - {c}*{v})", f"({u}*{v})", f"({u} - {c})**2"
        return self.pick(*smooth, *smooth, f"Abs({u} - {c})", f"Max({u}, {v})", f"Indicator({u} >= {c})")

    def event(self, names):
        u, c = self.formula(names, 1), self.pick(0, 1, 1, 2)
        return self.pick(f"{u} == {c}", f"{u} > {c}", f"{u} <= {self.pick(*names)}", f"{u} != {c}")

    def finite(self):
        """A small hierarchy and a sample, in full."""
        p, q = (Fraction(self.pick("1/2", "1/3", "3/4", "1/5", "1/2", "2/3", "1", "0")) for _ in "pq")

        def binomial(n, p):
            return {j: comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1)}

        first, xs = self.pick(
            (f"Binomial(n=2, p={p})", binomial(2, p)),
            (f"Bernoulli(p={p})", binomial(1, p)),
            ("DiscreteUniform(lower=0, upper=2)", dict.fromkeys(range(3), Fraction(1, 3))),
            ("BetaBinomial(n=2, a=2, b=1)", {j: Fraction(j + 1, 6) for j in range(3)}),
        )
        second, ys = self.pick(
            (f"Binomial(n=X, p={q})", lambda x: binomial(x, q)),
            ("Bernoulli(p=(X + 1)/4)", lambda x: binomial(1, Fraction(x + 1, 4))),
            ("DiscreteUniform(lower=-1, upper=X)", lambda x: dict.fromkeys(range(-1, x + 1), Fraction(1, x + 2))),
            (f"Binomial(n=2, p={q})", lambda x: binomial(2, q)),
        )
        third, zs = self.pick(
            ("Bernoulli(p=1/3)", lambda x: binomial(1, Fraction(1, 3))),
            ("Bernoulli(p=X/2)", lambda x: binomial(1, Fraction(x, 2))),
        )
        table = tuple(
            (
                xs[x] * ys(x)[y] * prod(zs(x)[z[i]] for i in (0, 1)),
                {"X": Fraction(x), "Y": Fraction(y), "Z": lambda i, z=z: Fraction(z[int(i) - 1])},
            )
            for x in xs
            for y in ys(x)
            for z in product((0, 1), repeat=2)
        )
        names = [
            "X",
            "Y",
            *self.pick((), (), ("Z[1]", "Z[2]"), ("Z[1]", "Sum(Z[i], (i, 1, 2))"), ("Sum(Z[i], (i, 1, X))",)),
        ]
        f, g, event, other = self.formula(names), self.formula(names, 1), self.event(names), self.event(names)
        given = self.pick("", "", f" | {other}", f" | {other}", f" | {other}, {self.event(names)}")
        statistic = self.pick(
            *(
                f"E({f}{given})",
                f"Var({g}{given})",
                f"Cov({f}, {g}{given})",
                f"P({event}{given})",
                f"E({g}/{f}{given})",
            ),
            *(f"P({event} or {other})", f"pdf({g}{given}, 1)", f"cdf({g}{given}, 1/2)"),
            *(f"Var(E({f} | {g}))", f"E({self.pick(*names)}*Var({g} | {self.pick(*names)}))"),
        )
        declared = f"X ~ {first}", f"Y ~ {second}", f"Z[i] ~ {third}"
        try:
            return Claim(f"{statistic} == {{{value(statistic, {}, table)}}}", declared, table=table)
        except NoValue:
            return Claim(f"{statistic} == {{1}}", declared, table=table, is_true=False)

    def moments(self):
        first, second = self.pick(*MOMENTS), self.pick(*(law for law in MOMENTS if not law.startswith(HEAVY)))
        x, y = (lambda j, law=law: f"({MOMENTS[law](j)})" for law in (first, second))
        i, j = self.pick(1, 2, 3, 4), self.pick(1, 2)
        statistic, formula, order = self.pick(
            (f"E(X**{i}*Y**{j})", f"{x(i)}*{y(j)}", i),
            ("E((X - c*Y)**2)", f"{x(2)} - 2*c*{x(1)}*{y(1)} + c**2*{y(2)}", 2),
            ("Var(X*Y)", f"{x(2)}*{y(2)} - {x(1)}**2*{y(1)}**2", 2),
            ("Cov(X, X**2 + Y)", f"{x(3)} - {x(1)}*{x(2)}", 3),
            ("E(Y*E(X*Y | Y))", f"{x(1)}*{y(2)}", 1),
        )
        return by_formula(statistic, formula, f"X ~ {first}", f"Y ~ {second}", order=order)

    def hierarchy(self):
        child, parents, first, second = self.pick(*CHILDREN)
        parent = self.pick(*(law for law in parents if not law.startswith(HEAVY)))

        def mean(polynomial, shift=0):
            return "(" + " + ".join(f"{c}*({MOMENTS[parent](j + shift)})" for j, c in polynomial.items()) + ")"

        statistic, formula = self.pick(
            ("E(Y)", mean(first)),
            ("Var(Y)", f"{mean(second)} - {mean(first)}**2"),
            ("E(Var(Y | X)) + Var(E(Y | X))", f"{mean(second)} - {mean(first)}**2"),
            ("Cov(X, Y)", f"{mean(first, 1)} - {mean(first)}*{mean({1: '1'})}"),
            ("E(X*Y**2)", mean(second, 1)),
        )
        return by_formula(statistic, formula, f"X ~ {parent}", f"Y ~ {child}")

    def sample(self):
        law = self.pick(*MOMENTS)
        first, second, third = (f"({MOMENTS[law](j)})" for j in (1, 2, 3))
        total, spread = "Sum(X[i], (i, 1, n))", f"({second} - {first}**2)"
        statistic, formula, order = self.pick(
            (f"Var({total}/n)", f"{spread}/n", 2),
            (f"Cov(X[1], {total})", spread, 2),
            (f"Var({total} - X[n] + X[n + 1])", f"n*{spread}", 2),
            (f"E({total}**3)", f"n*{third} + 3*n*(n - 1)*{second}*{first} + n*(n - 1)*(n - 2)*{first}**3", 3),
            ("E(Sum((X[j] - Sum(X[i], (i, 1, n))/n)**2, (j, 1, n)))", f"(n - 1)*{second} - (n - 1)*{first}**2", 0),
            ("Var(Sum(i*X[i], (i, 1, n)))", f"n*(n + 1)*(2*n + 1)*{spread}/6", 2),
            ("E(Product(X[i], (i, 1, n)))", f"{first}**n", 1),
        )
        if not order and law.startswith(HEAVY):  # with one observation it has a value, however heavy the tails
            return self.sample()
        return by_formula(statistic, formula, f"X[i] ~ {law}", order=order)

    def probability(self):
        law = self.pick(*TAILS)
        near, far = (f"({TAILS[law].format(at)})" for at in ("t", "(t + 1)"))
        statistic, formula = self.pick(
            ("cdf(X, t)", f"1 - {near}"),
            ("P(t < X <= t + 1)", f"{near} - {far}"),
            ("P(X > t + 1 | X > t)", f"{far}/{near}"),
            ("P(1 - 2*X < -1 - 2*t)", far),
            ("P(Min(X, Y) > t)", f"{near}**2"),
            ("P(X > t or Y > t + 1)", f"{near} + {far} - {near}*{far}"),
            ("Var(Indicator(X > t))", f"{near}*(1 - {near})"),
        )
        return by_formula(statistic, formula, f"X ~ {law}", f"Y ~ {law}")

    def textbook(self):
        text, *declared = self.pick(*TEXTBOOK).split("; ")
        return Claim(text, tuple(declared), known=re.search("{(.*)}", text)[1])

    def general(self):
        f, g, h = (self.formula("XYZ", depth) for depth in (1, 1, 0))
        text = self.pick(
            f"Var({f} + c*{g}) == {{Var({f}) + 2*c*Cov({f}, {g}) + c**2*Var({g})}}",
            f"Cov({f}, {g} - {h}) == {{E({f}*{g}) - E({f})*E({g}) - Cov({h}, {f})}}",
            f"Cov({f}, {g})**2 <= {{Var({f})*Var({g})}}",
            f"E(({f} - c)**2) >= {{Var({f})}}",
            f"E(Abs({f})) >= {{Abs(E({f}))}}",
            f"P(Abs({f}) >= t) <= {{E({f}**2)/t**2}}",
            f"P({f} > 1 or {g} > 2) <= {{P({f} > 1) + P({g} > 2)}}",
            f"E({h}*{f}) == {{E({h}*E({f} | {h}))}}",
            f"Var({f}) == {{E(Var({f} | {h})) + Var(E({f} | {h}))}}",
            f"Var({f}) >= {{Var(E({f} | {h}))}}",
        )
        if self.random.random() < 0.85:
            return Claim(text, ("random(X, Y, Z)",))
        f, g = self.formula("X", 1), self.formula("Y", 1)
        text = f"Var({f} - {g} + Z) == {{Var({f}) + Var({g} - Z) + 2*Cov({f}, Z)}}"
        return Claim(text, ("random(X, Y, Z)", "independent(X, Y)"))

    def data(self):
        u, w = (self.formula(["x[i]", "x[i]", "y[i]", "i"], 1) for _ in "uw")
        r = self.pick("v[i]", "(v[i] + 1)", "(a*v[i])", "exp(x[i])", "(i + v[i])")

        def total(body, kind="Sum", last="n", index="i"):
            return re.sub(r"\bi\b", index, f"{kind}({body}, (i, 1, {last}))")

        def at(body, index):
            return re.sub(r"\bi\b", f"({index})", body)

        mean = total(u, index="j") + "/n"
        text = self.pick(
            f"{total(f'({u} - c)*({w} - m)')} == {{{total(f'{u}*{w}')} - m*{total(u)} - c*{total(w)} + n*c*m}}",
            f"{total(f'({u} - {mean})**2')} == {{{total(f'{u}**2')} - {total(u)}**2/n}}",
            f"{total(u, last='n + 1')} == {{{total(u)} + {at(u, 'n + 1')}}}",
            f"{total(at(u, 'n + 1 - i'))} == {{{total(u)}}}",
            f"{total(at(u, 'i + 1') + ' - ' + u)} == {{{at(u, 'n + 1')} - {at(u, '1')}}}",
            f"Sum({total(u, last='j')}, (j, 1, n)) == {{{total(f'(n + 1 - i)*{u}')}}}",
            f"log({total(r, 'Product')}) == {{{total(f'log({r})')}}}",
            f"{total(f'a*exp(-b*{u})', 'Product')} == {{a**n*exp(-b*{total(u)})}}",
            f"{total(f'{r}**c/b', 'Product')} == {{{total(r, 'Product')}**c/b**n}}",
            f"{total(f'{u}*{w}', 'Product')} == {{{total(u, 'Product')}*{total(w, 'Product')}}}",
            f"{total('(a + i - 1)', 'Product')} == {{gamma(a + n)/gamma(a)}}",
            f"{total(f'{u}*{w}')}**2 <= {{{total(f'{u}**2')}*{total(f'{w}**2')}}}",
            f"{total(r, 'Product')}**(1/n) <= {{{total(r)}/n}}",
            f"Abs({total(u)}) <= {{{total(f'Abs({u})')}}}",
        )
        return Claim(text)

    def special(self):
        u = self.pick("c", "(c - m)", "(2*c)", "(c/b)", "log(t)", "(1/2)")
        r, s = (self.pick("a", "b", "t", "(a + 1)", "(t/2)", "(a*b)", "n", "(3/2)") for _ in "rs")
        q = self.pick("p", "(1 - p)", "(p**2)", "(a/(a + b))")
        text = self.pick(
            f"Phi({u}) == {{1 - Phi(-{u})}}",
            f"erfc({u}) == {{2*Phi(-sqrt(2)*{u})}}",
            f"Phi(-{r}) <= {{phi({r})/{r}}}",
            f"logit(expit({u})) == {{{u}}}",
            f"logit({q}) == {{2*atanh(2*{q} - 1)}}",
            f"tanh({u}) == {{2*expit(2*{u}) - 1}}",
            f"cosh(2*{u}) == {{1 + 2*sinh({u})**2}}",
            f"asinh({u}) == {{log({u} + sqrt({u}**2 + 1))}}",
            f"log1p(expm1({u})) == {{{u}}}",
            f"log2({r}*{s}) == {{log10({r})/log10(2) + log({s})/log(2)}}",
            f"asin({q}) == {{pi/2 - acos({q})}}",
            f"sign({u})*Abs({u}) == {{{u}}}",
            f"loggamma({r} + 1) == {{loggamma({r}) + log({r})}}",
            f"polygamma(2, {r} + 1) == {{polygamma(2, {r}) + 2/{r}**3}}",
            f"harmonic({r}) == {{digamma({r} + 1) - digamma(1)}}",
            f"digamma({r}) < {{log({r}) - 1/(2*{r})}}",
            f"uppergamma({r} + 1, {s}) == {{{r}*uppergamma({r}, {s}) + {s}**{r}*exp(-{s})}}",
            f"lowergamma({r}, {s}) == {{gamma({r}) - uppergamma({r}, {s})}}",
            f"lowergamma(1/2, {r}**2) == {{sqrt(pi)*erf({r})}}",
            f"betainc_regularized({r}, {s}, 0, {q}) == {{1 - betainc_regularized({s}, {r}, 0, 1 - {q})}}",
            f"betainc_regularized({r}, 1, 0, {q}) == {{{q}**{r}}}",
            f"besseli({r} - 1, {s}) == {{besseli({r} + 1, {s}) + 2*{r}*besseli({r}, {s})/{s}}}",
            f"besselk(1/2, {s}) == {{sqrt(pi/(2*{s}))*exp(-{s})}}",
        )
        return Claim(text)

    def spoiled(self, claim):
        claim, kind = claim._replace(is_true=False), self.random.random()
        start, end = re.search("{.*}", claim.text).span()
        loose = claim.needs or [h for h in claim.limits if not claim.declared and not re.search(r"\b[nk]\b", h)]
        if kind < 0.25 and loose:
            return claim._replace(dropped=self.pick(*loose))
        if kind < 0.5 and "independent(X, Y)" in claim.declared:
            return claim._replace(declared=claim.declared[:1])
        slips = re.compile(r"(?<![\w.])(?<!i, )[123abxXY](?!\w)| [-+] ").finditer(claim.text, start, end)
        if kind > 0.8 or not (places := list(slips)):
            new, place = f" + 1/10**{self.pick(1, 3, 20)}}}", (end - 1, end)
        else:
            new, place = SLIPS[(found := self.pick(*places))[0].strip()], found.span()
        return claim._replace(text=claim.text[: place[0]] + new + claim.text[place[1] :])

    def claim(self):
        kinds = "finite finite moments hierarchy sample probability textbook general data special".split()
        claim = getattr(self, kind := self.pick(*kinds))()
        return kind, self.spoiled(claim) if self.random.random() < 0.5 else claim


def truth(text, point, table):
    try:
        return all(value(text, point | row, table) for _, row in table[:1] or [(1, {})])
    except NoValue:
        return "undefined"


def meets(limits, point):
    indices = range(1, int(point["n"]) + 1)
    return all(value(h, point | {"i": Fraction(i)}) for h in limits for i in (indices if "[i]" in h else [0]))


def some_point(claim, random):
    """Numbers, data and a joint table that meet the hypotheses."""
    point = {"n": Fraction(1)}
    for name in "nkabtpcm":
        own = [h for h in claim.limits if re.match(rf"(integer\()?{name}\b", h)]
        point[name] = random.choice([x for x in VALUES if meets(own, point | {name: x})])
    for name in "xyv":
        allowed = [x for x in VALUES if x > 0 or name != "v" or "v[i] > 0" not in claim.limits]
        point[name] = lambda i, data=random.choices(allowed, k=20): data[int(i) % 20]  # noqa: B008
    if "independent(X, Y)" in claim.declared:
        pairs = list(product(random.choices(VALUES, k=2), random.choices(VALUES, k=3)))
    else:
        pairs = [random.choices(VALUES[:7], k=2) for _ in range(4)]
    rows = [(Fraction(1, len(pairs)), {"X": x, "Y": y, "Z": random.choice(VALUES[:3])}) for x, y in pairs]
    return point, claim.table or rows


def at_witness(witness, point, table):
    """What the witness leaves out stays as it is."""
    point, rows = dict(point), []
    for name, text in witness.items():
        if name.startswith("P("):
            rows.append((value(text, {}), {x: value(v, {}) for x, v in re.findall(r"(\w) == ([-\d/]+)", name)}))
        elif element := re.fullmatch(r"(\w)\[(.*)\]", name):
            point[element[1]] = lambda i, index=element[2], text=text, rest=point[element[1]]: (
                value(text, {index: i}) if index.isalpha() or i == int(index) else rest(i)
            )
        else:
            point[name] = value(text, {})
    return point, rows or table


def objection(claim, verdict, witness, seed=0):
    """Why the verdict is wrong, or None."""
    random = Random(seed)
    if verdict == "vacuous" or claim.is_true and verdict in ("refuted", "undefined"):
        return "the claim is true by construction, or its hypotheses can hold"
    if verdict in ("refuted", "undefined"):
        point, table = at_witness(witness or {}, *some_point(claim, random))
        stated = [h for h in claim.limits if h.replace("integer(", "")[0] in {name[0] for name in witness or ()}]
        if not meets([h for h in stated if h != "k <= n" or "n" in witness], point):
            return "the witness does not meet the hypotheses"
        return "the claim holds at the witness" if truth(claim.judged, point, table) is True else None
    for _ in range((1 if claim.table else 12) * (verdict == "proved" or claim.is_true)):
        if (found := truth(claim.judged, *(place := some_point(claim, random)))) is not True:
            return f"it is {found} at { ({name: str(x) for name, x in place[0].items() if not callable(x)}) }"
    return None


def run(seeds, timeout=2.0, jobs=None):
    """How often each verdict came for each kind of claim, and the wrong ones."""

    def attempt(seed):
        kind, claim = Maker(seed).claim()
        try:
            outcome = symevidence.prove(claim.plain, [*claim.declared, *claim.limits], timeout=timeout)
        except symevidence.InputError:
            return seed, kind, claim, "refused", None
        return seed, kind, claim, str(outcome.verdict), outcome.witness

    counts, wrong = Counter(), []
    for seed, kind, claim, verdict, witness in workers.shared.map(attempt, seeds, jobs):
        counts[kind, verdict] += 1
        if reason := objection(claim, verdict, witness, seed):
            wrong.append((seed, claim.plain, *claim.declared, *claim.limits, verdict, witness, reason))
    return counts, wrong


if __name__ == "__main__":
    verdicts, mistakes = run(range(int(sys.argv[1])))
    print(*sorted(verdicts.items()), *mistakes, f"{len(mistakes)} wrong", sep="\n")
    sys.exit(bool(mistakes))
