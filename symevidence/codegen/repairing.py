"""Rewriting a form until it is accurate at one point, led by the parts that lose the digits there.

Measured error shows no gain until the last large part has gone. A count of those parts shows each step.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from flint import arb

from ..codecheck.inputs import Arguments, extremity
from ..kernel import balls
from ..syntax.terms import Term, subterms
from .cancelling import Locations, cancelled
from .expanding import as_series, led
from .forms import ARITHMETIC, logarithm, swapped, tidied
from .helpers import is_series
from .moves import neighbours
from .rounding import Rounding

_SMALL_FORMULA = 60
_KEPT = 3  # of the forms that one step makes


class Repair:
    def __init__(self, point: Arguments, truth: float, allowed: float, as_run: Callable[[Term], Term]) -> None:
        self._point = point
        self._truth, self._allowed, self._as_run = truth, arb(allowed), as_run
        self._heap: list[tuple[float, int, Term]] = []
        self._seen, self._order = set[Term](), count()
        self.tried, self.parents = 0, dict[Term, Term]()

    def _value(self, term: Term) -> Any:
        with balls.precision(self._bits), suppress(balls.Unsure, balls.NoValue):
            return self._rounding.value(term)
        return math.nan

    def _culprits(self, form: Term) -> dict[Term, float] | None:
        """None if the form does not have the formula's value here."""
        with balls.precision(self._bits), suppress(balls.Unsure, balls.NoValue):
            if abs(self._rounding.value(form) - self._truth) <= 4 * self._allowed:
                return self._rounding.culprits(form, self._allowed)
        return None

    def _ranked(self, forms: Iterable[Term]) -> list[tuple[float, int, Term]]:
        """A subtraction of plain arithmetic can always be done exactly, so such parts weigh little."""
        ranked = []
        for form in forms:
            if form not in self._seen and (culprits := self._culprits(self._as_run(form))) is not None:
                blame = sum((0.25 if part.op in ARITHMETIC else 1) * (1 + bits / 40) for part, bits in culprits.items())
                ranked.append(
                    (
                        blame + bool(culprits) + form.size / 25 + any(map(is_series, subterms(form))) / 2,
                        next(self._order),
                        form,
                    )
                )
            self._seen.add(form)
        self.tried += len(ranked)
        return sorted(ranked)

    def steps(self, starts: list[Term], locations: Locations) -> Iterator[tuple[Term, list[Term]]]:
        """Each form that is rewritten, with the best that came of it."""
        for factor in (1, 4, 16):  # until the parts of the formula as written, which is the first, are known
            self._rounding = Rounding({name: arb(x) for name, x in self._point.items()})
            self._bits = factor * (400 + round(16 * extremity(self._point)))
            if self._culprits(starts[0]) is not None:
                break
        self._heap = self._ranked(starts)
        if starts[0].size < _SMALL_FORMULA:  # the plainest code comes of the formula itself
            heapq.heappush(self._heap, (0, -1, starts[0]))
        while self._heap:
            parent = heapq.heappop(self._heap)[2]
            blamed = self._culprits(form := tidied(parent)) or {}
            places = {part for part in subterms(form) if part in blamed or not blamed.keys().isdisjoint(part.args)}
            ranked = self._ranked([*neighbours(form, locations, places), *self._expanded(form, places)])
            for entry in ranked:
                heapq.heappush(self._heap, entry)
                self.parents[entry[2]] = parent
            yield parent, [entry[2] for entry in ranked[:_KEPT]] + [e[2] for e in ranked if self.is_mended(e[2])]

    def is_mended(self, form: Term) -> bool:
        return self._culprits(self._as_run(form)) == {}

    def _expanded(self, form: Term, places: set[Term]) -> Iterator[Term]:
        for part in subterms(form):
            if part is not form and part not in places or not part.ops - {*ARITHMETIC, "number", "variable"}:
                continue
            if part is form or part.op == "add":
                yield from (tidied(swapped(form, part, new)) for new in as_series(part, self._value))
            if part.op in ("mul", "div", "log"):
                inner, outer = (part.args[0], logarithm) if part.op == "log" else (part, tidied)
                for whole in (inner, *cancelled(inner, (), True)):
                    yield tidied(swapped(form, part, outer(led(whole, self._value))))
