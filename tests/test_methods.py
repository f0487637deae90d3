"""One classical result for each method of the search, and a near miss that must not be proved."""

import pytest

from symevidence import InputError, prove
from symevidence.crosscheck.agreement import truth_at
from symevidence.syntax.parser import parse

NO_POLE, COUNT = "not (integer(z) and z <= 0)", "integer(n) and n >= 0"


def verdict(text):
    claim, *given = text.split("; ")
    return prove(claim, given, timeout=30).verdict


@pytest.mark.parametrize(
    "text",
    [
        "cos(pi/5) - cos(2*pi/5) == 1/2",
        "tan(asin(x)/2) == x/(1 + sqrt(1 - x**2)); Abs(x) <= 1",
        "4*atan(1/5) - atan(1/239) == pi/4",
        "log(3 + 2*sqrt(2)) == 2*log(1 + sqrt(2))",
        "digamma(1/3) == -EulerGamma - pi/(2*sqrt(3)) - 3*log(3)/2",
        f"gamma(z + 3) == z*(z + 1)*(z + 2)*gamma(z); {NO_POLE}",
        "gamma(z)*gamma(1 - z) == pi/sin(pi*z); not integer(z)",
        "k*binomial(z, k) == z*binomial(z - 1, k - 1); integer(k)",
        "atan(x) >= tanh(x); x >= 0",
        "Abs(sin(x)) <= Abs(x)",
        "gamma(a + 1) >= (a/exp(1))**a; a > 0",
        "x**151 < 0; x < 0",
        f"integer((4**n + 6*n - 1)/9); {COUNT}",
        "a*b == 6; 3**a == 9; a**b == 8",
        "log(w)/log(x*y) == 2; x > 1; y > 1; log(w)/log(x) == 3; log(w)/log(y) == 6",
        "a*x**4 + b*y**4 == 17; a + b == 2; a*x + b*y == 3; a*x**2 + b*y**2 == 5; a*x**3 + b*y**3 == 9",
        "Integral(x*sin(2*x)*cos(3*x), (x, 0, pi)) == -2*pi/5",
        "Integral(sin(log(x)), (x, 1, exp(pi))) == (exp(pi) + 1)/2",
        "Integral(1/sqrt(1 - x**4), (x, 0, 1)) == beta(1/4, 1/2)/4",
        "Integral(log(1 + x)/x, (x, 0, 1)) == pi**2/12",
        "Integral(exp(-x)*sin(x)/x, (x, 0, oo)) == pi/4",
        "Integral(log(1 + x)/(1 + x**2), (x, 0, 1)) == pi*log(2)/8",
        "Integral(sin(x)**2/x**2, (x, 0, oo)) == pi/2",
        "Sum((-1)**k/(3*k + 1), (k, 0, oo)) == log(2)/3 + pi/sqrt(27)",
        "Sum((-1)**k*x**(2*k)/factorial(2*k), (k, 0, oo)) == cos(x); x > 0",
        "Sum(harmonic(k)/2**k, (k, 1, oo)) == 2*log(2)",
        "Limit(exp(x)*(exp(1/x - exp(-x)) - exp(1/x)), x, oo) == -1",
        "Limit(exp(exp(x)) - exp(exp(x + 1/x)), x, oo) == -oo",
        "Limit(exp(2*x)*x*(digamma(x + 3*exp(-2*x)) - digamma(x)), x, oo) == 3",
        "Integral(exp(x)*x/(1 + x)**2, (x, 0, 1)) == exp(1)/2 - 1",
        "Integral((x + sqrt(1 + x**2))**-3, (x, 0, oo)) == 3/8",
        "Integral(sqrt(x)/(1 + x), (x, 0, 1)) == 2 - pi/2",
        "Integral(1/(1 + tan(x)**a), (x, 0, pi/2)) == pi/4",
        "Integral(sin(a*x)/x, (x, 0, oo)) == -pi/2; a < 0",
        "Integral((exp(-x) - 2*exp(-2*x) + exp(-5*x))/x, (x, 0, oo)) == log(4/5)",
        "Integral(x*exp(-x**2/2)*besseli(0, x), (x, 0, oo)) == exp(1/2)",
        "Integral(floor(x**2), (x, 0, 3/2)) == 2 - sqrt(2)",
        "Limit(Sum(k, (k, 1, n))/n**2, n, oo) == 1/2",
        "Limit(Sum(1/k**2, (k, 1, n)), n, oo) == pi**2/6",
        "Sum(r**Abs(h), (h, -oo, oo)) == (1 + r)/(1 - r); 0 < r < 1",
        "Sum(1/(sqrt(k) + sqrt(k + 1)), (k, 1, 99)) == 9",
        "Sum(floor(log(k)/log(10)), (k, 1, 140)) == 172",
        "a*b == 5; Sum(a*b**k, (k, 1, 2)) == 5 + 5*b; Sum(b**k, (k, 1, 3)) == 7",
        "Integral(cos(2*x)/(5 - 4*cos(x)), (x, 0, pi)) == pi/12",
        "Integral(sqrt(1 + sin(x)), (x, 0, pi/2)) == 2",
        "Integral(x*tan(x)**2, (x, 0, pi/4)) == pi/4 - log(2)/2 - pi**2/32",
        "Integral(1/(x + sqrt(1 - x**2)), (x, 0, 1)) == pi/4",
        "Integral(x/(1 + x**4), (x, 0, 1)) == pi/8",
        "Integral(log(x)*log(1 - x)/(x*(1 - x)), (x, 0, 1)) == 2*zeta(3)",
        "Integral(log(1 + x**2)/(1 + x**2), (x, 0, 1)) == pi*log(2)/2 - Sum((-1)**k/(2*k + 1)**2, (k, 0, oo))",
        "Integral(x**x, (x, 0, 1)) == Sum((-1)**(k + 1)/k**k, (k, 1, oo))",
        "Integral(sin(x**2), (x, 0, oo)) == sqrt(pi/8)",
        f"Sum(binomial(n + k, k)/2**k, (k, 0, n)) == 2**n; {COUNT}",
        "Sum(cos(k*x)/2**k, (k, 0, oo)) == (4 - 2*cos(x))/(5 - 4*cos(x))",
        "Sum(atan(2/k**2), (k, 1, oo)) == 3*pi/4",
        "Sum(zeta(k) - 1, (k, 2, oo)) == 1",
        "(u + (v**2 + 5)**4)**3 < (w + (v**2 + 5)**4 + 1)**5; 0 < u < w",
    ],
)
def test_proved(text):
    assert verdict(text) == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "cos(pi/5) - cos(2*pi/5) == 1/2 + 1e-40",
        "Piecewise((log(2), log(2) > sin(p)), (sin(p), True)) == Max(log(2), sin(p)) - 1e-60",
        "atan(2) + atan(3) == -pi/4",
        "gamma(z + 1) == z*gamma(z); z > -1",
        f"digamma(z/2 + 1/2) > digamma(z/2); {NO_POLE}",
        "integer(z/2); integer(z)",
        "not integer(2*z); not integer(z)",
        "sin(2*pi*z) != 0; not integer(z)",
        "atan(x) > tanh(x); x >= 0",
        "x**150 < 1; x < 1",
        "x**150 <= 0; x < 0",
        f"integer((4**n + 3*n - 1)/9); {COUNT}",
        "a == 2; a**2 == 4",
        "Sum((-1)**k, (k, 0, oo)) == 0",
        "Integral(exp(-a*x)*sin(x)/x, (x, 0, oo)) == atan(a); a > 0",
        "Integral(sqrt(1 - cos(2*x)), (x, 0, 3*pi/2)) == sqrt(2)",
        "Integral(sin(a*x)/x, (x, 0, oo)) == pi/2; a != 0",
        "Limit(Sum(k, (k, 1, n))/n**2, n, oo) == 1",
        "x == pi/6; 0 < x < 2*pi; sin(x) == 1/2",
        f"Sum(binomial(2*n, 2*k), (k, 0, n)) == 2**(2*n - 1); {COUNT}",
    ],
)
def test_a_near_miss_fails(text):
    assert verdict(text) in ("refuted", "undefined")


def test_a_sign_of_pi_is_refused_only_where_it_could_matter():
    assert verdict("log(exp(z)) == z; 0 < pi") == "proved"
    with pytest.raises(InputError, match="is the constant"):
        verdict("pi*z**2 >= 0; 0 < pi")


@pytest.mark.parametrize(
    "claim",
    [
        "not defined(tan(9*pi/2))",
        "Limit(x*sin(x), x, oo) == oo",
        "Limit(exp(x)*(exp(1/x - exp(-x)) - exp(1/x)), x, oo) == -1",
    ],
)
def test_mpmath_has_no_opinion_on_what_rounding_hides(claim):
    assert truth_at(parse(claim), {}) is None


@pytest.mark.parametrize("term", ["beta(-3/2, -7/2)", "betainc_regularized(1/2, 6, 0, -3)"])
def test_mpmath_keeps_to_the_same_domains(term):
    assert truth_at(parse(f"defined({term})"), {}) is False


def test_no_time_at_all_is_no_error():
    assert prove("y == 3 - x", ["x + y == 3"], timeout=1e-9).verdict == "unknown"


def test_the_reason_gives_the_sides_of_a_false_comparison_of_numbers():
    assert "0.97500210 and 0.97500000" in prove("Phi(1.96) == 0.975").reason
    assert prove("pi == pi + 1e-30").reason == "the claim is false"


def test_the_reason_says_when_independence_was_assumed():
    laws = ["X ~ Bernoulli(p=1/2)", "Y ~ Bernoulli(p=1/2)"]
    assert prove("Cov(X, Y) == 0", laws).reason.endswith("with X and Y independent")
    assert "independent" not in prove("E(Y) == 1/4", [laws[0], "Y ~ Bernoulli(p=X/2)"]).reason
    assert "independent" not in prove("E(Y) == 1/4", [laws[0], "Z == X/2", "Y ~ Bernoulli(p=Z)"]).reason
