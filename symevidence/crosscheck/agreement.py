"""Whether mpmath agrees with a statement at some points."""

import time
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ..syntax.printer import quantified
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import BINDERS, RELATIONS, Term, subterms
from ..timelimit import within
from .evaluation import DIGITS, NoValue, Values, value
from .quadrature import Number, Unreliable, mp

Example = Mapping[str, Term | Lambda]
_TRIAL_VALUES = [Fraction(text) for text in "1 2 3 1/2 4/5 7/5 -1 0 5".split()]


class Agreement(NamedTuple):
    points: int
    digits: int = DIGITS
    disagreement: Example | None = None


def agreement(
    statement: Term, examples: Sequence[Example], seconds: float, certain: bool = False
) -> Agreement:
    """Evaluate at each example. With `certain`, a near tie does not count in favour of a strict inequality."""
    deadline, count = time.monotonic() + seconds, 0
    for example in examples:
        holds = within(deadline - time.monotonic(), lambda: truth_at(statement, example, certain))  # noqa: B023
        if holds is False:
            return Agreement(count, disagreement=example)
        count += holds is True
    return Agreement(count)


def truth_at(statement: Term, example: Example, certain: bool = False) -> bool | None:
    """None where mpmath cannot tell."""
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
    if term.op in ("mul", "div") and "add" in term.ops:
        return mp.fprod(
            _scale(arg, values) ** (-1 if term.op == "div" and i else 1)
            if not (term.op == "div" and i)
            else 1 / abs(value(arg, values))
            for i, arg in enumerate(term.args)
        )
    size = abs(value(term, values))
    return (
        max(size, 1)
        if term.op in (*BINDERS, "log", "sin", "cos", "Abs", "Max", "Min", "Piecewise") and size < 1e-30
        else size
    )


class _Judge(NamedTuple):
    certain: bool

    def truth(self, statement: Term, values: Values) -> bool | None:
        op, args = statement.op, statement.args
        if op in RELATIONS:
            return self.compared(op, args, values)
        if op == "forall":
            names, body = quantified(statement)
            trials = [
                mp.mpf(v.numerator) / v.denominator for v in _TRIAL_VALUES[: 9 if len(names) < 2 else 5]
            ]
            if all(
                self.truth(body, {**values, **dict(zip(names, trial, strict=True))}) is not False
                for trial in product(trials, repeat=len(names))
            ):
                return True
            return False
        if op in ("when", "implies"):
            holds = self.truth(args[0], values)
            conclusion = True if holds is False else self.truth(args[1], values)
            return None if conclusion is False and (holds is None or "forall" in args[0].ops) else conclusion
        if op in ("defined", "integer"):
            try:
                return (
                    None
                    if args[0].is_statement
                    else bool(mp.isint(x) if op == "integer" else mp.isfinite(x))
                    if (x := value(args[0], values)) is not None
                    else None
                )
            except NoValue:
                return False
        truths = [self.truth(arg, values) for arg in args]
        if op in ("and", "or"):
            return (op == "or") if (op == "or") in truths else None if None in truths else op == "and"
        if op in ("not", "iff"):
            holds = None if None in truths else truths[0] == (op == "iff" and truths[1])
            return None if holds is False and "forall" in statement.ops else holds
        return op == "True"

    def compared(self, op: str, sides: tuple[Term, ...], values: Values) -> bool | None:
        try:
            left, right = (value(side, values) for side in sides)
            is_tie = (
                left == right
                or mp.isfinite(left - right)
                and abs(left - right) <= mp.mpf(10) ** -DIGITS * max(_scale(side, values) for side in sides)
            )
        except NoValue:
            return False
        if is_tie:
            return (
                True
                if "=" in op and op != "!="
                else False
                if left == right
                and not any(t.op in ("exp", "erf") for side in sides for t in subterms(side))
                and not self.certain
                else None
            )
        return op == "!=" or op != "==" and bool(left < right) == ("<" in op)
