"""Before any data: how likely a model is to find evidence against a true hypothesis, or in favour of a false one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import mpmath

from .. import workers
from ..errors import InputError
from ..evidence.engine import DERIVE_SECONDS
from ..evidence.model import Model, load_model
from ..evidence.predictive import require_sufficient
from ..evidence.sufficiency import Kind
from ..syntax.numbers import exact_number
from ..syntax.printer import numeral
from ..syntax.terms import Term, lift, make, variable
from .analyst import ANALYSIS_SECONDS
from .design import Design
from .digits import DEFAULT_DIGITS, checked_digits
from .evaluation import spelled_inputs
from .inputs import Domain, exact_value, model_inputs
from .settling import Numbers, certify
from .ties import holds

MOST_SIZE = 1_000_000


@dataclass(repr=False)
class Bias(Numbers):
    model: Model
    inputs: dict[str, Fraction | Term]
    delta: Term
    target: Fraction | None = None
    against: Any = None
    in_favour: Any = None
    n: int | None = None  # the least size of each sample that meets the target, if that was asked

    @property
    def hypothesis(self) -> str:
        return f"{self.model.interest} = {lift(self.inputs[self.model.interest])!r}"

    @property
    def sizes(self) -> list[str]:
        counts = [name for name, kind in self.model.data.items() if kind == "count"]
        return counts + [statistic.name for statistic in self.model.statistics if statistic.kind is Kind.SIZE]

    @property
    def seeks_size(self) -> bool:
        return self.inputs.keys().isdisjoint(self.sizes)

    @property
    def meets_target(self) -> bool:
        """The biases have guard digits, and a tie counts."""
        assert self.target is not None
        with mpmath.workdps(self.digits + 20):
            worst = max(self.against, self.in_favour) * self.target.denominator / self.target.numerator
            return bool(worst <= 1 + mpmath.mpf(10) ** -(self.digits + 5))

    def at_sizes(self, sizes: list[int]) -> list[Bias]:
        """The same biases, to a few digits, with each of these as the size of every sample."""
        blank = Bias(self.model, self.inputs, self.delta, digits=3)
        return _in_worker(_at_sizes, blank, sizes)  # type: ignore[no-any-return]

    def to_json(self) -> dict[str, Any]:
        return {
            "hypothesis": self.hypothesis,
            **{name: self.text(name) for name in ("against", "in_favour")},
            **({"n": self.n} if self.seeks_size else {}),
            **({} if self.target is None else {"target": numeral(self.target)}),
            "delta": repr(self.delta),
            "inputs": spelled_inputs(self.inputs),
            "digits": self.digits,
            "uncertified": self.uncertified,
            "notes": self.notes,
        }


def bias(
    model: str | Path | Model,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    delta: Any,
    target: Any = None,
    interest: str | None = None,
    digits: int = DEFAULT_DIGITS,
    **named: Any,
) -> Bias:
    """It takes the values of `evaluate`, less the data. With a target and no size, it finds the least size."""
    model, given = load_model(model), {**(values or {}), **named}
    (model := model if interest is None else model.with_interest(interest)).require_interest()
    if not model.sufficient:
        raise InputError(
            f"The bias needs the laws of the statistics, but the model {model.name} has no [sufficient] table."
        )
    result = Bias(
        model,
        {},
        lift(exact_value(delta)),
        None if target is None else exact_number(target),
        digits=checked_digits(digits),
    )
    if not holds(make(">", result.delta, 0)):
        raise InputError("The distance delta must be above 0.")
    if result.target is not None and not 0 < result.target < 1:
        raise InputError("The target is a probability, between 0 and 1.")
    data = {*model.data, *(statistic.name for statistic in model.statistics)} - set(result.sizes)
    for name in sorted(data & given.keys()):
        raise InputError(f"The bias is judged before the data are seen, so it takes no {name}.")
    if given.keys().isdisjoint(result.sizes) and target is None:
        raise InputError(f"Give the size, {' and '.join(result.sizes)}, or a target for which to find it.")
    result.inputs = model_inputs(
        model, given, data.union(result.sizes if given.keys().isdisjoint(result.sizes) else ())
    )
    return _in_worker(_judged, result)  # type: ignore[no-any-return]


def _in_worker(work: Any, *arguments: Any) -> Any:
    try:
        return workers.shared.call(DERIVE_SECONDS + ANALYSIS_SECONDS, work, *arguments)
    except workers.Died as died:
        raise InputError(f"The bias could not be found: {died}.") from None


def _design(result: Bias) -> Design:
    model = result.model
    require_sufficient(model)
    numbers = {name: lift(value) for name, value in result.inputs.items() if name not in result.sizes}
    if len(model.priors) > 1 or model.formula is not None:
        raise InputError("The bias needs a model with one parameter.")
    inside = model.notation.expand(model.priors[model.interest].inside(variable(model.interest)))
    Domain([inside]).require(result.inputs)
    return Design(model, numbers, result.sizes, result.delta)


def _at(design: Design, size: Term, result: Bias) -> Bias:
    for name in ("against", "in_favour"):
        certify(result, name, partial(getattr(design, name), size))
    return result


def _at_sizes(blank: Bias, sizes: list[int]) -> list[Bias]:
    design = _design(blank)
    return [_at(design, lift(n), replace(blank, uncertified={}, errors={})) for n in sizes]


def _judged(result: Bias) -> Bias:
    design = _design(result)
    if not result.seeks_size:
        return _at(design, lift(result.inputs[result.sizes[0]]), result)
    assert result.target is not None
    for n in design.candidates(float(result.target), MOST_SIZE):
        trial = _at(design, lift(n), replace(result, uncertified={}, errors={}, n=n, digits=max(result.digits, 30)))
        if not trial.is_complete:
            result.uncertified["n"] = f"the biases at the size {n} were not found"
            return result
        if trial.meets_target:
            return replace(trial, digits=result.digits)
    result.uncertified["n"] = f"no size up to {MOST_SIZE:,} meets the target"
    return result
