"""Distributions on finitely many states, in exact arithmetic. A vector of weights need not add up to 1."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..errors import InputError
from ..kernel.balls import exact, fraction
from ..syntax.numbers import exact_number
from ..syntax.sympy_bridge import to_sympy
from ..syntax.terms import INFINITY, add, lift, make, mul

Vector = list[Any]  # of fmpq
Weights = Iterable[Any]


def normalised(*vectors: Weights) -> list[Vector]:
    """Each vector as probabilities. All must have the same length."""
    rows = [[exact(exact_number(weight)) for weight in vector] for vector in vectors]
    if len(set(map(len, rows))) > 1:
        raise InputError(
            f"The distributions have different numbers of states: {', '.join(str(len(row)) for row in rows)}."
        )
    for position, row in enumerate(rows, 1):
        if any(weight < 0 for weight in row) or not any(row):
            raise InputError(
                f"Distribution {position} has {'a negative weight' if any(row) else 'no positive weight'}."
            )
    return [[weight / total for weight in row] for row in rows for total in [sum(row)]]


def common_support(rows: Sequence[Vector]) -> list[int] | None:
    """The states with positive probability, or None if the distributions disagree on them."""
    supports = [[i for i, weight in enumerate(row) if weight] for row in rows]
    return supports[0] if all(support == supports[0] for support in supports) else None


def prefixes(p: Vector, q: Vector) -> Iterator[tuple[list[int], int, Any, Any]]:
    """The hypotheses at which q most exceeds p: (states sorted by q/p, how many of them, P(H), Q(H))."""
    order, p_sum, q_sum = sorted(range(len(p)), key=lambda i: q[i] / p[i], reverse=True), 0, 0
    for count, state in enumerate(order[:-1], 1):
        p_sum, q_sum = p_sum + p[state], q_sum + q[state]
        yield order, count, p_sum, q_sum


def odds_ratio(p: Vector, q: Vector) -> Any:
    return max((b * (1 - a) / (a * (1 - b)) for _, _, a, b in prefixes(p, q)), default=fmpq(1))


def density_ratio(p: Vector, q: Vector) -> Any:
    ratios = [b / a for a, b in zip(p, q, strict=True)]
    return max(ratios) / min(ratios)


def _probability_ratio(p: Vector, q: Vector) -> Any:
    return max(max(a / b, b / a) for a, b in zip(p, q, strict=True))


RATIOS = {"evidential": odds_ratio, "density-ratio": density_ratio, "probability-ratio": _probability_ratio}


def distance(p: Weights, q: Weights, kind: str = "evidential") -> Any:
    """The distance as an exact SymPy number: the log of a fraction, or oo where the supports differ."""
    if kind not in RATIOS:
        raise InputError(f"There is no distance '{kind}'; the choices are {', '.join(RATIOS)}.")
    rows = normalised(p, q)
    if (support := common_support(rows)) is None:
        return to_sympy(INFINITY)
    return to_sympy(make("log", fraction(RATIOS[kind](*([row[i] for i in support] for row in rows)))))


def update(prior: Weights, likelihood: Weights) -> list[Fraction]:
    products = [a * b for a, b in zip(*normalised(prior, likelihood), strict=True)]
    if not (total := sum(products)):
        raise InputError("The data have probability zero under this prior.")
    return [fraction(product / total) for product in products]


def relative_entropy(p: Weights, q: Weights) -> Any:
    """The relative entropy of p from q, as an exact SymPy number."""
    pairs = [(fraction(a), fraction(b)) for a, b in zip(*normalised(p, q), strict=True) if a]
    return to_sympy(add(*(a * make("log", a / b) for a, b in pairs)) if all(b for _, b in pairs) else INFINITY)


def logarithmic_pool(distributions: Sequence[Weights], weights: Weights | None = None) -> list[Any]:
    """The normalised weighted geometric mean, as exact SymPy numbers. The weights are equal unless given."""
    rows, (shares,) = (normalised(*distributions), normalised([1] * len(distributions) if weights is None else weights))
    if len(shares) != len(rows):
        raise InputError(f"There are {len(rows)} distributions but {len(shares)} weights.")
    states = zip(*rows, strict=True)
    products = [
        to_sympy(mul(*(lift(fraction(p)) ** fraction(w) for p, w in zip(state, shares, strict=True))))
        for state in states
    ]
    if (total := sum(products)) == 0:
        raise InputError("No state has positive probability under all the distributions.")
    return [product / total for product in products]
