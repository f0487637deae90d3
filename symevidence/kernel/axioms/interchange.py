"""Changing the order of two limiting operations."""

from .axiom import Axiom
from .totals import INSIDE


def _tonelli(op: str, *more: str) -> Axiom:
    inside = INSIDE[op]
    return Axiom(
        given=[
            "lo <= hi",
            "p < q",
            f"forall(x, {inside}, forall(t, p < t < q, h(x, t) >= 0))",
            *more,
            f"forall(x, {inside}, Integral(h(x, t), (t, p, q)) == f(x))",
            f"forall(t, p < t < q, {op}(h(x, t), (x, lo, hi)) == g(t))",
            "Integral(g(t), (t, p, q)) == v",
        ],
        then=f"{op}(f(x), (x, lo, hi)) == v",
    )


AXIOMS = {
    # Continuity in t makes h measurable in the plane, which an unknown function need not be.
    "tonelli": _tonelli("Integral", "forall(x, lo < x < hi, forall(t, p < t < q, defined(Derivative(h(x, t), t))))"),
    "tonelli-for-sums": _tonelli("Sum"),
    "monotone-convergence": Axiom(
        given=[
            "integer(a)",
            "p < q",
            "forall(x, integer(x) and a <= x, forall(t, p < t < q, h(x, t) >= 0))",
            "forall(x, integer(x) and a <= x, Integral(h(x, t), (t, p, q)) == f(x))",
            "forall(t, p < t < q, Sum(h(x, t), (x, a, oo)) == g(t))",
            "Sum(f(x), (x, a, oo)) == v",
        ],
        then="Integral(g(t), (t, p, q)) == v",
    ),
    # G holds the signs, so that the series of f bounds the integrals of the absolute values.
    "dominated-series": Axiom(
        given=[
            "integer(lo)",
            "p < q",
            f"forall(x, {INSIDE['Sum']}, Abs(G(x)) <= 1 and forall(t, p < t < q, h(x, t) >= 0))",
            f"forall(x, {INSIDE['Sum']}, Integral(h(x, t), (t, p, q)) == f(x))",
            "defined(Sum(f(x), (x, lo, hi)))",
            "forall(t, p < t < q, Sum(G(x)*h(x, t), (x, lo, hi)) == g(t))",
            "lo <= hi",
        ],
        then="Integral(g(t), (t, p, q)) == Sum(G(x)*f(x), (x, lo, hi))",
    ),
    "derivative-under-integral": Axiom(
        given=[
            "lo < hi",
            "p < a < q",
            "forall(t, p < t < q, Integral(h(x, t), (x, lo, hi)) == F(t))",
            "forall(x, lo < x < hi, forall(t, p < t < q, Abs(Derivative(h(x, t), t)) <= g(x)))",
            "defined(Integral(g(x), (x, lo, hi)))",
            "forall(x, lo < x < hi, Derivative(h(x, t), t = a) == f(x))",
        ],
        then="Integral(f(x), (x, lo, hi)) == Derivative(F(t), t = a)",
    ),
}
