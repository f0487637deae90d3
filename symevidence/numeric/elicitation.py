"""Hyperparameters from intervals that hold the parameters with a stated certainty."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path
from typing import Any

from .. import workers
from ..enclosure.integrals import new_constants
from ..errors import InputError, listed, suggestion
from ..evidence.engine import DERIVE_SECONDS, engine
from ..evidence.factors import limits_at_ends
from ..evidence.loading import load_model
from ..evidence.model import Model
from ..evidence.predictive import parameters_behind
from ..evidence.variants import at_numbers, prior_alone
from ..kernel.balls import NoValue, precision
from ..kernel.errors import Rejected
from ..syntax.members import Member
from ..syntax.numbers import exact_number
from ..syntax.printer import numeral
from ..syntax.terms import Term, infinite, lift, variable
from ..tactics.prover import open_scope
from .curve import SECONDS
from .inputs import Domain, interval_of, named_values
from .settling import Numbers, certify
from .tails import is_same, law_formula, probability

DIGITS = 6  # of a hyperparameter. It is a choice, and the probability that is shown is that of the rounded one
Ends = tuple[Term, Term]


def _decimal(value: Fraction) -> str:
    """Or a fraction, if it was given as one that does not end."""
    with localcontext(prec=100):
        short = Decimal(value.numerator) / value.denominator
    return format(short, "f" if abs(short) > 1e-6 else "g") if short == value else numeral(value)


@dataclass(repr=False)
class Elicitation(Numbers):
    model: str
    certainty: Fraction
    intervals: dict[str, Ends]
    values: dict[str, Fraction] = field(default_factory=dict)  # ready for `evaluate` and `bias`
    probabilities: dict[str, Any] | None = None  # of each interval, under those values

    @property
    def decimals(self) -> dict[str, str]:
        return {name: _decimal(value) for name, value in self.values.items()}

    def to_json(self) -> dict[str, Any]:
        return {
            "values": self.decimals,
            "probabilities": self.text("probabilities"),
            "certainty": _decimal(self.certainty),
        }


def elicit(
    model: str | Path | Model, intervals: Mapping[str, Any] | None = None, /, *, certainty: Any = "0.99", **named: Any
) -> Elicitation:
    """An interval, as a pair or `LOW:HIGH`, is for a parameter or a function of one. A value fixes a hyperparameter."""
    model, given = load_model(model), {**(intervals or {}), **named}
    if not 0 < (certainty := exact_number(certainty)) < 1:
        raise InputError("The certainty must lie between 0 and 1, as 0.99 does.")
    spans = {name: ends for name, source in given.items() if (ends := interval_of(name, source))}
    subjects = {name: {name} for name in model.priors}
    subjects |= {name: own for name, f in model.functions.items() if len(own := set(f.free) & model.priors.keys()) == 1}
    for name in sorted(spans.keys() - subjects.keys()):
        raise InputError(f"An interval is for {' or '.join(subjects)}, not '{name}'.{suggestion(name, subjects)}")
    for name in sorted(given.keys() & subjects.keys() - spans.keys()):
        raise InputError(f"{name} needs an interval, as in {name}=LOW:HIGH.")
    by_parameter = {min(subjects[name]): name for name in spans}
    if not spans or len(by_parameter) < len(spans):
        raise InputError(f"Give one interval for each parameter, as in {next(iter(subjects), 'theta')}=LOW:HIGH.")
    hyperparameters = model.names_in(*model.prior_formulas) - subjects.keys()
    fixed = {name: source for name, source in given.items() if name not in spans}
    values = named_values(
        fixed,
        sorted(hyperparameters & fixed.keys()) if fixed.keys() <= hyperparameters else sorted(hyperparameters),
        f"The prior of {model.name}",
    )
    Domain(h for h in map(model.notation.expand, model.given) if h.free <= values.keys()).require(values)
    exact = {name: exact_number(value) for name, value in values.items()}
    blank = Elicitation(model.name, certainty, spans, exact, digits=DIGITS)
    failure = "The prior could not be elicited"
    return workers.call_or_refuse(failure, DERIVE_SECONDS, _elicited, model, by_parameter, blank)


def _elicited(model: Model, by_parameter: dict[str, str], result: Elicitation) -> Elicitation:
    laws: dict[str, tuple[Member, Ends]] = {}
    for parameter in (name for name in model.priors if name in by_parameter):
        for other in parameters_behind(model, variable(parameter))[:-1]:
            if model.names_in(*model.priors[other].formulas) - model.priors.keys() - result.values.keys():
                names = [other, *(name for name, f in model.functions.items() if f.free == {other})]
                raise InputError(
                    f"The prior of {parameter} rests on that of {other}. Give an interval for {' or '.join(names)}."
                )
        member, name = _marginal_law(model, parameter, result.values), by_parameter[parameter]
        ends = _for_parameter(model, name, parameter, result.intervals[name], member)
        result.values |= _Fit(model, name, member, ends, result.certainty).values()
        laws[name] = member.given({k: lift(v) for k, v in result.values.items()}), ends
    hyperparameters = model.names_in(*model.prior_formulas)
    if left := sorted(hyperparameters - {*model.priors, *result.values, *model.defaults}):
        result.notes.append(f"No interval fixes {listed(left)}.")
    constants = new_constants()
    certify(result, "probabilities", lambda: {k: probability(constants, law, *ends) for k, (law, ends) in laws.items()})
    return result


def _marginal_law(model: Model, parameter: str, known: dict[str, Fraction]) -> Member:
    alone, powers = at_numbers(prior_alone(model, parameter), known, [])
    if len(alone.priors) == 1 and len(components := alone.priors[parameter].components) == 1:
        member = components[0][1]
    elif len(alone.priors) > 1 and (family := engine(alone).results["prior"].checked()[0].family):
        member = Member(*family)
    else:
        raise InputError(f"The prior of {parameter} is not one named law, so it cannot be elicited.")
    if member.law.is_discrete:
        raise InputError(f"The prior of {parameter} is discrete, so it cannot be elicited.")
    if member.part("lower").free or member.part("upper").free:
        raise InputError(f"An end of the range of {parameter} is unknown. Give its value, since it is not elicited.")
    return member.given(powers)


def _for_parameter(model: Model, name: str, parameter: str, ends: Ends, member: Member) -> Ends:
    """The interval of a function as one of its parameter. It must lie in the range."""
    constants, whole = new_constants(), (member.part("lower"), member.part("upper"))
    joint = None if name == parameter else engine(prior_alone(model, parameter).with_interest(name))
    lowest, highest = joint.support.ends if joint else whole
    for end, bound, way in ((ends[0], lowest, -1), (ends[1], highest, 1)):
        if constants.order(end, bound) == way:
            raise InputError(f"The interval of {name} must lie between {lowest!r} and {highest!r}.")
    if joint is None or joint.change is None:
        return ends
    low, high = limits_at_ends(open_scope([], SECONDS), name, joint.change.inverse, *ends)
    return (low, high) if constants.order(low, high) < 0 else (high, low)


def _root(f: Callable[[float], float]) -> float:
    """Of a monotone function, searching outwards from 0."""
    from scipy.optimize import brentq

    centre = f(0)
    for near, far in ((way * (2**k - 1) / 2, way * (2 ** (k + 1) - 1) / 2) for k in range(8) for way in (1, -1)):
        with suppress(ArithmeticError):
            if centre * f(far) <= 0:
                return float(brentq(f, near, far, xtol=1e-13))
    raise ArithmeticError


class _Fit:
    """With two unknowns, the interval leaves equal tails. With one, it has the stated probability."""

    def __init__(self, model: Model, name: str, member: Member, ends: Ends, certainty: Fraction) -> None:
        from ..cubature.estimator import quick_method

        self._name, self._member, self._ends, self._miss = name, member, ends, float(1 - certainty)
        self._method, self._fixed = quick_method(), dict[str, Fraction]()
        self._unknowns = sorted(set().union(*(value.free for value in member.parameters.values())))
        if not self._unknowns:
            raise InputError(f"The prior of {name} has no hyperparameter left to find. Write names for one or two.")
        if len(self._unknowns) > 2:
            raise InputError(
                f"An interval fixes one or two hyperparameters, but {name} has {len(self._unknowns)} left."
            )
        scope = open_scope([*map(model.notation.expand, model.given), member.part("conditions")], SECONDS)
        self._positive = {unknown for unknown in self._unknowns if scope.shows(variable(unknown), ">", 0)}
        supports = zip(("cdf", "tail"), ends, map(member.part, ("lower", "upper")), strict=True)
        self._tails = [law_formula(member, kind, end) for kind, end, bound in supports if not is_same(end, bound)]
        finite = [float(self._method.values(end)) for end in ends if not infinite(end)] or [0.0]
        self._centre, self._width = sum(finite) / len(finite), (finite[-1] - finite[0]) or 1.0
        if len(self._unknowns) > len(self._tails):
            self._fixed = dict.fromkeys(self._level_at_open_ends(), Fraction(1))
            self._unknowns = [unknown for unknown in self._unknowns if unknown not in self._fixed]
        if len(self._unknowns) > len(self._tails):
            raise InputError(f"The interval of {name} reaches an end of its range, and so leaves its prior open.")

    def _level_at_open_ends(self) -> list[str]:
        """The shapes that, set to 1, let the density reach a finite end that the interval reaches."""
        found, constants = [], new_constants()
        for end in (e for e in self._ends if any(is_same(e, self._member.part(side)) for side in ("lower", "upper"))):
            for unknown in self._unknowns:
                trial = self._member.given({name: lift(1 if name == unknown else 2) for name in self._unknowns})
                with suppress(NoValue, Rejected), precision(64):
                    found += [unknown] * bool(constants.ball(trial.part("density", end)) > 0)
        return found

    def _value(self, unknown: str, u: float) -> float:
        return math.exp(u) if unknown in self._positive else self._centre + self._width * math.sinh(u)

    def _tail(self, position: int, point: dict[str, float]) -> float:
        values = {name: self._value(name, u) for name, u in point.items()} | {
            k: float(v) for k, v in self._fixed.items()
        }
        if math.isnan(tail := float(self._method.values(self._tails[position], **values))):
            raise ArithmeticError
        return tail

    def _solved(self) -> dict[str, float]:
        if len(self._unknowns) < 2:
            sides = range(len(self._tails))
            return {x: _root(lambda u: sum(self._tail(i, {x: u}) for i in sides) - self._miss) for x in self._unknowns}  # noqa: B023
        inner, outer = sorted(self._unknowns, key=self._positive.__contains__)

        def with_lower_tail(v: float) -> dict[str, float]:
            return {outer: v, inner: _root(lambda u: self._tail(0, {inner: u, outer: v}) - self._miss / 2)}

        return with_lower_tail(_root(lambda v: self._tail(1, with_lower_tail(v)) - self._miss / 2))

    def values(self) -> dict[str, Fraction]:
        try:
            found = {name: self._value(name, u) for name, u in sorted(self._solved().items())}
        except ArithmeticError:
            raise InputError(
                f"No {self._member.family} prior was found that gives {self._name} this interval."
            ) from None
        # A narrow prior needs more digits, as its hyperparameters are large beside the width that they fix.
        places = DIGITS - 1 - math.floor(math.log10(self._width))
        digits = DIGITS + max(0, math.floor(math.log10(max(abs(self._centre), self._width) / self._width)))
        return self._fixed | {
            name: Fraction(f"{value:.{digits - 1}e}") if name in self._positive else round(Fraction(value), places)
            for name, value in found.items()
        }
