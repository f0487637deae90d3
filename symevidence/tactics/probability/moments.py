"""Inequalities between the moments of variables with any law, from those that hold of all moments."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations, product

from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.draws import is_general, regressed
from ...syntax.substitution import body_at, canonical, replace
from ...syntax.terms import ONE, TRUE, Term, conjuncts, make, subterms
from ..algebra.inequalities import ORDERINGS, oriented
from ..algebra.shapes import linear_parts
from ..logic import reduced
from ..scope import Scope
from ..search import Stuck
from .averages import Average
from .events import event_of
from .inequalities import averages_in, signed, signs, sure_event
from .pointwise import at_a_seed

_MOST_ATOMS = 12


def _in_atoms(scope: Scope, theorem: Theorem, atoms: set[Term] | None) -> Theorem:
    """The same fact with its expectations worked out, unless that brings in new ones."""
    simpler, equations = reduced(scope, theorem.conclusion)
    if atoms is not None and not set(map(canonical, averages_in(simpler))) <= atoms:
        raise Stuck(simpler)
    return Scope(scope.search).solve(simpler, [theorem, *equations], normalise=False)


def _roots(average: Average, bodies: list[Term]) -> list[Term]:
    """Terms whose squares are among the bodies."""
    found = [ONE]
    for form in map(average.inside.form, bodies):
        powers = tuple((base, n if event_of(base) else Fraction(n) / 2) for base, n in form.powers)
        if all(n.denominator == 1 for _, n in powers) and not form.exponent:
            root = as_term(Form(Fraction(1), tuple((base, int(n)) for base, n in powers)))
            found += [root, *([make("Abs", root)] * any("Abs" in body.ops for body in bodies))]
    return list(dict.fromkeys([*found, *(body for body in bodies if body.op == "Abs")]))


def _is_made_of(average: Average, term: Term, bodies: list[Term]) -> bool:
    """A quick look, before any proof. Only a polynomial can be told so."""
    if term.ops & {"Piecewise", "Regression", "Expectation", "Abs"}:
        return True
    shapes = linear_parts(average.inside, average.inside.form(term), average.seed)
    return shapes.keys() <= set(map(average.inside.form, (ONE, *bodies)))


def _cauchy_schwarz(average: Average, bodies: list[Term], atoms: set[Term]) -> Iterator[Theorem]:
    scope, roots = average.scope, _roots(average, bodies)
    centred = [root - average.over(root) for root in roots if root is not ONE]
    for f, g in (*combinations(roots, 2), *combinations(centred, 2)):
        if not all(_is_made_of(average, square, bodies) for square in (f**2, g**2)):
            continue
        with suppress(Rejected):
            law = scope.apply("cauchy-schwarz-for-expectations", f=average.of(f), g=average.of(g))
            yield _in_atoms(scope, law, atoms | {canonical(average.over(as_term(average.inside.form(f * g))))})


def _comparisons(average: Average, bodies: list[Term], atoms: set[Term]) -> Iterator[Theorem]:
    """Signs, and the order of two bodies."""
    scope = average.scope
    rough = [body for body in bodies if body.ops & {"Abs", "Piecewise", "Max", "Min"}]
    pairs = [
        pair for pair in permutations([ONE, *bodies], 2) if set(pair) & set(rough) or sure_event(average)[0] is not TRUE
    ]
    margins = [
        larger - smaller
        for larger, _, smaller in map(oriented, (c for c in conjuncts(sure_event(average)[0]) if c.op in ORDERINGS))
    ]
    for gap in (
        *(f * g for f, g in combinations(margins, 2)),
        *bodies,
        *(f - g for f, g in pairs),
        *(f + g for f, g in pairs if "Abs" in f.ops and g is not ONE),
    ):
        with suppress(Rejected):
            part = Average(scope, average.over(gap))
            sign = signed(part, ">=", kernel.assume(make("defined", part.binder)), quickly=True)
            yield _in_atoms(scope, kernel.cut(sign, scope.prove(make("defined", part.binder))), atoms)
            if gap in bodies:
                yield from signs(scope, part.binder)


def _projected(average: Average, written: Term, regressions: list[Term]) -> Iterator[Theorem]:
    """A square stays one when a conditional expectation takes the place of its subject."""
    for regression, binder in product(regressions, averages_in(written)):
        if (parts := regressed(regression, average.seed)) and "Regression" not in binder.ops:
            with suppress(Rejected):
                other = Average(
                    average.scope, average.over(replace(body_at(binder, average.seed), parts[0], regression))
                )
                sign = signed(other, ">=", average.scope.prove(make("defined", other.binder)), quickly=True)
                yield _in_atoms(average.scope, sign, None)


def from_moments(scope: Scope, goal: Term, written: Term) -> Theorem:
    """For a goal in expectations of monomials, and the goal that it was worked out from."""
    facts = [t for t in scope.theorems if t.conclusion.op != "forall"]
    stated = (t.conclusion for t in facts if not any(event_of(b.args[0]) for b in averages_in(t.conclusion)))
    found = averages_in(goal, *stated)
    found = [
        b for b in found if (b in averages_in(goal) or not averages_in(b.args[0])) and scope.holds(make("defined", b))
    ][:_MOST_ATOMS]
    if not found:
        raise Stuck(goal)
    average, known = Average(scope, found[0]), list(facts)
    bodies = [body_at(b, average.seed) for b in found]
    regressions = [t for body in bodies for t in subterms(body) if t.op == "Regression"]
    bodies += [r**2 for r in dict.fromkeys(regressions)]
    variables = [t for body in bodies for t in subterms(body) if is_general(t)]
    atoms = {canonical(average.over(body)) for body in (*bodies, *variables)}
    kinds = (
        _projected(average, written, regressions),
        *(f(average, bodies, atoms) for f in (_cauchy_schwarz, _comparisons)),
    )
    for lemmas in filter(None, map(list, kinds)):
        for chosen in dict.fromkeys([(*known, *lemmas), (*facts, *lemmas)]):
            with suppress(Rejected):
                return scope.solve(goal, chosen, 500)
        facts += lemmas
    if scope.search.allows_slow_work():
        return at_a_seed(scope.knowing(*facts), goal)
    raise Stuck(goal)
