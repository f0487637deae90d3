"""Quick signs that an integral diverges, so that no search for its value is worth starting."""

from fractions import Fraction
from itertools import pairwise

from flint import arb

from ...functions import WAVES
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, Term, all_of, infinite, lift, make, subterms
from ..algebra.shapes import is_rational, polynomial_of, roots
from ..points import Point, ball_at
from .totals import Total


def has_pole(total: Total) -> bool:
    """Whether a rational integrand plainly has a pole in the range."""
    scope, x = total.scope, total.x
    poles = [base for base, n in total.form.powers if n < 0 and polynomial_of(scope, scope.form(base), x, 1)]
    inside = (all_of(make("<=", total.lo, c), make("<=", c, total.hi)) for base in poles for c in roots(scope, base, x))
    return bool(poles) and is_rational(total.inside, total.form, x) and any(map(scope.holds, inside))


def seems_to_diverge(total: Total) -> bool:
    """Whether, at each sampled value of the parameters, the body outgrows 1/distance at an end."""
    body, x = total.body, total.x

    def grows(end: Term, inward: int, point: Point) -> bool:
        distances = (lift(Fraction(10) ** (k if infinite(end) else -k)) for k in (12, 24, 25))
        places = ((d, -inward * d if infinite(end) else end + inward * d) for d in distances)
        sizes = [ball_at(make("Abs", substitute(body, {x.name: at}) * d), point, 512) for d, at in places]
        known = [arb(size) for size in sizes if size is not None]
        return len(known) == 3 and all(b > 0.99 * a and b > 1e-9 for a, b in pairwise(known))

    if body.ops & {"call", *BINDERS} or any(t.op == "pow" and t.args[1].free for t in subterms(body)):
        return False  # a few samples may all miss the powers for which it converges
    ends = [(end, way) for end, way in ((total.lo, 1), (total.hi, -1)) if not (infinite(end) and body.ops & WAVES)]
    points = total.scope.sample(total.binder)[:4]
    return bool(points) and all(any(grows(*end, point) for end in ends) for point in points)
