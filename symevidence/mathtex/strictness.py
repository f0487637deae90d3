"""Notation whose meaning only a text can settle, so that a formula by itself may not use it."""

from .grammar import NOTHING, Node
from .symbols import before_factorial, symbol
from .tokens import Unreadable
from .vocabulary import indices

_BRACES = "braces may be brackets, a set or a fractional part. Write ( ), or x - \\lfloor x \\rfloor"
_UNSEEN = "a sum is grouped, but not by brackets that are printed. Write ( )"


def refuse_unclear(side: Node, is_set: bool = False) -> None:
    """`is_set` says that it follows the sign of membership."""
    if side[:2] == ("fence", "{}") and not is_set:
        raise Unreadable(_BRACES)
    _visit(side, is_set)


def _visit(node: Node, is_set: bool = False) -> None:
    items = node.items
    for before, item in zip((NOTHING, *items), items, strict=False):
        base = before_factorial(item).scripts[0]
        head = before.scripts[0]
        is_argument = head.kind in ("word", "big") or head.kind == "letter" and head.text[-1].isupper()
        if base[:2] == ("fence", "{}") and not (is_set or is_argument or _is_compound(base.parts[0])):
            raise Unreadable(_BRACES)
        is_lone = base is item and base.parts and base.parts[0].kind in ("letter", "number", "fraction")
        if base[:2] == ("fence", "[]") and is_lone and not is_argument:
            raise Unreadable("square brackets may be an integer part. Write ( ), or \\lfloor x \\rfloor")
        if head[:2] == ("letter", "E") and (found := symbol(item)) and found.stem[0].isupper():
            raise Unreadable("an expectation needs brackets, and a product with E needs \\cdot")
        is_joined = bool(base.parts[1:]) or before.kind not in ("nothing", "times", "slash", "unary")
        if base.kind == "sum" and head.kind not in ("word", "big") and (base is not item or items[1:] and is_joined):
            raise Unreadable(_UNSEEN)
        if before[:2] == ("letter", "Delta") and symbol(item):
            raise Unreadable("\\Delta before a name may be a difference. Write \\cdot for a product, or use one name")
        if item.kind == "sum" and any(s == "-" and _is_sum(p) for s, p in zip(item.text, item.parts, strict=True)):
            raise Unreadable(_UNSEEN)
        if base.kind == "accent" and not symbol(base.parts[0]):
            raise Unreadable("an accent covers more than a name. Write out what it stands for")
        if not is_set and not base.text.startswith("bb_"):
            _refuse_label(item)
        if item.kind == "chain":
            for sign, part in zip(("", *item.text.split()), item.parts, strict=True):
                _visit(part, sign == "in")
        elif base.kind == "fence":  # a sign in the end of a bracket names a side, as it does under a limit
            _visit(base.parts[0])
            if item.scripts[1] is NOTHING and item.scripts[2] is not NOTHING:
                _visit(item.scripts[2])
        elif base[:2] != ("big", "Limit"):
            for part in item.parts:
                _visit(part)


def _is_sum(node: Node) -> bool:
    return node.kind == "sum" and bool(node.parts[1:])


def _is_compound(node: Node) -> bool:
    return _is_sum(node) or any(part.kind in ("fence", "list", "chain") for part in node.walk())


def _refuse_label(item: Node) -> None:
    if not (found := symbol(item)):
        return
    if found.stem.endswith("_sup") or found.power[:2] == ("fence", "[]") and not _is_compound(found.power.parts[0]):
        raise Unreadable(
            "a superscript in brackets may be a label, a power or a derivative. "
            "Write a subscript, a plain power or \\frac{d}{dx}"
        )
    if found.stem.endswith(("_plus", "_minus")):
        raise Unreadable("a sign as a superscript may be a label or a part. Write \\max(x, 0), or use another name")
    if found.stem == "C" and NOTHING not in (found.below, found.power) and found.below.kind != "number":
        raise Unreadable("C_n^k may be a power or a binomial coefficient. Write (C_n)^k or \\binom{n}{k}")
    if found.stem == "delta" and len(indices(found.below)) == 2:
        raise Unreadable("\\delta with two indices may be Kronecker's. Write \\mathbb{1}_{i = j}, or use another name")
    if found.below[:2] == ("fence", "()"):
        raise Unreadable("order statistics are not read. Write \\min or \\max, or use another name")
