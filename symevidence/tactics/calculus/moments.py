"""A polynomial times the terms of a lemma's series. A factor binomial(x, j) in the lemma marks its moments."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

from ...functions import TRANSCENDENTAL
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import spelled_out
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, substitute
from ...syntax.terms import ONE, ZERO, Term, add, conjuncts, lift, make, mul, subterms
from ..algebra.shapes import coefficients, polynomial_of, powers, slope
from ..lemmas import Lemma
from ..recognising import Equations, Values
from ..scope import Scope, negation
from .known import lemmas_for, over_this_range, shapes_of, values_for
from .totals import Total

_HIGHEST_MOMENT = 8
_SHIFTS = (0, -1, 1, -2)  # the normal form moves the argument of a gamma function by whole numbers


def geometric_part(total: Total) -> tuple[Term, Term]:
    """z and y such that the body is z**x * y**(-x) times gamma functions and a polynomial."""
    inside, x = total.inside, total.x
    line = polynomial_of(inside, powers(inside, total.form, x).exponent, x, 1)
    rising = [make("exp", line[1])] if line else []
    falling: list[Term] = []
    for base, n in total.form.powers:
        if base.op == "pow" and (power := polynomial_of(inside, inside.form(base.args[1]), x, 1)):
            step = inside.normal(power[1] * n)
            (falling if step.number < 0 else rising).append(base.args[0] ** (-step if step.number < 0 else step))
    return inside.normal(mul(*rising)), inside.normal(mul(*falling))


def _matches(total: Total, body: Term, settled: set[str]) -> Iterator[Equations]:
    """Each variable of the lemma is read off the factor that it stands in: a power, a gamma function or a binomial."""
    inside, x, (z, y) = total.inside, total.x, geometric_part(total)

    def line(term: Term) -> list[Term] | None:
        return polynomial_of(inside, inside.form(term), x, 1)

    def is_open(term: Term) -> bool:
        return any(name.startswith("?") for name in term.free - settled)

    parts = [t for t in subterms(body) if x.name in t.free and is_open(t)]
    bases = {exponent[1]: t.args[0] for t in parts if t.op == "pow" and (exponent := line(t.args[1]))}
    choices = [[(base, z / y if len(bases) == 1 else z if way is ONE else y)] for way, base in bases.items()]
    gammas = [found for base, n in total.form.powers if base.op == "gamma" and n > 0 and (found := line(base.args[0]))]
    tops = [t.args[0] for t in subterms(total.body) if t.op == "binomial" and x.name in t.free - t.args[0].free]
    for part in parts:
        if part.op == "binomial" and is_open(part.args[0]):
            choices.append([(part.args[0], top) for top in tops])
        elif part.op != "binomial":
            for start, way in filter(None, (line(g.args[0]) for g in _gammas(part) if is_open(g))):
                starts = [other + shift for other, step in gammas if step is way for shift in _SHIFTS]
                choices.append([(start, other) for other in (*starts, ONE)])  # 1 cancels against a factorial
    return map(list, product(*choices))


def _gammas(term: Term) -> list[Term]:
    return [term] if term.op == "gamma" else [t for t in subterms(spelled_out(term) or ZERO) if t.op == "gamma"]


def _make(scope: Scope, form: Form, x: Term) -> tuple[Fraction, frozenset[str]]:
    """The net power of factorial(x) in a term, and its other special functions. A polynomial changes neither."""
    varying = [(base, n) for base, n in form.powers if x.name in base.free]
    growth = sum(
        (n * slope(scope, base.args[0], x).coefficient for base, n in varying if base.op == "gamma"), Fraction(0)
    )
    calls = (t.op for base, _ in varying for t in subterms(base) if x.name in t.free)
    return growth, frozenset(calls) & TRANSCENDENTAL - {"exp", "gamma", "binomial"}


@cache
def _make_of(lemma: Lemma) -> tuple[Fraction, frozenset[str]]:
    shapes, body = shapes_of(lemma)
    return _make(shapes.scope, shapes.scope.form(body), shapes.x)


def by_moments(total: Total) -> Theorem | None:
    x, own = total.x, _make(total.inside, total.form, total.x)
    for lemma, pattern, ends in lemmas_for(total):
        if _make_of(lemma) != own:
            continue
        body = body_at(pattern, x)
        j = next((t.args[1].name for t in subterms(body) if t.op == "binomial" and t.args[0] is x), "")
        weight, settled = substitute(body, {j: ZERO}), {name for end, _ in ends for name in end.free}
        for values in values_for(total, lemma, (ends + found for found in _matches(total, weight, settled)), but=j):
            if (theorem := _expanded(total, lemma, substitute(weight, values), values, j)) is not None:
                return theorem
    return None


def _expanded(total: Total, lemma: Lemma, weight: Term, values: Values, j: str) -> Theorem | None:
    """Newton's expansion of the polynomial in binomial(x, j)."""
    scope, inside, x = total.scope, total.inside, total.x
    signs = [c for c in conjuncts(substitute(lemma.conditions, values)) if c.op == ">" and j not in c.free]
    if not all(map(scope.holds, signs)) or not (form := inside.form(weight)).coefficient:
        return None
    ratio = inside.algebra.quotient(total.form, form)
    if (polynomial := coefficients(inside, ratio, x)) is None:
        return None
    if (degree := int(max(polynomial, default=0))) > _HIGHEST_MOMENT * bool(j):
        return None
    parts: list[tuple[Term, Theorem]] = []
    for order in range(degree + 1):
        at = (substitute(as_term(ratio), {x.name: lift(i)}) for i in range(order + 1))
        c = scope.normal(add(*((-1) ** (order - i) * comb(order, i) * value for i, value in enumerate(at))))
        if c is not ZERO or not parts and order == degree:
            _split_on(total, substitute(lemma.conditions, moment := values | {j: lift(order)}))
            parts.append((c, over_this_range(total, lemma, moment)))
    return total.combined(parts)


def _split_on(total: Total, conditions: Term) -> None:
    """Where a lemma needs the sum to be long enough, take the short sums one by one."""
    scope = total.scope
    for bound in (c.args[-1] for c in conjuncts(conditions) if c.op == "or" and not scope.holds(c)):
        if not scope.decided(bound):
            shorter = make("==", bound.args[0], bound.args[1] - 1)
            raise Undecided(shorter if not scope.holds(negation(shorter)) else make("==", bound.args[0], 0))
