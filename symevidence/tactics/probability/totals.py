"""An expectation as the sum or the integral over one of its draws."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb

from ...kernel import theorem as kernel
from ...kernel.chance.fubini import is_tame
from ...kernel.chance.seeds import apart
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.draws import UNIFORM, draws_in, law_of
from ...syntax.substitution import body_at, replace
from ...syntax.terms import ONE, TRUE, Term, infinite, make, variable
from ..calculus.comparison import exists
from ..calculus.totals import Total
from ..logic import binders_in, in_case, reduced, restored
from ..points import Point, ball_at
from ..scope import Attempt, Scope, first, negation, of, right_side
from ..search import Stuck
from .averages import Average, settled, with_conditions


def roots_of(average: Average) -> list[Term]:
    """The draws whose parameters are fixed, and that no sum runs over. Parents and finite laws come first."""
    standing = [d for d in average.draws if d.free <= average.body.free and not any(map(average.is_random, d.args[1:]))]
    alone = [d for d in standing if are_apart(average, replace(average.body, d, ONE), d)]
    parents = {parent for d in average.draws for arg in d.args[1:] for parent in draws_in(arg, average.seed)}
    return sorted(alone, key=lambda d: (d not in parents, not _is_finite(d), not law_of(d).law.is_discrete))


def are_apart(average: Average, one: Term, other: Term) -> bool:
    scope = average.scope
    with suppress(Rejected):
        return all(
            scope.holds(h) or h.op == "forall" and _at_every_index(scope, h) for h in apart(one, other, average.seed)
        )
    return False


def _at_every_index(scope: Scope, claim: Term) -> bool:
    if claim.op == "forall":
        return _at_every_index(scope, body_at(claim, scope.fresh(claim.name, claim)))
    return _at_every_index(scope.assuming(claim.args[0]), claim.args[1]) if claim.op == "when" else scope.holds(claim)


def in_normal_form(scope: Scope, equation: Theorem) -> Theorem:
    """The same value, in its normal form if that is shorter."""
    with suppress(Rejected):
        if (plain := scope.normal(value := right_side(equation))).size < value.size:
            return kernel.chain(equation, scope.knowing(equation).facts.decide(make("==", value, plain)))
    return equation


def _is_finite(drawn: Term) -> bool:
    return law_of(drawn).law.is_discrete and not infinite(law_of(drawn).part("upper"))


def is_plain(average: Average, drawn: Term) -> bool:
    """Whether the total over this draw converges absolutely if it converges at all."""
    rest = replace(average.body, drawn, x := average.scope.fresh("x", average.body))
    return _is_finite(drawn) or not average.is_random(rest) and is_tame(rest, x, law_of(drawn).law.is_discrete)


def _absolutely(average: Average, drawn: Term) -> tuple[str, list[Theorem]]:
    if is_plain(average, drawn):
        return "plain", []
    with suppress(Rejected):
        return "nonnegative", [average.wherever_defined(average.body, make(">=", average.body, 0), quickly=True)]
    return "integrable", [average.scope.prove(make("defined", average.binder))]


def over_a_draw(average: Average, drawn: Term) -> Theorem:
    scope, (why, lemmas) = with_conditions(average.scope, drawn), _absolutely(average, drawn)

    def through(is_guarded: bool) -> Theorem:
        law = kernel.of_chance("average_over", average.body, average.seed, drawn, why, is_guarded)
        value = value_of_total(scope.deeper(-scope.depth), total := right_side(law))
        has_value = scope.knowing(value).facts.decide(make("defined", total))
        return kernel.chain(scope.settle(law, has_value, *lemmas), value)

    may_vanish = law_of(drawn).law.is_discrete and (
        not average.binder.free or law_of(drawn).part("upper").op == "number"
    )
    attempts = (partial(through, is_guarded) for is_guarded in (False, True)[: 1 + may_vanish])
    return first(*attempts, otherwise=make("defined", average.binder))


def _by_cases(scope: Scope, term: Term, x: Term) -> Theorem:
    """The term's value, as a Piecewise where that depends on x."""
    try:
        value, equations = reduced(scope, term)
        return restored(make("==", term, value), equations, scope.knowing(*equations).facts.decide)
    except Undecided as question:
        if x.name not in (case := question.statement).free or scope.depth > 6:
            raise
    scopes = [(c, in_case(scope, c).deeper()) for c in (case, negation(case))]
    yes, no = values = [_by_cases(inside, term, x) for _, inside in scopes]
    goal = make("==", term, make("Piecewise", right_side(yes), case, right_side(no), TRUE))
    proofs = ((c, inside.knowing(v).facts.decide(goal)) for (c, inside), v in zip(scopes, values, strict=True))
    return scope.settle(kernel.cases(*proofs))


def without_averages(scope: Scope, total: Total) -> tuple[Term, Theorem]:
    """The body with its inner expectations worked out, and the proof of that throughout the range."""
    equal = _by_cases(total.within, total.written, total.x)
    return right_side(equal), kernel.generalise(kernel.discharge(equal, total.range), total.x.name)


def seems_to_diverge(total: Term, point: Point) -> bool:
    """Whether the body seems to fall no faster than 1/x."""
    x = variable(total.name)
    for way in filter(None, map(infinite, total.args[1:])):
        near, far = (ball_at(x * total.args[0], point | {x.name: Fraction(way * 10**n)}) for n in (20, 40))
        if near is not None and far is not None and abs(arb(far)) > (abs(arb(near)) * 0.999).max(arb(1e-12)):
            return True
    return False


def _refuse_heavy_tail(total: Total, body: Term) -> None:
    """No search for a value is worth starting."""
    if (points := total.scope.sample(total.binder)[:6]) and all(seems_to_diverge(total.over(body), p) for p in points):
        raise Stuck(make("defined", total.binder))


def value_of_total(scope: Scope, binder: Term) -> Theorem:
    """One with no closed form stays as it is, if it converges."""
    total = Total(scope, binder)
    if not binders_in(total.written):
        _refuse_heavy_tail(total, total.written)
        try:
            return scope.evaluate(binder)
        except Stuck as complaint:
            if binder.free or not scope.search.wants_bounds and not scope.search.allows_slow_work():
                raise
            with suppress(Rejected):
                return scope.knowing(exists(scope, binder)).facts.decide(make("==", binder, binder))
            raise complaint from None
    try:
        _refuse_heavy_tail(total, reduced(total.within, total.written)[0])
    except Undecided:
        pass
    except Stuck as complaint:
        if (binder.free or complaint.goal is make("defined", binder)) and (
            complaint.goal.op == "defined" or total.x.name not in complaint.goal.free
        ):
            raise
    is_short = binder.op == "Sum" and all(end.is_integer_literal for end in binder.args[1:])

    def inside_out() -> Theorem:
        body, equal = without_averages(scope, total)
        value = value_of_total(scope, total.over(body))
        return total.apply(f"{total.kind}-congruence", equal, value, g=of(total.x, body))

    attempts: list[Attempt] = [partial(scope.evaluate, binder), inside_out]
    return first(*attempts[:: 1 if is_short or binder.op == "Integral" else -1], otherwise=make("defined", binder))


def tables_of(average: Average) -> Iterator[Theorem]:
    """For a draw that only chooses among cases: that the expectation is their mean, if either has a value."""
    for drawn in (d for d in roots_of(average) if law_of(d) == UNIFORM):
        with suppress(Rejected):
            yield average.scope.settle(kernel.of_chance("tabulate", average.body, average.seed, drawn))


def by_table(average: Average) -> Theorem | None:
    if (table := next(tables_of(average), None)) is None:
        return None
    equation = kernel.undischarge(kernel.conjunct(table, table.conclusion.args[0]))
    return worked_out(average.scope, equation)


def worked_out(scope: Scope, equation: Theorem, *lemmas: Theorem) -> Theorem:
    """Evaluate the right side of a law, and then prove the law's premises."""
    value, equations = reduced(scope, right := right_side(equation))
    known = scope.knowing(*equations)
    has_value = restored(make("defined", right), equations, known.facts.decide)
    equal = restored(make("==", right, known.normal(value)), equations, known.facts.decide)
    return kernel.chain(settled(known, equation, has_value, *lemmas), equal)
