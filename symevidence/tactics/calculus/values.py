"""Equations between constants that the normal form takes to be unrelated."""

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.terms import ONE, ZERO, Term, make, subterms, variable
from ..algebra import constants
from ..logic import restored, rewritten
from ..scope import Scope, right_side
from ..search import Stuck
from .integrand import Integral
from .known import by_lemma
from .substitutions import Change, substituted

_DENOMINATORS = (2, 3, 4, 6, 8, 12)  # those for which the partial fractions have square roots at most


def _digamma(empty: Scope, call: Term) -> Theorem | None:
    """At a fraction, from its integral, which a power of the variable makes rational."""
    x, u, r = variable("x"), variable("u"), call.args[0].number
    total = Integral(empty, make("Integral", (1 - x ** (r - 1)) / (1 - x), 0, 1, name=x.name))
    if (named := by_lemma(total)) is None:
        return None
    plain = substituted(total, u, Change(u**r.denominator, ZERO, ONE))
    value = empty.normal(right_side(plain) + make("digamma", 1))
    return empty.glue(make("==", call, value), named, plain)


def by_values_of_constants(scope: Scope, goal: Term) -> Theorem | None:
    if goal.op != "==" or "oo" in goal.ops:
        return None
    gap, empty = scope.normal(goal.args[0] - goal.args[1]), Scope(scope.search)
    calls = [t for t in subterms(gap) if t.op == "digamma" and t.args[0].number.denominator in _DENOMINATORS]
    equations = list(filter(None, (_digamma(empty, call) for call in calls if scope.search.allows_slow_work())))
    plain = make("==", gap, 0)

    def with_relations(rest: Term) -> Theorem:
        normal = scope.normal(rest.args[0])
        relations = constants.equations(scope, normal)
        if not equations and not relations or scope.form(rewritten(normal, relations)).coefficient:
            raise Stuck(goal)
        vanishes = restored(make("==", normal, 0), relations, scope.facts.decide)
        return kernel.chain(scope.facts.decide(make("==", rest.args[0], normal)), vanishes)

    return scope.glue(goal, restored(plain, equations, with_relations))
