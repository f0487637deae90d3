"""The moments of a law are found once, for all values of its parameters."""

from dataclasses import replace as changed

from ...kernel import theorem as kernel
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.draws import draw, law_of
from ...syntax.members import Member
from ...syntax.names import DRAWN
from ...syntax.substitution import canonical, replace
from ...syntax.terms import ONE, RELATIONS, Term, make, variable
from ..logic import binders_in, in_case
from ..scope import Scope
from ..search import Stuck
from .averages import Average, with_conditions
from .totals import in_normal_form, over_a_draw

_MOST_CONDITIONS = 3
_PLAIN = frozenset({"variable", "number", "add", "mul", "pow", "log", "Abs"})
_known: dict[tuple[Term, frozenset[Term]], Theorem | Term | None] = {}  # a value, a condition that it needs, or neither


def _found(scope: Scope, average: Term, given: frozenset[Term]) -> Theorem | Term | None:
    if (key := (canonical(average), given)) not in _known:
        general = in_case(
            Scope(changed(scope.search, averages={}, suspects=[])), *sorted(given, key=lambda h: h.digest)
        )
        try:
            _known[key] = in_normal_form(general, over_a_draw(opened := Average(general, average), opened.draws[0]))
        except (Stuck, Undecided) as complaint:
            wanted = complaint.goal if isinstance(complaint, Stuck) else complaint.statement
            is_condition = wanted.op in RELATIONS and not binders_in(wanted) and wanted.free <= average.free
            if not is_condition and not scope.search.allows_slow_work():
                return None
            _known[key] = wanted if is_condition else None
    return _known[key]


def by_standard_moment(average: Average, drawn: Term) -> Theorem | None:
    """For a product of powers and logarithms of one draw."""
    member, seed = law_of(drawn), variable("w")
    names = {keyword: variable(keyword) for keyword in member.parameters}
    standard = draw(drawn.name.partition(DRAWN)[0], Member(member.family, names), seed, variable("index"))
    if replace(average.body, drawn, ONE).free or replace(average.body, drawn, seed).ops - _PLAIN:
        return None
    body = replace(average.body, drawn, standard)
    meanings, scope = {**member.parameters, "index": drawn.args[1]}, with_conditions(average.scope, drawn)
    given = frozenset([law_of(standard).part("conditions")])
    for _ in range(_MOST_CONDITIONS):
        found = _found(scope, make("Expectation", body, name=seed.name), given)
        if isinstance(found, Theorem):
            return scope.settle(kernel.instantiate(found, meanings))
        if found is None or not scope.holds(kernel.instantiate(kernel.assume(found), meanings).conclusion):
            break
        given |= {found}
    return None
