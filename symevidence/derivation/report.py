"""What checking a result found. It is plain data: theorems stay in the process that made them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from ..display import Displayed, InNotebook
from ..syntax.names import DRAWN, SEQUENCE
from ..syntax.notation import Definition
from ..syntax.printer import numeral, text
from ..syntax.sequences import is_element
from ..syntax.substitution import Lambda
from ..syntax.sympy_bridge import to_sympy
from ..syntax.terms import TRUE, Term, all_of, branches, conjuncts, make, variable
from ..verdict import Verdict, weakest
from .joint_tables import joint_table


def equations_of(witness: Mapping[str, Term | Lambda]) -> Iterator[tuple[Term, Term]]:
    """Each name or call with its value. A sequence that is given by a table comes element by element."""
    table = joint_table({name: f for name, f in witness.items() if name.endswith(DRAWN) and isinstance(f, Lambda)})
    yield from table
    for key, value in witness.items():
        if (name := key.removesuffix(DRAWN)) != key and table:
            continue
        if isinstance(value, Term):
            yield variable(name), value
        elif name.endswith(SEQUENCE) and (cells := _cells(value)):
            yield from ((make("call", *place, name=name), number) for place, number in cells)
        else:
            yield make("call", *map(variable, value.parameters), name=name), value.body


def _cells(table: Lambda) -> list[tuple[list[Term], Term]]:
    rows = list(branches(table.body))[:-1] if table.body.op == "Piecewise" else []
    is_table = all(not value.free and all(c.op == "==" for c in conjuncts(case)) for value, case in rows)
    return [([c.args[1] for c in conjuncts(case)], value) for value, case in rows if is_table]


def witness_text(witness: Mapping[str, Term | Lambda] | None) -> dict[str, str] | None:
    def entry(left: Term, value: Term) -> tuple[str, str]:
        if left.op == "call" and not is_element(left):
            return left.name, f"{', '.join(map(text, left.args))} -> {text(value)}"
        return text(left), numeral(value.number) if value.op == "number" else text(value)

    return None if witness is None else dict(entry(*equation) for equation in equations_of(witness))


def quantified(statement: Term, names: Iterable[str], conditions: Iterable[Term]) -> Term:
    condition = all_of(*conditions)
    statement = statement if condition is TRUE else make("when", condition, statement)
    for name in reversed(list(names)):
        statement = make("forall", statement, name=name)
    return statement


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
    number: int = 0
    rests_on: tuple[int, ...] = ()  # the numbers of the lines that its author pointed to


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
    guards: list[Term] = field(default_factory=list)  # conditions within the statement, which the formula needs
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
    is_evidence: bool = False  # its formula measures evidence, for above 1 and against below
    has_working: bool = False  # its steps include lines that the author did not write
    answer: dict[str, Any] | None = None  # of `prove`, if it explains a claim
    is_bad_input: bool = False
    is_withdrawn: bool = False  # the second opinion rejects it, or what it rests on
    digits: int = 0
    seconds: float = 0.0
    record: str | None = None  # its proofs, as JSON

    def __bool__(self) -> bool:
        return bool(self.verdict)

    @property
    def formula(self) -> Any:
        """The closed form as a SymPy expression, or None."""
        return None if self.closed_form is None else to_sympy(self.closed_form.full)

    @property
    def cause(self) -> str | None:
        """The problem without its file and line."""
        return self.problem and re.sub(r"^.*?:\d+: ", "", self.problem)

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


class ReportList(InNotebook, list[Report]):
    pass


class Reports(ReportList):
    def __bool__(self) -> NoReturn:
        raise TypeError("reports are not a bool; compare their verdicts, as in all(r.verdict == 'proved' for r in ...)")
