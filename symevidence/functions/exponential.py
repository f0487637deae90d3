"""exp, log and sqrt. Their algebra, and how they grow, is in the kernel's normal form and its series."""

from flint import acb, arb

from .record import Fact, Function, Mark, Sign, Trait, Use, increasing

EXP = Function(
    "exp(x)",
    Trait.INCREASING | Trait.LEVELS_OFF | Trait.RESERVED,
    latex=r"\exp",
    derivatives={"x": "exp(x)"},
    sign=Sign.POSITIVE,
    shape="iff(x > 0, exp(x) > 1) and iff(x == 0, exp(x) == 1)",
    facts={
        **increasing("exp"),
        "exp-series": Fact(then="Sum(z**x/factorial(x), (x, 0, oo)) == exp(z)"),
        "exp-tangent": Fact(
            then="exp(x) >= exp(y)*(1 + x - y) and (x == y or exp(x) > exp(y)*(1 + x - y))",
            uses=[Use("exp(x)", {"y": "0"}), Use("exp(x)", {"x": "-x", "y": "0"})],
        ),
    },
    ball=arb.exp,
    analytic=acb.exp,
)

LOG = Function(
    "log(x)",
    Trait.INCREASING | Trait.RESERVED,
    aliases=["ln"],
    latex=r"\log",
    domain="x > 0",
    derivatives={"x": "1/x"},
    shape="iff(x > 1, log(x) > 0) and iff(x == 1, log(x) == 0)",
    facts={
        **increasing("log", "x > 0", "y > 0"),
        "log-series": Fact(given=["-1 <= z < 1"], then="Sum(z**x/x, (x, 1, oo)) == -log(1 - z)"),
        "log-tangent": Fact(
            given=["x > 0"],
            then="log(x) <= x - 1 and (x == 1 or log(x) < x - 1)",
            uses=[Use("log(x)"), Use("log(x)", {"x": "1/x"})],
        ),
    },
    ball=arb.log,
    analytic=lambda x: x.log(analytic=True),
)

SQRT = Function(
    "sqrt(x)",
    Trait.ALGEBRAIC | Trait.RESERVED,
    unicode=Mark(before="√"),
    definition="x**(1/2)",
    sign=Sign.OF_SIZE,
)

RECORDS = (EXP, LOG, SQRT)
