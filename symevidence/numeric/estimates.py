"""A stretch on which RB is itself an integral, over a nuisance parameter. What it gives is not certified."""

import math

from flint import arb

from ..enclosure.constants import Ball, Constants, OutOfReach
from ..syntax.terms import INFINITY, Term, make
from .curve import Level, Stretch
from .profiles import ERROR, Profile, agreed, in_this_order, inner_integrals, swapped


class Estimated(Stretch):
    def __init__(self, constants: Constants, x: str, rb: Term, posterior: Term, low: Term, high: Term) -> None:
        super().__init__(constants, low, high)
        self.x, self.posterior = x, posterior
        self._rb = Profile(constants, rb, x, low, high, is_density=False)
        self._posterior = Profile(constants, posterior, x, low, high, is_density=True)
        self._points = sorted({point for panel in self._rb.covering()[0] for point in panel.points})

    def height(self, x: Ball) -> Ball:
        return self._rb.at(self._rb.axis.inverse(x))

    def level_at(self, place: Term) -> Level:
        if place not in (self.low, self.high):
            return Level(self.constants.named(lambda: self.height(self.constants.ball(place))))
        (_, outer), (_, inner) = self._points[:2] if place is self.low else self._points[:-3:-1]
        if abs(outer - inner) > 1e3 * ERROR:
            return Level(INFINITY if outer > inner else -INFINITY)
        return Level(self.constants.named(lambda: arb(outer, 1e3 * ERROR)))

    def turning_points(self) -> list[Term]:
        points = self._points[:1]
        for point in self._points:  # a plateau wavers within the error
            points += [point] if abs(point[1] - points[-1][1]) > 1e3 * ERROR else []
        triples = zip(points, points[1:], points[2:], strict=False)
        return [
            self._turn(a, c, 1 if fb > fa else -1) for (a, fa), (_, fb), (c, fc) in triples if (fb > fa) != (fc > fb)
        ]

    def _turn(self, a: float, b: float, way: int) -> Term:
        """Where a difference quotient of fourth order changes sign."""
        h = (b - a) / 64

        def slope(u: float) -> float:
            return way * sum(w * float(self._rb.at(u + j * h)) for j, w in ((-2, 1), (-1, -8), (1, 8), (2, -1)))

        def place() -> Ball:
            ends = [(a, slope(a)), (b, slope(b))]
            for _ in range(12):
                (u, rise), (v, fall) = ends[-2:]
                if rise == fall or abs(u - v) < 1e-9 * (b - a):
                    return self._rb.axis(arb(v, 1e-8 * (b - a)))
                if not a <= (guess := v - fall * (v - u) / (fall - rise)) <= b:
                    break
                ends.append((guess, slope(guess)))
            raise OutOfReach("a peak of RB in two dimensions could not be located")

        found = place()
        return self.constants.named(lambda: found)

    def mass(self, low: Term, high: Term) -> Ball:
        places = ((low, self.low, -math.inf), (high, self.high, math.inf))
        axis = self._posterior.axis
        ends = (far if place is end else axis.inverse(self.constants.ball(place)) for place, end, far in places)
        spread = sum((self._blur(place) for place, end, _ in places if place is not end), arb(0))
        return self._posterior.integral(*ends) + arb(0, spread.abs_upper())

    def _blur(self, place: Term) -> Ball:
        """The probability within the ball around a place."""
        axis, x = self._posterior.axis, self.constants.ball(place)
        return self._posterior.at(u := axis.inverse(x)).exp() / axis.speed(arb(u)) * x.rad()

    def confirmed_mass(self, low: Term, high: Term) -> Ball:
        sharp = [end if end in (self.low, self.high) else self.constants.middle(end) for end in (low, high)]
        whole = make("Integral", self.posterior, *sharp, name=self.x)
        if not inner_integrals(self.posterior, self.x):
            return agreed(self.mass(low, high), self.constants.ball(whole))
        return agreed(self.mass(low, high), in_this_order(self.constants, swapped(whole)))
