"""Numerical bounds on an improper integral or an infinite sum: Arb for the middle, a proved majorant for each tail."""

from fractions import Fraction
from functools import reduce
from itertools import product
from math import ceil, log10
from typing import NamedTuple

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import Term, all_of, infinite, lift, make
from ..points import ball_at, estimate, truth_at
from ..scope import Scope, of
from .totals import Total

_NEGLIGIBLE = Fraction(1, 10**7)


def _above(size: Fraction) -> Fraction:
    """A round number a little above a positive one."""
    unit = Fraction(10) ** int(log10(size.numerator) - log10(size.denominator) - 2)
    return (size // unit + 2) * unit


def _centre(binder: Term) -> Fraction:
    if ball_at(binder, {}, 64) is None:
        raise Rejected("Arb could not evaluate the middle part")
    return round(estimate(binder + 1, {}) or Fraction(1), 14) - 1


class _Cut(NamedTuple):
    point: Term
    majorant: Term | None = None
    error: Fraction = Fraction(0)  # about the size of what lies beyond


def _cut(total: Total, end: Term, inward: int) -> _Cut:
    """A point near an end, and a small integrable majorant that is above the body at that point."""
    x = total.x
    if not infinite(end):
        choices = [(end + inward * Fraction(1, 10**n), (inward * (x - end)) ** Fraction(-3, 4)) for n in (8, 16, 24)]
        near, nearer = (estimate(substitute(make("Abs", total.written), {x.name: at}), {}) for at, _ in choices[:2])
        if near is not None and nearer is not None and nearer < 1.001 * near + _NEGLIGIBLE:
            return _Cut(total.scope.normal(choices[0][0]), lift(ceil(near) + 1), near / 10**8)
    elif total.kind == "sum":
        choices = [(lift(n), 1 / (x * (x + 1))) for n in (30, 100, 300, 2000)]
    else:
        choices = [(lift(-inward * n), x**-2) for n in (10, 40, 200, 10**4, 10**8)]
    for point, shape in choices:
        size, height = (estimate(substitute(term, {x.name: point}), {}) for term in (total.written, shape))
        factor = _above(max(abs(size or Fraction(0)) / (height or 1), _NEGLIGIBLE**2))
        reach = estimate(point - (0 if infinite(end) else end), {}) or Fraction(1)
        if (error := factor * (height or 1) * abs(reach)) < _NEGLIGIBLE:
            break
    return _Cut(total.scope.normal(point), factor * shape, error)


def _tail(total: Total, lo: Term, hi: Term, majorant: Term) -> Theorem:
    tail = Total(total.scope, total.over(total.written, lo, hi))
    f = tail.written
    signs = (sign for sign in (1, -1) if tail.inside.plausible(make(">=", sign * f, 0)))
    sign = next(signs, 0)
    steps = [make(">=", sign * f, 0), make("<=", sign * f, majorant)] if sign else []
    inside = tail.inside.knowing(*map(tail.inside.prove, steps))
    smooth = [make("defined", make("Derivative", f, tail.x, name=tail.x.name))] if total.kind == "integral" else []
    bounded = inside.prove(all_of(*smooth, make("<=", make("Abs", f), majorant)))
    everywhere = kernel.generalise(kernel.discharge(bounded, tail.range), tail.x.name)
    return tail.apply(f"{total.kind}-dominated", everywhere, g=of(tail.x, majorant))


class _Enclosure:
    """Of a binder without variables, to about six digits. The guess is quick, and the theorems are slow."""

    def __init__(self, scope: Scope, binder: Term) -> None:
        self.total = total = Total(scope, binder)
        if total.kind != "sum":
            ends = (total.lo, 1), (total.hi, -1)
            self.left, self.right = (_cut(total, *end) if _is_singular(total, end[0]) else _Cut(end[0]) for end in ends)
        elif infinite(total.lo) or infinite(total.hi) <= 0:
            raise Rejected("only a sum up to oo is bounded this way")
        else:
            self.left, self.right = _Cut(total.lo), _cut(total, total.hi, -1)
        self.middle = total.over(total.written, self.left.point, self.right.point - int(total.kind == "sum"))
        self.centre = _centre(self.middle)

    @property
    def guess(self) -> list[Term]:
        return [lift(self.centre + way * (_NEGLIGIBLE + self.left.error + self.right.error)) for way in (-1, 1)]

    def theorems(self) -> list[Theorem]:
        total, (a, left, _), (b, right, _) = self.total, self.left, self.right
        low, high = self.centre - _NEGLIGIBLE, self.centre + _NEGLIGIBLE
        parts = [kernel.evaluate(all_of(make("<", low, self.middle), make("<", self.middle, high)))]
        if right is not None:
            parts.append(_tail(total, b, total.hi, right))
            ends = {"c": self.middle.args[2], "d": b} if total.kind == "sum" else {"lo": a, "c": b}
            parts.append(_joined(total, parts, f"{total.kind}-split", **ends))
        if left is not None:
            parts.append(_tail(total, total.lo, a, left))
            parts.append(_joined(total, parts, "integral-split", c=a))
        return parts


def by_enclosures(scope: Scope, goal: Term, binders: list[Term]) -> Theorem | None:
    """Unless the bounds that are to be expected would not settle the goal."""
    enclosures = [_Enclosure(scope, binder) for binder in binders]
    corners = [zip(binders, values, strict=True) for values in product(*(e.guess for e in enclosures))]
    guessed = [reduce(lambda term, pair: replace(term, *pair), corner, goal) for corner in corners]
    ways = [[make(way, *guess.args) for guess in guessed] for way in "<>"] if goal.op == "!=" else [guessed]
    if all(truth_at(all_of(*way), {}) == "false" for way in ways):
        return None
    return scope.glue(goal, *(lemma for enclosure in enclosures for lemma in enclosure.theorems()))


def _is_singular(total: Total, end: Term) -> bool:
    return bool(infinite(end)) or not total.scope.attempt(
        make("defined", make("Derivative", total.written, end, name=total.x.name))
    )


def _joined(total: Total, parts: list[Theorem], rule: str, **ends: Term) -> Theorem:
    known = total.scope.knowing(*parts)

    def itself(binder: Term) -> Theorem:
        return known.facts.decide(make("==", binder, binder))

    return known.apply(rule, evaluate=itself, f=of(total.x, total.written), **({"lo": total.lo, "hi": total.hi} | ends))
