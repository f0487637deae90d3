"""The working for an inequality: a derivative and its sign, a standard bound, or a difference in factors."""

from contextlib import suppress
from itertools import combinations

from ..derivation.report import Line
from ..functions import FUNCTIONS
from ..kernel import axioms, theorem as kernel
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, conjuncts, infinite, make, variable
from ..tactics.algebra.inequalities import ORDERINGS, oriented
from ..tactics.prover import open_scope
from ..tactics.scope import Scope, right_side
from ..tactics.search import OutOfTime
from .desk import Desk, NoWorking
from .traces import Move, moves_in

_DEEPEST = 3
_FACTS = {name for function in FUNCTIONS.values() for name in function.facts if not name.endswith("-increasing")}


def working_for(desk: Desk, shown: Term, scope: Scope | None = None, depth: int = 0) -> list[Line]:
    goal = desk.full(shown)
    moves = list(moves_in(desk.proof(goal, scope)))
    for move in (move for move in moves if move.name in ("increasing", "nondecreasing")):
        for x, anchor in ((move.meanings["hi"], move.meanings["lo"]), (move.meanings["lo"], move.meanings["hi"])):
            if x.op == "variable" and x.name in goal.free and anchor.free <= goal.free - x.free and depth < _DEEPEST:
                with suppress(NoWorking, Rejected):
                    return _by_slope(desk, shown, x, anchor, depth)
    return _by_bounds(desk, goal, moves, scope) or ([] if depth else _by_factors(desk, shown))


def _as_far_as(desk: Desk, x: Term, anchor: Term) -> Scope:
    """Without the hypotheses that would keep x from running to the anchor."""
    kept = []
    for part in (part for hypothesis in desk.hypotheses for part in conjuncts(hypothesis)):
        if x.name not in part.free:
            kept.append(part)
        elif part.op in ORDERINGS and x in part.args and not all(x.name in side.free for side in part.args):
            larger, _, smaller = oriented(part)
            is_reached = (
                infinite(anchor) == (1 if larger is x else -1)
                if infinite(anchor)
                else desk.scope.holds(substitute(make(">=", larger, smaller), {x.name: anchor}))
            )
            kept += [part] * is_reached
    return open_scope(kept, 3)


def _by_slope(desk: Desk, shown: Term, x: Term, anchor: Term, depth: int) -> list[Line]:
    larger, _, smaller = oriented(shown)
    moving = [side for side in (larger, smaller) if x.name in desk.full(side).free]
    subject = moving[0] if len(moving) == 1 else larger - smaller
    full, wide, slope = desk.full(subject), _as_far_as(desk, x, anchor), make("Derivative", subject, x, name=x.name)
    point = anchor if infinite(anchor) else desk.folded(desk.spelt(anchor, [full]))
    value = desk.folded(desk.spelt(derivative(full, x.name), [full], wide))
    lines = [desk.line(make("==", slope, value), "differentiate", scope=wide)]
    sides = [way for way in "<>" if infinite(anchor) or not wide.holds(make("not", make(way, x, anchor)))]
    for way in sides[:: -infinite(anchor)][1:] if infinite(anchor) else sides:
        side = wide.assuming(make(way, x, anchor)) if len(sides) > 1 and not infinite(anchor) else wide
        sign = way if moving != [smaller] else "<>".replace(way, "")
        relation = sign if _holds(desk, make(sign, desk.full(value), 0), side) else f"{sign}="
        if side is wide and (deeper := working_for(desk, make(relation, value, 0), wide, depth + 1)):
            lines += deeper
        if side is wide:
            lines.append(desk.line(make(relation, value, 0), continues=not lines[1:], scope=wide))
        else:
            lines.append(desk.line(make("implies", make(way, x, point), make(relation, slope, 0)), scope=wide))
    other = ZERO if moving[1:] else larger if subject is smaller else smaller
    if substitute(subject, {x.name: point}) is other:
        return lines
    return [*lines, _at_anchor(desk, subject, other, x, point, wide)]


def _holds(desk: Desk, goal: Term, scope: Scope) -> bool:
    with suppress(NoWorking):
        return scope.plausible(goal) and desk.proof(goal, scope) is not None
    return False


def _at_anchor(desk: Desk, subject: Term, other: Term, x: Term, point: Term, wide: Scope) -> Line:
    full, anchor = desk.full(subject), desk.full(point)
    free = open_scope([h for h in wide.given if x.name not in h.free], 3)
    if not infinite(anchor) and free.holds(make("defined", there := substitute(full, {x.name: anchor}))):
        value = desk.folded(desk.spelt(there, [full], free))
        value = other if other.op != "call" and not free.form(desk.full(other) - there).coefficient else value
        if subject.op == "call" and x in subject.args and desk.full(substitute(subject, {x.name: point})) is there:
            return desk.line(make("==", substitute(subject, {x.name: point}), value), scope=free)
        return desk.line(make("implies", make("==", x, point), make("==", subject, value)), scope=free)
    side = "" if infinite(anchor) else "+" if wide.shows(x, ">", anchor) else "-"
    limit = make(f"Limit{side}", subject, point, name=x.name)
    try:
        value = right_side(free.evaluate(desk.full(limit)))
    except (Rejected, OutOfTime):
        raise NoWorking from None
    return desk.line(make("==", limit, value if infinite(value) else desk.folded(desk.spelt(value))), scope=free)


def _by_bounds(desk: Desk, goal: Term, moves: list[Move], scope: Scope | None) -> list[Line]:
    """The search tries many instances. These are the fewest that suffice."""
    within = scope or desk.scope
    bounds = [m for m in moves if m.name in _FACTS and conjuncts(m.conclusion)[0].op in ORDERINGS][:6]
    for chosen in (*combinations(bounds, 1), *combinations(bounds, 2)):
        desk.restart_clock(within)
        with suppress(Rejected, OutOfTime):
            within.glue(goal, *(within.settle(kernel.axiom(move.name, move.meanings)) for move in chosen))
            return [_bound(desk, move, scope) for move in chosen]
    return []


def _bound(desk: Desk, move: Move, scope: Scope | None) -> Line:
    rule = conjuncts(axioms.schema(move.name)[-1])[0]
    if move.meanings.get("y") is ZERO and move.name == "exp-tangent":
        rule = make(">=", rule.args[0], 1 + variable("x"))
    values = {name: desk.spelt(value) for name, value in move.meanings.items()}
    renamed = substitute(rule, {name: variable(other) for name, other in zip("xy", "uv", strict=True)})
    return desk.line(desk.folded(substitute(rule, values)), f"since `{renamed!r}`", scope=scope)


def _by_factors(desk: Desk, shown: Term) -> list[Line]:
    larger, relation, smaller = oriented(shown)
    gap = larger - smaller
    if smaller is ZERO or larger is ZERO or not desk.scope.holds(make(relation, desk.full(gap), 0)):
        return []
    factored = desk.folded(desk.spelt(desk.full(gap)))
    if factored.op not in ("mul", "div", "pow"):
        return []
    return [desk.line(make("==", gap, factored)), desk.line(make(relation, factored, 0), continues=True)]
