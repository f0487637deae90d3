"""Adversarial odds and Bayes factors.

Notation: an opponent may choose any odds between `lower` and `upper`. The adversarial odds is the report
whose worst-case regret is least. kappa weighs a report that is too high against one that is too low.

Main statements: `geometric_mean`, `worst_regret`, `probability`, `power_mean`, `bayes_factor`, `special_cases`.
"""

from symevidence import Derivation, Step, result

from . import regret
from .decisions import define_regret


def define_catch_all(d: Derivation) -> None:
    d.latex(reported=r"\hat\omega", lower=r"\underline{\omega}", upper=r"\overline{\omega}", best=r"\omega^*")
    d.let("rho(omega, reported)", d.formula(regret.catch_all), latex=r"\rho_\kappa")


def minimise_worst_case(d: Derivation) -> Step:
    """The argument for any regret rho that grows with the distance between the two odds."""
    with d.fix("reported", "lower <= reported <= upper") as too_low:
        d.calc("rho(upper, reported)").evaluate("the report is too low")
    with d.fix("reported", "lower < reported <= upper") as too_high:
        d.calc("rho(lower, reported)").evaluate("the report is too high")
    d.let("worst(reported)", f"Max({too_low}, {too_high})", latex="W")
    with d.fix("reported", "reported > 0") as at_an_end:
        bound = d.have(
            "forall(omega, lower <= omega <= upper, rho(omega, reported) <= worst(reported))",
            "the regret grows with the distance",
            using=[],
        )
        attained = d.have(
            "Max(rho(lower, reported), rho(upper, reported)) == worst(reported)", "an end attains the bound", using=[]
        )
        d.conclude(bound, attained)
    balanced = d.solve(f"{too_low} == {too_high}", "reported", "the two worst cases balance", where="reported > 0")
    d.let("best", balanced)
    least = d.minimise(
        "worst(reported)", "reported", "one of them falls as the other rises", where="reported > 0", at="best"
    )
    return d.conclude(at_an_end, least, formula="best")


@result("odds.geometric-mean", source="Bickel, Corollary 1")
def geometric_mean(d: Derivation) -> Step:
    """The report with the least worst-case regret is a weighted geometric mean."""
    d.given("0 < lower <= upper", "kappa > 0")
    define_catch_all(d)
    return minimise_worst_case(d)


def define_geometric_mean(d: Derivation) -> None:
    define_catch_all(d)
    d.let("best", d.formula(geometric_mean))


@result("odds.worst-regret")
def worst_regret(d: Derivation) -> Step:
    """The worst-case regret of the weighted geometric mean."""
    d.given("0 < lower <= upper", "kappa > 0")
    define_geometric_mean(d)
    d.have("lower <= best <= upper", "a mean lies between its ends")
    return (
        d.calc("Max(rho(lower, best), rho(upper, best))")
        .eq("Max(kappa*log(best/lower), log(upper/best))", "too high for one end, too low for the other")
        .evaluate("the two are equal")
    )


@result("odds.probability", source="Bickel, section 2 and Example 2")
def probability(d: Derivation) -> Step:
    """The adversarial probability from a range of probabilities, such as local false discovery rates."""
    d.given("0 < lower <= upper < 1", "kappa > 0")
    d.latex(lower=r"\underline{p}", upper=r"\overline{p}", reported=r"\hat{p}", best="p^*")
    d.let("odds(p)", "p/(1 - p)", latex="o")
    d.let("rho(omega, reported)", d.formula(regret.catch_all), latex=r"\rho_\kappa")
    d.let("worst(p)", "Max(rho(odds(lower), odds(p)), rho(odds(upper), odds(p)))", latex="W")
    ends = {"lower": "odds(lower)", "upper": "odds(upper)"}
    d.let("mean", d.formula(geometric_mean, **ends), latex=r"\omega^*")
    d.use(geometric_mean, "the problem in terms of odds", **ends)
    d.let("best", d.solve("odds(p) == mean", "p", "turn the odds back into a probability", where="0 < p < 1"))
    return d.minimise(
        "worst(reported)", "reported", "the odds determine the probability", where="0 < reported < 1", at="best"
    )


@result("odds.power-mean", source="new")
def power_mean(d: Derivation) -> Step:
    """With a cost density that is another power, the adversarial odds is a power mean.

    The density is not normalised, since a constant factor does not move the minimum.
    """
    d.given("0 < lower <= upper", "kappa > 0", "alpha != 1")
    define_regret(d)
    d.latex(best=r"\omega^*")
    d.let("q(c)", "c**-alpha")
    with d.fix("omega, reported", "omega > 0", "reported > 0") as expected:
        regret.integrate_regret(d, "Integral(regret(c, omega, reported)*q(c), (c, 0, oo))")
    d.let("rho(omega, reported)", expected, latex=r"\rho_\kappa")
    least = minimise_worst_case(d)
    return d.conclude(expected, least, formula=least)


@result("bayes-factor.geometric-mean", source="Bickel, Proposition 1", evidence=True)
def bayes_factor(d: Derivation) -> Step:
    """The adversarial Bayes factor is the same weighted geometric mean, whatever the prior."""
    d.given("0 < lower <= upper", "kappa > 0", "0 < prior < 1")
    d.latex(
        lower=r"\underline{B}", upper=r"\overline{B}", prior="p", factor=r"\hat{B}", reported=r"\hat\omega", best="B^*"
    )
    d.let("odds", "prior/(1 - prior)", latex="o")
    d.let("rho(omega, reported)", d.formula(regret.catch_all), latex=r"\rho_\kappa")
    d.let("worst(factor)", "Max(rho(odds*lower, odds*factor), rho(odds*upper, odds*factor))", latex="W")
    posterior = d.use(geometric_mean, "for the posterior odds", lower="odds*lower", upper="odds*upper")
    d.let("best", d.calc(f"{posterior}/odds").simplify("the prior odds cancel"))
    with d.fix("factor", "factor > 0") as at_an_end:
        d.have(
            "forall(B, lower <= B <= upper, rho(odds*B, odds*factor) <= worst(factor))",
            "the worst case lies at an end",
            using=[],
        )
    least = d.minimise(
        "worst(factor)",
        "factor",
        "posterior odds and Bayes factors correspond one to one",
        where="factor > 0",
        at="best",
    )
    return d.conclude(at_an_end, least, formula="best")


@result("bayes-factor.special-cases", source="Bickel, Corollary 2", evidence=True)
def special_cases(d: Derivation) -> Step:
    """The inferential, the least cautious and the most cautious strength of evidence."""
    d.given("0 < lower <= upper")
    d.latex(lower=r"\underline{B}", upper=r"\overline{B}")
    d.let("best(kappa)", d.formula(bayes_factor), latex="B^*")
    return d.conclude(
        d.calc("best(1)").evaluate("equal weights"),
        d.calc("Limit(best(kappa), kappa, 0)").limit("the weight moves to the top"),
        d.calc("Limit(best(kappa), kappa, oo)").limit("the weight moves to the bottom"),
    )
