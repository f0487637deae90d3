"""What code is checked against: a proved formula, a model's, the user's own, or a default test."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from .. import workers
from ..derivation.checking import verify
from ..derivation.report import Report
from ..derivation.result import catalogue
from ..errors import InputError, suggestion
from ..evidence.engine import DERIVE_SECONDS, engine
from ..evidence.joint import TITLES
from ..evidence.model import BUILT_IN_MODELS, Model, load_model
from ..kernel import balls
from ..numeric.digits import Ball
from ..numeric.formula import Domain, Exact, Formula, formula, formula_of
from ..syntax.notation import read, statement_of
from ..syntax.parser import parse
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import Term
from . import default_tests

Point = Mapping[str, Exact]
_PROVED = "the proved formula, in ball arithmetic"
_BOUNDED = "quadrature in ball arithmetic, with a rigorous error bound"
_ORDER = "t r n n2 xbar ss successes total sigma mu0 tau0 alpha0 beta0 lower upper omega reported".split()
_DEFAULT_TESTS = [f"{test}.{side}" for test in ("jzs-t", "pearson") for side in default_tests.SIDES]


@dataclass
class Reference:
    id: str
    names: list[str]
    given: list[Term]
    compute: Callable[[Point, int], Ball]
    method: str
    term: Term | None = None
    is_evidence: bool = False  # whether 1 divides evidence for from evidence against
    optional: dict[str, str | None] = field(default_factory=dict)  # if left out, it copies this input or is absent
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    default_points: int = 2000
    rivals: dict[str, str] = field(default_factory=dict)  # references that code confuses with this one

    def __post_init__(self) -> None:
        self.names.sort(key=lambda name: (_ORDER.index(name) if name in _ORDER else len(_ORDER), name))

    def restricted_to(self, names: Iterable[str]) -> Domain:
        return Domain(hypothesis for hypothesis in self.given if hypothesis.free <= set(names))

    def truth(self, point: Point, digits: int = 10) -> Ball | None:
        """None where it cannot be settled. The guard bits make 10 digits here worth 18."""
        copied = {name: point[source] for name, source in self.optional.items() if source and name not in point}
        try:
            return self.compute({**point, **copied} if copied else point, digits)
        except (balls.Unsure, balls.NoValue):
            return None


def _of_formula(found: Formula, method: str = _PROVED, defaults: Mapping[str, Term] | None = None) -> Reference:
    model, _, kind = found.name.rpartition(".")
    if defaults is None and model in BUILT_IN_MODELS:
        defaults = load_model(model).defaults
    copies = {name: d.name for name, d in (defaults or {}).items() if {name, d.name} <= set(found.names)}
    reference = Reference(
        found.name, list(found.names), found.domain.given, found.ball, method, found.term, optional=dict(copies)
    )
    reference.is_evidence = kind in ("rb", "bf") or model == "bayes-factor"
    if model == "normal-gamma" and kind in ("rb", "bf"):
        other = "bf" if kind == "rb" else "rb"
        reference.rivals = {f"{model}.{other}": f"It returns {other.upper()} where {kind.upper()} is wanted."}
    return reference


def _derived(model: Model, kind: str) -> Formula:
    return formula_of(engine(model).results[kind].checked()[0])


def _of_model(source: str | Model, kind: str) -> Reference:
    if kind not in TITLES:
        raise InputError(
            f"Say which of the model's quantities is meant, as in MODEL.toml:rb; the choices are {', '.join(TITLES)}."
        )
    model = load_model(source)
    return _of_formula(workers.shared.call(DERIVE_SECONDS, _derived, model, kind), defaults=model.defaults)


def _default_test(id: str) -> Reference:
    test, _, side = id.partition(".")
    rivals = {
        f"{test}.{other}": f"It returns the value for '{other}'." for other in default_tests.SIDES if other != side
    }
    settings: dict[str, Any] = {"is_evidence": True, "default_points": 200, "rivals": rivals}
    if test == "pearson":
        given = [parse("-1 < r < 1"), parse("integer(n)"), parse("n >= 3")]
        return Reference(id, ["r", "n"], given, partial(default_tests.pearson, side), _BOUNDED, **settings)
    given = list(map(parse, ("integer(n)", "n >= 2", "integer(n2)", "n2 >= 2", "scale > 0")))
    settings |= {"optional": {"n2": None}, "ranges": {"t": (-1e3, 1e3), "scale": (0.01, 100.0)}}
    return Reference(id, ["t", "n", "n2", "scale"], given, partial(default_tests.jzs, side), _BOUNDED, **settings)


def _by_name(text: str) -> Reference | None:
    path, _, part = text.rpartition(":") if not text.lower().endswith((".toml", ".py")) else (text, "", "")
    if path.lower().endswith(".toml"):
        return _of_model(path, part)
    if path.lower().endswith(".py"):
        reports = {report.id: report for report in verify(Path(path))}
        if part not in reports:
            raise InputError(f"Name a result of the file, as in {path}:ID; it has {', '.join(reports)}.")
        return _of_formula(formula_of(reports[part]))
    if text in _DEFAULT_TESTS:
        return _default_test(text)
    if text == "binomial.two-sided":
        bf = _of_model("beta-binomial", "bf")
        reference = _of_formula(Formula(1 / (bf.term or parse("1")), bf.given, text))
        reference.is_evidence = True
        return reference
    if text in catalogue():
        return _of_formula(formula(text))
    model, _, kind = text.rpartition(".")
    if model in BUILT_IN_MODELS and kind in TITLES:
        return _of_model(model, kind)
    if re.fullmatch(r"[A-Za-z][\w-]*\.[A-Za-z][\w.-]*", text) or text in (*BUILT_IN_MODELS, "jzs-t", "pearson"):
        known = [*catalogue(), *_DEFAULT_TESTS, *(f"{model}.{kind}" for model in BUILT_IN_MODELS for kind in TITLES)]
        raise InputError(
            f"There is no reference '{text}'.{suggestion(text, [*known, 'binomial.two-sided'])} "
            "For one of your own, write FILE.py:ID or MODEL.toml:rb."
        )
    return None


def reference_for(against: Any, given: Iterable[Any] = ()) -> Reference:
    """Hypotheses in `given` narrow any reference, and give the domain of a formula."""
    sources = [given] if isinstance(given, str) else list(given)
    hypotheses = [statement_of(read(source)) for source in sources] + assumptions(against)
    reference = _of_formula(formula_of(against)) if isinstance(against, Report) else None
    if isinstance(against, str):
        reference = _by_name(against.strip())
    if reference is None:
        if (term := read(against)).is_statement or not term.free:
            raise InputError("A reference formula must be an expression in at least one variable.")
        reference = _of_formula(Formula(term, name=repr(term)), "your formula, in ball arithmetic", {})
    for name in sorted(set().union(*(h.free for h in hypotheses)) - set(reference.names)):
        raise InputError(
            f"A hypothesis mentions '{name}', "
            f"which is not an input of {reference.id}.{suggestion(name, reference.names)}"
        )
    reference.given = [*reference.given, *hypotheses]
    return reference
