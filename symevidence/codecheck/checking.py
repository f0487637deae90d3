"""Checking code against a reference."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .. import workers
from ..errors import InputError
from .findings import Check, summed_up
from .grading import Grader
from .inputs import Inputs, Ranges
from .references import reference_for
from .results import check_file
from .search import DEFAULT_SECONDS, Search
from .subject import Subject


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
    """Test a function, 'FILE.py:FUNCTION', 'MODULE:FUNCTION' or a results file against a reference."""
    if not callable(target) and (Path(target).is_file() or ":" not in str(target)) and not str(target).endswith(".py"):
        return check_file(Path(target), Grader(reference_for(against, given), rtol, log), names or {})
    with workers.Pool() as pool, ThreadPoolExecutor(1) as beside:
        importing = beside.submit(Subject, target if callable(target) else str(target), names or {}, pool)
        reference, subject, ranges = reference_for(against, given), importing.result(), ranges or {}
        taken = subject.bind(reference.names, reference.required(ranges))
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
        search = Search(subject, Grader(reference, rtol, log), inputs)
        search.run(points or reference.default_points, math.inf if points else DEFAULT_SECONDS)
        result = summed_up(subject.label, search.grader, search.trials, search.skipped, search.shrunk)
        result.regression_test = _regression_test(subject, result) if result.failures else None
        return result


def _regression_test(subject: Subject, result: Check) -> str:
    name = subject.label if all(part.isidentifier() for part in subject.label.split(".")) else "function"
    lines = [f"def test_{name.replace('.', '_')}_matches_reference():"]
    for failure in result.failures:
        args, keywords = subject.call_for(failure.point)
        call = ", ".join([*map(repr, args), *(f"{key}={value!r}" for key, value in keywords.items())])
        expected = repr(value) if math.isfinite(value := float(failure.truth)) else f"float('{value}')"
        lines.append(f"    assert {name}({call}) == pytest.approx({expected}, rel={result.rtol:g}, abs=3e-308)")
    return "\n".join(lines)


def assert_matches(function: Callable[..., Any] | str, against: Any, **options: Any) -> None:
    """For pytest: `check`, raising AssertionError with the report unless it passes."""
    __tracebackhide__ = True
    if not (result := check(function, against, **options)).passed:
        raise AssertionError(f"\n{result!r}")
