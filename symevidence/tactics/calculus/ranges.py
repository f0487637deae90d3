"""What sums and products share: writing out a short one, and spelling a long one in one way."""

from contextlib import suppress
from functools import reduce
from itertools import permutations

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import DISCRETE
from ...syntax.substitution import Lambda, substitute
from ...syntax.terms import INFINITY, ZERO, Term, infinite, make, subterms
from ..algebra.shapes import polynomial_of
from ..logic import binders_in, reduced, with_instances
from ..points import estimate
from ..scope import Scope, first, of, right_side
from .totals import Total, value_in_facts

_LONGEST_UNROLLED, _LONGEST_IN_BLOCKS = 130, 3000


def written_out(total: Total) -> Theorem | None:
    """If it has a known, small number of terms."""
    scope = total.scope
    if infinite(total.hi) or not (length := scope.form(total.hi - total.lo + 1)).is_number:
        return None
    if length.coefficient in (0, 1):
        rule, near = (
            (f"{total.kind}-single", total.near(total.lo)) if length.coefficient else (f"{total.kind}-empty", scope)
        )
        return flattened(near, near.apply(rule, f=of(total.x, total.written), a=total.lo, b=total.hi))
    if (
        _LONGEST_UNROLLED < length.coefficient <= _LONGEST_IN_BLOCKS
        and not total.binder.free
        and "floor" in total.written.ops
    ):
        return _in_blocks(total)
    return _unrolled(total) if length.coefficient <= (8 if _has_roots_below(total) else _LONGEST_UNROLLED) else None


def _in_blocks(total: Total) -> Theorem:
    """No method but counting serves for floors. Each block is made one number, to keep the formulas short."""
    scope = total.scope

    def counted(lo: Term, hi: Term) -> Theorem:
        block = scope.evaluate(total.over(total.written, lo, hi))
        plain = scope.normal(right_side(block))
        count = kernel.evaluate(make("==", plain, estimate(plain, {}) or 0))
        return reduce(kernel.chain, (block, scope.facts.decide(make("==", right_side(block), plain)), count))

    c, d = (scope.normal(total.lo + scope.form(total.hi - total.lo).coefficient // 2 + j) for j in (0, 1))
    return total.apply(f"{total.kind}-split", counted(total.lo, c), counted(d, total.hi), c=c, d=d)


def _has_roots_below(total: Total) -> bool:
    """The common denominator of many such terms is huge."""
    parts = [t for t in subterms(total.written) if total.kind == "sum" and total.x.name in t.free]
    below = (t.args[t.op == "div"] for t in parts if t.op == "div" or t.op == "pow" and t.args[1].number < 0)
    sums = (t for term in below for t in subterms(term) if t.op == "add")
    return any(t.op == "sqrt" or t.op == "pow" and t.args[1].number % 1 for term in sums for t in subterms(term))


def flattened(scope: Scope, equation: Theorem) -> Theorem:
    """Evaluate the binders that writing out has brought into the open."""
    value, equations = reduced(scope, right_side(equation), partly=True)
    if not equations:
        return equation
    return scope.knowing(equation, *equations).facts.decide(make("==", equation.conclusion.args[0], value))


def _unrolled(total: Total) -> Theorem:
    scope, f = total.scope, of(total.x, total.written)
    lo, hi = scope.normal(total.lo), scope.normal(total.hi)

    def in_full(binder: Term) -> Theorem:
        equation = kernel.unroll(binder)
        near = with_instances(scope, right_side(equation)) if "call" in binder.ops else scope
        return flattened(near, near.settle(equation))

    if lo.op == "number":
        return scope.apply(f"{total.kind}-same-range", evaluate=in_full, f=f, lo=total.lo, hi=total.hi, p=lo, q=hi)
    return scope.apply(
        f"{total.kind}-shift", evaluate=in_full, f=f, lo=total.lo, hi=total.hi, c=lo, p=0, q=scope.normal(hi - lo)
    )


def as_it_stands(total: Total, body: Term) -> Theorem:
    """The total of this body over the range, with its ends in normal form, so that equal ones are spelled alike."""
    scope = total.scope
    if "call" in body.ops and (index := scope.fresh(_index_name(body, total.x), total.binder)) is not total.x:
        renamed = make(total.binder.op, substitute(body, {total.x.name: index}), total.lo, total.hi, name=index.name)
        return scope.evaluate(renamed)  # the normal form orders factors by their names
    plain = Total(scope, total.over(body, scope.normal(total.lo), scope.normal(total.hi)))
    known = value_in_facts(scope.knowing(plain.has_value()), plain.binder)
    return total.apply(f"{total.kind}-same-range", known, f=of(total.x, body), p=plain.lo, q=plain.hi)


def _index_name(body: Term, x: Term) -> str:
    """One that no sum inside will want."""
    inner = (t for t in subterms(body, under_binders=True) if t.op in DISCRETE and x.name in t.free)
    return "ijk"[min(len(list(inner)), 2)]


def by_shifting(total: Total) -> Theorem | None:
    """Move the index so that it reads x[i], if every element is read at one offset or a little after it."""
    scope, x = total.scope, total.x
    places = {arg for t in subterms(total.body) if t.op == "call" for arg in t.args if x.name in arg.free}
    lines = [polynomial_of(scope, scope.form(place), x, 1) for place in sorted(places, key=lambda t: t.digest)]
    if (
        not lines
        or places == {x}
        or infinite(total.hi)
        or not all(line and line[1].is_integer_literal for line in lines)
    ):
        return None
    starts, steps = zip(*filter(None, lines), strict=True)
    if {step.number for step in steps} == {-1} and total.kind == "sum":
        return total.apply("sum-reflect")
    gaps = [scope.form(start - starts[0]) for start in starts]
    if {step.number for step in steps} != {1} or not all(gap.is_number for gap in gaps):
        return None
    if (c := scope.normal(-starts[0] - min(gap.coefficient for gap in gaps))) is ZERO:
        return None
    return total.apply(f"{total.kind}-shift", c=c, p=scope.normal(total.lo - c), q=scope.normal(total.hi - c))


def alike_series(scope: Scope, goal: Term) -> list[Theorem]:
    """Each series of the goal that is a multiple of one that has a value, after a shift of its index."""
    series, found = [b for b in binders_in(goal) if b.op == "Sum" and infinite(b.args[2])], []

    def known(binder: Term) -> Theorem:
        return first(Total(scope, binder).from_facts, otherwise=make("defined", binder))

    for one, other in permutations(series, 2):
        if not scope.holds(make("defined", one)) and scope.holds(make("defined", other)):
            f, (lo, p) = Lambda((one.name,), one.args[0]), (one.args[1], other.args[1])
            with suppress(Rejected):
                c = scope.normal(lo - p)
                found.append(scope.apply("sum-shift", evaluate=known, f=f, lo=lo, hi=INFINITY, c=c, p=p, q=INFINITY))
    return found
