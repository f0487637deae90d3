"""Checking code against a reference."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .. import workers
from ..errors import InputError
from .conversions import conversions
from .findings import Check, summed_up
from .foreign import language_of
from .grading import Grader
from .inputs import Inputs, Ranges
from .references import reference_for
from .regression import regression_test
from .results import check_file
from .search import DEFAULT_SECONDS, Search, lengths_in
from .subject import Subject

_LONGEST_SUM = 10**6  # code that adds the terms one by one is right, and must not be taken to hang


def check(
    target: Callable[..., Any] | str | Path,
    against: Any,
    *,
    given: Iterable[Any] = (),
    names: Mapping[str, str] | None = None,
    ranges: Ranges | None = None,
    full_range: bool = False,
    log: bool = False,
    rtol: float = 1e-9,
    points: int | None = None,
    seed: int = 0,
) -> Check:
    """Test a function, 'FILE:FUNCTION' in Python, R or C, 'MODULE:FUNCTION' or a results file against a reference."""
    place = target if callable(target) else str(target)
    is_file = isinstance(place, str) and (Path(place).is_file() or ":" not in place)
    if is_file and not str(place).lower().endswith(".py") and language_of(str(place)) == "python":
        return check_file(Path(str(place)), Grader(reference_for(against, given), rtol, log), names or {})
    with workers.Pool() as pool, ThreadPoolExecutor(1) as beside:
        importing = beside.submit(Subject, place, names or {}, pool)
        reference, subject, ranges = reference_for(against, given), importing.result(), ranges or {}
        reference.ranges |= dict.fromkeys(lengths_in(reference.written), (-_LONGEST_SUM, _LONGEST_SUM))
        taken = subject.bind(reference.names, reference.required(ranges), conversions(names or {}, reference))
        fixed = [name for name, ends in ranges.items() if not isinstance(ends, list | tuple) and ends != "any"]
        if missing := [name for name in reference.required() if name not in (*taken, *fixed)]:
            advice = (
                f"Add it, map a name with --map YOURS={missing[0]}, "
                f"or say which value it assumes with --range {missing[0]}=VALUE."
            )
            raise InputError(
                f"{subject.label} has no parameter for {', '.join(missing)}, which {reference.id} needs. {advice}"
            )
        inputs = Inputs(
            reference, [name for name in reference.names if name in (*taken, *fixed)], ranges, full_range, seed
        )
        search = Search(subject, Grader(reference, rtol, log), inputs, math.inf if points else DEFAULT_SECONDS)
        search.run(points or reference.default_points)
        result = summed_up(subject.label, search.grader, search.trials, search.skipped, search.shrunk)
        if result.failures:
            result.regression_test = regression_test(place, subject, result.failures, log)
        return result


def assert_matches(function: Callable[..., Any] | str, against: Any, **options: Any) -> None:
    """For pytest: `check`, raising AssertionError with the report unless it passes."""
    __tracebackhide__ = True
    if not (result := check(function, against, **options)).passed:
        raise AssertionError(f"\n{result!r}")
