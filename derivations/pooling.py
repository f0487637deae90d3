"""Combining distributions, and whether that commutes with updating.

Notation: on three states a distribution is a triple of weights, which need not add up to 1. R is the
exponential of the evidential distance, and L is a likelihood. On two states, x is the probability of the
first. A set of distributions on k states is a family p(g, i), with g running over the set.

Main statements: `bernoulli`, `two_states`, `density_ratio`, `logarithmic`; errata: `commutes`, `projection`.
"""

from symevidence import Derivation, Refutation, Step, erratum, result

from . import adversarial_odds
from .distances import STATE, define_odds

_REPAIRS = ("pooling.commutes-two-states", "pooling.commutes-density-ratio")


def triple(name: str, times: str = "") -> str:
    return ", ".join(f"{times}{i}*{name}{i}" if times else f"{name}{i}" for i in (1, 2, 3))


def weights(**triples: tuple[object, object, object]) -> dict[str, object]:
    return {f"{name}{i}": value for name, values in triples.items() for i, value in enumerate(values, 1)}


def define_three_states(d: Derivation, *names: str) -> None:
    """A hypothesis is one state or its complement, and the complement has the reciprocal odds."""
    ratios = [f"x{i}*(y{j} + y{k})/(y{i}*(x{j} + x{k}))" for i, j, k in ("123", "213", "312")]
    d.let("away(r)", "Max(r, 1/r)", latex=r"M(#1)")
    d.let(
        f"R({triple('x')}, {triple('y')})",
        f"Max({', '.join(f'away({r})' for r in ratios)})",
        latex="R((#1, #2, #3), (#4, #5, #6))",
    )
    d.given(*(" and ".join(f"{name}{i} > 0" for i in (1, 2, 3)) for name in names))


@result("pooling.bernoulli", source="Bickel, Proposition 2")
def bernoulli(d: Derivation) -> Step:
    """On two states, the adversarial distribution has the adversarial odds for a caution of 1.

    The odds of the distributions to be combined run from `lower` to `upper`.
    """
    d.given("0 < lower <= upper")
    d.latex(lower=r"\underline{\omega}", upper=r"\overline{\omega}", reported=r"\hat\omega", best=r"\omega^*")
    d.let("rho(omega, reported)", "Max(Abs(log(omega/reported)), Abs(log((1/omega)/(1/reported))))")
    d.let("worst(reported)", "Max(rho(lower, reported), rho(upper, reported))", latex="W")
    with d.fix("omega, reported", "omega > 0", "reported > 0"):
        d.have("rho(omega, reported) == Abs(log(omega/reported))", "the two states give the same odds ratio")
    with d.fix("reported", "reported > 0") as at_an_end:
        d.have(
            "forall(omega, lower <= omega <= upper, rho(omega, reported) <= worst(reported))",
            "the worst case lies at an end",
            using=[],
        )
    odds = d.use(adversarial_odds.geometric_mean, kappa=1)
    d.let("best", d.calc(odds).simplify("equal weights"))
    least = d.minimise("worst(reported)", "reported", "this is the same problem", where="reported > 0", at="best")
    return d.conclude(at_an_end, least, formula="best")


@erratum("pooling.commutes", source="Bickel, Proposition 3", repairs=_REPAIRS)
def commutes(d: Derivation) -> Refutation:
    """Combining priors and then updating gives the adversarial posterior.

    Its equation (11) uses one Bayes factor for all the priors, but the Bayes factor of a composite hypothesis
    depends on the prior. Here `a` and `b` are the priors, `q` is their unique adversarial prior, and `s` is a rival
    to its update.
    """
    define_three_states(d, "a", "b", "L", "q", "s")
    d.let(f"before({triple('z')})", f"Max(R({triple('a')}, {triple('z')}), R({triple('b')}, {triple('z')}))", latex="W")
    d.let(
        f"after({triple('z')})",
        f"Max(R({triple('a', 'L')}, {triple('z')}), R({triple('b', 'L')}, {triple('z')}))",
        latex="W_L",
    )
    d.given(f"forall((y, z), y > 0 and z > 0 and (y != q2 or z != q3), before(q1, y, z) > before({triple('q')}))")
    for prior, report in (
        ("1, 1, 1", "2, 3, 5"),
        ("1, 2, 6", "2, 3, 5"),
        ("2, 1, 1", "4, 3, 5"),
        ("2, 2, 6", "4, 3, 5"),
        ("2, 1, 1", "10, 7, 12"),
        ("2, 2, 6", "10, 7, 12"),
    ):
        d.calc(f"R({prior}, {report})").evaluate("exact arithmetic")
    witness = weights(a=(1, 1, 1), b=(1, 2, 6), L=(2, 1, 1), q=(2, 3, 5), s=(10, 7, 12))
    return d.refute(f"after({triple('q', 'L')}) <= after({triple('s')})", **witness)


@erratum("projection.commutes", source="Bickel, Proposition 4", repairs=_REPAIRS)
def projection(d: Derivation) -> Refutation:
    """Projecting and then updating gives the projection of the posterior.

    The proof takes the evidential distance to be unchanged by updating, which needs the Bayes factor of each
    hypothesis to be the same for both priors. Here `p` is the reference, and `a` is the nearer of `a` and `b`.
    """
    define_three_states(d, "p", "a", "b", "L")
    d.given(f"R({triple('p')}, {triple('a')}) < R({triple('p')}, {triple('b')})")
    for pair in ("1, 1, 2, 4, 1, 4", "1, 1, 2, 1, 2, 1", "2, 1, 2, 8, 1, 4", "2, 1, 2, 2, 2, 1"):
        d.calc(f"R({pair})").evaluate("exact arithmetic")
    claim = f"R({triple('p', 'L')}, {triple('a', 'L')}) <= R({triple('p', 'L')}, {triple('b', 'L')})"
    return d.refute(claim, **weights(p=(1, 1, 2), a=(4, 1, 4), b=(1, 2, 1), L=(2, 1, 1)))


@result("pooling.commutes-two-states", source="repair of Bickel, Propositions 3 and 4")
def two_states(d: Derivation) -> Step:
    """On two states, combining and projecting both commute with updating.

    Updating is one to one, onto, and keeps every distance. So a report has the same worst case before and
    after, over any set `p(g)`, and the minimisers of Bickel's (9) and (12) correspond.
    """
    d.function("p(g)")
    d.given("L0 > 0", "L1 > 0", "forall(g, 0 < p(g) < 1)")
    d.example(p="g -> 1/(2 + g**2)")
    define_odds(d)
    d.let("rho(x, y)", "Abs(log(odds(x)/odds(y)))")
    d.let("update(x)", "L1*x/(L1*x + L0*(1 - x))", latex="U")
    with d.fix("x, y", "0 < x < 1", "0 < y < 1") as kept:
        d.have("odds(update(x)) == L1/L0*odds(x)", "the Bayes factor does not depend on the prior")
        d.calc("rho(update(x), update(y))").eq("rho(x, y)", "it cancels in the odds ratio")
    with d.fix("y", "0 < y < 1") as onto:
        d.let("back", d.solve("update(x) == y", "x", "invert the update", where="0 < x < 1"), latex="U^{-1}(y)")
        d.have("0 < back < 1 and update(back) == y", "every posterior comes from one prior")
    with d.fix("y, t", "0 < y < 1") as worst:
        d.have(
            "iff(forall(g, rho(p(g), y) <= t), forall(g, rho(update(p(g)), update(y)) <= t))", "term by term", using=[]
        )
    return d.conclude(kept, onto, worst)


@result("pooling.commutes-density-ratio", source="repair of Bickel, Propositions 3 and 4")
def density_ratio(d: Derivation) -> Step:
    """With the density-ratio distance, combining and projecting both commute with updating, on any number of states.

    The distance ignores normalising constants, so the update of `p` is `L*p`, and `L` can be divided out again. A
    report `q` has the same worst case before and after, over any set `p(g, i)`, so the sets of minimisers correspond.
    """
    d.function("p(g, i)", "q(i)", "L(i)")
    d.given(
        "integer(k)",
        "k >= 1",
        "Y > 0",
        "Z > 0",
        f"forall((g, i), {STATE('i')}, p(g, i) > 0)",
        f"forall(i, {STATE('i')}, q(i) > 0 and L(i) > 0)",
    )
    d.example(p="g, i -> i + g**2", q="i -> 1/i", L="i -> i**2", k=2)
    d.let("ratio(a, b, x, y)", "log(a*y/(b*x))", latex=r"\lambda")
    d.let("before(g, i, j)", "ratio(p(g, i), p(g, j), q(i), q(j))", latex="d_{#2#3}(#1)")
    d.let("after(g, i, j)", "ratio(L(i)*p(g, i)/Y, L(j)*p(g, j)/Y, L(i)*q(i)/Z, L(j)*q(j)/Z)", latex="d^L_{#2#3}(#1)")
    pairs = f"{STATE('i')} and {STATE('j')}"
    with d.fix("g, i, j", pairs) as kept:
        d.have("after(g, i, j) == before(g, i, j)", "the likelihood and the constants cancel")
    with d.fix("t") as worst:
        d.have(
            f"iff(forall((g, i, j), {pairs}, before(g, i, j) <= t), forall((g, i, j), {pairs}, after(g, i, j) <= t))",
            "term by term",
            using=[],
        )
    onto = d.have(
        f"forall(i, {STATE('i')}, q(i)/L(i) > 0 and L(i)*(q(i)/L(i)) == q(i))", "every posterior is an update", using=[]
    )
    return d.conclude(kept, worst, onto)


@result("pooling.logarithmic", source="Bickel, section 4")
def logarithmic(d: Derivation) -> Step:
    """The logarithmic pool with fixed weights commutes with updating.

    There are `m` distributions `p(g, i)` on `k` states, with weights `w(g)`. Each posterior has its own normalising
    constant `Z(g)`.
    """
    d.function("p(g, i)", "w(g)", "L(i)", "Z(g)")
    member = "integer(g) and 1 <= g <= m"
    d.given("integer(k)", "k >= 1", "integer(m)", "m >= 1", "Sum(w(g), (g, 1, m)) == 1")
    d.given(
        f"forall((g, i), {member} and {STATE('i')}, p(g, i) > 0)",
        f"forall(i, {STATE('i')}, L(i) > 0)",
        f"forall(g, {member}, Z(g) > 0)",
    )
    d.example(p="g, i -> (i + g)/(3 + 2*g)", w="g -> g/3", L="i -> i**2", Z="g -> (9 + 5*g)/(3 + 2*g)", k=2, m=2)
    d.let("pool(i)", "exp(Sum(w(g)*log(p(g, i)), (g, 1, m)))", latex=r"\bar{p}")
    d.let("later(i)", "exp(Sum(w(g)*log(L(i)*p(g, i)/Z(g)), (g, 1, m)))", latex=r"\bar{p}_L")
    d.let("C", "exp(-Sum(w(g)*log(Z(g)), (g, 1, m)))")
    with d.fix("i", STATE("i")) as proportional:
        d.have("later(i) == C*L(i)*pool(i)", "the weights add up to 1, so the likelihood comes out once")
    d.have("Sum(L(i)*pool(i), (i, 1, k)) > 0", "the terms are positive", using=[])
    d.have("Sum(later(i), (i, 1, k)) == C*Sum(L(i)*pool(i), (i, 1, k))", "add up over the states", using=[proportional])
    with d.fix("j", STATE("j")) as normalised:
        d.have("later(j)/Sum(later(i), (i, 1, k)) == L(j)*pool(j)/Sum(L(i)*pool(i), (i, 1, k))", "the constant cancels")
    return d.conclude(proportional, normalised)
