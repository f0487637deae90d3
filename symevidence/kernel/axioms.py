"""The calculus that the kernel takes as given, as rules in the claim syntax: premises, then conclusion.

f, g and F stand for any expressions in their argument and Q for any statement. The names in ENDS may be
-oo or oo; every other name is a real number. An integral is a Henstock-Kurzweil integral, which covers
the Lebesgue and the improper Riemann integral. tests/test_axioms.py checks each rule numerically.
"""

from functools import cache
from types import MappingProxyType

from ..syntax.parser import Signature, parse
from ..syntax.terms import Term

ENDS = frozenset({"lo", "hi", "at", "p", "q", "far"})
_SCHEMATIC = {"f": Signature(1), "g": Signature(1), "F": Signature(1), "Q": Signature(1, is_statement=True)}
_RANGES = {"integral": ("Integral", "lo < x < hi"), "sum": ("Sum", "integer(x) and lo <= x <= hi")}


def _for_sums_and_integrals(name: str, text: str) -> dict[str, str]:
    return {
        f"{kind}-{name}": text.replace("Total", op).replace("INSIDE", inside) for kind, (op, inside) in _RANGES.items()
    }


_F, _G = "Total(f(x), (x, lo, hi))", "Total(g(x), (x, lo, hi))"
_INTEGRAL, _SUM = "Integral(f(x), (x, lo, hi))", "Sum(f(x), (x, lo, hi))"
_EVENTUALLY = "Limit(Piecewise((1, Q({})), (0, True)), x, {}) == 1"
_RIGHT, _LEFT = "Limit((f(a + h) - f(a))/h, h, 0)", "Limit((f(a) - f(a - h))/h, h, 0)"
_END_VALUES = "Limit(f(x), x, lo) == p; Limit(f(-x), x, -hi) == q"
_CUT = "integer(c); d == c + 1; lo <= d; c <= hi"
_MOMENT = "integer(j); j >= 0"

_RULES = {
    # Limits
    "limit-congruence": f"{_EVENTUALLY.format('x', 'at')}; forall(x, Q(x), f(x) == g(x)); Limit(g(x), x, at) == far"
    "; Limit(f(x), x, at) == far",
    "limit-where-defined": "forall(x, defined(g(x)), f(x) == g(x)); Limit(g(x), x, at) == v; Limit(f(x), x, at) == v",
    "limit-sum": "Limit(f(x), x, at) == u; Limit(g(x), x, at) == v; Limit(f(x) + g(x), x, at) == u + v",
    "limit-product": "Limit(f(x), x, at) == u; Limit(g(x), x, at) == v; Limit(f(x)*g(x), x, at) == u*v",
    "limit-continuous": "Limit(g(x), x, at) == u; defined(Derivative(f(x), x = u)); Limit(f(g(x)), x, at) == f(u)",
    "limit-oscillates": "Limit(g(x), x, oo) == at; Limit(F(x), x, oo) == at"
    "; forall(x, integer(x) and x > n, (g(x) > at or at == oo) and (F(x) > at or at == oo))"
    "; forall(x, integer(x) and x > n, f(g(x)) >= u and f(F(x)) <= v); u > v"
    "; not defined(Limit(f(x), x, at) == 0)",
    # Derivatives
    "derivative-congruence": f"Q(a); {_EVENTUALLY.format('a + x', 0)}; {_EVENTUALLY.format('a - x', 0)}"
    "; forall(x, Q(x), f(x) == g(x)); Derivative(g(x), x = a) == v; Derivative(f(x), x = a) == v",
    "derivative-by-definition": f"{_RIGHT} == v; {_LEFT} == v; Derivative(f(x), x = a) == v",
    "derivative-corner": f"{_RIGHT} != {_LEFT}; not defined(Derivative(f(x), x = a))",
    "derivative-infinite": "Limit(Abs(f(a + c*h) - f(a))/h, h, 0) == oo; not defined(Derivative(f(x), x = a))",
    "derivative-needs-value": "not defined(f(a)); not defined(Derivative(f(x), x = a))",
    "derivative-of-integral": "lo < a < hi; lo < c < hi; forall(x, lo < x < hi, defined(Derivative(f(x), x)))"
    "; Derivative(Integral(f(t), (t, c, x)), x = a) == f(a)",
    "nondecreasing": f"lo < hi; forall(x, lo < x < hi, Derivative(f(x), x) >= 0); {_END_VALUES}; p <= q",
    "increasing": f"lo < hi; forall(x, lo < x < hi, Derivative(f(x), x) > 0); {_END_VALUES}; p < q",
    # Sums and integrals alike
    **_for_sums_and_integrals("same-range", f"p == lo; q == hi; Total(f(x), (x, p, q)) == v; {_F} == v"),
    **_for_sums_and_integrals("add", f"{_F} == u; {_G} == v; Total(f(x) + g(x), (x, lo, hi)) == u + v"),
    **_for_sums_and_integrals("scale", f"{_F} == v; Total(c*f(x), (x, lo, hi)) == c*v"),
    **_for_sums_and_integrals("reflect", f"Total(f(-x), (x, -hi, -lo)) == v; {_F} == v"),
    **_for_sums_and_integrals("nonnegative", f"lo <= hi; forall(x, INSIDE, f(x) >= 0); defined({_F}); {_F} >= 0"),
    # Integrals
    "integral-congruence": "lo <= hi; forall(x, lo < x < hi, f(x) == g(x)); Integral(g(x), (x, lo, hi)) == v"
    f"; {_INTEGRAL} == v",
    "integral-empty": f"lo == hi; {_INTEGRAL} == 0",
    "integral-reverse": f"Integral(f(x), (x, hi, lo)) == v; {_INTEGRAL} == -v",
    "integral-split": f"Integral(f(x), (x, lo, c)) == u; Integral(f(x), (x, c, hi)) == v; {_INTEGRAL} == u + v",
    "integral-part": f"lo <= p; p <= q; q <= hi; defined({_INTEGRAL}); defined(Integral(f(x), (x, p, q)))",
    "integral-positive": f"lo < hi; forall(x, lo < x < hi, f(x) > 0); defined({_INTEGRAL}); {_INTEGRAL} > 0",
    "antiderivative": "forall(x, a <= x <= b or b <= x <= a, Derivative(F(x), x) == f(x))"
    "; Integral(f(x), (x, a, b)) == F(b) - F(a)",
    "improper-antiderivative": "lo < hi; forall(x, lo < x < hi, Derivative(F(x), x) == f(x))"
    f"; Limit(F(x), x, lo) == u; Limit(F(-x), x, -hi) == v; {_INTEGRAL} == v - u",
    "substitution": "lo < hi; forall(x, lo < x < hi, Derivative(g(x), x) == F(x) and F(x) != 0)"
    "; Limit(g(x), x, lo) == p; Limit(g(-x), x, -hi) == q; Integral(f(g(x))*F(x), (x, lo, hi)) == v"
    "; Integral(f(x), (x, p, q)) == v",
    "integral-converges": "lo < hi; forall(x, lo < x < hi, defined(Derivative(f(x)/g(x), x)) and g(x) > 0)"
    "; Integral(g(x), (x, lo, hi)) == c; Limit(f(x)/g(x), x, lo) == u; Limit(f(-x)/g(-x), x, -hi) == v"
    f"; defined({_INTEGRAL})",
    "integral-dominated": "lo < hi; forall(x, lo < x < hi, defined(Derivative(f(x), x)) and Abs(f(x)) <= g(x))"
    f"; Integral(g(x), (x, lo, hi)) == v; Abs({_INTEGRAL}) <= v",
    "integral-diverges-after": "lo <= at; at < hi; Limit(Abs(F(x)), x, at) == oo"
    f"; Limit(f(x)/Derivative(F(x), x), x, at) != 0; not defined({_INTEGRAL})",
    "integral-diverges-before": "lo < at; at <= hi; Limit(Abs(F(x)), x, -at) == oo"
    f"; Limit(f(-x)/Derivative(F(x), x), x, -at) != 0; not defined({_INTEGRAL})",
    "integral-oscillates": "lo <= a; forall(y, y > a, Integral(f(x), (x, a, y)) == F(y))"
    "; not defined(Limit(F(x), x, oo) == 0); not defined(Integral(f(x), (x, lo, oo)))",
    "integral-needs-values": "lo <= a; a < b; b <= hi; forall(x, a < x < b, not defined(f(x)))"
    f"; not defined({_INTEGRAL})",
    # Kernels of densities
    "gaussian-kernel": "b > 0; Integral(exp(-b*(x - m)**2), (x, -oo, oo)) == sqrt(pi/b)",
    "gamma-kernel": "a > 0; b > 0; Integral(x**(a - 1)*exp(-b*x), (x, 0, oo)) == gamma(a)/b**a",
    "gamma-log-kernel": "a > 0; b > 0"
    "; Integral(x**(a - 1)*exp(-b*x)*log(x), (x, 0, oo)) == gamma(a)*(digamma(a) - log(b))/b**a",
    "beta-kernel": "a > 0; b > 0; Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) == beta(a, b)",
    "beta-log-kernel": "a > 0; b > 0"
    "; Integral(x**(a - 1)*(1 - x)**(b - 1)*log(x), (x, 0, 1)) == beta(a, b)*(digamma(a) - digamma(a + b))",
    "beta-log-square-kernel": "a > 0; b > 0; Integral(x**(a - 1)*(1 - x)**(b - 1)*log(x/(1 - x))**2, (x, 0, 1))"
    " == beta(a, b)*(trigamma(a) + trigamma(b) + (digamma(a) - digamma(b))**2)",
    "student-kernel": "a > 1/2; b > 0"
    "; Integral((1 + b*(x - m)**2)**-a, (x, -oo, oo)) == sqrt(pi/b)*gamma(a - 1/2)/gamma(a)",
    "levy-kernel": "a > 0; b > 0; Integral(x**(-3/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/b)*exp(-2*sqrt(a*b))",
    "levy-first-moment": "a > 0; b > 0"
    "; Integral(x**(-1/2)*exp(-a*x - b/x), (x, 0, oo)) == sqrt(pi/a)*exp(-2*sqrt(a*b))",
    "gaussian-cosine": "b > 0; Integral(exp(-b*x**2)*cos(c*x), (x, -oo, oo)) == sqrt(pi/b)*exp(-c**2/(4*b))",
    "cauchy-cosine": "b > 0; Integral(cos(c*x)/(b**2 + x**2), (x, -oo, oo)) == pi*exp(-b*Abs(c))/b",
    "dirichlet-integral": "c > 0; Integral(sin(c*x)/x, (x, 0, oo)) == pi/2",
    # Sums
    "sum-congruence": "lo <= hi or lo == hi + 1; forall(x, integer(x) and lo <= x <= hi, f(x) == g(x))"
    f"; Sum(g(x), (x, lo, hi)) == v; {_SUM} == v",
    "sum-empty": "integer(a); b == a - 1; Sum(f(x), (x, a, b)) == 0",
    "sum-single": "integer(a); b == a; defined(f(a)); Sum(f(x), (x, a, b)) == f(a)",
    "sum-split": f"{_CUT}; Sum(f(x), (x, lo, c)) == u; Sum(f(x), (x, d, hi)) == v; {_SUM} == u + v",
    "sum-tail": f"{_CUT}; Sum(f(x), (x, lo, c)) == u; {_SUM} == v; Sum(f(x), (x, d, hi)) == v - u",
    "sum-head": f"{_CUT}; Sum(f(x), (x, d, hi)) == u; {_SUM} == v; Sum(f(x), (x, lo, c)) == v - u",
    "sum-shift": "integer(c); p == lo - c or lo == -oo and p == -oo; q == hi - c or hi == oo and q == oo"
    f"; Sum(f(x + c), (x, p, q)) == v; {_SUM} == v",
    "sum-finite": "integer(a); integer(b); a <= b + 1; forall(x, integer(x) and a <= x <= b, defined(f(x)))"
    "; defined(Sum(f(x), (x, a, b)))",
    "sum-term": f"integer(c); lo <= c <= hi; forall(x, integer(x) and lo <= x <= hi, f(x) >= 0); defined({_SUM})"
    f"; {_SUM} >= f(c)",
    "telescope": "integer(a); integer(b); a <= b + 1; defined(F(a))"
    "; forall(x, integer(x) and a <= x <= b, f(x) == F(x + 1) - F(x)); Sum(f(x), (x, a, b)) == F(b + 1) - F(a)",
    "infinite-telescope": "integer(a); forall(x, integer(x) and x >= a, f(x) == F(x + 1) - F(x))"
    "; Limit(F(x), x, oo) == v; Sum(f(x), (x, a, oo)) == v - F(a)",
    "sum-converges": "integer(a); forall(x, integer(x) and x >= a, Abs(f(x)) <= g(x)); s > 1"
    "; Limit(x**s*g(x), x, oo) == v; defined(Sum(f(x), (x, a, oo)))",
    "sum-dominated": "forall(x, integer(x) and lo <= x <= hi, Abs(f(x)) <= g(x)); lo <= hi"
    f"; Sum(g(x), (x, lo, hi)) == v; Abs({_SUM}) <= v",
    "sum-diverges": "Limit(x*log(x)*f(x), x, oo) != 0; not defined(Sum(f(x), (x, a, oo)))",
    "terms-do-not-vanish": "forall(x, integer(x) and x > n, Abs(f(x)) >= g(x)); Limit(g(x), x, oo) > 0"
    "; not defined(Sum(f(x), (x, a, oo)))",
    "sum-needs-values": f"integer(c); lo <= c <= hi; not defined(f(c)); not defined({_SUM})",
    "induction": "integer(a); Q(a); forall(x, integer(x) and x >= a and Q(x), Q(x + 1)); integer(n); n >= a; Q(n)",
    "largest-term": "integer(a); integer(b); a <= b; forall(x, integer(x) and a <= x <= b, defined(f(x)))"
    "; forall(y, integer(y) and a <= y <= b and forall(x, integer(x) and a <= x <= b, f(x) <= f(y)), Q(0)); Q(0)",
    # Distributions on the integers, each with its j-th binomial moment
    "binomial-series": f"{_MOMENT}; integer(n); n >= 0; y + z != 0 or n >= j"
    "; Sum(binomial(x, j)*binomial(n, x)*z**x*y**(n - x), (x, 0, n)) == binomial(n, j)*z**j*(y + z)**(n - j)",
    "poisson-series": f"{_MOMENT}; Sum(binomial(x, j)*z**x/factorial(x), (x, 0, oo)) == z**j*exp(z)/factorial(j)",
    "negative-binomial-series": f"{_MOMENT}; a > 0; -1 < z < 1;"
    " Sum(binomial(x, j)*gamma(a + x)*z**x/factorial(x), (x, 0, oo))"
    " == gamma(a + j)*z**j*(1 - z)**(-a - j)/factorial(j)",
    "beta-binomial-series": f"{_MOMENT}; integer(n); n >= 0; a > 0; b > 0"
    "; Sum(binomial(x, j)*binomial(n, x)*beta(a + x, b + n - x), (x, 0, n)) == binomial(n, j)*beta(a + j, b)",
    "vandermonde-series": f"{_MOMENT}; integer(n); n >= 0"
    "; Sum(binomial(x, j)*binomial(a, x)*binomial(b, n - x), (x, 0, n)) == binomial(a, j)*binomial(a + b - j, n - j)",
    "logarithmic-series": "-1 <= z < 1; Sum(z**x/x, (x, 1, oo)) == -log(1 - z)",
    "inverse-squares": "a > 0; Sum(1/(x + a)**2, (x, 0, oo)) == trigamma(a)",
    "inverse-differences": "a > 0; b > 0; Sum(1/(x + a) - 1/(x + b), (x, 0, oo)) == digamma(b) - digamma(a)",
    "inverse-fourth-powers": "Sum(1/x**4, (x, 1, oo)) == pi**4/90",
    # Functions
    "exp-tangent": "exp(x) >= exp(y)*(1 + x - y) and (x == y or exp(x) > exp(y)*(1 + x - y))",
    "log-tangent": "x > 0; log(x) <= x - 1 and (x == 1 or log(x) < x - 1)",
    "log-increasing": "x > 0; y > 0; iff(x < y, log(x) < log(y)) and iff(x == y, log(x) == log(y))",
    **{
        f"{f}-increasing": f"iff(x < y, {f}(x) < {f}(y)) and iff(x == y, {f}(x) == {f}(y))"
        for f in ("exp", "erf", "atan")
    },
    "power-increasing": "x > 0; y > 0; iff(a*x < a*y, x**a < y**a) and iff(a*x == a*y, x**a == y**a)",
    "gamma-log-convex": "x > 0; y > 0; 0 < w < 1; x != y; gamma(w*x + (1 - w)*y) < gamma(x)**w*gamma(y)**(1 - w)",
    "gamma-duplication": "defined(gamma(2*x)); gamma(2*x) == 2**(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi)",
    "gamma-reflection": "not integer(x); gamma(x)*gamma(1 - x)*sin(pi*x) == pi",
    "stirling": "x > 0; 0 < loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2 < 1/(12*x)",
    "digamma-bounds": "x > 0; 1/(2*x) < log(x) - digamma(x) < 1/(2*x) + 1/(12*x**2)",
    "trigamma-bounds": "x > 0; 0 < trigamma(x) - 1/x - 1/(2*x**2) < 1/(6*x**3)",
    "polygamma-values": "trigamma(1) == pi**2/6 and trigamma(1/2) == pi**2/2 and digamma(1) - digamma(1/2) == 2*log(2)",
    "pascal": "integer(k); binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1)",
    "sin-sum": "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
    "cos-sum": "cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
    "sin-sign": "integer(k); k*pi < x < (k + 1)*pi; (-1)**k*sin(x) > 0",
    "circle-values": "sin(pi/6) == 1/2 and cos(pi/6) == sqrt(3)/2 and sin(pi/4) == sqrt(2)/2 and cos(pi/4) == sqrt(2)/2"
    " and sin(pi/3) == sqrt(3)/2 and cos(pi/3) == 1/2 and atan(1) == pi/4 and atan(sqrt(3)) == pi/3",
    "atan-reciprocal": "x > 0; atan(x) + atan(1/x) == pi/2",
    "atan-sum": "x*y < 1; atan(x) + atan(y) == atan((x + y)/(1 - x*y))",
    "atan-inverse": "sin(atan(x)) == x/sqrt(1 + x**2) and cos(atan(x)) == 1/sqrt(1 + x**2)",
}

# General theorems of analysis that a derivation may cite. Every result that rests on one shows it.
CITED = MappingProxyType(
    {
        "Lebesgue differentiation": "r > 0; defined(Integral(f(x), (x, a - r, a + r)))"
        "; Limit(f(a + h), h, 0) == f(a); Limit(f(a - h), h, 0) == f(a)"
        "; Limit(Integral(f(x), (x, a - h, a + h))/(2*h), h, 0) == f(a)"
    }
)
RULES = MappingProxyType(_RULES | dict(CITED))


@cache
def schema(name: str) -> tuple[Term, ...]:
    """The premises of a rule, then its conclusion."""
    return tuple(parse(part, _SCHEMATIC) for part in RULES[name].split(";"))
