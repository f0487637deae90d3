"""Which results to verify: by id, by prefix, as declared, or from a user's file."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError, suggestion
from .report import Report
from .result import Result, catalogue, shipped
from .scheduling import reports_on
from .user_files import reports_in

RESULT_SECONDS = 30.0
Target = str | Path | Result


def select(pattern: str) -> list[Result]:
    """The result with this id, or those under this prefix."""
    known = shipped()
    found = [result for id, result in known.items() if id == pattern or id.startswith(pattern.rstrip(".*") + ".")]
    if not found:
        prefixes = {id.partition(".")[0] for id in known}
        is_a_paper = pattern.lower().endswith((".tex", ".md", ".rmd", ".qmd", ".rnw", ".ipynb"))
        advice = " To check a paper, use audit." if is_a_paper else suggestion(pattern, [*known, *prefixes])
        raise InputError(f"There is no result '{pattern}'.{advice}")
    return found


def verifying(*targets: Target, timeout: float = RESULT_SECONDS, jobs: int | None = None) -> Iterator[Report]:
    """Each report, as soon as it is ready. With no target, the whole catalogue."""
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
    yield from reports_on([target for target in chosen if isinstance(target, Result)], timeout, jobs)
    for path in (target for target in chosen if isinstance(target, Path)):
        yield from reports_in(str(path), timeout)
