"""The table of rewritings, and what its rows make of a part of a formula.

Most rows part a function into a leading term and a small remainder. The leading term then cancels exactly against
the rest of the formula, and only remainders are left to be rounded.
"""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, add, make, subterms
from .cancelling import Locations, cancelled
from .forms import factors, is_negative, logarithm, summands, tidied, unsigned
from .helpers import template

_MOST_PARTNERS = 24


class Rewrite(NamedTuple):
    """In `new`, apart(x) is log(x) taken apart, and exact(x) is x with its subtractions done exactly.

    The hole p takes each partner in turn: the argument of a like function, or what `partners` names.
    """

    old: str
    new: str
    given: str = ""
    partners: str = ""


_STIRLING = "{0}*apart({1}) - {1} + deviance_part({0}, {1}) - apart({0})/2 + apart(2*pi)/2 + stirling({0})"
_BETA = " + ".join([_STIRLING.format("a", "((a + b)*p)"), _STIRLING.format("b", "((a + b)*exact(1 - p))")])
_COSINES = ("sqrt(exact(1 - a**2))", "sqrt(exact(1 - p**2))")
_SINE_OF_GAP = f"exact(a**2 - p**2)/(a*{_COSINES[1]} + p*{_COSINES[0]})"
REWRITES = [
    Rewrite("log(a)", "apart(a)", "a > 0"),
    Rewrite("log(a)", "log(1 + exact(a - 1))", "a > 0"),
    Rewrite("log(a)", "exact(a - 1) + log1pmx(exact(a - 1))", "a > 0"),
    Rewrite("log(a/b)", "log_ratio(a, b, exact(a - b))", "a > 0 and b > 0"),
    Rewrite("log(a)", "log(p) + log_ratio(a, p, exact(a - p))", "a > 0 and p > 0"),
    Rewrite("log(a)", "apart(p) + log_ratio(a, p, exact(a - p))", "a > 0 and p > 0", "multiples"),
    Rewrite("log_add(a, b)", "b + exp(a - b)*log1prel(exp(a - b))"),
    Rewrite("log(a)", "log(p) + log(a/p)", "a > 0 and p > 0"),
    Rewrite("log(a)", "log(p) + exact(a - p)/p + log1pmx(exact(a - p)/p)", "a > 0 and p > 0"),
    Rewrite("log(a + b)", "apart(a) + log(1 + b/a)", "a > 0 and a + b > 0"),
    Rewrite("log(a + b)", "log_add(apart(a), apart(b))", "a > 0 and b > 0"),
    Rewrite("log_ratio(a, b, d)", "d/b + log1pmx(d/b)", "a > 0 and b > 0 and d == a - b"),
    Rewrite("exp(a)", "1 + expm1(a)"),
    Rewrite("exp(a)", "1 + a + expm1mx(a)"),
    Rewrite("expm1(a)", "a + expm1mx(a)"),
    Rewrite("expm1(a)", "-exp(a)*expm1(-a)"),
    Rewrite("expm1(a)", "a*exprel(a)", "a != 0"),
    Rewrite("log1mexp(a)", "apart(-a) + log(exprel(a))", "a < 0"),
    Rewrite("log1mexp(a)", "-exp(a)*log1prel(-exp(a))", "a < 0"),
    Rewrite("exp(a)", "1/exp(-a)"),
    Rewrite("exp(a)", "exp(p) + exp(p)*expm1(exact(a - p))"),
    Rewrite("a**b", "exp(b*apart(a))", "a > 0"),
    Rewrite("a**b", "exp(b*log(1 + exact(a - 1)))", "a > 0"),
    Rewrite("a**b", "1 + expm1(b*log(a))", "a > 0"),
    Rewrite("a**b", "p**b + p**b*expm1(b*log_ratio(a, p, exact(a - p)))", "a > 0 and p > 0"),
    Rewrite("sqrt(a)", "p + exact(a - p**2)/(sqrt(a) + p)", "a >= 0 and p > 0", "summands"),
    Rewrite("sqrt(a + b)", "hypot(either_root(a), either_root(b))", "a >= 0 and b >= 0"),
    Rewrite("sqrt(a + b)", "Abs(either_root(a))*sqrt(1 + b/a)", "a > 0 and a + b >= 0"),
    Rewrite("loggamma(a)", "loggamma(p) + lgamma_diff(a, p, exact(a - p))", "a > 0 and p > 0"),
    Rewrite("loggamma(a)", "loggamma(p) + loggamma(q) - log_beta(p, q)", "p > 0 and q > 0 and a == p + q"),
    Rewrite(
        "loggamma(a)",
        "loggamma(p) + loggamma(q) - log_beta(p, q) - log(a)",
        "a > 0 and p > 0 and q > 0 and a == p + q - 1",
    ),
    Rewrite(
        "loggamma(a)",
        "loggamma(p) + loggamma(q) - log_beta(p, q) + lgamma_diff(a, p + q, exact(a - p - q))",
        "a > 0 and p > 0 and q > 0",
    ),
    Rewrite(
        "loggamma(a)",
        "loggamma(p) + exact(a - p)*(log(p) - digamma_gap(p)) + lgamma_gap(p, exact(a - p))",
        "a > 0 and p > 0",
        "or one",
    ),
    Rewrite("lgamma_diff(a, b, d)", "d*(log(b) - digamma_gap(b)) + lgamma_gap(b, d)", "a > 0 and b > 0 and d == a - b"),
    Rewrite(
        "lgamma_diff(a, b, d)",
        "loggamma(d + 1) - log_beta(b, d + 1) - log(a)",
        "a > 0 and b > 0 and d > -1 and d == a - b",
    ),
    Rewrite("gamma(a)", "exp(loggamma(a))", "a > 0"),
    Rewrite("loggamma(a)", "(a - 1/2)*apart(a) - a + apart(2*pi)/2 + stirling(a)", "a > 0"),
    Rewrite("loggamma(a)", _STIRLING.format("a", "p"), "a > 0 and p > 0", "means"),
    Rewrite(
        "log_beta(a, b)",
        f"{_BETA} - ((a + b - 1/2)*apart(a + b) - (a + b) + apart(2*pi)/2 + stirling(a + b))",
        "a > 0 and b > 0 and 0 < p < 1",
        "shares",
    ),
    Rewrite("erf(a)", "1 - erfc(a)"),
    Rewrite("erf(a)", "erfc(-a) - 1"),
    Rewrite("erf(a)", "erf(p) + erf_step(a, p, exact(a - p))"),
    Rewrite("erfc(a)", "erfc(p) - erf_step(a, p, exact(a - p))"),
    Rewrite("erfc(a)", "2 - erfc(-a)"),
    Rewrite("erfc(a)", "1 - erf(a)"),
    Rewrite("erfc(a)", "exp(-a**2)*erfcx(a)"),
    Rewrite("erfc(a)", "exp(-a**2)*(1 - erfcx_gap(a))/(a*sqrt(pi))", "a != 0"),
    Rewrite("cos(a)", "1 - 2*sin(a/2)**2"),
    Rewrite("cos(a)", "cos(p) - 2*sin((a + p)/2)*sin(exact(a - p)/2)"),
    Rewrite("sin(a)", "sin(p) + 2*cos((a + p)/2)*sin(exact(a - p)/2)"),
    Rewrite("sin(a)", "a + sinmx(a)"),
    Rewrite("tan(a)", "(a + sinmx(a))/(1 - 2*sin(a/2)**2)", "cos(a) != 0"),
    Rewrite("atan(a)", "pi/2 - atan(1/a)", "a > 0"),
    Rewrite("atan(a)", "-pi/2 - atan(1/a)", "a < 0"),
    Rewrite("atan(a)", "atan(p) + atan(exact(a - p)/(1 + a*p))", "a*p > -1"),
    Rewrite("asin(a)", "atan(a/sqrt(exact(1 - a**2)))", "-1 < a < 1"),
    Rewrite(
        "asin(a)", f"asin(p) + atan({_SINE_OF_GAP}/({_COSINES[0]}*{_COSINES[1]} + a*p))", "0 < a < 1 and 0 <= p < 1"
    ),
    Rewrite("asin(a)", "pi/2 - acos(a)", "-1 <= a <= 1"),
    Rewrite("acos(a)", "pi/2 - asin(a)", "-1 <= a <= 1"),
    Rewrite("acos(a)", "2*atan(sqrt(exact(1 - a)/(1 + a)))", "-1 < a < 1"),
    Rewrite("atanh(a)", "atanh(p) + atanh(exact(a - p)/exact(1 - a*p))", "-1 < a < 1 and -1 < p < 1"),
    Rewrite("atanh(a)", "(log(exact(1 + a)) - log(exact(1 - a)))/2", "-1 < a < 1"),
    Rewrite("asinh(a)", "log(a + hypot(a, 1))"),
    Rewrite("tan(a)", "tan(p) + sin(exact(a - p))/(cos(a)*cos(p))", "cos(a) != 0 and cos(p) != 0"),
    Rewrite("tanh(a)", "tanh(p) + sinh(exact(a - p))/(cosh(a)*cosh(p))"),
    Rewrite("sinh(a)", "sinh(p) + 2*cosh((a + p)/2)*sinh(exact(a - p)/2)"),
    Rewrite("cosh(a)", "cosh(p) + 2*sinh((a + p)/2)*sinh(exact(a - p)/2)"),
    Rewrite("cosh(a)", "1 + 2*sinh(a/2)**2"),
    Rewrite("sinh(a)", "a + sinhmx(a)"),
    Rewrite("cosh(a)", "sinh(a)/tanh(a)", "a != 0"),
    Rewrite("tanh(a)", "(a + sinhmx(a))/(1 + 2*sinh(a/2)**2)"),
    Rewrite("tanh(a)", "1 - 2*exp(-2*a)/(1 + exp(-2*a))"),
    Rewrite("tanh(a)", "2*exp(2*a)/(1 + exp(2*a)) - 1"),
]


def kind(term: Term) -> str:
    return term.name if term.op == "call" else term.op


def _matches(old: Term, term: Term) -> Iterator[dict[str, Term]]:
    """A sum or a quotient in the pattern is matched in each way that parts the term in two."""
    inner, first = old.args[0], term.args[0]
    if inner.op == "add" and first.op == "add":
        for part in first.args[:4]:
            rest = add(*(other for other in first.args if other is not part))
            yield from ({"a": part, "b": rest}, {"a": rest, "b": part})
    elif inner.op == first.op == "div":
        yield dict(zip("ab", first.args, strict=True))
    elif inner.op == "variable" and not (term.op == "pow" and term.args[1] is template("2")):
        yield {hole.name: arg for hole, arg in zip(old.args, term.args, strict=True)}


def _partners(rewrite: Rewrite, term: Term, parts: list[Term]) -> list[Term]:
    logs = [t.args[0] for t in parts if t.op == "log" and t.free]
    if rewrite.partners == "summands":
        beside = (s for t in parts if t.op == "add" and term in map(unsigned, t.args) for s in t.args)
        alone = [s for s in map(unsigned, beside) if s is not term] + [ONE]
        roots = [_root(s) for s in summands(term.args[0]) if not is_negative(s)]
        return [*alone, *roots, *(tidied(-s) for s in (*alone, *roots) if s.free)]
    if rewrite.partners == "means":
        logs = [a for a in logs if a.size < 10]
        return [*logs, *(tidied(a * b) for i, a in enumerate(logs) for b in logs[:i])]
    if rewrite.partners == "shares":
        shares = [tidied(s / whole) for whole in logs for s in _portions(whole, logs)]
        pairs = (t.args for t in parts if t.name == "log_beta" and not shares)
        return [*(a for a in logs if tidied(1 - a) in logs), *shares, *(tidied(a / (a + b)) for a, b in pairs)]
    if rewrite.partners == "multiples":
        own = {tidied(s / factors(s)[0]): factors(s)[0] for s in summands(term.args[0]) if s.free}
        ratios = ((a, own.get(tidied(s / (n := factors(s)[0])), 0) / n) for a in logs for s in summands(a))
        return [ratio * a for a, ratio in ratios if ratio > 0 and ratio != 1]
    alike = [t.args[0] for t in parts if t.op == term.op and t is not term and t.free]
    return [*alike, ONE] if rewrite.partners == "or one" else alike


def _portions(whole: Term, logs: list[Term]) -> list[Term]:
    """The two parts of a sum, if one of them is a product of what other logarithms hold."""
    found = []
    for part in [*logs, *(tidied(a * b) for i, a in enumerate(logs) for b in logs[:i])] if whole.op == "add" else ():
        if part is not whole and set(summands(part)) <= set(whole.args):
            found += [part, tidied(whole - part)]
    return found


def _root(term: Term) -> Term:
    """One of its square roots."""
    coefficient, powers = factors(term)
    halves = [base ** (power // 2) if power % 2 == 0 else make("sqrt", base) ** power for base, power in powers.items()]
    return tidied(make("mul", make("sqrt", coefficient), *halves))


def _filled(term: Term, locations: Locations) -> Iterator[Term]:
    """The right side of a row, with its instructions carried out."""
    exacts = [t for t in subterms(term) if t.op == "call" and t.name == "exact"]
    for choice in islice(product(*(cancelled(t.args[0], locations) for t in exacts)), 3):
        done = dict(zip(exacts, choice, strict=True))

        def visit(part: Term, done: dict[Term, Term] = done) -> Term:
            if "call" not in part.ops or part in done:
                return done.get(part, part)
            if part.op == "call" and part.name in ("apart", "either_root"):
                return (logarithm if part.name == "apart" else _root)(tidied(visit(part.args[0])))
            return part.with_args(map(visit, part.args))

        yield tidied(visit(term))


def _is_triple(values: dict[str, Term], equations: list[Term]) -> bool:
    """Whether a is p + q as the row's equations ask or, with none, but for one input."""
    if values["p"].digest >= values["q"].digest:
        return False
    if equations:
        return all(tidied(substitute(e.args[0] - e.args[1], values)) is ZERO for e in equations)
    return len(tidied(values["a"] - values["p"] - values["q"]).free) == 1 < len(values["a"].free)


def replacements(term: Term, parts: list[Term], locations: Locations, rows: list[Rewrite]) -> Iterator[Term]:
    for rewrite in rows:
        old, new = template(rewrite.old), template(rewrite.new)
        if kind(old) != kind(term):
            continue
        holes = sorted(new.free - old.free)
        partners = list(dict.fromkeys(_partners(rewrite, term, parts)))[:_MOST_PARTNERS] if holes else []
        equations = [t for t in subterms(template(rewrite.given or "True")) if t.op == "=="]
        for found, chosen in product(_matches(old, term), product(partners, repeat=len(holes))):
            values = found | dict(zip(holes, chosen, strict=True))
            if "q" not in holes or _is_triple(values, equations):
                yield from _filled(substitute(new, values), locations)
