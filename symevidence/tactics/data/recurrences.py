"""Equations that hold at every index or argument of an unknown function, and their instances."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ...syntax.names import DRAWN
from ...syntax.substitution import substitute
from ...syntax.terms import CALCULUS, ONE, TRUE, ZERO, Term, lift, make, subterms, variable
from ...syntax.walk import unquantified
from ..points import estimate, linear_root, truth_at
from ..scope import Scope

_FAR, _MOST_INSTANCES = 1000, 40


def calls_in(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(t for term in terms for t in subterms(term) if t.op == "call"))


def whole_indices(*terms: Term) -> list[int]:
    values = (estimate(call.args[0], {}) for call in calls_in(*terms) if not call.free)
    return [int(value) for value in values if value is not None and value.denominator == 1]


class Law(NamedTuple):
    """A hypothesis such as a[k + 1] == 2*a[k] or f(x + y) == f(x) + f(y), with what it is quantified over."""

    stated: Term
    names: list[str]
    condition: Term
    equation: Term

    def at(self, *values: Term) -> Term:
        return substitute(self.equation, dict(zip(self.names, values, strict=True)))

    def allows(self, *values: Term) -> bool:
        return truth_at(substitute(self.condition, dict(zip(self.names, values, strict=True))), {}) != "false"

    @property
    def shifts(self) -> list[int]:
        """In order, each c of an index k + c. There are none unless it is a recurrence without end."""
        k, arguments = self.names[0], [call.args[0] for call in calls_in(self.equation)]
        if self.names[1:] or truth_at(self.condition, {k: Fraction(_FAR)}) != "true":
            return []
        shifts = {estimate(argument - variable(k), {k: Fraction(n)}) for argument in arguments for n in (1, _FAR)}
        whole = sorted(int(shift) for shift in shifts if shift is not None and shift.denominator == 1)
        return whole if len(whole) == len(shifts) > 1 and whole[-1] - whole[0] < 5 else []

    def spanning(self, lo: int, hi: int) -> list[Term]:
        """The k at which a recurrence ties together the terms from lo to hi."""
        return [k for k in map(lift, range(lo - self.shifts[0], hi - self.shifts[-1] + 1)) if self.allows(k)]

    def reaching(self, empty: Scope, calls: list[Term]) -> Iterator[tuple[Term, ...]]:
        """Values at which it speaks of some of these calls."""
        choices = (self._aiming(empty, {}, name, calls) for name in self.names)
        found = list(product(*(dict.fromkeys([ZERO, ONE, *roots] if self.names[1:] else roots) for roots in choices)))
        for *others, _ in found[:] if self.names[1:] else ():  # so that f(x*y) too may be the first call
            fixed = dict(zip(self.names, others, strict=False))
            found += [(*others, root) for root in self._aiming(empty, fixed, self.names[-1], calls[:1])]
        return islice((values for values in dict.fromkeys(found) if self.allows(*values)), _MOST_INSTANCES)

    def _aiming(self, empty: Scope, fixed: dict[str, Term], name: str, calls: list[Term]) -> list[Term]:
        """The values of one more variable at which a call of the equation is one of these."""
        unknown = empty.fresh("u", self.stated, *calls)
        own = (call for call in calls_in(self.equation) if call.free - fixed.keys() == {name})
        pairs = ((a, b) for b, a in product(calls, own) if a.name == b.name)
        gaps = (substitute(a.args[0], fixed | {name: unknown}) - b.args[0] for a, b in pairs)
        roots = (root for gap in gaps if (root := linear_root(gap, unknown.name)))
        return [empty.normal(root) for root in roots if empty.holds(make("defined", root))]


def laws_in(given: Iterable[Term]) -> list[Law]:
    """Those that tie a function's values to each other, or give them a formula. Others relate columns of data."""
    laws = []
    for hypothesis in (h for h in given if h.op == "forall" and "call" in h.ops and h.ops.isdisjoint(CALCULUS)):
        names, body = unquantified(hypothesis)
        condition, equation = body.args if body.op in ("when", "implies") else (TRUE, body)
        calls = calls_in(equation)
        is_plain = all(len(call.args) == 1 and DRAWN not in call.name for call in calls)
        if equation.op == "==" and calls and is_plain and condition.free <= set(names) and "call" not in condition.ops:
            law = Law(hypothesis, names, condition, equation)
            laws += [law] * bool(law.shifts or len({call.name for call in calls}) == 1)
    return laws


def with_plain_arguments(empty: Scope, term: Term) -> Term:
    """So that a[3 + 1] and a[4] are one term."""
    if "call" not in term.ops or term.op in CALCULUS:
        return term
    args = [with_plain_arguments(empty, arg) for arg in term.args]
    return term.with_args(map(empty.normal, args) if term.op == "call" else args)
