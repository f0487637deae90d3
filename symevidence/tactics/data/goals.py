"""The search for a proof about data: expand the sums, gather inequalities between them, and treat them as numbers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from ...kernel import theorem as kernel
from ...kernel.calculus import derivative_at
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES, DISCRETE
from ...syntax.substitution import body_at, canonical, replace, substitute
from ...syntax.terms import ONE, RELATIONS, ZERO, Term, add, lift, make, subterms, variable
from ..algebra.inequalities import ORDERINGS, oriented
from ..algebra.shapes import polynomial_of
from ..calculus.totals import Total
from ..induction import may_step
from ..logic import binders_in, restored, with_instances
from ..refuting.tables import tables
from ..scope import Scope, first, of
from ..search import Stuck
from . import inequalities
from .abstraction import as_numbers
from .columns import Columns
from .study import Study, definitions, totals_in

_DEEPEST = 4


def is_about_data(scope: Scope, goal: Term) -> bool:
    if goal.op not in (*RELATIONS, "defined", "or", "not") or goal.ops & AVERAGES or scope.depth > _DEEPEST:
        return False
    stated = (h for h in scope.given if h.free & goal.free and h.ops.isdisjoint(AVERAGES))
    is_under_a_derivative = goal.ops >= {"Derivative", "call"} and not goal.ops.isdisjoint(DISCRETE)
    return is_under_a_derivative or any(next(totals_in(statement), None) for statement in (goal, *stated))


def holds_on_short_data(scope: Scope, goal: Term) -> bool:
    """False if the goal fails on a sampled table, so that no search is worth starting."""
    for table in islice(tables(goal, list(scope.given)), 3):
        short, claim = Scope(scope.search).assuming(*table.given), table.claim
        for slope in (t for t in binders_in(claim) if t.op == "Derivative"):
            with suppress(Rejected):
                claim = replace(claim, slope, derivative_at(slope))
        if not short.plausible(claim):
            return False
    return True


def by_length(scope: Scope, goal: Term) -> Theorem:
    """Induction on how many of the terms are taken, so that the hypotheses about all of them stay in force."""
    return restored(goal, definitions(scope)[::-1], partial(_by_length, scope))


def _by_length(scope: Scope, goal: Term) -> Theorem:
    ends = {name for total in totals_in(goal) for name in total.args[2].free}
    if scope.depth > 1 or len(ends) != 1 or goal.op not in RELATIONS:
        raise Stuck(goal)
    n = variable(min(ends))
    start = next((a for a in range(5, -1, -1) if scope.shows(n, ">=", a)), None)
    k = scope.fresh("k", goal)
    so_far = make("when", make("<=", k, n), substitute(goal, {n.name: k}))
    if start is None or not may_step(scope, goal, n):
        raise Stuck(goal)
    if not holds_on_short_data(scope, substitute(goal, {n.name: lift(start)})):
        raise Stuck(goal)
    return scope.settle(kernel.undischarge(scope.deeper(2).apply("induction", Q=of(k, so_far), a=start, n=n)))


def by_data(scope: Scope, goal: Term) -> Theorem:
    for choice in (t for t in subterms(goal) if t.op == "Piecewise"):
        any(map(scope.decided, choice.args[1::2]))
    study = Study(scope, goal)
    groups = study.columns()
    gathered: list[Theorem] = []

    def quickly(*lemmas: Theorem) -> Theorem:
        with scope.search.patiently(False):
            return study.prove(*lemmas)

    def using(family: Callable[[Columns], Iterable[Theorem]]) -> Theorem | None:
        start = len(gathered)
        for lemma in (lemma for columns in groups for lemma in family(columns)):
            gathered.append(lemma)
            with suppress(Stuck):
                return quickly(*gathered[start:])
        return None

    def at_indices(columns: Columns) -> list[Theorem]:
        elements = (t for statement in (goal, *scope.given) for t in subterms(statement) if t.op == "call")
        indices = dict.fromkeys(index for element in elements for index in element.args)
        return [lemma for index in indices for lemma in inequalities.single_terms(columns, index, study.scope)]

    def with_everything() -> Theorem:
        with scope.search.patiently():
            return study.prove(*gathered)

    families = (
        at_indices,
        inequalities.cauchy_schwarz,
        inequalities.by_bounds,
        inequalities.jensen,
        inequalities.centred_cauchy_schwarz,
    )
    return first(
        quickly,
        partial(using, partial(_term_by_term, study)),
        partial(_factor_by_factor, study),
        *(partial(using, family) for family in families),
        with_everything,
        otherwise=goal,
    )


def _term_by_term(study: Study, columns: Columns) -> Iterator[Theorem]:
    """If the goal is linear in these sums, it may hold at each index, with its constant shared among them."""
    goal = study.goal
    if goal.op not in (*ORDERINGS, "=="):
        return
    larger, relation, smaller = oriented(goal) if goal.op in ORDERINGS else (goal.args[0], ">=", goal.args[1])
    plain = Scope(study.scope.search).assuming(*(h for h in study.scope.given if not binders_in(h)))
    gaps = (_at_each_index(scope, columns, larger - smaller) for scope in (plain, study.scope))
    for gap in dict.fromkeys(filter(None, gaps)):
        inside = with_instances(columns.inside, gap)
        for knows_more in (False, True):
            with suppress(Rejected), study.scope.search.patiently():
                known = inside.knowing(*inequalities.single_terms(columns, columns.x, inside)) if knows_more else inside
                claims = [make(relation, side, 0) for side in ((gap, -gap) if goal.op == "==" else (gap,))]
                yield from [columns.summed(as_numbers(known, claim, study.expansions)) for claim in claims]
                return


def _at_each_index(scope: Scope, columns: Columns, gap: Term) -> Term | None:
    """A term whose sum is the gap, in which this scope's normal form sees the sums only linearly."""
    rest, terms = scope.normal(gap), list[Term]()
    for total in [t for t in binders_in(rest) if canonical(t) in map(canonical, columns.sums)]:
        s = scope.fresh("s", rest, columns.x)
        line = polynomial_of(scope, scope.form(replace(rest, total, s)), s, 1)
        if line and not binders_in(line[1]):
            rest, terms = line[0], [*terms, line[1] * body_at(total, columns.x)]
    if not terms or any(canonical(t) in map(canonical, columns.sums) for t in binders_in(rest)):
        return None
    return add(*terms, ZERO if rest is ZERO else rest / (columns.hi - columns.lo + 1))


def _factor_by_factor(study: Study) -> Theorem | None:
    """Products over one range are in the order of their nonnegative factors. So is a product against 1."""
    products = [t for t in study.totals.values() if t.op == "Product"]
    lemmas: list[Theorem] = []

    def ordered(smaller: Term, larger: Term) -> None:
        total = Total(study.scope, smaller)
        above = body_at(larger, total.x)
        inside = with_instances(total.within, above)
        if inside.shows(0, "<=", total.written) and inside.shows(total.written, "<=", above):
            lemmas.append(total.apply("product-order", g=of(total.x, above)))
            lemmas.extend(map(study.scope.evaluate, lemmas[-1].conclusion.args))

    for product in products:
        ones = product.with_args((ONE, *product.args[1:]))
        for other in (t for t in (*products, ones) if t is not product and t.args[1:] == product.args[1:]):
            with suppress(Rejected):
                ordered(product, other)
                if other is ones:
                    ordered(other, product)
    return study.prove(*lemmas) if lemmas else None
