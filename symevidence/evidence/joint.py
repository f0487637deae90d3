"""A model's joint distribution: its priors shown proper, and each quantity of interest written as an integral."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from ..errors import InputError
from ..kernel.calculus import domain
from ..kernel.errors import Rejected
from ..syntax.members import Member
from ..syntax.substitution import fresh, substitute
from ..syntax.terms import ONE, TRUE, Term, conjuncts, make, subterms, variable
from ..tactics import computing
from ..tactics.calculus.nonexistence import has_no_value
from ..tactics.logic import binders_in
from ..tactics.points import Sampler, truth_at
from ..tactics.prover import open_scope
from ..tactics.refuting.witnesses import exactly
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime, Stuck
from .change import Change, changed_priors, find_change, within_range
from .factors import Factors, Iterated
from .integrating import SEARCH_SECONDS
from .mass import has_mass_one
from .model import Model
from .priors import Prior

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
        self.hypotheses = [h for h in model.given if model.names_in(h).isdisjoint(model.priors)]
        self.priors = dict(self._proper_priors())
        self.names = {kind: variable(fresh(kind, model.names)) for kind in (*TITLES, "likelihood")}
        self.change: Change | None = None
        self.likelihood = self.names["likelihood"]  # as a function of the parameter of interest and the nuisance
        self.range_moves = False  # that of a function of interest, with the nuisance parameters
        self._original = Factors(model, self.priors, self._scope)
        self._current = self._original if model.formula is None else self._changed(model.formula)
        self.nuisance = [name for name in self._current.priors if name != model.interest]
        if model.interest:
            self.support = self._current.hull(self._current.priors[model.interest])
            for name in self._current.ancestors(model.interest):
                if self._current.priors[name].is_improper:
                    raise InputError(
                        f"RB needs a proper prior for {model.interest}, but it rests on an improper one. "
                        "Only a nuisance parameter may have that."
                    )
            for name, prior in self._current.priors.items():
                if prior.is_improper and {*self._current.ancestors(name)} & {*self._current.ancestors(model.interest)}:
                    raise InputError(f"The improper prior of {name} may not depend on the prior of {model.interest}.")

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
                if not prior.is_improper:
                    mass = self._mass(outside, name, prior.total(prior.density, name))
                    prior = prior._replace(density=prior.density / mass)
            yield name, prior
        for hypothesis in (h for h in self.model.given if h not in self.hypotheses):
            if not self._scope(*ranges).attempt(expand(hypothesis)):
                raise InputError(
                    f"The hypothesis {hypothesis!r} restricts a parameter; put its range in its prior instead."
                )
        if not self.model.is_from_samples:  # that likelihood has a derivation of its own
            self._check_likelihood(ranges)

    def _check_likelihood(self, ranges: list[Term]) -> None:
        expand = self.model.notation.expand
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
            if (where := where_it_diverges(scope, full)) is not None:
                raise InputError(
                    f"The prior of {name} is improper: {integral!r} diverges{where}{missing_hypothesis(complaint)}. "
                    "For a nuisance parameter, write Improper in place of Density."
                ) from None
        return integral

    def _changed(self, formula: Term) -> Factors:
        expand = self.model.notation.expand
        priors = {name: prior.mapped(expand) for name, prior in self.priors.items()}
        self.change, order = find_change(self.x, formula, priors, self._scope)
        old, ends = self.change.old.name, (self.change.lower, self.change.upper)
        hull = self._original.hull(Prior(ONE, *ends, TRUE))
        inside = self._scope(*self.others_inside(old, order), self.change.apart_from, self.change.new_range)
        self.likelihood = within_range(self.change, self.change.in_new(expand(self.model.likelihood)), hull, inside)
        self.range_moves = ends != hull.ends
        return Factors(
            self.model, changed_priors(self.change, {n: priors[n] for n in order}, inside, hull), self._scope
        )

    @cached_property
    def likelihood_extends(self) -> bool:
        """Whether it exists all over the marginal ranges, which may hold points that the joint range lacks."""
        fixed, expand = self.change.old.name if self.change else self.x.name, self.model.notation.expand
        ends = {name: self.model.names_in(*prior.ends) for name, prior in self.priors.items()}
        if not any(
            names & self.priors.keys() and fixed in self._original.ancestors(name) for name, names in ends.items()
        ):
            return True
        scope = self._scope(*(self._original.hull(prior).inside(variable(name)) for name, prior in self.priors.items()))
        needs = self.model.laws_need if self.model.is_from_samples else [make(">=", expand(self.model.likelihood), 0)]
        with suppress(OutOfTime):
            return all(map(scope.attempt, needs))
        return False

    @property
    def has_sharp_prior(self) -> bool:
        """Whether the nuisance parameters can keep their marginal prior, at every value of the interest."""
        return not self.range_moves and self.likelihood_extends

    def others_inside(self, name: str, order: Iterable[str]) -> list[Term]:
        """The ranges of the parameters that do not rest on this one."""
        apart = (other for other in order if name not in self._original.ancestors(other))
        return [self.model.notation.expand(self.priors[other].inside(variable(other))) for other in apart]

    def definition(self, kind: str) -> Iterated:
        original, current, marginal = self._original, self._current, self.names["marginal"]
        everything = list(self.priors)
        if kind == "marginal":
            return original.iterated(self.names["likelihood"] * original.density(everything, everything), everything)
        if kind == "prior":
            ancestors = current.ancestors(self.x.name)
            return current.iterated(current.density(ancestors, ancestors[:-1]), ancestors[:-1])
        if kind == "posterior":
            joint = self.likelihood * current.density(list(current.priors), self.nuisance)
            return current.iterated(joint, self.nuisance, marginal)
        if kind == "rb":
            return Iterated(self.names["posterior"], {}, self.names["prior"])
        fixed = self.change.old.name if self.change else self.x.name
        is_tied = any(fixed in self.model.names_in(*self.priors[name].formulas) for name in self.nuisance)
        weight = (
            self.priors[fixed].total(original.density(everything, [fixed]), fixed)
            if is_tied
            else original.density(self.nuisance, self.nuisance)
        )
        return original.iterated(self.likelihood * weight, self.nuisance, marginal, widened=is_tied)


def where_it_diverges(scope: Scope, integral: Term, count: int = 3, seconds: float = SEARCH_SECONDS) -> str | None:
    """Words for a point at which the integral is shown to have no value."""
    for point in Sampler(scope.given, integral.free).points(count=count, tries=20):
        with suppress(Rejected, OutOfTime):
            has_no_value(open_scope([], seconds), substitute(integral, exactly(point)))
            values = ", ".join(f"{name} = {value}" for name, value in point.items() if name in integral.free)
            return f" at {values}" if values else ""
    return None


def missing_hypothesis(complaint: Exception | None) -> str:
    """The hypothesis that would let the search go on, if that is what stopped it."""
    goal = complaint.goal if isinstance(complaint, Stuck) else None
    if goal is None or goal.op == "defined" or binders_in(goal) or not goal.free:
        return ""
    return f"; a hypothesis such as {goal!r} may be missing from 'given'"
