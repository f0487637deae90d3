"""An expectation by mpmath: sums and quadrature over the laws of its draws, one draw inside another."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations, count, pairwise, product
from math import prod
from typing import NamedTuple

from ..functions import TRANSCENDENTAL
from ..syntax.binders import AVERAGES, DISCRETE
from ..syntax.draws import draws_in, law_of
from ..syntax.members import Member
from ..syntax.substitution import body_at, fresh, replace
from ..syntax.terms import (
    COMPARE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    infinite,
    lift,
    make,
    mul,
    subterms,
    variable,
)
from .breaks import crossings, gaps, moves, poles
from .quadrature import Function, Number, Unreliable, integral, mp

Values = Mapping[str, Number]
_MOST_NESTED = 2  # integrals and infinite sums
_MOST_UNROLLED, _MOST_PRODUCTS, _MOST_POINTS = 60, 300, 3000


class Evaluator(NamedTuple):
    """How plain terms are evaluated. They may hold expectations in turn."""

    value: Callable[[Term, Values], Number]
    as_function: Callable[[Term, str, Values], Function]


class _Mean(NamedTuple):
    value: Number
    size: Number  # about the mean of the absolute value, against which rounding is judged

    def times(self, weight: Number) -> "_Mean":
        return _Mean(self.value * weight, self.size * abs(weight))


def _rounding() -> Number:
    return mp.eps * 1e12


def _total(means: Iterable[_Mean]) -> _Mean:
    means = list(means)
    value, size = mp.fsum(mean.value for mean in means), mp.fsum(mean.size for mean in means)
    return _Mean(value if abs(value) > _rounding() * size else mp.zero, size)


def average(term: Term, values: Values, evaluator: Evaluator) -> Number:
    """An Expectation, or a Regression at an atom, in canonical form, so that no binder hides another's variable."""
    averager, body = _Averager(variable(term.name), evaluator), term.args[0]
    if term.op == "Expectation":
        return averager.trusted(body, values)
    if body.op != "Piecewise" or len(body.args) != 2:
        raise Unreliable
    whole, mass = (averager.trusted(make("Piecewise", f, body.args[1], 0, TRUE), values) for f in (body.args[0], ONE))
    if not mass:
        raise Unreliable
    return whole / mass


class _Averager:
    def __init__(self, seed: Term, evaluator: Evaluator) -> None:
        self.seed, (self.value, self.as_function) = seed, evaluator
        self.points = count()
        self.known: dict[object, _Mean] = {}

    def trusted(self, body: Term, values: Values) -> Number:
        value, size = self.mean(body, values, 0)
        if 0 < abs(value) < 1e15 * _rounding() * size:
            raise Unreliable
        return value

    def mean(self, body: Term, values: Values, depth: int) -> _Mean:
        """`depth` counts the integrals and infinite sums around it."""
        if self.seed.name not in (body := self.settled(body, values)).free:
            return _Mean(value := self.value(body, values), abs(value))
        products = ([self.over_a_draw(f, values, depth) for f in factors] for factors in _separated(body, self.seed))
        return _total(_Mean(*map(mp.fprod, zip(*means, strict=True))) for means in products)

    def over_a_draw(self, body: Term, values: Values, depth: int) -> _Mean:
        if self.seed.name not in body.free:
            return self.mean(body, values, depth)
        draws = draws_in(body, self.seed)
        ready = [d for d in draws if all(arg.free <= values.keys() for arg in d.args[1:]) and _is_alone(d, draws)]
        if not ready:
            raise Unreliable
        drawn, x = max(ready, key=lambda d: law_of(d).law.is_discrete), variable(fresh("~", values))
        member, rest = law_of(drawn), replace(body, drawn, x)
        free = sorted((rest.free | drawn.free) - {x.name, self.seed.name})
        if (key := (drawn.args[2:], member.family, rest, x, *(values[name] for name in free))) not in self.known:
            if not self.holds(member.part("conditions"), values):
                raise Unreliable
            total = self.summed if member.law.is_discrete else self.integrated
            self.known[key] = total(member, x, rest, values, depth)
        return self.known[key]

    def summed(self, member: Member, x: Term, body: Term, values: Values, depth: int) -> _Mean:
        first, last = (self.value(member.part(end), values) for end in ("lower", "upper"))
        depth, density = depth + mp.isinf(last), member.part("density", x)
        if depth > _MOST_NESTED or mp.isfinite(last) and last - first > _MOST_POINTS:
            raise Unreliable
        terms, size, passed, quiet, k = [], mp.zero, mp.zero, 0, mp.nint(first)
        while k < last + 0.5 and quiet < 10:
            if next(self.points) > _MOST_POINTS * (1 + 4 * (depth > 1)):
                raise Unreliable
            mass = self.value(density, point := {**values, x.name: k})
            terms.append(self.mean(body, point, depth).times(mass) if mass else _Mean(mass, mass))
            size, passed, k = size + terms[-1].size, passed + mass, k + 1
            is_negligible = mp.isinf(last) and passed > 0.5 and max(mass, terms[-1].size) <= 1e6 * mp.eps * size
            quiet = quiet + 1 if is_negligible else 0
        return _total(terms)

    def integrated(self, member: Member, x: Term, body: Term, values: Values, depth: int) -> _Mean:
        lower, upper = (self.value(member.part(end), values) for end in ("lower", "upper"))
        density, ends = member.part("density", x), [lower]
        cuts = _cuts(body, density, x, self.seed)
        if any(not cut.free <= values.keys() for cut in cuts):
            raise Unreliable
        heavy = [] if member.law.has_all_moments else [ZERO]  # quadrature follows a heavy tail only on a half line
        for cut in sorted(self.value(cut, values) for cut in cuts or heavy):
            if ends[-1] + _rounding() * abs(cut) < cut < upper - _rounding() * abs(cut):
                ends.append(cut)
        return _total(self.piece(density, x, body, values, depth, a, b) for a, b in pairwise([*ends, upper]))

    def piece(self, density: Term, x: Term, body: Term, values: Values, depth: int, a: Number, b: Number) -> _Mean:
        """Between two cuts, one point decides each condition on x."""
        body = self.settled(body, {**values, x.name: _between(a, b)}, x)
        if x.name not in body.free | density.free or body is ZERO:
            return self.mean(body, values, depth).times(1 if body is ZERO else self.value(density, values) * (b - a))
        nested = [t for t in subterms(body) if t.op in (*AVERAGES, "Integral") and x.name in t.free]
        if depth + bool(nested) >= _MOST_NESTED or mp.prec > 200:
            raise Unreliable
        is_last = self.seed.name not in body.free
        plain, sizes = self.as_function(density * body if is_last else density, x.name, values), {}

        def f(point: Number) -> Number:
            inner = _Mean(1, 1) if is_last else self.mean(body, {**values, x.name: point}, depth + 1)
            value, sizes[point] = inner.times(plain(point))
            return value

        value = integral(f, a, b)
        return _Mean(value, mp.fsum((v - u) * min(sizes[u], sizes[v]) for u, v in pairwise(sorted(sizes))))

    def settled(self, term: Term, values: Values, moving: Term = ZERO) -> Term:
        """With known conditions decided, known indices as numbers, and sums of draws written out."""
        if term.ops.isdisjoint({"Piecewise", "call"}):
            return term
        op, args = term.op, term.args

        def whole(part: Term) -> int | None:
            if not part.free <= values.keys() or moving.name in part.free:
                return None
            if infinite(part) or not self.holds(make("integer", part), values):
                raise Unreliable
            return int(mp.nint(self.value(part, values)))

        if op == "Regression":
            return term.with_args([args[0].with_args(self.settled(arg, values, moving) for arg in args[0].args)])
        if op == "Piecewise" and args[1].free <= values.keys():
            if self.holds(args[1], values):
                return self.settled(args[0], values, moving)
            if len(args) > 2:
                return self.settled(term.with_args(args[2:]), values, moving)
        if op in DISCRETE and self.seed.name in args[0].free:
            first, last = whole(args[1]), whole(args[2])
            if first is not None and last is not None:
                if not -1 <= last - first < _MOST_UNROLLED:
                    raise Unreliable
                terms = (self.settled(body_at(term, lift(i)), values, moving) for i in range(first, last + 1))
                return add(*terms) if op == "Sum" else mul(*terms)
        if op == "call" and args[0] is self.seed and len(args) > 1 and (index := whole(args[1])) is not None:
            args = (args[0], lift(index), *args[2:])
        return term.with_args(self.settled(arg, values, moving) for arg in args)

    def holds(self, condition: Term, values: Values) -> bool:
        """Sides that differ by rounding alone are equal."""
        op, args = condition.op, condition.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.holds(arg, values) for arg in args)
        if op in ("not", "True", "False"):
            return not self.holds(args[0], values) if args else op == "True"
        if op not in (*RELATIONS, "integer"):
            raise Unreliable
        left = self.value(args[0], values)
        right = mp.nint(left) if op == "integer" else self.value(args[1], values)
        added = (abs(self.value(part, values)) for side in args if side.op == "add" for part in side.args)
        compare = COMPARE.get(op, COMPARE["=="])
        if mp.isinf(left - right) or abs(left - right) > _rounding() * max(abs(left), abs(right), *added):
            return bool(compare(left, right))
        if not compare(0, 0) and condition.ops & TRANSCENDENTAL:  # as in expit(100) < 1
            raise Unreliable
        return bool(compare(0, 0))


def _between(a: Number, b: Number) -> Number:
    share = mp.euler  # unlikely to be special
    if mp.isinf(a):
        return share if mp.isinf(b) else b - share * (1 + abs(b))
    return a + share * (1 + abs(a) if mp.isinf(b) else b - a)


def _is_alone(drawn: Term, draws: Iterable[Term]) -> bool:
    """Whether none of the others could be the same element of its sample."""
    indices = [other.args[1] for other in draws if other.name == drawn.name]
    return all(index.is_integer_literal for index in indices) and indices.count(drawn.args[1]) == 1


@lru_cache(maxsize=1 << 10)
def _cuts(body: Term, density: Term, x: Term, seed: Term) -> list[Term]:
    """Values of x between which the mean of the body is smooth. An inner integral bends where its own cuts meet."""
    found = {*gaps(body, density), *(pole for pole in poles(body, x) if seed.name not in pole.free)}
    for drawn in reversed(draws_in(body, seed)):
        member, y = law_of(drawn), variable(x.name + "~")
        found = {replace(gap, drawn, y) for gap in (*found, *gaps(member.part("density", y)))}
        moving = {gap for gap in found if moves(gap, y)}
        found = {replace(gap, y, ZERO) for gap in found - moving if moves(gap, x) or seed.name in gap.free}
        if member.law.is_discrete:
            if any(moves(gap, x) or seed.name in gap.free for gap in moving):
                raise Unreliable
            continue
        ends = (end for end in map(member.part, ("lower", "upper")) if not infinite(end))
        cuts = {*ends, *(cut for gap in moving for cut in crossings(gap, y))}
        found |= {*gaps(*cuts), *(a - b for a, b in combinations(cuts, 2))}
        if len(found) > _MOST_PRODUCTS:
            raise Unreliable
    return [cut for gap in found for cut in crossings(gap, x)]


@lru_cache(maxsize=1 << 10)
def _separated(body: Term, seed: Term) -> list[list[Term]]:
    """A sum of products of factors that share no draw. It spares most nested integrals."""
    draws = draws_in(body, seed)
    if len(draws) < 2 or not all(_is_alone(drawn, draws) for drawn in draws):
        return [[body]]
    products = []
    for factors in _expanded(body, seed):
        groups: dict[frozenset[Term], list[Term]] = {}
        for factor in factors:
            own = frozenset(draws_in(factor, seed))
            met = [held for held in groups if held & own or held == own]
            groups[own.union(*met)] = [factor, *(other for held in met for other in groups.pop(held))]
        products.append([mul(*sorted(group, key=lambda factor: factor.digest)) for group in groups.values()])
    return products


def _expanded(term: Term, seed: Term) -> list[list[Term]]:
    """The factors of each term of a sum, if there are not too many."""
    op, args = term.op, term.args
    if seed.name not in term.free:
        return [[term]]
    if op == "neg" or op == "div" and args[0] is not ONE:
        return _expanded(make("mul", args[0], -1 if op == "neg" else 1 / args[1]), seed)
    if op == "pow" and args[1].is_integer_literal and 2 <= args[1].number <= 8:
        op, args = "mul", (args[0],) * int(args[1].number)
    if op == "exp" and len(exponents := _expanded(args[0], seed)) > 1:
        return [[make("exp", mul(*factors)) for factors in exponents]]
    parts = [_expanded(arg, seed) for arg in args] if op in ("add", "mul") else []
    if op == "add":
        return [factors for part in parts for factors in part]
    if op == "mul" and prod(map(len, parts)) <= _MOST_PRODUCTS:
        return [[factor for factors in chosen for factor in factors] for chosen in product(*parts)]
    return [[term]]
