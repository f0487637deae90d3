"""The hyperbolic functions and their inverses, all defined by exp and log."""

from flint import arb

from .record import Function, Sign, Trait, increasing

_RISES_THROUGH_ZERO = Trait.INCREASING | Trait.ODD

SINH = Function(
    "sinh(x)",
    _RISES_THROUGH_ZERO,
    latex=r"\sinh",
    definition="(exp(x) - exp(-x))/2",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    facts=increasing("sinh"),
    ball=arb.sinh,
    floats="sinh",
    solved="asinh(x)",
)

COSH = Function(
    "cosh(x)",
    latex=r"\cosh",
    definition="(exp(x) + exp(-x))/2",
    domain="True",
    sign=Sign.POSITIVE,
    shape="cosh(x) >= 1",
    ball=arb.cosh,
)

TANH = Function(
    "tanh(x)",
    _RISES_THROUGH_ZERO | Trait.LEVELS_OFF,
    latex=r"\tanh",
    definition="(exp(2*x) - 1)/(exp(2*x) + 1)",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    shape="-1 < tanh(x) < 1",
    facts=increasing("tanh"),
    ball=arb.tanh,
    floats="tanh",
    solved="atanh(x)",
)

ASINH = Function(
    "asinh(x)",
    _RISES_THROUGH_ZERO,
    definition="log(x + sqrt(x**2 + 1))",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    facts=increasing("asinh"),
    ball=arb.asinh,
    floats="arcsinh",
    solved="sinh(x)",
)

ATANH = Function(
    "atanh(x)",
    _RISES_THROUGH_ZERO,
    definition="log((1 + x)/(1 - x))/2",
    domain="-1 < x < 1",
    sign=Sign.OF_ARGUMENT,
    facts=increasing("atanh", "-1 < x < 1", "-1 < y < 1"),
    ball=arb.atanh,
    floats="arctanh",
    solved="tanh(x)",
)

RECORDS = (SINH, COSH, TANH, ASINH, ATANH)
