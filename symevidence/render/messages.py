"""An audit as `file:line:` messages, which editors can follow."""

from collections.abc import Iterator
from typing import NamedTuple

from ..auditing.findings import FAILURES, Audit
from ..errors import counted
from ..papers.steps import DEFINITION, UNREAD, Step
from .terminal import harmless, witness_line

_LONGEST_QUOTE = 100


class Message(NamedTuple):
    place: str
    word: str  # a verdict, or "warning"
    text: str  # further lines are indented

    def __str__(self) -> str:
        return f"{self.place}: {self.word}: {self.text}"


def one_line(text: str) -> str:
    """The document's text cannot move the cursor, or start a line that looks like a message."""
    return harmless(" ".join(text.split()))


def _message(audit: Audit, file: str, line: int, word: str, text: str, *details: tuple[str, str]) -> Message:
    cell = audit.cells.get((file, line))
    lines = [f"(cell {cell}) " * bool(cell) + one_line(text)]
    lines += [f"    {label + ':':9}{one_line(detail)}" for label, detail in details if detail]
    return Message(harmless(f"{file}:{line}").replace("\n", r"\n"), word, "\n".join(lines))


def _about(audit: Audit, step: Step) -> Message:
    given, written = ", ".join(step.given), " ".join((step.tex or step.source).split())
    place = audit, step.file, step.line, str(step.verdict)
    if step.verdict in FAILURES:
        reading = [("read as", step.claim or ""), ("given", given), ("witness", witness_line(step.witness))]
        return _message(*place, written, *reading, ("because", step.reason))
    quote = written if len(written) <= _LONGEST_QUOTE else written[: _LONGEST_QUOTE - 3] + "..."
    if step.verdict == UNREAD or not step.claim:
        return _message(*place, quote, ("because", step.reason))
    return _message(*place, step.claim, ("given", given), remark(step))


def remark(step: Step) -> tuple[str, str]:
    """The reason, with its label. Every proof is checked by the kernel, so that goes without saying."""
    label = "note" if step.verdict in ("proved", DEFINITION) else "because"
    return label, step.reason.removeprefix("checked by the kernel").lstrip(";, ")


def messages(audit: Audit) -> Iterator[Message]:
    """One for each step that claims something. Problems and failures come last, where they stay in sight."""
    yield from (_about(audit, step) for step in audit.steps if step.verdict not in (*FAILURES, DEFINITION))
    yield from (_message(audit, file, line, "warning", text) for file, line, text in audit.problems)
    yield from (_about(audit, step) for step in audit.failures)


def coverage(audit: Audit) -> str:
    """How much was checked."""
    counts = audit.counts
    definitions = counts.pop(DEFINITION)
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    total = sum(counts.values())
    sentences = [f"{counted(total, 'step')} to check: {tally}." if total else "No step to check was found."]
    if definitions:
        sentences.append(f"Not checked: {counted(definitions, 'definition')}.")
    if audit.problems:
        sentences.append(f"{counted(len(audit.problems), 'warning')}.")
    return " ".join(sentences)


def summary(audit: Audit) -> str:
    reused = f"; {counted(audit.reused, 'answer')} from the cache" * bool(audit.reused)
    return f"{coverage(audit)} ({audit.seconds:.1f} s{reused})"


def described(audit: Audit) -> str:
    return "\n".join([*map(str, messages(audit)), "", summary(audit)]).lstrip()
