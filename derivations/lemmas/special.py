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


@lemma("lemma.sheppard", "Integral(exp(-c*x**2)*erf(b*x), (x, 0, oo)) == atan(b/sqrt(c))/sqrt(pi*c)", given=["c > 0"])
def sheppard(d: Derivation) -> None:
    """The integral behind a normal orthant probability."""
    claim = "Integral(exp(-c*x**2)*erf(b*x), (x, 0, oo)) == atan(b/sqrt(c))/sqrt(pi*c)"
    with d.case("b != 0"):
        d.apply(
            "tonelli",
            "write erf as an integral over the slope",
            h="x, t -> x*exp(-(c + b**2*t**2)*x**2)",
            f="x -> sqrt(pi)*exp(-c*x**2)*erf(b*x)/(2*b)",
            g="t -> 1/(2*(c + b**2*t**2))",
            lo=0,
            hi="oo",
            p=0,
            q=1,
        )
        d.have(claim)
    with d.case("b == 0"):
        d.have(claim)


@lemma(
    "lemma.voigt",
    "Integral(exp(-c*x**2)/(b**2 + x**2), (x, -oo, oo)) == pi*exp(c*b**2)*erfc(b*sqrt(c))/b",
    given=["b > 0", "c > 0"],
)
def voigt(d: Derivation) -> None:
    """The height of Voigt's profile: the mean of a Cauchy kernel under a Gaussian one."""
    h, g = "x, t -> 2*t*exp(c*b**2 - t**2*(b**2 + x**2))", "t -> 2*sqrt(pi)*exp(b**2*(c - t**2))"
    d.apply("tonelli", h=h, f="x -> exp(-c*x**2)/(b**2 + x**2)", g=g, p="sqrt(c)", q="oo", lo="-oo", hi="oo")


def by_geometric_series(d: Derivation, claim: str, body: str, term: str, ratio: str, value: str, hi: str) -> None:
    """The body is the sum of the terms from k = 1 on, and each of those has an integral of this value."""
    integral, series = f"Integral({body}, (x, 0, {hi}))", f"Sum({value}, (k, 1, oo))"
    summed = d.have(f"{series} == {claim}")
    exists = d.have(f"defined({integral})")
    with d.fix("x", f"0 < x < {hi}") as pointwise:
        d.apply("infinite-telescope", f=f"k -> {term}", F=f"k -> -({term})/(1 - {ratio})", a=1)
        d.have(f"Sum({term}, (k, 1, oo)) == {body}")
    h, f, g = f"k, x -> {term}", f"k -> {value}", f"x -> {body}"
    using = [exists, pointwise]
    swapped = d.apply("tonelli-for-sums", h=h, f=f, g=g, lo=1, hi="oo", p=0, q=hi, v=integral, using=using)
    d.have(f"{integral} == {claim}", using=[summed, swapped])


@lemma("lemma.planck", "Integral(x**(s - 1)/(exp(x) - 1), (x, 0, oo)) == gamma(s)*zeta(s)", given=["s > 1"])
def planck(d: Derivation) -> None:
    """The moments of Planck's law."""
    body = "x**(s - 1)/(exp(x) - 1)"
    with d.fix("x", "x > 0") as bounded:
        d.have("exp(x) - 1 >= x*exp(x/2)")
        d.have(f"Abs({body}) <= x**(s - 2)*exp(-x/2)")
    d.apply("integral-dominated", f=f"x -> {body}", g="x -> x**(s - 2)*exp(-x/2)", lo=0, hi="oo", using=[bounded])
    by_geometric_series(d, "gamma(s)*zeta(s)", body, "x**(s - 1)*exp(-k*x)", "exp(-x)", "gamma(s)/k**s", "oo")


@lemma("lemma.harmonic", "Integral((1 - x**n)/(1 - x), (x, 0, 1)) == harmonic(n)", given=["n > 0"])
def harmonic(d: Derivation) -> None:
    """Euler's integral for the harmonic numbers."""
    body = "(1 - x**n)/(1 - x)"
    d.apply("integral-converges", f=f"x -> {body}", g="x -> 1", lo=0, hi=1)
    by_geometric_series(d, "harmonic(n)", body, "x**(k - 1)*(1 - x**n)", "x", "1/k - 1/(k + n)", "1")


@lemma("lemma.digamma", "Integral((1 - x**n)/(1 - x), (x, 0, 1)) == digamma(n + 1) + EulerGamma", given=["n > -1"])
def digamma(d: Derivation) -> None:
    """The same integral below 0, by one step of its recurrence."""
    whole, extra = "(1 - x**(n + 1))/(1 - x)", "-x**n"
    d.have(f"Integral({whole}, (x, 0, 1)) == digamma(n + 2) + EulerGamma")
    total = d.apply("integral-add", f=f"x -> {whole}", g=f"x -> {extra}", lo=0, hi=1)
    d.apply("integral-congruence", f="x -> (1 - x**n)/(1 - x)", g=f"x -> {whole} + {extra}", lo=0, hi=1, using=[total])


GAP = "(x**m - x**n)/(1 - x)"


@lemma(
    "lemma.digamma-gap", f"Integral({GAP}, (x, 0, 1)) == digamma(n + 1) - digamma(m + 1)", given=["m > -1", "n > -1"]
)
def digamma_gap(d: Derivation) -> None:
    """The difference of two such integrals."""
    upper, lower = "(1 - x**n)/(1 - x)", "-(1 - x**m)/(1 - x)"
    less = d.have(f"Integral({lower}, (x, 0, 1)) == -digamma(m + 1) - EulerGamma", using=[d.use(digamma, n="m")])
    total = d.apply("integral-add", f=f"x -> {upper}", g=f"x -> {lower}", lo=0, hi=1, using=[d.use(digamma), less])
    d.apply("integral-congruence", f=f"x -> {GAP}", g=f"x -> {upper} + {lower}", lo=0, hi=1, using=[total])
