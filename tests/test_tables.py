"""Numbers as LaTeX tables and macros."""

import json
import re

import pytest
from conftest import assert_refused, mp, run
from test_latex import HOSTILE, compiled, needs_tex

import symevidence as se


def commands(source):
    return dict(re.findall(r"newcommand\{\\(\w+)\}\{\\ensuremath\{(.*)\}\}", source))


def coin(successes, theta="1/2"):
    return se.evaluate("beta-binomial", theta=theta, n=20, successes=successes, alpha0=1, beta0=1, digits=4)


def test_results_on_one_model_share_a_table_with_what_varies_in_its_head():
    source = se.latex(coin(10), coin(14), style="fragment")
    ratios = [mp.nstr(21 * mp.binomial(20, k) / 2**20, 4, strip_zeros=False) for k in (10, 14)]
    assert source.count(r"\toprule") == 1 and "$s$ & $10$ & $14$" in source
    assert f"Relative belief ratio & ${ratios[0]}$ & ${ratios[1]}$" in source and r"\theta = 0.5$" in source


@pytest.mark.parametrize(
    ("value", "shown"),
    [("1.58", "x = 1.58$"), ("2/3", "x = 2/3$"), ("1000/7001", r"x \approx 0.142836737609$"), ("1e-9", "10^{-9}$")],
)
def test_an_input_is_exact_or_marked(value, shown):
    assert shown in se.latex(se.value_of("x**2", x=value), style="fragment")


def test_macros_hold_the_numbers_of_the_json():
    command = ("combine", "odds", "1/2", "7", "--digits", "5")
    numbers, macros = json.loads(run(*command, "--json").stdout), commands(run(*command, "--latex", "macros").stdout)
    assert macros == {"symCombineValue": numbers["value"], "symCombineWorstRegret": numbers["worst_regret"]}
    assert macros["symCombineValue"] == mp.nstr(mp.sqrt(3.5), 5)
    assert_refused(run(*command, "--json", "--latex", "macros"), "--latex or --json")


@needs_tex
def test_every_kind_of_number_compiles(tmp_path):
    model = se.Model(
        "exp(-n*t)*t**s", "t", {"t": "Gamma(shape=2, rate=1)"}, ["n > 0", "s >= 0"], name=f"{HOSTILE}\n\\input{{x}}"
    )
    numbers = [
        coin(14, ("0.4", "0.6")),
        se.evaluate(model, t=1, n=3, s=4, digits=4, content="0.95"),
        *(se.bias("location-normal", n=n, mu=0, mu0=0, tau0=1, sigma=1, delta="1/2", digits=3) for n in (5, 10)),
        se.combine("bayes-factors", [10, 1000], kappa="inf"),
        se.combine_distributions([[1, 1, 1], [1, 2, 6]]),
        se.value_of("log(1 + x) - x", x="exp(-700)", digits=5),
    ]
    document, macros = se.latex(*numbers), se.latex(*numbers, style="macros")
    assert document.count(r"\bottomrule") == 6 and r"0.4 < \theta < 0.6" in document
    assert commands(macros)["symFormulaValue"] == r"-4.8607 \times 10^{-609}"
    uses = "\n\n".join(f"\\{name}" for name in commands(macros))
    compiled(tmp_path, document.replace(r"\end{document}", rf"{macros}{uses}\end{{document}}"))
