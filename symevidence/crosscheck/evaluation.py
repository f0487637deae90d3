"""The value of a term by mpmath, straight from the definitions: quadrature, partial sums, difference quotients."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import combinations, pairwise

from mpmath import libmp

from ..syntax.binders import AVERAGES, RANGED
from ..syntax.substitution import canonical
from ..syntax.terms import BINDERS, COMPARE, ONE, RELATIONS, Term, add, branches, infinite, lift, mul, subterms
from .expectations import Evaluator, average
from .quadrature import WIDE_BITS, Function, Number, Unreliable, integral, mp

Values = Mapping[str, Number]
DIGITS = 30


class NoValue(Exception):
    pass


def _real(x: Number) -> Number:
    if not isinstance(x, mp.mpf) or not mp.isfinite(x):
        raise NoValue
    return x


def _bounded(function: Callable[..., Number], limit: float) -> Callable[..., Number]:
    """mpmath would spend unbounded time and memory on a vast argument."""

    def guarded(*args: Number) -> Number:
        if abs(args[-1]) > limit:
            raise Unreliable
        return function(*args)

    return guarded


def _summed(function: Callable[..., Number]) -> Callable[..., Number]:
    """mpmath's hypergeometric series are slow for large parameters, and may not converge."""

    def guarded(*args: Number) -> Number:
        if any(abs(arg) > 1000 for arg in args[:-1]) or abs(args[-1]) > 1e300:
            raise Unreliable
        try:
            return function(*args)
        except (libmp.NoConvergence, NotImplementedError, RecursionError):
            raise Unreliable from None

    return guarded


def _off_the_pole(function: Callable[[Number], Number], *poles: int) -> Callable[[Number], Number]:
    """So near a pole, the argument may have lost its digits to rounding, as in logit(expit(100))."""

    def guarded(x: Number) -> Number:
        if any(abs(x - pole) < 1e10 * mp.sqrt(mp.eps) for pole in poles):
            raise Unreliable
        return function(x)

    return guarded


def _erfc(x: Number) -> Number:
    """Far out, mpmath's own overflows."""
    if x > 1e100:
        return _FUNCTIONS["exp"](-x * x) / (x * mp.sqrt(mp.pi))
    return mp.erfc(max(x, -1e6))


def _betainc(a: Number, b: Number, x1: Number, x2: Number) -> Number:
    """From the end whose tail is the smaller, so that little cancels."""
    if a <= 0 or b <= 0:
        return mp.nan
    if min(x1, x2) > a / (a + b):
        a, b, x1, x2 = b, a, 1 - x2, 1 - x1
    whole = a * mp.beta(a, b)
    low, high = (x**a * mp.hyp2f1(1 - b, a, a + 1, x, zeroprec=4 * mp.prec) / whole if x != 1 else 1 for x in (x1, x2))
    return mp.fsub(high, low)


_FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{
        name: _bounded(getattr(mp, name), 1e300)
        for name in ("gamma", "loggamma", "digamma", "factorial", "floor", "sin", "cos")
    },
    "beta": _bounded(lambda a, b: mp.nan if any(map(mp.isnpint, (a, b, a + b))) else mp.beta(a, b), 1e300),
    **{name: getattr(mp, name) for name in ("log", "sqrt", "atan", "asin", "acos", "asinh", "sign")},
    **{name: _bounded(getattr(mp, name), 1e300) for name in ("tan", "sinh", "cosh", "harmonic", "log10")},
    "atanh": _off_the_pole(mp.atanh, -1, 1),
    "log1p": _off_the_pole(mp.log1p, -1),
    "ceiling": _bounded(mp.ceil, 1e300),
    "tanh": lambda x: mp.tanh(x) if abs(x) < 1e6 else mp.sign(x),
    "expm1": lambda x: _bounded(mp.expm1, 1e300)(max(x, -1e6)),
    "log2": lambda x: mp.log(x, 2),
    "expit": lambda x: 1 / (1 + _FUNCTIONS["exp"](-x)),
    "logit": _off_the_pole(lambda p: mp.log(p) - mp.log1p(-p) if 0 < p < 1 else mp.nan, 1),
    "erfc": _erfc,
    "Phi": lambda x: _erfc(-x / mp.sqrt(2)) / 2,
    "phi": lambda x: _FUNCTIONS["exp"](-x * x / 2) / mp.sqrt(2 * mp.pi),
    "polygamma": _bounded(lambda m, x: mp.psi(m, x) if mp.isint(m) and m >= 0 else mp.nan, 1e300),
    "lowergamma": _summed(lambda a, x: mp.gammainc(a, 0, x) if x > 0 else mp.hyp1f1(a, a + 1, -x) * x**a / a),
    "uppergamma": _summed(mp.gammainc),
    "betainc_regularized": _summed(_betainc),
    "exp": lambda x: mp.exp(x) if -1e300 < x < 1e300 else mp.mpf(2) ** -(10**300) if x < 0 else _bounded(mp.exp, 0)(x),
    "erf": lambda x: mp.erf(x) if abs(x) < 1e6 else mp.sign(x),
    "binomial": _bounded(lambda n, k: mp.zero if k < 0 and mp.isint(k) else mp.binomial(n, k), 1e300),
    "besselk": _bounded(lambda nu, z: mp.besselk(nu, z) if z > 0 else mp.nan, 1e300),
    "zeta": lambda s: mp.zeta(min(s, 10**6)) if s > -1e6 else _bounded(mp.zeta, 0)(s),
    "besseli": _summed(lambda nu, z: mp.besseli(abs(nu) if mp.isint(nu) else nu, z)),
    "pow": _bounded(operator.pow, 1e300),
    "add": lambda *terms: mp.fsum(terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "neg": lambda x: mp.fneg(x, exact=True),
    **{"div": operator.truediv, "Abs": abs, "Max": lambda *xs: max(xs), "Min": lambda *xs: min(xs)},
    **{"pi": lambda: +mp.pi, "trigamma": lambda x: mp.psi(1, x)},
}


def value(term: Term, values: Values) -> Number:
    """The value; only `oo` and a Limit may be infinite."""
    if infinite(term):
        return infinite(term) * mp.inf
    if term.op in BINDERS:
        constant, rest = _constant_outside(term)
        known = tuple((name, values[name]) for name in sorted(rest.free))
        return value(constant, values) * _binder(rest, known, mp.prec)
    if term.op == "number":
        return mp.mpf(term.number.numerator) / term.number.denominator
    if term.op == "variable":
        return values[term.name]
    if term.op == "Piecewise":
        for branch, condition in branches(term):
            if _chooses(condition, values):
                return _real(value(branch, values))
        raise NoValue
    if term.op not in _FUNCTIONS:
        raise Unreliable
    return _applied(_FUNCTIONS[term.op], [value(arg, values) for arg in term.args])


def _applied(function: Callable[..., Number], args: list[Number]) -> Number:
    try:
        return _real(function(*args))
    except (ValueError, ZeroDivisionError):
        raise NoValue from None


def _chooses(condition: Term, values: Values) -> bool:
    op, args = condition.op, condition.args
    if op in RELATIONS:
        left, right = (value(arg, values) for arg in args)
        return bool(COMPARE[op](0, 0) if mp.almosteq(left, right, mp.eps * 1000, 0) else COMPARE[op](left, right))
    if op in ("and", "or"):
        return (all if op == "and" else any)(_chooses(arg, values) for arg in args)
    if op == "integer":
        return bool(mp.isint(value(args[0], values)))
    if op in ("not", "True", "False"):
        return not _chooses(args[0], values) if args else op == "True"
    raise Unreliable


def as_function(term: Term, name: str, values: Values) -> Function:
    """The term as a function of one variable, with its constant parts computed once."""
    raw = _raw_function(term, name, values)
    return lambda x: mp.make_mpf(raw(x._mpf_))


def _factors(term: Term, name: str) -> list[Term]:
    if term.op == "div" and name not in term.args[1].free:
        return [*_factors(term.args[0], name), 1 / term.args[1]]
    if term.op == "neg":
        return [*_factors(term.args[0], name), lift(-1)]
    return [factor for arg in term.args for factor in _factors(arg, name)] if term.op == "mul" else [term]


@lru_cache(maxsize=1 << 10)
def _constant_outside(binder: Term) -> tuple[Term, Term]:
    """An integral without its constant factors is computed once, however often an outer integral needs it."""
    if binder.op != "Integral":
        return ONE, canonical(binder)
    factors = _factors(binder.args[0], binder.name)
    moving, fixed = ([f for f in factors if (binder.name in f.free) == moves] for moves in (True, False))
    return mul(*fixed), canonical(binder.with_args((mul(*moving), *binder.args[1:])))


def _raw_function(term: Term, name: str, values: Values) -> Function:
    """Works on mpmath's bare tuples, which makes a double integral three times faster."""
    precision = mp.prec
    if name not in term.free:
        constant = value(term, values)._mpf_
        return lambda _: constant
    if term.op == "variable":
        return lambda x: x
    if term.op not in _FUNCTIONS:
        return lambda x: _real(value(term, {**values, name: mp.make_mpf(x)}))._mpf_
    if term.op == "add" or len(factors := _factors(term, name)) > 1:
        join, combine, parts = (add, libmp.mpf_add, term.args) if term.op == "add" else (mul, libmp.mpf_mul, factors)
        fixed = value(join(*(part for part in parts if name not in part.free)), values)._mpf_
        moving = [_raw_function(part, name, values) for part in parts if name in part.free]
        bits = 0 if fixed == libmp.fnone and len(moving) == 1 else precision  # negation stays exact

        def combined(x: Number) -> Number:
            total = fixed
            for part in moving:
                total = combine(total, part(x), bits)
            return total

        return combined
    function, inner = _FUNCTIONS[term.op], [_raw_function(arg, name, values) for arg in term.args]
    if term.op == "pow" and term.args[1] is lift(2):
        return lambda x: libmp.mpf_mul(base := inner[0](x), base, precision)
    if term.op == "exp":
        return lambda x: (
            libmp.mpf_exp(u, precision) if sum((u := inner[0](x))[2:]) < 900 else function(mp.make_mpf(u))._mpf_
        )
    return lambda x: _applied(function, [mp.make_mpf(part(x)) for part in inner])._mpf_


@lru_cache(maxsize=1 << 12)
def _binder(term: Term, known: tuple[tuple[str, Number], ...], precision: int) -> Number:
    values = dict(known)
    with mp.workdps(mp.dps if any(end.ops & BINDERS for end in term.args[1:]) else 400):  # a range may be very short
        ends = [value(end, values) for end in term.args[1:]]
    if term.op in AVERAGES:
        try:
            return average(term, values, Evaluator(value, as_function))
        except NoValue:  # it may lack one only with probability 0
            raise Unreliable from None
    if term.op in RANGED:
        if term.op == "Integral" and precision > 200:
            raise Unreliable
        f = as_function(term.args[0], term.name, values)
        if term.op == "Sum":
            return _sum(f, *ends)
        if term.op == "Product":
            return mp.fprod(f(mp.mpf(k)) for k in _indices(*ends))
        try:
            return _integral(term, f, values, *ends)
        except NoValue:  # very near an end, rounding alone can divide by zero
            raise Unreliable from None
    if term.op == "Limit" and _is_lost_in_rounding(term, values, ends[0]):
        raise Unreliable
    return (_limit if term.op == "Limit" else _derivative)(
        lambda x: value(term.args[0], {**values, term.name: x}), ends[0], "Integral" in term.ops
    )


def _is_lost_in_rounding(limit: Term, values: Values, point: Number) -> bool:
    """Whether a sum in it cancels to nothing near the point, as exp(1/x + exp(-x)) - exp(1/x) does."""
    if limit.args[0].ops & BINDERS:
        return False
    sums = [part for part in subterms(limit.args[0]) if part.op == "add" and limit.name in part.free]
    with mp.workdps(700), suppress(NoValue):
        near = {**values, limit.name: mp.sign(point) * mp.pi**170 if mp.isinf(point) else point + mp.pi**-170}
        return any(abs(value(part, near)) < abs(value(part.args[0], near)) * mp.mpf(10) ** -650 for part in sums)
    return False


def _integral(term: Term, f: Function, values: Values, a: Number, b: Number) -> Number:
    if a >= b:
        return -_integral(term, f, values, b, a) if a > b else mp.mpf(0)
    ends = [a, *sorted(set(_corners(term, values, a, b))), b]
    return mp.fsum(integral(f, low, high) for low, high in pairwise(ends))


def _corners(term: Term, values: Values, a: Number, b: Number) -> list[Number]:
    """Where the integrand changes its formula."""
    gaps = []
    for part in subterms(term.args[0]):
        if part.op in (*RELATIONS, "Max", "Min", "Abs") and term.name in part.free:
            gaps += [x - y for x, y in combinations(part.args, 2)] or [part.args[0]]
    if not gaps:
        return []
    low, high = (
        end if mp.isfinite(end) else mp.sign(end) * (50 + sum(abs(e) for e in (a, b) if mp.isfinite(e)))
        for end in (a, b)
    )
    near_ends = (end + side * mp.mpf(10) ** n for end, side in ((low, 1), (high, -1)) for n in range(-20, 20, 4))
    grid = sorted(x for x in (*mp.linspace(low, high, 41), *near_ends) if low < x < high)
    found = []
    for gap in (as_function(gap, term.name, values) for gap in gaps):
        found += [
            mp.findroot(gap, (x, y), solver="anderson", verify=False)
            for x, y in pairwise(grid)
            if (gap(x) > 0) != (gap(y) > 0)
        ]
    return found


def _indices(first: Number, last: Number) -> range:
    if not (mp.isint(first) and mp.isint(last) and -1 <= last - first <= 20_000):
        raise Unreliable
    return range(int(first), int(last) + 1)


def _sum(f: Function, first: Number, last: Number) -> Number:
    if mp.isinf(first):
        return _sum(lambda k: f(-k), -min(last, -1) if mp.isinf(last) else -last, mp.inf) + (
            _sum(f, 0, last) if mp.isinf(last) else 0
        )
    if last != mp.inf or not mp.isint(first):
        return mp.fsum(f(mp.mpf(k)) for k in _indices(first, last))
    total, quiet = mp.mpf(0), 0
    for k in range(1500):  # only a series that visibly converges is summed
        total += (term := f(mp.mpf(first + k)))
        quiet = quiet + 1 if abs(term) <= mp.eps * abs(total) else 0
        if quiet > 10:
            with mp.workdps(2 * mp.dps):  # rounding alone makes (zeta(k) - 1)*2**k vanish
                term = term or f(mp.mpf(first + k))
            if abs(term) > 1e6 * mp.eps * abs(total):
                raise Unreliable
            return total
    raise Unreliable


def _limit(f: Function, point: Number, has_integral: bool) -> Number:
    """The value very near the point, if coming nearer does not change it."""

    def at(digits: int) -> Number:
        distance = mp.ldexp(1 + mp.sin(digits) / 2, -4 * digits)  # irregular, so that no period hides
        return f(mp.sign(point) / distance if mp.isinf(point) else mp.fadd(point, distance, prec=WIDE_BITS))

    slow = [(10**35, 10**40)] if has_integral and not point else []  # for what vanishes like 1/log
    for closeness in [(70, 140), *slow]:
        with mp.workdps(mp.dps if has_integral else 700):
            near, nearer = map(at, closeness)
        if mp.almosteq(near, nearer, mp.mpf(10) ** -(DIGITS + 2), 0):
            return +nearer
        if abs(nearer) < min(abs(near) * 1e-3, 1e-33):
            return mp.mpf(0)
        if abs(nearer) > max(abs(near) * 1e3, 1e33):
            with mp.workdps(700):
                if has_integral or all(at(digits) * nearer > 0 for digits in range(71, 83)):  # or it oscillates
                    return mp.sign(nearer) * mp.inf
    raise Unreliable


def _derivative(f: Function, point: Number, has_integral: bool) -> Number:
    with mp.workdps(3 * mp.dps):
        h = (abs(point) or 1) * mp.mpf(10) ** -(mp.dps // 3)
        left, right = (f(point) - f(point - h)) / h, (f(point + h) - f(point)) / h
    if has_integral or not mp.almosteq(left, right, 1e-30, 1e-30):
        raise Unreliable
    return (left + right) / 2
