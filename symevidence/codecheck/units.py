"""What a formula's inputs measure, read from its sums: which scale with the data's unit, and which shift together."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction

from flint import fmpq_mat

from ..functions import TRANSCENDENTAL
from ..kernel.balls import exact
from ..syntax.terms import RELATIONS, Term, subterms
from ..syntax.walk import without_minus


def _dimension(term: Term) -> Counter[str]:
    """As a combination of the inputs' own dimensions."""
    total: Counter[str] = Counter({term.name: 1} if term.op == "variable" else {})
    if term.op in ("add", "neg", "Abs", "Max", "Min"):
        return _dimension(term.args[0])
    if term.op in ("mul", "div", "sqrt") or term.op == "pow" and term.args[1].op == "number":
        special: dict[str, list[Fraction | int]] = {
            "div": [1, -1],
            "sqrt": [Fraction(1, 2)],
            "pow": [term.args[-1].number],
        }
        powers = special.get(term.op, [1] * len(term.args))
        for arg, power in zip(term.args, powers, strict=False):
            total.update({name: n * power for name, n in _dimension(arg).items()})
    return total


def dimensions(formula: Term, names: list[str], counts: Collection[str]) -> dict[str, float]:
    """The power of the unit in each input, such that all that is added or compared matches. Later names lead."""
    equations = [Counter({name: 1}) for name in counts]
    for term in subterms(formula):
        if term.op in ("add", "Max", "Min", *RELATIONS):
            for arg in term.args[1:]:
                equations.append(difference := _dimension(arg))
                difference.subtract(_dimension(term.args[0]))
        elif term.op == "pow":
            equations.append(_dimension(term.args[1]))
        elif term.op in TRANSCENDENTAL - {"log"}:  # a change of unit only shifts a logarithm
            equations += map(_dimension, term.args)
    entries = [exact(Fraction(equation[name])) for equation in equations for name in names]
    reduced, rank = fmpq_mat(len(equations), len(names), entries).rref()
    found = dict.fromkeys(names, 1.0)
    for row in reduced.tolist()[:rank]:
        pivot = next(i for i, entry in enumerate(row) if entry)
        found[names[pivot]] = -float(sum(row[pivot + 1 :]))
    return found


def locations(formula: Term, signed: Collection[str]) -> list[list[str]]:
    """Groups of inputs of either sign that are subtracted from one another, like a mean and a hypothesised mean."""
    groups: list[set[str]] = []
    for term in subterms(formula):
        if term.op == "add" and len(term.args) == 2 and (second := without_minus(term.args[1])) is not None:
            pair = {side.name for side in (term.args[0], second) if side.op == "variable" and side.name in signed}
            if len(pair) == 2:
                joined = pair.union(*(group for group in groups if group & pair))
                groups = [joined, *(group for group in groups if not group & pair)]
    return sorted(map(sorted, groups), key=lambda group: (-len(group), group))
