"""Comparing expectations that have no closed form: seed by seed, or through what holds of all moments."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product

from ...kernel import theorem as kernel
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.conventions import indicator
from ...syntax.draws import is_general, regressed
from ...syntax.substitution import body_at, canonical, replace, substitute
from ...syntax.terms import ONE, TRUE, ZERO, Term, add, all_of, make, subterms
from ..algebra.inequalities import ORDERINGS, oriented
from ..algebra.shapes import linear_parts
from ..logic import binders_in, reduced
from ..scope import Scope, Stuck, first, for_all, negation, right_side
from .averages import Average
from .events import event_of
from .pointwise import at_a_seed, where_defined

_MOST_ATOMS = 12


def averages_in(*terms: Term) -> list[Term]:
    return list({canonical(b): b for term in terms for b in binders_in(term) if b.op == "Expectation"}.values())


def _sure_event(average: Average) -> tuple[Term, Theorem]:
    """All that the facts say holds almost surely, and the theorem that it does."""
    scope, sure = average.scope, []
    for fact in scope.given:
        is_sure = fact.op == "==" and fact.args[0].op == "Expectation" and fact.args[1] in (ZERO, ONE)
        if is_sure and (event := event_of(body_at(fact.args[0], average.seed))):
            sure.append(event if fact.args[1] is ONE else negation(event))
    every = Average(scope, average.over(indicator(all_of(*sure))))
    if not sure:
        return TRUE, kernel.chain(
            value := every.like(every.constant(1)), scope.facts.decide(make("==", right_side(value), 1))
        )
    goal = make("==", every.binder, 1)
    if len(sure) == 1:
        return sure[0], scope.prove(goal)
    parts = [every.over(indicator(event)) for event in sure]  # for Boole's inequality
    plain = Scope(scope.search).assuming(*(h for h in scope.given if not averages_in(h)))
    bounds = [make(">=", every.binder, add(*parts) - (len(sure) - 1)), make("<=", every.binder, 1)]
    return all_of(*sure), scope.glue(goal, *map(plain.prove, bounds), *(scope.prove(make("==", p, 1)) for p in parts))


def signed(average: Average, relation: str, has_value: Theorem, quickly: bool = False) -> Theorem:
    """That the expectation is > 0 or >= 0, because its body almost surely is."""
    event, is_sure = _sure_event(average)
    condition, claim = make("and", event, make("defined", average.body)), make(relation, average.body, 0)
    inside = where_defined(average.inside.assuming(event), average.body)
    pointwise = for_all(at_a_seed(inside, claim, quickly), average.seed, condition)
    rule = "positive" if relation == ">" else "nonnegative"
    return average.apply(rule, is_sure, pointwise, has_value, f=average.of(average.body), Q=average.of(event))


def _linear(gap: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The expectations that the gap adds up, each with its factor, and the rest."""
    if gap.op == "Expectation":
        return [(ONE, gap)], ZERO
    if gap.op in ("add", "neg"):
        groups, sign = list(map(_linear, gap.args)), -1 if gap.op == "neg" else 1
        return [(sign * c, b) for parts, _ in groups for c, b in parts], sign * add(*(rest for _, rest in groups))
    holding = [i for i, arg in enumerate(gap.args[: {"mul": None, "div": 1}.get(gap.op, 0)]) if _linear(arg)[0]]
    if not holding:
        return [], gap
    factor = gap.with_args(ONE if i == holding[-1] else arg for i, arg in enumerate(gap.args))
    parts, rest = _linear(gap.args[holding[-1]])
    return [(factor * c, b) for c, b in parts], factor * rest


def _scaled(gap: Term, mass: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The gap times the probability that its conditional expectations divide by."""
    parts, rest = _linear(gap)
    inner = [(c * mass, b) for c, b in parts if mass in subterms(c)]
    return [*inner, (add(rest, *(c * b for c, b in parts if mass not in subterms(c))), mass)], ZERO


def seed_by_seed(scope: Scope, goal: Term) -> Theorem:
    """A linear comparison of expectations follows from that of their bodies, or of the tangents to them."""
    if goal.op == "==":
        return scope.glue(goal, *(seed_by_seed(scope, make(way, *goal.args)) for way in ("<=", ">=")))
    larger, relation, smaller = oriented(goal)
    atoms = averages_in(goal)
    known = scope.knowing(*(scope.prove(make("defined", atom)) for atom in atoms))
    known = known.knowing(*(sign for atom in atoms for sign in _signs(known, atom)))
    divisors = {t.args[1] for t in subterms(goal) if t.op == "div" and t.args[1].op == "Expectation"}
    scale = next((d for d in divisors if len(divisors) == 1 and known.shows(d, ">", 0)), ONE)  # of a condition
    parts, rest = _linear(larger - smaller) if scale is ONE else _scaled(larger - smaller, scale)
    options = [(parts, rest)]
    if curved := averages_in(rest):  # Jensen's inequality
        x = scope.fresh("x", goal)
        with suppress(Rejected):
            slopes = [substitute(derivative(replace(rest, m, x), x.name), {x.name: m}) for m in curved]
            tangents = list(zip(slopes, curved, strict=True))
            options.append(([*parts, *tangents], rest - add(*(c * m for c, m in tangents))))
        if len(curved) == 1:
            signs = [make("Piecewise", 1, make(">=", curved[0], 0), -1, TRUE)] * ("Abs" in rest.ops)
            options[1:1] = [([*parts, (-c, curved[0])], rest + c * curved[0]) for c in signs]

    def by_bodies(parts: list[tuple[Term, Term]], rest: Term) -> Theorem | None:
        seed = known.fresh("w", goal)
        whole = Average(
            known, make("Expectation", add(*(c * body_at(b, seed) for c, b in parts), rest), name=seed.name)
        )
        values = [(c, known.facts.decide(make("==", b, b))) for c, b in parts]
        linear = whole.combined([*values, (rest, whole.constant(1))])
        sign = signed(whole, relation, known.knowing(linear).facts.decide(make("defined", whole.binder)))
        return known.glue(goal, linear, sign)

    return first(*(partial(by_bodies, *o) for o in options[::-1] if o[0]), otherwise=goal)


def by_markov(scope: Scope, goal: Term) -> Theorem | None:
    """A tail probability is at most a mean square: Chebyshev's, or Cantelli's about a shifted centre."""
    tails = [(b, event) for b in averages_in(goal) if (event := event_of(b.args[0])) and event.op in ORDERINGS]
    if len(tails) != 1:
        return None
    (tail, event), seed = tails[0], tails[0][0].name
    size, edge = sorted(event.args, key=lambda side: seed not in side.free)
    is_beyond, spread = (">" in event.op) == (size is event.args[0]), tail.with_args([size**2])
    scope = scope.knowing(scope.evaluate(spread))
    scope = scope.knowing(*_signs(scope, spread))

    def through(shift: Term) -> Theorem:
        square = tail.with_args([((size + shift) / (edge + shift)) ** 2])
        known = scope.knowing(scope.evaluate(square))
        bound = seed_by_seed(known, make("<=", tail, square) if is_beyond else make(">=", tail, 1 - square))
        _, equations = reduced(known, replace(goal, tail, ONE))
        return known.knowing(*equations).solve(goal, [bound, *known.theorems])

    return first(partial(through, ZERO), partial(through, spread / edge), otherwise=goal)


def _signs(scope: Scope, atom: Term) -> Iterator[Theorem]:
    average = Average(scope, atom)
    for relation in (">", ">="):
        with suppress(Rejected):
            yield signed(average, relation, scope.facts.decide(make("defined", atom)), quickly=True)
            return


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
        pair
        for pair in permutations([ONE, *bodies], 2)
        if set(pair) & set(rough) or _sure_event(average)[0] is not TRUE
    ]
    for gap in (*bodies, *(f - g for f, g in pairs), *(f + g for f, g in pairs if "Abs" in f.ops and g is not ONE)):
        with suppress(Rejected):
            part = Average(scope, average.over(gap))
            sign = signed(part, ">=", kernel.assume(make("defined", part.binder)), quickly=True)
            yield _in_atoms(scope, kernel.cut(sign, scope.prove(make("defined", part.binder))), atoms)
            if gap in bodies:
                yield from _signs(scope, part.binder)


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
    found = [b for b in found if not averages_in(b.args[0]) and scope.holds(make("defined", b))][:_MOST_ATOMS]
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
    if scope.search.patient:
        return at_a_seed(scope.knowing(*facts), goal)
    raise Stuck(goal)
