"""The integrals and series that define a function. All others are lemmas."""

from .axiom import Axiom

AXIOMS = {
    "gamma-integral": Axiom(given=["a > 0"], then="Integral(x**(a - 1)*exp(-x), (x, 0, oo)) == gamma(a)"),
    "exp-series": Axiom(then="Sum(z**x/factorial(x), (x, 0, oo)) == exp(z)"),
    "log-series": Axiom(given=["-1 <= z < 1"], then="Sum(z**x/x, (x, 1, oo)) == -log(1 - z)"),
    "trigamma-series": Axiom(given=["a > 0"], then="Sum(1/(x + a)**2, (x, 0, oo)) == trigamma(a)"),
    "digamma-series": Axiom(
        given=["a > 0", "b > 0"], then="Sum(1/(x + a) - 1/(x + b), (x, 0, oo)) == digamma(b) - digamma(a)"
    ),
    "binomial-absorption": Axiom(given=["integer(k)"], then="(k + 1)*binomial(n, k + 1) == (n - k)*binomial(n, k)"),
}
