"""The distribution nearest to several others at once, under linear constraints, with its radius enclosed.

For a trial ratio R, "no distance exceeds log R" is a polytope. A point in it, checked exactly, bounds the radius
from above; weights under which its faces contradict each other bound it from below.
"""

from collections.abc import Hashable, Iterable
from functools import partial, reduce
from itertools import count, product
from operator import itemgetter, sub, truediv
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from ..enclosure.constants import Ball
from ..errors import InputError
from ..evidence.distributions import RATIOS, Vector, prefixes
from ..kernel.balls import precision
from .digits import bits_for, is_narrow
from .quadratic import Face, Oracle, Outcome, dot, most_violated, nearest

MAX_WORK = 3_500_000
_ZERO = fmpq(0)
_ROUGH_BITS = 20  # most trials go into finding which faces matter, and that needs little precision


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


def _floating(x: Any) -> Any:
    return arb(x).mid()


def _smallness(x: Any) -> int:
    """In bits, for a number of at most 1 in size."""
    return int(x.height_bits() - x.p.bit_length())


class _Problem:
    def __init__(self, rows: list[Vector], kind: str, constraints: list[Vector], digits: int) -> None:
        self.rows, self.kind, self.size = rows, kind, len(rows[0])
        self.constraints = [[c / top for c in normal] for normal in constraints if (top := max(map(abs, normal)))]
        self.recent: list[Hashable] = []
        numbers = [x for row in (*rows, *self.constraints) for x in row if x]
        self.range_bits = max(map(_smallness, numbers))
        # Long numbers can tie so nearly that the point is far from its limit until the ratio is as near to its own.
        self.gap_bits = bits_for(digits) + 20 + 2 * max(int(x.height_bits()) for x in numbers)
        broken = min(sum(dot(normal, rows[0]) > 0 for normal in self.constraints), self.size)
        self.fixed_work = sum(row != rows[0] for row in rows) / 15 + broken**2 / 4
        self.require_affordable(0)

    def require_affordable(self, faces: int) -> None:
        """Measured: the time grows with the states, the faces that hold at once, and the precision."""
        work = self.size * (faces + self.fixed_work) * (self.gap_bits + self.range_bits)
        if work > MAX_WORK:
            raise InputError(
                f"This would take more than about a minute: its work is at least {work:,.0f}, and the limit is "
                f"{MAX_WORK:,}. Use fewer states, distributions, constraints or digits, or round the numbers given."
            )

    def sides(self, label: Any, rows: list[Vector]) -> tuple[Vector, Vector]:
        """a and b such that the face is a . q <= R * b . q."""
        if not isinstance(label, Cut):
            return self.constraints[label], [_ZERO] * self.size
        above, below = (1 / sum(rows[label.which][i] for i in states) for states in label[1:])
        return [above if i in label.above else _ZERO for i in range(self.size)], [
            below if i in label.below else _ZERO for i in range(self.size)
        ]

    def _worst_cut(self, which: int, p: Vector, q: Vector, ratio: Any) -> tuple[Any, Cut]:
        """By how much q exceeds the ratio against one distribution, and where."""
        if self.kind == "evidential":
            excess, size, order = max(
                ((b / a - ratio * (1 - b) / (1 - a), size, order) for order, size, a, b in prefixes(p, q)),
                key=itemgetter(0),
            )
            return excess, Cut(which, frozenset(order[:size]), frozenset(order[size:]))
        ratios = list(map(truediv, q, p))
        i, j = (pick(range(self.size), key=ratios.__getitem__) for pick in (max, min))
        return ratios[i] - ratio * ratios[j], Cut(which, frozenset({i}), frozenset({j}))

    def trial(self, ratio: Any) -> Outcome:
        """In floating point, so the outcome is only a proposal."""
        tolerance, limit = arb(2) ** (-ctx.prec // 2), _floating(ratio)
        rows = [list(map(_floating, row)) for row in self.rows]
        mean = [_floating(sum(state) / len(rows)) for state in zip(*rows, strict=True)]

        def among(labels: Iterable[Hashable]) -> Oracle:
            faces = [
                Face(label, [_floating(a - limit * b) for a, b in zip(*self.sides(label, rows), strict=True)])
                for label in labels
            ]
            return most_violated(faces, self.size, tolerance)

        def new_cuts(q: Vector) -> list[Cut]:
            """The distributions that mattered lately are tried first, since trying all of them is slow."""
            lately = {label.which for label in self.recent if isinstance(label, Cut)}
            for group in (sorted(lately), sorted(set(range(len(rows))) - lately)):
                found = sorted((self._worst_cut(i, rows[i], q, limit) for i in group), key=itemgetter(0))
                if cuts := [cut for excess, cut in found[-self.size :] if excess > tolerance]:
                    return cuts
            return []

        # The faces that held last time will mostly hold again.
        known, fresh = among(dict.fromkeys([*range(len(self.constraints)), *self.recent])), among([])

        def violated(q: Vector) -> Face | None:
            nonlocal fresh
            return known(q) or fresh(q) or (fresh := among(new_cuts(q)))(q)

        outcome = nearest(mean, mean, violated, tolerance)
        self.recent = list(dict.fromkeys([*(label for label, _ in outcome.weights), *self.recent]))[: 2 * self.size]
        return outcome

    def bounds_from(self, outcome: Outcome) -> tuple[Any, Any]:
        """A certain lower bound on the ratio, and Newton's guess at where these faces stop contradicting each other."""
        weighted = [(_rational(weight), self.sides(label, self.rows)) for label, weight in outcome.weights]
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

    def constrained(self, q: Vector, floor: Any) -> Vector | None:
        """The point nearest q that meets the constraints exactly and is at least `floor` times the first row."""
        faces = [Face(None, normal) for normal in self.constraints]
        faces += [Face(None, [-(i == j) for j in range(self.size)], -floor * p) for i, p in enumerate(self.rows[0])]
        outcome = nearest(q, [fmpq(1)] * self.size, most_violated(faces, self.size, 0), 0)
        return outcome.point if outcome.is_feasible else None

    def positive_point(self) -> Vector:
        """A distribution that meets the constraints and gives every state some probability."""
        for squarings in range(11):
            if point := self.constrained(self.rows[0], fmpq(1, 4) ** 2**squarings):
                return point
        raise InputError(
            "No distribution meets the constraints and has the same support as the reference, "
            "so every distance is infinite."
        )

    def narrowed(self, low: Any, high: Any, gap: Any) -> tuple[Any, Any]:
        """A certain lower bound on the least ratio, and a ratio just above it: by a few times `gap`, as a share."""
        certain, guess = low, low
        for turn in count():
            if high - low <= 4 * (margin := gap * (high - 1)):
                break
            # Newton's method, with bisection as a safeguard. It aims short, as only a failed trial gives a guess.
            period = 8 if high - low < (high - 1) / 1000 and turn < 32 else 2
            if is_promising := low <= guess <= high and (turn + 1) % period != 0:
                ratio = guess - (guess - low) * min(fmpq(1, 64), _rational(arb((guess - low) / (high - 1)).sqrt()))
            else:
                ratio = _rational((arb(low) * arb(high)).sqrt())
            ratio = _rational(arb(min(max(ratio + margin / 2, low + margin), high - 2 * margin)))
            if (outcome := self.trial(ratio)).is_feasible:
                self.require_affordable(len(outcome.weights))
                if is_promising:  # it overshot: aim short once more, and after that bisect
                    guess = ratio if guess < high else _ZERO
                high = ratio
            else:
                bound, guess = self.bounds_from(outcome)
                low, certain = max(ratio, bound), max(certain, bound)
        return certain, high + gap * (high - 1)

    def point_at(self, ratio: Any) -> Vector | None:
        """Exact, and inside the constraints. None if the precision was too low for that."""
        point = self.constrained(list(map(_rational, self.trial(ratio).point)), _ZERO)
        return point if point and min(point) > 0 else None


def nearest_to_all(rows: list[Vector], kind: str, constraints: list[Vector], digits: int) -> Centre:
    """The minimiser nearest the mean of the rows in the chi-square sense. Constraints are c . q <= 0."""
    problem = _Problem(rows, kind, constraints, digits)
    best = problem.positive_point()
    low, high = fmpq(1), problem.worst(best)
    range_bits = max(problem.range_bits, _smallness(1 / high), _smallness((high - 1) / high))
    bits, is_settled = _ROUGH_BITS, high == 1
    while not is_settled:
        with precision(5 * bits + 4 * range_bits + 60):
            low, ratio = problem.narrowed(low, high, gap := fmpq(1, 2**bits))
            best = problem.point_at(ratio) or best
            high = min(high, problem.worst(best))
            if bits >= problem.gap_bits:  # the point's digits are shown only once a looser ratio gives the same
                looser = problem.trial(ratio + 256 * gap * (ratio - 1)).point
                is_settled = all(is_narrow(arb(a).union(b), digits) for a, b in zip(best, looser, strict=True))
        bits = max(problem.gap_bits, 3 * bits // 2)
        if not is_settled and bits > 6 * problem.gap_bits:
            raise InputError(f"The probabilities could not be settled to {digits} digits.")
    with precision(2 * problem.gap_bits + range_bits):
        total = sum(best)
        return Centre([arb(weight / total) for weight in best], arb(low).log().union(arb(problem.worst(best)).log()))


def density_ratio_centre(rows: list[Vector]) -> Centre:
    """The radius is a maximum cycle mean (Karp). The centre, from the max-plus closure, commutes with updating."""
    states = range(len(rows[0]))
    size = len(states)
    largest = partial(reduce, arb.max)
    logs = [[arb(p).log() for p in state] for state in zip(*rows, strict=True)]
    gains = [[arb(0) if i == j else largest(map(sub, logs[i], logs[j])) for j in states] for i in states]
    walks = [[arb(0)] * size]
    for _ in states:
        walks.append([largest([walks[-1][i] + gains[i][j] for i in states]) for j in states])
    radius = largest([-largest([(walks[n][j] - walks[size][j]) / (size - n) for n in states]) for j in states])
    closure = [[arb(0) if i == j else gains[i][j] - radius for j in states] for i in states]
    for via, i in product(states, states):
        closure[i] = [here.max(closure[i][via] + onward) for here, onward in zip(closure[i], closure[via], strict=True)]
    weights = [(arb(sum(closure[i][j] - closure[j][i] for j in states)) / (2 * size)).exp() for i in states]
    return Centre([weight / sum(weights) for weight in weights], radius)
