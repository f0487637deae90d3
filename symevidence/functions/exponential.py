"""exp, log and what they define. Their algebra, and how they grow, is in the kernel's normal form and series."""

from typing import Any

from flint import acb, arb

from .record import Fact, Function, Inverse, Mark, Sign, Trait, Use, increasing


def _logit(p: Any) -> Any:
    """An exact p keeps its digits near 1/2 and near 1."""
    excess = arb((2 * p - 1) / (1 - p))
    return excess.log1p() if abs(excess) < 0.5 else arb(p / (1 - p)).log()


EXP = Function(
    "exp(x)",
    Trait.INCREASING | Trait.LEVELS_OFF | Trait.RESERVED | Trait.STEADY,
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
    solved="log(x)",
    floats="exp",
    complement="-expm1(x)",
)

LOG = Function(
    "log(x)",
    Trait.INCREASING | Trait.RESERVED | Trait.STEADY,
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
    solved="exp(x)",
)

SQRT = Function(
    "sqrt(x)",
    Trait.ALGEBRAIC | Trait.RESERVED,
    words=["surd"],
    unicode=Mark(before="√"),
    definition="x**(1/2)",
    sign=Sign.OF_SIZE,
    solved="x**2",
    floats="sqrt",
)

EXPM1 = Function(
    "expm1(x)",
    Trait.LEVELS_OFF,
    definition="exp(x) - 1",
    sign=Sign.OF_ARGUMENT,
    shape="expm1(x) > -1",
    ball=arb.expm1,
    floats="expm1",
)

LOG1P = Function(
    "log1p(x)",
    definition="log(1 + x)",
    domain="x > -1",
    sign=Sign.OF_ARGUMENT,
    ball=arb.log1p,
    floats="log1p",
)

LOG2, LOG10 = (
    Function(
        f"log{base}(x)",
        latex=rf"\log_{{{base}}}",
        unicode=f"log{lowered}",
        definition=f"log(x)/log({base})",
        shape=f"iff(x > 1, log{base}(x) > 0) and iff(x == 1, log{base}(x) == 0)",
    )
    for base, lowered in ((2, "₂"), (10, "₁₀"))
)

EXPIT = Function(
    "expit(x)",
    Trait.INCREASING | Trait.LEVELS_OFF,
    arc=Inverse("logit(x)"),
    definition="1/(1 + exp(-x))",
    domain="True",
    sign=Sign.POSITIVE,
    shape="expit(x) < 1",
    facts=increasing("expit"),
    solved="logit(x)",
    log_floats=lambda lib, x: lib.minimum(x, 0) - lib.log1p(lib.exp(-abs(x))),
    complement="expit(-x)",
)

LOGIT = Function(
    "logit(p)",
    Trait.INCREASING | Trait.RATIONAL,
    arc=Inverse("expit(x)"),
    definition="log(p/(1 - p))",
    domain="0 < p < 1",
    shape="iff(2*p > 1, logit(p) > 0) and iff(2*p == 1, logit(p) == 0)",
    facts=increasing("logit", "0 < x < 1", "0 < y < 1"),
    ball=_logit,
    solved="expit(x)",
)

RECORDS = (EXP, LOG, SQRT, EXPM1, LOG1P, LOG2, LOG10, EXPIT, LOGIT)
