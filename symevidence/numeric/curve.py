"""RB as a function of the parameter, for given numbers: cut into arcs on which it only rises or only falls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq_poly

from ..crosscheck import evaluation
from ..crosscheck.quadrature import Unreliable, integral, mp
from ..evidence.families import Member, recognise
from ..kernel import balls
from ..kernel.algebra import as_term
from ..kernel.balls import Unsure
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, RELATIONS, ZERO, Term, add, all_of, branches, infinite, lift, make, subterms
from ..tactics.logic import binders_in
from ..tactics.points import estimate, linear_root
from ..tactics.prover import open_scope
from ..tactics.scope import OutOfTime, Scope, negation, right_side
from ..tactics.shapes import coefficients, powers, roots, summands
from .digits import Ball, as_mpf
from .tails import probability

_SECONDS = 20.0


@dataclass(eq=False)
class Place:
    """A value of the parameter. `exact` is a term for it, where it has one."""

    ball: Callable[[], Ball]
    exact: Term | None = None

    @staticmethod
    def of(term: Term) -> Place:
        return Place(lambda: infinite(term) * arb("inf") if infinite(term) else arb(balls.value(term, {})), term)


class Doubts(set[str]):
    """What was computed without proof."""

    def value(self, term: Term, point: dict[str, Ball]) -> Ball:
        """Rigorous where Arb can do it. An improper integral goes to mpmath, which is trusted to 29 digits."""
        if "Integral" not in term.ops:
            return arb(balls.value(term, point))
        self.add("an integral with no closed form was computed by quadrature")
        return self.estimated(lambda: evaluation.value(term, {name: mp.mpf(as_mpf(x)) for name, x in point.items()}))

    def estimated(self, compute: Callable[[], object]) -> Ball:
        try:
            return arb(compute()) * arb(1, 1e-29)
        except (Unreliable, evaluation.NoValue):
            raise Unsure from None


class Stretch:
    """A range on which the formulas have no cases left. They are read with symbols, then given their numbers."""

    def __init__(
        self,
        scope: Scope,
        x: Term,
        ends: tuple[Term, Term],
        rb: Term,
        posterior: Term,
        numbers: dict[str, Term],
        doubts: Doubts,
    ) -> None:
        self.x, self.doubts = x, doubts
        self.lower, self.upper = (Place.of(substitute(end, numbers)) for end in ends)
        self.rb, self.posterior = substitute(rb, numbers), substitute(posterior, numbers)
        self.is_zero = not scope.form(rb).coefficient
        bases, exponent = powers(scope, scope.form(rb), x)
        logs = (as_term(power) * make("log", make("Abs", base)) for base, power in bases.items())
        shape = add(*logs, as_term(exponent))  # log RB, up to a constant
        self.shape, self.factor = substitute(shape, numbers), substitute(rb / make("exp", shape), numbers)
        self.components = self._components(scope, posterior, ends, numbers)
        self.scope = open_scope(
            [make("<", self.lower.exact or ZERO, x), make("<", x, self.upper.exact or ZERO)], _SECONDS
        )

    def _components(
        self, scope: Scope, posterior: Term, ends: tuple[Term, Term], numbers: dict[str, Term]
    ) -> list[tuple[Member, Term]] | None:
        """The posterior as a mixture of named distributions, if it is one."""
        for terms in ([posterior], summands(posterior, self.x)):
            parts = list(map(scope.form, terms))
            with suppress(Rejected):
                found = [recognise(scope, part, self.x, *ends) for part in parts if part.coefficient]
                if all(found):
                    return [
                        (
                            Member(m.family, {k: substitute(v, numbers) for k, v in m.parameters.items()}),
                            substitute(as_term(w), numbers),
                        )
                        for m, w in filter(None, found)
                    ]
        return None

    def height(self, x: Ball) -> Ball:
        """log RB."""
        return self.doubts.value(self.rb, {self.x.name: x}).log()

    def end_height(self, end: Place) -> Term | None:
        """The limit of log RB at an end of the stretch, from inside."""
        if self.is_zero:
            return -INFINITY
        assert end.exact is not None
        sign = 1 if end is self.lower else -1
        with suppress(Rejected):
            limit = make(
                "Limit",
                substitute(self.shape, {self.x.name: sign * self.x}),
                end.exact if sign > 0 else -end.exact,
                name=self.x.name,
            )
            value = right_side(open_scope([], _SECONDS).facts.take_limit(limit))
            return (
                value
                if infinite(value)
                else value + make("log", substitute(self.factor, {self.x.name: lift(self.inner_point())}))
            )
        return None

    def inner_point(self) -> Fraction:
        low, high = (
            None if infinite(end.exact or ZERO) else estimate(end.exact or ZERO, {}) for end in (self.lower, self.upper)
        )
        return Fraction(_between(low, high))

    def turning_points(self) -> list[Place] | None:
        """Every point inside at which the slope is zero, in order. None if RB is constant."""
        if self.is_zero:
            return None
        if binders_in(self.shape) and any(self.x.name in b.free for b in binders_in(self.shape)):
            return self._scanned()
        slope = self.scope.form(derivative(self.shape, self.x.name))
        if not slope.coefficient:
            return None
        found: list[Place] = []
        for base in (
            base
            for base, n in slope.powers
            if n > 0 and self.x.name in base.free and not self.scope.shows(base, "!=", 0)
        ):
            polynomial = coefficients(self.scope, self.scope.form(base), self.x)
            if polynomial and all(c.is_number for c in polynomial.values()):
                found += _real_roots({int(n): c.coefficient for n, c in polynomial.items()})
            elif (zeros := self._all_zeros(base)) is not None:
                found += map(Place.of, zeros)
            else:
                return self._scanned()
        with ctx.workprec(4000):
            return sorted(
                (p for p in found if self.lower.ball() < p.ball() < self.upper.ball()), key=lambda p: p.ball().mid()
            )

    def _all_zeros(self, factor: Term) -> list[Term] | None:
        with suppress(Rejected, OutOfTime):
            zeros = [root for root in roots(self.scope, factor, self.x) if self.scope.holds(make("defined", root))]
            self.scope.prove(make("when", all_of(*(make("!=", self.x, root) for root in zeros)), make("!=", factor, 0)))
            return zeros
        return None

    def _scanned(self) -> list[Place]:
        """Peaks and troughs seen on a grid, refined by parabolas. Others may have been missed."""
        self.doubts.add("the peaks of RB were found by a scan")
        with ctx.workprec(140):
            along, samples = path(self.lower.ball(), self.upper.ball()), []
            for u in (arb(step) / 4 for step in range(-48, 49)):
                with suppress(Unsure):
                    samples += [(u, height.mid())] if (height := self.height(along(u))).is_finite() else []

            def rise(u: Ball) -> Ball:
                step = arb(2) ** -34
                return (self.height(along(u + step)) - self.height(along(u - step))).mid()

            found = [
                along(zero_between(rise, a, b, 64)).mid() * arb(1, 1e-18)
                for (a, low), (_, middle), (b, high) in zip(samples, samples[1:], samples[2:], strict=False)
                if (middle - low) * (high - middle) < 0
            ]
        return [Place(partial(arb, ball)) for ball in found]

    def mass(self, low: Place, high: Place) -> Ball:
        """The posterior probability between two places."""
        if self.components is not None:
            total = arb(0)
            for member, weight in self.components:
                ends = (
                    None if p.exact is not None and _same(p.exact, member.part(side)) else p.ball()
                    for p, side in ((low, "lower"), (high, "upper"))
                )
                total += self.doubts.value(weight, {}) * probability(
                    member.family, {k: self.doubts.value(v, {}) for k, v in member.parameters.items()}, *ends
                )
            return total
        a, b = low.ball(), high.ball()
        if a.is_finite() and b.is_finite() and not binders_in(self.posterior):
            with suppress(Unsure):
                return balls.value(
                    make(
                        "Integral",
                        self.posterior,
                        make("variable", name="#a"),
                        make("variable", name="#b"),
                        name=self.x.name,
                    ),
                    {"#a": a, "#b": b},
                )
        raise Unsure

    def estimated_mass(self, low: Place, high: Place) -> Ball:
        self.doubts.add("a posterior probability was computed by quadrature")
        return self.doubts.estimated(
            lambda: integral(
                evaluation.as_function(self.posterior, self.x.name, {}),
                *(mp.mpf(as_mpf(p.ball())) for p in (low, high)),
            )
        )


def _between(low: Any, high: Any) -> Any:
    """A point inside a range of numbers or of terms. None stands for an infinite end."""
    if low is None:
        return 0 if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2


def _same(a: Term, b: Term) -> bool:
    return infinite(a) == infinite(b) if infinite(a) or infinite(b) else estimate(a - b, {}) == 0


def _real_roots(polynomial: dict[int, Fraction]) -> Iterator[Place]:
    """Of an irreducible polynomial."""
    c = [polynomial.get(n, Fraction(0)) for n in range(max(polynomial) + 1)]
    if len(c) == 2:
        yield Place.of(lift(-c[0] / c[1]))
    elif len(c) == 3 and (discriminant := c[1] ** 2 - 4 * c[0] * c[2]) > 0:
        yield from (Place.of((sign * make("sqrt", discriminant) - c[1]) / (2 * c[2])) for sign in (-1, 1))
    elif len(c) > 3:

        def real() -> list[Ball]:
            return sorted(
                (z.real for z, _ in fmpq_poly(list(map(balls.exact, c))).complex_roots() if z.imag.is_zero()),
                key=arb.mid,
            )

        yield from (Place(lambda i=i: real()[i]) for i in range(len(real())))  # type: ignore[misc]


def path(low: Ball, high: Ball) -> Callable[[Ball], Ball]:
    """A rising map from the whole line onto an interval, which reaches any scale in few steps."""
    if low.is_finite() and high.is_finite():
        return lambda u: low + (high - low) / (1 + (-u).exp()) if u.mid() < 0 else high - (high - low) / (1 + u.exp())
    if low.is_finite() or high.is_finite():
        return (lambda u: low + u.exp()) if low.is_finite() else (lambda u: high - (-u).exp())
    return lambda u: u.sinh()


def zero_between(f: Callable[[Ball], Ball], a: Ball, b: Ball, bits: int) -> Ball:
    """An estimate of the zero of f between points of opposite sign: secants, with bisection as a safeguard."""
    fa, fb = f(a).mid(), f(b).mid()
    for step in range(6 * bits):
        c = (b - fb * (b - a) / (fb - fa)).mid()
        if not c.is_finite() or not (c - a) * (c - b) < 0 or step % 4 == 3 and step < 120 and abs(b - a) > 0.01:
            c = ((a + b) / 2).mid()
        if not (value := f(c)).is_finite():
            raise Unsure
        if value.contains(0) or abs(c - b) < arb(2) ** -bits * (1 + abs(c)) and abs(value) < abs(fb) / 2 or c in (a, b):
            return c
        a, fa = (b, fb) if value.mid() * fb < 0 else (a, fa / 2)
        b, fb = c, value.mid()
    return b


def stretches(
    given: list[Term],
    x: Term,
    ends: tuple[Term, Term],
    rb: Term,
    posterior: Term,
    numbers: dict[str, Term],
    doubts: Doubts,
) -> list[Stretch]:
    """Cut the range wherever a formula changes its case."""
    cases = [t for term in (rb, posterior) for t in subterms(term) if t.op in RELATIONS or t.op == "Abs"]
    cuts = [linear_root(t.args[0] - (t.args[1] if t.args[1:] else 0), x.name) for t in cases if x.name in t.free]
    heights = {
        estimate(substitute(cut, numbers), {}): cut
        for cut in cuts
        if cut is not None
        and balls.settled(substitute(all_of(make("<", ends[0], cut), make("<", cut, ends[1])), numbers), {})
    }
    found = []
    inner_cuts = [heights[value] for value in sorted(value for value in heights if value is not None)]
    for low, high in pairwise([ends[0], *inner_cuts, ends[1]]):
        inner = lift(_between(*(None if infinite(end) else end for end in (low, high))))
        at = numbers | {x.name: substitute(inner, numbers)}
        facts = [t if balls.settled(substitute(t, at), {}) else negation(t) for t in cases if t.op in RELATIONS]
        scope = open_scope(
            [
                *given,
                *facts,
                *(make("<", a, b) for a, b in ((low, x), (x, high)) if not infinite(a) and not infinite(b)),
            ],
            _SECONDS,
        )
        found.append(Stretch(scope, x, (low, high), _chosen(rb, at), _chosen(posterior, at), numbers, doubts))
    return found


def _chosen(term: Term, at: dict[str, Term]) -> Term:
    if term.op == "Piecewise":
        return next(_chosen(value, at) for value, case in branches(term) if balls.settled(substitute(case, at), {}))
    return term if term.op == "Integral" else term.with_args(_chosen(arg, at) for arg in term.args)
