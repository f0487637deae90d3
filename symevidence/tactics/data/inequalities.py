"""Inequalities that hold at each index, summed. Each is tried only if it speaks of sums that are there already."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, combinations_with_replacement, islice, permutations, product

from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.parser import parse
from ...syntax.substitution import replace, substitute
from ...syntax.terms import ONE, Term, add, all_of, make, subterms, variable
from ..algebra.inequalities import ORDERINGS, oriented
from ..algebra.shapes import coefficients, separated
from ..algebra.tidy import tidy
from ..calculus.switches import SWITCHES, options_of
from ..scope import Scope, right_side
from .columns import Columns

_MOST = 10


def single_terms(columns: Columns, index: Term, scope: Scope) -> list[Theorem]:
    """No term exceeds a sum of nonnegative terms."""
    if not scope.holds(substitute(columns.range, {columns.x.name: index})):
        return []
    bodies = [body for body in columns.weights.values() if body is not ONE]
    return [columns.term_at_most_sum(body, index, scope) for body in bodies[:_MOST]]


def by_bounds(columns: Columns) -> Iterator[Theorem]:
    """What bounds each term, alone or times another such bound or a weight."""
    x, inside = columns.x, columns.inside
    stated = [t.conclusion for t in inside.theorems if t.conclusion.op in ORDERINGS and _varies(t.conclusion, x)]
    gaps = [*(larger - smaller for larger, _, smaller in map(oriented, stated)), *_corners(columns)]
    weights = list(columns.weights.values())
    pairs = [*product(gaps, weights), *combinations_with_replacement(gaps, 2)]
    bounds = {right_side(columns.value(body)) - body: body for body in weights if body is not ONE}
    pairs += [(gap, weight) for gap, weight in product(bounds, weights) if weight is not ONE]

    def sign(gap: Term) -> Theorem:
        if gap in bounds:
            return columns.term_at_most_sum(bounds[gap], x, inside)
        return inside.facts.decide(make(">=", gap, 0))

    distinct = {inside.form(a * b): (a, b) for a, b in pairs}.values()
    telling = ((a, b) for a, b in distinct if columns.spans(a * b) and len(columns.parts(a * b)) > 1)
    for a, b in islice(telling, _MOST):
        with suppress(Rejected):
            yield columns.summed(_times(inside, sign(a), sign(b)))


def _varies(term: Term, x: Term) -> bool:
    return any(t.op == "call" and x.name in t.free for t in subterms(term))


def _corners(columns: Columns) -> Iterator[Term]:
    """Abs, Max and Min against their formulas and one another, and an indicator against 1."""
    for switch in dict.fromkeys(t for body in columns.bodies for t in subterms(body) if t.op in SWITCHES):
        others = [value for value, _ in options_of(switch)]
        if switch.op == "Abs" and switch.args[0].op == "add":
            others.append(add(*(make("Abs", term) for term in switch.args[0].args)))
        if switch.op in ("Max", "Min") and len(switch.args) == 2:
            a, b = switch.args
            others.append((a + b + (1 if switch.op == "Max" else -1) * make("Abs", a - b)) / 2)
        gaps = (sign * (switch - other) for other in others for sign in (1, -1))
        yield from (gap for gap in gaps if columns.inside.shows(gap, ">=", 0))


def cauchy_schwarz(columns: Columns) -> Iterator[Theorem]:
    algebra = columns.inside.algebra
    triples = (
        (f, as_term(middle), g)
        for (first, f), (second, g) in combinations(columns.weights.items(), 2)
        for middle in columns.forms
        if algebra.power(middle, 2) == algebra.product(columns.inside.form(f), columns.inside.form(g))
    )
    for triple in islice(triples, _MOST):
        with suppress(Rejected):
            yield _discriminant(columns, *triple)


def centred_cauchy_schwarz(columns: Columns) -> Iterator[Theorem]:
    """A covariance against two variances, where all are written in raw sums."""
    count = columns.hi - columns.lo + 1
    for u, v in combinations((as_term(shape) for shape in columns.shapes if shape != UNITY), 2):
        if all(map(columns.spans, (u * u, u * v, v * v))):
            with suppress(Rejected):
                du, dv = (w - right_side(columns.value(w)) / count for w in (u, v))
                yield _discriminant(columns, du**2, du * dv, dv**2)


def _discriminant(columns: Columns, f: Term, middle: Term, g: Term) -> Theorem:
    """The sum of f - 2*t*middle + t**2*g is negative for no t."""
    scope = columns.scope
    t = scope.fresh("t", f, middle, g, columns.x)
    values = [columns.value(body) for body in (f, middle, g)]
    a, c, b = map(right_side, values)
    gap = f - 2 * t * middle + t**2 * g
    linear = columns.total(gap).combined(zip((ONE, -2 * t, t**2), values, strict=True))
    quadratic = kernel.generalise(columns.summed(columns.inside.facts.decide(make(">=", gap, 0)), linear), t.name)
    sign = columns.summed(columns.inside.facts.decide(make(">=", g, 0)), values[2])
    instance = kernel.instantiate(_no_two_roots(), {"a": a, "b": b, "c": c})
    return scope.knowing(*values).settle(instance, quadratic, sign)


@cache
def _no_two_roots() -> Theorem:
    a, b, c, t = map(variable, "abct")
    quadratic = make("add", make("mul", 1, a) + (-2 * t) * c, t**2 * b)  # as the rules of linearity spell it
    everywhere = kernel.assume(make("forall", make("<=", 0, quadratic), name="t"))
    worst = parse("Piecewise((c/b, b > 0), ((a + 1)/(2*c), c != 0), (0, True))")
    facts = kernel.Facts([sign := kernel.assume(make("<=", 0, b))])
    there = kernel.cut(kernel.specialise(everywhere, worst), facts.decide(make("defined", worst)))
    return facts.solve(parse("c**2 <= a*b"), [sign, there], False, False, 2000)


def _times(scope: Scope, *signs: Theorem) -> Theorem:
    """From a >= 0 and b >= 0, a*b >= 0, with no work on a or b."""
    both = kernel.Facts(kernel.assume(parse(f"{name} >= 0")) for name in "ab").decide(parse("a*b >= 0"))
    factors = {name: sign.conclusion.args[0] for name, sign in zip("ab", signs, strict=True)}
    return scope.knowing(*signs).settle(kernel.instantiate(both, factors))


def jensen(columns: Columns) -> Iterator[Theorem]:
    """A convex or a concave function lies on one side of its tangent at the weighted mean."""
    t = columns.scope.fresh("t", *columns.sums, columns.x)
    for weight, u, function in islice(dict.fromkeys([*_logarithms(columns, t), *_curves(columns, t)]), _MOST):
        with suppress(Rejected):
            yield _by_tangent(columns, weight, u, function, t)


def _logarithms(columns: Columns, t: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Weights w and values u such that the sums of w, w*u and w*log(u) are all in reach, however they were split."""
    if any("log" in as_term(shape).ops for shape in columns.shapes):
        for weight, other in permutations(columns.weights.values(), 2):
            u = columns.inside.normal(other / weight)
            if columns.inside.shows(u, ">", 0) and columns.spans(weight * make("log", u)):
                yield weight, u, make("log", t)


def _curves(columns: Columns, t: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The same for any function of t, in a body that is written as w*f(u)."""
    inside, x = columns.inside, columns.x
    for body in columns.bodies:
        for u in (part for part in subterms(body)[1:] if _varies(part, x) and not part.is_statement):
            near = inside.assuming(make(">", t, 0)) if inside.shows(u, ">", 0) else inside
            factor, rest = separated(near, near.form(replace(body, u, t)), x)
            function, weight = as_term(separated(near, factor, t)[1]), columns.weights.get(rest)
            is_curved = max(coefficients(near, factor, t) or [3]) > 2  # Cauchy and Schwarz see to squares
            if weight and is_curved and function.ops.isdisjoint(SWITCHES - {"Abs"}) and columns.spans(weight * u):
                yield weight, inside.normal(u), tidy(near, function)


def _by_tangent(columns: Columns, weight: Term, u: Term, function: Term, t: Term) -> Theorem:
    scope, m = columns.scope, columns.scope.fresh("m", *columns.sums, columns.x, t)
    values = [columns.value(weight * u), columns.value(weight)]
    mean = right_side(values[0]) / right_side(values[1])
    domain = [make(">", point, 0) for point in (t, m) if columns.inside.shows(u, ">", 0)]
    scope = scope.knowing(*values)
    if not scope.holds(substitute(all_of(make("defined", m), *domain[1:]), {m.name: mean})):
        raise Rejected("the mean may lie outside the domain")
    at_mean, slope = (substitute(f, {t.name: m}) for f in (function, derivative(function, t.name)))
    above = function - at_mean - slope * (t - m)
    parameters = [h for h in scope.given if h.free & function.free and h.ops.isdisjoint({"call", "Sum", "Product"})]
    plain = Scope(scope.search, depth=1).assuming(*parameters, *domain)
    gap = above if plain.plausible(make(">=", above, 0)) else -above
    with scope.search.patiently():
        tangent = plain.prove(make(">=", gap, 0))
    general = Columns(scope.assuming(*domain[1:]), columns.sums, m)
    here = general.inside.settle(kernel.instantiate(tangent, {t.name: u}))
    weighted = _times(general.inside, general.inside.facts.decide(make(">=", weight, 0)), here)
    return scope.settle(kernel.instantiate(general.summed(weighted), {m.name: mean}))
