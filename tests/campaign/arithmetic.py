"""The judge's numbers: fractions while they can be, then mpmath's intervals. The domains are those of the docs."""

import operator
from fractions import Fraction
from functools import lru_cache, reduce

from mpmath.ctx_iv import MPIntervalContext
from mpmath.ctx_mp import MPContext
from mpmath.libmp import NoConvergence

iv, mp = MPIntervalContext(), MPContext()
iv.dps, mp.dps = 110, 65
ZERO, ONE = Fraction(0), Fraction(1)


class NoValue(Exception):
    pass


class Unsure(Exception):
    pass


def interval(x):
    return iv.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def rounded(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mp.mpf(x.mid)


def joined(operation, x, y):
    is_exact = isinstance(x, Fraction) and isinstance(y, Fraction)
    return operation(x, y) if is_exact else operation(interval(x), interval(y))


def require(condition):
    if not condition:
        raise NoValue


@lru_cache(maxsize=50_000)
def _enclosed(function, *args):
    """mpmath has no intervals for special functions, so the last 15 digits are taken for noise."""
    try:
        found = function(*args)
    except (ValueError, ZeroDivisionError, NoConvergence):
        raise Unsure from None
    if not mp.isfinite(found) or abs(found.imag) > 1e-50:
        raise Unsure
    return iv.mpf(found.real) + iv.mpf([-1e-50, 1e-50]) * (1 + abs(found.real))


class Arithmetic:
    """One evaluation. A narrow interval about 0 counts as 0, unless an extreme number may have made it narrow."""

    is_extreme = False

    def noted(self, x):
        if isinstance(x, Fraction):
            self.is_extreme |= abs(x.numerator.bit_length() - x.denominator.bit_length()) > 75
        elif not isinstance(x, bool) and 0 not in x:
            self.is_extreme |= not 1e-22 < abs(float(x.a)) < 1e22
        return x

    def sign(self, x):
        if isinstance(x, Fraction):
            return (x > 0) - (x < 0)
        if 0 not in x:
            return 1 if x.a > 0 else -1
        if x.delta == 0 or x.delta < 1e-40 and not self.is_extreme:
            return 0
        raise Unsure

    def order(self, x, y):
        return self.sign(joined(operator.sub, x, y))

    def snapped(self, x):
        """As a fraction if it is whole."""
        if isinstance(x, Fraction):
            return x
        if not abs(x) < 1e20:
            raise Unsure
        nearest = Fraction(int(mp.nint(rounded(x))))
        return x if self.order(x, nearest) else nearest

    def is_whole(self, x):
        return isinstance(x := self.snapped(x), Fraction) and x.denominator == 1

    def is_pole(self, x):
        return self.is_whole(x) and self.sign(x) <= 0

    def is_count(self, x):
        return self.is_whole(x) and self.sign(x) > 0

    def floor(self, x):
        x = self.snapped(x)
        return Fraction(x // 1 if isinstance(x, Fraction) else int(mp.floor(rounded(x))))

    def divide(self, x, y):
        require(self.sign(y))
        return joined(operator.truediv, x, y)

    def power(self, x, y):
        if self.is_whole(y):
            whole = int(self.snapped(y))
            size = x.numerator.bit_length() + x.denominator.bit_length() if isinstance(x, Fraction) else 1
            if abs(whole) * size > 50_000:
                raise Unsure
            return ONE if not whole else x**whole if whole > 0 else self.power(self.divide(ONE, x), Fraction(-whole))
        if self.sign(x) > 0:
            return self.exp(interval(y) * self.log(x))
        require(self.sign(x) == 0 and self.sign(y) > 0)
        return ZERO

    def exp(self, x):
        if not abs(interval(x)) < 1e9:
            raise Unsure
        return iv.exp(interval(x))

    def log(self, x):
        require(self.sign(x) > 0)
        return iv.log(interval(x))

    def wave(self, function, x):
        if not abs(interval(x)) < 1e20:
            raise Unsure
        return function(interval(x))

    def binomial(self, n, k):
        if self.is_whole(k):
            if abs(k := int(self.snapped(k))) > 500:
                raise Unsure
            factors = (self.divide(joined(operator.sub, n, Fraction(j)), Fraction(j + 1)) for j in range(k))
            return reduce(lambda x, y: joined(operator.mul, x, y), factors, ONE) if k >= 0 else ZERO
        require(not (self.is_whole(n) and self.sign(n) < 0))
        return ZERO if self.is_pole(interval(n) - interval(k) + 1) else self.special(mp.binomial, n, k)

    def special(self, function, *args):
        sizes = [abs(rounded(x)) for x in args]
        if max(sizes) > 300 or any(not isinstance(x, Fraction) and x.delta > 1e-45 for x in args):
            raise Unsure
        self.is_extreme |= max(sizes) > 8  # so far out, a function may be within the noise of its limit
        found = _enclosed(function, *(rounded(self.snapped(x)) for x in args))
        return found + iv.mpf([-100, 100]) * (1 + abs(found)) * sum(interval(x).delta for x in args)


def _has_upper_gamma(on, a, x):
    return on.sign(x) > 0 or on.sign(x) == 0 and on.sign(a) > 0 or on.is_count(a)


def _has_beta_mass(on, a, b, *ends):
    is_inside = all((on.sign(x) >= 0 or on.is_whole(a)) and (on.order(x, ONE) <= 0 or on.is_whole(b)) for x in ends)
    return on.sign(a) > 0 and on.sign(b) > 0 and is_inside


def _special(function, domain=lambda *_: True):
    def applied(on, *args):
        require(domain(on, *args))
        return on.special(function, *args)

    return applied


BASIC = {
    **{name: getattr(Arithmetic, name) for name in ("exp", "log", "floor", "binomial")},
    "integer": Arithmetic.is_whole,
    "Abs": lambda on, x: abs(x),
    "sign": lambda on, x: Fraction(on.sign(x)),
    "Indicator": lambda on, holds: Fraction(holds),
    "Max": lambda on, *xs: reduce(lambda x, y: x if on.order(x, y) > 0 else y, xs),
    "Min": lambda on, *xs: reduce(lambda x, y: y if on.order(x, y) > 0 else x, xs),
    "sin": lambda on, x: on.wave(iv.sin, x),
    "cos": lambda on, x: on.wave(iv.cos, x),
    "atan": lambda on, x: iv.atan2(interval(on.snapped(x)), 1),
    "asin": _special(mp.asin, lambda on, x: on.order(abs(x), ONE) <= 0),
    "erf": _special(mp.erf),
    "gamma": _special(mp.gamma, lambda on, x: not on.is_pole(x)),
    "loggamma": _special(mp.loggamma, lambda on, x: on.sign(x) > 0),
    "polygamma": _special(mp.psi, lambda on, m, x: on.is_pole(-m) and not on.is_pole(x)),
    "zeta": _special(mp.zeta, lambda on, s: on.order(s, ONE)),
    "uppergamma": _special(mp.gammainc, _has_upper_gamma),
    "betainc_regularized": _special(lambda a, b, x1, x2: mp.betainc(a, b, x1, x2, regularized=True), _has_beta_mass),
    "besselk": _special(mp.besselk, lambda on, nu, z: on.sign(z) > 0),
    "besseli": _special(
        mp.besseli, lambda on, nu, z: on.sign(z) > 0 or on.sign(z) == 0 and on.sign(nu) > 0 or on.is_whole(nu)
    ),
}
# In terms of their arguments x and y. Each has a value just where its formula has.
DEFINED = {
    "sqrt": "x**(1/2)",
    "ceiling": "-floor(-x)",
    "expm1": "exp(x) - 1",
    "expit": "1/(1 + exp(-x))",
    "logit": "log(x/(1 - x))",
    "ln": "log(x)",
    "log2": "log(x)/log(2)",
    "log10": "log(x)/log(10)",
    "log1p": "log(1 + x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "1 - 2/(exp(2*x) + 1)",
    "asinh": "sign(x)*log(Abs(x) + sqrt(x**2 + 1))",
    "atanh": "log((1 + x)/(1 - x))/2",
    "tan": "sin(x)/cos(x)",
    "cot": "cos(x)/sin(x)",
    "acos": "pi/2 - asin(x)",
    "erfc": "1 - erf(x)",
    "Phi": "(1 + erf(x/sqrt(2)))/2",
    "phi": "exp(-x**2/2)/sqrt(2*pi)",
    "factorial": "gamma(x + 1)",
    "beta": "gamma(x)*gamma(y)/gamma(x + y)",
    "digamma": "polygamma(0, x)",
    "trigamma": "polygamma(1, x)",
    "harmonic": "digamma(x + 1) + EulerGamma",
    "lowergamma": "gamma(x) - uppergamma(x, y)",
}
CONSTANTS = {"pi": +iv.pi, "EulerGamma": +iv.euler}
