"""The nearest point of a polytope whose faces are found on demand, by Goldfarb and Idnani's dual method."""

from collections.abc import Callable, Hashable, Sequence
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


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return sum([x * y for x, y in zip(a, b, strict=True) if x != 0 and y != 0] or [0 * b[0]])


def nearest(centre: Vector, violated: Callable[[Vector], Face | None], tolerance: Any) -> Outcome:
    """Minimise the sum of (x - centre)**2/centre, keeping the sum of x. A tolerance of 0 means exact arithmetic."""
    size, matrix = len(centre), arb_mat if tolerance else fmpq_mat
    plain: Callable[[Any], Any] = (lambda v: v.mid()) if tolerance else (lambda v: v)
    options = {"algorithm": "approx"} if tolerance else {}
    metric = matrix(size, size, [centre[i] if i == j else 0 for i in range(size) for j in range(size)])
    x, active, weights = list(centre), [Face(None, [centre[0] * 0 + 1] * size)], [centre[0] * 0]
    while (face := violated(x)) is not None:
        weight, normal = centre[0] * 0, matrix(size, 1, face.normal)
        length = dot(face.normal, (metric * normal).entries())
        while True:
            normals = matrix(len(active), size, [entry for held in active for entry in held.normal])
            scaled = normals * metric
            shares = plain(plain(scaled * normals.transpose()).solve(plain(scaled * normal), **options))
            direction, drops = (plain(metric * normal - scaled.transpose() * shares).entries(), shares.entries())
            curvature = plain(dot(direction, face.normal))
            steps = [(plain(weights[i] / drops[i]), i) for i in range(1, len(active)) if drops[i] > tolerance]
            if curvature > tolerance * length:
                steps.append((plain((dot(face.normal, x) - face.bound) / curvature), 0))
            elif not steps:
                return Outcome(
                    x,
                    False,
                    [
                        (face.label, 1),
                        *((held.label, -drop) for held, drop in zip(active[1:], drops[1:], strict=True) if drop < 0),
                    ],
                )
            step, leaving = min(steps)
            x = [plain(value - step * move) for value, move in zip(x, direction, strict=True)]
            weights, weight = ([plain(w - step * drop) for w, drop in zip(weights, drops, strict=True)], weight + step)
            if not leaving:
                active, weights = [*active, face], [*weights, weight]
                break
            del active[leaving], weights[leaving]
    return Outcome(x, True, [(held.label, weight) for held, weight in zip(active[1:], weights[1:], strict=True)])
