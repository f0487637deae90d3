"""An integral as a series, by expanding a denominator, a logarithm or a Bessel function, and integrating each term."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, Form, as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, substitute
from ...syntax.terms import INFINITY, ONE, ZERO, Term, all_of, lift, make
from ..algebra.shapes import linear_parts, powers, separated, slope
from ..scope import Scope, first_of, for_all, of, right_side
from .comparison import exists
from .integrand import Integrand
from .representations import SWAPPED
from .totals import Total

Terms = Callable[[Term], Term]  # the term of each index from 0 on


def _ratio(integrand: Integrand, binomial: Form) -> tuple[Term, int, Term] | None:
    """The binomial as c*(1 - sign*r), where r is a power or an exponential between 0 and 1."""
    inside, x = integrand.inside, integrand.x
    parts = [inside.algebra.product(*part) for part in linear_parts(inside, binomial, x).items()]
    for large, small in (parts, parts[::-1]) if len(parts) == 2 else ():
        ratio = inside.algebra.quotient(small, large)
        sign, (bases, exponent) = -1 if inside.shows(as_term(ratio), ">", 0) else 1, powers(inside, ratio, x)
        is_plain = bases.keys() <= {x} and x.name not in as_term(slope(inside, as_term(exponent), x)).free
        r = as_term(ratio.scaled(-sign))
        if is_plain and inside.holds(all_of(make(">", r, 0), make("<", r, 1))):
            return as_term(large), sign, r
    return None


def _expansions(integrand: Integrand) -> Iterator[tuple[Term, int, Terms]]:
    """A factor of the integrand, and its series: whether that alternates, and its terms without their signs."""
    inside, x, form = integrand.inside, integrand.x, integrand.total.form
    below = [(base, n) for base, n in form.powers if base.op == "add" and x.name in base.free and n < 0]
    binomial = UNITY._replace(powers=tuple((base, 1) for base, _ in below))
    if {n for _, n in below} == {-1} and (found := _ratio(integrand, binomial)):
        _, sign, r = found
        yield 1 / (1 - sign * r), sign, lambda k: r**k
    for base in (base for base, n in integrand.bases.items() if n == UNITY and "log" in base.ops and not below):
        for way in (1, -1):
            if found := _ratio(integrand, inside.algebra.exp(inside.form(way * base))):
                c, sign, r = found
                if inside.form(c**2) == UNITY:
                    yield -sign * make("log", 1 - sign * r), sign, partial(lambda r, k: r ** (k + 1) / (k + 1), r)


def _of_bessel(integrand: Integrand) -> Iterator[tuple[Term, int, Terms]]:
    for call in (base for base, n in integrand.bases.items() if base.op == "besseli" and n == UNITY):
        order, half = call.args[0], call.args[1] / 2
        if integrand.inside.shows(order, ">", -1) and _is_positive(integrand, half):
            yield call, 1, partial(_bessel_term, order, half)


def _is_positive(integrand: Integrand, term: Term) -> bool:
    scale, shape = separated(integrand.inside, integrand.inside.form(term), integrand.x)
    return integrand.inside.shows(as_term(shape), ">", 0) and integrand.total.scope.decided(
        make(">", as_term(scale), 0)
    )


def _bessel_term(order: Term, half: Term, k: Term) -> Term:
    return half ** (2 * k + order) / (make("factorial", k) * make("gamma", k + order + 1))


def by_series(integrand: Integrand) -> Theorem | None:
    total = integrand.total
    if total.scope.depth > 8 or total.scope.normal(total.lo) is not ZERO or "call" in total.body.ops:
        return None
    geometric = (found for found in _expansions(integrand) if _leaves_powers(total, found[0]))
    attempts = (partial(_termwise, total, *expansion) for expansion in chain(geometric, _of_bessel(integrand)))
    with total.scope.search.working_on(SWAPPED):
        return first_of(chain(attempts, [partial(_by_exponential, integrand)]))


def _by_exponential(integrand: Integrand) -> Theorem | None:
    """For a power such as x**x, whose series has no closed form."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    exponent, log = as_term(integrand.exponent), make("log", make("Abs", x))
    if total.hi is not ONE or powers(inside, integrand.exponent, x).bases.keys() != {x, log}:
        return None
    scope, rest = total.scope.deeper(3 - total.scope.depth), inside.normal(total.body / make("exp", exponent))
    scale = as_term(separated(inside, integrand.exponent, x)[0])
    if integrand.bases.keys() - {x} or not inside.shows(rest, ">", 0) or not scope.decided(make("!=", scale, 0)):
        return None
    k, sign = inside.fresh("k", total.binder), -1 if scope.decided(make(">", scale, 0)) else 1
    h, signs = rest * (sign * exponent) ** k / make("factorial", k), lift(sign) ** k
    series = Total(scope, make("Sum", h, 0, INFINITY, name=k.name))
    each = _each_term(scope, total.over(h), series.range)
    summed = inside.evaluate(series.over(signs * h))
    converges = exists(scope, series.over(right_side(each)))
    lemmas = for_all(each, k, series.range), converges, for_all(summed, x, total.range)
    functions = {"f": of(k, right_side(each)), "g": of(x, right_side(summed)), "G": of(k, signs)}
    return total.like(series.apply("dominated-series", *lemmas, h=Lambda((k.name, x.name), h), p=0, q=1, **functions))


def _each_term(scope: Scope, integral: Term, indices: Term) -> Theorem:
    each = (counting := scope.assuming(indices)).evaluate(integral)
    return kernel.chain(each, counting.facts.decide(make("==", right_side(each), counting.normal(right_side(each)))))


def _leaves_powers(total: Total, factor: Term) -> bool:
    """Of x and of its logarithm."""
    bases = powers(total.inside, total.inside.form(total.body / factor), total.x).bases
    return bases.keys() <= {total.x, make("log", make("Abs", total.x))}


def _termwise(total: Total, factor: Term, sign: int, terms: Terms) -> Theorem | None:
    """The terms of an alternating series are taken in pairs, so that all have one sign."""
    scope, inside, x = total.scope.deeper(3 - total.scope.depth), total.inside, total.x
    rest = inside.normal(total.body / factor)
    if not (way := next((way for way in (1, -1) if inside.shows(way * rest, ">=", 0)), 0)):
        return None
    k = inside.fresh("k", total.binder)
    indices = all_of(make("integer", k), make("<=", 0, k))
    single = terms(k) if sign > 0 else (-ONE) ** k * terms(k)
    summed = inside.deeper(2 - inside.depth).evaluate(make("Sum", way * rest * single, 0, INFINITY, name=k.name))
    if sign < 0:
        summed = inside.apply("sum-in-pairs", summed, f=of(k, way * rest * single))
    h = substitute(summed.conclusion.args[0].args[0], {summed.conclusion.args[0].name: k})
    each = _each_term(scope, total.over(h), indices)
    value = scope.apply(
        "monotone-convergence",
        for_all(each, k, indices),
        for_all(summed, x, total.range),
        h=Lambda((k.name, x.name), h),
        f=of(k, right_side(each)),
        g=of(x, right_side(summed)),
        a=0,
        p=total.lo,
        q=total.hi,
    )
    return total.combined([(way * ONE, value)])
