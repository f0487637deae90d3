"""Running a user's file of derivations in a worker of its own, so that no fault in it hides the other results."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

from .. import workers
from .report import Report
from .result import Result, catalogue, declared, located
from .scheduling import stopped


def reports_in(path: str, timeout: float) -> Iterator[Report]:
    skipped: tuple[int, ...] = ()
    with workers.Pool() as pool:
        while True:
            try:
                headings, problems = pool.call(timeout, _contents, path, skipped)
                break
            except workers.Died as died:
                yield stopped(Report(Path(path).name, "The file itself"), (path, died.mark or 1), died, timeout)
                if died.mark is None:
                    return
                skipped += (died.mark,)
        if not problems and not headings and not skipped:
            problems = [f"{path}: it declares no result; put @result(...) before a function"]
        for problem in problems:
            yield Report(Path(path).name, "The file itself", problem=problem, is_bad_input=True)
        for position, (heading, place) in enumerate(headings):
            try:
                yield pool.call(timeout, _in_file, path, skipped, position)
            except workers.Died as died:
                yield stopped(heading, place, died, timeout)


@cache
def _loaded(path: str, skipped: tuple[int, ...]) -> tuple[list[Result], list[str]]:
    """Run a file one top-level statement at a time, so that one that fails does not hide the others."""
    try:
        statements = ast.parse(Path(path).read_bytes(), path).body
    except (SyntaxError, ValueError, OSError) as error:
        return [], [
            f"{path}:{getattr(error, 'lineno', None) or 1}: {type(error).__name__}: {getattr(error, 'msg', error)}"
        ]
    module, problems, taken = ModuleType("derivation_file"), [], catalogue()
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(Path(path).resolve().parent))
    for statement in statements:
        if statement.lineno not in skipped:
            workers.mark(statement.lineno)
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), vars(module))
            except (Exception, SystemExit) as error:
                problems.append(located(error, path, statement.lineno))
    results: dict[str, Result] = {}
    for result in declared:
        if result.place[0] != path or result is taken.get(result.id):
            continue
        earlier = results.get(result.id) or taken.get(result.id)
        if earlier and (earlier.place[0] == path or not Path(earlier.place[0]).samefile(path)):
            where = f"on line {earlier.place[1]}" if result.id in results else "in the catalogue"
            problems.append(f"{path}:{result.place[1]}: the id '{result.id}' is already declared {where}")
        else:
            results[result.id], result.siblings = result, results
    return list(results.values()), problems


def _contents(path: str, skipped: tuple[int, ...]) -> tuple[list[tuple[Report, tuple[str, int]]], list[str]]:
    results, problems = _loaded(path, skipped)
    return [(result.heading, result.place) for result in results], problems


def _in_file(path: str, skipped: tuple[int, ...], position: int) -> Report:
    return _loaded(path, skipped)[0][position].cross_checked()
