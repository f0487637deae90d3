"""Finding each quantity of an analysis: certified where it can be, and otherwise estimated."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from flint import arb

from .. import workers
from ..enclosure.constants import Ball, OutOfReach, is_exactly_zero
from ..enclosure.integrals import dimensions
from ..errors import InputError, listed
from ..kernel.balls import precision
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, Term, lift, make, subterms, variable
from ..tactics.prover import open_scope
from .certified import Certified
from .conflict import check_for_conflict
from .curve import SECONDS
from .digits import DEFAULT_DIGITS, as_mpf, logarithm, precisions
from .evaluation import STAGES, Evaluation
from .inputs import Domain
from .intervals import IntervalHypothesis
from .setting import CERTIFYING_SECONDS, Setting, is_certifiable
from .settling import QUANTITY_SECONDS, certify, estimate

if TYPE_CHECKING:
    from .estimates import Estimated

    Finder = Certified | Estimated


def _is_exactly(n: int, term: Term) -> bool:
    return is_exactly_zero(make("log", term) if n else term)


class Analyst:
    def __init__(self, setting: Setting, result: Evaluation) -> None:
        self.setting, self.result, self.engine = setting, result, (engine := setting.engine)
        expand, self.x = engine.model.notation.expand, engine.x
        if engine.support.is_discrete:
            raise InputError(
                f"{self.x.name} has a discrete prior, and the analysis needs a continuous parameter of interest. "
                "derive gives its posterior and RB, and eval MODEL.toml:rb their values."
            )
        result.support = tuple(map(setting.closed, engine.support.ends))
        self.hypothesis = None if result.interval else lift(result.inputs[self.x.name])
        if self.hypothesis is not None:
            Domain([setting.closed(engine.support.inside(self.x))]).require(result.inputs)
        self.terms = {kind: setting.for_balls(kind) for kind in ("marginal", "prior", "posterior")}
        self.terms["rb"] = setting.for_balls("rb" if engine.nuisance else "bf")
        parts = (part for term in self.terms.values() for part in subterms(term, under_binders=True))
        for name in sorted({part.name for part in parts if part.op == "Sum"} & engine.priors.keys()):
            raise InputError(f"{name} has a discrete prior, and no closed form was found for the sum over it.")
        self.facts = [expand(h) for h in (*engine.hypotheses, engine.support.inside(self.x))]
        wholes = (make("Integral", self.terms[kind], 0, 1, name=self.x.name) for kind in ("rb", "posterior", "prior"))
        self.is_certified = all(map(is_certifiable, wholes))
        self._has_failed = False  # to bound an integral
        is_usual = engine.model.is_from_samples and result.digits <= DEFAULT_DIGITS
        is_hurried = not self.is_certified or is_usual and "Integral" in self.terms["marginal"].ops
        self._seconds = CERTIFYING_SECONDS if is_hurried else 5 * CERTIFYING_SECONDS if is_usual else QUANTITY_SECONDS

    def analysis(self) -> Evaluation:
        result = self.result
        workers.mark(STAGES.index("finding RB"))
        self.setting.require_marginal()
        if self.hypothesis is None:
            for name, compute in IntervalHypothesis(self.setting.constants, result).quantities().items():
                self._find(name, compute)
        else:
            self._of_value(self.hypothesis)
        if result.log_rb is not None and not result.may_be_zero("log_rb"):
            result.evidence = "for" if result.log_rb > 0 else "against" if result.log_rb < 0 else "neither"
        workers.mark(STAGES.index("finding the strength and the regions"))
        self._regions()
        self._family()
        if self.setting.case.model.sufficient:
            workers.mark(STAGES.index("checking for prior-data conflict"))
            check_for_conflict(self.setting, result)
        if result.rb is not None:
            self._curves()
        return result

    @cached_property
    def _certified(self) -> Certified:
        setting, (rb, posterior, prior) = self.setting, (self.terms[kind] for kind in ("rb", "posterior", "prior"))
        where = self.result.support, self.hypothesis
        return Certified(setting.constants, self.x, rb, posterior, prior, self.facts, setting.numbers, *where)

    @cached_property
    def _estimated(self) -> Estimated:
        from .estimates import Estimated

        posterior, prior = map(self.setting.for_floats, ("posterior", "prior"))
        return Estimated(self.setting.estimator, self.x, posterior, prior, self.result.support, self.hypothesis)

    def _find(self, name: str, compute: Callable[[Finder], Any]) -> None:
        """Once bounds have failed for one quantity, they are not sought for the rest."""
        if self.is_certified:
            self.is_certified = certify(self.result, name, lambda: compute(self._certified), self._seconds)
        if not self.is_certified:
            estimate(self.result, name, lambda: compute(self._estimated))

    def _there(self, term: Term) -> Term:
        assert self.hypothesis is not None
        return substitute(self.setting.closed(term), {self.x.name: self.hypothesis})

    def _of_value(self, value: Term) -> None:
        if is_exactly_zero(self._there(self.terms["prior"])):
            raise InputError(f"The prior density is zero at {self.result.hypothesis}, so RB has no value there.")
        self._ratio("rb", self.terms["rb"])
        if self.result.rb is None and not self._has_prior_density():
            raise InputError(
                f"The prior density at {self.result.hypothesis} seems to be infinite, so RB has no value there. "
                "Test a short interval around it."
            )
        if (bf := self._bayes_factor(value)) is not None:
            self._ratio("bf", bf)
        if self.result.rb is not None:
            self._find("strength", lambda finder: finder.strength())

    def _has_prior_density(self) -> bool:
        density = self._there(self.setting.for_floats("prior"))
        return dimensions(density) != 1 or not self.setting.estimator.diverges(density)

    def _has_sharp_prior_at(self, value: Term) -> bool:
        """As for a difference of two proportions, at 0."""
        engine, closed = self.engine, self.setting.closed
        if engine.change is None or not engine.likelihood_extends:
            return False
        scope = open_scope(list(map(closed, engine.others_inside(engine.change.old.name, engine.priors))), SECONDS)
        return scope.attempt(substitute(closed(engine.change.new_range), {self.x.name: value})) is not None

    def _bayes_factor(self, value: Term) -> Term | None:
        engine, name, notes = self.engine, self.x.name, self.result.notes
        others, change = listed(engine.nuisance), engine.change
        if not engine.has_sharp_prior and not self._has_sharp_prior_at(value):
            notes.append(
                f"There is no sharp-prior BF: with {self.result.hypothesis}, {others} cannot keep the same prior."
            )
            return None
        if (change.old if change else self.x).name not in engine.model.names_in(engine.model.likelihood):
            notes.append(
                f"BF is 1 because the likelihood does not mention {name}: the sharp prior fixes {name} but leaves "
                f"{others} the same prior, so the data cannot tell the two apart. RB lets {name} act through {others}."
            )
            return ONE
        if change and others:
            notes.append(
                f"Under the sharp prior of BF, {others} keep{'s' * (len(engine.nuisance) == 1)} the same prior."
            )
        if engine.has_sharp_prior:
            return self.setting.for_balls("bf")
        return engine.definition("bf")._replace(divisor=self.terms["marginal"]).in_order(engine.nuisance)

    def _ratio(self, kind: str, formula: Term) -> None:
        def value(is_estimate: bool) -> Ball:
            term = self._there(self.setting.for_floats(kind) if is_estimate else formula)
            if (ball := (self.setting.estimator if is_estimate else self.setting.constants).ball(term)) < 0:
                raise InputError(f"The likelihood is negative at {self.result.hypothesis}.")
            return next((arb(n) for n in (0, 1) if ball.contains(n) and _is_exactly(n, term)), ball)

        for name, compute in ((kind, value), (f"log_{kind}", lambda is_estimate: logarithm(value(is_estimate)))):
            is_open = "Integral" in formula.ops
            if is_certifiable(self._there(formula)) and not (is_open and self._has_failed):
                if certify(self.result, name, partial(compute, False), self._seconds):
                    continue
                self._has_failed |= is_open
                self.is_certified &= not is_open or kind == "bf"
            estimate(self.result, name, partial(compute, True))

    def _regions(self) -> None:
        result = self.result
        for name in ("estimates", "plausible_region", "plausible_content"):
            self._find(name, methodcaller(name))
        if (gamma := result.gamma) is not None:
            self._find("gamma_region", methodcaller("gamma_region", gamma))
        for name in ("strength", "plausible_content"):  # the middle of a ball around 1 may lie just above it
            setattr(result, name, getattr(result, name) and min(getattr(result, name), as_mpf(arb(1))))
        if result.estimates == []:
            result.notes.append("RB is greatest on a whole interval, so there is no single estimate.")

    def _family(self) -> None:
        if (found := self.engine.results["posterior"].checked()[0].family) is not None:
            self.result.family, parameters = found[0], {k: self.setting.closed(v) for k, v in found[1].items()}
            ball = self.setting.constants.ball
            values = {k: lift(0) if is_exactly_zero(v) else v for k, v in parameters.items()}
            certify(self.result, "parameters", lambda: {keyword: ball(value) for keyword, value in values.items()})

    def _curves(self) -> None:
        """For plots: the costly constants are computed here, once."""
        constants = self.setting.constants if self.is_certified else self.setting.estimator.constants
        plain = constants.plain if self.is_certified else self.setting.estimator.plain
        with precision(next(precisions(self.result.digits))), suppress(OutOfReach):
            for kind in ("prior", "posterior", "rb"):
                term = plain(
                    self.setting.closed(self.terms[kind]) if self.is_certified else self.setting.for_floats(kind)
                )
                middles = {name: constants.middle(variable(name)) for name in term.free - {self.x.name}}
                self.result.curves[kind] = substitute(term, middles)
        self.result.rows = self.setting.case.rows
