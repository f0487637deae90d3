"""A report as paragraphs and displays: its notation, its statement and its status."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from ..derivation.report import Report, equations_of
from ..syntax.events import MEASURES
from ..syntax.notation import Definition, used_definitions
from ..syntax.parser import parse
from ..syntax.substitution import replace
from ..syntax.terms import Term, make, subterms
from .breaking import LINE, abbreviations, rows
from .hypotheses import Hypotheses, summed_sequences
from .marks import Math
from .pieces import (
    Display,
    Equation,
    Piece,
    Reference,
    aligned,
    ended,
    indented,
    listed,
    numbered,
    punctuated,
    sentence,
)
from .prose import Prose, is_wordy, parts_of
from .tex import TexPrinter
from .widths import width

ERRATUM = "The copy of the source that was consulted states the following, which does not hold as printed. "
ROMAN = [f"({n})" for n in "i ii iii iv v vi vii viii ix x xi xii".split()]
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
HEADINGS = {"theorem": "Theorem", "erratum": "Erratum", "unproved": "Unproved claim"}


def kind(report: Report) -> str:
    """Only a proved result is called a theorem."""
    if report.verdict == "proved":
        return "theorem"
    return "erratum" if report.verdict == report.declared == "refuted" else "unproved"


def topics(reports: Iterable[Report]) -> Iterator[tuple[str, list[Report]]]:
    return ((topic, list(group)) for topic, group in groupby(reports, key=lambda report: report.topic))


def label(id: str) -> str:
    return "sym:" + re.sub(r"[^A-Za-z0-9.-]", lambda found: f"+{ord(found[0]):x}+", id)


def equation_label(id: str, which: str = "eq") -> str:
    return f"{label(id)}:{which}"


class Layout:
    def __init__(self, report: Report, already_defined: Iterable[Definition] = ()) -> None:
        self.report, self.defined = report, set(already_defined)
        self.tex = TexPrinter(symbols_of(report))
        self.prose = Prose(self.tex)
        taken = {d.head.name for d in report.definitions}.union(*(term.free for term in report.all_terms))
        self.extra = abbreviations(report.all_terms, taken, self.tex)

    def named(self, term: Term) -> Term:
        for definition in self.extra:
            term = replace(term, definition.body, definition.head)
        return term

    def new_definitions(self, terms: Iterable[Term]) -> list[Definition]:
        needed = used_definitions([*definitions_of(self.report), *self.extra], map(self.named, terms))
        found = [definition for definition in needed if definition not in self.defined]
        self.defined.update(found)
        return found

    def definition_display(self, definitions: list[Definition]) -> Display:
        """Short definitions share a row."""
        lines: list[str] = []
        has_room = False
        for definition in definitions:
            broken = rows(definition.as_statement, self.tex)
            if has_room and len(broken) == 1 and width(f"{lines[-1]} {broken[0]}") < LINE - 10:
                lines[-1] = rf"{ended(lines[-1], ',')} \qquad {broken[0]}"
            else:
                lines = [*lines[:-1], *(ended(last, ",") for last in lines[-1:]), *indented(broken)]
                has_room = len(broken) == 1
        return aligned(lines)

    def write(self, terms: Iterable[Term]) -> list[Piece]:
        """A sentence that defines what these terms need."""
        if not (definitions := self.new_definitions(terms)):
            return []
        inline = [self.prose.math(d.as_statement, 28) for d in definitions]
        is_short = len(inline) < 3 and all(isinstance(piece, Math) for piece in inline)
        return sentence(
            "write ", *(listed([piece] for piece in inline) if is_short else [self.definition_display(definitions)])
        )

    def _setting(self) -> list[Piece]:
        report, definitions = self.report, [*definitions_of(self.report), *self.extra]
        sequences = _sequences(report)
        functions = [f.name for f in report.functions if f.name not in self.tex.symbols]
        given = Hypotheses(self.prose, (self.named(hypothesis.shown) for hypothesis in report.given), definitions)
        return given.sentences(
            [(report.events, "event"), (functions, "real function")], sequences, self.write(report.stated_terms)
        )

    @cached_property
    def _conclusions(self) -> list[tuple[Term, list[Piece]]]:
        """The whole statement, or its parts if they need words between them. Their main displays are numbered."""
        if self.report.statement is None:
            return []
        claim = self.named(self.report.statement.shown)
        if len(parts := parts_of(claim)) < 2 or not any(map(is_wordy, parts)):
            room = 22 * any(map(is_wordy, parts))
            return [(claim, numbered(self.prose.statement(claim, room), equation_label(self.report.id)))]
        return [(part, self._item(part)) for part in parts]

    def _item(self, part: Term) -> list[Piece]:
        pieces = self.prose.statement(part, 22)
        if isinstance(pieces[0], Display):  # an item cannot open with a gap
            is_short = not pieces[0].tex.count("\n") and width(pieces[0].tex) < LINE - 16
            return [Math(rf"\displaystyle {pieces[0].tex}"), *pieces[1:]] if is_short else ["we have ", *pieces]
        return pieces

    @property
    def main_label(self) -> str | None:
        return next(
            (p.label for _, pieces in self._conclusions for p in pieces if isinstance(p, Display) and p.label), None
        )

    @cached_property
    def names_for_parts(self) -> dict[str, list[Piece]]:
        """How a proof refers to what is stated, by its LaTeX."""
        if len(self._conclusions) != 1:
            return {
                self.tex(part): [f"part {ROMAN[place]}"]
                for place, (part, _) in enumerate(self._conclusions[: len(ROMAN)])
            }
        claim, main = self._conclusions[0][0], self.main_label
        names: dict[str, list[Piece]] = {
            self.tex(claim): [Equation(main) if main and not is_wordy(claim) else "the result"]
        }
        if main and 1 < len(parts := parts_of(claim)) <= len(ORDINALS) and "aligned" in str(self._conclusions[0][1]):
            names |= {
                self.tex(p): [f"the {nth} line of ", Equation(main)] for p, nth in zip(parts, ORDINALS, strict=False)
            }
        return names

    def statement(self) -> list[list[Piece]]:
        """The hypotheses and the conclusion; a conclusion in several parts comes as further items."""
        report, opening = self.report, self._setting()
        if report.integral:
            opening += ["It is given by ", self.prose.math(self.named(report.integral.shown), 0), "."]
        then, conclusions = "then" if opening else "we have", [pieces for _, pieces in self._conclusions]
        if len(conclusions) < 2:
            is_sentence = (
                not opening and conclusions and is_wordy(self._conclusions[0][0]) and isinstance(conclusions[0][0], str)
            )
            return [
                punctuated(
                    opening + (sentence("" if is_sentence else f"{then} ", *conclusions[0]) if conclusions else [])
                )
            ]
        items = [punctuated([*item, "." if item is conclusions[-1] else ";"]) for item in conclusions]
        return [punctuated([*opening, f"{then.capitalize()}:"]), *items]

    def witness(self) -> list[Piece]:
        equations = [make("==", *sides) for sides in equations_of(self.report.witness or {})]
        return punctuated(["Take ", *listed([self.prose.math(e)] for e in equations), ". "]) if equations else []


def _sequences(report: Report) -> dict[Term, tuple[Term, ...]]:
    terms = [*report.stated_terms, *(d.shown for d in used_definitions(report.definitions, report.stated_terms))]
    return summed_sequences(terms, _indexed(report))


def _indexed(report: Report) -> list[str]:
    """The unknown functions that are only summed over, and so are sequences."""
    terms = [*report.all_terms, *(d.shown for d in report.definitions)]
    parts = [t for term in terms for t in subterms(term, under_binders=True)]
    continuous = {t.name for t in parts if t.op in ("Integral", "Derivative")}
    summed = {element.name for element in summed_sequences(terms, (f.name for f in report.functions))}
    smooth = {
        t.name for t in parts if t.op == "call" and any(a.free & continuous or a.ops & {"div", "call"} for a in t.args)
    }
    return [f.name for f in report.functions if f.name in summed - smooth and "#" not in report.symbols.get(f.name, "")]


def definitions_of(report: Report) -> list[Definition]:
    """The author's, after those of the measures of evidence for events."""
    measures = [Definition(parse(head), parse(body), parse(body)) for head, body in MEASURES.items() if report.events]
    return [*measures, *report.definitions]


def symbols_of(report: Report) -> dict[str, str]:
    plain = TexPrinter(report.symbols)
    bases = {name: plain.symbol(name) for name in _indexed(report)}
    return report.symbols | {name: (f"{{{tex}}}" if "_" in tex else tex) + "_#1" for name, tex in bases.items()}


def _names(terms: Iterable[Term]) -> set[str]:
    return {part.name for term in terms for part in subterms(term, under_binders=True) if part.op != "keyword"}


def shared_notation(reports: list[Report]) -> tuple[list[Definition], list[Piece]]:
    """What several results of a topic define alike, and a paragraph that defines it once."""
    used = [used_definitions(definitions_of(report), report.all_terms) for report in reports]
    meanings, symbols = defaultdict(set), defaultdict(set)
    for report, definitions in zip(reports, used, strict=True):
        by_name, spellings = {d.head.name: d for d in definitions}, symbols_of(report)
        for name in _names([*report.all_terms, *(d.as_statement for d in definitions)]):
            meanings[name].add(by_name.get(name))
            symbols[name].add(spellings.get(name))
    shared: list[Definition] = []
    for d in dict.fromkeys(d for definitions in used for d in definitions):
        rests_on_shared = all(meanings[name] <= {None, *shared} for name in _names([d.shown]) - _names([d.head]))
        looks_alike = all(len(symbols[name]) == 1 for name in _names([d.as_statement]))
        if meanings[d.head.name] == {d} and rests_on_shared and looks_alike and sum(d in each for each in used) > 1:
            shared.append(d)
    if not shared:
        return [], []
    common = Report("", "", symbols={name: tex for name, (tex, *others) in symbols.items() if tex and not others})
    return shared, punctuated(["Throughout this section, write ", Layout(common).definition_display(shared), "."])


def status(report: Report) -> list[Piece]:
    """The verdict in a sentence, with what the result rests on."""
    if report.verdict != "proved":
        cause = f" ({report.cause})" if report.cause else ""
        pieces: list[Piece] = [] if kind(report) == "erratum" else [f"Verdict: {report.verdict}{cause}. "]
    elif report.points:
        pieces = [f"Proved by the kernel; mpmath agrees to {report.digits} digits. "]
    else:
        pieces = ["Proved by the kernel. "]
    for opening, ids in (("Uses ", report.depends_on), ("For a correct statement, see ", report.repairs)):
        if ids:
            pieces += [opening, *listed([Reference(id)] for id in ids), ". "]
    return [*pieces, f"Cites: {', '.join(report.cited)}."] if report.cited else pieces
