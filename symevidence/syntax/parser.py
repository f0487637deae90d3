"""The claim syntax: text to terms, with no evaluation."""

import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeVar

from ..errors import InputError, suggestion
from ..functions import FUNCTIONS, SHORTHANDS, having
from ..functions.record import Trait
from ..laws import LAWS
from . import binders
from .binders import Binder, Form
from .names import CONSTANTS, FRACTIONS, KEYWORDS, NAME, OTHER_SPELLINGS, SEQUENCE, is_name
from .terms import ONE, RELATIONS, SIDES, Term, all_of, infinite, lift, make, misplaces_infinity, variable

MAX_LENGTH = 20_000
MAX_NESTING = 60
MAX_DIGITS = 1_000

EVENT_MEASURES = ("P", "RB", "BF")
EVENT_RELATIONS = ("subset", "disjoint", "partition", "independent")
# With the number of their arguments. P is also a measure of events.
STATISTICS = {**dict.fromkeys(("E", "Var", "P", "entropy"), 1), **dict.fromkeys(("Cov", "Corr", "pdf", "cdf", "KL"), 2)}
_SYMMETRIC = ("Cov", "Corr")
_PLAIN = (*FUNCTIONS, "implies", "iff", "integer", "defined", "Indicator")
_BINDERS = {op: binder for op, binder in binders.RECORDS.items() if not binder.side and op not in binders.AVERAGES}
_SPECIAL = ("Piecewise", *_BINDERS)
_ALIASES = {alias: name for name, function in FUNCTIONS.items() for alias in function.aliases}
BUILT_IN = (*_PLAIN, *_SPECIAL, *_ALIASES)
# A user's function hides any other built-in one of its name, so that a new function never breaks a stored file.
_MAY_BE_HIDDEN = FUNCTIONS.keys() - having(Trait.RESERVED) | {"Product", "Indicator"}
RESERVED = frozenset(name for name in BUILT_IN if _ALIASES.get(name, name) not in _MAY_BE_HIDDEN)
_WRITTEN_OUT = {"choose": "binomial(n, k)", "pnorm": "Phi(x)", "dnorm": "phi(x)", "I": "Indicator(condition)"}
_WRITTEN_OUT |= {name: function.definition for name, function in SHORTHANDS.items()}
_LAWS = {name.lower(): name for name in LAWS}
_MISPLACED = {"!": " Write factorial(n).", ",": " Join statements with 'and', and write decimals with a point."}
_SPELLINGS = {
    **{"^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*"},
    **{"∩": "&", "∼": "~", **OTHER_SPELLINGS},
}
_LATEX = re.compile(r"\\|[\^_]\{|^\s*\$")
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<power>[-+]?[0-9]+))?|[{FRACTIONS}])"
    rf"|(?P<name>{NAME}|∞)|(?P<symbol>\*\*|[=!<>]=|'[-+]+'|\"[-+]+\"|\S)"
)


_Item = TypeVar("_Item")


class Signature(NamedTuple):
    """What the parser knows of a function that is not built in."""

    arity: int | None = None
    is_statement: bool = False


class _Token(NamedTuple):
    kind: str
    text: str
    column: int


def is_latex(source: object) -> bool:
    return isinstance(source, str) and _LATEX.search(source) is not None


def parse(source: str, functions: Mapping[str, Signature] | None = None, laws: Iterable[str] = ()) -> Term:
    """Read an expression or a statement. The laws may be called with keyword arguments, and in any case of letter."""
    if len(source) > MAX_LENGTH:
        raise InputError(f"The formula has {len(source):,} characters; the limit is {MAX_LENGTH:,}.")
    return _Parser(source, functions or {}, laws).whole()


def _about_laws(name: str, laws: Collection[str]) -> str:
    if name in LAWS:
        return f" Write {' or '.join(LAWS[name].spellings)}."
    return f"{suggestion(name, laws)} The choices are {', '.join(laws)}."


def _misplaces_bar(term: Term) -> bool:
    places = term.args[:1] if term.op == "~" else term.args if term.op == "statistic" else ()
    parts = (part for arg in term.args for part in (arg.args if arg.op == "given" and arg in places else [arg]))
    return "given" in term.ops and (term.op == "given" or any(map(_misplaces_bar, parts)))


class _Parser:
    def __init__(self, source: str, functions: Mapping[str, Signature], laws: Iterable[str]) -> None:
        self.source, self.functions = source, functions
        self.laws = {law.lower(): law for law in laws}
        self.position = self.depth = 0
        self.after_bar = -1  # the depth at which conditions are being read, and a ~ belongs to what is before the bar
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
        advice = " Write it in the claim syntax: LaTeX is not read here." if is_latex(self.source) else advice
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
        term = self.conditioned(self.statement())
        if self.next.kind != "end":
            self.unexpected("an operator (a product needs *)" if self.next.kind != "symbol" else "an operator")
        if _misplaces_bar(term):
            self.fail("a bar stands only inside E(...), P(...) and the like, or before ~", self.tokens[0])
        return term

    def conditions(self) -> list[Term]:
        outer, self.after_bar = self.after_bar, self.depth
        conditions = self.listed(self.statement, ",", "&") if self.accept("|") else []
        self.after_bar = outer
        return conditions

    def conditioned(self, subject: Term) -> Term:
        conditions = self.conditions()
        return self.distributed(make("given", subject, *conditions)) if conditions else subject

    def distributed(self, subject: Term) -> Term:
        if self.next.text != "~" or self.after_bar == self.depth:
            return subject
        token, name = self.take(), self.take()
        if name.text.lower() not in _LAWS or not self.accept("("):
            self.fail(f"expected a law and its keywords after ~.{_about_laws(name.text, LAWS)}", name)
        law = self.nested(lambda: self.law(_LAWS[name.text.lower()]))
        self.expect(")")
        return self.build(token, "~", subject, law)

    def listed(self, read: Callable[[], _Item], *separators: str) -> list[_Item]:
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
        return all_of(*links) if links else self.distributed(left)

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
            term = self.nested(lambda: self.conditioned(self.statement()))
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
            term = self.nested(lambda: self.element(token))
            self.expect("]")
            return term
        if not self.accept("("):
            return variable(token.text)
        term = self.nested(lambda: self.application(token))
        self.expect(")")
        return term

    def element(self, token: _Token) -> Term:
        """E[X] stays an element of a sequence until X is known to be random."""
        if token.text in STATISTICS and self.holds_any({"|", *RELATIONS}, outermost=True):
            return self.statistic(token)
        return self.build(token, "call", *self.listed(self.sum, ","), name=token.text + SEQUENCE)

    def holds_any(self, texts: Container[str], outermost: bool = False) -> bool:
        """Whether one of these stands in the brackets that have just opened."""
        depth = 0
        for position in range(self.position, len(self.tokens)):
            text = self.tokens[position].text
            if (depth := depth + (text in ("(", "[")) - (text in (")", "]"))) < 0:
                break
            if text in texts and not (outermost and depth):
                return True
        return False

    def statistic(self, token: _Token) -> Term:
        name, count = token.text, STATISTICS[token.text]
        args, conditions = self.listed(self.statement, ",", *"&" * (name == "P")), self.conditions()
        if name == "P" and all(arg.is_statement for arg in args):
            args = [all_of(*args)]
        if len(args) < count and conditions and name not in _SYMMETRIC:
            args.append(conditions.pop())
        if len(args) != count:
            self.fail(f"{name} takes {count} argument{'s' * (count != 1)}, not {len(args)}", token)
        if any(arg.is_statement != (name == "P") or infinite(arg) for arg in args):
            self.fail("P takes a condition, such as X > 0" if name == "P" else f"{name} takes finite numbers", token)
        if conditions:
            place = name in _SYMMETRIC
            args[place] = make("given", args[place], *conditions)
        return make("statistic", *args, name=name)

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
        if name in _BINDERS:
            return self.binder(token, _BINDERS[name])
        if self.laws:
            raise InputError(f"there is no distribution '{name}'.{_about_laws(name, self.laws.values())}")
        if name in STATISTICS and (name != "P" or self.holds_any({*RELATIONS, "integer"})):
            return self.statistic(token)
        if name == "random":
            if self.holds_any({"["}):
                self.fail("random(...) takes names. A sample needs a law, as in X[i] ~ Normal(mean=m, sd=s)", token)
            return make("predicate", *self.listed(self.name, ","), name=name)
        if name not in (*EVENT_MEASURES, *EVENT_RELATIONS):
            self.fail(f"unknown function '{name}'.{self.advice(name)}", token)
        return self.about_events(token)

    def advice(self, name: str) -> str:
        if name in _WRITTEN_OUT:
            return f" Write {_WRITTEN_OUT[name]}."
        if len(name) == 1:
            return f" A product needs *, as in {name}*(...)."
        if name in LAWS:
            return f" A law follows ~, as in X ~ {LAWS[name].spellings[0]}." + " The function is gamma." * (
                name == "Gamma"
            )
        return suggestion(name, (*BUILT_IN, *STATISTICS, "random", *self.functions))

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
            for name, point, order in self.listed(self.direction, ","):
                for turn in range(order):
                    self.descend()
                    body = self.build(token, op, body, point if turn == order - 1 else variable(name), name=name)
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

    def direction(self) -> tuple[str, Term, int]:
        """A derivative's variable, point and order: `x`, `x = a`, `x, 2` or `(x, 2)`."""
        is_bracketed, x, order = self.accept("("), self.name(), ONE
        point = self.sum() if self.accept("==") else x
        if self.next.text == "," and (is_bracketed or self.tokens[self.position + 1].kind == "number"):
            token, order = self.take(), self.sum()
            if not order.is_integer_literal or order.number < 1:
                self.fail("the order of a derivative is a whole number, from 1 on", token)
        if is_bracketed:
            self.expect(")")
        return x.name, point, int(order.number)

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
