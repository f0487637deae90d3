"""The sampling laws of a model's columns of data, and what they ask of the data and of the other inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..syntax.conventions import indicator
from ..syntax.names import SEQUENCE
from ..syntax.notation import Notation
from ..syntax.sequences import is_element, sequences_in
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import Operand, Term, all_of, conjuncts, infinite, lift, make, subterms, variable
from ..tactics.scope import Scope
from .priors import Prior, read_prior

INDEX = variable("i")


def element(stem: str) -> Term:
    return make("call", INDEX, name=stem + SEQUENCE)


def with_row(term: Term, columns: Iterable[str], values: Iterable[Operand]) -> Term:
    """With a value in place of each column's element."""
    return substitute(term, {}, {c + SEQUENCE: Lambda(("#i",), lift(v)) for c, v in zip(columns, values, strict=True)})


class Sample(NamedTuple):
    """Independent observations x[i]. Its formulas hold no abbreviation."""

    name: str
    text: str
    density: Term
    conditions: Term  # on the law's parameters
    is_discrete: bool
    lower: Term
    upper: Term
    needs: tuple[Term, ...] = ()  # what each row must satisfy
    bounds: tuple[Term, ...] = ()  # the ends of the support that move with a parameter, as comparisons

    @property
    def x(self) -> Term:
        return element(self.name)

    @property
    def columns(self) -> list[str]:
        """Its own, and then its covariates'."""
        return [self.name, *sorted(sequences_in(make("add", self.density, self.lower, self.upper)) - {self.name})]

    @property
    def whole_density(self) -> Term:
        return self.density * indicator(all_of(*self.bounds)) if self.bounds else self.density


def read_sample(name: str, text: str, notation: Notation, later: Collection[str]) -> Sample:
    law: Prior = read_prior(text, variable(name), notation, bound=[INDEX.name])
    if not law.components:
        raise InputError("a sample needs a named law, or a mixture of them.")
    density, conditions, lower, upper = (
        substitute(notation.expand(term), {name: element(name)}) for term in (law.density, law.conditions, *law[1:3])
    )
    written = make(
        "add", *(notation.expand(v) for w, member in law.components for v in (w, *member.parameters.values()))
    )
    for other in sorted(sequences_in(written) & {name, *later}):
        raise InputError(
            f"it depends on {other}[i], " + ("itself." if other == name else f"so {other} must come first.")
        )
    for part in filter(is_element, subterms(written, under_binders=True)):
        if part.args != (INDEX,) or "Sum" in written.ops:
            raise InputError(f"a law may use only its own row of the data, with the index i, not {part!r} or a sum.")
    return Sample(name, text, density, conditions, law.is_discrete, lower, upper)


def _support(sample: Sample, scope: Scope, parameters: Collection[str]) -> Iterator[Term]:
    """An end belongs to it if the density is positive there, as in R."""
    x = sample.x
    yield from [make("integer", x)] * sample.is_discrete
    for end, way in ((sample.lower, ">"), (sample.upper, "<")):
        if not infinite(end):
            is_closed = sample.is_discrete or end.free & set(parameters) or _is_positive_at(sample, end, scope)
            yield make(way + "=" * bool(is_closed), x, end)


def _is_positive_at(sample: Sample, end: Term, scope: Scope) -> bool:
    there = scope.assuming(make("==", sample.x, end))
    return there.holds(make("defined", sample.density)) and there.shows(sample.density, ">", 0)


def with_requirements(
    sample: Sample, scope: Scope, parameters: Collection[str], of_rows: Sequence[Term]
) -> tuple[Sample, list[Term]]:
    """The sample with what it asks of each row, and the conditions that its law puts on the other inputs."""
    conditions = conjuncts(sample.conditions)
    plain = [condition for condition in conditions if condition.free.isdisjoint(parameters)]
    needs = [*(h for h in of_rows if sequences_in(h) <= set(sample.columns)), *(c for c in plain if "call" in c.ops)]
    inputs = [condition for condition in plain if condition.free and "call" not in condition.ops]
    for condition in (c for c in conditions if c not in needs and c not in inputs):
        inside = scope.assuming(*needs, *inputs)
        if not inside.holds(condition):
            # An exposure or a weight is positive, and so is a known scale.
            names = sorted(condition.free - {*parameters, INDEX.name})
            guesses = [make(">", t, 0) for t in (*map(element, sorted(sequences_in(condition))), *map(variable, names))]
            guess = next((guess for guess in guesses if inside.assuming(guess).holds(condition)), None)
            if guess is not None:
                (needs if "call" in guess.ops else inputs).append(guess)
            elif not inside.deeper().attempt(condition):
                advice = "the priors and 'given' do not ensure that" if condition.free else "that is false"
                raise InputError(f"The law of {sample.name} needs {condition!r}, but {advice}.")
    support = list(_support(sample, scope.assuming(*needs, *inputs), parameters))
    moving = [bound for bound in support if not bound.free.isdisjoint(parameters)]
    needs += [bound for bound in support if bound not in moving]
    for bound in moving:  # a Pareto observation is positive, whatever its minimum
        needs += [make(">", sample.x, 0)] * scope.assuming(*needs, *inputs, bound).shows(sample.x, ">", 0)
    return sample._replace(needs=tuple(needs), bounds=tuple(moving)), inputs
