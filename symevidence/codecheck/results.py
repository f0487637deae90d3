"""Checking a file of results from code in another language."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError
from ..tables.cells import MISSING
from ..tables.columns import Column
from ..tables.table import open_table
from .findings import Check, summed_up
from .grading import Grader, Trial
from .inputs import rounded

_ANY_SIZE = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SPECIAL_VALUES = {"inf": math.inf, "+inf": math.inf, "-inf": -math.inf, "infinity": math.inf, "-infinity": -math.inf}


def check_file(path: Path, grader: Grader, names: Mapping[str, str]) -> Check:
    reference, headings = grader.reference, {ours: theirs for theirs, ours in names.items()}
    with open_table(path, [headings.get("value", "value")]) as found:
        present = [
            name for name in reference.names if name not in reference.optional or found.has(headings.get(name, name))
        ]
        columns = [Column(found, headings.get(name, name)) for name in present]
        words = {word: word for word in (*MISSING, *_SPECIAL_VALUES)}
        columns.append(Column(found, headings.get("value", "value"), words, _ANY_SIZE))
        rows = [(row[0], [column.read(row) for column in columns]) for row in found.rows()]
        for column in columns:
            column.confirm_marks()
    domain, trials = reference.restricted_to(present), []
    for row, (*cells, answer) in rows:
        point = {
            name: int(x) if (x := float(cell)).is_integer() and abs(x) < 2**53 else x
            for name, cell in zip(present, cells, strict=True)
        }
        if not all(map(math.isfinite, point.values())) or (hypothesis := domain.violated(point)) is not None:
            cause = (
                f"break the hypothesis {hypothesis!r}"
                if all(map(math.isfinite, point.values()))
                else "lie outside float64"
            )
            raise InputError(f"'{path}', row {row}: the inputs {cause}.")
        if (truth := grader.truth(point)) is not None:
            got = math.nan if answer in MISSING else float(answer)
            trial = grader.graded(point, got, truth)
            trials.append(grader.graded(point, got, truth, _slack(grader, trial)) if trial.kind else trial)
    result = summed_up(path.name, grader, trials, len(rows) - len(trials))
    result.hints += found.notes()
    return result


def _slack(grader: Grader, trial: Trial) -> float:
    """How far the truth moves when each number that may have been rounded to 15 digits is nudged that much."""
    slack = 1e-14
    for name, value in trial.point.items():
        if not isinstance(value, int) and value == rounded(value, 15):
            step = max(10.0 ** (math.floor(math.log10(abs(value))) - 14) / 2, math.ulp(value))
            nudged = [grader.truth(trial.point | {name: value + way * step}) for way in (1, -1)]
            slack += 1.5 * max(
                (grader.error(float(truth), trial.truth) for truth in nudged if truth is not None), default=0.0
            )
    return slack if math.isfinite(slack) else 0.0
