"""Deriving a model's marginal, prior, posterior, RB and BF. Each is an ordinary derivation, written by program."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cache
from pathlib import Path

import cloudpickle

from .. import workers
from ..derivation.cache import Question
from ..derivation.families import Membership
from ..derivation.ledger import Halt, Step
from ..derivation.report import Report, Written
from ..derivation.result import Result
from ..derivation.workbench import Workbench
from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..syntax.members import Member
from ..syntax.substitution import replace, substitute
from ..syntax.terms import TRUE, Term, conjuncts, make
from ..tactics.algebra.inequalities import ORDERINGS
from ..tactics.algebra.shapes import roots
from ..tactics.logic import binders_in, in_case
from ..tactics.probability.families import recognise
from ..tactics.scope import OutOfTime
from .joint import SEARCH_SECONDS, TITLES, Joint, missing_hypothesis
from .model import Model, load_model, with_symbolic_shapes

DERIVE_SECONDS, _HURRIED_SECONDS = 90.0, 1.5
_USES = {"posterior": ["marginal"], "rb": ["marginal", "prior", "posterior"], "bf": ["marginal"]}


def derive(model: str | Path | Model) -> dict[str, Report]:
    """The reports on `marginal`, `prior`, `posterior`, `rb` and `bf`, under those keys."""
    try:
        return workers.shared.call(DERIVE_SECONDS, _cross_checked, load_model(model))
    except workers.Died as died:
        raise InputError(f"The model could not be derived: {died}.") from None


def _cross_checked(model: Model) -> dict[str, Report]:
    return {kind: result.cross_checked() for kind, result in engine(model).results.items()}


def engine(model: Model, for_numbers: bool = False) -> Engine:
    """With one parameter, a closed form only makes the numbers come sooner, so it is not sought for long."""
    return _engine(cloudpickle.dumps(model), _HURRIED_SECONDS if for_numbers and len(model.priors) == 1 else math.inf)


@cache
def _engine(pickled: bytes, seconds: float) -> Engine:
    model = cloudpickle.loads(pickled)
    general, shapes = with_symbolic_shapes(model)
    return _Specialised(general, shapes, seconds) if shapes else Engine(model, seconds)


class Engine(Joint):
    def __init__(self, model: Model, seconds: float) -> None:
        super().__init__(model)
        self._seconds = seconds  # for each quantity
        self._unsolved: dict[str, Term] = {}  # each definition written out, for when its closed form is not proved
        self.results = {kind: self._result(kind) for kind in TITLES}

    def _result(self, kind: str) -> Result:
        model = self.model
        heading = Report(
            f"{model.name}.{kind}", TITLES[kind].format(model.interest), topic=model.title or f"The model {model.name}"
        )
        return Result(heading.id, lambda d: self._derivation(d, kind), heading, question=self._question(kind))

    def _question(self, kind: str) -> Question | None:
        model = self.model
        content = model.name, self._scene, self.priors, self.x, self.hypotheses, model.latex, kind
        return Question(repr(content), lambda report: self._is_about(report, kind))

    def _is_about(self, report: Report, kind: str) -> bool:
        """Whether the report gives a formula for this quantity of this model, under the model's hypotheses."""
        defined = [(definition.head.name, definition.shown) for definition in report.definitions]
        kinds, added = [*_USES.get(kind, ()), kind], defined[len(self._scene) :]
        return (
            defined[: len(self._scene)] == self._scene
            and [name for name, _ in added] == [self.names[k].name for k in kinds]
            and all(shown in self.definitions(k) for k, (_, shown) in zip(kinds, added, strict=True))
            and [hypothesis.shown for hypothesis in report.given] == self._given(kind)
            and report.statement is not None
            and report.closed_form is not None
            and report.statement.shown is make("==", self.names[kind], report.closed_form.shown)
        )

    @property
    def _scene(self) -> list[tuple[str, Term]]:
        """The abbreviations that every quantity shares."""
        own = [(definition.head.name, definition.shown) for definition in self.model.notation.definitions.values()]
        return [*own, (self.names["likelihood"].name, self.model.likelihood)]

    def _given(self, kind: str) -> list[Term]:
        inside = self.support.inside(self.x)
        return self.hypotheses if inside is TRUE or kind == "marginal" else [*self.hypotheses, inside]

    def _chosen(self, kind: str) -> Term:
        """A quantity's definition, in the order of integration that worked."""
        definitions = self.results[kind].checked()[0].definitions
        return next((d.shown for d in definitions if d.head is self.names[kind]), None) or self.definitions(kind)[0]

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
        for earlier in _USES.get(kind, ()):
            if self.results[earlier].checked()[0].is_bad_input:
                raise Halt(f"it rests on {self.results[earlier].id}, which failed")
            d.let(self.names[earlier].name, self._chosen(earlier))
        uses = [earlier for earlier in _USES.get(kind, ()) if kind != "rb" or earlier != "marginal"]
        known = {self.names[earlier].name: self.quantity(earlier) for earlier in uses}
        orders = self.definitions(kind)
        candidates = [substitute(order, known) for order in orders]
        self._unsolved[kind] = d.expanded(candidates[0])
        d.ledger.stop_after(self._seconds)
        position, value, complaint = self._worked_out(d, candidates, [b for t in known.values() for b in binders_in(t)])
        chosen, shown = orders[position], d.folded(value)
        d.let(self.names[kind].name, chosen)
        if binders_in(value):
            d.leave_unsolved(Written(shown, value))
            raise Halt(f"no closed form was found{missing_hypothesis(complaint)}")
        for earlier in uses:
            d.use(self.results[earlier])
        if "marginal" in uses and not d.scope.shows(self.quantity("marginal"), "!=", 0):
            d.have(make(">", d.folded(self.quantity("marginal")), 0), "the marginal density is positive")
        chain = d.calc(self.names[kind])
        integrated = [b.name for b in self._nested(d.expanded(chosen)) if b.name in self.priors]
        inner = integrated[:-1] if kind == "marginal" else []
        if not value.ops & {"Piecewise"}:
            for name in inner:
                chain.integrate(f"integrate out `{name}`", over=name)
        outer = ", ".join(dict.fromkeys(f"`{b.name}`" for b in self._nested(chosen) if b.name not in inner))
        chain.eq(shown, f"integrate out {outer}" if outer else "substitute and simplify")
        if kind in ("prior", "posterior") and chain.theorem is not None and not self.support.is_discrete:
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
            "rb": rf"RB(@{x}@ \mid x)",
            "bf": rf"BF(@{x}@ \mid x)",
        }
        d.latex(**{self.names[key].name: symbol for key, symbol in symbols.items()} | self.model.latex)
        d.given(*self._given(kind))

    def _worked_out(
        self, d: Workbench, candidates: list[Term], hopeless: list[Term]
    ) -> tuple[int, Term, Exception | None]:
        """The first order of integration that gives a closed form; or the first, with what can be done of it."""
        complaint = None
        for patient in (False, True):
            for position, candidate in enumerate(candidates[: 1 if patient else None]):
                full = d.expanded(candidate)
                if any(binder in hopeless for binder in binders_in(full)):
                    break
                try:
                    return position, d.value_of(full, SEARCH_SECONDS, patient=patient), None
                except (Rejected, OutOfTime) as error:
                    complaint = complaint or error
        options = [self._partly(d, d.expanded(candidate), hopeless) for candidate in candidates]
        position = min(range(len(options)), key=lambda i: len(self._nested(options[i])))
        return position, options[position], complaint

    def _partly(self, d: Workbench, term: Term, hopeless: list[Term]) -> Term:
        for whole in (binder for binder in binders_in(term) if binder not in hopeless):
            value = whole
            for name in (binder.name for binder in self._nested(whole)):
                with suppress(Rejected, OutOfTime):
                    value = d.value_of(value, SEARCH_SECONDS / 2, patient=False, only=name)
            term = replace(term, whole, value)
        return term

    def _nested(self, term: Term) -> list[Term]:
        """The integrals in a term, and the sums over a parameter, innermost first."""
        is_total = term.op == "Integral" or term.op == "Sum" and term.name in self.priors
        return [binder for arg in term.args for binder in self._nested(arg)] + [term] * is_total

    def _name_the_family(self, d: Workbench, name: Term, density: Term) -> None:
        d.ledger.restart_clock()
        with suppress(Rejected, OutOfTime):
            if (member := self._guess(d, density)) is not None:
                d.prove_family(name, Membership(member, self.x, self.support.lower, self.support.upper))

    def _guess(self, d: Workbench, density: Term) -> Member | None:
        scope, x = d.scope, self.x
        lower, upper, conditions = *map(d.expanded, self.support[1:3]), []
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

    def __init__(self, general: Model, shapes: dict[str, Term], seconds: float) -> None:
        super().__init__(general, seconds)
        self._shapes = shapes
        self._general = Engine(general, seconds)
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
