"""The terms of the sums over one range, side by side at one index."""

from functools import cached_property

from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, Form, as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at
from ...syntax.terms import Term, make
from ..algebra.shapes import linear_parts, separated
from ..calculus.totals import Total
from ..logic import with_instances
from ..scope import Scope, for_all, right_side


class Columns:
    def __init__(self, scope: Scope, sums: list[Term], *avoiding: Term) -> None:
        self.scope, self.sums = scope, sums
        self.x = scope.fresh("i", *sums, *avoiding)
        self.lo, self.hi = sums[0].args[1:]
        self.bodies = [body_at(total, self.x) for total in sums]
        self.range = self.total(self.x).range

    def total(self, body: Term) -> Total:
        return Total(self.scope, make("Sum", body, self.lo, self.hi, name=self.x.name))

    @cached_property
    def inside(self) -> Scope:
        return with_instances(self.scope.assuming(self.range), *self.bodies)

    def parts(self, body: Term) -> list[Form]:
        return list(linear_parts(self.inside, self.inside.form(body), self.x))

    @cached_property
    def shapes(self) -> list[Form]:
        """What the bodies are linear combinations of."""
        return list(dict.fromkeys([UNITY, *(shape for body in self.bodies for shape in self.parts(body))]))

    @cached_property
    def forms(self) -> list[Form]:
        """The shapes, and the bodies as they are written, less their constant factors."""
        whole = (separated(self.inside, self.inside.form(body), self.x)[1] for body in self.bodies)
        return list(dict.fromkeys([*whole, *self.shapes]))

    @cached_property
    def weights(self) -> dict[Form, Term]:
        """The forms that keep one sign, each made nonnegative."""
        signed = ((form, as_term(form.scaled(sign))) for form in self.forms for sign in (-1, 1))
        return {form: term for form, term in signed if self.inside.shows(term, ">=", 0)}

    def spans(self, body: Term) -> bool:
        """Whether its sum needs no sum that is not here already."""
        return set(self.parts(body)) <= set(self.shapes)

    def value(self, body: Term) -> Theorem:
        return self.scope.evaluate(self.total(body).binder)

    def summed(self, pointwise: Theorem, value: Theorem | None = None) -> Theorem:
        """From `gap >= 0` or `gap > 0` at each index, the same of the value of its sum."""
        relation, gap = pointwise.conclusion.op, pointwise.conclusion.args[0]
        value = value or self.value(gap)
        total = Total(self.scope.knowing(value), self.total(gap).binder)
        rule = "sum-positive" if relation == ">" else "sum-nonnegative"
        sign = total.apply(rule, for_all(pointwise, self.x, self.range))
        zero_first = self.scope.solve(make(relation.replace(">", "<"), 0, total.binder), [sign], normalise=False)
        return kernel.chain(zero_first, value)

    def term_at_most_sum(self, body: Term, index: Term, scope: Scope) -> Theorem:
        """For a nonnegative body, and an index that this scope knows to be in the range."""
        total, value = self.total(body), self.value(body)
        signs = for_all(self.inside.facts.decide(make(">=", body, 0)), self.x, self.range)
        bound = Total(scope.knowing(value), total.binder).apply("sum-term", signs, c=index)
        return scope.solve(
            make(">=", right_side(value) - body_at(total.binder, index), 0), [bound, value], normalise=False
        )
