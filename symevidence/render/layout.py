"""A report as paragraphs and displays, which the LaTeX and Markdown writers then spell."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..derivation.report import Block, Line, Report
from ..syntax.notation import Definition, used_definitions
from ..syntax.printer import SUM, chains, quantified
from ..syntax.substitution import Lambda, replace
from ..syntax.terms import RELATIONS, Term, all_of, conjuncts, make, subterms, variable
from .breaking import LINE, abbreviations, rows
from .tex import RELATION_SYMBOLS, TexPrinter, escaped, width


class Math(NamedTuple):
    tex: str


class Reference(NamedTuple):
    id: str


class Display(NamedTuple):
    tex: str


Piece = str | Math | Reference | Display  # a str is plain text
_INLINE = 38.0


def _listed(groups: Iterable[list[Piece]]) -> list[Piece]:
    *rest, last = list(groups) or [[]]
    return [
        piece for i, group in enumerate(rest) for piece in (*group, " and " if i == len(rest) - 1 else ", ")
    ] + last


def _aligned(lines: list[str]) -> Display:
    return Display(
        lines[0].replace("&", "", 1)
        if len(lines) == 1 and "&&" not in lines[0]
        else "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
    )


def _indented(lines: list[str]) -> list[str]:
    return [f"& {lines[0]}", *(rf"& \qquad {{}} {line}" for line in lines[1:])]


def punctuated(pieces: Iterable[Piece]) -> list[Piece]:
    """Move a comma or a full stop that follows a display into it."""
    found: list[Piece] = []
    for piece in filter(None, pieces):
        if found and isinstance(found[-1], Display) and isinstance(piece, str) and piece[0] in ",.;":
            body, ending = (
                found[-1].tex.removesuffix("\n\\end{aligned}"),
                "\n\\end{aligned}" * found[-1].tex.endswith("{aligned}"),
            )
            found[-1], piece = Display(body + piece[0] * (not body.endswith("{cases}")) + ending), piece[1:]
        found += [piece] * bool(piece)
    return found


def stated_terms(report: Report) -> list[Term]:
    return [written.shown for written in (*report.given, report.statement, report.integral) if written]


def all_terms(report: Report) -> list[Term]:
    return [
        *stated_terms(report),
        *(
            t
            for step in report.steps
            for t in (step.statement.shown, *(c for b in step.blocks for c in b.conditions))
        ),
    ]


class Layout:
    def __init__(self, report: Report, already_defined: Iterable[Definition] = ()) -> None:
        self.report, self.tex, self.known = report, TexPrinter(report.symbols), set(already_defined)
        taken = {name for term in all_terms(report) for name in term.free} | {
            d.head.name for d in report.definitions
        }
        self.extra = abbreviations(all_terms(report), taken, self.tex)
        self.definitions = [*report.definitions, *self.extra]

    def named(self, term: Term) -> Term:
        for definition in self.extra:
            term = replace(term, definition.body, definition.head)
        return term

    def math(self, term: Term, prefer_display: bool = False) -> Piece:
        tex = self.tex(term := self.named(term))
        is_small = width(tex) <= (22 if prefer_display else _INLINE) and not term.ops & {
            "Piecewise",
            "Integral",
            "Sum",
            "Limit",
        }
        return Math(self.tex.inline(term)) if is_small else _aligned(_indented(rows(term, self.tex)))

    def prose(self, statement: Term, prefer_display: bool = False) -> list[Piece]:
        """A statement, with its quantifiers and outer connectives in words."""
        if statement.op == "forall":
            names, body = quantified(statement)
            condition, body = body.args if body.op == "when" else (all_of(), body)
            return [
                "for all ",
                *self.range(names, conjuncts_of(condition)),
                ", ",
                *self.prose(body, prefer_display),
            ]
        if statement.op in ("when", "implies"):
            return [
                "if ",
                *self.prose(statement.args[0]),
                ", then ",
                *self.prose(statement.args[1], prefer_display),
            ]
        if statement.op == "and" and len(parts := conjuncts_of(statement)) > 1:
            if (
                prefer_display
                and all(part.ops.isdisjoint({"forall", "when", "implies"}) for part in parts)
                and width(self.tex(statement)) > _INLINE
            ):
                lines = [_indented(rows(self.named(part), self.tex)) for part in parts]
                return [
                    _aligned(
                        [
                            row + "," * (row is group[-1] and group is not lines[-1])
                            for group in lines
                            for row in group
                        ]
                    )
                ]
            separator = "; and " if "forall" in statement.ops or "when" in statement.ops else None
            groups = [self.prose(part, prefer_display) for part in parts]
            return [p for group in groups for p in (separator, *group)][1:] if separator else _listed(groups)
        return [self.math(statement, prefer_display)]

    def range(self, names: Iterable[str], conditions: list[Term]) -> list[Piece]:
        """`x > 0`, or `x, y with ...`."""
        names = list(names)
        whole = [n for n in names if make("integer", variable(n)) in conditions]
        rest = [c for c in conditions if c.op != "integer" or len(whole) < len(names)]
        kind = ("integers " if len(names) > 1 else "integer ") * (len(whole) == len(names))
        if len(rest) == len(names) and all(
            c.op in RELATIONS and c.args[0] is variable(n) for c, n in zip(rest, names, strict=True)
        ):
            return [kind, *_listed([self.math(c)] for c in rest)]
        return [
            kind,
            Math(", ".join(map(self.tex.symbol, names))),
            *[" with "] * bool(rest),
            *_listed(map(self.prose, rest)),
        ]

    def definition_display(self, definitions: list[Definition]) -> list[Piece]:
        """Short definitions share a row."""
        lines: list[str] = []
        for d in definitions:
            statement = make("iff" if d.shown.is_statement else "==", d.head, d.shown)
            broken = rows(statement, self.tex)
            if (
                len(broken) == 1
                and lines
                and "qquad {}" not in lines[-1]
                and width(f"{lines[-1]} {broken[0]}") < LINE - 10
            ):
                lines[-1] += rf", \qquad {broken[0]}"
            else:
                lines[-1:] = [line + "," * (not line.endswith("{cases}")) for line in lines[-1:]]
                lines += _indented(broken)
        return [_aligned(lines)] if lines else []

    def new_definitions(self, terms: Iterable[Term]) -> list[Definition]:
        found = [d for d in used_definitions(self.definitions, map(self.named, terms)) if d not in self.known]
        self.known.update(found)
        return found

    def statement(self) -> list[list[Piece]]:
        """The hypotheses and the conclusion; a conclusion in several parts comes as further items."""
        report, given = self.report, [part for h in self.report.given for part in conjuncts_of(h.shown)]
        opening: list[Piece] = []
        if definitions := self.new_definitions(stated_terms(report)):
            opening += ["Write ", *self.definition_display(definitions), ". "]
        if report.events:
            opening += [
                "Let ",
                *_listed([Math(self.tex.symbol(name))] for name in report.events),
                " be events. " if report.events[1:] else " be an event. ",
            ]
        if given:
            groups = list(map(self.prose, given))
            opening += [
                "Suppose that ",
                *(self.prose(all_of(*given)) if any("forall" in h.ops for h in given) else _listed(groups)),
                ". ",
            ]
        if report.integral:
            return [punctuated([*opening, "It is given by ", self.math(report.integral.shown, True), "."])]
        if report.statement is None:
            return [punctuated(opening)]
        parts, then = conjuncts_of(report.statement.shown), "Then " if opening else "We have "
        if len(parts) == 1 or report.statement.shown.ops.isdisjoint({"forall", "when", "implies"}):
            return [punctuated([*opening, then, *self.prose(report.statement.shown, True), "."])]
        return [
            punctuated([*opening, then.strip() + ":"]),
            *(punctuated([*self.prose(part, True), "." if part is parts[-1] else ";"]) for part in parts),
        ]

    def witness(self, witness: dict[str, Term | Lambda]) -> list[Piece]:
        def equation(name: str, value: Term | Lambda) -> Term:
            if isinstance(value, Lambda):
                return make("==", make("call", *map(variable, value.parameters), name=name), value.body)
            return make("==", variable(name), value)

        return _listed([self.math(equation(*pair))] for pair in witness.items())

    def proof(self) -> list[Piece]:
        terms = all_terms(self.report)
        pieces: list[Piece] = (
            ["Write ", *self.definition_display(found), ". "]
            if (found := self.new_definitions(terms))
            else []
        )
        before: tuple[Block, ...] = ()
        for blocks, steps in groupby(self.report.steps, key=lambda step: step.blocks):
            shared = sum(a == b for a, b in zip(before, blocks, strict=False))
            pieces += [
                piece for block in blocks[shared:] for piece in self._opening(block, shared < len(before))
            ]
            pieces += ["Returning to the general case: " if not blocks else "Leaving that case: "] * (
                len(blocks) == shared < len(before)
            )
            for uses, group in groupby(steps, key=lambda step: step.uses):
                pieces += (
                    [p for step in group for p in self._use(step)]
                    if uses
                    else [*map(self._calculation, _runs(group))]
                )
            before = blocks
        return punctuated(pieces)

    def _opening(self, block: Block, is_later: bool) -> list[Piece]:
        conditions = [part for condition in block.conditions for part in conjuncts_of(condition)]
        if block.names:
            return ["Now take any " if is_later else "Take any ", *self.range(block.names, conditions), ". "]
        return ["Now suppose that " if is_later else "Suppose that ", *self.prose(all_of(*conditions)), ". "]

    def _use(self, step: Line) -> list[Piece]:
        shown = step.statement.shown
        if shown.op == "and" and shown.args[0].op == "==":
            shown = shown.args[0]  # the formula is what later steps need
        statement = self.prose(shown) if shown.size < 150 and shown.op != "and" else []
        reason = f" ({step.reason})" if step.reason else ""
        return (
            ["By ", Reference(step.uses or ""), f"{reason}, ", *statement, ". "]
            if statement
            else ["Apply ", Reference(step.uses or ""), f"{reason}. "]
        )

    def _calculation(self, steps: list[Line]) -> Display:
        """One step a line, with its reason beside it if all fit, and otherwise below."""
        statements = [self.named(step.statement.shown) for step in steps]
        start = self.tex(statements[0].args[0], SUM) if statements[0].op in RELATIONS else ""
        left = start if start and width(start) < 0.3 * LINE else ""
        groups = []
        for position, statement in enumerate(statements):
            if statement.op not in RELATIONS or len(steps) == 1 and width(self.tex(statement)) <= LINE:
                groups.append(_indented(rows(statement, self.tex)))
                left = ""
                continue
            first, *rest = rows(statement.args[1], self.tex, LINE - width(left) - 6, SUM)
            lead = _indented(rows(statement.args[0], self.tex)) if not left and not position else []
            indent = r"\quad " * (not left)
            groups.append(
                [
                    *lead,
                    f"{left * (not position)} & {indent}{{}} {RELATION_SYMBOLS[statement.op]} {first}",
                    *(rf"& \qquad {{}} {row}" for row in rest),
                ]
            )
        reasons = [step.reason + f" [{step.verdict}]" * (step.verdict != "proved") for step in steps]
        widest = max(
            width(row) + width(left) * row.lstrip().startswith("&") for group in groups for row in group
        )
        is_beside = widest + 0.85 * max(map(len, reasons)) + 5 <= LINE
        for group, reason in zip(groups, reasons, strict=True):
            notes = [
                rf"\text{{\small {escaped(row)}}}"
                for row in textwrap.wrap(
                    f"({reason.strip()})" * bool(reason.strip()), int(LINE - width(left)) - 4
                )
            ]
            if is_beside and notes:
                group[-1] += f" && {notes[0]}"
            else:
                group += [rf"& \qquad {note}" for note in notes]
        return _aligned([row for group in groups for row in group])


def conjuncts_of(statement: Term) -> list[Term]:
    """The parts of a conjunction, with a chain such as 0 < p < 1 left whole."""
    if statement.op != "and":
        return conjuncts(statement)
    return [
        part
        for run in chains(statement)
        for part in ([statement.with_args(run)] if len(run) > 1 else conjuncts_of(run[0]))
    ]


def _runs(steps: Iterable[Line]) -> Iterator[list[Line]]:
    """The steps, with the lines of one calculation together."""
    run: list[Line] = []
    for step in steps:
        if run and not step.continues:
            yield run
            run = []
        run.append(step)
    yield run


def shared_notation(reports: list[Report]) -> tuple[list[Definition], list[Piece]]:
    """What several results of a topic define alike, and a paragraph that defines it once."""
    used = [used_definitions(report.definitions, all_terms(report)) for report in reports]
    meanings: dict[str, set[tuple[Definition, str | None]]] = {}
    for report, definitions in zip(reports, used, strict=True):
        for d in definitions:
            meanings.setdefault(d.head.name, set()).add((d, report.symbols.get(d.head.name)))
    everything = list(dict.fromkeys(d for definitions in used for d in definitions))
    symbols: dict[str, set[str]] = {}
    for report in reports:
        for name in {
            t.name
            for term in (*all_terms(report), *(d.shown for d in report.definitions))
            for t in subterms(term, under_binders=True)
        }:
            symbols.setdefault(name, set()).add(report.symbols.get(name, ""))
    shared: list[Definition] = []
    for d in everything:
        names = {t.name for t in subterms(d.shown, under_binders=True)} | {d.head.name}
        is_clear = all(
            len(symbols.get(name, ())) <= 1
            and (name not in meanings or name == d.head.name or name in {s.head.name for s in shared})
            for name in names
        )
        if is_clear and len(meanings[d.head.name]) == 1 and sum(d in definitions for definitions in used) > 1:
            shared.append(d)
    merged = Report(
        "",
        "",
        symbols={
            name: tex
            for report in reports
            for name, tex in report.symbols.items()
            if symbols.get(name) == {tex}
        },
    )
    return shared, punctuated(
        ["Throughout this section, ", *Layout(merged).definition_display(shared), "."]
    ) if shared else []


def status(report: Report) -> list[Piece]:
    """The verdict in a sentence, with what the result rests on."""
    points = sum(step.points for step in report.steps)
    checked = f"; mpmath agrees with its steps to {report.digits} digits" * bool(points)
    if report.verdict == "proved":
        pieces: list[Piece] = [f"Proved by the kernel{checked}. "]
    else:
        problems = [report.problem, *(step.problem for step in report.steps)]
        pieces = [
            f"Verdict: {report.verdict}. ",
            *(f"{problem.rpartition(': ')[2].capitalize()}. " for problem in problems[:1] if problem),
        ]
    for opening, ids in (("Uses ", report.depends_on), ("Repaired by ", report.repairs)):
        pieces += [opening, *_listed([Reference(id)] for id in ids), ". "] * bool(ids)
    return [*pieces, *[f"Cites: {', '.join(report.cited)}."] * bool(report.cited)]


def topics(reports: Iterable[Report]) -> Iterator[tuple[str, list[Report]]]:
    return ((topic, list(group)) for topic, group in groupby(reports, key=lambda report: report.topic))


def kind(report: Report) -> str:
    """Only a proved result is called a theorem."""
    return (
        "theorem"
        if report.verdict == "proved"
        else "erratum"
        if report.verdict == report.declared == "refuted"
        else "unproved"
    )


ERRATUM = "The copy of the source that was consulted states the following, which does not hold as printed. "
