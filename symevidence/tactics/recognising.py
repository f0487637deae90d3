"""Values for a lemma's variables that give its normal form the shape of a goal's. They are only proposals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from ..functions import WAVES
from ..kernel.algebra import Form, as_term
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, infinite, make, variable
from .algebra.shapes import linear_parts, powers, roots
from .points import linear_root, truth_at
from .scope import Scope

Equations = list[tuple[Term, Term]]  # a part of the pattern, and what it must equal
Values = dict[str, Term]


def _holes(term: Term) -> set[str]:
    return {name for name in term.free if name.startswith("?")}


class Shapes:
    """Terms as functions of x, taken apart once each."""

    def __init__(self, scope: Scope, x: Term) -> None:
        self.scope, self.x = scope, x
        self.factors = cache(lambda form: powers(scope, form, x))
        self.summands = cache(lambda form: linear_parts(scope, form, x))


class Matcher:
    def __init__(self, pattern: Shapes, goal: Shapes) -> None:
        self.pattern, self.goal = pattern, goal

    def _in_goal(self, term: Term) -> Form:
        return self.goal.scope.form(substitute(term, {self.pattern.x.name: self.goal.x}))

    def products(self, pattern: Form, goal: Form) -> Iterator[Equations]:
        """Up to a constant factor."""
        (bases, exponent), (others, other_exponent) = self.pattern.factors(pattern), self.goal.factors(goal)
        for of_bases, of_powers in _paired(bases, others, self._bases):
            yield from (of_bases + of_powers + rest for rest in self._sums(exponent, other_exponent))

    def multiples(self, pattern: Form, goal: Form) -> Iterator[Equations]:
        """Term by term. A sum matches any multiple of itself."""
        for inner, weights in self._summands(pattern, goal):
            yield from (inner + [(p / a, g / b) for p, g in weights] for a, b in weights[::-1] if b is not ZERO)

    def _bases(self, pattern: Term, goal: Term) -> Iterator[Equations]:
        if pattern.op != goal.op:
            return
        if not _holes(pattern):
            yield from [[]] * (self._in_goal(pattern) in (form := self.goal.scope.form(goal), form.scaled(-1)))
        elif pattern.op == "add":
            yield from self.multiples(self.pattern.scope.form(pattern), self.goal.scope.form(goal))
        else:
            forms = zip(map(self.pattern.scope.form, pattern.args), map(self.goal.scope.form, goal.args), strict=True)
            yield from (sum(parts, []) for parts in product(*(self._sums(*pair) for pair in forms)))
            if pattern.op in WAVES:  # the opposite angle changes only the sign
                yield from self._sums(self.pattern.scope.form(pattern.args[0]), self.goal.scope.form(-goal.args[0]))

    def _sums(self, pattern: Form, goal: Form) -> Iterator[Equations]:
        return (inner + weights for inner, weights in self._summands(pattern, goal))

    def _summands(self, pattern: Form, goal: Form) -> Iterator[tuple[Equations, Equations]]:
        def shapes(mine: Form, other: Form) -> Iterator[Equations]:
            if _holes(term := as_term(mine)):
                yield from self.products(mine, other)
            elif self._in_goal(term) == other:
                yield []

        return _paired(self.pattern.summands(pattern), self.goal.summands(goal), shapes)


def _paired(
    pattern: Mapping[Any, Form], goal: Mapping[Any, Form], match: Callable[[Any, Any], Iterator[Equations]]
) -> Iterator[tuple[Equations, Equations]]:
    """Each key of the goal with one of the pattern: what the keys require, and what their weights do."""
    if len(goal) > len(pattern):
        return
    if not pattern:
        yield [], []
        return
    (key, weight), *rest = pattern.items()
    for other in goal:
        for equations in match(key, other):
            for inner, weights in _paired(dict(rest), {k: v for k, v in goal.items() if k != other}, match):
                yield equations + inner, [(as_term(weight), as_term(goal[other])), *weights]
    if _holes(as_term(weight)):  # a key that the goal lacks has the weight 0 there
        yield from ((inner, [(as_term(weight), ZERO), *weights]) for inner, weights in _paired(dict(rest), goal, match))


def solutions(scope: Scope, equations: Equations, conditions: Term, found: Values | None = None) -> Iterator[Values]:
    """One variable at a time. Values that plainly break the lemma's conditions are left out."""
    found = found or {}
    if truth_at(substitute(conditions, found), {}) in ("false", "undefined"):
        return
    gaps = [substitute(pattern, found) - goal for pattern, goal in equations if pattern is not goal]
    if any(not gap.free and truth_at(make("==", gap, 0), {}) == "false" for gap in gaps):
        return
    for gap in sorted((gap for gap in gaps if len(_holes(gap)) == 1), key=lambda gap: gap.size):
        (name,) = _holes(gap)
        with suppress(Rejected):
            root = linear_root(gap, name)
            values = [scope.normal(root)] if root else list(map(scope.normal, roots(scope, gap, variable(name))))[::-1]
            if values:
                for value in values:
                    yield from solutions(scope, equations, conditions, found | {name: value})
                return
    yield found


def same_range(scope: Scope, pattern: Term, total: Term) -> Equations | None:
    """What makes the ends agree, if anything can."""
    equations = []
    for mine, other in zip(pattern.args[1:], total.args[1:], strict=True):
        if (
            infinite(mine) != infinite(other)
            or not infinite(mine)
            and not mine.free
            and scope.form(mine - other).coefficient
        ):
            return None
        equations += [(mine, other)] * bool(mine.free)
    return equations
