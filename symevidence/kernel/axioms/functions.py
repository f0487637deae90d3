"""Facts about particular functions."""

from .axiom import Axiom

AXIOMS = {
    "exp-tangent": Axiom(
        then="exp(x) >= exp(y)*(1 + x - y) and (x == y or exp(x) > exp(y)*(1 + x - y))",
    ),
    "log-tangent": Axiom(
        given=["x > 0"],
        then="log(x) <= x - 1 and (x == 1 or log(x) < x - 1)",
    ),
    "log-increasing": Axiom(
        given=["x > 0", "y > 0"],
        then="iff(x < y, log(x) < log(y)) and iff(x == y, log(x) == log(y))",
    ),
    "exp-increasing": Axiom(
        then="iff(x < y, exp(x) < exp(y)) and iff(x == y, exp(x) == exp(y))",
    ),
    "erf-increasing": Axiom(
        then="iff(x < y, erf(x) < erf(y)) and iff(x == y, erf(x) == erf(y))",
    ),
    "atan-increasing": Axiom(
        then="iff(x < y, atan(x) < atan(y)) and iff(x == y, atan(x) == atan(y))",
    ),
    "power-increasing": Axiom(
        given=["x > 0", "y > 0"],
        then="iff(a*x < a*y, x**a < y**a) and iff(a*x == a*y, x**a == y**a)",
    ),
    "gamma-log-convex": Axiom(
        given=["x > 0", "y > 0", "0 < w < 1", "x != y"],
        then="gamma(w*x + (1 - w)*y) < gamma(x)**w*gamma(y)**(1 - w)",
    ),
    "gamma-duplication": Axiom(
        given=["defined(gamma(2*x))"],
        then="gamma(2*x) == 2**(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi)",
    ),
    "gamma-reflection": Axiom(
        given=["not integer(x)"],
        then="gamma(x)*gamma(1 - x)*sin(pi*x) == pi",
    ),
    "stirling": Axiom(
        given=["x > 0"],
        then="0 < loggamma(x) - (x - 1/2)*log(x) + x - log(2*pi)/2 < 1/(12*x)",
    ),
    "digamma-bounds": Axiom(
        given=["x > 0"],
        then="1/(2*x) < log(x) - digamma(x) < 1/(2*x) + 1/(12*x**2)",
    ),
    "trigamma-bounds": Axiom(
        given=["x > 0"],
        then="0 < trigamma(x) - 1/x - 1/(2*x**2) < 1/(6*x**3)",
    ),
    "polygamma-values": Axiom(
        then="trigamma(1) == pi**2/6 and trigamma(1/2) == pi**2/2 and digamma(1) - digamma(1/2) == 2*log(2)",
    ),
    "pascal": Axiom(
        given=["integer(k)"],
        then="binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1)",
    ),
    "sin-sum": Axiom(
        then="sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
    ),
    "cos-sum": Axiom(
        then="cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
    ),
    "sin-sign": Axiom(
        given=["integer(k)", "k*pi < x < (k + 1)*pi"],
        then="(-1)**k*sin(x) > 0",
    ),
    "circle-values": Axiom(
        then="sin(pi/6) == 1/2 and cos(pi/6) == sqrt(3)/2 and sin(pi/4) == sqrt(2)/2 and cos(pi/4) == sqrt(2)/2"
        " and sin(pi/3) == sqrt(3)/2 and cos(pi/3) == 1/2 and atan(1) == pi/4 and atan(sqrt(3)) == pi/3",
    ),
    "atan-reciprocal": Axiom(
        given=["x > 0"],
        then="atan(x) + atan(1/x) == pi/2",
    ),
    "atan-sum": Axiom(
        given=["x*y < 1"],
        then="atan(x) + atan(y) == atan((x + y)/(1 - x*y))",
    ),
    "atan-inverse": Axiom(
        then="sin(atan(x)) == x/sqrt(1 + x**2) and cos(atan(x)) == 1/sqrt(1 + x**2)",
    ),
}
