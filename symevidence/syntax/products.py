"""A term as a list of factors, just as it is written."""

from collections.abc import Iterable, Iterator

from .terms import ONE, Term, mul


def factors_of(term: Term, is_below: bool = False) -> Iterator[Term]:
    """Their product is the term. One in a divisor comes as 1/factor."""
    if term.op in ("mul", "div"):
        for position, arg in enumerate(term.args):
            yield from factors_of(arg, is_below != (term.op == "div" and position == 1))
    elif term.op == "neg":
        yield from (-ONE, *factors_of(term.args[0], is_below))
    elif term is not ONE:
        yield 1 / term if is_below else term


def product_of(factors: Iterable[Term]) -> Term:
    """As one fraction."""
    parts = [part for factor in factors for part in factors_of(factor)]
    return mul(*(p for p in parts if p.op != "div")) / mul(*(p.args[1] for p in parts if p.op == "div"))
