"""Reports as plain text for the terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..derivation.report import Block, Line, Report, witness_text
from ..syntax.notation import Definition, used_definitions
from ..syntax.terms import RELATIONS, Term, conjuncts, make, subterms
from .declarations import with_implications
from .spelling import cleaned
from .unicode import pretty, symbol, words

if TYPE_CHECKING:
    from ..derivation.claims import Outcome
    from ..derivation.proof_files import Established


def harmless(text: str) -> str:
    """Users' text cannot move the cursor or change colours."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: ascii(found[0])[1:-1], text)


def one_word(text: str) -> str:
    """A label from a file cannot start a new line, or be padded so that it wraps like one."""
    return re.sub(r"\s", lambda found: f"\\u{ord(found[0]):04x}", text)


def witness_line(witness: Mapping[str, object] | None) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (witness or {}).items())


def _definitions(definitions: list[Definition]) -> Iterator[str]:
    for position, d in enumerate(definitions):
        yield f"{'' if position else 'where':7}{pretty(d.as_statement)}"


def hypotheses(given: Iterable[Term], definitions: Iterable[Definition] = ()) -> Iterator[str]:
    parts = (part for h in given for part in (conjuncts(h) if "~" in h.ops else [h]))
    for position, hypothesis in enumerate(with_implications(parts, definitions)):
        yield f"{'' if position else 'Given':7}{pretty(hypothesis)}"


def outcome(result: Outcome) -> str:
    """What `prove` returns, at a prompt."""
    where = f"at {witness_line(result.witness)}: " if result.witness else ""
    lines = [*hypotheses(result.stated[1:]), *(f"{'Claim':7}{pretty(claim)}" for claim in result.stated[:1])]
    return harmless("\n".join([f"{result.verdict}: {where}{result.reason}", *lines]))


def failure(step: Line) -> Iterator[str]:
    """The place, the two sides, and the witness or the open obligation."""
    yield f"{step.place}: this step is {step.verdict}" + (f" ({step.reason})" if step.reason else "")
    shown = step.statement.shown
    if shown.op in RELATIONS:
        yield from (f"  left:     {shown.args[0]!r}", f"  relation: {shown.op}", f"  right:    {shown.args[1]!r}")
    else:
        yield f"  claim:    {shown!r}"
    yield f"  because:  {step.problem}"
    if step.witness:
        yield f"  witness:  {witness_line(witness_text(step.witness))}"


def _troubles(report: Report) -> Iterator[str]:
    yield from (line for step in report.steps if step.problem for line in failure(step))
    if report.problem:
        yield report.problem + (": it is" if report.integral else "")
    if report.integral:
        yield f"  {pretty(report.integral.shown)}"
    if report.witness:
        yield f"witness: {witness_line(witness_text(report.witness))}"
    if report.repairs:
        yield f"false as printed in the copy consulted; repaired by {', '.join(report.repairs)}"
    if report.cited:
        yield f"cites: {', '.join(report.cited)}"


def _main_part(report: Report) -> Term:
    """The part of the statement that gives the formula: a value alone would not say what it is the value of."""
    assert report.statement and report.closed_form
    statement, value = cleaned(report.statement.shown), cleaned(report.closed_form.shown)
    giving = (part for part in conjuncts(statement) if value in subterms(part, under_binders=True))
    return statement if report.guards else next((p for p in giving if p.op == "==" or p.op not in RELATIONS), statement)


def summary(report: Report, defined: set[Definition]) -> Iterator[str]:
    """What `verify` prints under a result's line. It leaves out what is already `defined`, and adds to that."""
    shown: list[Term] = [report.integral.shown] if report.integral else []
    if report.closed_form and report.statement:
        first = conjuncts(report.statement.shown)[0]
        is_equation = first.op == "==" and first.args[1] is report.closed_form.shown
        formula = next(
            (d.as_statement for d in report.definitions if d.head is report.closed_form.shown),
            report.closed_form.shown,
        )
        is_named = formula is not report.closed_form.shown
        line = first if is_equation else formula if is_named and not report.guards else _main_part(report)
        shown.append(line.args[1] if line.op == "==" else line)
        yield pretty(line)
    elif report.verdict == "proved" and report.statement and report.statement.shown.op in RELATIONS:
        shown.append(line := report.statement.shown)
        shown[-1] = line.args[1] if line.op == "==" else line
        yield pretty(line)
    if report.family:
        yield f"that is, {report.family_text}"
    yield from _troubles(report)
    definitions = [d for d in used_definitions(report.definitions, shown) if d not in defined]
    defined.update(definitions)
    yield from _definitions(definitions)


def established(result: Established) -> Iterator[tuple[str, str]]:
    """What `recheck` prints under a result's line, with a label for each line. It is in the claim syntax."""
    entries: dict[str, Sequence[str | None]] = {
        "events": [", ".join(result.events)],
        "for any": [", ".join(result.functions)],
        "given": result.shown.get("given", []),
        "then" if result.verdict == "proved" else "claim": result.shown.get("statement", []),
        "formula": result.shown.get("formula", []),
        "family": [result.family],
        "where": result.definitions,
        "fails at": [witness_line(result.witness)],
        "cites": [", ".join(result.cited)],
        "problem": [result.problem],
    }
    for label, lines in entries.items():
        for position, line in enumerate(filter(None, lines)):
            yield "" if position else label, " ".join(line.split())


def _opening(block: Block) -> str:
    conditions = " and ".join(map(pretty, block.conditions))
    return (
        f"Take any {', '.join(map(symbol, block.names))}{' with ' * bool(conditions)}{conditions}:"
        if block.names
        else f"Suppose {conditions}:"
    )


def in_full(report: Report) -> str:
    return harmless("\n".join(_in_full(report)).rstrip())


def _in_full(report: Report) -> Iterator[str]:
    yield f"{report.id}: {report.verdict}"
    if report.title:
        yield words(report.title) + (f" [{report.source}]" if report.source else "")
    if report.remark:
        yield words(report.remark)
    yield ""
    yield from hypotheses((h.shown for h in report.given), report.definitions)
    if report.statement:
        yield f"{'Then' if report.verdict == 'proved' else 'Claim':7}{pretty(report.statement.shown)}"
    yield from _definitions(used_definitions(report.definitions, report.all_terms))
    if report.steps:
        yield "\nSteps"
    before: tuple[Block, ...] = ()
    for number, step in enumerate(report.steps, 1):
        yield from (
            "    " * (depth + 1) + _opening(block)
            for depth, block in enumerate(step.blocks)
            if before[: depth + 1] != step.blocks[: depth + 1]
        )
        shown, indent, before = step.statement.shown, "    " * len(step.blocks), step.blocks
        line = pretty(shown.with_args((make("variable", name="…"), shown.args[1])) if step.continues else shown)
        reason = "; ".join(
            filter(
                None,
                (step.uses and f"by {step.uses}", step.reason, "" if step.verdict == "proved" else str(step.verdict)),
            )
        )
        yield f"{number:>2}. {indent}{line}"
        if reason:
            yield f"    {indent}    ({words(reason)})"
    yield ""
    yield from _troubles(report)
    if report.depends_on:
        yield f"uses: {', '.join(report.depends_on)}"
    if report.points:
        yield f"mpmath agreed with the steps at {report.points} points in all, to {report.digits} digits"
