"""The laws of expectation that hold for any functions of the seed w. Those about draws are in kernel/chance/."""

from .axiom import Axiom

_ALMOST_SURELY = "E(Indicator(Q(w))) == 1"

AXIOMS = {
    "expectation-constant": Axiom(then="E(c) == c"),
    "expectation-congruence": Axiom(
        given=["forall(w, defined(g(w)), f(w) == g(w))", "E(g(w)) == v"],
        then="E(f(w)) == v",
    ),
    "expectation-add": Axiom(given=["E(f(w)) == u", "E(g(w)) == v"], then="E(f(w) + g(w)) == u + v"),
    "expectation-scale": Axiom(given=["E(f(w)) == v"], then="E(c*f(w)) == c*v"),
    "expectation-of-sum": Axiom(
        given=["a <= b + 1", "Sum(E(h(x, w)), (x, a, b)) == v"],
        then="E(Sum(h(x, w), (x, a, b))) == v",
    ),
    **{
        f"expectation-{name}": Axiom(
            given=[_ALMOST_SURELY, f"forall(w, Q(w) and defined(f(w)), f(w) {sign} 0)", "defined(E(f(w)))"],
            then=f"E(f(w)) {sign} 0",
        )
        for name, sign in (("nonnegative", ">="), ("positive", ">"))
    },
    "expectation-vanishes": Axiom(given=["E(f(w)**2) == 0"], then="E(Indicator(f(w) == 0)) == 1"),
    "expectation-dominated": Axiom(
        given=["forall(w, defined(g(w)), Abs(f(w)) <= g(w))", "defined(E(g(w)))"],
        then="defined(E(f(w)))",
    ),
    "expectation-absolute": Axiom(given=["defined(E(f(w)))"], then="defined(E(Abs(f(w))))"),
    "expectation-needs-values": Axiom(given=["forall(w, not defined(f(w)))"], then="not defined(E(f(w)))"),
    # A joint law is determined by its moment generating function on any square.
    "expectation-by-transform": Axiom(
        given=[
            "a < b",
            "forall((s, t), a < s < b and a < t < b, E(exp(s*f(w) + t*g(w))) == E(exp(s*F(w) + t*G(w))))",
            "E(h(F(w), G(w))) == v",
        ],
        then="E(h(f(w), g(w))) == v",
    ),
    "cauchy-schwarz-for-expectations": Axiom(
        given=["E(f(w)**2) == u", "E(g(w)**2) == v"],
        then="E(f(w)*g(w))**2 <= u*v",
    ),
}
