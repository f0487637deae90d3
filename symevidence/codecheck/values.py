"""The value of a reference at one point, with certified digits."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from .. import workers
from ..derivation.claims import refuse_bad_timeout
from ..display import Displayed
from ..enclosure.constants import Ball
from ..errors import InputError, suggestion
from ..evidence.loading import BUILT_IN_MODELS
from ..kernel.balls import NoValue, Unsure, precision
from ..kernel.calculus import domain
from ..numeric.digits import DEFAULT_DIGITS, as_mpf, as_text, bits_for, checked_digits, is_narrow, logarithm
from ..numeric.inputs import Point
from ..numeric.searching import needs_search, plainest, proves, settled
from ..numeric.ties import holds, rationalised
from ..syntax.binders import DISCRETE
from ..syntax.draws import is_draw
from ..syntax.names import CONSTANTS
from ..syntax.sequences import is_element, sequences_in
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, Term, branches, conjuncts, infinite, lift, make, subterms
from ..tactics.readings import refuse_unsided_limits
from ..timelimit import within
from .references import TEST_FAMILIES, Reference, reference_at

VALUE_SECONDS = 60.0
_GRACE_SECONDS, _TIDYING_SECONDS = 5.0, 3.0
_LARGEST_SHOWN, _LONGEST_SHOWN = 2000, 80  # an exact value's parts before it is tidied, and characters after
_LONGEST_EXPONENT = 3000  # in bits


@dataclass(repr=False)
class Value(Displayed):
    """mpmath numbers that are right to `digits` digits, or None. `log_value` is also None for a negative value."""

    reference: str
    formula: Term | None  # as its author wrote it, if it has no id
    inputs: dict[str, list[Term] | Term]
    digits: int
    given: list[Term] = field(default_factory=list)  # the laws of its random variables
    value: Any = None
    log_value: Any = None
    exact: Term | None = None  # if that is short, and says more than the formula
    not_found: str | None = None  # why the value or its logarithm is missing

    def __float__(self) -> float:
        if self.value is None:
            raise ValueError(f"{self.reference} was not found: {self.not_found}.")
        return float(self.value)

    def to_json(self) -> dict[str, Any]:
        numbers = {"value": self.value, "log_value": self.log_value}
        return {
            **{name: None if number is None else as_text(number, self.digits) for name, number in numbers.items()},
            "exact": self.exact and repr(self.exact),
            "inputs": {name: repr(value) for name, value in self.inputs.items()},
            "digits": self.digits,
            "not_found": self.not_found,
        }


def names_a_model(text: str, names: Iterable[str]) -> bool:
    """For `eval`, which takes either. `normal-gama n=3` is a misspelt model, and `a-b a=3 b=1` a formula."""
    if text.lower() in BUILT_IN_MODELS or text.lower().endswith(".toml"):
        return True
    if (names := set(names)) & set(re.findall(r"\w+", text)) and not re.search(r"\.[A-Za-z]\w*$", text):
        return False
    if re.fullmatch(r"[A-Za-z][\w-]*", text) and text not in (*CONSTANTS, *TEST_FAMILIES):
        return bool(names or suggestion(text, BUILT_IN_MODELS)) or Path(text[:200]).is_file()
    with suppress(OSError, ValueError):
        return not text.lower().endswith(".py") and Path(text).is_file()
    return False


def value_of(
    reference: Any,
    values: Mapping[str, Any] | None = None,
    /,
    *,
    given: Iterable[Any] = (),
    digits: int = DEFAULT_DIGITS,
    timeout: float = VALUE_SECONDS,
    **named: Any,
) -> Value:
    """Any reference of `check` at exact values, which go by name or in a mapping. A sequence takes a list."""
    values, digits = {**(values or {}), **named}, checked_digits(digits)
    refuse_bad_timeout(timeout)
    found = reference_at(reference, given, values)
    copies = {name: values[of] for name, of in found.optional.items() if of and of in values and name not in values}
    wanted = [name for name in found.names if name in values or name not in found.optional]
    point = Point(values, wanted, sequences_in(found.term), found.id)
    point.numbers |= {name: point.numbers[found.optional[name] or name] for name in copies}
    blank = Value(found.id, found.written, point.terms, digits, found.laws)
    try:
        return workers.shared.call(timeout + _GRACE_SECONDS, _evaluated, found, point, blank, timeout)
    except workers.Died as died:
        blank.not_found = str(died)
        return blank


def _evaluated(reference: Reference, point: Point, result: Value, seconds: float) -> Value:
    deadline = time.monotonic() + seconds
    for hypothesis in (part for whole in (*reference.formula.given, *reference.given) for part in conjuncts(whole)):
        _require(hypothesis, point)
    refuse_unsided_limits([point.closed(reference.written)] if reference.written else [], [])

    def find() -> bool:
        if reference.term is None:
            numbers = _by_quadrature(reference, point, result.digits)
        else:
            numbers = _by_search(point.closed(reference.term), result, seconds)
        for name, ball in zip(("value", "log_value"), numbers, strict=False):
            if ball.is_finite() and abs(int(ball.mid().man_exp()[1])).bit_length() > _LONGEST_EXPONENT:
                raise Unsure("its exponent is too long to write")
            setattr(result, name, as_mpf(ball))
        return True

    try:
        if not within(deadline - time.monotonic(), find):
            result.not_found = "the time ran out"
    except Unsure as complaint:
        result.not_found = str(complaint) or "no precision that was tried could settle it"
    except (RecursionError, MemoryError, OverflowError):
        result.not_found = "it is too large to work with"
    except NoValue as complaint:
        cause = str(complaint) or reference.term and _broken_condition(reference.term, point, {})
        where = f" at {point.described(point.terms)}" if point.terms else ""
        raise InputError(f"{reference.id} has no value{where}{f': {cause}' if cause else ''}.") from None
    return result


def _require(hypothesis: Term, point: Point) -> None:
    """A hypothesis on a name that the formula does not need cannot be tested, and cannot change the value."""
    calls = {t for t in subterms(hypothesis, under_binders=True) if t.op in ("call", "predicate")}
    names = hypothesis.free | sequences_in(hypothesis)
    if not names <= point.terms.keys() or not all(is_element(t) or is_draw(t) for t in calls):
        return
    if not proves(statement := point.closed(hypothesis)):
        is_false = proves(make("not", statement)) or proves(make("not", make("defined", statement)))
        where = point.described(sorted(names)) or "The formula"
        complaint = "is outside the domain, which needs" if is_false else "could not be shown to meet the hypothesis"
        raise InputError(f"{where} {complaint} {hypothesis!r}.")


def _logarithm(ball: Ball, digits: int) -> Ball | None:
    """None if the value is too near 1 for its digits."""
    with precision(bits_for(digits) + 20):
        log = logarithm(ball)
    return log if is_narrow(log, digits - 3) or not ball.is_finite() else None


def _by_quadrature(reference: Reference, point: Point, digits: int) -> Iterator[Ball]:
    """The value, and then its logarithm."""
    yield (ball := reference.formula.ball(point.numbers, digits + 2))
    while (log := _logarithm(ball, digits)) is None:
        ball = reference.formula.ball(point.numbers, digits + ball.rel_accuracy_bits() * 3 // 10)
    yield log


def _exactly(term: Term, form: Term) -> Term | None:
    if needs_search(form) or form.size > _LARGEST_SHOWN:
        return None
    exact = plainest(form) if needs_search(term) else rationalised(form)
    is_news = exact.op == "number" or needs_search(term)
    return exact if is_news and len(repr(exact)) < _LONGEST_SHOWN else None


def _by_search(term: Term, result: Value, seconds: float) -> Iterator[Ball]:
    """The value, and then its logarithm if it has one."""
    form, ball = settled(term, result.digits, seconds)
    result.exact = within(_TIDYING_SECONDS, partial(_exactly, term, form))
    yield ball
    if ball < 0:
        return
    if (log := _logarithm(ball, result.digits)) is None:
        excess = settled(form - 1, result.digits, seconds)[1]
        with precision(bits_for(result.digits) + 20):
            log = excess.log1p()
    yield log


def _broken_condition(term: Term, point: Point, indices: dict[str, Term]) -> str | None:
    """What the innermost part that has no value would need."""

    def is_true(statement: Term) -> bool:
        with suppress(Unsure):
            return holds(point.closed(substitute(statement, indices)))
        return False

    def fails(part: Term) -> bool:
        return is_true(make("not", make("defined", part)))

    if term.op == "Piecewise":
        for value, case in branches(term):
            if not is_true(make("not", case)):
                return _broken_condition(value if is_true(case) else case, point, indices)
        return "none of its cases holds"
    if inner := next((arg for arg in term.args[term.op in BINDERS :] if not infinite(arg) and fails(arg)), None):
        return _broken_condition(inner, point, indices)
    if term.op in DISCRETE:
        return _broken_term(term, point, indices)
    where = "".join(f", at {name} = {index!r}" for name, index in indices.items())
    if is_element(term):
        return f"{term!r} is not among the values{where}"
    if term.op in BINDERS or term.is_statement:
        return None
    is_broken = proves(point.closed(substitute(make("not", domain(term)), indices)))
    return f"{term!r} needs {domain(term)!r}{where}" if is_broken else None


def _broken_term(total: Term, point: Point, indices: dict[str, Term]) -> str | None:
    low, high = (rationalised(point.closed(substitute(end, indices))) for end in total.args[1:])
    if not low.is_integer_literal or not (high.is_integer_literal or high.op == "oo"):
        return None if needs_search(total) else f"the ends of {total!r} must be integers"
    for index in map(lift, range(int(low.number), int(low.number) + 10_000)):
        inner = indices | {total.name: index}
        if proves(make("not", make("defined", point.closed(substitute(total.args[0], inner))))):
            return _broken_condition(total.args[0], point, inner)
    return None
