"""Results from outside the catalogue, written as a user would write them."""

from symevidence import result


@result("calibration.bound", source="Sellke, Bayarri and Berger (2001)")
def bound(d):
    """A lower bound on the Bayes factor of a $p$-value.

    Under the alternative the p-value has the density `xi*p**(xi - 1)`.
    """
    d.given("0 < p < exp(-1)", "0 < xi <= 1")
    d.let("B", "1/(xi*p**(xi - 1))")
    return d.have("B >= -exp(1)*p*log(p)")


@result("calibration.best")
def best(d):
    """The alternative that the data favour most."""
    d.given("0 < p < exp(-1)")
    d.let("f(xi)", "xi*p**(xi - 1)")
    return d.maximise("f(xi)", "xi", where="xi > 0")


@result("two-sample.bf", evidence=True)
def two_samples(d):
    """The Bayes factor for a common rate, against separate rates."""
    d.given("integer(m)", "m >= 1", "integer(n)", "n >= 1", "a > 0", "b > 0")
    d.given("forall(i, integer(i) and 1 <= i <= m, integer(x[i]) and x[i] >= 0)")
    d.given("forall(j, integer(j) and 1 <= j <= n, integer(y[j]) and y[j] >= 0)")
    d.let("S", "Sum(x[i], (i, 1, m))")
    d.let("T", "Sum(y[j], (j, 1, n))")
    d.let("prior(t)", "b**a*t**(a - 1)*exp(-b*t)/gamma(a)", latex=r"\pi")
    d.let("f(t)", "Product(t**x[i]*exp(-t)/factorial(x[i]), (i, 1, m))")
    d.let("g(t)", "Product(t**y[j]*exp(-t)/factorial(y[j]), (j, 1, n))")
    d.let("m0", "Integral(f(t)*g(t)*prior(t), (t, 0, oo))")
    d.let("m1", "Integral(f(t)*prior(t), (t, 0, oo))*Integral(g(t)*prior(t), (t, 0, oo))")
    d.let("B01", "m0/m1")
    return d.calc("B01").evaluate()
