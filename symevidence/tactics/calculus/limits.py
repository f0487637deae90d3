"""Evaluating limits and derivatives: both look at a term near a point."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...functions import FUNCTIONS
from ...kernel import calculus, theorem as kernel
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, body_at, canonical, replace, substitute
from ...syntax.terms import CALCULUS, INFINITY, TRUE, ZERO, Term, all_of, conjuncts, infinite, make, mul, subterms
from ..logic import binders_in, reduced, restored, with_instances
from ..scope import Scope, first, for_all, negation, of, right_side
from ..search import Stuck
from .perturbations import by_parting
from .totals import stated_value

_LARGEST_SLOPE = 3000


def _eventually(scope: Scope, statement: Term, x: Term, *approaches: tuple[Term, Term]) -> bool:
    """Whether the statement holds for each (value of x, limit point) as x nears that point."""
    indicator = make("Piecewise", 1, statement, 0, TRUE)
    limits = (make("Limit", substitute(indicator, {x.name: value}), point, name=x.name) for value, point in approaches)
    with suppress(Rejected):
        return all(scope.shows(right_side(scope.facts.take_limit(limit)), "==", 1) for limit in limits)
    return False


def _simplified_nearby(
    scope: Scope, body: Term, x: Term, hopes: list[Term], holds: Callable[[Term], bool], shorten: bool = False
) -> tuple[Term, Term, Theorem]:
    """A condition that holds near the point, the body without binders there, and the proof of that."""
    guards = [body_at(t.conclusion, x) for t in scope.theorems if t.conclusion.op == "forall"]
    hopes = [*hopes, *(part for guard in guards if guard.op == "when" for part in conjuncts(guard.args[0]))]
    conditions = [hope for hope in dict.fromkeys(hopes) if x.name in hope.free and holds(hope)]
    while True:
        near = with_instances(scope.assuming(*conditions), body)
        try:
            simpler, equations = reduced(near, body)
            simpler = near.normal(simpler) if shorten else simpler
            equal = restored(make("==", body, simpler), equations, near.knowing(*equations).prove)
            return all_of(*conditions), simpler, for_all(equal, x, all_of(*conditions))
        except (Undecided, Stuck) as complaint:
            open_goal = complaint.statement if isinstance(complaint, Undecided) else complaint.goal
            if x.name not in open_goal.free:
                raise
            more = [case for case in (open_goal, negation(open_goal)) if case not in conditions and holds(case)]
            if not more or len(conditions) > 12:
                raise Stuck(open_goal) from None
            conditions.append(more[0])


def take_limit(scope: Scope, limit: Term) -> Theorem:
    x, point = scope.fresh(limit.name, limit), limit.args[1]
    body = body_at(limit, x)
    constants = [b for b in binders_in(body) if b.op == "Derivative" and x.name not in b.free and "call" not in b.ops]
    scope = scope.knowing(*map(scope.evaluate, constants))

    def after_simplifying() -> Theorem | None:
        hopes = [make(">", infinite(point) * x, 1) if infinite(point) else make(">", x, point)]
        condition, simpler, equal = _simplified_nearby(
            scope, body, x, hopes, lambda hope: _eventually(scope, hope, x, (x, point)), "floor" in body.ops
        )
        if set(map(canonical, binders_in(simpler))) >= set(map(canonical, binders_in(body))):
            return None
        return scope.apply("limit-congruence", equal, Q=of(x, condition), f=of(x, body), g=of(x, simpler), at=point)

    return first(
        partial(scope.facts.take_limit, limit),
        partial(_from_known_limits, scope, body, x, point),
        lambda: after_simplifying() if binders_in(body) else None,
        partial(by_parting, scope, body, x, point),
        partial(_by_series, scope, body, x, point),
        otherwise=make("defined", limit),
    )


def _by_series(scope: Scope, body: Term, x: Term, point: Term) -> Theorem | None:
    """Partial sums tend to their series."""
    sums = [b for b in binders_in(body) if b.op == "Sum" and b.args[2] is make("floor", x) and point is INFINITY]
    known = [
        scope.deeper().apply("partial-sums", f=Lambda((b.name,), b.args[0]), a=b.args[1])
        for b in sums
        if x.name not in b.with_args((*b.args[:2], ZERO)).free
    ]
    return _from_known_limits(scope.knowing(*known), body, x, point) if known else None


def _from_known_limits(scope: Scope, body: Term, x: Term, point: Term) -> Theorem | None:
    """Write the body in terms whose limits the facts give, and use the algebra of limits."""
    known = [
        t.conclusion.args[0] for t in scope.theorems if t.conclusion.op == "==" and t.conclusion.args[0].op == "Limit"
    ]
    rewritten = body
    meanings: dict[str, Term] = {}
    for other in (body_at(limit, x) for limit in known if limit.args[1] is point):
        opaque = [t for t in subterms(other) if t.op in (*CALCULUS, "call") and x.name in t.free]
        if opaque and rewritten is not (
            hidden := replace(
                rewritten, opaque[0], (t := scope.fresh(f"t{len(meanings)}", body)) * scope.normal(opaque[0] / other)
            )
        ):
            rewritten, meanings[t.name] = hidden, other
    if not meanings:
        return None
    divisors = [scope.form(t.args[1]) for t in subterms(rewritten) if t.op == "div"]
    kept = [
        base * base**-1 for form in divisors for base, _ in form.powers if base.op == "add"
    ]  # so that none vanishes
    regrouped = substitute(mul(scope.normal(rewritten), *dict.fromkeys(kept)), meanings)
    return scope.apply(
        "limit-where-defined", _by_parts(scope, regrouped, x, point), f=of(x, body), g=of(x, regrouped), at=point
    )


def _by_parts(scope: Scope, body: Term, x: Term, point: Term) -> Theorem:
    limit = make("Limit", body, point, name=x.name)
    if stated := stated_value(scope, limit):
        return stated
    if all(t.op not in (*CALCULUS, "call") or x.name not in t.free for t in subterms(body)):
        return scope.facts.take_limit(limit)
    parts = partial(_by_parts, scope, x=x, point=point)
    if body.op in ("add", "mul"):
        left, right = body.args[0], body.args[1] if len(body.args) == 2 else body.with_args(body.args[1:])
        rule = "limit-sum" if body.op == "add" else "limit-product"
        joined = scope.apply(rule, parts(left), parts(right), f=of(x, left), g=of(x, right), at=point)
        return scope.apply(
            "limit-where-defined", joined, f=of(x, body), g=of(x, body.with_args((left, right))), at=point
        )
    moving = [arg for arg in body.args if x.name in arg.free]
    if len(moving) != 1 or body.op in CALCULUS:
        raise Stuck(make("defined", limit))
    outer = body.with_args(x if arg is moving[0] else arg for arg in body.args)
    return scope.apply("limit-continuous", parts(moving[0]), f=of(x, outer), g=of(x, moving[0]), at=point)


def _written_out(term: Term) -> Term | None:
    """Nested derivatives by the rules alone, or None where these grow so fast that each must be simplified in turn."""
    if term.op != "Derivative" or "call" in term.ops:
        return term
    if (inner := _written_out(term.args[0])) is None:
        return None
    with suppress(Rejected):
        return slope if (slope := calculus.derivative(inner, term.name)).size < _LARGEST_SLOPE else None
    return term


def differentiate(scope: Scope, derivative: Term) -> Theorem:
    x, point = scope.fresh(derivative.name, derivative), derivative.args[1]
    body = body_at(derivative, x)
    is_unwieldy = _written_out(body) is None

    def by_rules() -> Theorem:
        theorem = kernel.differentiate(derivative)
        if right_side(theorem) is derivative and not scope.holds(make("defined", derivative)):
            raise Stuck(make("defined", derivative))
        near = with_instances(scope, *theorem.hypotheses)
        if body.ops & {"Abs", "Max", "Min", "Piecewise"}:
            for corner in (t for h in theorem.hypotheses for t in subterms(h) if t.op == "!="):
                if not near.holds(all_of(*theorem.hypotheses)) and not near.decided(corner):
                    return scope.apply("derivative-by-definition", f=of(x, body), a=point)
        return near.settle(theorem)

    def of_integral() -> Theorem | None:
        if body.op != "Integral" or body.args[2] is not x or x.name in body.args[0].free | body.args[1].free:
            return None
        lo, hi = (make(op, point, body.args[1]) + margin for op, margin in (("Min", -1), ("Max", 1)))
        return scope.apply(
            "derivative-of-integral",
            f=of(x, body_at(body, x)),
            a=point,
            c=body.args[1],
            lo=lo,
            hi=hi,
        )

    def after_simplifying(shorten: bool = is_unwieldy) -> Theorem | None:
        hopes = [substitute(h, {point.name: x}) for h in scope.given if point.op == "variable"]
        condition, simpler, equal = _simplified_nearby(
            scope, body, x, hopes, partial(holds_around, scope, x=x, point=point), shorten
        )
        if canonical(simpler) is canonical(body):
            return None
        return scope.apply("derivative-congruence", equal, Q=of(x, condition), f=of(x, body), g=of(x, simpler), a=point)

    def in_plainer_functions() -> Theorem | None:
        """A special function may be elementary at these parameters, and so smooth in more places."""
        edged = {op for op in body.ops if op in FUNCTIONS and FUNCTIONS[op].smooth and FUNCTIONS[op].reductions}
        return after_simplifying(True) if edged and edged - scope.normal(body).ops else None

    attempts = [by_rules, of_integral, in_plainer_functions, *([after_simplifying] if binders_in(body) else [])]
    return first(
        *([after_simplifying] if is_unwieldy else attempts),
        lambda: scope.apply("derivative-by-definition", f=of(x, body), a=point),
        otherwise=make("defined", derivative),
    )


def holds_around(scope: Scope, statement: Term, x: Term, point: Term) -> bool:
    return scope.holds(substitute(statement, {x.name: point})) and _eventually(
        scope, statement, x, (point + x, ZERO), (point - x, ZERO)
    )
