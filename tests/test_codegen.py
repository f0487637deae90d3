import math
import random

import mpmath
import pytest
from conftest import assert_refused, rows, run

import symevidence as se
from symevidence.codegen.helpers import HELPERS, INSTRUCTIONS, call, meaning, template
from symevidence.codegen.proving import all_proved, is_proved
from symevidence.codegen.rewrites import REWRITES
from symevidence.codegen.writing import Writer
from symevidence.syntax.substitution import substitute
from symevidence.syntax.terms import TRUE, conjuncts, make, variable

MPMATH = vars(mpmath)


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
        if row.old[:3] in ("cos", "sin", "tan") and "/2" in row.new:
            values = halved if "p" in claim.free else {"a": template("2*u")}
            claim, given = substitute(claim, values), [substitute(h, values) for h in given]
        assert is_proved(claim, given, 20), row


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
        if "d" in point:
            point["b"] = float(round(point["b"] * 1024) + 1) / 1024
            point["a"] = point["b"] + (d := round(point["d"] * 1024) / 1024)
            point["d"] = d
        with mpmath.workdps(200):
            truth = eval(HELPERS[name].meaning, MPMATH | {x: mpmath.mpf(value) for x, value in point.items()})
        floor = name in ("stirling", "lgamma_diff", "log_beta")
        tolerance = 2e-12 if name == "erfcx_gap" else 2e-13  # before its series starts, it cancels two digits
        assert abs(function(**point) - truth) <= tolerance * max(abs(truth), floor), point


def test_code_holds_where_the_value_is_too_small_for_its_digits_to_be_found():
    found = se.code("log(1 - exp(-exp(x)))", seconds=2)
    assert found.source is None or function_in(found.source)(1e5) == 0


def test_no_code_is_given_where_none_is_accurate():
    found = se.code("atan(x) - x + x**3/3 - x**5/5", seconds=0.5)
    assert found.source is None and "x = " in repr(found)


def test_what_cannot_be_written_is_refused():
    assert_refused(run("code", "zeta(x)", "--given", "x > 1"), "zeta")
    with pytest.raises(se.InputError, match="--name for_"):
        se.code("x", "c", name="for")
