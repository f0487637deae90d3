"""Letters with their accents and scripts, as names."""

import re
from typing import NamedTuple

from ..syntax.names import GREEK, is_name
from ..syntax.sequences import LABELS
from .grammar import NOTHING, Node, run_of, scripted

MARKS = ("star", "plus", "minus", "prime", "dagger", "perp", "dot")
_SPELLED = {
    **{"given": "given", "norm": "from", "==": "is", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne"},
    **{"+": "plus", "-": "minus", "/": "over", "∩": "and", "∪": "or", "±": "pm", "abs": "abs"},
    **{sign: sign for sign in ("setminus", "circ", "otimes", "odot", "floor", "ceiling")},
}


class Symbol(NamedTuple):
    stem: str  # with its accents, primes and any superscript that is a label
    below: Node
    power: Node

    @property
    def name(self) -> str:
        return legal(self.stem if self.below is NOTHING else f"{self.stem}_{label(self.below)}")

    @property
    def look(self) -> str:
        """The same for names that differ only in separators, or in the form of a Greek letter."""
        return self.name.replace("_", "").removeprefix("var" * (self.stem.split("_")[0][3:] in GREEK))


def legal(name: str) -> str:
    return name if is_name(name) and name.lower() != "inf" else name + "_"


def symbol(node: Node) -> Symbol | None:
    base, below, above = node.scripts
    if base.kind in ("letter", "word"):
        stem = base.text
    elif base.kind == "accent":
        stem = f"{label(base.parts[0])}_{base.text}"
    else:
        return None
    stem += "_prime" * node.primes
    if len(below.items) > 2 and (word := "".join(item.text for item in below.items)) in LABELS:
        below = Node("word", word)  # and not three indices
    *rest, last = above.items
    if last.kind == "letter" and last.text in MARKS or last.kind == "word" and not rest:
        stem, above = f"{stem}_{last.text}", run_of(rest) if rest else NOTHING
    elif above.kind == "fence" and above.text == "()" and stem != "e" and _is_counted(above.parts[0]):
        below = Node("list", ",", (*below.entries, above.parts[0])) if below is not NOTHING else above.parts[0]
        stem, above = f"{stem}_sup", NOTHING
    return Symbol(stem, below, above)


def _is_counted(node: Node) -> bool:
    """Such as the (t) and (t + 1) that number iterates."""
    first, *rest = node.parts if node.kind == "sum" else (node,)
    return first.kind in ("letter", "number", "word") and (not rest or first.text in "tms" and rest[0].text == "1")


def name_of(node: Node) -> str:
    """Nothing, unless it is a bare symbol."""
    return found.name if (found := symbol(node)) and found.power is NOTHING else ""


def label(node: Node) -> str:
    """A name that spells out the node."""
    return "_".join(filter(None, (re.sub(r"\W", "_", word) for word in _words(node))))


def _words(node: Node) -> list[str]:
    parts = [_words(part) for part in node.parts]
    match node.kind:
        case "list" | "chain":
            closed = [*map(_closed, node.parts[:-1], parts), parts[-1]] if node.kind == "list" else parts
            joined = zip(["", *node.text.split()], closed, strict=True)
            return [word for sign, part in joined for word in (_SPELLED.get(sign, sign.strip(",;:~≈∝≡=?!")), *part)]
        case "sum":
            return [word for sign, part in zip(node.text, parts, strict=True) for word in (_SPELLED[sign], *part)][
                node.text[0] == "+" :
            ]
        case "scripted":
            power = ["pow", *_closed(node.parts[2], parts[2])] * bool(parts[2])
            return [*_enclosed(node.parts[0], parts[0]), *parts[1], *["prime"] * node.primes, *power]
        case "accent" | "factorial":
            return [*_enclosed(node.parts[0], parts[0]), node.text or node.kind]
        case "fence" if node.parts[0].kind == "sum" or node.text in _SPELLED:
            return [_SPELLED.get(node.text, "of"), *parts[0], "end"]
        case "fraction":
            return [node.text, *parts[0], "by", *_closed(node.parts[1], parts[1])]
        case "times" | "slash" | "unary":
            return [_SPELLED.get(node.text, "")]
        case "run":
            ends = (["end"] * (item.kind == "fence" and item.parts[0].kind != "sum") for item in node.parts[:-1])
            return [*(word for part, end in zip(parts, ends, strict=False) for word in part + end), *parts[-1]]
        case "fence" | "cases" | "nothing":
            return [word for part in parts for word in part]
    return [node.text]


def _closed(node: Node, words: list[str]) -> list[str]:
    """What follows a product or a sum must not seem to belong to it, or Cov(XY, Z) would be Cov(X, YZ)."""
    return words + ["end"] * (node.kind in ("run", "sum") and len(node.parts) > 1)


def _enclosed(node: Node, words: list[str]) -> list[str]:
    """Nor what precedes it, or (XY)^2 would be XY^2."""
    return ["of", *words, "end"] if (bracket(node) or node).kind == "run" else words


def shape(node: Node) -> Node:
    """The same for two ways to write one thing, whatever their brackets, separators and signs of multiplication."""
    text = "()" if node.kind == "fence" and bracket(node) else node.text.replace(";", ",")
    return Node(node.kind, text, tuple(shape(part) for part in node.parts if part[:2] != ("times", "×")))


def letters(node: Node) -> set[str]:
    return {part.text for part in node.walk() if part.kind == "letter"}


def names_in(node: Node) -> set[str]:
    """Of the symbols that it holds; an indexed one under its stem as well."""
    if found := symbol(node):
        return {found.name, *[found.stem] * bool(letters(found.below) & set("ijk"))} | names_in(found.power)
    return {name for part in node.parts for name in names_in(part)}


def without_power(node: Node) -> Node:
    base, below, _ = node.scripts
    return scripted(base, below, primes=node.primes)


def before_factorial(node: Node) -> Node:
    return node.parts[0] if node.kind == "factorial" else node


def bracket(node: Node) -> Node | None:
    """What a pair of ordinary brackets holds. They may bear scripts."""
    base = before_factorial(node).scripts[0]
    return base.parts[0] if base.kind == "fence" and base.text in ("()", "[]", "{}") else None


def split_at(argument: Node, *separators: str) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The entries before and after the first such separator."""
    marks = argument.text.split() if argument.kind == "list" else []
    at = next((n + 1 for n, mark in enumerate(marks) if mark in separators), len(argument.entries))
    return argument.entries[:at], argument.entries[at:]
