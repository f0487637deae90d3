from symevidence import erratum, result


@result("stored.mean", source="a textbook")
def mean(d):
    """The mean of an exponential distribution."""
    d.given("r > 0")
    d.let("f(x)", "r*exp(-r*x)", latex="f")
    return d.calc("Integral(x*f(x), (x, 0, oo))").integrate("a gamma kernel")


@erratum("stored.slip", repairs=("stored.mean",))
def slip(d):
    """The mean is the rate."""
    d.given("r > 0")
    d.use(mean)
    return d.refute("Integral(x*r*exp(-r*x), (x, 0, oo)) == r", r=2)
