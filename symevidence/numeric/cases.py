"""A model together with its inputs and its data, checked and ready to be sent to a worker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..evidence.model import Model
from ..evidence.sufficiency import Kind
from ..kernel.balls import precision
from ..syntax.terms import Term
from .data import summarise
from .digits import bits_for
from .inputs import model_inputs
from .observations import Reader, Source
from .statistics import Enclosed, Row, Tally


@dataclass
class Case:
    model: Model
    inputs: dict[str, Fraction | Term] = field(default_factory=dict)
    enclosed: dict[str, Enclosed] = field(default_factory=dict)  # the statistics that are irrational
    rows: dict[tuple[str, ...], Counter[Row]] = field(default_factory=dict)  # where a likelihood stays a product
    notes: list[str] = field(default_factory=list)
    used: int | None = None
    missing: int = 0
    rows_used: dict[str, int] = field(default_factory=dict)  # a digest for each sample


def case_of(
    model: Model,
    values: Mapping[str, Any],
    source: Source,
    digits: int,
    without: Collection[str] = (),
    wants_factor: bool = False,
) -> Case:
    """`without` names the inputs that need no value."""
    case, given, statistics = Case(model), dict(values), model.from_data
    factors = [statistic.name for statistic in model.statistics if statistic.kind is Kind.FACTOR]
    if source.data is None:
        if source != Source(None):
            raise InputError("--column, --group, --sheet and --drop-missing apply to data, but there are no data.")
        if model.reductions and (wants_factor or not all(r.is_reduced for r in model.reductions)):
            raise InputError(f"The model {model.name} needs the observations themselves. Give them with --data.")
    elif not statistics:
        raise InputError(f"The model {model.name} has no [sample] or [data] table, so it cannot use data.")
    elif twice := [name for name in statistics if name in given]:
        raise InputError(f"{twice[0]} comes from the data, so it cannot be given as well.")
    elif model.reductions:
        columns = {column for reduction in model.reductions for column in reduction.sample.columns}
        chosen = {name: str(given.pop(name)) for name in columns & given.keys()}
        others = model_inputs(model, given, [*without, *statistics])
        with precision(4 * bits_for(digits) + 256):
            given |= _read_samples(case, source, chosen, others, wants_factor)
    elif source.group is not None:
        raise InputError(f"--group splits a column into samples, but the model {model.name} has no [sample] table.")
    else:
        observed = summarise(source.data, model.data, source.column, source.sheet, source.drop_missing)
        given |= observed.statistics
        case.notes, case.used, case.missing = observed.notes, observed.used, observed.missing
    case.inputs = model_inputs(model, given, [*without, *case.enclosed, *(set(factors) - given.keys())])
    return case


def _read_samples(
    case: Case, source: Source, chosen: Mapping[str, str], inputs: Mapping[str, Any], wants_factor: bool
) -> dict[str, Fraction]:
    reductions = case.model.reductions
    reader = Reader(source, [reduction.sample for reduction in reductions], chosen)
    tallies = {reduction.sample.name: Tally(reduction, inputs, wants_factor) for reduction in reductions}
    for sample, number, row in reader.rows():
        tallies[sample.name].add(row, reader.place, number)
    found = {name: value for tally in tallies.values() for name, value in tally.values().items()}
    case.enclosed = {name: value for name, value in found.items() if isinstance(value, Enclosed)}
    case.rows = {tuple(r.sample.columns): tallies[r.sample.name].rows for r in reductions if not r.is_reduced}
    case.rows_used = reader.rows_used
    case.notes, case.used, case.missing = reader.notes, sum(reader.used.values()), sum(reader.missing.values())
    return {name: value for name, value in found.items() if not isinstance(value, Enclosed)}
