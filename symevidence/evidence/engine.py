"""Deriving a model's marginal, prior, posterior, RB and BF. Each is an ordinary derivation, written by program."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import permutations
from pathlib import Path

import cloudpickle

from .. import workers
from ..derivation.derivation import Derivation
from ..derivation.ledger import Halt, Step
from ..derivation.report import Report, Written
from ..derivation.result import Result
from ..errors import InputError
from ..kernel.errors import Rejected
from ..syntax.substitution import fresh, substitute
from ..syntax.terms import INFINITY, TRUE, Term, all_of, conjuncts, make, mul, variable
from ..tactics import computing
from ..tactics.logic import binders_in, in_case
from ..tactics.nonexistence import has_no_value
from ..tactics.points import Sampler
from ..tactics.prover import open_scope
from ..tactics.scope import OutOfTime, Scope, Stuck, right_side
from ..tactics.shapes import roots
from ..tactics.tidy import tidy
from ..tactics.witnesses import exactly
from .families import Member, recognise
from .model import Model, load_model
from .priors import Prior

DERIVE_SECONDS = 90.0
_SEARCH_SECONDS = 3.0
TITLES = {
    "marginal": "The marginal density of the data",
    "prior": "The prior density of `{}`",
    "posterior": "The posterior density of `{}`",
    "rb": "The relative belief ratio of `{}`",
    "bf": "The Bayes factor for a value of `{}`, under a sharp prior",
}


def derive(model: str | Path | Model) -> dict[str, Report]:
    """The reports on `marginal`, `prior`, `posterior`, `rb` and `bf`, under those keys."""
    try:
        return workers.shared.call(DERIVE_SECONDS, _cross_checked, load_model(model))
    except workers.Died as died:
        raise InputError(f"The model could not be derived: {died}.") from None


def _cross_checked(model: Model) -> dict[str, Report]:
    return {kind: result.cross_checked() for kind, result in engine(model).results.items()}


def engine(model: Model) -> Engine:
    return _engine(cloudpickle.dumps(model))


@cache
def _engine(pickled: bytes) -> Engine:
    return Engine(cloudpickle.loads(pickled))


class Engine:
    def __init__(self, model: Model) -> None:
        self.model, self.x = model, variable(model.interest)
        self.nuisance = [name for name in model.priors if name != model.interest]
        self.hypotheses = [h for h in model.given if model.names_in(h).isdisjoint(model.priors)]
        self.priors = dict(self._proper_priors())
        self.support = self._hull(model.interest)
        taken = {*model.inputs, *model.priors, *model.notation.definitions}
        self.names = {kind: variable(fresh(kind, taken)) for kind in (*TITLES, "likelihood")}
        self._chosen: dict[str, Term] = {}  # each quantity's definition, in the order of integration that worked
        self.integrals: dict[str, Term] = {}  # each quantity as far as it could be worked out
        self.results = {kind: self._result(kind) for kind in TITLES}

    def _scope(self, *statements: Term) -> Scope:
        return open_scope([self.model.notation.expand(s) for s in (*self.hypotheses, *statements)], 3 * _SEARCH_SECONDS)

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
            if not prior.is_normalised:
                if not self._scope(*ranges).attempt(make(">=", expand(prior.density), 0)):
                    raise InputError(
                        f"Could not show that the density of {name} is never negative; "
                        "a hypothesis may be missing from 'given'."
                    )
                prior = prior._replace(
                    density=prior.density / self._mass(outside, name, make("Integral", *prior[:3], name=name))
                )
            yield name, prior
        for hypothesis in (h for h in self.model.given if h not in self.hypotheses):
            if not self._scope(*ranges).attempt(expand(hypothesis)):
                raise InputError(
                    f"The hypothesis {hypothesis!r} restricts a parameter; put its range in its prior instead."
                )
        has_value = make("defined", expand(self.model.likelihood))
        if not self._scope(*ranges).attempt(has_value):
            raise InputError(f"The likelihood may have no value: {self._obligation(self._scope(*ranges), has_value)}")

    @staticmethod
    def _obligation(scope: Scope, goal: Term) -> str:
        try:
            scope.prove(goal)
        except Stuck as complaint:
            return f"it needs {complaint.goal!r}. Add a hypothesis to 'given'."
        return "add a hypothesis to 'given'."

    def _mass(self, scope: Scope, name: str, integral: Term) -> Term:
        """What a Density is divided by: a closed form if there is one, or else the integral itself."""
        full = self.model.notation.expand(integral)
        try:
            computing.value_of(scope, full, [])
        except (Rejected, OutOfTime) as complaint:
            for point in Sampler(scope.given, full.free).points(count=3, tries=20):
                with suppress(Rejected, OutOfTime):
                    has_no_value(open_scope([], _SEARCH_SECONDS), substitute(full, exactly(point)))
                    where = f" at {', '.join(f'{n} = {v}' for n, v in point.items() if n in full.free)}" * bool(
                        full.free
                    )
                    raise InputError(
                        f"The prior of {name} is improper: {integral!r} diverges{where}{_missing(complaint)}."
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
                )  # noqa: B023
                if not self._scope(self.priors[other].inside(variable(other))).shows(
                    prior[1 + side], "<=" if side else ">=", ends[side]
                ):
                    ends[side] = INFINITY if side else -INFINITY
        return prior._replace(lower=ends[0], upper=ends[1])

    # The quantities, as integrals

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
                integral = make("Integral", integral, prior.lower, prior.upper, name=name)
            found += [integral] * is_allowed
        return found

    def _candidates(self, kind: str) -> list[Term]:
        everything, likelihood, marginal = list(self.priors), self.names["likelihood"], self.names["marginal"]
        if kind == "marginal":
            return self._orders(likelihood * self._density(everything, everything), everything)
        if kind == "prior":
            ancestors = [self.model.interest]
            for name in reversed(self.priors):
                ancestors[:0] = [name] * any(
                    name in self.model.names_in(*self.priors[a][:3]) for a in ancestors if a != name
                )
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

    # The derivations

    def _result(self, kind: str) -> Result:
        model = self.model
        heading = Report(
            f"{model.name}.{kind}", TITLES[kind].format(model.interest), topic=model.title or f"The model {model.name}"
        )
        return Result(heading.id, lambda d: self._derivation(d, kind), heading)

    def _derivation(self, d: Derivation, kind: str) -> Step:
        uses = {"posterior": ["marginal"], "rb": ["marginal", "prior", "posterior"], "bf": ["marginal"]}.get(kind, [])
        self._set_the_scene(d, kind)
        for earlier in uses:
            if self.results[earlier].checked()[0].is_bad_input:
                raise Halt(f"it rests on {self.results[earlier].id}, which failed")
            d.let(self.names[earlier].name, self._chosen[earlier])
        uses = [earlier for earlier in uses if kind != "rb" or earlier != "marginal"]
        known = {self.names[earlier].name: self.integrals[earlier] for earlier in uses}
        definition, value, complaint = self._worked_out(d, [substitute(c, known) for c in self._candidates(kind)])
        self._chosen[kind], self.integrals[kind] = self._candidates(kind)[definition], value
        shown = d._notation.fold(value)
        d.let(self.names[kind].name, self._chosen[kind])
        if binders_in(value):
            d._report.integral = Written(shown, value)
            raise Halt(f"no closed form was found{_missing(complaint)}")
        for earlier in uses:
            d.use(self.results[earlier])
        if "marginal" in uses and not d._ledger.scope.shows(self.integrals["marginal"], "!=", 0):
            d.have(make(">", d._notation.fold(self.integrals["marginal"]), 0), "the marginal density is positive")
        chain = d.calc(self.names[kind])
        inner = [b.name for b in _nested(d._full(self._chosen[kind])) if b.name in self.priors][
            : -1 if kind == "marginal" else 0
        ]
        for name in inner if not value.ops & {"Piecewise"} else ():
            chain.integrate(f"integrate out `{name}`", over=name)
        outer = ", ".join(dict.fromkeys(f"`{b.name}`" for b in _nested(self._chosen[kind]) if b.name not in inner))
        chain.eq(shown, f"integrate out {outer}" if outer else "substitute and simplify")
        family = self._family(d, kind, d._full(chain)) if kind in ("prior", "posterior") else None
        return d.conclude(chain, *[family] * bool(family), formula=chain)

    def _set_the_scene(self, d: Derivation, kind: str) -> None:
        x = self.x.name
        for definition in self.model.notation.definitions.values():
            d.let(definition.head.name, definition.shown)
        d.let(self.names["likelihood"].name, self.model.likelihood, latex="L")
        symbols = {
            "marginal": "m(x)",
            "prior": rf"\pi(@{x}@)",
            "posterior": rf"\pi(@{x}@ \mid x)",
            "rb": rf"RB(@{x}@ \mid x)",
            "bf": rf"BF(@{x}@ \mid x)",
        }
        d.latex(**{self.names[key].name: symbol for key, symbol in symbols.items()} | self.model.latex)
        inside = self.support.inside(self.x)
        d.given(*self.hypotheses, *[inside] * (inside is not TRUE and kind != "marginal"))

    def _worked_out(self, d: Derivation, candidates: list[Term]) -> tuple[int, Term, Exception | None]:
        """The first order of integration that gives a closed form; or the first, with what can be done of it."""
        scope, complaint = d._ledger.scope, None
        for patient in (False, True):
            for position, candidate in enumerate(candidates[: 1 if patient else None]):
                d._ledger.restart_clock(_SEARCH_SECONDS)
                scope.search.patient, full = patient, d._full(candidate)
                if any(b in binders_in(self.integrals[k]) for b in binders_in(full) for k in self.integrals):
                    break
                try:
                    return position, computing.value_of(scope.deeper(0), full, d._familiar), None
                except (Rejected, OutOfTime) as error:
                    complaint = complaint or error
                finally:
                    scope.search.patient = True
        scope.search.patient = False
        options = [self._partly(d, d._full(candidate)) for candidate in candidates]
        position = min(range(len(options)), key=lambda i: len(_nested(options[i])))
        return position, options[position], complaint

    def _partly(self, d: Derivation, term: Term) -> Term:
        for name in (*(binder.name for binder in _nested(term)), ""):  # the last pass only tidies
            d._ledger.restart_clock(_SEARCH_SECONDS / 2)
            with suppress(Rejected, OutOfTime):
                term = computing.value_of(d._ledger.scope, term, d._familiar, only=name)
        return term

    def _family(self, d: Derivation, kind: str, density: Term) -> Step | None:
        scope, lower, upper = d._ledger.scope, self.support.lower, self.support.upper
        d._ledger.restart_clock()
        lower, upper, conditions = *map(d._full, (lower, upper)), []
        for edge in (
            t.args[0] - t.args[1]
            for c in _conditions(density)
            for t in conjuncts(c)
            if self.x.name in t.free and t.op in ("<", "<=", ">", ">=")
        ):
            with suppress(Rejected):  # a likelihood that vanishes below a point moves the start of the range
                start = make("Max", lower, roots(scope, edge, self.x)[0])
                lower, conditions = start, [make(">", self.x, start)]
        with suppress(Rejected, OutOfTime):
            inside = in_case(scope, *conditions, *[c for c in _conditions(density) if self.x.name not in c.free][:1])
            if found := recognise(inside, inside.form(density), self.x, lower, upper):
                member = Member(
                    found[0].family,
                    {
                        k: d._notation.fold(tidy(scope, v, d._familiar, like=[density]))
                        for k, v in found[0].parameters.items()
                    },
                )
                if conditions and member.family == "Pareto":
                    member = Member(member.family, {**member.parameters, "minimum": lower})
                claim = make("==", self.names[kind], member.part("density", self.x))
                claim = make("implies", all_of(*conditions), claim) if conditions else claim
                if scope.attempt(d._full(claim)):
                    d._report.family = member.family, dict(member.parameters)
                    return d.have(claim, f"compare with the {member.family} density")
        return None


def _conditions(term: Term) -> list[Term]:
    return [case for arg in term.args for case in _conditions(arg)] + list(
        term.args[1::2] if term.op == "Piecewise" else ()
    )


def _nested(term: Term) -> list[Term]:
    """The integrals in a term, innermost first."""
    return [binder for arg in term.args for binder in _nested(arg)] + [term] * (term.op == "Integral")


def _missing(complaint: Exception | None) -> str:
    """The hypothesis that would let the search go on, if that is what stopped it."""
    goal = complaint.goal if isinstance(complaint, Stuck) else None
    if goal is None or goal.op == "defined" or binders_in(goal) or not goal.free:
        return ""
    return f"; a hypothesis such as {goal!r} may be missing from 'given'"
