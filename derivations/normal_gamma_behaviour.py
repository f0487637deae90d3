"""How the normal-gamma evidence behaves.

Notation: as for the normal-gamma model. RB and BF are the closed forms derived there; with a subscript 0
they are taken at the prior mean.

Main statements: `rb_vs_bf`, `conditional_prior`, `information`, `lindley`, `stationary_points`.
"""

from symevidence import Derivation, Step, result

from . import normal_gamma

SOURCE = "Evans, the location-scale normal example"


def define_at_prior_mean(d: Derivation) -> None:
    normal_gamma.define_model(d)
    d.let("Q0", "(ss + n*(xbar - mu0)**2)/2")
    for name, earlier in (("rb0", normal_gamma.rb), ("bf0", normal_gamma.bf)):
        d.let(name, d.tidy(d.formula(earlier, mu="mu0")), latex=rf"\mathrm{{{name[:2].upper()}}}_0")


def at_values(**values: object) -> list[str]:
    return [f"{name} == {value}" for name, value in values.items()]


@result("normal-gamma.rb-vs-bf", source=SOURCE)
def rb_vs_bf(d: Derivation) -> Step:
    """At the prior mean the ratio and the Bayes factor differ, and can even point in opposite directions."""
    define_at_prior_mean(d)
    ratio = d.calc("rb0/bf0").evaluate("cancel the common factors")
    with d.case(*at_values(n=2, xbar=0, ss=70, mu0=0, tau0=2, alpha0=1, beta0=1)) as opposite:
        d.conclude(d.calc("rb0").evaluate("evidence against"), d.calc("bf0").evaluate("evidence in favour"))
    return d.conclude(ratio, opposite, formula=ratio)


@result("normal-gamma.conditional-prior", source=SOURCE)
def conditional_prior(d: Derivation) -> Step:
    """Given the prior mean, the precision is gamma with half a unit more shape; with that null prior, BF is RB."""
    define_at_prior_mean(d)
    d.let("shifted(t)", "beta0**(alpha0 + 1/2)*t**(alpha0 - 1/2)*exp(-beta0*t)/gamma(alpha0 + 1/2)", latex=r"\pi_0")
    with d.fix("t", "t > 0") as family:
        d.have(
            "conditional(mu0, t)*precision(t)/Integral(conditional(mu0, s)*precision(s), (s, 0, oo)) == shifted(t)",
            "a gamma kernel",
        )
    d.use(normal_gamma.marginal)
    factor = d.calc("Integral(likelihood(mu0, t)*shifted(t), (t, 0, oo))/marginal").integrate("a gamma kernel")
    return d.conclude(family, factor, formula=factor)


@result("normal-gamma.information", source=SOURCE)
def information(d: Derivation) -> Step:
    """As the sample mean runs away, the ratio tends to zero but the Bayes factor does not.

    As the spread shrinks to zero, both stay positive. Nothing is claimed about other models or other limits.
    """
    define_at_prior_mean(d)
    far = [
        d.calc(f"Limit({name}, xbar, {end})").limit("compare the leading terms")
        for name in ("bf0", "rb0")
        for end in ("oo", "-oo")
    ]
    positive = d.have(f"{far[0]} > 0", "a power of a positive number", using=[])
    tight = d.have("Limit(rb0, ss, 0) > 0 and Limit(bf0, ss, 0) > 0", "the prior rate keeps both continuous", using=[])
    return d.conclude(*far, positive, tight, formula=far[0])


@result("normal-gamma.lindley", source=SOURCE)
def lindley(d: Derivation) -> Step:
    """As the prior of the mean grows vague, both measures at the prior mean grow without bound."""
    define_at_prior_mean(d)
    return d.conclude(
        *(d.calc(f"Limit({name}, tau0, oo)").limit("only the square root is unbounded") for name in ("rb0", "bf0"))
    )


@result("normal-gamma.stationary-points", source="new")
def stationary_points(d: Derivation) -> Step:
    """The ratio is stationary at the roots of a cubic, so it can have two peaks and the plausible region two pieces."""
    normal_gamma.define_model(d)
    d.let("rb(mu)", d.formula(normal_gamma.rb), latex=r"\mathrm{RB}(#1 \mid x)")
    d.let("rising", "(2*alpha0 + 1)*(mu - mu0)*(B0 + Q)", latex="U")
    d.let("falling", "(2*a + 1)*k*(mu - mux)*B0", latex="V")
    d.have("Derivative(rb(mu), mu) == rb(mu)*(rising - falling)/(2*tau0**2*B0*(B0 + Q))", "differentiate the logarithm")
    cubic = d.have("iff(Derivative(rb(mu), mu) == 0, rising == falling)", "the other factors are positive")
    with d.case(*at_values(n=2, xbar=1, ss=70, mu0=0, tau0=2, alpha0=1, beta0=1)) as two_pieces:
        d.have("rb(-5) > 1 and rb(0) < 1 and rb(5) > 1", "evaluate", using=[])
    return d.conclude(cubic, two_pieces)
