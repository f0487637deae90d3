"""Instances of the lemmas that are not the value of an integral or a sum, at the terms of a goal."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from ...functions import FUNCTIONS, WAVES
from ...kernel import theorem as kernel
from ...kernel.calculus import domain
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.matching import match
from ...syntax.substitution import substitute
from ...syntax.terms import PI, Term, make, subterms, variable
from ..lemmas import Lemma
from ..recognising import Values, solutions
from ..scope import Scope
from ..search import Stuck
from .angles import by_expanding
from .facts import atoms, unfolded

_MOST_PAIRINGS, _MOST_INSTANCES, _DEEPEST = 200, 8, 2


def with_lemmas(scope: Scope, goal: Term) -> Scope:
    """The scope, knowing the instances whose hypotheses plainly hold."""
    scope = _with_signs_of_waves(_with_no_poles(scope, goal), goal)
    lemmas = [lemma for lemma in scope.search.lemmas if lemma.total is None or lemma.total.op == "Product" in goal.ops]
    if not lemmas or scope.depth > _DEEPEST:
        return scope
    terms = list(dict.fromkeys([*subterms(goal), *atoms(scope, goal)]))
    for lemma in lemmas:
        complete = (values for values in _proposals(scope, lemma, terms) if len(values) == len(lemma.holes))
        distinct = {frozenset(values.items()): values for values in complete}.values()
        allowed = (values for values in distinct if scope.holds(substitute(lemma.conditions, values)))
        for values in islice(allowed, _MOST_INSTANCES):
            with suppress(Rejected):
                scope = scope.knowing(scope.deeper(_DEEPEST + 1).settle(lemma.at(values)))
    return scope


def _with_no_poles(scope: Scope, goal: Term) -> Scope:
    """That 1/2 - n is not an integer, which gamma needs there, is beyond the kernel's quick check."""
    if not any(h.op == "integer" for h in scope.given):
        return scope
    for need in dict.fromkeys(domain(t) for t in subterms(goal) if t.op in FUNCTIONS and t.free):
        for x in (t.args[0].args[0] for t in subterms(need) if t.op == "not" and t.args[0].op == "integer"):
            with suppress(Rejected):
                pieces = scope.algebra.pieces(scope.form(x))
                part = next((n % 1 for n, piece in pieces if piece.is_number), 0)
                if part and not scope.holds(need) and scope.holds(whole := make("integer", x - part)):
                    empty, y = Scope(scope.search), variable("y")
                    premise = kernel.assume(make("integer", y - part))
                    rule = empty.solve(make("not", make("integer", y)), [premise], integers=True)
                    scope = scope.knowing(scope.settle(kernel.instantiate(rule, {"y": x}), scope.facts.decide(whole)))
    return scope


def _with_signs_of_waves(scope: Scope, goal: Term) -> Scope:
    """A side condition such as cos(x) != 0, which tan(x) needs, is beyond the kernel's quick check."""
    if not (plain := unfolded(goal)).ops & WAVES or scope.depth > _DEEPEST:
        return scope
    for need in dict.fromkeys(map(domain, (t for t in reversed(subterms(plain)) if not t.is_statement))):
        if need.ops & WAVES and need.free and not scope.holds(need) and scope.plausible(need):
            signs = [make(way, *need.args) for way in "<>"] if need.op == "!=" else [need]
            with suppress(Rejected):
                scope = scope.knowing(_off_the_zeros(scope, need))
                continue
            found = (scope.deeper(_DEEPEST + 1).attempt(sign) for sign in signs if scope.plausible(sign))
            scope = scope.knowing(*filter(None, found))
    return scope


def _off_the_zeros(scope: Scope, need: Term) -> Theorem:
    """From hypotheses on the waves of other angles, or that something is not an integer."""
    with suppress(Rejected):
        if any("tan" in h.ops for h in scope.given) and (theorem := by_expanding(scope.deeper(_DEEPEST + 1), need)):
            return theorem
    facts = [t for t in scope.theorems if t.conclusion.ops >= {"integer", "not"}]
    if not facts or need.op != "!=":
        raise Stuck(need)
    waves = (t for t in atoms(scope, need) if t.op in WAVES)
    turns = (scope.normal(wave.args[0] / PI + Fraction(wave.op == "cos", 2)) for wave in waves)
    return scope.solve(need, [*facts, *(scope.apply("sin-zeros", x=turn) for turn in turns)], 200)


def _proposals(scope: Scope, lemma: Lemma, terms: list[Term]) -> Iterator[Values]:
    """A side as it is written, or else each function of the lemma at the arguments that it has in the goal."""
    for side, term in product((lemma.pattern, *lemma.pattern.args), terms):
        if side.args and (found := match(side, term, side.free)) is not None:
            yield dict(found)
    calls = [t for t in subterms(lemma.pattern) if t.free and (t.op in FUNCTIONS or t.op == "pow" and t.args[1].free)]
    choices = [[*(t for t in terms if t.op == call.op and len(t.args) == len(call.args)), None] for call in calls]
    for partners in islice(product(*choices), _MOST_PAIRINGS):
        pairs = ((call, partner) for call, partner in zip(calls, partners, strict=True) if partner)
        if equations := [pair for call, partner in pairs for pair in zip(call.args, partner.args, strict=True)]:
            yield from solutions(scope, equations, lemma.conditions)
