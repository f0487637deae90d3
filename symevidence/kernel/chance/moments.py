"""The terms whose moments are all finite are closed under whatever grows no faster than a polynomial."""

from collections.abc import Iterator

from ...syntax.draws import has_moments, is_draw, law_of, new_variable, regressed
from ...syntax.substitution import body_at
from ...syntax.terms import RELATIONS, TRUE, Term, all_of, infinite, make
from .seeds import Inference, for_all, require

_SLOW = RELATIONS | {"add", "mul", "neg", "Abs", "Max", "Min", "floor", "and", "or", "not", "integer"}


def _needs(term: Term, seed: Term) -> Iterator[Term]:
    """For a statement, that it almost surely has a truth value."""
    op, args = term.op, term.args
    if seed.name not in term.free:
        yield make("defined", term)
    elif op in _SLOW or op == "Piecewise" and args[-1] is TRUE:
        yield from (need for arg in args for need in _needs(arg, seed))
    elif op == "div" and seed.name not in args[1].free:
        yield from (*_needs(args[0], seed), make("!=", args[1], 0))
    elif op == "sqrt" or op == "pow" and seed.name not in args[1].free:
        yield from (*_needs(args[0], seed), *(make(">=", power, 0) for power in args[1:]))
        yield for_all(seed, make("defined", args[0]), make("defined", term))
    elif parts := regressed(term, seed):
        yield from (*_needs(parts[0], seed), *(for_all(seed, TRUE, make("defined", given)) for given in parts[1]))
    elif op == "Sum" and not any(infinite(end) or seed.name in end.free for end in args[1:]):
        i, (a, b) = new_variable("i", term, seed), args[1:]
        yield from (make("integer", a), make("integer", b), make("<=", a, b + 1))
        within = all_of(make("integer", i), make("<=", a, i), make("<=", i, b))
        yield from (for_all(i, within, need) for need in _needs(body_at(term, i), seed))
    elif _is_light(term, seed):
        yield from (law_of(term).part("conditions"), *(make("defined", arg) for arg in args[1:]))
    else:
        require(not term.is_statement, "a condition may have no truth value")
        yield has_moments(term, seed)


def _is_light(term: Term, seed: Term) -> bool:
    if not is_draw(term) or term.args[0] is not seed or any(seed.name in arg.free for arg in term.args[1:]):
        return False
    return law_of(term).law.has_all_moments


def all_moments(term: Term, seed: Term) -> Inference:
    require(seed.op == "variable" and not term.is_statement, "not a random number")
    exists = make("defined", make("Expectation", term, name=seed.name))
    return Inference(all_of(exists, has_moments(term, seed)), list(_needs(term, seed)))
