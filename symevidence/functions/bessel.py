"""The modified Bessel functions, for any real order."""

from collections.abc import Callable
from functools import cache, partial
from math import comb, factorial
from typing import Any

from flint import acb

from .record import Edge, Fact, Function, Reduction, Sign, Use
from .taylor import composed


def _besselk(nu: Any, z: Any) -> Any:
    """It falls with z and rises with the size of nu, so its values at two corners bound it."""
    return z.upper().bessel_k(nu.abs_lower()).union(z.lower().bessel_k(nu.abs_upper()))


def _besseli(nu: Any, z: Any) -> Any:
    """For positive arguments it rises with z and falls with nu, so its values at two corners bound it."""
    if nu >= 0 and z >= 0:
        return z.lower().bessel_i(nu.upper()).union(z.upper().bessel_i(nu.lower()))
    return z.bessel_i(nu)


def _series(function: Callable[..., Any], divisor: int, nu: Any, z: Any) -> Any:
    """Each derivative is the sum of the one before at the two neighbouring orders, over the divisor."""
    shifted = cache(lambda step: function(nu + step, z[0]))
    return composed(
        z, lambda _, n: sum(comb(n, j) * shifted(2 * j - n) for j in range(n + 1)) / (divisor**n * factorial(n))
    )


BESSELK = Function(
    "besselk(nu, z)",
    latex="K_{#1}",
    unicode="K_{#1}",
    takes_power=True,
    domain="z > 0",
    derivatives={"z": "-(besselk(nu - 1, z) + besselk(nu + 1, z))/2"},
    sign=Sign.POSITIVE,
    facts={
        "besselk-integral": Fact(
            given=["z > 0"],
            then="Integral(x**(nu - 1)*exp(-z*(x + 1/x)/2), (x, 0, oo)) == 2*besselk(nu, z)",
        ),
        "besselk-symmetry": Fact(
            given=["z > 0"],
            then="besselk(-nu, z) == besselk(nu, z)",
            uses=[Use("besselk(nu, z)")],
        ),
        "besselk-recurrence": Fact(
            given=["z > 0"],
            then="besselk(nu + 1, z) == besselk(nu - 1, z) + 2*nu*besselk(nu, z)/z",
            uses=[Use("besselk(nu, z)", {"nu": nu}) for nu in ("nu - 1", "nu", "nu + 1")],
        ),
        "besselk-order": Fact(
            given=["z > 0"],
            then="iff(mu**2 < nu**2, besselk(mu, z) < besselk(nu, z))",
            uses=[Use("besselk(mu, z)", beside="besselk(nu, z)")],
        ),
    },
    reductions=[
        Reduction("besselk(1/2, z) == sqrt(pi/(2*z))*exp(-z)"),
        Reduction("besselk(3/2, z) == (1 + 1/z)*besselk(1/2, z)"),
        Reduction("besselk(nu - 1, z) == besselk(1 - nu, z)", "integer(nu + 1/2) and nu < 1"),
        Reduction("besselk(nu + 2, z) == besselk(nu, z) + 2*(nu + 1)*besselk(nu + 1, z)/z", "integer(nu + 1/2)"),
    ],
    ball=_besselk,
    analytic=lambda nu, z: z.bessel_k(nu) if z.real > 0 else acb("nan"),
    taylor=partial(_series, _besselk, -2),
    edges=[
        Edge("0", "digamma(1) - log(z/2) + share*z", "nu == 0 and z < 1"),
        # The last factor is the mean of exp(-z**2/(4*T)), for a gamma variable T of shape Abs(nu).
        Edge(
            "0",
            "(2/z)**Abs(nu)/2*(gamma(Abs(nu)) - share*gamma(nu**2/(Abs(nu) + 1))*(z/2)**(2*Abs(nu)/(Abs(nu) + 1)))",
            "nu != 0",
        ),
    ],
    # The last factor is the mean of (1 + T/(2*z))**(Abs(nu) - 1/2), for a gamma variable T of shape Abs(nu) + 1/2.
    when_large="sqrt(pi/2)*z**(-1/2)*exp(-z)*exp(share*(nu**2 - 1/4)/(2*z))",
    log_floats=lambda lib, nu, z: lib.log(lib.kve(nu, z)) - z,
)

_RISE = "z**2/(4*(nu + 1))"

BESSELI = Function(
    "besseli(nu, z)",
    latex="I_{#1}",
    unicode="I_{#1}",
    takes_power=True,
    domain="z > 0 or integer(nu) or z >= 0 and nu > 0",
    smooth={"z": "z > 0 or integer(nu)"},
    derivatives={"z": "(besseli(nu - 1, z) + besseli(nu + 1, z))/2"},
    shape="implies(nu >= -1 and z > 0, besseli(nu, z) > 0) and implies(nu == 0, besseli(nu, z) >= 1)",
    facts={
        "besseli-series": Fact(
            given=["z > 0", "nu > -1"],
            then="Sum(z**x/(factorial(x)*gamma(x + nu + 1)), (x, 0, oo)) == besseli(nu, 2*sqrt(z))/z**(nu/2)",
        ),
        "besseli-integral": Fact(
            given=["integer(n)"],
            then="Integral(exp(z*cos(t))*cos(n*t), (t, 0, pi)) == pi*besseli(n, z)",
        ),
        "besseli-symmetry": Fact(
            given=["integer(n)"],
            then="besseli(-n, z) == besseli(n, z) and besseli(n, -z) == (-1)**n*besseli(n, z)",
            uses=[Use("besseli(n, z)", normalised=True)],
        ),
        "besseli-order": Fact(
            given=["z > 0", "mu >= 0", "nu >= 0"],
            then="iff(mu < nu, besseli(mu, z) > besseli(nu, z))",
            uses=[Use("besseli(mu, z)", beside="besseli(nu, z)")],
        ),
        "besseli-ratio": Fact(  # Amos's bounds
            given=["z > 0", "nu >= 0"],
            then="z/(nu + 1/2 + sqrt(z**2 + (nu + 3/2)**2)) < besseli(nu + 1, z)/besseli(nu, z)"
            " < z/(nu + 1/2 + sqrt(z**2 + (nu + 1/2)**2))",
            uses=[Use("besseli(mu, z)", {"nu": "mu - 1"}, normalised=True, last_resort=True)],
        ),
        "bessel-connection": Fact(
            given=["z > 0"],
            then="2*sin(pi*nu)*besselk(nu, z) == pi*(besseli(-nu, z) - besseli(nu, z))",
            uses=[Use("besseli(mu, z)", beside="besselk(nu, z)", last_resort=True)],
        ),
        "bessel-wronskian": Fact(
            given=["z > 0"],
            then="besseli(nu, z)*besselk(nu + 1, z) + besseli(nu + 1, z)*besselk(nu, z) == 1/z",
            uses=[Use("besseli(nu, z)", beside="besselk(mu, z)")],
        ),
    },
    reductions=[
        Reduction("besseli(0, 0) == 1"),
        Reduction("besseli(nu, 0) == 0", "nu != 0"),
        Reduction("besseli(1/2, z) == sqrt(2/(pi*z))*sinh(z)", "z > 0"),
        Reduction("besseli(3/2, z) == sqrt(2/(pi*z))*(cosh(z) - sinh(z)/z)", "z > 0"),
        Reduction("besseli(nu - 1, z) == besseli(1 - nu, z)", "integer(nu) and nu < 1"),
        Reduction("besseli(nu - 1, z) == besseli(nu + 1, z) + 2*nu*besseli(nu, z)/z", "z != 0"),
        Reduction("besseli(nu + 2, z) == besseli(nu, z) - 2*(nu + 1)*besseli(nu + 1, z)/z", "z != 0"),
    ],
    ball=_besseli,
    analytic=lambda nu, z: z.bessel_i(nu) if z.real > 0 or nu.imag == 0 and nu.real.is_integer() else acb("nan"),
    taylor=partial(_series, _besseli, 2),
    edges=[
        Edge("0", f"(z/2)**nu/gamma(nu + 1)*(1 + {_RISE} + share*({_RISE})**2)", f"nu > -1 and z > 0 and {_RISE} < 1"),
    ],
    at_infinity=("exp(z)/sqrt(2*pi*z)*(1 - (4*nu**2 - 1)/(8*z))", "exp(z)/z**2"),
    log_floats=lambda lib, nu, z: lib.log(lib.ive(nu, z)) + z,
)

RECORDS = (BESSELK, BESSELI)
