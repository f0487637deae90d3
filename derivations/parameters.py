"""The relative belief ratio of a parameter.

Notation: psi is the parameter of interest, with a prior and a posterior density. theta is the full
parameter, f its likelihood and m the marginal density of the data; lambda is a nuisance parameter.

Main statements: `density_limit`, `invariance`, `increasing_transform`, `likelihood`, `savage_dickey`;
erratum: `any_transform`.
"""

from symevidence import Derivation, Refutation, Step, erratum, result

SOURCE = "Evans, relative belief for a parameter"


def shrinking_neighbourhoods(d: Derivation) -> None:
    """Two densities that are continuous at psi and integrable near it, and their mean values there."""
    d.function("prior(y)", "posterior(y)")
    d.latex(prior=r"\pi", posterior=r"\pi(#1 \mid x)")
    d.let("before(h)", "Integral(prior(y), (y, psi - h, psi + h))", latex=r"\Pi(A_{#1})")
    d.let("after(h)", "Integral(posterior(y), (y, psi - h, psi + h))", latex=r"\Pi(A_{#1} \mid x)")
    d.given("r > 0", "defined(before(r))", "defined(after(r))", "prior(psi) > 0")
    for f in ("prior", "posterior"):
        d.given(f"Limit({f}(psi + h), h, 0) == {f}(psi)", f"Limit({f}(psi - h), h, 0) == {f}(psi)")
    d.example(prior="y -> exp(-y)", posterior="y -> y*exp(-y)", psi=2, r=1)
    for f in ("prior", "posterior"):
        d.cite(
            "Lebesgue differentiation", "a mean value tends to the value at a point of continuity", f=f, a="psi", r="r"
        )


@result("rb.density-limit", source=SOURCE)
def density_limit(d: Derivation) -> Step:
    """Over shrinking intervals, the relative belief ratio tends to the ratio of the densities."""
    shrinking_neighbourhoods(d)
    return d.calc("Limit(after(h)/before(h), h, 0)").limit("divide above and below by the length")


@result("rb.invariance", source=SOURCE)
def invariance(d: Derivation) -> Step:
    """A smooth bijection with a nonzero Jacobian leaves the relative belief ratio unchanged.

    `F` and `G` are the prior and posterior distribution functions of `psi = g(xi)`. The density of `xi` is the
    absolute derivative of the composition, whether `g` rises or falls.
    """
    d.function("F(y)", "G(y)", "g(y)")
    d.let("prior", "Derivative(F(y), y = g(xi))", latex=r"\pi(\psi)")
    d.let("posterior", "Derivative(G(y), y = g(xi))", latex=r"\pi(\psi \mid x)")
    d.let("J", "Abs(Derivative(g(xi), xi))")
    d.given("prior > 0", "posterior >= 0", "J > 0")
    d.example(F="y -> 1 - exp(-y)", G="y -> 1 - exp(-2*y)", g="y -> 1/y", xi=2)
    return (
        d.calc("Abs(Derivative(G(g(xi)), xi))/Abs(Derivative(F(g(xi)), xi))")
        .eq("posterior*J/(prior*J)", "the chain rule")
        .eq("posterior/prior", "the Jacobian cancels")
    )


@erratum("rb.any-transform", source=SOURCE, repairs=("rb.increasing-transform",))
def any_transform(d: Derivation) -> Refutation:
    """Any one-to-one transformation of the relative belief ratio keeps its ordering.

    A one-to-one map may be decreasing. The reciprocal reverses the order of two ratios `a` and `b`.
    """
    d.function("g(y)")
    d.given("a > 0", "b > 0", "forall((y, z), y > 0 and z > 0 and y != z, g(y) != g(z))")
    d.have("forall((y, z), 0 < y < z, 1/y > 1/z)", "the reciprocal is one to one, and decreasing")
    return d.refute("iff(a < b, g(a) < g(b))", g="y -> Piecewise((1/y, y > 0), (0, True))", a=1, b=2)


@result("rb.increasing-transform", source="repair of Evans")
def increasing_transform(d: Derivation) -> Step:
    """Any strictly increasing transformation of the relative belief ratio keeps its ordering."""
    d.function("g(y)")
    d.given("a >= 0", "b >= 0", "forall((y, z), 0 <= y < z, g(y) < g(z))")
    d.example(g="y -> log(1 + y)")
    return d.have("iff(a < b, g(a) < g(b)) and iff(a == b, g(a) == g(b))", "consider the three possible orders")


@result("rb.likelihood", source=SOURCE)
def likelihood(d: Derivation) -> Step:
    """For the full parameter, the relative belief ratio is the likelihood over the marginal density.

    So it orders values as the likelihood does, its maximiser is the maximum likelihood estimate, and the
    plausible region is a likelihood region.
    """
    d.function("f(theta)", "prior(theta)")
    d.latex(f=r"f_{#1}(x)", prior=r"\pi", m="m(x)")
    d.let("posterior(theta)", "f(theta)*prior(theta)/m", latex=r"\pi(#1 \mid x)")
    d.let("rb(theta)", "posterior(theta)/prior(theta)", latex=r"\mathrm{RB}(#1 \mid x)")
    d.given("m > 0", "prior(theta) > 0", "prior(phi) > 0")
    d.example(f="t -> t*exp(-t)", prior="t -> exp(-t)", m="1/4", theta=1, phi=3)
    return d.conclude(
        d.calc("rb(theta)").evaluate("the prior cancels"),
        d.have("iff(rb(theta) >= rb(phi), f(theta) >= f(phi))", "the marginal density is a positive constant"),
        d.have("iff(rb(theta) > 1, f(theta) > m)", "compare with 1"),
    )


@result("rb.savage-dickey", source=SOURCE)
def savage_dickey(d: Derivation) -> Step:
    """The relative belief ratio is the marginal density given the value, over the marginal density."""
    d.function("f(psi, lambda)", "joint(psi, lambda)")
    d.latex(f=r"f_{#1, #2}(x)", joint=r"\pi", m="m(x)")
    over = "(lambda, -oo, oo)"
    d.let("prior", f"Integral(joint(psi, lambda), {over})", latex=r"\pi_\Psi(\psi)")
    d.let("posterior", f"Integral(f(psi, lambda)*joint(psi, lambda)/m, {over})", latex=r"\pi_\Psi(\psi \mid x)")
    d.let("restricted", f"Integral(f(psi, lambda)*(joint(psi, lambda)/prior), {over})", latex=r"m(x \mid \psi)")
    d.given("m > 0", "prior > 0", "defined(posterior)")
    d.example(f="a, b -> exp(-(a - b)**2)", joint="a, b -> exp(-a**2 - b**2)/pi", m="1/2", psi=1)
    return d.have("posterior/prior == restricted/m", "exchange the two constants under the integral")
