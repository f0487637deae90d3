"""Moves that go by the sizes of the parts at one point: leading terms taken out, and Taylor series."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, add, mul, subterms, variable
from ..tactics.points import linear_root
from .forms import ARITHMETIC, defined, factors, polished, product, remembered, summands, swapped, tidied
from .helpers import by_series, is_series
from .taylor import X

Values = Callable[[Term], Any]
_SMALL = variable("small quantity")
_PLAIN = {*ARITHMETIC, "number", "variable", "pow", "sqrt"}
_RADII = (Fraction(1, 100), Fraction(1, 25), Fraction(1, 10), Fraction(1, 4), Fraction(1, 2))


def _quantities(term: Term) -> list[Term]:
    inner = (arg for part in subterms(term) if part.op not in ARITHMETIC for arg in part.args)
    bare = [tidied(part / factors(part)[0]) for arg in inner for part in (arg, *summands(arg)) if part.free]
    names = list(map(variable, sorted(term.free)))
    return list(dict.fromkeys([*names, *bare, *(tidied(x - 1) for x in names), *(1 / x for x in names)]))


def _spellings(term: Term, quantity: Term) -> Iterator[Term]:
    yield swapped(term, quantity, _SMALL)
    for name in sorted(quantity.free):
        for gap in (quantity - _SMALL, tidied(1 / quantity) - 1 / _SMALL):
            if (root := linear_root(gap, name)) is not None:
                yield tidied(substitute(term, {name: tidied(root)}))


@remembered
def _separated(term: Term, quantity: Term) -> tuple[Term, Term] | None:
    """A scale and a function of x, whose product at x = quantity is the term."""
    for spelling in _spellings(term, quantity):
        ones = dict.fromkeys(spelling.free - _SMALL.free, ONE)
        shapes = [tidied(substitute(part, ones)) for part in summands(spelling)]
        if ZERO not in shapes:
            scale, *others = {tidied(part / shape) for part, shape in zip(summands(spelling), shapes, strict=True)}
            if not others and _SMALL.name in spelling.free - scale.free and scale.ops <= _PLAIN:
                return scale, substitute(add(*shapes), {_SMALL.name: X})
    return None


def as_series(part: Term, value_of: Values) -> Iterator[Term]:
    """Where the part is a function of one small quantity."""
    for quantity in () if any(map(is_series, subterms(part))) else _quantities(part):
        if abs(value_of(quantity)) < float(_RADII[-1]) and (found := _separated(part, quantity)):
            calls = (by_series(polished(tidied(found[1]), frozenset()), radius, quantity) for radius in _RADII)
            yield from (found[0] * call for call in calls if call)


def led(term: Term, value_of: Values) -> Term:
    """A product, with each sum in it as its largest summand times a positive sum that is led by 1."""
    coefficient, powers = factors(term)
    parts = [product(coefficient, {})]
    for base, power in powers.items():
        if base.op in ("sinh", "cosh", "expm1") and abs(value_of(base)) > 10:
            base = tidied(defined(base))
        if base.op == "add":
            first = led(max(base.args, key=lambda part: abs(value_of(part))), value_of)
            base = first * add(*(tidied(part / first) for part in base.args))
        parts.append(base**power)
    return mul(*parts)
