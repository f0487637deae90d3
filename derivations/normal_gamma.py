"""The normal-gamma model.

Notation: n normal observations have mean xbar and sum of squared deviations ss. Given the precision t, the
mean mu has a normal prior with mean mu0 and variance tau0**2/t; t has a gamma prior with shape alpha0 and
rate beta0. n need not be an integer.

Main statements: `likelihood`, `prior`, `marginal`, `posterior`, `rb`, `bf`.
"""

from symevidence import Derivation, Step, result

SUMMARIES = ("integer(n)", "xbar == Sum(x[i], (i, 1, n))/n", "ss == Sum((x[i] - xbar)**2, (i, 1, n))")
SAMPLE = {"x": "i -> i**2/4", "n": "3", "xbar": "7/6", "ss": "49/24"}
DENSITIES = "Product(sqrt(t/(2*pi))*exp(-t*(x[i] - mu)**2/2), (i, 1, n))"


def define_prior(d: Derivation) -> None:
    d.given("tau0 > 0", "alpha0 > 0", "beta0 > 0")
    d.latex(xbar=r"\bar{x}", ss="s^2")
    d.let("precision(t)", "beta0**alpha0*t**(alpha0 - 1)*exp(-beta0*t)/gamma(alpha0)", latex=r"\pi")
    d.let("conditional(mu, t)", "sqrt(t/(2*pi*tau0**2))*exp(-t*(mu - mu0)**2/(2*tau0**2))", latex=r"\pi(#1 \mid #2)")
    d.let("B0", "beta0 + (mu - mu0)**2/(2*tau0**2)")
    d.let("prior", "Integral(conditional(mu, t)*precision(t), (t, 0, oo))", latex=r"\pi_M(\mu)")


def define_likelihood(d: Derivation) -> None:
    d.let("Q", "(ss + n*(xbar - mu)**2)/2")
    d.let("likelihood(mu, t)", "(t/(2*pi))**(n/2)*exp(-t*Q)", latex="L")


def define_model(d: Derivation) -> None:
    d.given("n > 0", "ss >= 0")
    define_prior(d)
    define_likelihood(d)
    d.let("joint(mu, t)", "likelihood(mu, t)*conditional(mu, t)*precision(t)", latex="f")
    d.let("marginal", "Integral(Integral(joint(mu, t), (mu, -oo, oo)), (t, 0, oo))", latex="m(x)")
    d.let("posterior", "Integral(joint(mu, t), (t, 0, oo))/marginal", latex=r"\pi_M(\mu \mid x)")
    d.let("k", "1 + n*tau0**2")
    d.let("a", "alpha0 + n/2")
    d.let("b", "beta0 + ss/2 + n*(xbar - mu0)**2/(2*k)")
    d.let("mux", "mu0 + n*tau0**2*(xbar - mu0)/k", latex=r"\mu_x")


def define_student(d: Derivation) -> None:
    density = "gamma((nu + 1)/2)/(gamma(nu/2)*sqrt(nu*pi*v))*(1 + (z - m)**2/(nu*v))**(-(nu + 1)/2)"
    d.let("student(z, nu, m, v)", density, latex=r"t_{#2}(#1; #3, #4)")


def complete_the_square(d: Derivation) -> Step:
    return d.have("B0 + Q == b + k*(mu - mux)**2/(2*tau0**2)", "complete the square in the mean")


@result("normal-gamma.likelihood", source="Evans, the location-scale normal example")
def likelihood(d: Derivation) -> Step:
    """The density of `n` normal observations depends on them only through `xbar` and `ss`."""
    d.given("n > 0", "t > 0", *SUMMARIES)
    d.latex(xbar=r"\bar{x}", ss="s^2")
    d.example(**SAMPLE)
    define_likelihood(d)
    squares = d.have("Sum((x[i] - mu)**2, (i, 1, n)) == 2*Q", "the deviations from `xbar` add up to 0")
    return (
        d.calc(DENSITIES)
        .eq("(t/(2*pi))**(n/2)*exp(-t*Sum((x[i] - mu)**2, (i, 1, n))/2)", "collect the factors", using=[])
        .eq("likelihood(mu, t)", "put in the sum of squares", using=[squares])
    )


def start_from_the_data(d: Derivation) -> None:
    with d.fix("mu, t", "t > 0", *SUMMARIES):
        d.example(**SAMPLE)
        d.use(likelihood, "the likelihood is the density of the observations")


@result("normal-gamma.prior", source="Evans, the location-scale normal example")
def prior(d: Derivation) -> Step:
    """The mean has a Student prior, with twice the shape as its degrees of freedom."""
    define_prior(d)
    define_student(d)
    density = (
        d.calc("prior")
        .eq(
            "beta0**alpha0/(gamma(alpha0)*sqrt(2*pi)*tau0)*Integral(t**(alpha0 - 1/2)*exp(-B0*t), (t, 0, oo))",
            "collect the precision",
        )
        .integrate("a gamma kernel")
    )
    family = d.have("prior == student(mu, 2*alpha0, mu0, tau0**2*beta0/alpha0)", "compare with the Student density")
    return d.conclude(density, family, formula=density)


@result("normal-gamma.prior-law", source="Evans, the location-scale normal example")
def prior_law(d: Derivation) -> Step:
    """A normal mean with a gamma precision has Student's law."""
    d.given("t ~ Gamma(shape=alpha0, rate=beta0)", "mu ~ Normal(mean=mu0, variance=tau0**2/t)", "tau0 > 0")
    return d.law("mu", "integrate the precision out")


@result("normal-gamma.summaries", source="Evans, the location-scale normal example")
def summaries(d: Derivation) -> Step:
    """The sampling laws of the mean and the sum of squares."""
    d.given("X[i] ~ Normal(mean=mu, precision=t)", "integer(n)", "n >= 2")
    d.let("Xbar", "Sum(X[j], (j, 1, n))/n")
    d.let("SS", "Sum((X[i] - Xbar)**2, (i, 1, n))", latex="S^2")
    mean = d.law("Xbar", "multiply the moment generating functions")
    squares = d.have("t*SS ~ ChiSquared(df=n - 1)", "the joint moment generating function factorises")
    return d.conclude(mean, squares)


@result("normal-gamma.marginal", source="Evans, the location-scale normal example")
def marginal(d: Derivation) -> Step:
    """The marginal density of the data."""
    define_model(d)
    start_from_the_data(d)
    d.let("C", "beta0**alpha0/((2*pi)**((n + 1)/2)*tau0*gamma(alpha0))")
    with d.fix("mu, t", "t > 0"):
        d.calc("joint(mu, t)").eq("C*t**(a - 1/2)*exp(-t*(B0 + Q))", "collect the precision").eq(
            "C*t**(a - 1/2)*exp(-b*t)*exp(-k*t*(mu - mux)**2/(2*tau0**2))", "complete the square in the mean"
        )
    return (
        d.calc("marginal")
        .integrate("a Gaussian kernel in the mean", over="mu")
        .integrate("a gamma kernel in the precision")
    )


@result("normal-gamma.posterior", source="Evans, the location-scale normal example")
def posterior(d: Derivation) -> Step:
    """The mean has a Student posterior."""
    define_model(d)
    define_student(d)
    d.use(marginal)
    d.calc("Integral(joint(mu, t), (t, 0, oo))").integrate("a gamma kernel in the precision")
    density = d.calc("posterior").evaluate("divide by the marginal density")
    complete_the_square(d)
    family = d.have("posterior == student(mu, 2*a, mux, tau0**2*b/(k*a))", "compare with the Student density")
    return d.conclude(density, family, formula=density)


@result("normal-gamma.rb", source="Evans, the location-scale normal example")
def rb(d: Derivation) -> Step:
    """The relative belief ratio of the mean, as a ratio of densities and as a ratio of marginals."""
    define_model(d)
    start_from_the_data(d)
    d.let("rb", "posterior/prior", latex=r"\mathrm{RB}(\mu \mid x)")
    d.let(
        "restricted",
        "Integral(likelihood(mu, t)*conditional(mu, t)*precision(t)/prior, (t, 0, oo))",
        latex=r"m(x \mid \mu)",
    )
    d.use(prior)
    d.use(marginal)
    d.use(posterior)
    ratio = d.calc("rb").evaluate("divide the two densities")
    d.calc("restricted").integrate("average the likelihood over the precision, given the mean")
    return d.conclude(ratio, d.have("rb == restricted/marginal", "compare"), formula=ratio)


@result("normal-gamma.bf", source="Evans, the location-scale normal example")
def bf(d: Derivation) -> Step:
    """The Bayes factor for a value of the mean under the sharp prior.

    Under the hypothesis the precision keeps its marginal prior.
    """
    define_model(d)
    d.let("null", "Integral(likelihood(mu, t)*precision(t), (t, 0, oo))", latex=r"m(x \mid H_0)")
    d.let("bf", "null/marginal", latex=r"\mathrm{BF}(\mu \mid x)")
    d.use(marginal)
    d.calc("null").integrate("a gamma kernel in the precision")
    return d.calc("bf").evaluate("divide by the marginal density")
