"""Joining forms that are each accurate somewhere into one that is accurate everywhere."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np

from ..syntax.terms import TRUE, Term, add, make, subterms, variable
from .forms import NATIVE, cost, factors, summands, unsigned
from .measuring import Array, Sample

Cases = list[tuple[Term, Term]]  # each form with its condition; the last condition is True
_MOST_CASES, _MOST_FOR_THRESHOLDS = 5, 5
_SIZES = "1 0.5 2 10 0.1 5 30 0.01 100 0.001 700 1e4 1e-5 1e6 1e-8 1e9 1e20 1e-20 1e300 1e-290".split()
_THRESHOLDS = [Fraction(0), *(sign * Fraction(size) for size in _SIZES for sign in (1, -1))]


def _arguments(term: Term) -> list[Term]:
    found = [unsigned(arg) for t in subterms(term) if t.op in NATIVE or t.op == "call" for arg in t.args]
    found += [t for t in subterms(term) if t.op == "pow" and t.args[1].free]
    return sorted((t for t in dict.fromkeys(found) if t.free and t.args and t.size < 20), key=lambda t: t.size)[:10]


def magnitude(form: Term) -> Term:
    """The size of those of its summands that may be large. The rounding error of the sum goes with this."""
    large = [
        p for p in summands(form) if p.free and not all(t.op == "log" or t.name == "stirling" for t in factors(p)[1])
    ]
    return add(*(make("Abs", part.args[0] if part.op == "neg" else part) for part in large))


class Splits:
    """Conditions that may part the regimes, the plainest first."""

    def __init__(self, formula: Term, sample: Sample) -> None:
        self._sample, self._rows = sample, dict[bytes, tuple[Term, Array]]()
        names = list(map(variable, sample.names))
        self._compare([*names, *_arguments(formula)])
        self._compare([a - b for a, b in combinations(names[:8], 2)] + [a / b for a, b in permutations(names[:5], 2)])

    def _compare(self, parts: list[Term]) -> None:
        for feature in (feature for part in parts for feature in (part, make("Abs", part))):
            values, raises = self._sample.values(feature)
            is_signed = feature.op == "variable" or np.min(values) < 0 < np.max(values)  # or else a 0 is an underflow
            for threshold in () if raises.any() or np.isnan(values).any() else _THRESHOLDS[not is_signed :]:
                for way, row in (("<", values < float(threshold)), (">", values > float(threshold))):
                    if (key := row.tobytes()) not in self._rows:
                        self._rows[key] = make(way, feature, threshold), row

    def _about(self, forms: Sequence[Term], passes: Array) -> list[tuple[Term, Array]]:
        """For the pairs of forms that best complete one another: which of the two cancels less."""
        fails = (~passes).astype(np.float32)
        pairs = [divmod(int(k), len(forms)) for k in np.argsort(fails @ fails.T, axis=None, kind="stable")[:24]]
        self._compare(_arguments(forms[pairs[0][0]]) + _arguments(forms[pairs[0][1]]))
        sums = [(forms[i], forms[j]) for i, j in pairs if forms[i].op == forms[j].op == "add"]
        conditions = [make("<", magnitude(a), weight * magnitude(b)) for weight in (1, 10, 100) for a, b in sums]
        conditions += [make("<", magnitude(a), 1000 * (make("Abs", a) + 1)) for a, _ in sums]
        found = ((condition, *self._sample.values(condition)) for condition in conditions)
        return [(condition, row) for condition, row, raises in found if condition.free and not raises.any()]

    def joined(self, forms: Sequence[Term], passes: Array, wanted: Array) -> Cases | None:
        """The forms come in order of preference, and `passes` says where each is accurate."""
        by_size = self._about(forms, passes)
        # Among many inputs a threshold on one is a guess, which a sample may not expose. The size of the terms is not.
        inputs, thresholds = len(self._sample.names), list(self._rows.values())
        tiers = [by_size if inputs > 2 else thresholds] + [thresholds + by_size] * (inputs <= _MOST_FOR_THRESHOLDS)
        return next(filter(None, (self._chosen(forms, passes, wanted, tier) for tier in tiers)), None)

    def _chosen(
        self, forms: Sequence[Term], passes: Array, wanted: Array, tier: list[tuple[Term, Array]]
    ) -> Cases | None:
        conditions, rows = zip((TRUE, wanted), *tier, strict=True)
        cases: Cases = []
        holds, fails, left = np.array(rows), (~passes).astype(np.float32).T, wanted
        costs = np.array([cost([form]) for form in forms])
        tolls = np.array([cost([condition]) // 4 for condition in conditions])
        for _ in range(_MOST_CASES):
            if (whole := np.flatnonzero(left @ fails == 0)).size:
                return [*cases, (forms[whole[0]], TRUE)]
            inside, outside = (holds & left).astype(np.float32), (~holds & left).astype(np.float32)
            serves, missed = inside @ fails == 0, outside @ fails
            usable = np.flatnonzero(serves.any(axis=1) & inside.any(axis=1))
            if not usable.size:
                break
            first, rest = np.where(serves, costs, 1e4).min(axis=1), np.where(missed == 0, costs, 1e4).min(axis=1)
            share = inside.sum(axis=1) / left.sum()  # the cheaper form should serve most inputs
            price = first + rest + (first * share + rest * (1 - share)) // 10 + tolls
            ranks = (
                usable,
                price[usable],
                np.where(price < 1e4, 0, outside.sum(axis=1))[usable],
                missed.min(axis=1)[usable],
            )
            best = usable[np.lexsort(ranks)[0]]
            cases.append((forms[int(np.where(serves[best], costs, np.inf).argmin())], conditions[best]))
            left = left & ~holds[best]
        return None
