"""The relative belief analysis of a model at given numbers."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import workers
from ..errors import InputError
from ..evidence.engine import DERIVE_SECONDS, engine
from ..evidence.model import Model, load_model
from ..syntax.numbers import exact_number
from . import data as observations
from .analyst import ANALYSIS_SECONDS, Analyst
from .digits import DEFAULT_DIGITS, checked_digits
from .evaluation import Evaluation
from .inputs import model_inputs


def evaluate(
    model: str | Path | Model,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    data: Any = None,
    column: str | None = None,
    sheet: str | None = None,
    drop_missing: bool = False,
    digits: int = DEFAULT_DIGITS,
    content: Any = None,
    **named: Any,
) -> Evaluation:
    """Analyse a model. Values go by name or in a mapping; `content` asks for the gamma-region with that content."""
    model, given, notes, count, missing = load_model(model), {**(values or {}), **named}, [], None, 0
    if data is not None:
        if not model.data:
            raise InputError(
                f"The model {model.name} has no [data] table, so it does not say which statistics it needs."
            )
        if twice := [name for name in model.data if name in given]:
            raise InputError(f"{twice[0]} comes from the data, so it cannot be given as well.")
        observed = observations.summarise(data, model.data, column, sheet, drop_missing)
        given, count, missing = given | observed.statistics, observed.used, observed.missing
        notes += observed.notes
    elif column is not None or sheet is not None or drop_missing:
        raise InputError("--column, --sheet and --drop-missing apply to data, but there are no data.")
    inputs = model_inputs(model, given)
    gamma = None if content is None else exact_number(content)
    if gamma is not None and not 0 < gamma < 1:
        raise InputError("The content of a gamma-region must lie between 0 and 1.")
    blank = Evaluation(
        model.name,
        model.interest,
        inputs,
        checked_digits(digits),
        gamma=gamma,
        notes=notes,
        data_count=count,
        missing_count=missing,
        symbols=model.latex,
    )
    try:
        return workers.shared.call(DERIVE_SECONDS + ANALYSIS_SECONDS, _analysed, model, blank)
    except workers.Died as died:
        raise InputError(f"The model could not be evaluated: {died}.") from None


def _analysed(model: Model, result: Evaluation) -> Evaluation:
    return Analyst(engine(model, for_numbers=True), result).analysis()
