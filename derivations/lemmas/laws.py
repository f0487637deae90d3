"""The mass, the distribution function and the moments of each named law.

Each result is written by program from the law's record, and its derivation finds the closed form. The ids are
`law.NAME.mass`, `.cdf`, `.tail`, `.mean` and `.second-moment`, with the name in lower case.
"""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import product

from symevidence import Derivation, Step, lemma, result
from symevidence.derivation.result import Result
from symevidence.derivation.workbench import Workbench
from symevidence.kernel.errors import Undecided
from symevidence.laws import LAWS
from symevidence.syntax.formulas import at_arguments, instance, parsed
from symevidence.syntax.members import Member
from symevidence.syntax.substitution import replace, substitute
from symevidence.syntax.terms import ONE, ZERO, Term, conjuncts, infinite, make, subterms, variable
from symevidence.tactics.scope import negation, right_side

X, T = variable("x"), variable("t")
# A small probability keeps its digits only if it is not written as a difference.
COMPLEMENTS = {
    "erf": [("2*other - 1", "Phi(sqrt(2)*x)"), ("1 - 2*other", "Phi(-sqrt(2)*x)")],
    "uppergamma": [
        ("gamma(a) - other", "lowergamma(a, x)"),
        ("(other - x**a*exp(-x))/a", "uppergamma(a + 1, x)"),
        ("gamma(a) - (other + x**a*exp(-x))/a", "lowergamma(a + 1, x)"),
    ],
    "betainc_regularized": [("1 - other", "betainc_regularized(a, b, x2, 1)")],
}


@lemma(
    "lemma.negative-binomial-head",
    "Sum(gamma(a + x)*z**x/factorial(x), (x, 0, k)) == gamma(a)*betainc_regularized(a, k + 1, 0, 1 - z)/(1 - z)**a",
    given=["a > 0", "integer(k)", "k >= 0", "0 < z < 1"],
)
def negative_binomial_head(d: Derivation) -> None:
    """A negative binomial distribution function is an incomplete beta function."""
    d.let("term(x)", "gamma(a + x)*z**x/factorial(x)")
    d.let("head(x)", "gamma(a)*betainc_regularized(a, x + 1, 0, 1 - z)/(1 - z)**a")
    d.apply("telescope", f="x -> term(x)", F="x -> head(x - 1)", a=1, b="k")
    d.apply("sum-split", f="x -> term(x)", lo=0, c=0, d=1, hi="k")


def total(member: Member, order: int = 0, lower: Term | None = None, upper: Term | None = None) -> Term:
    body = X**order * member.part("density", X) if order else member.part("density", X)
    ends = lower or member.part("lower"), upper or member.part("upper")
    return make("Sum" if member.law.is_discrete else "Integral", body, *ends, name=X.name)


def without_cancellation(d: Workbench, value: Term, like: Term) -> Term:
    """The spelling with the fewest terms, where each special function may give way to its complement."""
    value = d.scope.normal(value)
    calls = [part for part in subterms(value) if part.op in COMPLEMENTS]
    spellings: list[tuple[Term, dict[str, Term]]] = [(value, {})]
    for choices in product(*(COMPLEMENTS[call.op] for call in calls)):
        term, others = value, dict[str, Term]()
        for call, (formula, complement) in zip(calls, choices, strict=True):
            others[name := f"other{len(others)}"] = instance(complement, call)
            term = replace(term, call, at_arguments(parsed(formula), call, other=variable(name)))
        spellings.append((term, others))
    term, others = min(spellings, key=lambda spelling: len(d.scope.algebra.pieces(d.scope.form(spelling[0]))))
    tidied = {name: other.with_args(d.tidy_like(arg, like) for arg in other.args) for name, other in others.items()}
    return substitute(d.tidy_like(term, like), tidied)


def worked_out(d: Workbench, whole: Term) -> Step:
    d.ledger.restart_clock()
    return d.calc(whole).eq(without_cancellation(d, right_side(d.scope.evaluate(whole)), whole.args[0]))


def cases_of(d: Workbench, whole: Term, *conditions: Term) -> Iterator[Step]:
    """The total in each case that the search asks for."""
    try:
        with d.case(*conditions) if conditions else nullcontext() as case:
            step = worked_out(d, whole)
    except Undecided as question:
        for condition in (question.statement, negation(question.statement)):
            yield from cases_of(d, whole, *conditions, condition)
    else:
        yield case or step


def probability(d: Workbench, member: Member, whole: Term) -> Step:
    d.given(*conjuncts(member.inside(T)))
    if member.law.is_discrete:  # leave out the last point, and the members that have only one
        conditions = conjuncts(member.part("conditions"))
        counts = {condition.args[0] for condition in conditions if condition.op == "integer"}
        edges = [c for c in conditions if c.op in ("<=", ">=") and counts.isdisjoint(c.args)]
        edges += [] if infinite(upper := member.part("upper")) else [make("<=", T, upper)]
        d.given(*(make(edge.op[0], *edge.args) for edge in edges))
        if (member.part("lower"), upper) == (ZERO, ONE):
            d.have(make("==", T, 0))
    cases = list(cases_of(d, whole))
    step = d.by_cases(*cases, why="in each case") if cases[1:] else cases[0]
    return d.conclude(step, formula=step)


def mass(d: Workbench, member: Member) -> Step:
    return d.have(make("==", total(member), 1))


def cdf(d: Workbench, member: Member) -> Step:
    return probability(d, member, total(member, upper=T))


def tail(d: Workbench, member: Member) -> Step:
    return probability(d, member, total(member, lower=T + 1 if member.law.is_discrete else T))


def moment(d: Workbench, member: Member, order: int) -> Step:
    """A density that falls like a power of x has only the moments below some order."""
    if not member.law.is_discrete and infinite(upper := member.part("upper")):
        slope = make("Limit", -make("log", member.part("density", X)) / make("log", X), upper, name=X.name)
        if not infinite(decay := d.calc(slope).evaluate("how fast the density falls").shown.args[1]):
            if not decay.free and decay.number <= order + 1:
                return d.have(make("not", make("defined", total(member, order))), "the tail is too heavy")
            d.given(make(">", d.tidy(decay - 1), order))
    chain = d.calc(total(member, order)).evaluate()
    return d.conclude(chain, formula=chain)


Proof = Callable[[Workbench, Member], Step]
KINDS: dict[str, tuple[str, Proof]] = {
    "mass": ("The mass", mass),
    "cdf": ("The distribution function", cdf),
    "tail": ("The upper tail", tail),
    "mean": ("The mean", lambda d, member: moment(d, member, 1)),
    "second-moment": ("The second moment", lambda d, member: moment(d, member, 2)),
}
OPEN = {("BetaBinomial", "cdf"), ("BetaBinomial", "tail")}  # they have no closed form


def declared(family: str, kind: str) -> Result:
    title, proof = KINDS[kind]

    @result(f"law.{family.lower()}.{kind}", title=f"{title} of the {family} law")
    def script(d: Workbench) -> Step:
        member = Member(family, {keyword: variable(keyword) for keyword in LAWS[family].keywords})
        d.given(*conjuncts(member.part("conditions")))
        return proof(d, member)

    return script


globals().update(
    {f"{family}.{kind}": declared(family, kind) for family, kind in product(LAWS, KINDS) if (family, kind) not in OPEN}
)
