"""Linear equations over the rational numbers."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq_mat

from ...kernel.balls import exact, fraction


def weights(rows: Sequence[Sequence[Fraction]]) -> dict[int, Fraction] | None:
    """Of the columns that add up to the last, by position. The earliest columns are preferred."""
    last = len(rows[0]) - 1
    reduced, rank = fmpq_mat([list(map(exact, row)) for row in rows]).rref()
    pivots = {next(j for j in range(i, last + 1) if reduced[i, j]): fraction(reduced[i, last]) for i in range(rank)}
    return None if last in pivots else {j: weight for j, weight in pivots.items() if weight}
