"""The incomplete gamma and beta functions. A whole shape makes the integrand a polynomial, and widens the domain."""

from functools import partial
from typing import Any

from flint import acb, arb, arb_series

from .record import Edge, Fact, Function, Reduction, Trait, Use
from .tails import beta_tails, gamma_tails


def _are_wide(*balls: Any) -> bool:
    return any(arb(ball).rad() > abs(ball) * arb(2) ** -30 for ball in balls)


def _gamma_part(side: int, a: Any, x: Any) -> Any:
    """The integral below x or above it, for a side of 0 or 1."""
    if not (a > 0 and x > 0):
        return x.gamma_upper(a) if side else x.gamma_lower(a)
    if _are_wide(a, x):  # a tail's share is monotone in each, so its values at two corners bound it
        return gamma_tails(x.lower(), a.upper())[side].union(gamma_tails(x.upper(), a.lower())[side]) * a.gamma()
    return gamma_tails(x, a)[side] * a.gamma()


def _tails_at(x: Any, a: Any, b: Any) -> tuple[Any, Any]:
    if x == 0 or x == 1:
        return arb(x), arb(1 - x)
    if _are_wide(x, a, b) and 0 <= x <= 1:  # the lower tail rises with x and b, and falls with a
        low, high = _tails_at(arb(x).lower(), a.upper(), b.lower()), _tails_at(arb(x).upper(), a.lower(), b.upper())
        return low[0].union(high[0]), low[1].union(high[1])
    return beta_tails(arb(x), arb(1 - x), a, b)


def _beta_between(a: Any, b: Any, x1: Any, x2: Any) -> Any:
    """From the nearer tail. An exact point keeps its distance from 1."""
    (below1, above1), (below2, above2) = (_tails_at(x, arb(a), arb(b)) for x in (x1, x2))
    options = [ball for ball in (below2 - below1, above1 - above2) if ball.is_finite()]
    return min(options, key=arb.rad, default=arb("nan"))


def _beta_series(a: Any, b: Any, x1: Any, x2: Any) -> Any:
    series = arb_series.beta_lower(a, b, x2, regularized=1)
    series[0] = _beta_between(a, b, x1, x2[0])
    return series


def _analytic_beta(a: Any, b: Any, *ends: Any) -> Any:
    if not (a.real > 0 and b.real > 0 and all(x == 0 or x == 1 or 0 < x.real < 1 for x in ends)):
        return acb("nan")
    low, high = (x if x == 0 or x == 1 else x.beta_lower(a, b, regularized=1) for x in ends)
    return high - low


def _beta_between_floats(lib: Any, a: Any, b: Any, x1: Any, x2: Any) -> Any:
    return lib.where(x2 == 1, lib.betainc(b, a, 1 - x1), lib.betainc(a, b, x2) - lib.betainc(a, b, x1))


UPPERGAMMA = Function(
    "uppergamma(a, x)",
    Trait.LEVELS_OFF | Trait.STEADY,
    latex=r"\Gamma",
    unicode="Γ",
    takes_power=True,
    domain="x > 0 or a > 0 and (x >= 0 or integer(a))",
    smooth={"x": "x > 0"},
    derivatives={"x": "-x**(a - 1)*exp(-x)"},
    shape="implies(x >= 0, uppergamma(a, x) > 0)",
    facts={
        "uppergamma-integral": Fact(
            given=["z > 0 or z >= 0 and a > 0"],
            then="Integral(x**(a - 1)*exp(-x), (x, z, oo)) == uppergamma(a, z)",
        ),
        "uppergamma-order": Fact(
            given=["x >= 0 and y >= 0", "a > 0 or x > 0 and y > 0"],
            then="iff(x < y, uppergamma(a, x) > uppergamma(a, y))"
            " and iff(x == y, uppergamma(a, x) == uppergamma(a, y))",
            uses=[Use("uppergamma(a, x)", beside="uppergamma(a, y)"), Use("uppergamma(a, x)", {"y": "0"})],
        ),
    },
    reductions=[
        Reduction("uppergamma(a, 0) == gamma(a)"),
        Reduction("uppergamma(1, x) == exp(-x)"),
        Reduction("uppergamma(1/2, x) == sqrt(pi)*erfc(sqrt(x))"),
        Reduction("uppergamma(a + 1, x) == a*uppergamma(a, x) + x**a*exp(-x)", "x > 0 or a > 0"),
        Reduction("uppergamma(a - 1, x) == (uppergamma(a, x) - x**(a - 1)*exp(-x))/(a - 1)", "a != 1"),
    ],
    ball=partial(_gamma_part, 1),
    analytic=lambda a, x: x.gamma_upper(a) if x.real > 0 else acb("nan"),
    taylor=arb_series.gamma_upper,
    edges=[
        Edge("0", "gamma(a) - x**a*(1/a - x/(a + 1) + share*x**2/(2*(a + 2)))", "a > 0 and x > 0"),
        Edge("0", "digamma(1) - log(x) + share*x", "a == 0 and x > 0"),
        # It is x**(a - 1)*exp(-x) times the mean of (1 + T/x)**(a - 1), for a standard exponential T.
        Edge("oo", "x**(a - 1)*exp(-x)*(1 + (a - 1)/(x - share*(a - 2)))", "x > 0 and x > a - 2"),
    ],
    log_floats=lambda lib, a, x: lib.log(lib.gammaincc(a, x)) + lib.gammaln(a),
)

LOWERGAMMA = Function(
    "lowergamma(a, x)",
    Trait.LEVELS_OFF | Trait.STEADY,
    latex=r"\gamma",
    unicode="γ",
    takes_power=True,
    definition="gamma(a) - uppergamma(a, x)",
    domain="a > 0 and (x >= 0 or integer(a)) or x > 0 and not integer(a)",
    shape="implies(a > 0 and x > 0, lowergamma(a, x) > 0)",
    facts={
        "lowergamma-integral": Fact(
            given=["a > 0", "z >= 0"],
            then="Integral(x**(a - 1)*exp(-x), (x, 0, z)) == lowergamma(a, z)",
        ),
    },
    ball=partial(_gamma_part, 0),
    log_floats=lambda lib, a, x: lib.log(lib.gammainc(a, x)) + lib.gammaln(a),
)

_I = "betainc_regularized"

BETAINC = Function(
    f"{_I}(a, b, x1, x2)",
    Trait.RATIONAL | Trait.LEVELS_OFF,
    latex="I_{#3, #4}",
    unicode="I_{#3, #4}",
    takes_power=True,
    domain="a > 0 and b > 0 and (x1 >= 0 and x2 >= 0 or integer(a)) and (x1 <= 1 and x2 <= 1 or integer(b))",
    smooth={"x1": "0 < x1 < 1", "x2": "0 < x2 < 1"},
    derivatives={
        "x1": "-x1**(a - 1)*(1 - x1)**(b - 1)/beta(a, b)",
        "x2": "x2**(a - 1)*(1 - x2)**(b - 1)/beta(a, b)",
    },
    shape=f"implies(0 <= x1 < x2 <= 1, 0 < {_I}(a, b, x1, x2) <= 1)"
    f" and implies(0 <= x1 < x2 < 1, {_I}(a, b, x1, x2) < 1)",
    facts={
        "betainc-integral": Fact(
            given=["a > 0", "b > 0", "0 <= u <= 1", "0 <= v <= 1"],
            then=f"Integral(x**(a - 1)*(1 - x)**(b - 1), (x, u, v)) == beta(a, b)*{_I}(a, b, u, v)",
        ),
        "betainc-order": Fact(
            given=["a > 0", "b > 0", "0 <= x <= 1", "0 <= y <= 1"],
            then=f"iff(x < y, {_I}(a, b, x, y) > 0) and iff(x == y, {_I}(a, b, x, y) == 0)",
            uses=[Use(f"{_I}(a, b, 0, x)", beside=f"{_I}(a, b, 0, y)"), Use(f"{_I}(a, b, x, y)")],
        ),
        "betainc-symmetry": Fact(
            given=["a > 0", "b > 0", "0 <= x <= 1"],
            then=f"{_I}(a, b, 0, x) + {_I}(b, a, 0, 1 - x) == 1",
            uses=[Use(f"{_I}(a, b, 0, x)", normalised=True)],
        ),
    },
    reductions=[
        Reduction(f"{_I}(a, b, 0, 0) == 0"),
        Reduction(f"{_I}(a, b, 0, 1) == 1"),
        Reduction(f"{_I}(a, b, u, x) == {_I}(a, b, 0, x) - {_I}(a, b, 0, u)"),
        Reduction(f"{_I}(a, 1, 0, x) == x**a"),
        Reduction(f"{_I}(1, b, 0, x) == 1 - (1 - x)**b"),
        Reduction(f"{_I}(1/2, 1/2, 0, x) == 2*asin(sqrt(x))/pi"),
        Reduction(f"{_I}(a + 1, b, 0, x) == {_I}(a, b, 0, x) - x**a*(1 - x)**b/(a*beta(a, b))", "a > 0"),
        Reduction(f"{_I}(a, b + 1, 0, x) == {_I}(a, b, 0, x) + x**a*(1 - x)**b/(b*beta(a, b))", "b > 0"),
        Reduction(f"{_I}(a - 1, b, 0, x) == {_I}(a, b, 0, x) + x**(a - 1)*(1 - x)**b/((a - 1)*beta(a - 1, b))"),
        Reduction(f"{_I}(a, b - 1, 0, x) == {_I}(a, b, 0, x) - x**a*(1 - x)**(b - 1)/((b - 1)*beta(a, b - 1))"),
    ],
    ball=_beta_between,
    floats=_beta_between_floats,
    analytic=_analytic_beta,
    taylor=_beta_series,
    edges=[
        Edge("0", f"{_I}(a, b, x1, 0) + x2**a*(1 - share*x2)**(b - 1)/(a*beta(a, b))", "0 < x2 < 1"),
        Edge("1", f"{_I}(a, b, x1, 1) - (1 - x2)**b*(1 - share*(1 - x2))**(a - 1)/(b*beta(a, b))", "0 < x2 < 1"),
    ],
)

RECORDS = (UPPERGAMMA, LOWERGAMMA, BETAINC)
