"""Deriving a model's marginal, prior, posterior, RB and BF. Each is an ordinary derivation, written by program."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from pathlib import Path

import cloudpickle

from .. import workers
from ..derivation.derivation import Derivation
from ..derivation.ledger import Halt, Step
from ..derivation.report import Report, Written
from ..derivation.result import Result
from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import TRUE, Term, all_of, conjuncts, make
from ..tactics import computing
from ..tactics.logic import binders_in, in_case
from ..tactics.scope import OutOfTime
from ..tactics.shapes import roots
from ..tactics.tidy import tidy
from .families import Member, recognise
from .joint import SEARCH_SECONDS, TITLES, Joint, missing_hypothesis
from .model import Model, load_model

DERIVE_SECONDS = 90.0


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


class Engine(Joint):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._chosen: dict[str, Term] = {}  # each quantity's definition, in the order of integration that worked
        self.integrals: dict[str, Term] = {}  # each quantity as far as it could be worked out
        self.results = {kind: self._result(kind) for kind in TITLES}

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
        orders = self.definitions(kind)
        position, value, complaint = self._worked_out(d, [substitute(order, known) for order in orders])
        self._chosen[kind], self.integrals[kind] = orders[position], value
        shown = d._notation.fold(value)
        d.let(self.names[kind].name, self._chosen[kind])
        if binders_in(value):
            d._report.integral = Written(shown, value)
            raise Halt(f"no closed form was found{missing_hypothesis(complaint)}")
        for earlier in uses:
            d.use(self.results[earlier])
        if "marginal" in uses and not d._ledger.scope.shows(self.integrals["marginal"], "!=", 0):
            d.have(make(">", d._notation.fold(self.integrals["marginal"]), 0), "the marginal density is positive")
        chain = d.calc(self.names[kind])
        integrated = [b.name for b in _nested(d._full(self._chosen[kind])) if b.name in self.priors]
        inner = integrated[:-1] if kind == "marginal" else []
        for name in inner if not value.ops & {"Piecewise"} else ():
            chain.integrate(f"integrate out `{name}`", over=name)
        outer = ", ".join(dict.fromkeys(f"`{b.name}`" for b in _nested(self._chosen[kind]) if b.name not in inner))
        chain.eq(shown, f"integrate out {outer}" if outer else "substitute and simplify")
        if kind in ("prior", "posterior") and (member := self._family(d, kind, d._full(chain))):
            d._report.family = member.family, dict(member.parameters)
            values = " and ".join(f"{keyword} `{value!r}`" for keyword, value in member.parameters.items())
            d._report.remark = f"This is the {member.family} distribution with {values}."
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

    def _worked_out(self, d: Derivation, candidates: list[Term]) -> tuple[int, Term, Exception | None]:
        """The first order of integration that gives a closed form; or the first, with what can be done of it."""
        scope, complaint = d._ledger.scope, None
        for patient in (False, True):
            for position, candidate in enumerate(candidates[: 1 if patient else None]):
                d._ledger.restart_clock(SEARCH_SECONDS)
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
            d._ledger.restart_clock(SEARCH_SECONDS / 2)
            with suppress(Rejected, OutOfTime):
                term = computing.value_of(d._ledger.scope, term, d._familiar, only=name)
        return term

    def _family(self, d: Derivation, kind: str, density: Term) -> Member | None:
        """The named distribution that the kernel shows the density to be, if there is one."""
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
                theorem = scope.attempt(goal := d._full(claim))
                if theorem and kernel.establishes(theorem, goal, scope.given):
                    return member
        return None


def _conditions(term: Term) -> list[Term]:
    return [case for arg in term.args for case in _conditions(arg)] + list(
        term.args[1::2] if term.op == "Piecewise" else ()
    )


def _nested(term: Term) -> list[Term]:
    """The integrals in a term, innermost first."""
    return [binder for arg in term.args for binder in _nested(arg)] + ([term] if term.op == "Integral" else [])
