"""A proposal for a sample's likelihood in terms of a few statistics. The engine has the kernel check it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from ..kernel.algebra import UNITY, as_term
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.products import factors_of, product_of
from ..syntax.sequences import is_element, stem_of
from ..syntax.substitution import fresh, replace, substitute
from ..syntax.terms import ONE, TRUE, ZERO, Term, add, all_of, lift, make, mul, variable
from ..tactics.algebra.shapes import linear_parts
from ..tactics.algebra.tidy import tidy
from ..tactics.scope import Scope
from .samples import INDEX, Sample


class Kind(Enum):
    SIZE = auto()
    SUM = auto()
    MEAN = auto()
    SPREAD = auto()  # the sum of the products of two deviations from their means
    LEAST = auto()
    MOST = auto()
    FACTOR = auto()  # the product of what is free of the parameters


class Statistic(NamedTuple):
    name: str
    kind: Kind
    parts: tuple[Term, ...]  # functions of a row
    meaning: Term | None  # in terms of earlier statistics. The size and the extremes have hypotheses instead


class Reduction(NamedTuple):
    sample: Sample
    statistics: tuple[Statistic, ...]  # the size first
    likelihood: Term
    facts: tuple[Term, ...]  # what the statistics of any data satisfy

    @property
    def size(self) -> Term:
        return variable(self.statistics[0].name)

    def over_rows(self, op: str, body: Term) -> Term:
        return make(op, body, 1, self.size, name=INDEX.name)

    @property
    def product(self) -> Term:
        return self.over_rows("Product", self.sample.whole_density)

    @property
    def is_reduced(self) -> bool:
        return "Product" not in self.likelihood.ops


def _label(part: Term) -> str | None:
    if is_element(part):
        return stem_of(part)
    labels = [_label(arg) for arg in part.args if arg.free]
    if not labels or not all(labels):
        return None
    if part.op in ("log", "Abs", "sqrt", "mul"):
        return "_".join([part.op.lower()] * (part.op != "mul") + list(map(str, labels)))
    if part.op == "pow" and part.args[1].is_integer_literal and part.args[1].number > 0:
        return f"{labels[0]}{part.args[1].number}"
    return f"inverse_{labels[0]}" if part.op == "div" and part.args[0] is ONE else None


def _features(term: Term) -> Iterator[Term]:
    """The largest parts that depend on the row alone, other than sums."""
    if term.free == INDEX.free and term.op not in ("add", "neg"):
        yield term
    elif INDEX.name in term.free:
        yield from (part for arg in term.args for part in _features(arg))


class _Reducer:
    def __init__(self, sample: Sample, scope: Scope, parameters: Collection[str], taken: set[str]) -> None:
        self.sample, self.parameters, self.taken = sample, set(parameters), taken
        self.scope = scope.assuming(*sample.needs, *sample.bounds)
        self.statistics: list[Statistic] = []
        self.n = self._named(f"n_{sample.name}", Kind.SIZE, (), None)
        self.facts = [make("integer", self.n), make(">=", self.n, 1)]

    def _named(self, name: str, kind: Kind, parts: tuple[Term, ...], meaning: Term | None) -> Term:
        if name in self.taken and not name.endswith(f"_{self.sample.name}"):
            name += f"_of_{self.sample.name}"
        name = fresh(name, {*self.taken, *(statistic.name for statistic in self.statistics)})
        self.statistics.append(Statistic(name, kind, parts, meaning))
        return variable(name)

    def _name(self, part: Term) -> str:
        return _label(part) or f"f{len(self.statistics)}_{self.sample.name}"

    def _summed(self, body: Term) -> Term:
        return make("Sum", body, 1, self.n, name=INDEX.name)

    def _in_squares(self, factor: Term) -> Term | None:
        """The product of exp(c*d**2), where d is linear in the row as a normal deviation is, about the means."""
        parts = list(factors_of(factor.args[0])) if factor.op == "exp" else []
        square, *others = [part for part in parts if INDEX.name in part.free] or [ONE]
        if others or square.op != "pow" or square.args[1] is not lift(2):
            return None
        features = list(dict.fromkeys(_features(deviation := square.args[0])))
        marks = [variable(f"#{position}") for position in range(len(features))]
        for feature, mark in sorted(zip(features, marks, strict=True), key=lambda pair: -pair[0].size):
            deviation = replace(deviation, feature, mark)
        slopes = [derivative(deviation, mark.name) for mark in marks]
        is_linear = INDEX.name not in deviation.free and not any(m.name in s.free for m in marks for s in slopes)
        if not is_linear or not self.scope.form(substitute(deviation, {marks[0].name: ZERO})).coefficient:
            return None
        names = list(map(self._name, features))
        means = [
            self._named(f"mean_{name}", Kind.MEAN, (u,), self._summed(u) / self.n)
            for name, u in zip(names, features, strict=True)
        ]
        spreads = {}
        for a, b in combinations_with_replacement(range(len(marks)), 2):
            first, second = features[a] - means[a], features[b] - means[b]
            name, body = (f"ss_{names[a]}", first**2) if a == b else (f"sp_{names[a]}_{names[b]}", first * second)
            spreads[a, b] = self._named(name, Kind.SPREAD, (features[a], features[b]), self._summed(body))
        for (a, b), spread in spreads.items():
            self.facts.append(make(">=", spread, 0) if a == b else make("<=", spread**2, spreads[a, a] * spreads[b, b]))
        within = add(*((2 - (a == b)) * slopes[a] * slopes[b] * spread for (a, b), spread in spreads.items()))
        between = substitute(deviation, {mark.name: mean for mark, mean in zip(marks, means, strict=True)}) ** 2
        whole = variable("#whole")
        exponent = tidy(self.scope, mul(*(part for part in parts if part is not square), whole))
        return make("exp", substitute(exponent, {whole.name: tidy(self.scope, within) + self.n * between}))

    def _by_sums(self, density: Term, idle: list[Term]) -> Term:
        """The product of a density whose logarithm is a sum of functions of the row, each times a coefficient.

        What proves to be free of the parameters is added to `idle`.
        """
        parts = linear_parts(self.scope, self.scope.form(make("log", density)), INDEX)
        if any(as_term(shape).free & self.parameters for shape in parts):
            raise Rejected("the data and the parameters do not come apart")
        terms, sums = [], {}
        for shape, coefficient in parts.items():
            c, body = as_term(coefficient), tidy(self.scope, as_term(shape), like=[density])
            if shape == UNITY:
                terms.append(self.n * c)
            elif c.free.isdisjoint(self.parameters):
                idle.append(tidy(self.scope, make("exp", c * body), like=[density]))
            else:
                sums[body] = self._named(f"sum_{self._name(body)}", Kind.SUM, (body,), self._summed(body))
                terms.append(c * sums[body])
        self._note_facts(sums)
        return tidy(self.scope.assuming(*self.facts), make("exp", add(*terms)), like=[density])

    def _note_facts(self, sums: dict[Term, Term]) -> None:
        for body, total in sums.items():
            self.facts += [make("integer", total)] * (is_element(body) and make("integer", body) in self.sample.needs)
            signs = (way for way in (">", "<", ">=", "<=") if self.scope.shows(body, way, 0))
            self.facts += [make(way, total, 0) for way in [next(signs, None)] if way]
        totals = {ONE: self.n, **sums}
        trials = [need.args[1] for need in self.sample.needs if need.op == "<=" and need.args[0] is self.sample.x]
        totals |= {count: count * self.n for count in trials if "call" not in count.ops and count is not ONE}
        for small, large in permutations(totals, 2):
            if is_element(small) and self.scope.shows(small, "<=", large):
                self.facts.append(make("<=", totals[small], totals[large]))

    def within_ends(self) -> Term:
        """That the extreme observations lie in the support."""
        conditions = []
        for bound in self.sample.bounds:
            x, end = bound.args
            if INDEX.name in end.free:
                raise Rejected("an end of the support moves with the row")
            kind, word = (Kind.LEAST, "min") if bound.op == ">=" else (Kind.MOST, "max")
            conditions.append(
                make(bound.op, extreme := self._named(f"{word}_{self.sample.name}", kind, (x,), None), end)
            )
            self.facts += [
                replace(n, x, extreme) for n in self.sample.needs if n.args[0] is x and "call" not in n.args[-1].ops
            ]
        return all_of(*conditions)

    def likelihood(self) -> Term:
        factors = list(factors_of(self.sample.density))
        constant = product_of([f for f in factors if INDEX.name not in f.free]) ** self.n
        found = [min(tidy(self.scope.assuming(*self.facts), constant), constant, key=lambda term: term.size)]
        idle = [f for f in factors if INDEX.name in f.free and f.free.isdisjoint(self.parameters)]
        rest: list[Term] = []
        for factor in (f for f in factors if INDEX.name in f.free and f not in idle):
            squares = self._in_squares(factor)
            found, rest = ([*found, squares], rest) if squares else (found, [*rest, factor])
        found += [self._by_sums(product_of(rest), idle)] if rest else []
        if idle:
            meaning = make("Product", body := product_of(idle), 1, self.n, name=INDEX.name)
            found.insert(0, self._named(f"h_{self.sample.name}", Kind.FACTOR, (body,), meaning))
            self.facts.append(make(">", found[0], 0))
        product = mul(*found)
        return product if (inside := self.within_ends()) is TRUE else make("Piecewise", product, inside, ZERO, TRUE)


def reduced(sample: Sample, scope: Scope, parameters: Collection[str], taken: set[str]) -> Reduction:
    """Where no statistics are found, the likelihood stays a product over the data."""
    with suppress(Rejected):
        likelihood = (reducer := _Reducer(sample, scope, parameters, taken)).likelihood()
        return Reduction(sample, tuple(reducer.statistics), likelihood, tuple(reducer.facts))
    plain = _Reducer(sample, scope, parameters, taken)
    whole = Reduction(sample, tuple(plain.statistics), ONE, tuple(plain.facts))
    return whole._replace(likelihood=whole.product)
