"""Limits."""

from .axiom import Axiom

AXIOMS = {
    "limit-congruence": Axiom(
        given=[
            "Limit(Piecewise((1, Q(x)), (0, True)), x, at) == 1",
            "forall(x, Q(x), f(x) == g(x))",
            "Limit(g(x), x, at) == far",
        ],
        then="Limit(f(x), x, at) == far",
    ),
    "limit-where-defined": Axiom(
        given=["forall(x, defined(g(x)), f(x) == g(x))", "Limit(g(x), x, at) == v"],
        then="Limit(f(x), x, at) == v",
    ),
    "limit-sum": Axiom(
        given=["Limit(f(x), x, at) == u", "Limit(g(x), x, at) == v"],
        then="Limit(f(x) + g(x), x, at) == u + v",
    ),
    "limit-product": Axiom(
        given=["Limit(f(x), x, at) == u", "Limit(g(x), x, at) == v"],
        then="Limit(f(x)*g(x), x, at) == u*v",
    ),
    "limit-continuous": Axiom(
        given=["Limit(g(x), x, at) == u", "defined(Derivative(f(x), x = u))"],
        then="Limit(f(g(x)), x, at) == f(u)",
    ),
    "limit-composition": Axiom(
        given=["Limit(g(x), x, at) == oo", "Limit(f(x), x, oo) == far"],
        then="Limit(f(g(x)), x, at) == far",
    ),
    "limit-oscillates": Axiom(
        given=[
            "Limit(g(x), x, oo) == at",
            "Limit(F(x), x, oo) == at",
            "forall(x, integer(x) and x > n, (g(x) > at or at == oo) and (F(x) > at or at == oo))",
            "forall(x, integer(x) and x > n, f(g(x)) >= u and f(F(x)) <= v)",
            "u > v",
        ],
        then="not defined(Limit(f(x), x, at) == 0)",
    ),
}
