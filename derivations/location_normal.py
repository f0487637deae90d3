"""The location-normal model.

Notation: the mean xbar of n observations is normal with mean mu and variance sigma**2/n, where sigma is known.
The prior of mu is normal with mean mu0 and standard deviation tau0.

Main statements: `rb`, `conflict`, `half_width`, `bias_against`, `bias_in_favour`.
"""

from symevidence import Derivation, Step, result

SOURCE = "Evans, Measuring Statistical Evidence, 2015"


def define_prior(d: Derivation) -> None:
    d.let("normal(z, m, v)", "exp(-(z - m)**2/(2*v))/sqrt(2*pi*v)", latex=r"N(#1; #2, #3)")
    d.let("prior(mu)", "normal(mu, mu0, tau0**2)", latex=r"\pi")


def define_constants(d: Derivation) -> None:
    d.given("integer(n)", "n >= 1", "sigma > 0", "tau0 > 0")
    d.latex(xbar=r"\bar{x}")


def define_variance(d: Derivation) -> None:
    d.let("V", "tau0**2 + sigma**2/n")


def define_model(d: Derivation) -> None:
    define_constants(d)
    define_prior(d)
    define_variance(d)
    d.let("likelihood(mu)", "normal(xbar, mu, sigma**2/n)", latex="L")
    d.let("marginal", "Integral(likelihood(mu)*prior(mu), (mu, -oo, oo))", latex=r"m(\bar{x})")
    d.let("posterior", "likelihood(mu)*prior(mu)/marginal", latex=r"\pi(\mu \mid \bar{x})")


@result("location-normal.prior", source=SOURCE)
def prior(d: Derivation) -> Step:
    """The prior density of the mean."""
    d.given("tau0 > 0")
    define_prior(d)
    density = d.calc("prior(mu)").evaluate("write out the normal density")
    mass = d.calc("Integral(prior(mu), (mu, -oo, oo))").integrate("a Gaussian kernel")
    return d.conclude(density, mass, formula=density)


@result("location-normal.marginal", source=SOURCE)
def marginal(d: Derivation) -> Step:
    """The sample mean has a normal prior predictive density, in which the two variances add."""
    define_model(d)
    density = d.calc("marginal").integrate("a Gaussian kernel in the mean")
    family = d.have("marginal == normal(xbar, mu0, V)", "compare with the normal density")
    return d.conclude(density, family, formula=density)


@result("location-normal.posterior", source=SOURCE)
def posterior(d: Derivation) -> Step:
    """The mean has a normal posterior."""
    define_model(d)
    d.use(marginal)
    density = d.calc("posterior").evaluate("divide by the marginal density")
    family = d.have(
        "posterior == normal(mu, mu0 + tau0**2*(xbar - mu0)/V, tau0**2*sigma**2/(n*V))",
        "compare with the normal density",
    )
    return d.conclude(density, family, formula=density)


@result("location-normal.rb", source=SOURCE)
def rb(d: Derivation) -> Step:
    """The relative belief ratio of the mean."""
    define_model(d)
    d.let("rb", "posterior/prior(mu)", latex=r"\mathrm{RB}(\mu \mid \bar{x})")
    d.use(marginal)
    return d.calc("rb").eq("likelihood(mu)/marginal", "the prior cancels").evaluate("divide by the marginal density")


@result("location-normal.bf", source=SOURCE)
def bf(d: Derivation) -> Step:
    """With no nuisance parameter, the Bayes factor under the sharp prior is the relative belief ratio."""
    define_model(d)
    d.let("bf", "likelihood(mu)/marginal", latex=r"\mathrm{BF}(\mu \mid \bar{x})")
    d.use(marginal)
    factor = d.calc("bf").evaluate("divide by the marginal density")
    return d.conclude(factor, d.have("bf == posterior/prior(mu)", "the prior cancels"), formula=factor)


def crosses(f: str, level: str, centre: str, half_width: str) -> str:
    """That `f(x)` is above the level inside the interval, and below it outside."""
    return " and ".join(
        f"iff({f}(x) {side} {level}, Abs(x - {centre}) {place} {half_width})"
        for side, place in ((">=", "<="), ("<=", ">="))
    )


@result("location-normal.level-set")
def level_set(d: Derivation) -> Step:
    """The probability that a function of a normal variable is above a level, or below it.

    The function exceeds the level on an interval, whose centre is at a distance `D` from the mean.
    """
    d.function("g(x)")
    d.given("Xbar ~ Normal(mean=m, sd=s)", "h >= 0", "D == Abs(m - c)", f"forall(x, {crosses('g', 'y', 'c', 'h')})")
    d.example(g="x -> 2 - x**2", y=1, c=0, h=1, m="1/2", s=2, D="1/2")
    d.let("f(x)", "exp(-(x - m)**2/(2*s**2))/(s*sqrt(2*pi))")
    sides = []
    for side, place, region, value in (
        (">=", "<=", "the interval", "Phi((h - D)/s) - Phi(-(h + D)/s)"),
        ("<=", ">=", "the two tails", "Phi((D - h)/s) + Phi(-(h + D)/s)"),
    ):
        event, known = f"Indicator(g(x) {side} y)*f(x)", f"Indicator(Abs(x - c) {place} h)*f(x)"
        mass = (
            d.calc(f"Integral({known}, (x, -oo, oo))")
            .integrate(f"integrate over {region}")
            .eq(value, "the error function is odd", using=[])
        )
        d.apply(
            "integral-congruence", "the same event", f=f"x -> {event}", g=f"x -> {known}", lo="-oo", hi="oo", v=mass
        )
        sides.append(d.calc(f"P(g(Xbar) {side} y)").eq(mass, "the probability is that integral"))
    return d.conclude(*sides)


@result("location-normal.conflict", source=SOURCE)
def conflict(d: Derivation) -> Step:
    """The prior predictive probability of a sample mean that is no more probable than the one seen."""
    define_constants(d)
    define_variance(d)
    d.given("Xbar ~ Normal(mean=mu0, sd=sqrt(V))")
    d.let("m(x)", d.formula(marginal, xbar="x"))
    d.let("h", "Abs(xbar - mu0)")
    with d.fix("x") as density:
        d.have("pdf(Xbar, x) == m(x)", "this law has the marginal density")
    with d.fix("x"):
        d.have(crosses("m", "m(xbar)", "mu0", "h"), "the density falls away from the prior mean")
    d.use(level_set, g="x -> m(x)", y="m(xbar)", c="mu0", m="mu0", s="sqrt(V)", D=0)
    tails = d.calc("P(m(Xbar) <= m(xbar))").eq("2*Phi(-h/sqrt(V))", "the two tails are equal")
    return d.conclude(density, tails, formula=tails)


def define_ratio(d: Derivation) -> None:
    define_constants(d)
    define_variance(d)
    d.let("rb(x)", d.formula(rb, xbar="x"), latex=r"\mathrm{RB}(\mu \mid #1)")


@result("location-normal.centre", source=SOURCE)
def centre(d: Derivation) -> Step:
    """The sample mean that most favours `mu` is not `mu` itself, unless that is the prior mean."""
    define_ratio(d)
    return d.maximise("rb(x)", "x", "the exponent is a concave quadratic")


@result("location-normal.half-width", source=SOURCE)
def half_width(d: Derivation) -> Step:
    """The ratio is at least 1 exactly when the sample mean is within `h` of the centre `c`."""
    define_ratio(d)
    d.let("c", d.formula(centre))
    peak = (
        d.calc("2*log(rb(c))")
        .evaluate("put in the centre")
        .eq("log(1 + n*tau0**2/sigma**2) + (mu - mu0)**2/tau0**2", "collect the logarithms")
    )
    d.let("A", peak)
    d.let("W", "V*sigma**2/(n*tau0**2)")
    d.have("A > 0", "the logarithm is positive")
    with d.fix("x"):
        d.have("2*log(rb(x)) == A - (x - c)**2/W", "complete the square")
    square = d.solve("A - q/W == 0", "q", "where the logarithm vanishes")
    d.let("h", f"sqrt({square})")
    end = d.have("forall(r, r > 0, iff(rb(c + r) == 1, r == h))", "take the positive root")
    with d.fix("x") as sides:
        d.have(crosses("rb", "1", "c", "h"), "the ratio falls away from the centre")
    return d.conclude(sides, end, formula="h")


def define_interval(d: Derivation) -> None:
    define_ratio(d)
    d.let("c", d.formula(centre))
    d.let("h", d.formula(half_width))
    d.let("s", "sigma/sqrt(n)")


def sample_from(d: Derivation, truth: str) -> None:
    define_interval(d)
    d.given(f"Xbar ~ Normal(mean={truth}, sd=s)")
    d.let("D", d.tidy(f"Abs({truth} - c)"))
    d.use(half_width)
    d.use(level_set, g="x -> rb(x)", y=1, m=truth)


@result("location-normal.bias-against", source=SOURCE)
def bias_against(d: Derivation) -> Step:
    """The probability of finding no evidence in favour of `mu` when it is true."""
    sample_from(d, "mu")
    return d.have("P(rb(Xbar) <= 1) == Phi((D - h)/s) + Phi(-(h + D)/s)", "the mean falls in one of the two tails")


@result("location-normal.bias-in-favour", source=SOURCE)
def bias_in_favour(d: Derivation) -> Step:
    """The probability of finding no evidence against `mu` when the truth is `mu + delta`."""
    sample_from(d, "mu + delta")
    return d.have("P(rb(Xbar) >= 1) == Phi((h - D)/s) - Phi(-(h + D)/s)", "the mean falls in the interval")


@result("location-normal.worst-delta", source=SOURCE)
def worst_delta(d: Derivation) -> Step:
    """The bias in favour falls as the truth moves away from the centre, so it is greatest there."""
    define_interval(d)
    d.let("bias(delta)", d.formula(bias_in_favour), latex="B")
    d.let("F(t, r)", "Phi(r - t) - Phi(-r - t)")
    with d.fix("delta") as by_distance:
        d.have("bias(delta) == F(Abs(mu + delta - c)/s, h/s)", "only the distance from the centre matters")
    with d.fix("r, u, t", "r > 0", "0 <= u < t") as falls:
        d.have("F(t, r) < F(u, r)", "the density is larger at the nearer end", using=[])
    with d.fix("a, b", "Abs(mu + a - c) < Abs(mu + b - c)") as order:
        farther = falls.at(r="h/s", u="Abs(mu + a - c)/s", t="Abs(mu + b - c)/s")
        d.have("bias(b) < bias(a)", "compare the distances", using=[farther, *(by_distance.at(delta=x) for x in "ab")])
    best = d.maximise("bias(delta)", "delta", "the distance is 0 there", at=d.tidy("c - mu"), using=[order])
    return d.conclude(order, best, formula=best)
