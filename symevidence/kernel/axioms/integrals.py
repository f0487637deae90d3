"""Integrals. One is a Henstock-Kurzweil integral, which covers the Lebesgue and the improper Riemann integral."""

from .axiom import Axiom

AXIOMS = {
    "integral-congruence": Axiom(
        given=["lo <= hi", "forall(x, lo < x < hi, f(x) == g(x))", "Integral(g(x), (x, lo, hi)) == v"],
        then="Integral(f(x), (x, lo, hi)) == v",
    ),
    "integral-empty": Axiom(
        given=["lo == hi"],
        then="Integral(f(x), (x, lo, hi)) == 0",
    ),
    "integral-reverse": Axiom(
        given=["Integral(f(x), (x, hi, lo)) == v"],
        then="Integral(f(x), (x, lo, hi)) == -v",
    ),
    "integral-split": Axiom(
        given=["Integral(f(x), (x, lo, c)) == u", "Integral(f(x), (x, c, hi)) == v"],
        then="Integral(f(x), (x, lo, hi)) == u + v",
    ),
    "integral-part": Axiom(
        given=["lo <= p", "p <= q", "q <= hi", "defined(Integral(f(x), (x, lo, hi)))"],
        then="defined(Integral(f(x), (x, p, q)))",
    ),
    "integral-positive": Axiom(
        given=["lo < hi", "forall(x, lo < x < hi, f(x) > 0)", "defined(Integral(f(x), (x, lo, hi)))"],
        then="Integral(f(x), (x, lo, hi)) > 0",
    ),
    "antiderivative": Axiom(
        given=["forall(x, a <= x <= b or b <= x <= a, Derivative(F(x), x) == f(x))"],
        then="Integral(f(x), (x, a, b)) == F(b) - F(a)",
    ),
    "improper-antiderivative": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, Derivative(F(x), x) == f(x))",
            "Limit(F(x), x, lo) == u",
            "Limit(F(-x), x, -hi) == v",
        ],
        then="Integral(f(x), (x, lo, hi)) == v - u",
    ),
    "substitution": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, Derivative(g(x), x) == F(x) and F(x) != 0)",
            "Limit(g(x), x, lo) == p",
            "Limit(g(-x), x, -hi) == q",
            "Integral(f(g(x))*F(x), (x, lo, hi)) == v",
        ],
        then="Integral(f(x), (x, p, q)) == v",
    ),
    "integral-converges": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, defined(Derivative(f(x)/g(x), x)) and g(x) > 0)",
            "Integral(g(x), (x, lo, hi)) == c",
            "Limit(f(x)/g(x), x, lo) == u",
            "Limit(f(-x)/g(-x), x, -hi) == v",
        ],
        then="defined(Integral(f(x), (x, lo, hi)))",
    ),
    "integral-dominated": Axiom(
        given=[
            "lo < hi",
            "forall(x, lo < x < hi, defined(Derivative(f(x), x)) and Abs(f(x)) <= g(x))",
            "Integral(g(x), (x, lo, hi)) == v",
        ],
        then="Abs(Integral(f(x), (x, lo, hi))) <= v",
    ),
    "integral-diverges-after": Axiom(
        given=["lo <= at", "at < hi", "Limit(Abs(F(x)), x, at) == oo", "Limit(f(x)/Derivative(F(x), x), x, at) != 0"],
        then="not defined(Integral(f(x), (x, lo, hi)))",
    ),
    "integral-diverges-before": Axiom(
        given=[
            "lo < at",
            "at <= hi",
            "Limit(Abs(F(x)), x, -at) == oo",
            "Limit(f(-x)/Derivative(F(x), x), x, -at) != 0",
        ],
        then="not defined(Integral(f(x), (x, lo, hi)))",
    ),
    "integral-oscillates": Axiom(
        given=[
            "lo <= a",
            "forall(y, y > a, Integral(f(x), (x, a, y)) == F(y))",
            "not defined(Limit(F(x), x, oo) == 0)",
        ],
        then="not defined(Integral(f(x), (x, lo, oo)))",
    ),
    "integral-needs-values": Axiom(
        given=["lo <= a", "a < b", "b <= hi", "forall(x, a < x < b, not defined(f(x)))"],
        then="not defined(Integral(f(x), (x, lo, hi)))",
    ),
}
