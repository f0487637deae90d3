"""The kernels of densities, from the integral that defines the gamma function and the derivative of erf."""

from symevidence import Derivation, lemma


@lemma("lemma.gaussian", "Integral(exp(-b*(x - m)**2), (x, -oo, oo)) == sqrt(pi/b)", given=["b > 0"])
def gaussian(d: Derivation) -> None:
    """The Gaussian integral."""
    d.apply("improper-antiderivative", f="x -> exp(-x**2)", F="x -> sqrt(pi)*erf(x)/2", lo="-oo", hi="oo")
    d.apply(
        "substitution",
        "standardise",
        f="x -> exp(-b*(x - m)**2)",
        g="u -> m + u/sqrt(b)",
        F="u -> 1/sqrt(b)",
        lo="-oo",
        hi="oo",
        p="-oo",
        q="oo",
    )


@lemma("lemma.gamma", "Integral(x**(a - 1)*exp(-b*x), (x, 0, oo)) == gamma(a)/b**a", given=["a > 0", "b > 0"])
def gamma(d: Derivation) -> None:
    """The gamma integral with a rate."""
    d.apply(
        "substitution", "rescale", f="x -> x**(a - 1)*exp(-b*x)", g="u -> u/b", F="u -> 1/b", lo=0, hi="oo", p=0, q="oo"
    )


@lemma("lemma.beta", "Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) == beta(a, b)", given=["a > 0", "b > 0"])
def beta(d: Derivation) -> None:
    """The beta integral."""
    d.apply(
        "tonelli",
        "a gamma mixture of gamma kernels",
        h="y, t -> y**(a - 1)*t**(a + b - 1)*exp(-t*(1 + y))/gamma(a + b)",
        f="y -> y**(a - 1)/(1 + y)**(a + b)",
        g="t -> gamma(a)*t**(b - 1)*exp(-t)/gamma(a + b)",
        lo=0,
        hi="oo",
        p=0,
        q="oo",
    )
    d.let("body(x)", "x**(a - 1)*(1 - x)**(b - 1)")
    d.apply(
        "integral-congruence",
        f="y -> body(y/(1 + y))*(1/(1 + y)**2)",
        g="y -> y**(a - 1)/(1 + y)**(a + b)",
        lo=0,
        hi="oo",
    )
    d.apply(
        "substitution",
        "from the odds to the probability",
        f="x -> body(x)",
        lo=0,
        hi="oo",
        p=0,
        q=1,
        g="y -> y/(1 + y)",
        F="y -> 1/(1 + y)**2",
    )


@lemma(
    "lemma.student",
    "Integral((1 + b*(x - m)**2)**-a, (x, -oo, oo)) == sqrt(pi/b)*gamma(a - 1/2)/gamma(a)",
    given=["a > 1/2", "b > 0"],
)
def student(d: Derivation) -> None:
    """Student's integral."""
    d.apply(
        "tonelli",
        "a gamma mixture of Gaussian kernels",
        h="x, t -> t**(a - 1)*exp(-t*(1 + b*(x - m)**2))/gamma(a)",
        f="x -> (1 + b*(x - m)**2)**-a",
        g="t -> sqrt(pi/b)*t**(a - 3/2)*exp(-t)/gamma(a)",
        lo="-oo",
        hi="oo",
        p=0,
        q="oo",
    )


@lemma(
    "lemma.levy",
    "Integral(x**(-3/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/b)*exp(-2*sqrt(a*b))",
    given=["a > 0", "b > 0"],
)
def levy(d: Derivation) -> None:
    """The kernel of the inverse Gaussian distribution."""


@lemma(
    "lemma.levy-mean",
    "Integral(x**(-1/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/a)*exp(-2*sqrt(a*b))",
    given=["a > 0", "b > 0"],
)
def levy_mean(d: Derivation) -> None:
    """Its first moment."""


@lemma(
    "lemma.beta-tilted",
    "Integral(x**(a - 1)*(1 - x)**(b - 1)*(1 + c*x)**(-a - b), (x, 0, 1)) == beta(a, b)/(1 + c)**a",
    given=["a > 0", "b > 0", "c > -1"],
)
def beta_tilted(d: Derivation) -> None:
    """The beta integral with its odds rescaled."""
    d.apply(
        "substitution",
        f="x -> x**(a - 1)*(1 - x)**(b - 1)*(1 + c*x)**(-a - b)",
        g="u -> u/(1 + c - c*u)",
        F="u -> (1 + c)/(1 + c - c*u)**2",
        lo=0,
        hi=1,
        p=0,
        q=1,
    )


TWO_CAUCHYS = (
    "Integral(1/(((x - m)**2 + s**2)*((x - n)**2 + t**2)), (x, -oo, oo)) == pi*(s + t)/(s*t*((m - n)**2 + (s + t)**2))"
)


@lemma("lemma.two-cauchys", TWO_CAUCHYS, given=["s > 0", "t > 0"])
def two_cauchys(d: Derivation) -> None:
    """The convolution of two Cauchy kernels."""
    d.let("left(x)", "(x - m)**2 + s**2")
    d.let("right(x)", "(x - n)**2 + t**2")
    angles = "((m - n)**2 + t**2 - s**2)*atan((x - m)/s)/s + ((m - n)**2 + s**2 - t**2)*atan((x - n)/t)/t"
    with d.case("(m - n)**2 + (s - t)**2 > 0") as apart:
        resultant = "((m - n)**2 + (s + t)**2)*((m - n)**2 + (s - t)**2)"
        antiderivative = f"x -> ((n - m)*log(left(x)/right(x)) + {angles})/({resultant})"
        d.apply("improper-antiderivative", f="x -> 1/(left(x)*right(x))", F=antiderivative, lo="-oo", hi="oo")
        d.have(TWO_CAUCHYS)
    with d.case("n == m", "t == s") as alike:
        d.have(TWO_CAUCHYS)
    d.have(TWO_CAUCHYS, "in both cases", using=[apart, alike])


@lemma(
    "lemma.gamma-between",
    "Integral(x**(a - 1)*exp(-x), (x, u, v)) == uppergamma(a, u) - uppergamma(a, v)",
    given=["0 < u < v"],
)
def gamma_between(d: Derivation) -> None:
    """A gamma kernel between two points."""
    d.apply("antiderivative", f="x -> x**(a - 1)*exp(-x)", F="x -> -uppergamma(a, x)", a="u", b="v")


@lemma(
    "lemma.gamma-race",
    "Integral(x**(a - 1)*exp(-b*x)*uppergamma(k, c*x), (x, 0, oo))"
    " == gamma(a)*gamma(k)*betainc_regularized(a, k, 0, b/(b + c))/b**a",
    given=["a > 0", "b > 0", "k > 0", "c > 0"],
)
def gamma_race(d: Derivation) -> None:
    """The chance that one gamma variable is below another."""
    d.apply(
        "tonelli",
        h="x, t -> x**(a + k - 1)*t**(k - 1)*exp(-(b + t)*x)",
        f="x -> x**(a - 1)*exp(-b*x)*uppergamma(k, c*x)",
        g="t -> gamma(a + k)*t**(k - 1)/(b + t)**(a + k)",
        lo=0,
        hi="oo",
        p="c",
        q="oo",
    )
