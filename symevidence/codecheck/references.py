"""What code is checked against: a proved formula, a model's, the user's own, or a default test."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .. import workers
from ..derivation.report import Report
from ..derivation.result import look_up, shipped
from ..enclosure.constants import Ball
from ..enclosure.integrals import dimensions
from ..errors import InputError, suggestion
from ..evidence.engine import DERIVE_SECONDS, engine, require_foundations
from ..evidence.joint import TITLES
from ..evidence.loading import BUILT_IN_MODELS, load_model
from ..evidence.model import Model
from ..evidence.targets import RESULT_SECONDS, quantity_named, result_in_file
from ..kernel import balls
from ..numeric.formula import Formula, ball_of, formula_from, formula_of
from ..numeric.inputs import Domain, Exact
from ..numeric.searching import by_densities, closed_form, needs_search, plainest
from ..numeric.series import is_series
from ..syntax.ambiguity import declared_by, refuse_ambiguous
from ..syntax.binders import RANGED
from ..syntax.draws import is_draw
from ..syntax.notation import Notation, statement_of
from ..syntax.parser import parse
from ..syntax.sequences import for_every_index, is_element, sequences_in
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import CALCULUS, Term, conjuncts, make, subterms
from . import bayes_factors

ExactPoint = Mapping[str, Exact]
_PROVED = "the proved formula, in ball arithmetic"
_BOUNDED = "quadrature in ball arithmetic, with a rigorous error bound"
_ORDER = "t r n n2 xbar ss successes total sigma mu0 tau0 alpha0 beta0 lower upper omega reported".split()
_MEASURES = {"rb": "bf", "bf": "rb"}  # a model's measures of evidence, each with the one that code confuses it with
_POINTS_BY_QUADRATURE = 200


@dataclass
class Reference:
    formula: Formula
    method: str
    is_derived: bool = True  # a sample size is then a count, even if its theorem holds for any number
    is_evidence: bool = False  # whether 1 divides evidence for from evidence against
    optional: dict[str, str | None] = field(default_factory=dict)  # if left out, it copies this input or is absent
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    rivals: dict[str, str] = field(default_factory=dict)  # references that code confuses with this one
    written: Term | None = None  # the user's own formula, in the user's notation
    laws: list[Term] = field(default_factory=list)  # the hypotheses that declare its random variables

    def __post_init__(self) -> None:
        self.id, self.term, self.given = self.formula.name, self.formula.term, self.formula.domain.given
        self.names = sorted(self.formula.names, key=lambda name: _ORDER.index(name) if name in _ORDER else len(_ORDER))
        self.default_points = _POINTS_BY_QUADRATURE if self.term is None or needs_search(self.term) else 2000

    def required(self, ranged: Container[str] = ()) -> list[str]:
        """The inputs that need a value: an optional one only if it is given a range."""
        return [name for name in self.names if name not in self.optional or name in ranged]

    def restricted_to(self, names: Iterable[str]) -> Domain:
        return Domain(hypothesis for hypothesis in self.given if hypothesis.free <= set(names))

    def truth(self, point: ExactPoint, digits: int = 10) -> Ball | None:
        """None where it cannot be settled. The guard bits make 10 digits here worth 18."""
        copied = {name: point[source] for name, source in self.optional.items() if source and name not in point}
        try:
            return self.formula.ball({**point, **copied} if copied else point, digits)
        except (balls.Unsure, balls.NoValue):
            return None


def _of_result(found: Formula, defaults: Mapping[str, Term] | None = None) -> Reference:
    model, _, kind = found.name.rpartition(".")
    if defaults is None:
        defaults = load_model(model).defaults if model in BUILT_IN_MODELS else {}
    method = _BOUNDED if found.term is None or "Integral" in found.term.ops else _PROVED
    copies: dict[str, str | None] = {name: d.name for name, d in defaults.items() if {name, d.name} <= set(found.names)}
    reference = Reference(found, method, is_evidence=kind in _MEASURES or found.is_evidence, optional=copies)
    if model in BUILT_IN_MODELS and (other := _MEASURES.get(kind)):
        reference.rivals = {f"{model}.{other}": f"It returns {other.upper()} where {kind.upper()} is wanted."}
    return reference


def _in_catalogue(id: str) -> Formula:
    return formula_of(look_up(id).checked()[0])


def _in_model(model: Model, kind: str) -> Formula:
    model.require_interest()
    if kind not in TITLES:
        raise InputError(f"{model.name}.{kind} has no formula in numbers alone.")
    if not all(reduction.is_reduced for reduction in model.reductions):
        raise InputError(
            f"The model {model.name} has no sufficient statistics, so it gives no formula. Use eval --data."
        )
    derived, expand = engine(model), model.notation.expand
    require_foundations(model, derived)
    given = [*derived.hypotheses, *([derived.support.inside(derived.x)] if kind != "marginal" else [])]
    return formula_from(derived.results[kind].id, derived.quantity(kind), map(expand, given))


def _of_model(source: str, kind: str) -> Reference:
    model = load_model(source)
    found = workers.call_or_refuse("The model could not be derived", DERIVE_SECONDS, _in_model, model, kind)
    return _of_result(found, model.defaults)


def _other_sides(id: str, side: str) -> dict[str, str]:
    others = (other for other in bayes_factors.SIDES if other != side)
    return {id.removesuffix(side) + other: f"It returns the value for '{other}'." for other in others}


def _pearson(side: str, id: str) -> Reference:
    given = map(parse, ("-1 < r < 1", "integer(n)", "n >= 3"))
    found = Formula(id, ["r", "n"], given, partial(bayes_factors.pearson, side))
    return Reference(found, _BOUNDED, is_derived=False, is_evidence=True, rivals=_other_sides(id, side))


def _jzs(side: str, id: str) -> Reference:
    given = map(parse, ("integer(n)", "n >= 2", "integer(n2)", "n2 >= 2", "scale > 0"))
    found = Formula(id, ["t", "n", "n2", "scale"], given, partial(bayes_factors.jzs, side))
    ranges, rivals = {"t": (-1e3, 1e3), "scale": (0.01, 100.0)}, _other_sides(id, side)
    return Reference(
        found, _BOUNDED, is_derived=False, is_evidence=True, optional={"n2": None}, ranges=ranges, rivals=rivals
    )


def _binomial(id: str) -> Reference:
    bf = _of_model("beta-binomial", "bf")
    assert bf.term is not None
    return Reference(formula_from(id, 1 / bf.term, bf.given), _PROVED, is_evidence=True)


_DEFAULT_TESTS: dict[str, Callable[[str], Reference]] = {
    **{f"jzs-t.{side}": partial(_jzs, side) for side in bayes_factors.SIDES},
    **{f"pearson.{side}": partial(_pearson, side) for side in bayes_factors.SIDES},
    "binomial.two-sided": _binomial,
}
TEST_FAMILIES = {id.partition(".")[0] for id in _DEFAULT_TESTS}


def _by_name(text: str) -> Reference | None:
    if text.lower().endswith(".py"):
        raise InputError(f"Name a result of the file, as in {text}:ID.")
    if (report := result_in_file(text)) is not None:
        return _of_result(formula_of(report))
    if quantity := quantity_named(text):
        return _of_model(*quantity)
    if text in _DEFAULT_TESTS:
        return _DEFAULT_TESTS[text](text)
    if text in shipped():
        return _of_result(workers.shared.call(RESULT_SECONDS, _in_catalogue, text))
    if re.fullmatch(r"[A-Za-z][\w-]*\.[A-Za-z][\w.-]*", text) or text in (*BUILT_IN_MODELS, *TEST_FAMILIES):
        known = [*shipped(), *_DEFAULT_TESTS, *(f"{model}.{kind}" for model in BUILT_IN_MODELS for kind in TITLES)]
        raise InputError(
            f"There is no reference '{text}'.{suggestion(text, known)} "
            "For one of your own, write FILE.py:ID or MODEL.toml:rb."
        )
    return None


def _own(shown: Term, notation: Notation, hypotheses: list[Term], declared: Collection[str]) -> Reference:
    parts = subterms(shown, under_binders=True)
    if shown.is_statement or any(part.op == "call" and not is_element(part) for part in parts):
        raise InputError(f"A formula must be an expression in numbers alone, and '{shown!r}' is not.")
    if notation.randoms.general:
        raise InputError("A value needs the law of each random variable, as in X ~ Normal(mean=m, sd=s).")
    refuse_ambiguous([shown], hypotheses, declared)
    bases = {part.args[0].name for part in parts if part.op == "pow"}
    for name in sorted((shown.free & {"π"} | bases & shown.free & {"e"}) - declared_by(hypotheses) - set(declared)):
        spelling = "pi" if name == "π" else "exp(...)"
        raise InputError(f"{name} may be an input or a constant. Write {spelling}, or give a hypothesis about {name}.")
    term = notation.expand(shown)
    laws = (part.args for h in hypotheses for part in subterms(h, under_binders=True) if part.op == "~")
    parameters = {name for subject, law in laws for name in law.free - subject.free if name not in notation.randoms}
    return _of_formula(shown, term, term.free | parameters, [h for h in hypotheses if _declares(notation, h)])


def _of_formula(written: Term, term: Term, names: Set[str], laws: list[Term]) -> Reference:
    """A parameter of a law is an input even if the term does not hold it, but may then be left out."""
    found = Formula(repr(written), names, (), partial(ball_of, term), term)
    method, optional = "your formula, in ball arithmetic", dict.fromkeys(sorted(names - term.free))
    return Reference(found, method, is_derived=False, optional=optional, written=written, laws=laws)


def _declares(notation: Notation, hypothesis: Term) -> bool:
    return bool(notation.randoms) and any(map(notation.randoms.declares, conjuncts(hypothesis)))


def reference_at(against: Any, given: Iterable[Any], declared: Collection[str] = ()) -> Reference:
    """Hypotheses in `given` narrow any reference, and give the domain of a formula. A declared name is an input."""
    sources, notation = [given] if isinstance(given, str) else list(given), Notation()
    sources += [h for source in (against, *sources) for h in assumptions(source)]
    reference = _of_result(formula_of(against)) if isinstance(against, Report) else None
    if isinstance(against, str):
        reference = _by_name(against.strip())
    shown, *stated = notation.read_together([0 if reference else against, *sources])
    notation.declare_random(map(statement_of, stated))
    if reference and notation.randoms:
        raise InputError(f"{reference.id} has no random variables to declare.")
    plain = [h for h in stated if not _declares(notation, h)]
    stated = [for_every_index(h, make("defined", shown), plain) if h in plain else h for h in stated]
    hypotheses = [part for h in stated for part in conjuncts(notation.supposed(h))]
    reference = reference or _own(shown, notation, stated, {*declared, *notation.symbols})
    for call in subterms(reference.term, under_binders=True) if reference.term else ():
        if call.op == "call" and not is_element(call) and not is_draw(call):
            raise InputError(f"{reference.id} holds for any function {call.name}, so it has no single value.")
    inputs = [*reference.names, *sequences_in(reference.term)]
    for name in sorted(set().union(*(h.free | sequences_in(h) for h in hypotheses)) - set(inputs)):
        raise InputError(
            f"A hypothesis mentions '{name}', which is not an input of {reference.id}.{suggestion(name, inputs)}"
        )
    reference.given = [*reference.given, *hypotheses]
    return reference


def _solved(term: Term, given: list[Term]) -> Term:
    return found if needs_search(found := closed_form(term, given)) else plainest(found, given)


def _worked_out(reference: Reference, written: Term, term: Term) -> Reference:
    with suppress(workers.Died):
        term = workers.shared.call(RESULT_SECONDS, _solved, term, reference.given)
    found = _of_formula(written, by_densities(term), set(reference.names), reference.laws)
    found.given = reference.given
    return found


def _beyond_balls(term: Term) -> list[Term]:
    return [t for t in subterms(term, under_binders=True) if t.op in CALCULUS - RANGED]


def reference_for(against: Any, given: Iterable[Any] = ()) -> Reference:
    """A reference that is quick at many points: what balls cannot evaluate, the prover does once."""
    reference = reference_at(against, given)
    if (term := reference.term) is None:
        return reference
    if reference.written and not reference.names or sequences_in(term):
        raise InputError("A reference formula must be an expression in at least one variable, and in numbers alone.")
    if reference.written and (dimensions(term) > 1 or _beyond_balls(term) or any(map(is_series, subterms(term)))):
        reference = _worked_out(reference, reference.written, term)
        term = reference.term or term
    if dimensions(term) > 1:
        raise InputError(f"{reference.id} needs an integral in more than one dimension, which cannot be certified.")
    for part in _beyond_balls(term):
        raise InputError(f"The prover could not evaluate {part!r}. Hypotheses, given with --given, may help.")
    return reference


def formula(reference: Any) -> Formula:
    """Whatever `check` takes as a reference, as a function of its inputs."""
    found = reference_for(reference)
    found.formula.domain = Domain(found.given)
    found.formula.optional = [name for name, source in found.optional.items() if source is None]
    return found.formula
