"""Whether mpmath agrees with a statement at some points."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..functions import TRANSCENDENTAL, WAVES, having
from ..functions.record import Trait
from ..syntax.binders import AVERAGES
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import BINDERS, RELATIONS, Term, subterms
from ..syntax.walk import unquantified
from ..timelimit import within
from .evaluation import DIGITS, NoValue, Values, value
from .quadrature import Number, Unreliable, mp

Example = Mapping[str, Term | Lambda]
_TRIAL_VALUES = [mp.mpf(text) for text in ("1", "2", "3", "0.5", "0.75", "1.375", "-1", "0", "5")]
_MAY_CANCEL = BINDERS | {"log", "loggamma", "sin", "cos", "Abs", "Max", "Min", "Piecewise"}
_ROUNDED = BINDERS | TRANSCENDENTAL | {"sqrt", "pow"}
_CLEAR_GAP = 1e-12  # quadrature can fall short of its goal, so a smaller gap is no disagreement
_AVERAGING_SECONDS = 2.0  # enough for one nested integral


class Agreement(NamedTuple):
    points: int
    digits: int = DIGITS
    disagreement: Example | None = None


def agreement(statement: Term, examples: Sequence[Example], seconds: float, certain: bool = False) -> Agreement:
    """Evaluate at each example. With `certain`, a near tie does not count in favour of a strict inequality."""
    seconds = min(seconds, _AVERAGING_SECONDS) if statement.ops & AVERAGES else seconds
    deadline, count = time.monotonic() + seconds, 0
    for example in examples:
        holds = within(deadline - time.monotonic(), lambda: truth_at(statement, example, certain))  # noqa: B023
        if holds is False:
            return Agreement(count, disagreement=example)
        count += holds is True
    return Agreement(count)


def truth_at(statement: Term, example: Example, certain: bool = False) -> bool | None:
    """None where mpmath cannot tell."""
    return _truth_at(statement, tuple(sorted(example.items())), certain)


@lru_cache(maxsize=64)  # the hunt for a witness and the last verdict ask about the same points
def _truth_at(statement: Term, meanings: tuple[tuple[str, Term | Lambda], ...], certain: bool) -> bool | None:
    example = dict(meanings)
    functions = {name: f for name, f in example.items() if isinstance(f, Lambda)}
    try:
        values = {name: value(term, {}) for name, term in example.items() if isinstance(term, Term)}
        return (
            _Judge(certain).truth(substitute(statement, {}, functions), values)
            if statement.free <= values.keys()
            else None
        )
    except (Unreliable, OverflowError, mp.NoConvergence):
        return None
    finally:
        mp.dps = 42  # an interruption may have skipped the end of a workdps block


def _scale(term: Term, values: Values) -> Number:
    """The size of what is added up in a term, against which rounding is judged."""
    if term.op in ("add", "neg"):
        return max(_scale(arg, values) for arg in term.args)
    if term.op == "mul":
        return mp.fprod(_scale(arg, values) for arg in term.args)
    if term.op == "div":
        return _scale(term.args[0], values) / abs(value(term.args[1], values))
    size = abs(value(term, values))
    return 1 if size < 1e-30 and term.op in _MAY_CANCEL else size


def _loses_digits(statement: Term, values: Values) -> bool:
    """Whether a sum of rounded terms cancels so far, or a wave is so near 0, that the rest cannot be trusted."""
    for term in subterms(statement, under_binders=True):
        may_cancel = term.op == "add" and term.ops & _ROUNDED or term.op in WAVES and "pi" in term.ops
        if may_cancel and term.free <= values.keys() and term not in statement.args:
            with suppress(NoValue):
                if abs(value(term, values)) < _CLEAR_GAP * _scale(term, values):
                    return True
    return False


class _Judge(NamedTuple):
    certain: bool

    def truth(self, statement: Term, values: Values) -> bool | None:
        op, args = statement.op, statement.args
        if op in RELATIONS:
            holds = self.compared(statement, values)
            return None if holds is False and _loses_digits(statement, values) else holds
        if op == "forall":
            names, body = unquantified(statement)
            trials = product(_TRIAL_VALUES[: 9 if len(names) < 2 else 5], repeat=len(names))
            for trial in trials:
                holds = self.truth(body, {**values, **dict(zip(names, trial, strict=True))})
                if holds is False or holds is None and self.certain:
                    return holds
            return True
        if op in ("when", "implies"):
            holds = self.truth(args[0], values)
            conclusion = True if holds is False else self.truth(args[1], values)
            is_doubtful = holds is None or "forall" in args[0].ops  # a few trials do not establish a forall
            return None if conclusion is False and is_doubtful else conclusion
        if op in ("defined", "integer"):
            if statement.ops & AVERAGES and (op == "integer" or not self.certain):
                return None  # quadrature rounds, and may not see a divergence that begins far out
            if any(part.op in ("tan", *WAVES) and "pi" in part.ops for part in subterms(statement)):
                return None  # rounding hides a zero of a wave
            try:
                test = mp.isint if op == "integer" else mp.isfinite
                return None if args[0].is_statement else bool(test(value(args[0], values)))
            except NoValue:
                return False
        truths = [self.truth(arg, values) for arg in args]
        if op in ("and", "or"):
            decisive = op == "or"
            return decisive if decisive in truths else None if None in truths else not decisive
        if op in ("not", "iff"):
            holds = None if None in truths else truths[0] == (op == "iff" and truths[1])
            return None if holds is False and "forall" in statement.ops else holds
        return op == "True"

    def compared(self, comparison: Term, values: Values) -> bool | None:
        op = comparison.op
        if any(part.op in AVERAGES and 0 < abs(value(part, values)) < 1e-30 for part in subterms(comparison)):
            return None  # a rare event, or rounding
        try:
            left, right = (value(side, values) for side in comparison.args)
            gap = mp.mpf(0) if left == right else abs(left - right)
            if 0 < gap < mp.inf:
                gap /= max(_scale(side, values) for side in comparison.args)
        except NoValue:
            return False
        if gap <= mp.mpf(10) ** -DIGITS:
            may_have_rounded = gap or self.certain or comparison.ops & (having(Trait.LEVELS_OFF) | AVERAGES)
            return True if op in ("==", "<=", ">=") else None if may_have_rounded else False
        holds = op == "!=" or op != "==" and bool(left < right) == ("<" in op)
        return None if not holds and gap < _CLEAR_GAP and comparison.ops & BINDERS else holds
