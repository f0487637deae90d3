"""Differentiating a formula that holds finite sums or products, term by term."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import DISCRETE
from ...syntax.substitution import Lambda, body_at, substitute
from ...syntax.terms import CALCULUS, Term, infinite, make, subterms
from ..scope import Scope, for_all, of, right_side
from ..search import Stuck
from .ranges import flattened
from .totals import Total


def under_sums(scope: Scope, derivative: Term) -> Theorem | None:
    x = scope.fresh(derivative.name, derivative)
    body = body_at(derivative, x)
    moving = [t for t in subterms(body) if t.op in CALCULUS and x.name in t.free]
    if not moving or any(
        t.op not in DISCRETE or any(infinite(e) or x.name in e.free for e in t.args[1:]) for t in moving
    ):
        return None
    for total in moving:
        scope = scope.knowing(*_value_and_sign(scope, substitute(total, {x.name: derivative.args[1]})))
    return flattened(scope, _slope(scope, body, x, derivative.args[1]))


def _value_and_sign(scope: Scope, binder: Term) -> Iterator[Theorem]:
    """What a logarithm or a quotient around it will need."""
    with suppress(Rejected):
        total = Total(scope, binder)
        yield (value := scope.evaluate(binder))
        if binder.op == "Sum" and scope.shows(total.lo, "<=", total.hi) and total.within.shows(total.written, ">", 0):
            yield (sign := total.apply("sum-positive"))
            yield scope.solve(make(">", right_side(value), 0), [value, sign], normalise=False)


def _slope(scope: Scope, body: Term, x: Term, a: Term) -> Theorem:
    derivative = make("Derivative", body, a, name=x.name)

    def regrouped(other: Term, equation: Theorem | None = None) -> Theorem:
        equation = equation or _slope(scope, other, x, a)
        if other is body:
            return equation
        return scope.apply("derivative-where-defined", equation, f=of(x, body), g=of(x, other), a=a)

    if not any(t.op in DISCRETE and x.name in t.free for t in subterms(body)):
        return scope.evaluate(derivative)
    if body.op in DISCRETE:
        total = Total(scope, body)
        slope = total.within.evaluate(make("Derivative", total.written, a, name=x.name))
        h, f = Lambda((total.x.name, x.name), total.written), of(total.x, right_side(slope))
        return total.apply(f"derivative-of-{total.kind}", for_all(slope, total.x, total.range), h=h, f=f, a=a)
    moving = [arg for arg in body.args if x.name in arg.free]
    if len(moving) == 1 and body.op != "Piecewise":
        outer = body.with_args(x if arg is moving[0] else arg for arg in body.args)
        return scope.apply("derivative-chain", _slope(scope, moving[0], x, a), f=of(x, outer), g=of(x, moving[0]), a=a)
    if body.op in ("add", "mul"):
        left, right = body.args[0], body.args[1] if len(body.args) == 2 else body.with_args(body.args[1:])
        slopes = (_slope(scope, part, x, a) for part in (left, right))
        rule = "derivative-add" if body.op == "add" else "derivative-multiply"
        return regrouped(body.with_args((left, right)), scope.apply(rule, *slopes, f=of(x, left), g=of(x, right), a=a))
    if body.op == "div":
        return regrouped(body.args[0] * body.args[1] ** -1)
    if body.op == "pow":
        return regrouped(make("exp", body.args[1] * make("log", body.args[0])))
    raise Stuck(make("defined", derivative))
