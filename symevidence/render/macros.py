"""One LaTeX command for each formula and each number, so that none is copied by hand."""

import re
import unicodedata
from collections.abc import Iterator

from ..derivation.report import Report
from ..syntax.terms import RELATIONS, Term
from .layout import Layout
from .tables import Numeric, entries
from .text import escaped

_DIGITS = "Zero One Two Three Four Five Six Seven Eight Nine".split()


def macro_name(id: str) -> str:
    plain = unicodedata.normalize("NFKD", id)
    words = re.findall(r"[A-Za-z]+|[0-9]|[^\W_]", plain)
    return "sym" + "".join(
        _DIGITS[int(w)]
        if w in "0123456789"
        else w.capitalize()
        if w.isascii()
        else re.sub("[^A-Za-z]", "", unicodedata.name(w, "X").title())
        for w in words
    )


def _formula(report: Report) -> Term | None:
    """A closed form; or else the statement, if it is one relation."""
    if report.closed_form is not None:
        shown = report.closed_form.shown
        return next((d.shown for d in report.definitions if d.head is shown), shown)
    if report.statement is None or report.statement.shown.op not in RELATIONS:
        return None
    claim = report.statement.shown
    return claim.args[1] if claim.op == "==" and claim.args[0].op == "variable" else claim


def macros(reports: list[Report], numbers: list[Numeric]) -> Iterator[str]:
    yield "% Written by symevidence from checked theorems. It needs amsmath.\n"
    taken: set[str] = set()

    def unused(id: str) -> str:
        name = macro_name(id)
        while name in taken:
            name += "X"
        taken.update({name, f"{name}Where"})
        return name

    for report in sorted(reports, key=lambda report: report.closed_form is None):
        if report.verdict != "proved" or (formula := _formula(report)) is None:
            yield f"% {escaped(report.id)}: {report.verdict}, no formula\n"
            continue
        name, layout = unused(report.id), Layout(report)
        comment = f"% {escaped(report.id)}: {escaped(report.title)}\n"
        yield f"{comment}\\newcommand{{\\{name}}}{{\\ensuremath{{{layout.tex(layout.named(formula))}}}}}\n"
        if definitions := layout.new_definitions([formula]):
            where = r",\allowbreak\ ".join(layout.tex.inline(d.as_statement) for d in definitions)
            yield f"\\newcommand{{\\{name}Where}}{{\\ensuremath{{{where}}}}}\n"
    for id, caption, cells in entries(numbers):
        yield f"% {caption}\n"
        for cell in cells:
            doubt = " % not certified" if cell.is_estimate else ""
            yield f"\\newcommand{{\\{unused(f'{id} {cell.key}')}}}{{\\ensuremath{{{cell.tex}}}}}{doubt}\n"
