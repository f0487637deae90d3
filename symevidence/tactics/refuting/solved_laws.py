"""Formulas that may solve a recurrence or a functional equation. They are guesses, for the kernel to check."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from ...kernel.errors import Rejected
from ...syntax.parser import parse
from ...syntax.substitution import Lambda, substitute
from ...syntax.terms import BINDERS, TRUE, Term, add, all_of, lift, make, subterms, variable
from ..data.closed_forms import formulas
from ..data.recurrences import Law, calls_in, laws_in, whole_indices, with_plain_arguments
from ..points import Point, estimate, linear_root, simplest_near, truth_at
from ..scope import Scope
from .solving import from_z3
from .witnesses import Witness, exactly

_TERMS, _LONGEST_START, _MOST_BITS = 16, 40, 400
_INDEX = variable("i")
_CAUCHY = ("v*log(i)/log(p)", "v**(i/p)", "i**(log(v)/log(p))")


def solutions(scope: Scope, claim: Term = TRUE) -> Iterator[Witness]:
    """Each gives the laws' functions, and some of the numbers that they depend on. The first may fail the claim."""
    if laws := laws_in(scope.given):
        with suppress(Rejected):
            yield from _stated(scope, laws, claim)
            if all(law.shifts for law in laws):
                yield from sequences(scope, laws, claim)
            else:
                yield from _through_a_value(scope, laws)
                yield from _polynomials(scope, laws, claim)


def _stated(scope: Scope, laws: list[Law], claim: Term) -> Iterator[Witness]:
    """A law or the claim may give the formula outright."""
    found: dict[str, Lambda] = {}
    for equation in (*(law.equation for law in laws), claim):
        for call, value in (equation.args, equation.args[::-1]) if equation.op == "==" else ():
            if call.op == "call" and call.name not in found and call.args[0].op == "variable":
                value = substitute(value, {}, found)
                if "call" not in value.ops and len(call.args) == 1:
                    found[call.name] = Lambda((call.args[0].name,), value)
    if found.keys() == _functions(*scope.given):
        yield found


def _functions(*terms: Term) -> set[str]:
    return {t.name for term in terms for t in subterms(term, under_binders=True) if t.op == "call"}


def _is_ground(statement: Term) -> bool:
    return statement.ops.isdisjoint(BINDERS) and not any(call.free for call in calls_in(statement))


def _points(scope: Scope, system: list[Term], claim: Term) -> Iterator[Point]:
    """Where the claim fails, if z3 can see it; then away from 0 and 1, which hide most slips; then anywhere."""
    known, names = Scope(scope.search).assuming(*system), sorted(all_of(*system).free)
    general = all_of(*(make(">", variable(name), 1) for name in names))
    wishes = [make("not", claim)] * (claim is not TRUE and claim.ops.isdisjoint({"call", *BINDERS}))
    found: list[Point] = []
    for wish in (*wishes, general, TRUE):
        for point in (point for point in from_z3(known, wish, names, 200) if point not in found):
            found.append(point)
            yield point


def _in_cells(term: Term) -> Term:
    """With a variable for each term of a sequence."""
    if term.op == "call" and not term.free:
        return variable(f"{term.name} {estimate(term.args[0], {})}")
    return term.with_args(map(_in_cells, term.args)) if "call" in term.ops else term


def sequences(scope: Scope, laws: list[Law], claim: Term = TRUE) -> Iterator[Witness]:
    """z3 finds the first terms, the recurrences give more, and the formula is read from those."""
    ground = list(filter(_is_ground, scope.given))
    indices = whole_indices(*ground) or [1]
    lo = min(min(indices), *(int(k.number) + law.shifts[0] for law in laws for k in law.spanning(0, 12)[:1]))
    hi = max(*indices, *(lo + law.shifts[-1] - law.shifts[0] for law in laws))
    if hi - lo > _LONGEST_START:
        return

    def steps(last: int) -> list[Term]:
        placed = ((k.number + law.shifts[-1], law.at(k)) for law in laws for k in law.spanning(lo, last))
        return [_in_cells(step) for _, step in sorted(placed, key=lambda pair: pair[0])]

    parameters = all_of(*(h for h in scope.given if "call" in h.ops)).free
    for point in _points(scope, [*map(_in_cells, ground), *steps(hi)], _in_cells(claim)):
        for step in steps(lo + _TERMS):
            _extend(point, step)
        guesses = {name: _formula(point, name, lo) for name in _functions(*(law.equation for law in laws))}
        if all(guesses.values()):
            numbers = exactly({name: point[name] for name in parameters if name in point})
            yield {**numbers, **{name: Lambda((_INDEX.name,), body) for name, body in guesses.items() if body}}


def _extend(point: Point, step: Term) -> None:
    if len(new := step.free - point.keys()) == 1:
        root = linear_root(step.args[0] - step.args[1], min(new))
        value = None if root is None else estimate(root, point)
        if value is not None and "sqrt" in step.ops:
            value = simplest_near(value, Fraction(1, 10**40))
        if value is not None and max(abs(value.numerator), value.denominator).bit_length() < _MOST_BITS:
            point[min(new)] = value


def _formula(point: Point, name: str, lo: int) -> Term | None:
    terms = {n: point[cell] for n in range(lo, lo + _TERMS) if (cell := f"{name} {n}") in point}
    return next(formulas(terms, _INDEX), None) if terms else None


def _trials(law: Law) -> list[Term]:
    choices = product(map(lift, (2, 3, 1, 5, 7, 4)[: 6 if len(law.names) == 1 else 3]), repeat=len(law.names))
    return [law.at(*values) for values in islice(choices, 12) if law.allows(*values)]


def _through_a_value(scope: Scope, laws: list[Law]) -> Iterator[Witness]:
    """The solutions of Cauchy's equations that are not polynomials."""
    trials = all_of(*(trial for law in laws for trial in _trials(law)))
    for call, value in (h.args for h in scope.given if h.op == "==" and h.args[0].op == "call" and not h.free):
        for shape in map(parse, _CAUCHY if len(call.args) == 1 and "call" not in value.ops else ()):
            guess = {call.name: Lambda((_INDEX.name,), substitute(shape, {"p": call.args[0], "v": value}))}
            instance = substitute(trials, {}, guess)
            if "call" not in instance.ops and truth_at(instance, {}) in ("true", "unsure"):
                yield guess


def _polynomials(scope: Scope, laws: list[Law], claim: Term) -> Iterator[Witness]:
    """With unknown coefficients, and perhaps a term in 1/x, which the laws at a few points determine."""
    names, empty = sorted(_functions(*(law.equation for law in laws))), Scope(scope.search)
    ground = [h for h in scope.given if h.ops.isdisjoint(BINDERS) and _functions(h) <= set(names)]
    ground += [trial for law in laws for trial in _trials(law)]
    parameters = all_of(*(law.stated for law in laws)).free
    for degrees in (range(2), range(3), range(4), range(-1, 2)):
        shapes = {
            name: Lambda((_INDEX.name,), add(*(variable(f"{name} {j}") * _INDEX**j for j in degrees))) for name in names
        }
        system = [substitute(with_plain_arguments(empty, h), {}, shapes) for h in ground]
        for point in _points(scope, system, substitute(claim, {}, shapes)):
            values = exactly(point)
            functions = {name: f._replace(body=empty.normal(substitute(f.body, values))) for name, f in shapes.items()}
            yield {**{name: values[name] for name in parameters if name in values}, **functions}
