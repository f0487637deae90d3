"""A sum from the one before it, where its terms too depend on its length: the method of Wilf and Zeilberger."""

from itertools import product

from ...kernel.algebra import as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, canonical, substitute
from ...syntax.terms import ONE, ZERO, Term, infinite, make, variable
from ..algebra import gosper
from ..algebra.shapes import is_rational
from ..logic import binders_in
from ..scope import of
from .series import FACTORIALS
from .telescoping import telescoped
from .totals import Total, value_in_facts


def by_recurrence(total: Total) -> Theorem | None:
    """In an induction step, where the facts give the sum before this one."""
    if infinite(total.hi) or as_term(total.form).ops.isdisjoint(FACTORIALS):
        return None
    for before, n in product(total.mentioned(), map(variable, sorted(total.hi.free & total.written.free))):
        is_next = canonical(substitute(before, {n.name: n + 1})) is canonical(total.binder)
        if is_next and n.name not in total.lo.free and not binders_in(value := total.scope.normal(before)):
            return _from_the_one_before(total, before, value, n)
    return None


def _from_the_one_before(total: Total, before: Term, value: Term, n: Term) -> Theorem | None:
    """The last terms are left out of the telescope, since its certificate may have a pole there."""
    scope, x, last = total.scope, total.x, before.args[2]
    if not scope.decided(make("<=", total.lo, last)):
        return None
    growth = scope.form(substitute(value, {n.name: n + 1}) / value) if scope.form(value).coefficient else None
    ratio = as_term(growth) if growth is not None and is_rational(scope, growth, n) else ONE
    end, earlier = scope.normal(last - 1), body_at(before, x)
    steps = Total(scope, total.over(total.written - ratio * earlier, hi=end))
    if (certificate := gosper.antidifference(steps.inside, steps.form, x) if steps.form.coefficient else ZERO) is None:
        return None
    differences = telescoped(steps, certificate)
    head = total.apply("sum-head", value_in_facts(scope, before), f=of(x, earlier), hi=last, c=end, d=last)
    start = Total(scope, total.over(total.written, hi=end)).combined([(ONE, differences), (ratio, head)])
    return total.apply("sum-split", start, c=end, d=last)
