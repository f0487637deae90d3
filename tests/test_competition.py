"""Recurrences, functional equations, tangents and roots with no closed form: each beside a spoiled twin."""

import pytest

from symevidence import prove
from symevidence.syntax.parser import parse
from symevidence.tactics.algebra.zeros import by_intermediate_value
from symevidence.tactics.prover import open_scope


def verdict(text):
    claim, *given = text.split("; ")
    return prove(claim, given, functions=["f(x)"] * ("f(" in text), timeout=30).verdict


def steps(equation):
    return f"forall(k, integer(k) and k >= 0, {equation})"


COUNT, POSITIVE = "integer(n) and n >= 0", "a > 0; b > 0; c > 0"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (f"a[9] == @; a[0] == 0; {steps('a[k + 1] == 2*a[k] + 1')}", "511", "512"),
        (f"a[n] == 1/(n + @); {COUNT}; a[0] == 1/2; {steps('a[k + 1] == a[k]/(1 + a[k])')}", "2", "3"),
        (f"a[n] == @**n - 1; {COUNT}; a[0] == 0; a[1] == 1; {steps('a[k + 2] == 3*a[k + 1] - 2*a[k]')}", "2", "3"),
        ("f(2) == @; forall(x, f(x) + 2*f(1 - x) == x**2)", "-2/3", "2/3"),
        ("sqrt(x**2 + 1) + sqrt(y**2 + 4) + sqrt(z**2 + 1) @ 5; x + y + z == 3", ">=", ">"),
        (f"a**5 + b**5 + c**5 @ a**2 + b**2 + c**2; {POSITIVE}; a*b*c == 1", ">=", ">"),
        ("x**2 + y**2 @ 61; x*y + x + y == 41; x**2*y + x*y**2 == 330", ">=", "=="),
        ("x == @; 3**x + 4**x == 5**x", "2", "3"),
        (f"Abs(@(n*x)) <= n*Abs(@(x)); {COUNT}", "sin", "cos"),
    ],
)
def test_a_claim_and_its_spoiled_twin(text, right, wrong):
    assert verdict(text.replace("@", right)) == "proved"
    assert verdict(text.replace("@", wrong)) == "refuted"


def test_hypotheses_hold_at_a_root_with_no_closed_form():
    assert verdict("x > 1; exp(x) == 2*x + 5; x > 0") == "proved"


@pytest.mark.parametrize("given", [["cos(x) == x", "x > 3/4"], ["floor(x) == 1/2"], ["tan(x) == 0", "1 < x < 2"]])
def test_a_change_of_sign_alone_is_no_root(given):
    assert by_intermediate_value(open_scope(list(map(parse, given)), 30)) is None
