"""An expectation as a sum or an integral over the values of one draw."""

from fractions import Fraction
from itertools import pairwise

from ...functions import FUNCTIONS
from ...syntax.draws import UNIFORM, expectation, is_draw, law_of, new_variable
from ...syntax.members import Member
from ...syntax.substitution import replace
from ...syntax.terms import TRUE, Term, add, all_of, infinite, lift, make, subterms
from ..calculus import spelled_out
from .seeds import Inference, apart, for_all, require

# By the o-minimality of the Pfaffian closure of the real field, what is built from these changes sign finitely often.
_TAME = frozenset(
    {"variable", "add", "mul", "neg", "div", "pow", "Piecewise", "and", "or", "not", "<", "<=", ">", ">="}
)
_TAME_FUNCTIONS = frozenset({"exp", "log", "Abs", "Max", "Min", "erf", "atan"})


def support(drawn: Term) -> Inference:
    """A draw lies in its law's support, at every seed."""
    require(is_draw(drawn), "not a draw")
    member = law_of(drawn)
    return Inference(member.inside(drawn), [member.part("conditions"), make("defined", drawn)])


def _at_a_value(body: Term, seed: Term, drawn: Term) -> tuple[Member, Term, Term, list[Term]]:
    """The draw's law, a variable for its value, the body there, and what makes that independent of the draw."""
    require(is_draw(drawn) and drawn.args[0] is seed, "not a draw from this seed")
    require(all(seed.name not in arg.free for arg in drawn.args[1:]), "its parameters are random")
    member, x = law_of(drawn), new_variable("x", body, seed, drawn)
    rest = replace(body, drawn, x)
    return (
        member,
        x,
        rest,
        [member.part("conditions"), *(make("defined", arg) for arg in drawn.args[1:]), *apart(rest, drawn, seed)],
    )


def _total(member: Member, x: Term, mean: Term, is_guarded: bool) -> Term:
    """In a guarded sum, a value of probability 0 needs no term."""
    density = member.part("density", x)
    body = make("Piecewise", density * mean, make(">", density, 0), 0, TRUE) if is_guarded else density * mean
    return make(
        "Sum" if member.law.is_discrete else "Integral", body, member.part("lower"), member.part("upper"), name=x.name
    )


def is_tame(term: Term, x: Term, is_discrete: bool) -> bool:
    """Whether it plainly keeps one sign near each point and towards infinity. On the integers, (-1)**x does not."""
    if x.name not in term.free:
        return True
    if term.op in FUNCTIONS and term.op not in _TAME_FUNCTIONS:
        return (plain := spelled_out(term)) is not None and is_tame(plain, x, is_discrete)
    if term.op == "pow" and is_discrete and x.name in term.args[1].free:
        return False
    is_known = term.op in _TAME or term.op in _TAME_FUNCTIONS or term.op in ("==", "!=")
    return is_known and all(is_tame(arg, x, is_discrete) for arg in term.args)


def average_over(body: Term, seed: Term, drawn: Term, why: str, is_guarded: bool) -> Inference:
    """The theorems of Fubini and Tonelli. `why` is the reason that the total converges absolutely."""
    member, x, rest, premises = _at_a_value(body, seed, drawn)
    whole, total = make("Expectation", body, name=seed.name), _total(member, x, expectation(rest, seed), is_guarded)
    if why == "nonnegative":
        premises.append(for_all(seed, make("defined", body), make(">=", body, 0)))
    elif why == "integrable":
        premises.append(make("defined", whole))
    else:
        is_finite = member.law.is_discrete and not infinite(member.part("upper"))
        require(
            is_finite or seed.name not in rest.free and is_tame(rest, x, member.law.is_discrete), "it may oscillate"
        )
    return Inference(make("==", whole, total), [*premises, make("defined", total)])


def integrable_over(body: Term, seed: Term, drawn: Term) -> Inference:
    """An expectation that exists is a total that converges."""
    member, x, rest, premises = _at_a_value(body, seed, drawn)
    total = _total(member, x, expectation(rest, seed), member.law.is_discrete)
    return Inference(make("defined", total), [*premises, make("defined", make("Expectation", body, name=seed.name))])


def tabulate(body: Term, seed: Term, drawn: Term) -> Inference:
    """A uniform draw that is only compared with numbers chooses among finitely many cases."""
    member, x, rest, premises = _at_a_value(body, seed, drawn)
    tests = [t for t in subterms(rest, under_binders=True) if x in t.args]
    are_cuts = all(t.op == "<" and t.args[1].op == "number" and 0 < t.args[1].number < 1 for t in tests)
    require(member == UNIFORM and rest is not x and are_cuts, "not a table")
    cuts = sorted({Fraction(0), Fraction(1), *(t.args[1].number for t in tests)})
    cases = ((b - a, replace(body, drawn, lift((a + b) / 2))) for a, b in pairwise(cuts))
    whole, table = make("Expectation", body, name=seed.name), add(*(p * expectation(case, seed) for p, case in cases))
    either = (make("when", make("defined", side), make("==", whole, table)) for side in (table, whole))
    return Inference(all_of(*either), premises)
