"""Deriving a model's marginal, prior, posterior, RB and BF. Each is an ordinary derivation, written by program."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cache
from pathlib import Path

import cloudpickle

from .. import workers
from ..derivation.derivation import Derivation
from ..derivation.gate import Gate
from ..derivation.ledger import Halt, Step
from ..derivation.report import Report, Written
from ..derivation.result import Result
from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..syntax.substitution import replace, substitute
from ..syntax.terms import TRUE, Term, all_of, conjuncts, make
from ..tactics import computing
from ..tactics.algebra.inequalities import ORDERINGS
from ..tactics.algebra.shapes import roots
from ..tactics.algebra.tidy import tidy
from ..tactics.logic import binders_in, in_case
from ..tactics.scope import OutOfTime
from .families import Member, recognise
from .joint import SEARCH_SECONDS, TITLES, Joint, missing_hypothesis
from .model import Model, load_model, with_symbolic_shapes

DERIVE_SECONDS, _HURRIED_SECONDS = 90.0, 1.5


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
        self._chosen: dict[str, Term] = {}  # each quantity's definition, in the order of integration that worked
        self._unsolved: dict[str, Term] = {}  # that definition written out, for when its closed form is not proved
        self.results = {kind: self._result(kind) for kind in TITLES}

    def _result(self, kind: str) -> Result:
        model = self.model
        heading = Report(
            f"{model.name}.{kind}", TITLES[kind].format(model.interest), topic=model.title or f"The model {model.name}"
        )
        return Result(heading.id, lambda d: self._derivation(d, kind), heading)

    def quantity(self, kind: str) -> Term:
        """As far as the kernel has worked it out."""
        report = self.results[kind].checked()[0]
        if written := report.closed_form or report.integral:
            return self.model.notation.expand(written.full)
        if report.is_bad_input or kind not in self._unsolved:
            raise InputError(f"{report.id} is {report.verdict}: {report.problem}")
        return self._unsolved[kind]

    def _derivation(self, d: Derivation, kind: str) -> Step:
        uses = {"posterior": ["marginal"], "rb": ["marginal", "prior", "posterior"], "bf": ["marginal"]}.get(kind, [])
        self._set_the_scene(d, kind)
        for earlier in uses:
            if self.results[earlier].checked()[0].is_bad_input:
                raise Halt(f"it rests on {self.results[earlier].id}, which failed")
            d.let(self.names[earlier].name, self._chosen[earlier])
        uses = [earlier for earlier in uses if kind != "rb" or earlier != "marginal"]
        known = {self.names[earlier].name: self.quantity(earlier) for earlier in uses}
        orders = self.definitions(kind)
        candidates = [substitute(order, known) for order in orders]
        self._chosen[kind], self._unsolved[kind] = orders[0], d._full(candidates[0])
        d._ledger.stop_after(self._seconds)
        position, value, complaint = self._worked_out(d, candidates, [b for t in known.values() for b in binders_in(t)])
        self._chosen[kind] = orders[position]
        shown = d._notation.fold(value)
        d.let(self.names[kind].name, self._chosen[kind])
        if binders_in(value):
            d._report.integral = Written(shown, value)
            raise Halt(f"no closed form was found{missing_hypothesis(complaint)}")
        for earlier in uses:
            d.use(self.results[earlier])
        if "marginal" in uses and not d._ledger.scope.shows(self.quantity("marginal"), "!=", 0):
            d.have(make(">", d._notation.fold(self.quantity("marginal")), 0), "the marginal density is positive")
        chain = d.calc(self.names[kind])
        integrated = [b.name for b in _nested(d._full(self._chosen[kind])) if b.name in self.priors]
        inner = integrated[:-1] if kind == "marginal" else []
        if not value.ops & {"Piecewise"}:
            for name in inner:
                chain.integrate(f"integrate out `{name}`", over=name)
        outer = ", ".join(dict.fromkeys(f"`{b.name}`" for b in _nested(self._chosen[kind]) if b.name not in inner))
        chain.eq(shown, f"integrate out {outer}" if outer else "substitute and simplify")
        if kind in ("prior", "posterior") and chain.theorem is not None:
            self._name_the_family(d, self.names[kind], d._full(chain))
        return d.conclude(chain, formula=chain)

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
        d.given(*self.hypotheses)
        if inside is not TRUE and kind != "marginal":
            d.given(inside)

    def _worked_out(
        self, d: Derivation, candidates: list[Term], hopeless: list[Term]
    ) -> tuple[int, Term, Exception | None]:
        """The first order of integration that gives a closed form; or the first, with what can be done of it."""
        scope, complaint = d._ledger.scope, None
        for patient in (False, True):
            for position, candidate in enumerate(candidates[: 1 if patient else None]):
                d._ledger.restart_clock(SEARCH_SECONDS)
                scope.search.patient, full = patient, d._full(candidate)
                if any(binder in hopeless for binder in binders_in(full)):
                    break
                try:
                    return position, computing.value_of(scope.deeper(0), full, d._familiar), None
                except (Rejected, OutOfTime) as error:
                    complaint = complaint or error
                finally:
                    scope.search.patient = True
        scope.search.patient = False
        options = [self._partly(d, d._full(candidate), hopeless) for candidate in candidates]
        position = min(range(len(options)), key=lambda i: len(_nested(options[i])))
        return position, options[position], complaint

    def _partly(self, d: Derivation, term: Term, hopeless: list[Term]) -> Term:
        for whole in (binder for binder in binders_in(term) if binder not in hopeless):
            value = whole
            for name in (binder.name for binder in _nested(whole)):
                d._ledger.restart_clock(SEARCH_SECONDS / 2)
                with suppress(Rejected, OutOfTime):
                    value = computing.value_of(d._ledger.scope, value, d._familiar, only=name)
            term = replace(term, whole, value)
        return term

    def _name_the_family(self, d: Derivation, name: Term, density: Term) -> None:
        """Both have mass 1, so a density that is a member's all over the member's support is that member's."""
        d._ledger.restart_clock()
        with suppress(Rejected, OutOfTime):
            if (member := self._guess(d, density)) is None:
                return
            lower, upper = member.part("lower"), member.part("upper")
            claim = all_of(
                member.part("conditions"),
                make("<=", self.support.lower, lower),
                make("<=", upper, self.support.upper),
                make("when", member.inside(self.x), make("==", name, member.part("density", self.x))),
            )
            Gate(d._report).admit_family(d._ledger.scope.prove(d._full(claim)), claim, member.family, member.parameters)

    def _guess(self, d: Derivation, density: Term) -> Member | None:
        scope, x = d._ledger.scope, self.x
        lower, upper, conditions = *map(d._full, self.support[1:3]), []
        for comparison in (
            t for c in _conditions(density) for t in conjuncts(c) if x.name in t.free and t.op in ORDERINGS
        ):
            for start in roots(scope, comparison.args[0] - comparison.args[1], x)[:1]:
                lower = make("Max", lower, start)  # a likelihood that vanishes below a point moves the start
                conditions = [make(">", x, lower)]
        inside = in_case(scope, *conditions, *[c for c in _conditions(density) if x.name not in c.free][:1])
        if not (found := recognise(inside, inside.form(density), x, lower, upper)):
            return None
        family, parameters = found[0]
        spelled = {k: d._notation.fold(tidy(scope, v, d._familiar, like=[density])) for k, v in parameters.items()}
        return Member(family, spelled | ({"minimum": lower} if conditions and family == "Pareto" else {}))


class _Specialised(Engine):
    """A model with large numbers for the shapes in a mixture, as a case of the same model with symbols for them."""

    def __init__(self, general: Model, shapes: dict[str, Term], seconds: float) -> None:
        super().__init__(general, seconds)
        self._shapes = shapes
        self._general = Engine(general, seconds)
        self.hypotheses = [h for h in self.hypotheses if h.free.isdisjoint(shapes)]

    def quantity(self, kind: str) -> Term:
        return self.model.notation.expand(substitute(self._general.quantity(kind), self._shapes))

    def _derivation(self, d: Derivation, kind: str) -> Step:
        report, theorem = self._general.results[kind].checked()
        self._set_the_scene(d, kind)
        for head, shown, _ in report.definitions[len(d._report.definitions) :]:
            d.let(head.name, substitute(shown, self._shapes))
        if theorem is None or report.statement is None:
            d._report.integral = d._ledger.written(d._notation.fold(self.quantity(kind)))
            raise Halt("no closed form was found")
        instance, shown = (
            kernel.instantiate(theorem, {name: d._full(value) for name, value in self._shapes.items()}),
            substitute(report.statement.shown, self._shapes),
        )
        return d._step(shown, "integrate, with the shapes left general", lambda _: d._ledger.scope.settle(instance))


def _conditions(term: Term) -> list[Term]:
    return [case for arg in term.args for case in _conditions(arg)] + list(
        term.args[1::2] if term.op == "Piecewise" else ()
    )


def _nested(term: Term) -> list[Term]:
    """The integrals in a term, innermost first."""
    return [binder for arg in term.args for binder in _nested(arg)] + ([term] if term.op == "Integral" else [])
