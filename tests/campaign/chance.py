"""Claims on random variables and data. Finite laws are enumerated; the others have textbook formulas."""

import re
from fractions import Fraction
from itertools import product
from math import comb, prod

from .arithmetic import NoValue
from .claim import Claim, only_if
from .evaluation import value
from .laws import CHILDREN, HEAVY, MOMENTS, TAILS, TEXTBOOK
from .terms import Terms


def by_formula(statistic, formula, *declared, order=0):
    needs = (f"a > {order}",) * (order > 0 and any(name in declared[0] for name in HEAVY))
    return Claim(f"{statistic} == {{{formula}}}", declared, needs, statistic, only_if(formula, needs))


class Chance(Terms):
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
                {"X": Fraction(x), "Y": Fraction(y), "Z[]": lambda i, z=z: Fraction(z[int(i) - 1])},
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
