"""An antiderivative as a function of an inner term of the integrand, as a substitution would find it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from ...functions import FUNCTIONS, WAVES
from ...kernel.algebra import Form, as_term
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected
from ...syntax.formulas import instance
from ...syntax.substitution import replace, substitute
from ...syntax.terms import BINDERS, Term, lift, make, subterms
from ..algebra.shapes import depends, roots, slope
from ..points import estimate
from ..scope import Scope
from .antiderivatives import proposal

_MOST_CANDIDATES = 6


def _is_root(term: Term) -> bool:
    return term.op == "pow" and bool(term.free) and term.args[1].number.denominator > 1


def _candidates(scope: Scope, f: Form, x: Term) -> list[Term]:
    """Calls, roots, their arguments, and sums that hold a root."""
    found: list[Term] = []
    for part in (part for part in subterms(as_term(f)) if x.name in part.free):
        if _is_root(part):
            degree = part.args[1].number.denominator
            base = part.args[0].args[0] if part.args[0].op == "Abs" else part.args[0]
            found += [make("Abs", base) ** (lift(1) / degree), base]
        elif part.op in FUNCTIONS and part.op != "Abs":
            found += [part, part.args[-1]]
        elif part.op == "add" and any(_is_root(t) for t in subterms(part)):  # as in Euler's substitutions
            found.append(part)
    curved = (term for term in dict.fromkeys(found) if depends(slope(scope, term, x), x))
    return list(curved)[:_MOST_CANDIDATES]


def _in_terms_of(scope: Scope, f: Form, x: Term, inner: Term, u: Term, there: Scope) -> Iterator[Term]:
    """The integrand over the inner term's slope, with u for that term: as it stands, or by solving for x."""
    rest = scope.normal(as_term(f) / derivative(inner, x.name))
    if x.name not in (plain := replace(rest, inner, u)).free:
        yield plain
    elif inner.ops.isdisjoint(WAVES):
        undone = FUNCTIONS[inner.op].inverse if inner.op in FUNCTIONS else ""
        gap = inner.args[0] - instance(undone, make(inner.op, u)) if undone else inner - u
        for root, point in product(roots(there, gap, x), scope.sample(inner)[:1]):
            error = estimate(substitute(root, {u.name: inner}) - x, point)
            if error is not None and abs(error) < 1e-20:
                yield substitute(replace(as_term(f), inner, u), {x.name: root}) * derivative(root, u.name)


def by_inner_function(scope: Scope, f: Form, x: Term) -> Term | None:
    if scope.depth > 4 or as_term(f).ops & {"call", *BINDERS}:
        return None
    u = scope.fresh("u", as_term(f))
    with suppress(Rejected):
        for inner in _candidates(scope, f, x):
            signs = [make(way, u, 0) for way in "<>" if scope.shows(inner, way, 0)]
            there = scope.assuming(*signs, *[make(">", make("cos", u), 0)] * (inner.op in ("asin", "atan")))
            with suppress(Rejected):
                for body in _in_terms_of(scope, f, x, inner, u, there):
                    if (found := proposal(there, there.form(body), u)) is not None:
                        return substitute(found, {u.name: inner})
    return None
