"""Results as Markdown with mathematics: for Jupyter, and for the gallery that GitHub renders."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from ..codecheck.findings import Check
from ..codecheck.values import Value
from ..derivation.claims import Outcome
from ..derivation.report import Report
from ..evidence.model import Model
from ..syntax.notation import Definition
from ..syntax.terms import infinite, make, variable
from .hypotheses import Hypotheses
from .layout import ERRATUM, HEADINGS, ROMAN, Layout, kind, shared_notation, status, topics
from .marks import Math
from .pieces import Break, Display, Equation, Piece, Reference, listed, punctuated
from .proofs import Proof
from .prose import Prose
from .summaries import Tabular, table_of, value_rows
from .tables import numeral
from .tex import TexPrinter
from .text import escaped


def _text(plain: str) -> str:
    """Character references, which neither Markdown, HTML nor MathJax reads as markup."""
    return re.sub(
        r"[\\`*_{}\[\]<>&#$|~!\x00-\x1f]",
        lambda found: f"&#{ord(found[0])};" if found[0] != "$" else "<span>$</span>",
        plain,
    )


def _anchor(id: str) -> str:
    return re.sub(r"[^\w-]", "", id.lower())


def _spelled(pieces: Iterable[Piece], for_github: bool, numbers: dict[str, int] | None = None) -> str:
    """`numbers` holds those of the result's equations, and gains the new ones."""
    known = {} if numbers is None else numbers

    def one(piece: Piece) -> str:
        if isinstance(piece, Break | Equation):
            return f"({known[piece.label]})" if isinstance(piece, Equation) else "\n\n"
        if isinstance(piece, Reference):
            return f"[{_text(piece.id)}](#{_anchor(piece.id)})" if for_github else _text(piece.id)
        if isinstance(piece, str):
            return _text(piece)
        tex = re.sub(
            r"\\ensuremath\{(\\\w+)\}",
            r"$\1$",
            piece.tex.replace(r"\small ", "").replace("<", r"\lt ").replace(">", r"\gt "),
        )
        if isinstance(piece, Display):
            tex += rf" \qquad ({known.setdefault(piece.label, len(known) + 1)})" if piece.label else ""
            return f"\n\n```math\n{tex}\n```\n\n" if for_github else f"\n\n$$\n{tex}\n$$\n\n"
        return f"$`{tex}`$" if for_github else f"${tex.strip()}$"

    return re.sub(r" *\n\n[ \n]*", "\n\n", "".join(map(one, pieces))).strip()


def _result(report: Report, shared: list[Definition], for_github: bool) -> Iterator[str]:
    layout, numbers = Layout(report, shared), dict[str, int]()
    title, remark = (_spelled(layout.prose.text(text), for_github) for text in (report.title, report.remark))
    source = f" ({_text(report.source)})" if report.source else ""
    preface = ERRATUM if kind(report) == "erratum" else ""
    yield f"### {_text(report.id)}"
    yield f"**{HEADINGS[kind(report)]}**{source}. {preface}{title} {remark}".strip()
    opening, *items = (_spelled(paragraph, for_github, numbers) for paragraph in layout.statement())
    yield opening
    yield from (f"{number} {item}" for number, item in zip(chain(ROMAN, repeat("-")), items, strict=False))
    if report.witness:
        yield f"**Counterexample.** {_spelled(layout.witness(), for_github)}"
    if proof := _spelled(Proof(layout, {}).paragraphs(), for_github, numbers):
        heading = {"theorem": "Proof", "erratum": "Arithmetic", "unproved": "Attempt"}[kind(report)]
        yield f"**{heading}.**\n\n{proof}"  # not folded: GitHub renders no displayed mathematics inside <details>
    yield _spelled(status(report), for_github)


def gallery(reports: list[Report]) -> str:
    """The page for docs/: a graph of which result uses which, then every result."""
    linked = {
        id: f"n{i}"
        for i, id in enumerate(dict.fromkeys(id for r in reports for used in r.depends_on for id in (used, r.id)))
    }
    nodes = [f'  {node}["{_text(id)}"]' for id, node in linked.items()]
    edges = [f"  {linked[used]} --> {linked[report.id]}" for report in reports for used in report.depends_on]
    blocks = [
        "# Gallery",
        "Every result of the catalogue, printed from its checked theorem. `make gallery` writes this page.",
    ]
    blocks += [
        "An arrow runs from a result to one that uses it.",
        "\n".join(["```mermaid", "graph LR", *nodes, *edges, "```"]),
    ]
    for topic, group in topics(reports):
        shared, paragraph = shared_notation(group)
        blocks += [
            f"## {_text(topic)}",
            _spelled(paragraph, True),
            *(block for report in group for block in _result(report, shared, True)),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _number(value: str) -> str:
    return f"${numeral(value)}$" if re.fullmatch(r"([-+(), ∪\d.e]|inf)+", value) else _text(value)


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
    finding = _spelled([*where, f"{result.reason}."], False)
    return f"{_spelled(statement, False)}\n\n{verdict}{' ' if where else ': '}{finding}".strip()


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
        Display(subject + exact + ("" if result.value is None or is_plain else rf" \approx {numeral(number)}"))
    )
    if result.log_value is not None:
        pieces += ["Its logarithm is ", Math(numeral(logarithm[0][1])), ". "]
    return _spelled([*pieces, *notes], False)


def described(thing: Report | Outcome | Model | Tabular) -> str:
    """What Jupyter shows."""
    if isinstance(thing, Outcome):
        return _outcome(thing)
    if isinstance(thing, Value):
        return _value(thing)
    if isinstance(thing, Report):
        return "\n\n".join(filter(None, _result(thing, [], False)))
    if isinstance(thing, Model):
        tex = TexPrinter(thing.latex)
        formulas = [
            make("==", variable("L"), thing.likelihood),
            *(d.as_statement for d in thing.notation.definitions.values()),
        ]
        priors = [
            rf"\pi({tex.symbol(name)}) {'=' if prior.components else chr(92) + 'propto'} {tex(prior.density)}"
            for name, prior in thing.priors.items()
        ]
        interest = make("==", variable(thing.interest), thing.formula) if thing.formula else variable(thing.interest)
        given: list[Piece] = [piece for h in thing.given for piece in (", ", Math(tex.inline(h)))]
        pieces: list[Piece] = [
            *map(Display, [*map(tex, formulas), *priors]),
            *(["The parameter of interest is ", Math(tex.inline(interest))] if thing.interest else ["A model"]),
            *given,
            ".",
        ]
        return f"**Model {_text(thing.name)}**\n\n{_spelled(pieces, False)}"
    if isinstance(thing, Check):
        return textwrap.indent(repr(thing), "    ")
    heading, table, notes = table_of(thing)
    cells = [f"| {_text(name)} | {_number(value)} |" for name, value in table]
    return "\n".join(
        [
            f"**{_text(heading)}**",
            "",
            "| Quantity | Value |",
            "|---|---|",
            *cells,
            *(f"\n{_text(note)}" for note in notes),
        ]
    )
