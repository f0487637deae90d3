"""Asking the kernel whether each rewriting kept the value."""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from ..kernel import theorem as kernel
from ..kernel.calculus import domain
from ..kernel.errors import Rejected
from ..syntax.terms import TRUE, Term, make, subterms
from ..tactics.prover import open_scope
from ..tactics.scope import OutOfTime, negation
from .helpers import meaning
from .regimes import Cases

_STEP_SECONDS = 1.0


def is_proved(claim: Term, given: list[Term], seconds: float) -> bool:
    with suppress(Rejected, OutOfTime):
        scope = open_scope(given, seconds)
        scope.search.patient = True
        return kernel.establishes(scope.prove(claim), claim, given)
    return False


def _conditions(formula: Term) -> list[Term]:
    """What holds wherever it has a value, innermost first."""
    parts = [] if "Piecewise" in formula.ops else sorted(subterms(formula), key=lambda part: part.size)
    return [need for part in parts if part.args and part.free and (need := domain(part)) is not TRUE]


def all_proved(cases: Cases, histories: Sequence[list[Term]], given: list[Term], seconds: float) -> bool:
    """Whether each form equals the formula in its case, with the helpers' exact meanings: at once, or step by step."""
    deadline, earlier = time.monotonic() + seconds, _conditions(histories[0][0])

    def equal(old: Term, new: Term, hypotheses: list[Term]) -> bool:
        left = min(deadline - time.monotonic(), _STEP_SECONDS)
        return old is new or left > 0 and is_proved(make("==", meaning(old), meaning(new)), hypotheses, left)

    for (_, condition), history in zip(cases, histories, strict=True):
        known = [*given, *earlier, *([] if condition is TRUE else [condition])]
        if not equal(history[0], history[-1], known) and not all(equal(*step, known) for step in pairwise(history)):
            return False
        earlier.append(negation(condition))
    return True
