"""The error function."""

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

RECORDS = (ERF,)
