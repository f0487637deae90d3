"""General theorems of analysis that a derivation may cite. Every result that rests on one shows it."""

from .axiom import Axiom

AXIOMS = {
    "Lebesgue differentiation": Axiom(
        given=[
            "r > 0",
            "defined(Integral(f(x), (x, a - r, a + r)))",
            "Limit(f(a + h), h, 0) == f(a)",
            "Limit(f(a - h), h, 0) == f(a)",
        ],
        then="Limit(Integral(f(x), (x, a - h, a + h))/(2*h), h, 0) == f(a)",
    ),
}
