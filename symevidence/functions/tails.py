"""The tails of the gamma and beta laws, as balls that keep their relative accuracy far out and for large shapes."""

from typing import Any

from flint import acb, arb, ctx

Ball = Any
_LARGE_SHAPE = 2000  # beyond it, Arb's hypergeometric series are slow near the mean


def _log1p_excess(w: Any) -> Any:
    """log(1 + w) - w. On a wide ball the subtraction would swamp it, so its series bounds it there."""
    if not (size := abs(w).upper()) < 0.9:
        return (1 + w).log(analytic=True) - w
    if w.rad() > size**2:
        error = size**3 / (3 * (1 - size))
        return -w * w / 2 + acb(arb(0, error), arb(0, error))
    return w.log1p() - w


def _by_quadrature(log_height: Ball, drift: int, factors: list[tuple[Ball, Ball]]) -> tuple[Ball, Ball]:
    """Both tails at a point, for a log-concave density that is exp(log_height) there.

    A step h multiplies the density by exp(drift*h) and by (1 + h/distance)**power for each factor.
    Past any point, the outer tail is at most density/|slope|.
    """
    slope: Any = drift + sum(power / distance for power, distance in factors)
    bend: Any = sum(power / distance**2 for power, distance in factors)
    way = 1 if slope.mid() < 0 else -1

    def log_density(h: Any) -> Any:
        return slope * h + sum(power * _log1p_excess(h / distance) for power, distance in factors)

    room = min((abs(distance).lower() for _, distance in factors if way * distance < 0), default=arb("inf"))
    width = reach = min((1 / (abs(slope) + bend.sqrt())).mid(), room / 2)
    for _ in range(ctx.prec):
        if log_density(acb(way * reach)).real < -0.7 * ctx.prec:
            break
        reach = min(2 * reach, ((reach + room) / 2).mid())
    tolerance = arb(2) ** (20 - ctx.prec)
    near = acb.integral(lambda h, _: log_density(h).exp(), 0, way * reach, rel_tol=tolerance, abs_tol=width * tolerance)
    far_slope = -way * (drift + sum(power / (distance + way * reach) for power, distance in factors))
    if not far_slope > 0:
        return arb("nan"), arb("nan")
    outer = (way * near.real + arb(0).union(log_density(acb(way * reach)).real.exp() / far_slope)) * log_height.exp()
    return (1 - outer, outer) if way > 0 else (outer, 1 - outer)


def scaled_beta_tail(x: Ball, rest: Ball, a: Ball, b: Ball, bits: int) -> Ball:
    """The beta(a, b) probability below x, over x**a. `rest` is 1 - x, which the caller may know better.

    Arb's own series is slow far out in a tail when a is large. There, for b < 1, the ratio is a Stieltjes
    function of x/rest, so its alternating series errs by less than the first term left out.
    """
    if a > 30 and b < 1 and a * rest > 0.8 * bits * x:
        term, total, odds, k = arb(1), arb(0), x / rest, 0
        while abs(term) > arb(2) ** -bits and (ratio := odds * (k + 1 - b) / (a + 1 + k)) < 1:
            term, total, k = -term * ratio, total + term, k + 1
        return (total + term.union(arb(0))) * rest ** (b - 1) * ((a + b).lgamma() - (a + 1).lgamma() - b.lgamma()).exp()
    if a > 30 and rest < 0.5 and a * rest < bits:
        with ctx.extraprec(2 * bits):
            near = (
                rest**b
                * x**a
                * rest.hypgeom_2f1(a + b, 1, b + 1)
                * ((a + b).lgamma() - a.lgamma() - (b + 1).lgamma()).exp()
            )
            return (1 - near) / x**a
    return x.beta_lower(a, b, regularized=1) / x**a


def gamma_tails(x: Ball, shape: Ball) -> tuple[Ball, Ball]:
    """The probabilities below and above x."""
    if not (shape > _LARGE_SHAPE and x > 0):
        return x.gamma_lower(shape, regularized=1), x.gamma_upper(shape, regularized=1)
    return _by_quadrature((shape - 1) * x.log() - x - shape.lgamma(), -1, [(shape - 1, x)])


def beta_tails(x: Ball, rest: Ball, a: Ball, b: Ball) -> tuple[Ball, Ball]:
    """The probabilities below and above x. `rest` is 1 - x, which the caller may know better."""
    if b > a:
        return beta_tails(rest, x, b, a)[::-1]
    if not (a > _LARGE_SHAPE and x > 0 and rest > 0):  # Arb is slow on the larger tail, which the other gives
        if x * b < rest * a:
            return (below := x.beta_lower(a, b, regularized=1)), 1 - below
        return 1 - (above := rest.beta_lower(b, a, regularized=1)), above
    if not b > 1:
        return (below := x**a if b == 1 else scaled_beta_tail(x, rest, a, b, ctx.prec // 3) * x**a), 1 - below
    log_height = (a - 1) * x.log() + (b - 1) * rest.log() + (a + b).lgamma() - a.lgamma() - b.lgamma()
    return _by_quadrature(log_height, 0, [(a - 1, x), (b - 1, -rest)])
