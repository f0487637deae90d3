"""Cutting a range wherever a formula changes its case or stops being smooth."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise, product
from typing import NamedTuple

from ..functions import CORNERED, of_sign
from ..functions.record import Sign
from ..kernel import balls
from ..kernel.balls import NoValue, precision
from ..kernel.calculus import spelled_out
from ..kernel.signs import SignTable
from ..syntax.substitution import substitute
from ..syntax.terms import RELATIONS, ZERO, Term, branches, infinite, lift, make, subterms
from .charts import between
from .constants import Constants, OutOfReach
from .zeros import in_order, zeros

_SWITCHES = CORNERED | {"Piecewise"}
_MOST_STEPS = 500


class Piece(NamedTuple):
    low: Term
    high: Term
    terms: list[Term]  # with no cases left in x
    facts: list[Term]  # what holds all over the piece, and chose the cases


class Cutter:
    """The terms keep their symbols, and `numbers` gives the values at which the cases are decided."""

    def __init__(self, constants: Constants, x: str, numbers: dict[str, Term] | None = None) -> None:
        self.constants, self.x, self.numbers = constants, x, numbers or {}

    def pieces(self, terms: Sequence[Term], low: Term, high: Term) -> list[Piece]:
        return list(self._cut(Piece(low, high, list(terms), []), frozenset()))

    def _cut(self, piece: Piece, done: frozenset[Term]) -> Iterator[Piece]:
        if (switch := next((s for term in piece.terms if (s := self._switch(term)) is not None), None)) is None:
            yield piece
            return
        gaps = [gap for gap in self._gaps(switch, piece) if gap not in done]
        cuts = [cut for gap in gaps for cut in self._zeros(gap, piece)]
        for low, high in pairwise([piece.low, *in_order(self.constants, cuts), piece.high]):
            chosen, facts = self._chosen(switch, between(low, high))
            terms = [_replaced(term, switch, chosen) for term in piece.terms]
            yield from self._cut(Piece(low, high, terms, piece.facts + facts), done.union(gaps))

    def _switch(self, term: Term) -> Term | None:
        """The first that can be decided. A branch is looked into only once it is chosen."""
        if term.ops.isdisjoint(_SWITCHES) or term.op in ("Integral", "Product"):
            return None
        for part in term.args[1:2] if term.op == "Piecewise" else term.args:
            if (inner := self._switch(part)) is not None:
                return inner
        return term if term.op == "Piecewise" or term.op in _SWITCHES and self.x in term.free else None

    def _gaps(self, switch: Term, piece: Piece) -> list[Term]:
        """The terms whose signs make the choice."""
        if switch.op == "Piecewise":
            parts = [t for t in subterms(switch.args[1]) if t.is_statement and self.x in t.free]
            if any(t.op in ("integer", "defined", "forall") for t in parts):
                raise OutOfReach(f"the condition {switch.args[1]!r} does not cut the range into intervals")
            return [t.args[0] - t.args[1] for t in parts if t.op in RELATIONS and not any(map(infinite, t.args))]
        if switch.op == "floor":
            return [switch.args[0] - step for step in self._steps(switch.args[0], piece)]
        return [a - b for a, b in combinations(switch.args, 2)] if switch.op != "Abs" else list(switch.args)

    def _steps(self, term: Term, piece: Piece) -> range:
        with precision(balls.PRECISIONS[0]):
            span = self.constants.ball(piece.low).union(self.constants.ball(piece.high))
            reach = self.constants.ball(self._at(term, self.constants.named(lambda: span)))
            if not reach.rad() < _MOST_STEPS:
                raise OutOfReach("floor has too many steps in the range")
            return range(int(reach.lower().floor().unique_fmpz()), int(reach.upper().ceil().unique_fmpz()) + 1)

    def _zeros(self, term: Term, piece: Piece) -> list[Term]:
        """With the points at which the term is not smooth, since it may change sign there too."""
        term = substitute(term, self.numbers)
        ends = smooth_ranges(self.constants, term, self.x, piece.low, piece.high)
        return [*ends[1:-1], *(z for a, b in pairwise(ends) for z in zeros(self.constants, term, self.x, a, b))]

    def _at(self, term: Term, x: Term) -> Term:
        return substitute(term, self.numbers | {self.x: x})

    def _holds(self, condition: Term, x: Term) -> bool:
        if (holds := balls.settled(self.constants.plain(self._at(condition, x)), self.constants)) is None:
            raise NoValue
        return holds

    def _chosen(self, switch: Term, x: Term) -> tuple[Term, list[Term]]:
        op, args = switch.op, switch.args
        if op == "floor":
            with precision(balls.PRECISIONS[1]):
                if (whole := self.constants.ball(self._at(switch, x)).unique_fmpz()) is None:
                    raise OutOfReach("floor could not be decided")
            return lift(int(whole)), []
        if op == "Piecewise":
            (yes, condition), *later = branches(switch)
            no = switch.with_args(args[2:]) if later else None
        elif op == "Abs":
            yes, condition, no = args[0], make(">=", args[0], 0), -args[0]
        else:
            no = switch.with_args(args[1:]) if args[2:] else args[-1]
            yes, condition = args[0], make(">=" if op == "Max" else "<=", args[0], no)
        if self._holds(condition, x):
            return yes, [condition]
        if no is None:
            raise NoValue
        return no, [make("not", condition)]


def _replaced(term: Term, switch: Term, chosen: Term) -> Term:
    if term is switch or term.op == "Integral" or term.size <= switch.size:
        return chosen if term is switch else term
    args = [_replaced(arg, switch, chosen) for arg in term.args]
    vanishes = term.op == "mul" and ZERO in args or term.op == "div" and args[0] is ZERO
    return ZERO if vanishes else term.with_args(args)


def smooth_ranges(constants: Constants, term: Term, x: str, low: Term, high: Term) -> list[Term]:
    """The ends of ranges inside which no divisor, no base of a power and no argument of a logarithm vanishes."""
    signs, ends = SignTable(()), [low, high]
    for part in reversed(subterms(constants.plain(term))):
        is_polynomial = part.op == "pow" and part.args[1].is_integer_literal and part.args[1].number >= 0
        if part.op in ("div", "pow", "sqrt", "log") and not is_polynomial:
            base = part.args[part.op == "div"]
            if x in base.free and 0 in signs.signs(base):
                inner: list[Term] = []
                with suppress(NoValue):
                    inner = [z for a, b in pairwise(ends) for z in zeros(constants, base, x, a, b)]
                ends = in_order(constants, [*ends, *inner])
        elif part.op in of_sign(Sign.NONZERO) and x in part.free:
            _refuse_poles(constants, part, x, ends)
    return ends


def _refuse_poles(constants: Constants, call: Term, x: str, ends: list[Term]) -> None:
    """Such a function changes sign only at poles, and has none where its arguments are positive."""
    plain = spelled_out(call) or call
    arguments = [a for t in subterms(plain) if t.op in of_sign(Sign.NONZERO) for a in t.args if x in a.free]
    for argument, (a, b) in product(arguments, pairwise(ends)):
        inside = substitute(argument, {x: between(a, b)})
        if constants.order(inside, ZERO) <= 0 or zeros(constants, argument, x, a, b):
            raise OutOfReach(f"{call!r} may have a pole in the range")
