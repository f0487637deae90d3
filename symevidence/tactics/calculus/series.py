"""Bringing a sum to a known series: the moments of a law on the integers, a logarithm, or a polygamma function."""

from contextlib import suppress
from functools import partial
from math import floor

from ...kernel.algebra import MINUS_ONE, NOUGHT, UNITY, Form, as_term
from ...kernel.polynomials import Power
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace, substitute
from ...syntax.terms import FALSE, INFINITY, ZERO, Term, infinite, make, mul, subterms
from ..algebra.poles import partial_fractions
from ..algebra.shapes import is_rational, polynomial_of, powers, slope
from ..algebra.tidy import tidy
from ..scope import Scope, first, first_of, of, right_side
from ..search import Stuck
from .moments import by_moments
from .telescoping import telescoped
from .totals import Total

FACTORIALS = frozenset({"gamma", "binomial"})


def without_signs(total: Total) -> Form:
    signs = total.inside.form(MINUS_ONE**total.x).powers
    return total.form._replace(powers=tuple(pair for pair in total.form.powers if pair not in signs))


def near_a_series(total: Total) -> Theorem | None:
    """The range may start or stop a few terms away from the distribution's own."""
    scope, lo, hi = total.scope, total.lo, total.hi
    is_plain = not infinite(hi) or is_rational(total.inside, without_signs(total), total.x)
    has_factorials = bool(as_term(total.form).ops & FACTORIALS)
    if total.form.coefficient and not has_factorials and is_plain:
        return None

    def lengthened(extra: int) -> Theorem:
        start = scope.normal(lo - extra)
        return total.apply(
            "sum-tail", _shifted(scope, total.over(total.written, start)), lo=start, c=scope.normal(lo - 1), d=lo
        )

    def shortened(extra: int) -> Theorem:
        start = scope.normal(lo + extra)
        return total.apply(
            "sum-split", _shifted(scope, total.over(total.written, start)), c=scope.normal(start - 1), d=start
        )

    def regrouped() -> Theorem | None:
        """A factor such as 1/(x + 1) may join a gamma function, and then the body has a value further down."""
        has_pole = any(base.op == "add" and n < 0 for base, n in total.form.powers)
        if scope.depth > 1 or not has_pole or not has_factorials or any(n > 0 for _, n in _doubled(total)):
            return None
        body = tidy(total.inside, total.body)
        return None if body is total.written else total.like(scope.deeper(2).evaluate(total.over(body)))

    def completed() -> Theorem | None:
        if infinite(hi):
            return None
        end = scope.normal(hi + 1)
        return total.apply("sum-head", _shifted(scope, total.over(total.written, hi=end)), hi=end, c=hi, d=end)

    attempts = [partial(_shifted, scope, total.binder), *(partial(lengthened, extra) for extra in (1, 2, 3))]
    with suppress(Stuck):  # a later method may name the condition that is missing
        return first_of([*attempts, partial(shortened, 1), completed, regrouped])
    return None


def _shifted(scope: Scope, total_sum: Term) -> Theorem:
    total = Total(scope, total_sum)

    def moments(shifted: Term) -> Theorem:
        return first(partial(by_moments, Total(scope, shifted)), otherwise=make("defined", total_sum))

    if total.lo is ZERO:
        return moments(total_sum)
    top = INFINITY if infinite(total.hi) else scope.normal(total.hi - total.lo)
    return scope.apply(
        "sum-shift", evaluate=moments, f=of(total.x, total.written), lo=total.lo, hi=total.hi, c=total.lo, p=0, q=top
    )


def with_one_power(total: Total) -> Theorem | None:
    """p**x*exp(s*x) as (p*exp(s))**x. The normal form cannot do that while p may be 0, and cases would be slow."""
    inside, x = total.inside, total.x
    raised = [
        t for t, n in total.form.powers if t.op == "pow" and n == 1 and t.args[1] is x and x.name not in t.args[0].free
    ]
    line = polynomial_of(inside, total.form.exponent or NOUGHT, x, 1)
    if not raised or len(raised) + bool(line) < 2:
        return None
    rate = line[1] if line else ZERO
    rest = inside.algebra.quotient(total.form, inside.form(mul(*raised, make("exp", rate * x))))
    base = inside.normal(mul(*(power.args[0] for power in raised), make("exp", rate)))
    if base**x in subterms(total.written):
        return None
    return total.like(total.scope.deeper().evaluate(total.over(as_term(rest) * base**x)))


def padded(total: Total) -> Theorem | None:
    """Two binomial coefficients vanish beyond a convolution's range, so it may as well run from 0 to the total."""
    scope, x, lo, hi = total.scope, total.x, total.lo, total.hi
    choices = [t for t in subterms(total.body) if t.op == "binomial" and x.name in t.free - t.args[0].free]
    ends = [end for t in choices if x.name not in (end := scope.normal(t.args[1] + x)).free]
    if len(choices) != 2 or len(ends) != 1 or infinite(hi) or (c := total.multiple_of(body := mul(*choices))) is None:
        return None
    before, after, f = scope.normal(lo - 1), scope.normal(hi + 1), of(x, body)
    whole = _shifted(scope, total.over(body, ZERO, ends[0]))
    head, tail = (telescoped(Total(scope, total.over(body, *part)), ZERO) for part in ((0, before), (after, ends[0])))
    rest = total.apply("sum-tail", whole, head, f=f, lo=0, hi=ends[0], c=before, d=lo)
    return total.combined([(c, total.apply("sum-head", rest, tail, f=f, hi=ends[0], c=hi, d=after))])


def by_complement(total: Total) -> Theorem | None:
    """A tail with no closed form is the whole series less its head."""
    scope, lo = total.scope, total.lo
    if (start := scope.normal(lo)) is ZERO or not scope.shows(lo, ">=", 0) or total.inside.holds(FALSE):
        return None
    whole = _shifted(scope, total.over(total.written, ZERO))
    return total.apply("sum-tail", whole, lo=0, c=scope.normal(start - 1), d=lo)


def as_logarithm(total: Total) -> Theorem | None:
    """z**x/(x + a), for a whole or half a number a, is the series of log or of atanh from a later term on."""
    scope, x = total.scope, total.x
    lines = [
        polynomial_of(scope, scope.form(base), x, 1) for base, n in total.form.powers if n == -1 and x.name in base.free
    ]
    if not infinite(total.hi) or len(lines) != 1 or not lines[0] or "gamma" in as_term(total.form).ops:
        return None
    a, start = (scope.normal(lines[0][0] / lines[0][1] + end) for end in (0, total.lo))
    if a.op != "number" or a.number.denominator > 2 or start.op != "number":
        return None
    if whole := floor(a.number):
        return total.apply("sum-shift", c=-whole, p=floor(start.number), q=INFINITY)
    if start.number > 1:
        return total.apply("sum-tail", lo=int(a is ZERO), c=floor(start.number) - 1, d=total.lo)
    return None


def in_pairs(total: Total) -> Theorem | None:
    """An alternating series, two terms at a time."""
    inside, x = total.inside, total.x
    if not infinite(total.hi) or without_signs(total) == total.form or as_term(total.form).ops & FACTORIALS:
        return None
    if total.scope.normal(total.lo) is not ZERO:
        return total.apply("sum-shift", c=total.lo, p=0, q=INFINITY)
    even, odd = (substitute(total.written, {x.name: place}) for place in (2 * x, 2 * x + 1))
    pairs = Total(total.scope, total.over(make("add", even, odd)))
    value = pairs.like(total.scope.deeper().evaluate(pairs.over(inside.normal(even + odd))))
    return total.apply("sum-from-pairs", value, g=of(x, make("Abs", inside.normal(even))))


def from_the_first_power(total: Total) -> Theorem | None:
    """A power of x + 1 or of 2*x - 1, summed from where the zeta series or its odd part begins."""
    bases, exponent = powers(total.inside, total.form, x := total.x)
    lines = [polynomial_of(total.inside, total.inside.form(base), x, 1) for base in bases]
    if not infinite(total.hi) or exponent.coefficient or len(lines) != 1 or not lines[0]:
        return None
    offset = total.scope.normal(lines[0][0] / lines[0][1])
    if offset.op != "number" or not (whole := floor(offset.number)):
        return None
    return total.apply("sum-shift", c=-whole, p=total.scope.normal(total.lo + whole), q=INFINITY)


def _doubled(total: Total) -> list[tuple[Term, Power]]:
    """The gamma functions of 2*x in a series, with their powers."""
    calls = ((base, n) for base, n in total.form.powers if base.op == "gamma" and infinite(total.hi))
    return [(call, n) for call, n in calls if slope(total.inside, call.args[0] / 2, total.x) == UNITY]


def by_duplication(total: Total) -> Theorem | None:
    """gamma(2*x) splits into two, of which one may cancel a factorial."""
    for call, _ in _doubled(total):
        halves = total.inside.apply("gamma-duplication", x=call.args[0] / 2)
        plainer = total.inside.normal(replace(as_term(total.form), call, right_side(halves)))
        return total.like(total.scope.deeper(2).evaluate(total.over(plainer)))
    return None


def by_poles(total: Total) -> Theorem | None:
    """An infinite sum of a rational function."""
    scope, inside, x = total.scope, total.inside, total.x
    if not infinite(total.hi):
        return None
    if not is_rational(inside, total.form, x):
        return None
    if scope.normal(total.lo) is not ZERO:
        return total.apply("sum-shift", c=total.lo, p=0, q=INFINITY)
    parts = []
    for fraction in partial_fractions(inside, as_term(total.form), x):
        poles = [
            (polynomial_of(inside, inside.form(base), x, 1), -n)
            for base, n in inside.form(fraction).powers
            if x.name in base.free
        ]
        if len(poles) != 1 or not (line := poles[0][0]) or poles[0][1] < 1:
            return None
        a, order = scope.normal(line[0] / line[1]), poles[0][1]
        if not scope.holds(make("defined", make("gamma", a)) if order < 3 else make(">", a, 0)):
            return total.apply("sum-split", c=0, d=1)
        rule = {1: "digamma-series", 2: "trigamma-series"}.get(int(order), "polygamma-series")
        series = scope.apply(rule, a=a, b=1, s=order)
        parts.append((inside.normal(fraction * (x + a) ** order), series))
    return total.combined(parts)
