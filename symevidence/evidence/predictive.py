"""A model of the sufficient statistics alone, whose marginal is their prior predictive density."""

from collections.abc import Mapping
from copy import copy

from ..errors import InputError
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.substitution import fresh
from ..syntax.terms import Term, conjuncts, make, mul, variable
from ..tactics.prover import open_scope
from .integrating import SEARCH_SECONDS
from .model import Model


def symbol_for(model: Model, parameter: str) -> Term:
    """For the statistic that goes with a parameter."""
    return variable(fresh(f"statistic{list(model.sufficient).index(parameter)}", model.names))


def parameters_behind(model: Model, *terms: Term) -> list[str]:
    """Those that the terms hold, and those on which their priors depend."""
    names = model.names_in(*terms)
    for name, prior in reversed(model.priors.items()):
        names |= model.names_in(*prior.formulas) if name in names else set()
    return [name for name in model.priors if name in names]


def _hypotheses(model: Model, values: Mapping[str, Term]) -> list[Term]:
    laws = ((model.sufficient[parameter], value) for parameter, value in values.items())
    parts = (part for law, value in laws for h in (law.conditions, law.member.inside(value)) for part in conjuncts(h))
    return [part for part in parts if part.free and part.free.isdisjoint(model.priors)]


def of_statistics(model: Model, values: Mapping[str, Term], keeps_interest: bool = False) -> Model:
    """`values` gives, by parameter, a term for each statistic that is kept."""
    other = copy(model)
    other.likelihood = mul(*(model.sufficient[name].member.part("density", value) for name, value in values.items()))
    if not keeps_interest:
        other.priors = {name: model.priors[name] for name in parameters_behind(model, other.likelihood)}
        other.interest, other.formula = "", None
    names = set(other.inputs) - {statistic.name for statistic in model.statistics} | other.names_in(other.likelihood)
    other.given = [*(h for h in model.given if model.names_in(h) <= names), *_hypotheses(model, values)]
    other.name, other.reductions, other.is_from_samples = f"{model.name}-statistics", [], True
    return other


def require_sufficient(model: Model) -> None:
    """The densities of the statistics must depend on the parameters just as the likelihood does."""
    values = {parameter: law.statistic for parameter, law in model.sufficient.items()}
    given = [*map(model.notation.expand, model.given), *model.ranges, *_hypotheses(model, values)]
    scope = open_scope(given, SEARCH_SECONDS)
    gap = make("log", of_statistics(model, values).likelihood / model.notation.expand(model.likelihood))
    try:
        if not any(scope.form(derivative(scope.normal(gap), name)).coefficient for name in model.priors):
            return
    except Rejected:
        pass
    raise InputError(f"The laws in [sufficient] could not be shown to give the likelihood of the model {model.name}.")
