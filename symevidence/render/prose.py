"""Statements as sentences: pieces of text and mathematics, which the LaTeX and Markdown writers then spell."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ..syntax.binders import MAY_REACH_INFINITY
from ..syntax.notation import Definition, used_definitions
from ..syntax.terms import RELATIONS, TRUE, ZERO, Term, all_of, conjuncts, variable
from ..syntax.walk import AND, chains, unquantified
from .breaking import LINE, rows
from .declarations import conditions_of, is_declaration, is_random, spelled_out, subject_of
from .spelling import RANGE, cleaned, marked
from .tex import TexPrinter
from .widths import width


class Math(NamedTuple):
    tex: str


class Reference(NamedTuple):
    id: str


class Display(NamedTuple):
    tex: str


Piece = str | Math | Reference | Display  # a str is plain text
_INLINE, _SHORT = 38, 24  # widths, in digits
_WORDY = frozenset({"forall", "when", "implies"})
_END = "\n\\end{aligned}"


def listed(groups: Iterable[Sequence[Piece]], comma: str = ", ", last: str = " and ") -> list[Piece]:
    groups, pieces = list(groups), list[Piece]()
    for position, group in enumerate(groups):
        if position:
            pieces.append(last if position == len(groups) - 1 else comma)
        pieces += group
    return pieces


def aligned(lines: list[str]) -> Display:
    if len(lines) == 1 and "&&" not in lines[0]:
        return Display(lines[0].replace("&", "", 1))
    return Display("\\begin{aligned}\n" + " \\\\\n".join(lines) + _END)


def indented(lines: list[str]) -> list[str]:
    return [f"& {lines[0]}", *(rf"& \qquad {{}} {line}" for line in lines[1:])]


def ended(tex: str, mark: str) -> str:
    """With a comma or a full stop, which would only dangle after a brace of cases."""
    if tex.endswith(_END):
        return ended(tex.removesuffix(_END), mark) + _END
    return tex if tex.endswith("{cases}") else tex + mark


def punctuated(pieces: Iterable[Piece]) -> list[Piece]:
    """Move a mark that follows a display into it."""
    found: list[Piece] = []
    for piece in filter(None, pieces):
        if found and isinstance(found[-1], Display) and isinstance(piece, str) and piece[0] in ",.;":
            found[-1], piece = Display(ended(found[-1].tex, piece[0])), piece[1:]
        found.append(piece)
    return found


def parts_of(statement: Term) -> list[Term]:
    """The parts of a conjunction, with a chain such as 0 < p < 1 left whole."""
    if (statement := cleaned(statement)).op != "and":
        return conjuncts(statement)
    return [run[0] if len(run) == 1 else statement.with_args(run) for run in chains(statement)]


def is_wordy(statement: Term) -> bool:
    return not statement.ops.isdisjoint(_WORDY)


class Prose:
    def __init__(self, tex: TexPrinter) -> None:
        self.tex = tex

    def text(self, source: str) -> list[Piece]:
        """An author's words. A formula between backticks is set as mathematics."""
        return [part if isinstance(part, str) else Math(self.tex.inline(part)) for part in marked(source)]

    def math(self, term: Term, is_main: bool = False) -> Piece:
        is_tall = not term.ops.isdisjoint(MAY_REACH_INFINITY)
        room = _SHORT if is_main or is_tall else _INLINE
        if width(self.tex.inline(term)) <= room and "Piecewise" not in term.ops:
            return Math(self.tex.inline(term))
        return aligned(indented(rows(term, self.tex)))

    def statement(self, statement: Term, is_main: bool = False) -> list[Piece]:
        """With its quantifiers and outer connectives in words. A main statement is displayed sooner."""
        statement = cleaned(statement)
        if statement.op == "forall":
            names, body = unquantified(statement)
            condition, body = body.args if body.op == "when" else (TRUE, body)
            return ["for all ", *self.range(names, parts_of(condition)), ", ", *self.statement(body, is_main)]
        if statement.op in ("when", "implies"):
            condition, body = statement.args
            return ["if ", *self.statement(condition), ", then ", *self.statement(body, is_main)]
        if len(parts := parts_of(statement)) < 2:
            return [self.math(statement, is_main)]
        if is_wordy(statement):
            return listed((self.statement(part, is_main) for part in parts), "; ", "; and ")
        if is_main and width(self.tex(statement)) > _INLINE:
            return [self._stacked(parts)]
        return self.conditions(parts)

    def hypotheses(
        self, given: Iterable[Term], definitions: Sequence[Definition] = (), defining: Sequence[Piece] = ()
    ) -> list[Piece]:
        """Whole sentences: the random variables first, and then what is supposed. `defining` comes before its use."""
        parts = spelled_out(parts_of(all_of(*given)), definitions)
        supposed = [part for part in parts if not is_declaration(part)]
        plain = [part for part in supposed if not is_wordy(part)]
        clauses = [self.conditions(plain), *map(self.statement, filter(is_wordy, supposed))]
        pieces = self._general([x for part in parts if is_random(part) for x in part.args])
        pieces += self._laws(laws := [part for part in parts if part.op == "~"])
        pieces = [*defining, *pieces] if used_definitions(list(definitions), laws) else [*pieces, *defining]
        if supposed:
            pieces += ["Suppose that ", *listed(filter(None, clauses), "; that ", "; and that "), ". "]
        return pieces

    def _general(self, variables: list[Term]) -> list[Piece]:
        what = "random variables" if variables[1:] else "a random variable"
        names = listed([Math(self.tex(x))] for x in variables)
        return ["Let ", *names, f" be {what} with finite moments. "] if variables else []

    def _laws(self, declarations: list[Term]) -> list[Piece]:
        if not declarations:
            return []
        subjects = list(map(subject_of, declarations))
        is_a_chain = all(set(conditions_of(d)) >= set(subjects[:place]) for place, d in enumerate(declarations))
        is_hierarchy = any(map(conditions_of, declarations))
        ending = "" if is_a_chain else ", with no other dependence" if is_hierarchy else " be independent"
        if sum(width(self.tex.inline(d)) for d in declarations) <= LINE:
            return ["Let ", *listed([Math(self.tex.inline(d))] for d in declarations), f"{ending}. "]
        return ["Let ", self._stacked(declarations), f"{ending}. "]

    def _stacked(self, statements: list[Term]) -> Display:
        groups = [indented(rows(statement, self.tex)) for statement in statements]
        for group in groups[:-1]:
            group[-1] = ended(group[-1], ",")
        return aligned([row for group in groups for row in group])

    def conditions(self, parts: list[Term]) -> list[Piece]:
        """A list in which `a > 0, b > 0` becomes `a, b > 0`, and an `or` keeps its brackets."""
        groups: list[list[Piece]] = []
        for is_positive, run in groupby(parts, key=_says_positive):
            if is_positive:
                groups.append([Math(", ".join(self.tex(part.args[0]) for part in run) + " > 0")])
                continue
            for part in run:
                is_loose = part.op in ("or", "iff") and len(parts) > 1
                groups.append([Math(self.tex(part, AND))] if is_loose else self.statement(part))
        return listed(groups)

    def range(self, names: Sequence[str], conditions: list[Term]) -> list[Piece]:
        """`x > 0`, or `x, y with ...`."""
        if len(conditions) == len(names) and all(map(_is_about, conditions, names)):
            return self.conditions(conditions)
        variables = Math(", ".join(map(self.tex.symbol, names)))
        return [variables, " with ", *self.conditions(conditions)] if conditions else [variables]


def _says_positive(statement: Term) -> bool:
    return statement.op == ">" and statement.args[0].op == "variable" and statement.args[1] is ZERO


def _is_about(condition: Term, name: str) -> bool:
    return (condition.op in RELATIONS or condition.name == RANGE) and condition.args[0] is variable(name)
