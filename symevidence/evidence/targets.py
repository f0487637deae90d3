"""One way to name results: an id or a prefix, FILE.py, FILE.py:ID, MODEL.toml:rb, or beta-binomial.rb."""

from collections.abc import Iterator
from pathlib import Path

from ..derivation import checking
from ..derivation.checking import RESULT_SECONDS, Target
from ..derivation.report import Report, Reports
from ..derivation.result import catalogue
from ..errors import InputError
from .engine import FOUNDATIONS, derive
from .joint import TITLES
from .loading import BUILT_IN_MODELS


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
    path, _, id = name.partition(".py:") if ".py:" in name else ("", "", "")
    if not path:
        return None
    reports = {report.id: report for report in checking.verifying(Path(f"{path}.py"), timeout=timeout)}
    if id not in reports:
        raise InputError(f"'{path}.py' has no result '{id}'; it has {', '.join(reports)}.")
    return reports[id]


def verifying(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> Iterator[Report]:
    """Like `verify`, but each report comes as soon as it is ready."""
    singles = [t for t in targets if isinstance(t, str) and (".py:" in t or quantity_named(t))]
    if (others := [target for target in targets if target not in singles]) or not targets:
        yield from checking.verifying(*others, timeout=timeout, jobs=jobs)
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
