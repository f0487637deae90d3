"""The nearest point of a polytope whose faces are found on demand, by Goldfarb and Idnani's dual method."""

from collections.abc import Callable, Hashable, Sequence
from operator import itemgetter, mul
from typing import Any, NamedTuple

from flint import arb_mat, fmpq_mat

Vector = list[Any]  # all fmpq, or all arb used as plain floating-point numbers


class Face(NamedTuple):
    """normal . x <= bound"""

    label: Hashable
    normal: Vector
    bound: Any = 0


class Outcome(NamedTuple):
    point: Vector
    is_feasible: bool
    weights: list[tuple[Hashable, Any]]  # of the faces that hold; if infeasible, of those that contradict each other


Oracle = Callable[[Vector], Face | None]  # a face that the point violates, if there is one


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return sum(map(mul, a, b))


class _Held:
    """The faces that x lies on, each in a slot, with the pseudo-inverse of their normals.

    Taking or releasing a face changes that by one outer product, so no step has a system to solve.
    """

    def __init__(self, scale: Vector, is_exact: bool) -> None:
        self.scale, self.size = scale, len(scale)
        self.matrix = fmpq_mat if is_exact else arb_mat
        self.plain: Callable[[Any], Any] = (lambda v: v) if is_exact else (lambda v: v.mid())
        self.normals, self.inverse = self.matrix(self.size, self.size), self.matrix(self.size, self.size)
        self.labels: dict[int, Hashable] = {}

    def _times(self, matrix: Any, vector: Vector) -> Vector:
        return list(self.plain(matrix * self.matrix(self.size, 1, vector)).entries())

    def _subtract(self, column: Vector, row: Vector, divisor: Any) -> None:
        scaled = self.plain(self.matrix(self.size, 1, column) / divisor)
        self.inverse = self.plain(self.inverse - scaled * self.matrix(1, self.size, row))

    def split(self, normal: Vector) -> tuple[Vector, Vector]:
        """The normal's share in each slot, and the direction along the held faces that the rest of it gives."""
        shares = self._times(self.inverse, normal)
        spanned = self._times(self.normals, shares)
        return shares, [self.plain(c * (a - b)) for c, a, b in zip(self.scale, normal, spanned, strict=True)]

    def take(self, face: Face, shares: Vector, direction: Vector) -> int:
        slot = min(set(range(self.size)) - self.labels.keys())
        self.labels[slot] = face.label
        for i, entry in enumerate(face.normal):
            self.normals[i, slot] = entry
        column = [-1 if i == slot else share for i, share in enumerate(shares)]
        self._subtract(column, direction, self.plain(dot(direction, face.normal)))
        return slot

    def release(self, slot: int) -> None:
        del self.labels[slot]
        row = [self.inverse[slot, i] for i in range(self.size)]
        overlaps = self._times(self.inverse, [entry / c for entry, c in zip(row, self.scale, strict=True)])
        self._subtract(overlaps, row, overlaps[slot])
        for i in range(self.size):
            self.inverse[slot, i] = 0  # rounding leaves it only near zero


def most_violated(faces: list[Face], size: int, tolerance: Any) -> Oracle:
    matrix = arb_mat if tolerance else fmpq_mat
    rows = matrix(len(faces), size + 1, [entry for face in faces for entry in (*face.normal, -face.bound)])

    def at(x: Vector) -> Face | None:
        excesses = rows * matrix(size + 1, 1, [*x, 1])
        found = zip((excesses.mid() if tolerance else excesses).entries(), faces, strict=True)
        excess, worst = max(found, key=itemgetter(0), default=(0, None))
        return worst if excess > tolerance else None

    return at


def nearest(centre: Vector, scale: Vector, violated: Oracle, tolerance: Any) -> Outcome:
    """Minimise the sum of (x - centre)**2/scale, keeping the sum of x. A tolerance of 0 means exact arithmetic."""
    held, total = _Held(scale, not tolerance), Face(None, [1] * len(centre))
    held.take(total, *held.split(total.normal))
    x, weights, plain = list(centre), dict[int, Any](), held.plain  # a weight for each slot but that of the total
    while (face := violated(x)) is not None:
        weight, length = 0, dot([entry * entry for entry in face.normal], scale)
        while True:
            shares, direction = held.split(face.normal)
            curvature = plain(dot(direction, face.normal))
            steps = [(plain(w / shares[slot]), slot) for slot, w in weights.items() if shares[slot] > tolerance]
            if curvature > tolerance * length and len(held.labels) < len(x):
                steps.append((plain((dot(face.normal, x) - face.bound) / curvature), 0))
            elif not steps:
                opposed = [(held.labels[slot], -shares[slot]) for slot in weights if shares[slot] < 0]
                return Outcome(x, False, [(face.label, 1), *opposed])
            step, leaving = min(steps)
            x = [plain(value - step * move) for value, move in zip(x, direction, strict=True)]
            weights, weight = {slot: plain(w - step * shares[slot]) for slot, w in weights.items()}, weight + step
            if not leaving:
                weights[held.take(face, shares, direction)] = weight
                break
            held.release(leaving)
            del weights[leaving]
    return Outcome(x, True, [(held.labels[slot], weight) for slot, weight in weights.items()])
