"""Functions that the written code may define, because no standard library has them."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ..syntax.parser import Signature, parse
from ..syntax.substitution import substitute
from ..syntax.terms import Term, make
from .taylor import BOUND, series


class Helper(NamedTuple):
    parameters: str
    meaning: str  # its exact value. Where d stands for a - b, it holds a - b - d, so that a proof must show that too
    body: str  # how it is computed
    about: str  # with the bound on any series that is cut


def _tail_series(terms: int) -> str:
    """y - 3 y**2 + 15 y**3 - ..., in y = 1/(2 x**2), nested."""
    return "*(1 - ".join(f"{2 * k + 1}*(0.5/x/x)" for k in range(terms)).removeprefix("1*") + ")" * (terms - 1)


def _stirling_gap() -> str:
    terms = (f"power_gap(d/a, {2 * k + 1})/{divisor}" for k, divisor in enumerate((12, 360, 1260, 1680, 1188)))
    return "(" + " - (1/a/a)*(".join(terms) + ")))))/a"


_Y = "(1/x/x)"
HELPERS = {
    "hypot": Helper("a b", "sqrt(a**2 + b**2)", "", ""),
    "sign_of": Helper("x", "Abs(x)/x", "Piecewise((-1, x < 0), (1, True))", "The sign of x."),
    "log_add": Helper(
        "a b", "log(exp(a) + exp(b))", "Max(a, b) + log1p(exp(-Abs(a - b)))", "log(exp(a) + exp(b)), without overflow."
    ),
    "log1mexp": Helper(
        "x",
        "log(1 - exp(x))",
        "Piecewise((log(-expm1(x)), x > -0.7), (log1p(-exp(x)), True))",
        "log(1 - exp(x)) for x < 0, after Maechler (2012).",
    ),
    "log_ratio": Helper(
        "a b d",
        "log(a) - log(b) + (a - b - d)",
        "Piecewise((log1p(d/b), Abs(d) < b/2), (log(a) - log(b), True))",
        "log(a/b), given d = a - b.",
    ),
    "log1pmx": Helper(
        "x",
        "log(1 + x) - x",
        "Piecewise((x/(2 + x)*(2*Y*(1/3 + Y*(1/5 + Y*(1/7 + Y*(1/9 + Y*(1/11 + Y/13))))) - x), Abs(x) < 0.1),"
        " (log1p(x) - x, True))".replace("Y", "(x/(2 + x))**2"),
        "log(1 + x) - x. The series is cut at a relative error below 1e-17.",
    ),
    "expm1mx": Helper(
        "x",
        "exp(x) - 1 - x",
        "Piecewise((x**2/2*(1 + x/3*(1 + x/4*(1 + x/5*(1 + x/6*(1 + x/7*(1 + x/8*(1 + x/9))))))), Abs(x) < 0.04),"
        " (expm1(x) - x, True))",
        "exp(x) - 1 - x. The series is cut at a relative error below 1e-17.",
    ),
    "exprel": Helper("x", "(exp(x) - 1)/x", "Piecewise((1, x == 0), (expm1(x)/x, True))", "(exp(x) - 1)/x."),
    "log1prel": Helper("x", "log(1 + x)/x", "Piecewise((1, x == 0), (log1p(x)/x, True))", "log(1 + x)/x."),
    "sinmx": Helper(
        "x",
        "sin(x) - x",
        "Piecewise((-x*x**2/6*(1 - x**2/20*(1 - x**2/42*(1 - x**2/72*(1 - x**2/110*(1 - x**2/156))))), Abs(x) < 0.2),"
        " (sin(x) - x, True))",
        "sin(x) - x. The series is cut at a relative error below 1e-17.",
    ),
    "sinhmx": Helper(
        "x",
        "sinh(x) - x",
        "Piecewise((x*x**2/6*(1 + x**2/20*(1 + x**2/42*(1 + x**2/72*(1 + x**2/110*(1 + x**2/156))))), Abs(x) < 0.2),"
        " (sinh(x) - x, True))",
        "sinh(x) - x. The series is cut at a relative error below 1e-17.",
    ),
    "erfcx": Helper(
        "x",
        "exp(x**2)*erfc(x)",
        f"Piecewise((exp(x**2)*erfc(x), x < 20), ((1 - {_tail_series(8)})/x/sqrt(pi), True))",
        "exp(x^2) erfc(x). The asymptotic series is cut at a relative error below 1e-17.",
    ),
    "erfcx_gap": Helper(
        "x",
        "1 - x*sqrt(pi)*exp(x**2)*erfc(x)",
        f"Piecewise((1 - x*sqrt(pi)*exp(x**2)*erfc(x), x < 8), ({_tail_series(18)}, True))",
        "1 - x sqrt(pi) erfcx(x). The asymptotic series is cut at a relative error below 1e-16.",
    ),
    "stirling": Helper(
        "x",
        "loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2",
        "Piecewise((loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2, x < 15),"
        " ((1/12 - Y*(1/360 - Y*(1/1260 - Y*(1/1680 - Y*(1/1188 - Y*691/360360)))))/x, True))".replace("Y", _Y),
        "What Stirling's formula leaves of log gamma. The series is cut at an error below 1e-17.",
    ),
    "deviance_part": Helper(
        "a m",
        "a*(log(a) - log(m)) + m - a",
        "Piecewise((-a*log1pmx((m - a)/a), Abs(m - a) < a/2), (a*(log(a) - log(m)) + (m - a), True))",
        "a log(a/m) + m - a, after Loader (2000).",
    ),
    "lgamma_diff": Helper(
        "a b d",
        "loggamma(a) - loggamma(b) + (a - b - d)",
        "Piecewise((loggamma(a) - loggamma(b), Min(a, b) < 15),"
        " ((b - 1/2)*log_ratio(a, b, d) + d*(log(a) - 1) + (stirling(a) - stirling(b)), True))",
        "log(gamma(a)/gamma(b)), given d = a - b.",
    ),
    "digamma_gap": Helper(
        "x",
        "log(x) - digamma(x)",
        "Piecewise((digamma_gap(x + 1) - log1pmx(1/x), 0 < x < 15),"
        " (0.5/x + Y*(1/12 - Y*(1/120 - Y*(1/252 - Y*(1/240 - Y*(1/132 - Y*691/32760))))), x > 0))".replace("Y", _Y),
        "log(x) - digamma(x) for x > 0. The asymptotic series is cut at a relative error below 1e-16.",
    ),
    "trigamma_gap": Helper(
        "x",
        "trigamma(x) - 1/x",
        "Piecewise((trigamma_gap(x + 1) + 1/x/x/(x + 1), 0 < x < 20),"
        " (Y*(0.5 + (1/6 - Y*(1/30 - Y*(1/42 - Y*(1/30 - Y*(5/66 - Y*691/2730)))))/x), x > 0))".replace("Y", _Y),
        "trigamma(x) - 1/x for x > 0. The asymptotic series is cut at a relative error below 1e-16.",
    ),
    "power_gap": Helper(
        "t m", "exp(-m*log(1 + t)) - 1 + m*t", "expm1mx(-m*log1p(t)) - m*log1pmx(t)", "(1 + t)^-m - 1 + m t."
    ),
    "lgamma_gap": Helper(
        "a d",
        "loggamma(a + d) - loggamma(a) - d*digamma(a)",
        "Piecewise((lgamma_gap(a + 1, d) - log1pmx(d/a), 0 < Min(a, a + d) < 25 and a < 1e15),"
        f" ((a + d - 1/2)*log1pmx(d/a) + d*(d/a) + {_stirling_gap()}, Min(a, a + d) >= 25))",
        "What its tangent at a leaves of log gamma at a + d. Stirling's series is cut at a relative error below 1e-15.",
    ),
    "erf_step": Helper(
        "a b d",
        "erf(a) - erf(b) + (a - b - d)",
        "Piecewise((2/sqrt(pi)*d*exp(-Y)*(1 + d**2*((2*Y - 1)/12 + d**2*(4*Y*(Y - 3) + 3)/480)),"
        " Abs(d)*(1 + Abs(a)) < 0.005), (erfc(b) - erfc(a), Min(a, b) > 0.5), (erfc(-a) - erfc(-b), Max(a, b) < -0.5),"
        " (erf(a) - erf(b), True))".replace("Y", "((a + b)/2)**2"),
        "erf(a) - erf(b), given d = a - b. The series is cut at a relative error below 1e-16.",
    ),
    "log_beta": Helper(
        "a b",
        "loggamma(a) + loggamma(b) - loggamma(a + b)",
        "loggamma(Min(a, b)) - lgamma_diff(a + b, Max(a, b), Min(a, b))",
        "The logarithm of the beta function.",
    ),
}
_WITHIN = " within "
INSTRUCTIONS = ("apart", "exact", "either_root")  # in the table of rewritings


@cache
def template(text: str) -> Term:
    return parse(text, dict.fromkeys((*HELPERS, *INSTRUCTIONS), Signature(None, False)))


def call(name: str, *args: Term) -> Term:
    return make("call", *args, name=name)


@cache
def helper_named(name: str) -> Helper:
    """One of the table's, or a series, whose name is its formula and its radius. With no series it has no body."""
    if name in HELPERS:
        return HELPERS[name]
    formula, radius = name.split(_WITHIN)
    cut = series(meaning(template(formula)), Fraction(radius))
    body = f"Piecewise(({cut!r}, Abs(x) < {radius}), ({formula}, True))" if cut else ""
    return Helper("x", formula, body, f"{formula}. The Taylor series is cut at a relative error below {BOUND}.")


def by_series(formula: Term, radius: Fraction, argument: Term) -> Term | None:
    name = f"{formula!r}{_WITHIN}{radius}"
    return call(name, argument) if helper_named(name).body else None


def is_series(term: Term) -> bool:
    return term.op == "call" and _WITHIN in term.name


def meaning(term: Term) -> Term:
    """The same value with no helper in it."""
    if "call" not in term.ops:
        return term
    term = term.with_args(map(meaning, term.args))
    if term.op != "call":
        return term
    helper = helper_named(term.name)
    return substitute(meaning(template(helper.meaning)), dict(zip(helper.parameters.split(), term.args, strict=True)))
