"""Relative entropy in place of the evidential distance.

Notation: D(p, r) is the relative entropy of p from r, on k states. For Bernoulli distributions it takes the
two probabilities. L is a likelihood.

Main statements: `minimax_mixture`, `minimax_order`, `maximum_order`.
"""

from symevidence import Derivation, Step, result

from .distances import STATE


@result("entropy.minimax-mixture", source="Bickel, section 4")
def minimax_mixture(d: Derivation) -> Step:
    """The relative-entropy minimax of two distributions is the mixture that equalises their divergences.

    The distribution `r` is any rival. It does no better than the mixture `m`, and strictly worse if it differs
    in any state.
    """
    d.function("p(i)", "q(i)", "r(i)")
    d.let("D(a, b)", "Sum(a(i)*log(a(i)/b(i)), (i, 1, k))", latex=r"D(#1 \,\|\, #2)")
    d.let("m(i)", "w*p(i) + (1 - w)*q(i)")
    d.given("integer(k)", "k >= 1", "0 <= w <= 1", f"forall(i, {STATE('i')}, p(i) > 0 and q(i) > 0 and r(i) > 0)")
    d.given(*(f"Sum({name}(i), (i, 1, k)) == 1" for name in "pqr"), "D(p, m) == D(q, m)")
    d.example(p="i -> i/3", q="i -> (3 - i)/3", r="i -> (2*i - 1)/4", k=2, w="1/2")
    with d.fix("x, y", "x > 0", "y > 0") as tangent:
        d.have(
            "x*log(x/y) >= x - y and (x == y or x*log(x/y) > x - y)", "the logarithm lies below its tangent", using=[]
        )
    d.have("Sum(m(i) - r(i), (i, 1, k)) == 0", "both are distributions", using=[])
    gibbs = (
        d.calc("D(m, r)")
        .ge("Sum(m(i) - r(i), (i, 1, k))", "compare the terms", using=[tangent])
        .eq(0, "both are distributions")
    )
    worst = (
        d.calc("Max(D(p, r), D(q, r))")
        .ge("w*D(p, r) + (1 - w)*D(q, r)", "a maximum is at least an average", using=[])
        .eq("w*D(p, m) + (1 - w)*D(q, m) + D(m, r)", "split each logarithm at the mixture", using=[])
        .eq("Max(D(p, m), D(q, m)) + D(m, r)", "the two divergences are equal", using=[])
    )
    no_better = d.have("Max(D(p, r), D(q, r)) >= Max(D(p, m), D(q, m))", "Gibbs' inequality", using=[worst, gibbs])
    with d.fix("j", STATE("j"), "r(j) != m(j)") as unique:
        strict = (
            d.calc("D(m, r)")
            .gt("Sum(m(i) - r(i), (i, 1, k))", "one term is strictly larger", using=[tangent])
            .eq(0, "both are distributions")
        )
        d.have(
            "Max(D(p, r), D(q, r)) > Max(D(p, m), D(q, m))",
            "the strict form of Gibbs' inequality",
            using=[worst, strict],
        )
    return d.conclude(no_better, unique)


@result("entropy.minimax-order", source="Bickel, section 4")
def minimax_order(d: Derivation) -> Step:
    """The relative-entropy minimax depends on the order of updating and combining.

    The priors are Bernoulli with probabilities 1/3 and 2/3, and the likelihood is 2 to 1.
    """
    d.let("D(x, y)", "x*log(x/y) + (1 - x)*log((1 - x)/(1 - y))", latex=r"D(#1 \,\|\, #2)")
    d.let("update(x)", "2*x/(2*x + (1 - x))", latex="U")

    with d.fix("x, y, z", "0 < x < 1", "0 < y < 1", "0 < z < 1") as rising:
        right = d.have(
            "implies(x <= y < z, D(x, z) > D(x, y))", "the divergence rises to the right of its zero", using=[]
        )
        d.conclude(right, d.have("implies(z < y <= x, D(x, z) > D(x, y))", "and to the left", using=[]))

    def minimax(a: str, b: str, name: str) -> Step:
        d.let(name, d.solve(f"D({a}, y) == D({b}, y)", "y", "equalise the divergences", where="0 < y < 1"))
        with d.fix("y", "0 < y < 1", f"y != {name}") as least:
            one = d.have(
                f"D({a}, y) > D({a}, {name}) or D({b}, y) > D({b}, {name})",
                "a move takes it away from one of them",
                using=[rising.at(x=x, y=name, z="y") for x in (a, b)],
            )
            equal = d.have(f"D({a}, {name}) == D({b}, {name})", "they are equal there", using=[])
            d.have(
                f"Max(D({a}, y), D({b}, y)) > Max(D({a}, {name}), D({b}, {name}))",
                "so this is the minimax",
                using=[one, equal],
            )
        return least

    first = minimax("1/3", "2/3", "m0")
    second = minimax("update(1/3)", "update(2/3)", "m1")
    return d.conclude(
        first, second, d.have("update(m0) == 2/3 and 0.655314 < m1 < 0.655315", "the two orders disagree", using=[])
    )


@result("entropy.maximum-order", source="Bickel, end of section 4")
def maximum_order(d: Derivation) -> Step:
    """Maximum entropy depends on the order of updating and projecting.

    The reference is uniform on three states, the constraint gives the first state probability 1/2, and the
    likelihood is (1, 1, 2). The second state has probability `t`. The best `t` before updating is not the best after.
    """
    d.let("term(x, y)", "x*log(x/y)", latex=r"\eta")
    d.let("Z(t)", "1/2 + t + 2*(1/2 - t)")
    d.let("before(t)", "term(1/2, 1/3) + term(t, 1/3) + term(1/2 - t, 1/3)", latex="D_0")
    d.let("after(t)", "term(1/(2*Z(t)), 1/4) + term(t/Z(t), 1/4) + term((1 - 2*t)/Z(t), 1/2)", latex="D_1")
    best = d.minimise("before(t)", "t", "the slope changes sign once", where="0 < t < 1/2")
    return d.conclude(best, d.have(f"after(1/5) < after({best})", "a neighbour does better after updating", using=[]))
