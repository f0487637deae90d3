"""Before any data: how likely a model is to find evidence against a true hypothesis, or in favour of a false one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mpmath

from .. import workers
from ..enclosure.constants import OutOfReach
from ..errors import InputError
from ..evidence.loading import load_model
from ..evidence.model import Model
from ..evidence.predictive import of_statistics, require_sufficient, symbol_for
from ..evidence.sufficiency import Kind
from ..syntax.numbers import exact_number
from ..syntax.printer import numeral
from ..syntax.substitution import substitute
from ..syntax.terms import Term, lift, make
from .cases import Case
from .counts import last_where
from .design import Design
from .digits import DEFAULT_DIGITS, checked_digits
from .evaluation import spelled_inputs
from .inputs import exact_value, model_inputs
from .setting import ANALYSIS_SECONDS, Setting
from .settling import ESTIMATED, Numbers, certify, estimate
from .ties import holds

if TYPE_CHECKING:
    from .averaging import Averaged

MOST_SIZE = 1_000_000
_FAILURE = "The bias could not be found"


@dataclass(repr=False)
class Bias(Numbers):
    model: Model
    inputs: dict[str, Fraction | Term]
    delta: Term
    target: Fraction | None = None
    against: Any = None
    in_favour: Any = None
    n: int | None = None  # the size of each sample that meets the target, if that was asked

    @property
    def hypothesis(self) -> str:
        return f"{self.model.interest} = {lift(self.inputs[self.model.interest])!r}"

    @property
    def sizes(self) -> list[str]:
        counts = [name for name, kind in self.model.data.items() if kind == "count"]
        return counts + [statistic.name for statistic in self.model.statistics if statistic.kind is Kind.SIZE]

    @property
    def seeks_size(self) -> bool:
        return bool(self.sizes) and self.inputs.keys().isdisjoint(self.sizes)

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
        return workers.call_or_refuse(_FAILURE, ANALYSIS_SECONDS, _at_sizes, blank, sizes)

    def to_json(self) -> dict[str, Any]:
        return {
            "hypothesis": self.hypothesis,
            **{name: self.text(name) for name in ("against", "in_favour")},
            **({"n": self.n} if self.seeks_size else {}),
            **({} if self.target is None else {"target": numeral(self.target)}),
            "delta": repr(self.delta),
            "inputs": spelled_inputs(self.inputs),
            **self.caveats,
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
    if "n" in given.keys() - set(model.inputs) and result.sizes:  # the size of every sample
        given = dict.fromkeys(result.sizes, given.pop("n")) | given
    data = set(model.from_data) - set(result.sizes)
    data |= {law.statistic.name for law in model.sufficient.values() if law.statistic.op == "variable"}
    for name in sorted(data & given.keys()):
        raise InputError(f"The bias is judged before the data are seen, so it takes no {name}.")
    if result.sizes and given.keys().isdisjoint(result.sizes) and target is None:
        raise InputError(f"Give the size, {' and '.join(result.sizes)}, or a target for which to find it.")
    result.inputs = model_inputs(
        model, given, data.union(result.sizes if given.keys().isdisjoint(result.sizes) else ())
    )
    return workers.call_or_refuse(_FAILURE, ANALYSIS_SECONDS, _judged, result)


def _has_nuisance(model: Model) -> bool:
    return len(model.priors) > 1 or model.formula is not None


def _design(result: Bias) -> Design:
    numbers = {name: lift(value) for name, value in result.inputs.items() if name not in result.sizes}
    return Design(result.model, numbers, result.sizes, result.delta)


def _averaged(result: Bias, size: int | None) -> Averaged:
    from .averaging import Averaged

    model, inputs = result.model, result.inputs | dict.fromkeys(result.sizes if size else (), Fraction(size or 0))
    numbers = {name: lift(value) for name, value in inputs.items()}
    laws = {name: law for name, law in model.sufficient.items() if holds(substitute(law.conditions, numbers))}
    (model := copy(model)).sufficient = laws  # one observation has no spread
    statistics = of_statistics(model, {name: symbol_for(model, name) for name in laws}, keeps_interest=True)
    return Averaged(Setting(Case(model, inputs), statistics), result.delta)


def _at(blank: Bias, size: int | None = None) -> Bias:
    """With this size for every sample, or else with the sizes that were given."""
    result = replace(blank, uncertified={}, errors={}, n=size)
    if _has_nuisance(result.model):
        averaged = _averaged(result, size)
        for name in ("against", "in_favour"):
            estimate(result, name, getattr(averaged, name), is_absolute=True)
    else:
        design, sizes = _design(result), {name: lift(size or result.inputs[name]) for name in result.sizes}
        for name in ("against", "in_favour"):
            certify(result, name, partial(getattr(design, name), sizes))
    return result


def _at_sizes(blank: Bias, sizes: list[int]) -> list[Bias]:
    return [_at(blank, size) for size in sizes]


def _judged(result: Bias) -> Bias:
    require_sufficient(result.model)
    if not result.seeks_size:
        return _at(result)
    try:
        return _by_halving(result) if _has_nuisance(result.model) else _least(result)
    except OutOfReach as complaint:
        result.uncertified["n"] = str(complaint)
        return result


def _meets_target(trial: Bias) -> bool:
    if not trial.is_complete:
        raise OutOfReach(f"at the size {trial.n}, {next(r for r in trial.uncertified.values() if r != ESTIMATED)}")
    return trial.meets_target


def _least(blank: Bias) -> Bias:
    """With counts, the biases do not fall steadily as the size grows, so every size is tried."""
    for size in _design(blank).candidates(float(blank.target or 0), MOST_SIZE):
        if _meets_target(trial := _at(replace(blank, digits=max(blank.digits, 30)), size)):
            return replace(trial, digits=blank.digits)
    raise OutOfReach(f"no size up to {MOST_SIZE:,} meets the target")


def _by_halving(blank: Bias) -> Bias:
    """First by the values at the least distance alone, which is quicker and mostly decides."""
    at = cache(partial(_at, blank))
    tests: list[Callable[[int], bool]] = [
        lambda size: _averaged(blank, size).at_the_nearest() > (blank.target or 0),
        lambda size: not _meets_target(at(size)),
    ]
    size = 1
    for misses in tests:
        if (size := int(last_where(misses, size, MOST_SIZE)) + 1) > MOST_SIZE:
            raise OutOfReach(f"no size up to {MOST_SIZE:,} meets the target")
    at(size).notes = ["The size was found by halving: one less misses the target, but not every smaller one was tried."]
    return at(size)
