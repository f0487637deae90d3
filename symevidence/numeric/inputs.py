"""Exact values for a formula's or a model's names, and the hypotheses that they must meet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..errors import InputError, suggestion
from ..evidence.model import Model
from ..kernel import balls
from ..syntax.numbers import exact_number
from ..syntax.terms import COMPARE, Term, conjuncts, lift

Exact = int | Fraction | float  # a float stands for its exact binary value


def named_values(values: Mapping[str, Any], wanted: Sequence[str], owner: str) -> dict[str, Fraction]:
    """Exact values for just the wanted names."""
    for name in sorted(values.keys() - set(wanted)):
        raise InputError(f"{owner} has no name '{name}'.{suggestion(name, wanted)} Its names are {', '.join(wanted)}.")
    if missing := [name for name in wanted if name not in values]:
        raise InputError(f"{owner} needs a value for {', '.join(missing)}.")
    found = {}
    for name in wanted:
        try:
            found[name] = exact_number(values[name])
        except InputError as error:
            raise InputError(f"The value of {name}: {error}") from None
    return found


def exact_point(point: Mapping[str, Exact]) -> dict[str, Any]:
    return {name: fmpq(*value.as_integer_ratio()) for name, value in point.items()}


class Domain:
    """Hypotheses, tested exactly. Most compare a name with a number, which needs no ball arithmetic."""

    def __init__(self, given: Iterable[Term]) -> None:
        self.given = [part for hypothesis in given for part in conjuncts(hypothesis)]
        self._tests = [(hypothesis, self._test(hypothesis)) for hypothesis in self.given]

    @staticmethod
    def _test(hypothesis: Term) -> Callable[[Mapping[str, Exact]], bool]:
        def slowly(point: Mapping[str, Exact]) -> bool:
            try:
                return balls.settled(hypothesis, exact_point({name: point[name] for name in hypothesis.free})) is True
            except balls.Unsure:
                return False

        match hypothesis.op, hypothesis.args:
            case "integer", [x] if x.op == "variable":
                return lambda point: point[x.name] % 1 == 0
            case op, [x, bound] if op in COMPARE and x.op == "variable" and bound.is_integer_literal:
                compare, number = COMPARE[op], int(bound.number)
                return lambda point: compare(point[x.name], number)
        return slowly

    def violated(self, point: Mapping[str, Exact]) -> Term | None:
        for hypothesis, test in self._tests:
            if not test(point):
                return hypothesis
        return None

    def require(self, point: Mapping[str, Exact], complaint: str = "is outside the domain, which needs") -> None:
        if (hypothesis := self.violated(point)) is not None:
            values = ", ".join(f"{name} = {lift(Fraction(point[name]))!r}" for name in sorted(hypothesis.free))
            raise InputError(f"{values} {complaint} {hypothesis!r}.")


def model_inputs(model: Model, values: Mapping[str, Any]) -> dict[str, Fraction]:
    """With the defaults filled in. Data that cannot occur are refused."""
    owner, defaults = f"The model {model.name}", {k: v for k, v in model.defaults.items() if k not in values}
    point = named_values(values, [name for name in model.inputs if name not in defaults], owner)
    for name, default in defaults.items():
        try:
            if not isinstance(number := balls.value(default, exact_point(point)), fmpq):
                raise balls.Unsure
        except (balls.Unsure, balls.NoValue):
            raise InputError(f"The default of {name}, {default!r}, is not a fraction here. Give its value.") from None
        point[name] = balls.fraction(number)
    Domain(h for h in map(model.notation.expand, model.given) if h.free <= point.keys()).require(point)
    Domain(h for h in model.possible_data if h.free <= point.keys()).require(
        point, "cannot come from any data, which need"
    )
    return {name: point[name] for name in model.inputs}
