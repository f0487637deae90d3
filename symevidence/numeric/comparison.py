"""The Bayes factor between two models of the same data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from flint import arb

from .. import workers
from ..enclosure.constants import Ball, is_exactly_zero
from ..errors import InputError, suggestion
from ..evidence.engine import DERIVE_SECONDS
from ..evidence.loading import load_model
from ..evidence.model import Model
from ..syntax.terms import Term
from .cases import Case, case_of
from .digits import DEFAULT_DIGITS, checked_digits
from .observations import Source
from .setting import ANALYSIS_SECONDS, CERTIFYING_SECONDS, Setting, is_certifiable
from .settling import QUANTITY_SECONDS, Numbers, certify, estimate


@dataclass(repr=False)
class Comparison(Numbers):
    models: tuple[str, str]
    bf: Any = None  # in favour of the first
    log_bf: Any = None
    log_marginals: list[Any] | None = None  # None if a constant in them is arbitrary

    @property
    def favours(self) -> str | None:
        is_clear = self.log_bf and not self.may_be_zero("log_bf")
        return self.models[self.log_bf < 0] if is_clear else None

    def to_json(self) -> dict[str, Any]:
        return {
            "models": list(self.models),
            "favours": self.favours,
            **{name: self.text(name) for name in ("bf", "log_bf", "log_marginals")},
            **self.caveats,
        }


def _improper(model: Model) -> dict[str, tuple[Term, ...]]:
    return {name: tuple(map(model.notation.expand, p.formulas)) for name, p in model.priors.items() if p.is_improper}


def _require_comparable(first: Model, second: Model) -> None:
    if first.reductions and second.reductions:
        kinds = [{r.sample.name: r.sample.is_discrete for r in model.reductions} for model in (first, second)]
        if kinds[0].keys() != kinds[1].keys():
            raise InputError(
                f"The models must describe the same samples, not {' and '.join(', '.join(k) for k in kinds)}."
            )
        for name in (name for name in kinds[0] if kinds[0][name] != kinds[1][name]):
            raise InputError(f"One model gives {name} a density and the other a probability; these cannot be compared.")
    elif first.notation.expand(first.likelihood) is not second.notation.expand(second.likelihood):
        raise InputError(
            "A likelihood may leave out constants that a Bayes factor needs. Give both models a [sample] table, or the "
            "same likelihood."
        )
    if _improper(first) != _improper(second):
        raise InputError(
            "The constant in an improper prior is arbitrary, and so would the Bayes factor be. Both models must give "
            "the same improper prior to the same parameter."
        )


def compare(
    first: str | Path | Model,
    second: str | Path | Model,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    data: Any = None,
    column: str | None = None,
    group: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
    digits: int = DEFAULT_DIGITS,
    **named: Any,
) -> Comparison:
    """The Bayes factor in favour of the first model. A value goes to each model that has its name."""
    models, given = [load_model(model).with_interest("") for model in (first, second)], {**(values or {}), **named}
    _require_comparable(*models)
    names = [{*model.inputs, *(c for r in model.reductions for c in r.sample.columns)} for model in models]
    for name in sorted(given.keys() - names[0] - names[1]):
        raise InputError(f"Neither model has the name '{name}'.{suggestion(name, names[0] | names[1])}")
    source, digits = Source(data, column, group, sheet, drop_missing), checked_digits(digits)
    cases = [
        case_of(model, {name: given[name] for name in own & given.keys()}, source, digits, wants_factor=True)
        for model, own in zip(models, names, strict=True)
    ]
    if cases[0].rows_used != cases[1].rows_used:
        raise InputError("Missing values leave the two models different rows. Delete those rows from the data.")
    labels = [model.name for model in models] if models[0].name != models[1].name else ["first", "second"]
    blank = Comparison((labels[0], labels[1]), digits=digits, notes=cases[0].notes)
    seconds = ANALYSIS_SECONDS + DERIVE_SECONDS  # for the second model
    return workers.call_or_refuse("The models could not be compared", seconds, _compared, cases, blank)


def _compared(cases: list[Case], result: Comparison) -> Comparison:
    settings = list(map(Setting, cases))
    terms = [setting.closed(setting.for_balls("marginal")) for setting in settings]
    for setting in settings:
        setting.require_marginal()

    def marginals(are_certified: bool) -> list[Ball]:
        if are_certified:
            return [setting.constants.ball(term) for setting, term in zip(settings, terms, strict=True)]
        return [setting.estimator.ball(setting.for_floats("marginal")) for setting in settings]

    def bf(are_certified: bool) -> Ball:
        top, bottom = marginals(are_certified)
        is_plain = are_certified and not any(case.enclosed for case in cases)
        return arb(1) if top.overlaps(bottom) and is_plain and is_exactly_zero(terms[0] - terms[1]) else top / bottom

    seconds = CERTIFYING_SECONDS if result.digits <= DEFAULT_DIGITS else QUANTITY_SECONDS
    wanted = {"bf": bf, "log_bf": lambda are_certified: bf(are_certified).log()}
    if cases[0].model.reductions and not _improper(cases[0].model):
        wanted["log_marginals"] = lambda are_certified: [ball.log() for ball in marginals(are_certified)]
    for name, compute in wanted.items():
        if not all(map(is_certifiable, terms)) or not certify(result, name, partial(compute, True), seconds):
            estimate(result, name, partial(compute, False))
    return result
