"""A polynomial goal with a variable in place of each large part that recurs, which lowers the degree for z3."""

from collections import Counter

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace
from ...syntax.terms import Term, make, subterms
from ..scope import Scope

_SMALLEST_PART, _MILLISECONDS = 5, 150


def _recurring(statements: list[Term]) -> list[Term]:
    """The largest powers that stand in several places."""
    parents = dict.fromkeys(part for statement in statements for part in subterms(statement))
    counts = Counter(arg for parent in parents for arg in parent.args)
    found = [t for t, count in counts.items() if count > 1 and t.op == "pow" and t.free and t.size >= _SMALLEST_PART]
    return [part for part in found if not any(other is not part and part in subterms(other) for other in found)]


def by_generalising(scope: Scope, goal: Term) -> Theorem | None:
    statements = [goal, *(fact.conclusion for fact in scope.related(goal))]
    parts = [part for part in _recurring(statements) if scope.holds(make("defined", part))]
    names = {scope.fresh(f"part{place}", goal): part for place, part in enumerate(parts)}
    for name, part in names.items():
        statements = [replace(statement, part, name) for statement in statements]
    if not names or any(part.free & statement.free for part in parts for statement in statements):
        return None  # what ties the parts to the rest would be lost
    signs = [make(way, name, 0) for name, part in names.items() for way in (">", ">=") if scope.shows(part, way, 0)]
    plain = Scope(scope.search).assuming(*statements[1:], *signs)
    general = plain.solve(statements[0], plain.theorems, _MILLISECONDS, normalise=False)
    return scope.settle(kernel.instantiate(general, {name.name: part for name, part in names.items()}))
