"""Results as Markdown with mathematics: for Jupyter, and as the gallery that GitHub renders."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from ..derivation.report import Report
from ..syntax.notation import Definition
from .layout import ERRATUM, HEADINGS, ROMAN, Layout, kind, shared_notation, status, topics
from .pieces import Break, Display, Equation, Piece, Reference
from .proofs import Proof


def plain(plain: str) -> str:
    """Character references, which neither Markdown, HTML nor MathJax reads as markup."""
    return re.sub(
        r"[\\`*_{}\[\]<>&#$|~!\x00-\x1f]",
        lambda found: f"&#{ord(found[0])};" if found[0] != "$" else "<span>$</span>",
        plain,
    )


def _anchor(id: str) -> str:
    return re.sub(r"[^\w-]", "", id.lower())


def spelled(pieces: Iterable[Piece], for_github: bool, numbers: dict[str, int] | None = None) -> str:
    """`numbers` holds those of the result's equations, and gains the new ones."""
    known = {} if numbers is None else numbers

    def one(piece: Piece) -> str:
        if isinstance(piece, Break | Equation):
            return f"({known[piece.label]})" if isinstance(piece, Equation) else "\n\n"
        if isinstance(piece, Reference):
            return f"[{plain(piece.id)}](#{_anchor(piece.id)})" if for_github else plain(piece.id)
        if isinstance(piece, str):
            return plain(piece)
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


def result(report: Report, shared: list[Definition], for_github: bool) -> Iterator[str]:
    layout, numbers = Layout(report, shared), dict[str, int]()
    title, remark = (spelled(layout.prose.text(text), for_github) for text in (report.title, report.remark))
    source = f" ({plain(report.source)})" if report.source else ""
    preface = ERRATUM if kind(report) == "erratum" else ""
    yield f"### {plain(report.id)}"
    yield f"**{HEADINGS[kind(report)]}**{source}. {preface}{title} {remark}".strip()
    opening, *items = (spelled(paragraph, for_github, numbers) for paragraph in layout.statement())
    yield opening
    yield from (f"{number} {item}" for number, item in zip(chain(ROMAN, repeat("-")), items, strict=False))
    if report.witness:
        yield f"**Counterexample.** {spelled(layout.witness(), for_github)}"
    if proof := spelled(Proof(layout, {}).paragraphs(), for_github, numbers):
        heading = {"theorem": "Proof", "erratum": "Arithmetic", "unproved": "Attempt"}[kind(report)]
        yield f"**{heading}.**\n\n{proof}"  # not folded: GitHub renders no displayed mathematics inside <details>
    yield spelled(status(report), for_github)


def gallery(reports: list[Report]) -> str:
    """The page for docs/: a graph of which result uses which, then every result."""
    linked = {
        id: f"n{i}"
        for i, id in enumerate(dict.fromkeys(id for r in reports for used in r.depends_on for id in (used, r.id)))
    }
    nodes = [f'  {node}["{plain(id)}"]' for id, node in linked.items()]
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
            f"## {plain(topic)}",
            spelled(paragraph, True),
            *(block for report in group for block in result(report, shared, True)),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"
