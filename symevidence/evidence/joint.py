"""A model's joint distribution: its priors shown proper, and each quantity of interest written as an integral."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ..errors import InputError
from ..kernel.calculus import domain
from ..kernel.errors import Rejected
from ..syntax.members import Member
from ..syntax.substitution import fresh, substitute
from ..syntax.terms import INFINITY, TRUE, Term, conjuncts, make, mul, subterms, variable
from ..tactics import computing
from ..tactics.calculus.nonexistence import has_no_value
from ..tactics.logic import binders_in
from ..tactics.points import Sampler, truth_at
from ..tactics.prover import open_scope
from ..tactics.refuting.witnesses import exactly
from ..tactics.scope import OutOfTime, Scope, Stuck, right_side
from .mass import has_mass_one
from .model import Model
from .priors import Prior

SEARCH_SECONDS = 3.0
TITLES = {
    "marginal": "The marginal density of the data",
    "prior": "The prior density of `{}`",
    "posterior": "The posterior density of `{}`",
    "rb": "The relative belief ratio of `{}`",
    "bf": "The Bayes factor for a value of `{}`, under a sharp prior",
}


class Joint:
    def __init__(self, model: Model) -> None:
        self.model, self.x = model, variable(model.interest)
        self.nuisance = [name for name in model.priors if name != model.interest]
        self.hypotheses = [h for h in model.given if model.names_in(h).isdisjoint(model.priors)]
        self.priors = dict(self._proper_priors())
        self.support = self._hull(model.interest)
        taken = {*model.inputs, *model.priors, *model.notation.definitions}
        self.names = {kind: variable(fresh(kind, taken)) for kind in (*TITLES, "likelihood")}

    def _scope(self, *statements: Term) -> Scope:
        return open_scope([self.model.notation.expand(s) for s in (*self.hypotheses, *statements)], 3 * SEARCH_SECONDS)

    def _proper_priors(self) -> Iterator[tuple[str, Prior]]:
        expand = self.model.notation.expand
        ranges: list[Term] = []
        for name, prior in self.model.priors.items():
            for condition in conjuncts(prior.conditions):
                if not self._scope(*ranges).deeper().attempt(expand(condition)):
                    advice = "add it to 'given'" if condition.free else "that is false, so the prior is improper"
                    raise InputError(f"The prior of {name} needs {condition!r}; {advice}.")
            outside, x = self._scope(*ranges), variable(name)
            ranges.append(prior.inside(x))
            if prior.components:
                self._confirm_mass(outside, name, prior)
            else:
                if not self._scope(*ranges).attempt(make(">=", expand(prior.density), 0)):
                    raise InputError(
                        f"Could not show that the density of {name} is never negative; "
                        "a hypothesis may be missing from 'given'."
                    )
                prior = prior._replace(
                    density=prior.density / self._mass(outside, name, prior.total(prior.density, name))
                )
            yield name, prior
        for hypothesis in (h for h in self.model.given if h not in self.hypotheses):
            if not self._scope(*ranges).attempt(expand(hypothesis)):
                raise InputError(
                    f"The hypothesis {hypothesis!r} restricts a parameter; put its range in its prior instead."
                )
        scope, likelihood = self._scope(*ranges), expand(self.model.likelihood)
        if not scope.attempt(make("defined", likelihood)):
            needs = (domain(part) for part in reversed(subterms(likelihood)) if not part.is_statement)
            need = next((f": it needs {need!r}" for need in needs if not scope.deeper().attempt(need)), "")
            raise InputError(f"The likelihood may have no value{need}. Add a hypothesis to 'given'.")
        for point in Sampler(scope.given, likelihood.free).points(count=12, tries=30):
            if truth_at(make("<", likelihood, 0), point) == "true":
                where = ", ".join(
                    f"{name} = {value}" for name, value in sorted(point.items()) if name in likelihood.free
                )
                raise InputError(
                    f"The likelihood is negative at {where}. Give the likelihood and not its logarithm, or add a "
                    "hypothesis to 'given'."
                )

    def _confirm_mass(self, scope: Scope, name: str, prior: Prior) -> None:
        expand = self.model.notation.expand
        components = [
            (expand(weight), Member(family, {k: expand(value) for k, value in parameters.items()}))
            for weight, (family, parameters) in prior.components
        ]
        with suppress(Rejected, OutOfTime):
            if has_mass_one(scope, expand(prior.total(prior.density, name)), components):
                return
        advice = "" if prior.is_discrete else " Try writing it as a Density."
        raise InputError(f"Could not show that the prior of {name} has mass 1.{advice}")

    def _mass(self, scope: Scope, name: str, integral: Term) -> Term:
        """The integral that a Density is divided by. One that is shown to diverge is refused."""
        full = self.model.notation.expand(integral)
        try:
            if not scope.form(computing.value_of(scope, full, [])).coefficient:
                raise InputError(f"The density of {name} has mass 0.")
        except (Rejected, OutOfTime) as complaint:
            for point in Sampler(scope.given, full.free).points(count=3, tries=20):
                with suppress(Rejected, OutOfTime):
                    has_no_value(open_scope([], SEARCH_SECONDS), substitute(full, exactly(point)))
                    values = ", ".join(f"{n} = {v}" for n, v in point.items() if n in full.free)
                    where = f" at {values}" if values else ""
                    raise InputError(
                        f"The prior of {name} is improper: {integral!r} diverges{where}{missing_hypothesis(complaint)}."
                    ) from None
        return integral

    def _hull(self, name: str) -> Prior:
        """The prior with its range widened over all the values of the parameters that its ends depend on."""
        prior = self.priors[name]
        ends = [prior.lower, prior.upper]
        for side, other in ((side, other) for side in (0, 1) for other in reversed(self.priors)):
            if other in self.model.names_in(ends[side]):
                wide, scope = self._hull(other), self._scope()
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
                ends[side] = min(
                    values, key=lambda v: not all(scope.shows(v, ">=" if side else "<=", w) for w in values)
                )
                if not self._scope(self.priors[other].inside(variable(other))).shows(
                    prior.upper if side else prior.lower, "<=" if side else ">=", ends[side]
                ):
                    ends[side] = INFINITY if side else -INFINITY
        return prior._replace(lower=ends[0], upper=ends[1])

    def _density(self, names: list[str], over: list[str]) -> Term:
        """The product of some priors. One that is not integrated carries its range, if that range moves."""
        factors = []
        for name in names:
            prior = self.priors[name]
            moves = name not in over and self.model.names_in(prior.lower, prior.upper) & self.priors.keys()
            factors.append(
                make("Piecewise", prior.density, prior.inside(variable(name)), 0, TRUE) if moves else prior.density
            )
        return mul(*factors)

    def _orders(self, body: Term, over: list[str], widened: bool = False) -> list[Term]:
        """The iterated integral in each order that the ranges allow. For a density, all orders agree."""
        found = []
        for order in list(permutations(over))[:6]:
            integral, is_allowed = body, True
            for position, name in reversed(list(enumerate(order))):
                prior = self._hull(name) if widened else self.priors[name]
                is_allowed &= self.model.names_in(prior.lower, prior.upper).isdisjoint(order[position:])
                integral = prior.total(integral, name)
            if is_allowed:
                found.append(integral)
        return found

    def definitions(self, kind: str) -> list[Term]:
        """A quantity as an iterated integral, once for each order of integration."""
        everything, likelihood, marginal = list(self.priors), self.names["likelihood"], self.names["marginal"]
        if kind == "marginal":
            return self._orders(likelihood * self._density(everything, everything), everything)
        if kind == "prior":
            ancestors = [self.model.interest]
            for name in reversed(self.priors):
                if any(name in self.model.names_in(*self.priors[a][:3]) for a in ancestors if a != name):
                    ancestors.insert(0, name)
            return self._orders(self._density(ancestors, ancestors[:-1]), ancestors[:-1])
        if kind == "posterior":
            return [
                top / marginal
                for top in self._orders(likelihood * self._density(everything, self.nuisance), self.nuisance)
            ]
        if kind == "rb":
            return [self.names["posterior"] / self.names["prior"]]
        is_tied = any(self.x.name in self.model.names_in(*self.priors[name][:3]) for name in self.nuisance)
        weight = (
            self._orders(self._density(everything, [self.x.name]), [self.x.name])[0]
            if is_tied
            else self._density(self.nuisance, self.nuisance)
        )
        return [top / marginal for top in self._orders(likelihood * weight, self.nuisance, widened=is_tied)]


def missing_hypothesis(complaint: Exception | None) -> str:
    """The hypothesis that would let the search go on, if that is what stopped it."""
    goal = complaint.goal if isinstance(complaint, Stuck) else None
    if goal is None or goal.op == "defined" or binders_in(goal) or not goal.free:
        return ""
    return f"; a hypothesis such as {goal!r} may be missing from 'given'"
