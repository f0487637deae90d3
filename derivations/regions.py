"""Regions and the strength of evidence.

Notation: the parameter takes k values; value i has posterior probability p(i) and relative belief ratio
r(i). H is the posterior distribution function of that ratio. The gamma-region holds the values with
H(r(i)) >= 1 - gamma, and the plausible region those with r(i) > 1.

Main statements: `content`, `strength_depends`; erratum: `necessity`.
"""

from symevidence import Derivation, Refutation, Step, erratum, result

from .distances import STATE

SOURCE = "Evans, relative belief regions"


def define_regions(d: Derivation) -> None:
    d.function("p(i)", "r(i)")
    d.given(
        "integer(k)",
        "k >= 1",
        "0 <= gamma <= 1",
        f"forall(i, {STATE('i')}, p(i) >= 0 and r(i) >= 0)",
        "Sum(p(i), (i, 1, k)) == 1",
    )
    d.let("H(t)", "Sum(Piecewise((p(l), r(l) <= t), (0, True)), (l, 1, k))")
    d.let("inside(i)", "H(r(i)) >= 1 - gamma", latex=r"#1 \in C_\gamma")
    d.let("plausible", "Sum(Piecewise((p(i), r(i) > 1), (0, True)), (i, 1, k))", latex=r"\Pi(Pl \mid x)")


@result("rb.region-content", source=SOURCE)
def content(d: Derivation) -> Step:
    """The `gamma`-region has posterior content at least `gamma`, and for small `gamma` lies in the plausible region.

    This is for a parameter with any finite number of values.
    """
    define_regions(d)
    d.example(p="i -> (4 - i)/6", r="i -> (4 - i)/2", k=3, gamma="2/5")
    d.example(p="i -> (4 - i)/6", r="i -> (4 - i)/2", k=3, gamma="9/10")
    d.let("region", "Sum(Piecewise((p(i), inside(i)), (0, True)), (i, 1, k))", latex=r"\Pi(C_\gamma \mid x)")
    d.let("excluded(i)", "Piecewise((-1, inside(i)), (r(i), True))", latex="e")
    has_values = d.have("forall(t, defined(H(t)))", "a finite sum")
    with d.largest("j", "excluded(j)", 1, "k") as enough:
        outside = d.have(
            "region + H(excluded(j)) >= Sum(p(i), (i, 1, k))",
            "each value is inside, or has a ratio of at most the largest one outside",
        )
        with d.case("inside(j)") as none:
            d.have("H(excluded(j)) == 0", "then no value is outside", using=[])
        with d.case("H(r(j)) < 1 - gamma") as some:
            d.have("H(excluded(j)) == H(r(j))", "then `j` is outside", using=[])
        d.have(
            "region >= gamma",
            "either way the rest has content at most `1 - gamma`",
            using=[outside, none, some, has_values.at(t="r(j)")],
        )
    with d.fix("j", STATE("j"), "gamma < plausible", "inside(j)") as plausible:
        whole = d.have("H(1) + plausible == Sum(p(i), (i, 1, k))", "each ratio is above 1 or not", using=[])
        low = d.have("implies(r(j) <= 1, H(r(j)) <= H(1))", "a distribution function rises", using=[])
        d.have("r(j) > 1", "otherwise the value would be outside the region", using=[whole, low])
    return d.conclude(enough, plausible)


@erratum("rb.region-necessity", source=SOURCE, repairs=("rb.region-content",))
def necessity(d: Derivation) -> Refutation:
    """If `gamma` exceeds the content of the plausible region, the `gamma`-region holds a value with evidence against.

    The region can grow by values whose ratio is exactly 1, for which there is no evidence either way. The
    witness has a uniform prior on three values.
    """
    define_regions(d)
    d.given("Sum(p(i)/r(i), (i, 1, k)) == 1", "gamma > plausible")
    d.have(
        "1/3 + 1/6 >= 1 - 3/5 > 1/6", "the second value, with ratio 1, is inside, and the third is outside", using=[]
    )
    return d.refute(
        "Sum(Piecewise((1, inside(i) and r(i) < 1), (0, True)), (i, 1, k)) >= 1",
        p="i -> (4 - i)/6",
        r="i -> (4 - i)/2",
        k=3,
        gamma="3/5",
    )


@result("rb.strength-depends", source="Evans, the strength of evidence")
def strength_depends(d: Derivation) -> Step:
    """The direction of the evidence is the same for the ratio and the Bayes factor, but its strength is not.

    There are three values, with prior `p` and posterior `q`. The strength of the first is the posterior probability
    of the values with no more evidence than it has.
    """
    d.let("p(i)", "Piecewise((1/10, i == 1), (1/2, i == 2), (2/5, True))")
    d.let("q(i)", "Piecewise((1/5, i == 1), (3/4, i == 2), (1/20, True))")
    d.let("rb(i)", "q(i)/p(i)", latex=r"\mathrm{RB}")
    d.let("bf(i)", "rb(i)*(1 - p(i))/(1 - q(i))", latex=r"\mathrm{BF}")
    d.let("strength(e)", "Sum(Piecewise((q(i), e(i) <= e(1)), (0, True)), (i, 1, 3))", latex="S")
    direction = d.have(
        "forall((x, y), 0 < x < 1 and 0 < y < 1, iff(y/x > 1, y/x*(1 - x)/(1 - y) > 1))",
        "both compare the posterior with the prior",
    )
    return d.conclude(
        direction,
        d.calc("strength(rb)").evaluate("the first value has the largest ratio"),
        d.calc("strength(bf)").evaluate("the second value has the largest Bayes factor"),
    )
