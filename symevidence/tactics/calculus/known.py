"""An integral or a sum as a multiple of one that a lemma gives."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import chain

from ...functions import WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.errors import Undecided
from ...kernel.theorem import Theorem
from ...syntax.substitution import body_at, substitute
from ...syntax.terms import Term, add, conjuncts, make, mul
from ..lemmas import Lemma
from ..recognising import Equations, Matcher, Shapes, Values, same_range, solutions
from ..scope import Scope, first_of, negation
from ..search import Search, Stuck
from .totals import Total


def lemmas_for(total: Total) -> Iterator[tuple[Lemma, Term, Equations]]:
    """Those about the same kind of total over the same range, each with its total and what the ends require."""
    for lemma in total.scope.search.lemmas:
        is_alike = (pattern := lemma.total) is not None and pattern.op == total.binder.op
        if pattern and is_alike and (ends := same_range(total.scope, pattern, total.binder)) is not None:
            yield lemma, pattern, ends


@cache
def shapes_of(lemma: Lemma) -> tuple[Shapes, Term]:
    assert lemma.total is not None
    scope = Scope(Search.idle()).assuming(lemma.conditions)
    opened = Total(scope, lemma.total)
    return Shapes(scope.assuming(opened.range), opened.x), opened.written


class Unmet(Stuck):
    """A lemma gives the value, but under a condition on the parameters that the hypotheses leave open."""


def by_lemma(total: Total, with_free_ends: bool = False) -> Theorem | None:
    """A lemma that is not proved, or whose hypotheses are not shown, gives way to the next.

    An integral's lemmas with a variable for an end are asked for apart, since an antiderivative is often plainer.
    """

    def scaled(c: Term, lemma: Lemma, values: Values) -> Theorem:
        try:
            value = over_this_range(total, lemma, values)
        except Stuck as complaint:
            condition = complaint.goal
            if with_free_ends or condition.op not in ("<", ">") or total.scope.holds(negation(condition)):
                raise
            gap = total.scope.form((plain := _plainly(total.scope, condition)).args[0] - plain.args[1])
            if plain.op == ">" and gap.coefficient > 0 and all(n % 2 == 0 for _, n in gap.powers) and gap.powers:
                raise Undecided(make("!=", mul(*(base for base, _ in gap.powers)), 0)) from None  # a square
            if _is_frequency(total, gap):
                raise Undecided(plain) from None  # the other sign serves as well
            raise Unmet(plain) from None
        return total.combined([(c, value)])

    return first_of(partial(scaled, *multiple) for multiple in _multiples(total, with_free_ends))


def _is_frequency(total: Total, gap: Form) -> bool:
    outside = (base for base, _ in total.form.powers if base.op not in WAVES)
    names = as_term(gap).free & total.written.free
    return len(gap.powers) == 1 and bool(names) and not total.form.exponent and names.isdisjoint(mul(*outside).free)


def _plainly(scope: Scope, inequality: Term) -> Term:
    """With no positive factor and no minus sign, as in n > 4."""
    larger, smaller = inequality.args if inequality.op == ">" else inequality.args[::-1]
    gap = scope.form(larger - smaller)
    telling = tuple((base, max(n, -n)) for base, n in gap.powers if not scope.shows(base, ">", 0))
    pieces = scope.algebra.pieces(Form(Fraction(1 if gap.coefficient > 0 else -1), telling))
    sides = (add(*(as_term(piece.scaled(sign * n)) for n, piece in pieces if sign * n > 0)) for sign in (1, -1))
    larger, smaller = sides
    return make(">", larger, smaller) if larger.free else make("<", smaller, larger)


def _multiples(total: Total, with_free_ends: bool) -> Iterator[tuple[Term, Lemma, Values]]:
    goal = Shapes(total.inside, total.x)
    for lemma, pattern, ends in lemmas_for(total):
        if total.kind == "integral" and bool(ends) != with_free_ends:
            continue
        shapes, body = shapes_of(lemma)
        matcher, form = Matcher(shapes, goal), shapes.scope.form(body)
        matches = matcher.products(form, total.form)
        if len(shapes.summands(form)) > 1:
            matches = chain(matches, matcher.multiples(form, total.form))
        for values in values_for(total, lemma, (ends + equations for equations in matches)):
            if (c := total.multiple_of(body_at(substitute(pattern, values), total.x))) is not None:
                yield c, lemma, values


def values_for(total: Total, lemma: Lemma, matches: Iterable[Equations], but: str = "") -> Iterator[Values]:
    """Those that the hypotheses rule out come last, where they show what is missing."""
    tried: list[Values] = []
    ruled_out: list[Values] = []
    for values in (values for equations in matches for values in solutions(total.scope, equations, lemma.conditions)):
        is_complete = len(values) + bool(but) == len(lemma.holes)
        if is_complete and values not in tried and all(total.x.name not in v.free for v in values.values()):
            tried.append(values)
            if any(total.scope.holds(negation(c)) for c in conjuncts(substitute(lemma.conditions, values))):
                ruled_out.append(values)
            else:
                yield values
    yield from ruled_out


def over_this_range(total: Total, lemma: Lemma, values: Values) -> Theorem:
    return total.in_this_range(total.scope.settle(lemma.at(values)))
