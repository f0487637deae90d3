"""The gamma function and its relatives. The kernel's normal form shifts their arguments by integers."""

from functools import partial
from math import factorial, prod
from typing import Any

from flint import acb, arb, arb_series, fmpq, fmpz

from .record import Fact, Function, Mark, Reduction, Sign, Trait, Use
from .taylor import composed

_MOST_FACTORS = 2000
_FIRST_TWO = ("digamma", "trigamma")
_BY_GAMMA = "gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))"
_MULTIPLE = ("integer(n)", "n > 0", "defined(gamma(n*a))")


def _no_pole(x: str) -> str:
    return f"({x} > 0 or not integer({x}))"


def _further_out(call: str) -> list[Use]:
    """Asymptotic bounds are sharper at a larger argument, and the normal form's recurrence brings them back."""
    return [Use(call, {"x": x}, normalised=True, last_resort=True) for x in ("x - 1", "x", "x + 1")]


def _gamma(x: Any) -> Any:
    is_small_integer = isinstance(x, fmpq) and x.q == 1 and x < _MOST_FACTORS
    return fmpq(fmpz.fac_ui(int(x.p) - 1)) if is_small_integer else arb(x).gamma()


def _binomial(n: Any, k: Any) -> Any:
    if isinstance(k, arb) and k.is_integer() and abs(k) <= _MOST_FACTORS:
        k = fmpq(k.unique_fmpz())
    if isinstance(k, fmpq) and k.q == 1 and (count := int(k.p)) <= _MOST_FACTORS:
        return prod([(n - j) / (j + 1) for j in range(count)], start=fmpq(int(count >= 0)))
    return arb(n + 1).gamma() * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()


def _polygamma(m: Any, x: Any) -> Any:
    """It is monotone for a positive x, so its values at the ends of a ball bound it."""
    if x > 0 and not x.is_exact():
        return _polygamma(m, x.lower()).union(_polygamma(m, x.upper()))
    return acb(x).polygamma(m).real


def _polygamma_series(m: Any, z: Any) -> Any:
    return composed(z, lambda x, n: acb(x).polygamma(n + m).real / factorial(n))


def _harmonic(n: Any) -> Any:
    if isinstance(n, fmpq) and n.q == 1 and n < _MOST_FACTORS:
        return fmpq.harmonic(int(n.p))
    return arb(n + 1).digamma() + arb.const_euler()


GAMMA = Function(
    "gamma(x)",
    Trait.WHOLE | Trait.RATIONAL | Trait.RESERVED | Trait.STEADY | Trait.SWINGS_BELOW,
    latex=r"\Gamma",
    unicode="Γ",
    takes_power=True,
    domain=_no_pole("x"),
    derivatives={"x": "gamma(x)*digamma(x)"},
    sign=Sign.NONZERO,
    facts={
        "gamma-integral": Fact(given=["a > 0"], then="Integral(x**(a - 1)*exp(-x), (x, 0, oo)) == gamma(a)"),
        "gamma-log-convex": Fact(
            given=["x > 0", "y > 0", "0 < w < 1", "x != y"],
            then="gamma(w*x + (1 - w)*y) < gamma(x)**w*gamma(y)**(1 - w)",
        ),
        "gamma-duplication": Fact(
            given=["defined(gamma(2*x))"],
            then="gamma(2*x) == 2**(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi)",
        ),
        "gamma-multiplication": Fact(
            given=_MULTIPLE,
            then="Product(gamma(a + x/n), (x, 0, n - 1)) == (2*pi)**((n - 1)/2)*n**(1/2 - n*a)*gamma(n*a)",
        ),
        "gamma-reflection": Fact(
            given=["not integer(x)"],
            then="gamma(x)*gamma(1 - x)*sin(pi*x) == pi",
        ),
    },
    ball=_gamma,
    analytic=acb.gamma,
    near_zero="gamma(x + 1)/x",
    when_large="exp(loggamma(x))",
    log_floats=lambda lib, x: lib.where(x >= 0, lib.gammaln(x), lib.nan),
)

LOGGAMMA = Function(
    "loggamma(x)",
    Trait.RESERVED | Trait.STEADY,
    latex=r"\log\Gamma",
    unicode="log Γ",
    domain="x > 0",
    derivatives={"x": "digamma(x)"},
    facts={
        "stirling": Fact(
            given=["x > 0"],
            then="0 < loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2 < 1/(12*x)",
            uses=[Use("loggamma(x)"), _further_out("gamma(x)")[0]],
        ),
        "stirling-finer": Fact(
            given=["x > 0"],
            then="0 < loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2 - 1/(12*x) + 1/(360*x**3) < 1/(1260*x**5)",
            uses=_further_out("gamma(x)"),
        ),
    },
    ball=arb.lgamma,
    taylor=arb_series.lgamma,
    near_zero="loggamma(x + 1) - log(x)",
    when_large="(x - 1/2)*log(x) - x + log(2*pi)/2 + share/(12*x)",
    at_infinity=("(x - 1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x) - 1/(360*x**3)", "x**-4"),
    floats="gammaln",
)

DIGAMMA = Function(
    "digamma(x)",
    Trait.RESERVED | Trait.STEADY | Trait.SWINGS_BELOW,
    sympy=("polygamma", 0),
    latex=r"\psi^{(0)}",
    domain=_no_pole("x"),
    derivatives={"x": "trigamma(x)"},
    facts={
        "digamma-series": Fact(
            given=[_no_pole("a"), _no_pole("b")],
            then="Sum(1/(x + a) - 1/(x + b), (x, 0, oo)) == digamma(b) - digamma(a)",
        ),
        "digamma-bounds": Fact(
            given=["x > 0"],
            then="1/(2*x) < log(x) - digamma(x) < 1/(2*x) + 1/(12*x**2)",
            uses=[Use("digamma(x)", normalised=True), Use("digamma(x)")],
        ),
        "digamma-finer": Fact(
            given=["x > 0"],
            then="0 < digamma(x) - log(x) + 1/(2*x) + 1/(12*x**2) < 1/(120*x**4)",
            uses=_further_out("digamma(x)"),
        ),
        "digamma-reflection": Fact(
            given=["not integer(x)"],
            then="digamma(1 - x) - digamma(x) == pi*cos(pi*x)/sin(pi*x)"
            " and trigamma(1 - x) + trigamma(x) == (pi/sin(pi*x))**2",
            uses=[Use(f"{f}(x)", normalised=True, last_resort=True) for f in _FIRST_TWO],
        ),
        "digamma-duplication": Fact(
            given=["defined(gamma(2*x))"],
            then="2*digamma(2*x) == digamma(x) + digamma(x + 1/2) + 2*log(2)"
            " and 4*trigamma(2*x) == trigamma(x) + trigamma(x + 1/2)",
            uses=[
                Use(f"{f}(x)", {"x": x}, normalised=True, last_resort=True) for f in _FIRST_TWO for x in ("x", "x/2")
            ],
        ),
        "digamma-multiplication": Fact(
            given=_MULTIPLE, then="Sum(digamma(a + x/n), (x, 0, n - 1)) == n*(digamma(n*a) - log(n))"
        ),
        "digamma-at-fractions": Fact(  # Gauss's
            given=["integer(k)", "integer(n)", "0 < k < n"],
            then="digamma(k/n) == digamma(1) - log(2*n) - pi*cos(pi*k/n)/(2*sin(pi*k/n))"
            " + Sum(cos(2*pi*x*k/n)*log(sin(pi*x/n)), (x, 1, n - 1))",
        ),
        "polygamma-values": Fact(
            then="trigamma(1) == pi**2/6 and trigamma(1/2) == pi**2/2 and digamma(1) - digamma(1/2) == 2*log(2)",
            uses=[Use("digamma(x)", normalised=True), Use("trigamma(x)", normalised=True)],
        ),
    },
    ball=arb.digamma,
    taylor=partial(_polygamma_series, 0),
    near_zero="digamma(x + 1) - 1/x",
    when_large="log(x) - 1/(2*x) - share/(12*x**2)",
    at_infinity=("log(x) - 1/(2*x) - 1/(12*x**2)", "x**-3"),
    floats="digamma",
)

TRIGAMMA = Function(
    "trigamma(x)",
    Trait.RESERVED,
    sympy=("polygamma", 1),
    latex=r"\psi^{(1)}",
    domain=_no_pole("x"),
    derivatives={"x": "polygamma(2, x)"},
    sign=Sign.POSITIVE,
    facts={
        "trigamma-series": Fact(given=[_no_pole("a")], then="Sum(1/(x + a)**2, (x, 0, oo)) == trigamma(a)"),
        "trigamma-bounds": Fact(
            given=["x > 0"],
            then="0 < trigamma(x) - 1/x - 1/(2*x**2) < 1/(6*x**3)",
            uses=[Use("trigamma(x)", normalised=True), Use("trigamma(x)")],
        ),
        "trigamma-finer": Fact(
            given=["x > 0"],
            then="0 < 1/x + 1/(2*x**2) + 1/(6*x**3) - trigamma(x) < 1/(30*x**5)",
            uses=_further_out("trigamma(x)"),
        ),
    },
    ball=partial(_polygamma, 1),
    taylor=partial(_polygamma_series, 1),
    near_zero="trigamma(x + 1) + 1/x**2",
    when_large="1/x + 1/(2*x**2) + share/(6*x**3)",
)

POLYGAMMA = Function(
    "polygamma(m, x)",
    Trait.STEADY | Trait.SWINGS_BELOW,
    latex=r"\psi^{(#1)}",
    domain=f"integer(m) and m >= 0 and {_no_pole('x')}",
    smooth={"x": "True"},  # and nowhere in m
    derivatives={"x": "polygamma(m + 1, x)"},
    facts={
        "polygamma-series": Fact(
            given=["integer(s)", "s > 1", "a > 0"],
            then="Sum(1/(x + a)**s, (x, 0, oo)) == (-1)**s*polygamma(s - 1, a)/gamma(s)",
        ),
        "polygamma-multiplication": Fact(
            given=["integer(m)", "m > 0", *_MULTIPLE],
            then="Sum(polygamma(m, a + x/n), (x, 0, n - 1)) == n**(m + 1)*polygamma(m, n*a)",
        ),
        "polygamma-bounds": Fact(
            given=["integer(m)", "m > 0", "x > 0"],
            then="0 < (-1)**(m + 1)*polygamma(m, x)*x**m/gamma(m) - 1 - m/(2*x) < m*(m + 1)/(12*x**2)",
            uses=[Use("polygamma(m, x)", normalised=True), Use("polygamma(m, x)"), *_further_out("polygamma(m, x)")],
        ),
    },
    reductions=[
        Reduction("polygamma(0, x) == digamma(x)"),
        Reduction("polygamma(1, x) == trigamma(x)"),
        Reduction("polygamma(m, 1) == (-1)**(m + 1)*factorial(m)*zeta(m + 1)", "m > 0"),
        Reduction("polygamma(m, 1/2) == (2**(m + 1) - 1)*polygamma(m, 1)", "m > 0"),
        Reduction("polygamma(m, x + 1) == polygamma(m, x) + (-1)**m*factorial(m)/x**(m + 1)", "x != 0"),
        Reduction("polygamma(m, x - 1) == polygamma(m, x) - (-1)**m*factorial(m)/(x - 1)**(m + 1)"),
    ],
    ball=_polygamma,
    taylor=_polygamma_series,
    near_zero="polygamma(m, x + 1) - (-1)**m*factorial(m)/x**(m + 1)",
    when_large="(-1)**(m + 1)*(Piecewise((-log(x), m == 0), (gamma(m)/x**m, True))"
    " + factorial(m)/(2*x**(m + 1)) + share*factorial(m + 1)/(12*x**(m + 2)))",
)

HARMONIC = Function(
    "harmonic(n)",
    Trait.RATIONAL | Trait.STEADY | Trait.SWINGS_BELOW,
    latex="H_{#1}",
    unicode="H_{#1}",
    definition="digamma(n + 1) - digamma(1)",
    domain="n > -1 or not integer(n)",
    shape="implies(n > 0, harmonic(n) > 0)",
    ball=_harmonic,
)

FACTORIAL = Function(
    "factorial(n)",
    Trait.WHOLE | Trait.RESERVED | Trait.STEADY | Trait.SWINGS_BELOW,
    latex=Mark(after="!"),
    unicode=Mark(after="!"),
    definition="gamma(n + 1)",
    sign=Sign.NONZERO,
    shape="implies(n > -1, factorial(n) > 0)",
)

BETA = Function(
    "beta(a, b)",
    Trait.RESERVED | Trait.STEADY | Trait.SWINGS_BELOW,
    latex=r"\mathrm{B}",
    unicode="B",
    takes_power=True,
    definition="gamma(a)*gamma(b)/gamma(a + b)",
    domain=" and ".join(map(_no_pole, ("a", "b", "a + b"))),
    sign=Sign.NONZERO,
)

# For an integer k it is a polynomial in n, or 0, and so has a value in more places than its definition. The
# kernel's normal form allows for that.
BINOMIAL = Function(
    "binomial(n, k)",
    Trait.WHOLE | Trait.RATIONAL | Trait.RESERVED | Trait.STEADY | Trait.SWINGS_BELOW,
    latex=r"\binom{#1}{#2}",
    takes_power=True,
    definition=_BY_GAMMA,
    domain=f"integer(k) or {_no_pole('n + 1')}",
    shape="implies(0 <= k <= n, binomial(n, k) > 0)",
    facts={
        "binomial-absorption": Fact(given=["integer(k)"], then="(k + 1)*binomial(n, k + 1) == (n - k)*binomial(n, k)"),
        "binomial-by-gamma": Fact(
            given=[f"defined({_BY_GAMMA})"],
            then=f"binomial(n, k) == {_BY_GAMMA}",
            uses=[Use("binomial(n, k)", normalised=True)],
        ),
        "pascal": Fact(
            given=["integer(k)"],
            then="binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1)",
        ),
    },
    ball=_binomial,
)

RECORDS = (GAMMA, LOGGAMMA, DIGAMMA, TRIGAMMA, POLYGAMMA, HARMONIC, FACTORIAL, BETA, BINOMIAL)
