"""What the Unicode and LaTeX dialects share: functions and binders in the notation that their records give."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from string import Template

from ..functions import FUNCTIONS
from ..functions.record import Fences, Function, Mark, Notation
from ..syntax import binders
from ..syntax.binders import Binder
from ..syntax.sequences import is_element
from ..syntax.terms import Term, variable
from ..syntax.walk import ATOM, POWER, Dialect, Printed, side_of


class Typeset(Dialect):
    @abstractmethod
    def notation(self, function: Function) -> Notation: ...
    @abstractmethod
    def template(self, binder: Binder) -> str: ...
    @abstractmethod
    def symbol(self, name: str) -> str: ...
    @abstractmethod
    def small(self, term: Term) -> str:
        """For an index, an exponent or the end of a range."""

    @abstractmethod
    def arguments(self, args: Sequence[Term]) -> str: ...
    @abstractmethod
    def fenced(self, term: Term, fences: Fences) -> str: ...
    @abstractmethod
    def from_side(self, point: Term, side: str) -> str: ...
    @abstractmethod
    def scope(self, binder: Binder) -> tuple[float, float]:
        """How tightly the body must hold together, and how tightly the whole then does."""

    def function(self, term: Term) -> Printed:
        notation, args = self.notation(FUNCTIONS[term.op]), term.args
        if isinstance(notation, Fences):
            return self.fenced(args[0], notation), ATOM
        if isinstance(notation, Mark):
            return notation.before + self.at(ATOM, args[0]) + notation.after, POWER
        head = re.sub(r"#(\d)", lambda slot: self.small(args[int(slot[1]) - 1]), notation)
        rest = [arg for position, arg in enumerate(args, 1) if f"#{position}" not in notation]
        return head + (self.arguments(rest) if rest else ""), ATOM

    def filled(self, op: str, **slots: str) -> str:
        return Template(self.template(binders.RECORDS[op])).substitute(slots)

    def bound(self, term: Term, **slots: str) -> Printed:
        level, binding = self.scope(binders.RECORDS[term.op])
        return self.filled(term.op, x=self.symbol(term.name), body=self.at(level, term.args[0]), **slots), binding

    def ranged(self, term: Term) -> Printed:
        return self.bound(term, lower=self.small(term.args[1]), upper=self.small(term.args[2]))

    def limit(self, term: Term) -> Printed:
        point, side = term.args[1], side_of(term)
        return self.bound(term, point=self.from_side(point, side) if side in ("+", "-") else self.small(point))


def takes_a_prime(derivative: Term) -> bool:
    """Whether it is the derivative of an unknown function in its one argument."""
    body = derivative.args[0]
    return body.op == "call" and not is_element(body) and body.args == (variable(derivative.name),)
