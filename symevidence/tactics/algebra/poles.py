"""Partial fractions. Linear factors are done here, by Taylor's formula at each pole; SymPy does the others."""

from math import factorial

from ...kernel.algebra import as_term
from ...kernel.calculus import derivative
from ...syntax.substitution import substitute
from ...syntax.terms import ZERO, Term, add, make
from ..scope import Scope
from . import asking
from .shapes import linear_parts, polynomial_of


def partial_fractions(scope: Scope, f: Term, x: Term) -> list[Term]:
    """It asks for a case split where two poles may coincide."""
    below = {base: -int(n) for base, n in scope.form(f).powers if n < 0 and x.name in base.free}
    lines = {base: line for base in below if (line := polynomial_of(scope, scope.form(base), x, 1))}
    if len(lines) < len(below):
        return asking.partial_fractions(scope, f, x)
    parts = []
    for base, (start, step) in lines.items():
        at, rest = {x.name: -start / step}, scope.normal(f * base ** below[base])
        for other in (other for other in lines if other is not base):
            scope.decided(make("!=", scope.normal(substitute(other, at)), 0))
        for order in range(below[base]):
            if (weight := scope.normal(substitute(rest, at) / (factorial(order) * step**order))) is not ZERO:
                parts.append(weight * base ** (order - below[base]))
            rest = scope.normal(derivative(rest, x.name))
    whole = linear_parts(scope, scope.form(f - add(*parts)), x)
    return [*(as_term(c) * as_term(shape) for shape, c in whole.items()), *parts]
