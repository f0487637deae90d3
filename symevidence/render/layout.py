"""A report as paragraphs and displays: its notation, its statement, its proof and its status."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..derivation.report import Block, Line, Report, equations_of
from ..syntax.notation import Definition, used_definitions
from ..syntax.substitution import replace
from ..syntax.terms import RELATIONS, Term, all_of, make, subterms
from ..syntax.walk import SUM
from .breaking import LINE, abbreviations, rows
from .prose import (
    Display,
    Math,
    Piece,
    Prose,
    Reference,
    aligned,
    ended,
    indented,
    is_wordy,
    listed,
    parts_of,
    punctuated,
)
from .tex import RELATION_SYMBOLS, TexPrinter
from .text import escaped
from .widths import width

ERRATUM = "The copy of the source that was consulted states the following, which does not hold as printed. "
HEADINGS = {"theorem": "Theorem", "erratum": "Erratum", "unproved": "Unproved claim"}


def kind(report: Report) -> str:
    """Only a proved result is called a theorem."""
    if report.verdict == "proved":
        return "theorem"
    return "erratum" if report.verdict == report.declared == "refuted" else "unproved"


def topics(reports: Iterable[Report]) -> Iterator[tuple[str, list[Report]]]:
    return ((topic, list(group)) for topic, group in groupby(reports, key=lambda report: report.topic))


class Layout:
    def __init__(self, report: Report, already_defined: Iterable[Definition] = ()) -> None:
        self.report, self.defined = report, set(already_defined)
        self.tex = TexPrinter(report.symbols)
        self.prose = Prose(self.tex)
        taken = {d.head.name for d in report.definitions}.union(*(term.free for term in report.all_terms))
        self.extra = abbreviations(report.all_terms, taken, self.tex)

    def named(self, term: Term) -> Term:
        for definition in self.extra:
            term = replace(term, definition.body, definition.head)
        return term

    def new_definitions(self, terms: Iterable[Term]) -> list[Definition]:
        needed = used_definitions([*self.report.definitions, *self.extra], map(self.named, terms))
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

    def _write(self, terms: Iterable[Term]) -> list[Piece]:
        definitions = self.new_definitions(terms)
        return ["Write ", self.definition_display(definitions), ". "] if definitions else []

    def _setting(self) -> list[Piece]:
        report, pieces = self.report, list[Piece]()
        functions = [f.name for f in report.functions if f.name not in report.symbols]
        for names, noun in ((report.events, "events"), (functions, "real functions")):
            if names:
                ending = f" be {noun}. " if names[1:] else f" be {'an' if noun == 'events' else 'a'} {noun[:-1]}. "
                pieces += ["Let ", *listed([Math(self.tex.symbol(name))] for name in names), ending]
        given = (self.named(hypothesis.shown) for hypothesis in report.given)
        return pieces + self.prose.hypotheses(
            given, [*report.definitions, *self.extra], self._write(report.stated_terms)
        )

    def statement(self) -> list[list[Piece]]:
        """The hypotheses and the conclusion; a conclusion in several parts comes as further items."""
        report, opening = self.report, self._setting()
        if report.integral:
            opening += ["It is given by ", self.prose.math(self.named(report.integral.shown), True), "."]
        if report.statement is None:
            return [punctuated(opening)]
        claim, then = self.named(report.statement.shown), "Then" if opening else "We have"
        if len(parts := parts_of(claim)) < 2 or not is_wordy(claim):
            return [punctuated([*opening, f"{then} ", *self.prose.statement(claim, True), "."])]
        items = [self._item(part, "." if part is parts[-1] else ";") for part in parts]
        return [punctuated([*opening, f"{then}:"]), *items]

    def _item(self, part: Term, mark: str) -> list[Piece]:
        pieces = self.prose.statement(part, True)
        if isinstance(pieces[0], Display) and width(self.tex(part)) < LINE - 10:  # an item cannot open with a gap
            pieces = [Math(rf"\displaystyle {self.tex(part)}")]
        return punctuated([*pieces, mark])

    def witness(self) -> list[Piece]:
        equations = [make("==", *sides) for sides in equations_of(self.report.witness or {})]
        return punctuated(["Take ", *listed([self.prose.math(e)] for e in equations), ". "]) if equations else []

    def proof(self) -> list[Piece]:
        pieces = self._write(self.report.all_terms)
        before: tuple[Block, ...] = ()
        for blocks, steps in groupby(self.report.steps, key=lambda step: step.blocks):
            shared = sum(a == b for a, b in zip(before, blocks, strict=False))
            for position, block in enumerate(blocks[shared:]):
                pieces += self._opening(block, follows_another=not position and shared < len(before))
            if len(blocks) == shared < len(before):
                pieces.append("Now leave that case. " if blocks else "Now return to the general case. ")
            for run in _runs(steps):
                pieces += self._use(run[0]) if run[0].uses else [self._calculation(run)]
            before = blocks
        return punctuated(pieces)

    def _opening(self, block: Block, follows_another: bool) -> list[Piece]:
        conditions = parts_of(all_of(*map(self.named, block.conditions)))
        verb = "take any " if block.names else "suppose that "
        what = self.prose.range(block.names, conditions) if block.names else self.prose.conditions(conditions)
        return [f"Now {verb}" if follows_another else verb.capitalize(), *what, ". "]

    def _use(self, step: Line) -> list[Piece]:
        shown = self.named(step.statement.shown)
        if shown.op == "and" and shown.args[0].op == "==":
            shown = shown.args[0]  # the formula is what later steps need
        source: list[Piece] = [Reference(step.uses or "")]
        if step.reason:
            source += [" (", *self.prose.text(step.reason), ")"]
        if shown.op == "and" or shown.size > 150:
            return ["Apply ", *source, ". "]
        return ["By ", *source, ", ", *self.prose.statement(shown, True), ". "]

    def _calculation(self, steps: list[Line]) -> Display:
        """One step a line, with its reason beside it if all fit, and otherwise below."""
        statements = [self.named(step.statement.shown) for step in steps]
        left = ""
        if statements[0].op not in RELATIONS or len(steps) == 1 and width(self.tex(statements[0])) <= LINE:
            groups = [indented(rows(statements[0], self.tex))]
        else:
            start = self.tex(statements[0].args[0], SUM)
            left = start if width(start) < 0.3 * LINE else ""
            groups = [self._line(statement, left) for statement in statements]
            groups[0][0] = f"{left} {groups[0][0]}"
            groups[0][:0] = [] if left else indented(rows(statements[0].args[0], self.tex))
        notes = [self._reason(step, LINE - width(left) - 4) for step in steps]
        widest = width(left) + max(width(row.partition("&")[2]) for group in groups for row in group)
        is_beside = all(len(note) < 2 and widest + 0.9 * width("".join(note)) + 3 <= LINE for note in notes)
        for group, note in zip(groups, notes, strict=True):
            if is_beside and note:
                group[-1] += f" && {note[0]}"
            else:
                group += [rf"& \qquad {row}" for row in note]
        return aligned([row for group in groups for row in group])

    def _line(self, statement: Term, left: str) -> list[str]:
        first, *rest = rows(statement.args[1], self.tex, LINE - width(left) - 6, SUM)
        indent = "" if left else r"\quad "
        return [f"& {indent}{{}} {RELATION_SYMBOLS[statement.op]} {first}", *indented(["", *rest])[1:]]

    def _reason(self, step: Line, room: float) -> list[str]:
        """The reason in brackets, wrapped to rows."""
        reason = "; ".join(filter(None, (step.reason.strip(), "" if step.verdict == "proved" else str(step.verdict))))
        words = []
        if reason:
            for piece in self.prose.text(f"({reason})"):
                if isinstance(piece, Math):
                    words.append(f"${piece.tex}$")
                elif isinstance(piece, str):
                    words += [word if word == " " else escaped(word) for word in re.findall(r"\S{1,40}| ", piece)]
        wrapped: list[str] = []
        for word in words:
            if not wrapped or word != " " and width(rf"\text{{{wrapped[-1]}{word}}}") > room:
                wrapped.append("")
            wrapped[-1] += word
        return [rf"\text{{\small {row.strip()}}}" for row in wrapped]


def _runs(steps: Iterable[Line]) -> Iterator[list[Line]]:
    """The steps, with the lines of one calculation together."""
    run: list[Line] = []
    for step in steps:
        if run and not step.continues:
            yield run
            run = []
        run.append(step)
    yield run


def _names(terms: Iterable[Term]) -> set[str]:
    return {part.name for term in terms for part in subterms(term, under_binders=True)}


def shared_notation(reports: list[Report]) -> tuple[list[Definition], list[Piece]]:
    """What several results of a topic define alike, and a paragraph that defines it once."""
    used = [used_definitions(report.definitions, report.all_terms) for report in reports]
    meanings, symbols = defaultdict(set), defaultdict(set)
    for report, definitions in zip(reports, used, strict=True):
        by_name = {d.head.name: d for d in definitions}
        for name in _names([*report.all_terms, *(d.as_statement for d in definitions)]):
            meanings[name].add(by_name.get(name))
            symbols[name].add(report.symbols.get(name))
    shared: list[Definition] = []
    for d in dict.fromkeys(d for definitions in used for d in definitions):
        rests_on_shared = all(meanings[name] <= {None, *shared} for name in _names([d.shown]) - _names([d.head]))
        looks_alike = all(len(symbols[name]) == 1 for name in _names([d.as_statement]))
        if meanings[d.head.name] == {d} and rests_on_shared and looks_alike and sum(d in each for each in used) > 1:
            shared.append(d)
    if not shared:
        return [], []
    common = Report("", "", symbols={name: tex for name, (tex, *others) in symbols.items() if tex and not others})
    return shared, punctuated(["Throughout this section, ", Layout(common).definition_display(shared), "."])


def status(report: Report) -> list[Piece]:
    """The verdict in a sentence, with what the result rests on."""
    if report.verdict != "proved":
        cause = f" ({report.cause})" if report.cause else ""
        pieces: list[Piece] = [f"Verdict: {report.verdict}{cause}. "]
    elif report.points:
        pieces = [f"Proved by the kernel; mpmath agrees to {report.digits} digits. "]
    else:
        pieces = ["Proved by the kernel. "]
    for opening, ids in (("Uses ", report.depends_on), ("Repaired by ", report.repairs)):
        if ids:
            pieces += [opening, *listed([Reference(id)] for id in ids), ". "]
    return [*pieces, f"Cites: {', '.join(report.cited)}."] if report.cited else pieces
