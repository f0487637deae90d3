"""Each rule of the kernel: what it concludes from a right use, and that a wrong use gives no theorem."""

import copy
import inspect
import json
import pickle

import pytest

from symevidence.kernel import theorem as kernel
from symevidence.kernel.calls import Table
from symevidence.kernel.errors import Rejected
from symevidence.kernel.replay import Replay
from symevidence.kernel.theorem import Facts, Theorem
from symevidence.syntax.parser import Signature, parse
from symevidence.syntax.substitution import Lambda, canonical
from symevidence.syntax.terms import Term, make


def term(text):
    if " => " in text:  # the parser has no spelling for `when` outside a forall
        return make("when", *map(term, text.split(" => ")))
    return parse(text, {"f": Signature(1)})


def given(text):
    return kernel.assume(term(text))


def facts(*texts):
    return Facts(map(given, texts))


def function(text):
    return Lambda(("t",), term(text))


def solve(goal, *texts, integers=False):
    return facts().solve(term(goal), map(given, texts), False, integers, 5000)


def decide(goal, *texts):
    return facts(*texts).decide(term(goal))


def limit(text, *texts):
    return facts(*texts).take_limit(term(text))


def cases(*pairs):
    return kernel.cases(*((term(case), decide(goal, case)) for case, goal in pairs))


def rewrite(theorem, equation, target):
    return kernel.rewrite(given(theorem), given(equation), term(target))


def scale(**changes):
    meanings = {"f": function("t"), "lo": term("0"), "hi": term("oo"), "c": term("2"), "v": term("w")}
    return kernel.axiom("integral-scale", meanings | changes)


# A rule, a use of it, then the conclusion and every hypothesis of the result.
RIGHT = [
    ("assume", lambda: given("x > 0"), "x > 0", "x > 0"),
    ("cut", lambda: kernel.cut(decide("x != 0", "x > 0"), decide("x > 0", "x > 1")), "x != 0", "x > 1"),
    ("cut", lambda: kernel.cut(given("x > 0"), given("x >= 0")), "x > 0", "x > 0", "x >= 0"),
    ("discharge", lambda: kernel.discharge(decide("x > 0", "x > 1"), term("x > 1")), "x > 1 => x > 0"),
    ("discharge", lambda: kernel.discharge(given("x > 0"), term("y > 0")), "y > 0 => x > 0", "x > 0"),
    ("undischarge", lambda: kernel.undischarge(given("x > 1 => y > 0")), *("y > 0", "x > 1", "x > 1 => y > 0")),
    ("conjoin", lambda: kernel.conjoin(given("x > 0"), given("y > 0")), "x > 0 and y > 0", "x > 0", "y > 0"),
    ("conjunct", lambda: kernel.conjunct(given("0 < x < 1"), term("x < 1")), "x < 1", "0 < x < 1"),
    ("cases", lambda: cases(("x > 0", "x != 0"), ("x < 0", "x != 0")), "x != 0", "x > 0 or x < 0"),
    ("chain", lambda: kernel.chain(given("a <= b"), given("b < c")), "a < c", "a <= b", "b < c"),
    ("chain", lambda: kernel.chain(given("a >= b"), given("b == c")), "a >= c", "a >= b", "b == c"),
    ("generalise", lambda: kernel.generalise(decide("x**2 >= 0"), "x"), "forall(y, y**2 >= 0)"),
    (
        "specialise",
        lambda: kernel.specialise(given("forall(x, forall(y, x > y))"), term("1/y")),
        *("forall(z, 1/y > z)", "defined(1/y)", "forall(x, forall(y, x > y))"),
    ),
    (
        "instantiate",
        lambda: kernel.instantiate(decide("x > 0", "x > y**2"), {"x": term("1/y"), "y": term("x")}),
        *("1/y > 0", "1/y > x**2", "defined(1/y)", "defined(x)"),
    ),
    (
        "instantiate",
        lambda: kernel.instantiate(kernel.generalise(decide("f(x) == f(x)"), "x"), {"f": function("log(t*x)")}),
        *("forall(z, log(z*x) == log(z*x))", "forall(t, defined(log(t*x)))"),
    ),
    ("rewrite", lambda: rewrite("y + 1 > 0", "x == y", "x + 1 > 0"), "x + 1 > 0", "y + 1 > 0", "x == y"),
    ("axiom", scale, "Integral(2*x, (x, 0, oo)) == 2*w", "Integral(x, (x, 0, oo)) == w"),
    (
        "axiom",
        lambda: scale(f=function("x"), c=term("x")),
        *("Integral(x*x, (t, 0, oo)) == x*w", "Integral(x, (t, 0, oo)) == w"),
    ),
    (
        "differentiate",
        lambda: kernel.differentiate(term("Derivative(log(x), x = y)")),
        *("Derivative(log(x), x = y) == 1/y", "defined(y)", "y > 0"),
    ),
    (
        "differentiate",
        lambda: kernel.differentiate(term("Derivative(Abs(x), x = 0)")),
        *("Derivative(Abs(x), x = 0) == 0/Abs(0)", "defined(0)", "0 != 0"),
    ),
    (
        "unroll",
        lambda: kernel.unroll(term("Sum(x/k, (k, 0, 1))")),
        *("Sum(x/k, (k, 0, 1)) == x/0 + x/1", "defined(0 + x/0 + x/1)"),
    ),
    ("evaluate", lambda: kernel.evaluate(term("log(1 + 10**-50) > 0")), "log(1 + 10**-50) > 0"),
    ("evaluate", lambda: kernel.evaluate(term("0**0 == 1 or 1/0 > 0")), "0**0 == 1 or 1/0 > 0"),
    ("subdivide", lambda: kernel.subdivide(term("exp(x) > 2*x"), {"x": (0, 2)}, 200), *("exp(x) > 2*x", "0 <= x <= 2")),
    ("solvable", lambda: kernel.solvable(term("x**5 + x == 1"), 2000), "not forall(x, x**5 + x == 1, False)"),
    ("decide", lambda: decide("log(x**2) == 2*log(-x)", "x < 0"), "log(x**2) == 2*log(-x)", "x < 0"),
    ("solve", lambda: solve("x*y < 1", "0 < x < 1", "y < 1"), "x*y < 1", "0 < x < 1", "y < 1"),
    ("solve", lambda: solve("n >= 4", "integer(n)", "n > 3", integers=True), *("n >= 4", "integer(n)", "n > 3")),
    ("take_limit", lambda: limit("Limit(sin(x)/x, x, 0)"), "Limit(sin(x)/x, x, 0) == 1"),
    ("take_limit", lambda: limit("Limit(a/x, x, 0)", "a < 0"), "Limit(a/x, x, 0) == -oo", "a < 0"),
    ("take_limit", lambda: limit("Limit(Abs(x)/x, x, 0)", "x < 0"), "Limit(Abs(x)/x, x, 0) == 1", "x < 0"),
]

WRONG = [
    ("assume", lambda: given("x + 1")),
    ("undischarge", lambda: kernel.undischarge(given("x > 0 or y > 0"))),
    ("conjunct", lambda: kernel.conjunct(given("x > 0 or y > 0"), term("x > 0"))),
    ("cases", lambda: cases(("x > 0", "x >= 0"), ("x < 0", "x <= 0"))),
    ("cases", cases),
    ("chain", lambda: kernel.chain(given("a < b"), given("b > c"))),
    ("chain", lambda: kernel.chain(given("a != b"), given("b != c"))),
    ("chain", lambda: kernel.chain(given("a < b"), given("c < d"))),
    ("generalise", lambda: kernel.generalise(given("x > 0"), "x")),
    ("specialise", lambda: kernel.specialise(given("x > 0"), term("1"))),
    ("specialise", lambda: kernel.specialise(given("forall(x, defined(x))"), term("1/0 > 0"))),
    ("instantiate", lambda: kernel.instantiate(given("defined(x)"), {"x": term("y > 0")})),
    ("instantiate", lambda: kernel.instantiate(given("defined(f(x))"), {"f": function("t > 0")})),
    ("rewrite", lambda: rewrite("y > 0", "x <= y", "x > 0")),
    ("rewrite", lambda: rewrite("y > 0", "x == y", "x > 1")),
    ("rewrite", lambda: rewrite("Derivative(1, x = 2) == 0", "x == 1", "Derivative(x, x = 2) == 0")),
    ("rewrite", lambda: rewrite("forall(y, y == y)", "x == y", "forall(y, x == y)")),
    ("axiom", lambda: kernel.axiom("Fubini", {})),
    ("axiom", lambda: kernel.axiom("integral-scale", {})),
    ("axiom", lambda: scale(f=function("t > 0"))),
    ("differentiate", lambda: kernel.differentiate(term("Limit(x, x, 0)"))),
    ("differentiate", lambda: kernel.differentiate(term("Derivative(Integral(x*t, (t, 0, 1)), x)"))),
    ("unroll", lambda: kernel.unroll(term("Integral(k, (k, 1, 3))"))),
    ("unroll", lambda: kernel.unroll(term("Sum(k, (k, 3, 1))"))),
    ("unroll", lambda: kernel.unroll(term("Sum(k, (k, 1, 5/2))"))),
    ("subdivide", lambda: kernel.subdivide(term("x**2 > 0"), {"x": (-1, 2)}, 200)),
    ("subdivide", lambda: kernel.subdivide(term("log(x) < 1"), {"x": (0, 1)}, 200)),
    ("subdivide", lambda: kernel.subdivide(term("x + y > 0"), {"x": (1, 2)}, 200)),
    ("subdivide", lambda: kernel.subdivide(term("exp(x) > 3*x"), {"x": (0, 2)}, 1)),
    ("solvable", lambda: kernel.solvable(term("x**2 == -1"), 2000)),
    ("solvable", lambda: kernel.solvable(term("1/x == 5 and x == 0"), 2000)),
    ("solvable", lambda: kernel.solvable(term("sqrt(x) == 1 and x < 0"), 2000)),
    ("solvable", lambda: kernel.solvable(term("exp(x) < x"), 2000)),
    ("assume", lambda: given("Limit(Abs(x)/x, x, 0, '-') == 1")),
    ("take_limit", lambda: limit("Derivative(x, x = 0)")),
    ("take_limit", lambda: limit("Limit(sin(x), x, oo)")),
    ("take_limit", lambda: limit("Limit(a*x, x, oo)", "a >= 0")),
    ("take_limit", lambda: limit("Limit(exp(x)*(sin(x + exp(-x)) - sin(x)), x, oo)")),
    ("take_limit", lambda: limit("Limit(exp(x)*(floor(x + exp(-x)) - floor(x)), x, oo)")),
    ("take_limit", lambda: limit("Limit(exp(exp(x))*exp(-exp(x)*(1 + sin(x)/x)), x, oo)")),
    ("take_limit", lambda: limit("Limit(0*log(-x), x, 0)")),
    ("take_limit", lambda: limit("Limit(1, x, 1/a)")),
]

# A goal, then hypotheses under which it is false, has no value, or is left unspecified at some point.
NOT_THEOREMS = [
    ("pi > 22/7",),
    ("1/0 == 1/0",),
    ("not 1/0 == 1",),
    ("0**0 == 0",),
    ("(-8)**(1/3) < 0",),
    ("floor(erf(30)) == 1",),
    ("Sum(k, (k, 3, 1)) == 0",),
    ("Sum(k, (k, 3, 1)) != 0",),
    ("Integral(1/x, (x, -1, 2)) < 1",),
    ("x/x == 1",),
    ("1/x > 0 or 1/x <= 0",),
    ("sqrt(x**2) == x",),
    ("log(x*y) == log(x) + log(y)", "x*y > 0"),
    ("x**y > 0", "x >= 0", "y >= 0"),
    ("gamma(x + 1) == x*gamma(x)", "x > -1"),
    ("n >= 1", "n > 0"),
    ("Derivative(x, x) == 0", "x == 1"),
    ("Limit(f(x), x, 0) - Limit(f(x), x, 0) == 0", "Limit(f(x), x, 0) > 0"),
]


def test_every_rule_is_tested_both_ways():
    members = inspect.getmembers(kernel, inspect.isfunction) + inspect.getmembers(Facts, inspect.isfunction)
    rules = {name for name, f in members if f.__module__ == kernel.__name__ and not name.startswith("_")}
    rules -= {"strict", "recorded"}  # they make no theorem
    assert {name.removeprefix("Facts.") for name in kernel.RULES} == rules - {"establishes"}
    rules -= {"of_chance"}  # test_expectations.py has each of its laws both ways
    assert {row[0] for row in RIGHT} == rules - {"establishes"}
    assert {row[0] for row in WRONG} | TAKING_A_THEOREM.keys() | DECIDERS.keys() == rules


@pytest.mark.parametrize("row", RIGHT, ids=lambda row: row[0])
def test_a_right_use(row):
    _, use, conclusion, *hypotheses = row
    theorem = use()
    assert canonical(theorem.conclusion) is canonical(term(conclusion))
    assert set(map(canonical, theorem.hypotheses)) == {canonical(term(text)) for text in hypotheses}


@pytest.mark.parametrize("row", RIGHT, ids=lambda row: row[0])
def test_a_right_use_is_replayed(row):
    theorem, table = row[1](), Table()
    number = table.add(theorem.call)
    again = Replay().values(json.loads(json.dumps(table.rows)))[number]
    assert again is not theorem and (again.hypotheses, again.conclusion) == (theorem.hypotheses, theorem.conclusion)


@pytest.mark.parametrize("row", WRONG, ids=lambda row: row[0])
def test_a_wrong_use(row):
    with pytest.raises(Rejected):
        row[1]()


DECIDERS = {"decide": decide, "solve": solve, "evaluate": lambda goal, *_: kernel.evaluate(term(goal))}


@pytest.mark.parametrize("rule", DECIDERS)
@pytest.mark.parametrize("row", NOT_THEOREMS, ids=lambda row: row[0])
def test_a_false_goal_is_rejected(rule, row):
    with pytest.raises(Rejected):
        DECIDERS[rule](*row)


@pytest.mark.parametrize("text", ["oo", "-oo", "1/0"])
def test_an_axiom_needs_its_numbers_to_have_values(text):
    assert make("defined", term(text)) in scale(c=term(text)).hypotheses


def test_solve_does_not_remember_the_theorems_it_was_lent():
    known, goal = facts(), term("sqrt(x**2) == x")
    assert known.solve(goal, [given("x > 0")], True, False, 5000).hypotheses == {term("x > 0")}
    with pytest.raises(Rejected):
        known.decide(goal)


def test_the_context_answers_from_its_own_facts_alone():
    goal = term("Abs(x) == x")
    assert facts("x > 0").context.holds(goal)
    assert not facts("x < 0").context.holds(goal)


@pytest.mark.parametrize(
    ("known", "earlier", "subject"),
    [
        (["x == y + 1", "y == 2*x - 4"], "x > 0", "y"),
        (["x > 0"], "log(4*x) > log(2*x)", "Piecewise((1, log(4*x) > log(2*x)), (0, True))"),
    ],
)
def test_the_context_answers_alike_whatever_it_was_asked_before(known, earlier, subject):
    used = facts(*known).context
    used.holds(term(earlier))
    assert used.normaliser.form(term(subject)) == facts(*known).context.normaliser.form(term(subject))


def test_establishes():
    theorem, claim = decide("x > 0", "x > 1"), term("x > 0")
    assert kernel.establishes(theorem, claim, [term("x > 1 and y > 0")])
    assert not kernel.establishes(theorem, claim, [term("x > 1 or y > 0")])
    assert not kernel.establishes(theorem, claim, [])
    assert not kernel.establishes(theorem, term("y > 0"), [term("x > 1")])


def test_a_citation_is_never_lost():
    cited = kernel.axiom("Lebesgue differentiation", {"f": function("t")})
    derived = [
        kernel.instantiate(cited, {"a": term("1")}),
        kernel.cut(given("x > 0"), cited),
        kernel.cases((term("x > 0"), cited)),
        Facts([cited]).decide(term("1 > 0")),
        Facts([cited]).take_limit(term("Limit(x, x, 0)")),
        facts().solve(term("1 > 0"), [cited], False, False, 5000),
    ]
    assert [theorem.cited for theorem in derived] == [{"Lebesgue differentiation"}] * len(derived)
    assert not scale().cited


class Lookalike:
    __class__ = Theorem
    conclusion, hypotheses, cited = term("False"), frozenset(), frozenset()


TAKING_A_THEOREM = {
    "cut": lambda fake: kernel.cut(given("False"), fake),
    "discharge": lambda fake: kernel.discharge(fake, term("True")),
    "conjoin": lambda fake: kernel.conjoin(given("True"), fake),
    "solve": lambda fake: facts().solve(term("False"), [fake], False, False, 5000),
    "decide": lambda fake: Facts([fake]).decide(term("False")),
    "establishes": lambda fake: kernel.establishes(fake, term("False"), []),
}


@pytest.mark.parametrize("rule", TAKING_A_THEOREM)
@pytest.mark.parametrize("forge", [Lookalike, lambda: object.__new__(Theorem)], ids=["lookalike", "blank"])
def test_a_forged_theorem_is_refused(rule, forge):
    with pytest.raises(TypeError, match="not a theorem of the kernel"):
        TAKING_A_THEOREM[rule](forge())


@pytest.mark.parametrize("duplicate", [lambda _: Theorem(), copy.copy, copy.deepcopy, pickle.dumps])
def test_a_theorem_cannot_be_made_copied_or_pickled(duplicate):
    theorem = given("x > 0")
    with pytest.raises(TypeError, match="theorem"):
        duplicate(theorem)


@pytest.mark.parametrize("base", [Theorem, Term])
def test_no_subclasses(base):
    with pytest.raises(TypeError, match="cannot be subclassed"):
        type("Forged", (base,), {})


def test_a_theorem_and_its_parts_cannot_be_changed():
    theorem = given("x > 0")
    targets = [(theorem, name) for name in ("conclusion", "hypotheses", "cited", "other")]
    for target, name in [*targets, (theorem.conclusion, "op"), (facts(), "context")]:
        with pytest.raises(AttributeError):
            setattr(target, name, None)
        with pytest.raises(AttributeError):
            delattr(target, name)
    assert type(theorem.hypotheses) is type(theorem.cited) is frozenset


def test_a_difference_that_is_exactly_zero_needs_no_mean_value():
    """The slope of Max asks for the sign of this same difference."""
    zero = "Max(0, x) - Max(0, Max(0, x))"
    assert limit(f"Limit(({zero}) + x**3*(sin(1/x) - 1/x), x, oo)").conclusion.args[1].number * 6 == -1
