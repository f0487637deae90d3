"""The default Bayes factors that packages ship, BF10, by Arb's quadrature with rigorous error bounds.

Each integrand has one slow special function. Where Arb only needs a bound, it gets a simple one instead.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import acb, arb

from ..enclosure.constants import Ball
from ..functions.tails import scaled_beta_tail
from ..kernel.balls import PRECISIONS, Unsure, precision
from ..numeric.digits import bits_for, is_narrow
from ..numeric.inputs import Exact, exact_point
from ..syntax.terms import Term

SIDES = ("two-sided", "greater", "less")
_NAN = acb("nan")


def _at_most(bound: float) -> Any:
    return acb(arb(0, bound), arb(0, bound))


def _integral(f: Callable[[Any, bool], Any], low: Ball, high: Ball, size: Ball, bits: int) -> Ball:
    """`f` learns whether a bound will do: Arb is checking analyticity, or has passed a wide ball."""
    tolerance = arb(2) ** -bits
    return acb.integral(
        lambda z, analytic: f(z, analytic or z.rad() > tolerance**2 * 2**20),
        low,
        high,
        rel_tol=tolerance,
        abs_tol=(size * tolerance).mid(),
        eval_limit=100 * bits,
    ).real


def _length(value: Exact) -> int:
    """The bits that may be needed to tell it from an end of its range, beyond those of a float."""
    return (
        PRECISIONS[-1] if isinstance(value, Term) else value.denominator.bit_length() if type(value) is Fraction else 0
    )


def _certified(compute: Callable[[dict[str, Ball], int], Ball], point: Mapping[str, Exact], digits: int) -> Ball:
    digits -= 3  # with its guard bits, a narrow ball still has 16 digits for the usual 10
    for bits, spare in ((bits_for(digits) + 8, 0), (2 * bits_for(digits), max(map(_length, point.values())))):
        with precision(2 * bits + 40 + spare):
            if is_narrow(ball := compute({name: arb(x) for name, x in exact_point(point).items()}, bits), digits):
                return ball
    raise Unsure


def _one_side(side: str, effect: Ball, both: Callable[[], Ball], against: Callable[[], Ball]) -> Ball:
    """The one-sided values average to the two-sided one, so only the smaller needs its own integral."""
    if side == "two-sided" or effect == 0:
        return both()
    return against() if (effect > 0) == (side == "less") else 2 * both() - against()


def jzs(side: str, point: Mapping[str, Exact], digits: int) -> Ball:
    """The Cauchy prior is a normal prior with variance g, mixed over g; the integral is over log(size * g)."""

    def compute(x: dict[str, Ball], bits: int) -> Ball:
        n, t = x["n"], x["t"]
        size, df = (n * x["n2"] / (n + x["n2"]), n + x["n2"] - 2) if "n2" in x else (n, n - 1)
        spread, ratio, power = size * x["scale"] ** 2, t * t / df, (df + 1) / 2
        low, high = (
            (spread / (4 * bits)).log().mid(),
            (max(spread, t * t, arb(1), key=arb.mid).log() + 0.8 * bits).mid(),
        )

        def mixed(factor: Callable[[Any, bool], Any]) -> Ball:
            """`factor` is monotone in g, and at most 1."""

            def integrand(u: Any, roughly: bool) -> Any:
                if not abs(u.imag) < 1.5:  # so that g has a positive real part
                    return _NAN
                g = u.exp()
                return (
                    (spread / (2 * arb.pi() * g)).sqrt()
                    * (-spread / (2 * g)).exp()
                    / (1 + g).sqrt()
                    * factor(g, roughly)
                )

            guesses = (spread.log().mid(), (spread + t * t).log().mid())
            inner = _integral(
                integrand, low, high, max((integrand(acb(u), False).real for u in guesses), key=arb.mid), bits
            )
            left = (spread / (2 * low.exp())).sqrt().erfc() * factor(acb(low.exp()), True).abs_upper()
            return inner + arb(0).union(left + spread.sqrt() * (-high).exp())

        def against(g: Any, roughly: bool) -> Any:
            if roughly:  # Craig's formula for the Student tail bounds this by 1
                return _at_most(1)
            share = (g / (1 + g)).real * ratio / (1 + ratio)
            return acb(scaled_beta_tail(1 - share, share, power, arb(0.5), bits))

        def both() -> Ball:
            return (1 + ratio) ** power * mixed(lambda g, _: (-power * (ratio / (1 + g)).log1p()).exp())

        return _one_side(side, t, both, lambda: mixed(against))

    return _certified(compute, point, digits)


def _correction(z: Ball, n: Ball, bits: int) -> Ball:
    """2F1(1/2, 1/2; n - 1/2; z) on [0, 1]. For large n, Arb's transformations lose digits that the series keeps."""
    if not n > 60:
        return z.hypgeom_2f1(0.5, 0.5, n - 0.5)
    term, total, k = arb(1), arb(0), 0
    while term > arb(2) ** -(bits + 20):
        term, total, k = term * z * (k + 0.5) ** 2 / ((k + n - 0.5) * (k + 1)), total + term, k + 1
    return total + arb(0).union(term * (k + n) / (n - 2.5))  # each ratio is below (k + 1)/(k + n - 1/2)


def pearson(side: str, point: Mapping[str, Exact], digits: int) -> Ball:
    """With rho = tanh z, the integrand is a log-concave function times a factor between 1 and 1.2."""

    def compute(x: dict[str, Ball], bits: int) -> Ball:
        n, r = x["n"], abs(x["r"])
        centre = r.atanh()

        def log_shape(z: Any) -> Any:
            return -2.5 * z.cosh().log() - (n - 1.5) * (z - centre).cosh().log()

        def half_line(way: int) -> Ball:
            peak = centre.mid() if way > 0 else arb(0)
            height, ends = log_shape(peak), []

            def integrand(z: Any, roughly: bool) -> Any:
                place = (1 + z.tanh() * r) / 2
                if not abs(z.imag) < 0.7 or roughly and not abs(place) <= 1:
                    return _NAN
                factor = _at_most(1.2) if roughly else acb(_correction(place.real, n, bits))
                return (log_shape(z) - height).exp() * factor

            width = (1 / (n.sqrt() + n * r * (way < 0))).mid()
            for direction in (-1, 1):
                reach = width
                while way * (peak + direction * reach) > 0 and log_shape(peak + direction * reach) - height > -bits:
                    reach *= 2
                ends.append((peak + direction * reach).mid() if way * (peak + direction * reach) > 0 else arb(0))
            total = _integral(integrand, ends[0], ends[1], width, bits)
            for end in (end for end in ends if end != 0):  # past it, the shape falls at least as fast as it does there
                slope = 2.5 * end.tanh() + (n - 1.5) * (end - centre).tanh()
                total += arb(0).union(1.2 * (log_shape(end) - height).exp() / abs(slope))
            return total * (height + (n - 1.5) * centre.cosh().log()).exp() / _correction(arb(0.5), n, bits)

        if side == "two-sided":
            return (half_line(1) + half_line(-1)) / 2
        return half_line(1 if (x["r"] > 0) == (side == "greater") else -1)

    return _certified(compute, point, digits)
