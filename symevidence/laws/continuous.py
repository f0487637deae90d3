"""Laws with a density."""

from functools import partial

from .record import Law

_Light = partial(Law, has_all_moments=True)
_LINE, _POSITIVE = ("-oo", "oo"), ("0", "oo")
_SCALE_FOR_RATE = {"scale": ("rate", "1/scale")}

RECORDS = (
    _Light(
        "Normal(mean, variance)",
        "exp(-(x - mean)**2/(2*variance))/sqrt(2*pi*variance)",
        *_LINE,
        "variance > 0",
        in_place_of={"sd": ("variance", "sd**2"), "precision": ("variance", "1/precision")},
        additive=["mean", "variance"],
        latex=r"\mathcal{N}",
    ),
    _Light(
        "LogNormal(meanlog, sdlog)",
        "exp(-(log(x) - meanlog)**2/(2*sdlog**2))/(x*sdlog*sqrt(2*pi))",
        *_POSITIVE,
        "sdlog > 0",
        vanishes_at_ends=True,
    ),
    _Light(
        "Exponential(rate)",
        "rate*exp(-rate*x)",
        *_POSITIVE,
        "rate > 0",
        in_place_of=_SCALE_FOR_RATE,
        summed="Gamma(shape=1, rate=rate)",
    ),
    _Light(
        "Gamma(shape, rate)",
        "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)",
        *_POSITIVE,
        "shape > 0 and rate > 0",
        additive=["shape"],
        in_place_of=_SCALE_FOR_RATE,
    ),
    Law(
        "InverseGamma(shape, scale)",
        "scale**shape*x**(-shape - 1)*exp(-scale/x)/gamma(shape)",
        *_POSITIVE,
        "shape > 0 and scale > 0",
        vanishes_at_ends=True,
    ),
    _Light(
        "Weibull(shape, scale)",
        "shape/scale*(x/scale)**(shape - 1)*exp(-(x/scale)**shape)",
        *_POSITIVE,
        "shape > 0 and scale > 0",
    ),
    _Light(
        "ChiSquared(df)",
        "x**(df/2 - 1)*exp(-x/2)/(2**(df/2)*gamma(df/2))",
        *_POSITIVE,
        "df > 0",
        additive=["df"],
        latex=r"\chi^2",
    ),
    Law(
        "F(df1, df2)",
        "(df1/df2)**(df1/2)*x**(df1/2 - 1)*(1 + df1*x/df2)**(-(df1 + df2)/2)/beta(df1/2, df2/2)",
        *_POSITIVE,
        "df1 > 0 and df2 > 0",
    ),
    Law(
        "StudentT(df, location, scale)",
        "gamma((df + 1)/2)/(gamma(df/2)*sqrt(df*pi)*scale)*(1 + (x - location)**2/(df*scale**2))**(-(df + 1)/2)",
        *_LINE,
        "df > 0 and scale > 0",
        defaults={"location": "0", "scale": "1"},
        latex="t",
    ),
    Law("Cauchy(location, scale)", "1/(pi*scale*(1 + (x - location)**2/scale**2))", *_LINE, "scale > 0"),
    _Light("Laplace(location, scale)", "exp(-Abs(x - location)/scale)/(2*scale)", *_LINE, "scale > 0"),
    _Light(
        "Logistic(location, scale)",
        "exp(-(x - location)/scale)/(scale*(1 + exp(-(x - location)/scale))**2)",
        *_LINE,
        "scale > 0",
    ),
    _Light(
        "Gumbel(location, scale)",
        "exp(-(x - location)/scale - exp(-(x - location)/scale))/scale",
        *_LINE,
        "scale > 0",
    ),
    _Light("HalfNormal(scale)", "sqrt(2/pi)*exp(-x**2/(2*scale**2))/scale", *_POSITIVE, "scale > 0"),
    Law("HalfCauchy(scale)", "2/(pi*scale*(1 + x**2/scale**2))", *_POSITIVE, "scale > 0"),
    _Light("Rayleigh(scale)", "x*exp(-x**2/(2*scale**2))/scale**2", *_POSITIVE, "scale > 0"),
    _Light("Beta(a, b)", "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)", "0", "1", "a > 0 and b > 0"),
    _Light("Uniform(lower, upper)", "1/(upper - lower)", "lower", "upper", "lower < upper"),
    Law("Pareto(shape, minimum)", "shape*minimum**shape/x**(shape + 1)", "minimum", "oo", "shape > 0 and minimum > 0"),
    _Light(
        "InverseGaussian(mean, shape)",
        "sqrt(shape/(2*pi*x**3))*exp(-shape*(x - mean)**2/(2*mean**2*x))",
        *_POSITIVE,
        "mean > 0 and shape > 0",
        vanishes_at_ends=True,
    ),
)
