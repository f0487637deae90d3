"""What all the scopes of one search share: its limits, and what it has already tried."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..kernel.errors import Rejected
from ..kernel.theorem import Facts, Theorem
from ..syntax.terms import Term, infinite
from .lemmas import Lemma, built_in
from .points import Point

Tactic = Callable[[Any, Term], Theorem]  # its first argument is a scope


class Stuck(Rejected):
    """The search found no proof of this goal."""

    def __init__(self, goal: Term) -> None:
        super().__init__(goal)
        self.goal = goal

    def __str__(self) -> str:
        if self.goal.op == "defined" and infinite(self.goal.args[0]):
            return "something in it is infinite; to say that an integral, a sum or a limit is, compare it with oo"
        return f"could not show {self.goal!r}"


class OutOfTime(Exception):
    pass


class _Outcome(NamedTuple):
    result: Theorem | Rejected
    depth: int
    was_held_back: bool  # whether more patience or more time could give a better result


@dataclass
class Search:
    """`prove` and `evaluate` are the two tactics that all others call back into."""

    prove: Tactic
    evaluate: Tactic
    deadline: float
    patient: bool = True  # whether to try the slow methods too
    wants_bounds: bool = False  # whether numerical bounds will do, so that a closed form is not sought for long
    spare_seconds: float = math.inf  # what SymPy may still spend on searches that find nothing
    suspects: list[Point] = field(default_factory=list)  # points at which some subgoal failed
    lemmas: Sequence[Lemma] = field(default_factory=built_in)
    averages: dict[Term, list[Theorem]] = field(default_factory=dict)  # values of expectations, found in any scope
    asking: frozenset[Term] = frozenset()  # goals that are being worked on, and so may not be asked again
    too_hard: set[Hashable] = field(default_factory=set)  # goals, with their facts, on which z3 has timed out
    _facts: dict[Hashable, Facts] = field(default_factory=dict, init=False)
    _outcomes: dict[Hashable, _Outcome] = field(default_factory=dict, init=False)
    _times_held_back: int = field(default=0, init=False)

    @staticmethod
    def idle() -> Search:
        """For a scope that only takes normal forms."""

        def stuck(_: object, goal: Term) -> Theorem:
            raise Stuck(goal)

        return Search(stuck, stuck, 0, lemmas=())

    def facts_of(self, theorems: Sequence[Theorem]) -> Facts:
        """Scopes that know the same share their normal forms and side conditions."""
        key = tuple([(theorem.conclusion, theorem.hypotheses, theorem.cited) for theorem in theorems])
        if key not in self._facts:
            self._facts[key] = Facts(theorems)
        return self._facts[key]

    def once(self, question: Hashable, depth: int, work: Callable[[], Theorem]) -> Theorem:
        """The work is not done again at this depth or a greater one, unless it was held back and now is not."""
        known = self._outcomes.get(key := (question, self.asking))
        if known is None or depth < known.depth or known.was_held_back and self.patient:
            before = self._times_held_back
            try:
                result: Theorem | Rejected = work()
            except Rejected as complaint:
                result = complaint
            known = _Outcome(result, depth, self._times_held_back > before)
            if self.seconds_left > 0:
                self._outcomes[key] = known
        self._times_held_back += known.was_held_back
        if isinstance(known.result, Rejected):
            raise known.result
        return known.result

    def allows_slow_work(self) -> bool:
        """Ask this last, where a slow method does apply: what it denies is tried again with patience."""
        self._times_held_back += not self.patient
        return self.patient

    @contextmanager
    def patiently(self, patient: bool = True) -> Iterator[None]:
        before, self.patient = self.patient, patient
        try:
            yield
        finally:
            self.patient = before

    @contextmanager
    def working_on(self, goal: Term) -> Iterator[None]:
        before, self.asking = self.asking, self.asking | {goal}
        try:
            yield
        finally:
            self.asking = before

    @contextmanager
    def for_a_share(self, share: float) -> Iterator[None]:
        """Give up what takes longer than this share of the time that is left."""
        before, self.deadline = self.deadline, time.monotonic() + share * self.seconds_left
        try:
            yield
        except OutOfTime:
            if before <= time.monotonic():
                raise
            self._times_held_back += 1
            raise Rejected("it took too long") from None
        finally:
            self.deadline = before

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()
