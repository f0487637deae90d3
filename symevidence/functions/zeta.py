"""Riemann's zeta function, only where its series converges."""

from typing import Any

from flint import acb, arb, arb_series, ctx

from .record import Fact, Function, Sign, Trait, Use


def _zeta(s: Any) -> Any:
    """It falls towards 1, so its values at the ends of a ball bound it."""
    if s > ctx.prec:
        return arb(ctx.prec).zeta().union(arb(1))
    return s.lower().zeta().union(s.upper().zeta())


ZETA = Function(
    "zeta(s)",
    Trait.LEVELS_OFF,
    latex=r"\zeta",
    unicode="ζ",
    takes_power=True,
    domain="s > 1",
    sign=Sign.POSITIVE,
    shape="zeta(s) > 1",
    facts={
        "zeta-series": Fact(given=["s > 1"], then="Sum(1/x**s, (x, 1, oo)) == zeta(s)"),
        "zeta-values": Fact(then="zeta(2) == pi**2/6 and zeta(4) == pi**4/90", uses=[Use("zeta(s)")]),
    },
    ball=_zeta,
    analytic=lambda s: s.zeta() if s.real > 1 else acb("nan"),
    taylor=arb_series.zeta,
    when_large="1 + 2**-s*(1 + 2*share/(s - 1))",
)

RECORDS = (ZETA,)
