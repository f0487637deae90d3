"""Points at which a form changes its case, or its value leaves float64. A threshold that was a guess fails there."""

from collections.abc import Iterator

import numpy as np

from ..codecheck.inputs import Arguments, Inputs
from ..syntax.terms import Term, branches
from .measuring import Array, Floats, Sample

_PAIRS, _HALVINGS, _SHARPEST, _OTHERS = 6000, 22, 50, 30


def _state(form: Term, columns: dict[str, Array]) -> tuple[Array, Array]:
    """The value, and a number that tells apart the cases, and within each a value that is 0 or is not finite."""
    floats = Floats(columns)
    value, raises = floats.of(form)
    state = (value == 0) + 2 * (raises | ~np.isfinite(value))
    for place, (_, condition) in enumerate(reversed(list(branches(form))) if form.op == "Piecewise" else ()):
        state = np.where(floats.of(condition)[0], state % 4 + 4 * place, state)
    return value, state


def _between(a: Array, b: Array, share: Array) -> Array:
    """Evenly in the logarithm, where the signs allow."""
    return np.where(a * b > 0, a * (b / a) ** share, a + (b - a) * share)


def edge_points(form: Term, sample: Sample, wanted: Array, inputs: Inputs, seed: int) -> Iterator[Arguments]:
    """Found by halving lines between the sample's points. Those across which the value jumps most come first."""
    random = np.random.default_rng(seed)
    first, second = random.choice(np.flatnonzero(wanted), (2, _PAIRS))
    stays = {name: random.random(_PAIRS) < 0.5 for name in sample.names}

    def at(share: Array) -> dict[str, Array]:
        line = {
            name: _between(xs[first], np.where(stays[name], xs[first], xs[second]), share)
            for name, xs in sample.columns.items()
        }
        return {name: xs.round() if name in inputs.counts else xs for name, xs in line.items()}

    with np.errstate(all="ignore"):
        low, high = np.zeros(_PAIRS), np.ones(_PAIRS)
        start = _state(form, at(low))[1]
        crosses = start != _state(form, at(high))[1]
        if not crosses.any():
            return
        first, second, start, low, high = (row[crosses] for row in (first, second, start, low, high))
        stays = {name: row[crosses] for name, row in stays.items()}
        for _ in range(_HALVINGS):
            is_same = _state(form, at(middle := (low + high) / 2))[1] == start
            low, high = np.where(is_same, middle, low), np.where(is_same, high, middle)
        sides = at(low), at(high)
        before, after = (_state(form, side)[0] for side in sides)
        size = np.fmax(np.abs(before), np.abs(after))
        jumps = (
            np.nan_to_num(np.abs(before - after) / size, nan=2)
            * (size > 1e-300)
            * (np.fmin(abs(before), abs(after)) < 1e300)
        )
    for order, most in ((np.argsort(-jumps, kind="stable"), _SHARPEST), (np.arange(len(jumps)), _OTHERS)):
        points = ({name: inputs.typed(name, xs[i]) for name, xs in side.items()} for i in order for side in sides)
        yield from (point for point, _ in zip(filter(inputs.allows, points), range(2 * most), strict=False))
