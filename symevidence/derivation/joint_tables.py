"""A witness for variables with any joint law, as the table that a reader expects."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise, product
from math import prod

from ..kernel.balls import exact, truth
from ..syntax.draws import general_variables
from ..syntax.names import DRAWN
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import TRUE, Term, all_of, branches, conjuncts, lift, make, variable

_MOST_ROWS = 10_000


def with_sources(witness: Mapping[str, Term | Lambda], *statements: Term) -> dict[str, Term | Lambda]:
    """Such a variable is a function of uniform numbers. Name each alike in all the variables that share it."""
    found = dict(witness)
    for name, sources in general_variables(*statements).items():
        if isinstance(f := witness.get(name), Lambda):
            names = tuple(f"u_{source.partition(DRAWN)[0]}" for source in sources)
            found[name] = Lambda(names, substitute(f.body, dict(zip(f.parameters, map(variable, names), strict=True))))
    return found


def joint_table(variables: Mapping[str, Lambda]) -> list[tuple[Term, Term]]:
    """The probability of each row. Nothing, unless all the variables are step functions."""
    cuts = {u: {Fraction(0), Fraction(1)} for f in variables.values() for u in f.parameters}
    for _, body in variables.values():
        if body.op != "Piecewise" or body.args[-1] is not TRUE or any(value.free for value in body.args[::2]):
            return []
        for test in (part for case in body.args[1::2] for part in conjuncts(case)):
            if (
                test.op != "<"
                or test.args[0].op != "variable"
                or test.args[0].name not in cuts
                or not 0 < test.args[1].number < 1
            ):
                return []
            cuts[test.args[0].name].add(test.args[1].number)
    if not variables or prod(map(len, cuts.values())) > _MOST_ROWS:
        return []
    masses: dict[Term, Fraction] = defaultdict(Fraction)
    for cell in product(*(pairwise(sorted(points)) for points in cuts.values())):
        point = {u: exact(low) for u, (low, _) in zip(cuts, cell, strict=True)}
        chosen = (next(value for value, case in branches(f.body) if truth(case, point)) for f in variables.values())
        row = (make("==", variable(name.removesuffix(DRAWN)), v) for name, v in zip(variables, chosen, strict=True))
        masses[all_of(*row)] += prod(high - low for low, high in cell)
    return [(make("statistic", row, name="P"), lift(mass)) for row, mass in masses.items()]
