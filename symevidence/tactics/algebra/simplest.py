"""Choosing among equal spellings by their size, where a name counts as one symbol. The result is a proposal."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...kernel.errors import Rejected
from ...syntax.substitution import replace, substitute
from ...syntax.terms import BINDERS, ONE, Term, add, lift, make, subterms, variable
from ...syntax.walk import without_minus
from ..points import linear_root
from ..scope import Scope
from ..search import Search
from .tidy import tidy

_WORTH_SHORTENING, _LARGEST = 14, 600


def size(term: Term, named: Iterable[Term] = ()) -> int:
    names = set(named)

    def count(part: Term) -> int:
        is_fraction = part.op == "number" and not part.is_integer_literal
        return 1 if part in names else 1 + 2 * is_fraction + sum(map(count, part.args))

    return count(term)


def _over_one_denominator(total: Term) -> Term:
    """nu/2 + 1/2 as (nu + 1)/2."""
    tops, bottoms = [], set()
    for part in total.args:
        plain = without_minus(part) or part
        top, bottom = (
            map(lift, plain.number.as_integer_ratio())
            if plain.op == "number"
            else plain.args
            if plain.op == "div"
            else (plain, ONE)
        )
        tops.append(top if plain is part else -top)
        bottoms.add(bottom)
    return add(*tops) / min(bottoms, key=size) if len(bottoms) == 1 and ONE not in bottoms else total


def _neater(term: Term, named: list[Term], plain_logs: set[Term]) -> Term:
    """Rearrangements that keep the value wherever the term has one. `plain_logs` holds each p to be in log(p)."""
    if term in named or not term.args:
        return term
    term = term.with_args(_neater(arg, named, plain_logs) for arg in term.args)
    if term.op == "add":
        return _over_one_denominator(term)
    if term.op == "pow" and (p := _reciprocal_in(term.args[0])) and term.args[1] is lift(2):
        return make("log", p) ** 2
    if term.op == "mul" and any(factor.op == "pow" and factor.args[1].free for factor in term.args):
        term = term.with_args(sorted(term.args, key=lambda factor: bool(factor.args)))  # a*b**a, not b**a*a
    if term.op in ("mul", "div"):
        args = [-make("log", p) if (p := _reciprocal_in(arg)) in plain_logs and p else arg for arg in term.args]
        sizes = [without_minus(arg) or arg for arg in args]
        if (signs := sum(a is not b for a, b in zip(args, sizes, strict=True))) and any(map(without_minus, args[1:])):
            return -term.with_args(sizes) if signs % 2 else term.with_args(sizes)
    return term


def _reciprocal_in(log: Term) -> Term | None:
    is_of_reciprocal = log.op == "log" and log.args[0].op == "div" and log.args[0].args[0] is ONE
    return log.args[0].args[1] if is_of_reciprocal else None


def _through(scope: Scope, term: Term, body: Term, familiar: list[Term], like: list[Term]) -> Iterator[Term]:
    """With one variable put in terms of the name, which finds the name where no subterm spells it."""
    name = scope.fresh("named", term, body)
    signs = [h for h in scope.given if len(h.free) == 1 and h.ops.isdisjoint({*BINDERS, "call"})]
    plain = Scope(Search.idle()).assuming(*signs, *[make(">", name, 0)] * scope.shows(body, ">", 0))
    for part in [t for t in subterms(body) if t.op == "variable" or t.op == "pow" and t.args[0].op == "variable"][:4]:
        root = linear_root(replace(body, part, hole := variable("#hole")) - name, hole.name)
        if root is not None and root.free.isdisjoint(part.free):
            with suppress(Rejected):
                changed = replace(scope.normal(term), part, root)
                if changed.free.isdisjoint(part.free) and changed.size < _LARGEST:
                    yield substitute(tidy(plain, changed, familiar, like), {name.name: body})
                    return


def simplest(scope: Scope, term: Term, familiar: Iterable[Term] = (), like: Iterable[Term] = ()) -> Term:
    """`familiar` holds the bodies of the author's abbreviations."""
    familiar, like = list(familiar), list(like)
    best = tidy(scope, term, familiar, like)
    for body in familiar if best.ops.isdisjoint(BINDERS) else ():
        if body.op == "add" and body.free <= best.free and size(best, familiar) > _WORTH_SHORTENING:
            for other in () if body in subterms(best) else _through(scope, best, body, familiar, like):
                with suppress(Rejected):
                    if size(other, familiar) < size(best, familiar) and not scope.form(other - best).coefficient:
                        best = other
    models = (t for source in like for t in subterms(source, under_binders=True))
    return _neater(best, familiar, {t.args[0] for t in models if t.op == "log" or t.op == "pow" and t.args[1].free})
