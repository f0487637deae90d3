"""The claim syntax: text to terms, with no evaluation."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, NoReturn

from ..errors import InputError, suggestion
from ..functions import FUNCTIONS, having
from ..functions.record import Trait
from . import binders
from .binders import Binder, Form
from .names import CONSTANTS, FRACTIONS, KEYWORDS, NAME, OTHER_SPELLINGS, SEQUENCE, is_name
from .terms import RELATIONS, SIDES, Term, all_of, lift, make, misplaces_infinity, variable

MAX_LENGTH = 20_000
MAX_NESTING = 60
MAX_DIGITS = 1_000

EVENT_MEASURES = ("P", "RB", "BF")
EVENT_RELATIONS = ("subset", "disjoint", "partition", "independent")
_PLAIN = (*FUNCTIONS, "implies", "iff", "integer", "defined")
_SPECIAL = ("Piecewise", *dict.fromkeys(binder.name for binder in binders.RECORDS.values()))
_ALIASES = {alias: name for name, function in FUNCTIONS.items() for alias in function.aliases}
BUILT_IN = (*_PLAIN, *_SPECIAL, *_ALIASES)
# A user's function hides any other built-in one of its name, so that a new function never breaks a stored file.
RESERVED = frozenset(
    name for name in BUILT_IN if _ALIASES.get(name, name) not in FUNCTIONS.keys() - having(Trait.RESERVED)
)
_WRITTEN_OUT = {
    "choose": "binomial(n, k)",
    "tan": "sin(x)/cos(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "(exp(2*x) - 1)/(exp(2*x) + 1)",
    "erfc": "1 - erf(x)",
    **dict.fromkeys(("Phi", "pnorm"), "(1 + erf(x/sqrt(2)))/2"),
    **dict.fromkeys(("E", "Var"), "a moment as an Integral or a Sum"),
}
_MISPLACED = {"!": " Write factorial(n).", ",": " Join statements with 'and', and write decimals with a point."}
_SPELLINGS = {
    **{"^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*"},
    **{"∩": "&", **OTHER_SPELLINGS},
}
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<power>[-+]?[0-9]+))?|[{FRACTIONS}])"
    rf"|(?P<name>{NAME}|∞)|(?P<symbol>\*\*|[=!<>]=|'[-+]+'|\"[-+]+\"|\S)"
)


class Signature(NamedTuple):
    """What the parser knows of a function that is not built in."""

    arity: int | None = None
    is_statement: bool = False


class _Token(NamedTuple):
    kind: str
    text: str
    column: int


def parse(source: str, functions: Mapping[str, Signature] | None = None, laws: Iterable[str] = ()) -> Term:
    """Read an expression or a statement. The laws may be called with keyword arguments, and in any case of letter."""
    if len(source) > MAX_LENGTH:
        raise InputError(f"The formula has {len(source):,} characters; the limit is {MAX_LENGTH:,}.")
    return _Parser(source, functions or {}, laws).whole()


class _Parser:
    def __init__(self, source: str, functions: Mapping[str, Signature], laws: Iterable[str]) -> None:
        self.source, self.functions = source, functions
        self.laws = {law.lower(): law for law in laws}
        self.position = self.depth = 0
        self.bracketed: Term | None = None  # what the latest brackets held
        self.tokens = [self.token(found) for found in _TOKEN.finditer(source)]
        self.tokens.append(_Token("end", "", len(source.rstrip())))

    def token(self, found: re.Match[str]) -> _Token:
        kind = next(kind for kind in ("number", "name", "symbol") if found[kind])
        token = _Token(kind, _SPELLINGS.get(found[0], found[0]), found.start())
        if kind == "number" and (len(token.text) > MAX_DIGITS or abs(int(found["power"] or 0)) > MAX_DIGITS):
            self.fail(f"a number may have at most {MAX_DIGITS:,} digits; write it as a power", token)
        return token

    def fail(self, message: str, token: _Token | None = None) -> NoReturn:
        column = (token or self.next).column
        start = max(0, column - 50)
        excerpt = "".join(c if c.isprintable() else " " for c in self.source[start : column + 25])
        stop = "" if message.endswith(("?", ".")) else "."
        raise InputError(
            f"Syntax error at column {column + 1}: {message}{stop}\n  {excerpt}\n  {' ' * (column - start)}^"
        )

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *texts: str) -> bool:
        found = self.next.text in texts
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.unexpected(f"'{text}'")

    def unexpected(self, wanted: str) -> NoReturn:
        found = "the end" if self.next.kind == "end" else repr(self.next.text)
        advice = _MISPLACED.get(self.next.text, "") if self.next.text == "!" or not self.depth else ""
        self.fail(f"expected {wanted}, found {found}.{advice}")

    def build(self, token: _Token, op: str, *args: Term, name: str = "") -> Term:
        if misplaces_infinity(op, args):
            self.fail("oo can only be an end of a range, the point of a limit or one side of a comparison", token)
        try:
            return make(op, *args, name=name)
        except ValueError as error:
            self.fail(str(error), token)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"the formula is nested more than {MAX_NESTING} deep")

    def nested(self, read: Callable[[], Term]) -> Term:
        depth = self.depth
        self.descend()
        term = read()
        self.depth = depth
        return term

    def whole(self) -> Term:
        term = self.statement()
        if self.next.kind != "end":
            self.unexpected("an operator (a product needs *)" if self.next.kind != "symbol" else "an operator")
        return term

    def listed(self, read: Callable[[], Term], *separators: str) -> list[Term]:
        parts = [read()]
        while self.accept(*separators):
            parts.append(read())
        return parts

    def connected(self, op: str, read: Callable[[], Term]) -> Term:
        token, parts = self.next, self.listed(read, op)
        return parts[0] if len(parts) == 1 else self.build(token, op, *parts)

    def statement(self) -> Term:
        return self.connected("or", lambda: self.connected("and", self.comparison))

    def comparison(self) -> Term:
        if self.next.text == "not":
            return self.build(self.take(), "not", self.nested(self.comparison))
        left, links = self.sum(), []
        while self.next.text in RELATIONS:
            self.refuse_factorial(left)
            token, right = self.take(), self.sum()
            links.append(self.build(token, token.text, left, right))
            left = right
        return all_of(*links) if links else left

    def refuse_factorial(self, left: Term) -> None:
        """`3!=7` and `(n + 1)!=m` may each be an equation about a factorial."""
        before, sign, after = self.tokens[self.position - 1 : self.position + 2]
        is_tight = self.source.startswith("!=", before.column + len(before.text)) and after.text != "0"
        is_bracketed = before.text == ")" and left.op == "add" and left is self.bracketed
        if is_tight and (left.is_integer_literal and after.kind == "number" or is_bracketed):
            self.fail(f"this has two readings. Write factorial({left!r}) == ... or {left!r} != ... with spaces.", sign)

    def sum(self) -> Term:
        token, terms = self.next, [self.product()]
        while self.next.text in ("+", "-"):
            token, term = self.take(), self.product()
            terms.append(term if token.text == "+" else self.negated(token, term))
        return terms[0] if len(terms) == 1 else self.build(token, "add", *terms)

    def negated(self, token: _Token, term: Term) -> Term:
        return -term if term.op == "number" else self.build(token, "neg", term)

    def product(self) -> Term:
        token, factors, depth = self.next, [self.signed()], self.depth
        while self.next.text in ("*", "/"):
            token, factor = self.take(), self.signed()
            if token.text == "*":
                factors.append(factor)
                continue
            self.descend()
            top = factors[0] if len(factors) == 1 else self.build(token, "mul", *factors)
            is_fraction = top.is_integer_literal and factor.is_integer_literal and factor.number > 0
            factors = [lift(top.number / factor.number) if is_fraction else self.build(token, "div", top, factor)]
        self.depth = depth
        return factors[0] if len(factors) == 1 else self.build(token, "mul", *factors)

    def signed(self) -> Term:
        if self.next.text in ("-", "+"):
            token, term = self.take(), self.nested(self.signed)
            return term if token.text == "+" else self.negated(token, term)
        base = self.atom()
        if self.next.text == "**":
            return self.build(self.take(), "pow", base, self.nested(self.signed))
        return base

    def atom(self) -> Term:
        token = self.next
        if self.accept("("):
            term = self.nested(self.statement)
            self.expect(")")
            self.bracketed = term
            return term
        if token.kind == "number":
            return lift(Fraction(unicodedata.normalize("NFKC", self.take().text).replace("⁄", "/")))
        if token.kind != "name" or token.text in KEYWORDS:
            self.unexpected("a number, a name or '('")
        self.take()
        if token.text in CONSTANTS and self.next.text not in ("(", "["):
            return -make("digamma", 1) if token.text == "EulerGamma" else Term(token.text)
        if self.next.text != "(" and not is_name(token.text):
            advice = "" if token.text.isascii() else " Write a power with **."
            self.fail(f"'{token.text}' cannot be the name of a variable.{advice}", token)
        if self.accept("["):
            term = self.nested(
                lambda: self.build(token, "call", *self.listed(self.sum, ","), name=token.text + SEQUENCE)
            )
            self.expect("]")
            return term
        if not self.accept("("):
            return variable(token.text)
        term = self.nested(lambda: self.application(token))
        self.expect(")")
        return term

    def name(self) -> Term:
        if not is_name(self.next.text):
            self.unexpected("the name of a variable")
        return variable(self.take().text)

    def application(self, token: _Token) -> Term:
        name = token.text
        if name.lower() in self.laws and (name not in BUILT_IN or self.has_keywords()):
            return self.law(self.laws[name.lower()])
        if name in self.functions and name not in RESERVED:
            arity, is_statement = self.functions[name]
            args = self.listed(self.statement, ",")
            if arity not in (None, len(args)):
                self.fail(f"{name} takes {arity} argument{'s' * (arity != 1)}, not {len(args)}", token)
            return self.build(token, "predicate" if is_statement else "call", *args, name=name)
        if (op := _ALIASES.get(name, name)) in _PLAIN:
            return self.build(token, op, *self.listed(self.statement, ","))
        if name == "Piecewise":
            return make(name, *(part for branch in self.listed(self.branch, ",") for part in branch.args))
        if name in binders.RECORDS:
            return self.binder(token, binders.RECORDS[name])
        if self.laws:
            choices = ", ".join(self.laws.values())
            raise InputError(
                f"there is no distribution '{name}'.{suggestion(name, self.laws.values())} The choices are {choices}."
            )
        if name not in (*EVENT_MEASURES, *EVENT_RELATIONS):
            self.fail(f"unknown function '{name}'.{self.advice(name)}", token)
        return self.about_events(token)

    def advice(self, name: str) -> str:
        if name in _WRITTEN_OUT:
            return f" Write {_WRITTEN_OUT[name]}."
        if len(name) == 1:
            return f" A product needs *, as in {name}*(...)."
        return suggestion(name, (*BUILT_IN, *self.functions))

    def has_keywords(self) -> bool:
        """Whether any argument in the brackets that have just opened is named."""
        depth = 0
        for position in range(self.position, len(self.tokens) - 1):
            if not depth and self.tokens[position - 1].text in "(," and self.is_keyword(position):
                return True
            if (depth := depth + {"(": 1, ")": -1}.get(self.tokens[position].text, 0)) < 0:
                break
        return False

    def is_keyword(self, position: int) -> bool:
        if self.tokens[position].kind != "name":
            return False
        sign = self.tokens[position + 1]
        return sign.text == "==" and not self.source.startswith("==", sign.column)

    def law(self, name: str) -> Term:
        """Its arguments are kept as they are written, for the caller to judge. They hold no law."""
        laws, self.laws, args = self.laws, {}, []
        while self.next.text != ")":
            if self.next.kind == "end":
                raise InputError("a bracket is not closed.")
            if self.is_keyword(self.position):
                keyword, _ = self.take(), self.take()
                args.append(make("keyword", self.statement(), name=keyword.text))
            else:
                args.append(self.statement())
            if not self.accept(",") and self.next.kind != "end":
                break
        self.laws = laws
        return make("law", *args, name=name)

    def binder(self, token: _Token, binder: Binder) -> Term:
        op = binder.op
        if binder.form is Form.STATEMENT:
            return self.forall(token)
        body = self.statement()
        self.expect(",")
        if binder.form is Form.POINT:
            for point in self.listed(self.name, ","):
                self.descend()
                body = self.build(token, op, body, self.sum() if self.accept("==") else point, name=point.name)
            return body
        if binder.form is Form.APPROACH:
            name = self.name().name
            self.expect(",")
            point = self.sum()
            return self.build(token, self.side() if self.accept(",") else op, body, point, name=name)
        while True:
            self.expect("(")
            name = self.name().name
            self.expect(",")
            ends = self.listed(self.sum, ",")
            if len(ends) != 2:
                self.fail("a range is written (variable, lower, upper)")
            self.expect(")")
            body = self.build(token, op, body, *ends, name=name)
            if not self.accept(","):
                return body
            self.descend()

    def side(self) -> str:
        if self.accept("dir"):
            self.expect("==")
        if (op := f"Limit{self.next.text[1:-1]}") not in SIDES:
            self.unexpected("the side '+', '-' or '+-', in quotes")
        self.take()
        return op

    def branch(self) -> Term:
        self.expect("(")
        value = self.statement()
        self.expect(",")
        condition = self.statement()
        self.expect(")")
        return self.build(self.next, "Piecewise", value, condition)

    def forall(self, token: _Token) -> Term:
        several = self.accept("(")
        names = self.listed(self.name, ",") if several else [self.name()]
        if several:
            self.expect(")")
        self.expect(",")
        parts = self.listed(self.statement, ",")
        body = parts[0] if len(parts) == 1 else self.build(token, "when", *parts)
        for name in reversed(names):
            body = self.build(token, "forall", body, name=name.name)
        return body

    def about_events(self, token: _Token) -> Term:
        events = self.listed(self.union, ",")
        args = [make("call", *events, self.union(), name="|")] if self.accept("|") else events
        return make("call" if token.text in EVENT_MEASURES else "predicate", *args, name=token.text)

    def union(self) -> Term:
        def joined(name: str, parts: list[Term]) -> Term:
            return parts[0] if len(parts) == 1 else make("call", *parts, name=name)

        return joined("∪", self.listed(lambda: joined("∩", self.listed(self.event, "&", "and")), "+", "∪", "or"))

    def event(self) -> Term:
        if self.accept("~", "not"):
            return make("call", self.nested(self.event), name="ᶜ")
        if self.accept("("):
            event = self.nested(self.union)
            self.expect(")")
        else:
            event = self.name()
        if self.accept("**"):
            self.expect("c")
        elif not self.accept("ᶜ"):
            return event
        return make("call", event, name="ᶜ")
