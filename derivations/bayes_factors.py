"""Bayes factors.

Notation: BF(A | C) is the posterior odds of A over its prior odds. A sharp prior gives the hypothesis
probability p; the data have marginal density m0 under it and m1 otherwise.

Main statements: `principle`, `from_rb`, `limit`, `sharp_prior`.
"""

from symevidence import Derivation, Step, result

from .parameters import shrinking_neighbourhoods
from .relative_belief import same_side

SOURCE = "Evans, Bayes factors"


@result("bf.principle", source=SOURCE)
def principle(d: Derivation) -> Step:
    """The Bayes factor is on the same side of 1 as the relative belief ratio."""
    d.events("A", "C")
    d.given("0 < P(A) < 1", "P(~A & C) > 0")
    d.have("BF(A | C) - 1 == (RB(A | C) - 1)/P(~A | C)", "put the difference over one denominator")
    return d.have(same_side("BF(A | C)", "1", "RB(A | C)", "1"), "the denominator is positive")


@result("bf.from-rb", source=SOURCE)
def from_rb(d: Derivation) -> Step:
    """The Bayes factor follows from the relative belief ratio and the prior probability, not from the ratio alone."""
    d.events("A", "C")
    d.given("0 < P(A) < 1", "P(~A & C) > 0")
    d.let("B(r, p)", "r*(1 - p)/(1 - p*r)")
    ratio = d.have("BF(A | C) == RB(A | C)/RB(~A | C)", "regroup the four probabilities")
    formula = d.have("BF(A | C) == B(RB(A | C), P(A))", "the ratio of the complement")
    with d.fix("r, p, q", "r > 0", "r != 1", "0 < p < q < 1", "q*r < 1") as not_alone:
        d.have("B(r, p) != B(r, q)", "two priors with the same ratio give different factors", using=[])
    return d.conclude(ratio, formula, not_alone)


@result("bf.limit", source=SOURCE)
def limit(d: Derivation) -> Step:
    """Over shrinking intervals, the Bayes factor tends to the relative belief ratio."""
    shrinking_neighbourhoods(d)
    return d.calc("Limit((after(h)/(1 - after(h)))/(before(h)/(1 - before(h))), h, 0)").limit(
        "both complements tend to 1"
    )


@result("bf.sharp-prior", source=SOURCE)
def sharp_prior(d: Derivation) -> Step:
    """Under a sharp prior, the Bayes factor is a ratio of marginal densities, whatever the weight."""
    d.given("0 < p < 1", "m0 >= 0", "m1 > 0")
    d.latex(m0=r"m(x \mid H_0)", m1=r"m(x \mid H_0^c)")
    d.let("posterior", "p*m0/(p*m0 + (1 - p)*m1)", latex=r"\Pi^*(H_0 \mid x)")
    return d.calc("(posterior/(1 - posterior))/(p/(1 - p))").evaluate("the weight cancels")
