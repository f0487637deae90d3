"""A table of inputs and true values, for testing code in another language."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from ..kernel.balls import precision
from ..numeric.digits import as_mpf, as_text
from .inputs import Arguments, Inputs, Ranges
from .references import Reference, reference_for


def table(
    against: Any,
    *,
    given: Iterable[Any] = (),
    ranges: Ranges | None = None,
    full_range: bool = False,
    points: int | None = None,
    seed: int = 0,
) -> str:
    """CSV text: inputs, with 15 digits unless a range needs more, then `reference` and `log_reference`."""
    reference, ranges = reference_for(against, given), ranges or {}
    drawn = reference.required(ranges)
    copies = {name: source for name, source in reference.optional.items() if source and name not in drawn}
    inputs = Inputs(reference, drawn, ranges, full_range, seed)
    count, rows = points or reference.default_points // 2, dict[tuple[float, ...], list[Any]]()
    for point in inputs.draw(2 * count):
        if tuple((short := inputs.shortened(point)).values()) not in rows:  # in a very narrow range they coincide
            point = short
        if cells := _reference_cells(reference, point):
            rows[tuple(point.values())] = [*(point[source] for source in copies.values()), *cells]
        if len(rows) == count:
            break
    if not rows:
        raise InputError(f"{reference.id} could not be settled at any point; add hypotheses with --given.")
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [[*drawn, *copies, "reference", "log_reference"], *([*values, *cells] for values, cells in rows.items())]
    )
    return text.getvalue()


def _reference_cells(reference: Reference, point: Arguments) -> list[str] | None:
    """The value and its logarithm. Near 1 the logarithm needs more digits of the value, up to the reach of float64."""
    for digits in (12, 40, 340):
        if (truth := reference.truth(point, digits)) is None:
            return None
        value = as_text(as_mpf(truth), 17)
        if not truth > 0:
            return [value, "-Inf" if truth.is_zero() else "NA"]
        with precision(128):
            log = truth.log()
        if log.is_exact() or log.rel_accuracy_bits() >= 60:
            return [value, as_text(as_mpf(log), 17)]
    return [value, "0"]
