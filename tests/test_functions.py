"""Each function's record against mpmath. A new record is tested here with no new line."""

import random
from fractions import Fraction
from functools import cache
from itertools import islice, product

import pytest
import sympy
import sympy.stats
from conftest import ROOT
from flint import acb, arb, arb_series

from symevidence import InputError, formula, prove, result, verify
from symevidence.crosscheck import evaluation
from symevidence.crosscheck.agreement import truth_at
from symevidence.crosscheck.quadrature import mp
from symevidence.functions import FUNCTIONS, RECORDS, SHORTHANDS
from symevidence.functions.record import Trait
from symevidence.kernel import axioms, balls, calculus, smt, theorem
from symevidence.kernel.context import Context
from symevidence.kernel.errors import Rejected
from symevidence.render.tex import TexPrinter
from symevidence.render.unicode import pretty
from symevidence.syntax.formulas import parsed
from symevidence.syntax.notation import Notation
from symevidence.syntax.substitution import replace, substitute
from symevidence.syntax.sympy_bridge import from_sympy, to_sympy
from symevidence.syntax.terms import BINDERS, FALSE, all_of, lift, make, subterms, variable

GRID = [Fraction(x) for x in "-5/2 -2 -1 -1/3 0 1/4 1/2 4/5 1 5/4 2 3 7 25".split()]
BETA = ["a > 0", "b > 0", "0 < x < 1"]
FACTS = {name: fact for function in FUNCTIONS.values() for name, fact in function.facts.items()}


def each(field="head"):
    found = [function for function in FUNCTIONS.values() if getattr(function, field)]
    return pytest.mark.parametrize("function", found, ids=lambda function: function.name)


@cache
def grid(size):
    found = list(product(GRID, repeat=size))
    random.Random(0).shuffle(found)
    return found


def points(names):
    """The whole grid, in an order that is the same in every run."""
    return (dict(zip(names, values, strict=True)) for values in grid(len(names)))


def at(term, point):
    return substitute(term, {name: lift(x) for name, x in point.items()})


def holds(statement, point):
    return balls.settled(statement, {name: balls.exact(Fraction(x)) for name, x in point.items()}) is True


def where(condition, function, most=12):
    found = list(islice((point for point in points(function.parameters) if holds(condition, point)), most))
    assert len(found) >= 3
    return found


def inside(function):
    return where(calculus.domain_of(function.name), function)


def by_mpmath(term, point):
    return evaluation.value(at(term, point), {})


def close(a, b):
    return abs(a - b) <= 1e-20 * (1 + abs(b))


def number(ball):
    return mp.mpf(arb(ball).mid().str(40, radius=False))


@pytest.fixture(autouse=True)
def digits():
    with balls.precision(200), mp.workdps(60):
        yield


@each()
def test_the_value_and_the_domain_agree_with_mpmath(function):
    call = parsed(function.head)
    for point in islice(points(function.parameters), 400):
        if holds(calculus.domain_of(function.name), point):
            assert close(number(balls.value(at(call, point), {})), by_mpmath(call, point)), point
        else:
            with pytest.raises(balls.NoValue):
                balls.value(at(call, point), {})


@each("ball")
def test_a_wide_ball_holds_the_values_inside_it(function):
    call = parsed(function.head)
    varying = frozenset(function.smooth or function.parameters[-1:])
    inner = (point for point in points(function.parameters) if min(point.values()) > 0)  # below, Arb may give no bound
    for point in islice((point for point in inner if holds(calculus.smooth(call, varying), point)), 8):
        moving = [name for name in point if not function.domain.startswith(f"integer({name}) and")]
        wide = balls.value(call, {name: arb(balls.exact(x), 0.001 * (name in moving)) for name, x in point.items()})
        for shift in (Fraction(-1, 1001), Fraction(1, 1001)):
            assert wide.overlaps(arb(balls.value(at(call, point | {name: point[name] + shift for name in moving}), {})))


@each("definition")
def test_the_definition_gives_the_value(function):
    definition = parsed(function.definition)
    for point in where(make("defined", definition), function):
        assert close(by_mpmath(definition, point), by_mpmath(parsed(function.head), point)), point


@each()
def test_derivatives_agree_with_difference_quotients_from_both_sides(function):
    call, step = parsed(function.head), Fraction(1, 10**30)
    for name in function.parameters:
        try:
            slope = calculus.derivative(call, name)
        except Rejected:
            assert name not in function.derivatives
            continue
        for point, h in product(where(calculus.smooth(call, frozenset({name})), function), (step, -step)):
            with mp.workdps(90):
                rise = by_mpmath(call, point | {name: point[name] + h}) - by_mpmath(call, point)
            assert mp.almosteq(rise * h.denominator / h.numerator, by_mpmath(slope, point), 1e-10, 1e-10), point


@each("analytic")
def test_the_complex_function_is_finite_only_where_it_gives_the_real_one(function):
    call, finite = parsed(function.head), 0
    for point in islice(points(function.parameters), 1000):
        if (found := function.analytic(*(acb(balls.exact(x)) for x in point.values()))).is_finite():
            finite += 1
            assert found.overlaps(acb(balls.value(at(call, point), {}))), point
    assert finite >= 3


@each("taylor")
def test_the_taylor_series_gives_nearby_values(function):
    last, step = function.parameters[-1], Fraction(1, 10**5)
    for point in where(calculus.smooth(parsed(function.head), frozenset({last})), function):
        *fixed, x = (arb(balls.exact(x)) for x in point.values())
        series = function.taylor(*fixed, arb_series([x, balls.exact(step)], prec=7))
        nearby = by_mpmath(parsed(function.head), point | {last: point[last] + step})
        assert close(number(sum(series.coeffs())), nearby), point


@each("near_zero")
def test_the_form_near_zero_is_the_function(function):
    for point in inside(function):
        assert close(by_mpmath(parsed(function.near_zero), point), by_mpmath(parsed(function.head), point))


@each("when_large")
def test_some_share_makes_the_form_for_large_arguments_exact(function):
    last = function.parameters[-1]
    for point in where(all_of(calculus.domain_of(function.name), make(">", variable(last), 0)), function, 40):
        low, high = sorted(by_mpmath(parsed(function.when_large), point | {"share": share}) for share in (0, 1))
        value = by_mpmath(parsed(function.head), point)
        assert low < value < high or close(low, value) and close(high, value), point


def sample(condition, names, most):
    found = list(islice((point for point in points(sorted(names)) if holds(condition, point)), most))
    assert found
    return found


@pytest.mark.parametrize(("equation", "given"), [pair for f in FUNCTIONS.values() for pair in f.reductions])
def test_a_reduction_keeps_the_value_wherever_there_is_one(equation, given):
    left, right = parsed(equation).args
    for point in sample(all_of(make("defined", left), parsed(given)), left.free, 25):
        assert holds(make("defined", right), point) and close(by_mpmath(left, point), by_mpmath(right, point)), point


@each("edges")
def test_some_share_makes_the_form_at_an_edge_exact(function):
    call = parsed(function.head)
    for _, form, given in function.edges:
        for point in sample(all_of(calculus.domain(call), parsed(given)), call.free, 25):
            low, high = sorted(by_mpmath(parsed(form), point | {"share": share}) for share in (0, 1))
            assert low < (value := by_mpmath(call, point)) < high or close(low, value) or close(high, value), point


@each("at_infinity")
def test_the_error_at_infinity_is_as_small_as_stated(function):
    (expansion, error), (*fixed, last) = map(parsed, function.at_infinity), function.parameters
    with balls.precision(4096):
        near, far = (
            abs(balls.value((parsed(function.head) - expansion) / error, dict.fromkeys(fixed, arb(2)) | {last: arb(x)}))
            for x in (10, 40)
        )
    assert far < near / 2


@each()
def test_the_shape_is_true_and_excludes_no_point_outside_the_domain(function):
    call, shape = parsed(function.head), smt.shape_of(function.name)
    for point in islice(points(function.parameters), 30):
        if holds(calculus.domain_of(function.name), point):
            assert truth_at(at(shape, point), {}) is not False, point
        else:
            unknown = replace(shape, call, variable("value"))
            assert not Context(()).entails(FALSE, [at(unknown, point)], False, False, 5000), point


MEANINGS = {
    Trait.ODD: "f(-x) == -f(x)",
    Trait.WAVE: "f(x + 2*pi) == f(x) and -1 <= f(x) <= 1",
    Trait.INCREASING: "f(x - 1/8) < f(x) or x == -1",
    Trait.WHOLE: "implies(integer(x), integer(f(x)))",
}


@each()
def test_the_traits_are_true(function):
    for trait in (trait for trait in MEANINGS if trait in function.traits):
        arguments = ", 2" * (len(function.parameters) - 1)
        claim = parsed(MEANINGS[trait].replace("f(x)", f"f(x{arguments})").replace("f(", f"{function.name}("))
        domain = calculus.domain(parsed(f"{function.name}(x{arguments})"))
        assert all(truth_at(at(claim, point), {}) is not False for point in points("x") if holds(domain, point))
    assert (Trait.INCREASING in function.traits) == (f"{function.name}-increasing" in function.facts)


@each()
def test_sympy_means_the_same_function(function):
    call = parsed(function.head)
    assert from_sympy(to_sympy(call)).op == call.op or not hasattr(sympy, function.name)
    for point in where(calculus.smooth(call, frozenset(function.parameters[-1:])), function, 3):
        assert close(mp.mpf(str(sympy.N(to_sympy(at(call, point)), 30))), by_mpmath(call, point))


def test_shorthands_and_inverses_agree_with_mpmath():
    for name, function in SHORTHANDS.items():
        assert close(by_mpmath(parsed(function.definition), {"x": 2}), getattr(mp, name)(2))
    for function in (function for function in RECORDS.values() if function.arc):
        call, x = parsed(function.definition or function.head), Fraction(3, 4)
        value = substitute(call, {function.parameters[0]: lift(x)})
        if function.arc.formula:
            assert close(by_mpmath(substitute(parsed(function.arc.formula), {"x": value}), {}), 0.75)
        else:
            assert holds(substitute(parsed(function.arc.domain), {"x": value}), {})
            assert close(by_mpmath(call, {"x": 0}), by_mpmath(parsed(function.arc.zero), {}))


def accelerated(series):
    body, first, _ = series.args
    method = mp.nsum if series.op == "Sum" else mp.nprod
    return method(lambda k: evaluation.value(body, {series.name: k}), [int(first.number), mp.inf])


def variables_of(name):
    return sorted(set().union(*(statement.free for statement in axioms.schema(name))))


@pytest.mark.parametrize("name", FACTS)
def test_a_fact_holds_where_its_premises_do(name):
    *premises, conclusion = axioms.schema(name)
    allowed = (point for point in points(variables_of(name)) if holds(all_of(*premises), point))
    instances = [at(conclusion, point) for point in islice(allowed, 6 if conclusion.ops & BINDERS else 40)]
    verdicts = [truth_at(instance, {}) for instance in instances]
    if set(verdicts) == {None}:  # a series that is too slow for partial sums
        verdicts = [close(accelerated(instance.args[0]), by_mpmath(instance.args[1], {})) for instance in instances[:3]]
    assert True in verdicts and False not in verdicts


def fails(statement, point):
    """It is false, or a part of it has no value."""
    ranges = (t.args[1:] for t in subterms(at(statement, point)) if t.op in ("Sum", "Product") and "oo" not in t.ops)
    if not all(holds(parsed(f"integer({a!r}) and integer({b!r}) and {a!r} <= {b!r} + 1"), {}) for a, b in ranges):
        return True
    parts = (
        part for part in subterms(at(statement, point)) if not part.is_statement and not part.ops & {*BINDERS, "oo"}
    )
    return not all(holds(make("defined", part), {}) for part in parts) or truth_at(at(statement, point), {}) is False


@pytest.mark.parametrize(("name", "position"), [(name, i) for name in FACTS for i in range(len(FACTS[name].given))])
def test_each_premise_rejects_a_wrong_use(name, position):
    *premises, conclusion = axioms.schema(name)
    premise, others = premises.pop(position), all_of(*premises)
    misses = (point for point in points(variables_of(name)) if not holds(premise, point) and holds(others, point))
    miss = next(point for point in misses if fails(conclusion, point))
    instance = theorem.axiom(name, {x: lift(value) for x, value in miss.items()})
    assert not holds(all_of(*instance.hypotheses), {})


@pytest.mark.parametrize("name", [name for name in FACTS if variables_of(name) and not FACTS[name].given])
def test_a_fact_without_premises_rejects_a_term_without_a_value(name):
    instance = theorem.axiom(name, dict.fromkeys(variables_of(name), parsed("log(0)")))
    assert not holds(all_of(*instance.hypotheses), {})


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("zeta(2) == pi**2/6 and 5*zeta(4) == 2*zeta(2)**2", [], "proved"),
        ("zeta(2) == pi**2/7", [], "refuted"),
        ("zeta(s) > 1", ["s > 1"], "proved"),
        ("zeta(s) > 1", ["s >= 1"], "undefined"),
        ("Limit(zeta(s), s, oo) == 1", [], "proved"),
        ("Derivative(z**nu*besselk(nu, z), z) == -z**nu*besselk(nu - 1, z)", ["z > 0"], "proved"),
        ("besselk(-3, z) > besselk(-1, z) > 0", ["z > 0"], "proved"),
        ("besselk(2, z) == besselk(0, z) + besselk(1, z)/z", ["z > 0"], "refuted"),
        ("besselk(nu, z) > 0", [], "undefined"),
        ("zeta(0) == -1/2 and uppergamma(3, x) == (x**2 + 2*x + 2)*exp(-x)", [], "proved"),
        ("besselk(5/2, x) == sqrt(pi/(2*x))*exp(-x)*(1 + 3/x + 3/x**2)", ["x > 0"], "proved"),
        ("Limit(lowergamma(a, x)/x**a, x, 0) == 1/a", ["a > 0"], "proved"),
        ("Limit(x*besselk(1, x), x, 0) == 2", [], "refuted"),
        ("betainc_regularized(a, b, x, 1) == betainc_regularized(b, a, 0, 1 - x)", BETA, "proved"),
        ("betainc_regularized(a, b, x, 1) == betainc_regularized(a, b, 0, 1 - x)", BETA, "refuted"),
        ("Derivative(log(Phi(x)), x, 2) < 0", [], "proved"),
        ("x > 1.6", ["Phi(x) > 0.95"], "proved"),
        ("polygamma(1, x)**2 + polygamma(2, x) > 0", ["x > 0"], "proved"),
        ("acos(1 - 2*p) == 2*asin(sqrt(p))", ["0 <= p <= 1"], "proved"),
        ("asin(sin(x)) == x", [], "refuted"),
        ("Derivative(tan(x), x) == 1 + tan(x)**2", ["-pi/2 < x < pi/2"], "proved"),
        ("ceiling(x) == floor(x) + 1", ["not integer(x)"], "proved"),
        ("logit(expit(x)) == x", ["x > 500"], "proved"),
        ("expit(logit(p)) == p", ["0 <= p <= 1"], "undefined"),
        ("Derivative(exp(t**2/2), t = 0, 12) == 10395", [], "proved"),
        ("Derivative(Abs(x)**3, x = 0, 2) == 0", [], "proved"),
        ("Limit(besselk(nu, z)*exp(z)*sqrt(z), z, oo) == sqrt(pi/2)", [], "proved"),
    ],
)
def test_claims_that_the_records_decide(claim, given, verdict):
    assert prove(claim, given=given).verdict == verdict


def poisson_tail(rate, most):
    """The probability of a count up to this one, term by term."""
    return mp.fsum(mp.exp(k * mp.log(rate) - rate - mp.loggamma(k + 1)) for k in range(most - 300, most + 1))


def binomial_tail(n, p, least):
    return mp.fsum(mp.binomial(n, k) * p**k * (1 - p) ** (n - k) for k in range(least, least + 300))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Phi(-40)", lambda: mp.ncdf(-40)),
        ("Phi(-10**8)", lambda: mp.ncdf(-(10**8))),
        ("erfc(30)", lambda: mp.erfc(30)),
        ("expit(-800)", lambda: 1 / (1 + mp.exp(800))),
        ("log1p(10**-400)", lambda: mp.mpf(10) ** -400),
        ("logit(1/2 + 10**-400)", lambda: 4 * mp.mpf(10) ** -400),
        ("uppergamma(10**6, 2*10**6)/gamma(10**6)", lambda: poisson_tail(2 * 10**6, 10**6 - 1)),
        ("betainc_regularized(10**6, 10**6, 0, 1/4)", lambda: binomial_tail(2 * 10**6 - 1, mp.mpf(0.25), 10**6)),
        ("betainc_regularized(10**6, 10**6, 3/4, 1)", lambda: binomial_tail(2 * 10**6 - 1, mp.mpf(0.25), 10**6)),
    ],
)
def test_a_far_tail_keeps_its_digits_at_a_fixed_precision(text, expected):
    ball = balls.value(parsed(text), {})
    assert ball.rel_accuracy_bits() > 100 and abs(number(ball) / expected() - 1) < 1e-25


def test_a_shape_that_balls_cannot_tell_from_one_is_not_taken_for_one():
    """The probability rises strictly with the second shape, so it is above 2**-3000."""
    ball = balls.value(parsed("betainc_regularized(3000, 1 + exp(-1000), 0, 1/2)*2**3000"), {})
    assert ball.contains(1) and not ball.is_exact()


def test_a_function_is_not_smooth_in_a_whole_order():
    claim = "Derivative(Piecewise((m, polygamma(m, 1) > 0), (0, True)), m = 1) == 1"
    assert prove(claim, timeout=1).verdict != "proved"


def test_the_tail_of_an_integral_is_bounded_by_an_edge():
    found = formula("Integral(uppergamma(5/2, t), (t, x, oo))")(x=3)
    assert float(found) == pytest.approx(float(mp.gammainc(3.5, 3) - 3 * mp.gammainc(2.5, 3)), rel=1e-13)


def test_a_computed_result_keeps_the_users_function():
    @result("own.hazard")
    def hazard(d):
        return d.calc("Derivative(log(Phi(x)), x)").evaluate()

    (report,) = verify(hazard)
    assert report.verdict == "proved" and "Phi" in report.statement.shown.args[1].ops


def test_sympy_derivatives_and_products_translate():
    x, n = sympy.symbols("x n")
    assert from_sympy(sympy.Subs(sympy.Derivative(sympy.sin(x), x, 2), x, 1)) is parsed("Derivative(sin(x), x = 1, 2)")
    assert from_sympy(to_sympy(parsed("Product(x, (x, 1, n))"))) is parsed("Product(x, (x, 1, n))")
    with pytest.raises(InputError, match="no counterpart"):
        from_sympy(sympy.Derivative(sympy.sin(x), (x, n)))


def test_a_random_symbol_is_refused_with_advice():
    with pytest.raises(InputError, match="sympy.stats.*X ~ Normal"):
        prove(sympy.stats.Normal("X", 0, 1) > 0)


NEWER = [name for name, function in FUNCTIONS.items() if Trait.RESERVED not in function.traits]


def test_no_function_since_the_first_release_is_reserved():
    assert len(FUNCTIONS) - len(NEWER) == 18


@pytest.mark.parametrize("name", ["zeta", "phi"])
def test_a_users_function_hides_a_newer_one(name):
    @result("own.defined")
    def defined(d):
        d.let(f"{name}(x)", "x - 1")
        return d.have(f"{name}(1) == 0")

    @result("own.unknown")
    def unknown(d):
        d.function(f"{name}(x)")
        return d.have(f"{name}(0) < {name}(0) + 1")

    assert [report.verdict for report in verify(defined, unknown)] == ["proved", "proved"]


@pytest.mark.parametrize(
    "definitions", [[("zeta(x)", "zeta(x) + 1")], [("g(x)", "zeta(x)"), ("zeta(x)", "x")], [("gamma(x)", "x")]]
)
def test_a_name_never_means_two_functions(definitions):
    notation = Notation()
    with pytest.raises(InputError, match="zeta' would mean both|gamma' cannot be used"):
        for head, body in definitions:
            notation.define(head, body)


def test_the_built_in_function_cannot_enter_beside_the_users():
    (notation := Notation()).declare("zeta(x)")
    with pytest.raises(InputError, match="would mean both"):
        notation.expand(notation.read(sympy.zeta(sympy.Symbol("s"))))


def test_a_function_is_named_only_by_its_record_and_by_mpmaths_table():
    sources = (ROOT / "symevidence").rglob("*.py")
    naming = {path.name for path in sources if "besselk" in path.read_text(encoding="utf-8")}
    assert naming == {"bessel.py", "evaluation.py"}


def test_the_record_alone_serves_numbers_and_printing():
    assert float(formula("Integral(besselk(1, x), (x, 1, a))")(a=2)) == pytest.approx(
        mp.besselk(0, 1) - mp.besselk(0, 2)
    )
    term = parsed("besselk(nu + 1/2, z)**2")
    assert (TexPrinter()(term), pretty(term)) == (r"K_{\nu + 1/2}(z)^{2}", "K_{ν + 1/2}(z)²")
