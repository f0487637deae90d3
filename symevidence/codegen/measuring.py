"""What a form gives in float64 at many points at once, against the truth there."""

import math
import operator
import sys
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from ..codecheck.grading import Grader
from ..codecheck.inputs import Arguments
from ..syntax.terms import COMPARE, Term, branches
from .forms import NATIVE
from .helpers import helper_named, template

Array = Any
_HUGE, _TINY = sys.float_info.max, sys.float_info.min
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in "exp log sqrt expm1 log1p sin cos tan sinh cosh tanh floor hypot".split()},
    **{name: getattr(np, f"arc{name[1:]}") for name in "asin acos atan asinh atanh".split()},
    **{"gamma": special.gamma, "loggamma": special.gammaln, "erf": special.erf, "erfc": special.erfc},
    **{"Abs": np.abs, "neg": np.negative, "div": np.divide, "pow": np.power, "not": np.logical_not, **COMPARE},
}
_FOLDED: dict[str, Callable[..., Array]] = {
    **{"add": np.add, "mul": np.multiply, "Max": np.maximum, "Min": np.minimum},
    **{"and": operator.and_, "or": operator.or_},
}
OVERFLOWING = ("exp", "expm1", "pow", "cosh", "gamma", "log")  # Python code can be made to give infinity, as C does


class Floats:
    """Values as C computes them, each with the points at which Python would raise instead."""

    def __init__(self, inputs: dict[str, Array], unguarded: str = "") -> None:
        self._inputs, self._unguarded, self._known = inputs, unguarded, dict[Term, tuple[Array, Array]]()

    def of(self, term: Term) -> tuple[Array, Array]:
        if term not in self._known:
            self._known[term] = self._computed(term)
        return self._known[term]

    def _computed(self, term: Term) -> tuple[Array, Array]:
        if not term.args:
            number = float(term.number) if abs(term.number) < _HUGE else math.nan
            constant = {"number": np.float64(number), "pi": np.float64(math.pi), "True": np.True_}
            return constant[term.op] if term.op in constant else self._inputs[term.name], np.False_
        if term.op == "Piecewise":
            return self._chosen(term)
        values, raised = zip(*map(self.of, term.args), strict=True)
        raises = reduce(operator.or_, raised)
        if term.op == "call" and (helper := helper_named(term.name)).body:
            inputs = dict(zip(helper.parameters.split(), np.broadcast_arrays(*values), strict=True))
            value, inner = Floats(inputs, self._unguarded).of(template(helper.body))
            return value, raises | inner
        value = reduce(_FOLDED[term.op], values) if term.op in _FOLDED else _FUNCTIONS[term.name or term.op](*values)
        if term.op == "div":
            return value, raises | (values[1] == 0)
        if term.op in OVERFLOWING and term.op != self._unguarded:
            return value, raises | np.isnan(value) | np.isinf(value) & (values[0] == 0) & (term.op == "pow")
        if term.op in NATIVE - {"Abs", "Max", "Min"} or term.op == "pow":
            return value, raises | np.isnan(value) | np.isinf(value) & np.isfinite(values[0])
        return value, raises

    def _chosen(self, term: Term) -> tuple[Array, Array]:
        """A case that no point takes is not computed, so a helper may call itself."""
        value: Array = np.nan
        raises: Array = np.False_
        is_open: Array = np.True_
        for form, condition in branches(term):
            holds, fails = self.of(condition)
            if (is_taken := is_open & holds).any():
                inputs = {name: np.where(is_taken, xs, np.nan) for name, xs in self._inputs.items()}
                found, raised = (Floats(inputs, self._unguarded) if "call" in form.ops else self).of(form)
                value, raises = np.where(is_taken, found, value), raises | is_taken & raised
            raises, is_open = raises | is_open & fails, is_open & ~holds
        return value, raises


class Sample:
    def __init__(self, grader: Grader, names: list[str]) -> None:
        self.grader, self.names = grader, names
        self._rows: list[tuple[Arguments, float, float]] = []

    def extend(self, points: Iterable[Arguments]) -> None:
        for point in points:
            if (truth := self.grader.truth(point)) is not None and truth.is_finite():
                self._rows.append((point, float(truth), self.grader.allowance(point, truth)))
        self.points = [row[0] for row in self._rows]
        self.truths, self.allowances = (np.array([row[i] for row in self._rows], dtype=float) for i in (1, 2))
        self.columns = {name: np.array([point[name] for point in self.points], dtype=float) for name in self.names}
        self._floats, self.is_plain = Floats(self.columns), np.isfinite(self.truths) & np.isfinite(self.allowances)

    def within(self, reach: int) -> Array:
        """Which points have every input within so many decades of 1."""
        sizes = np.abs(np.array(list(self.columns.values())))
        return ((sizes == 0) | (sizes <= 10.0**reach) & (sizes >= 10.0**-reach)).all(axis=0)

    def overflowing(self, term: Term, reach: int, is_absolute: bool) -> list[str]:
        """The functions that are infinite on the way to a finite value."""
        counted = {op: self.within(reach) & (np.isfinite(self.truths) | (op == "log")) for op in OVERFLOWING}
        return [op for op in OVERFLOWING if np.isinf(self.errors(term, is_absolute, op)[counted[op]]).any()]

    def allowed(self, point: int, tolerance: float, is_absolute: bool) -> float:
        """As an absolute error."""
        size = abs(self.truths[point])
        scale = max(size, 1) if is_absolute or not size else max(size, _TINY / tolerance)
        return float(tolerance * scale + self.allowances[point] * (scale if self.grader.log else size) / 20)

    def values(self, term: Term) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            return self._floats.of(term)

    def errors(self, term: Term, is_absolute: bool, unguarded: str = "") -> Array:
        """At each point, as `check` measures them, less half of what the conditioning allows."""
        with np.errstate(all="ignore"):
            value, raises = (Floats(self.columns, unguarded) if unguarded else self._floats).of(term)
            size = np.abs(self.truths)
            scale = np.maximum(size, 1) if is_absolute else np.where(size == 0, 1, np.maximum(size, _TINY))
            errors = np.where(raises | ~np.isfinite(value), np.inf, np.abs(value - self.truths) / scale)
            allowed = self.allowances if self.grader.log or not is_absolute else self.allowances * size / scale
            errors = np.where(np.isfinite(errors), np.fmax(errors - allowed / 2, 0), np.inf)
            errors = np.where((size < _TINY) & (np.abs(value) < _TINY) & ~raises, 0, errors)
            return np.where(np.isinf(size), np.where((value == self.truths) & ~raises, 0, np.inf), errors)
