"""The further means of a program that writes a derivation, and must try things out before it takes a step."""

from collections.abc import Sequence

from ..kernel.theorem import Theorem
from ..syntax.terms import Term
from ..tactics import computing
from ..tactics.algebra.simplest import simplest
from ..tactics.logic import restored
from ..tactics.scope import Scope
from .derivation import Derivation
from .families import Membership
from .ledger import Ledger, Step
from .report import Written
from .scene import Source


class Workbench(Derivation):
    @property
    def ledger(self) -> Ledger:
        return self._ledger

    @property
    def scope(self) -> Scope:
        return self._ledger.scope

    def expanded(self, source: Source) -> Term:
        """In the kernel's terms."""
        return self._full(source)

    def folded(self, term: Term) -> Term:
        """With the abbreviations put back."""
        return self._notation.fold(term)

    def tidy_like(self, term: Term, model: Term) -> Term:
        """A simpler spelling, in the manner of another term."""
        return self.folded(simplest(self.scope, term, self._familiar, like=[model]))

    def value_of(
        self, term: Term, seconds: float, *, patient: bool, only: str | None = None, given: Sequence[Term] = ()
    ) -> Term:
        """A proposal for the term with its integrals worked out, or only those over one variable. It is no step."""
        self._ledger.restart_clock(seconds)
        with self.scope.search.patiently(patient):
            return computing.value_of(self.scope.assuming(*given), term, self._familiar, only)

    def follows(self, shown: Term, why: str, theorem: Theorem) -> Step:
        """A step from a theorem that was found elsewhere, whose hypotheses are proved here."""
        return self._step(shown, why, lambda _: self.scope.settle(theorem))

    def by_substituting(self, shown: Term, why: str, equations: list[Step]) -> Step:
        """A step that follows once the equations are put in. The search then need not see them, which can be slow."""
        theorems = [step.theorem for step in equations if step.theorem is not None]
        return self._step(shown, why, lambda goal: restored(goal, theorems, self._scope([]).prove))

    def leave_unsolved(self, integral: Written) -> None:
        """Report this integral in place of a closed form."""
        self._report.integral = integral

    def prove_family(self, density: Term, membership: Membership) -> None:
        """Prove it for the gate, which names the family if the density is the left side of the result."""
        self._ledger.family = membership, self.scope.prove(self.expanded(membership.statement(density)))
