"""The circular functions and their inverses. The kernel's normal form takes quarter turns out of angles."""

from flint import acb, arb, arb_series

from .record import Edge, Fact, Function, Inverse, Reduction, Sign, Trait, Use, increasing

SIN = Function(
    "sin(x)",
    Trait.WAVE | Trait.ODD | Trait.RESERVED,
    arc=Inverse("asin(x)"),
    latex=r"\sin",
    derivatives={"x": "cos(x)"},
    shape="sin(x)*sin(x) + cos(x)*cos(x) == 1",
    facts={
        "sin-sum": Fact(then="sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)"),
        "sin-series": Fact(given=["z > 0"], then="Sum((-z)**x/factorial(2*x + 1), (x, 0, oo)) == sin(sqrt(z))/sqrt(z)"),
        "sin-zeros": Fact(then="iff(sin(pi*x) == 0, integer(x))"),
        "sin-sign": Fact(given=["integer(k)", "k*pi < x < (k + 1)*pi"], then="(-1)**k*sin(x) > 0"),
        "circle-values": Fact(
            then="sin(pi/6) == 1/2 and cos(pi/6) == sqrt(3)/2 and sin(pi/4) == sqrt(2)/2 and cos(pi/4) == sqrt(2)/2"
            " and sin(pi/3) == sqrt(3)/2 and cos(pi/3) == 1/2 and atan(1) == pi/4 and atan(sqrt(3)) == pi/3",
            uses=[Use("sin(x)", normalised=True), Use("cos(x)", normalised=True), Use("atan(x)")],
        ),
    },
    reductions=[
        *(Reduction(f"sin(pi/{n}) == sqrt({square})/2") for n, square in ((6, 1), (4, 2), (3, 3))),
        Reduction("sin(asin(x)) == x"),
        Reduction("sin(2*asin(x)) == 2*x*sqrt(1 - x**2)"),
        Reduction("sin(atan(x)) == x/sqrt(1 + x**2)"),
        Reduction("sin(2*atan(x)) == 2*x/(1 + x**2)"),
    ],
    ball=arb.sin,
    analytic=acb.sin,
    taylor=arb_series.sin,
    floats="sin",
)

COS = Function(
    "cos(x)",
    Trait.WAVE | Trait.RESERVED,
    arc=Inverse("acos(x)"),
    latex=r"\cos",
    derivatives={"x": "-sin(x)"},
    shape="-1 <= cos(x) <= 1",
    facts={
        "cos-sum": Fact(then="cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)"),
        "cos-series": Fact(given=["z > 0"], then="Sum((-z)**x/factorial(2*x), (x, 0, oo)) == cos(sqrt(z))"),
    },
    reductions=[
        *(Reduction(f"cos(pi/{n}) == sqrt({square})/2") for n, square in ((6, 3), (4, 2), (3, 1))),
        Reduction("cos(asin(x)) == sqrt(1 - x**2)"),
        Reduction("cos(2*asin(x)) == 1 - 2*x**2"),
        Reduction("cos(atan(x)) == 1/sqrt(1 + x**2)"),
        Reduction("cos(2*atan(x)) == (1 - x**2)/(1 + x**2)"),
    ],
    ball=arb.cos,
    analytic=acb.cos,
    taylor=arb_series.cos,
    floats="cos",
)

ATAN = Function(
    "atan(x)",
    Trait.INCREASING | Trait.ODD | Trait.LEVELS_OFF | Trait.RESERVED | Trait.STEADY,
    words=["arctan"],
    latex=r"\arctan",
    derivatives={"x": "(1 + x**2)**-1"},
    sign=Sign.OF_ARGUMENT,
    shape="-pi < 2*atan(x) < pi",
    facts={
        **increasing("atan"),
        "atan-reciprocal": Fact(
            given=["x > 0"],
            then="atan(x) + atan(1/x) == pi/2",
            uses=[Use("atan(x)", normalised=True), Use("atan(x)", {"x": "-x"}, normalised=True)],
        ),
        "atan-sum": Fact(given=["x*y < 1"], then="atan(x) + atan(y) == atan((x + y)/(1 - x*y))"),
        "atan-inverse": Fact(then="sin(atan(x)) == x/sqrt(1 + x**2) and cos(atan(x)) == 1/sqrt(1 + x**2)"),
        "atan-undoes": Fact(given=["-pi < 2*y < pi"], then="atan(tan(y)) == y"),
    },
    inverse="tan(x)",
    reductions=[Reduction(f"atan({x}) == pi/{n}") for x, n in (("1/sqrt(3)", 6), ("1", 4), ("sqrt(3)", 3))],
    ball=arb.atan,
    analytic=lambda x: x.atan() if x.real != 0 or abs(x.imag) < 1 else acb("nan"),
    taylor=arb_series.atan,
    when_large="pi/2 - atan(1/x)",
    floats="arctan",
)

TAN = Function("tan(x)", latex=r"\tan", definition="sin(x)/cos(x)", domain="cos(x) != 0", arc=Inverse("atan(x)"))

ASIN = Function(
    "asin(x)",
    Trait.INCREASING | Trait.ODD,
    words=["arcsin"],
    latex=r"\arcsin",
    domain="-1 <= x <= 1",
    smooth={"x": "-1 < x < 1"},
    derivatives={"x": "(1 - x**2)**(-1/2)"},
    sign=Sign.OF_ARGUMENT,
    shape="-pi <= 2*asin(x) <= pi",
    facts={
        **increasing("asin", "-1 <= x <= 1", "-1 <= y <= 1"),
        "asin-inverse": Fact(
            given=["-1 <= x <= 1"],
            then="sin(asin(x)) == x and cos(asin(x)) == sqrt(1 - x**2)",
        ),
        "asin-undoes": Fact(given=["-pi <= 2*y <= pi"], then="asin(sin(y)) == y"),
    },
    inverse="sin(x)",
    reductions=[Reduction(f"asin(sqrt({square})/2) == pi/{n}") for square, n in ((4, 2), (3, 3), (2, 4), (1, 6))],
    ball=arb.asin,
    analytic=lambda x: x.asin() if x.imag != 0 or abs(x.real) < 1 else acb("nan"),
    taylor=arb_series.asin,
    edges=[Edge("1", "pi/2 - 2*asin(sqrt((1 - x)/2))"), Edge("-1", "2*asin(sqrt((1 + x)/2)) - pi/2")],
    floats="arcsin",
)

ACOS = Function(
    "acos(x)",
    words=["arccos"],
    latex=r"\arccos",
    definition="pi/2 - asin(x)",
    shape="0 <= acos(x) <= pi",
    ball=arb.acos,
)

COT = Function("cot(x)", Trait.SHORTHAND, definition="cos(x)/sin(x)", arc=Inverse("atan(1/x)", is_disputed=True))
SEC = Function("sec(x)", Trait.SHORTHAND, definition="1/cos(x)", arc=Inverse("acos(1/x)", is_disputed=True))
CSC = Function(
    "csc(x)", Trait.SHORTHAND, words=["cosec"], definition="1/sin(x)", arc=Inverse("asin(1/x)", is_disputed=True)
)

RECORDS = (SIN, COS, ATAN, TAN, ASIN, ACOS, COT, SEC, CSC)
