"""The value of a term that balls alone may not settle: the prover's closed form, then enclosures, and else nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import arb

from ..enclosure.constants import Ball, OutOfReach
from ..kernel import theorem as kernel
from ..kernel.balls import NoValue, Unsure
from ..kernel.errors import Rejected, Undecided
from ..syntax.binders import DISCRETE, RANGED
from ..syntax.draws import draws_in, law_of, new_variable
from ..syntax.substitution import body_at, replace
from ..syntax.terms import CALCULUS, TRUE, Term, add, conjuncts, infinite, lift, make, mul, subterms, variable
from ..tactics.algebra.tidy import tidy
from ..tactics.logic import binders_in, in_case, reduced
from ..tactics.prover import open_scope
from ..tactics.refuting.witnesses import confirmed
from ..tactics.scope import Scope, negation, right_side
from ..tactics.search import OutOfTime
from ..timelimit import within
from .formula import enclosed
from .series import is_series
from .ties import holds, rationalised

_QUICK_SECONDS, _PATIENT_SECONDS = 3.0, 8.0
_MOST_UNROLLED, _MOST_CASES = 200, 3
_MOST_DOUBLINGS = 12  # about 245,000 bits, for the heaviest cancellation


def needs_search(term: Term) -> bool:
    """Whether it holds more than finite sums and products."""
    parts = subterms(term, under_binders=True)
    return any(t.op in CALCULUS - DISCRETE or is_series(t) for t in parts)


def closed_form(term: Term, given: Sequence[Term] = (), patient: bool = True) -> Term:
    """The same value wherever the hypotheses hold, with each binder that the kernel could evaluate gone."""
    scope = open_scope(list(given), _PATIENT_SECONDS if patient else _QUICK_SECONDS)
    scope.search.patient = patient
    with suppress(OutOfTime, Rejected):
        return _by_cases(scope, term)
    return term


def _by_cases(scope: Scope, term: Term) -> Term:
    try:
        value, equations = reduced(scope, term, partly=True)
    except Undecided as question:
        if scope.depth > _MOST_CASES:
            raise
        cases = (question.statement, negation(question.statement))
        yes, no = (_by_cases(in_case(scope, case).deeper(), term) for case in cases)
        return make("Piecewise", yes, question.statement, no, TRUE)
    is_checked = all(kernel.establishes(e, e.conclusion, scope.given) for e in equations)
    is_arithmetic_on_infinity = any(infinite(right_side(e)) for e in equations) and not infinite(value)
    return value if is_checked and not is_arithmetic_on_infinity else term


def plainest(term: Term, given: Sequence[Term] = ()) -> Term:
    """The shortest spelling that the kernel accepts under the hypotheses."""
    scope, term = open_scope(list(given), _QUICK_SECONDS), rationalised(term)
    with suppress(OutOfTime, Rejected):
        if (
            not infinite(term)
            and (shorter := tidy(scope, term, [])).size <= term.size
            and scope.shows(shorter, "==", term)
        ):
            return shorter
    return term


def by_densities(term: Term) -> Term:
    """With an integral or a sum for each expectation over one draw.

    It is for enclosures alone: they bound the tails absolutely, as an expectation needs, and the prover does not.
    """
    if "Expectation" not in term.ops:
        return term
    term = term.with_args(map(by_densities, term.args))
    if term.op != "Expectation" or len(draws := draws_in(term.args[0], variable(term.name))) != 1:
        return term
    member, x = law_of(draws[0]), new_variable("#x", *subterms(term, under_binders=True))
    body = _given(replace(term.args[0], draws[0], x), member.inside(x))
    bases = (t.args[0] for t in subterms(body) if t.op == "pow" and x.name in t.args[1].free)
    may_alternate = member.law.is_discrete and not all(b.op == "number" and b.number > 0 for b in bases)
    if term.name in body.free or may_alternate and infinite(member.part("upper")):
        return term
    total, ends = "Sum" if member.law.is_discrete else "Integral", map(member.part, ("lower", "upper"))
    return make(total, body * member.part("density", x), *ends, name=x.name)


def _given(term: Term, fact: Term) -> Term:
    """Without the cases that merely ask for the fact, as a mass function asks whether it is in its support."""
    if term.op == "Piecewise" and set(conjuncts(term.args[1])) <= set(conjuncts(fact)):
        return _given(term.args[0], fact)
    return term.with_args(_given(arg, fact) for arg in term.args)


def _enclosed(term: Term, digits: int) -> Ball:
    try:
        return enclosed(term, digits)
    except Unsure:
        if (totals := by_densities(term)) is not term:
            with suppress(NoValue):  # a missing value may have probability 0
                return enclosed(totals, digits)
        raise


def _unrolled(term: Term) -> Term:
    """Short sums and products written out, where their terms need the search."""
    if not needs_search(term):
        return term
    if term.op in DISCRETE and all(end.is_integer_literal for end in map(rationalised, term.args[1:])):
        first, last = (int(rationalised(end).number) for end in term.args[1:])
        if -1 <= last - first < _MOST_UNROLLED:
            parts = (_unrolled(body_at(term, lift(index))) for index in range(first, last + 1))
            return (add if term.op == "Sum" else mul)(*parts)
    return term.with_args(map(_unrolled, term.args))


def _forms(term: Term) -> Iterator[Term]:
    """Terms with the same value, the cheapest to find first."""
    if not needs_search(term):
        yield term
    elif not needs_search(table := by_densities(term)):
        with suppress(Unsure):
            yield from [table] * holds(make("defined", table))
    term = rationalised(_unrolled(term))
    yield (solved := closed_form(term, patient=False) if binders_in(term) else term)
    if binders_in(solved):
        _require_existence(solved)
        yield (solved := closed_form(solved))
    yield term  # far in a tail, a closed form may cancel where quadrature does not
    yield solved


def _require_existence(term: Term) -> None:
    with suppress(OutOfTime, Rejected):
        if failure := confirmed(open_scope([], _QUICK_SECONDS), make("==", term, term), {}):
            raise NoValue(failure.reason)


def settled(term: Term, digits: int, seconds: float) -> tuple[Term, Ball]:
    """The plainest form that was found of a term with no variables, and a narrow ball. Raises Unsure or NoValue."""
    reason, tried = "", set[Term]()
    for form in _forms(term):
        if infinite(form):
            return form, infinite(form) * arb("inf")
        if form not in tried:
            tried.add(form)
            try:
                if (ball := within(seconds / 2, lambda: _enclosed(form, digits))) is not None:  # noqa: B023
                    return form, ball
                reason = "the time ran out"
            except Unsure as complaint:
                reason = str(complaint) if isinstance(complaint, OutOfReach) else ""
    if proves(make("==", form, 0)):
        return lift(0), arb(0)
    if left := [t for t in subterms(form, under_binders=True) if t.op in CALCULUS - RANGED]:
        raise Unsure(f"the prover could not evaluate {left[0]!r}")
    if not needs_search(form):
        with suppress(Unsure):
            return form, enclosed(form, digits, _MOST_DOUBLINGS)
    raise Unsure(reason or "no precision that was tried could settle it, or tell it from 0")


def proves(statement: Term) -> bool:
    """Whether balls or the prover show that a statement with no variables is true."""
    with suppress(Unsure):
        return holds(statement)
    with suppress(OutOfTime, Rejected):
        return kernel.establishes(open_scope([], _QUICK_SECONDS).prove(statement), statement, [])
    return False
