"""Integrals that a reflection or an inversion of the range leaves alone, in whole or in part."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from ...kernel.calculus import derivative
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import HALF, INFINITY, ONE, ZERO, Term, all_of, infinite, make
from ..algebra.angles import expansions
from ..algebra.shapes import polynomial_of, powers
from ..logic import rewritten
from ..scope import first, first_of, of, right_side
from .comparison import by_limit_test
from .integrand import Integral, Integrand
from .known import by_lemma
from .substitutions import UNWIELDY, Change, substituted
from .totals import Total


def in_two_halves(total: Total, centre: Term) -> Theorem:
    """The line in two halves. An integrand that is even or odd about the centre needs only one of them."""
    scope, x = total.scope, total.x
    u = scope.fresh("u", total.binder, x)
    beyond = scope.assuming(make(">", u, centre))
    here, mirrored = (substitute(total.body, {x.name: point}) for point in (u, 2 * centre - u))
    if beyond.form(mirrored) not in (beyond.form(here), beyond.form(here).scaled(-1)):
        return total.apply("integral-split", c=centre)
    return _with_the_mirror_image(total, centre, scope.deeper().evaluate(total.over(total.written, lo=centre)))


def _with_the_mirror_image(total: Total, centre: Term, right: Theorem) -> Theorem:
    scope, u = total.scope, total.scope.fresh("u", total.binder, total.x)
    left = Total(scope.knowing(right).deeper(), total.over(total.written, hi=centre))
    reflected = substituted(left, u, Change(2 * centre - u, INFINITY, centre, is_rising=False), is_known=True)
    return total.apply("integral-split", reflected, right, c=centre)


def by_symmetry(integrand: Integrand) -> Theorem | None:
    total = integrand.total
    if not (infinite(total.lo) and infinite(total.hi)):
        turned = (partial(_by_involution, integrand, image) for image in _involutions(integrand))
        return first_of(chain([partial(_as_a_half, total)], turned))
    centres = [] if integrand.vertex is None else dict.fromkeys([integrand.vertex, ZERO])
    return first_of(partial(_by_mirror_image, total, centre) for centre in centres)


def _as_a_half(total: Total) -> Theorem | None:
    """Of a lemma's integral of an even function over the whole line."""
    if (total.lo, total.hi) != (ZERO, INFINITY) or total.inside.form(_turned(total, -total.x)) != total.form:
        return None
    if (whole := by_lemma(Integral(total.scope, total.over(total.written, lo=-INFINITY)))) is None:
        return None
    known = total.scope.knowing(whole)
    known = known.knowing(Total(known, total.binder).apply("integral-part", lo=-INFINITY, p=ZERO, q=INFINITY))
    right = known.facts.decide(make("==", total.binder, total.binder))
    halves = _with_the_mirror_image(Total(known, whole.conclusion.args[0]), ZERO, right)
    return known.glue(make("==", total.binder, right_side(whole) / 2), whole, halves)


def _by_mirror_image(total: Total, centre: Term) -> Theorem | None:
    """If the integral exists, it is the mean of itself and its mirror image, in which all but one kernel may cancel."""
    image = 2 * centre - total.x
    mean = Integral(total.scope, total.over(total.inside.normal((total.body + _turned(total, image)) / 2)))
    value = by_lemma(mean) if mean.form.coefficient else mean.of_zero()
    return value and _as_its_mean(total, image, value)


def _involutions(integrand: Integrand) -> Iterator[Term]:
    """Maps that turn the range over."""
    total, x = integrand.total, integrand.x
    if total.scope.depth > 3 or not integrand.singular or total.body.ops & UNWIELDY:
        return
    if not infinite(total.lo) and not infinite(total.hi):
        yield total.scope.normal(total.lo + total.hi) - x
    if (total.lo, total.hi) == (ZERO, ONE) and "log" in total.body.ops:
        yield (1 - x) / (1 + x)
    if (total.lo, total.hi) == (ZERO, INFINITY):
        squares = filter(None, (polynomial_of(total.inside, total.inside.form(b), x, 2) for b in integrand.singular))
        scales = dict.fromkeys([*(total.scope.normal(c / a) for c, _, a in squares), ONE])
        yield from (scale / x for scale in scales if total.scope.shows(scale, ">", 0))


def _turned(total: Total, image: Term) -> Term:
    return -substitute(total.body, {total.x.name: image}) * derivative(image, total.x.name)


def _by_involution(integrand: Integrand, image: Term) -> Theorem | None:
    """Where the image, or the mean with it, has lost a factor or a function."""
    total, inside = integrand.total, integrand.inside
    mean = inside.normal((total.body + _turned(total, image)) / 2)
    mean = inside.normal(rewritten(mean, expansions(inside, mean)[0]))
    if not _is_plainer(integrand, mean):
        u = total.scope.fresh("u", total.binder, total.x)
        change = Change(substitute(image, {total.x.name: u}), total.hi, total.lo, is_rising=False)
        is_worth_it = image.op == "div" and _is_plainer(integrand, _turned(total, image))
        return substituted(total, u, change) if is_worth_it else None
    return _as_its_mean(total, image, total.scope.deeper(3).evaluate(total.over(mean)))


def _below_its_mean(total: Total, value: Theorem) -> Theorem | None:
    """That the integral exists, if it and its image are positive. This needs no cases on its parameters."""
    inside, x = total.inside, total.x
    bound = total.body_of(twice := total.apply("integral-scale", value, f=of(x, total.body_of(value)), c=2))
    if not inside.holds(all_of(make("<=", 0, total.body), make("<=", total.body, bound))):
        return None
    premises = (
        make("defined", make("Derivative", total.written, x, name=x.name)),
        make("<=", make("Abs", total.written), bound),
    )
    return total.apply("integral-dominated", twice, total.throughout(all_of(*premises)), g=of(x, bound))


def _as_its_mean(total: Total, image: Term, value: Theorem) -> Theorem:
    known, x = total.scope, total.x
    if not known.holds(make("defined", total.binder)):
        tests = partial(_below_its_mean, total, value), partial(by_limit_test, total)
        known = known.knowing(first(*tests, otherwise=make("defined", total.binder)))
    itself = known.facts.decide(make("==", total.binder, total.binder))
    u = known.fresh("u", total.binder, x)
    change = Change(substitute(image, {x.name: u}), total.hi, total.lo, is_rising=False)
    reflected = substituted(Integral(known, total.over(_turned(total, image))), u, change, is_known=True)
    mean = Integral(known, total.over(HALF * total.written + HALF * total.body_of(reflected)))
    both = mean.combined([(HALF, itself), (HALF, reflected)])
    return known.glue(make("==", total.binder, right_side(value)), both, mean.like(value))


def by_reflection(integrand: Integrand) -> Theorem | None:
    """Beside logarithms, a pole at 1 or an end at oo goes to 0, where their series are."""
    total, u = integrand.total, integrand.total.scope.fresh("u", integrand.total.binder, integrand.x)
    if (total.lo, total.hi) == (ONE, INFINITY) and "log" in total.body.ops:
        return substituted(total, u, Change(1 / u, ONE, ZERO, is_rising=False))
    poles = [base for base, n in total.form.powers if n < 0 and integrand.x.name in base.free]
    is_at_one = poles == [integrand.inside.form(integrand.x - 1).powers[0][0]] and integrand.x not in integrand.bases
    if (total.lo, total.hi) != (ZERO, ONE) or "log" not in total.body.ops or not is_at_one:
        return None
    return substituted(total, u, Change(1 - u, ONE, ZERO, is_rising=False))


def by_folding(integrand: Integrand) -> Theorem | None:
    """From 0 to 1, where inverting the variable changes the integrand by a plainer one, and the half line is known."""
    total, inside, x = integrand.total, integrand.inside, integrand.x
    if (total.lo, total.hi) != (ZERO, ONE) or total.scope.depth > 4 or total.body.ops & UNWIELDY:
        return None
    image = _turned(total, 1 / x)
    gap = inside.normal(image - total.body)
    if "log" not in total.body.ops or not _is_plainer(integrand, gap):
        return None
    difference, whole = map(total.scope.deeper().evaluate, (total.over(gap), total.over(total.written, hi=INFINITY)))
    known = total.scope.knowing(whole)
    known = known.knowing(Total(known, total.binder).apply("integral-part", hi=INFINITY, p=ZERO, q=ONE))
    itself, u = known.facts.decide(make("==", total.binder, total.binder)), known.fresh("u", total.binder, x)
    mirrored = Total(known, total.over(image)).combined([(ONE, itself), (ONE, difference)])
    beyond = Total(known.knowing(mirrored), total.over(total.written, ONE, INFINITY))
    tail = substituted(beyond, u, Change(1 / u, ONE, ZERO, is_rising=False), is_known=True)
    halves = Total(known, total.binder).apply("integral-split", itself, tail, hi=INFINITY, c=ONE)
    return known.glue(
        make("==", total.binder, (right_side(whole) - right_side(difference)) / 2), whole, halves, mirrored
    )


def _is_plainer(integrand: Integrand, other: Term) -> bool:
    bases = powers(integrand.inside, integrand.inside.form(other), integrand.x).bases
    return sum(base.size for base in bases) < sum(base.size for base in integrand.bases)
