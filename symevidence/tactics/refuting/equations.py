"""New variables in which hypotheses on logarithms, exponentials or waves become algebraic."""

from collections.abc import Iterator
from contextlib import suppress

from ...functions import TRANSCENDENTAL
from ...kernel.errors import Rejected
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, RELATIONS, Term, all_of, make, subterms, variable
from ..scope import Scope


def _calls(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op in TRANSCENDENTAL and part.free]


def _old_value(x: Term, ops: set[str]) -> Term:
    if ops in ({"log"}, {"tan"}):
        return make("exp" if "log" in ops else "atan", x)
    return make("log", x) if ops == {"exp"} else 2 * make("atan", x) if ops and ops <= {"sin", "cos", "tan"} else x


def in_algebraic_terms(empty: Scope, given: list[Term]) -> Iterator[tuple[dict[str, Term], list[Term]]]:
    """Each old variable by a new one of its name, and the hypotheses, if their equations are then algebraic."""
    calls = _calls(whole := all_of(*given))
    old = {name: _old_value(variable(name), {t.op for t in calls if name in t.free}) for name in sorted(whole.free)}
    positive = [make(">", value.args[0], 0) for value in old.values() if value.op == "log"]
    with suppress(Rejected):
        gaps = {h: empty.normal(substitute(h.args[0] - h.args[1], old)) for h in given if h.op in RELATIONS}
        is_new = any(h.op == "==" and _calls(h) for h in gaps) and whole.ops.isdisjoint(BINDERS)
        if is_new and not any(_calls(gap) for h, gap in gaps.items() if h.op == "=="):
            yield old, [*positive, *(make(h.op, gap, 0) for h, gap in gaps.items())]
