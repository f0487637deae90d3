"""Points that drawing misses: where a form changes its case, leaves float64 or cancels most, and the domain's ends."""

import math
from collections.abc import Iterator
from itertools import islice, permutations, product

import numpy as np

from ..codecheck.inputs import Arguments, Inputs
from ..syntax.terms import Term, branches
from .measuring import Array, Floats, Sample
from .regimes import magnitude

_PAIRS, _HALVINGS, _SHARPEST, _OTHERS = 6000, 22, 50, 30
_CLIMBERS, _STEPS, _NUDGE, _RISKY = 200, 150, 1e-9, 1e3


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


def _risk(form: Term, columns: dict[str, Array], reals: list[str]) -> Array:
    """The size of the summands, against the error that is allowed in their sum, which is a logarithm."""
    copies = {name: np.outer([1 + _NUDGE * (name == x) for x in ("", *reals)], xs) for name, xs in columns.items()}
    sizes = magnitude(form)
    if form.op == "Piecewise":
        sizes = form.with_args(arg if arg.is_statement else magnitude(arg) for arg in form.args)
    values = Floats(copies).of(form)[0] + np.zeros_like(next(iter(copies.values())))
    slope = np.abs(values - values[0]).sum(axis=0) / _NUDGE
    return np.nan_to_num(Floats(columns).of(sizes)[0] / (np.fmax(np.abs(values[0]), 1) + slope / 1000), posinf=0)


def cancelling_points(form: Term, sample: Sample, wanted: Array, inputs: Inputs, seed: int) -> Iterator[Arguments]:
    """Found by climbing. They need several coincidences at once, as when data, prior and hypothesis all agree."""
    random, reals = np.random.default_rng(seed), [name for name in sample.names if name not in inputs.counts]
    starts = random.choice(np.flatnonzero(wanted), _CLIMBERS)
    here = {name: xs[starts] for name, xs in sample.columns.items()}
    sizes = {name: np.abs(xs[xs != 0]) for name, xs in here.items()}
    with np.errstate(all="ignore"):
        risk = _risk(form, here, reals)
        for _ in range(_STEPS):
            factor, there = np.exp(10 ** random.uniform(-4, 0.7, _CLIMBERS)), {}  # shared, so that ratios may stay
            for name, xs in here.items():
                moved = xs * factor ** random.choice((-1, 0, 0, 0, 1), _CLIMBERS)
                moved = moved.round() if name in inputs.counts else moved
                is_inside = (abs(moved) >= sizes[name].min(initial=1)) & (abs(moved) <= sizes[name].max(initial=1))
                there[name] = np.where(is_inside, moved, xs)
            is_higher = (new := _risk(form, there, reals)) > risk
            here, risk = {x: np.where(is_higher, there[x], here[x]) for x in here}, np.fmax(risk, new)
    order = (i for i in np.argsort(-risk, kind="stable") if risk[i] > _RISKY)
    points = ({name: inputs.typed(name, xs[i]) for name, xs in here.items()} for i in order)
    return islice(filter(inputs.allows, points), _SHARPEST)


def end_points(inputs: Inputs) -> Iterator[Arguments]:
    """With one input at the last float of its range, where a clamped probability lies."""
    for base, name in product(inputs.draw(_OTHERS), inputs.names):
        for end, other in permutations(inputs.interval(name, base)) if name not in inputs.counts else ():
            if end and math.isfinite(end) and inputs.allows(point := base | {name: math.nextafter(end, other)}):
                yield point
