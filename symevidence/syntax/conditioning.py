"""Conditions on random variables. An equation is read by Bayes' formula, and any other condition as an event."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from .conventions import indicator
from .draws import Weight, draws_in, expectation, is_draw, law_of, new_variable
from .substitution import fresh, replace, substitute
from .terms import ONE, TRUE, ZERO, Term, add, all_of, make, mul, subterms, variable


class Observation(NamedTuple):
    """That a term in the seed has a value which does not depend on the seed."""

    term: Term
    value: Term
    is_discrete: bool


class Conditioned(NamedTuple):
    subject: Term
    weight: Weight
    seed: Term
    unsolved: Observation | None  # a continuous one that could not be solved for a draw

    def mass(self, term: Term) -> Term:
        """The expectation of the weighed term: a density, in the values of the continuous observations."""
        if self.unsolved is None:
            return expectation(self.weight.times(term), self.seed)
        s = new_variable("s", term, *self.weight, self.seed, *self.unsolved[:2])
        below = self.weight.times(term * indicator(make("<=", self.unsolved.term, s)))
        return make("Derivative", expectation(below, self.seed), self.unsolved.value, name=s.name)

    @property
    def mean(self) -> Term:
        return self.mass(self.subject) / self.mass(ONE)


def conditioned(
    subject: Term, observations: Sequence[Observation], event: Term, seed: Term, closed_supports: bool, is_density: bool
) -> Conditioned:
    """Each observation that is linear in a draw fixes that draw, whose density there joins the likelihood.

    For a density, the last observation is the term and the point.
    """
    state, unsolved = [subject, ONE, event, TRUE, *(o.term for o in observations)], list[int]()
    for position, (_, value, is_discrete) in enumerate(observations, 4):
        term = state[position]
        pending = [state[place] for place in (*range(4), *unsolved, *range(position, len(state)))]
        draws = [d for d in draws_in(term, seed) if law_of(d).law.is_discrete == is_discrete and _is_alone(d, pending)]
        is_last = is_density and position == len(state) - 1 and len(draws_in(term, seed)) == 1 and not is_discrete
        solved = next(((d, found) for d in reversed(draws) if (found := _solved(term, value, d, is_last))), None)
        if solved is None and is_discrete:
            state[2] = all_of(make("==", term, value), state[2])
        elif solved is None and all(law_of(d).law.is_discrete for d in draws_in(term, seed)):
            raise InputError("One condition follows from the others. Leave it out.")
        elif solved is None:
            unsolved.append(position)
        else:
            (fixed, (at, slope)), member = solved, law_of(solved[0])
            is_closed = closed_supports and not (member.law.is_discrete or member.law.vanishes_at_ends)
            state = [_with_value(part, fixed, at) for part in state]
            state[1] = (
                state[1] * member.part("density", at) / (ONE if is_discrete or slope is ONE else make("Abs", slope))
            )
            state[3] = all_of(member.between_ends(at) if is_closed else member.inside(at), state[3])
    if len(unsolved) > 1:
        raise InputError("At most one equation among the conditions may be non-linear in the continuous variables.")
    rest = observations[unsolved[0] - 4]._replace(term=state[unsolved[0]]) if unsolved else None
    return Conditioned(state[0], Weight(state[1], all_of(state[3], state[2])), seed, rest)


def _with_value(term: Term, drawn: Term, value: Term) -> Term:
    """Through a name that no binder has, since `replace` stops at one that would capture."""
    x = variable(fresh("#x", {t.name for t in subterms(term, under_binders=True)}))
    if drawn in draws_in(named := replace(term, drawn, x), drawn.args[0]):
        raise InputError(f"{drawn!r} stands under a binder of one of its parameters. Give that variable another name.")
    return substitute(named, {x.name: value})


def _is_alone(drawn: Term, terms: list[Term]) -> bool:
    """Whether no other spelling could be the same element of its sample."""
    index = drawn.args[1]
    others = [d for t in terms for d in draws_in(t, drawn.args[0]) if d.name == drawn.name and d is not drawn]
    bound = {t.name for term in terms for t in subterms(term, under_binders=True) if t.args and t.op != "call"}
    is_literal = index.is_integer_literal and all(d.args[1].is_integer_literal for d in others)
    return bound.isdisjoint(drawn.free - {drawn.args[0].name}) and (
        not others or is_literal and index not in [d.args[1] for d in others]
    )


def _solved(term: Term, value: Term, drawn: Term, may_vanish: bool) -> tuple[Term, Term] | None:
    """The draw at which the term has the value, and the term's slope in it, if that is a constant.

    A slope that may be 0 is of use only where the result should then have no value.
    """
    if term is drawn:
        return value, ONE
    holding = [arg for arg in term.args if drawn in subterms(arg, under_binders=True)]
    if len(holding) != 1 or is_draw(term) or term.args.count(holding[0]) > 1:
        return None
    others = [arg for arg in term.args if arg is not holding[0]]
    if term.op in ("add", "neg"):
        return _solved(holding[0], value - add(*others) if others else -value, drawn, may_vanish)
    is_scaled = term.op == "mul" or term.op == "div" and holding[0] is term.args[0]
    if not is_scaled or drawn.args[0].name in mul(*others).free:
        return None
    if term.op == "mul" and not may_vanish and any(other.op != "number" or other is ZERO for other in others):
        return None
    factor = mul(*others) if term.op == "mul" else 1 / others[0]
    inner = _solved(holding[0], value / factor, drawn, may_vanish)
    return inner and (inner[0], inner[1] * factor)
