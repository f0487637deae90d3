"""Steps that find their own right side. What they find is then proved like any other claim."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.calculus import derivative
from ..kernel.errors import Rejected, Undecided
from ..kernel.theorem import Theorem
from ..syntax.binders import DISCRETE, RANGED
from ..syntax.substitution import body_at, fresh, replace, substitute
from ..syntax.terms import TRUE, Term, infinite, make, subterms, variable
from .algebra import asking
from .algebra.shapes import roots
from .algebra.simplest import simplest, size
from .calculus.totals import Total
from .logic import binders_in, in_case, reduced, with_instances, with_signs_of_sums
from .scope import Scope, negation, of, right_side
from .search import Stuck


def value_of(scope: Scope, term: Term, familiar: list[Term], only: str | None = None) -> Term:
    """The term with its binders evaluated, or only those in one variable. It may come out by cases."""
    try:
        near = with_instances(scope, term)
        value = reduced(near, term)[0] if only is None else _partly(near, term, familiar, only)
        for choice in (t for t in subterms(value) if t.op == "Piecewise" and only is None and not binders_in(value)):
            any(map(near.decided, choice.args[1::2]))  # so that the cases come out on top
        if infinite(value) or only is not None and binders_in(value):
            return value
        shorter = simplest(
            near := with_signs_of_sums(near, value),
            value,
            familiar,
            like=[term],
        )
        # No later step proves what is left inside an integral that has no closed form.
        return shorter if only is None or near.shows(shorter, "==", value) else value
    except Undecided as question:
        if scope.depth > 4:
            raise Stuck(question.statement) from None
        yes, no = (
            value_of(in_case(scope, case).deeper(), term, familiar, only)
            for case in (question.statement, negation(question.statement))
        )
        return yes if yes is no else make("Piecewise", yes, question.statement, no, TRUE)


def _partly(scope: Scope, term: Term, familiar: list[Term], only: str) -> Term:
    for binder in binders_in(term):
        if binder.name == only:
            term = replace(term, binder, right_side(scope.evaluate(binder)))
        elif binder.op in RANGED:
            total = Total(scope, binder)
            term = replace(
                term, binder, total.over(value_of(scope.assuming(total.range), total.written, familiar, only))
            )
    return term


def solutions(scope: Scope, equation: Term, unknown: Term, familiar: list[Term]) -> Iterator[Term]:
    """Candidates for the unknown, which may be any subterm."""
    x = unknown if unknown.op == "variable" else scope.fresh("unknown", equation)
    left, right = (replace(side, unknown, x) for side in equation.args)
    plain = with_instances(Scope(scope.search).assuming(*scope.given), equation)
    if x is not unknown and plain.shows(unknown, ">", 0):
        plain = plain.assuming(make(">", x, 0))
    found: list[Term] = []
    with suppress(Rejected):
        found = roots(plain, reduced(plain, left - right, partly=True)[0], x)
    options = [
        simplest(plain, _with_plain_indices(root), familiar, [equation])
        for root in found or asking.solutions(plain, left - right, x)
    ]
    if len(options) == 1:
        options += _in_names(plain, left - right, x, familiar)
        options = [min(options, key=lambda option: size(option, familiar))]
    yield from options


def _in_names(scope: Scope, gap: Term, x: Term, familiar: list[Term]) -> Iterator[Term]:
    """The solution with the author's abbreviations left closed, as w/(1 + w) for any odds w."""
    closed = [body for body in familiar if x.name not in body.free and body in subterms(gap)]
    names = {f"named{place}": body for place, body in enumerate(sorted(closed, key=lambda body: -body.size))}
    for name, body in names.items():
        gap = replace(gap, body, variable(name))
        scope = scope.assuming(make(">", variable(name), 0)) if scope.shows(body, ">", 0) else scope
    with suppress(Rejected):
        if names and len(found := roots(scope, gap, x)) == 1:
            yield substitute(simplest(scope, found[0], (), [gap]), names)


def _with_plain_indices(term: Term) -> Term:
    """A root comes from the normal form, whose bound names cannot be typed."""
    if term.op in DISCRETE and term.name.startswith("#"):
        index = variable(fresh("i", term.args[0].free))
        term = make(term.op, body_at(term, index), *term.args[1:], name=index.name)
    return term.with_args(map(_with_plain_indices, term.args))


def balance(objective: Term, x: Term) -> Term:
    """The equation for an extremum: the two arms of a Max or Min meet, or the slope is zero."""
    if objective.op in ("Max", "Min") and len(objective.args) == 2:
        return make("==", *objective.args)
    is_total = not objective.ops.isdisjoint(DISCRETE)
    return make("==", make("Derivative", objective, x, name=x.name) if is_total else derivative(objective, x.name), 0)


def _opened(scope: Scope, identity: Term) -> tuple[Term, Term, Term, Term]:
    """The variable, the condition and the two sides of `forall(x, condition, left == right)`."""
    x = scope.fresh(identity.name, identity)
    body = body_at(identity, x) if identity.op == "forall" else identity
    condition, equation = body.args if body.op == "when" else (TRUE, body)
    if identity.op != "forall" or equation.op != "==":
        raise Rejected("this step needs an equation that holds for every value of one variable")
    return x, condition, equation.args[0], equation.args[1]


def differentiated(scope: Scope, identity: Theorem, point: Term) -> tuple[Term, list[Theorem]]:
    """Differentiate both sides of an identity at a point: the new equation, and lemmas that give it."""
    x, condition, left, right = _opened(scope, identity.conclusion)
    slopes = [scope.evaluate(make("Derivative", side, point, name=x.name)) for side in (left, right)]
    same = scope.apply(
        "derivative-congruence", identity, slopes[1], Q=of(x, condition), f=of(x, left), g=of(x, right), a=point
    )
    near = with_instances(scope, *map(right_side, slopes))
    return make("==", *(simplest(near, right_side(slope)) for slope in slopes)), [same, slopes[0]]


def integrated(
    scope: Scope, identity: Theorem, lower: Term, upper: Term, familiar: list[Term]
) -> tuple[Term, list[Theorem]]:
    """From Derivative(F, x) == f, the difference of F between two points."""
    x, _, left, right = _opened(scope, identity.conclusion)
    if left.op != "Derivative":
        raise Rejected("this step needs a derivative on the left")
    change = scope.apply("antiderivative", F=of(x, body_at(left, x)), f=of(x, right), a=lower, b=upper)
    integral, difference = change.conclusion.args
    return make("==", difference, value_of(scope, integral, familiar)), [change, scope.evaluate(integral)]
