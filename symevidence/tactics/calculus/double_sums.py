"""Changing the order of a finite double sum, over a rectangle or a triangle."""

from ...kernel.algebra import as_term, atom
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, body_at
from ...syntax.terms import make
from ..algebra.shapes import depends
from .totals import Total


def swapped(total: Total) -> Theorem | None:
    """The value of the sum in the other order, if its body is a multiple of one inner sum."""
    scope, inside, x = total.scope, total.inside, total.x
    inner = [base for base, n in total.form.powers if base.op == "Sum" and n == 1 and x.name in base.free]
    if total.kind != "sum" or len(inner) != 1:
        return None
    t, (p, q) = scope.fresh("j", total.binder, x), inner[0].args[1:]
    term = as_term(inside.algebra.quotient(total.form, atom(inner[0]))) * body_at(inner[0], t)
    h = Lambda((x.name, t.name), term)
    if x.name not in p.free | q.free:
        equation = scope.apply("sum-swap", h=h, lo=total.lo, hi=total.hi, p=p, q=q)
    else:
        offset = inside.form(q - x)
        if depends(offset, x) or x.name in p.free:
            return None  # the other triangle is what this one becomes
        equation = scope.apply("sum-swap-triangle", h=h, lo=total.lo, hi=total.hi, p=p, c=as_term(offset))
    body = total.body_of(equation)
    return total.apply(
        "sum-congruence", equation, total.throughout(make("==", total.written, body)), g=Lambda((x.name,), body)
    )
