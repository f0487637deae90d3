"""Functions that the written code may define, because no standard library has them."""

from functools import cache
from typing import NamedTuple

from ..syntax.parser import Signature, parse
from ..syntax.substitution import substitute
from ..syntax.terms import Term, make


class Helper(NamedTuple):
    parameters: str
    meaning: str  # its exact value. Where d stands for a - b, it holds a - b - d, so that a proof must show that too
    body: str  # how it is computed
    about: str  # with the bound on any series that is cut


def _tail_series(terms: int) -> str:
    """y - 3 y**2 + 15 y**3 - ..., in y = 1/(2 x**2), nested."""
    return "*(1 - ".join(f"{2 * k + 1}*(0.5/x/x)" for k in range(terms)).removeprefix("1*") + ")" * (terms - 1)


HELPERS = {
    "hypot": Helper("a b", "sqrt(a**2 + b**2)", "", ""),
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
        " ((1/12 - Y*(1/360 - Y*(1/1260 - Y*(1/1680 - Y*(1/1188 - Y*691/360360)))))/x, True))".replace("Y", "(1/x/x)"),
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
    "log_beta": Helper(
        "a b",
        "loggamma(a) + loggamma(b) - loggamma(a + b)",
        "loggamma(Min(a, b)) - lgamma_diff(a + b, Max(a, b), Min(a, b))",
        "The logarithm of the beta function.",
    ),
}
INSTRUCTIONS = ("apart", "exact", "either_root")  # in the table of rewritings


@cache
def template(text: str) -> Term:
    return parse(text, dict.fromkeys((*HELPERS, *INSTRUCTIONS), Signature(None, False)))


def call(name: str, *args: Term) -> Term:
    return make("call", *args, name=name)


def applied(text: str, term: Term) -> Term:
    """A helper's meaning or body, at the arguments of this call."""
    return substitute(template(text), dict(zip(HELPERS[term.name].parameters.split(), term.args, strict=True)))


def meaning(term: Term) -> Term:
    """The same value with no helper in it."""
    if "call" not in term.ops:
        return term
    term = term.with_args(map(meaning, term.args))
    return applied(HELPERS[term.name].meaning, term) if term.op == "call" else term
