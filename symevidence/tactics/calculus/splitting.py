"""Splitting an integral where its formula changes."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from ...kernel.algebra import as_term
from ...kernel.theorem import Theorem
from ...syntax.substitution import substitute
from ...syntax.terms import PI, RELATIONS, Term, all_of, make, subterms
from ..algebra.shapes import roots
from ..points import estimate
from ..scope import for_all, of
from .substitutions import BREAKS
from .totals import Total


def sign_changes(total: Total, term: Term) -> list[Term]:
    """Where the comparisons in a statement, or a term itself, may change sign."""
    scope, x = total.scope.assuming(total.range), total.x
    gaps = [t.args[0] - t.args[1] for t in subterms(term) if t.op in RELATIONS] if term.is_statement else [term]
    found = [root for gap in gaps if x.name in gap.free for root in roots(scope, gap, x)]
    for wave in (base for gap in gaps for base, _ in scope.form(gap).powers if base.op in ("sin", "cos")):
        found += lattice(total, wave.args[0] / PI + Fraction(wave.op == "cos", 2))
    return found


def lattice(total: Total, term: Term) -> list[Term]:
    """Where a term is an integer between its values at the ends, if those are known and near each other."""
    ends = [estimate(substitute(term, {total.x.name: end}), {}) for end in (total.lo, total.hi)]
    known = [end for end in ends if end is not None]
    if len(known) < 2 or abs(known[0] - known[1]) > 40:
        return []
    counts = sorted(range(floor(min(known)), ceil(max(known)) + 1), key=lambda k: abs(float(2 * k - sum(known))))
    return [total.scope.normal(root) for k in counts for root in roots(total.within, term - k, total.x)]


def split_at(total: Total, points: list[Term]) -> Theorem | None:
    scope = total.scope
    for c in points:
        if (
            not scope.shows(c, "<=", total.lo)
            and not scope.shows(c, ">=", total.hi)
            and scope.decided(make("defined", c))
        ):
            if not scope.holds(all_of(make("<=", total.lo, c), make("<=", c, total.hi))):
                scope.decided(make("<", total.lo, c))
                scope.decided(make("<", c, total.hi))
            return total.apply("integral-split", c=c)
    return None


def _switches(total: Total) -> Iterator[tuple[Term, list[Term]]]:
    """The terms whose signs choose the formula, innermost first, each with the points where it may change."""
    for term in reversed(subterms(as_term(total.form))):
        if total.x.name in term.free and term.op in BREAKS:
            if term.op == "floor":
                yield term, lattice(total, term.args[0])
            elif term.op == "Piecewise":
                yield from ((case, sign_changes(total, case)) for case in term.args[1::2])
            elif not any(
                total.inside.shows(gap := term.args[0] - (term.args[1] if term.args[1:] else 0), way, 0)
                for way in ("<=", ">=")
            ):
                yield gap, sign_changes(total, gap)


def split_at_switch(total: Total) -> Theorem | None:
    for switch, points in _switches(total):
        if switch.is_statement and total.x.name not in switch.free:
            total.scope.decided(switch)
        if theorem := split_at(total, points):
            return theorem
        if (settled := _constant_choice(total, switch)) is not None:
            known = total.inside.knowing(settled)
            if known.form(total.body) != total.form:
                simpler = as_term(known.form(total.body))
                equal = for_all(known.prove(make("==", total.written, simpler)), total.x, total.range)
                return total.apply("integral-congruence", equal, g=of(total.x, simpler))
    return None


def _constant_choice(total: Total, switch: Term) -> Theorem | None:
    if switch.op == "floor":
        values = [estimate(switch, point) for point in total.inside.sample(switch)[:1]]
        guesses = [make("==", switch, value) for value in values if value is not None]
    else:
        guesses = [switch, make("not", switch)] if switch.is_statement else [make(way, switch, 0) for way in "><"]
    return next(filter(None, (total.inside.attempt(guess) for guess in guesses if total.inside.plausible(guess))), None)
