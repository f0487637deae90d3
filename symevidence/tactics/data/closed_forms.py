"""Guessing the formula of a sequence from its first terms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import factorial

from flint import fmpq_mat, fmpq_poly

from ...kernel.balls import exact, fraction
from ...syntax.terms import ONE, TRUE, Term, add, lift, make, mul
from ..points import estimate, simplest_near

Terms = dict[int, Fraction]  # at consecutive indices
_HIGHEST_ORDER, _SPARE = 5, 3  # a guess must fit a few more terms than it has unknowns


def formulas(terms: Terms, k: Term) -> Iterator[Term]:
    yield from _exponential(terms, k)
    yield from _rational(terms, k)
    if all(terms.values()):
        yield from (1 / formula for formula in _exponential({n: 1 / value for n, value in terms.items()}, k))
    yield from _periodic(terms, k)
    if min(terms) >= 0:
        scaled = {n: value / factorial(n) for n, value in terms.items()}
        yield from (formula * make("factorial", k) for formula in (*_exponential(scaled, k), *_rational(scaled, k)))


def _periodic(terms: Terms, k: Term) -> Iterator[Term]:
    for period in range(2, len(terms) // 2):
        if all(terms.get(n + period, value) == value for n, value in terms.items()):
            *others, (_, last) = list(terms.items())[:period]
            residue = k - period * make("floor", k / period)
            cases = (part for n, value in others for part in (lift(value), make("==", residue, n % period)))
            yield make("Piecewise", *cases, last, TRUE)
            return


def _fit(rows: Sequence[Sequence[Fraction]]) -> list[Fraction] | None:
    """The one set of weights with which the other entries of each row add up to its last."""
    if not rows or len(rows) < (count := len(rows[0]) - 1) + _SPARE:
        return None
    reduced, rank = fmpq_mat([list(map(exact, row)) for row in rows]).rref()
    is_unique = rank == count and all(reduced[i, i] for i in range(count))
    return [fraction(reduced[i, count]) for i in range(count)] if is_unique else None


def _combination(weights: Sequence[Fraction], basis: Sequence[Term]) -> Term:
    return add(*(mul(weight, term) for weight, term in zip(weights, basis, strict=True) if weight))


def _powers(k: Term, count: int) -> list[Term]:
    return [k**j if j else ONE for j in range(count)]


def _exponential(terms: Terms, k: Term) -> Iterator[Term]:
    """Polynomials times powers: the solutions of linear recurrences with constant coefficients."""
    values = list(terms.values())
    for order in range(_HIGHEST_ORDER + 1):
        if (weights := _fit([values[i : i + order + 1] for i in range(len(values) - order)])) is not None:
            _, factors = fmpq_poly([*(-exact(weight) for weight in weights), 1]).factor()
            basis = [p * mode for factor, times in factors for mode in _modes(factor, k) for p in _powers(k, times)]
            rows = [[*(_value(term, k, n) for term in basis), value] for n, value in terms.items()]
            if (weights := _fit(rows)) is not None:
                yield _combination(weights, basis)
            return


def _modes(factor: fmpq_poly, k: Term) -> list[Term]:
    """Sequences of rational numbers made from the powers of the factor's roots, if those are real and plain."""
    match [fraction(c / factor[factor.degree()]) for c in factor.coeffs()]:
        case [c, _] if c:
            return [ONE if c == -1 else lift(-c) ** k]
        case [c, b, _] if b * b > 4 * c:
            root = make("sqrt", b * b - 4 * c)
            u, v = (((lift(-b) + side) / 2) ** k for side in (root, -root))
            return [u + v, (u - v) / root]
    return []


def _value(term: Term, k: Term, n: int) -> Fraction:
    value = estimate(term, {k.name: Fraction(n)}) or Fraction(0)
    return simplest_near(value, Fraction(1, 10**30)) if "sqrt" in term.ops else value


def _rational(terms: Terms, k: Term) -> Iterator[Term]:
    for below, above in ((below, above) for below in (1, 2, 3) for above in (1, 2, 3, 4)):
        rows = [
            [*(Fraction(n**j) for j in range(above)), *(-value * n**j for j in range(below)), value * n**below]
            for n, value in terms.items()
        ]
        if weights := _fit(rows):
            top, bottom = weights[:above], [*weights[above:], Fraction(1)]
            yield _combination(top, _powers(k, above)) / _combination(bottom, _powers(k, below + 1))
            return
