"""A model: a likelihood or sampling laws, priors and hypotheses."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from ..display import Displayed
from ..errors import InputError, suggestion, within_part
from ..syntax.ambiguity import refuse_ambiguous, refuse_look_alikes
from ..syntax.members import Member
from ..syntax.names import is_name
from ..syntax.notation import Notation, read, statement_of
from ..syntax.sequences import sequences_in
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import ONE, Term, all_of, conjuncts, make, mul, variable
from ..tactics.prover import open_scope
from ..tactics.search import OutOfTime
from .priors import Prior, PriorText, read_prior
from .samples import INDEX, read_sample, with_requirements
from .sufficiency import Reduction, Statistic, reduced
from .summaries import STATISTICS

MAX_PARAMETERS = 16
_TOP_KEYS = ("likelihood", "interest", "prior", "given")
_SECONDS = 9.0


def _table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value or {}, Mapping):
        raise InputError(f"'{key}' must be a table of names, written [{key}].")
    if misplaced := [name for name in value or {} if name in _TOP_KEYS and key != "define"]:
        raise InputError(f"'{misplaced[0]}' stands inside [{key}]; move it above that heading.")
    if wrong := [name for name in map(str, value or {}) if not is_name(name)]:
        advice = " Write x, and choose its column with x=HEADING." if key == "sample" else ""
        raise InputError(f"'{wrong[0]}' in [{key}] is not a name.{advice}")
    return {str(name): meaning for name, meaning in (value or {}).items()}


def _in_order_of_use(definitions: dict[str, Any]) -> list[str]:
    """As written, except that each comes after those that it uses. TOML gives the order no meaning."""
    order: list[str] = []

    def visit(name: str, users: tuple[str, ...]) -> None:
        if name in users:
            raise InputError(f"In [define], {name} is defined through itself.")
        if name not in order:
            with within_part(f"the definition of {name}"):
                used = read(definitions[name]).free
            for other in (other for other in definitions if other in used):
                visit(other, (*users, name))
            order.append(name)

    for name in definitions:
        visit(name, ())
    return order


class Sufficient(NamedTuple):
    """A statistic, and its law given the parameters. Given those, a model's statistics are independent."""

    statistic: Term
    member: Member
    conditions: Term  # on the inputs


class Model(Displayed):
    """Formulas may be text or SymPy expressions. Priors come in order; a later one may depend on an earlier one."""

    def __init__(
        self,
        likelihood: Any = None,
        interest: Any = "",
        prior: Mapping[Any, str] | None = None,
        given: Sequence[Any] = (),
        *,
        name: str = "model",
        title: str = "",
        sample: Mapping[str, str] | None = None,
        functions: Mapping[str, Any] | None = None,
        sufficient: Mapping[str, str] | None = None,
        define: Mapping[str, Any] | None = None,
        default: Mapping[str, Any] | None = None,
        data: Mapping[str, str] | None = None,
        latex: Mapping[str, str] | None = None,
    ) -> None:
        self.name, self.title = re.sub(r"\s+", "-", name), str(title)
        self.notation, hypotheses = Notation(), list(given) if isinstance(given, list | tuple) else [given]
        definitions, texts = _table(define, "define"), _table(prior, "prior")
        laws = {name: str(text) for name, text in _table(sample, "sample").items()}
        if (likelihood is None) == (not laws):
            raise InputError("A model needs either 'likelihood' or a [sample] table" + (", not both." if laws else "."))
        for abbreviation in _in_order_of_use(definitions):
            with within_part(f"the definition of {abbreviation}"):
                self.notation.define(abbreviation, definitions[abbreviation])
        with within_part("the likelihood"):
            self.likelihood = self.notation.read(1 if likelihood is None else likelihood)
            if self.likelihood.is_statement:
                raise InputError("it must be a formula, not a comparison.")
        self.priors: dict[str, Prior] = {}
        self.prior_texts = {parameter: str(text) for parameter, text in texts.items()}
        for parameter, text in self.prior_texts.items():
            with within_part(f"the prior of {parameter}"):
                self.priors[parameter] = read_prior(text, variable(parameter), self.notation)
        with within_part("given"):
            sources = [source for text in texts.values() if isinstance(text, PriorText) for source in text.sources]
            self.notation.read_together(sources)
            assumed = (
                h for source in (likelihood, *hypotheses, *definitions.values(), *sources) for h in assumptions(source)
            )
            self.given = list(dict.fromkeys([*(statement_of(self.notation.read(h)) for h in hypotheses), *assumed]))
        with within_part("[default]"):
            self.defaults = {
                k: self.notation.expand(self.notation.read(v)) for k, v in _table(default, "default").items()
            }
        self.data, self.latex = (
            _table(data, "data"),
            {key: str(value) for key, value in _table(latex, "latex").items()},
        )
        with within_part("[functions]"):
            self.functions = {k: self._formula(v) for k, v in _table(functions, "functions").items()}
        with within_part("[sufficient]"):
            self.sufficient = {k: self._sufficient(k, str(v)) for k, v in _table(sufficient, "sufficient").items()}
        self._choose(str(interest))
        self._check_priors()
        self.reductions = self._reduced(laws)
        self.is_from_samples = bool(sample)
        # Where the laws of the samples exist.
        self.laws_need = [make("when", all_of(*r.sample.needs), r.sample.conditions) for r in self.reductions]
        self._validate()

    def _formula(self, source: Any) -> Term:
        if (term := self.notation.expand(self.notation.read(source))).is_statement:
            raise InputError("it must be a formula, not a comparison.")
        return term

    def _sufficient(self, parameter: str, text: str) -> Sufficient:
        statistic, tilde, law = text.partition("~")
        if parameter not in self.priors or not tilde:
            raise InputError(
                "write a parameter, and then its statistic with the law, as in p = 'k ~ Binomial(n=n, p=p)'."
            )
        written = read_prior(law, variable("#statistic"), self.notation).mapped(self.notation.expand)
        if len(written.components) != 1 or not (term := self._formula(statistic)).free.isdisjoint(self.priors):
            raise InputError("a statistic holds no parameter, and has one named law.")
        needs = (need for need in conjuncts(written.conditions) if need.free.isdisjoint(self.priors))
        return Sufficient(term, written.components[0][1], all_of(*needs))

    def _choose(self, interest: str) -> None:
        """A parameter, a name in [functions], or `name = formula`."""
        self.interest, equals, text = map(str.strip, interest.partition("="))
        self.formula: Term | None = self.functions.get(self.interest)  # of the parameters, unless it is one of them
        with within_part("interest"):
            if self.interest and not is_name(self.interest):
                raise InputError(f"give it a name, as in 'psi = {interest}'.")
            if self.interest in self.notation.definitions:
                raise InputError(f"{self.interest} stands in [define]; name it anew, as in 'psi = {self.interest}'.")
            if equals:
                self.formula = self._formula(text)
                if self.interest in (*self.priors, *self.formula.free):
                    raise InputError(f"{self.interest} is a parameter already; give the function another name.")
            known = self.names_in(self.likelihood, *self.prior_formulas)
            if self.formula is not None and (self.formula.free.isdisjoint(self.priors) or "call" in self.formula.ops):
                hint = "".join(suggestion(name, self.priors) for name in sorted(self.formula.free - known))
                raise InputError(f"{self.formula!r} is not a function of the parameters.{hint}")
        if self.formula is None and self.interest and self.interest not in self.priors:
            hint = suggestion(self.interest, [*self.priors, *self.functions])
            raise InputError(f"The parameter of interest, '{self.interest}', has no prior.{hint}")

    def require_interest(self) -> None:
        """Only a comparison of models does without one."""
        if not self.interest:
            raise InputError(f"In the model {self.name}, '{'interest' if self.priors else 'prior'}' is missing.")

    def with_interest(self, interest: str) -> Model:
        other = copy(self)
        other._choose(interest)
        other._validate()
        return other

    @property
    def is_improper(self) -> bool:
        return any(prior.is_improper for prior in self.priors.values())

    @property
    def prior_formulas(self) -> list[Term]:
        return [term for prior in self.priors.values() for term in prior.formulas]

    @property
    def ranges(self) -> list[Term]:
        inside = (self.notation.expand(prior.inside(variable(name))) for name, prior in self.priors.items())
        return [part for condition in inside for part in conjuncts(condition)]

    def _reduced(self, texts: dict[str, str]) -> list[Reduction]:
        """With the likelihood and the hypotheses put in terms of the samples' statistics."""
        if not texts:
            return []
        if self.data or INDEX.name in self.priors:
            raise InputError("A model with a [sample] table has no [data] table, and no parameter named i.")
        samples, found = [], list[Reduction]()
        for position, (name, text) in enumerate(texts.items()):
            with within_part(f"the law of {name}"):
                samples.append(read_sample(name, text, self.notation, list(texts)[position:]))
        of_rows = [part for h in self.given if "call" in h.ops for part in conjuncts(self.notation.expand(h))]
        self.given = [h for h in self.given if "call" not in h.ops]
        taken = {*self.priors, *self.notation.definitions, self.interest, *self.functions}
        taken |= self.names_in(*(s.density for s in samples), *self.prior_formulas)
        for column in sorted(taken & {column for sample in samples for column in sample.columns}):
            raise InputError(f"{column} names a column of data, so it cannot be a number too. Write {column}[i].")
        # What a prior asks of the inputs goes without saying, as it does in a claim.
        needs = (need for prior in self.priors.values() for need in conjuncts(prior.conditions))
        self.given += [n for n in needs if n.free and self.names_in(n).isdisjoint(self.priors) and n not in self.given]
        for sample in samples:
            scope = open_scope([*map(self.notation.expand, self.given), *self.ranges], _SECONDS)
            try:
                sample, inputs = with_requirements(sample, scope, self.priors, of_rows)
                found.append(reduced(sample, scope.assuming(*inputs), self.priors, taken))
            except OutOfTime:
                raise InputError(f"The law of {sample.name} is too large to work with.") from None
            taken |= {statistic.name for statistic in found[-1].statistics}
            self.given = list(dict.fromkeys([*self.given, *inputs, *found[-1].facts]))
        for need in (need for need in of_rows if not any(need in r.sample.needs for r in found)):
            raise InputError(f"The hypothesis {need!r} is not about the columns of one sample.")
        self.likelihood = mul(*(reduction.likelihood for reduction in found))
        return found

    @property
    def statistics(self) -> list[Statistic]:
        return [statistic for reduction in self.reductions for statistic in reduction.statistics]

    @property
    def from_data(self) -> list[str]:
        """The inputs that observations give, by a [data] or a [sample] table."""
        return [*self.data, *(statistic.name for statistic in self.statistics)]

    def _check_priors(self) -> None:
        parameters = list(self.priors)
        if len(parameters) > MAX_PARAMETERS:
            raise InputError(f"A model may have at most {MAX_PARAMETERS} parameters under [prior].")
        for position, parameter in enumerate(parameters):
            if later := sorted(self.names_in(*self.priors[parameter].formulas) & set(parameters[position + 1 :])):
                raise InputError(
                    f"The prior of {parameter} depends on {later[0]}, so the prior of {later[0]} must come first."
                )
        for name in sorted(self.notation.definitions.keys() & parameters):
            raise InputError(f"{name} has a prior, so it cannot stand in [define] as well.")

    def _validate(self) -> None:
        parameters, of_priors = list(self.priors), self.prior_formulas
        in_priors = {stem for term in of_priors for stem in sequences_in(self.notation.expand(term))}
        for stem in sorted(in_priors if self.reductions else self.notation.sequences.arities):
            raise InputError(f"{stem} is a sequence, which may stand only in the laws of a [sample] table.")
        formulas = [self.likelihood, *of_priors]
        if self.formula is not None:
            known = self.names_in(*formulas) | self.priors.keys()
            if self.interest in known:
                raise InputError(f"{self.interest} is an input already; give the parameter of interest another name.")
            formulas.append(self.formula)
        for name in self.priors if self.reductions else ():
            users = (term for other, prior in self.priors.items() if other != name for term in prior.formulas)
            if name not in self.names_in(self.likelihood, *users):
                others = [other for other in self.inputs[:-1] if other not in (s.name for s in self.statistics)]
                hint = suggestion(name, others) or f" These names have no prior: {', '.join(others)}." * bool(others)
                raise InputError(f"{name} has a prior, but no law uses it.{hint}")
        full, given = (list(map(self.notation.expand, terms)) for terms in (formulas, self.given))
        refuse_look_alikes([*parameters, *self.notation.definitions, *self.names_in(*formulas, *self.given)])
        refuse_ambiguous(full, given, parameters)
        if parameters and self.names_in(self.likelihood).isdisjoint(parameters):
            raise InputError(f"The likelihood mentions none of the parameters ({', '.join(parameters)}).")
        for statistic in self.data.values():
            if statistic not in STATISTICS:
                raise InputError(f"'{statistic}' in [data] is not one of: {', '.join(STATISTICS)}.")

    def names_in(self, *terms: Term) -> set[str]:
        return {name for term in terms for name in self.notation.expand(term).free}

    @property
    def names(self) -> set[str]:
        """Those that a new variable must avoid."""
        return {*self.inputs, *self.priors, *self.notation.definitions}

    @property
    def inputs(self) -> list[str]:
        """The names that need values: the data, the hyperparameters, and the parameter of interest."""
        terms = [self.likelihood, self.formula or ONE, *self.prior_formulas]
        names = self.names_in(*terms) | {statistic.name for statistic in self.statistics}
        return [*sorted(names - self.priors.keys()), *filter(None, [self.interest])]
