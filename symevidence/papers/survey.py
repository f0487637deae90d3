"""A first look at a document: where each formula stands, the words around it, and how each section uses its names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..documents.passages import Directive, Document, Heading, Mathematics, Prose
from ..mathtex.applications import LETTERS
from ..mathtex.grammar import NOTHING, Node
from ..mathtex.layout import Statement, statements
from ..mathtex.symbols import bracket, letters, name_of, names_in, split_at, symbol
from ..mathtex.tokens import ACRONYMS, Unreadable, tokens
from ..mathtex.vocabulary import Usage
from . import cues

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bcf)(?<![Ee]q)[.?!](?=\s|$)")
_INDEPENDENT_DRAWS = re.compile(
    r"(?i)(?:\\(?:overset|underset|stackrel)|\\sim\s*[_^])\W*(?:\w+\W+){0,2}(?:i\W*i\W*d|ind(?:ep)?\W)"
)
_RUN = re.compile(
    r"\\(?:text|math|operator|mbox|label|begin|end|eqref|ref|tag)[a-z]*\*?\{[^{}]*\}|\\[A-Za-z]+|([A-Za-z]+)"
)


class Place(NamedTuple):
    """Each part is numbered, and 0 where there is none."""

    section: int = 0
    unit: int = 0  # a theorem with its proof, an example, and the like
    part: str = ""  # "theorem" or "proof"
    item: int = 0  # of a list or a table

    def sees(self, other: "Place") -> bool:
        """Whether what was said there still holds here."""
        return other.unit in (0, self.unit) and other.item in (0, self.item)

    def is_past_the_statement(self, other: "Place") -> bool:
        """Whether that is in a theorem's statement, and this is not."""
        return other.part == "theorem" != self.part


@dataclass
class Sentence:
    place: Place
    words: str = ""  # with $ for each formula
    formulas: list["Formula"] = field(default_factory=list)

    @cached_property
    def mentioned(self) -> set[str]:
        return {name for formula in self.formulas if formula.is_a_mention for name in formula.names}


@dataclass
class Formula:
    passage: Mathematics
    place: Place
    usage: Usage
    before: str  # the prose since the last display, with $ for each inline formula
    display: int  # how many displays come before it
    sentence: int
    directives: list[Directive]
    after: str = ""  # up to the next formula
    statements: list[Statement] = field(default_factory=list)
    problem: str = ""
    stands_alone: bool = False  # displayed, or all that an item holds
    section: list[Sentence] = field(default_factory=list, repr=False, compare=False)
    position: int = 0  # of its sentence in that section

    @cached_property
    def names(self) -> set[str]:
        return {name for statement in self.statements for side in statement.sides for name in names_in(side.node)}

    @cached_property
    def is_a_mention(self) -> bool:
        """It is inline, and is neither an equation nor a law."""
        return not self.stands_alone and not any({"==", ":=", "~"} & {*part.signs} for part in self.statements)

    @cached_property
    def is_conditional(self) -> bool:
        """It has a bar, as in E(X | Y)."""
        sides = (side for statement in self.statements for side in statement.sides)
        return any(split_at(part, "given")[1] for side in sides for part in side.node.walk())

    @property
    def lead_in(self) -> str:
        """Its own sentence, so far."""
        return _SENTENCE_END.split(self.before.rstrip(" .\n"))[-1] if not self.before.rstrip().endswith(".") else ""

    @property
    def ends_with_a_stop(self) -> bool:
        return self.passage.tex.rstrip().removesuffix(r"\end{split}").rstrip().endswith(".")

    @property
    def sequel(self) -> str:
        """The rest of its sentence."""
        return "" if self.ends_with_a_stop or self.after.lstrip()[:1].isupper() else _SENTENCE_END.split(self.after)[0]


def surveyed(document: Document) -> list[Formula]:
    found: list[Formula] = []
    place, usage, before, count, display, sentence = Place(), Usage(), "", 0, 0, 0
    directives: list[Directive] = []
    outer: list[int] = []
    section = [Sentence(place)]
    is_open = False  # whether prose still follows the last formula directly
    words = _words(document)
    for passage in document.passages:
        if isinstance(passage, Heading):
            count += 1
            place, before, is_open = _moved(place, passage, count, outer), "", False
            sentence += 1
            if passage.kind == "section":
                usage, section = Usage(prose=f"{passage.text}. "), []
                _continue(section, place, passage.text)
            section.append(Sentence(place))
        elif isinstance(passage, Prose):
            before, usage.prose = before + passage.text, usage.prose + passage.text
            _continue(section, place, passage.text)
            starts_anew = is_open and found[-1].passage.is_display and not found[-1].after.strip()
            sentence += bool(_SENTENCE_END.search(passage.text) or starts_anew and passage.text.strip()[:1].isupper())
            if is_open:
                found[-1].after += passage.text
        elif isinstance(passage, Directive):
            directives.append(passage)
        elif isinstance(passage, Mathematics):
            found.append(formula := Formula(passage, place, usage, before, display, sentence, directives))
            _parse(formula, words)
            directives, is_open, display = [], True, display + passage.is_display
            before, usage.prose = "" if passage.is_display else before + "$", usage.prose + "$"
            formula.section, formula.position = section, len(section) - 1
            _include(section, formula)
    company = Counter(formula.place for formula in found)
    for formula in found:
        is_item = formula.place.item and len(formula.before.split()) < 6 and "$" not in formula.before
        is_item = (
            is_item
            and not cues.CASE(formula.before + "$")
            and (company[formula.place] == 1 or not formula.before.strip())
        )
        formula.stands_alone = formula.passage.is_display or bool(is_item and len(formula.after.split()) < 4)
        for statement in formula.statements:
            formula.usage.note_scalars([side.node for side in statement.sides], statement.signs)
    for formula in found:
        _note(formula)
    _share(found)
    return found


def _continue(section: list[Sentence], place: Place, text: str) -> None:
    for n, words in enumerate(_SENTENCE_END.split(text.replace("$", ""))):
        if n or not section or _starts_anew(section[-1], words):
            section.append(Sentence(place))
        section[-1].words = re.sub(r"\s+", " ", section[-1].words + words)


def _starts_anew(last: Sentence, words: str) -> bool:
    """A display may end a sentence with no full stop."""
    is_after_display = last.words.rstrip().endswith("$") and last.formulas[-1].passage.is_display
    return is_after_display and words.lstrip()[:1].isupper()


def _include(section: list[Sentence], formula: Formula) -> None:
    section[-1].words += "$" + " iid" * bool(_INDEPENDENT_DRAWS.search(formula.passage.tex))
    section[-1].formulas.append(formula)
    if formula.ends_with_a_stop:
        section.append(Sentence(formula.place))


def _moved(place: Place, heading: Heading, count: int, outer: list[int]) -> Place:
    match heading.kind, heading.text:
        case "section", _:
            outer.clear()
            return Place(count)
        case "theorem", _:
            return place._replace(unit=count, part="theorem")
        case "proof", _:
            return (
                place._replace(unit=abs(place.unit) or count, part="proof")
                if place.part
                else place._replace(unit=count, part="proof")
            )
        case "list" | "table" | "note", _:
            outer.append(place.item)
            return place._replace(item=count) if heading.kind == "note" else place
        case "item" | "row" | "cell", _:
            return place._replace(item=count)
        case "end", "list" | "table" | "note":
            return place._replace(item=outer.pop() if outer else 0)
    return place._replace(unit=0, part="") if heading.text == "proof" else place._replace(part="after")


def _words(document: Document) -> set[str]:
    """Runs of letters such as MSE, some of which never stand alone."""
    texts = (passage.tex for passage in document.passages if isinstance(passage, Mathematics))
    by_formula = [list(filter(None, _RUN.findall(text))) for text in texts]
    runs = Counter(run for some in by_formula for run in some)

    def is_word(run: str) -> bool:
        strange = sum(letter not in runs for letter in run)
        return strange > 0 and (
            run.isupper() and len(run) > 1 and not set(run) <= set("XYZAB") or len(run) > 2 and strange > 1
        )

    alone = {
        p.tex.strip()
        for p in document.passages
        if isinstance(p, Mathematics) and re.fullmatch(r"[A-Z][a-z]{1,3}", p.tex.strip())
    }
    found = set(filter(is_word, runs)) | {
        run for run in alone if run[1] not in runs or run[0] not in runs or len(run) > 2
    }
    if any(run.isupper() for run in found):
        products = {run for some in by_formula for run in some if set(run) <= set(some)}
        found |= {run for run in runs.keys() - products if run.isupper() and not set(run) <= set("XYZAB") and run[1:]}
    return found | runs.keys() & ACRONYMS


def _parse(formula: Formula, words: set[str]) -> None:
    try:
        if formula.passage.problem:
            raise Unreadable(formula.passage.problem)
        formula.statements = statements(tokens(formula.passage.tex, words))
    except (Unreadable, RecursionError) as error:
        formula.problem = str(error) if isinstance(error, Unreadable) else "it is nested too deeply"


def _note(formula: Formula) -> None:
    usage = formula.usage
    for statement in formula.statements:
        nodes = [side.node for side in statement.sides]
        for node in nodes:
            if node is not NOTHING and not (name_of(node) and (not statement.relations or statement.signs == ["~"])):
                usage.note(node)
        named = [found for entry in nodes[0].entries if (found := symbol(entry))]
        in_a_space = (
            statement.signs == ["in"] and nodes[1].scripts[0].text == "bb_R" and nodes[1].scripts[2] is not NOTHING
        )
        has_entries = any(token.kind == "BEGIN" and "matrix" in token.text for token in statement.tokens)
        if in_a_space or has_entries or _is_called(cues.MATRIX, formula) and not formula.passage.is_display:
            usage.matrices |= {name for s in named for name in (s.stem, *[f"{s.stem}[]"] * bool(letters(s.below)))}
        if not statement.relations and not formula.passage.is_display and _is_called(cues.FUNCTION, formula):
            usage.functions |= {one.name for one in named}
        if statement.signs[:1] == ["=="] and _is_redefined(nodes[0], nodes[1]):
            usage.own.add(name_of(nodes[0].items[0]))
        if (
            any(_shows_a_variable_pi(part) for node in nodes for part in node.walk())
            or statement.relations
            and "pi_" in map(name_of, nodes)
        ):
            usage.own.add("pi_")


def _is_called(noun: re.Pattern[str], formula: Formula) -> bool:
    return bool(noun.search(formula.before[-40:]) or noun.search(formula.after[:80]))


def _is_redefined(left: Node, right: Node) -> bool:
    """Whether a letter such as Phi is given a meaning that cannot be the usual one."""
    inner = bracket(left.items[1]) if len(left.items) == 2 else None
    if not inner or (name_of(left.items[0]), len(inner.entries)) not in LETTERS or not all(map(name_of, inner.entries)):
        return False
    usual = {"Integral", "Gamma", "Phi", "pi", "erf", "Sum"}
    return not any(part.text in usual or part.kind == "factorial" for part in right.walk())


def _shows_a_variable_pi(node: Node) -> bool:
    return node.kind == "sum" and node.text == "+-" and node.parts[0].text == "1" and name_of(node.parts[1]) == "pi_"


def _share(formulas: list[Formula]) -> None:
    """Capitals are matrices beside a matrix, or in a product near one. In later sections they may still be."""
    for _ in range(2):
        for formula in formulas:
            for statement in formula.statements:
                parts = [part for side in statement.sides for part in side.node.walk()]
                bare = {p.text for part in parts if part.kind in ("run", "sum") for p in _bare(part)}
                pairs = {(a.text, b.text) for part in parts if part.kind == "run" for a, b in pairwise(part.parts)}
                pairs = {pair for pair in pairs if all(len(name) == 1 and name.isupper() for name in pair)}
                is_commuted = any(a != b and (b, a) in pairs for a, b in pairs)
                is_near = formula.usage.matrices and any(not set(pair) & set("NTXYZ") for pair in pairs)
                if bare & formula.usage.matrices or is_commuted or is_near:
                    formula.usage.matrices |= (
                        {name for name in bare if name[0].isupper()} - formula.usage.functions - {"N", "T", "E"}
                    )
    earlier: set[str] = set()
    for usage in {id(formula.usage): formula.usage for formula in formulas}.values():
        usage.maybe_matrices, earlier = earlier, earlier | usage.matrices


def _bare(node: Node) -> list[Node]:
    return [part.scripts[0] for part in node.parts if part.scripts[0].kind == "letter" and part.scripts[1] is NOTHING]
