"""Sums and products. Each claim has a spoiled twin, and mpmath checks the true one on short data."""

import re

import pytest

from symevidence import prove, recheck, result, verify, write_proofs
from symevidence.crosscheck.agreement import truth_at
from symevidence.syntax.notation import Notation, read
from symevidence.syntax.substitution import Lambda

EACH = "forall(i, integer(i) and 1 <= i <= n, {})".format
POSITIVE, MEAN = EACH("x[i] > 0"), "m == S(x[i])/n"
POINT = {"n": "4", "k": "2", "m": "5/6", "t": "3/5", "p": "1/3", "c": "5/2"}
SEQUENCES = {"x[]": "i**2/9", "y[]": "1/i", "a[]": "i**2/j"}

# The claim, its hypotheses, and the edit that spoils it. S(f) and P(f) run over i from 1 to n.
CASES = {
    "mean inside": ("S((x[i] - Sum(x[j], (j, 1, n))/n)**2) == S(x[i]**2) - S(x[i])**2/n", [], "**2/n", "**2"),
    "shift": ("Sum(x[i + 1]*x[i], (i, 1, n - 1)) == Sum(x[i]*x[i - 1], (i, 2, n))", [], "x[i - 1]", "x[i + 1]"),
    "reflection": ("S(x[n + 1 - i]) == S(x[i])", [], "n + 1", "n + 2"),
    "cut": ("Sum(x[i], (i, 1, k)) + Sum(x[i], (i, k + 1, n)) == S(x[i])", ["integer(k)", "1 <= k <= n"], "k + 1", "k"),
    "swap": ("S(Sum(a[i, j], (j, 1, n))) == S(Sum(a[j, i], (j, 1, n)))", [], "a[j, i]", "a[j, j]"),
    "triangle": ("S(Sum(x[j], (j, 1, i))) == S((n - i + 1)*x[i])", [], "- i + 1", "- i"),
    "off the diagonal": ("S(Sum(Indicator(i != j)*x[j], (j, 1, n))) == (n - 1)*S(x[i])", [], "n - 1", "n"),
    "Cauchy-Schwarz": ("S(x[i]*y[i])**2 <= S(x[i]**2)*S(y[i]**2)", [], "<=", ">="),
    "AM-GM": ("P(x[i])**(1/n) <= S(x[i])/n", [POSITIVE], "<=", ">="),
    "Jensen": ("S(exp(x[i])) >= n*exp(m)", [MEAN], "exp(m)", "exp(2*m)"),
    "triangle inequality": ("Abs(S(x[i] - 1)) <= S(Abs(x[i] - 1))", [], "<=", "=="),
    "squares": ("S(x[i]**2) <= S(x[i])**2", [POSITIVE], "<=", ">="),
    "Markov": ("S(Indicator(x[i] >= t)) <= S(x[i])/t", [POSITIVE, "t > 0"], "/t", "*t/2"),
    "likelihood": ("P(t*exp(-t*x[i])) == t**n*exp(-t*n*m)", [MEAN], "t*n*m", "t*m"),
    "any signs": ("P(t*(x[i] - 1)**2) == t**n*P(x[i] - 1)**2", [], "t**n", "t"),
    "indicators": ("P(Indicator(x[i] <= t)) == Indicator(x[n] <= t)", [EACH("x[i] <= x[n]")], "x[n] <= t", "1 > 0"),
    "factor by factor": ("P(1/(1 + x[i]**2)) <= 1", [], "<=", ">="),
    "score": ("Derivative(log(S(exp(t*x[i]))), t) == S(x[i]*exp(t*x[i]))/S(exp(t*x[i]))", [], "S(x[i]*", "S("),
    "under a product": ("Derivative(P(t + x[i]), t) == P(t + x[i])*S(1/(t + x[i]))", [POSITIVE, "t > 0"], "1/", "2/"),
    "rising factorial": ("P(t + i) == gamma(t + n + 1)/gamma(t + 1)", ["t > 0"], "n + 1", "n"),
    "real threshold": (
        "Sum(Indicator(x > c)*p*(1 - p)**x, (x, 0, oo)) == (1 - p)**(floor(c) + 1)",
        ["0 < p < 1", "c >= 0"],
        "x > c",
        "x >= c",
    ),
    "generating function": (
        "Sum(exp(t*x)*binomial(n, x)*p**x*(1 - p)**(n - x), (x, 0, n)) == (1 - p + p*exp(t))**n",
        ["0 <= p <= 1"],
        "p*exp(t)",
        "exp(t)",
    ),
    "coupons": ("S(1/(n + 1 - i)) == harmonic(n)", [], "harmonic(n)", "harmonic(n + 1)"),
}


def in_full(text):
    while found := re.search(r"\b([SP])\(", text):
        depth, end = 1, found.end()
        while depth:
            depth, end = depth + (text[end] == "(") - (text[end] == ")"), end + 1
        name = "Sum" if found[1] == "S" else "Product"
        text = f"{text[: found.start()]}{name}({text[found.end() : end - 1]}, (i, 1, n)){text[end:]}"
    return text


@pytest.mark.parametrize("name", CASES)
def test_a_claim_is_proved_and_its_twin_refuted(name):
    claim, given, old, new = CASES[name]
    given = ["integer(n)", "n >= 1", *map(in_full, given)]
    example = {key: read(text) for key, text in POINT.items()}
    example |= {key: Lambda(("i", "j")[: 1 + ("j" in text)], read(text)) for key, text in SEQUENCES.items()}
    finite = in_full(claim).replace(", oo)", ", 250)")  # the rest of the series is below mpmath's precision
    assert truth_at(Notation().expand(read(finite)), example)
    assert prove(in_full(claim), given, timeout=60).verdict == "proved"
    assert prove(in_full(claim.replace(old, new)), given, timeout=60).verdict == "refuted"


def test_a_missing_hypothesis_is_found():
    outcome = prove(in_full("log(P(x[i])) == S(log(x[i]))"), ["integer(n)", "n >= 1"])
    assert outcome.verdict == "undefined" and outcome.witness["n"]


def test_an_unknown_function_gets_a_simple_witness():
    assert prove("f(a + b) == f(a) + f(b)", functions=["f(x)"]).verdict == "refuted"


@result("mine.slope")
def slope(d):
    """Least squares through the origin, and a bound on the fit."""
    d.given("integer(n)", "n >= 1", in_full("S(x[i]**2) > 0"))
    d.have(in_full("S(x[i]*y[i])**2/S(x[i]**2) <= S(y[i]**2)"))
    return d.minimise(in_full("S((y[i] - b*x[i])**2)"), "b")


def test_a_derivation_finds_an_estimate_and_its_proof_replays(tmp_path):
    (report,) = verify(slope, timeout=120)
    assert report.verdict == "proved" and "#" not in report.to_json()["statement"]
    write_proofs([report], tmp_path / "proofs.json")
    assert [str(found.verdict) for found in recheck(tmp_path / "proofs.json")] == ["proved"]
