"""The hyperbolic functions and their inverses, all defined by exp and log."""

from flint import arb

from .record import Fact, Function, Inverse, Sign, Trait, increasing

_RISES_THROUGH_ZERO = Trait.INCREASING | Trait.ODD

SINH = Function(
    "sinh(x)",
    _RISES_THROUGH_ZERO | Trait.STEADY,
    arc=Inverse("asinh(x)"),
    latex=r"\sinh",
    definition="(exp(x) - exp(-x))/2",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    facts={
        **increasing("sinh"),
        "sinh-product": Fact(given=["z != 0"], then="Product(1 + z**2/x**2, (x, 1, oo)) == sinh(pi*z)/(pi*z)"),
    },
    ball=arb.sinh,
    floats="sinh",
    solved="asinh(x)",
)

ACOSH = Function("acosh(x)", Trait.SHORTHAND, words=["arcosh", "arccosh"], definition="log(x + sqrt(x**2 - 1))")

COSH = Function(
    "cosh(x)",
    Trait.STEADY,
    arc=Inverse(ACOSH.definition),
    latex=r"\cosh",
    definition="(exp(x) + exp(-x))/2",
    domain="True",
    sign=Sign.POSITIVE,
    shape="cosh(x) >= 1",
    ball=arb.cosh,
)

TANH = Function(
    "tanh(x)",
    _RISES_THROUGH_ZERO | Trait.LEVELS_OFF | Trait.STEADY,
    arc=Inverse("atanh(x)"),
    latex=r"\tanh",
    definition="(exp(2*x) - 1)/(exp(2*x) + 1)",
    domain="True",
    sign=Sign.OF_ARGUMENT,
    shape="-1 < tanh(x) < 1",
    facts={
        **increasing("tanh"),
        "tanh-poles": Fact(
            given=["z > 0"], then="Sum(1/(x**2 + z), (x, 1, oo)) == (pi*sqrt(z)/tanh(pi*sqrt(z)) - 1)/(2*z)"
        ),
    },
    ball=arb.tanh,
    floats="tanh",
    solved="atanh(x)",
)

ASINH = Function(
    "asinh(x)",
    _RISES_THROUGH_ZERO | Trait.STEADY,
    words=["arsinh", "arcsinh"],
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
    words=["artanh", "arctanh"],
    definition="log((1 + x)/(1 - x))/2",
    domain="-1 < x < 1",
    sign=Sign.OF_ARGUMENT,
    facts=increasing("atanh", "-1 < x < 1", "-1 < y < 1"),
    ball=arb.atanh,
    floats="arctanh",
    solved="tanh(x)",
)

COTH = Function("coth(x)", Trait.SHORTHAND, definition="cosh(x)/sinh(x)")
SECH = Function("sech(x)", Trait.SHORTHAND, definition="1/cosh(x)")
CSCH = Function("csch(x)", Trait.SHORTHAND, definition="1/sinh(x)")

RECORDS = (SINH, COSH, TANH, ASINH, ATANH, ACOSH, COTH, SECH, CSCH)
