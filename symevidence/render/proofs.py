"""Steps as the paragraphs of a proof."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ..derivation.report import Block, Line, Report
from ..syntax.terms import Term, all_of, conjuncts, make
from .calculations import calculation
from .layout import Layout, equation_label
from .pieces import Break, Display, Equation, Piece, Reference, listed, numbered, punctuated, sentence
from .prose import is_wordy, parts_of
from .reasons import Grammar, as_gerund, grammar

_UNTOLD = ("from the steps above", "compare", "evaluate")
_ROOM = 26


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
                opening = (
                    ""
                    if is_case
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
                pieces.append(Break())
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
        return len(kinds) == 1 and not is_referred_to and steps[-1] is not self.report.steps[-1] and len(steps) < 4

    def _conditions(self, block: Block) -> list[Term]:
        return parts_of(all_of(*map(self.layout.named, block.conditions)))

    def _opening(self, block: Block, is_later: bool) -> list[Piece]:
        now = "now " * is_later
        if not block.names:
            return sentence(f"{now}suppose that ", *self.prose.conditions(self._conditions(block)))
        word, *rest = self.prose.range(block.names, self._conditions(block))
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
        return listed([Equation(label)] for label in dict.fromkeys(filter(None, labels)))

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
        pieces = [*sentence(*lead, *opening)[:-1], *self._labelled(steps, [display])]
        return pieces if is_beside else pieces + self._commentary(reasons)

    def _commentary(self, reasons: list[str]) -> list[Piece]:
        """The reasons for the lines of a calculation, as a sentence after it."""
        clauses: list[list[Piece]] = []
        for place, reason in ((place, reason) for place, reason in enumerate(reasons) if reason):
            which = "last" if place == len(reasons) - 1 > 1 else ORDINALS[min(place, len(ORDINALS) - 1)]
            subject = (
                f"the {which}{' step' * (not clauses)}" if place < len(ORDINALS) or which == "last" else "the next"
            )
            kind = grammar(reason)
            if kind is Grammar.REMARK and not reason.startswith(("a ", "an ", "the ")):
                clauses.append([f"{subject} holds (", *self.prose.text(reason), ")"])
            else:
                clauses.append(
                    [subject + _LINKS[kind], *self.prose.text(as_gerund(reason) if kind is Grammar.ACTION else reason)]
                )
        return sentence(*listed(clauses, last=", and "))

    def _as_stated(self, step: Line) -> list[Piece] | None:
        """A name for the step, if it only repeats the theorem or a part of it."""
        if step.blocks or step.verdict != "proved" or self.report.verdict != "proved" or step.number in self._wanted:
            return None
        return self.layout.names_for_parts.get(self.layout.prose.tex(self.layout.named(step.statement.shown)))

    def _step(self, steps: list[Line], lead: list[Piece], link: str) -> list[Piece]:
        reason, pointers = _reason(steps[0]), self._pointers(steps)
        names = [self._as_stated(step) for step in steps]
        if all(names):
            return self._repeated(listed(filter(None, names)), reason, pointers, lead, steps[0])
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

    def _told(self, body: list[Piece], reason: str, pointers: list[Piece], lead: list[Piece], link: str) -> list[Piece]:
        words, kind = self.prose.text(reason), grammar(reason)
        by: list[Piece] = ["by ", *pointers, ", "] if pointers else []
        is_clause = isinstance(body[0], str) or any(
            isinstance(p, str) and (" is " in p or " holds " in p) for p in body
        )
        if kind is Grammar.ACTION:
            action = self.prose.text(as_gerund(reason))
            if reason == "substitute" and pointers:
                action, by = [*action, " ", *pointers], []
            return sentence(*lead, *by, *action, ", we find that " if is_clause else " gives ", *body)
        if kind is Grammar.PHRASE:
            return sentence(*lead, *words, ", ", *by, *body)
        if kind is Grammar.CLAUSE and (by or link != "then "):
            return sentence(
                *lead,
                *by,
                "and " * bool(by) + "since ",
                *words,
                ", ",
                *([] if is_clause or isinstance(body[0], Display) else ["we have "]),
                *body,
            )
        ending: list[Piece] = [", since ", *words] if kind is Grammar.CLAUSE else [" (", *words, ")"] if reason else []
        link = (
            ""
            if isinstance(body[0], str) and link == "we have "
            else "we see that "
            if is_clause and link == "we have "
            else link
        )
        return sentence(*lead, *(by or [link]), *body, *ending)

    def _repeated(
        self, name: list[Piece], reason: str, pointers: list[Piece], lead: list[Piece], step: Line
    ) -> list[Piece]:
        words, kind = self.prose.text(reason), grammar(reason)
        if kind is Grammar.ACTION:
            return self._told(name, reason, pointers, lead, "")
        if step is self.report.steps[0] and not reason:
            return sentence("a direct calculation gives ", *name)
        source: list[Piece] = ["by ", *pointers, ", "] if pointers else []
        if kind is Grammar.CLAUSE:
            return sentence(*lead, *source, "we obtain ", *name, " because ", *words)
        if kind is Grammar.PHRASE:
            return sentence(*lead, *source, "we obtain ", *name, " ", *words)
        opening = source or ["this gives " if step is not self.report.steps[0] else "a direct calculation gives "]
        return sentence(
            *lead, *opening, *["we obtain "] * bool(source), *name, *([" (", *words, ")"] if reason else [])
        )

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
            sources = (
                [Equation(label or ""), " from ", Reference(step.uses or "")]
                for step, label in zip(steps, labels, strict=True)
            )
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
