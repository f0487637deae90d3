"""A sum or an integral of a rational function times another, one pole at a time."""

from ...kernel.algebra import UNITY, as_term
from ...kernel.theorem import Theorem
from ...syntax.terms import ONE
from ..algebra.poles import partial_fractions
from ..algebra.shapes import coefficients, depends
from .totals import Total


def by_fractions(total: Total, fewest_poles: int = 1) -> Theorem | None:
    inside, x = total.inside, total.x
    polynomials = [
        (base, n)
        for base, n in total.form.powers
        if base.op in ("add", "variable") and x.name in base.free and coefficients(inside, inside.form(base), x)
    ]
    rest = inside.algebra.quotient(total.form, rational := UNITY._replace(powers=tuple(polynomials)))
    if not depends(rest, x) or sum(n < 0 for _, n in polynomials) < fewest_poles:
        return None
    parts = partial_fractions(inside, as_term(rational), x)
    evaluate = total.scope.deeper().evaluate
    return total.combined((ONE, evaluate(total.over(as_term(rest) * part))) for part in parts) if parts[1:] else None
