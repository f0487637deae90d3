import math
import random
from fractions import Fraction

import mpmath
import pytest
from conftest import assert_refused, rows, run

import symevidence as se
from symevidence.codegen import taylor
from symevidence.codegen.helpers import HELPERS, INSTRUCTIONS, call, meaning, template
from symevidence.codegen.proving import all_proved, proof_of
from symevidence.codegen.rewrites import REWRITES
from symevidence.codegen.writing import Writer
from symevidence.kernel import theorem as kernel
from symevidence.syntax.substitution import substitute
from symevidence.syntax.terms import TRUE, conjuncts, make, variable

MPMATH = vars(mpmath) | {"Abs": abs, "trigamma": lambda x: mpmath.psi(1, x)}


def drawn(generator, kind, low, high):
    size = math.exp(generator.uniform(math.log(low), math.log(high)))
    return round(size) if kind == "count" else size * generator.choice((1, -1) if kind == "signed" else (1,))


def exactly(formula, point):
    with mpmath.workdps(1000 if "erf" in formula else 120):
        return eval(formula, MPMATH | {name: mpmath.mpf(value) for name, value in point.items()})


def function_in(source, name="f"):
    exec(source, namespace := {})
    return namespace[name]


@pytest.mark.parametrize("row", rows("formulas.jsonl"), ids=lambda row: row["id"])
def test_written_code_agrees_with_mpmath(row):
    function, generator = function_in(se.code(row["formula"], given=row["given"]).source), random.Random(0)
    for _ in range(25):
        point = {name: drawn(generator, *kind) for name, kind in row["inputs"].items()}
        truth = exactly(row["formula"], point)
        assert abs(function(**point) - truth) <= 1e-11 * max(abs(truth), row["is_log"], 1e-110), point


@pytest.mark.parametrize("language", ["r", "c"])
def test_reserved_names_are_respelt(language):
    found = se.code("erf(int) + log(1 + log_add)", language, given=["log_add > 0", "int > 0"])
    assert "log_add_ is log_add" in found.source
    assert ("int_ is int" in found.source) == (language == "c")


def test_two_minus_signs_are_no_decrement():
    assert "return -(-x * y);" in Writer("c").source("f", {"x": "x", "y": "y"}, template("-((-x)*y)"), [])


def carried_out(term):
    term = term.with_args(map(carried_out, term.args))
    if term.op == "call" and term.name in INSTRUCTIONS:
        return term.args[0] if term.name == "exact" else make("log" if term.name == "apart" else "sqrt", *term.args)
    return term


def test_the_kernel_proves_each_row_of_the_table():
    halved = {"a": template("u + v"), "p": template("u - v")}  # any a and p; the prover knows whole angles only
    for row in REWRITES:
        claim = make("==", meaning(template(row.old)), meaning(carried_out(template(row.new))))
        given = conjuncts(template(row.given or "True"))
        if row.old == "asin(a)" and "p" in claim.free:  # what is left after the rows for asin(a) and atan(a) - atan(p)
            u, v = template("a/sqrt(1 - a**2)"), template("p/sqrt(1 - p**2)")
            claim = make("==", (u - v) / (1 + u * v), claim.args[1].args[1].args[0])
        if row.old[:4] in ("cos(", "sin(", "tan(") and "/2" in row.new:
            values = halved if "p" in claim.free else {"a": template("2*u")}
            claim, given = substitute(claim, values), [substitute(h, values) for h in given]
        assert kernel.establishes(proof_of(claim, given, 20), claim, given), row


def test_a_wrong_rewriting_is_not_proved():
    formula, given = template("log(x + 1) - log(x)"), [template("x > 0")]
    right, wrong = template("log_ratio(x + 1, x, 1)"), template("log_ratio(x + 1, x, 2)")
    assert all_proved([(right, TRUE)], [[formula, right]], given, 20)
    assert not all_proved([(wrong, TRUE)], [[formula, wrong]], given, 2)


@pytest.mark.parametrize("name", [name for name, helper in HELPERS.items() if helper.body])
def test_each_helper_computes_its_meaning(name):
    names, generator = HELPERS[name].parameters.split(), random.Random(1)
    source = Writer("python").source("f", {x: x for x in names}, call(name, *map(variable, names)), [])
    function = function_in(source)
    for _ in range(60):
        point = {x: drawn(generator, "log", 1e-3, 300) * (-1 if name == "log1mexp" else 1) for x in names}
        if name == "erf_step":
            point = {x: value / 30 for x, value in point.items()}
        if name == "power_gap":
            point["m"] %= 9
        if "d" in point and "b" in point:
            point["b"] = float(round(point["b"] * 1024) + 1) / 1024
            point["a"] = point["b"] + (d := round(point["d"] * 1024) / 1024)
            point["d"] = d
        with mpmath.workdps(200):
            truth = eval(HELPERS[name].meaning, MPMATH | {x: mpmath.mpf(value) for x, value in point.items()})
        floor = name in ("stirling", "lgamma_diff", "log_beta")
        tolerance = 2e-12 if name == "erfcx_gap" else 2e-13  # before its series starts, it cancels two digits
        assert abs(function(**point) - truth) <= tolerance * max(abs(truth), floor), point


def test_code_holds_where_the_value_is_too_small_for_its_digits_to_be_found():
    assert function_in(se.code("log(1 - exp(-exp(x)))").source)(1e5) == 0


@pytest.mark.parametrize(
    ("formula", "given", "point"),
    [
        ("atan(x) - x + x**3/3 - x**5/5", [], {"x": 1e-5}),
        ("1/r**2 - t**2*exp(r*t)/(exp(r*t) - 1)**2", ["r > 0", "t > 0"], {"r": 1e-7, "t": 3.0}),
        ("log(x) - digamma(x)", ["x > 0"], {"x": 1e12}),
        ("(x**c - 1)/c", ["x > 0", "c != 0"], {"x": 0.5, "c": -1030.0}),
    ],
    ids=["series", "series with a scale", "digamma", "overflow on the way"],
)
def test_hard_regimes(formula, given, point):
    assert abs(function_in(se.code(formula, given=given).source)(**point) / exactly(formula, point) - 1) < 1e-11


@pytest.mark.parametrize("formula", ["x - 2*tanh(x/2)", "gamma(1 + 2*x) - gamma(1 + x)**2", "1/sin(x) - 1/x"])
def test_a_series_keeps_to_its_bound(formula):
    cut = repr(taylor.series(template(formula), Fraction(1, 100)))
    for x in (-0.01, 0.001, 0.01):
        assert abs(exactly(cut, {"x": x}) / exactly(formula, {"x": x}) - 1) < taylor.BOUND + 2e-16


@pytest.mark.parametrize("formula", ["x*log(x)", "1/(1 - 30*x)", "Abs(x)", "exp(-1/x**2)"])
def test_no_series_is_given_for_what_is_not_analytic(formula):
    assert taylor.series(template(formula), Fraction(1, 25)) is None


def test_no_code_is_given_where_none_is_accurate():
    found = se.code("sin(x + y) - sin(x) - y*cos(x) + y**2*sin(x)/2 + y**3*cos(x)/6", seconds=0.2)
    assert found.source is None and "x = " in repr(found)


def test_what_cannot_be_written_is_refused():
    assert_refused(run("code", "zeta(x)", "--given", "x > 1"), "zeta")
    with pytest.raises(se.InputError, match="--name for_"):
        se.code("x", "c", name="for")


def test_a_logarithm_holds_where_data_prior_and_hypothesis_all_agree():
    formula = "k*log(r) + (k + a)*log(b + 1) - r + loggamma(a) - a*log(b) - loggamma(k + a)"
    found = se.code(formula, given=["integer(k)", "k >= 0", "0 < a < 1e6", "0 < b < 1e6", "0 < r < 1e6"])
    point = {"k": 790, "r": 790.5, "a": 682646.7, "b": 863.56}
    assert abs(function_in(found.source)(**point) - exactly(formula, point)) < 1e-11


def test_code_holds_at_the_last_float_of_a_range():
    formula, point = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))", {"p": 1 - 2**-53, "q": 1.5957409400785945e-07}
    function = function_in(se.code(formula, given=["0 < p < 1", "0 < q < 1"]).source)
    assert abs(function(**point) / exactly(formula, point) - 1) < 1e-11


def test_r_code_does_not_multiply_in_32_bits():
    source = Writer("r").source("f", {x: x for x in "nkx"}, template("n*k + 2*x"), [])
    assert "n <- as.double(n)" in source and "k <- as.double(k)" in source and "as.double(x)" not in source


@pytest.mark.parametrize(("language", "name"), [("r", "NA_real_"), ("c", "M_LN2"), ("python", "OverflowError")])
def test_the_names_of_constants_are_respelt(language, name):
    assert Writer(language).spelt(name) != name


def test_sizes_beyond_the_search_are_no_crash():
    assert taylor.series(template("10**400*x"), Fraction(1, 25)) is None
    with pytest.raises(se.InputError, match="Rescale"):
        se.code("x*y", given=["x > 1e40"])


def test_the_comment_does_not_understate_the_error():
    source = se.code("exp(-x)", given=["x > 800"]).source
    assert "at most 1.2e-16" in source and "below 2.2e-308" in source
