"""Induction on an integer variable of the goal."""

from itertools import product

from ..functions import WAVES
from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..syntax.binders import DISCRETE
from ..syntax.substitution import body_at, replace, substitute
from ..syntax.terms import ZERO, Term, add, all_of, lift, make, mul, subterms, variable
from .algebra.inequalities import ORDERINGS, oriented
from .algebra.tidy import tidy
from .logic import binders_in
from .points import linear_root, truth_at
from .scope import Scope, of

INDUCTION = variable("#induction")  # one within another seldom helps, and is slow


def least_value(scope: Scope, n: Term) -> Term | None:
    return next((lift(a) for a in range(30, -2, -1) if scope.shows(n, ">=", a)), None)


def may_step(scope: Scope, goal: Term, n: Term) -> bool:
    """False if a sum or a product that just met its bound would break it with its next term."""
    totals = binders_in(goal)
    if goal.op not in ORDERINGS or len(totals) != 1 or totals[0].op not in DISCRETE:
        return True
    total, so_far = totals[0], scope.fresh("s", goal)
    larger, _, smaller = oriented(replace(goal, total, so_far))
    if total.args[2] is not n or n.name in total.with_args((*total.args[:2], ZERO)).free:
        return True
    if (bound := linear_root(larger - smaller, so_far.name)) is None:
        return True
    grown = (add if total.op == "Sum" else mul)(bound, body_at(total, n + 1))
    after = substitute(make(">=", larger, smaller), {n.name: n + 1, so_far.name: grown})
    return all(truth_at(after, point) != "false" for point in scope.sample(goal))


def by_induction(scope: Scope, goal: Term) -> Theorem | None:
    growing = [
        t
        for t in subterms(goal)
        if t.op in (*DISCRETE, "factorial", "gamma", "binomial")
        or t.op == "pow"
        and t.args[1].free
        or t.op == "Abs"
        and t.args[0].op in WAVES
    ]
    if scope.depth > 4 or "call" in goal.ops or INDUCTION in scope.search.asking and goal.op != "integer":
        return None
    for n in (variable(name) for name in sorted(goal.free) if any(name in t.free for t in growing)):
        if not scope.holds(make("integer", n)):
            continue
        start = least_value(scope, n)
        others = [h for h in scope.given if n.name in h.free and len(h.free) > 1]
        if start is not None and may_step(scope, goal, n):
            claim = make("when", all_of(*others), goal) if others else goal
            with scope.search.working_on(INDUCTION):
                theorem = scope.deeper(2).apply("induction", Q=of(n, claim), a=start, n=n)
            return scope.settle(kernel.undischarge(theorem)) if others else theorem
    return None


def by_whole_steps(scope: Scope, goal: Term) -> Theorem | None:
    """An integer that is a multiple of a known one and a plainer rest, as in an induction step."""
    term, n = goal.args[0], min(goal.free, default="")
    powers = [t for t in subterms(term) if t.op == "pow" and t.args[0].is_integer_literal and n in t.free]
    known = [fact.args[0] for fact in scope.statements if fact.op == "integer" and fact.args[0].args]
    for power, other in product(powers[:1], known) if scope.depth < 6 else ():
        ratio = scope.normal(substitute(power, {n: variable(n) + 1}) / power)
        rest = scope.deeper(2).prove(make("integer", tidy(scope, term - ratio * other)))
        u, v = variable("u"), variable("v")
        both = Scope(scope.search).assuming(make("integer", u), make("integer", v))
        meanings = {u.name: other, v.name: rest.conclusion.args[0]}
        whole = scope.settle(kernel.instantiate(both.facts.decide(make("integer", ratio * u + v)), meanings), rest)
        return kernel.rewrite(whole, scope.prove(make("==", term, whole.conclusion.args[0])), goal)
    return None
