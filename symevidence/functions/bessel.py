"""The modified Bessel function of the second kind, for any real order."""

from functools import cache
from math import comb, factorial
from typing import Any

from flint import acb

from .record import Fact, Function, Sign, Use
from .taylor import composed


def _besselk(nu: Any, z: Any) -> Any:
    """It falls with z and rises with the size of nu, so its values at two corners bound it."""
    return z.upper().bessel_k(nu.abs_lower()).union(z.lower().bessel_k(nu.abs_upper()))


def _taylor(nu: Any, z: Any) -> Any:
    """Each derivative is minus the mean of the one before, at the two neighbouring orders."""
    shifted = cache(lambda step: _besselk(nu + step, z[0]))
    return composed(
        z, lambda _, n: sum(comb(n, j) * shifted(2 * j - n) for j in range(n + 1)) / ((-2) ** n * factorial(n))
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
    },
    ball=_besselk,
    analytic=lambda nu, z: z.bessel_k(nu) if z.real > 0 else acb("nan"),
    taylor=_taylor,
    # The last factor is the mean of (1 + T/(2*z))**(Abs(nu) - 1/2), for a gamma variable T of shape Abs(nu) + 1/2.
    when_large="sqrt(pi/2)*z**(-1/2)*exp(-z)*exp(share*(nu**2 - 1/4)/(2*z))",
)

RECORDS = (BESSELK,)
