"""What follows from equations among the hypotheses: the value of a variable, or a combination of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.polynomials import Monomial, monomial
from ...kernel.theorem import Theorem
from ...syntax.terms import BINDERS, Term, add, make, mul, variable
from ..logic import restored
from ..scope import Scope
from . import asking, linear
from .shapes import roots
from .zeros import hard_equations, plain_roots

_MOST_MULTIPLIERS = 900
Terms = dict[Monomial, Fraction]


def _gap(equation: Term) -> Term:
    return equation.args[0] - equation.args[1]


def by_solving(scope: Scope, goal: Term) -> Theorem | None:
    """z3 solves the algebraic ones. One such as 2**a == 32 is solved here, and its root proved the only one."""
    hard = hard_equations(scope)
    if not hard or scope.depth > 1:
        return None
    known = scope
    for equation in hard * len(hard):
        if len((gap := known.normal(_gap(equation))).free) == 1 and goal.op != "False":
            x = variable(min(gap.free))
            found = roots(known, gap, x) or plain_roots(gap, x) or asking.solutions(known, gap, x)
            values = (make("==", x, known.normal(root)) for root in found if not known.shows(x, "!=", root))
            known = known.knowing(
                *filter(None, (known.deeper(4).attempt(value) for value in values if value is not goal))
            )
    return None if known is scope else known.deeper(2).prove(goal)


def _terms(empty: Scope, equation: Term) -> Terms | None:
    """The gap multiplied out, if it is a polynomial."""
    with suppress(Rejected):
        pieces = empty.algebra.pieces(empty.form(_gap(equation)))
        if all(
            not piece.exponent and all(b.op == "variable" and n > 0 for b, n in piece.powers) for _, piece in pieces
        ):
            return {piece.powers: n for n, piece in pieces}
    return None


def _degree(terms: Terms) -> int:
    return max((int(sum(n for _, n in powers)) for powers in terms), default=0)


def _monomials(names: list[Term], degree: int) -> Iterator[Monomial]:
    for size in range(degree + 1):
        yield from (monomial(Counter(chosen).items()) for chosen in combinations_with_replacement(names, size))


def _weights(columns: list[Terms], target: Terms) -> dict[int, Fraction] | None:
    """Of the columns that add up to the target."""
    table, nought = (*columns, target), Fraction(0)
    monomials = dict.fromkeys(powers for terms in table for powers in terms)
    return linear.weights([[terms.get(powers, nought) for terms in table] for powers in monomials])


def by_combining(scope: Scope, goal: Term) -> Theorem | None:
    """The goal's gap as a sum of the hypotheses' gaps, times polynomials of the least degree that serves."""
    empty, stated = Scope(scope.search), [t for t in scope.theorems if t.conclusion.op == "=="]
    if goal.op != "==" or scope.depth or len(stated) < 2 or not (target := _terms(empty, goal)):
        return None
    gaps = {t: terms for t in stated if t.conclusion.ops.isdisjoint(BINDERS) and (terms := _terms(empty, t.conclusion))}
    names = sorted({b for terms in gaps.values() for powers in terms for b, _ in powers}, key=lambda b: b.name)
    for degree in range(_degree(target), _degree(target) + 4 * bool(gaps)):
        room = {t: degree - _degree(terms) for t, terms in gaps.items() if degree >= _degree(terms)}
        if sum(comb(len(names) + spare, spare) for spare in room.values()) > _MOST_MULTIPLIERS:
            break
        scope.check_time()
        choices = [(t, powers) for t, spare in room.items() for powers in _monomials(names, spare)]
        columns = [{monomial(p + powers): n for p, n in gaps[t].items()} for t, powers in choices]
        if weights := _weights(columns, target):
            parts = [(choices[j][0], mul(n, *(b**k for b, k in choices[j][1]))) for j, n in weights.items()]
            return _combined(scope, goal, {t: add(*(term for other, term in parts if other is t)) for t in gaps})
    return None


def _combined(scope: Scope, goal: Term, factors: dict[Theorem, Term]) -> Theorem:
    """Rewriting makes each term plainly 0. The normal form then needs none of the equations."""
    empty, total = Scope(scope.search), add(*(factor * _gap(t.conclusion) for t, factor in factors.items()))
    zeros = [empty.solve(make("==", _gap(t.conclusion), 0), [t], normalise=False) for t in factors]
    vanishes = restored(make("==", total, 0), zeros, empty.facts.decide)
    return empty.solve(
        goal, [kernel.chain(empty.facts.decide(make("==", _gap(goal), total)), vanishes)], normalise=False
    )
