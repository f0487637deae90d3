"""Strength, regions and probabilities where RB is itself an integral. Two methods must agree; nothing is certified."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import arb

from ..cubature.estimator import LEAST_ERROR, Estimator, agreed
from ..cubature.lines import Line, cut_at_corners
from ..cubature.profiles import Profile
from ..enclosure.constants import Ball, OutOfReach
from ..enclosure.pieces import Cutter
from ..syntax.terms import ZERO, Term, make

_MASS_ERROR = 2e-8


class _Span(NamedTuple):
    """An interval of a profile's line."""

    profile: Profile
    low: float
    high: float


class Estimated:
    def __init__(
        self, estimator: Estimator, x: Term, posterior: Term, prior: Term, support: tuple[Term, ...], at: Term | None
    ) -> None:
        self._estimator, self._x, self._support, self._hypothesis = estimator, x.name, support, at
        self._densities = {"posterior": posterior, "prior": prior}
        self._complaint: OutOfReach | None = None

    def _profiles_between(self, low: Term, high: Term) -> list[Profile]:
        constants = self._estimator.constants
        terms = [cut_at_corners(self._estimator.plain(term)) for term in self._densities.values()]
        pieces = Cutter(constants, self._x).pieces(terms, low, high)
        return [
            Profile(self._estimator, Line(self._x, piece.low, piece.high), *piece.terms)
            for piece in pieces
            if piece.terms[1] is not ZERO
        ]

    @cached_property
    def _profiles(self) -> list[Profile]:
        if self._complaint is None:
            try:
                profiles = self._profiles_between(*self._support)
                for kind in self._densities:
                    total = sum(math.exp(profile.log_mass(kind, confirming=kind == "prior")) for profile in profiles)
                    if not abs(total - 1) < _MASS_ERROR + 10 * self._estimator.error:
                        raise OutOfReach(f"the {kind} was not found to have mass 1")
                return profiles
            except OutOfReach as complaint:
                self._complaint = complaint
        raise self._complaint

    def _error(self, level: float) -> float:
        """Of log RB, where it is near the level."""
        return self._estimator.error + max(LEAST_ERROR, *(profile.error(level) for profile in self._profiles))

    def _above(self, level: float) -> list[_Span]:
        return [_Span(profile, *ends) for profile in self._profiles for ends in profile.above(level)]

    def _below(self, level: float) -> Iterator[_Span]:
        for profile in self._profiles:
            ends = [-math.inf, *(end for pair in profile.above(level) for end in pair), math.inf]
            yield from (_Span(profile, a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if a < b)

    def _mass(self, spans: list[_Span], kind: str = "posterior") -> Ball:
        first, second = (
            float(np.logaddexp.reduce([-np.inf, *(p.log_mass(kind, (a, b), confirming) for p, a, b in spans)]))
            for confirming in (False, True)
        )
        return (agreed(first, second, f"the {kind}") + arb(0, self._estimator.error)).exp() if spans else arb(0)

    def _content(self, spans: list[_Span], level: float, error: float) -> Ball:
        """With the mass of the slivers that an error in the level could add or take away."""
        blur = arb(0)
        for profile in self._profiles:
            ends = sorted(end for way in (-1, 1) for pair in profile.above(level + way * error) for end in pair)
            blur += sum(
                arb(profile.log_sliver(a, b)).exp() for a, b in zip(ends[::2], ends[1::2], strict=True) if a < b
            )
        return self._mass(spans) + arb(0, blur.abs_upper())

    def strength(self) -> Ball:
        assert self._hypothesis is not None
        rb = make("div", *self._densities.values())
        if (ball := self._estimator.ball(rb, {self._x: self._hypothesis})).is_zero():
            return ball
        level = float(ball.log())
        for profile in self._profiles:
            profile.require_reach(self._hypothesis)
        return self._content(list(self._below(level)), level, self._error(level) + float(ball.log().rad()))

    def plausible_content(self) -> Ball:
        return self._content(self._above(0), 0, self._error(0))

    def _region(self, level: float, error: float) -> list[tuple[Ball, Ball]]:
        for profile in self._profiles:
            profile.require_settled_ends(level)
        inner, outer = self._above(level + error), self._above(level - error)
        if [span.profile for span in inner] != [span.profile for span in outer]:
            raise OutOfReach("RB stays too close to a level for its crossings to be told")
        ends: list[tuple[Ball, Ball]] = []
        for before, span, wide in zip([None, *inner], inner, outer, strict=False):
            low, high = (span.profile.place(*pair) for pair in zip(span[1:], wide[1:], strict=True))
            meets = (
                before and before.high == -span.low == math.inf and before.profile.line.high is span.profile.line.low
            )
            ends.append((ends.pop()[0] if meets else low, high))
        return ends

    def plausible_region(self) -> list[tuple[Ball, Ball]]:
        return self._region(0, self._error(0))

    def gamma_region(self, content: Fraction) -> list[tuple[Ball, Ball]]:
        top = max(profile.top for profile in self._profiles)

        def excess(depth: float) -> float:
            """It rises with the depth, and nearly in a straight line."""
            spans = self._above(top - depth**2)
            return sum(math.exp(p.log_mass("posterior", (a, b))) for p, a, b in spans) - float(content)

        from scipy.optimize import brentq

        if (deep := next((2.0**k for k in range(12) if excess(2.0**k) > 0), None)) is None or excess(1e-4) > 0:
            raise OutOfReach("no level of RB leaves that content")
        depth = brentq(excess, 1e-4, deep, xtol=1e-11)
        level, slope = top - depth**2, (excess(depth * 1.001) - excess(depth)) / (0.002 * depth**2)
        miss = float(abs(self._mass(self._above(level)) - float(content)).abs_upper())
        if not miss < 1e-4 * slope:
            raise OutOfReach("no level of RB leaves that content")
        return self._region(level, self._error(level) + 2 * miss / slope)

    def estimates(self) -> list[Ball]:
        top = max(profile.top for profile in self._profiles)
        floor, found = top - 10 * self._error(top), list[Ball]()
        for place in (place for profile in self._profiles for place in profile.summits(floor)):
            found += [] if any(place == other or place.overlaps(other) for other in found) else [place]
        return sorted(found, key=arb.mid)

    def probability(self, kind: str, low: Term, high: Term) -> Ball:
        """Under the prior or the posterior."""
        self._profiles  # noqa: B018  (both must have mass 1)
        return self._mass([_Span(p, -math.inf, math.inf) for p in self._profiles_between(low, high)], kind)
