"""Events: names, with their complements, intersections and unions."""

from ..syntax.terms import Term, make, variable
from .grammar import NOTHING, Node, run_of, scripted
from .symbols import letters, name_of


def event(node: Node) -> Term | None:
    """None unless all of it is understood."""
    if complemented := _complemented(node):
        inner = event(complemented)
        return make("call", inner, name="ᶜ") if inner else None
    if name := name_of(node):
        is_event = name[0] in "ABCDEFH" and name[1:2] in ("", "_") and not letters(node.scripts[1])
        return variable(name) if is_event else None
    if node.kind == "fence":
        return event(node.parts[0]) if node.text in ("()", "[]", "{}") else None
    is_union = node.kind == "sum" and set(node.text[1:]) == {"∪"} and node.text[0] == "+"
    is_listed = node.kind == "list" and set(node.text.split()) <= {","}
    if not is_union and not is_listed and not (node.kind == "run" and any(i.text == "∩" for i in node.parts)):
        return None
    groups: list[list[Node]] = [[]]
    for part in node.parts:
        groups += [[part]] if node.kind != "run" else [[]] if part.text == "∩" else [[*groups.pop(), part]]
    parts = [event(run_of(group)) for group in groups if group]
    found = [part for part in parts if part]
    if len(found) < len(parts):
        return None
    return make("call", *found, name="∪" if is_union else "∩") if found[1:] else found[0]


def _complemented(node: Node) -> Node | None:
    base, below, above = node.scripts
    if above[:2] in (("letter", "c"), ("letter", "C")):
        return scripted(base, below, primes=node.primes)
    if base[:2] == ("accent", "bar") and above is NOTHING:
        return scripted(base.parts[0], below, primes=node.primes)
    return node.parts[1] if len(node.items) == 2 and node.items[0].text == "neg" else None
