"""An expectation restated with a single draw in place of a sum whose law is known."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel import theorem as kernel
from ...kernel.algebra import NOUGHT, UNITY, as_term
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...laws import LAWS
from ...syntax.draws import Weight, draw, draws_in, is_draw, law_of
from ...syntax.members import Member, member_of
from ...syntax.parser import parse
from ...syntax.substitution import Lambda, body_at, replace, substitute
from ...syntax.terms import ONE, RELATIONS, ZERO, Term, add, lift, make, subterms
from ..algebra.shapes import linear_parts
from ..calculus.totals import Total
from ..logic import reduced
from ..scope import first_of, of, right_side
from .averages import Average
from .events import event_of
from .pointwise import at_a_seed
from .samples import totals_in
from .totals import are_apart


class Restatement(NamedTuple):
    body: Term
    undo: Callable[[Theorem], Theorem]  # from the value of its expectation, that of the original


def _summed(member: Member) -> Member:
    if not member.law.summed:
        return member
    return member_of(parse(member.law.summed, laws=LAWS))[0].given(member.parameters)


def _by_its_moments(average: Average, term: Term, member: Member) -> Member | None:
    """A guess: an indicator counts a success, and what is positive may have a gamma law."""
    inside = average.inside
    if not event_of(term) and member.law.is_discrete:
        return None
    with suppress(Rejected):
        at_a_seed(inside, make(">=", term, 0))
        mean = right_side(inside.evaluate(average.over(term)))
        if event_of(term):
            return Member("Binomial", {"n": ONE, "p": mean})
        rate = inside.normal(mean / (right_side(inside.evaluate(average.over(term**2))) - mean**2))
        return Member("Gamma", {"shape": inside.normal(mean * rate), "rate": rate})
    return None


def _law_of_term(average: Average, shape: Term, c: Term) -> Member | None:
    """Of a multiple of a draw, or of a sum of such over a sample."""
    inside = average.inside
    if shape.op == "Sum":
        i = inside.fresh("i", shape)
        if (
            member := law_of_sum(Average(average.scope, average.over(c * body_at(shape, i))), c * body_at(shape, i))
        ) is None:
            return None
        totals = {k: make("Sum", member.parameters[k], *shape.args[1:], name=i.name) for k in member.law.additive}
        return member._replace(
            parameters={**member.parameters, **{k: reduced(inside, t)[0] for k, t in totals.items()}}
        )
    if len(draws := draws_in(shape, average.seed)) != 1:
        return None
    member = _summed(law_of(draws[0]))
    if shape is not draws[0] or c is not ONE and member.family != "Normal":
        return _by_its_moments(average, c * shape, member)
    if c is not ONE:
        mean, variance = member.parameters.values()
        return member._replace(parameters=dict(zip(member.parameters, (c * mean, c**2 * variance), strict=True)))
    return member


def law_of_sum(average: Average, term: Term) -> Member | None:
    inside = average.inside
    parts = linear_parts(inside, inside.form(term), average.seed)
    if UNITY in parts and len(parts) == 2:  # the constant may belong to the terms, as in log(X/m)
        shift, ((shape, c),) = as_term(parts.pop(UNITY)), ((as_term(s), as_term(c)) for s, c in parts.items())
        if shape.op != "Sum":
            return _law_of_term(average, c * shape + shift, ONE)
        return _law_of_term(
            average,
            shape.with_args((c * shape.args[0] + shift / (shape.args[2] - shape.args[1] + 1), *shape.args[1:])),
            ONE,
        )
    members = [_law_of_term(average, as_term(shape), as_term(c)) for shape, c in parts.items()]
    known = [member for member in members if member is not None and member.law.additive]
    if not known or len(known) < len(members) or len({member.family for member in known}) > 1:
        return None
    totals = {k: inside.normal(add(*(member.parameters[k] for member in known))) for k in known[0].law.additive}
    return known[0]._replace(parameters={**known[0].parameters, **totals})


def _in_terms_of(average: Average, term: Term, total: Term, x: Term) -> Term:
    """With x for the total, wherever a part or a comparison is a linear function of that."""
    inside = average.inside
    if not average.is_random(term):
        return term
    if term.op in RELATIONS and all(map(average.is_random, term.args)):
        term = make(term.op, term.args[0] - term.args[1], 0)
    if not term.is_statement:
        parts = linear_parts(inside, inside.form(term), average.seed)
        constant = as_term(parts.pop(UNITY)) if UNITY in parts else ZERO
        shift = as_term(linear_parts(inside, inside.form(total), average.seed).get(UNITY, NOUGHT))
        if not average.is_random(slope := inside.normal((term - constant) / (total - shift))):
            return slope * x + inside.normal(constant - slope * shift)
    return (
        term
        if term.op in ("call", "Sum", "Product")
        else term.with_args(_in_terms_of(average, a, total, x) for a in term.args)
    )


def _totals(average: Average) -> Iterator[Term]:
    """Sums of draws that the body may be a function of."""
    inside = average.inside
    for part in subterms(average.body):
        term = part.args[0] - part.args[1] if part.op in RELATIONS else part
        if term.op in ("add", "Sum") and average.is_random(term):
            parts = linear_parts(inside, inside.form(term), average.seed)
            is_shifted = parts.pop(UNITY, None) is not None
            if len(parts) > 1 or any("Sum" in as_term(shape).ops for shape in parts):
                yield from (sign * add(*map(as_term, parts)) for sign in (1, -1))
                yield add(*(as_term(c) * as_term(shape) for shape, c in parts.items()))
                yield from (term, -term) * is_shifted


def _through_one_sum(average: Average) -> Iterator[Restatement]:
    scope, x = average.scope, average.scope.fresh("x", average.body)

    def undo(total: Term, target: Term, test: Term, value: Theorem) -> Theorem:
        law = kernel.of_chance("by_transform", total, Weight(), average.seed, target, of(x, test), lift(-1), ZERO)
        return average.like(kernel.chain(scope.knowing(value).settle(law), value))

    for total in dict.fromkeys(_totals(average)):
        if average.is_random(test := _in_terms_of(average, average.body, total, x)):
            continue
        if (member := law_of_sum(average, total)) and scope.decided(member.part("conditions")):
            target = draw("sum", member, average.seed)
            yield Restatement(substitute(test, {x.name: target}), partial(undo, total, target, test))


def _by_normal_theory(average: Average) -> Iterator[Restatement]:
    """A normal sample's sum is independent of the squares about its mean, which have a chi-squared law."""
    scope, totals = average.scope, totals_in(average, average.body)
    squares = next((t for t in totals if t.op == "Sum" and t.args[0].op == "pow" and is_draw(t.args[0].args[0])), None)
    if (
        squares is None
        or squares.args[0].args[1] is not lift(2)
        or law_of(drawn := squares.args[0].args[0]).family != "Normal"
    ):
        return
    plain, n = squares.with_args((drawn, *squares.args[1:])), scope.normal(squares.args[2] - squares.args[1] + 1)
    (mean, variance), (x, y) = law_of(drawn).parameters.values(), (scope.fresh(name, average.body) for name in "xy")
    test = replace(replace(average.body, squares, y), plain, x)
    if any(average.is_random(t) or squares.name in t.free - squares.free for t in (test, mean, variance)):
        return
    if scope.decided(make(">", n, 1)):
        total = draw("sum", Member("Normal", {"mean": n * mean, "variance": n * variance}), average.seed)
        both = variance * draw("spread", Member("ChiSquared", {"df": n - 1}), average.seed) + total**2 / n
        yield _jointly(average, Lambda((x.name, y.name), test), [plain, squares], [total, both])


def _through_two(average: Average) -> Iterator[Restatement]:
    """A function of two independent terms, each a sum or a draw."""
    scope, sums = average.scope, [t for t in totals_in(average, average.body) if t.op == "Sum"]
    terms = [*sums, *(d for d in average.draws if d in subterms(average.body))]
    if not sums or len(terms) != 2 or not are_apart(average, *terms):
        return
    x, y = (scope.fresh(name, average.body) for name in "xy")
    test, targets = replace(replace(average.body, terms[0], x), terms[1], y), list(terms)
    for place, total in enumerate(sums):
        if (member := law_of_sum(average, total)) is None or not scope.decided(member.part("conditions")):
            return
        targets[place] = draw(f"sum{place}", member, average.seed)
    if not average.is_random(test):
        yield _jointly(average, Lambda((x.name, y.name), test), terms, targets)


def _jointly(average: Average, test: Lambda, terms: list[Term], targets: list[Term]) -> Restatement:
    """With another pair in place of two terms, whose joint moment generating function is the same."""
    restated = Average(
        average.scope, average.over(substitute(test.body, dict(zip(test.parameters, targets, strict=True))))
    )
    meanings = dict(zip("fgFG", map(average.of, (*terms, *targets)), strict=True))

    def undo(value: Theorem) -> Theorem:
        return average.apply("by-transform", restated.like(value), h=test, a=-1, b=0, **meanings)

    return Restatement(_with_plain_sides(restated, restated.body), undo)


def _without_an_element(average: Average) -> Iterator[Restatement]:
    """Take the first or the last term out of a sum, if the body also holds that element by itself."""
    inside = average.inside
    for binder in (t for t in totals_in(average, average.body) if t.op == "Sum"):
        total = Total(inside, binder)
        for end, cut in ((total.lo, total.lo), (total.hi, total.hi - 1)):
            if not set(draws_in(body_at(binder, end), average.seed)).isdisjoint(subterms(average.body)):
                c, d = inside.normal(cut), inside.normal(cut + 1)
                rest = total.over(total.written, *((d, total.hi) if end is total.lo else (total.lo, c)))
                kept = inside.knowing(inside.prove(make("defined", rest))).facts.decide(make("==", rest, rest))
                split = total.apply("sum-split", kept, c=c, d=d)
                yield Restatement(
                    replace(average.body, *split.conclusion.args), partial(average.like_by_rewriting, rewrites=[split])
                )
                return


def _with_plain_sides(average: Average, term: Term) -> Term:
    """The normal form does not look inside a condition, where the square of the sum may cancel."""
    if term.op in RELATIONS:
        return term.with_args(average.inside.normal(side) if average.is_random(side) else side for side in term.args)
    return (
        term.with_args(_with_plain_sides(average, arg) for arg in term.args)
        if "Piecewise" in term.ops or term.is_statement
        else term
    )


def restatements(average: Average) -> Iterator[Restatement]:
    yield from _by_normal_theory(average)
    yield from _through_one_sum(average)
    yield from _through_two(average)
    yield from _without_an_element(average)


def restated(average: Average) -> Theorem | None:
    def through(restatement: Restatement) -> Theorem:
        return restatement.undo(average.scope.deeper().evaluate(average.over(restatement.body)))

    return first_of(partial(through, restatement) for restatement in restatements(average))
