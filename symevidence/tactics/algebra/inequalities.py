"""Inequalities between transcendental terms: by logarithms, by the sign of a derivative, or by subdivision."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import ceil, floor

from ...functions import INCREASING, TRANSCENDENTAL, WAVES, having
from ...functions.record import Trait
from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import RANGED
from ...syntax.substitution import substitute
from ...syntax.terms import INFINITY, ONE, TRUE, ZERO, Term, all_of, infinite, make, subterms, variable
from ..logic import binders_in, by_cases, restored
from ..points import Point, critical_terms, estimate, linear_root, truth_at
from ..scope import Scope, first, negation, of
from .shapes import linear_parts, roots

ORDERINGS = frozenset({"<", "<=", ">", ">="})
_DEEPEST, _HIGH_POWER = 7, 24
_FACTORIALS = frozenset({"factorial", "binomial"})  # whose slope in a count is no help
_SPECIAL = having(Trait.LEVELS_OFF) - {"exp"}  # integrals, which a derivative removes and a logarithm does not


def oriented(goal: Term) -> tuple[Term, str, Term]:
    """The larger side, > or >=, and the smaller side."""
    return (
        (goal.args[0], goal.op, goal.args[1])
        if ">" in goal.op
        else (goal.args[1], goal.op.replace("<", ">"), goal.args[0])
    )


def has_high_powers(goal: Term) -> bool:
    return any(t.op == "pow" and t.free and abs(t.args[1].number) > _HIGH_POWER for t in subterms(goal))


def by_logarithms(scope: Scope, goal: Term) -> Theorem | None:
    """Compare products of powers by comparing their logarithms."""
    x, y = goal.args
    forms = [scope.form(side) for side in goal.args]
    is_steep = any(form.exponent or any(base.op == "gamma" for base, _ in form.powers) for form in forms)
    if not is_steep and not has_high_powers(goal):
        return None
    hindering = _SPECIAL if all(form.exponent or form.is_number for form in forms) else _SPECIAL | {"exp"}
    if any(base.op in _SPECIAL or base.op == "add" and base.ops & hindering for f in forms for base, _ in f.powers):
        return None
    if scope.depth > 2 or not (scope.shows(x, ">", 0) and scope.shows(y, ">", 0)):
        return None
    logs = scope.deeper(2).prove(make(goal.op, *(as_term(scope.algebra.log(form)) for form in forms)))
    return scope.glue(goal, logs, scope.apply("log-increasing", x=x, y=y))


def open_factors(scope: Scope, gap: Term) -> list[Term]:
    """The factors whose sign is not plain."""
    factors = [base for base, _ in scope.form(gap).powers if base.op in ("add", "log")]
    return [base for base in factors if not any(scope.shows(base, way, 0) for way in "<>")]


def by_factors(scope: Scope, goal: Term) -> Theorem | None:
    """Find the sign of each factor of the gap by itself."""
    factors = open_factors(scope, goal.args[0] - goal.args[1])
    if len(factors) < 2 or scope.depth > 2:
        return None
    signs = []
    for base in factors:
        guesses = (make(way, base, 0) for way in (">", "<", ">=", "<="))
        if (guess := next(filter(scope.plausible, guesses), None)) is None:
            return None
        signs.append(scope.deeper().prove(guess))
    return scope.glue(goal, *signs)


def by_both_signs(scope: Scope, goal: Term) -> Theorem | None:
    """Abs(u) is below a bound if u and -u are. Cases on the sign of a wave would be harder to use."""
    larger, relation, smaller = oriented(goal)
    if smaller.op != "Abs" or smaller.ops.isdisjoint(WAVES):
        return None
    return scope.glue(goal, *(scope.deeper().prove(make(relation, larger, sign * smaller.args[0])) for sign in (1, -1)))


def by_extremes(scope: Scope, goal: Term) -> Theorem | None:
    """A minimum is below a bound if one of its parts is. Which one may turn on the order of two variables."""
    larger, relation, smaller = oriented(goal)
    if smaller.op == "Min":
        options = [make(relation, larger, part) for part in smaller.args]
    elif larger.op == "Max":
        options = [make(relation, part, smaller) for part in larger.args]
    else:
        return None
    if scope.depth > 1 or not scope.holds(make("defined", goal)):
        return None
    orders = (make("<=", *map(variable, pair)) for pair in combinations(sorted(goal.free)[:3], 2))
    for cases in ([TRUE], *([order, negation(order)] for order in orders)):
        scopes = [scope.assuming(case) for case in cases]
        if all(any(map(case.plausible, options)) for case in scopes):
            lemmas = (case.deeper().prove(next(filter(case.plausible, options))) for case in scopes)
            return scope.glue(goal, scope.facts.decide(make("defined", goal)), *map(kernel.discharge, lemmas, cases))
    return None


def by_subtraction(scope: Scope, goal: Term) -> Theorem | None:
    """Cancel a sum or an integral against an inequality that is known, as in an induction step."""
    larger, _, smaller = oriented(goal)
    for fact in (t for t in scope.theorems if t.conclusion.op in ORDERINGS and binders_in(t.conclusion)):
        above, strictness, below = oriented(fact.conclusion)
        if not binders_in(rest := scope.normal(larger - smaller - above + below)):
            return scope.glue(
                goal, fact, scope.deeper().prove(make(">=" if strictness == ">" else oriented(goal)[1], rest, 0))
            )
    return None


def _edges(scope: Scope, x: Term) -> list[Term]:
    found = (linear_root(edge, x.name) for edge in critical_terms(all_of(*scope.given)) if x.name in edge.free)
    return [scope.normal(root) for root in found if root is not None]


def by_subdivision(scope: Scope, goal: Term) -> Theorem | None:
    if not 0 < len(goal.free) <= 3 or goal.ops & {"call", *RANGED}:
        return None
    box = {}
    for x in map(variable, sorted(goal.free)):
        values = [
            value
            for edge in _edges(scope, x)
            for point in scope.sample(goal)[:1]
            if (value := estimate(edge, point)) is not None
        ]
        ends = [
            near
            for v in values
            for near in (v if v.denominator < 10**20 else Fraction(f(v * 10**9), 10**9) for f in (floor, ceil))
        ]
        lows, highs = ([v for v in ends if scope.shows(x, ">=", v)], [v for v in ends if scope.shows(x, "<=", v)])
        if not lows or not highs:
            return None
        box[x.name] = max(lows), min(highs)
    linking = all_of(*(h for h in scope.given if len(h.free) > 1 and h.free <= goal.free))
    return scope.settle(kernel.undischarge(kernel.subdivide(make("when", linking, goal), box, 3000)))


def _versions(scope: Scope, gap: Term, x: Term) -> Iterator[Term]:
    """The gap, and positive multiples of it in which a logarithm or the like stands alone."""
    yield gap
    form = scope.form(gap)
    for shape in linear_parts(scope, form, x):
        plain = Form(
            Fraction(1),
            tuple(pair for pair in shape.powers if pair[0].op not in INCREASING | _SPECIAL),
            shape.exponent,
        )
        if (plain != shape or shape.exponent) and x.name in (factor := as_term(plain)).free:
            yield from (gap / (sign * factor) for sign in (1, -1) if scope.shows(sign * factor, ">", 0))


def _anchors(scope: Scope, gap: Term, x: Term) -> list[Term]:
    """Points from which the gap may only grow."""
    turning = roots(scope, derivative(gap, x.name), x)
    others = map(variable, sorted(gap.free - {x.name}))
    return list(dict.fromkeys([*turning, *_edges(scope, x), ZERO, ONE, *others, INFINITY, -INFINITY]))


def _grows_from(gap: Term, x: Term, anchor: Term, points: list[Point]) -> bool:
    """Whether, at the sampled points, the gap starts at zero or above and rises away from the anchor."""
    rate = derivative(gap, x.name)
    for point in points:
        here = point[x.name]
        start = here + infinite(anchor) * 40 * (abs(here) + 1) if infinite(anchor) else estimate(anchor, point)
        if start is None:
            return False
        if here == start:
            continue
        for share in (Fraction(1, 10**6), Fraction(1, 5), Fraction(3, 5), Fraction(39, 40), Fraction(1)):
            at = point | {x.name: start + share * (here - start)}
            rises = all_of(make(">=" if here > start else "<=", rate, 0), make(">=", gap, 0))
            if truth_at(rises, at) in ("false", "undefined" if share < 1 else "false"):  # an end may have no slope
                return False
    return True


def _from_anchor(scope: Scope, gap: Term, relation: str, x: Term, anchor: Term) -> Theorem:
    goal, t = make(relation, gap, 0), scope.fresh("t", gap, anchor)
    body = substitute(gap, {x.name: t})

    def on_one_side(case: Scope) -> Theorem:
        if case.shows(x, "==", anchor):
            if len(goal.free) != 2 or anchor.op != "variable" or case.holds(goal):
                return case.prove(goal)
            return restored(goal, [case.prove(make("==", x, anchor))], case.prove)  # which has one variable
        f, lo, hi = (body, anchor, x) if case.shows(x, ">", anchor) else (-body, x, anchor)
        start = (
            make("Limit", body, anchor, name=t.name)
            if hi is x
            else make("Limit", substitute(body, {t.name: -t}), -anchor, name=t.name)
        )
        value = case.evaluate(start).conclusion.args[1]
        clear = case.deeper(_DEEPEST).attempt(make(relation, value, 0))
        begins = clear or case.deeper().prove(make(">=", value, 0))
        p, q = (value, gap) if hi is x else (-gap, -value)
        rises = case.deeper().apply(
            "nondecreasing" if clear or relation == ">=" else "increasing", f=of(t, f), lo=lo, hi=hi, p=p, q=q
        )
        return case.glue(goal, begins, rises)

    sides = [make(way, x, anchor) for way in ("==", ">", "<") if not scope.holds(make("not", make(way, x, anchor)))]
    return by_cases(scope, sides, on_one_side) if sides else scope.prove(goal)


def _never_ends(gap: Term, x: Term) -> bool:
    """Whether each derivative brings the next function of a family, as with polygamma."""
    members = {t for t in subterms(gap) if t.op in TRANSCENDENTAL and t.args[1:]}
    return any(t.op == m.op and t not in members for t in subterms(derivative(gap, x.name)) for m in members)


def by_derivative(scope: Scope, goal: Term) -> Theorem | None:
    larger, relation, smaller = oriented(goal)
    points = scope.sample(goal)
    if scope.depth > _DEEPEST or not points or goal.ops & {"call", *RANGED, "floor"}:
        return None
    attempts = []
    deciding = {name for factor in open_factors(scope, larger - smaller) for name in factor.free}
    counts = {name for name in goal.free if goal.ops & _FACTORIALS and scope.holds(make("integer", variable(name)))}
    for x in map(variable, sorted((deciding or goal.free) - counts)):
        with suppress(Rejected):  # a function may have no derivative in this argument
            if scope.depth > 1 and _never_ends(larger - smaller, x):
                continue
            for gap in dict.fromkeys(_versions(scope, larger - smaller, x)):
                for anchor in _anchors(scope, gap, x):
                    if _grows_from(gap, x, anchor, points):
                        attempts.append((scope.normal(derivative(gap, x.name)), gap, x, anchor))
                        break

    def attempt(gap: Term, x: Term, anchor: Term) -> Theorem:
        return scope.glue(goal, _from_anchor(scope, gap, relation, x, anchor))

    attempts.sort(key=lambda found: (len(found[0].ops & TRANSCENDENTAL), found[0].size))
    return first(*(partial(attempt, *found[1:]) for found in attempts[:3]), otherwise=goal)
