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
from ..syntax.walk import ATOM, LOOSEST, POWER, RELATION, SUM, Dialect, Printed, side_of
from .declarations import is_random

_BRACKETS = {"E": Fences("[", "]"), "Indicator": Fences("{", "}")}
_DENSITIES = {"pdf": "f", "cdf": "F"}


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

    @abstractmethod
    def upright(self, name: str) -> str:
        """The name of a statistic, a law or a keyword."""

    @abstractmethod
    def enclosed(self, printed: str, fences: Fences) -> str: ...
    @abstractmethod
    def subscripted(self, letter: str, index: Term) -> str: ...
    @abstractmethod
    def in_words(self, text: str) -> str: ...

    def printed(self, term: Term) -> Printed:
        match term.op:
            case "statistic" | "Indicator":
                return self._statistic(term.name or term.op, term.args)
            case "law":
                return self.upright(term.name) + self.arguments(term.args), ATOM
            case "keyword":
                return f"{self.upright(term.name)} = {self.small(term.args[0])}", LOOSEST
            case "~":
                return " ".join(self.distributed(term)), RELATION
        if is_random(term):
            what = "are random variables" if term.args[1:] else "is a random variable"
            return self.listed(term.args) + self.in_words(f" {what} with finite moments"), RELATION
        return super().printed(term)

    def distributed(self, term: Term) -> tuple[str, str, str]:
        """The subject, the tilde and the law. A bar needs no brackets while its conditions are variables."""
        subject, law = term.args
        is_bare = subject.op == "given" and not any(arg.is_statement for arg in subject.args)
        return self.at(LOOSEST if is_bare else SUM, subject), self.word(f"~{term.name}"), self.printed(law)[0]

    def _statistic(self, name: str, args: Sequence[Term]) -> Printed:
        if name in _DENSITIES:
            return self.subscripted(_DENSITIES[name], args[0]) + self.arguments(args[1:]), ATOM
        inside = f" {self.word('‖')} ".join(self.at(SUM, arg) for arg in args) if name == "KL" else self.listed(args)
        whole = self.upright(name) + self.enclosed(inside, _BRACKETS.get(name, Fences("(", ")")))
        return whole, POWER if name == "E" else ATOM  # E[X]² could be read as E[X²]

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


def takes_a_prime(body: Term, x: str) -> bool:
    """Whether its derivative is that of an unknown function in its one argument."""
    return body.op == "call" and not is_element(body) and body.args == (variable(x),)
