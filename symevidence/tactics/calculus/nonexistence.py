"""Proofs that an integral, a sum, a limit or a derivative has no value."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ...functions import WAVES
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, replace, substitute
from ...syntax.terms import INFINITY, ONE, PI, ZERO, Term, infinite, lift, make, subterms
from ..algebra.shapes import roots
from ..points import critical_terms, estimate
from ..scope import Scope, first, of
from .divergence import by_plainer_terms
from .totals import Total

Attempts = Iterator[Callable[[], Theorem]]


def has_no_value(scope: Scope, binder: Term) -> Theorem:
    attempts = {"Integral": _integral, "Sum": _sum, "Limit": _limit, "Derivative": _derivative}.get(binder.op)
    return first(
        *(attempts(scope.deeper(6), binder) if attempts else ()), otherwise=make("not", make("defined", binder))
    )


def _critical_points(scope: Scope, body: Term, x: Term) -> list[Term]:
    found = []
    for term in critical_terms(make("defined", body)):
        with suppress(Rejected):
            found += roots(scope, term, x)
            found += [k * PI / 2 for k in range(-4, 5) if term.ops & WAVES]
    return [point for point in dict.fromkeys(found) if not point.free]


def _integral(scope: Scope, integral: Term) -> Attempts:
    total = Total(scope, integral)
    x, lo, hi = total.x, total.lo, total.hi
    inner = [
        c for c in _critical_points(scope, total.written, x) if scope.shows(lo, "<", c) and scope.shows(c, "<", hi)
    ]
    inner.sort(key=lambda c: estimate(c, {}) or 0)
    for rule, points in (("integral-diverges-after", [lo, *inner]), ("integral-diverges-before", [*inner, hi])):
        for at in points:
            distance = x if infinite(at) else x - at if rule.endswith("after") else x + at
            log = make("log", make("Abs", distance))
            yield from (
                partial(total.apply, rule, at=at, F=of(x, scale)) for scale in (log, make("log", make("Abs", log)))
            )
    ends = [lo, *inner, hi]
    for a, b in zip(ends, ends[1:], strict=False):
        if not (infinite(a) and infinite(b)):
            yield partial(
                total.apply, "integral-needs-values", a=b - 1 if infinite(a) else a, b=a + 1 if infinite(b) else b
            )
    if infinite(hi) and integral.ops & WAVES and scope.search.allows_slow_work():
        yield from _oscillating_integral(total)


def _oscillating_integral(total: Total) -> Attempts:
    """The integral up to x has no limit."""
    scope, x = total.scope, total.x
    start, t = ZERO if infinite(total.lo) else total.lo, scope.fresh("t", total.binder, x)
    with suppress(Rejected):
        value = (
            scope.assuming(make(">", t, start))
            .deeper(-6)
            .evaluate(total.over(total.written, start, t))
            .conclusion.args[1]
        )
        for attempt in _limit(scope, make("Limit", value, INFINITY, name=t.name)):
            yield lambda attempt=attempt: total.apply("integral-oscillates", attempt(), F=of(t, value), a=start)  # type: ignore[misc]


def _sum(scope: Scope, total_sum: Term) -> Attempts:
    total = Total(scope, total_sum)
    x = total.x
    for c in _critical_points(scope, total.written, x):
        if c.is_integer_literal:
            yield partial(total.apply, "sum-needs-values", c=c)
    if infinite(total.hi) > 0 and not infinite(total.lo):
        yield partial(total.apply, "sum-diverges", a=total.lo)
        size = make("Abs", total.written)
        for power in (t for t in subterms(size) if t.op == "pow" and x.name in t.args[1].free):
            size = replace(size, power, make("Abs", power.args[0]) ** power.args[1])
        yield partial(total.apply, "terms-do-not-vanish", g=of(x, size), a=total.lo, n=total.lo)
        yield partial(by_plainer_terms, total, has_no_value)


def _limit(scope: Scope, limit: Term) -> Attempts:
    """Follow the peaks and the troughs of a wave whose phase grows without bound."""
    x, at = scope.fresh(limit.name, limit), limit.args[1]
    body, k = body_at(limit, x), scope.fresh("k", limit, x)
    for wave in (t for t in subterms(body) if t.op in (*WAVES, "floor") and x.name in t.free):
        period = ONE if wave.op == "floor" else 2 * PI
        for sign in (1, -1):
            with suppress(Rejected):
                counting = scope.assuming(make("integer", k), make(">", k, 10))
                paths = [
                    root
                    for j in range(4)
                    for root in roots(counting, wave.args[0] - sign * period * (k + Fraction(j, 4)), x)[-1:]
                ]
                heights = [
                    (estimate(substitute(body, {x.name: path}), {k.name: Fraction(1000)}), path) for path in paths
                ]
                known = sorted(
                    ((height, path) for height, path in heights if height is not None), key=lambda pair: pair[0]
                )
                if known and (spread := min(known[-1][0] - known[0][0], Fraction(1))) > Fraction(1, 100):
                    middle = ((known[0][0] + known[-1][0]) / 2).limit_denominator(1000)
                    u, v = (lift((middle + side * spread / 8).limit_denominator(10**4)) for side in (1, -1))
                    yield partial(
                        scope.apply,
                        "limit-oscillates",
                        f=of(x, body),
                        g=of(k, known[-1][1]),
                        F=of(k, known[0][1]),
                        at=at,
                        n=1000,
                        u=u,
                        v=v,
                    )


def _derivative(scope: Scope, derivative: Term) -> Attempts:
    x = scope.fresh(derivative.name, derivative)
    apply = partial(scope.apply, f=of(x, body_at(derivative, x)), a=derivative.args[1])
    yield partial(apply, "derivative-needs-value")
    yield partial(apply, "derivative-corner")
    yield from (partial(apply, "derivative-infinite", c=side) for side in (1, -1))
