"""Where a function may be least, under the equations among the hypotheses. These are guesses."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq_mat

from ...kernel.balls import exact, fraction
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, ONE, Term, add, all_of, lift, linked, variable
from ..points import Point, estimate, simplest_near, truth_at
from ..scope import Scope
from .shapes import roots

_STEPS, _GRAIN, _CLOSE = 25, 2**100, Fraction(1, 10**14)


def stationary_points(scope: Scope, gap: Term) -> Iterator[dict[str, Term]]:
    plain = [h for h in scope.given if h.ops.isdisjoint({"call", "oo", *BINDERS})]
    names = sorted(linked(gap.free, plain))
    given = [h for h in plain if h.free <= set(names)]
    # A constraint such as a + b + c <= 1 is taken to bind.
    constraints = [h.args[0] - h.args[1] for h in given if h.op == "==" or h.op in ("<=", ">=") and len(h.free) > 2]
    found = []
    with suppress(Rejected):
        for point in _candidates(Scope(scope.search), gap, constraints, names):
            if point not in found and truth_at(substitute(all_of(*given), point), {}) in ("true", "unsure"):
                found.append(point)
                yield point


def _candidates(empty: Scope, gap: Term, constraints: list[Term], names: list[str]) -> Iterator[dict[str, Term]]:
    """First with all the variables equal, then by Lagrange's equations."""
    t = variable(names[0])
    levels = roots(empty, substitute(constraints[0], dict.fromkeys(names, t)), t) if constraints else []
    yield from (dict.fromkeys(names, level) for level in levels or [ONE])
    level = max((estimate(level, {}) or Fraction(1) for level in levels), default=Fraction(1))
    weights = {f"#weight{i}": constraint for i, constraint in enumerate(constraints)}
    lagrangian = add(gap, *(variable(name) * constraint for name, constraint in weights.items()))
    start = dict.fromkeys(names, level) | dict.fromkeys(weights, Fraction(0))
    if point := _zero(empty, [derivative(lagrangian, name) for name in start], start):
        for unit in (1, point[names[0]] or 1):  # a homogeneous gap is least along a whole ray
            values = {name: simplest_near(point[name] / unit, _CLOSE) for name in names}
            if all(value.denominator < 10**4 for value in values.values()):
                yield {name: lift(value) for name, value in values.items()}


def _matrix(rows: list[list[Term]], point: Point) -> fmpq_mat | None:
    values = [[estimate(term, point) for term in row] for row in rows]
    known = [[exact(_rounded(value)) for value in row if value is not None] for row in values]
    return None if any(None in row for row in values) else fmpq_mat(known)


def _rounded(value: Fraction) -> Fraction:
    return Fraction(round(value * _GRAIN), _GRAIN)


def _zero(empty: Scope, terms: list[Term], point: Point) -> Point | None:
    """By Levenberg's method, whose damping also copes with a zero that is not isolated."""
    column, slopes = [[term] for term in terms], [[derivative(term, name) for name in point] for term in terms]
    damping = exact(Fraction(1, 1000))

    def size(at: Point) -> Fraction | None:
        errors = _matrix(column, at)
        return None if errors is None else fraction((errors.transpose() * errors)[0, 0])

    for _ in range(_STEPS):
        empty.check_time()
        errors, jacobian, error = _matrix(column, point), _matrix(slopes, point), size(point)
        if errors is None or jacobian is None or error is None:
            return None
        if error < _CLOSE**3:
            return point
        system = jacobian.transpose() * jacobian
        for i in range(len(terms)):
            system[i, i] += damping
        step = system.solve(jacobian.transpose() * errors)
        trial = {name: _rounded(value - fraction(step[i, 0])) for i, (name, value) in enumerate(point.items())}
        is_better = (new := size(trial)) is not None and new < error
        point, damping = (trial, damping / 10) if is_better else (point, damping * 10)
    return None
