"""A model: a likelihood, priors and hypotheses, from Python or from a TOML file."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..display import Displayed
from ..errors import InputError, reading, suggestion
from ..syntax.notation import Notation, statement_of
from ..syntax.parser import is_name
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import Term, variable
from .priors import Prior, PriorText, read_prior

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
MAX_PARAMETERS = 6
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
        for abbreviation, meaning in _table(define, "define").items():
            with _reading(f"the definition of {abbreviation}"):
                self.notation.define(abbreviation, meaning)
        with _reading("the likelihood"):
            self.likelihood = self.notation.read(likelihood)
            if self.likelihood.is_statement:
                raise InputError("it must be a formula, not a comparison.")
        self.priors: dict[str, Prior] = {}
        self.prior_texts = {parameter: str(text) for parameter, text in _table(prior, "prior").items()}
        for parameter, text in self.prior_texts.items():
            with _reading(f"the prior of {parameter}"):
                self.priors[parameter] = read_prior(text, variable(parameter))
        with _reading("given"):
            assumed = [h for source in (likelihood, *hypotheses) for h in assumptions(source)]
            assumed += [h for text in prior.values() if isinstance(text, PriorText) for h in text.assumed]
            declared = [h for h in assumed if h.free.isdisjoint(self.priors)]
            self.given = list(dict.fromkeys([*(statement_of(self.notation.read(h)) for h in hypotheses), *declared]))
        self.defaults = {key: self.notation.read(value) for key, value in _table(default, "default").items()}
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
        if self.names_in(self.likelihood).isdisjoint(parameters):
            raise InputError(f"The likelihood mentions none of the parameters ({', '.join(parameters)}).")
        for statistic in self.data.values():
            if statistic not in STATISTICS:
                raise InputError(f"'{statistic}' in [data] is not one of: {', '.join(STATISTICS)}.")

    def names_in(self, *terms: Term) -> set[str]:
        return {name for term in terms for name in self.notation.expand(term).free}

    @property
    def inputs(self) -> list[str]:
        """The names that need values: the data, the hyperparameters, and the parameter of interest."""
        names = self.names_in(self.likelihood, *(term for prior in self.priors.values() for term in prior[:3]))
        return [*sorted(names - self.priors.keys()), self.interest]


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
            content = {key.lower(): value for key, value in tomllib.loads(text).items()}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}.") from None
        for key in content.keys() - set(_KEYS):
            raise InputError(f"unknown key '{key}'.{suggestion(key, _KEYS)}")
        _table(content.get("prior"), "prior")
        if missing := [key for key in _KEYS[:3] if key not in content]:
            raise InputError(f"'{missing[0]}' is missing.")
        return Model(**content, name=path.stem)
