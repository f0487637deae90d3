"""The error function, and the standard normal distribution."""

from flint import acb, arb, arb_series

from .record import Function, Sign, Trait, increasing

ERF = Function(
    "erf(x)",
    Trait.INCREASING | Trait.ODD | Trait.LEVELS_OFF | Trait.RESERVED,
    derivatives={"x": "2*exp(-x**2)/pi**(1/2)"},
    sign=Sign.OF_ARGUMENT,
    shape="-1 < erf(x) < 1",
    facts=increasing("erf"),
    ball=arb.erf,
    analytic=acb.erf,
    taylor=arb_series.erf,
    when_large="1 - exp(-x**2)*(1 - share/(2*x**2))/(x*sqrt(pi))",
    at_infinity=("1 - exp(-x**2)*(1/x - 1/(2*x**3) + 3/(4*x**5))/sqrt(pi)", "exp(-x**2)/x**6"),
)

ERFC = Function(
    "erfc(x)",
    Trait.LEVELS_OFF,
    definition="1 - erf(x)",
    sign=Sign.POSITIVE,
    shape="erfc(x) < 2",
    ball=arb.erfc,
    analytic=acb.erfc,
)

NORMAL_CDF = Function(
    "Phi(x)",
    Trait.INCREASING | Trait.LEVELS_OFF,
    latex=r"\Phi",
    unicode="Φ",
    takes_power=True,
    definition="erfc(-x/sqrt(2))/2",
    domain="True",
    sign=Sign.POSITIVE,
    shape="Phi(x) < 1",
    facts=increasing("Phi"),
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
