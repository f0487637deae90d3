"""Exact points that meet some hypotheses: simple ones first, then boundaries, ties and extreme sizes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, pairwise
from math import ceil, floor
from random import Random
from typing import Literal

from flint import arb, fmpq

from ..kernel import balls
from ..kernel.balls import precision
from ..kernel.calculus import derivative, domain
from ..kernel.errors import Rejected
from ..syntax.binders import RANGED
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, RELATIONS, ZERO, Term, all_of, conjuncts, infinite, subterms

Point = dict[str, Fraction]
Truth = Literal["true", "false", "undefined", "unsure"]
_SIMPLE = [Fraction(text) for text in "1 2 0 1/2 3 -1 1/3 2/3 4 1/4 3/4 5 -2 3/2 -1/2 10 1/10 9/10 7 -3".split()]


def _exact(point: Mapping[str, Fraction]) -> balls.Valuation:
    return {name: balls.exact(value) for name, value in point.items()}


def truth_at(statement: Term, point: Mapping[str, Fraction], bits: int = 192) -> Truth:
    with precision(bits):
        try:
            holds = balls.truth(statement, _exact(point))
        except balls.Unsure:
            return "unsure"
    return "undefined" if holds is None else "true" if holds else "false"


def ball_at(term: Term, point: Mapping[str, Fraction], bits: int = 192) -> balls.Value | None:
    with precision(bits):
        try:
            return balls.value(term, _exact(point))
        except (balls.Unsure, balls.NoValue):
            return None


def estimate(term: Term, point: Mapping[str, Fraction]) -> Fraction | None:
    """The value, exactly if it is rational. None if it is unknown, or too extreme to be of use."""
    value = ball_at(term, point)
    if value is None or not isinstance(value, fmpq) and abs(arb(value).mid().man_exp()[1]) > 4000:
        return None
    return balls.fraction(value if isinstance(value, fmpq) else value.mid().fmpq())


def critical_terms(statement: Term) -> list[Term]:
    """Terms at whose zeros the statement may change its truth, its formula or its definedness."""
    found = []
    for term in subterms(statement, under_binders=True):
        if term.op in RELATIONS and not any(map(infinite, term.args)):
            found.append(term.args[0] - term.args[1])
        elif term.op in ("Max", "Min", *RANGED):
            ends = [end for end in term.args[term.op in BINDERS :] if not infinite(end)]
            found += [a - b for a, b in pairwise(ends)]
        elif term.op == "Abs":
            found.append(term.args[0])
        elif not term.is_statement:
            found += [part.args[0] for part in subterms(domain(term)) if part.op in RELATIONS and part.args[1] is ZERO]
    return [term for term in dict.fromkeys(found) if term.free and term.ops.isdisjoint(BINDERS)]


@lru_cache(maxsize=1 << 12)
def linear_root(term: Term, name: str) -> Term | None:
    """Where the term is zero, if its spelling is linear in the variable."""
    try:
        slope = derivative(term, name)
    except Rejected:
        return None
    return None if name in slope.free or slope is ZERO else -substitute(term, {name: ZERO}) / slope


def _adding_to_one(hypothesis: Term) -> list[str]:
    """The variables, if the hypothesis says that three or more of them add up to 1."""
    names = sorted(hypothesis.free)
    if hypothesis.op != "==" or len(names) < 3 or not hypothesis.ops <= {"==", "add", "neg", "variable", "number"}:
        return []
    corners = ({other: Fraction(other == name) for other in names} for name in names)
    return names if all(truth_at(hypothesis, corner) == "true" for corner in corners) else []


class Sampler:
    """Chooses one variable at a time, near the zeros of hypotheses and of `watched` statements."""

    def __init__(
        self, given: Iterable[Term], names: Iterable[str], watched: Sequence[Term] = (), seed: int = 0
    ) -> None:
        self.given = [part for hypothesis in given for part in conjuncts(hypothesis)]
        self.names = sorted(set(names).union(*(h.free for h in self.given)))
        self.integers = {h.args[0].name for h in self.given if h.op == "integer" and h.args[0].op == "variable"}
        self.edges = critical_terms(all_of(*self.given, *watched))[:60]
        self.simplices = [names for h in self.given if (names := _adding_to_one(h))]
        self.null = {
            name
            for h in self.given
            if h.op == "==" and h.args[1] is ZERO and h.args[0].ops <= {"add", "variable"}
            for name in h.free
        }
        self.random = Random(seed)

    def points(self, count: int, tries: int, wild: bool = False) -> list[Point]:
        return list(islice(self.stream(tries, wild), count))

    def stream(self, tries: int, wild: bool = False) -> Iterator[Point]:
        if any("call" in hypothesis.ops for hypothesis in self.given):
            return
        seen = set()
        for attempt in range(tries if self.names else 1):
            point = self._point(attempt, wild)
            if point is not None and (key := tuple(sorted(point.items()))) not in seen:
                seen.add(key)
                yield point

    def meets(self, point: Point) -> bool:
        return all(truth_at(h, point) == "true" for h in self.given if h.free <= point.keys())

    def _point(self, attempt: int, wild: bool) -> Point | None:
        point: Point = {}
        if attempt % 4 < 3:  # small tables first
            for names in self.simplices:
                weights = [
                    (name not in self.null) * self.random.randint(attempt % 3 != 2, 1 + attempt // 4 % 8)
                    for name in names
                ]
                point |= {
                    name: Fraction(weight, sum(weights) or 1) for name, weight in zip(names, weights, strict=True)
                }
        if not self.meets(point):
            return None
        rest = [name for name in self.names if name not in point]
        order = self.random.sample(rest, len(rest)) if attempt else rest
        defined = {h.args[0].name for h in self.given if h.op == "==" and h.args[0].op == "variable"}
        for name in sorted(order, key=lambda name: name in defined):
            known = point.keys() | {name}
            checks = [h for h in self.given if name in h.free and h.free <= known]
            roots = (linear_root(edge, name) for edge in self.edges if name in edge.free and edge.free <= known)
            edges = sorted(
                {value for root in roots if root is not None and (value := estimate(root, point)) is not None}
            )
            is_fixed = any(
                h.op == "==" and linear_root(h.args[0] - h.args[1], name) for h in checks if "oo" not in h.ops
            )
            tried = set()
            for value in chain(edges, _SIMPLE[:3]) if is_fixed else self._candidates(edges, attempt, wild):
                point[name] = value = Fraction(round(value)) if name in self.integers else value
                if value not in tried and all(truth_at(check, point, 96) == "true" for check in checks):
                    break
                tried.add(value)
            else:
                return None
        return point

    def _candidates(self, edges: list[Fraction], attempt: int, wild: bool) -> Iterator[Fraction]:
        choose, chance = self.random.choice, self.random.random
        for turn in range(24):
            kind = chance()
            if attempt < 4 and turn < 10 and not wild:
                yield _SIMPLE[turn] if attempt == 0 else choose(_SIMPLE[: 6 * attempt])
            elif kind < 0.2 and edges:
                yield choose(edges)
            elif kind < 0.5 and len(edges) > 1:
                low, high = choose(list(pairwise(edges)))
                yield simplest_near(low + (high - low) * Fraction(self.random.randint(1, 23), 24), (high - low) / 48)
            elif kind < 0.75 and edges:
                edge = choose(edges)
                yield edge + self._size(wild) * (abs(edge) if edge and chance() < 0.5 else 1)
            else:
                yield choose(_SIMPLE) if chance() < 0.3 else self._size(wild)
        yield from edges

    def _size(self, wild: bool) -> Fraction:
        draw = self.random.randint
        reach = self.random.choice((1, 2, 3, 6, 12, 30, 100, 400)) if wild else 0
        size = Fraction(draw(1, 20), draw(1, 7)) if not reach else draw(1, 9) * Fraction(10) ** draw(-reach, reach)
        return size if self.random.random() < 0.65 else -size


@lru_cache(maxsize=1 << 8)
def typical_points(given: tuple[Term, ...], names: frozenset[str]) -> list[Point]:
    return Sampler(given, names).points(count=10, tries=30)


def simplest_near(value: Fraction, tolerance: Fraction) -> Fraction:
    """A fraction with a small denominator, within the tolerance."""
    if ceil(value - tolerance) <= floor(value + tolerance):
        return Fraction(round(value))
    bound = 2
    while abs((near := value.limit_denominator(bound)) - value) > tolerance:
        bound *= 2 if bound < 2**64 else bound
    return near
