"""Real numbers held as terms: exact ones, and zeros that are known only through ever narrower balls."""

from collections import ChainMap
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import Any

from flint import arb, ctx

from ..kernel import balls
from ..kernel.balls import Unsure, precision
from ..kernel.context import Context
from ..kernel.errors import Rejected
from ..syntax.substitution import replace
from ..syntax.terms import Term, infinite, lift, subterms, variable

Ball = Any
_serial = count()


class OutOfReach(Unsure):
    """More precision would not help."""


@lru_cache(maxsize=1 << 10)
def as_fraction(term: Term) -> Fraction | None:
    """For a term that has a value: that value, if algebra shows it to be rational."""
    try:
        form = Context(()).normaliser.form(term)
    except Rejected:
        return None
    return Fraction(form.coefficient) if form.is_number or not form.coefficient else None


def is_exactly_zero(term: Term) -> bool:
    """For a term that has a value, but which balls cannot tell from zero."""
    return as_fraction(term) == 0


def per_precision(compute: Callable[[], Ball]) -> Callable[[], Ball]:
    remembered = cache(lambda _: compute())
    return lambda: remembered(ctx.prec)


class Constants(dict[str, Any]):
    """Names for numbers that have no closed form. It serves the kernel's evaluator as a point."""

    def __init__(self, integrate: Callable[["Constants", Term], Ball]) -> None:
        self._integrate = integrate
        self._integrals: dict[Term, Term] = {}

    def __getitem__(self, name: str) -> Ball:
        return super().__getitem__(name)()

    def named(self, compute: Callable[[], Ball]) -> Term:
        self[name := f"#constant{next(_serial)}"] = per_precision(compute)
        return variable(name)

    def plain(self, term: Term) -> Term:
        """The term with a name in place of each integral that is a constant."""
        if "Integral" not in term.ops:
            return term
        for integral in (t for t in subterms(term) if t.op == "Integral" and t.free <= self.keys()):
            if integral not in self._integrals:
                self._integrals[integral] = self.named(lambda whole=integral: self._integrate(self, whole))  # type: ignore[misc]
            term = replace(term, integral, self._integrals[integral])
        return term

    def value(self, term: Term) -> balls.Value:
        """At the working precision. `oo` is an infinite ball."""
        return infinite(term) * arb("inf") if infinite(term) else balls.value(self.plain(term), self)

    def ball(self, term: Term, point: balls.Valuation | None = None) -> Ball:
        return arb(balls.value(self.plain(term), ChainMap(dict(point), self)) if point else self.value(term))

    def middle(self, term: Term) -> Term:
        """A fraction inside the term's ball."""
        return lift(balls.fraction(self.ball(term).mid().fmpq()))

    def order(self, a: Term, b: Term) -> int:
        """-1, 0 or 1 as a is below, at or above b."""
        if infinite(a) or infinite(b) or a is b:
            return (infinite(a) > infinite(b)) - (infinite(a) < infinite(b))
        for bits in balls.PRECISIONS:
            with precision(bits):
                gap = self.value(a - b)
            if gap != 0 or gap == 0 or is_exactly_zero(a - b):
                return int(gap > 0) - int(gap < 0)
        raise OutOfReach("two points could not be told apart")
