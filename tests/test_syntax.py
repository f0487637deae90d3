from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, strategies as st

from symevidence import InputError
from symevidence.syntax.parser import parse
from symevidence.syntax.substitution import canonical, substitute
from symevidence.syntax.sympy_bridge import from_sympy, to_sympy
from symevidence.syntax.terms import lift, make, variable

POINT = {"x": Fraction(3, 7), "y": Fraction(-5, 2), "z": Fraction(11, 3)}
leaves = st.sampled_from([*map(variable, POINT), *map(lift, (1, 2, -3, Fraction(1, 2), Fraction(-2, 3)))])
arithmetic = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(
            lambda op, args: make(op, *args), st.sampled_from(["add", "mul"]), st.lists(inner, min_size=2, max_size=3)
        ),
        st.builds(lambda a, b: make("div", a, b), inner, inner),
        st.builds(lambda a: make("neg", a), inner),
        st.builds(lambda a, n: make("pow", a, n), inner, st.integers(-2, 3)),
    ),
    max_leaves=10,
)


def exactly(term):
    """The value at POINT by Python's own fractions, or None."""
    args = list(map(exactly, term.args))
    if None in args:
        return None
    try:
        return {
            "number": lambda: term.number,
            "variable": lambda: POINT[term.name],
            "add": lambda: sum(args),
            "mul": lambda: sympy.prod(args),
            "neg": lambda: -args[0],
            "div": lambda: args[0] / args[1],
            "pow": lambda: args[0] ** args[1],
        }[term.op]()
    except ZeroDivisionError:
        return None


@given(arithmetic)
def test_printing_and_parsing_keep_the_value(term):
    again = parse(repr(term))
    assert exactly(again) == exactly(term)
    assert repr(parse(repr(again))) == repr(again)


@given(arithmetic)
def test_sympy_and_back_keep_the_value(term):
    assume(exactly(term) is not None)
    assert exactly(from_sympy(to_sympy(term))) == exactly(term)


@given(
    st.lists(
        st.sampled_from(
            "x 1 0.5 ( ) , + - * / ** == < and not oo log Sum Limit Piecewise forall P | True é \\ 1e9".split()
        ),
        max_size=14,
    )
)
def test_any_text_parses_or_is_refused(tokens):
    try:
        term = parse(" ".join(tokens))
    except InputError as error:
        assert "column" in str(error)
    else:
        assert repr(parse(repr(term))) == repr(term)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2**2", -4),
        ("2^3^2", 512),
        ("2**-1", Fraction(1, 2)),
        ("1/2/2", Fraction(1, 4)),
        ("2*3^2", 18),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1 - 2 - 3", -4),
    ],
)
def test_precedence(text, value):
    assert exactly(parse(text)) == value


def test_a_name_is_a_function_only_before_a_bracket():
    assert parse("beta + gamma*lambda + E + I + N + S + κ + gamma(beta)").free == {
        "beta",
        "gamma",
        "lambda",
        "E",
        "I",
        "N",
        "S",
        "κ",
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x + * 2", "column 5"),
        ("2 x", r"needs \*"),
        ("p(1 - p)", r"needs \*"),
        ("n!", "factorial"),
        ("choose(n, 2)", "binomial"),
        ("gama(x)", "'gamma'"),
        ("log(x, 2)", "1 argument"),
        ("(x < 1) + 1", "not a statement"),
        ("oo + 1 > 0", "oo can only"),
        ("__import__('os')", "unknown function"),
        ("(" * 5000 + "x" + ")" * 5000, "nested"),
        ("x" + "/x" * 5000, "nested"),
        ("x + " * 9000 + "x", "limit"),
        ("1e999999", "digits"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_text_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        parse(text)


def test_substitution_does_not_capture():
    moved = substitute(parse("Integral(x*y, (x, 0, x))"), {"y": variable("x")})
    assert canonical(moved) is canonical(parse("Integral(t*x, (t, 0, x))"))
