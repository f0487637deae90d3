"""Reading documents, and judging their steps in parallel."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from .. import workers
from ..derivation.claims import refuse_bad_timeout
from ..documents.finding import passages
from ..documents.folder import real
from ..documents.passages import Document, Mathematics
from ..errors import InputError
from ..papers import steps as reader
from ..papers.steps import UNREAD, Draft, Step
from . import answers
from .findings import Audit

STEP_SECONDS = 4.0
_CRASHED = "the process ended with status"

Progress = Callable[[int, int], None]


def audit(
    *files: str | Path,
    given: str | Sequence[str] = (),
    timeout: float = STEP_SECONDS,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Check each step of the mathematics in LaTeX, Markdown or notebook files.

    `given` holds throughout, and `timeout` is for one step. `progress` is told how many steps are done, of how many.
    """
    start = time.perf_counter()
    if not files or not all(isinstance(file, str | Path) for file in files):
        raise InputError("Name each file to audit, as in audit('paper.tex', 'appendix.tex').")
    refuse_bad_timeout(timeout)
    if jobs is not None and jobs < 1:
        raise InputError("The number of jobs must be at least 1.")
    documents, hypotheses = _documents(files), [given] if isinstance(given, str) else list(given)
    drafts = [_drafts(document, hypotheses) for document in documents]
    asked = [draft for some in drafts for draft in some if draft.questions]
    distinct, repeats = {draft.key: draft for draft in asked}, Counter(draft.key for draft in asked)
    known = {key: step for key, draft in distinct.items() if (step := answers.recalled(draft, timeout))}
    reused = sum(repeats[key] for key in known)
    known |= _judge([draft for key, draft in distinct.items() if key not in known], timeout, jobs, progress)
    steps = [
        step
        for some in drafts
        for step in reader.reconciled([answers.moved(known[d.key], d) if d.questions else d.step for d in some])
    ]
    return Audit(
        [document.file for document in documents],
        steps,
        list(dict.fromkeys(problem for document in documents for problem in document.problems)),
        {(document.file, line): cell for document in documents for line, cell in document.cells.items()},
        len(asked) - reused,
        reused,
        time.perf_counter() - start,
    )


def _documents(files: Iterable[str | Path]) -> list[Document]:
    """A file that another includes is read there alone, where it has its macros and its context."""
    documents: dict[Path, Document] = {}
    included: set[Path] = set()
    for file in files:
        if (path := real(file)) not in documents and path not in included:
            documents[path] = passages(file, files)
            included |= documents[path].included
    return [document for path, document in documents.items() if path not in included]


def _crash(what: str, error: Exception) -> str:
    return f"{what} crashed ({type(error).__name__}: {error})"


def _drafts(document: Document, given: list[str]) -> list[Draft]:
    try:
        return reader.read(document, given)
    except InputError:
        raise
    except Exception as error:  # the other documents are still audited
        reason = _crash("the reading of this document", error)
        shown = (p for p in document.passages if isinstance(p, Mathematics) and p.is_display)
        return [Draft(Step(p.file, p.line, p.label, p.source, p.tex, verdict=UNREAD, reason=reason)) for p in shown]


def _judge(drafts: Sequence[Draft], seconds: float, jobs: int | None, progress: Progress | None) -> dict[str, Step]:
    def judged(draft: Draft) -> tuple[Step, bool]:
        """The step, and whether another run would find the same."""
        try:
            step = reader.judged(draft, seconds)
        except Exception as error:  # one step never stops the rest
            reason = _crash("the check of this step", error)
            return replace(draft.step, verdict="unknown", witness=None, reason=reason), False
        return step, _CRASHED not in step.reason

    known: dict[str, Step] = {}
    if progress and drafts:
        progress(0, len(drafts))
    # Answers are kept here and not in the threads, where an interruption would look like a step's own failure.
    for draft, (step, is_lasting) in zip(drafts, workers.shared.map(judged, drafts, jobs), strict=True):
        known[draft.key] = step
        if is_lasting:
            answers.keep(draft, seconds, step)
        if progress:
            progress(len(known), len(drafts))
    return known
