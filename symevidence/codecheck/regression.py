"""A test of the failures that a check found, in the language of the code, which runs as it is printed."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .foreign import language_of
from .grading import Trial
from .subject import Subject

_SMALLEST = "3e-308"  # below the normal range of float64, any tiny answer is right


def regression_test(target: Callable[..., Any] | str, subject: Subject, failures: list[Trial], log: bool) -> str:
    place = target.rpartition(":")[0] if isinstance(target, str) else ""
    write = {"r": _in_r, "c": _in_c}.get(language_of(place))
    cases = []
    for failure in failures:
        expected = float(failure.truth)
        scale = max(abs(expected), 1) if log or failure.truth.is_zero() else abs(expected)
        room = f"{failure.tolerance * scale:.1e}" if math.isfinite(expected) and scale > 1e-298 else _SMALLEST
        cases.append((*subject.call_for(failure.point), expected, room))
    return "\n".join(write(place, subject.label, cases) if write else _in_python(target, subject.label, cases))


Cases = list[tuple[list[float], dict[str, float], float, str]]


def _import(target: Callable[..., Any] | str, label: str) -> tuple[list[str], str]:
    """The lines that fetch the function, and its name after them. A lambda or a local one cannot be fetched."""
    if isinstance(target, str):
        place = target.rpartition(":")[0]
    else:
        place, label = getattr(target, "__module__", "__main__"), getattr(target, "__qualname__", label)
        if place == "__main__" or "<" in label:
            return [], name if (name := label.rpartition(".")[2]).isidentifier() else "function"
    first = label.partition(".")[0]
    if not place.endswith(".py"):
        return [f"from {place} import {first}"], label
    folder = f"sys.path.insert(0, {str(Path(place).parent)!r})"
    return ["import runpy", "import sys", "", folder, f"{first} = runpy.run_path({place!r})[{first!r}]"], label


def _in_python(target: Callable[..., Any] | str, label: str, cases: Cases) -> list[str]:
    fetch, name = _import(target, label)
    lines = [*fetch, *([""] * 2 if fetch else []), f"def test_{name.replace('.', '_')}_matches_reference():"]
    for args, keywords, expected, room in cases:
        call = f"{name}({', '.join([*map(repr, args), *(f'{key}={value!r}' for key, value in keywords.items())])})"
        if math.isfinite(expected):
            lines.append(f"    assert abs({call} - {expected!r}) <= {room}".replace("- -", "+ "))
        else:
            lines.append(f"    assert {call} == float('{expected}')")
    return lines


def _quoted(path: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", path) + '"'


def _in_r(place: str, name: str, cases: Cases) -> list[str]:
    lines = [f"source({_quoted(place)}, chdir = TRUE)"]
    for _, keywords, expected, room in cases:
        call = f"{name}({', '.join(f'{key} = {value!r}' for key, value in keywords.items())})"
        test = f"abs({call} - {expected!r}) <= {room}" if math.isfinite(expected) else f"{call} == {expected!r}"
        lines.append(f"stopifnot({re.sub(r'inf$', 'Inf', test).replace('- -', '+ ')})")
    return lines


def _in_c(place: str, name: str, cases: Cases) -> list[str]:
    lines = ["#include <assert.h>", "#include <math.h>", "#define main unused_main", f'#include "{place}"']
    lines += ["#undef main", "", "int main(void) {"]
    for _, keywords, expected, room in cases:
        call = f"{name}({', '.join(map(repr, keywords.values()))})"
        test = f"fabs({call} - {expected!r}) <= {room}" if math.isfinite(expected) else f"{call} == {expected!r}"
        lines.append(f"    assert({re.sub(r'inf$', 'INFINITY', test).replace('- -', '+ ')});")
    return [*lines, "    return 0;", "}"]
