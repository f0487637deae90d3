"""What checking a result found. It is plain data: theorems stay in the process that made them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..display import Displayed
from ..syntax.notation import Definition
from ..syntax.printer import text
from ..syntax.substitution import Lambda
from ..syntax.sympy_bridge import to_sympy
from ..syntax.terms import Term
from ..verdict import Verdict, weakest


def witness_text(witness: Any) -> dict[str, str] | None:
    def spelled(value: Term | Lambda) -> str:
        if isinstance(value, Lambda):
            return f"{', '.join(value.parameters)} -> {text(value.body)}"
        return str(value.number) if value.op == "number" else text(value)

    return None if witness is None else {name: spelled(value) for name, value in witness.items()}


class Written(NamedTuple):
    """A term in its author's notation, and with the abbreviations written out."""

    shown: Term
    full: Term


class Block(NamedTuple):
    """Variables that are fixed, and conditions that are supposed, for some steps."""

    names: tuple[str, ...]
    conditions: tuple[Term, ...]
    number: int


@dataclass
class Line:
    """One step."""

    statement: Written  # `full` includes the conditions of the blocks around it
    reason: str
    verdict: Verdict
    place: str  # file and line
    blocks: tuple[Block, ...] = ()
    continues: bool = False  # its left side is the right side of the line before
    uses: str | None = None
    problem: str | None = None
    witness: dict[str, Term | Lambda] | None = None
    points: int = 0  # at how many mpmath agreed


@dataclass(repr=False)
class Report(Displayed):
    id: str
    title: str
    source: str = ""
    remark: str = ""
    topic: str = ""
    verdict: Verdict = Verdict.UNKNOWN
    declared: Verdict = Verdict.PROVED
    given: list[Written] = field(default_factory=list)
    statement: Written | None = None
    closed_form: Written | None = None
    integral: Written | None = None  # of a model's quantity that has no closed form
    family: tuple[str, dict[str, Term]] | None = None  # of a model's prior or posterior
    steps: list[Line] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    functions: list[Term] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    symbols: dict[str, str] = field(default_factory=dict)  # LaTeX for names
    depends_on: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    witness: dict[str, Term | Lambda] | None = None
    repairs: tuple[str, ...] = ()
    problem: str | None = None
    is_bad_input: bool = False
    digits: int = 0
    seconds: float = 0.0

    @property
    def formula(self) -> Any:
        """The closed form as a SymPy expression, or None."""
        return None if self.closed_form is None else to_sympy(self.closed_form.full)

    @property
    def stated_terms(self) -> list[Term]:
        return [written.shown for written in (*self.given, self.statement, self.integral) if written]

    @property
    def all_terms(self) -> list[Term]:
        conditions = (condition for step in self.steps for block in step.blocks for condition in block.conditions)
        return [*self.stated_terms, *(step.statement.shown for step in self.steps), *conditions]

    @property
    def points(self) -> int:
        return sum(step.points for step in self.steps)

    @property
    def family_text(self) -> str | None:
        return self.family and f"{self.family[0]}({', '.join(f'{k}={v!r}' for k, v in self.family[1].items())})"

    @property
    def is_as_declared(self) -> bool:
        return self.verdict == self.declared and all(step.verdict == "proved" for step in self.steps)

    @property
    def exit_status(self) -> int:
        if self.is_as_declared or self.is_bad_input:
            return 2 * self.is_bad_input
        return weakest([self.verdict, *(step.verdict for step in self.steps)]).exit_status or 1

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "source": self.source,
            "verdict": str(self.verdict),
            "declared": str(self.declared),
            "given": [text(hypothesis.full) for hypothesis in self.given],
            "statement": self.statement and text(self.statement.full),
            "formula": self.closed_form and text(self.closed_form.full),
            "steps": [
                {"statement": text(step.statement.full), "reason": step.reason, "verdict": str(step.verdict)}
                | (
                    {}
                    if step.problem is None
                    else {"place": step.place, "problem": step.problem, "witness": witness_text(step.witness)}
                )
                for step in self.steps
            ],
            "depends_on": self.depends_on,
            "cited": self.cited,
            "witness": witness_text(self.witness),
            "numeric_check": {"points": self.points, "digits": self.digits} if self.points else None,
            "integral": self.integral and text(self.integral.full),
            "family": self.family_text,
            "repairs": list(self.repairs),
            "remark": self.remark or None,
            "problem": self.problem,
            "seconds": round(self.seconds, 3),
        }
