"""The one walk that prints terms. It places the brackets, and a dialect spells each kind of term."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from ..functions import FUNCTIONS
from . import binders
from .binders import Form
from .names import DRAWN, SEQUENCE
from .sequences import is_element
from .terms import ONE, RELATIONS, SIDES, TRUE, ZERO, Term, conjuncts, infinite, make, variable

# How tightly printed text holds together. OPEN_ENDED is a sum or a limit, whose scope runs on to the right.
LOOSEST, OR, AND, NOT, RELATION, SUM, OPEN_ENDED, PRODUCT, SIGNED, POWER, ATOM = range(11)
Printed = tuple[str, float]
_EVENT_SIGNS = ("∪", "∩", "|", "ᶜ")  # the names of calls that are written as operators


class Infix(NamedTuple):
    symbol: str
    operands: float  # what holds together less tightly than this is bracketed
    binding: float


class Affix(NamedTuple):
    before: str
    after: str
    operand: float
    binding: float


def without_minus(term: Term) -> Term | None:
    """What follows the minus sign, if the term is written with one in front."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "number":
        return -term if term.number < 0 else None
    if term.op in ("mul", "div") and (first := without_minus(term.args[0])) is not None:
        return term.with_args((first, *term.args[1:]))
    return None


def chains(conjunction: Term) -> list[list[Term]]:
    """The parts of an `and`, with runs such as `0 < p` and `p < 1` kept together."""
    runs: list[list[Term]] = []
    for part in conjunction.args:
        last = runs[-1][-1] if runs else conjunction
        same_way = any({last.op, part.op} <= {"==", way, way + "="} for way in "<>")
        if same_way and last.args[1] is part.args[0]:
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def unquantified(forall: Term) -> tuple[list[str], Term]:
    """The variables of directly nested `forall`s, and what they govern."""
    names = []
    while forall.op == "forall":
        names.append(forall.name)
        forall = forall.args[0]
    return names, forall


def side_of(limit: Term) -> str:
    """Nothing at an infinite point, which has one side."""
    return "" if infinite(limit.args[1]) else SIDES.get(limit.op, "+")


def as_written(term: Term) -> Term:
    """The kernel's draw or expectation as its author would write it, apart from its parts. Any other term as it is."""
    if term.op == "call" and DRAWN in term.name:
        name = term.name.partition(DRAWN)[0]
        return make("call", term.args[1], name=name) if name.endswith(SEQUENCE) else variable(name)
    if term.op not in binders.AVERAGES:
        return term
    body = term.args[0]
    if term.op == "Regression" and body.op == "Piecewise":
        pairs = ((part, *map(as_written, part.args)) for part in conjuncts(body.args[1]))
        return make(
            "statistic", make("given", body.args[0], *(p[1] if p[1] is p[-1] else p[0] for p in pairs)), name="E"
        )
    if body.op == "Piecewise" and body.args[::2] == (ONE, ZERO) and body.args[-1] is TRUE:
        return make("statistic", body.args[1], name="P")
    return make("statistic", body, name="E")


class Dialect(ABC):
    words: ClassVar[Mapping[str, str]] = {}  # constants, relations, "and" and "-", where they differ from the text
    operators: ClassVar[Mapping[str, Infix | Affix]]  # any other is written as a call

    def at(self, level: float, term: Term) -> str:
        """The term, in brackets unless it holds together this tightly."""
        printed, binding = self.printed(term)
        return printed if binding >= level else self.bracketed(printed)

    def printed(self, term: Term) -> Printed:
        op, args = term.op, term.args
        match op:
            case "variable":
                return self.variable(term.name)
            case "number":
                return self.number(term)
            case "pi" | "oo" | "True" | "False":
                return self.word(op), ATOM
            case "add":
                return " ".join(self.summands(term)), SUM
            case "neg":
                return self.negative(args[0])
            case "mul":
                return self.product(term)
            case "div":
                return self.quotient(*args)
            case "pow":
                return self.power(*args)
            case "Piecewise":
                return self.cases(term)
            case "and":
                runs = [" ".join(self.chain(run)) if run[1:] else self.at(AND, run[0]) for run in chains(term)]
                return f" {self.word(op)} ".join(runs), AND if runs[1:] or args[0].op not in RELATIONS else RELATION
        if op in RELATIONS:
            return " ".join(self.chain([term])), RELATION
        if op in FUNCTIONS:
            return self.function(term)
        if op in binders.RECORDS:
            return self._binder(term)
        if op == "call" and DRAWN in term.name:
            return self.printed(as_written(term))
        if is_element(term):
            return self.element(term)
        if op == "given":
            return f"{self.printed(args[0])[0]} {self.word('|')} {self.listed(args[1:])}", LOOSEST
        if op == "~":
            return f"{self.at(SUM, args[0])} {self.word(op)} {self.printed(args[1])[0]}", RELATION
        operator = self.operators.get(term.name if term.name in _EVENT_SIGNS else op)
        return self._operation(operator, term) if operator else self.call(term)

    def _operation(self, operator: Infix | Affix, term: Term) -> Printed:
        if isinstance(operator, Affix):
            level = ATOM if term.args[0].op == "and" else operator.operand
            return operator.before + self.at(level, term.args[0]) + operator.after, operator.binding
        parts = [self.at(operator.operands, arg) for arg in term.args]
        if term.name == "|":
            parts = [", ".join(parts[:-1]), parts[-1]]
        return f" {operator.symbol} ".join(parts), operator.binding

    def _binder(self, term: Term) -> Printed:
        match binders.RECORDS[term.op].form:
            case Form.RANGE:
                return self.ranged(term)
            case Form.APPROACH:
                return self.limit(term)
            case Form.POINT:
                return self.derivative(term)
            case Form.AVERAGE:
                return self.printed(as_written(term))
            case Form.STATEMENT:
                names, body = unquantified(term)
                return self.forall(names, *(body.args[::-1] if body.op == "when" else [body]))

    def word(self, op: str) -> str:
        return self.words.get(op, op)

    def bracketed(self, printed: str) -> str:
        return f"({printed})"

    def listed(self, terms: Sequence[Term]) -> str:
        return ", ".join([self.printed(term)[0] for term in terms])

    def summands(self, term: Term) -> list[str]:
        """Each with its sign, apart from a positive first one."""
        signed = [("+", arg) if (size := without_minus(arg)) is None else ("-", size) for arg in term.args[1:]]
        return [self.at(SUM, term.args[0]), *[f"{self.word(sign)} {self.at(OPEN_ENDED, t)}" for sign, t in signed]]

    def chain(self, links: list[Term]) -> list[str]:
        """The first side, and then each relation with the side after it."""
        return [self.at(SUM, links[0].args[0]), *[f"{self.word(t.op)} {self.at(SUM, t.args[1])}" for t in links]]

    def negative(self, size: Term) -> Printed:
        return self.word("-") + self.at(OPEN_ENDED, size), SUM

    @abstractmethod
    def variable(self, name: str) -> Printed: ...
    @abstractmethod
    def number(self, term: Term) -> Printed: ...
    @abstractmethod
    def product(self, term: Term) -> Printed: ...
    @abstractmethod
    def quotient(self, top: Term, bottom: Term) -> Printed: ...
    @abstractmethod
    def power(self, base: Term, power: Term) -> Printed: ...
    @abstractmethod
    def cases(self, term: Term) -> Printed: ...
    @abstractmethod
    def function(self, term: Term) -> Printed: ...
    @abstractmethod
    def element(self, term: Term) -> Printed: ...
    @abstractmethod
    def call(self, term: Term) -> Printed: ...
    @abstractmethod
    def ranged(self, term: Term) -> Printed: ...
    @abstractmethod
    def limit(self, term: Term) -> Printed: ...
    @abstractmethod
    def derivative(self, term: Term) -> Printed: ...
    @abstractmethod
    def forall(self, names: list[str], claim: Term, condition: Term | None = None) -> Printed: ...
