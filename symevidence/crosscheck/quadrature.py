"""Integrals to about 32 digits: the trapezoid rule on the real line, centred on the integrand's peak."""

from collections.abc import Callable
from typing import Any

from mpmath.ctx_mp import MPContext

mp = MPContext()  # a context of our own, so that mpmath's global precision is left alone
mp.dps = 42
Number = Any
Function = Callable[[Number], Number]
_NEGLIGIBLE = mp.mpf(10) ** -35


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
            return step * f(mp.fadd(a, step, exact=True) if mp.isinf(b) else mp.fsub(b, step, exact=True))
        share = 1 / (1 + mp.exp(abs(u)))  # exact sums keep the distance to the nearer end
        x = mp.fadd(a, (b - a) * share, exact=True) if u < 0 else mp.fsub(b, (b - a) * share, exact=True)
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
    step, total, size, previous, last_change = mp.mpf(0.5), mp.mpf(0), mp.mpf(0), None, mp.mpf(1)
    for level in range(8):
        for side in (1, -1):
            j, quiet = int(level > 0 or side < 0), 0
            while quiet < 2:
                if j * step > 12:
                    raise Unreliable
                cosh, sinh = _node(side * j * step)
                value = g(centre + 3 * width * sinh) * cosh
                total, size = total + value, size + abs(value)
                quiet = quiet + 1 if abs(value) <= _NEGLIGIBLE * size and j * step > 1 else 0
                j += 2 if level else 1
        estimate = 3 * width * step * total
        if previous is not None and level > 1:
            change = abs(estimate - previous) / (3 * width * step * size or 1)
            if change < 1e-33 or change < 1e-18 and change < last_change**1.7:  # the digits double with each level
                return estimate
            last_change = change
        previous, step = estimate, step / 2
    raise Unreliable


_nodes: dict[Number, tuple[Number, Number]] = {}


def _node(s: Number) -> tuple[Number, Number]:
    if s not in _nodes:
        _nodes[s] = mp.cosh(s), mp.sinh(s)
    return _nodes[s]
