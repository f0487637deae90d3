"""Showing that a term has not a named law."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.conventions import indicator
from ...syntax.draws import law_of, same_law
from ...syntax.substitution import Lambda, body_at
from ...syntax.terms import (
    FALSE,
    ONE,
    Term,
    conjuncts,
    lift,
    make,
    variable,
)
from ..logic import reduced, restored
from ..points import estimate, truth_at
from ..scope import Attempt, Scope, first, for_all, of, right_side
from .averages import settled
from .laws import LawClaim, changes_of_variable

_WIDTH = Fraction(1, 1000)


def _tests(claim: LawClaim, x: Term) -> Iterator[Term]:
    member = law_of(claim.target)
    low, high = (estimate(member.part(end), {}) for end in ("lower", "upper"))
    points = [(low + high) / 2, low, high] if low is not None and high is not None else [(low or 0) + 1, low or 0]
    steps = [indicator(make("<=", x, point // 1 if member.law.is_discrete else point)) for point in points]
    yield from [steps[1], x, x**2, steps[0], x**3] if member.law.is_discrete else [x, x**2, x**4, x**3, *steps]


def _by_a_test(scope: Scope, claim: LawClaim, x: Term, test: Term) -> Theorem | None:
    """A function that has another expectation under the law."""
    law, statement = claim.law("by_distribution_function", of(x, test)), same_law(*claim)
    with scope.search.for_a_share(0.3), scope.search.patiently(False):
        _, of_target = reduced(scope, right_side(law))
        values, equations = reduced(scope.knowing(*of_target), law.conclusion)
    if truth_at(values, {}) != "false":
        return None
    differ = restored(make("not", law.conclusion), equations, kernel.evaluate)
    agree = settled(scope.knowing(*equations).assuming(statement), law, kernel.assume(statement))
    absurd = kernel.discharge(Scope(scope.search).glue(FALSE, differ, agree), statement)
    return Scope(scope.search).glue(make("not", statement), absurd)


def _on_a_box(scope: Scope, universal: Term, low: Fraction, high: Fraction) -> Theorem:
    """`forall(s, low < s < high, claim)`, by ball arithmetic once its expectations are worked out."""
    condition, claim = body_at(universal, s := scope.fresh("s", universal)).args
    inside = scope.assuming(condition)

    def by_balls(plain: Term) -> Theorem:
        return inside.settle(kernel.subdivide(plain, {s.name: (low, high)}, 200))

    return for_all(restored(claim, reduced(inside, claim)[1], by_balls), s, condition)


def _by_its_density(scope: Scope, claim: LawClaim, drawn: Term, found: list[Lambda]) -> Theorem | None:
    """Look for a short interval on which the subject's density is the larger."""
    member, test = law_of(claim.target), of(variable("x"), ONE)
    low, high = (estimate(member.part(end), {}) for end in ("lower", "upper"))
    steps = [Fraction(n, 8) for n in (1, 4, 7)] if high is not None else [Fraction(1, 8), Fraction(1), Fraction(5)]
    points = [(low or 0) + step * (1 if high is None else high - (low or 0)) for step in steps]
    for point in (*points, *(-point for point in points if low is None)):
        law = claim.law("exceeds_density", test, drawn, found, (lift(point), lift(point + _WIDTH)))
        larger = next(
            h
            for h in law.hypotheses
            if h.op == "forall" and conjuncts(h.args[0].args[-1])[-1].op == ">" and h.name != claim.seed.name
        )
        with scope.search.for_a_share(0.3):
            gap = reduced(scope, conjuncts(body_at(larger, lift(point)).args[-1])[-1])[0]
        if truth_at(gap, {}) == "true":
            return settled(scope, law, _on_a_box(scope, larger, point, point + _WIDTH))
    return None


def has_not_law(scope: Scope, claim: LawClaim) -> Theorem:
    """For a claim whose parameters are numbers."""
    x = scope.fresh("x", *claim.weight, claim.subject)
    tests: list[Attempt] = [partial(_by_a_test, scope, claim, x, test) for test in _tests(claim, x)]
    changes = () if law_of(claim.target).law.is_discrete else islice(changes_of_variable(scope, claim), 2)
    densities: list[Attempt] = [partial(_by_its_density, scope, claim, *change) for change in changes]
    is_easy = claim.subject.ops <= {"call", "add", "mul", "neg", "number", "variable", "Sum"} or not densities
    attempts = [*tests[:2], *densities, *tests[2:]] if is_easy else [*densities, *tests]
    return first(*attempts[: None if scope.search.allows_slow_work() else 4], otherwise=make("not", same_law(*claim)))
