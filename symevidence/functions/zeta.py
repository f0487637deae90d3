"""Riemann's zeta function."""

from typing import Any

from flint import acb, arb, arb_series, ctx

from .record import Edge, Fact, Function, Reduction, Trait, Use


def _zeta(s: Any) -> Any:
    """Beyond its pole it falls towards 1, so its values at the ends of a ball bound it."""
    if not s > 1:
        return s.zeta()
    if s > ctx.prec:
        return arb(ctx.prec).zeta().union(arb(1))
    return s.lower().zeta().union(s.upper().zeta())


ZETA = Function(
    "zeta(s)",
    Trait.LEVELS_OFF | Trait.STEADY | Trait.SWINGS_BELOW,
    latex=r"\zeta",
    unicode="ζ",
    takes_power=True,
    domain="s != 1",
    shape="implies(s > 1, zeta(s) > 1) and implies(0 <= s < 1, zeta(s) < 0)",
    facts={
        "zeta-series": Fact(given=["s > 1"], then="Sum(1/x**s, (x, 1, oo)) == zeta(s)"),
        "zeta-values": Fact(then="zeta(2) == pi**2/6 and zeta(4) == pi**4/90", uses=[Use("zeta(s)", normalised=True)]),
        "zeta-reflection": Fact(
            given=["defined(gamma(s))", "s != 1"], then="zeta(1 - s) == 2*(2*pi)**-s*cos(pi*s/2)*gamma(s)*zeta(s)"
        ),
        "zeta-decreasing": Fact(
            given=["s > 1", "t > 1"],
            then="iff(s < t, zeta(s) > zeta(t))",
            uses=[Use("zeta(s)", beside="zeta(t)")],
        ),
        "zeta-bounds": Fact(
            given=["s > 0", "s != 1"], then="1/2 < zeta(s) - 1/(s - 1) < 1", uses=[Use("zeta(s)", normalised=True)]
        ),
        "zeta-first-terms": Fact(
            given=["s > 1"],
            then="0 < zeta(s) - 1 - 2**-s - 3**(1 - s)/(s - 1) < 3**-s",
            uses=[Use("zeta(s)", normalised=True, last_resort=True)],
        ),
    },
    reductions=[
        Reduction(f"zeta({s}) == {value}")
        for s, value in {-3: "1/120", -2: 0, -1: "-1/12", 0: "-1/2", 6: "pi**6/945", 8: "pi**8/9450"}.items()
    ],
    ball=_zeta,
    analytic=lambda s: s.zeta() if s != 1 else acb("nan"),
    taylor=arb_series.zeta,
    edges=[Edge("1", "1/(s - 1) - digamma(1) + share*(s - 1)/10", "0 < s < 2")],
    when_large="1 + 2**-s + 3**-s + 4**-s + 5**-s*(5/(s - 1) + share)",
)

RECORDS = (ZETA,)
