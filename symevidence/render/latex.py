"""Results as a LaTeX document, a fragment for \\input, or one macro a formula."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..derivation.report import Report
from ..errors import InputError
from ..evidence.model import Model
from ..evidence.targets import Target, reports_of
from ..explaining.working import with_working
from ..syntax.notation import Definition
from .layout import ERRATUM, HEADINGS, Layout, kind, label, shared_notation, status, topics
from .macros import macros
from .marks import Math
from .pieces import Display, Equation, Piece, Reference
from .proofs import Proof
from .prose import Prose
from .tables import Numeric, tables
from .tex import TexPrinter
from .text import escaped, spaced
from .widths import display_width

STYLES, DETAILS = ("document", "fragment", "macros"), ("none", "steps", "working")
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2.3cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,booktabs,graphicx}
\theoremstyle{definition}
"""
_SETUP = r"""% Written by symevidence from checked theorems. It needs amsmath; amssymb, amsthm and graphicx help.
\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi
\ifcsname symerratum\endcsname\else\newtheorem{symerratum}{Erratum}\newtheorem{symunproved}{Unproved claim}\fi
\ifcsname proof\endcsname\else\newenvironment{proof}{\par\noindent\emph{Proof.} }{\par}\fi
\ifcsname mathbb\endcsname\else\expandafter\def\csname mathbb\endcsname{\mathbf}\fi
\providecommand{\qedhere}{}
% A display that is still too wide for the line is scaled to fit.
\providecommand{\symfit}[1]{\setbox0=\hbox{$\displaystyle #1$}%
  \ifdim\wd0>0.94\linewidth\typeout{symevidence: scaled a display of \the\wd0}%
    \ifcsname resizebox\endcsname\resizebox{0.94\linewidth}{!}{\box0}\else\box0\fi\else\box0\fi}
"""
_ENVIRONMENTS = {"theorem": "theorem", "erratum": "symerratum", "unproved": "symunproved"}
_SURELY_FITS = 48  # digits, on the narrowest usual page


def with_detail(reports: list[Report], detail: str) -> list[Report]:
    if detail not in DETAILS:
        raise InputError(f"There is no detail '{detail}'; the choices are {', '.join(DETAILS)}.")
    if detail == "none":
        return [replace(report, steps=[]) if report.verdict == "proved" else report for report in reports]
    return with_working(reports) if detail == "working" else reports


def latex(*targets: Target | Model | Report | Numeric, style: str = "document", detail: str = "working") -> str:
    """LaTeX for results, and tables for numbers. With no target, the whole catalogue."""
    if style not in STYLES:
        raise InputError(f"There is no style '{style}'; the choices are {', '.join(STYLES)}.")
    numbers = [target for target in targets if isinstance(target, Numeric)]
    others = [target for target in targets if not isinstance(target, Numeric)]
    reports = reports_of(*others) if others or not numbers else []
    if style == "macros":
        return "".join(macros(reports, numbers))
    body = "".join(_Writer(with_detail(reports, detail), with_sections=style == "document").body()) if reports else ""
    setup, body = _SETUP * bool(reports), body + "".join(tables(numbers))
    return (
        f"{setup}\n{body}"
        if style == "fragment"
        else f"{_PREAMBLE}{setup}\n\\begin{{document}}\n\n{body}\\end{{document}}\n"
    )


def _display(display: Display) -> str:
    """Widths are only estimated, so one that is near the limit may scale itself."""
    tex = rf"\symfit{{{display.tex}}}" if display_width(display.tex) > _SURELY_FITS else display.tex
    if not display.label:
        return f"\n\\[ {tex} \\]\n"
    tex = tex.replace(r"\begin{aligned}", r"\begin{aligned}[b]") if ":step-" in display.label else tex
    return f"\n\\begin{{equation}}\\label{{{display.label}}}\n{tex}\n\\end{{equation}}\n"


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
                    else rf"\textsf{{{spaced(piece.id)}}}"
                )
            if isinstance(piece, Display):
                return _display(piece)
            if isinstance(piece, Equation):
                return rf"\eqref{{{piece.label}}}"
            return f"${piece.tex}$" if isinstance(piece, Math) else spaced(piece) if isinstance(piece, str) else "\0"

        source = re.sub(r" *\n[ \n]*", "\n", "".join(map(one, pieces)))
        return re.sub(r"\s*\0[\s\0]*", "\n\n", source).replace(r" \eqref", r"~\eqref").strip()

    def body(self) -> Iterator[str]:
        yield "\\begingroup\\sloppy\\relpenalty=5000\\renewcommand{\\labelenumi}{(\\roman{enumi})}\n\n"
        for topic, reports in topics(self.reports.values()):
            shared, paragraph = shared_notation(reports)
            if topic and self.with_sections:
                yield f"\\section{{{self.spelled(Prose(TexPrinter()).text(topic))}}}\n\n"
            if paragraph:
                yield f"{self.spelled(paragraph)}\n\n"
            for report in reports:
                yield from self.result(report, shared)
        yield "\\endgroup\n"

    def result(self, report: Report, shared: list[Definition]) -> Iterator[str]:
        layout, environment = Layout(report, shared), _ENVIRONMENTS[kind(report)]
        title, remark = (self.spelled(layout.prose.text(text)) for text in (report.title, report.remark))
        opening, *items = map(self.spelled, layout.statement())
        note, source = "", spaced(report.source) if report.source != "new" else ""
        if len(report.source) > 60:  # the note in a heading cannot break
            remark = f"{remark} ({source})"
        elif source:
            note = f"[{{{source}}}]"
        if kind(report) == "theorem":
            yield f"% {escaped(report.id)}. {self.spelled(status(report))}\n"
        yield f"\\begin{{{environment}}}{note}\\label{{{label(report.id)}}}\n"
        heading = rf"\emph{{{title if title.endswith(('.', '?', '!')) else title + '.'}}}" if title else ""
        yield f"{ERRATUM}{heading}" if kind(report) == "erratum" else f"{heading} {remark}".strip()
        yield f"\n{opening}\n"
        if items:
            yield (
                "\\nopagebreak\\begin{enumerate}\n"
                + "".join(f"\\item {item}\n" for item in items)
                + "\\end{enumerate}\n"
            )
        yield f"\\end{{{environment}}}\n\n"
        proof = self.spelled(Proof(layout, self.reports).paragraphs())
        if kind(report) == "theorem":
            cited = "".join(f"We take the {escaped(name)} theorem as known.\n" for name in report.cited)
            yield f"\\begin{{proof}}\n{cited}{_with_mark_of_end(proof)}\n\\end{{proof}}\n\n" if proof else f"{cited}\n"
            return
        if report.witness is not None:
            cause = f"{remark} " if kind(report) == "erratum" else ""
            yield f"\\noindent\\emph{{Counterexample.}} {cause}{self.spelled(layout.witness())}\n{proof}\n"
        elif proof:
            yield f"\\noindent\\emph{{Attempt.}} {proof}\n"
        yield f"{self.spelled(status(report))}\\medskip\n\n"


def _with_mark_of_end(proof: str) -> str:
    """It goes beside a display that ends the proof."""
    if not proof.endswith(r"\]"):
        return proof
    before, _, last = proof.rpartition("\\[ ")
    last = last.replace(r"\begin{aligned}", r"\begin{aligned}[b]", 1).removesuffix(r"\]")
    return rf"{before}\[ {last}\qedhere \]"
