"""Integrals with a sine or a cosine."""

from symevidence import Derivation, Step, lemma, result


@result("lemma.gaussian-equation")
def gaussian_equation(d: Derivation) -> Step:
    """The differential equation of a Gaussian curve has no other solution."""
    d.function("y(t)")
    d.given("b > 0", "forall(t, Derivative(y(t), t) == -t*y(t)/(2*b))")
    d.example(y="t -> 0", b=1, c=1)
    nothing = d.have("Integral(0, (t, 0, c)) == 0", using=[])
    constant = d.apply("antiderivative", F="t -> y(t)*exp(t**2/(4*b))", f="t -> 0", a=0, b="c")
    return d.have("y(c) == y(0)*exp(-c**2/(4*b))", using=[constant, nothing])


@lemma(
    "lemma.gaussian-cosine",
    "Integral(exp(-b*x**2)*cos(c*x), (x, -oo, oo)) == sqrt(pi/b)*exp(-c**2/(4*b))",
    given=["b > 0"],
)
def gaussian_cosine(d: Derivation) -> None:
    """The characteristic function of a Gaussian kernel."""
    d.let("wave(x, t)", "exp(-b*x**2)*cos(t*x)")
    d.let("slope(x, t)", "-x*exp(-b*x**2)*sin(t*x)")
    d.let("transform(t)", "Integral(wave(x, t), (x, -oo, oo))")
    with d.fix("t"):
        d.apply("integral-dominated", f="x -> wave(x, t)", g="x -> exp(-b*x**2)", lo="-oo", hi="oo")
        d.have("defined(transform(t))")
    with d.fix("s"):
        d.have("defined(transform(s))")
        under = d.apply(
            "derivative-under-integral",
            h="x, t -> wave(x, t)",
            F="t -> transform(t)",
            f="x -> slope(x, s)",
            g="x -> (1 + x**2)*exp(-b*x**2)",
            p="s - 1",
            q="s + 1",
            a="s",
            lo="-oo",
            hi="oo",
        )
        parts = "slope(x, s) + s/(2*b)*wave(x, s)"
        d.apply(
            "improper-antiderivative",
            "by parts",
            f=f"x -> {parts}",
            F="x -> exp(-b*x**2)*sin(s*x)/(2*b)",
            u=0,
            v=0,
            lo="-oo",
            hi="oo",
        )
        d.apply("integral-scale", f="x -> wave(x, s)", c="-s/(2*b)", v="transform(s)", lo="-oo", hi="oo")
        d.apply("integral-add", f=f"x -> {parts}", g="x -> (-s/(2*b))*wave(x, s)", lo="-oo", hi="oo")
        value = d.apply(
            "integral-congruence", f="x -> slope(x, s)", g=f"x -> ({parts}) + (-s/(2*b))*wave(x, s)", lo="-oo", hi="oo"
        )
        slope = d.calc("Derivative(transform(s), s)").eq("Integral(slope(x, s), (x, -oo, oo))", using=[under])
        slope.eq(value.shown.args[1], using=[value]).eq("-s*transform(s)/(2*b)", using=[value])
    solved = d.use(gaussian_equation, y="transform")
    d.have(
        "transform(c) == sqrt(pi/b)*exp(-c**2/(4*b))", using=[solved, d.have("transform(0) == sqrt(pi/b)", using=[])]
    )


CAUCHY = "Integral(cos(c*x)/(b**2 + x**2), (x, -oo, oo)) == pi*exp(-b*Abs(c))/b"


@lemma("lemma.cauchy-cosine", CAUCHY, given=["b > 0"])
def cauchy_cosine(d: Derivation) -> None:
    """The characteristic function of a Cauchy kernel."""
    with d.case("c != 0"):
        d.apply(
            "tonelli",
            "an exponential mixture of Gaussian kernels",
            h="x, t -> exp(-t*(b**2 + x**2)) + exp(-t*(b**2 + x**2))*cos(c*x)",
            f="x -> (1 + cos(c*x))/(b**2 + x**2)",
            g="t -> sqrt(pi/t)*exp(-t*b**2) + sqrt(pi/t)*exp(-t*b**2 - c**2/(4*t))",
            p=0,
            q="oo",
            lo="-oo",
            hi="oo",
        )
        d.let("raised(x)", "(1 + cos(c*x))/(b**2 + x**2)")
        d.let("lowered(x)", "-1/(b**2 + x**2)")
        d.apply("integral-add", f="x -> raised(x)", g="x -> lowered(x)", lo="-oo", hi="oo")
        d.apply(
            "integral-congruence", f="x -> cos(c*x)/(b**2 + x**2)", g="x -> raised(x) + lowered(x)", lo="-oo", hi="oo"
        )
        d.have(CAUCHY)
    with d.case("c == 0"):
        d.have(CAUCHY)


@lemma("lemma.dirichlet", "Integral(sin(c*x)/x, (x, 0, oo)) == pi/2", given=["c > 0"])
def dirichlet(d: Derivation) -> None:
    """Dirichlet's integral. By parts it becomes one whose integrand is never negative."""
    fejer = "(1 - cos(c*x))/(c*x**2)"
    d.apply(
        "tonelli",
        h="x, t -> t*exp(-t*x)/c - t*exp(-t*x)*cos(c*x)/c",
        f=f"x -> {fejer}",
        g="t -> c/(t**2 + c**2)",
        p=0,
        q="oo",
        lo=0,
        hi="oo",
    )
    rest = f"sin(c*x)/x - {fejer}"
    d.apply("improper-antiderivative", "by parts", f=f"x -> {rest}", F="x -> (1 - cos(c*x))/(c*x)", lo=0, hi="oo")
    d.apply("integral-add", f=f"x -> {rest}", g=f"x -> {fejer}", lo=0, hi="oo")
    d.apply("integral-congruence", f="x -> sin(c*x)/x", g=f"x -> ({rest}) + {fejer}", lo=0, hi="oo")


@lemma(
    "lemma.cauchy-sine",
    "Integral(x*sin(c*x)/(b**2 + x**2), (x, 0, oo)) == pi*exp(-b*c)/2",
    given=["b > 0", "c > 0"],
)
def cauchy_sine(d: Derivation) -> None:
    """Laplace's integral. It differs from Dirichlet's by one that converges absolutely."""
    rest = "-b**2*sin(c*x)/(x*(b**2 + x**2))"
    d.apply("integral-add", f="x -> sin(c*x)/x", g=f"x -> {rest}", lo=0, hi="oo")
    d.apply("integral-congruence", f="x -> x*sin(c*x)/(b**2 + x**2)", g=f"x -> sin(c*x)/x + {rest}", lo=0, hi="oo")


@lemma(
    "lemma.mellin-sine",
    "Integral(x**(s - 1)*sin(c*x), (x, 0, oo)) == beta((1 + s)/2, (1 - s)/2)/(2*gamma(1 - s)*c**s)",
    given=["c > 0", "s > -1", "1 > s"],
)
def mellin_sine(d: Derivation) -> None:
    """Fresnel's integral for any power. By parts, as Dirichlet's."""
    body, raised, weight = "x**(s - 1)*sin(c*x)", "(1 - s)*x**(s - 2)*(1 - cos(c*x))/c", "t**(1 - s)/(c*gamma(1 - s))"
    h, g = f"x, t -> {weight}*exp(-t*x)*(1 - cos(c*x))", f"t -> {weight}*c**2/(t*(t**2 + c**2))"
    d.apply("tonelli", "a power is a mixture of exponentials", h=h, f=f"x -> {raised}", g=g, p=0, q="oo", lo=0, hi="oo")
    rest = f"{body} - {raised}"
    d.apply("improper-antiderivative", f=f"x -> {rest}", F="x -> x**(s - 1)*(1 - cos(c*x))/c", u=0, v=0, lo=0, hi="oo")
    d.apply("integral-add", f=f"x -> {rest}", g=f"x -> {raised}", lo=0, hi="oo")
    d.apply("integral-congruence", f=f"x -> {body}", g=f"x -> ({rest}) + {raised}", lo=0, hi="oo")


@lemma(
    "lemma.mellin-cosine",
    "Integral(x**(s - 1)*cos(c*x), (x, 0, oo)) == beta(s/2, 1 - s/2)/(2*gamma(1 - s)*c**s)",
    given=["c > 0", "s > 0", "1 > s"],
)
def mellin_cosine(d: Derivation) -> None:
    """By parts, it is the sine's."""
    body, lower = "x**(s - 1)*cos(c*x)", "(1 - s)/c*x**(s - 2)*sin(c*x)"
    rest = f"{body} - {lower}"
    d.apply("improper-antiderivative", f=f"x -> {rest}", F="x -> x**(s - 1)*sin(c*x)/c", lo=0, hi="oo")
    d.apply("integral-add", f=f"x -> {rest}", g=f"x -> {lower}", lo=0, hi="oo")
    d.apply("integral-congruence", f=f"x -> {body}", g=f"x -> ({rest}) + {lower}", lo=0, hi="oo")


@lemma("lemma.frullani-cosine", "Integral((cos(a*x) - cos(b*x))/x, (x, 0, oo)) == log(b/a)", given=["a > 0", "b > 0"])
def frullani_cosine(d: Derivation) -> None:
    """It differs from the exponential's by two integrals that are one, since a change of scale leaves it alone."""
    d.let("gap(c, x)", "(cos(c*x) - exp(-c*x))/x")
    d.let("slope(x)", "cos(x)/(1 + x) - sin(x)/(1 + x)**2")
    d.let("rest(x)", "cos(x)/(x*(1 + x)) + sin(x)/(1 + x)**2 - exp(-x)/x")
    d.let("value", "Integral(rest(x), (x, 0, oo))")
    exists = d.apply("integral-converges", f="x -> rest(x)", g="x -> (1 + x)**(-3/2)", lo=0, hi="oo")
    parts = d.apply("improper-antiderivative", f="x -> slope(x)", F="x -> sin(x)/(1 + x)", u=0, v=0, lo=0, hi="oo")
    whole = d.apply(
        "integral-add", f="x -> rest(x)", g="x -> slope(x)", u="value", using=[exists, parts], lo=0, hi="oo"
    )
    halves = []
    for c in "ab":
        f, g = f"x -> gap({c}, x/{c})*(1/{c})", "x -> rest(x) + slope(x)"
        moved = d.apply("integral-congruence", f=f, g=g, lo=0, hi="oo", using=[whole])
        f, g = f"x -> gap({c}, x)", f"u -> u/{c}"
        halves.append(d.apply("substitution", f=f, g=g, F=f"u -> 1/{c}", p=0, q="oo", lo=0, hi="oo", using=[moved]))
    halves[1] = d.apply("integral-scale", f="x -> gap(b, x)", c=-1, lo=0, hi="oo", using=halves[1:])
    both = d.apply("integral-add", f="x -> gap(a, x)", g="x -> -1*gap(b, x)", lo=0, hi="oo", using=halves)
    plain = "(exp(-a*x) - exp(-b*x))/x"
    d.apply("integral-add", f="x -> gap(a, x) + -1*gap(b, x)", g=f"x -> {plain}", using=[both], lo=0, hi="oo")
    d.apply(
        "integral-congruence",
        f="x -> (cos(a*x) - cos(b*x))/x",
        g=f"x -> (gap(a, x) + -1*gap(b, x)) + {plain}",
        lo=0,
        hi="oo",
    )
