"""Points that z3 proposes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...kernel import smt
from ...kernel.errors import Rejected
from ...syntax.terms import (
    Term,
    variable,
)
from ..points import Point
from ..scope import Scope

Exact = dict[str, Term]


def from_z3(scope: Scope, statement: Term, names: Iterable[str], milliseconds: int = 500) -> Iterator[Point]:
    """A point at which z3's relaxation of the hypotheses and the statement holds."""
    import z3

    statements = [*scope.given, statement]
    context = Scope(scope.search).facts.context
    for exact_integers in (True, False) if any("integer" in s.ops for s in statements) else (False,):
        with suppress(Rejected):
            problem = context.problem(statements, normalise=False, exact_integers=exact_integers)
            solver = smt.solver(problem.source, milliseconds)
            if solver.check() == z3.sat:
                symbols = {name: z3.Real(problem.symbol_of(variable(name)) or "unused") for name in names}
                values = {name: solver.model().eval(symbol, True) for name, symbol in symbols.items()}
                with suppress(ValueError):  # too many digits to be of use
                    yield {
                        n: (v.approx(60) if z3.is_algebraic_value(v) else v).as_fraction() for n, v in values.items()
                    }
