"""Deriving a model's marginal, prior, posterior, RB and BF. Each is an ordinary derivation, written by program."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cloudpickle

from .. import workers
from ..derivation.cache import Question
from ..derivation.families import Membership
from ..derivation.ledger import Halt, Step
from ..derivation.report import Report, Written
from ..derivation.result import Result
from ..derivation.workbench import Workbench
from ..display import InNotebook
from ..errors import InputError, listed
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..syntax.members import Member
from ..syntax.substitution import substitute
from ..syntax.terms import TRUE, Term, conjuncts, make
from ..tactics.algebra.inequalities import ORDERINGS
from ..tactics.algebra.shapes import roots
from ..tactics.logic import binders_in, in_case
from ..tactics.probability.families import recognise
from ..tactics.search import OutOfTime
from .change import Change, derive_change
from .integrating import Integrator
from .joint import TITLES, Joint, missing_hypothesis, where_it_diverges
from .loading import load_model
from .model import Model
from .sampling import derive_likelihood, likelihood_statement
from .variants import with_symbolic_shapes

DERIVE_SECONDS, _HURRIED_SECONDS = 90.0, 1.5
FOUNDATIONS = ("likelihood", "change")  # results that only some models have
_USES = {"posterior": ["marginal"], "rb": ["marginal", "prior", "posterior"], "bf": ["marginal"]}


class Derived(InNotebook, dict[str, Report]):
    pass


def derive(model: str | Path | Model) -> dict[str, Report]:
    """The reports on `marginal`, `prior`, `posterior`, `rb` and `bf`, under those keys.

    Before them come `likelihood`, for a model with samples, and `change`, for interest in a function.
    """
    (model := load_model(model)).require_interest()
    return Derived(workers.call_or_refuse("The model could not be derived", DERIVE_SECONDS, _cross_checked, model))


def _cross_checked(model: Model) -> dict[str, Report]:
    derived = engine(model)
    results = ({"likelihood": likelihood_result(model)} if model.reductions else {}) | derived.results
    reports = {kind: result.cross_checked() for kind, result in results.items()}
    _require_proved(report for kind, report in reports.items() if kind in FOUNDATIONS)
    derived.refuse_improper_posterior()
    return reports


def require_foundations(model: Model, derived: Engine) -> None:
    """All else rests on the likelihood of the samples and on the change of variables."""
    results = [likelihood_result(model)] if model.reductions else []
    _require_proved(result.checked()[0] for result in (*results, derived.results.get("change")) if result)


def _require_proved(reports: Iterable[Report]) -> None:
    for report in (report for report in reports if report.verdict != "proved"):
        cause = next((step.problem for step in report.steps if step.problem), report.cause)
        raise InputError(f"{report.id} could not be proved: {cause}.")


def _heading(model: Model, kind: str, title: str) -> Report:
    return Report(f"{model.name}.{kind}", title, topic=model.title or f"The model {model.name}")


def _stating(statement: Term, *content: object) -> Question:
    return Question(repr((statement, content)), lambda r: r.statement is not None and r.statement.shown is statement)


def likelihood_result(model: Model) -> Result:
    heading = _heading(model, "likelihood", "The likelihood, from the densities of the observations")
    question = _stating(
        likelihood_statement(model), heading.id, model.reductions, model.given, model.ranges, model.latex
    )
    return Result(heading.id, lambda d: derive_likelihood(d, model), heading, question=question)


def engine(model: Model, for_numbers: bool = False) -> Engine:
    """Numbers need no closed form, so for them none is sought for long."""
    return _engine(cloudpickle.dumps(model), for_numbers)


@lru_cache(maxsize=64)
def _engine(pickled: bytes, is_hurried: bool) -> Engine:
    model = cloudpickle.loads(pickled)
    general, shapes = with_symbolic_shapes(model)
    return _Specialised(general, shapes, is_hurried) if shapes else Engine(model, is_hurried)


class Engine(Joint):
    def __init__(self, model: Model, is_hurried: bool) -> None:
        super().__init__(model)
        self._is_hurried = is_hurried
        self._seconds = _HURRIED_SECONDS * len(model.priors) if is_hurried else math.inf  # for each quantity
        self._integrator = Integrator(set(self.priors), is_hurried)
        self._unsolved: dict[str, Term] = {}  # each definition written out, for when its closed form is not proved
        self.results = {"change": self._change_result(self.change)} if self.change else {}
        self.results |= {kind: self._result(kind) for kind in (TITLES if model.interest else ["marginal"])}

    def _change_result(self, change: Change) -> Result:
        heading = _heading(self.model, "change", f"The change of variables from `{change.old!r}` to `{change.new!r}`")
        given = [*map(self.model.notation.expand, self.hypotheses), *self.others_inside(change.old.name, self.priors)]
        given = [h for h in given if h.free & change.formula.free.union(change.old_range.free)]
        question = _stating(make("and", *change.statements.values()), heading.id, given, self.model.latex)
        return Result(
            heading.id, lambda d: derive_change(d, change, given, self.model.latex), heading, question=question
        )

    def refuse_improper_posterior(self, numbers: Mapping[str, Term] | None = None) -> None:
        if self.model.is_improper:
            scope, integrals = (
                self._scope(),
                self._integrator.nested(substitute(self.quantity("marginal"), numbers or {})),
            )
            for integral in (t for t in integrals[:1] if "Product" not in t.ops):
                ranges = (h for h in self.model.ranges if h.free <= integral.free and h.free & self.priors.keys())
                if (where := where_it_diverges(scope.assuming(*ranges), integral, 1, 1.0)) is not None:
                    advice = "" if numbers or not where else " If your data rule that out, say so in 'given'."
                    raise InputError(
                        f"The posterior is improper: the integral over {integral.name} diverges{where}.{advice}"
                    )

    def _result(self, kind: str) -> Result:
        heading = _heading(self.model, kind, TITLES[kind].format(self.model.interest))
        return Result(heading.id, lambda d: self._derivation(d, kind), heading, question=self._question(kind))

    def _question(self, kind: str) -> Question | None:
        model = self.model
        content = (
            model.name,
            self._scene,
            self.priors,
            self.x,
            self.change,
            self.hypotheses,
            model.latex,
            kind,
            self._is_hurried,
        )
        return Question(repr(content), lambda report: self._is_about(report, kind))

    def _is_about(self, report: Report, kind: str) -> bool:
        """Whether the report gives a formula for this quantity of this model, under the model's hypotheses."""
        defined = [(definition.head.name, definition.shown) for definition in report.definitions]
        kinds, added = [*_USES.get(kind, ()), kind], defined[len(self._scene) :]
        return (
            defined[: len(self._scene)] == self._scene
            and [name for name, _ in added] == [self.names[k].name for k in kinds]
            and all(self._is_definition(shown, k) for k, (_, shown) in zip(kinds, added, strict=True))
            and [hypothesis.shown for hypothesis in report.given] == self._given(kind)
            and report.statement is not None
            and report.closed_form is not None
            and report.statement.shown is make("==", self.names[kind], report.closed_form.shown)
        )

    def _is_definition(self, shown: Term, kind: str) -> bool:
        whole = self.definition(kind)
        order = [binder.name for binder in reversed(self._integrator.nested(shown))][: len(whole.ranges)]
        is_order = sorted(order) == sorted(whole.ranges) and whole.mapped(self.model.notation.expand).allows(order)
        return is_order and shown is whole.in_order(order)

    @property
    def _scene(self) -> list[tuple[str, Term]]:
        """The abbreviations that every quantity shares."""
        own = [(definition.head.name, definition.shown) for definition in self.model.notation.definitions.values()]
        own = [(name, shown) for name, shown in own if "call" not in self.model.notation.expand(shown).ops]
        return [*own, (self.names["likelihood"].name, self.model.likelihood)]

    def _given(self, kind: str) -> list[Term]:
        inside = TRUE if kind == "marginal" else self.support.inside(self.x)
        return self.hypotheses if inside is TRUE else [*self.hypotheses, inside]

    def _chosen(self, kind: str) -> Term:
        """A quantity's definition, in the order of integration that worked."""
        definitions = self.results[kind].checked()[0].definitions
        whole = self.definition(kind)
        return next((d.shown for d in definitions if d.head is self.names[kind]), whole.in_order(list(whole.ranges)))

    def quantity(self, kind: str) -> Term:
        """As far as the kernel has worked it out."""
        report = self.results[kind].checked()[0]
        if written := report.closed_form or report.integral:
            return self.model.notation.expand(written.full)
        if report.is_bad_input or kind not in self._unsolved:
            raise InputError(f"{report.id} is {report.verdict}: {report.problem}")
        return self._unsolved[kind]

    def _derivation(self, d: Workbench, kind: str) -> Step:
        self._set_the_scene(d, kind)
        if kind == "bf" and not self.has_sharp_prior:
            raise Halt(f"with {self.x.name} fixed, {listed(self.nuisance)} cannot keep the same prior")
        for earlier in _USES.get(kind, ()):
            if self.results[earlier].checked()[0].is_bad_input:
                raise Halt(f"it rests on {self.results[earlier].id}, which failed")
            d.let(self.names[earlier].name, self._chosen(earlier))
        uses = [earlier for earlier in _USES.get(kind, ()) if kind != "rb" or earlier != "marginal"]
        known = {self.names[earlier].name: self.quantity(earlier) for earlier in uses}
        whole = self.definition(kind).mapped(lambda term: d.expanded(substitute(term, known)))
        self._unsolved[kind] = whole.in_order(list(whole.ranges))
        d.ledger.stop_after(self._seconds)
        hopeless = [binder for term in known.values() for binder in binders_in(term)]
        order, value, complaint = self._integrator.worked_out(d, whole, hopeless)
        chosen, shown = self.definition(kind).in_order(order), d.folded(value)
        d.let(self.names[kind].name, chosen)
        if binders_in(value):
            d.leave_unsolved(Written(shown, value))
            raise Halt(f"no closed form was found{missing_hypothesis(complaint)}")
        equations = [d.use(self.results[earlier]) for earlier in uses]
        if kind == "rb":
            ratio = d.by_substituting(make("==", self.names[kind], shown), "substitute and simplify", equations)
            return d.conclude(ratio, formula=ratio)
        if "marginal" in uses and not d.scope.shows(self.quantity("marginal"), "!=", 0):
            d.have(make(">", d.folded(self.quantity("marginal")), 0), "the marginal density is positive")
        chain = d.calc(self.names[kind])
        integrated = [b.name for b in self._integrator.nested(d.expanded(chosen)) if b.name in self.priors]
        inner = integrated[:-1] if kind == "marginal" else []
        if not value.ops & {"Piecewise"} and not self._is_hurried:
            for name in inner:
                chain.integrate(f"integrate out `{name}`", over=name)
        outer = ", ".join(dict.fromkeys(f"`{b.name}`" for b in self._integrator.nested(chosen) if b.name not in inner))
        chain.eq(shown, f"integrate out {outer}" if outer else "substitute and simplify")
        if (
            kind in ("posterior", "" if self._is_hurried else "prior")
            and chain.theorem is not None
            and not self.support.is_discrete
        ):
            self._name_the_family(d, self.names[kind], d.expanded(chain))
        return d.conclude(chain, formula=chain)

    def _set_the_scene(self, d: Workbench, kind: str) -> None:
        x = self.x.name
        for name, meaning in self._scene:
            d.let(name, meaning)
        symbols = {
            "likelihood": "L",
            "marginal": "m(x)",
            "prior": rf"\pi(@{x}@)",
            "posterior": rf"\pi(@{x}@ \mid x)",
            "rb": rf"\mathrm{{RB}}(@{x}@ \mid x)",
            "bf": rf"\mathrm{{BF}}(@{x}@ \mid x)",
        }
        d.latex(**{self.names[key].name: symbol for key, symbol in symbols.items()} | self.model.latex)
        d.given(*self._given(kind))

    def _name_the_family(self, d: Workbench, name: Term, density: Term) -> None:
        d.ledger.restart_clock()
        with suppress(Rejected, OutOfTime):
            if (member := self._guess(d, density)) is not None:
                d.prove_family(name, Membership(member, self.x, self.support.lower, self.support.upper))

    def _guess(self, d: Workbench, density: Term) -> Member | None:
        scope, x = d.scope, self.x
        lower, upper, conditions = *map(d.expanded, self.support.ends), []
        for comparison in (
            t for c in _conditions(density) for t in conjuncts(c) if x.name in t.free and t.op in ORDERINGS
        ):
            for start in roots(scope, comparison.args[0] - comparison.args[1], x)[:1]:
                lower = make("Max", lower, start)  # a likelihood that vanishes below a point moves the start
                conditions = [make(">", x, lower)]
        inside = in_case(scope, *conditions, *[c for c in _conditions(density) if x.name not in c.free][:1])
        if not (found := recognise(inside, inside.form(density), x, lower, upper, whole=True)):
            return None
        family, parameters = found[0]
        spelled = {k: d.tidy_like(v, density) for k, v in parameters.items()}
        return Member(family, spelled | ({"minimum": lower} if conditions and family == "Pareto" else {}))


class _Specialised(Engine):
    """A model with large numbers for the shapes in a mixture, as a case of the same model with symbols for them."""

    def __init__(self, general: Model, shapes: dict[str, Term], is_hurried: bool) -> None:
        super().__init__(general, is_hurried)
        self._shapes = shapes
        self._general = Engine(general, is_hurried)
        self.hypotheses = [h for h in self.hypotheses if h.free.isdisjoint(shapes)]

    def _question(self, kind: str) -> None:
        """The general model is cached, and the step from there is short."""

    def quantity(self, kind: str) -> Term:
        return self.model.notation.expand(substitute(self._general.quantity(kind), self._shapes))

    def _derivation(self, d: Workbench, kind: str) -> Step:
        report, theorem = self._general.results[kind].checked()
        self._set_the_scene(d, kind)
        for head, shown, _ in report.definitions[len(self._scene) :]:
            d.let(head.name, substitute(shown, self._shapes))
        if theorem is None or report.statement is None:
            d.leave_unsolved(d.ledger.written(d.folded(self.quantity(kind))))
            raise Halt("no closed form was found")
        instance, shown = (
            kernel.instantiate(theorem, {name: d.expanded(value) for name, value in self._shapes.items()}),
            substitute(report.statement.shown, self._shapes),
        )
        return d.follows(shown, "integrate, with the shapes left general", instance)


def _conditions(term: Term) -> list[Term]:
    return [case for arg in term.args for case in _conditions(arg)] + list(
        term.args[1::2] if term.op == "Piecewise" else ()
    )
