"""An antiderivative by undetermined coefficients, as in the method of Risch and Norman.

The calls in the integrand are taken as independent variables, so the coefficients follow exactly from rational points.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import prod
from random import Random

from flint import fmpq

from ...functions import TRANSCENDENTAL, WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.balls import fraction
from ...kernel.calculus import derivative
from ...syntax.substitution import replace
from ...syntax.terms import Term, add, make, mul, subterms, variable
from ..algebra.linear import weights
from ..algebra.shapes import powers, separated
from ..points import ball_at
from ..scope import Scope

_MOST_CALLS, _MOST_MONOMIALS, _HIGHEST_DEGREE = 4, 90, 8
Values = dict[Term, Fraction]


def by_undetermined_coefficients(scope: Scope, f: Form, x: Term) -> Term | None:
    """As the integrand's exponential and roots, times a polynomial over its denominator, plus logarithms."""
    constant, f = separated(scope, f, x)
    if as_term(f).free != {x.name}:
        return None
    bases, exponent = powers(scope, f, x)
    radicals = (make("Abs", base) ** as_term(n) for base, n in bases.items() if not scope.algebra.is_whole(n))
    poles = {base: -as_term(n) for base, n in bases.items() if scope.algebra.is_whole(n) and n.coefficient < 0}
    outer = scope.normal(mul(make("exp", as_term(exponent)), *radicals))
    frame = outer / mul(*(base**n for base, n in poles.items()))
    target, rate = scope.normal(as_term(f) / frame), _growth(scope, frame, x)
    if len(atoms := _atoms(x, target, rate)) > _MOST_CALLS + 1:
        return None
    logs = {make("log", make("Abs", base)): scope.normal(_growth(scope, base, x) / frame) for base in poles}
    logs = logs if x.name not in outer.free else {}
    growths, monomials = {atom: _growth(scope, atom, x) for atom in atoms}, _monomials(atoms)
    rows = []
    for at in _points(atoms, [target, rate, *growths.values(), *logs.values()], len(monomials) + len(logs) + 4):
        row = [prod(at[atom] for atom in m) * (at[rate] + sum(at[growths[atom]] for atom in m)) for m in monomials]
        rows.append([*row, *(at[slope] for slope in logs.values()), at[target]])
    if not rows or not (found := weights(rows)):
        return None
    parts = [*(frame * mul(*m) for m in monomials), *logs]
    return as_term(constant) * scope.normal(add(*(weight * parts[j] for j, weight in found.items())))


def _growth(scope: Scope, term: Term, x: Term) -> Term:
    return scope.normal(derivative(term, x.name) / term)


def _atoms(x: Term, *terms: Term) -> list[Term]:
    """Largest first. A sine comes with its cosine."""
    calls = [t for term in terms for t in subterms(term) if t.op in TRANSCENDENTAL and t.free]
    calls += [make(op, *call.args) for call in calls if call.op in WAVES for op in WAVES]
    return sorted({x, *calls}, key=lambda atom: (-atom.size, atom.digest))


def _monomials(atoms: list[Term]) -> list[tuple[Term, ...]]:
    """Lowest first, and with no square of a cosine."""
    found: list[tuple[Term, ...]] = []
    for degree in range(_HIGHEST_DEGREE + 1):
        level = combinations_with_replacement(atoms, degree)
        found += [m for m in level if all(m.count(atom) < 2 for atom in m if atom.op == "cos")]
    return found[:_MOST_MONOMIALS]


def _points(atoms: list[Term], terms: list[Term], count: int) -> Iterator[Values]:
    """The values of the atoms and of the terms. There are none if a term is not rational in the atoms."""
    draw, names = Random(0), {atom: variable(f"#atom{i}") for i, atom in enumerate(atoms)}
    plain = {term: reduce(lambda t, atom: replace(t, atom, names[atom]), atoms, term) for term in terms}
    for _ in range(count):
        at = {atom: Fraction(draw.randint(1, 400), draw.choice((7, 11, 13))) for atom in atoms}
        for sine in (atom for atom in atoms if atom.op == "sin"):
            t = at[sine]
            at[sine], at[make("cos", *sine.args)] = 2 * t / (1 + t**2), (1 - t**2) / (1 + t**2)
        point = {names[atom].name: value for atom, value in at.items()}
        values = {term: ball_at(formula, point) for term, formula in plain.items()}
        if len(exact := {t: fraction(v) for t, v in values.items() if isinstance(v, fmpq)}) == len(values):
            yield at | exact
