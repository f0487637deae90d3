"""A joint prior as a product of conditional densities, and its integrals."""

from collections.abc import Callable
from itertools import permutations

from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, TRUE, Term, make, mul, variable
from ..tactics.scope import Scope, right_side
from .model import Model
from .priors import Prior


class Factors:
    def __init__(self, model: Model, priors: dict[str, Prior], scope_with: Callable[..., Scope]) -> None:
        self.model, self.priors, self._scope = model, priors, scope_with

    def hull(self, prior: Prior) -> Prior:
        """The prior with its range widened over all the values of the parameters that its ends depend on."""
        ends = [prior.lower, prior.upper]
        for side, other in ((side, other) for side in (0, 1) for other in reversed(self.priors)):
            if other in self.model.names_in(ends[side]):
                wide = self.hull(self.priors[other])
                scope = self._scope(*(p.inside(variable(name)) for name, p in self.priors.items() if name != other))
                limits = [
                    make(
                        "Limit",
                        substitute(ends[side], {other: sign * variable(other)}),
                        end if sign > 0 else -end,
                        name=other,
                    )
                    for sign, end in ((1, wide.lower), (-1, wide.upper))
                ]
                values = [right_side(scope.evaluate(self.model.notation.expand(limit))) for limit in limits]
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
            moves = name not in over and self.model.names_in(prior.lower, prior.upper) & self.priors.keys()
            factors.append(
                make("Piecewise", prior.density, prior.inside(variable(name)), 0, TRUE) if moves else prior.density
            )
        return mul(*factors)

    def orders(self, body: Term, over: list[str], widened: bool = False) -> list[Term]:
        """The iterated integral in each order that the ranges allow. For a density, all orders agree."""
        found = []
        for order in list(permutations(over))[:24]:
            integral, is_allowed = body, True
            for position, name in reversed(list(enumerate(order))):
                prior = self.hull(self.priors[name]) if widened else self.priors[name]
                is_allowed &= self.model.names_in(prior.lower, prior.upper).isdisjoint(order[position:])
                integral = prior.total(integral, name)
            if is_allowed:
                found.append(integral)
        return found

    def ancestors(self, name: str) -> list[str]:
        """The parameters on which its prior depends, directly or not, and then itself."""
        found = [name]
        for other in reversed(self.priors):
            if any(other in self.model.names_in(*self.priors[known][:3]) for known in found if known != other):
                found.insert(0, other)
        return found
