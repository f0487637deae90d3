"""Combining odds, Bayes factors, probabilities or distributions into the one with the least worst-case regret."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import arb

from .. import workers
from ..display import Displayed
from ..errors import InputError, suggestion
from ..evidence.distributions import Vector, Weights, common_support, normalised
from ..kernel import balls
from ..kernel.balls import precision
from ..syntax.numbers import exact_number, is_infinity
from ..syntax.substitution import substitute
from ..syntax.sympy_bridge import to_sympy
from ..syntax.terms import INFINITY, ONE, ZERO, Term, infinite, lift, make
from ..tactics.algebra.tidy import tidy
from ..tactics.prover import open_scope
from ..tactics.scope import right_side
from .digits import DEFAULT_DIGITS, as_mpf, as_text, bits_for, certified, checked_digits, is_narrow
from .formula import derived_here
from .minimax import density_ratio_centre, nearest_to_all

FORMULAS = {
    "bayes-factors": "bayes-factor.geometric-mean",
    "odds": "odds.geometric-mean",
    "probabilities": "odds.probability",
}
DISTANCES = ("evidential", "density-ratio")
MAX_STATES, MAX_DISTRIBUTIONS = 100, 1000
_SECONDS = 600.0
_FAILURE = "The values could not be combined"


@dataclass(repr=False)
class Combination(Displayed):
    kind: str
    lower: Term
    upper: Term
    kappa: Term
    digits: int
    term: Term = ZERO
    value: Any = None
    worst_regret: Any = None
    regret: Term = ZERO  # of `reported` odds against `omega`, for plots

    @property
    def exact(self) -> Any:
        """The value as a SymPy number."""
        return to_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        return {
            "value": as_text(self.value, self.digits),
            "exact": repr(self.term),
            "worst_regret": as_text(self.worst_regret, self.digits),
        }


@dataclass(repr=False)
class Pooled(Displayed):
    distribution: list[Any]
    radius: Any
    radius_bounds: tuple[Any, Any]  # certain, from below and from above
    distance: str
    digits: int

    def to_json(self) -> dict[str, Any]:
        return {
            "distribution": [as_text(p, self.digits) for p in self.distribution],
            "radius": as_text(self.radius, self.digits),
            "distance": self.distance,
        }


def in_words(kind: str) -> str:
    return kind.replace("bayes-", "Bayes ")


def _extended(value: Any, what: str) -> Term:
    if not is_infinity(value) and (number := exact_number(value)) < 0:
        raise InputError(f"{what} cannot be negative, but one is {str(value).strip()}.")
    return INFINITY if is_infinity(value) else lift(number)


def combine(kind: str, values: Iterable[Any], *, kappa: Any = 1, digits: int = DEFAULT_DIGITS) -> Combination:
    """The adversarial value for `bayes-factors`, `odds` or `probabilities`. kappa runs from 0 to inf."""
    if kind not in FORMULAS:
        raise InputError(f"Cannot combine '{kind}'.{suggestion(kind, FORMULAS)} The choices are {', '.join(FORMULAS)}.")
    terms = sorted(
        (_extended(value, f"The {in_words(kind)}") for value in values),
        key=lambda t: (infinite(t), t.number),
    )
    if not terms:
        raise InputError("There is nothing to combine.")
    if kind == "probabilities" and (infinite(terms[-1]) or terms[-1].number > 1):
        raise InputError(f"A probability cannot exceed 1, but one is {terms[-1]!r}.")
    blank = Combination(kind, terms[0], terms[-1], _extended(kappa, "kappa"), checked_digits(digits))
    return workers.call_or_refuse(_FAILURE, _SECONDS, _combined, blank)


def _combined(result: Combination) -> Combination:
    lower, upper, kappa, scope = result.lower, result.upper, result.kappa, open_scope([], _SECONDS)
    top = ONE if result.kind == "probabilities" else INFINITY

    def at(id: str, low: Term, high: Term) -> Term:
        term = substitute(derived_here(id), {"lower": low, "upper": high})
        is_extreme = kappa in (ZERO, INFINITY)
        return (
            right_side(scope.facts.take_limit(make("Limit", term, kappa, name="kappa")))
            if is_extreme
            else substitute(term, {"kappa": kappa})
        )

    if lower is upper or kappa is ZERO and (lower is ZERO or upper is top):
        result.term, regret = upper, ZERO  # no report is then too low, and one that is too high costs nothing
    elif lower is ZERO or upper is top:
        end = f"reaches {lower if lower is ZERO else upper!r}"
        raise InputError(
            f"The range {end}, so every report has an infinite worst-case regret and none is best. "
            "Only kappa = 0 has an answer here."
        )
    else:
        odds = [end / (1 - end) if top is ONE else end for end in (lower, upper)]
        term, regret = at(FORMULAS[result.kind], lower, upper), at("odds.worst-regret", *odds)
        result.term = min(tidy(scope, term), term, key=lambda spelling: len(repr(spelling)))
        scope.facts.decide(make("==", result.term, term))
        result.regret = derived_here("regret.catch-all")
    result.value, result.worst_regret = (
        as_mpf(arb("inf") if infinite(t) else certified(partial(balls.value, t, {}), result.digits))
        for t in (result.term, regret)
    )
    return result


def combine_distributions(
    distributions: Sequence[Weights], *, distance: str = "evidential", digits: int = DEFAULT_DIGITS
) -> Pooled:
    """The adversarial distribution: the one whose greatest distance from any of these is least."""
    if not 0 < len(distributions := list(distributions)) <= MAX_DISTRIBUTIONS:
        raise InputError(f"Give between 1 and {MAX_DISTRIBUTIONS:,} distributions.")
    rows = normalised(*distributions)
    return workers.call_or_refuse(_FAILURE, _SECONDS, _pooled, rows, distance, None, checked_digits(digits))


def project(
    reference: Weights,
    *,
    at_most: Iterable[tuple[Weights, Any]] = (),
    equal: Iterable[tuple[Weights, Any]] = (),
    distance: str = "evidential",
    digits: int = DEFAULT_DIGITS,
) -> Pooled:
    """The distribution q nearest the reference with c . q <= b for each (c, b) in `at_most`, and = b in `equal`."""
    rows, constraints = normalised(reference), []
    for sign, (coefficients, bound) in [
        *((1, pair) for pair in at_most),
        *((sign, pair) for pair in equal for sign in (1, -1)),
    ]:
        constraints.append([balls.exact(sign * (exact_number(c) - exact_number(bound))) for c in coefficients])
        if len(constraints[-1]) != len(rows[0]):
            raise InputError(
                f"A constraint has {len(constraints[-1])} coefficients, but there are {len(rows[0])} states."
            )
    return workers.call_or_refuse(_FAILURE, _SECONDS, _pooled, rows, distance, constraints, checked_digits(digits))


def _pooled(rows: list[Vector], distance: str, constraints: list[Vector] | None, digits: int) -> Pooled:
    if distance not in DISTANCES:
        raise InputError(f"There is no distance '{distance}'; the choices are {', '.join(DISTANCES)}.")
    if (support := common_support(rows)) is None:
        raise InputError(
            "The distributions give probability zero to different states, "
            "so every report is infinitely far from one of them."
        )
    if len(support) > MAX_STATES:
        raise InputError(f"There are {len(support):,} states; the limit for combining is {MAX_STATES}.")
    size, kept = len(rows[0]), [[row[i] for i in support] for row in rows]
    if constraints is None and distance == "density-ratio" and any(row != kept[0] for row in kept):
        with precision(
            2 * bits_for(digits) + 4 * len(support) + 2 * max(int(p.height_bits()) for row in kept for p in row)
        ):
            centre = density_ratio_centre(kept)
    else:
        centre = nearest_to_all(kept, distance, [[normal[i] for i in support] for normal in constraints or []], digits)
    if not is_narrow(centre.radius, digits):
        raise InputError(f"The radius could not be certified to {digits} digits; it lies in {centre.radius}.")
    if not all(is_narrow(p, digits) for p in centre.distribution):
        raise InputError(f"The probabilities could not be certified to {digits} digits.")
    probabilities = dict(zip(support, centre.distribution, strict=True))
    with precision(2 * bits_for(digits)):
        bounds = as_mpf(centre.radius.lower()), as_mpf(centre.radius.upper())
    return Pooled(
        [as_mpf(probabilities.get(i, arb(0))) for i in range(size)], as_mpf(centre.radius), bounds, distance, digits
    )
