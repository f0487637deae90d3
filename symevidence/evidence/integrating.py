"""Integrating out as many parameters as the search can, in the order that goes furthest."""

from contextlib import suppress

from ..derivation.workbench import Workbench
from ..kernel.errors import Rejected
from ..syntax.substitution import canonical, replace
from ..syntax.terms import Term, subterms
from ..tactics.algebra.shapes import linear_parts, powers, summands
from ..tactics.calculus.totals import Total
from ..tactics.logic import binders_in
from ..tactics.scope import OutOfTime, Scope

SEARCH_SECONDS = 3.0
_MOST_WHOLE_ORDERS = 6
_ALGEBRAIC = {"add", "mul", "neg", "div", "pow", "sqrt", "Abs", "number", "variable"}


def _looks_like_a_kernel(scope: Scope, binder: Term) -> bool:
    """Whether the integrand has as few factors as a named density has. The search fails slowly on others."""
    total = Total(scope, binder)
    if binder.op == "Sum" or binders_in(total.written):
        return binder.op == "Sum" or all(total.x.name not in inner.free for inner in binders_in(total.written))
    for term in summands(total.written, total.x):
        cases = [part for part in subterms(term) if part.op == "Piecewise"]
        for case in cases:
            term = replace(term, case, case.args[0])
        with suppress(Rejected):
            bases, exponent = powers(total.within, total.within.form(term), total.x)
            shapes = linear_parts(total.within, exponent, total.x)
            moving = (t for base in bases for t in subterms(base) if total.x.name in t.free)
            if (
                len(bases) > 2 - bool(shapes)
                or len(shapes) > 2
                or any(t.op not in {*_ALGEBRAIC, "exp"} for t in moving)
            ):
                return False
    return True


class Integrator:
    def __init__(self, parameters: set[str], is_hurried: bool) -> None:
        self._parameters, self._is_hurried = parameters, is_hurried
        self._stuck: set[Term] = set()  # integrals in one variable that the search has given up

    def nested(self, term: Term) -> list[Term]:
        """The integrals in a term, and the sums over a parameter, innermost first."""
        is_total = term.op == "Integral" or term.op == "Sum" and term.name in self._parameters
        return [binder for arg in term.args for binder in self.nested(arg)] + [term] * is_total

    def worked_out(self, d: Workbench, orders: list[Term], hopeless: list[Term]) -> tuple[int, Term, Exception | None]:
        """The first order that gives a closed form, or else the one that leaves least; and what stopped the search."""
        if "Product" in orders[0].ops:
            return 0, orders[0], None
        complaint, tries = None, [*((i, False) for i in range(len(orders[:_MOST_WHOLE_ORDERS]))), (0, True)]
        for position, patient in () if self._is_hurried else tries:
            if not any(binder in hopeless for binder in binders_in(orders[position])):
                try:
                    return position, d.value_of(orders[position], SEARCH_SECONDS, patient=patient), None
                except (Rejected, OutOfTime) as error:
                    complaint = complaint or error
        options: list[Term] = []
        for order in orders:
            options.append(self._partly(d, order, hopeless))
            if all(binder in hopeless for binder in binders_in(options[-1])):
                break
        position = min(range(len(options)), key=lambda i: len(self.nested(options[i])))
        return position, options[position], complaint

    def _partly(self, d: Workbench, term: Term, hopeless: list[Term]) -> Term:
        """With the integrals worked out from the inside, up to the first that has no closed form."""
        for whole in (binder for binder in binders_in(term) if binder not in hopeless):
            value = whole
            for name in (binder.name for binder in self.nested(whole)):
                inner = next((canonical(b) for b in self.nested(value) if b.name == name), None)
                if inner is not None and inner not in self._stuck:
                    try:
                        if self._is_promising(d.scope, value, name):
                            value = d.value_of(value, SEARCH_SECONDS / 2, patient=False, only=name)
                    except (Rejected, OutOfTime):
                        self._stuck.add(inner)
            term = replace(term, whole, value)
        if self._is_hurried and not binders_in(term):
            with suppress(Rejected, OutOfTime):
                return d.value_of(term, SEARCH_SECONDS, patient=False)
        return term

    def _is_promising(self, scope: Scope, term: Term, name: str) -> bool:
        for binder in (b for b in binders_in(term) if any(inner.name == name for inner in self.nested(b))):
            if binder.name != name:
                total = Total(scope, binder)
                return self._is_promising(scope.assuming(total.range), total.written, name)
            is_open = any(name in inner.free for inner in self.nested(binder.args[0]))
            return not is_open and (not self._is_hurried or _looks_like_a_kernel(scope, binder))
        return False
