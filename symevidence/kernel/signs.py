"""The signs that a term can take, read from its shape and from stated signs. This spares z3 most side conditions."""

from collections.abc import Iterable
from math import prod

from ..functions import FUNCTIONS
from ..functions.record import Sign
from ..syntax.terms import RELATIONS, TRUE, Term
from .calculus import domain, strict_arguments
from .smt import may_be_infinite

Signs = frozenset[int]
SIGNS: dict[str, Signs] = {
    **{"<": frozenset({-1}), "==": frozenset({0}), ">": frozenset({1})},
    **{"<=": frozenset({-1, 0}), "!=": frozenset({-1, 1}), ">=": frozenset({0, 1})},
}
POLYNOMIAL = frozenset({"variable", "number", "add", "neg", "mul"})
_ANY, _POSITIVE = frozenset({-1, 0, 1}), SIGNS[">"]


def _negated(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


def _of_sum(left: Signs, right: Signs) -> Signs:
    if any(a * b < 0 for a in left for b in right):
        return _ANY
    return frozenset(a or b for a in left for b in right)


def _of_function(sign: Sign, arguments: list[Signs]) -> Signs:
    match sign:
        case Sign.POSITIVE:
            return _POSITIVE
        case Sign.NONZERO:
            return _POSITIVE if all(-1 not in signs for signs in arguments) else SIGNS["!="]
        case Sign.OF_ARGUMENT:
            return arguments[0]
        case Sign.OF_SIZE:
            return frozenset(map(abs, arguments[0]))
    return _ANY


class SignTable:
    def __init__(self, facts: Iterable[Term]) -> None:
        self._stated: dict[Term, Signs] = {}
        self._signs: dict[Term, Signs] = {}
        self._defined: dict[Term, bool] = {}
        self._integers = {fact for fact in facts if fact.op == "integer" and fact.args[0].op == "variable"}
        for fact in facts:
            if fact.op in RELATIONS and not any(map(may_be_infinite, fact.args)):
                for (a, b), signs in ((fact.args, SIGNS[fact.op]), (fact.args[::-1], _negated(SIGNS[fact.op]))):
                    self._state(a - b, signs)
                    if b.op == "number":
                        self._state(a, _of_sum(signs, self.signs(b)))

    def _state(self, term: Term, signs: Signs) -> None:
        # Only facts on polynomials: a fact on log(x) must not be used to skip its own domain.
        if term.ops <= POLYNOMIAL:
            self._stated[term] = self._stated.get(term, _ANY) & signs

    def signs(self, term: Term) -> Signs:
        """The possible signs, wherever the term has a value."""
        if term not in self._signs:
            self._signs[term] = self._from_shape(term) & self._stated.get(term, _ANY)
        return self._signs[term]

    def _from_shape(self, term: Term) -> Signs:
        """The signs that the outermost operation allows, given those of its arguments."""
        parts = [self.signs(arg) for arg in strict_arguments(term)]
        match term.op:
            case "number":
                return frozenset({(term.number > 0) - (term.number < 0)})
            case "pi":
                return _POSITIVE
            case "neg":
                return _negated(parts[0])
            case "add":
                total = parts[0]
                for part in parts[1:]:
                    total = _of_sum(total, part)
                return total
            case "mul" | "div":
                total = parts[0]
                for part in parts[1:]:
                    total = frozenset(prod((a, b)) for a in total for b in part if b or term.op == "mul")
                return total
            case "pow" if term.args[1].is_integer_literal and (n := int(term.args[1].number)):
                return frozenset(sign ** (2 - n % 2) for sign in parts[0] if sign or n > 0)
            case "pow" if -1 not in parts[0] or term.args[1].op == "number":
                return _POSITIVE | (parts[0] & {0})
            case "Max" | "Min" if all(parts):
                choose = max if term.op == "Max" else min
                return frozenset(range(choose(map(min, parts)), choose(map(max, parts)) + 1))
        return _of_function(FUNCTIONS[term.op].sign, parts) if term.op in FUNCTIONS else _ANY

    def defined(self, term: Term) -> bool:
        """Whether the signs show that the term has a value."""
        if term not in self._defined:
            is_plain = bool(strict_arguments(term)) or not term.args
            self._defined[term] = is_plain and all(map(self.defined, term.args)) and self.shows(domain(term))
        return self._defined[term]

    def shows(self, statement: Term) -> bool:
        """Whether the signs show that the statement is true. False says nothing."""
        op, args = statement.op, statement.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.shows, args))
        if op in RELATIONS:
            return all(map(self.defined, args)) and self.signs(args[0] - args[1]) <= SIGNS[op]
        if op == "defined":
            return not args[0].is_statement and self.defined(args[0])
        return statement is TRUE or statement in self._integers or op == "integer" and args[0].is_integer_literal
