"""A sum or a product whose body changes its formula with the index: cut the range there, and choose in each part."""

from collections.abc import Iterator
from contextlib import suppress
from math import floor

from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import ONE, RELATIONS, TRUE, ZERO, Term, all_of, branches, infinite, lift, make, subterms
from ..algebra.shapes import polynomial_of, roots
from ..points import estimate
from ..scope import Scope, for_all, of
from .totals import Total

SWITCHES = frozenset({"Piecewise", "Abs", "Max", "Min"})


def options_of(switch: Term) -> list[tuple[Term, Term]]:
    """Each formula that it may stand for, with the condition under which it does."""
    if switch.op == "Abs" and (power := switch.args[0]).op == "pow":
        return [(make("Abs", power.args[0]) ** power.args[1], TRUE)]
    if switch.op == "Abs":
        return [(size, make(">=", size, 0)) for size in (switch.args[0], -switch.args[0])]
    if switch.op != "Piecewise":
        way = ">=" if switch.op == "Max" else "<="
        return [(a, all_of(*(make(way, a, b) for b in switch.args if b is not a))) for a in switch.args]
    denials = [make("not", case) for case in switch.args[1::2]]
    return [(value, all_of(*denials[:i], case)) for i, (value, case) in enumerate(branches(switch))]


def _shown(inside: Scope, condition: Term) -> Theorem | None:
    with suppress(Rejected):
        return inside.facts.decide(condition)
    if any(t.op == "not" and t.args[0].op == "integer" for t in inside.statements):
        with suppress(Rejected):  # only z3's own integers know that an index differs from a fraction
            return inside.solve(condition, inside.related(condition), 300, integers=True)
    return None


def _atoms(statement: Term) -> list[Term]:
    return [t for t in subterms(statement) if t.op in RELATIONS or t.op == "integer"]


def _is_about_data(statement: Term, x: Term) -> bool:
    return any(t.op == "call" and x.name in t.free for t in subterms(statement, under_binders=True))


def by_switches(total: Total) -> Theorem | None:
    """Each step removes a switch or settles a comparison, so none counts as speculative."""
    x, inside = total.x, total.inside
    for switch in (t for t in subterms(total.body) if t.op in SWITCHES and x.name in t.free):
        options = options_of(switch)
        if (
            all(_is_about_data(part, x) for _, condition in options for part in _atoms(condition))
            and "call" in switch.ops
        ):
            continue  # the normal form has made any choice that the facts allow
        for value, condition in options:
            if chosen := _shown(inside, condition):
                simpler = replace(total.body, switch, value)
                equal = for_all(inside.knowing(chosen).prove(make("==", total.written, simpler)), x, total.range)
                rest = total.scope.evaluate(total.over(simpler))
                return total.apply(f"{total.kind}-congruence", equal, rest, g=of(x, simpler))
        if theorem := _but_for_one_term(total, switch) or cut_at(total, all_of(*(case for _, case in options))):
            return theorem
    return None


def _but_for_one_term(total: Total, switch: Term) -> Theorem | None:
    """With a case for i == j, the sum of the usual formula and one correction, so that no partial sums are left."""
    if total.kind != "sum" or switch.op != "Piecewise" or len(switch.args) != 4 or switch.args[3] is not TRUE:
        return None
    if (test := switch.args[1]).op not in ("==", "!=") or "call" not in total.body.ops or _is_about_data(test, total.x):
        return None
    usual = replace(total.body, switch, switch.args[2 * (test.op == "==")])
    if not total.inside.holds(make("defined", usual)) or not total.inside.form(usual).coefficient:
        return None
    return total.combined((ONE, total.scope.evaluate(total.over(part))) for part in (usual, total.body - usual))


def cut_at(total: Total, statement: Term) -> Theorem | None:
    """Split the range where a part of the statement changes its truth. That may ask for a case split."""
    scope, lo, hi = total.scope, total.lo, total.hi
    for c in _cuts(total, statement):
        if not scope.shows(c, "<", lo) and not scope.shows(c, ">=", hi):
            d = scope.normal(c + 1)
            if not infinite(lo) and not scope.shows(lo, "<=", d):
                scope.decided(make(">=", c, lo))
            if not infinite(hi) and not scope.shows(c, "<=", hi):
                scope.decided(make("<", c, hi))
            parts = (scope.evaluate(total.over(total.written, *ends)) for ends in ((lo, c), (d, hi)))
            return total.apply(f"{total.kind}-split", *parts, c=c, d=d)
    return None


def _cuts(total: Total, statement: Term) -> Iterator[Term]:
    """The last index before each change."""
    scope, x = total.scope, total.x
    for part in _atoms(statement):
        if (
            _is_about_data(part, x)
            or "oo" in part.ops
            or _shown(total.within, part)
            or _shown(total.within, make("not", part))
        ):
            continue
        if x.name not in part.free:
            scope.decided(part)
        elif part.op == "integer":
            scope.decided(make("integer", scope.normal(substitute(part.args[0], {x.name: ZERO}))))
        else:
            yield from _crossings(scope, part, x)


def _crossings(scope: Scope, comparison: Term, x: Term) -> Iterator[Term]:
    gap = comparison.args[0] - comparison.args[1]
    line = polynomial_of(scope, scope.form(gap), x, 1)
    for root in roots(scope, gap, x):
        if not scope.decided(make("defined", root)):
            continue
        up_to, before = _floor(scope, root), scope.normal(-_floor(scope, -root) - 1)
        if comparison.op in ("==", "!="):
            yield from (before, up_to) if scope.decided(make("integer", root)) else ()
        elif line:
            yield up_to if (comparison.op in ("<=", ">")) == scope.decided(make(">", line[1], 0)) else before
        else:
            yield from (before, up_to)


def _floor(scope: Scope, term: Term) -> Term:
    if not term.free and (value := estimate(term, {})) is not None:
        return lift(floor(value))
    return scope.normal(term if scope.holds(make("integer", term)) else make("floor", term))
