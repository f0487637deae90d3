"""Sums, and induction."""

from .axiom import Axiom
from .totals import FINITE, INSIDE

_INSIDE = INSIDE["Sum"]

AXIOMS = {
    "sum-congruence": Axiom(
        given=[
            "lo <= hi or lo == hi + 1",
            "forall(x, integer(x) and lo <= x <= hi, f(x) == g(x))",
            "Sum(g(x), (x, lo, hi)) == v",
        ],
        then="Sum(f(x), (x, lo, hi)) == v",
    ),
    "sum-empty": Axiom(
        given=["integer(a)", "b == a - 1"],
        then="Sum(f(x), (x, a, b)) == 0",
    ),
    "sum-single": Axiom(
        given=["integer(a)", "b == a", "defined(f(a))"],
        then="Sum(f(x), (x, a, b)) == f(a)",
    ),
    "sum-split": Axiom(
        given=[
            "integer(c)",
            "d == c + 1",
            "lo <= d",
            "c <= hi",
            "Sum(f(x), (x, lo, c)) == u",
            "Sum(f(x), (x, d, hi)) == v",
        ],
        then="Sum(f(x), (x, lo, hi)) == u + v",
    ),
    "sum-tail": Axiom(
        given=[
            "integer(c)",
            "d == c + 1",
            "lo <= d",
            "c <= hi",
            "Sum(f(x), (x, lo, c)) == u",
            "Sum(f(x), (x, lo, hi)) == v",
        ],
        then="Sum(f(x), (x, d, hi)) == v - u",
    ),
    "sum-head": Axiom(
        given=[
            "integer(c)",
            "d == c + 1",
            "lo <= d",
            "c <= hi",
            "Sum(f(x), (x, d, hi)) == u",
            "Sum(f(x), (x, lo, hi)) == v",
        ],
        then="Sum(f(x), (x, lo, c)) == v - u",
    ),
    "sum-shift": Axiom(
        given=[
            "integer(c)",
            "p == lo - c or lo == -oo and p == -oo",
            "q == hi - c or hi == oo and q == oo",
            "Sum(f(x + c), (x, p, q)) == v",
        ],
        then="Sum(f(x), (x, lo, hi)) == v",
    ),
    "sum-in-pairs": Axiom(
        given=["Sum(f(x), (x, 0, oo)) == v"],
        then="Sum(f(2*x) + f(2*x + 1), (x, 0, oo)) == v",
    ),
    "sum-from-pairs": Axiom(
        given=[
            "forall(x, integer(x) and x >= 0, Abs(f(2*x)) <= g(x))",
            "Limit(g(x), x, oo) == 0",
            "Sum(f(2*x) + f(2*x + 1), (x, 0, oo)) == v",
        ],
        then="Sum(f(x), (x, 0, oo)) == v",
    ),
    "sum-finite": Axiom(
        given=["integer(a)", "integer(b)", "a <= b + 1", "forall(x, integer(x) and a <= x <= b, defined(f(x)))"],
        then="defined(Sum(f(x), (x, a, b)))",
    ),
    "sum-term": Axiom(
        given=[
            "integer(c)",
            "lo <= c <= hi",
            "forall(x, integer(x) and lo <= x <= hi, f(x) >= 0)",
            "defined(Sum(f(x), (x, lo, hi)))",
        ],
        then="Sum(f(x), (x, lo, hi)) >= f(c)",
    ),
    "sum-positive": Axiom(
        given=["integer(lo)", "integer(hi)", "lo <= hi", f"forall(x, {_INSIDE}, f(x) > 0)"],
        then="Sum(f(x), (x, lo, hi)) > 0",
    ),
    "sum-swap": Axiom(
        given=[*FINITE, "integer(p)", "integer(q)", "p <= q + 1", "Sum(Sum(h(x, t), (x, lo, hi)), (t, p, q)) == v"],
        then="Sum(Sum(h(x, t), (t, p, q)), (x, lo, hi)) == v",
    ),
    "sum-swap-triangle": Axiom(
        given=[
            *FINITE,
            "integer(c)",
            "p == lo + c or p == lo + c + 1 and lo <= hi",
            "Sum(Sum(h(x, t), (x, t - c, hi)), (t, p, hi + c)) == v",
        ],
        then="Sum(Sum(h(x, t), (t, p, x + c)), (x, lo, hi)) == v",
    ),
    "telescope": Axiom(
        given=[
            "integer(a)",
            "integer(b)",
            "a <= b + 1",
            "defined(F(a))",
            "forall(x, integer(x) and a <= x <= b, f(x) == F(x + 1) - F(x))",
        ],
        then="Sum(f(x), (x, a, b)) == F(b + 1) - F(a)",
    ),
    "infinite-telescope": Axiom(
        given=["integer(a)", "forall(x, integer(x) and x >= a, f(x) == F(x + 1) - F(x))", "Limit(F(x), x, oo) == v"],
        then="Sum(f(x), (x, a, oo)) == v - F(a)",
    ),
    "partial-sums": Axiom(
        given=["integer(a)", "Sum(f(x), (x, a, oo)) == v"],
        then="Limit(Sum(f(x), (x, a, floor(t))), t, oo) == v",
    ),
    "sum-converges": Axiom(
        given=[
            "integer(a)",
            "forall(x, integer(x) and x >= a, Abs(f(x)) <= g(x))",
            "s > 1",
            "Limit(x**s*g(x), x, oo) == v",
        ],
        then="defined(Sum(f(x), (x, a, oo)))",
    ),
    "sum-dominated": Axiom(
        given=["forall(x, integer(x) and lo <= x <= hi, Abs(f(x)) <= g(x))", "lo <= hi", "Sum(g(x), (x, lo, hi)) == v"],
        then="Abs(Sum(f(x), (x, lo, hi))) <= v",
    ),
    "sum-diverges": Axiom(
        given=["Limit(x*log(x)*f(x), x, oo) != 0"],
        then="not defined(Sum(f(x), (x, a, oo)))",
    ),
    "terms-do-not-vanish": Axiom(
        given=["forall(x, integer(x) and x > n, Abs(f(x)) >= g(x))", "Limit(g(x), x, oo) > 0"],
        then="not defined(Sum(f(x), (x, a, oo)))",
    ),
    "sum-needs-values": Axiom(
        given=["integer(c)", "lo <= c <= hi", "not defined(f(c))"],
        then="not defined(Sum(f(x), (x, lo, hi)))",
    ),
    "induction": Axiom(
        given=["integer(a)", "Q(a)", "forall(x, integer(x) and x >= a and Q(x), Q(x + 1))", "integer(n)", "n >= a"],
        then="Q(n)",
    ),
    "largest-term": Axiom(
        given=[
            "integer(a)",
            "integer(b)",
            "a <= b",
            "forall(x, integer(x) and a <= x <= b, defined(f(x)))",
            "forall(y, integer(y) and a <= y <= b and forall(x, integer(x) and a <= x <= b, f(x) <= f(y)), Q(0))",
        ],
        then="Q(0)",
    ),
}
