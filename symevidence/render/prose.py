"""Statements as sentences, with their quantifiers and outer connectives in words."""

from collections.abc import Sequence
from itertools import groupby

from ..syntax.binders import MAY_REACH_INFINITY
from ..syntax.terms import RELATIONS, TRUE, ZERO, Term, conjuncts, make, variable
from ..syntax.walk import AND, chains, unquantified
from .breaking import rows
from .marks import Math, marked
from .phrases import MAXIMISER, MINIMISER, RANGE, SOLUTION, parts_of_phrase
from .pieces import Display, Piece, aligned, ended, indented, listed
from .spelling import cleaned
from .tex import TexPrinter
from .widths import width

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
        is_tall = any(command in inline.replace(r"\frac{d", "") for command in (r"\frac", r"\begin"))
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
        if statement.op == "integer":
            return [Math(self.tex.inline(statement.args[0])), " is an integer"]
        if statement.op == "defined" and not statement.args[0].is_statement:
            return [self.math(statement.args[0]), " exists"]
        if len(parts := parts_of(statement)) < 2:
            return [self.math(statement, room)]
        if is_wordy(statement):
            return listed((self.statement(part, room) for part in parts), "; ", ", and ")
        is_long = room < _INLINE and width(self.tex(statement)) > room
        return [self.stacked(parts)] if is_long else self.conditions(parts)

    def _for_all(self, statement: Term, room: float) -> list[Piece]:
        names: list[str] = []
        conditions: list[Term] = []
        while statement.op == "forall":
            inner, statement = unquantified(statement)
            condition, statement = statement.args if statement.op == "when" else (TRUE, statement)
            names, conditions = names + inner, conditions + parts_of(condition)
        scope, body = self.range(names, conditions), self.statement(statement, room)
        return [*scope, ", ", *body] if is_wordy(statement) else [*body, " ", *scope]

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
        for group in groups[:-1]:
            group[-1] = ended(group[-1], ",")
        return aligned([row for group in groups for row in group])

    def conditions(self, parts: list[Term]) -> list[Piece]:
        """A list in which `a > 0, b > 0` becomes `a, b > 0`, and an `or` keeps its brackets."""
        groups: list[list[Piece]] = []
        first = {sign_in(part): place for place, part in reversed(list(enumerate(parts)))}
        together = sorted(enumerate(parts), key=lambda pair: first[sign] if (sign := sign_in(pair[1])) else pair[0])
        for sign, run in groupby((part for _, part in together), key=sign_in):
            if sign:
                names = ", ".join(self.tex(part.args[0]) for part in run)
                groups.append([Math(f"{names} {self.tex.word(sign)} 0")])
                continue
            for part in run:
                is_loose = part.op in ("or", "iff") and len(parts) > 1
                groups.append([Math(self.tex(part, AND))] if is_loose else self.statement(part))
        return listed(groups)

    def range(self, names: Sequence[str], conditions: list[Term]) -> list[Piece]:
        """`for all x > 0`, `for i = 1, ..., n`, or `for all x, y with ...`."""
        subjects = [_subject(condition) for condition in conditions]
        if subjects == list(map(variable, names)):
            is_bounded = all(condition.op not in RELATIONS for condition in conditions)
            counted = [Math(self.tex.counting(c)) if c.name == RANGE else None for c in conditions]
            pieces = listed([c] for c in counted if c) if all(counted) else self.conditions(conditions)
            return ["for " if is_bounded and "integer" not in {c.op for c in conditions} else "for all ", *pieces]
        variables = listed([Math(self.tex.symbol(name))] for name in names)
        return ["for all ", *variables, *([" with ", *self.conditions(conditions)] if conditions else [])]


def sign_in(statement: Term) -> str:
    """The relation, if it compares a name with 0."""
    is_sign = statement.op in (">", ">=") and statement.args[0].op == "variable" and statement.args[1] is ZERO
    return statement.op if is_sign else ""


def _subject(condition: Term) -> Term | None:
    if condition.op == "and" and len(condition.args) == 2:
        return condition.args[1].args[0]
    return condition.args[0] if condition.op in RELATIONS or condition.name == RANGE else None
