"""Probabilities of intervals under the named distributions, as balls that keep their relative accuracy in the tails."""

from collections.abc import Callable
from typing import Any

from flint import acb, arb, ctx

from ..kernel.balls import Unsure
from .digits import Ball

_LARGE_SHAPE = 2000  # beyond it, Arb's hypergeometric series are slow near the mean


def _by_quadrature(
    log_density: Callable[[Any], Any],
    slope: Callable[[Ball], Ball],
    x: Ball,
    spread: Ball,
    ends: tuple[Ball, Ball],
) -> tuple[Ball, Ball]:
    """Both tails of a log-concave density. Past any point, the outer tail is at most density/|slope|."""
    way = 1 if slope(x).mid() < 0 else -1
    end, reach = (
        ends[way > 0],
        min((spread * (3 * ctx.prec) ** 0.5).mid(), (2 * ctx.prec / (abs(slope(x)) + 1 / spread)).mid()),
    )
    far = (x + way * reach).mid()
    far = far if way * (end - far) > 0 else (end + (x - end) / 2 ** (ctx.prec // 8)).mid()
    if not way * slope(far) < 0:
        raise Unsure
    height = log_density(acb(x.mid())).real
    near = (
        way
        * acb.integral(
            lambda z, _: (log_density(z) - height).exp(), x, far, abs_tol=reach * arb(2) ** -ctx.prec
        ).real
    )
    outer = (
        near + arb(0).union((log_density(acb(far)).real - height).exp() / abs(slope(far)))
    ) * height.exp()
    return (1 - outer, outer) if way > 0 else (outer, 1 - outer)


def _gamma(x: Ball, shape: Ball) -> tuple[Ball, Ball]:
    if not shape > _LARGE_SHAPE:
        return x.gamma_lower(shape, regularized=1), x.gamma_upper(shape, regularized=1)
    mode, constant = shape - 1, shape.lgamma()
    return _by_quadrature(
        lambda z: mode * z.log(analytic=True) - z - constant,
        lambda z: mode / z - 1,
        x,
        shape.sqrt(),
        (arb(0), arb("inf")),
    )


def _beta(x: Ball, rest: Ball, a: Ball, b: Ball) -> tuple[Ball, Ball]:
    """`rest` is 1 - x, which the caller may know better."""
    if not (a > _LARGE_SHAPE and b > _LARGE_SHAPE):
        return x.beta_lower(a, b, regularized=1), rest.beta_lower(b, a, regularized=1)
    constant = a.lgamma() + b.lgamma() - (a + b).lgamma()

    def log_density(z: Any) -> Any:
        return (a - 1) * z.log(analytic=True) + (b - 1) * (1 - z).log(analytic=True) - constant

    return _by_quadrature(
        log_density,
        lambda z: (a - 1) / z - (b - 1) / (1 - z),
        x,
        (a * b / (a + b) ** 3).sqrt(),
        (arb(0), arb(1)),
    )


def _tails(family: str, x: Ball, p: dict[str, Ball]) -> tuple[Ball, Ball]:
    """The probabilities below and above a point inside the support."""
    match family:
        case "Normal":
            z = (x - p["mean"]) / (2 * p["variance"]).sqrt()
            return (-z).erfc() / 2, z.erfc() / 2
        case "StudentT":
            t, half = (x - p["location"]) / p["scale"], arb(0.5)
            if abs(t) < 1:
                middle = (
                    t
                    * (((p["df"] + 1) / 2).lgamma() - (p["df"] / 2).lgamma()).exp()
                    / (p["df"] * arb.pi()).sqrt()
                )
                middle *= (-t * t / p["df"]).hypgeom_2f1(half, (p["df"] + 1) / 2, 3 * half)
                return half + middle, half - middle
            outer = (p["df"] / (p["df"] + t * t)).beta_lower(p["df"] / 2, half, regularized=1) / 2
            return (1 - outer, outer) if t > 0 else (outer, 1 - outer) if t < 0 else (arb("nan"), arb("nan"))
        case "Gamma":
            return _gamma(x * p["rate"], p["shape"])
        case "InverseGamma":
            return _gamma(p["scale"] / x, p["shape"])[::-1]
        case "Beta":
            return _beta(x, 1 - x, p["a"], p["b"])
        case "Pareto":
            power = p["shape"] * (p["minimum"] / x).log()
            return -power.expm1(), power.exp()
    return (x - p["lower"]) / (p["upper"] - p["lower"]), (p["upper"] - x) / (p["upper"] - p["lower"])


def probability(family: str, parameters: dict[str, Ball], low: Ball | None, high: Ball | None) -> Ball:
    """Of an interval; None stands for that end of the support."""
    below_low, above_low = (arb(0), arb(1)) if low is None else _tails(family, low, parameters)
    below_high, above_high = (arb(1), arb(0)) if high is None else _tails(family, high, parameters)
    options = [ball for ball in (below_high - below_low, above_low - above_high) if ball.is_finite()]
    if not options:
        raise Unsure
    return min(options, key=lambda ball: ball.rad())
