"""Steps as the paragraphs of a proof."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ..derivation.report import Block, Line, Report, quantified
from ..syntax.terms import Term, all_of, conjuncts, make
from .calculations import calculation
from .layout import ORDINALS, Layout, equation_label
from .marks import Math
from .pieces import Break, Display, Equation, Piece, Reference, listed, numbered, punctuated, sentence
from .prose import is_wordy, parts_of
from .reasons import Grammar, as_gerund, grammar, has_verb

_UNTOLD = ("from the steps above", "compare", "evaluate")
_ROOM, _ARTICLES = 26, ("a ", "an ", "the ")
_LINKS = {
    Grammar.ACTION: " comes from ",
    Grammar.CLAUSE: " holds because ",
    Grammar.PHRASE: " holds ",
    Grammar.REMARK: " uses ",
}


class _Group(NamedTuple):
    block: Block
    items: list["_Item"]


_Item = _Group | list[Line]  # a list is a calculation, or steps with one reason


def _items(steps: Sequence[Line], depth: int = 0) -> Iterator[_Item]:
    for block, group in groupby(steps, key=lambda step: step.blocks[depth:][:1]):
        if block:
            yield _Group(block[0], list(_items(list(group), depth + 1)))
            continue
        runs: list[list[Line]] = []
        for step in group:
            runs += [[]] * (not runs or not step.continues)
            runs[-1] = [*runs[-1], step]
        yield from runs


def _is_single(item: _Item) -> bool:
    return isinstance(item, list) or len(item.items) == 1 and _is_single(item.items[0])


class Proof:
    def __init__(self, layout: Layout, others: Mapping[str, Report]) -> None:
        """`others` are the results whose equations can be referred to."""
        self.layout, self.report, self.prose, self.others = layout, layout.report, layout.prose, others
        steps = self.report.steps
        before = {later.number: earlier.number for earlier, later in zip(steps, steps[1:], strict=False)}
        self._references = {
            step.number: [n for n in step.rests_on if n != before.get(step.number) or step.rests_on[1:]]
            for step in steps
        }
        self._wanted = {number for numbers in self._references.values() for number in numbers}
        self._labels: dict[int, str] = {}
        self._last_reason, self._last_name = "", list[Piece]([""])

    def paragraphs(self) -> list[Piece]:
        pieces = self.layout.write(self.report.all_terms) + self._sentences(list(_items(self.report.steps)), True)
        while pieces and isinstance(pieces[-1], Break):
            pieces.pop()
        return punctuated(pieces)

    def _sentences(self, items: list[_Item], is_outermost: bool = False) -> list[Piece]:
        pieces: list[Piece] = []
        cases, items = 0, self._merged(items)
        for place, item in enumerate(items):
            if _is_single(item):
                is_case = isinstance(item, _Group) and not item.block.names
                is_after_long = place > 0 and not _is_single(items[place - 1])
                is_joining = isinstance(item, list) and "Piecewise" in item[0].statement.shown.ops
                opening = (
                    ""
                    if is_case or is_joining
                    else "in either case, "
                    if cases == 2
                    else "in general, " * bool(cases and is_after_long)
                )
                link = "we have " if not place else "hence " if item is items[-1] else ("also ", "next, ")[place % 2]
                pieces += self._sentence(item, [opening] if opening else [], link)
            elif isinstance(item, _Group):
                pieces += (
                    [Break()] * bool(pieces) + self._opening(item.block, bool(place)) + self._sentences(item.items)
                )
                pieces += [Break()] * (not is_outermost or items[place + 2 :] != [] or not item.block.names)
            cases = cases + 1 if isinstance(item, _Group) and not item.block.names else 0
        return pieces

    def _merged(self, items: list[_Item]) -> list[_Item]:
        """Neighbours with the same reason make one sentence."""
        merged: list[_Item] = []
        for item in items:
            if isinstance(item, _Group):
                item = item._replace(items=self._merged(item.items))
            last = merged[-1] if merged else None
            if isinstance(item, list) and isinstance(last, list) and self._go_together(last, item):
                merged[-1] = last + item
            else:
                merged.append(item)
        return merged

    def _go_together(self, first: list[Line], second: list[Line]) -> bool:
        steps = first + second
        if any(step.continues or step.verdict != "proved" for step in steps):
            return False
        if any(step.uses for step in steps):
            return all(self._cited(step) for step in steps)
        kinds = {(step.reason, step.statement.shown.op, self._as_stated(step) is None) for step in steps}
        is_referred_to = any(step.number in self._wanted or self._references[step.number] for step in steps)
        return (
            len(kinds) == 1
            and not is_referred_to
            and len(steps) < 7
            and bool(steps[0].reason or steps[-1].number > len(self.report.steps))
        )

    def _conditions(self, block: Block) -> list[Term]:
        return parts_of(all_of(*map(self.layout.named, block.conditions)))

    def _opening(self, block: Block, is_later: bool) -> list[Piece]:
        now = "now " * is_later
        if not block.names:
            return sentence(f"{now}suppose that ", *self.prose.conditions(self._conditions(block)))
        word, *rest = self.prose.range(block.names, self._conditions(block))
        if word == "for ":
            rest = [*listed([Math(self.prose.tex.symbol(name))] for name in block.names), " with ", *rest]
        return sentence(f"{now}fix ", *rest)

    def _sentence(self, item: _Item, lead: list[Piece], link: str) -> list[Piece]:
        if isinstance(item, _Group):
            conditions = self._conditions(item.block)
            scope = (
                self.prose.range(item.block.names, conditions)
                if item.block.names
                else ["if ", *self.prose.conditions(conditions)]
            )
            return self._sentence(item.items[0], [*lead, *scope, ", "], "we have " if item.block.names else "then ")
        if item[0].uses:
            return sentence(*lead, *self._use(item))
        if len(item) > 1 and item[1].continues:
            return self._calculation(item, lead, link)
        return self._step(item, lead, link if not lead or link in ("we have ", "then ") else "")

    def _pointers(self, steps: list[Line]) -> list[Piece]:
        labels = (self._labels.get(number) for step in steps for number in self._references[step.number])
        return listed(
            [Equation(label)] for label in sorted(set(filter(None, labels)), key=list(self._labels.values()).index)
        )

    def _labelled(self, steps: list[Line], pieces: list[Piece]) -> list[Piece]:
        if not any(step.number in self._wanted for step in steps) or not any(isinstance(p, Display) for p in pieces):
            return pieces
        label = equation_label(self.report.id, f"step-{len(set(self._labels.values())) + 1}")
        self._labels |= dict.fromkeys((step.number for step in steps), label)
        return numbered(pieces, label)

    def _calculation(self, steps: list[Line], lead: list[Piece], link: str) -> list[Piece]:
        statements, pointers = [self.layout.named(step.statement.shown) for step in steps], self._pointers(steps)
        reasons = [_reason(step) for step in steps]
        if len(steps) == 2 and not reasons[1] and statements[1].args[1].size == 1 and statements[0].op == "==":
            both = make("and", *statements)  # a value and its sign
            return self._told(self.prose.statement(both, _ROOM), reasons[0], pointers, lead, link)
        display, is_beside = calculation(self.prose, statements, reasons)
        opening = ["by ", *pointers, ","] if pointers else [link.strip() if not lead or link == "then " else "we have"]
        if not is_beside and grammar(reasons[0]) is Grammar.ACTION:
            opening, reasons[0] = [*self._action(reasons[0], pointers), " gives"], ""
        pieces = [*sentence(*lead, *opening)[:-1], *self._labelled(steps, [display])]
        return pieces if is_beside or not any(reasons) else pieces + self._commentary(reasons)

    def _commentary(self, reasons: list[str]) -> list[Piece]:
        """The reasons for the lines of a calculation, as a sentence after it."""
        clauses: list[list[Piece]] = []
        for place, reason in ((place, reason) for place, reason in enumerate(reasons) if reason):
            which = (
                "last"
                if place == len(reasons) - 1 > 0 and (place > 1 or not clauses)
                else ORDINALS[min(place, len(ORDINALS) - 1)]
            )
            subject = (
                f"the {which}{' step' * (not clauses)}" if place < len(ORDINALS) or which == "last" else "the next"
            )
            kind = grammar(reason)
            if kind is Grammar.REMARK and (has_verb(reason) or not reason.startswith(_ARTICLES)):
                clauses.append([f"{subject} holds (", *self.prose.text(reason), ")"])
            else:
                clauses.append(
                    [subject + _LINKS[kind], *self.prose.text(as_gerund(reason) if kind is Grammar.ACTION else reason)]
                )
        return sentence(*listed(clauses, last=", and "))

    def _as_stated(self, step: Line) -> list[Piece] | None:
        """A name for the step, if with its conditions it only repeats the theorem or a part of it."""
        if step.verdict != "proved" or self.report.verdict != "proved" or step.number in self._wanted:
            return None
        shown = step.statement.shown
        for block in reversed(step.blocks):
            shown = quantified(shown, block.names, block.conditions)
        return self.layout.names_for_parts.get(self.prose.tex(self.layout.named(shown)))

    def _step(self, steps: list[Line], lead: list[Piece], link: str) -> list[Piece]:
        reason, pointers = _reason(steps[0]), self._pointers(steps)
        if all(names := [self._as_stated(step) for step in steps]):
            whole_name = self.layout.names_for_parts.get(
                self.prose.tex(all_of(*(self.layout.named(s.statement.shown) for s in steps)))
            )
            return self._repeated(whole_name or self._several(list(filter(None, names))), steps[0], pointers)
        statements = [self.layout.named(step.statement.shown) for step in steps]
        if all(s.op == "implies" and not is_wordy(s.args[1]) for s in statements):
            halves = ([*self.prose.statement(s.args[1]), " if ", *self.prose.statement(s.args[0])] for s in statements)
            return self._told(listed(halves, last=", and "), reason, pointers, lead, link.replace("next, ", "so "))
        whole = all_of(*statements)
        body = self._labelled(steps, self.prose.statement(whole, _ROOM * (steps[0].number not in self._wanted)))
        if reason and reason == self._last_reason and not pointers:
            return sentence(
                "likewise, ", *lead, *[link] * (link == "then " or isinstance(body[0], Math) and bool(lead)), *body
            )
        self._last_reason = reason
        return self._told(body, reason, pointers, lead, link)

    def _several(self, names: list[list[Piece]]) -> list[Piece]:
        if len(names) == 1:
            return names[0]
        ordinals = listed(
            [str(name[0]).removeprefix("the ").removeprefix("part ").removesuffix(" line of ")] for name in names
        )
        return (
            ["each of the ", *ordinals, " lines of ", names[0][-1]] if names[0][1:] else ["each of parts ", *ordinals]
        )

    def _told(self, body: list[Piece], reason: str, pointers: list[Piece], lead: list[Piece], link: str) -> list[Piece]:
        words, kind = self.prose.text(reason), grammar(reason)
        by: list[Piece] = ["by ", *pointers, ", "] if pointers else []
        is_clause = isinstance(body[0], str) or any(
            isinstance(p, str) and re.search(" (is|holds|exists)", p) for p in body
        )
        have = "we have " * (isinstance(body[0], Math) and not is_clause)
        if kind is Grammar.ACTION:
            return sentence(
                *lead, *self._action(reason, pointers), ", we find that " if is_clause else " gives ", *body
            )
        if kind is Grammar.PHRASE or kind is Grammar.CLAUSE and not lead:
            since = "since " * (kind is Grammar.CLAUSE)
            return sentence(*lead, *by, "and " * bool(by), since, *words, ", ", have, *body)
        opening = by or [
            ""
            if isinstance(body[0], str) and link == "we have "
            else "note that "
            if is_clause and link == "we have " and not lead
            else link
        ]
        if kind is Grammar.CLAUSE or not reason:
            return sentence(*lead, *opening, *body, *([", since ", *words] if reason else []))
        if not any(isinstance(piece, Display) for piece in body):
            return sentence(*lead, *opening, *body, " (", *words, ")")
        if reason.startswith(_ARTICLES) and not has_verb(reason):
            return sentence(*lead, *by, "and " * bool(by), "using ", *words, ", ", "we have " * (not is_clause), *body)
        return sentence(*lead, *by, *words, ": ", *body)

    def _action(self, reason: str, pointers: list[Piece]) -> list[Piece]:
        action = self.prose.text(as_gerund(reason))
        if reason == "substitute" and pointers:
            return [*action, " ", *pointers]
        return ["by ", *pointers, ", ", *action] if pointers else action

    def _repeated(self, name: list[Piece], step: Line, pointers: list[Piece]) -> list[Piece]:
        """For a step that the theorem has stated already."""
        reason, is_first = _reason(step), step is self.report.steps[0]
        words, kind = self.prose.text(reason), grammar(reason)
        if len(name) == len(self._last_name) == 2:  # a further line of the same display
            name = [str(name[0]).removesuffix(" of ")]
        else:
            self._last_name = name
        if kind is Grammar.ACTION:
            return sentence(*self._action(reason, pointers), " gives ", *name)
        subject: list[Piece] = ["equation ", *name] if isinstance(name[0], Equation) else name
        source: list[Piece] = [" from ", *pointers] if pointers else []
        if not reason:
            return (
                sentence("a direct calculation gives " if is_first else "this gives ", *name)
                if not pointers
                else sentence(*subject, " follows", *source)
            )
        if reason.startswith(_ARTICLES) and not has_verb(reason):
            return sentence(*subject, " follows", *source, ", using " if pointers else " from ", *words)
        ending = {Grammar.CLAUSE: [" because ", *words], Grammar.PHRASE: [" ", *words]}.get(kind, [" (", *words, ")"])
        return sentence(*subject, " follows" if pointers or kind is Grammar.REMARK else " holds", *source, *ending)

    def _cited(self, step: Line) -> str | None:
        """The label of the earlier theorem's equation, if the step is that as it stands."""
        other = self.others.get(step.uses or "")
        if other is None or other.statement is None or step.reason or other.verdict != "proved":
            return None
        is_alike = all(self.report.symbols.get(name) == other.symbols.get(name) for name in other.statement.shown.free)
        is_same = conjuncts(other.statement.shown)[0] is conjuncts(step.statement.shown)[0] and is_alike
        return Layout(other).main_label if is_same else None

    def _use(self, steps: list[Line]) -> list[Piece]:
        if all(labels := [self._cited(step) for step in steps]):
            self._labels |= {step.number: label for step, label in zip(steps, labels, strict=True) if label}
            sources: list[list[Piece]] = [
                [Equation(label or ""), " from ", Reference(step.uses or "")]
                for step, label in zip(steps, labels, strict=True)
            ]
            return ["recall ", *listed(sources)]
        (step,) = steps
        shown = self.layout.named(step.statement.shown)
        if shown.op == "and" and shown.args[0].op == "==":
            shown = shown.args[0]  # the formula is what later steps need
        source: list[Piece] = [Reference(step.uses or "")]
        if step.reason:
            source += (
                [" ", *self.prose.text(step.reason)]
                if grammar(step.reason) is Grammar.PHRASE
                else [" (", *self.prose.text(step.reason), ")"]
            )
        if shown.op == "and" or shown.size > 150:
            return ["apply ", *source]
        return [
            "by ",
            *source,
            ", ",
            *self._labelled(steps, self.prose.statement(shown, _ROOM * (step.number not in self._wanted))),
        ]


def _reason(step: Line) -> str:
    told = "" if step.reason in _UNTOLD else step.reason.strip().removesuffix(".")
    return "; ".join(filter(None, (told, "" if step.verdict == "proved" else str(step.verdict))))
