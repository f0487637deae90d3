from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, strategies as st

from symevidence import InputError
from symevidence.errors import suggestion
from symevidence.laws import LAWS
from symevidence.syntax.parser import BUILT_IN, parse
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


def chance(numbers):
    """Statistics of these numbers, and statements about them."""
    comparisons = st.builds(make, st.sampled_from(["<", ">=", "==", "!="]), numbers, numbers)
    events = comparisons | st.builds(make, st.sampled_from(["and", "or"]), comparisons, comparisons)

    def perhaps_given(subjects):
        conditions = st.lists(numbers | events, min_size=1, max_size=2)
        return subjects | st.builds(lambda subject, given: make("given", subject, *given), subjects, conditions)

    def statistic(names, *args):
        return st.builds(lambda name, *args: make("statistic", *args, name=name), st.sampled_from(names), *args)

    def law(name, value):
        return make("law", *(make("keyword", value, name=keyword) for keyword in LAWS[name].keywords), name=name)

    statistics = st.one_of(
        statistic(["E", "Var", "entropy"], perhaps_given(numbers)),
        statistic(["P"], perhaps_given(events)),
        statistic(["Cov", "Corr"], numbers, perhaps_given(numbers)),
        statistic(["pdf", "cdf", "KL"], perhaps_given(numbers), numbers),
        st.builds(make, st.just("Indicator"), events),
    )
    laws = st.builds(law, st.sampled_from(sorted(LAWS)), numbers)
    return statistics, events | st.builds(make, st.just("~"), perhaps_given(numbers), laws)


def _compounds(inner):
    names = st.sampled_from("xy")
    return st.one_of(
        chance(inner)[0],
        st.builds(make, st.sampled_from(["pow", "div"]), inner, inner),
        st.builds(lambda f, n, i: make("Product", f, 1, n, name=i), inner, inner, names),
        st.builds(lambda f, x, at: make("Derivative", f, at or variable(x), name=x), inner, names, st.none() | inner),
    )


statistical = st.recursive(st.sampled_from(list(map(variable, "xyX"))), _compounds, max_leaves=6)
statistical_claims = statistical | chance(statistical)[1]


@given(statistical_claims)
def test_statistical_notation_is_read_back_as_it_was(term):
    assert parse(repr(term)) is term


@pytest.mark.parametrize(
    "text",
    [
        "Derivative(f**x, x, 2)",
        "Derivative(x**5, x = 1, 3)",
        "Derivative(Derivative(x*y, x, 2), y)",
        "Derivative(Derivative(x**5, x = 1), x)",
        "(p | K == k, N > 2) ~ Beta(a=a + k, b=b)",
        "random(X, Y) and independent(X, Y)",
        "X[i] ~ Poisson(rate=r)",
    ],
)
def test_text_is_printed_as_it_is_written(text):
    assert repr(parse(text)) == text


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        *((word, None) for word in ("foo", "KL", "lg", "bar", "mean", "sd", "T", "Student_t_distribution", "")),
        *{"Norml": "Normal", "sqr": "sqrt", "epx": "exp", "abs": "Abs", "Gama": "Gamma", "gama": "gamma"}.items(),
        *{"lgamma": "loggamma", "binom": "binomial", "Possion": "Poisson", "Integrate": "Integral"}.items(),
    ],
)
def test_a_name_is_suggested_only_when_it_is_close(word, meant):
    assert suggestion(word, [*BUILT_IN, *LAWS]) == (f" Did you mean '{meant}'?" if meant else "")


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
