"""Where a term draws on its seed."""

from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.binders import DISCRETE
from ...syntax.draws import is_draw, new_variable
from ...syntax.substitution import body_at
from ...syntax.terms import BINDERS, TRUE, Term, all_of, make
from ..errors import Rejected


class Inference(NamedTuple):
    conclusion: Term
    premises: list[Term]


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def for_all(x: Term, condition: Term, claim: Term) -> Term:
    return make("forall", claim if condition is TRUE else make("when", condition, claim), name=x.name)


def opened(average: Term, *beside: Term) -> tuple[Term, Term]:
    """The body of an expectation, and its seed, which is free in none of the other terms."""
    require(average.op == "Expectation", "not an expectation")
    seed = new_variable(average.name, average, *beside)
    return body_at(average, seed), seed


class Use(NamedTuple):
    """A draw, under the variables that are bound around it and what is known of each."""

    drawn: Term
    ranges: tuple[tuple[Term, Term], ...]


def uses(term: Term, seed: Term, taken: tuple[Term, ...]) -> Iterator[Use]:
    """Every way in which the term depends on the seed. The bound variables are free in none of `taken`."""
    require(seed.op == "variable" and term is not seed, "the seed may only be drawn from")
    if seed.name not in term.free:
        return
    args = term.args
    if is_draw(term) and args[0] is seed:
        require(seed.name not in args[1].free, "the index of a draw is random")
        yield Use(term, ())
        args = args[2:]
    elif term.op in BINDERS:
        x, args, known = new_variable("i", term, seed, *taken), args[1:], TRUE
        if term.op in DISCRETE:
            bounds = (make("<=", args[0], x), make("<=", x, args[1]))
            ordered = all_of(*(bound for bound in bounds if seed.name not in bound.free))
            known = all_of(make("integer", x), *([ordered] if _is_forwards(term, seed) else []))
        for drawn, ranges in uses(body_at(term, x), seed, (*taken, x)):
            yield Use(drawn, ((x, known), *ranges))
    for arg in args:
        yield from uses(arg, seed, taken)


def _is_forwards(total: Term, seed: Term) -> bool:
    return seed.name not in total.args[1].free | total.args[2].free


def _not_reversed(term: Term, seed: Term) -> Iterator[Term]:
    """A reversed sum may be read as drawing on the indices between its ends."""
    if seed.name in term.free:
        if term.op in BINDERS:
            x = new_variable("i", term, seed)
            known = TRUE
            if term.op in DISCRETE and _is_forwards(term, seed):
                yield (
                    make("<=", term.args[1], term.args[2])
                    if "oo" in term.ops
                    else make("<=", term.args[1], term.args[2] + 1)
                )
                known = all_of(make("integer", x), make("<=", term.args[1], x), make("<=", x, term.args[2]))
            yield from (for_all(x, known, inner) for inner in _not_reversed(body_at(term, x), seed))
        for arg in term.args[term.op in BINDERS :]:
            yield from _not_reversed(arg, seed)


def apart(first: Term, second: Term, seed: Term) -> list[Term]:
    """That the two terms share no uniform number, and so are independent."""
    conditions = []
    for one in dict.fromkeys(uses(first, seed, (first, second))):
        for other in dict.fromkeys(uses(second, seed, (first, second, *(x for x, _ in one.ranges)))):
            if one.drawn.name == other.drawn.name:
                i, j = one.drawn.args[1], other.drawn.args[1]
                claim = all_of(make("integer", i), make("integer", j), make("!=", i, j))
                for x, known in reversed((*one.ranges, *other.ranges)):
                    claim = for_all(x, known, claim)
                conditions.append(claim)
    list(uses(second, seed, ()))  # even beside a constant, it may only draw from the seed
    return [*conditions, *_not_reversed(first, seed), *_not_reversed(second, seed)] if conditions else []


def is_local(term: Term, seed: Term, index: Term) -> bool:
    """Whether all its draws have this very index."""
    return all(use.drawn.args[1] is index for use in uses(term, seed, (term, index)))
