"""Laws on the integers."""

from functools import partial

from .record import Law

_Counts = partial(Law, is_discrete=True, has_all_moments=True)
_TRIALS = "integer(n) and n >= 0"

RECORDS = (
    _Counts("Bernoulli(p)", "p**x*(1 - p)**(1 - x)", "0", "1", "0 <= p <= 1", summed="Binomial(n=1, p=p)"),
    _Counts(
        "Binomial(n, p)", "binomial(n, x)*p**x*(1 - p)**(n - x)", "0", "n", f"{_TRIALS} and 0 <= p <= 1", additive=["n"]
    ),
    _Counts(
        "BetaBinomial(n, a, b)",
        "binomial(n, x)*beta(a + x, b + n - x)/beta(a, b)",
        "0",
        "n",
        f"{_TRIALS} and a > 0 and b > 0",
    ),
    _Counts(
        "Poisson(rate)",
        "rate**x*exp(-rate)/factorial(x)",
        "0",
        "oo",
        "rate >= 0",
        usually="rate > 0",
        additive=["rate"],
    ),
    _Counts("Geometric(p)", "p*(1 - p)**x", "0", "oo", "0 < p <= 1", summed="NegativeBinomial(size=1, p=p)"),
    _Counts(
        "NegativeBinomial(size, p)",
        "gamma(size + x)/(gamma(size)*factorial(x))*p**size*(1 - p)**x",
        "0",
        "oo",
        "size > 0 and 0 < p <= 1",
        additive=["size"],
    ),
    _Counts(
        "DiscreteUniform(lower, upper)",
        "1/(upper - lower + 1)",
        "lower",
        "upper",
        "integer(lower) and integer(upper) and lower <= upper",
    ),
)
