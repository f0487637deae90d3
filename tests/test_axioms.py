"""Each axiom against mpmath: where its premises hold, so must its conclusion.

The evaluator is separate from symevidence.crosscheck, which declines to call anything divergent.
"""

import operator
import random

import pytest
from mpmath.ctx_mp import MPContext

from symevidence.functions import FUNCTIONS as FUNCTIONS_BY_NAME
from symevidence.kernel import axioms, theorem as kernel
from symevidence.kernel.errors import Rejected
from symevidence.syntax.parser import parse
from symevidence.syntax.substitution import Lambda
from symevidence.syntax.terms import INFINITY, RELATIONS, branches, infinite, make

# test_functions.py checks every fact of a function's record, and test_expectations.py the laws of expectation.
FACTS = {name for function in FUNCTIONS_BY_NAME.values() for name in function.facts}
CHECKED_HERE = axioms.RULES.keys() - FACTS - axioms.expectations.AXIOMS.keys()
mp = MPContext()
mp.dps = 36
TOLERANCE, NEAR = 1e-9, mp.mpf(10) ** -13
TRIALS = [mp.mpf(x) for x in (-3, -2, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 7)]
FUNCTIONS = {
    "add": lambda *xs: mp.fsum(xs),
    "mul": lambda *xs: mp.fprod(xs),
    "pi": lambda: +mp.pi,
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": operator.pow,
    "Abs": abs,
    "trigamma": lambda x: mp.psi(1, x),
    "binomial": lambda n, k: mp.zero if mp.isint(k) and k < 0 else mp.binomial(n, k),
}

# Meanings that meet the premises. A name left out takes the value that a premise `... == name` gives it.
FINITE, HALF_LINE = "f=x**2 + 1/x; g=exp(-x); lo=1; hi=4", "f=x*exp(-x); g=2**-x; lo=1; hi=oo"
CASES = {
    "limit-congruence": "Q=x > 1; f=Abs(x - 1)/x; g=1 - 1/x; at=oo",
    "limit-where-defined": "f=x + 1; g=(x**2 - 1)/(x - 1); at=1",
    "limit-sum": "f=sin(3*x)/x; g=2*Abs(x)/x; at=0",
    "limit-product": "f=sin(3*x)/x; g=2*Abs(x)/x; at=0",
    "limit-continuous": "f=log(x); g=(1 + 2/x)**x; at=oo",
    "limit-composition": "f=x/(1 + 2*x); g=1/x**2; at=0",
    "limit-oscillates": "f=cos(pi/x); g=1/(2*x); F=1/(2*x + 1); n=0; u=1; v=-1",
    "derivative-congruence": "Q=x < 0; f=Abs(x)**3; g=-x**3; a=-2",
    "derivative-by-definition": "f=x*Abs(x) + 3*x; a=0",
    "derivative-corner": "f=Abs(x - 1); a=1",
    "derivative-infinite": "f=Abs(x)**(1/10); a=0; c=-1",
    "derivative-needs-value": "f=sin(x)/x; a=0",
    "derivative-of-integral": "f=1/x; lo=0; hi=oo; a=2; c=3",
    "intermediate-value": "f=2**x - 4; a=0; b=3",
    "nondecreasing": "f=atan(x); lo=-oo; hi=1",
    "increasing": "f=-1/x; lo=0; hi=2",
    **dict.fromkeys(("integral-same-range", "sum-same-range"), f"{FINITE}; p=1; q=4"),
    **dict.fromkeys(("integral-add", "sum-add", "integral-reflect", "sum-reflect"), HALF_LINE),
    **dict.fromkeys(("integral-scale", "sum-scale"), f"{FINITE}; c=-3"),
    **dict.fromkeys(("integral-nonnegative", "sum-nonnegative", "integral-positive"), FINITE),
    "integral-congruence": "f=Abs(x); g=-x; lo=-2; hi=0",
    "integral-empty": "f=exp(x); lo=2; hi=2",
    "integral-reverse": HALF_LINE,
    "integral-split": f"{FINITE}; c=5",
    "integral-part": "f=1/x**2; lo=1; hi=oo; p=2; q=3",
    "antiderivative": "f=1/x; F=log(x); a=3; b=1",
    "improper-antiderivative": "f=1/(1 + x**2); F=atan(x); lo=1; hi=oo",
    "substitution": "f=exp(-x); g=1/x; F=-1/x**2; lo=0; hi=2",
    "integral-converges": "f=1/(1 + x**3); g=1/x**2; lo=1; hi=oo",
    "integral-dominated": "f=(1 - x)/x**3; g=1/x**2; lo=1; hi=oo",
    "integral-diverges-after": "f=exp(x)/x**2; F=1/x; lo=0; at=0; hi=1",
    "integral-diverges-before": "f=x/(1 + x); F=x; lo=0; at=oo; hi=oo",
    "integral-oscillates": "f=cos(x); F=sin(x); lo=-1; a=0",
    "integral-needs-values": "f=sqrt(x); lo=-2; a=-1; b=0; hi=1",
    "sum-congruence": "f=cos(pi*x)*x; g=(-1)**x*x; lo=-1; hi=4",
    "sum-empty": "f=exp(x); a=3; b=2",
    "sum-single": "f=exp(x); a=3; b=3",
    **dict.fromkeys(("sum-split", "sum-tail", "sum-head"), f"{HALF_LINE}; c=3; d=4"),
    "sum-shift": f"{HALF_LINE}; c=3; p=-2; q=oo",
    "sum-finite": "f=1/x; a=1; b=5",
    "sum-term": f"{FINITE}; c=4",
    "telescope": "f=1/(x*(x + 1)); F=-1/x; a=2; b=5",
    "partial-sums": "f=2**-x; a=2",
    "infinite-telescope": "f=1/(x*(x + 1)); F=3 - 1/x; a=2",
    "sum-converges": "f=1/(x**2 + 1); g=1/x**2; a=1; s=2",
    "sum-diverges": "f=1/(x*log(x)); a=2",
    "sum-dominated": "f=cos(pi*x)/3**x; g=2**-x; lo=0; hi=oo",
    "terms-do-not-vanish": "f=cos(pi*x); g=1/2; n=0; a=0",
    "sum-needs-values": "f=1/(x - 2); lo=0; c=2; hi=3",
    **dict.fromkeys(("product-finite", "product-multiply", "product-reciprocal", "product-nonnegative"), FINITE),
    "sum-positive": FINITE,
    "sum-swap": "h=x**2/(t + 1) + t; lo=1; hi=4; p=0; q=2",
    "sum-swap-triangle": "h=x**2/(t + 3) + t; lo=1; hi=4; p=1; c=-1",
    "derivative-of-sum": "h=exp(x*t); f=x*exp(2*x); lo=1; hi=3; a=2",
    "derivative-of-product": "h=t**2 - x; f=4; lo=1; hi=3; a=2",
    **dict.fromkeys(("derivative-add", "derivative-multiply", "derivative-chain"), "f=log(x); g=x**3 + 1; a=2"),
    "derivative-where-defined": "f=x; g=exp(log(x)); a=2",
    "product-same-range": f"{FINITE}; p=1; q=4",
    "product-congruence": "f=cos(pi*x)*x; g=(-1)**x*x; lo=1; hi=5",
    "product-empty": "f=exp(x); a=3; b=2",
    "product-single": "f=exp(x); a=3; b=3",
    "product-split": f"{FINITE}; c=2; d=3",
    "product-shift": f"{FINITE}; c=3; p=-2; q=1",
    "product-constant": "c=-3/2; lo=2; hi=4",
    "product-by-logarithms": "f=x; g=log(x); lo=2; hi=5",
    "product-of-powers": "f=x; c=-2; lo=0; hi=2",
    "product-telescope": "f=x; F=gamma(x); lo=4; hi=7",
    "product-limit": "f=1 - 1/x**2; F=(x + 1)/(2*x); a=2",
    "infinite-product-congruence": "f=1 - 1/x**2; g=(x - 1)*Abs(x + 1)/x**2; a=2",
    "product-vanishes": "f=x - 2; Q=x != 2; lo=1; hi=4",
    "product-order": "f=x; g=2**x; lo=1; hi=4",
    "induction": "Q=2**x >= x**2; a=4; n=9",
    "largest-term": "f=sin(x); Q=x < 1; a=0; b=4",
    "tonelli": "h=x**2*t; f=2*x**2; g=x/3; lo=0; hi=1; p=0; q=2",
    "tonelli-for-sums": "h=t**x; f=1/(x + 1); g=1 + x + x**2; lo=0; hi=2; p=0; q=1",
    "dominated-series": "h=(t/2)**x; G=(-1)**x; f=1/(2**x*(x + 1)); g=2/(2 + x); lo=0; hi=oo; p=0; q=1",
    "monotone-convergence": "h=(t/2)**x; f=1/(2**x*(x + 1)); g=2/(2 - x); a=0; p=0; q=1",
    "sum-in-pairs": "f=cos(pi*x)/2**x",
    "sum-from-pairs": "f=cos(pi*x)/2**x; g=4**-x",
    "derivative-under-integral": "h=x**2*t**2; F=x**2/3; f=2*x**2; g=4*x; lo=0; hi=1; p=0; a=1; q=2",
    "gamma-integral": "a=7/2",
    **dict.fromkeys(("exp-series", "log-series"), "z=-1/3"),
    **dict.fromkeys(("trigamma-series", "digamma-series"), "a=3/2; b=1/3"),
    "zeta-series": "s=3",
    **dict.fromkeys(("besselk-integral", "besselk-symmetry", "besselk-recurrence"), "nu=-4/3; z=3/2"),
    **dict.fromkeys(("zeta-values", "polygamma-values", "circle-values"), ""),
    **dict.fromkeys(("exp-tangent", "exp-increasing", "erf-increasing", "atan-increasing"), "x=-1/3; y=2"),
    **dict.fromkeys(("log-increasing", "sin-sum", "cos-sum", "atan-sum"), "x=1/3; y=2"),
    **dict.fromkeys(("log-tangent", "stirling", "digamma-bounds", "trigamma-bounds"), "x=40"),
    **dict.fromkeys(("gamma-duplication", "gamma-reflection", "atan-inverse"), "x=-4/3"),
    "atan-reciprocal": "x=1/3",
    "power-increasing": "x=1/3; y=2; a=-3/2",
    "gamma-log-convex": "x=1/3; y=2; w=1/4",
    **dict.fromkeys(("pascal", "binomial-absorption"), "n=-5/2; k=3"),
    "sin-sign": "k=-1; x=-2",
    "Lebesgue differentiation": "f=exp(x); a=1; r=1/2",
}

# Meanings that make the conclusion false, so a premise must rule them out.
NEAR_MISSES = [
    ("limit-congruence", "Q=x < 0; f=Abs(x)/x; g=-1; at=0"),
    ("limit-continuous", "f=floor(x); g=-x; at=0"),
    ("limit-oscillates", "f=Piecewise((1, x > 0), (-1, True)); g=1/x; F=-1/x; n=0; u=1; v=-1"),
    ("derivative-by-definition", "f=Abs(x); a=0"),
    ("derivative-corner", "f=x*Abs(x); a=0"),
    ("derivative-infinite", "f=x**2; a=0; c=1"),
    ("derivative-needs-value", "f=sin(x)/x; a=1"),
    ("intermediate-value", "f=floor(x) - 1/2; a=0; b=2"),
    ("intermediate-value", "f=x**2 + 1; a=0; b=2"),
    ("intermediate-value", "f=x - 1; a=2; b=0"),
    ("nondecreasing", "f=-1/x; lo=-1; hi=1"),
    ("increasing", "f=1; lo=0; hi=1"),
    ("integral-nonnegative", "f=1; lo=1; hi=0"),
    ("integral-positive", "f=1; lo=1; hi=1"),
    ("integral-congruence", "f=1; g=2; lo=1; hi=0"),
    ("integral-part", "f=1/x**2; lo=1; hi=2; p=0; q=2"),
    ("antiderivative", "f=1/x**2; F=-1/x; a=1; b=-2"),
    ("integral-converges", "f=1; g=1/x**2; lo=1; hi=oo"),
    ("integral-diverges-after", "f=1/x**2; F=1/x; lo=1; at=0; hi=2"),
    ("integral-diverges-before", "f=1/x**2; F=x; lo=1; at=oo; hi=oo"),
    ("integral-oscillates", "f=exp(-x); F=1 - exp(-x); lo=0; a=0"),
    ("integral-needs-values", "f=sqrt(x); lo=0; a=-1; b=0; hi=1"),
    ("sum-finite", "f=1/x; a=0; b=5"),
    ("sum-term", "f=x; lo=-3; hi=1; c=1"),
    ("sum-converges", "f=1/x; g=1/x; a=1; s=1"),
    ("sum-diverges", "f=1/x**2; a=1"),
    ("sum-dominated", "f=-1/2**x; g=3**-x; lo=0; hi=oo"),
    ("terms-do-not-vanish", "f=1/x**2; g=1/x**2; n=0; a=1"),
    ("sum-needs-values", "f=1/(x - 1/2); lo=0; c=1/2; hi=3"),
    ("sum-positive", "f=1; lo=1; hi=0"),
    ("sum-swap", "h=x*t; lo=1; hi=2; p=0; q=2; v=6"),
    ("sum-swap-triangle", "h=x*t; lo=2; hi=4; p=1; c=0"),
    ("derivative-of-sum", "h=Abs(t - x); f=0; lo=1; hi=3; a=2"),
    ("derivative-of-product", "h=t - x; f=1; lo=1; hi=3; a=2"),
    *((rule, "f=Abs(x); g=x + 1; a=0; u=0; v=1") for rule in ("derivative-add", "derivative-multiply")),
    ("derivative-chain", "f=Abs(x); g=x - 1; a=1; v=1"),
    ("derivative-where-defined", "f=Abs(x); g=x; a=0"),
    ("product-same-range", f"{FINITE}; p=1; q=3"),
    ("product-congruence", "f=x; g=x**2; lo=1; hi=2"),
    ("product-finite", "f=1/x; lo=0; hi=5"),
    *((rule, "f=exp(x); a=3; b=4") for rule in ("product-empty", "product-single")),
    ("product-split", "f=x; lo=1; c=2; d=4; hi=5"),
    ("product-shift", "f=x; lo=1; hi=4; c=1; p=1; q=4"),
    ("product-constant", "c=2; lo=4; hi=1"),
    ("product-multiply", "f=x; g=1/x; lo=0; hi=2; v=1"),
    ("product-reciprocal", "f=x; lo=0; hi=2"),
    ("product-by-logarithms", "f=x; g=log(Abs(x)); lo=-3; hi=-1"),
    *(("product-of-powers", f"f={f}; c={c}; lo=-1; hi=1") for f, c in (("x", 0), ("Abs(x)/2", -1))),
    ("product-telescope", "f=x; F=0; lo=1; hi=3"),
    ("product-limit", "f=1 - 1/x**2; F=(x + 1)/(2*x); a=3"),
    ("infinite-product-congruence", "f=1 - 1/x**2; g=1 - 1/(4*x**2); a=2"),
    ("product-vanishes", "f=x - 5; Q=x != 5; lo=1; hi=4"),
    ("product-nonnegative", "f=x; lo=-3; hi=-1"),
    ("product-order", "f=-2; g=1; lo=1; hi=2"),
    ("induction", "Q=2**x >= x**2; a=4; n=3"),
    ("induction", "Q=2**x >= x**2; a=0; n=3"),
    ("largest-term", "f=x; Q=x > 1; a=1; b=0"),
    ("largest-term", "f=x; Q=x > 1; a=0; b=3"),
    ("limit-where-defined", "f=x + 2; g=(x**2 - 1)/(x - 1); at=1"),
    *((rule, "f=1/x; g=-1/x; at=0; u=1; v=1") for rule in ("limit-sum", "limit-product")),
    ("derivative-congruence", "Q=x >= 0; f=Abs(x); g=x; a=0"),
    ("derivative-of-integral", "f=floor(x); lo=0; hi=3; a=1; c=1/2"),
    *((f"{kind}-same-range", f"{FINITE}; p=1; q=3") for kind in ("integral", "sum")),
    *((f"{kind}-add", "f=log(x); g=-log(x); lo=-1; hi=1; u=1; v=-1") for kind in ("integral", "sum")),
    *((f"{kind}-scale", "f=log(x); lo=-1; hi=1; c=0; v=1") for kind in ("integral", "sum")),
    *((f"{kind}-reflect", "f=x; lo=0; hi=2; v=-2") for kind in ("integral", "sum")),
    ("sum-nonnegative", "f=x; lo=-2; hi=1"),
    ("integral-empty", "f=1; lo=0; hi=1"),
    ("integral-reverse", "f=1; lo=0; hi=1; v=1"),
    ("integral-split", "f=1/x**2; lo=-1; c=0; hi=1; u=-1; v=-1"),
    ("improper-antiderivative", "f=1/x**2; F=-1/x; lo=-1; hi=2"),
    ("substitution", "f=1; g=1/x; F=-1/x**2; lo=1; hi=2; p=1/2; q=1"),
    ("integral-dominated", "f=-2; g=1; lo=0; hi=1"),
    ("sum-congruence", "f=x; g=x**2; lo=0; hi=2"),
    *((rule, "f=exp(x); a=3; b=4") for rule in ("sum-empty", "sum-single")),
    *((rule, "f=x; lo=1; c=2; d=4; hi=5") for rule in ("sum-split", "sum-tail", "sum-head")),
    ("sum-shift", "f=x; lo=1; hi=4; c=1; p=1; q=4"),
    ("telescope", "f=x; F=x**2/2; a=1; b=3"),
    ("partial-sums", "f=1/2**x; a=1/2; v=1"),
    ("infinite-telescope", "f=1; F=x; a=0; v=0"),
    ("tonelli", "h=(x**2 - t**2)/(x**2 + t**2)**2; f=1/(1 + x**2); g=-1/(1 + x**2); lo=0; hi=1; p=0; q=1"),
    ("tonelli-for-sums", "h=t**x; f=1/(x + 1); g=1 + x; lo=0; hi=2; p=0; q=1"),
    ("derivative-under-integral", "h=t**3*exp(-t**2*x); F=x; f=0; g=1; lo=0; hi=oo; p=-1; a=0; q=1"),
    *((rule, "a=0; b=1") for rule in ("gamma-integral", "trigamma-series", "digamma-series")),
    ("monotone-convergence", "h=(t/2)**x; f=1/(2**x*(x + 1)); g=2/(2 - x); a=1; p=0; q=1"),
    ("dominated-series", "h=(t/2)**x; G=(-1)**x; f=1/(2**x*(x + 1)); g=2/(2 - x); lo=0; hi=oo; p=0; q=1"),
    ("dominated-series", "h=(x + 1)*t**x - (x + 2)*t**(x + 1); G=1; f=0; g=1; lo=0; hi=oo; p=0; q=1"),
    ("dominated-series", "h=(x + 1)*t**x; G=(-1)**x; f=1; g=1/(1 + x)**2; lo=0; hi=oo; p=0; q=1"),
    ("sum-in-pairs", "f=2**-x; v=1"),
    ("sum-from-pairs", "f=cos(pi*x); g=1; v=0"),
    ("limit-composition", "f=atan(x); g=-1/x; at=0"),
    ("log-series", "z=1"),
    ("zeta-series", "s=1/2"),
    *((rule, "nu=1; z=-1") for rule in ("besselk-integral", "besselk-symmetry", "besselk-recurrence")),
    *((rule, "n=-1; k=1/2") for rule in ("pascal", "binomial-absorption")),
    *((rule, "x=-1; y=2; a=2") for rule in ("log-increasing", "log-tangent", "atan-reciprocal")),
    *((rule, "x=-1/2") for rule in ("stirling", "digamma-bounds", "trigamma-bounds", "gamma-duplication")),
    ("gamma-log-convex", "x=1; y=2; w=2"),
    ("gamma-reflection", "x=1"),
    ("sin-sign", "k=0; x=4"),
    ("atan-sum", "x=2; y=3"),
    ("power-increasing", "x=-3; y=2; a=2"),
    ("Lebesgue differentiation", "f=floor(x); a=1; r=1/2"),
]


class NoValue(Exception):
    pass


def require(condition):
    if not condition:
        raise NoValue


def close(a, b):
    return a == b or mp.isfinite(a - b) and mp.almosteq(a, b, TOLERANCE, 1e-25)


def settled(samples):
    """What some samples near a point agree on."""
    if all(abs(y) < TOLERANCE for y in samples):
        return mp.zero
    if all(y * mp.sign(samples[0]) > 1 / TOLERANCE for y in samples):
        return mp.sign(samples[0]) * mp.inf
    require(all(close(y, samples[0]) for y in samples))
    return samples[0]


def limit(f, point):
    # Unrelated distances, so that a periodic function does not look constant.
    distances = [NEAR / mp.sqrt(n) for n in (2, 3, 5)]
    return settled([f(mp.sign(point) / d if mp.isinf(point) else point + d) for d in distances])


def derivative(f, point):
    step = NEAR * (abs(point) or 1)
    right, left = ((f(point + h) - f(point)) / h for h in (step, -step))
    require(mp.almosteq(left, right, TOLERANCE, TOLERANCE))
    return (left + right) / 2


def integral(f, a, b, is_wave):
    """A wave that converges must have the frequency 3, as those in the cases do."""
    if is_wave and mp.isinf(b):
        require(limit(f, b) == 0)  # quadosc would give a value to a wave that never dies down
        with mp.workdps(12):
            return mp.quadosc(f, [a, b], period=2 * mp.pi / 3)
    total, error = mp.quad(f, [a, b], error=True, maxdegree=6)
    require(error < TOLERANCE)
    return total


def series(f, first, last):
    require(all(mp.isinf(end) or mp.isint(end) for end in (first, last)))
    last = mp.inf if last > 10**6 else last  # a partial sum near its limit
    if mp.isfinite(last - first):
        return mp.fsum(f(mp.mpf(k)) for k in range(int(first), int(last) + 1))
    far = mp.nint(mp.sign(first + last) / NEAR)
    require(abs(far * f(far)) < TOLERANCE)  # nsum would give a value to a divergent series
    with mp.workdps(15):
        return mp.nsum(f, [first, last])


def product(f, first, last):
    if last == mp.inf:
        return mp.exp(series(lambda k: mp.log(f(k)), first, last))
    require(mp.isint(first) and mp.isint(last))
    return mp.fprod(f(mp.mpf(k)) for k in range(int(first), int(last) + 1))


def value(term, meanings):
    op, args = term.op, term.args
    if infinite(term):
        return infinite(term) * mp.inf
    if op == "number":
        return mp.mpf(term.number.numerator) / term.number.denominator
    if op == "variable":
        return meanings[term.name]
    if op == "call":
        return value(meanings[term.name], dict(zip("xt", (value(arg, meanings) for arg in args), strict=False)))
    if op == "Piecewise":
        return value(next(branch for branch, case in branches(term) if truth(case, meanings)), meanings)
    if op in ("Limit", "Derivative", "Integral", "Sum", "Product"):
        is_wave = args[0].ops & {"sin", "cos"} or "f" in meanings and meanings["f"].op == "cos"
        method = {"Limit": limit, "Derivative": derivative, "Sum": series, "Product": product}.get(op)
        method = method or (lambda f, a, b: integral(f, a, b, is_wave))
        ends = [value(end, meanings) for end in args[1:]]
        return method(lambda x: value(args[0], meanings | {term.name: x}), *ends)
    numbers = [value(arg, meanings) for arg in args]
    try:
        result = (FUNCTIONS.get(op) or getattr(mp, op))(*numbers)
    except (ValueError, ZeroDivisionError):
        raise NoValue from None
    require(isinstance(result, mp.mpf) and (op == "neg" or mp.isfinite(result)))
    return result


def truth(statement, meanings):
    """True, False, or None where a side has no value."""
    op, args = statement.op, statement.args
    if op == "predicate":
        return truth(meanings[statement.name], {"x": value(args[0], meanings)})
    if op == "forall":
        return all(truth(args[0], meanings | {statement.name: x}) for x in TRIALS)
    if op == "when":
        return not truth(args[0], meanings) or bool(truth(args[1], meanings))
    if op == "defined" and args[0].is_statement:
        return truth(args[0], meanings) is not None
    if op in RELATIONS or op in ("defined", "integer"):
        try:
            a, b = (*(value(arg, meanings) for arg in args), None)[:2]
        except NoValue:
            return False if op == "defined" else None
        if b is None:
            return mp.isfinite(a) if op == "defined" else mp.isint(a)
        return op in ("==", "<=", ">=") if close(a, b) else op == "!=" or ("<" if a < b else ">") in op
    parts = [truth(arg, meanings) for arg in args]
    if op in ("and", "or"):
        return op == "or" if (op == "or") in parts else None if None in parts else op == "and"
    if op in ("not", "iff"):
        return None if None in parts else parts[0] == (op == "iff" and parts[1])
    return {"True": True, "False": False}[op]


def read(rule, text):
    pairs = [(name, parse(body)) for name, body in (part.split("=", 1) for part in text.split("; ") if part)]
    meanings = {name: term if name in ("f", "g", "h", "F", "G", "Q") else value(term, {}) for name, term in pairs}
    for premise in axioms.schema(rule)[:-1]:
        if premise.op == "==" and (name := premise.args[1].name) and name in premise.free - meanings.keys():
            meanings[name] = value(premise.args[0], meanings)
    return meanings


def unmet(rule, meanings):
    """The premises that fail, and the infinite values that the rule does not allow."""
    misplaced = [n for n, x in meanings.items() if x in (mp.inf, -mp.inf) and n not in axioms.ENDS]
    return misplaced or [premise for premise in axioms.schema(rule)[:-1] if not truth(premise, meanings)]


def test_every_rule_has_a_case():
    assert CASES.keys() >= CHECKED_HERE


@pytest.mark.parametrize("rule", CASES)
def test_the_conclusion_holds_where_the_premises_do(rule):
    meanings = read(rule, CASES[rule])
    assert not unmet(rule, meanings)
    assert truth(axioms.schema(rule)[-1], meanings) is True


@pytest.mark.parametrize(("rule", "text"), NEAR_MISSES)
def test_a_premise_rules_out_a_false_conclusion(rule, text):
    meanings = read(rule, text)
    assert not truth(axioms.schema(rule)[-1], meanings)
    assert unmet(rule, meanings)


def test_every_rule_with_a_premise_has_a_near_miss():
    assert {rule for rule, _ in NEAR_MISSES} >= {rule for rule in CHECKED_HERE if axioms.RULES[rule].given}


@pytest.mark.parametrize("rule", [rule for rule, axiom in axioms.RULES.items() if not axiom.given])
def test_a_rule_without_premises_is_about_numbers_only(rule):
    with pytest.raises(Rejected):
        kernel.axiom(rule, {"f": Lambda(("x",), parse("x"))})
    for name in axioms.schema(rule)[-1].free:
        for wrong in (parse("1/0"), INFINITY):
            assert make("defined", wrong) in kernel.axiom(rule, {name: wrong}).hypotheses


def is_quick(rule):
    schema = axioms.schema(rule)
    return schema[-1].free and all(s.ops.isdisjoint({"call", "predicate", "Integral", "oo"}) for s in schema)


@pytest.mark.parametrize("rule", [rule for rule in CASES if is_quick(rule)])
def test_zeros_negatives_and_poles(rule):
    choose, schema = random.Random(rule).choice, axioms.schema(rule)
    names = sorted(set().union(*(statement.free for statement in schema)))
    # Beyond 4, erf is too flat for the tolerance.
    points = [{name: choose(TRIALS[:-2]) for name in names} for _ in range(250)]
    allowed = [point for point in points if not unmet(rule, point)]
    assert len(allowed) >= 5
    assert [point for point in allowed if not truth(schema[-1], point)] == []
