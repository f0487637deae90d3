"""Results as a LaTeX document, a fragment for \\input, or one macro a formula."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..derivation.checking import Target
from ..derivation.report import Report
from ..derivation.result import catalogue
from ..errors import InputError
from ..evidence.engine import derive
from ..evidence.loading import BUILT_IN_MODELS
from ..evidence.model import Model
from ..evidence.targets import verify
from ..syntax.notation import Definition
from .layout import ERRATUM, HEADINGS, Layout, kind, shared_notation, status, topics
from .prose import Display, Math, Piece, Reference
from .text import escaped

STYLES = ("document", "fragment", "macros")
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.3cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\theoremstyle{definition}
"""
_SETUP = r"""% Written by symevidence from checked theorems. It needs amsmath; amssymb, amsthm and graphicx help.
\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi
\ifcsname symerratum\endcsname\else\newtheorem{symerratum}{Erratum}\newtheorem{symunproved}{Unproved claim}\fi
\ifcsname proof\endcsname\else\newenvironment{proof}{\par\noindent\emph{Proof.} }{\par}\fi
\providecommand{\mathbb}{\mathbf}\providecommand{\qedhere}{}
% A display that is still too wide for the line is scaled to fit.
\providecommand{\symfit}[1]{\setbox0=\hbox{$\displaystyle #1$}%
  \ifdim\wd0>\linewidth\typeout{symevidence: scaled a display of \the\wd0}%
    \ifcsname resizebox\endcsname\resizebox{\linewidth}{!}{\box0}\else\box0\fi\else\box0\fi}
"""
_ENVIRONMENTS = {"theorem": "theorem", "erratum": "symerratum", "unproved": "symunproved"}
_DIGITS = "Zero One Two Three Four Five Six Seven Eight Nine".split()


def _names_model(name: str) -> bool:
    """Where a model's name is also a prefix in the catalogue, the catalogue's derivation is the fuller one."""
    if name in BUILT_IN_MODELS:
        return not any(id.startswith(f"{name}.") for id in catalogue())
    return name.lower().endswith(".toml")


def reports_of(*targets: Target | Model | Report) -> list[Report]:
    """Check whatever is not yet a report: ids, prefixes, derivation files, models and model files."""
    given: list[Report] = []
    results: list[Target] = []
    derived: list[Report] = []
    for target in targets:
        if isinstance(target, Report):
            given.append(target)
        elif isinstance(target, Model) or isinstance(target, str | Path) and _names_model(str(target)):
            derived += derive(target).values()
        else:
            results.append(target)
    reports: dict[str, Report] = {}
    for report in (*given, *(verify(*results) if results or not targets else ()), *derived):
        if report.is_bad_input:
            raise InputError(report.problem or report.id)
        if reports.setdefault(report.id, report) is not report:
            raise InputError(f"Two results have the id '{report.id}', so their labels would clash.")
    return list(reports.values())


def latex(*targets: Target | Model | Report | Path, style: str = "document") -> str:
    """LaTeX for results. With no target, the whole catalogue."""
    if style not in STYLES:
        raise InputError(f"There is no style '{style}'; the choices are {', '.join(STYLES)}.")
    reports = reports_of(*targets)
    if style == "macros":
        return "".join(_macros(reports))
    body = "".join(_Writer(reports, with_sections=style == "document").body())
    return (
        f"{_SETUP}\n{body}"
        if style == "fragment"
        else f"{_PREAMBLE}{_SETUP}\n\\begin{{document}}\n\n{body}\\end{{document}}\n"
    )


def label(id: str) -> str:
    return "sym:" + re.sub(r"[^A-Za-z0-9.-]", lambda found: f"+{ord(found[0]):x}+", id)


def _text(plain: str) -> str:
    """Escaped, with the spaces at its ends, and with places to break a long word."""
    words = (
        r"\allowbreak{}".join(escaped(word[i : i + 12]) for i in range(0, len(word), 12))
        if len(word) > 24
        else escaped(word)
        for word in plain.split()
    )
    return " " * plain[:1].isspace() + " ".join(words) + (" " if plain[-1:].isspace() and bool(plain.strip()) else "")


class _Writer:
    def __init__(self, reports: list[Report], with_sections: bool) -> None:
        self.reports, self.with_sections = {report.id: report for report in reports}, with_sections

    def spelled(self, pieces: Iterable[Piece]) -> str:
        def one(piece: Piece) -> str:
            if isinstance(piece, Reference):
                known = self.reports.get(piece.id)
                return (
                    rf"{HEADINGS[kind(known)]}~\ref{{{label(piece.id)}}}"
                    if known is not None
                    else rf"\textsf{{{_text(piece.id)}}}"
                )
            if isinstance(piece, Display):
                return f"\n\\[ \\symfit{{{piece.tex}}} \\]\n"
            return f"${piece.tex}$" if isinstance(piece, Math) else _text(piece)

        return re.sub(r" *\n[ \n]*", "\n", "".join(map(one, pieces))).strip()

    def body(self) -> Iterator[str]:
        yield "\\begingroup\\sloppy\n\n"
        for topic, reports in topics(self.reports.values()):
            shared, paragraph = shared_notation(reports)
            if topic and self.with_sections:
                yield f"\\section{{{_text(topic)}}}\n\n"
            if paragraph:
                yield f"\\paragraph{{Notation.}} {self.spelled(paragraph)}\n\n"
            for report in reports:
                yield from self.result(report, shared)
        yield "\\endgroup\n"

    def result(self, report: Report, shared: list[Definition]) -> Iterator[str]:
        layout, environment = Layout(report, shared), _ENVIRONMENTS[kind(report)]
        title, remark = (self.spelled(layout.prose.text(text)) for text in (report.title, report.remark))
        opening, *items = map(self.spelled, layout.statement())
        note, source = "", _text(report.source) if report.source != "new" else ""
        if len(report.source) > 60:  # the note in a heading cannot break
            remark = f"{remark} ({source})"
        elif source:
            note = f"[{{{source}}}]"
        yield f"\\begin{{{environment}}}{note}\\label{{{label(report.id)}}}\n"
        heading = rf"\emph{{{title if title.endswith(('.', '?', '!')) else title + '.'}}}"
        yield f"{ERRATUM}{heading}" if kind(report) == "erratum" else f"{heading} {remark}".strip()
        yield f"\n\n{opening}\n"
        if items:
            yield ("\\begin{enumerate}\n" + "".join(f"\\item {item}\n" for item in items) + "\\end{enumerate}\n")
        yield f"\\end{{{environment}}}\n\n"
        proof = self.spelled(layout.proof())
        if kind(report) == "theorem":
            proof = re.sub(r"(\\symfit\{\\begin\{aligned\})(?!.*\\symfit)", r"\1[b]", proof, flags=re.DOTALL)
            proof = proof.removesuffix(r"\]") + r"\qedhere \]" if proof.endswith(r"\]") else proof or "Immediate."
            yield f"\\begin{{proof}}\n{proof}\n\\end{{proof}}\n"
        elif report.witness is not None:
            cause = f"{remark} " if kind(report) == "erratum" else ""
            yield f"\\noindent\\emph{{Counterexample.}} {cause}{self.spelled(layout.witness())}\n{proof}\n\n"
        elif proof:
            yield f"\\noindent\\emph{{Attempt.}} {proof}\n\n"
        footer = f"\\textsf{{{_text(report.id)}}}. {self.spelled(status(report))}"
        yield f"\\noindent{{\\footnotesize{footer}\\par}}\\medskip\n\n"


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


def _macros(reports: list[Report]) -> Iterator[str]:
    yield "% Written by symevidence from checked theorems. It needs amsmath.\n"
    taken: set[str] = set()
    for report in reports:
        if report.verdict != "proved" or report.closed_form is None:
            yield f"% {escaped(report.id)}: {report.verdict}, no formula\n"
            continue
        name, layout = macro_name(report.id), Layout(report)
        while name in taken:
            name += "X"
        taken |= {name, f"{name}Where"}
        formula = next(
            (d.shown for d in report.definitions if d.head is report.closed_form.shown), report.closed_form.shown
        )
        comment = f"% {escaped(report.id)}: {escaped(report.title)}\n"
        yield f"{comment}\\newcommand{{\\{name}}}{{\\ensuremath{{{layout.tex(layout.named(formula))}}}}}\n"
        if definitions := layout.new_definitions([formula]):
            where = r",\allowbreak\ ".join(layout.tex.inline(d.as_statement) for d in definitions)
            yield f"\\newcommand{{\\{name}Where}}{{\\ensuremath{{{where}}}}}\n"
