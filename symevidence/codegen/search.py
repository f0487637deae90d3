"""The search for an accurate form. As in Herbie, it rewrites the forms that measure best, and joins them by regime."""

import time
from collections.abc import Iterable
from itertools import count, islice

import numpy as np

from ..codecheck.inputs import extremity
from ..syntax.terms import Term, make
from .cancelling import Locations, cancelled
from .forms import as_products, cost, logarithm, polished, tidied, with_logarithms_apart
from .measuring import Array, Sample
from .moves import gathered, neighbours, sweeps
from .regimes import Cases, Splits
from .repairing import Repair

_GOAL, _FINE = 2e-12, 1e-14  # the goal leaves room below the tolerance, for the points between the sample's
_LENIENCE, _PATIENCE = 3, 8
_FINALISTS, _LARGEST_GROWTH, _REPAIR_STEPS, _WHOLLY_REWRITTEN = 30, 60, 8, 150


def _swept(start: Term, locations: Locations) -> list[tuple[Term, Term]]:
    found = list(sweeps(start, locations))
    return found + [(new, form) for form in dict.fromkeys([start, *dict(found)]) for new in gathered(form, locations)]


class FormSearch:
    def __init__(
        self, formula: Term, sample: Sample, counts: frozenset[str], locations: Locations, seconds: float
    ) -> None:
        self.formula, self.sample, self.counts, self.locations = formula, sample, counts, locations
        self.parents: dict[Term, Term] = {}  # each form, with the one that it was rewritten from
        self._errors: dict[Term, Array] = {}
        self._rewritten: set[Term] = set()
        self._runs, self.seconds = {formula: formula}, seconds
        plain = tidied(formula)
        apart = cancelled(with_logarithms_apart(plain))[0] if "log" in plain.ops else plain
        for form in (formula, plain, apart, tidied(make("exp", cancelled(logarithm(plain))[0]))):
            self.parents.setdefault(form, formula)
        self._seeds = list(self.parents)
        for form, parent in _swept(apart, locations):
            self.parents.setdefault(form, parent)
        if (outer := self._seeds[-1]).op == "exp" and "gamma" in formula.ops:
            for pair in _swept(outer.args[0], locations):
                self.parents.setdefault(*(tidied(make("exp", part)) for part in pair))
        self._largest = 5 * formula.size + _LARGEST_GROWTH * 3

    def as_run(self, form: Term) -> Term:
        return self._runs.get(form) or polished(form, self.counts)

    def run(self, wanted: Array, is_absolute: bool, budget: int) -> Cases | None:
        """Accurate at the wanted points. The budget counts forms, so that a run does not depend on the machine."""
        deadline = time.monotonic() + self.seconds
        self._errors, splits, found = {}, Splits(self.formula, self.sample), None
        self._tried, spare, repaired = 0, 2 * (self.formula.size < _WHOLLY_REWRITTEN // 2), set[int]()
        for turn in count():
            for form in self.parents.keys() - self._errors.keys():
                self._errors[form] = self.sample.errors(self.as_run(form), is_absolute)
            forms = list(self.parents)
            errors = np.where(wanted, np.array([self._errors[form] for form in forms]), 0)
            if turn < _PATIENCE or turn % 4 == 0:
                found = self._joined(forms, errors, splits, wanted) or found
            if not found and turn % 4 == 0 and self._tried > budget // 8:
                found = self._joined(forms, errors / _LENIENCE, splits, wanted)
            spare -= bool(found)
            is_done = found and (spare < 0 or len(found) == 1 and self._errors[found[0][0]][wanted].max() < 10 * _FINE)
            if is_done or self._tried > budget or time.monotonic() > deadline:
                break
            best = self._by_merit(forms, errors)
            point = self._focus(errors, best[0], repaired, turn)
            if point is not None and (turn % 3 != 2 or self.formula.size > _WHOLLY_REWRITTEN):
                repaired.add(point)
                here = np.argsort(np.log(errors[:, point] + _GOAL).clip(max=0) + [f.size / 8 for f in forms])
                self._repair(point, [forms[i] for i in (*best[:3], *here[:2])], is_absolute, deadline)
            elif parent := next((forms[i] for i in best if forms[i] not in self._rewritten), None):
                self._rewritten.add(parent)
                self._tried += self._admit(parent, neighbours(tidied(parent), self.locations))
            else:
                break
        self.seconds = deadline - time.monotonic()
        return found or self._joined(forms, errors / _LENIENCE, splits, wanted)

    def _admit(self, parent: Term, forms: Iterable[Term]) -> int:
        before = len(self.parents)
        for form in forms:
            if form.size <= self._largest:
                self.parents.setdefault(form, parent)
                self.parents.setdefault(as_products(form), form)
        return len(self.parents) - before

    def _by_merit(self, forms: list[Term], errors: Array) -> Array:
        sizes = np.array([form.size for form in forms]) / (self.formula.size + 10)
        return np.argsort(np.log((errors > _GOAL).sum(axis=1) + 3) + 0.3 * sizes, kind="stable")

    def _focus(self, errors: Array, best: int, repaired: set[int], turn: int) -> int | None:
        """A point at which every form fails, or else the best one. In turn, a mild one and any."""
        is_unsolved = errors.min(axis=0) > _GOAL
        for failing in (is_unsolved, errors[best] > _GOAL) if turn % 4 != 3 else (errors[best] > _GOAL,):
            glaring = failing & (errors[best] > 1e-8)
            for chosen in (glaring, failing):
                if points := [i for i in np.flatnonzero(chosen) if i not in repaired and self.sample.is_plain[i]]:
                    points.sort(key=lambda i: extremity(self.sample.points[i]))
                    return int(points[int(len(points) * (turn * 0.618 % 1) ** 2)])
        return None

    def _repair(self, point: int, starts: list[Term], is_absolute: bool, deadline: float) -> None:
        allowed = self.sample.allowed(point, _GOAL / 10, is_absolute)
        repair = Repair(self.sample.points[point], self.sample.truths[point], allowed, self.as_run)
        for parent, children in islice(repair.steps([*self._seeds, *starts], self.locations), _REPAIR_STEPS):
            self.parents.setdefault(parent, repair.parents.get(parent, parent))
            self._admit(parent, children)
            if any(map(repair.is_mended, children)) or time.monotonic() > deadline:
                break
        self._tried += repair.tried + 10

    def _joined(self, forms: list[Term], errors: Array, splits: Splits, wanted: Array) -> Cases | None:
        passes = errors <= _GOAL
        if not passes.any(axis=0).all():
            return None
        merit = passes.sum(axis=1) - np.array([form.size for form in forms]) / 1e3
        order = np.argsort(-merit, kind="stable")
        best_somewhere = np.unique(order[passes[order].argmax(axis=0)])
        small = np.argsort([form.size for form in forms], kind="stable")[:_FINALISTS]
        completing = []
        for left in (~passes[i] for i in (*order[:2], *small[passes[small].sum(axis=1).argmax(keepdims=True)])):
            for _ in range(3):
                completing += list(best := np.argsort(merit / -1e4 - (passes & left).sum(axis=1), kind="stable")[:3])
                left = left & ~passes[best[0]]
        chosen = sorted(
            {*order[:_FINALISTS], *best_somewhere, *small, *completing},
            key=lambda i: (errors[i].max() > 10 * _FINE, cost([self.as_run(forms[i])]), forms[i].size, i),
        )
        runs = {self.as_run(forms[i]): forms[i] for i in chosen}
        cases = splits.joined([self.as_run(forms[i]) for i in chosen], passes[chosen], wanted)
        return cases and [(runs[form], condition) for form, condition in cases]

    def worst(self, wanted: Array, is_absolute: bool) -> int:
        """The point at which the best form is least accurate."""
        best = min(self._errors, key=lambda form: (self._errors[form] > _GOAL)[wanted[: len(self._errors[form])]].sum())
        return int(np.where(wanted, self.sample.errors(self.as_run(best), is_absolute), 0).argmax())

    def history(self, form: Term) -> list[Term]:
        """From the formula to this form."""
        return [form] if form is self.formula else [*self.history(self.parents[form]), form]
