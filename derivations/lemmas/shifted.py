"""Waves against a Gaussian kernel that is not centred on them."""

from symevidence import Derivation, lemma

BELL, SIZE = "exp(-b*(x - m)**2)", "sqrt(pi/b)*exp(-c**2/(4*b))"


@lemma("lemma.gaussian-phase", f"Integral({BELL}*cos(c*x + k), (x, -oo, oo)) == {SIZE}*cos(c*m + k)", given=["b > 0"])
def gaussian_phase(d: Derivation) -> None:
    """The mean cosine under a Gaussian kernel."""
    d.let("even(u)", "cos(c*m + k)*exp(-b*u**2)*cos(c*u)")
    d.let("odd(u)", "-sin(c*m + k)*exp(-b*u**2)*sin(c*u)")
    exists = d.apply("integral-dominated", f="u -> exp(-b*u**2)*sin(c*u)", g="u -> exp(-b*u**2)", lo="-oo", hi="oo")
    nothing = d.have("Integral(exp(-b*u**2)*sin(c*u), (u, -oo, oo)) == 0", "by symmetry", using=[exists])
    d.apply("integral-add", using=[nothing], f="u -> even(u)", g="u -> odd(u)", lo="-oo", hi="oo")
    with d.fix("u"):
        d.apply("cos-sum", x="c*m + k", y="c*u")
        d.have("exp(-b*u**2)*cos(c*(m + u) + k) == even(u) + odd(u)")
    d.apply(
        "integral-congruence", f="u -> exp(-b*u**2)*cos(c*(m + u) + k)", g="u -> even(u) + odd(u)", lo="-oo", hi="oo"
    )
    d.apply(
        "substitution", f=f"x -> {BELL}*cos(c*x + k)", g="u -> m + u", F="u -> 1", lo="-oo", hi="oo", p="-oo", q="oo"
    )


@lemma("lemma.gaussian-sine", f"Integral({BELL}*sin(c*x + k), (x, -oo, oo)) == {SIZE}*sin(c*m + k)", given=["b > 0"])
def gaussian_sine(d: Derivation) -> None:
    """The mean sine."""
    d.use(gaussian_phase, k="k - pi/2")
