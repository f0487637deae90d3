"""Values and identities of special functions: each true claim is proved, and its spoiled twin is not."""

import pytest

from symevidence import prove

WHOLE = ["integer(n)", "n >= 1"]
CLAIMS = [  # the claim, with the part that makes it true and one that spoils it
    ("gamma(1/6) == sqrt(3/pi)*gamma(1/3)**2/2**({})", "1/3", "2/3", []),
    ("gamma(1/12)*gamma(5/12) == {}sqrt(2)*3**(1/4)*gamma(1/4)**2", "", "-", []),
    ("gamma(1/2 + x)*gamma(1/2 - x) == pi/{}(pi*x)", "cos", "sin", ["-1/2 < x < 1/2"]),
    ("gamma(1/2 - n) == ({})**n*factorial(n)*sqrt(pi)/factorial(2*n)", "-4", "4", WHOLE),
    ("Product(gamma(k/n), (k, 1, n - 1)) == (2*pi)**((n - 1)/2)/{}", "sqrt(n)", "n", WHOLE),
    ("3*digamma(3*x) == digamma(x) + digamma(x + 1/3) + digamma(x + 2/3) + {}*log(3)", "3", "1", ["x > 0"]),
    ("digamma(4/5) - digamma(1/5) == pi*sqrt(1 {} 2/sqrt(5))", "+", "-", []),
    ("polygamma(2, 1/4) == {}2*pi**3 - 56*zeta(3)", "-", "", []),
    ("zeta(10) == pi**10/{}", "93555", "93556", []),
    ("zeta(-2*n {}) == 0", "", "+ 2", WHOLE),
    ("cos(pi/24) == sqrt(2 + sqrt(2 + sqrt({})))/2", "3", "2", []),
    ("gamma(1/4)*gamma(3/4) == pi*sqrt(2) {}", "", "+ 10**-500", []),
    ("44*atan(1/57) + 7*atan(1/239) - 12*atan(1/682) + 24*atan(1/{}) == pi/4", "12943", "12944", []),
    ("z*(besseli(0, z) - besseli(2, z)) == {}*besseli(1, z)", "2", "3", []),
    ("binomial(-a, k) == (-1)**k*binomial(a + k - {}, k)", "1", "2", ["integer(k)"]),
    ("Limit(gamma(x)*(x + 3), x, -3) == {}1/6", "-", "", []),
    ("Product(4*k**2/(4*k**2 - 1), (k, 1, oo)) == pi/{}", "2", "3", []),
    ("Product(1 + 1/k**2, (k, 1, oo)) == {}(pi)/pi", "sinh", "cosh", []),
]


@pytest.mark.parametrize(("claim", "right", "wrong", "given"), CLAIMS)
def test_only_the_true_twin_is_proved(claim, right, wrong, given):
    assert prove(claim.format(right), given).verdict == "proved"
    assert prove(claim.format(wrong), given).verdict in ("refuted", "undefined")


@pytest.mark.parametrize(
    "product", ["Product(1 + 1/k, (k, 1, oo))", "Product(1 - 1/k**2, (k, 0, oo))", "Product(-1, (k, 1, oo))"]
)
def test_a_product_whose_partial_products_have_no_limit_is_given_no_value(product):
    assert prove(f"defined({product})", timeout=1).verdict != "proved"
