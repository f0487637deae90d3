"""The sampling laws of a model's columns of data, and what they ask of the data and of the other inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..syntax.conventions import indicator
from ..syntax.members import Member
from ..syntax.names import SEQUENCE
from ..syntax.notation import Notation
from ..syntax.sequences import is_element, sequences_in
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import Operand, Term, all_of, conjuncts, infinite, lift, make, subterms, variable
from ..tactics.scope import Scope
from ..tactics.search import Search
from .priors import Prior, mixed, read_prior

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


def _ends(x: Term, density: Term, ends: tuple[Term, Term], scope: Scope) -> Iterator[Term]:
    """An end belongs to the support if the density is positive there, as in R."""
    for end, way in zip(ends, "><", strict=True):
        if not infinite(end):
            there = scope.assuming(make("==", x, end))
            yield make(way + "=" * (there.holds(make("defined", density)) and there.shows(density, ">", 0)), x, end)


def _reached(member: Member, x: Term) -> Term:
    """That an observation is in the support of one part of a mixture."""
    if member.law.is_discrete:
        return member.between_ends(x)
    general = Member(member.family, {keyword: variable(f"#{keyword}") for keyword in member.parameters})
    scope, ends = Scope(Search.idle()).assuming(general.part("conditions")), map(general.part, ("lower", "upper"))
    inside = all_of(*_ends(x, general.part("density", x), (next(ends), next(ends)), scope))
    return substitute(inside, {f"#{keyword}": value for keyword, value in member.parameters.items()})


def read_sample(name: str, text: str, notation: Notation, later: Collection[str]) -> Sample:
    law: Prior = read_prior(text, variable(name), notation, bound=[INDEX.name])
    if not law.components:
        raise InputError("a sample needs a named law, or a mixture of them.")
    law = mixed(law.mixture, [member for _, member in law.components], variable(name), law.conditions, _reached)
    density, conditions, lower, upper = (
        substitute(notation.expand(term), {name: element(name)}) for term in (law.density, law.conditions, *law.ends)
    )
    written = make(
        "add", *(notation.expand(v) for w, member in law.components for v in (w, *member.parameters.values()))
    )
    for part in filter(is_element, subterms(written, under_binders=True)):
        if part.args != (INDEX,) or "Sum" in written.ops:
            raise InputError(f"a law may use only its own row of the data, with the index i, not {part!r} or a sum.")
    for other in sorted(sequences_in(written) & {name, *later}):
        raise InputError(
            f"it depends on {other}[i], " + ("itself." if other == name else f"so {other} must come first.")
        )
    if INDEX.name in with_row(written, stems := sequences_in(written), [0] * len(stems)).free:
        raise InputError("i may stand only as an index. For a trend, put the times in a column, and write time[i].")
    return Sample(name, text, density, conditions, law.is_discrete, lower, upper)


def _support(sample: Sample, scope: Scope, parameters: Collection[str]) -> Iterator[Term]:
    yield from [make("integer", sample.x)] * sample.is_discrete
    for bound in _ends(sample.x, sample.density, (sample.lower, sample.upper), scope):
        is_closed = sample.is_discrete or not bound.free.isdisjoint(parameters)
        yield make(bound.op[0] + "=", *bound.args) if is_closed else bound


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
