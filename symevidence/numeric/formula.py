"""A derived formula as a function that returns certified numbers."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from ..derivation.report import Report
from ..derivation.result import look_up
from ..display import InNotebook
from ..enclosure.constants import Ball
from ..enclosure.integrals import new_constants
from ..errors import InputError
from ..kernel import balls
from ..kernel.balls import precision
from ..syntax.conventions import in_kernel_terms
from ..syntax.events import EventSpace
from ..syntax.notation import Notation
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, Term, conjuncts
from .digits import DEFAULT_DIGITS, as_mpf, bits_for, certified, checked_digits
from .inputs import Domain, Exact, as_term, exact_point, named_values
from .series import with_series_named
from .ties import rationalised

Compute = Callable[[Mapping[str, Exact], int], Ball]  # from a point and a number of digits


def ball_of(term: Term, point: Mapping[str, Exact], digits: int) -> Ball:
    """Raises Unsure if no precision settles it, and NoValue if it has no value."""
    if "Integral" not in term.ops:
        with precision(bits_for(digits) + 24), suppress(balls.Unsure):  # balls are quicker, and often enough
            ball = arb(balls.value(term, {name: arb(x) for name, x in exact_point(point).items()}))
            if ball.rel_accuracy_bits() >= bits_for(digits):
                return ball
        if term.ops.isdisjoint(BINDERS) and not any(isinstance(value, Term) for value in point.values()):
            with suppress(balls.Unsure):  # this spares building a term for each point
                return certified(partial(balls.value, term, exact_point(point)), digits)
    return enclosed(substitute(term, {name: as_term(value) for name, value in point.items()}), digits)


def enclosed(term: Term, digits: int, doublings: int = 7) -> Ball:
    """A narrow ball around a term with no variables."""

    def attempt(closed: Term) -> Ball:
        constants = new_constants()
        named = with_series_named(constants, closed)
        is_costly = "Integral" in closed.ops or named is not closed
        return certified(partial(constants.value, named), digits, 3 if is_costly else doublings)

    try:
        return attempt(term)
    except balls.Unsure:
        if (plainer := rationalised(term)) is term:
            raise
        return attempt(plainer)


class Formula(InNotebook):
    """Call it with exact values, by name. It returns an mpmath number whose digits are all right."""

    def __init__(
        self, name: str, names: Iterable[str], given: Iterable[Term], ball: Compute, term: Term | None = None
    ) -> None:
        self.name, self.names, self.ball, self.term = name, sorted(names), ball, term
        self.optional: list[str] = []  # inputs that may be left out
        self.is_evidence = False
        self.given = [part for whole in given for part in conjuncts(whole)]
        self.domain = Domain(
            h for h in self.given if h.free <= set(self.names) and h.ops.isdisjoint({*BINDERS, "call", "predicate"})
        )

    def __call__(self, digits: int = DEFAULT_DIGITS, /, **values: Any) -> Any:
        is_exact = len(values) == len(self.names) and all(
            type(values.get(name)) in (int, Fraction) for name in self.names
        )
        wanted = [name for name in self.names if name in values or name not in self.optional]
        point = values if is_exact else named_values(values, wanted, self.name)
        (Domain(h for h in self.domain.given if h.free <= point.keys()) if self.optional else self.domain).require(
            point
        )
        try:
            return as_mpf(self.ball(point, checked_digits(digits)))
        except balls.NoValue:
            raise InputError(f"{self.name} has no value there.") from None
        except balls.Unsure:
            raise InputError(f"{self.name} could not be certified to {digits} digits there.") from None


def formula_from(name: str, term: Term, given: Iterable[Term]) -> Formula:
    return Formula(name, term.free, given, partial(ball_of, term), term)


def _conditions(report: Report) -> list[Term]:
    """Its hypotheses. A law stands for the conditions on its parameters."""
    given, notation = [h.full for h in report.given], Notation(events=EventSpace(report.events))
    notation.declare_random(given)
    return list(map(notation.supposed if notation.randoms else in_kernel_terms, given))


def formula_of(report: Report) -> Formula:
    """A model's quantity with no closed form has its integral."""
    if (written := report.closed_form or report.integral) is None:
        cause = "has no formula" if report.verdict == "proved" else f"is {report.verdict}, not proved"
        raise InputError(f"{report.id} {cause}{f': {report.problem}' if report.problem else ''}.")
    if "statistic" in written.full.ops:
        raise InputError(f"{report.id} has no formula in numbers alone.")
    found = formula_from(report.id, written.full, [*_conditions(report), *report.guards])
    found.is_evidence = report.is_evidence
    return found


def derived_here(id: str) -> Term:
    found = look_up(id).checked()[0].closed_form
    assert found is not None
    return found.full
