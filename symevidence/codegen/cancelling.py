"""Doing a subtraction exactly, before it is rounded: a sum as a ratio of polynomials, cancelled and factored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from flint import fmpq_mpoly_ctx

from ..kernel.balls import exact, fraction
from ..syntax.terms import ZERO, Term, add, mul, variable
from .forms import remembered, tidied

_MOST_TERMS = 3000
Polynomial = Any
Ratio = tuple[Polynomial, Polynomial]
Locations = tuple[tuple[str, ...], ...]  # groups of inputs that shift together


def _is_rational(term: Term) -> bool:
    is_power = term.op == "pow" and term.args[1].is_integer_literal and abs(term.args[1].number) <= 6
    return is_power or term.op in ("add", "mul", "div", "neg", "number")


def _leaves(term: Term) -> list[Term]:
    return [leaf for arg in term.args for leaf in _leaves(arg)] if _is_rational(term) else [term]


class _Field:
    """Ratios of polynomials in a term's leaves. In each group, the other inputs are measured from the first."""

    def __init__(self, term: Term, groups: Sequence[Sequence[str]]) -> None:
        leaves = list(dict.fromkeys(_leaves(term)))
        ring = fmpq_mpoly_ctx.get(("x", max(len(leaves), 1)), "lex")
        self.one, self.generators = ring.constant(1), ring.gens()
        self.spellings = leaves[:]
        self.known: dict[Term, Ratio] = {t: (x, self.one) for t, x in zip(leaves, self.generators, strict=False)}
        for origin, *others in (map(variable, group) for group in groups if group):
            for other in others:
                self.known[other] = self.generators[leaves.index(other)] + self.known[origin][0], self.one
                self.spellings[leaves.index(other)] = other - origin
        self.functions = [place for place, leaf in enumerate(leaves) if leaf.args or leaf.op == "pi"]
        self.above, self.below = self.ratio(term)
        self.sums = [(t, *ratio) for t, ratio in self.known.items() if t.op == "add" and t is not term]

    def ratio(self, term: Term) -> Ratio:
        if term not in self.known:
            above, below = self._combined(term)
            if len(above) + len(below) > _MOST_TERMS or below.is_zero():
                raise OverflowError
            common = above.gcd(below) * below.leading_coefficient()
            self.known[term] = above / common, below / common
        return self.known[term]

    def _combined(self, term: Term) -> Ratio:
        if term.op == "number":
            return self.one * exact(term.number), self.one
        above, below = self.ratio(term.args[0])
        if term.op == "pow":
            power = int(term.args[1].number)
            if len(above) ** min(abs(power), 3) > _MOST_TERMS:
                raise OverflowError
            return (above**power, below**power) if power >= 0 else (below**-power, above**-power)
        for top, bottom in map(self.ratio, term.args[1:]):
            top, bottom = (bottom, top) if term.op == "div" else (top, bottom)
            above, below = above * bottom + top * below if term.op == "add" else above * top, below * bottom
        return -above if term.op == "neg" else above, below

    def factored(self, polynomial: Polynomial) -> Term:
        if polynomial.is_zero():
            return ZERO
        content, parts = polynomial.factor()
        return mul(fraction(content), *(self._irreducible(part) ** int(power) for part, power in parts))

    def _irreducible(self, polynomial: Polynomial) -> Term:
        """As the formula spelt it, or else with its commonest generator taken out."""
        if len(polynomial) > 2:
            for spelling, above, below in self.sums:
                if len(above) == len(polynomial) and spelling.size < 8 * len(above):
                    scale = polynomial.leading_coefficient() / above.leading_coefficient()
                    if above * scale == polynomial:
                        return fraction(scale) * spelling * self.factored(below)
        uses = Counter(place for powers in polynomial.monoms() for place, power in enumerate(powers) if power)
        place, count = uses.most_common(1)[0]
        if count < 2:
            return add(*(fraction(number) * self._monomial(powers) for powers, number in polynomial.terms()))
        quotient, rest = divmod(polynomial, self.generators[place])
        return self.spellings[place] * self.factored(quotient) + self.factored(rest)

    def _monomial(self, powers: Sequence[int]) -> Term:
        return mul(*(leaf ** int(power) for leaf, power in zip(self.spellings, powers, strict=False) if power))

    def together(self) -> Term:
        return self.factored(self.above) / self.factored(self.below)

    def collected(self) -> Term:
        """One summand for each product of functions."""
        if not self.functions or any(self.below.degrees()[place] > 0 for place in self.functions):
            return self.together()
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
        for powers, number in self.above.terms():
            key = tuple(power if place in self.functions else 0 for place, power in enumerate(powers))
            groups.setdefault(key, {})[tuple(a - b for a, b in zip(powers, key, strict=True))] = number
        parts = []
        for key, terms in groups.items():
            above = self.one.context().from_dict(terms)
            common = above.gcd(self.below)
            parts.append(self.factored(above / common) * self._monomial(key) / self.factored(self.below / common))
        return add(*parts)


@remembered
def cancelled(term: Term, locations: Locations = (), together: bool = False) -> tuple[Term, ...]:
    """Equal forms: one for each location as the origin, or the term itself if it is too large."""
    term = tidied(term)
    names = {leaf.name for leaf in _leaves(term) if leaf.op == "variable"}
    present, *rest = sorted((sorted(names & set(group)) for group in locations or [()]), key=len, reverse=True)
    others = sorted(names.difference(*locations))
    orders = [[name, *(other for other in present if other != name)] for name in present] if present[1:] else [[]]
    try:
        fields = [_Field(term, [order, *rest]) for order in orders[: 1 if len(present) == 2 else 3]]
        fields += (
            [_Field(term, [orders[0], *rest, others])] if len(others) == 2 else []
        )  # two scales may be nearly equal
    except OverflowError:
        return (term,)
    return tuple(dict.fromkeys(tidied(field.together() if together else field.collected()) for field in fields))
