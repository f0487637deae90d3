"""Odds and decisions.

Notation: p is the probability of hypothesis 1, and omega = p/(1 - p) its odds. A decision maker loses c by
choosing 1 when 0 is true, and 1 by the opposite error. A scientist who reports other odds regrets it by 1
if that wrongly leads to action 0, and by kappa if it wrongly leads to action 1.

Main statements: `bayes_theorem`, `bayes_action`, `known_cost`.
"""

from symevidence import Derivation, Step, result


def define_regret(d: Derivation) -> None:
    d.latex(reported=r"\hat\omega", lower=r"\underline{\omega}", upper=r"\overline{\omega}")
    d.let(
        "regret(c, omega, reported)",
        "Piecewise((1, reported < c < omega), (kappa, omega < c < reported), (0, True))",
        latex=r"r_{#1}(#2, #3)",
    )


@result("odds.bayes-theorem", source="Bickel, equation (1)")
def bayes_theorem(d: Derivation) -> Step:
    """The posterior odds are the Bayes factor times the prior odds.

    The prior probability of the hypothesis is `p`, and the data have density `f1` under it and `f0` otherwise.
    """
    d.given("0 < p < 1", "f1 >= 0", "f0 > 0")
    d.let("posterior", "p*f1/(p*f1 + (1 - p)*f0)", latex=r"p_x")
    return (
        d.calc("posterior/(1 - posterior)")
        .eq("p*f1/((1 - p)*f0)", "the marginal density cancels")
        .eq("(f1/f0)*(p/(1 - p))", "separate the data from the prior")
    )


@result("odds.bayes-action", source="Bickel, section 2")
def bayes_action(d: Derivation) -> Step:
    """Choosing 1 has the smaller expected loss exactly when the odds exceed the cost ratio."""
    d.given("0 <= p < 1", "c >= 0")
    d.let("loss(h, a)", "Piecewise((0, a == h), (c, a == 1), (1, True))", latex=r"\ell_c")
    d.let("risk(a)", "(1 - p)*loss(0, a) + p*loss(1, a)", latex="R")
    d.calc("risk(1)").evaluate("the error is made if 0 is true")
    d.calc("risk(0)").evaluate("the error is made if 1 is true")
    return d.have("iff(risk(1) < risk(0), p/(1 - p) > c)", "divide by the probability of 0")


@result("odds.known-cost", source="Bickel, Example 1")
def known_cost(d: Derivation) -> Step:
    """With a known cost ratio, the worst regret is 1 for a report below it and `kappa` for one above.

    The last two parts show that the cost ratio must lie strictly inside the range of the odds.
    """
    define_regret(d)
    d.given("0 < lower < c < upper", "kappa >= 0")
    anywhere = "forall(omega, lower <= omega <= upper, regret({}, omega, reported) {})"
    with d.fix("reported", "reported < c") as below:
        d.have(f"{anywhere.format('c', '<= 1')} and regret(c, upper, reported) == 1", "the opponent picks the top")
    with d.fix("reported", "reported > c") as above:
        d.have(
            f"{anywhere.format('c', '<= kappa')} and regret(c, lower, reported) == kappa",
            "the opponent picks the bottom",
        )
    with d.fix("reported", "lower <= reported <= upper") as at_the_ends:
        d.have(
            f"{anywhere.format('upper', '== 0')} and {anywhere.format('lower', '== 0')}", "no odds lie beyond an end"
        )
    return d.conclude(below, above, at_the_ends)
