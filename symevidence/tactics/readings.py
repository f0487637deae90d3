"""Claims that a reader could take in two ways, where only working them out shows whether that matters."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction

from ..errors import InputError
from ..functions import WAVES
from ..kernel.errors import Rejected
from ..syntax.ambiguity import Reading, declared_by, tie
from ..syntax.conventions import from_the_side, in_kernel_terms
from ..syntax.names import in_plain_letters
from ..syntax.parser import parse
from ..syntax.substitution import body_at, substitute
from ..syntax.terms import BINDERS, CALCULUS, PI, Term, all_of, conjuncts, infinite, make, subterms, variable
from .logic import binders_in
from .points import Sampler, truth_at
from .prover import open_scope
from .refuting.witnesses import exactly
from .scope import Scope, right_side
from .search import OutOfTime

_EULER, _MASCHERONI = make("exp", 1), parse("EulerGamma")
_CONSTANTS = {**dict.fromkeys(("e", "E"), _EULER), **dict.fromkeys(("π", "Pi", "PI"), PI)}
_SIDE_SECONDS = 1.5


def other_readings(claim: Term, given: Collection[Term], declared: Collection[str]) -> Iterator[Reading]:
    """Those that could rescue a claim which fails as the claim syntax reads it."""
    everything, parts = all_of(claim, *given), subterms(claim, under_binders=True)
    undeclared = sorted(everything.free - declared_by(given) - set(declared))
    constants = dict(_CONSTANTS)
    is_about_gamma = "digamma" in claim.ops or claim.ops & {"gamma", "loggamma", "zeta"} and claim.ops & CALCULUS
    if is_about_gamma or claim.ops & {"log", "harmonic"} and claim.ops & CALCULUS:
        constants |= dict.fromkeys(("gamma", "γ"), _MASCHERONI)
    if values := {name: constants[plain] for name in undeclared if (plain := in_plain_letters(name)) in constants}:
        name, value = next(iter(values.items()))
        spelling = "EulerGamma" if value is _MASCHERONI else repr(value)
        advice = (
            f"{name} may be a variable or a constant. Write {spelling} for the constant. For a variable, choose "
            f"another name, or add a hypothesis about {name} alone, such as {name} > 0."
        )
        yield Reading(advice, substitute(claim, values), tuple(substitute(h, values) for h in given), values)
    for name in {"i", "I"}.intersection(undeclared).difference(*(h.free for h in given)):
        square = make("pow", variable(name), 2)
        if claim.op == "==" and any(
            t.op == "exp" and name in t.free or t is square and claim.free == {name} for t in parts
        ):
            yield Reading(
                f"{name} may be the imaginary unit, but claims are about real numbers. Name a variable otherwise."
            )
    for limit in (t for t in parts if t.op == "Limit" and infinite(t.args[1])):
        is_counter = limit.name in ("n", "k", "m", "N") or make("integer", variable(limit.name)) in given
        if is_counter and any(_hits_a_pattern(t) and limit.name in t.free for t in subterms(limit.args[0])):
            yield Reading(
                f"{limit!r} may run over whole numbers or over all reals. Write floor({limit.name}) for "
                f"{limit.name} inside it for the first, or use x for the second."
            )
    for slope in (t for t in parts if t.op == "Derivative"):
        if complaint := tie(slope, given, is_at_a_point=True):
            yield Reading(complaint)
    for universal in (t for t in conjuncts(claim) if t.op == "forall" and t.name not in claim.free):
        if guards := [h for h in given if universal.name in h.free]:
            guarded = universal.with_args([make("when", all_of(*guards), universal.args[0])])
            advice = (
                f"The hypothesis {guards[0]!r} may or may not restrict the {universal.name} of the forall. Write "
                f"forall({universal.name}, condition, claim) if it does, or give the forall another variable."
            )
            yield Reading(advice, all_of(*(guarded if t is universal else t for t in conjuncts(claim))), tuple(given))


def _hits_a_pattern(term: Term) -> bool:
    """Whether whole numbers see only a part of its values."""
    return term.op == "floor" and term.args[0].op != "variable" or term.op in WAVES and "pi" in term.ops


def _unsided(term: Term, guards: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    if term.op == "Limit" and not infinite(term.args[1]) and "call" not in term.ops:
        yield in_kernel_terms(term), guards
    for position, arg in enumerate(term.args):
        if "Limit" in arg.ops:
            yield from _unsided(arg, guards + term.args[:position] * (term.op in ("when", "implies")))


def refuse_unsided_limits(terms: Collection[Term], given: Collection[Term]) -> None:
    """A limit that names no side is from the right, unless the left is shown to differ."""
    for limit, guards in (found for term in terms for found in _unsided(term)):
        known = [
            h for s in (*given, *guards) for h in conjuncts(s) if h.ops.isdisjoint({*BINDERS, "call", "predicate"})
        ]
        x, point = variable(limit.name), limit.args[1]
        if any(x.name in h.free for h in known) and open_scope(known, _SIDE_SECONDS).shows(x, ">=", point):
            continue
        scope, sampler = (
            open_scope([], _SIDE_SECONDS),
            Sampler(known, limit.free, [make("defined", body_at(limit, point))]),
        )
        scope.search.patient = False
        points = sampler.points(count=2 if binders_in(limit.args[0]) else 10, tries=30)
        instances = [substitute(limit, exactly(values)) for values in points]
        if not all(_has_values(instance, -1) for instance in instances):  # as for x**a, which is read from the right
            continue
        with suppress(OutOfTime):
            if difference := next(filter(None, (_difference(scope, instance) for instance in instances)), None):
                raise InputError(
                    f"The limit of {limit.args[0]!r} as {x!r} tends to {point!r} depends on the side: {difference}. "
                    f"Write {limit!r} for the right, and '-' for the left or '+-' for both."
                )


def _has_values(limit: Term, way: int) -> bool:
    return truth_at(make("defined", body_at(limit, limit.args[1] + Fraction(way, 10**9))), {}) != "false"


def _difference(scope: Scope, limit: Term) -> str | None:
    try:
        left = right_side(scope.evaluate(from_the_side(limit, "-")))
    except Rejected:
        return None
    try:
        right = right_side(scope.evaluate(limit))
    except Rejected:
        return None if _has_values(limit, 1) else "it has no values on the right"
    return f"it is {right!r} from the right and {left!r} from the left" if scope.shows(left, "!=", right) else None
