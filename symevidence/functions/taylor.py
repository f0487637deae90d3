"""Taylor series that Arb does not have."""

from collections.abc import Callable
from typing import Any

from flint import arb_series


def composed(z: Any, coefficient: Callable[[Any, int], Any]) -> Any:
    """f(z) for a power series z, from f's Taylor coefficient of each order at a ball."""
    total, step = z * 0, arb_series(z)
    step[0] = 0
    for order in reversed(range(z.prec)):
        total = total * step + coefficient(z[0], order)
    return total
