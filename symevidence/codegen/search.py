"""The search for an accurate form. As in Herbie, it rewrites the forms that measure best, and joins them by regime."""

import time

import numpy as np

from ..syntax.terms import Term, make
from .cancelling import cancelled
from .forms import cost, logarithm, polished, tidied, with_logarithms_apart
from .measuring import Array, Sample
from .moves import gathered, neighbours, sweeps
from .regimes import Cases, Splits

_GOAL, _FINE = 2e-12, 1e-14  # the goal leaves room below the tolerance, for the points between the sample's
_FINALISTS, _LARGEST_GROWTH = 30, 60


class FormSearch:
    def __init__(self, formula: Term, sample: Sample, counts: frozenset[str], locations: tuple[str, ...]) -> None:
        self.formula, self.sample, self.counts, self.locations = formula, sample, counts, locations
        self.parents: dict[Term, Term] = {}  # each form, with the one that it was rewritten from
        self._errors: dict[Term, Array] = {}
        self._rewritten: set[Term] = set()
        self._runs = {formula: formula}
        plain = tidied(formula)
        apart = cancelled(with_logarithms_apart(plain))[0] if "log" in plain.ops else plain
        for form in (formula, plain, apart, tidied(make("exp", cancelled(logarithm(plain))[0]))):
            self.parents.setdefault(form, formula)
        for form, parent in sweeps(apart, locations):
            self.parents.setdefault(form, parent)
        for parent in list(self.parents)[1:]:
            for form in gathered(parent, locations):
                self.parents.setdefault(form, parent)
        self._largest = 5 * formula.size + _LARGEST_GROWTH * 3

    def as_run(self, form: Term) -> Term:
        return self._runs.get(form) or polished(form, self.counts)

    def run(self, wanted: Array, is_absolute: bool, budget: int, deadline: float) -> Cases | None:
        """Accurate at the wanted points. The budget counts forms, so that a run does not depend on the machine."""
        self._errors, splits, found = {}, Splits(self.formula, self.sample), None
        limit, turn, spare = len(self.parents) + budget, 0, 2
        while True:
            for form in self.parents.keys() - self._errors.keys():
                self._errors[form] = self.sample.errors(self.as_run(form), is_absolute)
            forms = list(self.parents)
            errors = np.where(wanted, np.array([self._errors[form] for form in forms]), 0)
            bits = np.log2(1 + np.minimum(errors, 1e3) / _FINE, dtype=np.float32)
            found = self._joined(forms, errors, bits, splits, wanted) or found
            spare -= bool(found)
            is_done = found and (spare < 0 or len(found) == 1 and self._errors[found[0][0]][wanted].max() < 10 * _FINE)
            if is_done or len(forms) > limit or time.monotonic() > deadline:
                return found
            if (parent := self._next(forms, errors, bits, turn := turn + 1)) is None:
                return found
            self._rewritten.add(parent)
            for form in neighbours(tidied(parent), self.locations):
                if form.size <= self._largest:
                    self.parents.setdefault(form, parent)
                if time.monotonic() > deadline:
                    break

    def _next(self, forms: list[Term], errors: Array, bits: Array, turn: int) -> Term | None:
        """In turn, the best over all points, and the best where all are wrong or where the best is."""
        sizes = np.array([form.size for form in forms]) / (self.formula.size + 10)
        scores = bits.mean(axis=1) + 0.1 * sizes
        if turn % 2 == 0:
            unsolved = errors.min(axis=0) > _GOAL
            focus = unsolved if unsolved.any() and turn % 4 else errors[scores.argmin()] > _GOAL
            scores = bits[:, focus].mean(axis=1) + 0.1 * scores + 0.5 * sizes if focus.any() else scores
        return next((forms[i] for i in np.argsort(scores, kind="stable") if forms[i] not in self._rewritten), None)

    def _joined(self, forms: list[Term], errors: Array, bits: Array, splits: Splits, wanted: Array) -> Cases | None:
        passes = errors <= _GOAL
        if not passes.any(axis=0).all():
            return None
        merit = passes.sum(axis=1) - np.array([form.size for form in forms]) / 1e3
        order = np.argsort(-merit, kind="stable")
        best_somewhere = np.unique(order[passes[order].argmax(axis=0)])
        small = np.argsort([form.size for form in forms], kind="stable")[:_FINALISTS]
        chosen = sorted(
            {*order[:_FINALISTS], *best_somewhere, *small},
            key=lambda i: (errors[i].max() > 10 * _FINE, cost([self.as_run(forms[i])]), forms[i].size, i),
        )
        runs = {self.as_run(forms[i]): forms[i] for i in chosen}
        cases = splits.joined([self.as_run(forms[i]) for i in chosen], passes[chosen], wanted)
        return cases and [(runs[form], condition) for form, condition in cases]

    def worst(self, wanted: Array) -> int:
        """The point at which the best form is least accurate."""
        best = min(self._errors.values(), key=lambda errors: (errors[wanted] > _GOAL).sum())
        return int(np.where(wanted, best, 0).argmax())

    def history(self, form: Term) -> list[Term]:
        """From the formula to this form."""
        return [form] if form is self.formula else [*self.history(self.parents[form]), form]
