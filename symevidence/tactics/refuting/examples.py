"""The search for an example: numbers, sequences and functions that meet the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product

from ...functions import WAVES
from ...kernel import theorem as kernel
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES
from ...syntax.draws import general_variables
from ...syntax.substitution import substitute
from ...syntax.terms import (
    CALCULUS,
    ONE,
    TRUE,
    Term,
    all_of,
    variable,
)
from ..algebra import asking
from ..algebra.shapes import roots
from ..algebra.zeros import by_intermediate_value, plain_roots
from ..data.recurrences import laws_in
from ..logic import binders_in, reduced
from ..points import Point, Sampler, critical_terms
from ..scope import Scope
from ..search import OutOfTime
from .equations import in_algebraic_terms, solvable_in_algebraic_terms
from .joint_tables import joint_tables
from .parameters import for_sampling
from .solved_laws import solutions
from .solving import Exact, from_z3
from .tables import elements, plain_functions, plain_sequences, tables
from .witnesses import Witness, at, exactly, satisfies

_LARGEST_SYSTEM = 150


class Examples:
    """The claim only suggests where to sample."""

    def __init__(self, scope: Scope, claim: Term) -> None:
        self.scope, self.claim = scope, claim
        self.names = sorted(claim.free.union(*(h.free for h in scope.given)))
        self.is_of_chance = bool(all_of(claim, *scope.given).ops & AVERAGES)
        self.is_general = self.is_of_chance and bool(general_variables(claim, *scope.given))
        self.sampled = list(scope.given)
        with suppress(OutOfTime):
            self.sampled = for_sampling(scope) if self.is_of_chance and not self.is_general else self.sampled
        self.sampler = Sampler(self.sampled, self.names, [claim])
        self.points = self.sampler.points(count=12, tries=40)
        if not self.points:
            self.points = list(filter(self.sampler.meets, from_z3(scope, TRUE, self.names)))

    def consistency(self) -> tuple[Witness | None, Theorem] | None:
        """A theorem that the hypotheses can hold, after the example that it is about, if there is one."""
        given = self.scope.given
        if not self.points and not any(h.ops & {*CALCULUS, "call"} for h in given):
            self.points = self.sampler.points(count=4, tries=150, wild=True)
        # This is quicker than asking SymPy for a root.
        if not self.points and (theorem := by_intermediate_value(self.scope)) and not theorem.hypotheses:
            return None, theorem
        for witness in self._examples():
            with suppress(Rejected):
                return witness, satisfies(self.scope, given, witness)
        with suppress(Rejected):
            return None, kernel.solvable(all_of(*given), 2000)
        with suppress(Rejected):
            return None, solvable_in_algebraic_terms(self.scope)
        return None

    def _examples(self) -> Iterator[Witness]:
        given = self.scope.given
        if general_variables(*given):
            for joint, _, hypotheses in joint_tables(TRUE, list(given)):
                yield from map(joint.witness, islice(self._meeting(hypotheses)._examples(), 1))
            return
        for solution in solutions(self.scope, self.claim):
            small = self._meeting([h for h in (at(h, solution) for h in given) if h.free])
            yield from ({**numbers, **solution} for numbers in islice(small._examples(), 1))
        if self._is_recurrent():
            return
        for functions in plain_functions(*given):
            small = self._meeting([at(h, functions) for h in given])
            yield from ({**numbers, **functions} for numbers in islice(small._examples(), 1))
        if next(plain_functions(*given), None):
            return
        if not elements(*given):
            yield from chain(map(exactly, self.points), self._on_equations())
            return
        for table in tables(TRUE, list(given)):
            yield from map(table.witness, islice(self._meeting(table.given, table.claim)._examples(), 2))
        for sequences in plain_sequences(*given):
            small = self._meeting([at(h, sequences) for h in given])
            yield from ({**numbers, **sequences} for numbers in islice(small._examples(), 2))

    def _is_recurrent(self) -> bool:
        """Whether a recurrence governs the one sequence. No short table, nor a formula taken blindly, will meet it."""
        names = {element.name for element in elements(self.claim, *self.scope.given)}
        return len(names) == 1 and any(law.shifts for law in laws_in(self.scope.given))

    def _meeting(self, given: list[Term], claim: Term = TRUE) -> "Examples":
        return Examples(Scope(self.scope.search).assuming(*given), claim)

    def _at_zeros(self, statement: Term, starts: list[Point]) -> Iterator[Exact]:
        """Exact points, perhaps irrational, where a denominator, a gap or the gap's slope vanishes."""
        empty = Scope(self.scope.search)
        edges = critical_terms(all_of(statement, *(h for h in self.scope.given if h.op == "==")))
        for start, edge in product(starts, edges):
            for name in sorted(edge.free & start.keys()):
                others = exactly({other: value for other, value in start.items() if other != name})
                line, x, found = substitute(edge, others), variable(name), list[Term]()
                with suppress(Rejected):
                    found = roots(empty, line, x) or (plain_roots(line, x) if line.ops & WAVES else [])
                    if not found and line.size < 25 and line.ops & {*WAVES, "pow"} and empty.search.patient:
                        found = asking.solutions(empty, line, x)
                    found += roots(empty, derivative(line, name), x)
                yield from ({**others, name: root} for root in found if not root.free)

    def _on_equations(self) -> Iterator[Exact]:
        """Points for hypotheses that sampling cannot meet: equations with irrational roots, and binders."""
        plain = [h for h in self.scope.given if h.op != "==" and not binders_in(h)]
        hard = [h for h in self.scope.given if h not in plain]
        if hard and not any("call" in h.ops for h in self.scope.given):
            for old, given in in_algebraic_terms(Scope(self.scope.search), list(self.scope.given)):
                for new in islice(self._meeting(given)._examples(), 4):
                    yield {name: at(old.get(name, ONE), {name: ONE, **new}) for name in self.names}
            starts = Sampler(plain, self.names).points(count=5, tries=12)
            with suppress(Rejected):
                simpler = reduced(Scope(self.scope.search).assuming(*plain), all_of(*hard), partly=True)[0]
                yield from self._at_zeros(simpler, starts[:3])
            yield from map(exactly, starts)
            gaps = [h.args[0] - h.args[1] for h in hard if h.op == "==" and not binders_in(h)]
            if gaps and sum(gap.size for gap in gaps) < _LARGEST_SYSTEM:
                unknowns = list(map(variable, sorted({name for gap in gaps for name in gap.free})))
                for solution in (
                    asking.joint_solutions(Scope(self.scope.search).assuming(*plain), gaps, unknowns)
                    if unknowns
                    else ()
                ):
                    yield from ({**exactly(start), **solution} for start in starts[:2])
