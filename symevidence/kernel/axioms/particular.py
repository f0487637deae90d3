"""Particular integrals and series."""

from .axiom import Axiom

AXIOMS = {
    "gaussian-kernel": Axiom(
        given=["b > 0"],
        then="Integral(exp(-b*(x - m)**2), (x, -oo, oo)) == sqrt(pi/b)",
    ),
    "gamma-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(a - 1)*exp(-b*x), (x, 0, oo)) == gamma(a)/b**a",
    ),
    "gamma-log-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(a - 1)*exp(-b*x)*log(x), (x, 0, oo)) == gamma(a)*(digamma(a) - log(b))/b**a",
    ),
    "beta-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) == beta(a, b)",
    ),
    "beta-log-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(a - 1)*(1 - x)**(b - 1)*log(x), (x, 0, 1)) == beta(a, b)*(digamma(a) - digamma(a + b))",
    ),
    "beta-log-square-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(a - 1)*(1 - x)**(b - 1)*log(x/(1 - x))**2, (x, 0, 1))"
        " == beta(a, b)*(trigamma(a) + trigamma(b) + (digamma(a) - digamma(b))**2)",
    ),
    "student-kernel": Axiom(
        given=["a > 1/2", "b > 0"],
        then="Integral((1 + b*(x - m)**2)**-a, (x, -oo, oo)) == sqrt(pi/b)*gamma(a - 1/2)/gamma(a)",
    ),
    "levy-kernel": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(-3/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/b)*exp(-2*sqrt(a*b))",
    ),
    "levy-first-moment": Axiom(
        given=["a > 0", "b > 0"],
        then="Integral(x**(-1/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/a)*exp(-2*sqrt(a*b))",
    ),
    "gaussian-cosine": Axiom(
        given=["b > 0"],
        then="Integral(exp(-b*x**2)*cos(c*x), (x, -oo, oo)) == sqrt(pi/b)*exp(-c**2/(4*b))",
    ),
    "cauchy-cosine": Axiom(
        given=["b > 0"],
        then="Integral(cos(c*x)/(b**2 + x**2), (x, -oo, oo)) == pi*exp(-b*Abs(c))/b",
    ),
    "dirichlet-integral": Axiom(
        given=["c > 0"],
        then="Integral(sin(c*x)/x, (x, 0, oo)) == pi/2",
    ),
    "binomial-series": Axiom(
        given=["integer(j)", "j >= 0", "integer(n)", "n >= 0", "y + z != 0 or n >= j"],
        then="Sum(binomial(x, j)*binomial(n, x)*z**x*y**(n - x), (x, 0, n)) == binomial(n, j)*z**j*(y + z)**(n - j)",
    ),
    "poisson-series": Axiom(
        given=["integer(j)", "j >= 0"],
        then="Sum(binomial(x, j)*z**x/factorial(x), (x, 0, oo)) == z**j*exp(z)/factorial(j)",
    ),
    "negative-binomial-series": Axiom(
        given=["integer(j)", "j >= 0", "a > 0", "-1 < z < 1"],
        then="Sum(binomial(x, j)*gamma(a + x)*z**x/factorial(x), (x, 0, oo))"
        " == gamma(a + j)*z**j*(1 - z)**(-a - j)/factorial(j)",
    ),
    "beta-binomial-series": Axiom(
        given=["integer(j)", "j >= 0", "integer(n)", "n >= 0", "a > 0", "b > 0"],
        then="Sum(binomial(x, j)*binomial(n, x)*beta(a + x, b + n - x), (x, 0, n)) == binomial(n, j)*beta(a + j, b)",
    ),
    "vandermonde-series": Axiom(
        given=["integer(j)", "j >= 0", "integer(n)", "n >= 0"],
        then="Sum(binomial(x, j)*binomial(a, x)*binomial(b, n - x), (x, 0, n))"
        " == binomial(a, j)*binomial(a + b - j, n - j)",
    ),
    "logarithmic-series": Axiom(
        given=["-1 <= z < 1"],
        then="Sum(z**x/x, (x, 1, oo)) == -log(1 - z)",
    ),
    "inverse-squares": Axiom(
        given=["a > 0"],
        then="Sum(1/(x + a)**2, (x, 0, oo)) == trigamma(a)",
    ),
    "inverse-differences": Axiom(
        given=["a > 0", "b > 0"],
        then="Sum(1/(x + a) - 1/(x + b), (x, 0, oo)) == digamma(b) - digamma(a)",
    ),
    "inverse-fourth-powers": Axiom(
        then="Sum(1/x**4, (x, 1, oo)) == pi**4/90",
    ),
}
