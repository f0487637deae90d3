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
from ..syntax.terms import COMPARE, Term
from .helpers import HELPERS, template

Array = Any
_HUGE, _TINY = sys.float_info.max, sys.float_info.min
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in "exp log sqrt expm1 log1p sin cos tan sinh cosh tanh floor hypot".split()},
    **{name: getattr(np, f"arc{name[1:]}") for name in "asin acos atan asinh atanh".split()},
    **{"gamma": special.gamma, "loggamma": special.gammaln, "erf": special.erf, "erfc": special.erfc},
    **{"Abs": np.abs, "neg": np.negative, "div": np.divide, "pow": np.power, "not": np.logical_not, **COMPARE},
}
_FOLDED: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "mul": np.multiply,
    "Max": np.maximum,
    "Min": np.minimum,
    "and": operator.and_,
}
_FOLDED["or"] = operator.or_
_RAISING = frozenset("exp expm1 log log1p sqrt pow sinh cosh gamma loggamma atanh sin cos tan floor".split())


class Floats:
    """Values as C computes them, each with the points at which Python would raise instead."""

    def __init__(self, inputs: dict[str, Array]) -> None:
        self._inputs, self._known = inputs, dict[Term, tuple[Array, Array]]()

    def of(self, term: Term) -> tuple[Array, Array]:
        if term not in self._known:
            self._known[term] = self._computed(term)
        return self._known[term]

    def _computed(self, term: Term) -> tuple[Array, Array]:
        if not term.args:
            number = float(term.number) if abs(term.number) < _HUGE else math.nan
            constant = {"number": np.float64(number), "pi": np.float64(math.pi), "True": np.True_}
            return constant[term.op] if term.op in constant else self._inputs[term.name], np.False_
        values, raised = zip(*map(self.of, term.args), strict=True)
        if term.op == "Piecewise":
            value: Array = np.nan
            raises: Array = np.True_
            for i in reversed(range(0, len(values), 2)):
                value, raises = np.where(values[i + 1], values[i], value), np.where(values[i + 1], raised[i], raises)
            return value, raises
        raises = reduce(operator.or_, raised)
        if term.op == "call" and (helper := HELPERS[term.name]).body:
            value, inner = Floats(dict(zip(helper.parameters.split(), values, strict=True))).of(template(helper.body))
            return value, raises | inner
        value = reduce(_FOLDED[term.op], values) if term.op in _FOLDED else _FUNCTIONS[term.name or term.op](*values)
        if term.op == "div":
            return value, raises | (values[1] == 0)
        return value, raises | ~np.isfinite(value) if term.op in _RAISING else raises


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
        self._floats = Floats(self.columns)

    def values(self, term: Term) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            return self._floats.of(term)

    def errors(self, term: Term, is_absolute: bool) -> Array:
        """At each point, as `check` measures them, less half of what the conditioning allows."""
        with np.errstate(all="ignore"):
            value, raises = self._floats.of(term)
            size = np.abs(self.truths)
            scale = np.maximum(size, 1) if is_absolute else np.where(size == 0, 1, np.maximum(size, _TINY))
            errors = np.where(raises | ~np.isfinite(value), np.inf, np.abs(value - self.truths) / scale)
            allowed = self.allowances if self.grader.log or not is_absolute else self.allowances * size / scale
            errors = np.where(np.isfinite(errors), np.fmax(errors - allowed / 2, 0), np.inf)
            errors = np.where((size < _TINY) & (np.abs(value) < _TINY) & ~raises, 0, errors)
            return np.where(np.isinf(size), np.where(value == self.truths, 0, np.inf), errors)
