"""A term for all w beyond a point, as a short sum of scales such as exp(-w**2)/w, with ball coefficients.

The claim of an expansion is that at each such w, some numbers inside the balls make it equal to the term.
Unlike a limit, it holds from a known point on, so it bounds the tail of an integral and rules out zeros.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cmp_to_key, reduce
from math import factorial
from typing import Any

from flint import arb, fmpq

from ..functions import CORNERED, FUNCTIONS, ODD, WAVES
from ..kernel import balls
from ..kernel.balls import NoValue, Unsure
from ..kernel.calculus import derivative, domain
from ..kernel.errors import Rejected
from ..syntax.formulas import at_arguments, instance, parsed, when_large
from ..syntax.substitution import replace, substitute
from ..syntax.terms import COMPARE, ZERO, Term, all_of, infinite, lift, make, variable
from .charts import W
from .constants import Ball, Constants, OutOfReach, as_fraction, is_exactly_zero

# A scale is exp(sum of rational * basis). A basis is a scale that grows without bound, a Multiple of one, or
# an integer n for log taken n times of w. So w**2 is {(1, 2)}, and exp(-w) is {(0, -1)}.
Scale = frozenset[tuple[Any, Any]]
Expansion = dict[Scale, balls.Value]
_CONSTANT: Scale = frozenset()
_ONE, _MOST_TERMS = fmpq(1), 5
_U, _SHARE = variable("u"), variable("share")  # a share is some number between 0 and 1


@dataclass(frozen=True, eq=False)
class Multiple:
    """A scale times a factor inside a ball. The factor may vary with w, so it cancels only against itself."""

    factor: Ball
    scale: Scale


def _logarithm_taken(times: int) -> Scale:
    return frozenset({(times + 1, _ONE)})


_LOG_W = _logarithm_taken(1)


def _depth(scale: Scale) -> int | None:
    """n, if the scale is log taken n times of w."""
    (basis, power), *others = scale or [(None, 0)]
    return basis - 1 if isinstance(basis, int) and basis and power == 1 and not others else None


def _collected(pairs: Iterable[tuple[Any, balls.Value]]) -> dict[Any, balls.Value]:
    total: dict[Any, balls.Value] = {}
    for key, c in pairs:
        total[key] = total[key] + c if key in total else c
    return {key: c for key, c in total.items() if not c == 0}  # noqa: SIM201  (for a ball, != is a stronger claim)


def _product(left: Scale, right: Scale, power: Any = 1) -> Scale:
    """left*right**power."""
    return frozenset(_collected([*left, *((basis, c * power) for basis, c in right)]).items())


def _log(scale: Scale) -> Expansion:
    return _collected(
        (basis.scale, c * basis.factor)
        if isinstance(basis, Multiple)
        else (_logarithm_taken(basis) if isinstance(basis, int) else basis, c)
        for basis, c in scale
    )


def _compare(left: Scale, right: Scale) -> int:
    """Which scale is the larger in the end. It only guides the arithmetic, and no bound rests on it."""
    if (a := _depth(left)) is not None and (b := _depth(right)) is not None:
        return (a < b) - (a > b)
    if not (log := _log(_product(left, right, -1))):
        return 0
    return 1 if arb(log[_largest(log)]).mid() > 0 else -1


def _largest(expansion: Expansion) -> Scale:
    return max(expansion, key=cmp_to_key(_compare))


def _without_cancelling(term: Term) -> Term | None:
    """By the mean value theorem, for a function of u = exp(-w) that is exactly 0 at u = 0."""
    near = make("exp", -W)
    if (f := replace(term, near, _U)).free & {W.name, _SHARE.name} or not is_exactly_zero(
        substitute(f, {_U.name: ZERO})
    ):
        return None
    return near * substitute(derivative(f, _U.name), {_U.name: _SHARE * near})


class Beyond:
    """Raises Unsure where the start is too early for a bound."""

    def __init__(self, constants: Constants, start: Ball, order: int = 1) -> None:
        """A higher order costs more, and helps where leading terms cancel."""
        self.constants, self.start, self.order = constants, start, order
        self._found: dict[Term, Expansion] = {W: {_logarithm_taken(0): _ONE}, _SHARE: {_CONSTANT: arb(0.5, 0.5)}}
        self._range = cache(self._range_of)

    def sign(self, term: Term) -> int:
        """The sign that the term keeps from the start on."""
        if not (expansion := self._expand(term)) or not (factor := self._over(expansion, _largest(expansion))) != 0:
            raise Unsure
        return 1 if factor > 0 else -1

    def integral(self, term: Term) -> Ball:
        return sum((c * self._integral_of(scale) for scale, c in self._expand(term).items()), arb(0))

    def _integral_of(self, scale: Scale) -> Ball:
        (basis, power), *others = scale or [(None, 0)]
        if not others and basis == 0 and power < 0:
            return (power * self.start).exp() / -power
        if not others and basis == 1 and power < -1:
            return self.start ** (power + 1) / -(power + 1)
        return self._range(_product(scale, _logarithm_taken(0), 2)).union(arb(0)) / self.start

    # Bounds

    def _least(self, scale: Scale) -> Ball:
        if (times := _depth(scale)) is None:
            return 1 / self._most(_product(_CONSTANT, scale, -1))
        if not (least := reduce(lambda x, _: x.log(), range(times), self.start)) > 0:
            raise Unsure
        return least

    def _most(self, scale: Scale) -> Ball:
        powers = dict(scale)
        if not scale:
            return arb(1)
        if all(isinstance(basis, int) for basis in powers) and sorted(powers.values()) == [-1, 1]:
            below, above = sorted(powers, key=powers.__getitem__)
            if 0 < below < above:  # a product of ratios log(y)/y, each of which falls once y is past e
                *ys, _ = (self._least(_logarithm_taken(n)) for n in range(below - 1, above))
                return reduce(arb.__mul__, (y.log() / y if y > 3 else arb(-1).exp() for y in ys))
        if not (log := _log(scale)):
            raise Unsure
        if _depth(top := _largest(log)) is None and log.get(_LOG_W, 0) > 0:  # w is an easier bound than its logarithm
            log = _collected((_logarithm_taken(0) if s == _LOG_W else s, c) for s, c in log.items())
        if not (factor := self._over(log, top)) < 0:
            raise Unsure
        return (factor.upper() * self._least(top)).exp()

    def _range_of(self, scale: Scale) -> Ball:
        return self._most(scale).union(arb(0)) if scale else arb(1)

    def _over(self, expansion: Expansion, scale: Scale = _CONSTANT) -> Ball:
        """A ball that holds the expansion divided by a scale."""
        return sum((c * self._range(_product(other, scale, -1)) for other, c in expansion.items()), arb(0))

    # Arithmetic

    def _shortened(self, terms: Iterable[tuple[Scale, balls.Value]]) -> Expansion:
        if len(expansion := _collected(terms)) <= _MOST_TERMS:
            return expansion
        scales = sorted(expansion, key=cmp_to_key(_compare), reverse=True)
        kept, rest = scales[: _MOST_TERMS - 1], scales[_MOST_TERMS - 1 :]
        return {s: expansion[s] for s in kept} | {rest[0]: self._over({s: expansion[s] for s in rest}, rest[0])}

    def _times(self, left: Expansion, right: Expansion) -> Expansion:
        return self._shortened((_product(s, t), a * b) for s, a in left.items() for t, b in right.items())

    def _near(self, function: Term, x: Expansion) -> Expansion:
        """A function of u at a bounded expansion, by Taylor's theorem with Lagrange's remainder."""
        centre, small = x.get(_CONSTANT, fmpq(0)), {scale: c for scale, c in x.items() if scale}
        slopes = [function, derivative(function, _U.name)] if small else [function]
        with suppress(Rejected):  # some functions have only a first derivative here
            while small and len(slopes) <= self.order:
                slopes.append(derivative(slopes[-1], _U.name))
        terms: list[tuple[Scale, balls.Value]] = []
        power: Expansion = {_CONSTANT: _ONE}
        try:
            along = {_U.name: centre + self._over(small).union(arb(0))}
            for n, slope in enumerate(slopes):
                power = self._times(power, small) if n else power
                spread = balls.value(slope, along)
                c = spread if 0 < n == len(slopes) - 1 else balls.value(slope, {_U.name: centre})
                terms += [(scale, c * weight / factorial(n)) for scale, weight in power.items()]
        except NoValue:
            raise Unsure from None
        return self._shortened(terms)

    def _factored(self, term: Term) -> tuple[Scale, Expansion]:
        """The largest scale, and the bounded expansion that it multiplies."""
        top = _largest(expansion := self._expand(term) or {_CONSTANT: fmpq(0)})
        return top, {_product(scale, top, -1): c for scale, c in expansion.items()}

    def _expand(self, term: Term) -> Expansion:
        if term not in self._found:
            self._found[term] = self._expanded(term)
        return self._found[term]

    def _expanded(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if term.free.isdisjoint((W.name, _SHARE.name)):
            return _collected([(_CONSTANT, self._constant(term))])
        match op:
            case "add":
                total = self._shortened(pair for arg in args for pair in self._expand(arg).items())
                is_blurred = _CONSTANT in total and arb(total[_CONSTANT]).contains(0)
                with suppress(Rejected):
                    return self._expand(exact) if is_blurred and (exact := _without_cancelling(term)) else total
                return total
            case "Abs":
                return self._expand(self.sign(args[0]) * args[0])
            case "mul":
                return reduce(self._times, map(self._expand, args))
            case "neg":
                return self._expand(-1 * args[0])
            case "div":
                return self._expand(args[0] * args[1] ** -1)
            case "pow":
                return self._power(*args)
            case "exp":
                return self._exp(self._expand(args[0]))
            case "log":
                top, rest = self._factored(args[0])
                for scale in filter(_depth, _log(top)):
                    self._least(scale)  # a scale must be positive, and log(log(w)) is not at first
                return self._shortened([*_log(top).items(), *self._near(make("log", _U), rest).items()])
            case "erfc":
                return self._expand(1 - make("erf", *args))
        return self._function(term)

    def _constant(self, term: Term) -> balls.Value:
        """sqrt(2)**2 stays exact, so that the scales which it multiplies can cancel."""
        value = self.constants.value(term)
        is_hidden = term.op == "pow" and (exactly := as_fraction(term)) is not None
        return self.constants.value(lift(exactly or 0)) if is_hidden else value

    def _power(self, base: Term, power: Term) -> Expansion:
        if W.name in power.free or not isinstance(n := self.constants.value(power), fmpq):
            return self._expand(make("exp", power * make("log", base)))
        if n.q == 1 and base.op in ("mul", "div", "neg"):
            return self._expand(
                base.args[0] ** power * lift(-1) ** power
                if base.op == "neg"
                else base.with_args(arg**power for arg in base.args)
            )
        if n.q == 1 and 0 < n <= 4:
            return reduce(self._times, [self._expand(base)] * int(n.p))
        top, rest = self._factored(base)
        return self._times({_product(_CONSTANT, top, n): _ONE}, self._near(make("pow", _U, balls.fraction(n)), rest))

    def _exp(self, x: Expansion) -> Expansion:
        growing = {scale: c for scale, c in x.items() if _compare(scale, _CONSTANT) > 0}
        scale = frozenset(
            (s if (depth := _depth(s)) is None else depth, c) if isinstance(c, fmpq) else (Multiple(c, s), _ONE)
            for s, c in growing.items()
        )
        bounded = self._near(make("exp", _U), {s: c for s, c in x.items() if s not in growing})
        return self._times({scale: _ONE}, bounded)

    def _tends_to(self, term: Term, point: Term) -> bool:
        gap = self._expand(term if infinite(point) else term - point)
        return bool(gap) and _compare(_largest(gap), _CONSTANT) == (1 if infinite(point) else -1)

    def _stays(self, condition: Term) -> bool:
        """Whether the condition is seen to hold from the start on."""
        if W.name not in condition.free:
            return balls.truth(condition, self.constants) is True
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self._stays, condition.args))
        return condition.op in COMPARE and COMPARE[condition.op](self.sign(condition.args[0] - condition.args[1]), 0)

    def _function(self, call: Term) -> Expansion:
        op = call.op
        if op not in FUNCTIONS or op in CORNERED or any(W.name in arg.free for arg in call.args[:-1]):
            raise OutOfReach(f"{op} has no expansion here")
        function, (*fixed, u) = FUNCTIONS[op], call.args
        top = _largest(x := self._expand(u) or {_CONSTANT: fmpq(0)})
        growth = _compare(top, _CONSTANT)
        for point, formula, given in function.edges:
            if self._tends_to(u, parsed(point)) and self._stays(all_of(instance(given, call), domain(call))):
                return self._expand(at_arguments(parsed(formula), call))
        if growth > 0 and op in WAVES:
            return {_CONSTANT: arb(0, 1)}
        if growth < 0 and function.near_zero:
            return self._expand(instance(function.near_zero, call))
        if growth > 0 and function.when_large and self.sign(u) > 0:
            return self._expand(when_large(call, _SHARE))
        if growth > 0 and op in ODD and self.sign(u) < 0:
            return self._expand(-make(op, -u))
        return self._near(make(op, *fixed, _U), x)
