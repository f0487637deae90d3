"""Evaluating a sum: written out, as a known series, telescoped, or left as it is."""

from collections.abc import Callable
from functools import partial
from itertools import product

from ...kernel.algebra import UNITY, as_term, atom
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import canonical, substitute
from ...syntax.terms import BINDERS, INFINITY, ZERO, Term, infinite, make
from ..algebra.shapes import depends, powers, separated, slope
from ..logic import binders_in
from ..scope import Scope, first
from ..search import Stuck
from .fractions import by_fractions
from .known import by_lemma
from .moments import by_moments, geometric_part
from .ranges import as_it_stands, by_shifting, written_out
from .recurrences import by_recurrence
from .representations import by_representation
from .series import (
    FACTORIALS,
    as_logarithm,
    by_complement,
    by_duplication,
    by_poles,
    from_the_first_power,
    in_pairs,
    near_a_series,
    padded,
    with_one_power,
)
from .switches import by_switches, cut_at
from .telescoping import by_parts, by_telescoping, telescoped
from .totals import Total, value_in_facts

_DEEPEST, _MOST_GAMMAS = 8, 6


def summate(scope: Scope, total_sum: Term) -> Theorem:
    total = Total(scope, total_sum)
    lo, hi = total.lo, total.hi
    if scope.depth > _DEEPEST:
        raise Stuck(make("defined", total_sum))
    if infinite(lo):
        return total.apply("sum-split", c=-1, d=0) if infinite(hi) else total.apply("sum-reflect")
    if infinite(hi) > 0 and hi is not INFINITY:  # as -(-oo) after a reflection
        return total.apply("sum-same-range", p=lo, q=INFINITY)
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
            by_telescoping,
            by_shifting,
            _as_it_is,
            _as_written,
        ]
    elif _is_out_of_reach(total):
        methods = [Total.from_a_value, _beside_known, by_telescoping, Total.by_summands, _as_it_is]
    else:
        methods = [
            Total.from_a_value,
            _at_a_zero_base,
            by_recurrence,
            _beside_known,
            with_one_power,
            _geometric,
            _by_fractions,
            near_a_series,
            padded,
            _by_cases if as_term(total.form).ops & FACTORIALS else _at_a_zero_base,
            by_telescoping,
            Total.by_summands,
            by_poles,
            as_logarithm,
            by_moments,
            by_lemma,
            from_the_first_power,
            by_duplication,
            by_parts,
            Total.termwise,
            _by_cases,
            in_pairs,
            by_complement,
            by_representation,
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


def _is_out_of_reach(total: Total) -> bool:
    """Whether it is like no known series: as steep as x**x or exp(x**2), or with too many gamma functions."""
    inside, x = total.inside, total.x
    gammas = sum(max(n, -n) for base, n in total.form.powers if base.op == "gamma" and x.name in base.free)
    if infinite(total.hi) and gammas > _MOST_GAMMAS:
        return True
    exponent = as_term(powers(inside, total.form, x).exponent)
    return exponent.ops.isdisjoint({*BINDERS, "floor", "Piecewise"}) and depends(slope(inside, exponent, x), x)


def _vanishing(total: Total) -> Theorem | None:
    return None if total.form.coefficient else telescoped(total, ZERO)


def _innermost_first(total: Total) -> Theorem | None:
    """An inner sum that has a value in this range may have none in the ranges that other methods try."""
    if not binders_in(total.written) or binders_in(total.body):
        return None
    return total.like(total.scope.evaluate(total.over(total.body)))


def _geometric(total: Total) -> Theorem | None:
    """With a ratio between 0 and 1, which is quicker to telescope than to take from a lemma."""
    if not infinite(total.hi) or not total.form.exponent or as_term(total.form).ops & {*FACTORIALS, "Piecewise"}:
        return None
    if any(base.op == "pow" or n < 0 for base, n in total.form.powers if total.x.name in base.free):
        return None
    with total.scope.search.patiently(False):
        return by_telescoping(total) if total.scope.shows(geometric_part(total)[0], "<", 1) else None


def _by_fractions(total: Total) -> Theorem | None:
    return by_fractions(total) if infinite(total.hi) and as_term(total.form).ops.isdisjoint(FACTORIALS) else None


def _at_a_zero_base(total: Total) -> Theorem | None:
    has_one = any(t.op == "pow" and t.args[0] is ZERO and total.x.name in t.free for t, _ in total.form.powers)
    return _by_cases(total) if has_one else None


def _as_written(total: Total) -> Theorem:
    return value_in_facts(total.scope.knowing(total.apply("sum-finite", a=total.lo, b=total.hi)), total.binder)


def _as_it_is(total: Total) -> Theorem | None:
    """A constant times a finite sum in its normal form, so that equal sums are spelled alike."""
    if infinite(total.hi):
        return total.from_facts()
    c, shape = separated(total.inside, total.form, total.x)
    return total.combined([(as_term(c), as_it_stands(total, as_term(shape)))])


def _beside_known(total: Total) -> Theorem | None:
    """A sum a few terms longer than one that the facts speak of, as in an induction step."""
    for other, extra in product(total.mentioned() if not infinite(total.hi) else (), (1, 2, 3)):
        if not infinite(end := other.args[2]) and total.scope.shows(total.hi, "==", end + extra):
            return total.apply("sum-split", c=end, d=total.hi if extra == 1 else end + 1)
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
