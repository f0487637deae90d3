"""Euler's expansions by poles and zeros: of coth, over other ranges than in the record of tanh, and of sin."""

from symevidence import Derivation, lemma

TERM, WHOLE = "1/(x**2 + z)", "pi/(sqrt(z)*tanh(pi*sqrt(z)))"


@lemma("lemma.coth-from-zero", f"Sum({TERM}, (x, 0, oo)) == ({WHOLE} + 1/z)/2", given=["z > 0"])
def from_zero(d: Derivation) -> None:
    """With the term at 0."""
    d.apply("tanh-poles", z="z")
    d.apply("sum-split", f=f"x -> {TERM}", lo=0, c=0, d=1, hi="oo")


@lemma("lemma.coth-both-ways", f"Sum({TERM}, (x, -oo, oo)) == {WHOLE}", given=["z > 0"])
def both_ways(d: Derivation) -> None:
    """Over all the integers."""
    d.apply("sum-reflect", f=f"x -> {TERM}", lo="-oo", hi=0)
    d.apply("sum-split", f=f"x -> {TERM}", lo="-oo", c=0, d=1, hi="oo")


FACTOR = "x -> 1 - z**2/x**2"
EULER = "Product(1 - z**2/x**2, (x, 1, oo)) == sin(pi*z)/(pi*z)"


@lemma("lemma.sin-product", EULER, given=["z > 0"])
def sin_product(d: Derivation) -> None:
    """From the gamma functions in its partial products, unless a factor is 0."""
    d.let("rising(x)", "gamma(x + z)*gamma(x - z)/gamma(x)**2")
    d.let("head(n)", "Product(1 - z**2/t**2, (t, 1, n))")
    with d.case("not integer(z)"):
        with d.fix("n", "integer(n)", "n >= 1") as heads:
            d.apply("product-telescope", f=FACTOR, F="x -> rising(x)", lo=1, hi="n", using=[])
        d.apply("product-limit", f=FACTOR, F="n -> rising(n + 1)/rising(1)", a=1, using=[heads])
        d.have(EULER)
    with d.case("integer(z)"):
        d.let("cut(n)", "Piecewise((0, n >= z), (head(n), True))")
        with d.fix("n", "integer(n)", "n >= 1") as heads:
            d.have("head(n) == cut(n)")
        with d.fix("n", "n >= z") as late:
            d.have("cut(n) == 0")
        zero = d.apply("limit-congruence", f="n -> cut(n)", g="n -> 0", Q="n -> n >= z", at="oo", far=0, using=[late])
        d.apply("product-limit", f=FACTOR, F="n -> cut(n)", a=1, v=0, using=[heads, zero])
        d.have(EULER)
