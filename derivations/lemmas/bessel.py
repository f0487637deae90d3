"""Integrals that give a Bessel function."""

from itertools import pairwise

from symevidence import Derivation, Step, lemma, result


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


@result("lemma.centred-turn")
def centred_turn(d: Derivation) -> Step:
    """The integral that defines besseli, and its mirror image."""
    d.given("integer(n)")
    f = "x -> exp(z*cos(x - m))*cos(n*(x - m))"
    half = d.apply("besseli-integral", n="n", z="z")
    for way in "+-":
        moved = f"u -> exp(z*cos(m {way} u - m))*cos(n*(m {way} u - m))*({way}1)"
        signed = d.apply("integral-scale", f="x -> exp(z*cos(x))*cos(n*x)", c=f"{way}1", lo=0, hi="pi", using=[half])
        g = f"x -> ({way}1)*(exp(z*cos(x))*cos(n*x))"
        d.apply("integral-congruence", f=moved, g=g, lo=0, hi="pi", using=[signed])
        d.apply("substitution", f=f, g=f"u -> m {way} u", F=f"u -> {way}1", lo=0, hi="pi", p="m", q=f"m {way} pi")
    d.apply("integral-reverse", f=f, lo="m - pi", hi="m")
    d.apply("integral-split", f=f, lo="m - pi", c="m", hi="m + pi")
    return d.have("Integral(exp(z*cos(x - m))*cos(n*(x - m)), (x, m - pi, m + pi)) == 2*pi*besseli(n, z)")


TURN = "Integral(exp(z*cos(x - m))*cos(n*(x - m)), (x, a, b)) == 2*pi*besseli(n, z)"


@result("lemma.any-turn")
def any_turn(d: Derivation) -> Step:
    """A turn that starts later also ends later, by an equal piece."""
    d.given("integer(n)", "b - a == 2*pi")
    d.example(n=1, a=0, b="2*pi", m=1, z=1)
    d.let("f(x)", "exp(z*cos(x - m))*cos(n*(x - m))")
    d.let("c", "Min(a, m - pi) - 1")
    f, centred = "x -> f(x)", d.use(centred_turn)
    with d.fix("x") as bounded:
        order = d.apply("exp-increasing", x="z*cos(x - m)", y="Abs(z)", using=[])
        d.have("Abs(f(x)) <= exp(Abs(z))", using=[order])
    known = [centred]
    for start, end in (("a", "b"), ("m - pi", "m + pi")):
        piece, early = f"Integral(f(x), (x, c, {start}))", {"lo": "c", "hi": start}
        exists = d.apply("integral-dominated", f=f, g="x -> exp(Abs(z))", **early, using=[bounded])
        same = d.apply("integral-congruence", f="u -> f(u + 2*pi)*1", g=f, v=piece, **early, using=[exists])
        moved = {"g": "u -> u + 2*pi", "F": "u -> 1", "p": "c + 2*pi", "q": end}
        known += [exists, d.apply("substitution", f=f, v=piece, **early, **moved, using=[same])]
    ends = ["a", "c", "m - pi", "m + pi", "c + 2*pi", "b"]
    pieces = [f"Integral(f(x), (x, {lo}, {hi}))" for lo, hi in pairwise(ends)]
    for lo, hi in (("a", "c"), ("m + pi", "c + 2*pi")):
        known.append(d.apply("integral-reverse", f=f, lo=lo, hi=hi, v=f"Integral(f(x), (x, {hi}, {lo}))", using=known))
    for (middle, hi), piece in zip(pairwise(ends[1:]), pieces[1:], strict=True):
        sofar = f"Integral(f(x), (x, a, {middle}))"
        known.append(d.apply("integral-split", f=f, lo="a", c=middle, hi=hi, u=sofar, v=piece, using=known))
    return d.have(TURN, using=known)


# The normal form may turn cos(x - m) into cos(m - x), so these take the angle either way round.
EITHER_WAY = ["b - a == 2*pi", "c == 1 or c == -1"]


def either_way(d: Derivation, body: str, n: str) -> None:
    for c in (1, -1):
        with d.case(f"c == {c}"):
            known, angle = d.use(any_turn, n=n, m=f"{c}*m"), f"x - {c}*m"
            g = f"x -> exp(z*cos({angle}))*cos({n}*({angle}))"
            d.apply("integral-congruence", f=f"x -> {body}", g=g, lo="a", hi="b", using=[known])


@lemma("lemma.von-mises", "Integral(exp(z*cos(c*x - m)), (x, a, b)) == 2*pi*besseli(0, z)", given=EITHER_WAY)
def von_mises(d: Derivation) -> None:
    """The mass of the von Mises kernel."""
    either_way(d, "exp(z*cos(c*x - m))", "0")


@lemma(
    "lemma.von-mises-moment",
    "Integral(exp(z*cos(c*x - m))*cos(n*(c*x - m)), (x, a, b)) == 2*pi*besseli(n, z)",
    given=["integer(n)", *EITHER_WAY],
)
def von_mises_moment(d: Derivation) -> None:
    """The moments of the von Mises kernel."""
    either_way(d, "exp(z*cos(c*x - m))*cos(n*(c*x - m))", "n")


@lemma("lemma.besseli-zero", "Sum(z**x/factorial(x)**2, (x, 0, oo)) == besseli(0, 2*sqrt(z))", given=["z > 0"])
def besseli_zero(d: Derivation) -> None:
    """The series of order 0, in which the two gamma functions are one."""
    series, g = d.apply("besseli-series", nu=0, z="z"), "x -> z**x/(factorial(x)*gamma(x + 0 + 1))"
    d.apply("sum-congruence", f="x -> z**x/factorial(x)**2", g=g, lo=0, hi="oo", using=[series])


@lemma("lemma.von-mises-half", "Integral(exp(z*cos(x)), (x, 0, pi)) == pi*besseli(0, z)")
def von_mises_half(d: Derivation) -> None:
    """The defining integral of order 0."""
    half, g = d.apply("besseli-integral", n=0, z="z"), "x -> exp(z*cos(x))*cos(0*x)"
    d.apply("integral-congruence", f="x -> exp(z*cos(x))", g=g, lo=0, hi="pi", using=[half])


@lemma(
    "lemma.besselk-moment",
    "Integral(x**(s - 1)*besselk(nu, b*x), (x, 0, oo)) == 2**(s - 2)*gamma((s - nu)/2)*gamma((s + nu)/2)/b**s",
    given=["b > 0", "s > nu", "s > -nu"],
)
def besselk_moment(d: Derivation) -> None:
    """The moments of the Bessel function, as in the law of a product of two normal variables."""
    d.apply(
        "tonelli",
        "write it as a mixture of exponentials",
        h="x, t -> x**(s - 1)*t**(nu - 1)*exp(-b*x*(t + 1/t)/2)/2",
        f="x -> x**(s - 1)*besselk(nu, b*x)",
        g="t -> 2**(s - 1)*gamma(s)*t**(s + nu - 1)/(b*(1 + t**2))**s",
        lo=0,
        hi="oo",
        p=0,
        q="oo",
    )


@lemma("lemma.besselk-cosh", "Integral(exp(-z*cosh(x)), (x, 0, oo)) == besselk(0, z)", given=["z > 0"])
def besselk_cosh(d: Derivation) -> None:
    """Half of the defining integral of order 0, on a logarithmic scale."""
    f, half = "x -> exp(-z*cosh(x))", "Integral(exp(-z*cosh(x)), (x, 0, oo))"
    whole = d.apply("substitution", f=f, g="u -> log(u)", F="u -> 1/u", lo=0, hi="oo", p="-oo", q="oo")
    right = d.apply("integral-part", f=f, lo="-oo", hi="oo", p=0, q="oo", using=[whole])
    scaled = d.apply("integral-scale", f=f, c=-1, lo=0, hi="oo", v=half, using=[right])
    mirrored, g = "u -> exp(-z*cosh(-u))*(-1)", "x -> (-1)*exp(-z*cosh(x))"
    same = d.apply("integral-congruence", f=mirrored, g=g, lo=0, hi="oo", v=f"(-1)*{half}", using=[scaled])
    back = d.apply(
        "substitution", f=f, g="u -> -u", F="u -> -1", lo=0, hi="oo", p=0, q="-oo", v=f"(-1)*{half}", using=[same]
    )
    left = d.apply("integral-reverse", f=f, lo="-oo", hi=0, v=f"(-1)*{half}", using=[back])
    both = d.apply("integral-split", f=f, lo="-oo", c=0, hi="oo", u=f"-((-1)*{half})", v=half, using=[left, right])
    d.have(f"{half} == besselk(0, z)", using=[whole, both])
