"""A claim about variables with any joint law, as claims about the numbers in a small table, and the way back."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, product
from typing import NamedTuple

from ...syntax.binders import AVERAGES
from ...syntax.draws import Weight, expectation, general_variables, is_general, new_variable
from ...syntax.names import DRAWN
from ...syntax.substitution import Lambda, body_at, substitute
from ...syntax.terms import ONE, Term, add, all_of, lift, make, mul, variable
from ..points import estimate
from .witnesses import Witness

# The first two tables hold whole numbers, and a count leaves the weights open.
_WEIGHTS: tuple[tuple[int, ...] | int, ...] = (
    (1, 1),
    (1, 1, 1),
    (1, 1),
    (1, 3),
    (1, 1, 1),
    (1, 1, 1, 1),
    (1, 9),
    (1, 8, 1),
    2,
    3,
    (1,),
)
_MOST_CELLS = 12
Cell = dict[str, int]  # a row for each source of chance


class JointTable(NamedTuple):
    variables: dict[str, tuple[str, ...]]
    masses: dict[str, list[Term]]  # of each source's rows

    def _cells(self, sources: tuple[str, ...]) -> list[Cell]:
        return [
            dict(zip(sources, rows, strict=True)) for rows in product(*(range(len(self.masses[s])) for s in sources))
        ]

    def _entry(self, name: str, cell: Cell) -> Term:
        return variable(f"{name.removesuffix(DRAWN)}#{[cell[source] for source in self.variables[name]]}")

    def _at(self, term: Term, seed: Term, cell: Cell) -> Term:
        if is_general(term) and term.args[0].args[0] is seed:
            return self._entry(term.name, cell)
        return term.with_args(self._at(arg, seed, cell) for arg in term.args) if seed.name in term.free else term

    def written_out(self, term: Term) -> Term:
        if term.ops.isdisjoint(AVERAGES):
            return term
        if term.op not in AVERAGES:
            return term.with_args(map(self.written_out, term.args))
        body = body_at(term, seed := new_variable("w", term))
        if term.op == "Regression":
            return self.written_out(Weight(ONE, body.args[1]).mean(body.args[0], seed))
        sources = tuple(dict.fromkeys(s for used in general_variables(body).values() for s in used))
        weighed = (
            mul(
                *(self.masses[s][row] for s, row in cell.items()),
                expectation(self.written_out(self._at(body, seed, cell)), seed),
            )
            for cell in self._cells(sources)
        )
        return add(*weighed)

    @property
    def conditions(self) -> list[Term]:
        return [make(">", mass, 0) for masses in self.masses.values() for mass in masses if mass.free]

    def witness(self, numbers: Witness) -> Witness:
        """Each variable is a step function of its uniform draws."""
        values = {name: value for name, value in numbers.items() if isinstance(value, Term)}
        cuts = {
            source: list(accumulate(estimate(substitute(mass, values), {}) or Fraction(0) for mass in masses))
            for source, masses in self.masses.items()
        }
        found: dict[str, Term | Lambda] = {name: value for name, value in numbers.items() if "#" not in name}
        for name, sources in self.variables.items():
            uniforms, rows = {source: variable(f"u_{source.partition(DRAWN)[0]}") for source in sources}, list[Term]()
            for cell in self._cells(sources):
                below = (make("<", uniforms[s], cuts[s][row]) for s, row in cell.items() if cuts[s][row] < 1)
                rows += [values.get(self._entry(name, cell).name, ONE), all_of(*below)]
            found[name] = Lambda(tuple(u.name for u in uniforms.values()), make("Piecewise", *rows))
        return found


def _masses(source: str, weights: tuple[int, ...] | int) -> list[Term]:
    if isinstance(weights, tuple):
        return [lift(Fraction(weight, sum(weights))) for weight in weights]
    masses = [variable(f"{source.partition(DRAWN)[0]}#{row}") for row in range(weights - 1)]
    return [*masses, 1 - add(*masses)]


def joint_tables(claim: Term, given: list[Term]) -> Iterator[tuple[JointTable, Term, list[Term]]]:
    """Each table, with the claim and the hypotheses there. On a table every moment is finite."""
    variables = general_variables(claim, *given)
    sources = list(dict.fromkeys(source for used in variables.values() for source in used))
    kept = [h for h in given if not (h.op == "forall" and h.args[0].op == "when" and h.args[0].args[1].op == "defined")]
    for position, weights in enumerate(_WEIGHTS):
        table = JointTable(variables, {source: _masses(source, weights) for source in sources})
        if len(table._cells(tuple(sources))) <= max(_MOST_CELLS, 2 ** len(sources)):
            small = [table.written_out(claim), *table.conditions, *map(table.written_out, kept)]
            entries = sorted(name for name in all_of(*small).free if "#" in name and position < 2)
            yield table, small[0], [*small[1:], *(make("integer", variable(name)) for name in entries)]
