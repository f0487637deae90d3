"""Pictures. matplotlib comes with the `plot` extra, and is used without its global state."""

import io
import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..codecheck.findings import Check
from ..enclosure.integrals import new_constants
from ..errors import InputError
from ..files import write_whole
from ..kernel import balls
from ..kernel.balls import precision
from ..numeric.biases import Bias
from ..numeric.combining import Combination
from ..numeric.evaluation import Evaluation
from ..syntax.substitution import substitute
from ..syntax.terms import Term, infinite, lift
from .unicode import symbol

_BLUE, _ORANGE, _GREY, _RED = "#0b62a4", "#d97706", "#6b7280", "#c0262d"


def plot(result: Evaluation | Bias | Combination | Check, path: str | Path | None = None) -> Any:
    """The matplotlib figure for an evaluation, a bias, a combination or a check. With a path, it is saved too."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError(
            'Plots need matplotlib. Install the extra: pip install ".[plot]" in the project folder.'
        ) from None
    figure = Figure(figsize=(7.5, 6), layout="constrained")
    drawings: dict[type, Callable[..., None]] = {
        Evaluation: _evidence,
        Bias: _biases,
        Combination: _regret,
        Check: _errors,
    }
    if type(result) not in drawings:
        raise InputError(f"There is no picture of a {type(result).__name__}.")
    drawings[type(result)](figure, result)
    if path is not None:
        kind, formats = (Path(path).suffix.lower().removeprefix("."), ("png", "pdf", "svg", "jpg", "jpeg", "eps"))
        if kind not in formats:
            raise InputError(f"Cannot tell the format of '{path}'. End its name in one of .{', .'.join(formats)}.")
        figure.savefig(picture := io.BytesIO(), format=kind, dpi=150)
        write_whole(path, picture.getvalue())
    return figure


def _height(term: Term, point: dict[str, Fraction]) -> float:
    with precision(256):
        try:
            return float(new_constants().ball(substitute(term, {name: lift(value) for name, value in point.items()})))
        except (balls.Unsure, balls.NoValue):
            return math.nan


def _heights(result: Evaluation, term: Term, grid: list[Fraction]) -> Any:
    if term.ops.isdisjoint(("Integral", "Product")):
        return [_height(term, {result.interest: x}) for x in grid]
    import numpy as np

    from ..cubature.estimator import quick_method

    return np.exp(quick_method(result.rows).logarithms(term, {result.interest: np.array(grid, float)}))


def _biases(figure: Any, result: Bias) -> None:
    if not result.sizes:
        raise InputError("The model names no sample size, so there is nothing to draw the bias against.")
    marked = result.n or max((int(lift(result.inputs.get(name, 0)).number) for name in result.sizes), default=0)
    most, count = max(2 * marked, 10), 120 if len(result.model.priors) == 1 else 8
    sizes = sorted({max(1, round(most * (i / count) ** 1.5)) for i in range(count + 1)} | {marked} - {0})
    found, axes = result.at_sizes(sizes), figure.subplots()
    figure.set_size_inches(7, 4.3)
    for name, colour in (("against", _BLUE), ("in_favour", _ORANGE)):
        heights = [math.nan if (value := getattr(one, name)) is None else float(value) for one in found]
        axes.plot(sizes, heights, color=colour, label=f"bias {name.replace('_', ' ')}")
    if result.target is not None:
        axes.axhline(float(result.target), color=_GREY, linestyle="--", linewidth=0.8, label="target")
    if marked:
        axes.axvline(marked, color=_RED, linewidth=1, label=f"n = {marked}")
    axes.set(xlabel="size of each sample" if result.sizes[1:] else "sample size", ylabel="probability")
    axes.set(xlim=(0, most), ylim=(0, 1))
    axes.set_title(f"{result.hypothesis}, against values {result.delta!r} or more away", parse_math=False)
    axes.legend(frameon=False)


def _evidence(figure: Any, result: Evaluation) -> None:
    if not result.curves:
        raise InputError("RB was not found, so there is nothing to draw.")
    name = result.interest
    with precision(256):
        stated = [end for end in result.interval or [lift(result.inputs[name])] if not infinite(end)]
        hypothesis, *other_end = (new_constants().middle(end).number for end in stated)
    regions = [tuple(map(_fraction, interval)) for interval in result.plausible_region or []]
    marks = [
        hypothesis,
        *other_end,
        *(x for interval in regions for x in interval if x is not None),
        *filter(None, map(_fraction, result.estimates or [])),
    ]
    span = max(marks) - min(marks) or abs(hypothesis) or Fraction(1)
    ends = [None if infinite(end) else Fraction(_height(end, {})) for end in result.support]
    low = min(marks) - span / 2 if ends[0] is None else max(ends[0], min(marks) - span / 2)
    high = max(marks) + span / 2 if ends[1] is None else min(ends[1], max(marks) + span / 2)
    windows = [(low, high), *((a, b) for a, b in regions if a is not None and b is not None)]
    count = 300 if result.curves["rb"].ops.isdisjoint(("Integral", "Product")) else 100
    grid = sorted(a + (b - a) * Fraction(2 * i + 1, 2 * count) for a, b in windows for i in range(count))
    origin = hypothesis if abs(hypothesis) > 10**4 * (high - low) else 0  # floats cannot tell such points apart
    xs = [float(x - origin) for x in grid]
    curves = {kind: _heights(result, term, grid) for kind, term in result.curves.items()}
    densities, ratios = figure.subplots(2, 1, sharex=True)
    densities.plot(xs, curves["prior"], color=_GREY, linestyle="--", label="prior")
    densities.plot(xs, curves["posterior"], color=_BLUE, label="posterior")
    ratios.plot(xs, curves["rb"], color=_BLUE)
    ratios.axhline(1, color=_GREY, linewidth=0.8)
    for axes in (densities, ratios):
        for i, (a, b) in enumerate(regions):
            axes.axvspan(
                float((low if a is None else a) - origin),
                float((high if b is None else b) - origin),
                color=_ORANGE,
                alpha=0.15,
                linewidth=0,
                label=None if i else "plausible region",
            )
        for i, end in enumerate([hypothesis, *other_end]):
            axes.axvline(float(end - origin), color=_RED, linewidth=1, label=None if i else "hypothesis")
        axes.set(xlim=(float(low - origin), float(high - origin)), ylim=(0, None))
    densities.set_ylabel("density")
    densities.legend(frameon=False)
    densities.set_title(
        f"{result.hypothesis}: RB = {float(result.rb or 0):.4g}"
        if 1e-300 < (result.rb or 0) < 1e300
        else result.hypothesis,
        parse_math=False,
    )
    ratios.set_ylabel("relative belief ratio")
    ratios.set_xlabel(symbol(name) + (f" − {origin}" if origin else ""), parse_math=False)


def _fraction(number: Any) -> Fraction | None:
    return (
        None
        if math.isinf(number)
        else Fraction(0)
        if abs(number) < 1e-300
        else (1 if number > 0 else -1) * int(number.man) * Fraction(2) ** int(number.exp)
    )


def _regret(figure: Any, result: Combination) -> None:
    if not result.regret.free or infinite(result.kappa):
        raise InputError(
            "There is no regret curve to draw unless the range has two positive, finite ends and kappa is finite."
        )
    is_probability, axes = result.kind == "probabilities", figure.subplots()
    figure.set_size_inches(7, 4.3)
    low, high = (
        end.number / (1 - end.number) if is_probability else end.number for end in (result.lower, result.upper)
    )
    logs = [math.log(end.numerator) - math.log(end.denominator) for end in (low, high)]
    if max(map(abs, logs)) > 400:
        raise InputError("The range is too extreme to draw.")
    grid = [math.exp(logs[0] + (logs[1] - logs[0]) * (i / 400 * 1.5 - 0.25)) for i in range(401)]
    xs = [odds / (1 + odds) for odds in grid] if is_probability else grid
    sides = [
        [_height(result.regret, {"omega": end, "reported": Fraction(x), "kappa": result.kappa.number}) for x in grid]
        for end in (low, high)
    ]
    axes.plot(xs, list(map(max, *sides)), color=_BLUE, linewidth=2.2, label="worst case")
    for heights, style, end in zip(sides, ("--", ":"), ("lowest", "highest"), strict=True):
        axes.plot(xs, heights, color=_GREY, linestyle=style, linewidth=1, label=f"if the {end} is right")
    axes.plot(
        [float(result.value)],
        [float(result.worst_regret)],
        "o",
        color=_RED,
        label=f"minimum, at {float(result.value):.4g}",
    )
    noun = {"odds": "odds", "bayes-factors": "Bayes factor", "probabilities": "probability"}[result.kind]
    axes.set(
        xscale="logit" if is_probability else "log",
        xlabel=f"reported {noun}",
        ylabel="regret",
        ylim=(0, None),
        title=f"κ = {result.kappa!r}",
    )
    axes.legend(frameon=False)


def _errors(figure: Any, result: Check) -> None:
    if not result.errors:
        raise InputError("The reference could not be settled at any point, so there is nothing to draw.")
    names, columns = result.names, min(3, len(result.names))
    figure.set_size_inches(3.2 * columns + 0.5, 2.5 * -(-len(names) // columns) + 0.4)
    grid = list(figure.subplots(-(-len(names) // columns), columns, sharey=True, squeeze=False).flat)
    for axes, name in zip(grid, names, strict=False):
        for is_bad, colour in ((False, _BLUE), (True, _RED)):
            pairs = [
                (point[name], min(max(error, 1e-17), 10))
                for point, error in result.errors
                if (error > result.rtol) == is_bad
            ]
            axes.scatter([x for x, _ in pairs], [y for _, y in pairs], s=5, color=colour, alpha=0.4, linewidths=0)
        sizes = sorted(abs(point[name]) for point, _ in result.errors if point[name]) or [1.0]
        if sizes[-1] > 1000 * sizes[0]:
            low, high = (math.floor(math.log10(size)) for size in (sizes[len(sizes) // 20], sizes[-1]))
            if all(point[name] > 0 for point, _ in result.errors):
                axes.set_xscale("log")
            else:
                axes.set_xscale("symlog", linthresh=10.0**low, linscale=(high - low) / 8 + 1)
                signs = {-1, 1} if any(point[name] < 0 for point, _ in result.errors) else {1}
                axes.set_xticks([0, *(sign * 10.0**n for sign in signs for n in ((low + high) // 2, high))])
        axes.axhline(result.rtol, color=_GREY, linewidth=0.8)
        axes.set_yscale("log")
        axes.set_xlabel(symbol(name), parse_math=False)
    for axes in grid[len(names) :]:
        axes.remove()
    figure.supylabel("relative error (10 stands for any worse failure)", fontsize=10)
