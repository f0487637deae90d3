"""The steps that compute: solutions, optima, laws, and work on both sides of an identity."""

from __future__ import annotations

from collections.abc import Callable

from ..errors import InputError
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.draws import new_variable
from ..syntax.substitution import substitute
from ..syntax.terms import TRUE, Term, all_of, make
from ..tactics import computing
from ..tactics.algebra.simplest import simplest
from ..tactics.logic import with_instances
from ..tactics.probability.guessing import some_law
from ..tactics.scope import Scope
from .ledger import Step
from .report import quantified
from .scene import Scene, Source, Support


class Solving(Scene):
    def solve(self, equation: Source, unknown: str, why: str = "", *, where: Source = TRUE) -> Step:
        """Solve a step for any of its subterms; or find the only solution of an equation, where a condition holds."""
        is_known = isinstance(equation, Step)
        shown, x, condition = (
            equation.shown if is_known else self._read(equation),
            self._read(unknown),
            self._read(where),
        )
        if shown.op != "==":
            raise InputError(f"'{shown!r}' is not an equation.")

        def statement(value: Term) -> Term:
            return (
                make("==", x, value)
                if is_known
                else quantified(make("iff", shown, make("==", x, value)), [x.name], [condition])
            )

        return self._solved(
            self._notation.expand(shown), x, condition, statement, why, [equation] if is_known else None
        )

    def minimise(
        self,
        objective: Source,
        unknown: str,
        why: str = "",
        *,
        where: Source = TRUE,
        at: Source = None,
        using: Support | None = None,
    ) -> Step:
        """Find the unique global minimiser where a condition holds, or prove that `at` is it."""
        return self._extremum(">", objective, unknown, where, at, why, using)

    def maximise(
        self,
        objective: Source,
        unknown: str,
        why: str = "",
        *,
        where: Source = TRUE,
        at: Source = None,
        using: Support | None = None,
    ) -> Step:
        """Find the unique global maximiser where a condition holds, or prove that `at` is it."""
        return self._extremum("<", objective, unknown, where, at, why, using)

    def _extremum(
        self,
        elsewhere: str,
        objective: Source,
        unknown: str,
        where: Source,
        at: Source,
        why: str,
        using: Support | None,
    ) -> Step:
        shown, x, condition = self._read(objective), self._read(unknown), self._read(where)

        def statement(value: Term) -> Term:
            there = [
                self._notation.fold(substitute(self._notation.expand(t), {x.name: self._notation.expand(value)}))
                for t in (condition, shown)
            ]
            return all_of(
                there[0], quantified(make(elsewhere, shown, there[1]), [x.name], [condition, make("!=", x, value)])
            )

        if at is not None:
            best = self._read(at)
            return self._step(statement(best), why, lambda goal: self._scope(using).prove(goal), best)
        equation = self._ledger.compute(
            lambda: computing.balance(self._notation.expand(shown), x), f"find where {shown!r} turns"
        )
        return self._solved(equation, x, condition, statement, why, using)

    def _solved(
        self,
        equation: Term,
        x: Term,
        condition: Term,
        statement: Callable[[Term], Term],
        why: str,
        using: Support | None,
    ) -> Step:
        def root() -> Term:
            inside, target = (self._ledger.scope.assuming(self._notation.expand(condition)), self._notation.expand(x))
            roots = list(computing.solutions(inside, equation, target, self._familiar))
            allowed = (
                r
                for r in roots
                if len(roots) == 1
                and condition is TRUE
                or self._ledger.scope.deeper().attempt(
                    all_of(make("defined", r), substitute(self._notation.expand(condition), {x.name: r}))
                )
            )
            if (found := next(allowed, None)) is None:
                raise Rejected("no solution was found")
            return found

        value = self._notation.fold(self._ledger.compute(root, f"solve for {x!r}"))
        return self._step(statement(value), why, lambda goal: self._scope(using).prove(goal), value)

    def law(self, subject: str, why: str = "", *, using: Support | None = None) -> Step:
        """Find the named law of a random term, such as `X + Y` or the posterior `p | K == k`, and prove it."""
        shown = self._read(f"({subject}) ~ Uniform(lower=0, upper=1)")
        x = new_variable("x")
        density = self._notation.expand(make("statistic", shown.args[0], x, name="pdf"))
        claim = self._notation.expand(shown)

        def written() -> Term:
            member = some_law(scope := self._scope(using), claim, density, x)
            values = (make("keyword", simplest(scope, v, self._familiar), name=k) for k, v in member.parameters.items())
            return make("law", *(v.with_args(map(self._notation.fold, v.args)) for v in values), name=member.family)

        law = self._ledger.compute(written, f"find the law of {subject}")
        return self._step(make("~", shown.args[0], law), why, lambda goal: self._scope(using).prove(goal))

    def _from_identity(
        self, identity: Step, why: str, derive: Callable[[Scope, Theorem], tuple[Term, list[Theorem]]]
    ) -> Step:
        lemmas: list[Theorem] = []

        def equation() -> Term:
            if identity.theorem is None:
                raise Rejected("it rests on a step that failed")
            found, lemmas[:] = derive(self._ledger.scope, identity.theorem)
            return found

        shown = self._notation.fold(self._ledger.compute(equation, f"work on both sides of {identity.shown!r}"))

        def prove(goal: Term) -> Theorem:
            near = with_instances(self._scope([]), goal)
            return near.glue(goal, *lemmas, *near.related(goal))

        return self._step(shown, why, prove)

    def differentiate(self, identity: Step, why: str = "", *, at: Source) -> Step:
        """From `forall(x, condition, left == right)`, equate the derivatives at an inner point."""
        return self._from_identity(
            identity, why, lambda scope, theorem: computing.differentiated(scope, theorem, self._full(at))
        )

    def integrate(self, identity: Step, why: str = "", *, lower: Source, upper: Source) -> Step:
        """From `forall(x, condition, Derivative(F, x) == f)`, find F(upper) - F(lower)."""
        ends = self._full(lower), self._full(upper)
        return self._from_identity(
            identity, why, lambda scope, theorem: computing.integrated(scope, theorem, *ends, self._familiar)
        )
