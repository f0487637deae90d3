"""Moments of logarithms, by differentiating an exponential family under the integral."""

from collections.abc import Callable
from typing import NamedTuple

from symevidence import Derivation, Step, lemma, result
from symevidence.derivation.result import Result

ORDERS = (1, 2, 3, 4)
MOMENTS = (  # as factors, in the cumulants
    "",
    "*{1}",
    "*({2} + {1}**2)",
    "*({3} + 3*{2}*{1} + {1}**3)",
    "*({4} + 4*{3}*{1} + 3*{2}**2 + 6*{2}*{1}**2 + {1}**4)",
)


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
    """A bound on `1 + u**2` bounds each power of `u` up to the fourth."""
    d.given("w > 0", "y > 0", "z == y**2", "(1 + u**2)*y <= c*(p + q)", "p**2 + q**2 == s")
    first = d.have("(1 + u**2)**2*z <= c**2*(p + q)**2")
    bound = d.have("(1 + u**2)**2*z <= 2*c**2*s", using=[first, d.have("(p + q)**2 <= 2*s", using=[])])
    powers = [d.have(f"Abs(w*u**{k}*z) <= w*(1 + u**2)**2*z", using=[]) for k in ORDERS]
    top = d.have("w*(1 + u**2)**2*z <= w*(2*c**2*s)", using=[bound])
    return d.have(" and ".join(f"Abs(w*u**{k}*z) <= w*(2*c**2*s)" for k in ORDERS), using=[*powers, top])


@result("lemma.dominated")
def dominated(d: Derivation) -> Step:
    """So two tilts bound the derivatives of those between them."""
    d.given("w > 0", "r > 0", "-r < t < r")
    d.use(tilt, r="r/2", t="t/2")
    up, down = "exp(2*(r/2)*u)", "exp(-2*(r/2)*u)"
    return d.use(weighted, y="exp(t/2*u)", z="exp(t*u)", c="1 + 4/(r/2)**2", p=up, q=down, s="exp(2*r*u) + exp(-2*r*u)")


class Family(NamedTuple):
    """The kernels `weight*exp(t*statistic)` between 0 and `upper`, for `t` within twice the reach of 0."""

    weight: str
    statistic: str
    upper: str
    reach: str
    mass: str  # as a function of t, like the cumulants of the statistic
    cumulant: Callable[[int, str], str]

    def integrand(self, order: int) -> str:
        return self.weight + f"*{self.statistic}" * (order > 0) + f"**{order}" * (order > 1)

    def value(self, order: int, t: str = "") -> str:
        cumulants = (f"({self.cumulant(k, t)})" for k in ORDERS)
        return self.mass.format(t=t, minus_t=t.replace("+", "-")) + MOMENTS[order].format("", *cumulants)


def moment(id: str, title: str, family: Family, order: int) -> Result:
    """From the lemma of the order below, at each `t` near 0."""
    weight, statistic, upper, reach = family[:4]

    def proof(d: Derivation) -> None:
        d.let("w(x)", weight)
        d.let("T(x)", statistic)
        d.let("r", reach)
        bound = "w(x)*(2*(1 + 4/(r/2)**2)**2*(exp(2*r*T(x)) + exp(-2*r*T(x))))"
        tilted, mass = f"{family.integrand(order - 1)}*exp(t*T(x))", family.value(order - 1, " + t")
        with d.fix("x", f"0 < x < {upper}") as bounded, d.fix("t", "-r < t < r"):
            scaled = d.use(dominated, u="T(x)", w="w(x)")
            slope = d.have(f"Derivative({tilted}, t) == w(x)*T(x)**{order}*exp(t*T(x))", using=[])
            d.have(f"Abs(Derivative({tilted}, t)) <= {bound}", using=[scaled, slope])
        d.apply(
            "derivative-under-integral",
            using=[bounded],
            h=f"x, t -> {tilted}",
            F=f"t -> {mass}",
            f=f"x -> {family.integrand(order)}",
            g=f"x -> {bound}",
            lo=0,
            hi=upper,
            p="-r",
            q="r",
            a=0,
        )
        d.calc(f"Derivative({mass}, t = 0)").eq(family.value(order), using=[])

    proof.__doc__ = title
    return lemma(id, f"Integral({family.integrand(order)}, (x, 0, {upper})) == {family.value(order)}", given=POSITIVE)(
        proof
    )


def psi(order: int, argument: str) -> str:
    """A derivative of the logarithm of the gamma function."""
    return f"{('digamma', 'trigamma')[order - 1]}({argument})" if order < 3 else f"polygamma({order - 1}, {argument})"


BETA, POSITIVE = "x**(a - 1)*(1 - x)**(b - 1)", ["a > 0", "b > 0"]
GAMMA_LOG = Family(
    "x**(a - 1)*exp(-b*x)",
    "log(x)",
    "oo",
    "a/4",
    "gamma(a{t})/b**(a{t})",
    lambda k, t: psi(k, f"a{t}") + " - log(b)" * (k == 1),
)
BETA_LOG = Family(
    BETA, "log(x)", "1", "a/4", "beta(a{t}, b)", lambda k, t: f"{psi(k, f'a{t}')} - {psi(k, f'a + b{t}')}"
)
BETA_LOGIT = Family(
    BETA,
    "log(x/(1 - x))",
    "1",
    "a*b/(4*(a + b))",
    "beta(a{t}, b{minus_t})",
    lambda k, t: f"{psi(k, f'a{t}')} {'+-'[k % 2]} {psi(k, 'b' + t.replace('+', '-'))}",
)

gamma_log = moment("lemma.gamma-log", "The mean logarithm under a gamma kernel.", GAMMA_LOG, 1)
gamma_log_square = moment("lemma.gamma-log-square", "Its second moment.", GAMMA_LOG, 2)
gamma_log_cube = moment("lemma.gamma-log-cube", "Its third moment.", GAMMA_LOG, 3)
gamma_log_fourth = moment("lemma.gamma-log-fourth", "Its fourth moment.", GAMMA_LOG, 4)
beta_log = moment("lemma.beta-log", "The mean logarithm under a beta kernel.", BETA_LOG, 1)
beta_log_square = moment("lemma.beta-log-square", "Its second moment.", BETA_LOG, 2)
beta_logit = moment("lemma.beta-logit", "The mean log odds under a beta kernel.", BETA_LOGIT, 1)
beta_logit_square = moment("lemma.beta-logit-square", "Their second moment.", BETA_LOGIT, 2)
beta_logit_cube = moment("lemma.beta-logit-cube", "Their third moment.", BETA_LOGIT, 3)
beta_logit_fourth = moment("lemma.beta-logit-fourth", "Their fourth moment.", BETA_LOGIT, 4)


def mirrored(d: Derivation, order: int) -> None:
    f = f"x -> {BETA}*log(1 - x)" + f"**{order}" * (order > 1)
    d.apply("substitution", "reflect", f=f, g="u -> 1 - u", F="u -> -1", lo=0, hi=1, p=1, q=0)
    d.apply("integral-reverse", f=f, lo=0, hi=1)


REST = "(digamma(b) - digamma(a + b))"


@lemma("lemma.beta-log-rest", f"Integral({BETA}*log(1 - x), (x, 0, 1)) == beta(a, b)*{REST}", given=POSITIVE)
def beta_log_rest(d: Derivation) -> None:
    """The mean logarithm of the complement."""
    mirrored(d, 1)


@lemma(
    "lemma.beta-log-rest-square",
    f"Integral({BETA}*log(1 - x)**2, (x, 0, 1)) == beta(a, b)*(trigamma(b) - trigamma(a + b) + {REST}**2)",
    given=POSITIVE,
)
def beta_log_rest_square(d: Derivation) -> None:
    """Its second moment."""
    mirrored(d, 2)


@lemma(
    "lemma.beta-log-product",
    f"Integral({BETA}*log(x)*log(1 - x), (x, 0, 1))"
    f" == beta(a, b)*((digamma(a) - digamma(a + b))*{REST} - trigamma(a + b))",
    given=POSITIVE,
)
def beta_log_product(d: Derivation) -> None:
    """The mean product of the two logarithms, from three squares."""
    squares = {"f": f"x -> {BETA}*log(x)**2/2 + {BETA}*log(1 - x)**2/2", "g": f"x -> -{BETA}*log(x/(1 - x))**2/2"}
    d.apply("integral-add", f=squares["f"], g=squares["g"], lo=0, hi=1)
