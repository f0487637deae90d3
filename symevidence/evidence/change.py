"""A function of the parameters as the parameter of interest. It takes the place of one of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..derivation.ledger import Step
from ..derivation.workbench import Workbench
from ..errors import InputError
from ..functions import FUNCTIONS
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.formulas import parsed
from ..syntax.members import strictly_between
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, TRUE, Term, add, all_of, conjuncts, infinite, make, mul, variable
from ..tactics.algebra.shapes import coefficients, roots
from ..tactics.algebra.tidy import tidy
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime
from .factors import limits_at_ends
from .priors import Prior

_RATIONAL = {"add", "mul", "neg", "div", "number", "variable"}


class Change(NamedTuple):
    """With the other parameters fixed, `formula` maps the range of `old` one to one onto that of `new`."""

    new: Term
    formula: Term
    old: Term
    inverse: Term
    jacobian: Term  # the size of the inverse's slope
    old_range: Term
    lower: Term
    upper: Term
    apart_from: Term = TRUE  # what the other parameters must satisfy, which they do with probability 1

    @property
    def new_range(self) -> Term:
        return strictly_between(self.lower, self.new, self.upper)

    def in_new(self, term: Term) -> Term:
        return substitute(term, {self.old.name: self.inverse})

    def in_old(self, term: Term) -> Term:
        return substitute(term, {self.new.name: self.formula})

    @property
    def statements(self) -> dict[str, Term]:
        """By their reasons."""
        slope = make("Abs", make("Derivative", self.inverse, self.new, name=self.new.name))
        back = all_of(self.in_old(self.new_range), make("==", self.in_old(self.inverse), self.old))
        return {
            "the inverse": all_of(self.in_new(self.old_range), make("==", self.in_new(self.formula), self.new)),
            "every value is reached": make("forall", make("when", self.old_range, back), name=self.old.name),
            "the Jacobian": all_of(make("==", slope, self.jacobian), make(">", self.jacobian, 0)),
        }


def derive_change(d: Workbench, change: Change, given: list[Term], symbols: dict[str, str]) -> Step:
    d.latex(**symbols)
    d.given(*given, *conjuncts(all_of(change.apart_from, change.new_range)))
    return d.conclude(*(d.have(statement, why, using=[]) for why, statement in change.statements.items()))


def _solutions(scope: Scope, term: Term, value: Term, x: Term) -> Iterator[Term]:
    """Undoing the operations one by one keeps the author's functions, which floating point needs."""
    holding = [position for position, arg in enumerate(term.args) if x.name in arg.free]
    if term is x:
        yield value
    elif len(holding) == 1 and (inner := _undone(term, holding[0], value)) is not None:
        yield from _solutions(scope, term.args[holding[0]], inner, x)
    else:
        marker = scope.fresh("value", term, value)
        for root in roots(scope, term - marker, x):
            yield substitute(tidy(scope, root), {marker.name: value})


def _undone(term: Term, position: int, value: Term) -> Term | None:
    """The argument at which the term has this value."""
    others = [arg for i, arg in enumerate(term.args) if i != position]
    match term.op:
        case "add":
            return add(value, *(arg.args[0] if arg.op == "neg" else -arg for arg in others))
        case "mul":
            return value / mul(*others)
        case "neg":
            return -value
        case "div":
            return others[0] / value if position else value * others[0]
        case "pow" if not position:
            return value ** (1 / others[0].number if others[0].op == "number" and others[0].number else 1 / others[0])
    solved = FUNCTIONS[term.op].solved if term.op in FUNCTIONS else ""
    return substitute(parsed(solved), {"x": value}) if solved else None


def _changes(scope: Scope, new: Term, formula: Term, old: Term, priors: Mapping[str, Prior]) -> Iterator[Change]:
    """The scope holds the ranges of the other parameters."""
    prior, continuous = priors[old.name], {name for name, other in priors.items() if not other.is_discrete}
    inside = scope.assuming(old_range := prior.inside(old))
    slope, apart_from = tidy(inside, derivative(formula, old.name)), TRUE
    way = next((way for way in (1, -1) if inside.shows(way * slope, ">", 0)), 0)
    if way:
        ends = limits_at_ends(scope, old.name, formula, *prior.ends)
        ends = [end if infinite(end) else tidy(scope, end) for end in ends[::way]]
        size = tidy(inside, way / slope)
    elif (
        old_range is TRUE
        and slope.free <= continuous - {old.name}
        and slope.ops <= _RATIONAL
        and scope.form(slope).coefficient
    ):
        # As for a ratio of two means: the slope has a value, and is not 0, but for a set of no volume.
        factors = (base for base, _ in scope.form(slope).powers)
        apart_from, ends = all_of(*(make("!=", base, 0) for base in factors)), [-INFINITY, INFINITY]
        size = make("Abs", tidy(scope.assuming(apart_from), 1 / slope))
    else:
        return
    for inverse in _solutions(inside, formula, new, old):
        change = Change(new, formula, old, inverse, size, old_range, ends[0], ends[1], apart_from)
        if inside.assuming(apart_from).plausible(make("==", change.in_old(inverse), old)):
            there = scope.assuming(apart_from, change.new_range)
            change = change._replace(inverse=tidy(there, inverse) if inverse.ops <= _RATIONAL else inverse)
            plain = tidy(there, jacobian := change.in_new(size))
            yield change._replace(jacobian=plain if plain.ops <= _RATIONAL | {"pow"} else jacobian)


def find_change(
    new: Term, formula: Term, priors: Mapping[str, Prior], scope_with: Callable[..., Scope]
) -> tuple[Change, list[str]]:
    """The change, and an order of the parameters in which the replaced one follows the others in the formula."""
    names, found = list(priors), []
    for name in (name for name in reversed(names) if name in formula.free and not priors[name].is_discrete):
        last = max(names.index(other) for other in formula.free & priors.keys())
        passed = names[names.index(name) + 1 : last + 1]
        if any(name in term.free for other in passed for term in priors[other].formulas):
            continue
        order = [*(other for other in names[: last + 1] if other != name), name, *names[last + 1 :]]
        scope = scope_with(*(priors[other].inside(variable(other)) for other in order[:last]))
        with suppress(Rejected, OutOfTime):
            found += [(c, order) for c in islice(_changes(scope, new, formula, variable(name), priors), 1)]
    if found:  # the last one whose range does not move, if there is one
        return min(found, key=lambda pair: not (pair[0].lower.free | pair[0].upper.free).isdisjoint(priors))
    raise InputError(
        f"{new!r} = {formula!r} could not be shown to be one to one in any continuous parameter, with the others "
        "fixed. Write the model with it as a parameter."
    )


def changed_priors(change: Change, priors: Mapping[str, Prior], scope: Scope, hull: Prior) -> dict[str, Prior]:
    """The same joint law, with the new parameter in place of the old one. `hull` has the new one's widest range."""
    own = priors[change.old.name]
    density = change.in_new(own.density) * change.jacobian
    if (shorter := tidy(scope, density)).free < density.free and scope.shows(shorter, "==", density):
        density = shorter
    found = {}
    for name, prior in priors.items():
        if name == change.old.name:
            name, prior = change.new.name, hull._replace(density=density, is_improper=own.is_improper)
        elif any(change.old.name in term.free for term in prior.formulas):
            prior = prior.mapped(change.in_new)
        found[name] = (
            prior
            if prior is priors.get(name)
            else prior._replace(density=within_range(change, prior.density, hull, scope))
        )
    return found


def within_range(change: Change, term: Term, hull: Prior, scope: Scope) -> Term:
    """Zero where the other parameters rule the new one's value out."""
    if (change.lower, change.upper) == hull.ends:
        return term
    is_linear = max(coefficients(scope, scope.form(change.inverse), change.new) or [2]) == 1
    return make("Piecewise", term, change.in_new(change.old_range) if is_linear else change.new_range, 0, TRUE)
