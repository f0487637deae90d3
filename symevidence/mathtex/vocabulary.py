"""What a text shows of its names: which are numbers, functions, sequences or matrices, and what they stand for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from ..syntax.terms import Term
from .grammar import NOTHING, Node, scripted
from .symbols import MARKS, Symbol, bracket, letters, name_of, symbol, without_power
from .tokens import BOLD

UNDONE = {"": "x", "x**2": "sqrt(x)", "log(x)": "exp(x)", "logit(x)": "expit(x)", "1/x": "1/x", "1/x**2": "sqrt(1/x)"}
POSITIVE = ("sigma", "tau", "lambda", "nu", "kappa", "n")  # by custom, in a paper
_OF_MATRICES = ("tr", "trace", "det", "rank", "diag", "vec", "rk", "Tr")


class Caveat(str):
    """A doubt that withholds a proof, and not only an alarm."""


class Definition(NamedTuple):
    body: Node
    parameters: tuple[str, ...] = ()
    squared: tuple[str, ...] = ()  # the parameters that are written as squares, as in L(mu, sigma^2)
    through: str = ""  # the function of the name that the body gives, from UNDONE
    is_special: bool = False  # a particular value, or a solution
    doubt: str = ""  # why it may not apply
    value: Term | None = None  # in place of a body, if it was given in the claim syntax
    pattern: Node = NOTHING  # its left side, if the text says that it defines that


class Declaration(NamedTuple):
    law: Node
    counter: str = ""  # the index of a sample
    doubt: str = ""


@dataclass
class Usage:
    """How the names are used in one part of a document."""

    prose: str = ""
    numbers: set[str] = field(default_factory=set)  # they stand without an argument
    functions: set[str] = field(default_factory=set)  # they stand before what can only be arguments
    matrices: set[str] = field(default_factory=set)
    maybe_matrices: set[str] = field(default_factory=set)  # they were matrices in an earlier part
    counters: set[str] = field(default_factory=lambda: set("ij"))
    sizes: dict[str, Counter[Node]] = field(default_factory=dict)  # the upper ends of the sums over each stem
    ranges: dict[str, set[tuple[Node, Node]]] = field(default_factory=dict)  # both ends of those sums
    subscripts: dict[str, set[Node]] = field(default_factory=dict)  # of each stem
    scalars: set[Node] = field(default_factory=set)  # a T above them is a power
    own: set[str] = field(default_factory=set)  # letters such as Phi that the author defines otherwise
    not_real: set[str] = field(default_factory=set)  # complex numbers and operators
    parts: dict[str, set[str]] = field(default_factory=dict)  # what the text calls a symbol: a rate, a variance

    def says(self, pattern: str) -> bool:
        return _occurs(pattern, self.prose)

    def is_transposed(self, node: Node) -> bool:
        base, _, above = node.scripts
        mark = above.items[-1].text * (above.items[-1].kind == "letter")
        is_scalar = without_power(node) in self.scalars and not self.arities(name_of(without_power(node)))
        is_marked = mark == "top" or mark == "T" and not is_scalar
        return is_marked and base.kind not in ("number", "big") and base.text != "e"

    def note_scalars(self, sides: Sequence[Node], signs: Sequence[str]) -> None:
        """Small letters that bear a symbolic power, or have a strict bound. `note` needs all of these first."""
        powers = (part for side in sides for part in side.walk() if _has_a_symbolic_power(part))
        found = [*map(without_power, powers), *(sides if signs and set(signs) <= {"<", ">"} else ())]
        self.scalars |= {node for node in found if all(n.islower() and BOLD not in n for n in letters(node))}

    def without_matrices(self) -> "Usage":
        return replace(self, matrices=set())

    def arities(self, stem: str) -> set[int]:
        """Empty unless it is a sequence."""
        found = (below for below in self.subscripts.get(stem, ()) if letters(below) & self.counters)
        return {len(indices(below)) for below in found}

    def size(self, stem: str) -> Node | None:
        if any(low.text == "0" for low, _ in self.ranges.get(stem, ())):
            return None
        sizes = self.sizes.get(stem) or sum(self.sizes.values(), Counter())
        return next(iter(sizes)) if len(sizes) == 1 else None

    def note(self, node: Node) -> None:
        """Learn from a formula, which must have some arithmetic or a relation."""
        items = node.items
        for item, following in zip(items, (*items[1:], NOTHING), strict=True):
            base, below, above = item.scripts
            if _is_plainly_a_matrix(item, following):
                self.matrices |= _matrices([without_primes(item)]) | _matrices([item])
            if self.is_transposed(item):
                self.matrices |= _matrices([item, *items[items.index(item) + 1 :][:2]])
            if base.text in _OF_MATRICES or base[:2] == ("fence", "norm"):
                self.matrices |= _matrices([base if base.kind == "fence" else following])
            if base.kind == "big":
                self._note_range(item, items)
            if found := symbol(item):
                self._note_symbol(item, bracket(following))
                parts: tuple[Node, ...] = (found.power,)
            else:
                parts = (base, above) if item.kind == "scripted" else item.parts
            for part in parts:
                if part is not NOTHING:
                    self.note(part)

    def _note_symbol(self, item: Node, argument: Node | None) -> None:
        found = symbol(item)
        assert found
        if found.below is not NOTHING:
            self.subscripts.setdefault(found.stem, set()).add(found.below)
        if found.stem.startswith(BOLD) and not (
            found.stem == f"{BOLD}1" and argument and argument.kind in ("chain", "list")
        ):
            self.matrices.add(found.stem)
        if argument is None or found.power.kind == "number" and argument.kind == "sum":
            self.numbers.add(found.name)
        elif argument.entries[0].kind == "chain" and argument.entries[0].parts[0].text == "df":
            return  # Student's law
        elif argument.kind in ("list", "chain") or name_of(argument):
            self.functions.add(found.name)

    def _note_range(self, operator: Node, items: tuple[Node, ...]) -> None:
        base, below, above = operator.scripts
        index = name_of(below.parts[0] if below.kind == "chain" else below)
        if base.text in ("Sum", "Product") and len(index) == 1 and index not in "xyz":
            self.counters.add(index)
            for part in (part for item in items for part in item.walk()):
                if (found := symbol(part)) and index in letters(found.below):
                    self.ranges.setdefault(found.stem, set()).add((below.parts[-1] if below.parts else NOTHING, above))
                    if name_of(above):
                        self.sizes.setdefault(found.stem, Counter())[above] += 1


@lru_cache(maxsize=256)
def _occurs(pattern: str, prose: str) -> bool:
    return re.search(pattern, prose, re.IGNORECASE) is not None


def _has_a_symbolic_power(node: Node) -> bool:
    above = node.scripts[2]
    return above.kind != "fence" and bool(letters(above)) and above.items[-1].text not in ("T", "top", *MARKS)


def without_primes(node: Node) -> Node:
    return scripted(*node.scripts)


def _is_plainly_a_matrix(item: Node, following: Node) -> bool:
    """Such as Sigma, X'X, (y - Xb)'(y - Xb), and the inverse of capitals."""
    base, _, above = item.scripts
    if item.primes == 1 and (
        base.kind == "fence"
        or following.kind == "letter"
        and (base.text.isupper() or following.text.isupper() or base.text == following.text)
    ):
        return True
    capitals = {name for name in letters(base) if name[0].isupper()} - {*"NTMJKF", "Phi", "Gamma"}
    is_inverse = above.kind == "sum" and above.text == "-" and above.parts[0].text == "1" and not bracket(following)
    return base[:2] == ("letter", "Sigma") or is_inverse and bool(capitals) and capitals == letters(base)


def _matrices(nodes: list[Node]) -> set[str]:
    """A transposed symbol, the symbols beside it, and those in its brackets apart from plain factors."""
    found = set()
    for node in nodes:
        if named := symbol(node):
            found |= {named.stem, *[f"{named.stem}[]"] * bool(letters(named.below) & set("ijkt"))}
        elif node.kind in ("fence", "sum", "run", "scripted"):
            found |= _matrices(list(node.parts[:1] if node.kind == "scripted" else node.parts))
    return found - {"n", "d", "sigma", "tau", "lambda", "exp", "log", "ln", "E", "bb_E"}


def indices(below: Node) -> list[Node]:
    """The ij of x_{ij} are two."""
    is_glued = below.kind == "run" and all(item.kind in ("letter", "number", "word") for item in below.parts)
    return list(below.parts if is_glued else below.entries)


@dataclass
class Vocabulary:
    usage: Usage
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    laws: Mapping[str, Declaration] = field(default_factory=dict)  # by variable, or by a title such as P or H_0
    densities: Mapping[str, Node] = field(default_factory=dict)  # for a name, a density at it such as N(x; 0, 1)
    dummies: tuple[str, ...] = ()  # the variables of the integrals so far, the latest first
    is_strict: bool = False  # a formula by itself: what is not understood is refused
    stated: frozenset[str] = frozenset()  # the names in the hypotheses of such a formula
    spellings: Mapping[str, Symbol] = field(default_factory=dict)  # of its names and theirs, by how each looks
    functions: frozenset[str] = frozenset()  # declared by the caller, so that they mean nothing else
