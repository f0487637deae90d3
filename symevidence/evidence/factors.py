"""A joint prior as a product of conditional densities, and its integrals."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice, permutations
from typing import NamedTuple

from ..syntax.conventions import from_the_side
from ..syntax.terms import INFINITY, ONE, TRUE, Term, make, mul, variable
from ..tactics.scope import Scope, right_side
from .model import Model
from .priors import Prior

_MOST_ORDERS = 720


def limits_at_ends(scope: Scope, x: str, term: Term, lower: Term, upper: Term) -> list[Term]:
    """Each from inside the range."""
    limits = (from_the_side(make("Limit", term, end, name=x), side) for end, side in ((lower, "+"), (upper, "-")))
    return [right_side(scope.evaluate(limit)) for limit in limits]


class Iterated(NamedTuple):
    """An integral over some parameters, divided by a constant. For a density, all orders of integration agree."""

    body: Term
    ranges: dict[str, Prior]  # a later one may depend on an earlier one
    divisor: Term = ONE

    def mapped(self, change: Callable[[Term], Term]) -> "Iterated":
        return Iterated(change(self.body), {n: p.mapped(change) for n, p in self.ranges.items()}, change(self.divisor))

    def allows(self, order: Sequence[str]) -> bool:
        """Whether each range holds only variables that are integrated further out."""
        ends = ((end, order[position:]) for position, name in enumerate(order) for end in self.ranges[name].ends)
        return all(end.free.isdisjoint(inner) for end, inner in ends)

    def orders(self) -> Iterator[tuple[str, ...]]:
        return filter(self.allows, islice(permutations(self.ranges), _MOST_ORDERS))

    def in_order(self, order: Sequence[str]) -> Term:
        """With the first variable outermost."""
        return reduce(lambda body, name: self.ranges[name].total(body, name), reversed(order), self.body) / self.divisor


class Factors:
    def __init__(self, model: Model, priors: dict[str, Prior], scope_with: Callable[..., Scope]) -> None:
        self.model, self.priors, self._scope = model, priors, scope_with

    def hull(self, prior: Prior) -> Prior:
        """The prior with its range widened over all the values of the parameters that its ends depend on."""
        ends = list(prior.ends)
        for side, other in ((side, other) for side in (0, 1) for other in reversed(self.priors)):
            if other in self.model.names_in(ends[side]):
                wide = self.hull(self.priors[other])
                scope = self._scope(*(p.inside(variable(name)) for name, p in self.priors.items() if name != other))
                values = limits_at_ends(scope, other, *map(self.model.notation.expand, (ends[side], *wide.ends)))
                own, way = ends[side], ">=" if side else "<="
                ends[side] = min(values, key=lambda v: not all(scope.shows(v, way, w) for w in values))
                if not scope.assuming(self.priors[other].inside(variable(other))).shows(ends[side], way, own):
                    ends[side] = INFINITY if side else -INFINITY
        return prior._replace(lower=ends[0], upper=ends[1])

    def density(self, names: list[str], over: list[str]) -> Term:
        """The product of some priors. One that is not integrated carries its range, if that range moves."""
        factors = []
        for name in names:
            prior = self.priors[name]
            moves = name not in over and self.model.names_in(*prior.ends) & self.priors.keys()
            factors.append(
                make("Piecewise", prior.density, prior.inside(variable(name)), 0, TRUE) if moves else prior.density
            )
        return mul(*factors)

    def iterated(self, body: Term, over: list[str], divisor: Term = ONE, widened: bool = False) -> Iterated:
        ranges = {name: self.hull(self.priors[name]) if widened else self.priors[name] for name in over}
        return Iterated(body, ranges, divisor)

    def ancestors(self, name: str) -> list[str]:
        """The parameters on which its prior depends, directly or not, and then itself."""
        found = [name]
        for other in reversed(self.priors):
            if any(other in self.model.names_in(*self.priors[known].formulas) for known in found if known != other):
                found.insert(0, other)
        return found
