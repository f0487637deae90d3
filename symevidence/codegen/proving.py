"""Asking the kernel whether each rewriting kept the value."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise

from ..kernel import theorem as kernel
from ..kernel.calculus import domain
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.terms import TRUE, Term, make, subterms
from ..tactics.prover import open_scope
from ..tactics.scope import negation
from ..tactics.search import OutOfTime
from .helpers import meaning
from .regimes import Cases

_STEP_SECONDS = 1.0


def proof_of(claim: Term, given: list[Term], seconds: float) -> Theorem | None:
    with suppress(Rejected, OutOfTime):
        scope = open_scope(given, seconds)
        scope.search.patient = True
        return scope.prove(claim)
    return None


def _conditions(formula: Term) -> list[Term]:
    """What holds wherever it has a value, innermost first."""
    parts = [] if "Piecewise" in formula.ops else sorted(subterms(formula), key=lambda part: part.size)
    return [need for part in parts if part.args and part.free and (need := domain(part)) is not TRUE]


def all_proved(cases: Cases, histories: Sequence[list[Term]], given: list[Term], seconds: float) -> bool:
    """Whether each form, by the helpers' exact meanings, equals the formula in its case, where that is defined."""
    deadline, earlier = time.monotonic() + seconds, _conditions(histories[0][0])

    def equation(old: Term, new: Term, hypotheses: list[Term]) -> Theorem | None:
        left = min(deadline - time.monotonic(), _STEP_SECONDS)
        return proof_of(make("==", old, new), hypotheses, left) if left > 0 else None

    for (_, condition), history in zip(cases, histories, strict=True):
        known = [*given, *earlier, *([] if condition is TRUE else [meaning(condition)])]
        forms = list(dict.fromkeys(map(meaning, history)))
        first, last, theorem = forms[0], meaning(history[-1]), None
        if last is not first and (theorem := equation(first, last, known)) is None:
            steps = [equation(*step, known) for step in pairwise(forms[: forms.index(last) + 1])]
            theorem = reduce(kernel.chain, filter(None, steps)) if all(steps) else None
        if last is not first and not (theorem and kernel.establishes(theorem, make("==", first, last), known)):
            return False
        earlier.append(negation(meaning(condition)))
    return True
