"""What an audit found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ..display import InNotebook, writers
from ..documents.passages import Problem
from ..papers.steps import DEFINITION, UNREAD, Step

FAILURES = ("refuted", "undefined")
VERDICTS = ("proved", *FAILURES, "supported", "unknown", "vacuous", UNREAD, DEFINITION)


@dataclass(frozen=True, repr=False)
class Audit(InNotebook):
    files: list[str]
    steps: list[Step]  # in reading order
    problems: list[Problem]  # with the documents themselves, such as a missing file
    cells: dict[tuple[str, int], int] = field(default_factory=dict)  # the cell of each line of a notebook
    checked: int = 0  # how many steps went to the prover in this run
    reused: int = 0  # and how many had their answer in the cache
    seconds: float = 0.0

    def __repr__(self) -> str:
        return writers["audit"](self)

    @property
    def failures(self) -> list[Step]:
        return [step for step in self.steps if step.verdict in FAILURES]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(str(step.verdict) for step in self.steps)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    @property
    def exit_status(self) -> int:
        return 1 if self.failures else 0

    def to_json(self) -> dict[str, Any]:
        def placed(entry: dict[str, Any]) -> dict[str, Any]:
            cell = self.cells.get((entry["file"], entry["line"]))
            return entry | {"cell": cell} if cell else entry

        run = {"checked": self.checked, "reused": self.reused, "seconds": round(self.seconds, 3)}
        return {
            "steps": [placed(step.to_json()) for step in self.steps],
            "problems": [placed(problem._asdict()) for problem in self.problems],
            "summary": self.counts | run,
        }
