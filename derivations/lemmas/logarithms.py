"""Moments of logarithms, by differentiating an exponential family under the integral."""

from symevidence import Derivation, Step, lemma, result


@result("lemma.tilt")
def tilt(d: Derivation) -> Step:
    """Near 0, a tilt by `t` times a square is bounded by the tilts at `-2*r` and `2*r`."""
    d.given("r > 0", "-r < t < r")
    claim = "(1 + u**2)*exp(t*u) <= (1 + 4/r**2)*(exp(2*r*u) + exp(-2*r*u))"
    halves = []
    for side, size in (("u >= 0", "u"), ("u < 0", "(-u)")):
        with d.case(side) as half:
            tangent = d.apply("exp-tangent", x=f"r*{size}/2", y=0, using=[])
            order = d.apply("exp-increasing", x="t*u", y=f"r*{size}", using=[])
            square = d.have(f"1 + u**2 <= (1 + 4/r**2)*exp(r*{size}/2)**2", using=[tangent])
            smaller = d.have(f"exp(t*u) <= exp(r*{size})", using=[order])
            both = d.have(
                f"(1 + u**2)*exp(t*u) <= (1 + 4/r**2)*exp(r*{size}/2)**2*exp(r*{size})", using=[square, smaller]
            )
            same = d.have(f"exp(r*{size}/2)**2*exp(r*{size}) == exp({'-' * (size != 'u')}2*r*u)", using=[])
            d.have(claim, using=[both, same])
        halves.append(half)
    return d.have(claim, "in both cases", using=halves)


@result("lemma.weighted")
def weighted(d: Derivation) -> Step:
    """A bound on `1 + u**2` bounds `u` and its square."""
    d.given("w > 0", "y > 0", "(1 + u**2)*y <= top")
    return d.have("Abs(w*u*y) <= w*top and Abs(w*u**2*y) <= w*top")


def differentiate(d: Derivation, weight: str, statistic: str, order: int, value: str, reach: str, hi: str) -> None:
    """From the integral of weight*statistic**(order - 1)*exp(t*statistic) for t near 0, that of the next moment."""
    d.let("w(x)", weight)
    d.let("T(x)", statistic)
    d.let("r", reach)
    factor = "w(x)*T(x)" if order == 2 else "w(x)"
    top = "(1 + 4/r**2)*(exp(2*r*T(x)) + exp(-2*r*T(x)))"
    bound, tilted = f"w(x)*({top})", f"{factor}*exp(t*T(x))"
    with d.fix("x", f"0 < x < {hi}") as dominated, d.fix("t", "-r < t < r"):
        d.use(tilt, u="T(x)")
        scaled = d.use(weighted, u="T(x)", w="w(x)", y="exp(t*T(x))", top=top)
        slope = d.have(f"Derivative({tilted}, t) == w(x)*T(x){'**2' * (order == 2)}*exp(t*T(x))", using=[])
        d.have(f"Abs(Derivative({tilted}, t)) <= {bound}", using=[scaled, slope])
    d.apply(
        "derivative-under-integral",
        using=[dominated],
        h=f"x, t -> {factor}*exp(t*T(x))",
        F=f"t -> {value}",
        f=f"x -> {weight}*{statistic}{'**2' * (order == 2)}",
        g=f"x -> {bound}",
        lo=0,
        hi=hi,
        p="-r",
        q="r",
        a=0,
    )
    d.calc(f"Derivative({value}, t = 0)").evaluate(using=[])


GAMMA, BETA, LOGIT = "x**(a - 1)*exp(-b*x)", "x**(a - 1)*(1 - x)**(b - 1)", "log(x/(1 - x))"
POSITIVE = ["a > 0", "b > 0"]


@lemma(
    "lemma.gamma-log", f"Integral({GAMMA}*log(x), (x, 0, oo)) == gamma(a)*(digamma(a) - log(b))/b**a", given=POSITIVE
)
def gamma_log(d: Derivation) -> None:
    """The mean logarithm under a gamma kernel."""
    differentiate(d, GAMMA, "log(x)", 1, "gamma(a + t)/b**(a + t)", "a/4", "oo")


@lemma(
    "lemma.beta-log", f"Integral({BETA}*log(x), (x, 0, 1)) == beta(a, b)*(digamma(a) - digamma(a + b))", given=POSITIVE
)
def beta_log(d: Derivation) -> None:
    """The mean logarithm under a beta kernel."""
    differentiate(d, BETA, "log(x)", 1, "beta(a + t, b)", "a/4", "1")


@lemma(
    "lemma.beta-logit", f"Integral({BETA}*{LOGIT}, (x, 0, 1)) == beta(a, b)*(digamma(a) - digamma(b))", given=POSITIVE
)
def beta_logit(d: Derivation) -> None:
    """The mean log odds under a beta kernel."""
    differentiate(d, BETA, LOGIT, 1, "beta(a + t, b - t)", "a*b/(4*(a + b))", "1")


@lemma(
    "lemma.beta-logit-square",
    f"Integral({BETA}*{LOGIT}**2, (x, 0, 1)) == beta(a, b)*(trigamma(a) + trigamma(b) + (digamma(a) - digamma(b))**2)",
    given=POSITIVE,
)
def beta_logit_square(d: Derivation) -> None:
    """The mean squared log odds under a beta kernel."""
    mean = "beta(a + t, b - t)*(digamma(a + t) - digamma(b - t))"
    differentiate(d, BETA, LOGIT, 2, mean, "a*b/(4*(a + b))", "1")
