"""The shapes of sums, integrals, limits and derivatives in a tree, before anything has a meaning."""

from .arithmetic import OPERATORS, Items
from .grammar import NOTHING, Node, run_of, scripted
from .symbols import bracket, name_of, symbol, without_power
from .tokens import Unreadable

SIDES = {"plus": "+", "minus": "-"}
_DIFFERENTIALS = ("d", "partial")


def operator_of(node: Node) -> str:
    base = node.scripts[0]
    return base.text if base.kind == "big" else ""


def index_of(operator: Node) -> str:
    below = operator.scripts[1].entries[0]
    first = below.parts[len(below.parts) == 3] if below.kind == "chain" else below
    return name_of(first)


def free_in(index: str, items: Items) -> bool:
    """Whether the index occurs before another operator binds it."""
    for item in items:
        if operator_of(item) and index_of(item) == index:
            return False
        if item[:2] == ("letter", index) or name_of(item) == index:
            return True
        if free_in(index, item.parts) if item.kind == "run" else any(free_in(index, (p,)) for p in item.parts):
            return True
    return False


def differential(items: Items) -> int | None:
    """Where the differential of an integral that is already open stands."""
    inner = 0
    for position, item in enumerate(items):
        inner += operator_of(item) == "Integral"
        is_differential = item[:2] == ("letter", "d") and position + 1 < len(items)
        if is_differential and items[position + 1][:2] != ("letter", "d") and (inner := inner - 1) < 0:
            return position
    return None


def with_plain_differentials(items: Items) -> Items:
    """Out of a numerator, or out of braces."""
    found: list[Node] = []
    for item in items:
        top = item.parts[0].items if item[:2] == ("fraction", "div") else ()
        if top[-2:-1] and top[-2][:2] == ("letter", "d") and not is_derivative(item):
            found += [item._replace(parts=(run_of(top[:-2] or [Node("number", "1")]), item.parts[1])), *top[-2:]]
        elif item.kind == "word" and len(item.text) == 2 and item.text[0] == "d":
            found += [Node("letter", letter) for letter in item.text]
        else:
            found += item.parts if item.kind == "run" and item.parts[0][:2] == ("letter", "d") else [item]
    return tuple(found)


def is_derivative(node: Node) -> bool:
    if node[:2] != ("fraction", "div"):
        return False
    (top, *_), (bottom, *rest) = (part.items for part in node.parts)
    is_marked = all(p.scripts[0].text in _DIFFERENTIALS and p.scripts[1] is NOTHING for p in (top, bottom))
    return is_marked and bool(rest) and rest[0].kind not in OPERATORS


def with_fractions(items: Items) -> Items:
    """With a fraction for a derivative that is written dy/dx or d/dx."""
    for at, slash in enumerate(items):
        for start in (at - 1, at - 2) if slash.kind == "slash" and items[at + 2 :] else ():
            if start >= 0 and symbol(items[at + 2]):
                fraction = Node("fraction", "div", (run_of(items[start:at]), run_of(items[at + 1 : at + 3])))
                if is_derivative(fraction):
                    return (*items[:start], fraction, *with_fractions(items[at + 3 :]))
    return items


def summed(signs: str, terms: list[Node]) -> Node:
    return Node("fence", "()", (Node("sum", signs, tuple(terms)),))


def sided(point: Node) -> tuple[Node, str]:
    """A point without the sign at its end, as in 1/2^+, -1+ and 0_+, and that sign."""
    base, below, above = point.scripts
    if point.kind == "sum" and point.parts[-1] == Node("number", "0") and point.text[-1] in "+-":  # a + 0, or +0
        return Node("sum", point.text[:-1] or "+", point.parts[:-1] or point.parts), point.text[-1]
    if point.kind == "run" and point.parts[-1].kind == "letter" and point.parts[-1].text in SIDES:
        return run_of(point.parts[:-1]), SIDES[point.parts[-1].text]
    if point.kind in ("sum", "run"):
        last, side = sided(point.parts[-1])
        return point._replace(parts=(*point.parts[:-1], last)), side
    if above.text in SIDES:
        return scripted(base, below, primes=point.primes), SIDES[above.text]
    if below.text in SIDES:
        return scripted(base, above=above, primes=point.primes), SIDES[below.text]
    return point, ""


def end_for(name: str, node: Node) -> Node:
    """An end may name its variable, as in x = 0."""
    if node[:2] == ("chain", "==") and name_of(node.parts[0]) != name:
        raise Unreadable(f"an end names another variable than {name}")
    return node.parts[1] if node[:2] == ("chain", "==") else node


def orders(order: Node, under: Items) -> list[Node]:
    """The variable of each differentiation. A power counts repeats, unless the order leaves no room for them."""
    marks, written = under[::2], under[1::2]
    counts = [node.text or "1" for node in (order, *(v.scripts[2] for v in written))]
    is_marked = len(marks) == len(written) and all(m.kind == "letter" and m.text in _DIFFERENTIALS for m in marks)
    if is_marked and all(count in ("1", "2", "3", "4") for count in counts) and order.kind in ("nothing", "number"):
        total, *powers = map(int, counts)
        if total == len(written):
            return [v if v.scripts[2] is not NOTHING else bracket(v) or v for v in written]
        if total == sum(powers):
            return [bracket(v) or without_power(v) for v, n in zip(written, powers, strict=True) for _ in range(n)]
    raise Unreadable("the order of a derivative is not understood. It must agree above and below, and be at most 4")
