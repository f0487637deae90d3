"""Sums and integrals whose values are special functions."""

from symevidence import Derivation, lemma

BELL = "exp(-c*(x - m)**2)"


@lemma(
    "lemma.gaussian-erf",
    f"Integral({BELL}*erf(a + b*x), (x, -oo, oo)) == sqrt(pi/c)*erf((a + b*m)/sqrt(1 + b**2/c))",
    given=["c > 0"],
)
def gaussian_erf(d: Derivation) -> None:
    """The mean of a probit under a normal law."""
    d.let("r", "sqrt(1 + b**2/c)")
    d.let("raised(x)", f"{BELL}*(1 + erf(a + b*x))")
    d.apply(
        "tonelli",
        "write 1 + erf as a Gaussian integral",
        h=f"x, t -> 2*{BELL}*exp(-(t + b*x)**2)/sqrt(pi)",
        f="x -> raised(x)",
        g="t -> 2*exp(-(t + b*m)**2/r**2)/(sqrt(c)*r)",
        p="-oo",
        q="a",
        lo="-oo",
        hi="oo",
    )
    d.apply("integral-add", f="x -> raised(x)", g=f"x -> -{BELL}", lo="-oo", hi="oo")
    d.apply("integral-congruence", f=f"x -> {BELL}*erf(a + b*x)", g=f"x -> raised(x) + -{BELL}", lo="-oo", hi="oo")


@lemma(
    "lemma.poisson-head",
    "Sum(z**x/factorial(x), (x, 0, k)) == exp(z)*uppergamma(k + 1, z)/factorial(k)",
    given=["integer(k)", "k >= 0", "z > 0"],
)
def poisson_head(d: Derivation) -> None:
    """A Poisson distribution function is an incomplete gamma function."""
    d.let("head(x)", "exp(z)*uppergamma(x + 1, z)/factorial(x) - z**x/factorial(x)")
    d.apply("telescope", f="x -> z**x/factorial(x)", F="x -> head(x)", a=0, b="k")


@lemma(
    "lemma.binomial-head",
    "Sum(binomial(n, x)*z**x, (x, 0, k)) == (1 + z)**n*betainc_regularized(n - k, k + 1, 0, 1/(1 + z))",
    given=["integer(n)", "integer(k)", "0 <= k < n", "z > 0"],
)
def binomial_head(d: Derivation) -> None:
    """A binomial distribution function is an incomplete beta function."""
    d.let("head(x)", "(1 + z)**n*betainc_regularized(n - x, x + 1, 0, 1/(1 + z))")
    d.apply("telescope", f="x -> binomial(n, x)*z**x", F="x -> head(x - 1)", a=1, b="k")
    d.apply("sum-split", f="x -> binomial(n, x)*z**x", lo=0, c=0, d=1, hi="k")


@lemma(
    "lemma.binomial-tail",
    "Sum(binomial(n, x)*z**x, (x, k, n)) == (1 + z)**n*betainc_regularized(k, n - k + 1, 0, z/(1 + z))",
    given=["integer(n)", "integer(k)", "1 <= k <= n", "z > 0"],
)
def binomial_tail(d: Derivation) -> None:
    """So is its upper tail."""
    d.let("tail(x)", "(1 + z)**n*betainc_regularized(x, n - x + 1, 0, z/(1 + z))")
    d.apply("telescope", f="x -> binomial(n, x)*z**x", F="x -> -tail(x)", a="k", b="n - 1")
    d.apply("sum-split", f="x -> binomial(n, x)*z**x", lo="k", c="n - 1", d="n", hi="n")
