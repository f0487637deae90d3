"""A result and its proofs as data, and back. What is read back is only a submission to the gate."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from ..kernel import smt
from ..kernel.calls import Table
from ..kernel.replay import EFFORTS, Malformed, Refused
from ..kernel.theorem import Theorem, recorded
from ..kernel.witnesses import Witness
from ..laws import LAWS
from ..syntax.members import Member
from ..syntax.notation import Definition
from ..syntax.substitution import Lambda
from ..syntax.terms import Term
from ..verdict import Verdict
from .families import Membership
from .gate import Gate, Submission
from .report import Block, Line, Report, Written

Kind = TypeVar("Kind")
_NOTES = ("depends_on", "cited", "digits")  # what the cache keeps of a report beside its mathematics


def written(report: Report, submission: Submission, step_theorems: Sequence[Theorem]) -> str:
    """The rows of the result come before those of its steps, which a proof file leaves out."""
    table = Table()
    parts = {
        "events": report.events,
        "symbols": report.symbols,
        "functions": report.functions,
        "definitions": [(definition.head, definition.shown) for definition in report.definitions],
        "given": [hypothesis.shown for hypothesis in report.given],
        "statement": submission.statement,
        "formula": report.closed_form and report.closed_form.shown,
        "family": report.family and submission.family,
        "example": submission.example,
        "witness": submission.witness,
        "proofs": submission.theorems,
    }
    record: dict[str, Any] = {"parts": {name: table.add(recorded(part)) for name, part in parts.items()}}
    if report.is_as_declared:
        steps = [
            (
                theorem,
                line.statement.shown,
                line.blocks,
                line.reason,
                line.continues,
                line.uses,
                line.points,
                line.rests_on,
            )
            for line, theorem in zip(report.steps, step_theorems, strict=True)
        ]
        record |= {"steps": table.add(recorded(steps))} | {name: getattr(report, name) for name in _NOTES}
    return json.dumps(record | {"rows": table.rows}, separators=(",", ":"))


def _one(kind: type[Kind], value: Any) -> Kind:
    if type(value) is not kind:
        raise Malformed("a part of a result is of the wrong kind")
    return value


def _several(kind: type[Kind], value: Any, count: int | None = None) -> list[Kind]:
    if count not in (None, len(_one(tuple, value))):
        raise Malformed("a part of a result is of the wrong length")
    return [_one(kind, part) for part in value]


def _statement(value: Any) -> Term:
    if not _one(Term, value).is_statement:
        raise Malformed("a number stands in place of a statement")
    return _one(Term, value)


def _witness(value: Any) -> Witness | None:
    if value is None:
        return None
    return {name: m if type(m) is Lambda else _one(Term, m) for name, m in _one(dict, value).items()}


def _membership(value: Any) -> Membership | None:
    if value is None:
        return None
    match value:
        case [[str() as family, dict() as parameters], *rest] if family in LAWS:
            if parameters.keys() == set(LAWS[family].keywords):
                member = Member(family, {keyword: _one(Term, term) for keyword, term in parameters.items()})
                return Membership(member, *_several(Term, tuple(rest), 3))
    raise Malformed("a family is not one of the named distributions")


def read(report: Report, parts: Any, values: list[Any]) -> Submission:
    """Fill in what the report displays. `parts` gives rows by name, and `values` is the replay of all the rows."""

    def part(name: str) -> Any:
        if type(row := _one(dict, parts).get(name)) is not int or not 0 <= row < len(values):
            raise Malformed(f"a result has no row for its {name}")
        return values[row]

    report.events, report.functions = _several(str, part("events")), _several(Term, part("functions"))
    report.symbols = {name: _one(str, latex) for name, latex in _one(dict, part("symbols")).items()}
    pairs = [_several(Term, pair, 2) for pair in _one(tuple, part("definitions"))]
    report.definitions = [Definition(head, shown, shown) for head, shown in pairs]  # `admitted` writes them out
    report.given = [Written(shown, shown) for shown in map(_statement, _one(tuple, part("given")))]
    if type(proofs := part("proofs")) is Refused:
        report.problem, proofs = proofs.reason, ()
    return Submission(
        _statement(part("statement")),
        _several(Theorem, proofs),
        None if part("formula") is None else _one(Term, part("formula")),
        _witness(part("example")),
        _witness(part("witness")),
        _membership(part("family")),
    )


def admitted(report: Report, submission: Submission) -> Gate:
    """Put what was read before the gate, which gives the report its verdict."""
    gate = Gate(report)
    report.definitions = list(gate.notation.definitions.values())
    report.given = [gate.written(hypothesis.shown) for hypothesis in report.given]
    with smt.without_clock(EFFORTS[-1]):
        gate.admit(submission)
    return gate


def restore(report: Report, record: dict[str, Any], values: list[Any]) -> Submission:
    """Complete a heading from a whole record. The gate must admit each step as well."""
    for name in _NOTES:
        setattr(report, name, _one(type(getattr(report, name)), record[name]))
    gate = admitted(report, submission := read(report, record["parts"], values))
    for theorem, shown, around, reason, continues, uses, points, rests_on in _one(tuple, values[record["steps"]]):
        blocks = tuple(Block(*block) for block in around)
        if (statement := gate.step(theorem, shown, blocks)) is None:
            raise Malformed("a step is not what was proved")
        line = Line(statement, reason, Verdict.PROVED, "", blocks, continues, uses, points=points)
        line.number, line.rests_on = len(report.steps), rests_on
        report.steps.append(line)
    return submission
