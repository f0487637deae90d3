"""Integrals to about 32 digits: the trapezoid rule on the real line, centred on the integrand's peak."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mpmath.ctx_mp import MPContext

mp = MPContext()  # a context of our own, so that mpmath's global precision is left alone
mp.dps = 42
Number = Any
Function = Callable[[Number], Number]
WIDE_BITS = 4000  # a node is added to an end at this precision, which keeps the distance between them
_NEGLIGIBLE_BITS = 114


class Unreliable(Exception):
    """mpmath cannot be trusted here, so the point says nothing."""


def _on_the_line(f: Function, a: Number, b: Number) -> Function:
    """The integrand after a change of variable that takes (a, b) to the whole line."""
    if mp.isinf(a) and mp.isinf(b):
        return f

    def g(u: Number) -> Number:
        if abs(u) > 30_000:
            raise Unreliable
        if mp.isinf(a) or mp.isinf(b):
            step = mp.exp(u)
            return step * f(mp.fadd(a, step, prec=WIDE_BITS) if mp.isinf(b) else mp.fsub(b, step, prec=WIDE_BITS))
        share = 1 / (1 + mp.exp(abs(u)))
        x = mp.fadd(a, (b - a) * share, prec=WIDE_BITS) if u < 0 else mp.fsub(b, (b - a) * share, prec=WIDE_BITS)
        return (b - a) * share * (1 - share) * f(x)

    return g


def _peak(g: Function) -> tuple[Number, Number]:
    """The centre and the width of the highest part, by Newton's method on the logarithm."""
    centre, width = mp.mpf(0.125), mp.mpf(1)
    for _ in range(30):
        heights = [abs(g(centre + width * side)) for side in (-0.5, 0, 0.5)]
        if not all(heights):
            break
        low, middle, high = map(mp.log, heights)
        bend = 2 * middle - low - high
        if bend < 1e-3:
            centre, width = centre + width * mp.sign(high - low), width * 2
            continue
        move, spread = (high - low) / (4 * bend) * width, width / (2 * mp.sqrt(bend))
        centre, width = centre + move, spread
        if abs(move) < spread / 2 or abs(bend - 0.25) < 1e-9:
            return centre, width
    return mp.mpf(0), mp.mpf(1)


def integral(f: Function, a: Number, b: Number) -> Number:
    """For a < b, and f analytic in between."""
    g = _on_the_line(f, a, b)
    try:
        centre, width = _peak(g)
    except Unreliable:
        centre, width = mp.mpf(0), mp.mpf(1)
    scale, total, size, previous, last_change = 4 * width, mp.mpf(0), mp.mpf(0), None, 1.0
    for level in range(8):
        values = []
        for side in (1, -1):
            j, quiet = int(level > 0 or side < 0), 0
            while quiet < 2:
                if j > 24 << level:
                    raise Unreliable
                cosh, sinh = _node(side * j, level)
                values.append(g(centre + scale * sinh) * cosh)
                size = size if level else size + abs(values[-1])
                quiet = quiet + 1 if mp.mag(values[-1]) <= mp.mag(size) - _NEGLIGIBLE_BITS and j > 2 << level else 0
                j += 2 if level else 1
        total += mp.fsum(values)
        estimate = mp.ldexp(total, -level)
        if not size:
            size = mp.fsum(values, absolute=True)
        if previous is not None and level > 1:
            change = float(abs(estimate - previous) / (size or 1))
            if change < 1e-33 or change < 1e-17 and change < last_change**1.7:  # the digits double with each level
                return estimate * scale / 2
            last_change = change
        previous = estimate
    raise Unreliable


@cache
def _node(j: int, level: int) -> tuple[Number, Number]:
    s = mp.ldexp(j, -level - 1)
    return mp.cosh(s), mp.sinh(s)
