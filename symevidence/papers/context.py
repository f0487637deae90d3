"""What a document has said, and which of it holds at each of its links."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from ..mathtex.grammar import Node
from ..mathtex.layout import Side, Statement
from ..mathtex.symbols import letters, names_in, symbol
from ..mathtex.vocabulary import Caveat, Declaration, Definition, Vocabulary
from ..syntax.names import GREEK
from . import cues, turns
from .mentions import Mention
from .records import Step
from .survey import Formula, Place

_NO_NAMES = {"e", "pi_", "d", "i", "j", "partial"}
_MOST_DISPLAYS = 6  # after so many, outside a proof, a law may have been left behind


@dataclass(eq=False)
class Link:
    """One relation with its two sides."""

    formula: Formula
    statement: Statement
    index: int  # in its chain
    number: int  # in the document
    is_condition: bool = False  # on the formula beside it
    is_supposed: bool = False  # a premise, or what a hypothesis says
    defines: str = ""  # the name that it gives a first meaning
    subject: str = ""  # the name that its left side is
    follows: "Link | None" = None  # the equation from which it is derived

    @property
    def left(self) -> Side:
        return self.statement.sides[self.index]

    @property
    def right(self) -> Side:
        return self.statement.sides[self.index + 1]

    @property
    def sign(self) -> str:
        return self.statement.signs[self.index]

    @property
    def is_a_premise(self) -> bool:
        return self.is_supposed and self.formula.stands_alone and self.statement.title.kind == "nothing"

    @property
    def is_declared_new(self) -> bool:
        """Whether the text says in so many words that it is a definition."""
        return len(self.statement.relations) == 1 and cues.DEFINING(self.formula.lead_in.rstrip() + " $")

    @property
    def words(self) -> str:
        """Those of its sentence, with $ for the formula."""
        formula = self.formula
        return " ".join([formula.lead_in, "$", *(part.lead for part in formula.statements), formula.sequel])

    @property
    def node(self) -> Node:
        return Node("chain", self.sign, (self.left.read(), self.right.read()))

    @cached_property
    def tex(self) -> str:
        relation = self.statement.relations[self.index]
        return " ".join(
            filter(
                None,
                (self.text(self.left), self.formula.passage.tex[relation.start : relation.end], self.text(self.right)),
            )
        )

    def step(self) -> Step:
        """Without a reading or a verdict."""
        passage, first = self.formula.passage, (self.right.tokens or [self.statement.relations[self.index]])[0]
        notes = {"left": self.text(self.left), "right": self.text(self.right)}
        return Step(passage.file, passage.line_at(first.start), passage.label, passage.source, self.tex, notes=notes)

    def text(self, side: Side) -> str:
        return side.written(self.formula.passage.tex)

    @cached_property
    def names(self) -> set[str]:
        return self.names_in(self.left) | self.names_in(self.right)

    @cached_property
    def statement_names(self) -> set[str]:
        return {name for side in self.statement.sides for name in self.names_in(side)}

    def names_in(self, side: Side) -> set[str]:
        """Of the numbers and the sequences that it speaks of."""
        usage = self.formula.usage
        if side.node.kind == "nothing":
            return {token.text for token in side.tokens if token.kind == "LETTER"} & usage.numbers - _NO_NAMES

        def visit(node: Node) -> Iterator[str]:
            if found := symbol(node):
                is_element = letters(found.below) & usage.counters or found.below.text and usage.arities(found.stem)
                yield from (
                    [found.stem] if is_element else [found.name] * (found.name in usage.numbers or node is side.node)
                )
                yield from visit(found.power)
            elif node.scripts[0].kind != "big":
                yield from (name for part in node.parts for name in visit(part))

        return set(visit(side.node)) - _NO_NAMES


@dataclass
class Meaning:
    key: str
    definition: Definition
    link: Link
    side: Side
    is_closed: bool  # it holds nothing unknown


@dataclass
class Context:
    links: list[Link] = field(default_factory=list)
    meanings: list[Meaning] = field(default_factory=list)
    laws: list[tuple[str, Declaration, Link]] = field(default_factory=list)
    densities: list[tuple[str, Node, Link]] = field(default_factory=list)
    dummies: list[tuple[str, Link]] = field(default_factory=list)
    conditions: list[Link] = field(default_factory=list)
    shapes: list[Link] = field(default_factory=list)  # proportions whose left side is a name
    ties: list[Link] = field(default_factory=list)  # equations that may restrict their symbols
    descriptions: dict[str, dict[Place, str]] = field(default_factory=dict)  # the words around each symbol
    mentions: dict[str, list[Mention]] = field(default_factory=dict)
    told: dict[str, Definition] = field(default_factory=dict)  # by directives, which prevail

    def vocabulary(self, link: Link, ahead: bool = True) -> Vocabulary:
        """With `ahead`, it includes what is explained just afterwards."""
        definitions = {key: self._as_seen(found, link) for key, found in self.in_force(link, ahead).items()}
        place = link.formula.place
        near = [entry for entry in self.laws if self._is_near(entry[2], link) and self._is_said(entry[2], link, ahead)]
        near = [entry for entry in near if not entry[2].is_a_premise or entry[2].formula is link.formula]
        laws = {
            name: law._replace(doubt=_turn_on_law(name, by, link) or law.doubt or self._doubt_on_law(name, by, link))
            for name, (law, by) in {name: (law, by) for name, law, by in near}.items()
            if not self._is_left_behind(name, by, link)
        }
        return Vocabulary(
            link.formula.usage,
            definitions | self.told,
            laws,
            {name: node for name, node, by in reversed(self.densities) if self._is_near(by, link)},
            tuple(
                name
                for name, by in reversed(self.dummies)
                if by.number <= link.number and by.formula.place.section == place.section
            ),
        )

    def in_force(self, link: Link, ahead: bool = True) -> dict[str, Meaning]:
        found: dict[str, Meaning] = {}
        for meaning in self.meanings:
            by, last = meaning.link, found.get(meaning.key)
            if not link.formula.place.sees(by.formula.place) or by is link:
                continue
            is_far = by.formula.place.section != link.formula.place.section
            if is_far and _is_a_letter(meaning.key) and not by.names <= link.statement_names:
                continue
            if by.number < link.number and self._is_left_behind(meaning.key, by, link):
                continue
            is_model = meaning.definition.body.kind == "sum" and not (by.follows or by.is_supposed or by.is_condition)
            if meaning.definition.is_special and not is_model and not self.is_current(by, link):
                continue
            if by.number < link.number:
                is_same_proof = last and by.formula.place.unit and last.link.formula.place.unit == by.formula.place.unit
                is_same = is_same_proof or last and last.link.statement is by.statement
                if not (last and is_same and last.is_closed and not meaning.is_closed):
                    found[meaning.key] = meaning
            elif ahead and not last and meaning.key not in (link.subject, link.defines) and self._explains(by, link):
                found[meaning.key] = meaning
        return found

    def prose_between(self, first: int, second: int) -> str:
        """Between two links, by their numbers."""
        formulas = {id(link.formula): link.formula for link in self.links[first : second + 1]}
        return " ".join(f.before for f in list(formulas.values())[1:] if f.passage.is_display)

    def _is_near(self, by: Link, link: Link) -> bool:
        return by.formula.place.section == link.formula.place.section and link.formula.place.sees(by.formula.place)

    def _is_said(self, by: Link, link: Link, ahead: bool) -> bool:
        return (
            by.number < link.number
            or ahead
            and by is not link
            and by.formula.sentence == link.formula.sentence
            and self._explains(by, link)
        )

    def _explains(self, later: Link, link: Link) -> bool:
        is_close = later.formula.place.unit or later.formula.display <= link.formula.display + 2
        words = later.statement.lead if later.formula is link.formula else later.formula.lead_in
        return bool(is_close and self._is_near(later, link) and cues.EXPLAINING(words) and not later.follows)

    def is_current(self, by: Link, link: Link) -> bool:
        """Whether a case or a particular value still applies."""
        here, there = link.formula, by.formula
        if not self._is_near(by, link) or by.statement.title.kind != "nothing" and by.statement is not link.statement:
            return False
        if there is here or there.sentence == here.sentence:
            return True
        if by.number > link.number or cues.IN_GENERAL(here.lead_in) or cues.REPORTING(by.words):
            return False
        return (
            there.place.part == "theorem"
            and not there.passage.is_display
            or here.display - there.display <= bool(by.follows) * 3
        )

    def _as_seen(self, meaning: Meaning, link: Link) -> Definition:
        by, name = meaning.link, meaning.key.removesuffix("[]")
        others = (m for m in self.meanings if m.key == meaning.key and m.link.statement is not by.statement)
        is_in_proof = by.formula.place.unit and by.formula.place.unit == link.formula.place.unit
        doubt = meaning.definition.doubt
        if by.formula.place.section != link.formula.place.section:
            doubt = f"{name} was defined in another section"
            if _is_a_letter(name):
                return meaning.definition._replace(doubt=doubt, is_special=True)
        elif not is_in_proof and any(
            self._is_near(m.link, link) and m.link.number < link.number and m.definition.body != meaning.definition.body
            for m in others
        ):
            doubt = f"{name} has more than one definition"
        elif (
            not (is_in_proof or cues.STANDING(by.formula.lead_in))
            and link.formula.display - by.formula.display > _MOST_DISPLAYS
        ):
            doubt = f"{name} was defined long before"
        word = turns.on_a_definition(by.formula, name, link.formula)
        if meaning.definition.is_special and not word and not by.follows:
            word = turns.on_a_value(by.formula, by.names, link.formula)
        return meaning.definition._replace(doubt=_caveat(word, f"what {name} is") or doubt)

    def _mentions_on(self, name: str, link: Link) -> Iterator[Mention]:
        """The latest first."""
        here, found = link.formula, self.mentions.get(name, [])
        for n in reversed(range(bisect_right(found, here.sentence, key=lambda mention: mention.formula.sentence))):
            there = found[n].formula
            if there.place.section != here.place.section:
                return
            if here.place.sees(there.place) and (found[n].is_lasting or there.sentence == here.sentence):
                yield found[n]

    def _renewals(self, name: str, by: Link, link: Link) -> Iterator[Mention]:
        """Where the name is introduced anew between the two. What a theorem says holds throughout its proof."""
        there = by.formula
        if link.formula.place.is_past_the_statement(there.place):
            return
        for mention in takewhile(lambda one: one.formula.sentence > there.sentence, self._mentions_on(name, link)):
            if (mention.formula.display > there.display or mention.sign) and not cues.STANDING(there.lead_in):
                yield mention

    def is_stale(self, condition: Link, link: Link) -> bool:
        """Whether it was said only in passing, as in "the density is 0 for x < 0", or has since been lifted."""
        there = condition.formula
        if there.sentence >= link.formula.sentence or link.formula.place.is_past_the_statement(there.place):
            return False
        is_in_passing = cues.IN_PASSING(there.lead_in) or cues.REPORTING(condition.words)
        return (
            is_in_passing
            or bool(turns.as_provisional(there, link.formula))
            or cues.LIFTING(link.formula.lead_in)
            or any(any(self._renewals(name, condition, link)) for name in condition.names)
        )

    def signs_on(self, link: Link) -> dict[str, str]:
        """The ranges that were last given in words."""
        latest = {name: found for name in self.mentions if (found := next(self._mentions_on(name, link), None))}
        return {name: mention.sign for name, mention in latest.items() if mention.sign}

    def reused(self, link: Link) -> set[str]:
        """Its names that had a definition or a law, which may no longer apply."""
        had = [*((m.key, m.link) for m in self.meanings), *((name, by) for name, _, by in self.laws)]
        names = names_in(link.left.node) | names_in(link.right.node)
        last = {name: by for name, by in had if name in names and by.number < link.number and self._is_near(by, link)}
        return {name for name, by in last.items() if self._is_left_behind(name, by, link)}

    def _is_left_behind(self, name: str, by: Link, link: Link) -> bool:
        is_elsewhere = (
            by.sign == "~"
            and by.formula.sentence != link.formula.sentence
            and any(given(by.words) and asked(link.formula.lead_in) for given, asked in cues.OTHER_SETTINGS)
        )
        return is_elsewhere or any(mention.is_a_description for mention in self._renewals(name, by, link))

    def _doubt_on_law(self, name: str, by: Link, link: Link) -> str:
        if (
            len(
                {
                    law.law
                    for other, law, at in self.laws
                    if other == name and self._is_near(at, link) and not at.is_a_premise
                }
            )
            > 1
        ):
            return f"{name} has more than one law"
        is_far = not by.formula.place.unit and link.formula.display - by.formula.display > _MOST_DISPLAYS
        return (
            f"the law of {name} may not hold here" if is_far or by.formula.place.item != link.formula.place.item else ""
        )

    def conditions_on(self, link: Link) -> list[Link]:
        """The latest first."""

        def applies(by: Link) -> bool:
            is_a_case = by.is_supposed or by.formula.passage.is_display and by.formula.place.part != "theorem"
            is_standing = not is_a_case and by.number < link.number and link.formula.place.sees(by.formula.place)
            if by.formula is link.formula:
                return _is_attached(by, link)
            return is_standing and self._is_near(by, link) or self.is_current(by, link)

        return [by for by in reversed(self.conditions) if by is not link and applies(by)]

    def shape_before(self, link: Link) -> Link | None:
        """The last proportion with the same left side."""
        found = [
            by
            for by in self.shapes
            if by.subject == link.subject and by.number < link.number and self._is_near(by, link)
        ]
        return found[-1] if found else None

    def solution_in(self, link: Link) -> Meaning | None:
        """The value with which a run of equations ends."""
        run = {link}
        for later in self.links[link.number + 1 : link.number + 40]:
            run |= {later} if later.follows in run else set()
        found = [m for m in self.meanings if m.link in run and m.key == m.link.subject and not m.definition.parameters]
        return next((m for m in reversed(found) if symbol(m.link.left.node)), None)

    def supposes_a_covariance(self, link: Link) -> bool:
        return any(
            by.subject.startswith(("Cov_", "Corr_")) and by.right.node.text != "0" and cues.ASSUMING(by.formula.lead_in)
            for by in self.links[: link.number]
            if not by.formula.passage.is_display and self._is_near(by, link)
        )

    def ties_on(self, link: Link) -> list[Link]:
        return [
            by
            for by in self.ties
            if by.statement is not link.statement or by.index < link.index
            if by.number < link.number or by.formula.sentence == link.formula.sentence
            if by.formula.place.unit in (0, link.formula.place.unit)
        ]


def _caveat(words: str, subject: str) -> str:
    return words and Caveat(f'the text may have changed {subject}, at "{words}"')


def _turn_on_law(name: str, by: Link, link: Link) -> str:
    return _caveat(turns.on_a_law(by.formula, name, link.formula), f"the law of {name}")


def _is_a_letter(key: str) -> bool:
    """Authors use such names again, with other meanings."""
    stem = key.removesuffix("[]").split("_")[0]
    return (len(stem) == 1 or stem in GREEK) and "_given_" not in key


def _is_attached(condition: Link, link: Link) -> bool:
    """In a display of several rows, a condition belongs to its own row, or to all if it is the only one."""
    parts = link.formula.statements
    first, second = sorted(
        next(n for n, part in enumerate(parts) if part is one.statement) for one in (condition, link)
    )
    return not any(part.lead == "row" for part in parts[first + 1 : second + 1])
