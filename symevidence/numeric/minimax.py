"""The distribution nearest to several others at once, under linear constraints, with its radius enclosed.

For a trial ratio R, "no distance exceeds log R" is a polytope. A point in it, checked exactly, bounds the radius
from above; weights under which its faces contradict each other bound it from below.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial, reduce
from itertools import count, product
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from ..errors import InputError
from ..evidence.distributions import RATIOS, Vector, prefixes
from ..kernel.balls import precision
from .digits import Ball, bits_for
from .quadratic import Face, Outcome, dot, nearest


class Cut(NamedTuple):
    """Q(above)/Q(below) <= R * P(above)/P(below), for one of the distributions P."""

    which: int
    above: frozenset[int]
    below: frozenset[int]


class Centre(NamedTuple):
    distribution: list[Ball]
    radius: Ball


def _rational(x: Any) -> Any:
    return x.mid().fmpq() if isinstance(x, arb) else fmpq(x)


class _Problem:
    def __init__(self, rows: list[Vector], kind: str, constraints: list[Vector]) -> None:
        self.rows, self.kind, self.constraints, self.size = rows, kind, constraints, len(rows[0])
        self.mean = [sum(state) / len(rows) for state in zip(*rows, strict=True)]
        self.recent: list[Hashable] = []

    def sides(self, label: Any) -> tuple[Vector, Vector]:
        """a and b such that the face is a . q <= R * b . q."""
        if not isinstance(label, Cut):
            return self.constraints[label], [fmpq(0)] * self.size
        above, below = (1 / sum(self.rows[label.which][i] for i in states) for states in label[1:])
        return [above * (i in label.above) for i in range(self.size)], [
            below * (i in label.below) for i in range(self.size)
        ]

    def _excesses(self, rows: list[Vector], q: Vector, ratio: Any) -> Iterator[tuple[Any, Any]]:
        for which, p in enumerate(rows):
            if self.kind == "evidential":
                worst = max(
                    ((b / a - ratio * (1 - b) / (1 - a), count, order) for order, count, a, b in prefixes(p, q)),
                    key=lambda found: found[0],
                )
                yield worst[0], Cut(which, frozenset(worst[2][: worst[1]]), frozenset(worst[2][worst[1] :]))
            else:
                i, j = (pick(range(self.size), key=lambda state: q[state] / p[state]) for pick in (max, min))  # noqa: B023
                yield q[i] / p[i] - ratio * q[j] / p[j], Cut(which, frozenset({i}), frozenset({j}))

    def trial(self, ratio: Any, exactly: bool = False) -> Outcome:
        number: Callable[[Any], Any] = (lambda x: x) if exactly else (lambda x: arb(x).mid())
        tolerance = 0 if exactly else arb(2) ** (-ctx.prec // 2)
        rows, waiting = [list(map(number, row)) for row in self.rows], list(self.recent)

        def face(label: Hashable) -> Face:
            return Face(label, [number(a - ratio * b) for a, b in zip(*self.sides(label), strict=True)])

        linear = [face(label) for label in range(len(self.constraints))]

        def violated(q: Vector) -> Face | None:
            for known in linear:
                if dot(known.normal, q) > tolerance:
                    return known
            while waiting:  # the faces that held last time will mostly hold again
                if dot((known := face(waiting.pop(0))).normal, q) > tolerance:
                    return known
            excess, cut = max(self._excesses(rows, q, number(ratio)), key=lambda found: found[0])
            return face(cut) if excess > tolerance else None

        outcome = nearest(list(map(number, self.mean)), violated, tolerance)
        self.recent = list(dict.fromkeys([*(label for label, _ in outcome.weights), *self.recent]))[: 2 * self.size]
        return outcome

    def bounds_from(self, outcome: Outcome) -> tuple[Any, Any]:
        """A certain lower bound on the ratio, and Newton's guess at where these faces stop contradicting each other."""
        weighted = [(_rational(weight), self.sides(label)) for label, weight in outcome.weights]
        a, b = ([sum(w * sides[side][i] for w, sides in weighted) for i in range(self.size)] for side in (0, 1))
        is_valid = all(top >= 0 for top, bottom in zip(a, b, strict=True) if not bottom)
        bound = (
            min(top / bottom for top, bottom in zip(a, b, strict=True) if bottom) if is_valid and any(b) else fmpq(1)
        )
        q = list(map(_rational, outcome.point))
        return bound, dot(a, q) / dot(b, q) if dot(b, q) > 0 else bound

    def worst(self, q: Vector) -> Any:
        total = sum(q)
        return max(RATIOS[self.kind](p, [weight / total for weight in q]) for p in self.rows)

    def positive_point(self) -> Vector:
        """A distribution that meets the constraints and gives every state some probability."""
        floor = fmpq(1, 4)
        for _ in range(11):
            faces = [Face(i, normal) for i, normal in enumerate(self.constraints)]
            faces += [
                Face(None, [fmpq(-(i == j)) for j in range(self.size)], -floor * p) for i, p in enumerate(self.mean)
            ]
            outcome = nearest(self.mean, lambda q: next((f for f in faces if dot(f.normal, q) > f.bound), None), 0)  # noqa: B023
            if outcome.is_feasible:
                return outcome.point
            floor *= floor
        raise InputError(
            "No distribution meets the constraints and has the same support as the reference, "
            "so every distance is infinite."
        )


def nearest_to_all(rows: list[Vector], kind: str, constraints: list[Vector], digits: int) -> Centre:
    """The minimiser nearest the mean of the rows in the chi-square sense. Constraints are c . q <= 0."""
    problem = _Problem(rows, kind, constraints)
    best = problem.positive_point()
    low, certain, high = fmpq(1), fmpq(1), problem.worst(best)
    range_bits = max(
        int(x.height_bits()) - int(x.p.bit_length())
        for x in (*(p for row in rows for p in row), 1 / high, 1 / high * (high - 1) or fmpq(1))
    )
    gap, guess = fmpq(1, 2 ** (bits_for(digits) + 20)), None
    with precision(7 * bits_for(digits) + 150 + 6 * range_bits):
        for turn in count():
            if high - low <= 4 * (margin := gap * (high - 1)):
                break
            is_promising = guess is not None and turn % 4 < 3  # Newton's method, with bisection as a safeguard
            ratio = _rational(guess if is_promising else (arb(low) * arb(high)).sqrt())
            ratio = _rational(arb(min(max(ratio, low + margin), high - 2 * margin)))
            if (outcome := problem.trial(ratio)).is_feasible:
                high, guess = ratio, ratio - (ratio - low) / 64 if is_promising else None
            else:
                bound, guess = problem.bounds_from(outcome)
                low, guess, certain = (max(ratio, bound), _rational(arb(guess)) + margin / 2, max(certain, bound))
        if high > 1:
            final = problem.trial(_rational(arb(high + gap * (high - 1))))
            best = (
                problem.trial(_rational(arb(high + gap * (high - 1))), exactly=True) if constraints else final
            ).point
        best = list(map(_rational, best))
        if any(dot(normal, best) > 0 for normal in constraints) or min(best) <= 0:
            raise InputError("The search did not reach a distribution that meets the constraints.")
        return Centre(
            [arb(weight / sum(best)) for weight in best], arb(certain).log().union(arb(problem.worst(best)).log())
        )


def density_ratio_centre(rows: list[Vector]) -> Centre:
    """The radius is a maximum cycle mean (Karp). The centre, from the max-plus closure, commutes with updating."""
    states = range(len(rows[0]))
    size = len(states)
    gains = [[arb(max(p[i] / p[j] for p in rows)).log() for j in states] for i in states]

    largest = partial(reduce, arb.max)
    walks = [[arb(0)] * size]
    for _ in states:
        walks.append([largest([walks[-1][i] + gains[i][j] for i in states]) for j in states])
    radius = largest([-largest([(walks[n][j] - walks[size][j]) / (size - n) for n in states]) for j in states])
    closure = [[arb(0) if i == j else gains[i][j] - radius for j in states] for i in states]
    for via, i in product(states, states):
        closure[i] = [here.max(closure[i][via] + onward) for here, onward in zip(closure[i], closure[via], strict=True)]
    weights = [(arb(sum(closure[i][j] - closure[j][i] for j in states)) / (2 * size)).exp() for i in states]
    return Centre([weight / sum(weights) for weight in weights], radius)
