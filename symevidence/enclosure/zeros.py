"""Every zero of a smooth term inside a range: exactly where it has a closed form, and otherwise isolated by balls."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cmp_to_key, partial, reduce
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly

from ..functions import of_sign
from ..functions.record import Sign
from ..kernel import balls
from ..kernel.balls import NoValue, Unsure, precision
from ..kernel.calculus import derivative
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, lift, make
from .asymptotics import Beyond
from .charts import Chart, W, charts, degree, prepared
from .constants import Ball, Constants, OutOfReach, is_exactly_zero
from .jets import Expander

_MOST_PIECES, _HIGHEST_DEGREE = 6000, 60
_SPLIT = 499 / 1024  # off centre, so that a simple number is not the end of a piece


def starts() -> Iterator[Ball]:
    """Ever later points at which to try a bound on the tail."""
    w = 1.0
    while w < 1e9:
        yield arb(w)
        w += 1 if w < 8 else w // 4
    raise OutOfReach("no bound was found towards an end of the range")


def in_order(constants: Constants, points: Iterable[Term]) -> list[Term]:
    """Rising, and each number once, in its shortest spelling."""
    ordered = sorted(sorted(set(points), key=lambda p: (p.size, p.digest)), key=cmp_to_key(constants.order))
    return ordered[:1] + [b for a, b in pairwise(ordered) if constants.order(a, b)]


def zeros(constants: Constants, term: Term, x: str, low: Term, high: Term, guesses: Iterable[Term] = ()) -> list[Term]:
    """In order. A term that is constant has none. A guess that proves to be a zero gives it its exact form."""
    found = _zeros(constants, constants.plain(term), x, low, high, list(guesses))
    return in_order(constants, (z for z in found if constants.order(low, z) < 0 < constants.order(high, z)))


def _zeros(constants: Constants, term: Term, x: str, low: Term, high: Term, guesses: list[Term]) -> list[Term]:
    of = partial(_zeros, constants, x=x, low=low, high=high, guesses=guesses)
    op, args = term.op, term.args
    if x not in term.free or op in of_sign(Sign.POSITIVE, Sign.NONZERO):
        return []
    if op in ("mul", "div", "neg", "pow", *of_sign(Sign.OF_ARGUMENT, Sign.OF_SIZE)):
        return [zero for factor in (args if op == "mul" else args[:1]) for zero in of(factor)]
    if op == "log":
        return of(args[0] - 1)
    if (n := degree(term, x)) is not None and n <= _HIGHEST_DEGREE:
        if (polynomial := _polynomial(constants, term, x)) is not None:
            return [root for factor, _ in polynomial.factor()[1] for root in _roots(constants, factor)]
        if n == 1 and constants.order(slope := derivative(term, x), ZERO):
            return [-substitute(term, {x: ZERO}) / slope]
    for bits in (192, 1024):
        with suppress(_TooNarrow), precision(bits):
            found = [z for chart in charts(low, high) for z in _isolated(constants, term, x, chart)]
            return [_exactly(constants, term, x, *zero, guesses) for zero in found]
    raise OutOfReach("a zero could not be isolated")


def _polynomial(constants: Constants, term: Term, x: str) -> Any:
    """None unless every coefficient is rational."""
    if x not in term.free:
        return fmpq_poly([c]) if isinstance(c := constants.value(term), fmpq) else None
    parts = [_polynomial(constants, arg, x) for arg in term.args]
    if any(part is None for part in parts):
        return None
    match term.op:
        case "variable":
            return fmpq_poly([0, 1])
        case "add" | "mul":
            return reduce(fmpq_poly.__add__ if term.op == "add" else fmpq_poly.__mul__, parts)
        case "neg":
            return -parts[0]
    return parts[0] / parts[1][0] if term.op == "div" else parts[0] ** int(term.args[1].number)


def _roots(constants: Constants, irreducible: Any) -> list[Term]:
    c = list(map(balls.fraction, irreducible.coeffs()))
    if len(c) == 2:
        return [lift(-c[0] / c[1])]
    if len(c) == 3:
        square = c[1] ** 2 - 4 * c[0] * c[2]
        return [(sign * make("sqrt", square) - c[1]) / (2 * c[2]) for sign in (-1, 1) if square > 0]

    def real() -> list[Ball]:
        return sorted((z.real for z, _ in irreducible.complex_roots() if z.imag.is_zero()), key=arb.mid)

    with precision(64):
        return [constants.named(partial(lambda i: real()[i], i)) for i in range(len(real()))]


class _TooNarrow(Exception):
    """A piece shrank to the working precision."""


def _isolated(constants: Constants, term: Term, x: str, chart: Chart) -> Iterator[tuple[Term, Term, Term]]:
    """Each zero, with two points between which it is the only one."""
    f = chart.pulled_back(prepared(term, x), x)

    def height(w: Ball) -> Ball:
        """It has the sign of the term."""
        return Expander(constants, w, w, 1)(f).factor.middle[0]

    def place(w: Ball) -> Term:
        return substitute(chart.x, {W.name: lift(balls.fraction(w.fmpq()))})

    pending, count = [(arb(0), _last_change(constants, f))], 0
    while pending:
        a, b = pending.pop()
        if (count := count + 1) > _MOST_PIECES:
            raise OutOfReach("there are too many zeros, or they lie too close")
        with suppress(Unsure):
            shape = Expander(constants, a, b, 3)(f).factor.tightened().wide
            if shape[0] != 0 or shape[1] != 0 and (change := height(a) * height(b)) > 0:
                continue
            if shape[1] != 0 and change < 0:
                w = constants.named(partial(enclosed_zero, height, a, b))
                yield substitute(chart.x, {W.name: w}), place(a), place(b)
                continue
        if b - a < arb(2) ** (-ctx.prec // 2):
            raise _TooNarrow
        pending += pairwise((a, (a + (b - a) * _SPLIT).mid(), b))


def _last_change(constants: Constants, f: Term) -> Ball:
    """A point past which the sign stays the same."""
    return next(start for start in starts() if _has_sign(Beyond(constants, start), f))


def _has_sign(beyond: Beyond, f: Term) -> bool:
    with suppress(Unsure):
        return bool(beyond.sign(f))
    return False


def _exactly(constants: Constants, term: Term, x: str, zero: Term, a: Term, b: Term, guesses: list[Term]) -> Term:
    near = constants.ball(zero)
    is_moderate = near.contains(0) or 2**-200 < abs(near) < 2**200
    simple = [lift(balls.fraction(near.mid().fmpq()).limit_denominator(2**64))] if is_moderate else []
    for guess in (*simple, *guesses):
        with suppress(Unsure, NoValue):
            there = substitute(term, {x: guess})
            is_inside = constants.order(a, guess) * constants.order(guess, b) > 0
            if is_inside and constants.ball(there).contains(0) and is_exactly_zero(there):
                return guess
    return zero


def enclosed_zero(f: Callable[[Ball], Ball], a: Ball, b: Ball) -> Ball:
    """A narrow ball across which f certainly changes sign, as it does once between a and b."""
    centre = _estimated_zero(f, a, b)
    for bits in range(ctx.prec - 12, 0, -max(8, ctx.prec // 12)):
        radius = (arb(2) ** -bits * (1 + abs(centre))).mid()
        ends = max((centre - radius).mid(), a), min((centre + radius).mid(), b)
        with suppress(Unsure):
            if f(ends[0]) * f(ends[1]) < 0:
                return ends[0].union(ends[1])
    raise Unsure


def _estimated_zero(f: Callable[[Ball], Ball], a: Ball, b: Ball) -> Ball:
    """By secants, with bisection as a safeguard."""
    fa, fb, close = f(a).mid(), f(b).mid(), arb(2) ** (8 - ctx.prec)
    for step in range(6 * ctx.prec):
        c = (b - fb * (b - a) / (fb - fa)).mid()
        if not c.is_finite() or not (c - a) * (c - b) < 0 or step % 4 == 3 and step < 120 and abs(b - a) > 0.01:
            c = ((a + b) / 2).mid()
        if not (value := f(c)).is_finite():
            raise Unsure
        if value.contains(0) or abs(c - b) < close * (1 + abs(c)) and abs(value) < abs(fb) / 2 or c in (a, b):
            return c
        a, fa = (b, fb) if value.mid() * fb < 0 else (a, fa / 2)
        b, fb = c, value.mid()
    return b
