"""Reports, evaluations and checks as plain text for the terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..derivation.report import Block, Line, Report, witness_text
from ..syntax.notation import Definition, used_definitions
from ..syntax.terms import RELATIONS, Term, make
from .unicode import pretty, symbol, words

Table = tuple[str, list[tuple[str, str]], list[str]]  # a heading, named values and notes


def harmless(text: str) -> str:
    """Users' text cannot move the cursor or change colours."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: ascii(found[0])[1:-1], text)


def witness_line(witness: dict[str, str] | None) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (witness or {}).items())


def _definitions(definitions: list[Definition]) -> Iterator[str]:
    for position, d in enumerate(definitions):
        yield f"{'' if position else 'where':7}{pretty(make('iff' if d.shown.is_statement else '==', d.head, d.shown))}"


def failure(step: Line) -> Iterator[str]:
    """The place, the two sides, and the witness or the open obligation."""
    yield f"{step.place}: this step is {step.verdict}" + f" ({step.reason})" * bool(step.reason)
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


def summary(report: Report, defined: set[Definition]) -> Iterator[str]:
    """What `verify` prints under a result's line. It leaves out what is already `defined`, and adds to that."""
    shown: list[Term] = [report.integral.shown] if report.integral else []
    if report.closed_form and report.statement:
        statement = report.statement.shown.args[0] if report.statement.shown.op == "and" else report.statement.shown
        formula = next(
            (make("==", d.head, d.shown) for d in report.definitions if d.head is report.closed_form.shown),
            report.closed_form.shown,
        )
        is_equation = statement.op == "==" and statement.args[1] is report.closed_form.shown
        shown.append(statement.args[1] if is_equation else formula.args[1] if formula.is_statement else formula)
        yield pretty(statement if is_equation else formula)
    if report.family:
        yield f"that is, {report.family_text}"
    yield from _troubles(report)
    definitions = [d for d in used_definitions(report.definitions, shown) if d not in defined]
    defined.update(definitions)
    yield from _definitions(definitions)


def _opening(block: Block) -> str:
    conditions = " and ".join(map(pretty, block.conditions))
    return (
        f"Take any {', '.join(map(symbol, block.names))}{' with ' * bool(conditions)}{conditions}:"
        if block.names
        else f"Suppose {conditions}:"
    )


def in_full(report: Report) -> Iterator[str]:
    yield f"{report.id}: {report.verdict}"
    yield words(report.title) + f" [{report.source}]" * bool(report.source)
    yield from [words(report.remark)] * bool(report.remark)
    yield ""
    yield from (f"{'' if position else 'Given':7}{pretty(h.shown)}" for position, h in enumerate(report.given))
    if report.statement:
        yield f"{'Then' if report.verdict == 'proved' else 'Claim':7}{pretty(report.statement.shown)}"
    terms = [
        w.shown for w in (*report.given, report.statement, report.integral, *(s.statement for s in report.steps)) if w
    ]
    yield from _definitions(used_definitions(report.definitions, terms))
    yield from ["", "Steps"] * bool(report.steps)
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
            filter(None, (step.uses and f"by {step.uses}", step.reason, str(step.verdict) * (step.verdict != "proved")))
        )
        yield f"{number:>2}. {indent}{line}"
        yield from [f"    {indent}    ({words(reason)})"] * bool(reason)
    yield ""
    yield from _troubles(report)
    if report.depends_on:
        yield f"uses: {', '.join(report.depends_on)}"
    if points := sum(step.points for step in report.steps):
        yield f"mpmath agreed with the steps at {points} points in all, to {report.digits} digits"


def _evaluation(result: Any) -> Table:
    def intervals(name: str) -> str:
        return " ∪ ".join(f"({low}, {high})" for low, high in result.text(name)) or "empty"

    direction = {
        "for": "Evidence in favour of",
        "against": "Evidence against",
        "neither": "No evidence for or against",
        None: "Undetermined evidence on",
    }
    labels = {
        "rb": "relative belief ratio RB",
        "bf": "Bayes factor BF",
        "log_rb": "log RB",
        "log_bf": "log BF",
        "strength": "strength",
    }
    labels |= {
        "estimates": f"estimate of {result.interest}",
        "plausible_region": "plausible region",
        "plausible_content": "its posterior content",
    }
    labels |= {"gamma_region": f"{float(result.gamma):g}-region"} if result.gamma else {}
    rows = []
    for name, label in labels.items():
        value = result.text(name)
        shown = (
            "not found"
            if value is None
            else intervals(name)
            if name.endswith("region")
            else (", ".join(value) or "none")
            if name == "estimates"
            else value
        )
        rows.append((label + " (not certified)" * (name in result.uncertified), shown))
    notes = [f"RB and BF above 1 favour {result.hypothesis}; below 1 they count against it."]
    if result.log_rb is not None and result.log_bf is not None and result.log_rb * result.log_bf < 0:
        notes.append("Here the sharp-prior Bayes factor points the other way.")
    notes += [f"Not certified: {reason}." for reason in dict.fromkeys(result.uncertified.values())]
    return f"{direction[result.evidence]} {result.hypothesis}", rows, notes + result.notes


def _check(result: Any) -> Table:
    heading = f"{'Passed' if result.passed else 'FAILED'}: {result.subject} against {result.reference}"
    rows = [("points", f"{result.points:,}, of which {result.skipped:,} skipped"), ("reference", result.method)]
    rows.append(("largest relative error", f"{result.max_relative_error:.2g} (the tolerance is {result.rtol:g})"))
    notes = []
    for trial in result.failures:
        count, answer = result.counts[trial.kind], trial.to_json()
        notes += ["", f"{trial.kind}, at {count:,} point{'s' if count > 1 else ''}; the simplest is"]
        notes += [f"  inputs    {witness_line(trial.point)}", f"  got       {answer['got']}"]
        notes.append(f"  expected  {trial.expected}" + (f" ({trial.digits} digits agree)" if trial.error < 1 else ""))
    notes += [line for hint in result.hints for line in ("", f"Hint: {hint}")]
    return (
        heading,
        rows,
        notes + (["", "A regression test:", "", result.regression_test] if result.regression_test else []),
    )


def table_of(thing: Any) -> Table:
    if hasattr(thing, "failures"):
        return _check(thing)
    if hasattr(thing, "plausible_region"):
        return _evaluation(thing)
    values = thing.to_json()
    if "distribution" in values:
        rows = [(f"state {i}", p) for i, p in enumerate(values["distribution"], 1)]
        return (
            f"The distribution with the least worst-case {thing.distance} distance",
            [*rows, ("radius", values["radius"])],
            [],
        )
    rows = [("value", values["value"]), ("exactly", values["exact"]), ("worst-case regret", values["worst_regret"])]
    return (
        f"Adversarial value of {thing.kind.replace('bayes-', 'Bayes ')} from {thing.lower!r} to "
        f"{thing.upper!r}, with kappa = {thing.kappa!r}",
        rows,
        [],
    )


def described(thing: Any) -> str:
    if isinstance(thing, Report):
        lines = list(in_full(thing))
    elif hasattr(thing, "likelihood"):
        lines = [
            f"Model {thing.name}, with interest in {symbol(thing.interest)}",
            f"  likelihood {pretty(thing.likelihood)}",
        ]
        lines += [f"  {symbol(name)} ~ {text}" for name, text in thing.prior_texts.items()]
        lines += [f"  given {', '.join(map(pretty, thing.given))}"] * bool(thing.given)
    else:
        heading, rows, notes = table_of(thing)
        column = max(len(name) for name, _ in rows)
        lines = [heading, *(f"  {name:{column}}  {value}" for name, value in rows), *notes]
    return harmless("\n".join(lines).rstrip())
