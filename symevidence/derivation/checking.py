"""Verifying results by id or from a user's file, each in a worker that can be stopped."""

import ast
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from threading import Thread
from types import ModuleType

from .. import workers
from ..errors import InputError, suggestion
from .report import Report
from .result import Result, catalogue, declared, located, look_up

RESULT_SECONDS = 30.0
Target = str | Path | Result


def select(pattern: str) -> list[Result]:
    """The result with this id, or those under this prefix."""
    known = catalogue()
    found = [result for id, result in known.items() if id == pattern or id.startswith(pattern.rstrip(".*") + ".")]
    if not found:
        prefixes = {id.partition(".")[0] for id in known}
        raise InputError(f"There is no result '{pattern}'.{suggestion(pattern, [*known, *prefixes])}")
    return found


def verify(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> list[Report]:
    """Check results: ids, prefixes, `.py` files or declared results. With no target, the whole catalogue."""
    return list(verifying(*targets, timeout=timeout, jobs=jobs))


def verifying(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> Iterator[Report]:
    """Like `verify`, but each report comes as soon as it is ready."""
    chosen: dict[Result | Path, None] = {}
    for target in targets or catalogue().values():
        if isinstance(target, Result):
            chosen[target] = None
        elif isinstance(target, Path) or target.lower().endswith(".py"):
            if not Path(target).is_file():
                raise InputError(f"There is no file '{target}'.")
            chosen[Path(target)] = None
        elif target.lower().endswith(".toml"):
            raise InputError(f"'{target}' is a model; give it to derive.")
        elif ".py:" in target.lower():
            raise InputError(f"A file is checked as a whole; give '{target.rpartition(':')[0]}'.")
        else:
            chosen |= dict.fromkeys(select(target))
    yield from _results([target for target in chosen if isinstance(target, Result)], timeout, jobs)
    for path in (target for target in chosen if isinstance(target, Path)):
        yield from _file(str(path), timeout)


def _stopped(heading: Report, place: tuple[str, int], died: workers.Died, timeout: float) -> Report:
    line = died.line_in(place[0]) or place[1]
    report = deepcopy(heading)
    report.problem = f"{place[0]}:{line}: " + (
        f"still running after {timeout:g} s, so it was stopped" if died.timed_out else str(died)
    )
    report.is_bad_input = not died.timed_out
    return report


def _by_id(id: str) -> Report:
    return look_up(id).cross_checked()


def _results(results: list[Result], timeout: float, jobs: int | None) -> Iterator[Report]:
    known = catalogue() if results else {}

    def check(result: Result) -> Report:
        try:
            if known.get(result.id) is result:
                return workers.shared.call(timeout, _by_id, result.id)
            result.siblings = {other.id: other for other in declared if other.place[0] == result.place[0]}
            with workers.Pool() as pool:
                return pool.call(timeout, Result.cross_checked, result)
        except workers.Died as died:
            return _stopped(result.heading, result.place, died, timeout)

    # Neighbours share what they rest on, so each job takes a run of them, then helps from the far end of another.
    jobs = min(jobs or workers.DEFAULT_JOBS, len(results))
    runs = [deque(results[len(results) * j // jobs : len(results) * (j + 1) // jobs]) for j in range(jobs)]
    reports = {result: Future[Report]() for result in results}

    def work(own: deque[Result]) -> None:
        with suppress(IndexError):
            while True:
                result = own.popleft() if own else max(runs, key=len).pop()
                try:
                    reports[result].set_result(check(result))
                except Exception as error:
                    reports[result].set_exception(error)

    for run in runs:
        Thread(target=work, args=(run,), daemon=True).start()
    try:
        yield from (report.result() for report in reports.values())
    finally:
        for run in runs:
            run.clear()


def _file(path: str, timeout: float) -> Iterator[Report]:
    skipped: tuple[int, ...] = ()
    with workers.Pool() as pool:
        while True:
            try:
                headings, problems = pool.call(timeout, _contents, path, skipped)
                break
            except workers.Died as died:
                yield _stopped(Report(Path(path).name, "The file itself"), (path, died.mark or 1), died, timeout)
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
                yield _stopped(heading, place, died, timeout)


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
