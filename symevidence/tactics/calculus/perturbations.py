"""Limits in which two endless expansions cancel, as in exp(1/x + exp(-x)) - exp(1/x).

Each term is parted exactly into a main part and a far smaller rest. The normal form then cancels the main parts.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial, reduce
from typing import NamedTuple

from ...functions import WAVES
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at
from ...syntax.terms import BINDERS, HALF, INFINITY, ONE, PI, TRUE, ZERO, Term, add, all_of, infinite, make, subterms
from ..algebra.facts import unfolded
from ..scope import Scope, first_of, of, right_side

_MOST_SCALES = 3


class _Parted(NamedTuple):
    main: Term
    rest: Term = ZERO

    @property
    def whole(self) -> Term:
        return self.main + self.rest

    def times(self, other: "_Parted") -> "_Parted":
        pairs = (self.main, other.rest), (self.rest, other.whole)
        return _Parted(self.main * other.main, add(*(a * b for a, b in pairs if ZERO not in (a, b))))


class _Parting:
    """A rest is smaller than its main part by exp(-c*scale) or more."""

    def __init__(self, scope: Scope, x: Term, point: Term, scale: Term) -> None:
        self.scope, self.x, self.point, self.scale = scope, x, point, scale
        self.parted = cache(self._parted)

    def limit(self, term: Term) -> Term:
        return right_side(self.scope.facts.take_limit(make("Limit", term, self.point, name=self.x.name)))

    def is_negligible(self, ratio: Term) -> bool:
        with suppress(Rejected):
            return self.scope.shows(self.limit(make("log", make("Abs", ratio)) / make("Abs", self.scale)), "<", 0)
        return False

    def _parted(self, term: Term) -> _Parted:
        if self.x.name not in term.free or term is self.x:
            return _Parted(term)
        match term.op, term.args:
            case "add", _:
                return self._of_sum(list(map(self.parted, term.args)))
            case "mul", _:
                return reduce(_Parted.times, map(self.parted, term.args))
            case "neg", [inner]:
                return self.parted(-1 * inner)
            case "sqrt", [inner]:
                return self.parted(inner**HALF)
            case "div", [top, bottom]:
                return self.parted(top * bottom**-1)
            case "pow", [base, power] if self.x.name in power.free:
                return self.parted(make("exp", power * make("log", base)))
        return self._of_call(term, self.parted(term.args[0]))

    def _of_sum(self, parts: list[_Parted]) -> _Parted:
        small = [
            part
            for part in parts
            if any(self.is_negligible(part.main / other.main) for other in parts if other != part)
        ]
        main = add(*(part.main for part in parts if part not in small))
        rest = add(*(part.whole if part in small else part.rest for part in parts))
        return _Parted(main, rest) if self.scope.form(main).coefficient else _Parted(rest)

    def _of_call(self, call: Term, inner: _Parted) -> _Parted:
        main, rest = inner
        if call.op == "exp" and self.is_negligible(main):
            return _Parted(ONE, make("expm1", inner.whole))
        there = call.with_args((main, *call.args[1:]))
        if rest is ZERO:
            return _Parted(there)
        if call.op == "pow":
            return _Parted(there, there * make("expm1", call.args[1] * make("log1p", rest / main)))
        if call.op == "log":
            return self._of_sum(
                [_Parted(there), _Parted(make("log1p", rest / main))][not self.scope.form(there).coefficient :]
            )
        if call.op == "exp" and self.is_negligible(rest):
            return _Parted(there, there * make("expm1", rest))
        if call.op in WAVES and self.is_negligible(rest):
            return _Parted(there, there * (make("cos", rest) - 1) + make(call.op, main + PI / 2) * make("sin", rest))
        whole = call.with_args((inner.whole, *call.args[1:]))
        if call.op != "exp" and not call.args[1:] and self.is_negligible(rest):
            return _Parted(there, rest * ((whole - there) / rest))  # apart, for the mean value theorem
        return _Parted(whole)


def _scales(body: Term, x: Term, point: Term) -> Iterator[Term]:
    exponents = (t.args[0] for t in subterms(body) if t.op == "exp" and x.name in t.free)
    yield from sorted(set(exponents), key=lambda exponent: (exponent.size, exponent.digest))[:_MOST_SCALES]
    yield make("log", make("Abs", x if infinite(point) else x - point))


def by_parting(scope: Scope, body: Term, x: Term, point: Term) -> Theorem | None:
    def by_scale(scale: Term) -> Theorem | None:
        parting = _Parting(scope, x, point, scale)
        if not infinite(parting.limit(scale)) or (other := parting.parted(plain).whole) is plain:
            return None
        return _congruent(scope, body, x, scope.facts.take_limit(make("Limit", other, point, name=x.name)))

    if body.ops & {"call", "Piecewise", *BINDERS} or scope.depth > 3:
        return None
    plain = unfolded(body)
    by_scales = (partial(by_scale, scale) for scale in _scales(plain, x, point))
    return first_of([partial(_by_logarithm, scope, body, x, point), *by_scales])


class _Logged(NamedTuple):
    """A term as sign*exp(log), wherever the conditions hold."""

    sign: int
    log: Term
    conditions: tuple[Term, ...] = ()

    def times(self, other: "_Logged") -> "_Logged":
        return _Logged(self.sign * other.sign, self.log + other.log, self.conditions + other.conditions)


def _logged(limit: Callable[[Term], Term], term: Term) -> _Logged:
    """In a sum, the largest term is taken out, so that no exponential that is left grows faster than the others."""
    logged = partial(_logged, limit)
    match term.op if term.ops & {"exp", "gamma"} else "", term.args:
        case "exp", [exponent]:
            return _Logged(1, exponent)
        case "gamma", [inner] if limit(inner) is INFINITY:
            return _Logged(1, make("loggamma", inner), (make(">", inner, 0),))
        case "log", [inner] if inner.op in ("exp", "gamma") and (within := logged(inner)).log.op != "log":
            return _Logged(1, ZERO, within.conditions).times(logged(within.log))
        case "neg", [inner]:
            return logged(-1 * inner)
        case "mul", _:
            return reduce(_Logged.times, map(logged, term.args))
        case "div", [above, below]:
            return logged(above * below**-1)
        case "pow", [base, power] if (inner_log := logged(base)).sign > 0 or power.is_integer_literal:
            return _Logged(inner_log.sign ** int(power.number % 2), power * inner_log.log, inner_log.conditions)
        case "add", _:
            parts = list(map(logged, term.args))
            top = reduce(lambda a, b: b if limit(b.log - a.log) is INFINITY else a, parts)
            rest = add(*(part.sign * (make("exp", part.log - top.log) if part is not top else ONE) for part in parts))
            return _Logged(1, top.log, sum((part.conditions for part in parts), ())).times(_plainly_logged(limit, rest))
    return _plainly_logged(limit, term)


def _plainly_logged(limit: Callable[[Term], Term], term: Term) -> _Logged:
    sign = 1 if limit(make("Piecewise", 1, make(">", term, 0), 0, TRUE)) is ONE else -1
    return _Logged(sign, make("log", sign * term), (make(">", sign * term, 0),))


def _by_logarithm(scope: Scope, body: Term, x: Term, point: Term) -> Theorem | None:
    """An exponent that tends to infinity needs no expansion down to its constant term."""

    def limit(term: Term) -> Term:
        return right_side(scope.deeper(2).evaluate(make("Limit", term, point, name=x.name)))

    if body.op == "log" or body.ops.isdisjoint({"exp", "gamma"}):
        return None
    sign, log, conditions = _logged(limit, body)
    if way := infinite(limit(log)):
        outer = of(x, sign * make("exp", way * x))
        known = scope.deeper(2).apply("limit-composition", f=outer, g=of(x, way * log), at=point)
    else:
        known = scope.deeper(2).apply("limit-continuous", f=of(x, sign * make("exp", x)), g=of(x, log), at=point)
    needs = (make("defined", part.args[0]) for part in subterms(log) if part.op == "exp")
    near = of(x, all_of(*conditions, *needs, make("defined", log)))
    other = of(x, body_at(known.conclusion.args[0], x))
    return scope.deeper(4).apply("limit-congruence", known, Q=near, f=of(x, body), g=other, at=point)


def _congruent(scope: Scope, body: Term, x: Term, limit: Theorem) -> Theorem:
    other, point = body_at(limit.conclusion.args[0], x), limit.conclusion.args[0].args[1]
    both = all_of(make("defined", body), make("defined", other))
    near = of(x, TRUE if scope.holds(both) else both)
    return scope.deeper(4).apply("limit-congruence", limit, Q=near, f=of(x, body), g=of(x, other), at=point)
