"""Where a term may jump or bend as a variable moves. A point too many does no harm, but none may be missed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from ..syntax.substitution import substitute
from ..syntax.terms import ONE, RELATIONS, TRUE, ZERO, Term, add, make, mul, subterms
from .quadrature import Unreliable

_STAIRS = ("floor", "ceiling", "integer")


@lru_cache(maxsize=1 << 12)
def moves(term: Term, x: Term) -> bool:
    """Whether it depends on x other than by a choice among cases."""
    parts = term.args[::2] if term.op == "Piecewise" else term.args
    return term is x or x.name in term.free and any(moves(part, x) for part in parts)


def gaps(*terms: Term) -> Iterator[Term]:
    """The terms change their formula only where one of these changes its sign."""
    for part in (part for term in terms for part in subterms(term, under_binders=True)):
        if part.op in (*RELATIONS, "Max", "Min"):
            yield from (a - b for a, b in combinations(part.args, 2))
        elif part.op in ("Abs", "sign"):
            yield part.args[0]
        elif part.op in _STAIRS:
            yield make("floor", part.args[0])  # which has no roots that can be listed


def poles(term: Term, x: Term) -> Iterator[Term]:
    """Linear terms whose sign or vanishing may leave the term without a value."""
    for part in subterms(term):
        is_root = part.op == "pow" and not (part.args[1].is_integer_literal and part.args[1].number >= 0)
        if (is_root or part.op in ("div", "log", "sqrt")) and _is_linear(inner := part.args[part.op == "div"], x):
            yield inner


def _is_linear(term: Term, x: Term) -> bool:
    holding = [arg for arg in term.args if x.name in arg.free]
    is_scaled = len(holding) == 1 and (term.op == "mul" or term.op == "div" and x.name not in term.args[1].free)
    return not holding or (is_scaled or term.op in ("add", "neg")) and all(_is_linear(arg, x) for arg in holding)


def _where_nonzero(root: Term, divisor: Term) -> Term:
    return make("Piecewise", root, make("!=", divisor, 0), 0, TRUE)


def crossings(term: Term, x: Term, level: Term = ZERO) -> list[Term]:
    """Values of x, between which the term stays above the level, below it, or on it."""
    op, args = term.op, term.args
    holding, others = ([arg for arg in args if (x.name in arg.free) == holds] for holds in (True, False))
    if term is x or not moves(term, x):
        return [level] * (term is x)
    if op in ("Piecewise", "Max", "Min") or op == "mul" and level is ZERO:
        return [root for arg in holding if not arg.is_statement for root in crossings(arg, x, level)]
    if len(holding) > 1:
        if not _is_linear(term, x):
            raise Unreliable
        start, end = (substitute(term, {x.name: point}) for point in (ZERO, ONE))
        return [_where_nonzero((level - start) / (end - start), end - start)]
    return [
        root for inner in _inner_levels(term, holding[0], others, level) for root in crossings(holding[0], x, inner)
    ]


def _inner_levels(term: Term, inner: Term, others: list[Term], level: Term) -> list[Term]:
    """The values of its one moving argument at which the term meets the level, or has a pole."""
    size, is_first = make("Abs", level), inner is term.args[0]
    match term.op:
        case "add":
            return [level - add(*others)]
        case "neg":
            return [-level]
        case "mul":
            return [_where_nonzero(level / mul(*others), mul(*others))]
        case "div":
            return [level * others[0]] if is_first else [ZERO, _where_nonzero(others[0] / level, level)]
        case "Abs":
            return [level, -level]
        case "pow" if is_first:
            return [ZERO, root := _where_nonzero(size ** (1 / others[0]), level), -root]
        case "sqrt":
            return [ZERO, level**2]
        case "exp":
            return [_where_nonzero(make("log", size), level)]
        case "log":
            return [ZERO, make("exp", level)]
    raise Unreliable
