"""Simple points at which a goal fails. They spare z3 most questions whose answer is no, and never show anything."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from random import Random

from flint import fmpq

from ..syntax.terms import BINDERS, CALCULUS, FALSE, Term, linked
from . import balls

_VALUES = [fmpq(text) for text in "0 1 2 3 5 40 -1 -2 -7 1/2 1/3 4/5 1/20 3/2 7/3 -1/2 -5/2".split()]
_POINTS, _LARGEST_GOAL = 5, 120
_UNKNOWN = BINDERS | {"call"}
Point = dict[str, fmpq]


def fails_somewhere(goal: Term, facts: tuple[Term, ...], background: tuple[Term, ...]) -> bool:
    """Whether the facts are true at one of a few points, and the goal is not. So is the background, where it bears."""
    if goal.op == "defined" and goal.args[0].op in CALCULUS:
        goal = FALSE  # z3 knows nothing of it
    if goal.size > _LARGEST_GOAL or not all(statement.ops.isdisjoint(_UNKNOWN) for statement in (goal, *facts)):
        return False
    points = _points(goal.free.union(*(fact.free for fact in facts)), facts, background)
    return any(_is_true(goal, point) is False for point in points)


def _is_true(statement: Term, point: Point) -> bool | None:
    """None if the balls cannot tell."""
    with suppress(balls.Unsure), balls.precision(balls.PRECISIONS[0]):
        return balls.truth(statement, point) is True
    return None


@lru_cache(maxsize=1 << 10)
def _points(names: frozenset[str], facts: tuple[Term, ...], background: tuple[Term, ...]) -> list[Point]:
    """A fact on an integral is passed over, unless it gives the value of a variable."""
    bearing = [f for f in background if f.ops.isdisjoint(_UNKNOWN) or any(side.op == "variable" for side in f.args)]
    names = linked(names, bearing)
    facts = tuple(dict.fromkeys([*facts, *(fact for fact in bearing if fact.free and fact.free <= names)]))
    if not all(fact.ops.isdisjoint(_UNKNOWN) and (fact.free or _is_true(fact, {})) for fact in facts):
        return []
    return [point for seed in range(_POINTS) for point in _point(facts, names, seed)]


def _point(facts: tuple[Term, ...], names: frozenset[str], seed: int) -> Iterator[Point]:
    """One variable at a time, with no going back."""
    point: Point = {}
    for name in sorted(names, reverse=bool(seed % 2)):
        known = point.keys() | {name}
        checks = [fact for fact in facts if name in fact.free and fact.free <= known]
        own = tuple(check for check in checks if len(check.free) == 1)
        values = _allowed(name, own)
        for value in values[(start := seed * len(values) // _POINTS) :] + values[:start]:
            point[name] = value
            if all(_is_true(check, point) for check in checks if check not in own):
                break
        else:
            return
    yield point


@lru_cache(maxsize=1 << 10)
def _allowed(name: str, facts: tuple[Term, ...]) -> list[fmpq]:
    values = [value for value in _VALUES if all(_is_true(fact, {name: value}) for fact in facts)]
    Random(name).shuffle(values)
    return values
