"""In a worker: the quantities of a case as far as they are derived, and the two ways to get numbers from them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ..enclosure.constants import Ball
from ..enclosure.integrals import dimensions, new_constants
from ..errors import InputError
from ..evidence.engine import DERIVE_SECONDS, Engine, engine, require_foundations
from ..evidence.joint import TITLES
from ..evidence.model import Model
from ..evidence.samples import with_row
from ..evidence.sufficiency import Kind
from ..evidence.variants import at_numbers
from ..functions import ABBREVIATIONS, TRANSCENDENTAL
from ..kernel.balls import Unsure, precision, truth
from ..kernel.errors import Rejected
from ..syntax.sequences import sequences_in
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, Term, lift, make, mul, subterms, variable
from ..timelimit import within
from .cases import Case
from .digits import DEFAULT_DIGITS, precisions
from .settling import QUANTITY_SECONDS

if TYPE_CHECKING:
    from ..cubature.estimator import Estimator

ANALYSIS_SECONDS = DERIVE_SECONDS + 10 * QUANTITY_SECONDS  # for the whole of a command
CERTIFYING_SECONDS = 2.0  # for an integral in one dimension, where the rest of the analysis is estimated anyway
_MOST_ROWS_WRITTEN_OUT = 30
_SPECIAL = TRANSCENDENTAL - ABBREVIATIONS - {"exp", "log"}


def is_certifiable(term: Term) -> bool:
    return dimensions(term) <= 1 and "Product" not in term.ops


def _cancels(term: Term) -> bool:
    sums = (t for t in subterms(term, under_binders=True) if t.op == "add" and t.free)
    return any(t.ops & _SPECIAL or sum("exp" in arg.ops for arg in t.args) > 1 and "neg" in t.ops for t in sums)


def _bounds(name: str, ball: Ball) -> Iterator[Term]:
    """Short fractions on either side of an irrational statistic."""
    if 2**-200 < abs(ball) < 2**200:
        middle = Fraction(f"{float(ball):.9e}")
        yield from (make(way, variable(name), middle + n * abs(middle) / 10**8) for way, n in ((">", -1), ("<", 1)))


class Setting:
    def __init__(self, case: Case, variant: Model | None = None) -> None:
        """`variant` is another model to derive in place of the case's own, with the same inputs."""
        self.case, model = case, case.model
        self.numbers = {name: lift(value) for name, value in case.inputs.items() if name != model.interest}
        self.constants = new_constants()
        self.constants.update(case.enclosed)
        if model.reductions:
            idle = {s.name for s in model.statistics if s.kind is Kind.FACTOR} - {*case.inputs, *case.enclosed}
            self.numbers |= dict.fromkeys(idle, ONE)
        self._inputs = set(self.numbers)
        self.engine, self.numbers = self.derived(variant or model)
        require_foundations(model, self.engine)

    def derived(self, model: Model) -> tuple[Engine, dict[str, Term]]:
        """A model of the case, and the values of its names. With samples, it is derived at those values."""
        if not self.case.model.reductions:
            return engine(model, for_numbers=True), self.numbers
        exact = {name: term.number for name, term in self.numbers.items() if term.op == "number"}
        with precision(128):
            known = [bound for name, ball in self.case.enclosed.items() for bound in _bounds(name, ball())]
            given = [h for h in map(model.notation.expand, model.given) if self._stands(h)]
        (model := copy(model)).given = given
        special, powers = at_numbers(model, {k: v for k, v in exact.items() if k in self._inputs}, known)
        return engine(special, for_numbers=True), self.numbers | powers

    def _stands(self, hypothesis: Term) -> bool:
        """One on an irrational statistic is kept only if balls confirm it. The others were tested exactly."""
        if hypothesis.free.isdisjoint(self.case.enclosed):
            return True
        with suppress(Unsure):
            if not truth(substitute(hypothesis, self.numbers), self.constants):
                raise InputError(f"The data do not meet the hypothesis {hypothesis!r}.")
            return True
        return False

    def closed(self, term: Term) -> Term:
        """With the inputs in place."""
        return substitute(self.engine.model.notation.expand(term), self.numbers)

    def for_balls(self, kind: str) -> Term:
        """A quantity that keeps its symbols. A product over a few rows of data is written out, so it can be bounded."""
        term = self.engine.quantity(kind)
        return self._written_out(term) if dimensions(term) <= 1 else term

    def _written_out(self, term: Term) -> Term:
        for columns, rows in self.case.rows.items() if term.op == "Product" else ():
            if set(columns) == sequences_in(term) and len(rows) <= _MOST_ROWS_WRITTEN_OUT:
                return mul(
                    *(with_row(term.args[0], columns, [Fraction(c) for c in row]) ** n for row, n in rows.items())
                )
        return term.with_args(map(self._written_out, term.args)) if "Product" in term.ops else term

    def for_floats(self, kind: str) -> Term:
        """A quantity with the inputs in place. An exact integral that cancels, as erf(b) - erf(a) does, is undone."""
        names, whole = self.engine.names, self.engine.definition(kind)
        used = (k for k in TITLES if names[k].name in (whole.body / whole.divisor).free)
        known = {names["likelihood"].name: self.engine.model.likelihood} | {
            names[k].name: self.for_floats(k) for k in used
        }
        plain = whole.mapped(lambda term: self.closed(substitute(term, known))).in_order(list(whole.ranges))
        if not whole.ranges or kind == "bf" and not self.engine.has_sharp_prior:
            return plain
        found = self.closed(self.engine.quantity(kind))
        return plain if _cancels(found) and not _cancels(plain) and dimensions(plain) <= 3 else found

    @cached_property
    def estimator(self) -> Estimator:
        from ..cubature.estimator import Estimator  # NumPy is slow to import, and closed forms do without it

        return Estimator(self.case.enclosed, self.case.rows, self.case.model.is_improper)

    def require_marginal(self) -> None:
        """Nothing has a meaning unless the marginal density of the data is positive and finite."""
        marginal = self.closed(self.for_balls("marginal"))
        if self.case.model.is_improper and not self._is_finite(marginal):
            self.engine.refuse_improper_posterior(self.numbers)
            raise InputError(
                "The posterior may be improper: with these data, the integral over the parameters could not be shown "
                "to be finite. Use a proper prior."
            )
        if "Piecewise" in self.engine.model.likelihood.ops and is_certifiable(marginal):
            with precision(next(precisions(DEFAULT_DIGITS))), suppress(Rejected):
                if within(CERTIFYING_SECONDS, lambda: self.constants.ball(marginal).is_zero()):
                    raise InputError("These data cannot occur under any value that the prior allows.")

    def _is_finite(self, marginal: Term) -> bool:
        with precision(96):
            if is_certifiable(marginal):
                with suppress(Rejected):
                    if within(CERTIFYING_SECONDS, lambda: self.constants.ball(marginal).is_finite()):
                        return True
            with suppress(Rejected):
                return bool(self.estimator.ball(self.for_floats("marginal")).is_finite())
        return False
