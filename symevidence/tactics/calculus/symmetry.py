"""Integrals that are even or odd about the middle of their range, in whole or in part."""

from fractions import Fraction
from functools import partial

from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, HALF, INFINITY, ZERO, Term, infinite, make
from ..algebra.shapes import powers
from ..scope import first_of, of, right_side
from .integrand import Integral, Integrand
from .known import by_lemma
from .substitutions import SWITCHES, Change, substituted
from .totals import Total


def in_two_halves(total: Total, centre: Term) -> Theorem:
    """The line in two halves. An integrand that is even or odd about the centre needs only one of them."""
    scope, x = total.scope, total.x
    u = scope.fresh("u", total.binder, x)
    beyond = scope.assuming(make(">", u, centre))
    here, mirrored = (substitute(total.body, {x.name: point}) for point in (u, 2 * centre - u))
    if beyond.form(mirrored) not in (beyond.form(here), beyond.form(here).scaled(-1)):
        return total.apply("integral-split", c=centre)
    right = scope.deeper().evaluate(total.over(total.written, lo=centre))
    left = Total(scope.knowing(right).deeper(), total.over(total.written, hi=centre))
    reflected = substituted(left, u, Change(2 * centre - u, INFINITY, centre, is_rising=False), is_known=True)
    return total.apply("integral-split", reflected, right, c=centre)


def by_symmetry(integrand: Integrand) -> Theorem | None:
    total = integrand.total
    if not infinite(total.lo) and not infinite(total.hi):
        return _by_reflection(integrand)
    if not (infinite(total.lo) and infinite(total.hi)) or integrand.vertex is None:
        return None
    return first_of(partial(_by_mirror_image, total, centre) for centre in dict.fromkeys([integrand.vertex, ZERO]))


def _by_mirror_image(total: Total, centre: Term) -> Theorem | None:
    """If the integral exists, it is the mean of itself and its mirror image, in which all but one kernel may cancel."""
    x = total.x
    mirrored = substitute(total.body, {x.name: 2 * centre - x})
    mean = Integral(total.scope, total.over(total.inside.normal((total.body + mirrored) / 2)))
    if (value := by_lemma(mean) if mean.form.coefficient else mean.of_zero()) is None:
        return None
    known = total.scope
    if not known.holds(make("defined", total.binder)):
        known = known.knowing(total.apply("integral-converges", g=of(x, 1 / (1 + x**2))))
    return _as_its_mean(Total(known, total.binder), 2 * centre, mean.binder, value)


def _by_reflection(integrand: Integrand) -> Theorem | None:
    """On a finite range, where the mean with the mirror image has lost a factor or a function."""
    total, x = integrand.total, integrand.x
    if total.scope.depth > 2 or not integrand.singular or total.body.ops & {"call", *SWITCHES, *BINDERS}:
        return None
    ends = total.scope.normal(total.lo + total.hi)
    mean = total.inside.normal((total.body + substitute(total.body, {x.name: ends - x})) / 2)
    bases = powers(total.inside, total.inside.form(mean), x).bases
    if sum(base.size for base in bases) >= sum(base.size for base in integrand.bases):
        return None
    value, known = total.scope.deeper(3).evaluate(total.over(mean)), total.scope
    if not known.holds(make("defined", total.binder)):
        bound = ((x - total.lo) * (total.hi - x)) ** Fraction(-7, 8)
        known = known.knowing(total.apply("integral-converges", g=of(x, bound)))
    return _as_its_mean(Total(known, total.binder), ends, total.over(mean), value)


def _as_its_mean(total: Total, ends: Term, mean: Term, value: Theorem) -> Theorem:
    known, x = total.scope, total.x
    itself = known.facts.decide(make("==", total.binder, total.binder))
    u = known.fresh("u", total.binder, x)
    image = Total(known, total.over(substitute(total.body, {x.name: ends - x})))
    reflected = substituted(image, u, Change(ends - u, total.hi, total.lo, is_rising=False), is_known=True)
    both = Total(known, mean).combined([(HALF, itself), (HALF, reflected)])
    return known.glue(make("==", total.binder, right_side(value)), both, value)
