"""The relative belief ratio of an event.

Notation: A, B and C are events, and C has been observed. RB(A | C) = P(A | C)/P(A). Every positivity
hypothesis that a ratio needs is stated.

Main statements: `principle`, `symmetry`, `complement`, `bounds`, `product`, `partition`, `subset`, `town`.
"""

from symevidence import Derivation, Step, result

from .distances import STATE

SOURCE = "Evans, properties of RB"


def same_side(left: str, pivot: str, right: str, other_pivot: str, flipped: bool = False) -> str:
    """That two quantities lie on the same side of their pivots, or on opposite sides."""
    ways = zip((">", "<", "=="), ("<", ">", "==") if flipped else (">", "<", "=="), strict=True)
    return " and ".join(f"iff({left} {way} {pivot}, {right} {other} {other_pivot})" for way, other in ways)


@result("rb.principle", source="Evans, the principle of evidence")
def principle(d: Derivation) -> Step:
    """The relative belief ratio is above, below or at 1 as belief rises, falls or stays."""
    d.events("A", "C")
    d.given("P(A) > 0", "P(C) > 0")
    return d.have(same_side("RB(A | C)", "1", "P(A | C)", "P(A)"), "multiply by the prior probability")


@result("rb.symmetry", source=SOURCE)
def symmetry(d: Derivation) -> Step:
    """The relative belief ratio is symmetric in its two events."""
    d.events("A", "C")
    d.given("P(A) > 0", "P(C) > 0")
    return (
        d.calc("RB(A | C)")
        .eq("P(A & C)/(P(A)*P(C))", "the definition")
        .eq("RB(C | A)", "the definition, with the roles exchanged")
    )


@result("rb.complement", source=SOURCE)
def complement(d: Derivation) -> Step:
    """Evidence for an event is evidence against its complement."""
    d.events("A", "C")
    d.given("0 < P(A) < 1", "P(C) > 0")
    formula = (
        d.calc("RB(~A | C)")
        .eq("(1 - P(A | C))/(1 - P(A))", "take complements")
        .eq("(1 - P(A)*RB(A | C))/(1 - P(A))", "the definition")
    )
    return d.conclude(formula, d.have(same_side("RB(A | C)", "1", "RB(~A | C)", "1", flipped=True), "compare with 1"))


@result("rb.bounds", source=SOURCE)
def bounds(d: Derivation) -> Step:
    """The relative belief ratio lies between 0 and the reciprocal of the prior probability, and attains both."""
    d.events("A", "C")
    d.given("P(A) > 0", "P(C) > 0")
    return d.conclude(
        d.have("0 <= RB(A | C) <= 1/P(A)", "a conditional probability lies between 0 and 1"),
        d.have("iff(disjoint(A, C), RB(A | C) == 0)", "the observation rules the event out"),
        d.have("iff(subset(C, A), RB(A | C) == 1/P(A))", "the observation makes the event certain"),
    )


@result("rb.product", source=SOURCE)
def product(d: Derivation) -> Step:
    """The relative belief ratio of an intersection."""
    d.events("A", "B", "C")
    d.given("P(A & B) > 0", "P(B & C) > 0")
    general = (
        d.calc("RB(A & B | C)")
        .eq("P(A | B & C)*P(B | C)/(P(A | B)*P(B))", "the product rule, twice")
        .eq("RB(A | B & C)*RB(B | C)/RB(A | B)", "divide above and below by the probability of `A`")
    )
    with d.case("independent(A, B | C)") as conditional:
        same = d.have("RB(A | B & C) == RB(A | C)", "given `C`, learning `B` says nothing about `A`", using=[])
        d.have("RB(A & B | C) == RB(A | C)*RB(B | C)/RB(A | B)", "substitute", using=[general, same])
    with d.case("independent(A, B | C)", "independent(A, B)") as both:
        none = d.have("RB(A | B) == 1", "`B` is no evidence about `A`", using=[])
        d.have("RB(A & B | C) == RB(A | C)*RB(B | C)", "substitute", using=[conditional, none])
    return d.conclude(general, conditional, both)


@result("rb.partition", source=SOURCE)
def partition(d: Derivation) -> Step:
    """Over a partition into any number of events, the prior mean of the relative belief ratio is 1.

    The events are given by their probabilities `a(i)` and `c(i)`.
    """
    d.function("a(i)", "c(i)")
    d.latex(a="P(A_{#1})", c=r"P(A_{#1} \cap C)")
    d.let("observed", "Sum(c(j), (j, 1, k))", latex="P(C)")
    d.let("rb(i)", "(c(i)/observed)/a(i)", latex=r"\mathrm{RB}(A_{#1} \mid C)")
    d.given("integer(k)", "k >= 1", f"forall(i, {STATE('i')}, a(i) > 0)", "observed > 0")
    d.example(a="i -> i/6", c="i -> 1/(6*i)", k=3)
    return (
        d.calc("Sum(rb(i)*a(i), (i, 1, k))")
        .eq("Sum(c(i), (i, 1, k))/observed", "the prior probabilities cancel")
        .eq(1, "the law of total probability")
    )


@result("rb.subset", source=SOURCE)
def subset(d: Derivation) -> Step:
    """Evidence can favour an event and yet count against a larger one."""
    d.events("A", "B", "C")
    d.given("subset(A, B)", "P(A) > 0", "P(~A & B) > 0", "P(C) > 0")
    d.let("rest", "RB(~A & B | C)*P(~A & B | B)", latex="r")
    mean = d.have("RB(B | C) == RB(A | C)*P(A | B) + rest", "split `B` into `A` and the rest")
    with d.case("RB(A | C) > 1") as reversal:
        d.have("iff(RB(B | C) < 1, P(A | B) < (1 - rest)/RB(A | C))", "solve for the weight of `A`", using=[mean])
    return d.conclude(mean, reversal)


@result("rb.town-example", source="Evans, the town and its students")
def town(d: Derivation) -> Step:
    """The same evidence can point to the students of one origin and away from the students as a whole.

    Of `m` adults, `m1` have the origin `C`. Of the `n` students `B`, `n1` have it.
    """
    d.events("B", "C")
    d.given("0 < n1 <= m1 < m", "n1 <= n", "P(C) == m1/m", "P(B) == n/m", "P(B & C) == n1/m")
    d.example(
        m=100, m1=40, n=20, n1=5, **{"P(B & C)": "1/20", "P(B & ~C)": "3/20", "P(~B & C)": "7/20", "P(~B & ~C)": "9/20"}
    )
    return d.conclude(
        d.have("RB(B & C | C) == m/m1 > 1", "the event lies inside the observation"),
        d.have("RB(B | C) == (n1/n)/(m1/m)", "count"),
        d.have("iff(RB(B | C) < 1, n1/n < m1/m)", "compare the two shares"),
    )
