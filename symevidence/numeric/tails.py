"""The probabilities of a named law, from its derived distribution function and upper tail."""

from flint import arb, ctx

from ..enclosure.constants import Ball, Constants, is_exactly_zero
from ..evidence.mass import law_result
from ..syntax.members import Member
from ..syntax.substitution import substitute
from ..syntax.terms import Term, infinite
from .formula import derived_here


def is_same(a: Term, b: Term) -> bool:
    return infinite(a) == infinite(b) if infinite(a) or infinite(b) else is_exactly_zero(a - b)


def law_formula(member: Member, kind: str, end: Term | None = None) -> Term:
    """Its `cdf` or its `tail` at a point inside the support, or its `mean`."""
    return substitute(derived_here(law_result(member, kind)), {**member.parameters, **({"t": end} if end else {})})


def probability(constants: Constants, member: Member, low: Term, high: Term) -> Ball:
    """From low to high, both included. Of two differences, it takes the one that keeps more digits."""
    starts, stops = is_same(low, member.part("lower")), is_same(high, member.part("upper"))
    parameters = {name: constants.value(value) for name, value in member.parameters.items()}
    before = low - 1 if member.law.is_discrete else low

    def at(kind: str, end: Term) -> Ball:
        return constants.ball(derived_here(law_result(member, kind)), parameters | {"t": constants.value(end)})

    below = (arb(1) if stops else at("cdf", high)) - (0 if starts else at("cdf", before))
    if starts or below.rel_accuracy_bits() > ctx.prec * 3 // 4:
        return below
    return min(below, at("tail", before) - (0 if stops else at("tail", high)), key=arb.rad)
