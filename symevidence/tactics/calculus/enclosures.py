"""Numerical bounds on an improper integral or an infinite sum: Arb for the middle, a proved majorant for each tail."""

from fractions import Fraction
from math import ceil, log10

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import INFINITY, Term, all_of, infinite, lift, make
from ..points import ball_at, estimate
from ..scope import Scope, of
from .totals import Total

_NEGLIGIBLE = Fraction(1, 10**7)


def _above(size: Fraction) -> Fraction:
    """A round number a little above a positive one."""
    unit = Fraction(10) ** int(log10(size.numerator) - log10(size.denominator) - 2)
    return (size // unit + 2) * unit


def _middle(binder: Term) -> Theorem:
    if ball_at(binder, {}, 64) is None:
        raise Rejected("Arb could not evaluate the middle part")
    centre = round(estimate(binder + 1, {}) or Fraction(1), 14) - 1
    return kernel.evaluate(all_of(make("<", centre - _NEGLIGIBLE, binder), make("<", binder, centre + _NEGLIGIBLE)))


def _cut(total: Total, end: Term, inward: int) -> tuple[Term, Term]:
    """A point near an end, and a small integrable majorant that is above the body at that point."""
    x = total.x
    if not infinite(end):
        choices = [(end + inward * Fraction(1, 10**n), (inward * (x - end)) ** Fraction(-3, 4)) for n in (8, 16, 24)]
        near, nearer = (estimate(substitute(make("Abs", total.written), {x.name: at}), {}) for at, _ in choices[:2])
        if near is not None and nearer is not None and nearer < 1.001 * near + _NEGLIGIBLE:
            return total.scope.normal(choices[0][0]), lift(ceil(near) + 1)
    elif total.kind == "sum":
        choices = [(lift(n), 1 / (x * (x + 1))) for n in (30, 100, 300, 2000)]
    else:
        choices = [(lift(-inward * n), x**-2) for n in (10, 40, 200, 10**4, 10**8)]
    for point, shape in choices:
        size, height = (estimate(substitute(term, {x.name: point}), {}) for term in (total.written, shape))
        factor = _above(max(abs(size or Fraction(0)) / (height or 1), _NEGLIGIBLE**2))
        reach = estimate(point - (0 if infinite(end) else end), {}) or Fraction(1)
        if factor * (height or 1) * abs(reach) < _NEGLIGIBLE:
            break
    return total.scope.normal(point), factor * shape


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


def enclosure(scope: Scope, binder: Term) -> list[Theorem]:
    """Theorems that pin a binder without variables to about six digits."""
    total = Total(scope, binder)
    lo, hi = total.lo, total.hi
    if total.kind == "sum":
        if infinite(lo) or infinite(hi) <= 0:
            raise Rejected("only a sum up to oo is bounded this way")
        start, majorant = _cut(total, hi, -1)
        parts = [_middle(total.over(total.written, lo, start - 1)), _tail(total, start, INFINITY, majorant)]
        return [*parts, _joined(total, parts, "sum-split", c=start - 1, d=start)]
    (a, left), (b, right) = (
        _cut(total, *side) if _is_singular(total, side[0]) else (side[0], None) for side in ((lo, 1), (hi, -1))
    )
    parts = [_middle(total.over(total.written, a, b))]
    if right is not None:
        parts.append(_tail(total, b, hi, right))
        parts.append(_joined(total, parts, "integral-split", lo=a, c=b))
    if left is not None:
        parts.append(_tail(total, lo, a, left))
        parts.append(_joined(total, parts, "integral-split", c=a))
    return parts


def _is_singular(total: Total, end: Term) -> bool:
    return bool(infinite(end)) or not total.scope.attempt(
        make("defined", make("Derivative", total.written, end, name=total.x.name))
    )


def _joined(total: Total, parts: list[Theorem], rule: str, **ends: Term) -> Theorem:
    known = total.scope.knowing(*parts)

    def itself(binder: Term) -> Theorem:
        return known.facts.decide(make("==", binder, binder))

    return known.apply(rule, evaluate=itself, f=of(total.x, total.written), **({"lo": total.lo, "hi": total.hi} | ends))
