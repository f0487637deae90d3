"""Equations among radicals, and sines and cosines of rational multiples of pi. High roots are kept from z3."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from math import lcm

from ...functions import WAVES
from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.polynomials import Monomial
from ...kernel.theorem import Theorem
from ...syntax.terms import ONE, PI, Term, add, lift, make, subterms, variable
from ..logic import restored
from ..points import truth_at
from ..scope import Scope, first
from ..search import Stuck
from .angles import by_expanding, in_radicals, is_constructible

_HIGHEST_POWER = 48


def is_algebraic(term: Term) -> bool:
    """For a part of a normal form."""
    if term.op in WAVES:
        angle = term.args[0]
        return angle.op == "mul" and angle.args[0].op == "number" and angle.args[1:] == (PI,)
    if term.op == "pow" and term.args[1].op != "number":
        return False
    return term.op in ("number", "add", "mul", "pow", "Abs") and all(map(is_algebraic, term.args))


def equal(scope: Scope, left: Term, right: Term) -> Theorem:
    """For polynomials in anything else, whose algebraic coefficients agree one by one."""
    goal, gap, groups = make("==", left, right), scope.form(left - right), defaultdict(list)
    if not gap.coefficient:
        return scope.facts.decide(goal)
    zero = next((base for base, n in gap.powers if n > 0 and base.op == "add" and _may_vanish(base)), None)
    if zero is None:
        raise Stuck(goal)
    for n, piece in scope.algebra.pieces(scope.form(zero)):
        number = Form(n, tuple(pair for pair in piece.powers if is_algebraic(pair[0])))
        groups[as_term(scope.algebra.quotient(piece.scaled(n), number))].append(number)
    sums = {rest: add(*map(as_term, numbers)) for rest, numbers in groups.items()}
    if not all(map(_may_vanish, sums.values())):
        raise Stuck(goal)
    others = as_term(scope.algebra.quotient(gap, scope.form(zero)))
    regrouped = right + others * add(*(rest * total for rest, total in sums.items()))
    zeros = [_vanishes(Scope(scope.search), groups[rest]) for rest in sorted(sums, key=lambda rest: -sums[rest].size)]
    return _by_way_of(scope, goal, regrouped, zeros)


def _by_way_of(scope: Scope, goal: Term, middle: Term, equations: list[Theorem]) -> Theorem:
    """The left side is plainly the middle, which the equations make plainly the right side."""
    rest = restored(make("==", middle, goal.args[1]), equations, scope.facts.decide)
    return kernel.chain(scope.facts.decide(make("==", goal.args[0], middle)), rest)


def _may_vanish(term: Term) -> bool:
    return truth_at(make("==", term, 0), dict.fromkeys(term.free, Fraction(2, 7))) != "false"


def _roots(number: Form) -> Monomial:
    """Those in it that are not square roots of integers."""
    roots = ((base, n) for base, n in number.powers if base.op == "Abs")
    parts = ((base, n % (Fraction(1, 2) if base.args[0].op == "number" else 1)) for base, n in roots)
    return tuple(pair for pair in parts if pair[1])


def _vanishes(empty: Scope, numbers: list[Form]) -> Theorem:
    """Where the terms have just two kinds of root, a power of the ratio of the two kinds has none."""
    goal, kinds, algebra = make("==", add(*map(as_term, numbers)), 0), defaultdict(list), empty.algebra
    for number in numbers:
        kinds[_roots(number)].append(number)
    if len(kinds) != 2:
        return _plainly(empty, goal)
    top, bottom = (algebra.sum(*kind) for kind in kinds.values())
    ratio = algebra.quotient(top, bottom).scaled(-1)
    return _by_way_of(empty, goal, as_term(bottom) * (1 - as_term(ratio)), [_is_one(empty, ratio)])


def _is_one(empty: Scope, ratio: Form) -> Theorem:
    x, a, number = variable("x"), variable("a"), as_term(ratio)
    if (power := lcm(*(n.denominator for _, n in _roots(ratio)))) > _HIGHEST_POWER:
        raise Stuck(make("==", number, 1))
    raised = empty.normal(number**power)
    one = kernel.chain(empty.facts.decide(make("==", make("pow", number, power), raised)), equal(empty, raised, ONE))
    general = empty.assuming(make(">", x, 0), make(">", a, 0), make("==", x**a, 1))
    root = general.solve(make("==", x, 1), [*general.theorems, general.apply("power-increasing", x=x, y=1, a=a)])
    return empty.settle(kernel.instantiate(root, {"x": number, "a": lift(power)}), one)


def _plainly(empty: Scope, goal: Term) -> Theorem:
    waves = [t for t in subterms(goal) if t.op in WAVES]
    if waves and all(map(is_constructible, waves)):
        return restored(goal, [in_radicals(empty, wave) for wave in waves], lambda rest: equal(empty, *rest.args))
    return first(partial(by_expanding, empty, goal), partial(empty.solve, goal, [], 500), otherwise=goal)
