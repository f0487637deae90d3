"""Statements as sentences, with their quantifiers and outer connectives in words."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from ..syntax.binders import MAY_REACH_INFINITY
from ..syntax.terms import RELATIONS, TRUE, ZERO, Term, conjuncts, make, variable
from ..syntax.walk import AND, chains, unquantified
from .breaking import LINE, rows
from .marks import Math, marked
from .phrases import MAXIMISER, MINIMISER, RANGE, SOLUTION, parts_of_phrase
from .pieces import Display, Piece, aligned, ended, indented, listed
from .spelling import cleaned
from .tex import TexPrinter
from .widths import display_width, width

_INLINE, _SHORT = 36, 22  # widths, in digits
_WORDY = frozenset({"forall", "when", "implies"})
_PHRASES = (MINIMISER, MAXIMISER, SOLUTION)


def parts_of(statement: Term) -> list[Term]:
    """The parts of a conjunction, with a chain such as 0 < p < 1 left whole."""
    if (statement := cleaned(statement)).op != "and":
        return conjuncts(statement)
    return [run[0] if len(run) == 1 else statement.with_args(run) for run in chains(statement)]


def is_wordy(statement: Term) -> bool:
    return not statement.ops.isdisjoint(_WORDY) or any(part.name in _PHRASES for part in conjuncts(statement))


class Prose:
    def __init__(self, tex: TexPrinter) -> None:
        self.tex = tex

    def text(self, source: str) -> list[Piece]:
        return [Math(self.tex.inline(part)) if isinstance(part, Term) else part for part in marked(source)]

    def math(self, term: Term, room: float = _INLINE) -> Piece:
        """It is displayed if it is wider than the room, or too tall for a line of text."""
        inline, room = self.tex.inline(term), room if term.ops.isdisjoint(MAY_REACH_INFINITY) else min(room, _SHORT)
        is_tall = any(command in re.sub(r"\\frac\{(d|1\}\{\w\})", "", inline) for command in (r"\frac", r"\begin"))
        return Math(inline) if width(inline) <= room and not is_tall else aligned(indented(rows(term, self.tex)))

    def statement(self, statement: Term, room: float = _INLINE) -> list[Piece]:
        statement = cleaned(statement)
        if statement.op == "forall":
            return self._for_all(statement, room)
        if statement.op in ("when", "implies"):
            condition, body = statement.args
            return ["if ", *self.statement(condition), ", then ", *self.statement(body, room)]
        if statement.name in _PHRASES:
            return self._phrase(statement, room)
        if statement.op == "not" and not statement.args[0].name:
            return ["it is false that ", *self.statement(statement.args[0], room)]
        if statement.op == "not":
            return [self.math(statement.args[0], room), " fails"]
        if statement.op == "integer":
            return [Math(self.tex.inline(statement.args[0])), " is an integer"]
        if statement.op == "defined" and not statement.args[0].is_statement:
            return [self.math(statement.args[0]), " exists"]
        if len(parts := parts_of(statement)) < 2:
            return [self.math(statement, room)]
        if is_wordy(statement):
            return listed((self.statement(part, room) for part in parts), "; ", ", and ")
        is_long = room < _INLINE and (not room or width(self.tex.inline(statement)) > 1.5 * room)
        return [self.stacked(parts)] if is_long else self.conditions(parts)

    def _for_all(self, statement: Term, room: float) -> list[Piece]:
        names: list[str] = []
        conditions: list[Term] = []
        while statement.op == "forall":
            inner, statement = unquantified(statement)
            condition, statement = statement.args if statement.op == "when" else (TRUE, statement)
            names, conditions = names + inner, conditions + parts_of(condition)
        scope, body = self.range(names, conditions), self.statement(statement, room)
        if is_wordy(statement):
            return [*scope, ", ", *body]
        words = "".join(piece.tex if isinstance(piece, Math) else rf"\text{{{piece}}}" for piece in scope)
        if isinstance(last := body[-1], Display) and not any(isinstance(piece, Display) for piece in scope):
            beside = ended(last.tex, rf" \qquad {words}") if "cases" not in last.tex else rf"{last.tex} \qquad {words}"
            if display_width(last.tex) + width(words) < LINE - 8:
                return [*body[:-1], Display(beside)]
        return [*body, " ", *scope]

    def _phrase(self, phrase: Term, room: float) -> list[Piece]:
        x, subject, value, condition = parts_of_phrase(phrase)
        where = self.conditions(parts_of(condition)) if condition is not TRUE else []
        if phrase.name == SOLUTION:
            opening: list[Piece] = ["for ", *where, ", "] if where else []
            return [*opening, self.math(subject), " holds exactly when ", self.math(make("==", x, value), room)]
        noun = phrase.name.removeprefix("the ")
        if value.op == "variable" and room:
            over = where or [Math(self.tex(x))]
            return [Math(self.tex(value)), f" is the unique {noun} of ", self.math(subject), " over ", *over]
        return [f"the {noun} is unique, and ", aligned(indented(rows(phrase, self.tex)))]

    def stacked(self, statements: list[Term]) -> Display:
        """Equations that fit on their rows are aligned at the sign."""
        groups = [indented(rows(statement, self.tex)) for statement in statements]
        if all(
            s.op in RELATIONS and len(g) == 1 and width(self.tex(s.args[0])) < 16
            for s, g in zip(statements, groups, strict=True)
        ):
            groups = [[" & ".join(self.tex.chain([s]))] for s in map(self.tex.prepared, statements)]
        for (earlier, group), (later, following) in pairwise(zip(statements, groups, strict=True)):
            if earlier.op == later.op == "==" and earlier.args[0] is later.args[0] and not following[0].startswith("&"):
                following[0] = following[0][following[0].index("&") :]
            else:
                group[-1] = ended(group[-1], ",")
        return aligned([row for group in groups for row in group])

    def conditions(self, parts: list[Term]) -> list[Piece]:
        """A list in which `a > 0, b > 0` becomes `a, b > 0`, and an `or` keeps its brackets."""
        groups: list[list[Piece]] = []
        tall = [p for p in parts if p.op in RELATIONS and isinstance(self.math(p), Display)] if len(parts) > 1 else []
        parts = [part for part in parts if part not in tall] if tall[1:] else parts
        first = {sign_in(part): place for place, part in reversed(list(enumerate(parts)))}
        together = sorted(enumerate(parts), key=lambda pair: first[sign] if (sign := sign_in(pair[1])) else pair[0])
        for sign, run in groupby((part for _, part in together), key=sign_in):
            if sign:
                names = ", ".join(self.tex(part.args[0]) for part in run)
                groups.append([Math(f"{names} {self.tex.word(sign)} 0")])
                continue
            for part in run:
                is_loose = part.op in ("or", "iff", "integer") and len(parts) > 1
                groups.append([Math(self.tex(part, AND))] if is_loose else self.statement(part))
        return listed([*groups, [self.stacked(tall)]] if tall[1:] else groups)

    def range(self, names: Sequence[str], conditions: list[Term]) -> list[Piece]:
        """`for all x > 0`, `for i, j = 1, ..., n`, or `for all x and y with ...`."""
        counted = {c.args[0].name: c for c in conditions if c.name == RANGE and c.args[0].name in names}
        free, rest = (
            [name for name in names if name not in counted],
            [c for c in conditions if c not in counted.values()],
        )
        if rest and counted:
            counted, free, rest = {}, list(names), conditions
        runs = groupby(counted.values(), key=lambda condition: condition.args[1:])
        counts = [[Math(self.tex.counting([c.args[0] for c in run], *ends))] for ends, run in runs]
        if not free:
            return ["for ", *listed(counts)]
        if list(map(_subject, rest)) == list(map(variable, free)):
            return ["for " if all(c.op == "and" for c in rest) else "for all ", *self.conditions(rest)]
        variables = listed([*([Math(self.tex.symbol(name))] for name in free), *counts])
        return ["for all ", *variables, *([" with ", *self.conditions(rest)] if rest else [])]


def sign_in(statement: Term) -> str:
    """The relation, if it compares a name with 0."""
    is_sign = statement.op in (">", ">=") and statement.args[0].op == "variable" and statement.args[1] is ZERO
    return statement.op if is_sign else ""


def _subject(condition: Term) -> Term | None:
    if condition.op == "and" and len(condition.args) == 2:
        return condition.args[1].args[0]
    return condition.args[0] if condition.op in RELATIONS else None
