"""What Jupyter shows of each thing that the API returns."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ..auditing.findings import FAILURES, Audit
from ..codecheck.findings import Check
from ..codecheck.values import Value
from ..codegen.generating import Code
from ..derivation.claims import Outcome
from ..derivation.proof_files import Established
from ..derivation.report import Report
from ..evidence.model import Model
from ..numeric.formula import Formula
from ..papers.steps import DEFINITION, Step
from ..syntax.terms import infinite, make, variable
from .hypotheses import Hypotheses
from .layout import shared_notation, topics
from .markdown import plain, result as result_blocks, spelled
from .marks import Math, marked
from .messages import summary
from .pieces import Display, Piece, listed, punctuated
from .prose import Prose
from .summaries import Tabular, table_of, value_rows
from .tables import typeset_number
from .terminal import established
from .tex import TexPrinter
from .text import escaped


def _number(value: str) -> str:
    return f"${typeset_number(value)}$" if re.fullmatch(r"([-+(), ∪\d.e]|inf)+", value) else plain(value)


def _equation(prose: Prose, name: str, value: str) -> list[Piece]:
    """An entry of a witness, as mathematics if it can be read back."""
    parameters, arrow, body = value.rpartition(" -> ")
    pieces = prose.text(f"`{name}({parameters}) == {body}`" if arrow else f"`{name} == {value}`")
    return pieces if isinstance(pieces[1], Math) else [f"{name} = {value}"]


def _outcome(result: Outcome) -> str:
    prose, verdict = Prose(TexPrinter()), f"**{result.verdict.capitalize()}**"
    statement: list[Piece] = []
    if stated := result.stated:
        opening = Hypotheses(prose, stated[1:]).sentences()
        verb = "The claim is " if result.verdict != "proved" else "Then " if opening else "We have "
        statement = punctuated([*opening, verb, *prose.statement(stated[0], 24), "."])
    equations = [_equation(prose, name, value) for name, value in (result.witness or {}).items()]
    where: list[Piece] = ["at ", *listed(equations), ": "] if equations else []
    finding = spelled([*where, f"{result.reason}."], False)
    return f"{spelled(statement, False)}\n\n{verdict}{' ' if where else ': '}{finding}".strip()


def _value(result: Value) -> str:
    tex, (rows, notes) = TexPrinter(), value_rows(result)
    prose, (_, number), *logarithm = Prose(tex), *rows
    subject = tex(result.formula) if result.formula else rf"\text{{{escaped(result.reference)}}}"
    exact = f" = {tex(result.exact)}" if result.exact else ""
    inputs = (
        rf"{tex.symbol(name)} = {tex.arguments(value) if isinstance(value, list) else tex.inline(value)}"
        for name, value in result.inputs.items()
    )
    pieces: list[Piece] = Hypotheses(prose, result.given).sentences()
    if result.inputs:
        pieces += ["At ", *listed([Math(equation)] for equation in inputs), ","]
    is_plain = result.exact is not None and (result.exact.is_integer_literal or infinite(result.exact))
    pieces.append(
        Display(subject + exact + ("" if result.value is None or is_plain else rf" \approx {typeset_number(number)}"))
    )
    if result.log_value is not None:
        pieces += ["Its logarithm is ", Math(typeset_number(logarithm[0][1])), ". "]
    return spelled([*pieces, *notes], False)


def _audit(audit: Audit) -> str:
    def shown(step: Step) -> str:
        is_safe = all(isinstance(part, Math) for part in marked(f"${step.tex}$")[1::2] or [""])
        return spelled([Math(step.tex.replace("|", r"\vert "))], False) if is_safe else plain(step.tex)

    checked = (step for step in audit.steps if step.verdict != DEFINITION)
    steps = sorted(checked, key=lambda step: step.verdict not in FAILURES)
    rows = (f"| {plain(s.file)}:{s.line} | {s.verdict} | {shown(s)} | {plain(s.reason)} |" for s in steps)
    return "\n".join([plain(summary(audit)), "", "| Place | Verdict | Step | Reason |", "|---|---|---|---|", *rows])


def _established(found: Established) -> str:
    prose = Prose(TexPrinter())
    lines = (f"- {label} {spelled(prose.text(f'`{line}`'), False)}" for label, line in established(found))
    return "\n".join([f"**{plain(found.id)}**: {found.verdict}\n", *lines])


def _formula(formula: Formula) -> str:
    prose = Prose(TexPrinter())
    shown = [prose.math(formula.term, 0)] if formula.term else [formula.name]
    return spelled([*Hypotheses(prose, formula.given).sentences(), *shown], False)


def _several(reports: list[Report]) -> Iterator[str]:
    for _, group in topics(reports):
        shared, paragraph = shared_notation(group)
        yield spelled(paragraph, False)
        yield from (block for report in group for block in result_blocks(report, shared, False))


def _model(model: Model) -> str:
    tex = TexPrinter(model.latex)
    definitions = (d.as_statement for d in model.notation.definitions.values())
    formulas = list(map(tex, [make("==", variable("L"), model.likelihood), *definitions]))
    for name, prior in model.priors.items():
        sign = "=" if prior.components else r"\propto"
        formulas.append(rf"\pi({tex.symbol(name)}) {sign} {tex(prior.density)}")
    interest = make("==", variable(model.interest), model.formula) if model.formula else variable(model.interest)
    pieces: list[Piece] = list(map(Display, formulas))
    pieces += ["The parameter of interest is ", Math(tex.inline(interest))] if model.interest else ["A model"]
    pieces += [piece for h in model.given for piece in (", ", Math(tex.inline(h)))]
    return f"**Model {plain(model.name)}**\n\n{spelled([*pieces, '.'], False)}"


def _table(thing: Tabular) -> str:
    heading, rows, notes = table_of(thing)
    head = [f"**{plain(heading)}**", "", "| Quantity | Value |", "|---|---|"]
    cells = (f"| {plain(name)} | {_number(value)} |" for name, value in rows)
    return "\n".join([*head, *cells, *(f"\n{plain(note)}" for note in notes)])


def described(thing: Any) -> str:
    match thing:
        case dict() | list():
            return "\n\n".join(filter(None, _several(list(thing.values() if isinstance(thing, dict) else thing))))
        case Report():
            return "\n\n".join(filter(None, result_blocks(thing, [], False)))
        case Audit():
            return _audit(thing)
        case Established():
            return _established(thing)
        case Formula():
            return _formula(thing)
        case Outcome():
            return _outcome(thing)
        case Value():
            return _value(thing)
        case Model():
            return _model(thing)
        case Code() | Check():
            return textwrap.indent(repr(thing), "    ")
    return _table(thing)
