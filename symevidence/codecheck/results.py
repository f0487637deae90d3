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
from .grading import Grader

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
        if not all(map(math.isfinite, point.values())):
            raise InputError(f"'{path}', row {row}: the inputs lie outside float64.")
        if (hypothesis := domain.violated(point)) is not None:
            raise InputError(f"'{path}', row {row}: the inputs break the hypothesis {hypothesis!r}.")
        if (truth := grader.truth(point)) is not None:
            got = math.nan if answer in MISSING else float(answer)
            trials.append(grader.graded(point, got, truth))
    result = summed_up(path.name, grader, trials, len(rows) - len(trials))
    result.hints += found.notes()
    return result
