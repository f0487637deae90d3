"""The relative belief analysis of a model at given numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .. import workers
from ..errors import InputError
from ..evidence.loading import load_model
from ..evidence.model import Model
from ..syntax.numbers import exact_number
from .analyst import Analyst
from .cases import Case, case_of
from .digits import DEFAULT_DIGITS, checked_digits
from .evaluation import STAGES, Evaluation
from .inputs import interval_of
from .observations import Source
from .setting import ANALYSIS_SECONDS, Setting


def evaluate(
    model: str | Path | Model,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    data: Any = None,
    column: str | None = None,
    group: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
    interest: str | None = None,
    digits: int = DEFAULT_DIGITS,
    content: Any = None,
    progress: Callable[[str], None] | None = None,
    **named: Any,
) -> Evaluation:
    """Analyse a model. Values go by name or in a mapping; `content` asks for the gamma-region with that content.

    The hypothesis is the value of the parameter of interest, or a pair of ends. `progress` is told of each stage.
    """
    model, given, digits = load_model(model), {**(values or {}), **named}, checked_digits(digits)
    (model := model if interest is None else model.with_interest(interest)).require_interest()
    if interval := interval_of(model.interest, given.get(model.interest)):
        del given[model.interest]
    gamma = None if content is None else exact_number(content)
    if gamma is not None and not 0 < gamma < 1:
        raise InputError("The content of a gamma-region must lie between 0 and 1.")
    source = Source(data, column, group, sheet, drop_missing)
    case = case_of(model, given, source, digits, [model.interest] * bool(interval))
    blank = Evaluation(
        model.name,
        model.interest,
        case.inputs,
        interval,
        digits=digits,
        gamma=gamma,
        data_count=case.used,
        missing_count=case.missing,
        symbols=model.latex,
    )
    watch = (lambda stage: progress(STAGES[stage])) if progress else None
    failure = "The model could not be evaluated"
    result = workers.call_or_refuse(failure, ANALYSIS_SECONDS, _analysed, case, blank, watch=watch)
    result.notes += case.notes
    return result


def _analysed(case: Case, result: Evaluation) -> Evaluation:
    workers.mark(STAGES.index("deriving the model"))
    return Analyst(Setting(case), result).analysis()
