"""The hypotheses and the notation of a derivation, and its plainest step."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.chance import is_about_chance
from ..syntax.events import EventSpace
from ..syntax.notation import refuse_decided, statement_of
from ..syntax.sequences import loose_indices, refuse_index
from ..syntax.substitution import Lambda
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import Term, all_of, conjuncts
from ..tactics.logic import in_case, specialised
from ..tactics.probability.goals import with_moments
from ..tactics.scope import Scope
from .ledger import Earlier, Instance, Ledger, Step
from .report import Report

Source = Any  # text, a number, a SymPy expression, a term, or a step that computed a value
Support = Iterable[Step | Instance]


class Scene:
    def __init__(self, report: Report, look_up: Callable[[str], Earlier]) -> None:
        self._report, self._look_up, self._ledger = report, look_up, Ledger()
        self._notation = self._ledger.notation
        self._last: Step | None = None
        self._random: set[str] = set()

    def _read(self, source: Source, bound: Iterable[str] = ()) -> Term:
        """SymPy has already used what its symbols were declared to be, so that becomes a hypothesis."""
        if isinstance(source, Step):
            return source.shown if source.value is None else source.value
        shown = self._notation.read(source, [*self._ledger.bound, *bound])
        self._given(h for h in assumptions(source) if h not in self._ledger.hypotheses)
        return shown

    def _full(self, source: Source) -> Term:
        return self._notation.expand(self._read(source))

    def _meanings(self, values: dict[str, Source]) -> dict[str, Term | Lambda]:
        return self._notation.meanings({name: v if isinstance(v, str) else self._read(v) for name, v in values.items()})

    @property
    def _familiar(self) -> list[Term]:
        bodies = (d.body for d in reversed(self._notation.definitions.values()) if not d.head.args)
        return [body for body in bodies if not is_about_chance(body)]

    # Setting the scene

    def given(self, *hypotheses: Source) -> Step:
        """Add hypotheses to the result."""
        self._notation.read_together(h for h in hypotheses if not isinstance(h, Step))
        terms = [statement_of(self._read(hypothesis)) for hypothesis in hypotheses]
        self._notation.declare_random(terms)
        randoms = self._notation.randoms
        for name in sorted({name for line in self._ledger.lines for name in line.statement.full.free} - self._random):
            if name in randoms:
                raise InputError(f"'{name}' is already in use as a number; declare it as random before its first use.")
        self._random = {*randoms.declared, *randoms.general, *randoms.derived}
        for hypothesis, term in zip(hypotheses, terms, strict=True):
            refuse_decided(hypothesis)
            for index in sorted(loose_indices(term, [*terms, *self._ledger.hypotheses])):
                if not all(map(randoms.declares, conjuncts(self._notation.written_out(term)))):
                    refuse_index(term, index)
        self._given(terms)
        return Step(all_of(*terms), kernel.assume(all_of(*map(self._notation.supposed, terms))))

    def _given(self, terms: Iterable[Term]) -> None:
        for term in terms:
            if self._ledger.blocks:
                raise InputError("A hypothesis of the result cannot be added inside a block.")
            self._report.given.append(self._ledger.written(term))
            self._assume(self._notation.supposed(term))

    def _assume(self, *statements: Term) -> None:
        self._ledger.restart_clock()
        self._ledger.hypotheses += [part for statement in statements for part in conjuncts(statement)]
        self._ledger.scope = in_case(self._ledger.scope, *statements)
        if any(map(is_about_chance, statements)):
            self._ledger.scope = with_moments(self._ledger.scope)

    def let(self, name: str, meaning: Source, *, latex: str | None = None) -> None:
        """Define an abbreviation, `k`, or a function, `f(x)`. A step's computed value can be the meaning."""
        if any(
            name.strip() in h.free
            for h in (*self._ledger.hypotheses, *(line.statement.full for line in self._ledger.lines))
        ):
            raise InputError(f"'{name}' is already in use as a variable; define it before its first use.")
        definition = self._notation.define(name, meaning if isinstance(meaning, str) else self._read(meaning))
        self._report.definitions.append(definition)
        self.latex(**{definition.head.name: latex} if latex else {})

    def function(self, *heads: str) -> None:
        """Declare unknown functions, such as `q(c)`. They have a value everywhere; state the rest with `given`."""
        self._report.functions += map(self._notation.declare, heads)

    def events(self, *names: str) -> None:
        """Declare events, for use in P, RB, BF, subset, disjoint, partition and independent."""
        if self._report.events:
            raise InputError("Declare all the events at once.")
        self._notation.events, self._report.events = EventSpace(names), list(names)
        self._assume(*self._notation.events.axioms)

    def latex(self, **symbols: str) -> None:
        """Set the LaTeX of names. For a function, #1 and #2 may stand for its arguments."""
        self._report.symbols.update(symbols)

    def example(self, **values: Source) -> None:
        """Meanings that meet the hypotheses. They show the result is not vacuous, and mpmath checks steps there."""
        self._ledger.declared_examples.append(self._meanings(values))

    # Steps

    def _step(
        self,
        shown: Term,
        why: str,
        prove: Callable[[Term], Theorem],
        value: Term | None = None,
        uses: str | None = None,
    ) -> Step:
        self._last = self._ledger.keep(self._ledger.record(shown, why, prove, uses=uses))
        self._last.value = self._last.value if value is None else value
        return self._last

    def _scope(self, using: Support | None) -> Scope:
        scope = self._ledger.scope
        if using is None:
            return scope
        theorems = []
        for support in using:
            step = support if isinstance(support, Step) else support.step
            if (theorem := step.theorem) is None:
                raise Rejected("it rests on a step that failed")
            self._ledger.support += [] if step.line is None else [step.line]
            while isinstance(support, Instance) and theorem.conclusion.op == "forall":
                name = theorem.conclusion.name.rstrip("_")
                theorem = specialised(scope, theorem, self._full(support.values.get(name, name)))
            is_guarded = isinstance(support, Instance) and theorem.conclusion.op == "when"
            theorems.append(scope.settle(kernel.undischarge(theorem)) if is_guarded else theorem)
        return with_moments(in_case(Scope(scope.search), *scope.given)).knowing(*theorems)

    def have(self, statement: Source, why: str = "", *, using: Support | None = None) -> Step:
        """State something and prove it from the hypotheses and the earlier steps, or only from those in `using`."""
        refuse_decided(statement)
        return self._step(statement_of(self._read(statement)), why, lambda goal: self._scope(using).prove(goal))
