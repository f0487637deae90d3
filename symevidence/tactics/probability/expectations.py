"""Evaluating an expectation: by linearity, by independence, and draw by draw."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel import theorem as kernel
from ...kernel.algebra import UNITY, Form, as_term
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.draws import draws_in, law_of
from ...syntax.substitution import canonical
from ...syntax.terms import Term, infinite, make, mul
from ..algebra.shapes import linear_parts
from ..logic import binders_in
from ..scope import Attempt, Scope, first
from ..search import Stuck
from . import samples
from .averages import Average, holds_general
from .events import event_of, with_indicators
from .restating import restated
from .standard import by_standard_moment
from .totals import are_apart, by_table, in_normal_form, is_plain, over_a_draw, roots_of, worked_out
from .towers import by_tower

_DEEPEST, _MOST_TERMS = 12, 150
_POLYNOMIAL = frozenset({"number", "variable", "add", "mul", "neg", "div", "pow", "call", "pi"})


def expect(scope: Scope, binder: Term) -> Theorem:
    """The value holds expectations only of monomials in variables with any law."""
    found, own = scope.search.averages.setdefault(canonical(binder), []), set(scope.given)
    if known := next((theorem for theorem in found if theorem.hypotheses <= own), None):
        return known
    if scope.depth > _DEEPEST:
        raise Stuck(make("defined", binder))
    try:
        if binder.op == "Regression":
            return _at_an_atom(scope, binder)
        found.append(theorem := in_normal_form(scope, _value(Average(scope, binder))))
    except (Stuck, Undecided) as complaint:
        condition = complaint.goal if isinstance(complaint, Stuck) else complaint.statement
        is_plain_condition = not binders_in(condition) and condition.op not in ("forall", "defined")
        if condition.free <= binder.free and (is_plain_condition or isinstance(complaint, Undecided)):
            raise
        raise Stuck(make("defined", binder)) from None
    return theorem


def _at_an_atom(scope: Scope, regression: Term) -> Theorem:
    if holds_general(regression) or regression.free:
        raise Stuck(make("defined", regression))
    return worked_out(scope, kernel.of_chance("at_an_atom", regression))


def _value(average: Average) -> Theorem:
    is_general = holds_general(average.body)
    if not is_general and not average.binder.free and (table := by_table(average)):
        return table
    if simpler := _with_inner_values(average):
        return simpler
    if not average.is_random(average.body):
        return average.constant(average.body)
    if is_general:
        return first(partial(_by_monomials, average), otherwise=make("defined", average.binder))

    def by_monomials() -> Theorem | None:
        try:
            return _by_monomials(average)
        except Undecided as question:
            if not average.is_random(question.statement):
                raise
        return None

    attempts: list[Attempt] = [by_monomials]
    if len(average.draws) == 1 and (roots := roots_of(average)) and is_plain(average, roots[0]):
        attempts.insert(_is_polynomial(average, average.body), partial(_of_one_draw, average, roots[0]))
    else:
        attempts.append(partial(_draw_by_draw, average))
    return first(*attempts, otherwise=make("defined", average.binder))


def _of_one_draw(average: Average, drawn: Term) -> Theorem:
    """A failure is remembered, since the body and its normal form are often the same."""
    if isinstance(failure := average.scope.evaluated.get(key := make("defined", average.binder)), Rejected):
        raise failure
    try:
        return by_standard_moment(average, drawn) or over_a_draw(average, drawn)
    except Rejected as complaint:
        average.scope.evaluated[key] = complaint
        raise


def _is_polynomial(average: Average, term: Term) -> bool:
    if not average.is_random(term) or term.op == "call":
        return True
    is_whole = term.op != "pow" or term.args[1].is_integer_literal and term.args[1].number > 0
    is_plain_divisor = term.op != "div" or not average.is_random(term.args[1])
    return (
        term.op in _POLYNOMIAL and is_whole and is_plain_divisor and all(_is_polynomial(average, a) for a in term.args)
    )


def _with_inner_values(average: Average) -> Theorem | None:
    body, equations = average.worked_out()
    if not equations:
        return None
    scope = average.scope.knowing(*(e for e in equations if not average.is_random(e.conclusion)))
    return average.like_by_rewriting(scope.deeper().evaluate(average.over(body)), equations)


def _once(form: Form) -> Form:
    """An indicator is its own square."""
    return form._replace(powers=tuple((base, 1 if event_of(base) and n > 0 else n) for base, n in form.powers))


def _by_monomials(average: Average) -> Theorem | None:
    inside, scope = average.inside, average.scope
    parts = linear_parts(inside, inside.form(with_indicators(average, average.body)), average.seed)
    if len(parts) > _MOST_TERMS:
        return None
    if len(parts) == 1 and canonical(as_term(_once(shape := next(iter(parts))))) is canonical(average.body):
        return _of_a_monomial(average, shape)

    def value(shape: Form) -> Theorem:
        return average.constant(1) if shape == UNITY else scope.deeper().evaluate(average.over(as_term(_once(shape))))

    return average.combined([(as_term(c), value(shape)) for shape, c in parts.items()])


def _of_a_monomial(average: Average, form: Form) -> Theorem | None:
    methods: list[Callable[[], Theorem | None]] = [partial(_by_independence, average, form)]
    if holds_general(average.body):
        methods = [
            partial(_without_an_event, average, form),
            partial(by_tower, average, form),
            *methods,
            partial(_as_it_is, average),
        ]
    elif samples.totals_in(average, average.body):
        is_hierarchical = any(d.args[2:] and any(map(average.is_random, d.args[2:])) for d in average.draws)
        methods += [
            partial(_draw_by_draw, average) if is_hierarchical else lambda: None,
            partial(samples.by_linearity, average),
            partial(samples.by_cumulants, average, form),
            partial(samples.as_one_product, average, form),
            partial(restated, average),
        ]
    elif average.draws[1:]:
        methods += [partial(_by_the_gap, average), partial(restated, average)]
    elif roots := roots_of(average):
        methods.append(partial(_of_one_draw, average, roots[0]))
    return first(*methods, otherwise=make("defined", average.binder))


def _draw_by_draw(average: Average) -> Theorem | None:
    attempts = [partial(over_a_draw, average, drawn) for drawn in roots_of(average)[:3]]
    return first(*attempts, otherwise=make("defined", average.binder)) if attempts else None


def _independent_parts(average: Average, factors: list[Term]) -> Iterator[tuple[Term, Term]]:
    """The factors that are linked to the first by their draws, and the others."""
    linked, rest = factors[:1], factors[1:]
    for factor in linked:
        near = [other for other in rest if not are_apart(average, factor, other)]
        linked += near
        rest = [other for other in rest if other not in near]
    if rest:
        yield mul(*linked), mul(*rest)


def _by_independence(average: Average, form: Form) -> Theorem | None:
    if len(draws_in(average.body, average.seed)) < 2:
        return None
    for parts in _independent_parts(average, samples.factors_of(average, form)):
        return average.like(worked_out(average.scope.deeper(), kernel.of_chance("product", *parts, average.seed)))
    return None


def _without_an_event(average: Average, form: Form) -> Theorem | None:
    """Where the other factors vanish off an event, its indicator does nothing."""
    for base, _ in form.powers:
        rest = as_term(form._replace(powers=tuple(pair for pair in form.powers if pair[0] is not base)))
        if event_of(base) and average.inside.shows(average.body, "==", rest):
            return average.like(average.scope.deeper().evaluate(average.over(rest)))
    return None


def _by_the_gap(average: Average) -> Theorem | None:
    """The larger of two is their mean plus half their distance, and the gap may have a known law."""
    if average.body.op not in ("Max", "Min") or len(average.body.args) != 2:
        return None
    if not all(law_of(d).law.additive and infinite(law_of(d).part("lower")) for d in average.draws):
        return None
    (a, b), way = average.body.args, 1 if average.body.op == "Max" else -1
    return average.like(average.scope.deeper().evaluate(average.over((a + b + way * make("Abs", a - b)) / 2)))


def _as_it_is(average: Average) -> Theorem:
    has_value = average.scope.prove(make("defined", average.binder))
    return average.scope.knowing(has_value).facts.decide(make("==", average.binder, average.binder))
