"""Integrating out as many parameters as the search can, in an order that goes far."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..derivation.workbench import Workbench
from ..kernel.algebra import as_term
from ..kernel.errors import Rejected
from ..syntax.products import factors_of, product_of
from ..syntax.substitution import canonical, replace
from ..syntax.terms import ONE, Term, subterms, variable
from ..tactics.algebra.shapes import linear_parts, powers, summands
from ..tactics.calculus.totals import Total
from ..tactics.logic import binders_in
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime
from .factors import Iterated

SEARCH_SECONDS = 3.0
_MOST_WHOLE_ORDERS = 6
_ALGEBRAIC = {"add", "mul", "neg", "div", "pow", "sqrt", "Abs", "exp", "number", "variable"}


class Outcome(NamedTuple):
    order: tuple[str, ...]  # the outermost variable first
    value: Term  # with the integrals that have no closed form
    complaint: Exception | None = None


def _looks_like_a_kernel(scope: Scope, binder: Term) -> bool:
    """Whether the integrand has as few factors as a named density has. The search fails slowly on others."""
    if binder.op == "Sum":
        return True
    total = Total(scope, binder)
    for term in summands(total.written, total.x):
        for case in [part for part in subterms(term) if part.op == "Piecewise"]:
            term = replace(term, case, case.args[0])
        with suppress(Rejected):
            bases, exponent = powers(total.within, total.within.form(term), total.x)
            shapes = linear_parts(total.within, exponent, total.x)
            moving = (t for part in (*bases, as_term(exponent)) for t in subterms(part) if total.x.name in t.free)
            if len(bases) > 2 - bool(shapes) or len(shapes) > 2 or any(t.op not in _ALGEBRAIC for t in moving):
                return False
    return True


class Integrator:
    def __init__(self, parameters: set[str], is_hurried: bool) -> None:
        self._parameters, self._is_hurried = parameters, is_hurried
        self._known: dict[Term, Term | None] = {}  # integrals in one variable, with their values if they were found

    def nested(self, term: Term) -> list[Term]:
        """The integrals in a term, and the sums over a parameter, innermost first."""
        is_total = term.op == "Integral" or term.op == "Sum" and term.name in self._parameters
        return [binder for arg in term.args for binder in self.nested(arg)] + [term] * is_total

    def worked_out(self, d: Workbench, whole: Iterated, hopeless: list[Term]) -> Outcome:
        """A closed form if any order gives one. The hopeless integrals are not tried again."""
        orders, complaint = list(islice(whole.orders(), _MOST_WHOLE_ORDERS)), None
        is_open = any(binder in hopeless or binder.op == "Product" for binder in binders_in(whole.body / whole.divisor))
        tries = [] if self._is_hurried or is_open else [*((order, False) for order in orders), (orders[0], True)]
        stepwise = None
        for order, patient in tries:
            try:
                return Outcome(order, d.value_of(whole.in_order(order), SEARCH_SECONDS, patient=patient))
            except (Rejected, OutOfTime) as error:
                complaint = complaint or error
            if not binders_in((stepwise := stepwise or self._one_by_one(d, whole, hopeless)).value):
                break
        order, value, _ = stepwise or self._one_by_one(d, whole, hopeless)
        if not binders_in(value):
            with suppress(Rejected, OutOfTime):
                value = d.value_of(value, SEARCH_SECONDS, patient=False)
        return Outcome(order, value, complaint)

    def _one_by_one(self, d: Workbench, whole: Iterated, hopeless: list[Term]) -> Outcome:
        """Each time over the factors that hold the variable, taking first the one that ties fewest others together."""
        left, done = list(whole.ranges), list[str]()
        factors = list(factors_of(self._inside(d, whole, hopeless)))
        while step := next(self._steps(d, whole, left, factors), None):
            name, value = step
            factors = [*(factor for factor in factors if name not in factor.free), *factors_of(value)]
            left.remove(name)
            done.insert(0, name)
        return Outcome((*left, *done), whole._replace(body=product_of(factors)).in_order(left))

    def _inside(self, d: Workbench, whole: Iterated, hopeless: list[Term]) -> Term:
        """The body, with the integrals that it holds itself, such as the constant of a density, worked out."""
        body = whole.body
        for binder in (b for b in binders_in(body) if b not in hopeless and b in self.nested(body)):
            if (value := self._value(d, whole, list(whole.ranges), binder)) is not None:
                body = replace(body, binder, value)
        return body

    def _steps(self, d: Workbench, whole: Iterated, left: list[str], factors: list[Term]) -> Iterator[tuple[str, Term]]:
        def ties(name: str) -> int:
            return len(self._parameters.intersection(n for f in factors if name in f.free for n in f.free))

        for name in sorted(left, key=lambda name: (ties(name), -left.index(name))):
            own, others = [f for f in factors if name in f.free], [other for other in left if other != name]
            if not any(name in end.free for other in others for end in whole.ranges[other].ends):
                integral = whole.ranges[name].total(product_of(own) if own else ONE, name)
                if (value := self._value(d, whole, others, integral)) is not None:
                    yield name, value

    def _value(self, d: Workbench, whole: Iterated, others: list[str], binder: Term) -> Term | None:
        if binder.args[0].ops & {"Product", "Integral"}:
            return None
        if (key := canonical(binder)) not in self._known:
            ranges = [whole.ranges[other].inside(variable(other)) for other in others]
            self._known[key] = None
            with suppress(Rejected, OutOfTime):
                if not self._is_hurried or _looks_like_a_kernel(d.scope.assuming(*ranges), binder):
                    value = d.value_of(binder, SEARCH_SECONDS / 2, patient=False, only=binder.name, given=ranges)
                    self._known[key] = None if self.nested(value) else value
        return self._known[key]
