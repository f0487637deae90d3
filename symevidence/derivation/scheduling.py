"""Sharing results out among workers, each under a time limit."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from threading import Thread

from .. import workers
from .report import Report
from .result import Result, declared, look_up, shipped


def stopped(heading: Report, place: tuple[str, int], died: workers.Died, timeout: float) -> Report:
    line = died.line_in(place[0]) or place[1]
    report = deepcopy(heading)
    report.problem = f"{place[0]}:{line}: " + (
        f"still running after {timeout:g} s, so it was stopped" if died.timed_out else str(died)
    )
    report.is_bad_input = not died.timed_out
    return report


def _by_id(id: str) -> Report:
    return look_up(id).cross_checked()


def reports_on(results: list[Result], timeout: float, jobs: int | None) -> Iterator[Report]:
    known = shipped() if results else {}

    def check(result: Result) -> Report:
        try:
            if known.get(result.id) is result:
                return workers.shared.call(timeout, _by_id, result.id)
            result.siblings = {other.id: other for other in declared if other.place[0] == result.place[0]}
            with workers.Pool() as pool:
                return pool.call(timeout, Result.cross_checked, result)
        except workers.Died as died:
            return stopped(result.heading, result.place, died, timeout)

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
