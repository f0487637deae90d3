"""Lemmas: those that ship with the toolkit, and those of a user's file."""

import pytest

from symevidence import InputError, lemma, prove, verify
from symevidence.derivation.result import library
from symevidence.kernel import axioms

USERS_FILE = '''
from symevidence import lemma, result


@lemma("mine.mills", "x*sqrt(pi)*(1 - erf(x)) < exp(-x**2)", given="x > 0")
def mills(d):
    """Mills's ratio."""


@lemma("mine.slip", "Integral((exp(-a*x) - exp(-b*x))/x, (x, 0, oo)) == log(b/a) + 1", given="0 < a < b")
def slip(d):
    d.apply("tonelli", h="x -> x")


@lemma("mine.weakened", "s**2 == 9")
def weakened(d):
    d.given("s == 3")


@lemma("mine.frullani", "Integral((exp(-a*x) - exp(-b*x))/x, (x, 0, oo)) == log(b/a)", given="0 < a < b")
def frullani(d):
    d.apply(
        "tonelli", h="x, t -> exp(-t*x)", f="x -> (exp(-a*x) - exp(-b*x))/x", g="t -> 1/t", lo=0, hi="oo", p="a", q="b"
    )


@lemma("mine.false", "exp(x) < 1 + x**3")
def false(d):
    pass


@result("mine.integral")
def integral(d):
    d.given("k > 0")
    return d.have("Integral(3*exp(-k*u)*(1 - exp(-k*u))/u, (u, 0, oo)) == 3*log(2)")


@result("mine.bound")
def bound(d):
    d.given("y > 1")
    return d.have("1 - erf(2*y - 1) < exp(-(1 - 2*y)**2)/((2*y - 1)*sqrt(pi))")


@result("mine.leaning")
def leaning(d):
    return d.have("exp(y) < 2 + y**3")
'''


@pytest.mark.xdist_group("lemmas")
@pytest.mark.parametrize("id", [id for id in library() if not id.startswith("law.")])
def test_each_lemma_is_proved(id):
    (report,) = verify(id)
    assert report.verdict == "proved"


def test_each_integral_or_series_that_is_an_axiom_defines_a_function():
    particular = [name for name, axiom in axioms.RULES.items() if "oo)) ==" in axiom.then and "f(" not in axiom.then]
    assert len({name.partition("-")[0] for name in particular}) == len(particular)  # one each
    for name in particular:
        assert name.partition("-")[0] in axioms.schema(name)[-1].args[1].ops


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Integral(5*exp(3*x - x**2/v), (x, -oo, oo)) == 5*sqrt(pi*v)*exp(9*v/4)", "v > 0"),
        ("Integral(t**k*exp(-t - 4/t), (t, 0, oo)) == 2*2**(k + 1)*besselk(k + 1, 4)", "k > 0"),
        ("Sum(k**2*exp(-m)*m**k/factorial(k), (k, 0, oo)) == m + m**2", "m > 0"),
        ("Sum(3/k**5, (k, 1, oo)) == 3*zeta(5)", "True"),
    ],
)
def test_a_lemma_is_found_in_another_spelling(claim, given):
    assert prove(claim, [given]).verdict == "proved"
    assert prove(f"{claim} + 1/1000", [given]).verdict == "refuted"


def test_a_users_lemmas_serve_the_results_after_them(tmp_path):
    (path := tmp_path / "mine.py").write_text(USERS_FILE)
    reports = {report.id.removeprefix("mine."): report for report in verify(str(path))}
    assert [name for name, report in reports.items() if report.verdict != "proved"] == [
        "slip",
        "weakened",
        "false",
        "leaning",
    ]
    assert "may not add a hypothesis" in reports["weakened"].problem and str(path) in reports["false"].steps[-1].place
    assert "mine.frullani" in reports["integral"].depends_on and "mine.mills" in reports["bound"].depends_on


def test_a_lemma_is_about_numbers():
    with pytest.raises(InputError, match="about numbers"):
        lemma("mine.sequence", "x[1]**2 >= 0")
