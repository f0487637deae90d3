"""Whether an expectation exists."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, as_term
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import canonical
from ...syntax.terms import FALSE, ONE, ZERO, Term, all_of, infinite, make, mul
from ..algebra.shapes import linear_parts
from ..calculus.nonexistence import has_no_value
from ..calculus.totals import Total
from ..logic import binders_in, reduced, restored
from ..scope import Attempt, Scope, first, for_all, of
from ..search import Stuck
from .averages import Average, holds_general, settled
from .events import with_indicators
from .samples import factors_of
from .totals import is_plain, roots_of, tables_of, without_averages


def all_moments(average: Average) -> list[Theorem]:
    """That it exists, and that all the moments of its body do. Only from the moments that the hypotheses give."""
    scope, law = average.scope, kernel.of_chance("all_moments", average.body, average.seed)
    for premise in law.hypotheses:
        if (
            premise.op == "forall"
            and "Expectation" in premise.ops
            and premise.name != average.seed.name
            and canonical(premise) not in scope.statements
        ):
            raise Stuck(make("defined", average.binder))
    both = settled(scope.deeper(), law)
    return [kernel.conjunct(both, part) for part in both.conclusion.args]


def _majorants(average: Average) -> Iterator[Term]:
    """1, and the factors that keep their sign times a bound on the others."""
    inside = average.inside
    yield ONE
    factors = factors_of(average, form := inside.form(average.body))
    signed = [
        factor for factor in factors if not inside.holds(make("when", make("defined", factor), make(">=", factor, 0)))
    ]
    rest = mul(abs(form.coefficient), *(factor for factor in factors if factor not in signed))
    if signed and average.scope.depth < 8:
        yield from (rest * bound for bound in (ONE, 1 + mul(*signed) ** 2, make("Abs", mul(*signed))))


def _dominated(average: Average, bound: Term) -> Theorem:
    below = average.wherever_defined(bound, make("<=", make("Abs", average.body), bound), quickly=True)
    value = average.scope.deeper(2).evaluate(average.over(bound))
    has_value = average.scope.knowing(value).facts.decide(make("defined", average.over(bound)))
    return average.apply("dominated", below, has_value, f=average.of(average.body), g=average.of(bound))


def _by_hypothesis(average: Average) -> Theorem | None:
    """A term that is no larger than one whose expectation is said to exist."""
    said = (b for h in average.scope.given for b in binders_in(h) if b.op == "Expectation")
    for other in (Average(average.scope, b) for b in said if average.scope.holds(make("defined", b))):
        with suppress(Rejected):
            size = other.apply("absolute", f=other.of(other.body))
            return _dominated(Average(average.scope.knowing(size), average.binder), 1 + make("Abs", other.body))
    return None


def exists(scope: Scope, binder: Term) -> Theorem:
    goal, average = make("defined", binder), Average(scope, binder)
    if scope.holds(goal):
        return scope.facts.decide(goal)

    def by_value() -> Theorem | None:
        """An evaluation may itself ask this question, and then gets the other answers."""
        if (key := canonical(goal)) in scope.search.asking:
            return None
        with scope.search.working_on(key):
            return scope.knowing(scope.evaluate(binder)).facts.decide(goal)

    def by_bounds() -> Theorem:
        return first(*(partial(_dominated, average, bound) for bound in _majorants(average)), otherwise=goal)

    attempts: list[Attempt] = [lambda: all_moments(average)[0], partial(_dominated, average, ONE)]
    if holds_general(binder):
        return first(*attempts, partial(_by_hypothesis, average), by_value, otherwise=goal)
    is_direct = any(is_plain(average, drawn) for drawn in roots_of(average))
    return first(*attempts, *(by_value, by_bounds)[:: 1 if is_direct else -1], otherwise=goal)


def _absurd(scope: Scope, supposed: Term, *lemmas: Theorem) -> Theorem:
    """The denial of a statement that leads to lemmas which contradict each other."""
    empty = Scope(scope.search)
    return empty.glue(make("not", supposed), kernel.discharge(empty.glue(FALSE, *lemmas), supposed))


def _diverges(average: Average, drawn: Term) -> Theorem:
    """The total of its absolute value over one draw has no value."""
    supposed = make("defined", average.binder)
    scope, size = average.scope.assuming(supposed), make("Abs", average.body)
    absolute = scope.apply("expectation-absolute", f=average.of(average.body))
    converges = scope.settle(kernel.of_chance("integrable_over", size, average.seed, drawn), absolute)
    total = Total(average.scope, binder := converges.conclusion.args[0])
    if "Expectation" not in binder.ops and binder.op == "Integral":
        return _absurd(scope, supposed, converges, has_no_value(average.scope, binder))
    inside = average.scope.assuming(total.range)
    if binder.op == "Sum" and inside.attempt(total.written.args[1]):  # no value has probability 0
        plain = Total(average.scope, total.over(total.written.args[0]))
        with suppress(Rejected):
            return _term_is_missing(average, total, plain, converges)
    else:
        plain = total
    try:
        body, equal = without_averages(average.scope, plain)
    except Stuck:
        return _absurd(scope, supposed, converges, _nowhere(total))
    alike = inside.knowing(inside.settle(kernel.undischarge(kernel.specialise(equal, total.x))))
    same = for_all(alike.prove(make("==", body, total.written)), total.x, total.range)
    itself = scope.knowing(converges).facts.decide(make("==", binder, binder))
    other = Total(scope, total.over(body)).apply(f"{total.kind}-congruence", same, itself, g=of(total.x, total.written))
    return _absurd(scope, supposed, other, has_no_value(average.scope, total.over(body)))


def _nowhere(total: Total) -> Theorem:
    """An integral whose inner expectation does not exist anywhere in its range."""
    inner = [b for b in binders_in(total.written) if b.op == "Expectation"]
    if total.binder.op != "Integral" or len(inner) != 1:
        raise Stuck(total.binder)
    a = total.hi - 1 if infinite(total.lo) and not infinite(total.hi) else ZERO if infinite(total.lo) else total.lo
    b = a + 1 if infinite(total.hi) else total.hi
    inside = total.scope.assuming(between := all_of(make("<", a, total.x), make("<", total.x, b))).deeper(2)
    lacking = inside.glue(make("not", make("defined", total.written)), does_not_exist(inside, inner[0]))
    return total.apply("integral-needs-values", for_all(lacking, total.x, between), a=a, b=b)


def _term_is_missing(average: Average, total: Total, plain: Total, converges: Theorem) -> Theorem:
    attempts = (partial(total.apply, "sum-needs-values", c=total.lo + step) for step in range(2))
    return _absurd(average.scope, make("defined", average.binder), converges, first(*attempts, otherwise=plain.binder))


def _by_a_part(average: Average) -> Theorem | None:
    """One term of a sum has no expectation, and the others have."""
    scope, inside, supposed = average.scope, average.inside, make("defined", average.binder)
    parts = linear_parts(inside, inside.form(with_indicators(average, average.body)), average.seed)
    if len(parts) == 1 and as_term(next(iter(parts))) is average.body:
        return None
    values, missing = [], []
    for shape, c in parts.items():
        try:
            values.append(
                (as_term(c), average.constant(1) if shape == UNITY else scope.evaluate(average.over(as_term(shape))))
            )
        except Stuck:
            missing.append((as_term(c), as_term(shape)))
    if len(missing) != 1:
        return None
    (factor, lacking), within = missing[0], scope.assuming(supposed)
    itself = within.facts.decide(make("==", average.binder, average.binder))
    part = Average(within, average.over(lacking))
    part.learn(*inside.theorems)
    value = part.combined([(1 / factor, itself), *((-other / factor, theorem) for other, theorem in values)])
    return _absurd(scope, supposed, value, does_not_exist(scope.deeper(), part.binder))


def does_not_exist(scope: Scope, binder: Term) -> Theorem:
    goal, average = make("not", make("defined", binder)), Average(scope, binder)

    def by_inner() -> Theorem | None:
        inner = [b for b in binders_in(average.body) if b.op == "Expectation" and not average.is_random(b)]
        for other in (b for b in inner if not scope.attempt(make("defined", b))):
            nowhere = scope.glue(make("not", make("defined", average.body)), does_not_exist(scope, other))
            return average.apply(
                "needs-values", kernel.generalise(nowhere, average.seed.name), f=average.of(average.body)
            )
        simpler, equations = reduced(average.inside, average.body, partly=True)
        if simpler is average.body:
            return None
        supposed = make("defined", binder)
        plain = Average(scope.assuming(supposed), average.over(simpler))
        value = plain.like(plain.scope.facts.decide(make("==", binder, binder)), *equations)
        return _absurd(scope, supposed, value, does_not_exist(scope.deeper(), plain.binder))

    def by_table() -> Theorem | None:
        for table in tables_of(average):
            cases = table.conclusion.args[0].args[0]
            _, equations = reduced(scope, cases, partly=True)
            return Scope(scope.search).glue(goal, table, restored(make("not", cases), equations, kernel.evaluate))
        return None

    if scope.depth > 10 or holds_general(binder):
        raise Stuck(goal)
    over_draws = (partial(_diverges, average, drawn) for drawn in roots_of(average)[:2])
    if binders_in(average.body):
        return first(by_table, by_inner, *over_draws, otherwise=goal)
    return first(by_table, *over_draws, partial(_by_a_part, average), otherwise=goal)
