"""Regret when the cost ratio is unknown.

Notation: omega is the better odds and `reported` the odds that were reported. The expected regret
integrates the regret against the Benford density on [epsilon, 1/epsilon]; the catch-all regret is its
rescaled limit.

Main statements: `expected`, `literal_limit`, `catch_all`.
"""

from symevidence import Derivation, Step, result

from . import benford
from .decisions import define_regret


def integrate_regret(d: Derivation, total: str) -> Step:
    """The regret is constant between the two odds, and zero elsewhere. The density is q."""
    with d.case("reported <= omega") as too_low:
        d.calc(total).eq("Integral(q(c), (c, reported, omega))", "the regret is 1 between the odds").integrate(
            "integrate"
        )
    with d.case("reported > omega") as too_high:
        d.calc(total).eq(
            "kappa*Integral(q(c), (c, omega, reported))", "the regret is `kappa` between the odds"
        ).integrate("integrate")
    return d.by_cases(too_low, too_high, why="join the two orderings")


def define_expected_regret(d: Derivation) -> None:
    define_regret(d)
    d.let("q(c)", d.formula(benford.density))
    d.let("expected", "Integral(regret(c, omega, reported)*q(c), (c, epsilon, 1/epsilon))", latex=r"\bar{r}_\epsilon")


@result("regret.expected", source="Bickel, equation (5)")
def expected(d: Derivation) -> Step:
    """The expected regret under the Benford density."""
    define_expected_regret(d)
    d.given("0 < epsilon < 1", "epsilon < omega < 1/epsilon", "epsilon < reported < 1/epsilon", "kappa >= 0")
    return integrate_regret(d, "expected")


@result("regret.literal-limit", source="Bickel, section 2")
def literal_limit(d: Derivation) -> Step:
    """Without rescaling, the expected regret tends to zero.

    So the catch-all regret needs the factor `2*log(1/epsilon)`, which the source leaves to a proportionality sign.
    """
    define_expected_regret(d)
    d.given("omega > 0", "reported > 0", "kappa >= 0")
    d.use(expected, every="epsilon")
    return d.calc("Limit(expected, epsilon, 0)").limit("both odds are inside the range once it is wide enough")


@result("regret.catch-all", source="Bickel, Theorem 1")
def catch_all(d: Derivation) -> Step:
    """The catch-all regret is the logarithm of an odds ratio."""
    define_expected_regret(d)
    d.given("omega > 0", "reported > 0", "kappa >= 0")
    d.use(expected, every="epsilon")
    d.let("rescaled", "Limit(2*log(1/epsilon)*expected, epsilon, 0)", latex=r"\rho_\kappa(\omega, \hat\omega)")
    with d.case("reported <= omega") as too_low:
        d.calc("rescaled").limit("the factor cancels the normalising constant")
    with d.case("reported > omega") as too_high:
        d.calc("rescaled").limit("the factor cancels the normalising constant")
    return d.by_cases(too_low, too_high, why="join the two orderings")
