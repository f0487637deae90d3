"""What sums, products and integrals share: a body over a range, and congruence. Sums and integrals are linear too."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.binders import DISCRETE
from ...syntax.substitution import Lambda, body_at, canonical
from ...syntax.terms import BINDERS, CALCULUS, ONE, Operand, Term, all_of, make, subterms
from ..algebra.shapes import depends, linear_parts, summands
from ..logic import binders_in, reduced, restored, rewritten, with_instances
from ..scope import Scope, for_all, of, right_side
from ..search import Stuck

_ARITHMETIC = ("add", "neg", "mul", "div", "pow")


class Total:
    """A sum, a product or an integral, opened at a fresh variable x."""

    def __init__(self, scope: Scope, binder: Term) -> None:
        self.scope, self.binder, self.kind = scope, binder, binder.op.lower()
        self.x = scope.fresh(binder.name, binder)
        self.written = body_at(binder, self.x)
        self.lo, self.hi = binder.args[1:]
        below = "<" if self.kind == "integral" else "<="
        between = all_of(make(below, self.lo, self.x), make(below, self.x, self.hi))
        self.range = between if self.kind == "integral" else all_of(make("integer", self.x), between)

    @cached_property
    def within(self) -> Scope:
        """With x in the range, before the body is looked at."""
        return with_instances(self.scope.assuming(self.range), self.written)

    @cached_property
    def buries_sums(self) -> bool:
        """Whether a sum of data that varies with x stands inside a function, where expanding it would not help."""
        wrappers = (t for t in subterms(self.written) if t.op not in (*_ARITHMETIC, *BINDERS))
        return any(b.op == "Sum" and "call" in b.ops and self.x.name in b.free for t in wrappers for b in binders_in(t))

    @cached_property
    def _opened(self) -> tuple[Scope, Term]:
        if self.buries_sums:
            sums = (inner for inner in binders_in(self.written) if inner.op == "Sum")
            return self.within.knowing(*(self.within.prove(make("defined", inner)) for inner in sums)), self.written
        for inner in binders_in(self.written):  # a mean inside a sum is found once, and spelled as it is outside
            if inner.op in DISCRETE and "call" in inner.ops and self.x.name not in inner.free:
                with suppress(Rejected):
                    self.within.evaluated[inner] = self.scope.evaluate(inner)
        body, equations = reduced(self.within, self.written, partly=True)
        return self.within.knowing(*equations), body

    @property
    def inside(self) -> Scope:
        return self._opened[0]

    @property
    def body(self) -> Term:
        """The body, with the binders in it evaluated."""
        return self._opened[1]

    @cached_property
    def form(self) -> Form:
        return self.inside.form(self.body)

    def over(self, body: Operand, lo: Operand | None = None, hi: Operand | None = None) -> Term:
        return make(
            self.binder.op, body, self.lo if lo is None else lo, self.hi if hi is None else hi, name=self.x.name
        )

    def apply(self, rule: str, *lemmas: Theorem, **meanings: Operand | Lambda) -> Theorem:
        defaults: dict[str, Operand | Lambda] = {"f": of(self.x, self.written), "lo": self.lo, "hi": self.hi}
        return self.scope.apply(rule, *lemmas, evaluate=self.scope.deeper().evaluate, **(defaults | meanings))

    def throughout(self, statement: Term) -> Theorem:
        return for_all(self.inside.prove(statement), self.x, self.range)

    def near(self, index: Term) -> Scope:
        """The scope, with what the universal facts say of the body at one index."""
        return with_instances(self.scope, body_at(self.binder, index)) if "call" in self.binder.ops else self.scope

    def has_value(self) -> Theorem:
        """For a finite sum or product."""
        return self.apply(f"{self.kind}-finite", a=self.lo, b=self.hi)

    def after_asking(self, question: Term, cut: Callable[["Total", Term], Theorem | None]) -> Theorem:
        """Answer the body's request for a case split by cutting the range, or pass it on."""
        if self.x.name not in question.free:
            raise Undecided(question)
        if (theorem := cut(self, question)) is None:
            raise Stuck(question)
        return theorem

    def body_of(self, equation: Theorem) -> Term:
        return body_at(equation.conclusion.args[0], self.x)

    def like(self, equation: Theorem) -> Theorem:
        """From the value of a total over the same range whose body is equal."""
        other = self.body_of(equation)
        if other is self.written:
            return equation
        return self.apply(
            f"{self.kind}-congruence", equation, self.throughout(make("==", self.written, other)), g=of(self.x, other)
        )

    def rewritten(self, equations: list[Theorem]) -> Theorem:
        """From the total of what these equations, which hold inside, make of its normal form."""
        inside, plain = self.inside, as_term(self.form)
        other = inside.normal(rewritten(plain, equations))
        value = self.scope.deeper().evaluate(self.over(other))
        same = restored(make("==", plain, other), equations, inside.prove)
        same = for_all(kernel.chain(inside.prove(make("==", self.written, plain)), same), self.x, self.range)
        return self.apply(f"{self.kind}-congruence", value, same, g=of(self.x, other))

    def in_this_range(self, equation: Theorem) -> Theorem:
        """The value of another total, with its ends spelled as this one's."""
        _, p, q = equation.conclusion.args[0].args
        return self.apply(f"{self.kind}-same-range", equation, f=of(self.x, self.body_of(equation)), p=p, q=q)

    def combined(self, parts: Iterable[tuple[Term, Theorem]]) -> Theorem:
        """From the values of totals over the same range, of which this one is a linear combination."""
        total = None
        for c, part in parts:
            part = self.apply(f"{self.kind}-scale", part, f=of(self.x, self.body_of(part)), c=c)
            if total is not None:
                f, g = (of(self.x, self.body_of(equation)) for equation in (total, part))
                part = self.apply(f"{self.kind}-add", total, part, f=f, g=g)
            total = part
        if total is None:
            raise Rejected("nothing to combine")
        return self.like(total)

    def multiple_of(self, body: Term) -> Term | None:
        """The constant by which this body exceeds another, if there is one."""
        other = self.inside.form(body)
        ratio = self.inside.algebra.quotient(self.form, other) if other.coefficient else None
        return None if ratio is None or depends(ratio, self.x) else as_term(ratio)

    def by_summands(self) -> Theorem | None:
        if not 1 < len(terms := summands(self.body, self.x)) <= 30:
            return None
        return self.combined((ONE, self.scope.deeper().evaluate(self.over(term))) for term in terms)

    def termwise(self) -> Theorem | None:
        parts = linear_parts(self.inside, self.form, self.x)
        if not 1 < len(parts) <= 60:
            return None
        evaluate = self.scope.deeper().evaluate
        return self.combined((as_term(c), evaluate(self.over(as_term(shape)))) for shape, c in parts.items())

    def mentioned(self) -> list[Term]:
        """Totals of the same kind that the facts give a value."""
        found = [t for fact in self.scope.theorems for t in subterms(fact.conclusion) if t.op == self.binder.op]
        return [t for t in dict.fromkeys(found) if self.scope.holds(make("defined", t))]

    def from_a_value(self) -> Theorem | None:
        """A multiple of a total that an earlier step has evaluated."""
        plain = (other for other in self.mentioned() if other.args[0].ops.isdisjoint(CALCULUS))
        return self._from(other for other in plain if stated_value(self.scope, other))

    def from_facts(self) -> Theorem | None:
        """A multiple of a total that the facts speak of."""
        return self._from(self.mentioned())

    def _from(self, others: Iterable[Term]) -> Theorem | None:
        for other in others:
            if self.scope.shows(self.lo, "==", other.args[1]) and self.scope.shows(self.hi, "==", other.args[2]):
                body = body_at(other, self.x)
                if (c := self.multiple_of(reduced(self.inside, body, partly=True)[0])) is not None:
                    return self.combined([(c, self.in_this_range(value_in_facts(self.scope, other)))])
        return None


def value_in_facts(scope: Scope, binder: Term) -> Theorem:
    """The equation that the facts have for a binder with a value, or else `binder == binder`."""
    return stated_value(scope, binder) or scope.facts.decide(make("==", binder, binder))


def stated_value(scope: Scope, binder: Term) -> Theorem | None:
    for theorem in scope.theorems:
        fact = theorem.conclusion
        if (
            fact.op == "=="
            and canonical(fact.args[0]) is canonical(binder)
            and right_side(theorem).ops.isdisjoint(CALCULUS)
        ):
            return theorem
    return None
