"""Matching a pattern against a term, by spelling alone."""

from collections.abc import Set

from .substitution import body_at, canonical, fresh
from .terms import BINDERS, Term, variable


def match(pattern: Term, term: Term, holes: Set[str], found: dict[str, Term] | None = None) -> dict[str, Term] | None:
    """Values for the holes that turn the pattern into the term, if there are any."""
    found = {} if found is None else found
    if pattern.free.isdisjoint(holes):
        return found if canonical(pattern) is canonical(term) else None
    if pattern.op == "variable":
        return found if not term.is_statement and found.setdefault(pattern.name, term) is term else None
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return None
    pairs, bound = list(zip(pattern.args, term.args, strict=True)), ""
    if pattern.op in BINDERS:
        bound = fresh(term.name, pattern.free | term.free | holes)
        pairs[0] = body_at(pattern, variable(bound)), body_at(term, variable(bound))
    elif pattern.name != term.name:
        return None
    if any(match(part, other, holes, found) is None for part, other in pairs):
        return None
    return None if any(bound in value.free for value in found.values()) else found
