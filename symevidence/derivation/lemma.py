"""Declaring a lemma: a result whose statement is known before it is proved, so that the search can look for it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps

from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.notation import Notation, statement_of
from ..syntax.terms import Term
from ..tactics.lemmas import Lemma
from .derivation import Derivation
from .ledger import Step
from .result import Result, result
from .workbench import Workbench

Proof = Callable[[Derivation], Step | None]


def lemma(id: str, statement: str, *, given: Iterable[str] = (), source: str = "") -> Callable[[Proof], Result]:
    """Declare a result that the later ones of its file may use unasked. The function gives the steps towards it."""
    hypotheses = [given] if isinstance(given, str) else list(given)
    notation = Notation()
    claim, *conditions = (notation.expand(statement_of(t)) for t in notation.read_together([statement, *hypotheses]))
    if any("call" in term.ops for term in (claim, *conditions)):
        raise InputError("A lemma is about numbers. For a sequence, declare a result and apply it with d.use.")

    def declare(proof: Proof) -> Result:
        @wraps(proof)
        def script(d: Workbench) -> Step:
            d.given(*hypotheses)
            stated = list(d.ledger.hypotheses)
            proof(d)
            if d.ledger.hypotheses != stated or d.expanded(statement) is not claim:
                raise InputError("A lemma's steps may not add a hypothesis, or define a name that its statement uses.")
            last = d.have(statement, "from the steps above")
            d.ledger.lines[-1].place = "{}:{}".format(*declared.place)
            return last

        declared = result(id, source=source)(script)
        declared.lemma = Lemma(claim, tuple(conditions), partial(_instance, declared, claim, conditions))
        return declared

    return declare


def _instance(declared: Result, claim: Term, conditions: list[Term], values: Mapping[str, Term]) -> Theorem:
    if (theorem := declared.checked()[1]) is None or not kernel.establishes(theorem, claim, conditions):
        raise Rejected(f"the lemma {declared.id} is not proved as it is stated")
    return kernel.instantiate(theorem, values)
