"""Integrals that give a Bessel function."""

from symevidence import Derivation, lemma


@lemma(
    "lemma.generalised-inverse-gaussian",
    "Integral(x**(nu - 1)*exp(-a*x - b/x), (x, 0, oo)) == 2*(b/a)**(nu/2)*besselk(nu, 2*sqrt(a*b))",
    given=["a > 0", "b > 0"],
)
def generalised_inverse_gaussian(d: Derivation) -> None:
    """The kernel of the generalised inverse Gaussian distribution."""
    d.let("scale", "sqrt(b/a)")
    defining = d.apply("besselk-integral", nu="nu", z="2*sqrt(a*b)")
    d.apply(
        "substitution",
        "rescale, so that the two rates are equal",
        using=[defining],
        f="x -> x**(nu - 1)*exp(-a*x - b/x)",
        g="u -> scale*u",
        F="u -> scale",
        lo=0,
        hi="oo",
        p=0,
        q="oo",
    )
