"""Which parts of a form lose the digits at one point: how much of each part's rounding error reaches the result."""

import math
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from flint import arb, ctx

from ..kernel import balls
from ..syntax.terms import Term, branches, make, subterms, variable
from .helpers import helper_named, meaning, template

_ROUNDING = 2.0**-53


class _Step(NamedTuple):
    value: Any
    error: Any  # that this step adds
    slopes: list[Any]  # in each argument
    overflows: bool = False


@cache
def _operation(op: str, name: str, arity: int) -> Term:
    return meaning(make(op, *(variable(str(place)) for place in range(arity)), name=name))


class Rounding:
    """To first order, from the exact value of each part. It raises Unsure or NoValue where a part has none."""

    def __init__(self, point: Mapping[str, Any]) -> None:
        self._point, self._steps = point, dict[Term, _Step]()

    def value(self, term: Term) -> Any:
        return self._step(term).value

    def _step(self, term: Term) -> _Step:
        if term not in self._steps:
            self._steps[term] = self._taken(term)
        return self._steps[term]

    def _chosen(self, term: Term) -> Term:
        for value, condition in branches(term) if term.op == "Piecewise" else ():
            if balls.truth(condition, self._point):
                return self._chosen(value)
        if term.op == "Piecewise":
            raise balls.NoValue
        return term

    def _taken(self, term: Term) -> _Step:
        if term.op == "variable":
            return _Step(self._point[term.name], 0, [])
        if not term.args or term.op == "Piecewise":
            return _Step(value := arb(balls.value(term, self._point)).mid(), abs(value) * _ROUNDING, [])
        values = [self.value(arg) for arg in term.args]
        if term.op == "call" and (helper := helper_named(term.name)).body:
            inner = Rounding(dict(zip(names := helper.parameters.split(), values, strict=True)))
            reach = inner._reach(body := inner._chosen(template(helper.body)))
            error = sum(abs(slope) * inner._step(part).error for part, slope in reach.items())
            overflows = any(inner._step(part).overflows for part in reach)
            return _Step(inner.value(body), error, [reach.get(variable(name), 0) for name in names], overflows)
        value, slopes = _with_slopes(term, values)
        is_exact = term.op in ("neg", "Abs") or term.op in ("add", "mul", "div", "pow") and value == float(value)
        error = abs(value) * (1 if abs(value) < sys.float_info.min else 0 if is_exact else _ROUNDING)
        if term.op == "add":
            error += sum(abs(sum(values[:count])) for count in range(2, len(values))) * _ROUNDING
        return _Step(value, error, slopes, abs(value) > sys.float_info.max)

    def _reach(self, form: Term) -> dict[Term, Any]:
        """The slope of the form in each of its parts."""
        reach = {form: arb(1)}
        for part in sorted(subterms(form), key=lambda part: -part.size):
            for arg, slope in zip(part.args, self._step(part).slopes, strict=False) if part in reach else ():
                reach[arg] = reach.get(arg, 0) + reach[part] * slope
        return reach

    def culprits(self, form: Term, allowed: Any) -> dict[Term, float]:
        """The parts that alone cause more than this error, each with the bits by which it does."""
        found = {}
        for part, slope in self._reach(form).items():
            excess = abs(slope * self._step(part).error / allowed).mid()
            if excess > 1 or self._step(part).overflows:
                found[part] = min(float(excess.log()) / math.log(2), 200) if excess > 1 else 0
        return found


def _with_slopes(term: Term, values: list[Any]) -> tuple[Any, list[Any]]:
    if term.op == "add":
        return arb(sum(values)).mid(), [1] * len(values)
    if term.op == "mul":
        return arb(math.prod(values)).mid(), [math.prod(values[:i] + values[i + 1 :]) for i in range(len(values))]
    operation, point = _operation(term.op, term.name, len(values)), {str(i): x for i, x in enumerate(values)}
    value, slopes = arb(balls.value(operation, point)).mid(), []
    for (name, x), arg in zip(point.items(), term.args, strict=True):
        step = -x * arb(2) ** -(ctx.prec // 2)
        moved = balls.value(operation, point | {name: (x + step).mid()}) if x and arg.op != "number" else None
        slopes.append(0 if moved is None else ((moved - value) / step).mid())
    return value, slopes
