"""Points that z3 proposes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ...kernel import smt
from ...kernel.errors import Rejected
from ...syntax.terms import Term, add, all_of, lift, variable
from ..algebra import asking
from ..algebra.shapes import roots
from ..points import Point, estimate
from ..scope import Scope

Exact = dict[str, Term]


def _models(scope: Scope, statement: Term, names: Iterable[str], milliseconds: int) -> Iterator[dict[str, Any]]:
    import z3

    statements = [*scope.given, statement]
    context = Scope(scope.search).facts.context
    for exact_integers in (True, False) if any("integer" in s.ops for s in statements) else (False,):
        with suppress(Rejected):
            problem = context.problem(statements, normalise=False, exact_integers=exact_integers)
            solver = smt.solver(problem.source, milliseconds)
            if solver.check() == z3.sat:
                symbols = {name: z3.Real(problem.symbol_of(variable(name)) or "unused") for name in names}
                yield {name: solver.model().eval(symbol, True) for name, symbol in symbols.items()}


def _is_irrational(value: Any) -> bool:
    return hasattr(value, "poly")


def _near(value: Any) -> Fraction:
    return Fraction((value.approx(60) if _is_irrational(value) else value).as_fraction())


def from_z3(scope: Scope, statement: Term, names: Iterable[str], milliseconds: int = 500) -> Iterator[Point]:
    """A point at which z3's relaxation of the hypotheses and the statement holds."""
    for model in _models(scope, statement, names, milliseconds):
        with suppress(ValueError):  # too many digits to be of use
            yield {name: _near(value) for name, value in model.items()}


def in_radicals(scope: Scope, statement: Term, names: Iterable[str]) -> Iterator[Exact]:
    """Such a point exactly, where it is irrational, since no rounding of it meets an equation."""
    if not any(h.op == "==" for h in scope.given) or not smt.is_seen_exactly(all_of(*scope.given)):
        return
    for model in _models(scope, statement, names, 100):
        with suppress(ValueError, Rejected):
            if any(map(_is_irrational, model.values())):
                yield {name: _radical(Scope(scope.search), value) for name, value in model.items()}


def _radical(empty: Scope, value: Any) -> Term:
    if not _is_irrational(value):
        return lift(_near(value))
    x = variable("x")
    polynomial = add(*(lift(_near(c)) * x**degree for degree, c in enumerate(value.poly())))
    for solve in (roots, asking.solutions)[: 1 + (len(value.poly()) <= 5)]:
        for root in solve(empty, polynomial, x):
            if (found := estimate(root, {})) is not None and abs(found - _near(value)) < 1e-40:
                return root
    raise Rejected("it has no formula in real radicals")
