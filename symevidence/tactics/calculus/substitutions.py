"""Changes of variable that lead to a gamma, a beta or a Gaussian kernel, or else to a standard range."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.algebra import UNITY, Form, as_term
from ...kernel.calculus import derivative
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, INFINITY, ONE, PI, ZERO, Term, add, infinite, make, mul, subterms, variable
from ..algebra.angles import CIRCULAR
from ..algebra.shapes import linear_parts, powers
from ..points import estimate
from ..scope import Scope, first_of, of, right_side
from .integrand import Integrand
from .switches import SWITCHES
from .totals import Total

BREAKS = SWITCHES | {"floor"}
UNWIELDY = BREAKS - {"Abs"} | BINDERS | {"call"}  # a normal form has Abs in every logarithm and root
MOVED = variable("#moved")  # a special function is moved to a standard range once; more would lead in a circle


class Change(NamedTuple):
    """The old variable as a function of u, and the values of u at the old lower and upper ends."""

    old: Term
    start: Term
    stop: Term
    is_rising: bool = True


class _Map(NamedTuple):
    """A monotone function and its inverse, both written in u."""

    forward: Term
    back: Term
    is_rising: bool

    def then(self, other: "_Map", u: Term) -> "_Map":
        forward, back = substitute(other.forward, {u.name: self.forward}), substitute(self.back, {u.name: other.back})
        return _Map(forward, back, self.is_rising == other.is_rising)

    def over(self, total: Total, u: Term) -> Change:
        mirrored = substitute(self.forward, {u.name: -u})
        far = -INFINITY if infinite(total.hi) else -total.hi
        limits = (make("Limit", f, end, name=u.name) for f, end in ((self.forward, total.lo), (mirrored, far)))
        start, stop = (right_side(total.scope.facts.take_limit(limit)) for limit in limits)
        return Change(self.back, start, stop, self.is_rising)


def by_substitution(integrand: Integrand) -> Theorem | None:
    total = integrand.total
    if any(base.op in ("Integral", *AVERAGES) for base in integrand.bases):  # it would only be sought again
        return None
    u = total.scope.fresh("u", total.binder, total.x)
    attempts = (partial(substituted, total, u, change) for change in _changes(integrand, u))
    if integrand.is_elementary:
        return first_of(attempts)
    if MOVED in total.scope.search.asking:
        return None
    with total.scope.search.working_on(MOVED):
        return first_of(attempts)


def substituted(total: Total, u: Term, change: Change, is_known: bool = False) -> Theorem:
    """`is_known` says that the new integral is a multiple of one in the facts."""
    lo, hi, p, q = change.start, change.stop, total.lo, total.hi
    if not change.is_rising:
        lo, hi, p, q = hi, lo, q, p
    f = of(total.x, total.body if total.body.ops.isdisjoint(BREAKS) else as_term(total.form))
    scope = total.scope
    if not scope.shows(lo, "<", hi):
        scope = scope.knowing(scope.deeper().prove(make("<", lo, hi)))
    g, slope = of(u, change.old), of(u, derivative(change.old, u.name))

    def evaluate(binder: Term) -> Theorem:
        found = Total(scope, binder).from_facts() if is_known else None
        return found or scope.deeper().evaluate(binder)

    value = scope.apply("substitution", evaluate=evaluate, f=f, g=g, F=slope, lo=lo, hi=hi, p=p, q=q)
    return total.like(value if change.is_rising else total.apply("integral-reverse", value, f=f))


def _changes(integrand: Integrand, u: Term) -> Iterator[Change]:
    total = integrand.total
    if (standard := _to_standard_form(integrand, u)) is not None:
        if total.inside.form(substitute(standard.forward, {u.name: total.x}) - total.x).coefficient:
            total.scope.decided(make("!=", total.lo, total.hi))
            yield standard.over(total, u)
    elif not integrand.is_bell:  # which is split at its vertex instead
        yield from _to_standard_range(integrand, u)


def _to_standard_range(integrand: Integrand, u: Term) -> Iterator[Change]:
    total = integrand.total
    lo, hi = (end if infinite(end) else total.scope.normal(end) for end in (total.lo, total.hi))
    sums = [base for base in integrand.bases if base.op == "add"]
    if any(t.op in ("sin", "cos") and t.args[0] is total.x for base in sums for t in subterms(base)):
        start, stop = (estimate(end / PI, {}) for end in (lo, hi))
        if start is not None and stop is not None and abs(start - round(start)) < 1e-9 and abs(stop - start - 1) < 1e-9:
            yield Change(lo + 2 * make("atan", u), ZERO, INFINITY)  # Weierstrass's, between multiples of pi
    elif infinite(lo) and not infinite(hi):
        yield Change(hi - u, INFINITY, ZERO, is_rising=False)
    elif not infinite(lo) and infinite(hi) and lo is not ZERO:
        yield Change(lo + u, ZERO, INFINITY)
    elif not infinite(lo) and not infinite(hi) and (lo, hi) != (ZERO, ONE) and total.body.ops.isdisjoint(CIRCULAR):
        yield Change(lo + (hi - lo) * u, ZERO, ONE)


def _to_standard_form(integrand: Integrand, u: Term) -> _Map | None:
    """First to a positive variable, of whose powers the core is made; then to the variable of a kernel."""
    total = integrand.total
    is_complete = all(infinite(end) or end in (ZERO, ONE) for end in (total.lo, total.hi))
    if len(integrand.zeros) > 1 and ZERO not in integrand.zeros and not _is_half(integrand):
        return None  # the standard range serves those between two zeros
    if not (integrand.is_elementary or is_complete) or (inner := _to_positive(integrand, u)) is None:
        return None
    positive = total.scope.assuming(make(">", u, 0))
    bases, exponent = powers(positive, positive.form(substitute(integrand.core, {total.x.name: inner.back})), u)
    sums = [base for base in bases if base is not u and base.op != "log"]
    if len(sums) > 1 and len({integrand.bases.get(base) for base in integrand.singular if base.op == "add"}) == 1:
        sums = [mul(*sums)]  # the factors of 1 - x**2, say
    outer = None
    if not sums and _has_bare_logarithm(integrand, exponent, u):
        outer = _Map(make("log", u), make("exp", u), True)
    elif (
        not sums and exponent.coefficient and not any("exp" in base.ops for base in integrand.bases if base.op == "add")
    ):
        outer = _to_gamma(positive, exponent, u)
    elif len(sums) == 1 and sums[0].op in ("add", "mul") and not exponent.coefficient:
        outer = _to_beta(integrand, positive, inner, sums[0], u)
    return inner.then(outer, u) if outer else inner if integrand.rate is not None and sums else None


def _has_bare_logarithm(integrand: Integrand, exponent: Form, u: Term) -> bool:
    """Whether the integrand is a power times a function of the logarithm alone."""
    if exponent.coefficient:
        return all(base.op == "log" for base in _outermost(as_term(exponent), u))
    return any(base.op == "log" for base in integrand.bases)


def _outermost(term: Term, u: Term) -> Iterator[Term]:
    """The parts of which the term is a polynomial in u."""
    if u.name in term.free and term.op in ("add", "mul", "pow"):
        yield from (part for arg in term.args for part in _outermost(arg, u))
    elif u.name in term.free:
        yield term


def _to_positive(integrand: Integrand, u: Term) -> _Map | None:
    """An exponential, or the distance from a centre that has the whole range on one side."""
    total, scope = integrand.total, integrand.total.scope
    if (rate := integrand.rate) is not None:
        if not scope.decided(make("!=", rate, 0)):
            return None
        return _Map(make("exp", rate * u), make("log", u) / rate, scope.decided(make(">", rate, 0)))
    centre = _centre(integrand)
    if scope.shows(total.lo, ">=", centre):
        near, distance = total.lo, _Map(u - centre, centre + u, True)
    elif scope.shows(total.hi, "<=", centre):
        near, distance = total.hi, _Map(centre - u, centre - u, False)
    else:
        return None
    if integrand.is_bell:
        scope.decided(make("!=", near, centre))
    return distance


def _is_half(integrand: Integrand) -> bool:
    """Whether it runs from 0 to one of two opposite zeros."""
    zeros, scope = integrand.zeros, integrand.total.scope
    is_even = len(zeros) == 2 and scope.normal(add(*zeros)) is ZERO and any(map(integrand.is_end, zeros))
    return is_even and integrand.is_end(ZERO)


def _centre(integrand: Integrand) -> Term:
    if ZERO in (zeros := integrand.zeros) or _is_half(integrand):
        return ZERO
    if integrand.vertex is not None:
        return integrand.vertex
    if len(zeros) == 1 and integrand.exponent.coefficient:
        return zeros[0]
    return next(filter(integrand.is_end, [*zeros, ZERO]), zeros[0] if zeros else ZERO)


def _degree(positive: Scope, shape: Form, u: Term) -> Term | None:
    bases, exponent = powers(positive, shape, u)
    return as_term(bases[u]) if bases.keys() == {u} and not exponent.coefficient else None


def _power(positive: Scope, scale: Term, degree: Term, u: Term) -> _Map | None:
    if not positive.decided(make("!=", degree, 0)):
        return None
    back = (u / scale) ** positive.normal(1 / degree)
    return _Map(scale * u**degree, back, positive.decided(make(">", degree, 0)))


def _to_gamma(positive: Scope, exponent: Form, u: Term) -> _Map | None:
    """For exp(-c*u**k), and for the same with a second term in u**-k."""
    parts = linear_parts(positive, exponent, u)
    degrees = [_degree(positive, shape, u) for shape in parts]
    if degrees[0] is None or degrees[-1] is None or len(parts) > 2:
        return None
    if len(parts) == 2:
        is_balanced = not positive.form(degrees[0] + degrees[-1]).coefficient
        return _power(positive, ONE, positive.normal(make("Abs", degrees[0])), u) if is_balanced else None
    (rate,) = (as_term(c.scaled(-1)) for c in parts.values())
    return _power(positive, rate if positive.shows(rate, ">", 0) else ONE, degrees[0], u)


def _to_beta(integrand: Integrand, positive: Scope, inner: _Map, base: Term, u: Term) -> _Map | None:
    """For a power of 1 + c*u**k. A range that holds one end of the kernel's starts at 0, to keep a tail's digits."""
    parts = linear_parts(positive, positive.form(base), u)
    if len(parts) != 2:
        return None
    low, high = sorted(parts, key=lambda shape: shape != UNITY)
    if (degree := _degree(positive, positive.algebra.quotient(high, low), u)) is None:
        return None
    total, ratio = integrand.total, positive.algebra.quotient(parts[high], parts[low])
    c, inverse = as_term(ratio), _Map(1 / u, 1 / u, False)
    if positive.shows(c, ">", 0) and (odds := _power(positive, c, degree, u)):
        ends = inner.then(odds, u).over(total, u)[1:3]
        odds = odds.then(inverse, u) if INFINITY in ends and ZERO not in ends else odds
        return odds.then(_Map(u / (1 + u), u / (1 - u), True), u)
    if positive.shows(c, "<", 0) and (share := _power(positive, as_term(ratio.scaled(-1)), degree, u)):
        ends = inner.then(share, u).over(total, u)[1:3]
        if all(total.scope.shows(end, "<=", 1) for end in ends):
            return share
        return share.then(inverse, u) if all(total.scope.shows(end, ">=", 1) for end in ends) else None
    return None
