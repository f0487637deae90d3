"""Power series of the elementary functions, and the parts of a series at its even and odd places."""

from symevidence import Derivation, Step, lemma, result

EVEN = "Sum(z**x/factorial(2*x), (x, 0, oo)) == cosh(sqrt(z))"
ODD = "Sum(z**x/factorial(2*x + 1), (x, 0, oo)) == sinh(sqrt(z))/sqrt(z)"
ATANH = "Sum(z**x/(2*x + 1), (x, 0, oo)) == atanh(sqrt(z))/sqrt(z)"


@lemma("lemma.cosh-series", EVEN, given=["z > 0"])
def cosh_series(d: Derivation) -> None:
    """The series of cosh."""
    d.let("r", "sqrt(z)")
    d.apply("sum-in-pairs", f="x -> (r**x + (-r)**x)/factorial(x)")


@lemma("lemma.sinh-series", ODD, given=["z > 0"])
def sinh_series(d: Derivation) -> None:
    """The series of sinh."""
    d.let("r", "sqrt(z)")
    d.apply("sum-in-pairs", f="x -> (r**x - (-r)**x)/factorial(x)")


@lemma("lemma.atanh-series", ATANH, given=["z > 0", "1 > z"])
def atanh_series(d: Derivation) -> None:
    """The series of atanh."""
    d.let("r", "sqrt(z)")
    d.apply("sum-in-pairs", f="x -> r**(x + 1)/(x + 1) - (-r)**(x + 1)/(x + 1)")


@lemma("lemma.atan-series", "Sum((-z)**x/(2*x + 1), (x, 0, oo)) == atan(sqrt(z))/sqrt(z)", given=["z > 0", "z <= 1"])
def atan_series(d: Derivation) -> None:
    """Gregory's series. Its terms in pairs are integrals of powers."""
    d.let("term(x)", "(-z)**x/(2*x + 1)")
    with d.fix("t", "0 < t < 1") as signs:
        d.have("0 < z*t**2 < 1")
    h, f = "x, t -> (z*t**2)**(2*x)*(1 - z*t**2)", "x -> term(2*x) + term(2*x + 1)"
    d.apply("tonelli-for-sums", h=h, f=f, g="t -> 1/(1 + z*t**2)", lo=0, hi="oo", p=0, q=1, using=[signs])
    with d.fix("x", "integer(x)", "x >= 0"):
        d.have("z**(2*x) <= 1")
        d.have("Abs(term(2*x)) <= 1/(4*x + 1)")
    d.apply("sum-from-pairs", f="x -> term(x)", g="x -> 1/(4*x + 1)")


@lemma("lemma.odd-zeta", "Sum(1/(2*x + 1)**s, (x, 0, oo)) == (1 - 2**-s)*zeta(s)", given=["s > 1"])
def odd_zeta(d: Derivation) -> None:
    """The odd terms of the zeta series."""
    d.have("Sum(1/(x + 1)**s, (x, 0, oo)) == zeta(s)")
    d.apply("sum-in-pairs", f="x -> 1/(x + 1)**s")
    d.apply("sum-add", f="x -> 1/(2*x + 1)**s + 1/(2*x + 1 + 1)**s", g="x -> -2**-s/(x + 1)**s", lo=0, hi="oo")


NEWTON = "Sum(binomial({0}, x)*z**x, (x, 0, oo)) == (1 + z)**({0})"


@result("lemma.negative-top")
def negative_top(d: Derivation) -> Step:
    """A binomial coefficient with a negative top is a ratio of gamma functions."""
    d.given("a < 0", "integer(n)", "n >= 0")
    d.let("ratio(m)", "(-1)**m*gamma(m - a)/(gamma(-a)*factorial(m))")
    with d.fix("m", "integer(m)", "m >= 0", "binomial(a, m) == ratio(m)"):
        d.have("binomial(a, m + 1) == ratio(m + 1)", using=[d.apply("binomial-absorption", n="a", k="m", using=[])])
    return d.apply("induction", Q="m -> binomial(a, m) == ratio(m)", a=0, n="n")


@result("lemma.newton-negative")
def newton_negative(d: Derivation) -> Step:
    """Newton's series for a negative power."""
    d.given("a < 0", "-1 < z < 1")
    plain = "gamma(x - a)*(-z)**x/(gamma(-a)*factorial(x))"
    with d.fix("x", "integer(x)", "0 <= x <= oo") as alike:
        signs = d.have("(-z)**x == (-1)**x*z**x", using=[])
        d.have(f"binomial(a, x)*z**x == {plain}", using=[d.use(negative_top, n="x"), signs])
    d.apply("sum-congruence", f="x -> binomial(a, x)*z**x", g=f"x -> {plain}", lo=0, hi="oo", using=[alike])
    return d.have(NEWTON.format("a"))


@result("lemma.newton-step")
def newton_step(d: Derivation) -> Step:
    """Pascal's rule raises the power by 1."""
    d.given("-1 < z < 1", NEWTON.format("a"))
    d.example(a=-1, z=0)
    d.let("before(x)", "binomial(a, x - 1)*z**x")
    with d.fix("x", "integer(x)", "0 <= x <= oo") as alike:
        d.have("before(x + 1) == z*(binomial(a, x)*z**x)", using=[d.have("z**(x + 1) == z*z**x", using=[])])
    d.apply("sum-scale", f="x -> binomial(a, x)*z**x", c="z", lo=0, hi="oo")
    d.apply("sum-congruence", f="x -> before(x + 1)", g="x -> z*(binomial(a, x)*z**x)", lo=0, hi="oo", using=[alike])
    d.apply("sum-shift", f="x -> before(x)", c=1, lo=1, hi="oo", p=0, q="oo")
    d.apply("sum-split", f="x -> before(x)", c=0, d=1, lo=0, hi="oo")
    both = d.apply("sum-add", f="x -> binomial(a, x)*z**x", g="x -> before(x)", lo=0, hi="oo")
    with d.fix("x", "integer(x)", "0 <= x <= oo") as pascal:
        rule = d.apply("pascal", n="a + 1", k="x", using=[])
        d.have("binomial(a + 1, x)*z**x == binomial(a, x)*z**x + before(x)", using=[rule])
    g = "x -> binomial(a, x)*z**x + before(x)"
    d.apply("sum-congruence", f="x -> binomial(a + 1, x)*z**x", g=g, lo=0, hi="oo", using=[pascal, both])
    return d.have(NEWTON.format("a + 1"))


@lemma("lemma.newton", NEWTON.format("a"), given=["z + 1 > 0", "1 > z"])
def newton(d: Derivation) -> None:
    """Newton's binomial series, by steps up from a negative power."""
    d.let("b", "a - floor(Abs(a)) - 1")
    start = d.use(newton_negative, a="b + 0")
    with d.fix("m", "integer(m)", "m >= 0", NEWTON.format("b + m")) as step:
        d.have(NEWTON.format("b + (m + 1)"), using=[d.use(newton_step, a="b + m")])
    d.apply("induction", Q=f"m -> {NEWTON.format('b + m')}", a=0, n="floor(Abs(a)) + 1", using=[start, step])
