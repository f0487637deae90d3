"""Distances between distributions.

Notation: h runs over the hypotheses of any measurable space, and p(h), q(h), r(h) are their probabilities
under three distributions. The evidential distance is the supremum of the absolute log odds ratio. It is at
most log R exactly when `within(p, q, R)`, a form that also covers probabilities of 0 and 1. On k states,
p(i) is the probability of state i, and u(i) is 1 or 0 as a hypothesis holds there or not.

Main statements: `metric`, `caution_free`, `bounds`; erratum: `same_minimiser`.
"""

from symevidence import Derivation, Refutation, Step, erratum, result

from . import regret

STATE = "integer({0}) and 1 <= {0} <= k".format


def define_odds(d: Derivation) -> None:
    d.let("odds(x)", "x/(1 - x)", latex="o")


@result("distance.metric", source="Bickel, section 4")
def metric(d: Derivation) -> Step:
    """The evidential distance is an extended metric, infinite where the supports differ.

    In order: what a bound means, distance zero, symmetry, the triangle inequality, and the infinite case.
    """
    d.function("p(h)", "q(h)", "r(h)")
    d.given("forall(h, 0 <= p(h) <= 1 and 0 <= q(h) <= 1 and 0 <= r(h) <= 1)", "R >= 1", "T >= 1")
    d.example(p="h -> 1/(2 + h**2)", q="h -> 1/(3 + h**2)", r="h -> 1/2", R=2, T=3)
    d.example(p="h -> h**2/(1 + h**2)", q="h -> 1/2", r="h -> 1/3", R=2, T=3)
    define_odds(d)
    d.let("close(x, y, R)", "x*(1 - y) <= R*y*(1 - x) and y*(1 - x) <= R*x*(1 - y)", latex=r"#1 \sim_{#3} #2")
    d.let("within(p, q, R)", "forall(h, close(p(h), q(h), R))", latex=r"\rho(#1, #2) \le \log(#3)")
    with d.fix("x, y", "0 < x < 1", "0 < y < 1") as meaning:
        d.have("iff(close(x, y, R), odds(x)/odds(y) <= R and odds(y)/odds(x) <= R)", "divide by the probabilities")
        d.have("iff(close(x, y, R), Abs(log(odds(x)/odds(y))) <= log(R))", "take logarithms")
    zero = d.have("iff(within(p, q, 1), forall(h, p(h) == q(h)))", "the cross terms cancel", using=[])
    symmetry = d.have("iff(within(p, q, R), within(q, p, R))", "the condition is symmetric", using=[])
    triangle = d.have(
        "implies(within(p, q, R) and within(q, r, T), within(p, r, R*T))", "odds ratios multiply", using=[]
    )
    with d.fix("g", "p(g) == 0", "q(g) > 0") as infinite:
        d.have("not within(p, q, R)", "no finite bound holds at this hypothesis", using=[])
    return d.conclude(meaning, zero, symmetry, triangle, infinite)


@result("distance.caution-free", source="Bickel, Lemma 2 and Corollary 3")
def caution_free(d: Derivation) -> Step:
    """The distributional regret is a fixed multiple of the evidential distance, so no minimiser depends on caution.

    A supremum is given by its upper bounds `t`. The hypothesis `c(h)` is the complement of `h`.
    """
    d.function("p(h)", "q(h)", "c(h)")
    d.given("kappa >= 0", "forall(h, 0 < p(h) < 1 and 0 < q(h) < 1)")
    complement = d.given("forall(h, p(c(h)) == 1 - p(h) and q(c(h)) == 1 - q(h))")
    d.example(p="h -> Piecewise((1/3, h > 0), (2/3, True))", q="h -> 1/2", c="h -> Piecewise((-1, h > 0), (1, True))")
    define_odds(d)
    d.let("rho(omega, reported)", d.formula(regret.catch_all), latex=r"\rho_\kappa")
    d.latex(reported=r"\hat\omega")
    d.let("regret(h)", "rho(odds(p(h)), odds(q(h)))", latex="r")
    d.let("gap(h)", "Abs(log(odds(p(h))/odds(q(h))))", latex=r"\delta")
    with d.fix("x, y", "x > 0", "y > 0") as both_ways:
        d.have(
            "Max(rho(x, y), rho(1/x, 1/y)) == Max(1, kappa)*Abs(log(x/y))",
            "a report too low for one side is too high for the other",
        )
    with d.fix("h") as paired:
        opposite = d.have(
            "regret(c(h)) == rho(1/odds(p(h)), 1/odds(q(h)))",
            "the complement has the reciprocal odds",
            using=[complement.at(h="h")],
        )
        d.have(
            "Max(regret(h), regret(c(h))) == Max(1, kappa)*gap(h)",
            "pair a hypothesis with its complement",
            using=[opposite, both_ways.at(x="odds(p(h))", y="odds(q(h))")],
        )
    with d.fix("t") as bounds:
        bounded = "forall(h, regret({}) <= Max(1, kappa)*t)".format
        with d.case(bounded("h")) as one_way:
            also = d.have(bounded("c(h)"), "a complement is a hypothesis too", using=[])
            d.have("forall(h, gap(h) <= t)", "bound both terms of the pair", using=[paired, also])
        d.have(
            f"iff({bounded('h')}, forall(h, gap(h) <= t))",
            "conversely, a maximum bounds its terms",
            using=[paired, one_way],
        )
    order = d.have(
        "forall((s, t), iff(Max(1, kappa)*s <= Max(1, kappa)*t, s <= t))",
        "a positive factor keeps every comparison",
        using=[],
    )
    return d.conclude(bounds, order)


@result("distance.bounds", source="Bickel, section 4, repaired")
def bounds(d: Derivation) -> Step:
    """The probability-ratio, evidential and density-ratio distances satisfy `s <= rho <= d <= 2*s`.

    Each inequality is stated by bounds, for any hypothesis `u` on `k` states: a bound on the odds ratio bounds the
    probability ratio; one on the density ratios bounds the odds ratio; and one on the probability ratios of
    single states bounds the density ratios by its square. Exchanging `p` and `q` gives the other direction.
    """
    d.function("p(i)", "q(i)", "u(i)")
    d.given(
        "integer(k)",
        "k >= 1",
        f"forall(i, {STATE('i')}, p(i) >= 0 and q(i) >= 0 and (u(i) == 0 or u(i) == 1))",
        "R >= 1",
    )
    d.given("Sum(p(i), (i, 1, k)) == 1", "Sum(q(i), (i, 1, k)) == 1")
    d.example(p="i -> i/6", q="i -> 1/3", u="i -> Piecewise((1, i < 2), (0, True))", k=3, R=3)
    d.let("pH", "Sum(u(i)*p(i), (i, 1, k))", latex="P(H)")
    d.let("qH", "Sum(u(i)*q(i), (i, 1, k))", latex="Q(H)")
    d.let("cross(i, j)", "p(i)*q(j)", latex="c_{#1#2}")
    d.have("pH >= 0 and qH >= 0", "the terms are not negative")
    d.have("pH <= Sum(p(i), (i, 1, k)) and qH <= Sum(q(i), (i, 1, k))", "compare the terms")
    first = d.have("implies(pH*(1 - qH) <= R*qH*(1 - pH), pH <= R*qH)", "the odds ratio is further from 1")
    with d.case(f"forall((i, j), {STATE('i')} and {STATE('j')}, cross(i, j) <= R*cross(j, i))") as second:
        with d.fix("i", STATE("i")) as one_sum:
            (
                d.calc("p(i)*(1 - qH)")
                .eq("Sum((1 - u(j))*cross(i, j), (j, 1, k))", "the probabilities add up to 1")
                .le("Sum((1 - u(j))*R*cross(j, i), (j, 1, k))", "compare the terms")
                .eq("R*q(i)*(1 - pH)", "the probabilities add up to 1")
            )
        (
            d.calc("pH*(1 - qH)")
            .eq("Sum(u(i)*p(i)*(1 - qH), (i, 1, k))", "expand the first factor")
            .le("Sum(u(i)*R*q(i)*(1 - pH), (i, 1, k))", "compare the terms", using=[one_sum])
            .eq("R*qH*(1 - pH)", "collect")
        )
    with d.case(f"forall(i, {STATE('i')}, p(i) <= R*q(i) and q(i) <= R*p(i))") as third:
        d.have(
            f"forall((i, j), {STATE('i')} and {STATE('j')}, cross(i, j) <= R**2*cross(j, i))",
            "multiply two bounds",
            using=[],
        )
    return d.conclude(first, second, third)


@erratum("distance.same-minimiser", source="Bickel, end of section 4", repairs=("distance.bounds",))
def same_minimiser(d: Derivation) -> Refutation:
    """Minimising the evidential distance is the same as minimising the probability-ratio distance.

    The two distances bound each other, but neither is a function of the other, so they can rank two
    Bernoulli distributions in opposite orders.
    """
    define_odds(d)
    d.let("R(x, y)", "Max(odds(x)/odds(y), odds(y)/odds(x))")
    d.let("S(x, y)", "Max(x/y, y/x, (1 - x)/(1 - y), (1 - y)/(1 - x))")
    d.given("0 < p < 1", "0 < q < 1", "0 < r < 1")
    for distance in "RS":
        for other in ("1/2", "1/9"):
            d.calc(f"{distance}(1/4, {other})").evaluate("exact arithmetic")
    return d.refute("iff(R(p, q) < R(p, r), S(p, q) < S(p, r))", p="1/4", q="1/2", r="1/9")
