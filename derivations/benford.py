"""The distribution of the cost ratio.

Notation: q is the density of the cost ratio c on [epsilon, 1/epsilon]. It is scale invariant if
q(b c) = k(b) q(c) for some function k, and reciprocal invariant if 1/c has the same density.

Main statements: `power_law`, `density`.
"""

from symevidence import Derivation, Step, result


def scale_invariant_density(d: Derivation) -> Step:
    d.function("q(c)", "k(b)")
    d.given("0 < epsilon < 1", "forall(c, epsilon <= c <= 1/epsilon, q(c) > 0)")
    d.given("forall(c, epsilon < c < 1/epsilon, defined(Derivative(q(c), c)))")
    d.let("alpha", "-Derivative(q(c), c = 1)/q(1)")
    return d.given("forall((b, c), epsilon <= c <= 1/epsilon and epsilon <= b*c <= 1/epsilon, q(b*c) == k(b)*q(c))")


@result("benford.power-law", source="Bickel, Lemma 1")
def power_law(d: Derivation) -> Step:
    """A positive, differentiable, scale-invariant density is a power."""
    invariance = scale_invariant_density(d)
    d.example(q="c -> 3/c**2", k="b -> 1/b**2", epsilon="1/4")
    inside = "epsilon <= {0} <= 1/epsilon".format
    with d.fix("b, t", inside("b"), inside("t"), inside("b*t")) as multiplicative:
        d.have(
            "q(b*t)*q(1) == q(b)*q(t)",
            "taking `c = 1` eliminates `k`",
            using=[invariance.at(c=1), invariance.at(c="t")],
        )
    with d.fix("t", "epsilon < t < 1/epsilon") as slope:
        identity = d.have(
            f"forall(b, {inside('b')} and {inside('b*t')}, q(b*t)*q(1) == q(b)*q(t))",
            "keep `t` fixed",
            using=[multiplicative],
        )
        equation = d.differentiate(identity, "differentiate in `b` at 1", at=1)
        d.have("Derivative(log(q(t)), t) == -alpha/t", "separate the variables", using=[equation])
    with d.fix("u", "epsilon < u < 1/epsilon") as interior:
        logs = d.integrate(slope, "integrate from 1", lower=1, upper="u")
        d.solve(logs, "q(u)", "exponentiate")
    d.given(inside("c"))
    return (
        d.calc("q(c)")
        .eq(
            "q(sqrt(c))**2/q(1)",
            "the square root lies strictly inside the range",
            using=[multiplicative.at(b="sqrt(c)", t="sqrt(c)")],
        )
        .evaluate("use the power law there", using=[interior.at(u="sqrt(c)")])
    )


@result("benford.density", source="Bickel, Lemma 1")
def density(d: Derivation) -> Step:
    """A density that is both scale invariant and reciprocal invariant is Benford's."""
    scale_invariant_density(d)
    reciprocal = d.given("forall(c, epsilon <= c <= 1/epsilon, q(c) == q(1/c)/c**2)")
    d.given("Integral(q(c), (c, epsilon, 1/epsilon)) == 1")
    d.example(q="c -> 1/(c*log(16))", k="b -> 1/b", epsilon="1/4")
    power = d.use(power_law, every="c")
    at_an_end = [power.at(c="epsilon"), power.at(c="1/epsilon"), reciprocal.at(c="epsilon")]
    both = d.have(
        "q(1)*epsilon**-alpha == q(1)*epsilon**(alpha - 2)",
        "reciprocal invariance at an end of the range",
        using=at_an_end,
    )
    logs = d.have("-alpha*log(epsilon) == (alpha - 2)*log(epsilon)", "take logarithms", using=[both])
    exponent = d.solve(logs, "alpha", "the logarithm is not zero")
    with d.fix("t", "epsilon <= t <= 1/epsilon") as shape:
        d.have("q(t) == q(1)/t", "the power law with this exponent", using=[power.at(c="t"), exponent])
    total = (
        d.calc(1)
        .eq("Integral(q(1)/t, (t, epsilon, 1/epsilon))", "the total probability", using=[shape])
        .integrate("integrate", using=[])
    )
    constant = d.solve(total, "q(1)", "normalise")
    d.given("epsilon <= c <= 1/epsilon")
    return d.calc("q(c)").evaluate("substitute the constant", using=[shape.at(t="c"), constant])
