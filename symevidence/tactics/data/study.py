"""What is plain about the sums and products in a goal and its facts: their expansions, signs and common parts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.binders import DISCRETE
from ...syntax.substitution import canonical, replace
from ...syntax.terms import BINDERS, FALSE, RELATIONS, Term, all_of, infinite, make
from ..calculus.double_sums import swapped
from ..calculus.products import multiply_out
from ..calculus.sums import summate
from ..calculus.totals import Total
from ..logic import binders_in, reduced, with_instances
from ..scope import Attempt, Scope, right_side
from .abstraction import as_numbers
from .columns import Columns

_MOST_TOTALS = 40


def totals_in(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """The finite products, and sums of data, that stand for one number, at any depth."""
    if "Product" in term.ops or term.ops >= {"Sum", "call"}:
        for position, arg in enumerate(term.args):
            yield from totals_in(arg, bound | {term.name} if term.op in BINDERS and not position else bound)
        if term.op in DISCRETE and term.free.isdisjoint(bound) and not any(map(infinite, term.args[1:])):
            yield term


@contextmanager
def if_possible() -> Iterator[None]:
    """Pass over a step that fails, unless it asks for a case split."""
    try:
        yield
    except Undecided:
        raise
    except Rejected:
        pass


def definitions(scope: Scope) -> list[Theorem]:
    """The facts that give a name to a formula in sums."""
    equations = (t for t in scope.theorems if t.conclusion.op == "==" and t.conclusion.args[0].op == "variable")
    return [t for t in equations if next(totals_in(t.conclusion), None)]


def restated(scope: Scope) -> Iterator[Theorem]:
    """A bound on a sum, or on a name such as xbar, is one on its expansion, which is what the normal form will meet."""
    for bound in (h for h in scope.given if h.op in RELATIONS - {"=="} and "oo" not in h.ops):
        statement, lemmas = bound, [scope.statements[canonical(bound)]]
        for definition in (t for t in definitions(scope) if t.conclusion.args[0].free == bound.free):
            statement, lemmas = replace(statement, *definition.conclusion.args), [*lemmas, definition]
        if next(totals_in(statement), None):
            with suppress(Rejected):
                expanded, values = reduced(scope, statement, partly=True)
                yield from (scope.solve(s, [*lemmas, *values], normalise=False) for s in (statement, expanded))


class Study:
    def __init__(self, scope: Scope, goal: Term) -> None:
        self.scope, self.goal = scope, goal
        self.totals: dict[Term, Term] = {}  # by their canonical spelling
        self.unexpanded: list[Term] = []  # those that are not written in terms of others
        self.expansions: list[Theorem] = []
        statements = [goal, *(fact.conclusion for fact in scope.theorems)]
        for total in sorted(dict.fromkeys(t for s in statements for t in totals_in(s)), key=lambda t: t.size):
            self._meet(total)
        for binder in dict.fromkeys(b for s in statements for b in binders_in(s) if b.op == "Derivative"):
            with if_possible():
                self._expand(self.scope.evaluate(binder))
        for total in list(self.unexpanded):
            self._relate(total)

    def learn(self, *lemmas: Theorem) -> None:
        self.scope = self.scope.knowing(*lemmas)

    def prove(self, *lemmas: Theorem) -> Theorem:
        scope = self.scope.knowing(*lemmas)
        return as_numbers(with_instances(scope, self.goal, *scope.statements), self.goal, self.expansions)

    def columns(self) -> list[Columns]:
        ranges: dict[tuple[Term, ...], list[Term]] = {}
        for total in (t for t in self.totals.values() if t.op == "Sum" and self.scope.holds(make("defined", t))):
            ranges.setdefault(tuple(map(self.scope.normal, total.args[1:])), []).append(total)
        return [Columns(self.scope, sums, self.goal) for sums in ranges.values()]

    def _meet(self, total: Term) -> None:
        if canonical(total) in self.totals or len(self.totals) >= _MOST_TOTALS:
            return
        self.totals[canonical(total)] = total
        with if_possible():
            equation = (summate if total.op == "Sum" else multiply_out)(self.scope, total)
            parts = [canonical(part) for part in totals_in(right_side(equation))]
            self.unexpanded += [total] * (canonical(total) in parts or not parts)
            self._expand(equation)
            if canonical(total) in parts:
                self.expansions.remove(equation)
            self.learn(*self._signs(total, equation))

    def _expand(self, equation: Theorem) -> None:
        self.learn(equation)
        self.expansions.append(equation)
        for part in totals_in(right_side(equation)):
            self._meet(part)

    def _signs(self, binder: Term, value: Theorem) -> Iterator[Theorem]:
        scope, total = self.scope, Total(self.scope, binder)
        if binder.op == "Product":
            if total.within.shows(total.written, ">=", 0):
                yield total.apply("product-nonnegative")
            return
        columns = Columns(scope, [binder], self.goal)
        is_empty = make("==", scope.normal(total.hi - total.lo + 1), 0)
        for sign, relation in ((1, ">"), (-1, ">"), (1, ">="), (-1, ">=")):
            pointwise = make(relation, sign * columns.bodies[0], 0)
            if columns.inside.holds(pointwise) and not scope.decided(is_empty):
                yield columns.summed(columns.inside.facts.decide(pointwise), value if sign > 0 else None)
                if (sign, relation) == (1, ">="):
                    yield from self._not_all_zero(binder)
                return

    def _not_all_zero(self, binder: Term) -> Iterator[Theorem]:
        """Nonnegative terms have a positive sum, if their vanishing would make another sum vanish that does not."""
        vanishes = make("<=", binder, 0)
        for other in self.totals.values():
            if other.op == "Sum" and other.args[1:] == binder.args[1:] and self.scope.shows(other, ">", 0):
                columns = Columns(self.scope.assuming(vanishes), [binder, other], self.goal)
                body, other_body = columns.bodies
                if other is not binder and columns.inside.holds(
                    make("or", make(">", body, 0), make("<=", other_body, 0))
                ):
                    with suppress(Rejected):
                        inside = columns.inside.knowing(columns.term_at_most_sum(body, columns.x, columns.inside))
                        opposite = columns.summed(as_numbers(inside, make(">=", -other_body, 0), self.expansions))
                        absurd = as_numbers(columns.scope.knowing(opposite), FALSE, self.expansions)
                        yield self.scope.glue(make(">", binder, 0), kernel.discharge(absurd, vanishes))
                        return

    def _relate(self, binder: Term) -> None:
        """Cut it wherever another range starts or stops, and change the order of a double sum."""
        scope, total = self.scope, Total(self.scope, binder)
        ends = (end for other in self.totals.values() for end in (other.args[1] - 1, other.args[2]))
        attempts: list[Attempt] = [partial(swapped, total)]
        for c in dict.fromkeys(map(scope.normal, ends)):
            is_inside = scope.holds(all_of(make("<=", total.lo - 1, c), make("<=", c, total.hi)))
            if is_inside and not scope.shows(c, "==", total.lo - 1) and not scope.shows(c, "==", total.hi):
                attempts.append(partial(total.apply, f"{total.kind}-split", c=c, d=scope.normal(c + 1)))
        for attempt in attempts:
            with if_possible():
                if equation := attempt():
                    self.learn(equation)
                    for part in totals_in(right_side(equation)):
                        self._meet(part)
