"""Integrals over the whole line that are even or odd about a point, in whole or in part."""

from functools import partial

from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import HALF, INFINITY, ZERO, Term, infinite, make
from ..scope import first_of, of, right_side
from .integrand import Integral, Integrand
from .known import by_lemma
from .substitutions import Change, substituted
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
    itself = known.facts.decide(make("==", total.binder, total.binder))
    u = known.fresh("u", total.binder, x)
    image = Total(known, total.over(mirrored))
    reflected = substituted(image, u, Change(2 * centre - u, INFINITY, -INFINITY, is_rising=False), is_known=True)
    both = Total(known, mean.binder).combined([(HALF, itself), (HALF, reflected)])
    return known.glue(make("==", total.binder, right_side(value)), both, value)
