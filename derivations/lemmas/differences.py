"""Differences of two members of a family, which are integrals over the parameter, as in Frullani's integral."""

from symevidence import Derivation, lemma


def over_the_parameter(d: Derivation, member: str, slope: str, mass: str, upper: str, value: str) -> None:
    """`member` has `{}` for its parameter t. `slope` is its derivative in t, which is positive and has this `mass`."""

    def gap(high: str, low: str) -> str:
        return f"{member.format(high)} - {member.format(low)}"

    claim, cases = f"Integral({gap('b', 'a')}, (x, 0, {upper})) == {value}", []
    for low, high in ("ab", "ba"):
        with d.case(f"{low} < {high}") as ordered:
            h, f, g = f"x, t -> {slope}", f"x -> {gap(high, low)}", f"t -> {mass}"
            d.apply("tonelli", h=h, f=f, g=g, lo=0, hi=upper, p=low, q=high)
            d.have(claim)
        cases.append(ordered)
    with d.case("a == b") as equal:
        d.have(claim)
    d.have(claim, "in each case", using=[*cases, equal])


@lemma("lemma.frullani", "Integral((exp(-a*x) - exp(-b*x))/x, (x, 0, oo)) == log(b/a)", given=["a > 0", "b > 0"])
def frullani(d: Derivation) -> None:
    """Frullani's integral for the exponential."""
    over_the_parameter(d, "(-exp(-{}*x)/x)", "exp(-t*x)", "1/t", "oo", "log(b/a)")


@lemma(
    "lemma.frullani-powers",
    "Integral((x**b - x**a)/log(x), (x, 0, 1)) == log((b + 1)/(a + 1))",
    given=["a > -1", "b > -1"],
)
def frullani_powers(d: Derivation) -> None:
    """Frullani's integral for powers."""
    over_the_parameter(d, "x**{}/log(x)", "x**t", "1/(t + 1)", "1", "log((b + 1)/(a + 1))")
