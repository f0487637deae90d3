"""Evaluating a product, factor by factor. What is positive becomes the exponential of a sum."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce

from ...kernel import theorem as kernel
from ...kernel.algebra import NOUGHT, UNITY, as_term
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, canonical, substitute
from ...syntax.terms import FALSE, ONE, ZERO, Term, all_of, infinite, make, subterms
from ..algebra.shapes import polynomial_of, roots, separated
from ..logic import binders_in, specialised
from ..scope import Scope, first, for_all, of, right_side
from ..search import Stuck
from .known import lemmas_for
from .ranges import as_it_stands, by_shifting, written_out
from .switches import by_switches, cut_at
from .totals import Total

_DEEPEST, _HIGHEST_POWER = 8, 8


def multiply_out(scope: Scope, product: Term) -> Theorem:
    total, goal = Total(scope, product), make("defined", product)
    if scope.depth > _DEEPEST or infinite(total.lo) or infinite(total.hi) < 0:
        raise Stuck(goal)
    if infinite(total.hi):
        return first(partial(_by_partial_products, total), partial(_by_euler, total), otherwise=goal)
    if theorem := written_out(total):
        return theorem
    try:
        total.form  # noqa: B018  (an inner binder may ask for the range to be split)
    except Undecided as question:
        return total.after_asking(question.statement, cut_at)
    methods = (by_switches, _vanishing, by_shifting, _by_gauss, _by_factors)
    return first(*(partial(method, total) for method in methods), otherwise=goal)


def _by_partial_products(total: Total) -> Theorem | None:
    n = total.scope.fresh("n", total.binder, total.x)
    later = all_of(make("integer", n), make(">=", n, total.lo))
    with suppress(Undecided):  # a case split on n means nothing outside
        head = total.scope.assuming(later).deeper().evaluate(total.over(total.written, hi=n))
        if not binders_in(value := right_side(head)):
            return total.apply("product-limit", for_all(head, n, later), F=of(n, value), a=total.lo)
    return None


def _by_euler(total: Total) -> Theorem | None:
    """The products for sin and sinh."""
    scope, x = total.scope, total.x
    if total.lo is not ONE or x.name in (c := total.inside.normal((total.body - 1) * x**2)).free:
        return None
    if scope.decided(make("==", c, 0)):
        return None
    scope.decided(make(">", c, 0))
    z = scope.normal(make("sqrt", make("Abs", c)))
    for lemma, pattern, ends in lemmas_for(total):
        values = dict.fromkeys(pattern.free, z)
        if not ends and total.inside.form(body := body_at(substitute(pattern, values), x)) == total.form:
            known = scope.settle(lemma.at(values))
            return total.apply("infinite-product-congruence", known, g=of(x, body), a=total.lo)
    return None


def _by_gauss(total: Total) -> Theorem | None:
    """The multiplication theorem, whose last factor may be missing."""
    scope, x = total.scope, total.x
    if total.body.op != "gamma" or not (
        line := polynomial_of(total.inside, total.inside.form(total.body.args[0]), x, 1)
    ):
        return None
    n, a = scope.normal(1 / line[1]), scope.normal(line[0] + line[1] * total.lo)
    missing = scope.normal(n - (total.hi - total.lo + 1))
    if missing is ONE:
        head, after = as_it_stands(total, total.written), scope.normal(total.hi + 1)
        whole = total.apply("product-split", head, c=total.hi, d=after, hi=after)
        known = scope.deeper().evaluate(whole.conclusion.args[0])
        value = scope.normal(right_side(known) / body_at(total.binder, after))
        return scope.glue(make("==", total.binder, value), head, whole, known)
    if missing is not ZERO:
        return None
    known = scope.apply("gamma-multiplication", n=n, a=a)
    if canonical(known.conclusion.args[0]) is canonical(total.binder):  # so no factor need be shown to miss the poles
        return known
    shifted = Total(scope, total.over(body_at(total.binder, make("add", x, total.lo)), 0, n - 1))
    return total.apply("product-shift", shifted.like(known), c=total.lo, p=0, q=n - 1)


def _vanishing(total: Total) -> Theorem | None:
    """One factor is zero: at an index that the facts speak of, or wherever a universal statement fails."""
    scope, x = total.scope, total.x
    is_zero = make("==", total.written, 0)
    if (
        total.inside.shows(total.body, "!=", 0)
        or not total.form.coefficient
        and not scope.shows(total.lo, "<=", total.hi)
    ):
        return None
    for denial in _denials(total, all_of(total.range, is_zero)):
        holds = body_at(denial.conclusion.args[0], x)
        if scope.holds(make("or", holds, total.range)) and total.inside.holds(make("or", holds, is_zero)):
            either = scope.glue(
                make("or", holds, all_of(total.range, is_zero)),
                kernel.discharge(total.inside.prove(make("or", holds, is_zero)), total.range),
            )
            exists, everywhere = total.has_value(), kernel.generalise(either, x.name)
            return total.apply("product-vanishes", exists, denial, everywhere, Q=of(x, holds))
    return None


def _denials(total: Total, vanishes: Term) -> Iterator[Theorem]:
    """Theorems `not forall(x, ...)`."""
    scope, x = total.scope, total.x
    yield from (t for t in scope.theorems if t.conclusion.op == "not" and t.conclusion.args[0].op == "forall")
    calls = (t for fact in scope.statements for t in subterms(fact) if t.op == "call")
    zeros = [] if "call" in total.body.ops else roots(total.inside, total.body, x)
    for index in dict.fromkeys([*(arg for call in calls for arg in call.args), total.lo, *zeros]):
        if total.near(index).holds(at := body_at(make("forall", vanishes, name=x.name), index)):
            never = make("forall", make("when", vanishes, FALSE), name=x.name)
            instance = specialised(scope.assuming(never), kernel.assume(never), index)
            absurd = kernel.cut(kernel.undischarge(instance), total.near(index).facts.decide(at))
            yield scope.glue(make("not", never), kernel.discharge(absurd, never))


def _by_factors(total: Total) -> Theorem:
    inside, x, algebra = total.inside, total.x, total.inside.algebra
    shape = separated(inside, total.form, x)[1]
    parts: list[Theorem] = []
    positive = algebra.exp(shape.exponent or NOUGHT)
    for base, n in shape.powers:
        sign = next((sign for sign in (1, -1) if inside.shows(sign * base, ">", 0)), 0)
        if sign and (n.denominator != 1 or not polynomial_of(inside, inside.form(base), x, 1)):
            positive = algebra.product(positive, algebra.absolute_power(inside.form(base), n))
        else:
            factor = _of_one_factor(total, base**n if n.denominator != 1 else -base if sign < 0 else base)
            parts += [factor] if n.denominator != 1 else _repeated(total, factor, int(n))
    if positive != UNITY:
        body, logarithm = as_term(positive), as_term(algebra.log(positive))
        equal = total.throughout(make("==", body, make("exp", logarithm)))
        parts.append(total.apply("product-by-logarithms", equal, f=of(x, body), g=of(x, logarithm)))
    constant = algebra.quotient(total.form, algebra.product(*(inside.form(total.body_of(part)) for part in parts)))
    if constant != UNITY or not parts:
        parts.append(total.scope.apply("product-constant", c=as_term(constant), lo=total.lo, hi=total.hi))

    def times(left: Theorem, right: Theorem) -> Theorem:
        f, g = (of(x, total.body_of(part)) for part in (left, right))
        return total.apply("product-multiply", left, right, f=f, g=g)

    return total.like(reduce(times, parts))


def _repeated(total: Total, factor: Theorem, n: int) -> list[Theorem]:
    if abs(n) > _HIGHEST_POWER:
        raise Stuck(make("defined", total.binder))
    if n < 0:
        body = total.body_of(factor)
        nonzero = total.throughout(make("!=", body, 0))
        factor = total.apply("product-reciprocal", factor, nonzero, f=of(total.x, body))
    return [factor] * abs(n)


def _of_one_factor(total: Total, factor: Term) -> Theorem:
    """A power of a constant, a rising or a falling factorial, or else the product as it stands."""
    inside, x = total.inside, total.x

    def as_power() -> Theorem | None:
        if factor.op != "pow" or x.name in factor.args[0].free:
            return None
        return total.apply("product-of-powers", c=factor.args[0], f=of(x, factor.args[1]))

    def as_factorial() -> Theorem | None:
        if not (line := polynomial_of(inside, inside.form(factor), x, 1)) or not inside.shows(factor, "!=", 0):
            return None
        step, start = line[1], line[0] / line[1]
        misses_poles = total.scope.holds(make("defined", make("gamma", total.lo + start)))
        if not inside.shows(factor, ">", 0):
            rising = make("gamma", x + start) if misses_poles else (-ONE) ** x / make("gamma", 1 - x - start)
            return total.apply("product-telescope", f=of(x, factor), F=of(x, step**x * rising))
        if total.scope.decided(make(">", step, 0)):
            return total.apply("product-telescope", f=of(x, factor), F=of(x, step**x * make("gamma", x + start)))
        return total.apply("product-telescope", f=of(x, factor), F=of(x, (-step) ** x / make("gamma", 1 - x - start)))

    return first(as_power, as_factorial, partial(as_it_stands, total, factor), otherwise=make("defined", total.binder))
