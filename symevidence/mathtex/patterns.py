"""Notation that an author defines by example, such as r_c(a, b) or D(x || y), matched against a later use."""

from .grammar import NOTHING, Node
from .symbols import bracket, name_of, symbol

Holes = dict[str, Node]


def is_pattern(node: Node) -> bool:
    """A symbol before a bracket that holds only distinct names."""
    inner = bracket(node.items[1]) if len(node.items) == 2 and node.items[1].kind == "fence" else None
    if inner is None or not symbol(node.items[0]):
        return False
    leaves = _leaves(inner)
    return all(map(name_of, leaves)) and len(set(leaves)) == len(leaves)


def _leaves(node: Node) -> list[Node]:
    is_grouped = node.kind == "list" or node.kind == "fence" and node.parts[0].kind == "list"
    return [leaf for part in node.parts for leaf in _leaves(part)] if is_grouped else [node]


def _fits(pattern: Node, node: Node, free: set[str], holes: Holes) -> bool:
    if (name := name_of(pattern)) in free:
        return node.kind not in ("list", "chain") and holes.setdefault(name, node) == node
    is_alike = pattern[:2] == node[:2] and len(pattern.parts) == len(node.parts)
    return is_alike and all(_fits(a, b, free, holes) for a, b in zip(pattern.parts, node.parts, strict=True))


def matched(pattern: Node, head: Node, argument: Node, free: set[str]) -> Holes | None:
    """What stands in place of each free name, where that differs. The symbol itself and its labels must agree."""
    (base, below, above), holes = pattern.items[0].scripts, Holes()
    is_same = (base, above, pattern.items[0].primes) == (head.scripts[0], head.scripts[2], head.primes)
    if not is_same or (below is NOTHING) != (head.scripts[1] is NOTHING):
        return None
    if _fits(below, head.scripts[1], free, holes) and _fits(pattern.items[1].parts[0], argument, free, holes):
        return {name: node for name, node in holes.items() if name_of(node) != name}
    return None


def with_nodes(node: Node, holes: Holes) -> Node:
    if name_of(node) in holes:
        return Node("fence", "()", (holes[name_of(node)],))
    return node._replace(parts=tuple(with_nodes(part, holes) for part in node.parts)) if node.parts else node
