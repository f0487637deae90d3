"""Chance in the kernel's terms, where everything is a real number.

A seed w, uniform on (0, 1), yields one independent uniform number for each name and each integer index. A *draw* is the
quantile of a law at one of those. So a random variable is a term in w, and an `Expectation` is a Lebesgue integral
over w. A draw is written as a call on the seed, the index and the law's parameters, which may hold other draws.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..laws import LAWS
from .conventions import indicator
from .members import Member
from .names import DRAWN
from .substitution import body_at, canonical, fresh, substitute
from .terms import ONE, TRUE, ZERO, Term, all_of, make, subterms, variable

UNIFORM = Member("Uniform", {"lower": ZERO, "upper": ONE})


def draw(name: str, member: Member, seed: Term, index: Term = ZERO) -> Term:
    return make("call", seed, index, *member.parameters.values(), name=name + DRAWN + member.family)


def is_draw(term: Term) -> bool:
    law = LAWS.get(term.name.partition(DRAWN)[2]) if term.op == "call" else None
    return law is not None and len(term.args) == len(law.keywords) + 2


def is_general(term: Term) -> bool:
    """Whether it is a variable with any law: an unknown function of uniform draws."""
    return term.op == "call" and term.name.endswith(DRAWN)


def general_variables(*terms: Term) -> dict[str, tuple[str, ...]]:
    """Each with the names of the uniform draws that it is a function of."""
    calls = (t for term in terms for t in subterms(term, under_binders=True) if is_general(t))
    return {call.name: tuple(arg.name for arg in call.args) for call in calls}


def law_of(drawn: Term) -> Member:
    law = LAWS[drawn.name.partition(DRAWN)[2]]
    return Member(law.name, dict(zip(law.keywords, drawn.args[2:], strict=True)))


@lru_cache(maxsize=1 << 12)
def draws_in(term: Term, seed: Term) -> tuple[Term, ...]:
    """Those under binders too. A draw comes after those in its parameters."""
    if seed.name not in term.free:
        return ()
    found = {d for arg in term.args for d in draws_in(arg, seed)} | (
        {term} if is_draw(term) and term.args[0] is seed else set()
    )
    return tuple(sorted(found, key=lambda t: (t.size, t.name, t.digest)))


def new_variable(name: str, *terms: Term) -> Term:
    """No user can write its name, so it is never taken for a random variable or a parameter."""
    return variable(fresh("#" + name.lstrip("#"), frozenset().union(*(term.free for term in terms))))


def expectation(body: Term, seed: Term) -> Term:
    """A constant is its own expectation."""
    return make("Expectation", body, name=seed.name) if seed.name in body.free else body


def almost_surely(statement: Term, seed: Term) -> Term:
    return make("==", expectation(indicator(statement), seed), 1)


def has_moments(term: Term, seed: Term) -> Term:
    k = new_variable("k", term, seed)
    is_finite = make("defined", make("Expectation", make("pow", term, k), name=seed.name))
    return make("forall", make("when", all_of(make("integer", k), make(">=", k, 0)), is_finite), name=k.name)


class Weight(NamedTuple):
    """What a condition does to the seeds: it keeps an event, and weighs each seed by a likelihood."""

    likelihood: Term = ONE
    event: Term = TRUE

    def times(self, term: Term) -> Term:
        weighed = self.likelihood * term
        return weighed if self.event is TRUE else make("Piecewise", weighed, self.event, 0, TRUE)

    def mean(self, term: Term, seed: Term) -> Term:
        return expectation(self.times(term), seed) / expectation(self.times(ONE), seed)


def same_law(subject: Term, weight: Weight, seed: Term, target: Term) -> Term:
    """That the subject has, under the weight, the distribution function of the target."""
    t = new_variable("t", subject, *weight, seed, target)
    below = [indicator(make("<=", term, t)) for term in (subject, target)]
    return make("forall", make("==", weight.mean(below[0], seed), expectation(below[1], seed)), name=t.name)


def regression(subject: Term, seed: Term, pairs: Sequence[tuple[Term, Term]]) -> Term:
    """The expectation of the subject, given that each term in the seed has its value.

    It is the limit of the expectations given that each is within h of its value. By Besicovitch's differentiation
    theorem, that is a version of the conditional expectation.
    """
    inner = new_variable(seed.name, subject, seed, *(term for pair in pairs for term in pair))
    subject, *terms = (substitute(term, {seed.name: inner}) for term in (subject, *(term for term, _ in pairs)))
    equations = all_of(*(make("==", term, value) for term, (_, value) in zip(terms, pairs, strict=True)))
    return make("Regression", make("Piecewise", subject, equations), name=inner.name)


def regressed(term: Term, seed: Term) -> tuple[Term, list[Term]] | None:
    """The subject and the terms, if this is a regression on those terms at the seed's own values of them."""
    if term.op != "Regression" or (body := body_at(term, seed)).op != "Piecewise" or len(body.args) != 2:
        return None
    equations = body.args[1].args if body.args[1].op == "and" else body.args[1:]
    terms = [equation.args[0] for equation in equations if equation.op == "=="]
    is_rebuilt = terms and canonical(regression(body.args[0], seed, [(g, g) for g in terms])) is canonical(term)
    return (body.args[0], terms) if is_rebuilt else None
