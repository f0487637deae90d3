"""The three stages of an audit: `read` a document, have each draft `judged`, and have the steps `reconciled`."""

from collections.abc import Sequence

from ..documents.passages import Document, Mathematics
from .records import DEFINITION, UNREAD, Draft, Step

__all__ = ["DEFINITION", "UNREAD", "Draft", "Step", "judged", "read", "reconciled"]


def read(document: Document, given: Sequence[str] = ()) -> list[Draft]:
    displays = (p for p in document.passages if isinstance(p, Mathematics) and p.is_display)
    return [Draft(Step(p.file, p.line, p.label, p.source, p.tex, verdict=UNREAD)) for p in displays]


def judged(draft: Draft, seconds: float) -> Step:
    return draft.step


def reconciled(steps: Sequence[Step]) -> list[Step]:
    return list(steps)
