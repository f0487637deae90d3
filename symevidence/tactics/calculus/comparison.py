"""Sums and integrals that have no closed form: comparing them term by term."""

from contextlib import suppress
from functools import partial, reduce

from ...functions import WAVES
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, replace
from ...syntax.terms import INFINITY, ONE, RELATIONS, ZERO, Term, add, all_of, infinite, lift, make, subterms, variable
from ..algebra.inequalities import oriented
from ..logic import binders_in
from ..scope import Scope, first, of, right_side
from ..search import Stuck
from .totals import Total


def by_limit_test(total: Total) -> Theorem | None:
    """That an integral has a value, by comparison with a power of the distance to each end."""
    if "call" in total.binder.ops:
        return None
    x, power = total.x, lift(-7) / 8
    match [distance for distance, end in ((x - total.lo, total.lo), (total.hi - x, total.hi)) if not infinite(end)]:
        case [left, right]:
            bound = (left * right) ** power
        case [distance]:
            bound = distance**power * (1 + distance) ** (lift(-1) / 4)
        case _:
            bound = 1 / (1 + x**2)
    return total.apply("integral-converges", g=of(x, bound))


def exists(scope: Scope, binder: Term) -> Theorem:
    """That a sum or an integral has a value, without finding it."""
    goal, total = make("defined", binder), Total(scope, binder)
    if scope.holds(goal):
        return scope.facts.decide(goal)
    x, lo, hi = total.x, total.lo, total.hi

    def as_part() -> Theorem | None:
        for whole in total.mentioned():
            if body_at(whole, x) is total.written:
                with suppress(Rejected):
                    return total.apply("integral-part", lo=whole.args[1], hi=whole.args[2], p=lo, q=hi)
        return None

    if binder.op == "Integral":
        return first(
            lambda: scope.glue(goal, scope.evaluate(binder)), as_part, partial(by_limit_test, total), otherwise=goal
        )
    if not infinite(hi) or binder.op == "Product":
        return total.has_value()
    bound = total.written
    for wave in (t for t in subterms(bound) if t.op in WAVES or t.op == "pow" and t.args[0] is lift(-1)):
        bound = replace(bound, wave, ONE)
    bound, power = make("Abs", bound), lift(101) / 100
    with suppress(Stuck):  # terms that fall like a power are compared with one that falls a little more slowly
        order = right_side(scope.evaluate(make("Limit", -make("log", bound) / make("log", x), hi, name=x.name)))
        power = power if infinite(order) else scope.normal((1 + order) / 2)
    return total.apply("sum-converges", g=of(x, bound), a=lo, s=power)


def sign_of(scope: Scope, binder: Term, relation: str) -> Theorem:
    """That a sum or an integral is > 0 or >= 0, because its body is."""
    total = Total(scope, binder)
    signed = (
        total.throughout(make(">=", total.written, 0))
        if relation == ">=" or binder.op == "Sum"
        else total.throughout(make(">", total.written, 0))
    )
    has_value = exists(scope, binder)
    if relation == ">=":
        return total.apply(f"{total.kind}-nonnegative", signed, has_value)
    if binder.op == "Integral":
        return total.apply("integral-positive", signed, has_value)
    indices = [
        total.lo,
        *(variable(name) for name in sorted(scope.names) if scope.holds(make("integer", variable(name)))),
    ]

    def by_term(index: Term) -> Theorem:
        positive = scope.deeper().prove(
            all_of(make("<=", total.lo, index), make("<=", index, total.hi), make(">", body_at(binder, index), 0))
        )
        return scope.glue(make(">", binder, 0), total.apply("sum-term", signed, has_value, c=index), positive)

    return first(*(partial(by_term, index) for index in indices), otherwise=make(">", binder, 0))


def termwise(scope: Scope, goal: Term) -> Theorem | None:
    """Compare linear combinations of totals over one range by comparing their bodies."""
    totals = [binder for binder in binders_in(goal) if binder.op in ("Sum", "Integral")]
    if not totals or goal.op not in RELATIONS - {"!="} or scope.depth > 3 or goal.ops & {"Limit", "Derivative"}:
        return None
    if goal.op != "==" and infinite(oriented(goal)[0]):
        return scope.glue(goal, *(exists(scope, binder) for binder in totals))
    total, ways = (
        Total(scope, totals[0]),
        [make(way, *goal.args) for way in ("<=", ">=")] if goal.op == "==" else [goal],
    )
    gaps = [_hopeful_parts(total, larger - smaller) for larger, _, smaller in map(oriented, ways)]
    if not all(gaps):
        return None
    known, lemmas = scope.knowing(*(exists(scope, binder) for binder in totals)), list[Theorem]()
    for way, parts in zip(ways, gaps, strict=True):
        whole = Total(known, total.over(_joint_body(total, parts)))
        linear = whole.combined((c, known.facts.decide(make("==", binder, binder))) for c, binder in parts)
        lemmas += [linear, sign_of(known.knowing(linear).deeper(), whole.binder, oriented(way)[1])]
    return known.glue(goal, *lemmas)


def _joint_body(total: Total, parts: list[tuple[Term, Term]]) -> Term:
    return add(*(c * body_at(binder, total.x) for c, binder in parts))


def _hopeful_parts(total: Total, gap: Term) -> list[tuple[Term, Term]]:
    """There are none if their joint body or the rest of the gap is negative at a sampled point."""
    parts = _linear_parts(gap, total) or []
    rest = reduce(lambda term, part: replace(term, part[1], ZERO), parts, gap)
    is_hopeful = total.scope.plausible(make(">=", rest, 0))
    return parts if parts and is_hopeful and total.within.plausible(make(">=", _joint_body(total, parts), 0)) else []


def _linear_parts(gap: Term, total: Total) -> list[tuple[Term, Term]] | None:
    """The totals that the gap adds up, with their factors. A total inside a factor is just a number."""
    if gap.op == total.binder.op:
        return [(ONE, gap)] if gap.args[1:] == total.binder.args[1:] else None
    if not binders_in(gap):
        return []
    if gap.op in ("add", "neg"):
        groups = [_linear_parts(arg, total) for arg in gap.args]
        return (
            None if None in groups else [(-c if gap.op == "neg" else c, t) for group in groups for c, t in group or ()]
        )
    if gap.op in ("mul", "div"):
        position = max(i for i, arg in enumerate(gap.args) if binders_in(arg) and (gap.op == "mul" or i == 0) or i == 0)
        factor = gap.with_args(ONE if i == position else arg for i, arg in enumerate(gap.args))
        inner = _linear_parts(gap.args[position], total)
        return None if inner is None else [(factor * c, t) for c, t in inner]
    return None


def partial_sums(scope: Scope, goal: Term) -> list[Theorem]:
    """A finite sum of positive terms lies between zero and the infinite sum."""
    lemmas = []
    for binder in binders_in(goal):
        if binder.op == "Sum" and "call" not in binder.ops and not infinite(binder.args[2]):
            total = Total(scope, binder)
            with suppress(Rejected):
                whole = scope.deeper().evaluate(total.over(total.written, hi=INFINITY))
                head = scope.facts.decide(make("==", binder, binder))
                lemmas.append(total.apply("sum-tail", whole, head, hi=INFINITY, c=total.hi, d=total.hi + 1))
                lemmas.append(sign_of(scope.knowing(lemmas[-1]).deeper(), lemmas[-1].conclusion.args[0], ">"))
    return lemmas
