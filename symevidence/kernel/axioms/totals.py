"""What holds of sums and integrals alike."""

from .axiom import Axiom


def _of(op: str, inside: str) -> dict[str, Axiom]:
    kind, f, g = op.lower(), f"{op}(f(x), (x, lo, hi))", f"{op}(g(x), (x, lo, hi))"
    return {
        f"{kind}-same-range": Axiom(given=["p == lo", "q == hi", f"{op}(f(x), (x, p, q)) == v"], then=f"{f} == v"),
        f"{kind}-add": Axiom(given=[f"{f} == u", f"{g} == v"], then=f"{op}(f(x) + g(x), (x, lo, hi)) == u + v"),
        f"{kind}-scale": Axiom(given=[f"{f} == v"], then=f"{op}(c*f(x), (x, lo, hi)) == c*v"),
        f"{kind}-reflect": Axiom(given=[f"{op}(f(-x), (x, -hi, -lo)) == v"], then=f"{f} == v"),
        f"{kind}-nonnegative": Axiom(
            given=["lo <= hi", f"forall(x, {inside}, f(x) >= 0)", f"defined({f})"], then=f"{f} >= 0"
        ),
    }


FINITE = ("integer(lo)", "integer(hi)", "lo <= hi + 1")
INSIDE = {"Integral": "lo < x < hi", "Sum": "integer(x) and lo <= x <= hi"}
AXIOMS = {name: axiom for op, inside in INSIDE.items() for name, axiom in _of(op, inside).items()}
