"""One way to name results: an id or a prefix, FILE.py, FILE.py:ID, MODEL.toml:rb, or beta-binomial.rb."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..derivation.report import Report, ReportList, Reports
from ..derivation.result import Result, catalogue, shipped
from ..derivation.scheduling import reports_on
from ..derivation.user_files import reports_in
from ..errors import InputError, suggestion
from .engine import FOUNDATIONS, derive
from .joint import TITLES
from .loading import BUILT_IN_MODELS
from .model import Model

RESULT_SECONDS = 30.0
Target = str | Path | Result
_IN_A_FILE = re.compile(r"(.+?\.py):(.*)", re.IGNORECASE)


def _shipped_under(pattern: str) -> list[Result]:
    """The result with this id, or those under this prefix."""
    known = shipped()
    found = [result for id, result in known.items() if id == pattern or id.startswith(pattern.rstrip(".*") + ".")]
    if not found:
        prefixes = {id.partition(".")[0] for id in known}
        other_commands = " To check a paper, use audit; for a file of proofs, use recheck."
        advice = other_commands if os.path.isfile(pattern) else suggestion(pattern, [*known, *prefixes])
        raise InputError(f"There is no result '{pattern}'.{advice}")
    return found


def _existing(file: str | Path) -> str:
    if not os.path.isfile(file):
        raise InputError(f"There is no file '{file}'.")
    return str(Path(file))


def quantity_named(name: str) -> tuple[str, str] | None:
    """The model and the kind of quantity. The catalogue's own result comes before a built-in model's."""
    path, _, kind = name.rpartition(":")
    if path.lower().endswith(".toml") and kind not in (*TITLES, *FOUNDATIONS) or name.lower().endswith(".toml"):
        raise InputError(
            f"Say which of the model's quantities is meant, as in MODEL.toml:rb; the choices are {', '.join(TITLES)}. "
            "derive gives them all."
        )
    if path.lower().endswith(".toml"):
        return path, kind
    model, _, kind = name.rpartition(".")
    return (model, kind) if model in BUILT_IN_MODELS and kind in TITLES and name not in catalogue() else None


def result_in_file(name: str, timeout: float = RESULT_SECONDS) -> Report | None:
    if (found := _IN_A_FILE.fullmatch(name)) is None:
        return None
    path, id = found.groups()
    reports = {report.id: report for report in reports_in(_existing(path), timeout)}
    if id not in reports:
        raise InputError(f"'{path}' has no result '{id}'; it has {', '.join(reports)}.")
    return reports[id]


def verifying(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> Iterator[Report]:
    """Like `verify`, but each report comes as soon as it is ready."""
    results, files, singles = list[Result](), list[str](), list[str]()
    for target in targets or catalogue().values():
        if isinstance(target, Result):
            results.append(target)
        elif isinstance(target, Path) or target.lower().endswith(".py"):
            files.append(_existing(target))
        elif _IN_A_FILE.fullmatch(target) or quantity_named(target):
            singles.append(target)
        else:
            results += _shipped_under(target)
    yield from reports_on(list(dict.fromkeys(results)), timeout, jobs)
    for path in dict.fromkeys(files):
        yield from reports_in(path, timeout)
    for name in dict.fromkeys(singles):
        if (report := result_in_file(name, timeout)) is not None:
            yield report
        elif found := quantity_named(name):
            if found[1] not in (reports := derive(found[0])):
                raise InputError(f"The model has no result '{found[1]}'; it has {', '.join(reports)}.")
            yield reports[found[1]]


def verify(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> list[Report]:
    """Check results, by name or as declared. With no target, the whole catalogue."""
    return Reports(verifying(*targets, timeout=timeout, jobs=jobs))


def _names_model(name: str) -> bool:
    """Where a model's name is also a prefix in the catalogue, the catalogue's derivation is the fuller one."""
    if name in BUILT_IN_MODELS:
        return not any(id.startswith(f"{name}.") for id in catalogue())
    return name.lower().endswith(".toml")


def reports_of(*targets: Target | Model | Report) -> list[Report]:
    """Check whatever is not yet a report: ids, prefixes, derivation files, models and model files."""
    given: list[Report] = []
    results: list[Target] = []
    derived: list[Report] = []
    for target in targets:
        if isinstance(target, Report):
            given.append(target)
        elif isinstance(target, Model) or isinstance(target, str | Path) and _names_model(str(target)):
            derived += derive(target).values()
        else:
            results.append(target)
    reports: dict[str, Report] = {}
    for report in (*given, *(verify(*results) if results or not targets else ()), *derived):
        if report.is_bad_input:
            raise InputError(report.problem or report.id)
        if reports.setdefault(report.id, report) is not report:
            raise InputError(f"Two results have the id '{report.id}', so their labels would clash.")
    return ReportList(reports.values())
