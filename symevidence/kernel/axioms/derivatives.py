"""Derivatives, and what their sign says."""

from .axiom import Axiom

AXIOMS = {
    "derivative-congruence": Axiom(
        given=[
            "Q(a)",
            "Limit(Piecewise((1, Q(a + x)), (0, True)), x, 0) == 1",
            "Limit(Piecewise((1, Q(a - x)), (0, True)), x, 0) == 1",
            "forall(x, Q(x), f(x) == g(x))",
            "Derivative(g(x), x = a) == v",
        ],
        then="Derivative(f(x), x = a) == v",
    ),
    "derivative-by-definition": Axiom(
        given=["Limit((f(a + h) - f(a))/h, h, 0) == v", "Limit((f(a) - f(a - h))/h, h, 0) == v"],
        then="Derivative(f(x), x = a) == v",
    ),
    "derivative-corner": Axiom(
        given=["Limit((f(a + h) - f(a))/h, h, 0) != Limit((f(a) - f(a - h))/h, h, 0)"],
        then="not defined(Derivative(f(x), x = a))",
    ),
    "derivative-infinite": Axiom(
        given=["Limit(Abs(f(a + c*h) - f(a))/h, h, 0) == oo"],
        then="not defined(Derivative(f(x), x = a))",
    ),
    "derivative-needs-value": Axiom(
        given=["not defined(f(a))"],
        then="not defined(Derivative(f(x), x = a))",
    ),
    "derivative-of-integral": Axiom(
        given=["lo < a < hi", "lo < c < hi", "forall(x, lo < x < hi, defined(Derivative(f(x), x)))"],
        then="Derivative(Integral(f(t), (t, c, x)), x = a) == f(a)",
    ),
    "intermediate-value": Axiom(
        given=["a < b", "forall(x, a <= x <= b, defined(Derivative(f(x), x)))", "f(a)*f(b) < 0"],
        then="not forall(x, a <= x <= b, f(x) != 0)",
    ),
    "nondecreasing": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, Derivative(f(x), x) >= 0)",
            "Limit(f(x), x, lo) == p",
            "Limit(f(-x), x, -hi) == q",
        ],
        then="p <= q",
    ),
    "increasing": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, Derivative(f(x), x) > 0)",
            "Limit(f(x), x, lo) == p",
            "Limit(f(-x), x, -hi) == q",
        ],
        then="p < q",
    ),
}
