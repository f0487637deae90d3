"""The error function, and the standard normal distribution."""

from typing import Any

from flint import acb, arb, arb_series

from .record import Fact, Function, Inverse, Sign, Trait, Use, increasing


def _erfc(x: Any) -> Any:
    """Far out, Arb's own bound on a ball is far too wide. It falls, so its values at the ends bound it."""
    return x.lower().erfc().union(x.upper().erfc()) if x > 1000 else x.erfc()


ERF = Function(
    "erf(x)",
    Trait.INCREASING | Trait.ODD | Trait.LEVELS_OFF | Trait.RESERVED | Trait.STEADY,
    arc=Inverse(domain="-1 < x < 1", zero="0"),
    derivatives={"x": "2*exp(-x**2)/pi**(1/2)"},
    sign=Sign.OF_ARGUMENT,
    shape="-1 < erf(x) < 1",
    facts=increasing("erf"),
    ball=arb.erf,
    analytic=acb.erf,
    taylor=arb_series.erf,
    when_large="1 - exp(-x**2)*(1 - share/(2*x**2))/(x*sqrt(pi))",
    at_infinity=("1 - exp(-x**2)*(1/x - 1/(2*x**3) + 3/(4*x**5))/sqrt(pi)", "exp(-x**2)/x**6"),
    floats="erf",
    complement="erfc(x)",
)

ERFC = Function(
    "erfc(x)",
    Trait.LEVELS_OFF | Trait.STEADY,
    arc=Inverse(domain="0 < x < 2", zero="1"),
    definition="1 - erf(x)",
    sign=Sign.POSITIVE,
    shape="erfc(x) < 2",
    ball=_erfc,
    analytic=acb.erfc,
    log_floats=lambda lib, x: lib.log_ndtr(-lib.sqrt(2) * x) + lib.log(2),
)

NORMAL_CDF = Function(
    "Phi(x)",
    Trait.INCREASING | Trait.LEVELS_OFF,
    arc=Inverse(domain="0 < x < 1", zero="1/2"),
    latex=r"\Phi",
    unicode="Φ",
    takes_power=True,
    definition="erfc(-x/sqrt(2))/2",
    domain="True",
    sign=Sign.POSITIVE,
    shape="Phi(x) < 1",
    facts={
        **increasing("Phi"),
        # The bounds of Birnbaum and Sampford: the normal hazard has a slope between 0 and 1, and is convex.
        "mills-ratio": Fact(
            then="x*Phi(-x) < phi(x) and phi(x)**2 < Phi(-x)**2 + x*Phi(-x)*phi(x)"
            " and 2*phi(x) < (x + sqrt(x**2 + 4))*Phi(-x) and (3*x + sqrt(x**2 + 8))*Phi(-x) < 4*phi(x)"
            " and Phi(-x)**2 < (phi(x) - x*Phi(-x))*(2*phi(x) - x*Phi(-x))",
            uses=[Use("erf(u)", {"x": f"{sign}sqrt(2)*u"}, normalised=True, last_resort=True) for sign in "+-"],
        ),
    },
    log_floats="log_ndtr",
    complement="Phi(-x)",
)

NORMAL_DENSITY = Function(
    "phi(x)",
    latex=r"\phi",
    unicode="φ",
    takes_power=True,
    definition="exp(-x**2/2)/sqrt(2*pi)",
    domain="True",
    sign=Sign.POSITIVE,
)

RECORDS = (ERF, ERFC, NORMAL_CDF, NORMAL_DENSITY)
