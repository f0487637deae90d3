"""Equations among the gamma function and its relatives, from the reflection and multiplication theorems.

Up to elementary terms, each theorem is a linear relation among values of polygamma(m, x) at arguments modulo 1. The
logarithm of gamma counts as the order -1. Elimination then gives some of a term's values by the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpq_mat

from ...kernel import theorem as kernel
from ...kernel.algebra import NOUGHT, UNITY, Form, as_term
from ...kernel.balls import fraction
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace
from ...syntax.terms import PI, Term, add, make, mul, subterms, variable
from ..logic import binders_in, restored
from ..scope import Scope, for_all, of, right_side

_ORDERS = {"gamma": -1, "digamma": 0, "trigamma": 1}
_LARGEST_DENOMINATOR, _STEEPEST, HIGHEST_ORDER = 60, 12, 40


class _Place(NamedTuple):
    """The argument slope*u + offset, for the u of its family, with the offset modulo 1."""

    slope: int
    offset: Fraction


class _Relation(NamedTuple):
    """Multiplication by n, or reflection if n is -1, at the argument slope*u + offset."""

    n: int
    slope: int
    offset: Fraction

    def weights(self, order: int) -> Counter[_Place]:
        n, slope, offset = self
        found = Counter(_Place(slope, (offset + Fraction(k, n)) % 1) for k in range(abs(n)))
        found[_Place(n * slope, n * offset % 1)] -= abs(n) // n * n ** (order + 1)
        del found[_Place(0, Fraction(0))]  # the value at 1 counts as known
        return found


def equations(scope: Scope, term: Term) -> list[Theorem]:
    """Each gives one call in a normal form by the others."""
    found = []
    for (order, u), calls in _families(scope, term).items():
        relations = list(dict.fromkeys(_at_fractions(calls) if u == NOUGHT else _to_unit_slope(calls)))
        for place, weights in _eliminated(order, list(calls), relations):
            used = [(weight, _instance(scope, order, as_term(u), relation)) for relation, weight in weights.items()]
            found.append(solved(scope, calls[place], used))
    return found


def _order(call: Term) -> int | None:
    is_plain = call.op == "polygamma" and call.args[0].is_integer_literal and call.args[0].number <= HIGHEST_ORDER
    return int(call.args[0].number) if is_plain else _ORDERS.get(call.op)


def _families(scope: Scope, term: Term) -> dict[tuple[int, Form], dict[_Place, Term]]:
    """The calls of one order whose arguments are whole multiples of one u, plus a number."""
    groups, algebra = defaultdict(list), scope.algebra
    for call in subterms(term):
        if (order := _order(call)) is not None:
            x = scope.form(call.args[-1])
            offset = sum((n for n, piece in algebra.pieces(x) if piece == UNITY), Fraction(0))
            rest = algebra.sum(x, UNITY.scaled(-offset))
            groups[order, rest.scaled(1 / (rest.coefficient or Fraction(1)))].append((rest.coefficient, offset, call))
    families = {}
    for (order, direction), calls in groups.items():
        slopes = [slope for slope, _, _ in calls]
        unit = Fraction(gcd(*(s.numerator for s in slopes)) or 1, lcm(*(s.denominator for s in slopes)))
        families[order, direction.scaled(unit)] = {_Place(int(s / unit), c % 1): call for s, c, call in calls}
    return families


def _at_fractions(calls: dict[_Place, Term]) -> Iterator[_Relation]:
    if (whole := lcm(*(offset.denominator for _, offset in calls))) <= _LARGEST_DENOMINATOR:
        for n in (n for n in range(2, whole + 1) if whole % n == 0 and all(n % d for d in range(2, n))):
            yield from (_Relation(n, 0, Fraction(k, whole)) for k in range(1, whole // n + 1))
        yield from (_Relation(-1, 0, Fraction(k, whole)) for k in range(1, whole // 2 + 1))


def _to_unit_slope(calls: dict[_Place, Term]) -> Iterator[_Relation]:
    for slope, offset in calls if len(calls) > 1 else ():
        if 1 < (n := abs(slope)) <= _STEEPEST:
            yield _Relation(n, slope // n, (offset or 1) / Fraction(n))
        if -_STEEPEST <= slope < 0:
            yield from (_Relation(-1, 1, -(offset + k) / n % 1) for k in range(n))


def _eliminated(
    order: int, wanted: list[_Place], relations: list[_Relation]
) -> Iterator[tuple[_Place, dict[_Relation, Fraction]]]:
    """Each wanted place that plainer ones determine, and the combination of relations that shows it."""
    rows = [relation.weights(order) for relation in relations]
    wanted = sorted(wanted, key=lambda p: (abs(p.slope), -p.slope, p.offset.denominator, p.offset), reverse=True)
    places = [*sorted({place for row in rows for place in row} - set(wanted)), *wanted]
    entries = [[*(row[p] for p in places), *(int(row is other) for other in rows)] for row in rows]
    for row in fmpq_mat(entries).rref()[0].tolist() if rows else ():
        pivot = next(j for j, entry in enumerate(row) if entry)
        if len(places) - len(wanted) <= pivot < len(places):
            yield places[pivot], {r: fraction(w) for r, w in zip(relations, row[len(places) :], strict=True) if w}


def solved(scope: Scope, call: Term, used: list[tuple[Fraction, Theorem]]) -> Theorem:
    """The call, less a combination of the relations in which it cancels."""
    known, is_gamma = scope.knowing(*(theorem for _, theorem in used)), call.op == "gamma"
    sides = [(weight, theorem.conclusion.args[0], right_side(theorem)) for weight, theorem in used]
    if is_gamma:
        changed = mul(call, *((b / a) ** weight for weight, a, b in sides))
    else:
        changed = add(call, *(weight * (b - a) for weight, a, b in sides))
    same = restored(make("==", call, changed), [theorem for _, theorem in used], known.facts.decide)
    known = known.knowing(known.deeper().prove(make("defined", value := scope.normal(changed))))
    return kernel.chain(same, known.facts.decide(make("==", changed, value)))


def written_out(scope: Scope, equation: Theorem) -> Theorem:
    """The equation, with its one short sum or product unrolled."""
    (total,) = binders_in(equation.conclusion)
    lo, hi = total.args[1:]
    terms = scope.settle(kernel.unroll(total.with_args((total.args[0], scope.normal(lo), scope.normal(hi)))))
    x, (p, q) = variable(total.name), terms.conclusion.args[0].args[1:]
    value = scope.apply(f"{total.op.lower()}-same-range", terms, f=of(x, total.args[0]), lo=lo, hi=hi, p=p, q=q)
    target = replace(equation.conclusion, total, right_side(value))
    return scope.solve(target, [equation, value], normalise=False)


def _instance(scope: Scope, order: int, u: Term, relation: _Relation) -> Theorem:
    a = scope.normal(relation.slope * u + relation.offset)
    if relation.n > 0:
        name = {-1: "gamma", 0: "digamma"}.get(order, "polygamma")
        return written_out(scope, scope.apply(f"{name}-multiplication", m=order, n=relation.n, a=a))
    if order < 0:
        return scope.apply("gamma-reflection", x=a)
    return scope.settle(kernel.instantiate(reflection(scope, order), {"x": a}))


def reflection(scope: Scope, order: int) -> Theorem:
    """polygamma(order, x) - (-1)**order*polygamma(order, 1 - x), by differentiating that of digamma."""
    return scope.search.once((reflection, order), 0, partial(_differentiated, Scope(scope.search), order))


def _differentiated(empty: Scope, order: int) -> Theorem:
    x = variable("x")
    nonzero = make("!=", make("sin", PI * x), 0)
    near = empty.assuming(nonzero)
    near = near.knowing(near.glue(make("not", make("integer", x)), *near.theorems, near.apply("sin-zeros", x=x)))
    left = make("polygamma", order, x) - (-1) ** order * make("polygamma", order, 1 - x)
    if not order:
        return near.glue(
            make("==", left, -PI * make("cos", PI * x) / make("sin", PI * x)), near.apply("digamma-reflection", x=x)
        )
    before = reflection(empty, order - 1)
    f, g = (near.settle(kernel.differentiate(make("Derivative", side, x, name="x"))) for side in before.conclusion.args)
    where, one, other = (of(x, term) for term in (nonzero, *before.conclusion.args))
    same = near.apply("derivative-congruence", g, for_all(before, x, nonzero), a=x, Q=where, f=one, g=other)
    return near.knowing(f, same).solve(make("==", left, near.normal(right_side(g))), [f, same])
