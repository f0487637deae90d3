"""Derivatives of finite sums and products, and the rules that carry them through a formula."""

from .axiom import Axiom
from .totals import FINITE, INSIDE

_F, _G = "Derivative(f(x), x = a)", "Derivative(g(x), x = a)"
_SLOPES = f"forall(x, {INSIDE['Sum']}, Derivative(h(x, t), t = a) == f(x))"

AXIOMS = {
    "derivative-of-sum": Axiom(
        given=[*FINITE, _SLOPES],
        then="Derivative(Sum(h(x, t), (x, lo, hi)), t = a) == Sum(f(x), (x, lo, hi))",
    ),
    "derivative-of-product": Axiom(
        given=[*FINITE, _SLOPES, f"forall(x, {INSIDE['Sum']}, h(x, a) != 0)"],
        then="Derivative(Product(h(x, t), (x, lo, hi)), t = a)"
        " == Product(h(x, a), (x, lo, hi))*Sum(f(x)/h(x, a), (x, lo, hi))",
    ),
    "derivative-add": Axiom(given=[f"{_F} == u", f"{_G} == v"], then="Derivative(f(x) + g(x), x = a) == u + v"),
    "derivative-multiply": Axiom(
        given=[f"{_F} == u", f"{_G} == v"],
        then="Derivative(f(x)*g(x), x = a) == u*g(a) + f(a)*v",
    ),
    "derivative-chain": Axiom(
        given=[f"{_G} == u", "Derivative(f(x), x = g(a)) == v"],
        then="Derivative(f(g(x)), x = a) == v*u",
    ),
    "derivative-where-defined": Axiom(
        given=["forall(x, defined(g(x)), f(x) == g(x))", f"{_G} == v"],
        then=f"{_F} == v",
    ),
}
