"""Equations between values of functions that the normal form takes to be unrelated."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from ...functions import WAVES
from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.terms import BINDERS, HALF, Term, all_of, make, subterms
from ..algebra import algebraic, binomials, constants
from ..algebra.angles import by_expanding
from ..logic import restored
from ..points import truth_at
from ..scope import Scope
from ..search import Stuck
from . import gammas

Stage = Callable[[Scope, Term], list[Theorem]]
_LARGEST_DENOMINATOR, _TINY = 24, Fraction(1, 2**1000)
_WITH_RADICALS = WAVES | {"tan", "gamma", "factorial", "beta", "digamma", "harmonic", "trigamma", "polygamma"}


def _digammas(scope: Scope, term: Term) -> list[Theorem]:
    """At fractions, by Gauss's theorem."""
    found, empty = [], Scope(scope.search)
    for call in (t for t in subterms(term) if t.op == "digamma"):
        k, n = (call.args[0].number % 1).as_integer_ratio()
        if 1 < n <= _LARGEST_DENOMINATOR:
            value = gammas.written_out(empty, empty.apply("digamma-at-fractions", k=k, n=n))
            found.append(gammas.solved(empty, call, [(Fraction(1), value)]))
    return found


def _zetas_reflected(scope: Scope, term: Term) -> list[Theorem]:
    """Each value to the left of 1/2 by one to the right, or one of two opposite values by the other."""
    found, calls = {}, [t for t in subterms(term) if t.op == "zeta"]
    for call in sorted(calls, key=lambda call: scope.form(call.args[0]).coefficient):
        s = scope.normal(1 - call.args[0])
        is_paired = s is not HALF and s.free and make("zeta", s) in calls and make("zeta", s) not in found
        is_regular = is_paired and scope.holds(all_of(make("defined", make("gamma", s)), make("!=", s, 1)))
        if is_regular or scope.shows(s, ">", 1) or HALF.number < s.number < 1:
            found[call] = gammas.solved(scope, call, [(Fraction(1), scope.apply("zeta-reflection", s=s))])
    return list(found.values())


def _even_zetas(scope: Scope, term: Term) -> list[Theorem]:
    """From the reflection of polygamma at 1/2."""
    found, empty = [], Scope(scope.search)
    for call in (t for t in subterms(term) if t.op == "zeta"):
        if (s := call.args[0].number) in range(10, gammas.HIGHEST_ORDER + 2, 2):
            known = empty.settle(kernel.instantiate(gammas.reflection(empty, int(s) - 1), {"x": HALF}))
            found.append(gammas.solved(empty, call, [(1 / empty.form(known.conclusion.args[0]).coefficient, known)]))
    return found


def _recorded(scope: Scope, term: Term) -> list[Theorem]:
    """The values that the records state as facts, which the normal form leaves alone."""
    facts = (kernel.axiom(rule, {}) for rule in ("zeta-values", "polygamma-values") if term.ops & {"zeta", "trigamma"})
    calls = subterms(term)
    return [kernel.conjunct(fact, part) for fact in facts for part in fact.conclusion.args if part.args[0] in calls]


_STAGES = (
    _zetas_reflected,
    gammas.equations,
    _digammas,
    _even_zetas,
    _recorded,
    binomials.equations,
    constants.equations,
)


def has_radical_values(goal: Term) -> bool:
    """Whether it gives special values by roots, and the digits agree. z3 is slow to prove it and slow to deny it."""
    if goal.op != "==" or goal.free or goal.ops.isdisjoint(_WITH_RADICALS) or goal.ops & {"oo", *BINDERS}:
        return False
    has_roots = any(t.op == "sqrt" or t.op == "pow" and not t.args[1].is_integer_literal for t in subterms(goal))
    return has_roots and truth_at(make("<", make("Abs", goal.args[0] / goal.args[1] - 1), _TINY), {}, 1200) == "true"


def by_values_of_constants(scope: Scope, goal: Term) -> Theorem | None:
    if goal.op != "==" or "oo" in goal.ops:
        return None
    return scope.search.once((_by_stages, goal, scope.facts), 0, partial(_by_stages, scope, goal))


def _by_stages(scope: Scope, goal: Term) -> Theorem:
    try:
        return scope.glue(goal, _vanishes(scope, goal.args[0] - goal.args[1], _STAGES))
    except Stuck:
        raise Stuck(goal) from None


def _vanishes(scope: Scope, gap: Term, stages: Sequence[Stage]) -> Theorem:
    """Rewrite by the first stage that has equations, and go on with the stages after it."""
    normal, claim = scope.normal(gap), make("==", gap, 0)
    found = ((new, stages[i + 1 :]) for i, stage in enumerate(stages) if (new := stage(scope, normal)))
    equations, later = next(found, ([], ()))
    if equations:
        known = scope.knowing(*equations)  # which shows that their sides have values
        shown = restored(make("==", normal, 0), equations, lambda rest: _vanishes(known, rest.args[0], later))
        return kernel.chain(scope.facts.decide(make("==", gap, normal)), shown)
    if stages is _STAGES and normal.free:
        raise Stuck(claim)
    has_waves = any(t.op in WAVES and t.free for t in subterms(normal))
    return has_waves and by_expanding(scope, claim) or algebraic.equal(scope, *claim.args)
