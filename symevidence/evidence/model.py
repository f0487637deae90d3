"""A model: a likelihood, priors and hypotheses, from Python or from a TOML file."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..display import Displayed
from ..errors import InputError, reading, suggestion
from ..syntax.ambiguity import refuse_ambiguous, refuse_look_alikes
from ..syntax.members import Member
from ..syntax.names import is_name
from ..syntax.notation import Notation, read, statement_of
from ..syntax.parser import parse
from ..syntax.substitution import fresh, substitute
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import Term, make, variable
from ..tactics.points import estimate
from .priors import Prior, PriorText, mixed, read_prior

BUILT_IN_MODELS = {path.stem: path for path in sorted(Path(__file__).with_name("models").glob("*.toml"))}
STATISTICS = (
    "count",
    "mean",
    "sum",
    "squared deviations",
    "sum of squares",
    "minimum",
    "maximum",
    "sum of counts",
    "sum of zeros and ones",
)
_SHORT_NAMES = {
    **{"count": "n", "mean": "mean", "minimum": "least", "maximum": "most"},
    **{"squared deviations": "spread", "sum of squares": "squares"},
}
_TRUE_OF_ALL_DATA = (
    *("spread >= 0", "squares >= 0", "squares >= n*mean**2", "squares == spread + n*mean**2"),
    *("least <= most", "least <= mean", "mean <= most"),
    *(
        f"n != 1 or {rule}"
        for rule in ("spread == 0", "squares == mean**2", "least == most", "least == mean", "most == mean")
    ),
)
_TRUE_OF_KIND = {
    "sum of counts": ("integer(total)", "total >= 0"),
    "sum of zeros and ones": ("integer(total)", "total >= 0", "total <= n"),
}
MAX_PARAMETERS = 6
_LARGE_SHAPE = 6
MAX_FILE_BYTES = 1_000_000
_KEYS = ("likelihood", "interest", "prior", "given", "title", "define", "default", "data", "latex")


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


def _table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value or {}, Mapping):
        raise InputError(f"'{key}' must be a table of names, written [{key}].")
    if misplaced := [name for name in value or {} if name in _KEYS[:4] and key != "define"]:
        raise InputError(f"'{misplaced[0]}' stands inside [{key}]; move it above that heading.")
    if wrong := [name for name in map(str, value or {}) if not is_name(name)]:
        raise InputError(f"'{wrong[0]}' in [{key}] is not a name.")
    return {str(name): meaning for name, meaning in (value or {}).items()}


def _in_order_of_use(definitions: dict[str, Any]) -> list[str]:
    """As written, except that each comes after those that it uses. TOML gives the order no meaning."""
    order: list[str] = []

    def visit(name: str, users: tuple[str, ...]) -> None:
        if name in users:
            raise InputError(f"In [define], {name} is defined through itself.")
        if name not in order:
            with _reading(f"the definition of {name}"):
                used = read(definitions[name]).free
            for other in (other for other in definitions if other in used):
                visit(other, (*users, name))
            order.append(name)

    for name in definitions:
        visit(name, ())
    return order


class Model(Displayed):
    """Formulas may be text or SymPy expressions. Priors come in order; a later one may depend on an earlier one."""

    def __init__(
        self,
        likelihood: Any,
        interest: Any,
        prior: Mapping[Any, str],
        given: Sequence[Any] = (),
        *,
        name: str = "model",
        title: str = "",
        define: Mapping[str, Any] | None = None,
        default: Mapping[str, Any] | None = None,
        data: Mapping[str, str] | None = None,
        latex: Mapping[str, str] | None = None,
    ) -> None:
        self.name, self.title, self.interest = re.sub(r"\s+", "-", name), str(title), str(interest).strip()
        self.notation, hypotheses = Notation(), list(given) if isinstance(given, list | tuple) else [given]
        definitions, texts = _table(define, "define"), _table(prior, "prior")
        for abbreviation in _in_order_of_use(definitions):
            with _reading(f"the definition of {abbreviation}"):
                self.notation.define(abbreviation, definitions[abbreviation])
        with _reading("the likelihood"):
            self.likelihood = self.notation.read(likelihood)
            if self.likelihood.is_statement:
                raise InputError("it must be a formula, not a comparison.")
        self.priors: dict[str, Prior] = {}
        self.prior_texts = {parameter: str(text) for parameter, text in texts.items()}
        for parameter, text in self.prior_texts.items():
            with _reading(f"the prior of {parameter}"):
                self.priors[parameter] = read_prior(text, variable(parameter), self.notation)
        with _reading("given"):
            sources = [source for text in texts.values() if isinstance(text, PriorText) for source in text.sources]
            self.notation.read_together(sources)
            assumed = (
                h for source in (likelihood, *hypotheses, *definitions.values(), *sources) for h in assumptions(source)
            )
            self.given = list(dict.fromkeys([*(statement_of(self.notation.read(h)) for h in hypotheses), *assumed]))
        with _reading("[default]"):
            self.defaults = {
                k: self.notation.expand(self.notation.read(v)) for k, v in _table(default, "default").items()
            }
        self.data, self.latex = (
            _table(data, "data"),
            {key: str(value) for key, value in _table(latex, "latex").items()},
        )
        self._validate()

    def _validate(self) -> None:
        parameters = list(self.priors)
        if not 0 < len(parameters) <= MAX_PARAMETERS:
            raise InputError(f"A model needs between 1 and {MAX_PARAMETERS} parameters under [prior].")
        if self.interest not in parameters:
            raise InputError(
                f"The parameter of interest, '{self.interest}', has no prior.{suggestion(self.interest, parameters)}"
            )
        for position, parameter in enumerate(parameters):
            if later := sorted(self.names_in(*self.priors[parameter][:3]) & set(parameters[position + 1 :])):
                raise InputError(
                    f"The prior of {parameter} depends on {later[0]}, so the prior of {later[0]} must come first."
                )
        for name in sorted(self.notation.definitions.keys() & parameters):
            raise InputError(f"{name} has a prior, so it cannot stand in [define] as well.")
        for stem in self.notation.sequences.arities:
            raise InputError(f"{stem} is a sequence, but a model takes numbers. Write it through its statistics.")
        formulas = [self.likelihood, *(term for prior in self.priors.values() for term in prior[:3])]
        full, given = (list(map(self.notation.expand, terms)) for terms in (formulas, self.given))
        refuse_look_alikes([*parameters, *self.notation.definitions, *self.names_in(*formulas, *self.given)])
        refuse_ambiguous(full, given, parameters)
        if self.names_in(self.likelihood).isdisjoint(parameters):
            raise InputError(f"The likelihood mentions none of the parameters ({', '.join(parameters)}).")
        for statistic in self.data.values():
            if statistic not in STATISTICS:
                raise InputError(f"'{statistic}' in [data] is not one of: {', '.join(STATISTICS)}.")

    def names_in(self, *terms: Term) -> set[str]:
        return {name for term in terms for name in self.notation.expand(term).free}

    @property
    def possible_data(self) -> list[Term]:
        """What the statistics of any sample satisfy."""
        known = {_SHORT_NAMES.get(kind, "total"): variable(name) for name, kind in self.data.items()}
        if {"total", "n"} <= known.keys():
            known.setdefault("mean", known["total"] / known["n"])
        rules = [*_TRUE_OF_ALL_DATA, *(rule for kind in self.data.values() for rule in _TRUE_OF_KIND.get(kind, ()))]
        return [substitute(rule, known) for rule in map(parse, rules) if rule.free <= known.keys()]

    @property
    def inputs(self) -> list[str]:
        """The names that need values: the data, the hyperparameters, and the parameter of interest."""
        names = self.names_in(self.likelihood, *(term for prior in self.priors.values() for term in prior[:3]))
        return [*sorted(names - self.priors.keys()), self.interest]


def with_symbolic_shapes(model: Model) -> tuple[Model, dict[str, Term]]:
    """A sum of densities with high powers is too large to multiply out, but the same sum with symbols is not."""
    general, shapes = copy(model), dict[str, Term]()
    taken = {*model.inputs, *model.priors, *model.notation.definitions, *model.names_in(*model.given)}

    def symbolic(keyword: str, value: Term) -> Term:
        full = model.notation.expand(value)
        if keyword not in ("a", "b", "shape", "df", "df1", "df2") or (estimate(full, {}) or 0) <= _LARGE_SHAPE:
            return value
        shapes[name := fresh(f"shape{len(shapes)}", taken)] = value
        return variable(name)

    def generalised(prior: Prior, x: Term) -> Prior:
        members = [Member(m.family, {k: symbolic(k, v) for k, v in m.parameters.items()}) for _, m in prior.components]
        return mixed(prior.mixture, members, x, prior.conditions)

    general.priors = {
        name: generalised(p, variable(name)) if p.components[1:] else p for name, p in model.priors.items()
    }
    general.given = [*model.given, *(make(">", variable(name), 0) for name in shapes)]
    return general, shapes


def load_model(source: str | Path | Model) -> Model:
    """A built-in model by name, or a TOML file."""
    if isinstance(source, Model):
        return source
    path = BUILT_IN_MODELS.get(str(source).lower(), Path(source))
    if not path.suffix and not path.is_file():
        raise InputError(
            f"There is no model '{source}'.{suggestion(str(source), BUILT_IN_MODELS)} Give a .toml "
            f"file or one of {', '.join(BUILT_IN_MODELS)}."
        )
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"'{path}' is larger than the limit of {MAX_FILE_BYTES:,} bytes for a model.")
        text = path.read_text(encoding="utf-8-sig")
    with _reading(f"'{path}'"):
        try:
            content = {key.lower(): value for key, value in tomllib.loads(text, parse_float=Decimal).items()}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}.") from None
        for key in content.keys() - set(_KEYS):
            raise InputError(f"unknown key '{key}'.{suggestion(key, _KEYS)}")
        _table(content.get("prior"), "prior")
        if missing := [key for key in _KEYS[:3] if key not in content]:
            raise InputError(f"'{missing[0]}' is missing.")
        return Model(**content, name=path.stem)
