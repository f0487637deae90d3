"""The table of rewritings, and the forms that are one rewriting away from a given one.

Most rows part a function into a leading term and a small remainder. The leading term then cancels exactly against
the rest of the formula, and only remainders are left to be rounded.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, add, make, mul, subterms
from .cancelling import cancelled
from .forms import factors, is_negative, logarithm, remembered, summands, tidied, with_logarithms_apart
from .helpers import call, template

_MOST_PARTNERS, _SWEEP_WIDTH = 24, 6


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
REWRITES = [
    Rewrite("log(a)", "apart(a)", "a > 0"),
    Rewrite("log(a)", "log(1 + exact(a - 1))", "a > 0"),
    Rewrite("log(a)", "exact(a - 1) + log1pmx(exact(a - 1))", "a > 0"),
    Rewrite("log(a/b)", "log_ratio(a, b, exact(a - b))", "a > 0 and b > 0"),
    Rewrite("log(a)", "log(p) + log_ratio(a, p, exact(a - p))", "a > 0 and p > 0"),
    Rewrite("log(a)", "log(p) + log(a/p)", "a > 0 and p > 0"),
    Rewrite("log(a)", "log(p) + exact(a - p)/p + log1pmx(exact(a - p)/p)", "a > 0 and p > 0"),
    Rewrite("log(a + b)", "apart(a) + log(1 + b/a)", "a > 0 and a + b > 0"),
    Rewrite("log(a + b)", "log_add(apart(a), apart(b))", "a > 0 and b > 0"),
    Rewrite("log_ratio(a, b, d)", "d/b + log1pmx(d/b)", "a > 0 and b > 0 and d == a - b"),
    Rewrite("exp(a)", "1 + expm1(a)"),
    Rewrite("exp(a)", "1 + a + expm1mx(a)"),
    Rewrite("expm1(a)", "a + expm1mx(a)"),
    Rewrite("expm1(a)", "-exp(a)*expm1(-a)"),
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
    Rewrite("erfc(a)", "2 - erfc(-a)"),
    Rewrite("erfc(a)", "1 - erf(a)"),
    Rewrite("erfc(a)", "exp(-a**2)*erfcx(a)"),
    Rewrite("cos(a)", "1 - 2*sin(a/2)**2"),
    Rewrite("cos(a)", "cos(p) - 2*sin((a + p)/2)*sin(exact(a - p)/2)"),
    Rewrite("sin(a)", "sin(p) + 2*cos((a + p)/2)*sin(exact(a - p)/2)"),
    Rewrite("sin(a)", "a + sinmx(a)"),
    Rewrite("tan(a)", "(a + sinmx(a))/(1 - 2*sin(a/2)**2)", "cos(a) != 0"),
    Rewrite("atan(a)", "pi/2 - atan(1/a)", "a > 0"),
    Rewrite("atan(a)", "-pi/2 - atan(1/a)", "a < 0"),
    Rewrite("atan(a)", "atan(p) + atan(exact(a - p)/(1 + a*p))", "a*p > -1"),
    Rewrite("cosh(a)", "1 + 2*sinh(a/2)**2"),
    Rewrite("sinh(a)", "a + sinhmx(a)"),
    Rewrite("cosh(a)", "sinh(a)/tanh(a)", "a != 0"),
    Rewrite("tanh(a)", "(a + sinhmx(a))/(1 + 2*sinh(a/2)**2)"),
    Rewrite("tanh(a)", "1 - 2*exp(-2*a)/(1 + exp(-2*a))"),
    Rewrite("tanh(a)", "2*exp(2*a)/(1 + exp(2*a)) - 1"),
]


def _kind(term: Term) -> str:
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
        beside = (s for t in parts if t.op == "add" and term in map(_unsigned, t.args) for s in t.args)
        alone = [s for s in map(_unsigned, beside) if s is not term] + [ONE]
        roots = [_root(s) for s in summands(term.args[0]) if not is_negative(s)]
        return [*alone, *roots, *(tidied(-s) for s in (*alone, *roots) if s.free)]
    if rewrite.partners == "means":
        logs = [a for a in logs if a.size < 10]
        return [*logs, *(tidied(a * b) for i, a in enumerate(logs) for b in logs[:i])]
    if rewrite.partners == "shares":
        shares = [tidied(s / whole) for whole in logs for s in _portions(whole, logs)]
        return [*(a for a in logs if tidied(1 - a) in logs), *shares]
    return [t.args[0] for t in parts if t.op == term.op and t is not term and t.free]


def _portions(whole: Term, logs: list[Term]) -> list[Term]:
    """The two parts of a sum, if one of them is a product of what other logarithms hold."""
    found = []
    for part in [*logs, *(tidied(a * b) for i, a in enumerate(logs) for b in logs[:i])] if whole.op == "add" else ():
        if part is not whole and set(summands(part)) <= set(whole.args):
            found += [part, tidied(whole - part)]
    return found


def _unsigned(term: Term) -> Term:
    return tidied(-term) if is_negative(term) else term


def _root(term: Term) -> Term:
    """One of its square roots."""
    coefficient, powers = factors(term)
    halves = [base ** (power // 2) if power % 2 == 0 else make("sqrt", base) ** power for base, power in powers.items()]
    return tidied(make("mul", make("sqrt", coefficient), *halves))


def _filled(term: Term, locations: tuple[str, ...]) -> Iterator[Term]:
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


def _by_logarithms(term: Term) -> Iterator[Term]:
    """As the exponential of its logarithm; and again with the signs of its inputs set aside."""
    yield make("exp", cancelled(logarithm(term))[0])
    if signs := [make("Abs", x) / x for x, power in factors(term)[1].items() if x.op == "variable" and power % 2]:
        size = tidied(mul(term, *(sign ** (1 if factors(term)[1][sign.args[1]] > 0 else -1) for sign in signs)))
        yield mul(*signs, make("exp", logarithm(size)))


def _replacements(term: Term, parts: list[Term], locations: tuple[str, ...], rows: list[Rewrite]) -> Iterator[Term]:
    for rewrite in rows:
        old, new = template(rewrite.old), template(rewrite.new)
        if _kind(old) != _kind(term):
            continue
        holes = sorted(new.free - old.free)
        partners = list(dict.fromkeys(_partners(rewrite, term, parts)))[:_MOST_PARTNERS] if holes else []
        equations = [t for t in subterms(template(rewrite.given or "True")) if t.op == "=="]
        for found, chosen in product(_matches(old, term), product(partners, repeat=len(holes))):
            values = found | dict(zip(holes, chosen, strict=True))
            if "q" not in holes or _is_triple(values, equations):
                yield from _filled(substitute(new, values), locations)


def swapped(term: Term, old: Term, new: Term) -> Term:
    @remembered
    def visit(part: Term) -> Term:
        return new if part is old else part if part.size <= old.size else part.with_args(map(visit, part.args))

    return visit(term)


def _collected(term: Term, around: Term, locations: tuple[str, ...]) -> Term:
    """With each outermost sum that holds this part collected."""
    if term.size < around.size or term is around and term.op != "add" or around not in subterms(term):
        return term
    if term is not around:
        term = term.with_args(_inside(arg, around, locations) for arg in term.args)
    return cancelled(term, locations)[0] if term.op in _ARITHMETIC else term


_ARITHMETIC = ("add", "mul", "div", "neg")


def _inside(term: Term, around: Term, locations: tuple[str, ...]) -> Term:
    if term.op in _ARITHMETIC or term.op == "pow" and term.args[1].is_integer_literal:
        return term if term is around else term.with_args(_inside(arg, around, locations) for arg in term.args)
    return term if term is around else term.with_args(_collected(arg, around, locations) for arg in term.args)


_PAIRS = [row for row in REWRITES if row.new.startswith("loggamma(p) + lgamma_diff")]
_MEANS = [row for row in REWRITES if row.partners == "means"]
_SADDLES = [row for row in REWRITES if "log_beta(" in row.old + row.new]


def sweeps(term: Term, locations: tuple[str, ...]) -> Iterator[tuple[Term, Term]]:
    """Forms with their parents, as all the log gammas go in one manner. Measuring shows no gain until the last has."""

    def left(form: Term) -> tuple[int, int]:
        return sum({"loggamma": 2, "log_beta": 3}.get(_kind(t), 0) for t in subterms(form)), form.size

    for rows in (_PAIRS, _SADDLES, _MEANS):
        level = [term]
        for _ in range(6):
            found = {}
            for parent in level:
                parts = [part for part in subterms(parent) if part.args and part.free]
                for part in parts:
                    for new in _replacements(part, parts, locations, rows):
                        if left(form := tidied(_collected(swapped(parent, part, new), new, ())))[0] < left(parent)[0]:
                            found[form] = parent
            level = sorted(found, key=left)[:_SWEEP_WIDTH]
            yield from ((form, found[form]) for form in level)


def gathered(term: Term, locations: tuple[str, ...]) -> Iterator[Term]:
    """With all the logarithms that one input multiplies as a single ratio, whose distance from 1 is exact."""
    ratios: dict[Term, dict[Term, Fraction]] = {}
    rest = []
    for part in summands(term):
        logs = [base for base, power in factors(part)[1].items() if base.op == "log" and power == 1]
        if len(logs) != 1:
            rest.append(part)
            continue
        for share in summands(tidied(part / logs[0])):
            number = factors(share)[0]
            ratios.setdefault(tidied(share / number), {})[logs[0].args[0]] = number
    choices = []
    for multiplier, powers in ratios.items():
        unit = min(map(abs, powers.values()))
        above, below = (mul(*(x for x, power in powers.items() if power == way * unit)) for way in (1, -1))
        if multiplier.free and ONE not in (above, below) and all(abs(power) == unit for power in powers.values()):
            gaps = cancelled(above - below, locations)
            choices.append([unit * multiplier * call("log_ratio", above, below, gap) for gap in gaps])
        else:
            rest += [power * multiplier * make("log", x) for x, power in powers.items()]
    yield from (tidied(add(*rest, *chosen)) for chosen in islice(product(*choices), 9) if chosen)


def neighbours(term: Term, locations: tuple[str, ...]) -> Iterator[Term]:
    parts = [part for part in subterms(term) if part.args and not part.is_statement]
    yield from gathered(term, locations)
    for part in (part for part in parts if part.free):
        for new in _replacements(part, parts, locations, REWRITES):
            yield (plain := tidied(changed := swapped(term, part, new)))
            yield tidied(_collected(changed, new, locations))
            if part.op in ("erfc", "pow", "cosh", "tanh"):
                yield with_logarithms_apart(plain)
        if part.op == "add" or part.op == "div" and "add" in part.ops:
            for new in (*cancelled(part, locations), *cancelled(part, locations, True)):
                yield tidied(swapped(term, part, new))
        if part.op in ("mul", "div") and not part.ops.isdisjoint({"exp", "gamma", "pow"}) or part is term:
            yield from (tidied(swapped(term, part, new)) for new in _by_logarithms(part))
        if part.op == "div" and part.args[1].op == "add":  # rescaling against overflow
            for scale in map(_unsigned, part.args[1].args[:3]):
                above, below = (add(*(s / scale for s in summands(side))) for side in part.args)
                yield tidied(swapped(term, part, above / below))
        if part.op == "add" and len(part.args) == 2 and is_negative(part.args[1]):
            first, second = part.args[0], tidied(-part.args[1])
            gap = cancelled(logarithm(first) - logarithm(second))[0]
            yield tidied(swapped(term, part, second * make("expm1", gap)))
            yield tidied(swapped(term, part, -first * make("expm1", -gap)))
