"""The values of a term at many points at once. Whatever would leave the range of a float is carried as a logarithm."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple, Protocol

import numpy as np
from flint import arb

from ..functions import FUNCTIONS
from ..kernel import balls
from ..kernel.balls import NoValue, Unsure
from ..kernel.calculus import spelled_out
from ..syntax.sequences import is_element, sequences_in, stem_of
from ..syntax.terms import COMPARE, Term, branches, infinite, variable

Array = Any  # a NumPy array or scalar; NaN where the term has no value
_BLOCK = 1 << 15  # numbers in one array, so that it stays in the processor's cache


class Logged(NamedTuple):
    sign: Array
    log: Array  # of the size

    @property
    def value(self) -> Array:
        return self.sign * np.exp(self.log)


class Rows(NamedTuple):
    """The distinct rows of some columns of data, and how often each occurs."""

    columns: Mapping[str, Array]
    counts: Array


class Setting(Protocol):
    """What the points have in common."""

    tables: Mapping[frozenset[str], Rows]

    def constant(self, term: Term) -> tuple[float, Logged]: ...
    def integral(self, term: Term, point: Mapping[str, Array]) -> Array: ...


class _Library:
    """NumPy, and then scipy.special, which is slower to import."""

    def __getattr__(self, name: str) -> Any:
        return getattr(np if hasattr(np, name) else import_module("scipy.special"), name)


_LIBRARY = _Library()
_ARITHMETIC: dict[str, Callable[..., Array]] = {
    "add": lambda *terms: reduce(np.add, terms),
    "mul": lambda *factors: reduce(np.multiply, factors),
    "neg": np.negative,
    "div": np.divide,
    "pow": lambda x, y: x**y,
}


def _called(how: str | Callable[..., Array], *args: Array) -> Array:
    if not isinstance(how, str):
        return how(_LIBRARY, *args)
    function = getattr(_LIBRARY, how)
    return reduce(function, args) if args[2:] else function(*args)


def _logged(value: Array) -> Logged:
    return Logged(1.0, np.log(value)) if np.min(value) >= 0 else Logged(np.copysign(1.0, value), np.log(abs(value)))


def _summed(parts: list[Logged]) -> Logged:
    top = reduce(np.maximum, (part.log for part in parts))
    top = np.where(np.isfinite(top), top, 0.0)
    sign, log = _logged(sum(part.sign * np.exp(part.log - top) for part in parts))
    return Logged(sign, log + top)


class Arrays:
    """A point gives an array for each name. The arrays need only broadcast against each other."""

    def __init__(self, setting: Setting, point: Mapping[str, Array]) -> None:
        self._setting, self._point = setting, point
        self._plains: dict[Term, Array | None] = {variable(name): array for name, array in point.items()}
        self._logs: dict[Term, Logged] = {}

    def logarithm(self, term: Term) -> Array:
        """NaN where the term is negative."""
        with np.errstate(all="ignore"):
            sign, log = self._log(term)
            return np.where((sign > 0) | (log == -np.inf), log, np.nan) + np.zeros(self._shape)

    def value(self, term: Term) -> Array:
        with np.errstate(all="ignore"):
            return self._saturated(term) + np.zeros(self._shape)

    def over_rows(self, term: Term, rows: Rows) -> Array:
        """The values of a term whose only variable is the index of the data."""
        return _AtRows(self, min(term.free), rows.columns).value(term)

    @property
    def _shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*map(np.shape, self._point.values()))

    def _is_constant(self, term: Term) -> bool:
        return term.free.isdisjoint(self._point) and term.ops.isdisjoint(("Integral", "call"))

    def _saturated(self, term: Term) -> Array:
        """What is too large or too small becomes infinite or zero."""
        return self._log(term).value if (plain := self._plain(term)) is None else plain

    def _plain(self, term: Term) -> Array | None:
        """None if it, or a part of it, overflows or underflows at some point."""
        if term not in self._plains:
            self._plains[term] = self._computed(term)
        return self._plains[term]

    def _computed(self, term: Term) -> Array | None:
        if self._is_constant(term):
            value, (_, log) = self._setting.constant(term)
            return np.float64(value) if not 700 < abs(log) < math.inf else None
        if term.op == "log":
            return self._positive_log(term.args[0])
        how = FUNCTIONS[term.op].floats if term.op in FUNCTIONS else ""
        if how or term.op in _ARITHMETIC:
            if any(self._plain(arg) is None for arg in term.args):
                return None
            args = [self._plains[arg] for arg in term.args]
            with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
                return _called(how, *args) if how else _ARITHMETIC[term.op](*args)
            return None
        logged = self._log(term)
        with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            return logged.value
        return None

    def _positive_log(self, term: Term) -> Array:
        sign, log = self._log(term)
        return log if np.min(sign) > 0 else np.where(sign > 0, log, np.nan)

    def _log(self, term: Term) -> Logged:
        if term not in self._logs:
            self._logs[term] = self._setting.constant(term)[1] if self._is_constant(term) else self._by_parts(term)
        return self._logs[term]

    def _by_parts(self, term: Term) -> Logged:
        op, args = term.op, term.args
        match op:
            case "mul":
                signs, logs = zip(*map(self._log, args), strict=True)
                return Logged(reduce(np.multiply, signs), reduce(np.add, logs))
            case "div":
                top, bottom = map(self._log, args)
                return Logged(top.sign * bottom.sign, top.log - bottom.log)
            case "neg" | "Abs":
                sign, log = self._log(args[0])
                return Logged(-sign if op == "neg" else 1.0, log)
            case "pow":
                return self._power(*args)
            case "exp":
                return Logged(1.0, self._saturated(args[0]))
            case "Piecewise":
                return self._chosen(term)
            case "Integral":
                return Logged(1.0, self._setting.integral(term, self._point))
            case "Product":
                return Logged(1.0, sum(self._blocks(term)))
        function = FUNCTIONS.get(op)
        if function and function.log_floats:
            return Logged(1.0, _called(function.log_floats, *map(self._saturated, args)))
        is_direct = op in ("add", "log", "variable", "call") or function and function.floats
        if is_direct and op != "sqrt" and (plain := self._plain(term)) is not None:
            return _logged(plain)
        if op == "add":
            return _summed(list(map(self._log, args)))
        plainer = spelled_out(term)
        if not function or not function.floats or op == "sqrt":
            return self._one_by_one(term) if plainer is None else self._log(plainer)
        direct = _logged(_called(function.floats, *map(self._saturated, args)))
        if plainer is None:
            return direct
        # The definition may cancel, so it serves only at the points where the function itself is out of range.
        return Logged(
            *(np.where(abs(direct.log) < 700, *pair) for pair in zip(direct, self._log(plainer), strict=True))
        )

    def _power(self, base: Term, exponent: Term) -> Logged:
        (sign, log), power = self._log(base), self._saturated(exponent)
        size = power * log if np.all(power) else np.where(power == 0, 0.0, power * log)
        if np.min(sign) > 0:
            return Logged(1.0, size)
        return Logged(sign**power, np.where(np.isnan(sign**power), np.nan, size))

    def _chosen(self, piecewise: Term) -> Logged:
        sign, log, open_ = np.ones(self._shape), np.full(self._shape, np.nan), np.ones(self._shape, bool)
        for branch, condition in branches(piecewise):
            here = open_ & self._truth(condition)
            if not here.any():
                continue
            if "Integral" in branch.ops:  # too costly to take where it is not needed
                point = {name: np.broadcast_to(array, self._shape)[here] for name, array in self._point.items()}
                sign[here], log[here] = Arrays(self._setting, point)._log(branch)
            else:
                found = self._log(branch)
                sign, log = np.where(here, found.sign, sign), np.where(here, found.log, log)
            open_ = open_ & ~here
        return Logged(sign, log)

    def _truth(self, statement: Term) -> Array:
        op, args = statement.op, statement.args
        if op in ("and", "or"):
            return reduce(np.logical_and if op == "and" else np.logical_or, map(self._truth, args))
        if op in ("not", "True", "False"):
            return ~self._truth(args[0]) if args else np.bool_(op == "True")
        if op == "integer":
            return self._saturated(args[0]) % 1 == 0
        if op not in COMPARE:
            raise Unsure(f"the condition {statement!r} cannot be tested in floating point")
        if any(map(infinite, args)):
            return np.bool_(COMPARE[op](*map(infinite, args)))
        sign, log = self._log(args[0] - args[1])
        return COMPARE[op](np.where(log > -np.inf, sign, 0), 0)

    def _blocks(self, product: Term) -> Iterator[Array]:
        """The logarithms of a product over data, for some rows at a time."""
        rows, shape = self._setting.tables[frozenset(sequences_in(product))], self._shape
        step = max(1, _BLOCK // max(1, math.prod(shape)))
        for start in range(0, len(rows.counts), step):
            block = {
                stem: cells[start : start + step].reshape(-1, *[1] * len(shape)) for stem, cells in rows.columns.items()
            }
            logs = _AtRows(self, product.name, block)._positive_log(product.args[0])
            counts = rows.counts[start : start + step]
            yield np.einsum("i,i...", counts, np.broadcast_to(logs, (len(counts), *shape)))

    def _one_by_one(self, term: Term) -> Logged:
        """By Arb, for a function that has no call on arrays."""
        if term.op not in FUNCTIONS:
            raise Unsure(f"{term!r} cannot be evaluated in floating point")
        names = FUNCTIONS[term.op].parameters
        call = term.with_args(map(variable, names))

        def at(*values: float) -> float:
            with suppress(NoValue, Unsure):
                return float(balls.value(call, dict(zip(names, map(arb, values), strict=True))))
            return math.nan

        return _logged(np.vectorize(at, otypes=[float])(*map(self._saturated, term.args)))


class _AtRows(Arrays):
    """With a further axis in front, along some rows of data. What does not depend on them is found once."""

    def __init__(self, outer: Arrays, index: str, cells: Mapping[str, Array]) -> None:
        super().__init__(outer._setting, {**outer._point, index: next(iter(cells.values()))})
        self._outer, self._index, self._cells = outer, index, cells

    def _computed(self, term: Term) -> Array | None:
        if self._index not in term.free:
            return self._outer._plain(term)
        return self._cells[stem_of(term)] if is_element(term) else super()._computed(term)

    def _log(self, term: Term) -> Logged:
        return super()._log(term) if self._index in term.free else self._outer._log(term)
