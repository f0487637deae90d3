"""Notation whose meaning only a text can settle. A formula by itself may not use it, and a paper gets no alarm by it.

Each complaint is a doubt, and after a full stop, what to write.
"""

from collections.abc import Iterator
from itertools import groupby

from ..syntax.names import GREEK
from .elementary import WORDS
from .grammar import NOTHING, Node
from .operators import is_derivative
from .symbols import Symbol, before_factorial, bracket, label, letters, name_of, symbol
from .tokens import ACRONYMS
from .vocabulary import Usage, indices

_BRACES = "braces may be brackets, a set or a fractional part. Write ( ), or x - \\lfloor x \\rfloor"
_UNSEEN = "a sum is grouped, but not by brackets that are printed. Write ( )"
_BRACKETED = (
    "a superscript in brackets may be a label, a power or a derivative. "
    "Write a subscript, a plain power or \\frac{d}{dx}"
)
_MAY_BE_WORDS = {*ACRONYMS, "SS", "RR", *GREEK, *WORDS} - {"xi", "nu"}
_QUANTILES = ("z", "t", "chi", "F")


def unclear_notation(node: Node, is_set: bool = False) -> Iterator[str]:
    """In a side. `is_set` says that it follows the sign of membership."""
    if node[:2] == ("fence", "{}") and not is_set:
        yield _BRACES
    for part, is_listing in _parts(node, is_set):
        for before, item, after in zip((NOTHING, *part.items), part.items, (*part.items[1:], NOTHING), strict=False):
            yield from () if is_listing else _brackets(before, item)
            yield from _groups(before, item, after)
            yield from _operators(before, item)
        for is_letter, run in groupby(part.items, lambda item: item.scripts[0].kind == "letter"):
            texts = [item.scripts[0].text for item in run]
            if is_letter and texts[1:] and (word := "".join(texts)) in _MAY_BE_WORDS:
                yield f"the letters {word} may be one name or a product. Write a command, \\mathrm{{{word}}} or \\cdot"


def unclear_names(node: Node, usage: Usage, is_set: bool = False) -> Iterator[str]:
    """Those that may be more than names. A paper's labels are its own, so only a formula by itself is asked."""
    for part, is_listing in _parts(node, is_set):
        for item, after in zip(part.items, (*part.items[1:], NOTHING), strict=True):
            if (found := symbol(item)) and not is_listing and not found.stem.startswith("bb_"):
                yield from _scripts(found)
                yield from _ties(found, usage)
                yield from _bessel_like(found, bracket(after), usage)


def _parts(node: Node, is_set: bool = False) -> Iterator[tuple[Node, bool]]:
    """Each with whether it is a set."""
    yield node, is_set
    for item in node.items:
        base, below, above = before_factorial(item).scripts
        if item.kind == "chain":
            inner = [(part, sign == "in") for sign, part in zip(("", *item.text.split()), item.parts, strict=True)]
        elif base.kind == "fence":  # a sign in the end of a bracket names a side, as it does under a limit
            inner = [(base.parts[0], False), *[(above, False)] * (below is NOTHING)]
        elif symbol(item) and item.kind == "scripted":  # its subscript is a label
            inner = [(base, False), (above, False)]
        else:
            inner = [(part, False) for part in item.parts if base[:2] != ("big", "Limit")]
        yield from (found for pair in inner for found in _parts(*pair))


def _is_sum(node: Node) -> bool:
    return node.kind == "sum" and bool(node.parts[1:])


def _is_compound(node: Node) -> bool:
    return _is_sum(node) or any(part.kind in ("fence", "list", "chain") for part in node.walk())


def _brackets(before: Node, item: Node) -> Iterator[str]:
    (base, _, above), head = before_factorial(item).scripts, before.scripts[0]
    is_argument = head.kind in ("word", "big") or head.kind == "letter" and head.text[-1].isupper()
    if base[:2] == ("fence", "{}") and not (is_argument or _is_compound(base.parts[0])):
        yield _BRACES
    if base is item and base[:2] == ("fence", "[]") and not is_argument and not is_derivative(head):
        inner = base.parts[0]
        is_quotient = inner.kind == "fraction" or [part.kind for part in inner.items[-2:]] == ["slash", "number"]
        if is_quotient or all(part.kind in ("letter", "number") for part in inner.items):
            yield "square brackets may be an integer part. Write ( ), or \\lfloor x \\rfloor"
    if (
        base.kind in ("number", "fence")
        and above[:2] == ("fence", "()")
        and above.parts[0].kind in ("number", "letter")
    ):
        yield _BRACKETED


def _groups(before: Node, item: Node, after: Node) -> Iterator[str]:
    base = before_factorial(item).scripts[0]
    has_neighbour = before is not NOTHING or after is not NOTHING
    is_joined = before.kind not in ("nothing", "times", "slash", "unary") or _is_sum(base) and has_neighbour
    if base.kind == "sum" and before.scripts[0].kind not in ("word", "big") and (base is not item or is_joined):
        yield _UNSEEN
    if item.kind == "sum" and any(s == "-" and _is_sum(p) for s, p in zip(item.text, item.parts, strict=True)):
        yield _UNSEEN


def _operators(before: Node, item: Node) -> Iterator[str]:
    base, _, above = before_factorial(item).scripts
    if before[:2] == ("letter", "Delta") and symbol(item):
        yield "\\Delta before a name may be a difference. Write \\cdot for a product, or use one name"
    if base.kind == "accent" and not (name_of if base.text == "bar" else symbol)(base.parts[0]):
        yield "an accent covers more than a name. Write out what it stands for"
    if above[:2] == ("accent", "bar") and above.parts[0].text in tuple("jkmnr"):
        yield "a bar over a power may make a rising factorial. Write a product, or use another name"
    if base.kind == "fraction" and base.parts[1].items[1:] and {p.items[0].text for p in base.parts} == {"delta"}:
        yield "\\delta in a fraction may make a derivative. Write \\partial, or put \\delta last"


def _scripts(found: Symbol) -> Iterator[str]:
    stem, below, power = found
    if stem.endswith("_sup") or power[:2] == ("fence", "[]") and not _is_compound(power.parts[0]):
        yield _BRACKETED
    if stem.endswith(("_plus", "_minus")) or below.text in ("plus", "minus"):
        yield "a sign as a script may be a label or a part. Write \\max(x, 0), or use another name"
    if letters(below) & {"plus", "dot"}:
        yield "a dot or a sign in a subscript may be a total. Write the sum, or use another name"
    is_counting = stem == "C" and power is not NOTHING or stem in ("P", "A") and power.kind == "letter"
    if is_counting and below.kind not in ("nothing", "number"):
        yield f"{stem}_n^k may be a power or a count. Write ({stem}_n)^k, \\binom{{n}}{{k}} or factorials"
    if stem == "delta" and len(indices(below)) == 2:
        yield "\\delta with two indices may be Kronecker's. Write \\mathbb{1}_{i = j}, or use another name"
    if below.kind == "fence":
        yield "order statistics are not read. Write \\min or \\max, or use another name"


def _ties(found: Symbol, usage: Usage) -> Iterator[str]:
    """A name that is made from another is no free variable beside that one."""
    plain, _, mark = found.stem.rpartition("_")
    if mark in ("prime", "dot") and plain in usage.own:
        yield f"{found.stem} may be the derivative of {plain}. Write \\frac{{d}}{{dx}}, or use another name"
    if mark == "bar" and (usage.arities(plain) or len(usage.subscripts.get(plain, ())) > 1):
        size = usage.size(plain)
        is_summed = usage.arities(plain) == {1} and usage.ranges.get(plain) == {(Node("number", "1"), size)}
        if not is_summed or found.below not in (NOTHING, size) or letters(found.below) & usage.counters:
            yield f"the number of data in the mean of {plain} is not clear. Write the mean as a sum"
    levels = [below for below in usage.subscripts.get(found.stem, ()) if "alpha" in letters(below)]
    is_a_level = any(part.kind == "number" and "." in part.text for part in found.below.walk())
    if found.stem in _QUANTILES and (is_a_level or levels[1:]):
        yield f"{found.stem}_{label(found.below)} may be a quantile. Name it z, and give \\Phi(z) = p or the like"


def _bessel_like(found: Symbol, argument: Node | None, usage: Usage) -> Iterator[str]:
    is_other = found.name == "K_h" or found.stem == "I" and argument is not None and name_of(argument) == "theta"
    if argument and is_other and found.below is not NOTHING and found.name not in usage.own:
        yield f"{found.name} may not be a Bessel function. Declare it, or write the claim in the claim syntax"
