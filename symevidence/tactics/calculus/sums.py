"""Evaluating a sum: written out, as a moment of a known distribution, telescoped, or left as it is."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.algebra import NOUGHT, UNITY, Form, as_term, atom
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import canonical, substitute
from ...syntax.terms import FALSE, INFINITY, ZERO, Term, add, infinite, make, mul, subterms
from ..algebra import asking
from ..algebra.shapes import coefficients, linear_parts, polynomial_of, separated
from ..algebra.tidy import tidy
from ..logic import binders_in
from ..scope import Scope, Stuck, first, of
from .antiderivatives import is_rational
from .known import by_lemma
from .moments import by_moments, geometric_part
from .ranges import as_it_stands, by_shifting, written_out
from .switches import by_switches, cut_at
from .totals import Total, value_in_facts

_DEEPEST = 8
_FACTORIALS = frozenset({"gamma", "binomial"})


def summate(scope: Scope, total_sum: Term) -> Theorem:
    total = Total(scope, total_sum)
    lo, hi = total.lo, total.hi
    if scope.depth > _DEEPEST:
        raise Stuck(make("defined", total_sum))
    if infinite(lo):
        return total.apply("sum-split", c=-1, d=0) if infinite(hi) else total.apply("sum-reflect")
    if theorem := written_out(total):
        return theorem
    try:
        total.form  # noqa: B018  (an inner binder may ask for the range to be split)
    except Undecided as question:
        return total.after_asking(question.statement, cut_at)
    methods: list[Callable[[Total], Theorem | None]]
    if _is_opaque(total):
        methods = [_beside_known, _as_written]
    elif "call" in total.body.ops:
        methods = [
            _beside_known,
            Total.by_summands,
            Total.termwise,
            _by_telescoping,
            by_shifting,
            _as_it_is,
            _as_written,
        ]
    else:
        methods = [
            Total.from_a_value,
            _at_a_zero_base,
            _beside_known,
            _with_one_power,
            _near_a_series,
            _padded,
            _by_cases if as_term(total.form).ops & _FACTORIALS else _at_a_zero_base,
            _by_telescoping,
            Total.by_summands,
            _by_poles,
            _as_logarithm,
            by_moments,
            by_lemma,
            Total.termwise,
            _by_cases,
            _by_complement,
            _as_it_is,
        ]
    return first(
        *(partial(method, total) for method in (_vanishing, _innermost_first, by_switches, *methods)),
        otherwise=make("defined", total_sum),
    )


def _is_opaque(total: Total) -> bool:
    """Whether it is a sum of data that the normal form could only respell."""
    if total.buries_sums:
        return separated(total.inside, total.form, total.x)[0] == UNITY
    return total.written.op == "Piecewise" and "call" in total.body.ops and total.form == atom(canonical(total.written))


def _vanishing(total: Total) -> Theorem | None:
    return None if total.form.coefficient else _telescoped(total, ZERO)


def _innermost_first(total: Total) -> Theorem | None:
    """An inner sum that has a value in this range may have none in the ranges that other methods try."""
    if not binders_in(total.written) or binders_in(total.body):
        return None
    return total.like(total.scope.evaluate(total.over(total.body)))


def _at_a_zero_base(total: Total) -> Theorem | None:
    has_one = any(t.op == "pow" and t.args[0] is ZERO and total.x.name in t.free for t, _ in total.form.powers)
    return _by_cases(total) if has_one else None


def _with_one_power(total: Total) -> Theorem | None:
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
    return total.like(total.scope.evaluate(total.over(as_term(rest) * base**x)))


def _as_logarithm(total: Total) -> Theorem | None:
    """z**x/(x + a), for a whole number a, is the series of the logarithm from a later term on."""
    scope, x = total.scope, total.x
    lines = [
        polynomial_of(scope, scope.form(base), x, 1) for base, n in total.form.powers if n == -1 and x.name in base.free
    ]
    if not infinite(total.hi) or len(lines) != 1 or not lines[0] or "gamma" in as_term(total.form).ops:
        return None
    a, start = (scope.normal(lines[0][0] / lines[0][1] + end) for end in (0, total.lo))
    if a is not ZERO and a.is_integer_literal:
        return total.apply("sum-shift", c=-a, p=start, q=INFINITY)
    if a is ZERO and start.is_integer_literal and start.number > 1:
        return total.apply("sum-tail", lo=1, c=scope.normal(start - 1), d=total.lo)
    return None


def _as_written(total: Total) -> Theorem:
    return value_in_facts(total.scope.knowing(total.apply("sum-finite", a=total.lo, b=total.hi)), total.binder)


def _as_it_is(total: Total) -> Theorem | None:
    """A constant times a finite sum in its normal form, so that equal sums are spelled alike."""
    if infinite(total.hi):
        return total.from_facts()
    c, shape = separated(total.inside, total.form, total.x)
    return total.combined([(as_term(c), as_it_stands(total, as_term(shape)))])


def _by_complement(total: Total) -> Theorem | None:
    """A tail with no closed form is the whole series less its head."""
    scope, lo = total.scope, total.lo
    if (start := scope.normal(lo)) is ZERO or not scope.shows(lo, ">=", 0) or total.inside.holds(FALSE):
        return None
    whole = _shifted(scope, total.over(total.written, ZERO))
    return total.apply("sum-tail", whole, lo=0, c=scope.normal(start - 1), d=lo)


def _beside_known(total: Total) -> Theorem | None:
    """A sum one term longer than one that the facts speak of, as in an induction step."""
    for other in total.mentioned():
        if (
            not infinite(total.hi)
            and not infinite(other.args[2])
            and total.scope.shows(total.hi, "==", other.args[2] + 1)
        ):
            return total.apply("sum-split", c=other.args[2], d=total.hi)
    return None


def _by_cases(total: Total) -> Theorem | None:
    """A power whose base may be zero or negative needs a case split; once the base is zero, few terms remain."""
    for base in (t.args[0] for t, _ in total.form.powers if t.op == "pow" and total.x.name not in t.args[0].free):
        if total.scope.decided(make("!=", base, 0)):
            total.scope.decided(make(">", base, 0))
        elif total.scope.decided(make("<=", total.lo, total.hi)):
            rising = any(
                t.op == "pow"
                and t.args[0] is ZERO
                and total.inside.shows(substitute(t.args[1], {total.x.name: total.x + 1}), ">", t.args[1])
                for t, _ in total.form.powers
            )
            cut = total.lo if rising or infinite(total.hi) else total.hi - 1
            return total.apply("sum-split", c=total.scope.normal(cut), d=total.scope.normal(cut + 1))
        else:
            return total.apply("sum-empty", a=total.lo, b=total.hi)
    return None


# Moments of distributions on the integers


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


def _near_a_series(total: Total) -> Theorem | None:
    """The range may start or stop a few terms away from the distribution's own."""
    scope, lo, hi = total.scope, total.lo, total.hi
    if total.form.coefficient and not as_term(total.form).ops & _FACTORIALS and not infinite(hi):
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
        body = tidy(total.inside, total.body)
        if (
            scope.depth > 1
            or not any(base.op == "add" and n < 0 for base, n in total.form.powers)
            or body is total.written
        ):
            return None
        return total.like(scope.deeper(2).evaluate(total.over(body)))

    def completed() -> Theorem | None:
        if infinite(hi):
            return None
        end = scope.normal(hi + 1)
        return total.apply("sum-head", _shifted(scope, total.over(total.written, hi=end)), hi=end, c=hi, d=end)

    attempts = [partial(_shifted, scope, total.binder), *(partial(lengthened, extra) for extra in (1, 2, 3))]
    return first(*attempts, partial(shortened, 1), completed, regrouped, otherwise=make("defined", total.binder))


def _padded(total: Total) -> Theorem | None:
    """Two binomial coefficients vanish beyond a convolution's range, so it may as well run from 0 to the total."""
    scope, x, lo, hi = total.scope, total.x, total.lo, total.hi
    choices = [t for t in subterms(total.body) if t.op == "binomial" and x.name in t.free - t.args[0].free]
    ends = [end for t in choices if x.name not in (end := scope.normal(t.args[1] + x)).free]
    if len(choices) != 2 or len(ends) != 1 or infinite(hi) or (c := total.multiple_of(body := mul(*choices))) is None:
        return None
    before, after, f = scope.normal(lo - 1), scope.normal(hi + 1), of(x, body)
    whole = _shifted(scope, total.over(body, ZERO, ends[0]))
    head, tail = (_telescoped(Total(scope, total.over(body, *part)), ZERO) for part in ((0, before), (after, ends[0])))
    rest = total.apply("sum-tail", whole, head, f=f, lo=0, hi=ends[0], c=before, d=lo)
    return total.combined([(c, total.apply("sum-head", rest, tail, f=f, hi=ends[0], c=hi, d=after))])


# Telescoping and rational terms


def _antidifferences(total: Total) -> Iterator[Term]:
    inside, x, body = total.inside, total.x, as_term(total.form)

    def after(term: Term) -> Term:
        return substitute(term, {x.name: x + 1})

    if x.name not in body.free:
        yield body * x
    elif (antidifference := _polynomial_times_power(total)) is not None:
        yield antidifference
    else:
        parts = [as_term(inside.algebra.product(c, s)) for s, c in linear_parts(inside, total.form, x).items()]
        for part in (*(total.body.args if total.body.op == "add" else ()), *parts):
            if inside.form(part - after(part)) == total.form:
                yield -part
        if (
            body.ops.isdisjoint({"call", "sin", "cos", "Piecewise", "Sum"})
            and total.scope.depth < 3
            and total.scope.search.patient
        ):
            yield from asking.antidifferences(inside, total.body, x)


def _polynomial_times_power(total: Total) -> Term | None:
    """Cancel the leading term again and again, for a polynomial times z**x."""
    inside, x = total.inside, total.x
    z = inside.normal(geometric_part(total)[0] / geometric_part(total)[1])
    polynomial: Form = inside.algebra.quotient(total.form, inside.form(z**x)) if z is not ZERO else total.form
    found: list[Term] = []
    while (known := coefficients(inside, polynomial, x)) and (degree := int(max(known))) <= 20:
        is_geometric = total.scope.decided(make("!=", z, 1))
        step = as_term(known[degree]) * (x**degree / (z - 1) if is_geometric else x ** (degree + 1) / (degree + 1))
        found.append(step)
        polynomial = inside.form(
            as_term(polynomial) + step - (z if is_geometric else 1) * substitute(step, {x.name: x + 1})
        )
    return add(*found) * z**x if found else None


def _telescoped(total: Total, antidifference: Term) -> Theorem:
    rule, ends = ("infinite-telescope", {}) if infinite(total.hi) else ("telescope", {"b": total.hi})
    return total.apply(rule, F=of(total.x, antidifference), a=total.lo, **ends)


def _by_telescoping(total: Total) -> Theorem | None:
    for antidifference in _antidifferences(total):
        spellings = dict.fromkeys((total.inside.normal(antidifference), antidifference))
        return first(
            *(partial(_telescoped, total, spelling) for spelling in spellings), otherwise=make("defined", total.binder)
        )
    return None


def _by_poles(total: Total) -> Theorem | None:
    """An infinite sum of a rational function."""
    scope, inside, x = total.scope, total.inside, total.x
    if not infinite(total.hi):
        return None
    if not is_rational(inside, total.form, x):
        return None
    if scope.normal(total.lo) is not ZERO:
        return total.apply("sum-shift", c=total.lo, p=0, q=INFINITY)
    parts = []
    for fraction in asking.partial_fractions(inside, as_term(total.form), x):
        poles = [
            (polynomial_of(inside, inside.form(base), x, 1), -n)
            for base, n in inside.form(fraction).powers
            if x.name in base.free
        ]
        if len(poles) != 1 or not (line := poles[0][0]) or poles[0][1] not in (1, 2):
            return None
        a, order = scope.normal(line[0] / line[1]), poles[0][1]
        if not scope.shows(a, ">", 0):
            return total.apply("sum-split", c=0, d=1)
        series = scope.apply("trigamma-series", a=a) if order == 2 else scope.apply("digamma-series", a=a, b=1)
        parts.append((inside.normal(fraction * (x + a) ** order), series))
    return total.combined(parts)
