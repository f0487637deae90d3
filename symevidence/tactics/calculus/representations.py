"""A series in which one factor is an integral, so that the two can change places."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ...kernel.algebra import UNITY, as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, replace
from ...syntax.terms import BINDERS, INFINITY, ONE, Term, all_of, infinite, make, subterms, variable
from ..algebra.shapes import polynomial_of, slope
from ..scope import first_of, for_all, of, right_side
from .comparison import exists
from .series import without_signs
from .totals import Total

SWAPPED = variable("#swapped")  # a series that came from an integral would only lead back to it


class _Representation(NamedTuple):
    """The factor is the integral of the kernel, which has one sign, from 0 to the end."""

    factor: Term
    kernel: Term
    end: Term = ONE


def _representations(total: Total, t: Term) -> Iterator[_Representation]:
    inside, x = total.inside, total.x
    varying = [(base, n) for base, n in total.form.powers if x.name in base.free]
    if any(base.op == "gamma" and slope(inside, base.args[0], x) != UNITY for base, _ in varying):
        return
    for base in (base for base, n in varying if n == 1 and "zeta" in base.ops):
        call = next(part for part in subterms(base) if part.op == "zeta")
        if line := polynomial_of(inside, inside.form(replace(base, call, t)), t, 1):
            weight = t ** (call.args[0] - 1) / make("gamma", call.args[0])
            yield _Representation(base, weight * (line[0] * make("exp", -t) + line[1] / (make("exp", t) - 1)), INFINITY)
    gammas = [(b.args[0], n) for b, n in varying if b.op == "gamma"]
    above, below = ([place for place, n in gammas if n * way > 0] for way in (1, -1))
    is_special = bool(gammas) or any("digamma" in base.ops for base, _ in varying)
    for base, n in varying if is_special else ():
        if n < 0 and polynomial_of(inside, inside.form(base), x, 1) and inside.shows(base, ">", 0):
            place = inside.normal(base / as_term(slope(inside, base, x)))
            if order := -n - any(inside.form(place + 1) == inside.form(a) for a in above):  # gamma absorbs one
                kernel = t ** (place - 1) * (-make("log", t)) ** (order - 1) / make("gamma", order)
                yield _Representation(place**-order, kernel)
    for a, b in product(above or [x + 1], below):
        a = next((a - j for j in range(3) if inside.shows(a - j, "<", b)), a)
        if inside.holds(all_of(make("<", 0, a), make("<", a, b))) and not inside.holds(make("integer", b - a)):
            kernel = t ** (a - 1) * (1 - t) ** inside.normal(b - a - 1) / make("gamma", inside.normal(b - a))
            yield _Representation(make("gamma", a) / make("gamma", b), kernel)


def by_representation(total: Total) -> Theorem | None:
    scope, search = total.scope, total.scope.search
    if not infinite(total.hi) or scope.depth > 6 or SWAPPED in search.asking or total.body.ops & {"call", *BINDERS}:
        return None
    t = total.inside.fresh("t", total.binder)
    found = (way for way in _representations(total, t) if search.allows_slow_work())
    with search.working_on(SWAPPED):
        return first_of(partial(_swapped, total, t, way) for way in found)


def _swapped(total: Total, t: Term, way: _Representation) -> Theorem | None:
    scope, inside, x = total.scope.deeper(1 - total.scope.depth), total.inside, total.x
    for base in (b.args[0] for b, _ in total.form.powers if b.op == "pow" and x.name not in b.args[0].free):
        if scope.decided(make("!=", base, 0)):
            scope.decided(make(">", base, 0))
    between = all_of(make("<", 0, t), make("<", t, way.end))
    both, size = inside.assuming(between), as_term(without_signs(total))
    h = both.normal(size / way.factor * way.kernel)
    guesses = (c for c in (1, -1) if both.plausible(make(">=", c * h, 0)))
    if not (c := next(guesses, 0)) or not both.deeper(2).attempt(make(">=", both.normal(c * h), 0)):
        return None
    h, f, signs = both.normal(c * h), inside.normal(c * size), inside.normal(total.body / size)
    summed = scope.assuming(between).evaluate(total.over(signs * h))
    whole = scope.evaluate(make("Integral", right_side(summed), 0, way.end, name=t.name))
    each = for_all(inside.prove(make("==", make("Integral", h, 0, way.end, name=t.name), f)), x, total.range)
    lemmas = whole, each, for_all(summed, t, between)
    meanings = {"h": Lambda((x.name, t.name), h), "f": of(x, f), "g": of(t, right_side(summed))}
    if signs is ONE:
        value = total.apply("tonelli-for-sums", *lemmas, p=0, q=way.end, **meanings)
    else:
        swap = total.apply(
            "dominated-series", *lemmas, exists(scope, total.over(f)), G=of(x, signs), p=0, q=way.end, **meanings
        )
        value = scope.glue(make("==", swap.conclusion.args[1], right_side(whole)), swap, whole)
    return total.combined([(c * ONE, value)])
