"""Equations among logarithms, or among angles, of algebraic numbers. They are guessed from digits, and then proved."""

from collections.abc import Callable, Iterator

import mpmath

from ...kernel.theorem import Theorem
from ...syntax.terms import ONE, PI, ZERO, Term, add, make, subterms
from ..points import estimate
from ..scope import Scope
from . import algebraic

Relation = list[tuple[int, Term]]  # multiples that add up to 0
_MOST_CONSTANTS, _LARGEST_MULTIPLE = 10, 300
_QUARTER = PI / 4


def _relations(constants: list[Term]) -> Iterator[Relation]:
    """For each constant that those before it determine. It comes last."""
    context, basis = mpmath.mp.clone(), dict[Term, object]()
    context.dps = 50
    for constant in constants[:_MOST_CONSTANTS]:
        if value := estimate(constant, {}):
            values = {**basis, constant: context.mpf(value.numerator) / value.denominator}
            if found := basis and context.pslq(list(values.values()), maxcoeff=_LARGEST_MULTIPLE, maxsteps=2000):
                yield [(n, term) for n, term in zip(found, values, strict=True) if n]
            else:
                basis = values


def _total(relation: Relation) -> Term:
    return add(*(n * term for n, term in relation))


def _of_logarithms(scope: Scope, relation: Relation) -> Theorem:
    total = _total(relation)
    product = algebraic.equal(scope, make("exp", total), ONE)
    return scope.glue(make("==", total, 0), product, scope.apply("exp-increasing", x=total, y=0))


def _as_atan(scope: Scope, angle: Term) -> tuple[Term, list[Theorem]]:
    """The x whose atan is the angle, and why."""
    if angle.op != "asin":
        return ONE if angle is _QUARTER else angle.args[0], []
    slope = scope.normal(make("tan", angle))
    return slope, [scope.apply("atan-undoes", y=angle)]


def _of_angles(scope: Scope, relation: Relation) -> Theorem:
    """Add the angles one at a time, each of the other sign than the total so far, so that no sum passes pi/2."""
    steps, slopes, total = list[Theorem](), list[Term](), ZERO
    for n, angle in relation:
        x, reasons = _as_atan(scope, angle)
        x, count = x if n > 0 else -x, abs(n)
        steps += reasons
        while count > 1 and scope.shows(4 * x**2, "<", 1):  # a small angle is doubled first
            steps.append(scope.apply("atan-sum", x=x, y=x))
            slopes += [x] * (count % 2)
            x, count = scope.normal(2 * x / (1 - x**2)), count // 2
        slopes += [x] * count
    slopes.sort(key=lambda x: estimate(x, {}) or 0)
    while slopes:
        x = slopes.pop(0 if (estimate(total, {}) or 0) > 0 else -1)
        steps.append(scope.apply("atan-sum", x=total, y=x))
        total = scope.normal((total + x) / (1 - total * x))
    ends = scope.solve(make("==", total, 0), [])
    return scope.solve(make("==", _total(relation), 0), [*steps, scope.glue(make("==", make("atan", total), 0), ends)])


def equations(scope: Scope, term: Term) -> list[Theorem]:
    """Each gives one constant of a normal form by the others."""
    calls = [t for t in subterms(term) if t.op in ("log", "atan", "asin") and algebraic.is_algebraic(t.args[0])]
    calls.sort(key=lambda call: (call.size, call.digest))
    kinds: list[tuple[list[Term], Callable[[Scope, Relation], Theorem]]] = [
        ([t for t in calls if t.op == "log"], _of_logarithms),
        ([_QUARTER, *(t for t in calls if t.op in ("atan", "asin"))], _of_angles),
    ]
    empty, found = Scope(scope.search), []
    for constants, prove in kinds:
        if not all(t.ops <= {"log", "Abs", "number"} for t in constants):  # the normal form parts those into primes
            for relation in _relations(constants):
                (n, last), others = relation[-1], relation[:-1]
                found.append(empty.glue(make("==", last, _total(others) / -n), prove(empty, relation)))
    return found
