"""A derived formula as a function that returns certified numbers."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from ..derivation.report import Report
from ..derivation.result import look_up
from ..enclosure.constants import Ball, is_exactly_zero
from ..enclosure.integrals import new_constants
from ..errors import InputError
from ..kernel import balls
from ..kernel.balls import precision
from ..syntax.conventions import in_kernel_terms
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, Term, conjuncts, lift, make
from .digits import DEFAULT_DIGITS, as_mpf, bits_for, certified, checked_digits
from .inputs import Domain, Exact, exact_point, named_values
from .profiles import is_nested

Compute = Callable[[Mapping[str, Exact], int], Ball]  # from a point and a number of digits


def ball_of(term: Term, point: Mapping[str, Exact], digits: int) -> Ball:
    """Raises Unsure if no precision settles it, and NoValue if it has no value."""

    def closed() -> Term:
        return substitute(term, {name: lift(Fraction(value)) for name, value in point.items()})

    try:
        if "Integral" in term.ops:
            return certified(partial(new_constants().value, closed()), digits, 3)
        exact = exact_point(point)
        with precision(bits_for(digits) + 24), suppress(balls.Unsure):  # balls are quicker, and often enough
            ball = arb(balls.value(term, {name: arb(x) for name, x in exact.items()}))
            if ball.rel_accuracy_bits() >= bits_for(digits):
                return ball
        return certified(partial(balls.value, term, exact), digits, 7)
    except balls.Unsure:
        if is_exactly_zero(closed()) and balls.settled(make("defined", closed()), {}):
            return arb(0)
        raise


class Formula:
    """Call it with exact values, by name. It returns an mpmath number whose digits are all right."""

    def __init__(
        self, name: str, names: Iterable[str], given: Iterable[Term], ball: Compute, term: Term | None = None
    ) -> None:
        if term is not None and is_nested(term):
            raise InputError(f"{name} needs an integral in more than one dimension, which cannot be certified.")
        self.name, self.names, self.ball, self.term = name, sorted(names), ball, term
        self.optional: list[str] = []  # inputs that may be left out
        self.is_evidence = False
        self.domain = Domain(
            h
            for whole in given
            for h in conjuncts(whole)
            if h.free <= set(self.names) and h.ops.isdisjoint({*BINDERS, "call", "predicate"})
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


def formula_of(report: Report) -> Formula:
    """A model's quantity with no closed form has its integral."""
    if (written := report.closed_form or report.integral) is None:
        cause = "has no formula" if report.verdict == "proved" else f"is {report.verdict}, not proved"
        raise InputError(f"{report.id} {cause}{f': {report.problem}' if report.problem else ''}.")
    found = formula_from(report.id, written.full, [*(in_kernel_terms(h.full) for h in report.given), *report.guards])
    found.is_evidence = report.is_evidence
    return found


def derived_here(id: str) -> Term:
    found = look_up(id).checked()[0].closed_form
    assert found is not None
    return found.full
