"""Variants of a model that are easier to derive: with symbols for high powers, and numbers for the other inputs."""

from collections.abc import Mapping
from copy import copy
from fractions import Fraction

from ..syntax.members import Member
from ..syntax.notation import Notation
from ..syntax.substitution import fresh, substitute
from ..syntax.terms import Term, lift, make, variable
from ..tactics.points import estimate
from .model import Model
from .predictive import parameters_behind
from .priors import Prior, mixed

_HIGH_POWER = 6
_SHAPES = ("a", "b", "shape", "df", "df1", "df2")


class _Symbols(dict[str, Term]):
    """The numbers that got a name."""

    def __init__(self, model: Model) -> None:
        self._taken = model.names | model.names_in(*model.given)
        self._expand = model.notation.expand

    def named(self, value: Term) -> Term:
        if (name := next((name for name, known in self.items() if known is value), None)) is None:
            self[name := fresh(f"shape{len(self)}", self._taken)] = value
        return variable(name)

    def is_high(self, value: Term) -> bool:
        return (estimate(self._expand(value), {}) or 0) > _HIGH_POWER

    def in_prior(self, prior: Prior, name: str) -> Prior:
        members = [
            Member(family, {k: self.named(v) if k in _SHAPES and self.is_high(v) else v for k, v in values.items()})
            for _, (family, values) in prior.components
        ]
        return mixed(prior.mixture, members, variable(name), prior.conditions)

    def in_powers(self, term: Term) -> Term:
        if term.op == "Product":
            return term
        term = term.with_args(map(self.in_powers, term.args))
        if term.op == "pow" and not (power := term.args[1]).free:
            if self.is_high(power):
                return term.args[0] ** self.named(power)
            if self.is_high(-power):
                return term.args[0] ** -self.named(-power)
        return term


def with_symbolic_shapes(model: Model) -> tuple[Model, dict[str, Term]]:
    """A sum of densities with high powers is too large to multiply out, but the same sum with symbols is not."""
    general, shapes = copy(model), _Symbols(model)
    general.priors = {name: shapes.in_prior(p, name) if p.components[1:] else p for name, p in model.priors.items()}
    general.given = [*model.given, *(make(">", variable(name), 0) for name in shapes)]
    return general, dict(shapes)


def at_numbers(model: Model, values: Mapping[str, Fraction], given: list[Term]) -> tuple[Model, dict[str, Term]]:
    """The model at these inputs, and the values of the symbols that stand for its high powers.

    Its signs are then plain and its polynomials small. `given` holds what is known of the inputs that are left.
    """
    numbers = {name: lift(value) for name, value in values.items()}

    def at(term: Term) -> Term:
        return substitute(model.notation.expand(term), numbers)

    special, shapes = copy(model), _Symbols(model)
    priors = {name: prior.mapped(at) for name, prior in model.priors.items()}
    special.priors = {name: shapes.in_prior(p, name) if p.components else p for name, p in priors.items()}
    special.likelihood, special.formula = shapes.in_powers(at(model.likelihood)), model.formula and at(model.formula)
    special.given = [h for h in map(at, (*model.given, *given)) if h.free]
    special.given += [make(">", variable(name), _HIGH_POWER) for name in shapes]
    special.laws_need = list(map(at, model.laws_need))
    special.notation, special.reductions = Notation(), []
    return special, dict(shapes)


def prior_alone(model: Model, parameter: str) -> Model:
    """The prior of one parameter, with those that it rests on, and no data."""
    alone = copy(model)
    alone.priors = {name: model.priors[name] for name in parameters_behind(model, variable(parameter))}
    alone.likelihood, alone.interest, alone.formula = variable(parameter) ** 2, parameter, None
    alone.reductions, alone.is_from_samples = [], True
    alone.given = [h for h in model.given if model.names_in(h) <= set(alone.inputs)]
    return alone
