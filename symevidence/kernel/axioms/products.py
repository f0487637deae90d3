"""Products. An infinite one is the limit of its partial products, which may be 0."""

from .axiom import Axiom
from .totals import FINITE, INSIDE

_F, _G, _INSIDE = "Product(f(x), (x, lo, hi))", "Product(g(x), (x, lo, hi))", INSIDE["Sum"]

AXIOMS = {
    "product-same-range": Axiom(given=["p == lo", "q == hi", "Product(f(x), (x, p, q)) == v"], then=f"{_F} == v"),
    "product-congruence": Axiom(
        given=[*FINITE, f"forall(x, {_INSIDE}, f(x) == g(x))", f"{_G} == v"],
        then=f"{_F} == v",
    ),
    "infinite-product-congruence": Axiom(
        given=["forall(x, integer(x) and x >= a, f(x) == g(x))", "Product(g(x), (x, a, oo)) == v"],
        then="Product(f(x), (x, a, oo)) == v",
    ),
    "product-finite": Axiom(given=[*FINITE, f"forall(x, {_INSIDE}, defined(f(x)))"], then=f"defined({_F})"),
    "product-empty": Axiom(given=["integer(a)", "b == a - 1"], then="Product(f(x), (x, a, b)) == 1"),
    "product-single": Axiom(given=["integer(a)", "b == a", "defined(f(a))"], then="Product(f(x), (x, a, b)) == f(a)"),
    "product-split": Axiom(
        given=[
            *FINITE,
            "integer(c)",
            "d == c + 1",
            "lo <= d",
            "c <= hi",
            "Product(f(x), (x, lo, c)) == u",
            "Product(f(x), (x, d, hi)) == v",
        ],
        then=f"{_F} == u*v",
    ),
    "product-shift": Axiom(
        given=["integer(c)", "p == lo - c", "q == hi - c", "Product(f(x + c), (x, p, q)) == v"],
        then=f"{_F} == v",
    ),
    "product-constant": Axiom(given=FINITE, then="Product(c, (x, lo, hi)) == c**(hi - lo + 1)"),
    "product-multiply": Axiom(
        given=[*FINITE, f"{_F} == u", f"{_G} == v"],
        then="Product(f(x)*g(x), (x, lo, hi)) == u*v",
    ),
    "product-reciprocal": Axiom(
        given=[*FINITE, f"forall(x, {_INSIDE}, f(x) != 0)", f"{_F} == v"],
        then="Product(1/f(x), (x, lo, hi)) == 1/v",
    ),
    "product-by-logarithms": Axiom(
        given=[*FINITE, f"forall(x, {_INSIDE}, f(x) == exp(g(x)))", "Sum(g(x), (x, lo, hi)) == v"],
        then=f"{_F} == exp(v)",
    ),
    "product-of-powers": Axiom(
        given=[
            *FINITE,
            f"forall(x, {_INSIDE}, f(x) >= 0 and (c >= 0 or integer(f(x))))",
            "Sum(f(x), (x, lo, hi)) == v",
        ],
        then="Product(c**f(x), (x, lo, hi)) == c**v",
    ),
    "product-telescope": Axiom(
        given=[*FINITE, "F(lo) != 0", f"forall(x, {_INSIDE}, f(x)*F(x) == F(x + 1))"],
        then=f"{_F} == F(hi + 1)/F(lo)",
    ),
    "product-limit": Axiom(
        given=[
            "integer(a)",
            "forall(x, integer(x) and x >= a, Product(f(t), (t, a, x)) == F(x))",
            "Limit(F(x), x, oo) == v",
        ],
        then="Product(f(x), (x, a, oo)) == v",
    ),
    "product-vanishes": Axiom(
        given=[
            *FINITE,
            f"defined({_F})",
            "not forall(x, Q(x))",
            f"forall(x, Q(x) or {_INSIDE} and f(x) == 0)",
        ],
        then=f"{_F} == 0",
    ),
    "product-nonnegative": Axiom(given=[*FINITE, f"forall(x, {_INSIDE}, f(x) >= 0)"], then=f"{_F} >= 0"),
    "product-order": Axiom(given=[*FINITE, f"forall(x, {_INSIDE}, 0 <= f(x) <= g(x))"], then=f"{_F} <= {_G}"),
}
