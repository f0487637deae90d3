"""The relative belief analysis of a model at given numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import arb, ctx

from .. import workers
from ..display import Displayed
from ..errors import InputError
from ..evidence.engine import DERIVE_SECONDS, engine
from ..evidence.model import Model, load_model
from ..kernel import balls
from ..kernel.errors import Rejected
from ..syntax.numbers import exact_number
from ..syntax.substitution import substitute
from ..syntax.terms import Term, lift, make, variable
from . import data as observations
from .curve import Doubts, stretches
from .digits import DEFAULT_DIGITS, Ball, as_mpf, as_text, checked_digits, is_narrow, precisions
from .formula import Domain, is_exactly_zero, named_values
from .regions import NO_EVIDENCE, Interval, Landscape, Level

_UNCERTIFIED_DIGITS = 8  # mpmath's quadrature is not asked for more bits than these digits and their guard need


@dataclass(repr=False)
class Evaluation(Displayed):
    """Numbers are mpmath numbers, right to `digits` digits unless `uncertified` names them. None could not be found."""

    model: str
    interest: str
    inputs: dict[str, Fraction]
    digits: int
    evidence: str | None = None  # for, against or neither
    rb: Any = None
    bf: Any = None
    log_rb: Any = None
    log_bf: Any = None
    strength: Any = None
    estimates: list[Any] | None = None
    plausible_region: list[tuple[Any, Any]] | None = None
    plausible_content: Any = None
    gamma: Fraction | None = None
    gamma_region: list[tuple[Any, Any]] | None = None
    uncertified: dict[str, str] = field(default_factory=dict)  # the reason, by the name of the quantity
    notes: list[str] = field(default_factory=list)
    data_count: int | None = None
    missing_count: int = 0
    symbols: dict[str, str] = field(default_factory=dict)
    curves: dict[str, Term] = field(default_factory=dict)  # prior, posterior and rb, in the parameter alone
    support: tuple[Term, ...] = ()

    @property
    def hypothesis(self) -> str:
        return f"{self.interest} = {lift(self.inputs[self.interest])!r}"

    def text(self, name: str) -> Any:
        def spelled(value: Any) -> Any:
            digits = min(self.digits, DEFAULT_DIGITS) if name in self.uncertified else self.digits
            return (
                list(map(spelled, value))
                if isinstance(value, list | tuple)
                else None
                if value is None
                else as_text(value, digits)
            )

        return spelled(getattr(self, name))

    def to_json(self) -> dict[str, Any]:
        names = ["rb", "bf", "log_rb", "log_bf", "strength", "estimates", "plausible_region", "plausible_content"]
        return {
            "evidence": self.evidence,
            "hypothesis": self.hypothesis,
            **{name: self.text(name) for name in names},
            **({} if self.gamma is None else {"gamma": str(self.gamma), "gamma_region": self.text("gamma_region")}),
            **({} if self.data_count is None else {"values_used": self.data_count}),
            **({} if self.data_count is None else {"values_missing": self.missing_count}),
            "inputs": {name: str(value) for name, value in self.inputs.items()},
            "digits": self.digits,
            "uncertified": self.uncertified,
            "notes": self.notes,
        }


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
    for name, default in model.defaults.items():
        given.setdefault(name, given.get(default.name, 0) if default.op == "variable" else repr(default))
    inputs = named_values(given, model.inputs, f"The model {model.name}")
    gamma = None if content is None else exact_number(content)
    if gamma is not None and not 0 < gamma < 1:
        raise InputError("The content of a gamma-region must lie between 0 and 1.")
    Domain(h for whole in model.given if (h := model.notation.expand(whole)).free <= inputs.keys()).require(inputs)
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
        return workers.shared.call(2 * DERIVE_SECONDS, _analysed, model, blank)
    except workers.Died as died:
        raise InputError(f"The model could not be evaluated: {died}.") from None


def _analysed(model: Model, result: Evaluation) -> Evaluation:
    derived, x, expand = engine(model), variable(model.interest), model.notation.expand
    Domain([expand(derived.support.inside(x))]).require(result.inputs)
    terms = {}
    for kind, derivation in derived.results.items():
        report = derivation.checked()[0]
        if (written := report.closed_form or report.integral) is None:
            raise InputError(
                f"{report.id} is {report.verdict}: "
                f"{report.problem or next(s.problem for s in report.steps if s.problem)}."
            )
        terms[kind] = written.full
    everything = {name: lift(value) for name, value in result.inputs.items()}
    numbers = {name: value for name, value in everything.items() if name != x.name}
    ends = expand(derived.support.lower), expand(derived.support.upper)
    result.curves = {kind: substitute(terms[kind], numbers) for kind in ("prior", "posterior", "rb")}
    result.support = tuple(substitute(end, numbers) for end in ends)
    doubts = Doubts()
    analyst = _Analyst(result, doubts)
    for kind in ("rb", "bf"):
        analyst.ratio(kind, substitute(terms[kind], everything))
    result.evidence = (
        None if result.log_rb is None else "for" if result.log_rb > 0 else "against" if result.log_rb < 0 else "neither"
    )
    doubts.clear()
    landscape = Landscape(
        stretches(list(map(expand, derived.hypotheses)), x, ends, terms["rb"], terms["posterior"], numbers, doubts),
        result.inputs[x.name],
    )
    analyst.regions(landscape, substitute(terms["rb"], everything))
    return result


def _leaves(value: Any) -> list[Ball]:
    return [leaf for part in value for leaf in _leaves(part)] if isinstance(value, list | tuple) else [value]


def _converted(value: Any) -> Any:
    return type(value)(map(_converted, value)) if isinstance(value, list | tuple) else as_mpf(value)


def _joined(intervals: list[Interval]) -> list[tuple[Ball, Ball]]:
    """The ends as balls. Neighbouring stretches that meet inside the set count as one interval."""
    ends: list[tuple[Ball, Ball]] = []
    for before, interval in zip([None, *intervals], intervals, strict=False):
        meets = (
            before and before.stretch is not interval.stretch and before.high.exact is interval.low.exact is not None
        )
        ends.append((ends.pop()[0] if meets else interval.low.ball(), interval.high.ball()))
    return ends


class _Analyst:
    def __init__(self, result: Evaluation, doubts: Doubts) -> None:
        self.result, self.doubts = result, doubts

    def find(self, name: str, compute: Callable[[], Any]) -> None:
        """Raise the precision until every ball is narrow. Doubts that arise on the way belong to this quantity."""
        standing = set(self.doubts)
        for attempt, bits in enumerate(precisions(self.result.digits)):
            if self.doubts and attempt > 1:
                break
            with ctx.workprec(bits if not self.doubts else 128):
                try:
                    value = compute()
                except Rejected:
                    continue
                except balls.NoValue:
                    raise InputError(f"{name} has no value at these numbers.") from None
                digits = min(self.result.digits, _UNCERTIFIED_DIGITS) if self.doubts else self.result.digits
                if all(is_narrow(ball, digits) or ball == arb("inf") or ball == -arb("inf") for ball in _leaves(value)):
                    setattr(self.result, name, _converted(value))
                    break
        if self.doubts or getattr(self.result, name) is None:
            self.result.uncertified[name] = (
                "; ".join(sorted(self.doubts))
                if getattr(self.result, name) is not None
                else "no precision that was tried could settle it"
            )
        self.doubts.intersection_update(standing)

    def ratio(self, kind: str, term: Term) -> None:
        def logarithm() -> Ball:
            if (value := self.doubts.value(term, {})).is_zero():
                return -arb("inf")
            return arb(0) if value.contains(1) and is_exactly_zero(make("log", term)) else value.log()

        self.find(kind, lambda: self.doubts.value(term, {}))
        self.find(f"log_{kind}", logarithm)

    def regions(self, landscape: Landscape, rb: Term) -> None:
        at_hypothesis = landscape.hypothesis or Level(
            lambda: -arb("inf") if self.result.rb == 0 else self.doubts.value(rb, {}).log(), make("log", rb)
        )
        self.find("strength", lambda: landscape.content(*landscape.split(at_hypothesis)[::-1]))
        self.find("estimates", lambda: [place.ball() for place in landscape.peaks()])
        self.find("plausible_region", lambda: _joined(landscape.split(NO_EVIDENCE)[0]))
        self.find("plausible_content", lambda: landscape.content(*landscape.split(NO_EVIDENCE)))
        if self.result.estimates == []:
            self.result.notes.append("RB is greatest on a whole interval, so there is no single estimate.")
        if (gamma := self.result.gamma) is not None:
            self.find("gamma_region", lambda: _joined(landscape.region_of_content(gamma)))
