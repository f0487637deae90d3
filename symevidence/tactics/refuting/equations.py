"""New variables in which hypotheses on logarithms, exponentials or waves become algebraic."""

from collections.abc import Iterator
from contextlib import suppress

from ...functions import TRANSCENDENTAL
from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.smt import is_seen_exactly
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, FALSE, RELATIONS, Term, all_of, conjuncts, make, subterms, variable
from ..algebra.zeros import denied_at
from ..logic import reduced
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


def solvable_in_algebraic_terms(scope: Scope) -> Theorem:
    """That the hypotheses can hold, where z3 finds a point for the new variables but it has no plain formula."""
    empty, whole = Scope(scope.search), all_of(*scope.given)
    if whole.ops & {"call", "Integral", "oo"}:
        raise Rejected("it has no algebraic form")
    plain = conjuncts(reduced(empty, whole)[0])
    old, given = next(in_algebraic_terms(empty, plain), ({}, plain))
    new = all_of(*filter(is_seen_exactly, given))  # the others must follow, as exp(x) > 0 does
    exists, there = kernel.solvable(new, 1000), empty.assuming(new)
    nowhere, here = denied_at(there, whole, old)
    met = there.deeper().prove(here.conclusion.args[0])
    never = kernel.cut(kernel.undischarge(here), met)
    never = kernel.discharge(empty.assuming(nowhere, new).settle(never), new)
    for name in sorted(new.free):
        never = kernel.generalise(never, name)
    absurd = empty.solve(FALSE, [exists, never], normalise=False)
    return empty.settle(empty.solve(make("not", nowhere), [kernel.discharge(absurd, nowhere)], normalise=False))
