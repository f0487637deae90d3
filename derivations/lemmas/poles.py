"""The partial fractions of coth, over other ranges than its record's."""

from symevidence import Derivation, lemma

TERM, WHOLE = "1/(x**2 + z)", "pi/(sqrt(z)*tanh(pi*sqrt(z)))"


@lemma("lemma.coth-from-zero", f"Sum({TERM}, (x, 0, oo)) == ({WHOLE} + 1/z)/2", given=["z > 0"])
def from_zero(d: Derivation) -> None:
    """With the term at 0."""
    d.apply("coth-series", z="z")
    d.apply("sum-split", f=f"x -> {TERM}", lo=0, c=0, d=1, hi="oo")


@lemma("lemma.coth-both-ways", f"Sum({TERM}, (x, -oo, oo)) == {WHOLE}", given=["z > 0"])
def both_ways(d: Derivation) -> None:
    """Over all the integers."""
    d.apply("sum-reflect", f=f"x -> {TERM}", lo="-oo", hi=0)
    d.apply("sum-split", f=f"x -> {TERM}", lo="-oo", c=0, d=1, hi="oo")
