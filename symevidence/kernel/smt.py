"""Statements as problems in real arithmetic, for z3.

z3 sees a relaxation: each point that makes the statements true gives it a model, so `unsat` shows that
no such point exists. A transcendental term becomes a new variable with a few true facts. A comparison
is true, or false, only where both sides have a value, so a quotient by zero is left free.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any, Protocol

from flint import arb

from ..functions import FUNCTIONS
from ..functions.record import Sign
from ..syntax.formulas import at_arguments, parsed
from ..syntax.substitution import canonical
from ..syntax.terms import CALCULUS, OPPOSITE, RELATIONS, TRUE, Term, add, all_of, branches, lift, make, subterms
from . import balls
from .balls import precision
from .calculus import domain, strict_arguments
from .errors import Rejected

# Facts about v = {0}**{1}. Where that has no value they can still be met, so they exclude no point.
_POWER_SHAPE = (
    "(and (=> (> {0} 0) (> {v} 0)) (=> (= {1} 0) (= {v} 1)) (=> (= {1} 1) (= {v} {0}))"
    " (=> (> {1} 0) (= (= {0} 0) (= {v} 0))) (=> (= {0} (- 1)) (or (= {v} 1) (= {v} (- 1))))"
    " (=> (> {0} 0) (and (= (> {v} 1) (or (and (> {0} 1) (> {1} 0)) (and (< {0} 1) (< {1} 0))))"
    " (= (= {v} 1) (or (= {0} 1) (= {1} 0))))))"
)
_SYMBOLS = {"==": "=", "!=": "distinct", "iff": "=", "implies": "=>", "add": "+", "mul": "*", "neg": "-"}
HIGHEST_POWER, _HIGHEST_ROOT = 64, 12
_EXACT = RELATIONS | {"number", "variable", "add", "mul", "neg", "div", "sqrt", "Abs", "Max", "Min", "and", "or", "not"}
_MOST_MEGABYTES = 600
_SMALL, _MOST_UNSURE = range(-6, 7), 8


class Reader(Protocol):
    """What the surrounding facts let the translation do."""

    def evidently_defined(self, term: Term) -> bool: ...
    def is_integer(self, term: Term) -> bool: ...
    def with_same_value(self, term: Term) -> Term: ...
    def with_same_sign(self, term: Term) -> Term: ...


def may_be_infinite(term: Term) -> bool:
    return may_be_infinite(term.args[0]) if term.op == "neg" else term.op in ("oo", "Limit")


def is_seen_exactly(statement: Term) -> bool:
    """Whether z3's problem is the statement itself, and not a relaxation of it."""
    powers = [t.args[1] for t in subterms(statement) if t.op == "pow"]
    return statement.ops <= _EXACT | {"pow"} and all(
        n.is_integer_literal and abs(n.number) <= HIGHEST_POWER for n in powers
    )


@cache
def shape_of(name: str) -> Term:
    """What z3 is told of a function: its sign and its shape, in the names of its parameters."""
    function = FUNCTIONS[name]
    v, x, positives = function.head, function.parameters[0], " and ".join(f"{p} > 0" for p in function.parameters)
    signs = {
        Sign.POSITIVE: f"{v} > 0",
        Sign.NONZERO: f"implies({positives}, {v} > 0) and {v} != 0",
        Sign.OF_ARGUMENT: f"iff({x} > 0, {v} > 0) and iff({x} == 0, {v} == 0)",
        Sign.OF_SIZE: f"{v} >= 0 and iff({x} == 0, {v} == 0)",
    }
    return all_of(*(parsed(text) for text in (signs.get(function.sign), function.shape) if text))


def _numeral(number: Fraction) -> str:
    size = f"(/ {balls.exact(abs(number)).p}.0 {balls.exact(number).q}.0)"
    return f"(- {size})" if number < 0 else size


def _applied(op: str, parts: Iterable[str]) -> str:
    return f"({op} {' '.join(parts)})"


def _compared(relation: str, left: str, right: str = "0") -> str:
    return _applied(_SYMBOLS.get(relation, relation), (left, right))


class Problem:
    """The statements in SMT-LIB. `exact_integers` trades speed for z3's own integer reasoning."""

    def __init__(self, reader: Reader, statements: Iterable[Term], exact_integers: bool = False) -> None:
        self._reader, self._exact_integers = reader, exact_integers
        self._lines: list[str] = []
        self._names: dict[tuple[Any, ...], str] = {}
        for statement in statements:
            self._assert(self._truth(statement, True))
        calls = [key[1] for key in list(self._names) if key[0] == "value" and key[1].op == "call"]
        for f, g in combinations(calls, 2):
            if (f.name, len(f.args)) == (g.name, len(g.args)):
                same = [_compared("==", self._value(a), self._value(b)) for a, b in zip(f.args, g.args, strict=True)]
                self._assert(f"(=> {_applied('and', same)} (= {self._value(f)} {self._value(g)}))")
        self._link_integers()

    def _link_integers(self) -> None:
        """If s is an integer, as it is where an equation makes it 0, so is a small multiple of it plus an integer."""
        keys, is_integer = list(self._names), self._reader.is_integer
        unsure = [key[1] for key in keys if key[0] == "integer" and not is_integer(key[1])][:_MOST_UNSURE]
        equations = [key[1] for key in keys if key[0] == "truth" and key[1].op in ("==", "!=")] if unsure else []
        gaps = [left - right for left, right in (e.args for e in equations[:_MOST_UNSURE] if "oo" not in e.ops)]
        for s, t in product([*unsure, *gaps], unsure):
            is_short = max(s.size, t.size) < 20 and (s - t).ops <= _EXACT | {"pi"}
            if (
                is_short
                and s is not t
                and s.free & t.free
                and any(is_integer(t + k * s) for k in (1, -1, 2, -2, 3, -3))
            ):
                whole = self._integer(s) if s in unsure else _compared("==", self._value(s))
                self._assert(f"(=> (and {self._defined(s)} {self._defined(t)} {whole}) {self._integer(t)})")

    @property
    def source(self) -> str:
        return "\n".join(self._lines)

    def symbol_of(self, term: Term) -> str | None:
        return self._names.get(("value", term))

    def _assert(self, formula: str) -> None:
        self._lines.append(f"(assert {formula})")

    def _new(self, sort: str) -> str:
        self._lines.append(f"(declare-const {(name := f's{len(self._lines)}')} {sort})")
        return name

    def _named(self, key: tuple[Any, ...], sort: str, build: Callable[[], str] | None = None) -> str:
        if key not in self._names:
            name = build() if build else self._new(sort)
            if len(name) > 60:
                self._lines.append(f"(define-fun s{len(self._lines)} () {sort} {name})")
                name = f"s{len(self._lines) - 1}"
            self._names[key] = name
        return self._names[key]

    def _truth(self, statement: Term, wanted: bool) -> str:
        """That the statement has this truth value. It may have neither."""
        return self._named(("truth", statement, wanted), "Bool", lambda: self._new_truth(statement, wanted))

    def _new_truth(self, statement: Term, wanted: bool) -> str:
        op, args = statement.op, statement.args
        if op in RELATIONS:
            return self._comparison(op if wanted else OPPOSITE[op], *args)
        match op:
            case "not":
                return self._truth(args[0], not wanted)
            case "and" | "or":
                return _applied("and" if (op == "and") == wanted else "or", [self._truth(a, wanted) for a in args])
            case "implies":
                return self._truth(make("or", make("not", args[0]), args[1]), wanted)
            case "iff":
                cases = [(self._truth(args[0], x), self._truth(args[1], x == wanted)) for x in (True, False)]
                return _applied("or", [_applied("and", case) for case in cases])
            case "integer":
                whole = self._integer(self._reader.with_same_value(args[0]))
                return f"(and {self._defined(args[0])} (= {whole} {str(wanted).lower()}))"
            case "True" | "False":
                holds = op.lower()
            case "when":
                holds = f"(=> {self._truth(args[0], True)} {self._truth(args[1], True)})"
            case "defined" if args[0].is_statement:
                holds = f"(or {self._truth(args[0], True)} {self._truth(args[0], False)})"
            case "defined":
                holds = self._defined(args[0])
            case "forall":
                holds = self._named(("forall", canonical(statement)), "Bool")
            case _:
                raise Rejected(f"{statement!r} has no meaning here")
        return holds if wanted else f"(not {holds})"

    def _comparison(self, relation: str, left: Term, right: Term) -> str:
        gap = self._reader.with_same_sign(left - right)
        finite = _compared(relation, self._value(gap))
        if self._reader.is_integer(left - right):
            self._integer(self._reader.with_same_value(left - right))
        both_finite = f"(and {self._defined(left)} {self._defined(right)} {finite})"
        if not (may_be_infinite(left) or may_be_infinite(right)):
            return both_finite
        cases = [
            f"(and {self._has_rank(left, a)} {self._has_rank(right, b)})"
            for a in (-1, 0, 1)
            for b in (-1, 0, 1)
            if (a or b) and balls.truth(make(relation, a, b), {})
        ]
        return _applied("or", [both_finite, *cases])

    def _has_rank(self, term: Term, rank: int) -> str:
        """That the term is -oo, finite or oo, for a rank of -1, 0 or 1."""
        if term.op == "neg":
            return self._has_rank(term.args[0], -rank)
        if term.op == "Limit":
            return _compared("==", self._named(("rank", canonical(term)), "Real"), _numeral(Fraction(rank)))
        return self._defined(term) if rank == 0 else str(term.op == "oo" and rank == 1).lower()

    def _defined(self, term: Term) -> str:
        def build() -> str:
            parts = [self._defined(arg) for arg in strict_arguments(term)]
            return _applied("and", [*parts, self._truth(domain(term), True)])

        if self._reader.evidently_defined(term):
            return "true"
        if term.op == "Limit":
            return self._has_rank(term, 0)
        return self._named(("defined", canonical(term)), "Bool", None if term.op in CALCULUS else build)

    def _integer(self, term: Term) -> str:
        def build() -> str:
            x = self._value(term)
            whole = self._new("Bool")
            if self._exact_integers:
                below = f"(to_real {self._new('Int')})"
                self._assert(f"(and (<= {below} {x}) (< {x} (+ {below} 1)) (= {whole} (= {below} {x})))")
            self._assert(f"(=> {whole} (or (<= {x} (- 1)) (= {x} 0) (>= {x} 1)))")
            if self._reader.is_integer(term):
                self._assert(f"(=> {self._defined(term)} {whole})")
                return whole
            self._assert(f"(=> {_applied('or', [_compared('==', x, _numeral(Fraction(k))) for k in _SMALL])} {whole})")
            if term.op == "add" and term is not (rest := add(*(t for t in term.args if not t.is_integer_literal))):
                self._assert(f"(= {whole} {self._integer(rest)})")
            elif term.op == "neg" or term.op == "mul" and term.args[:-1] == (lift(-1),):
                self._assert(f"(= {whole} {self._integer(term.args[-1])})")
            return whole

        if term.op == "number":
            return str(term.is_integer_literal).lower()
        return self._named(("integer", canonical(term)), "Bool", build)

    def _value(self, term: Term) -> str:
        key = ("value", canonical(term))
        if key not in self._names:
            self._named(key, "Real", lambda: self._new_value(term))
            if term.op == "floor":
                self._assert(self._integer(term))
        return self._names[key]

    def _new_value(self, term: Term) -> str:
        op = term.op
        if op == "number":
            return _numeral(term.number)
        if op == "Piecewise":
            chosen = "0.0"
            for value, condition in reversed(list(branches(term))):
                branch = self._value(self._reader.with_same_value(value))
                chosen = f"(ite {self._truth(condition, True)} {branch} {chosen})"
            return chosen
        args = [self._value(arg) for arg in strict_arguments(term)]
        if op in ("add", "mul", "neg"):
            return _applied(_SYMBOLS[op], args)
        if op == "div":
            divisor = term.args[1]
            return _applied("/", args) if divisor.op == "number" and divisor.number else self._quotient(*args)
        if op == "Abs":
            return f"(ite (< {args[0]} 0) (- {args[0]}) {args[0]})"
        if op in ("Max", "Min"):
            rest = self._value(make(op, *term.args[1:])) if args[1:] else args[0]
            return f"(ite ({'>' if op == 'Max' else '<'} {args[0]} {rest}) {args[0]} {rest})"
        if op == "sqrt" or op == "pow" and term.args[1].op == "number":
            power = Fraction(1, 2) if op == "sqrt" else term.args[1].number
            if abs(power.numerator) <= HIGHEST_POWER and power.denominator <= _HIGHEST_ROOT:
                raised = _applied("*", ["1.0", *[self._root(args[0], power.denominator)] * abs(power.numerator)])
                return raised if power >= 0 else self._quotient("1.0", raised)
        return self._abstracted(term, args)

    def _quotient(self, top: str, bottom: str) -> str:
        """z3's own division is an uninterpreted function at zero, and nlsat gives up on those."""

        def build() -> str:
            quotient = self._new("Real")
            self._assert(f"(or (= {bottom} 0) (= (* {quotient} {bottom}) {top}))")
            return quotient

        return self._named(("quotient", top, bottom), "Real", build)

    def _root(self, base: str, degree: int) -> str:
        def build() -> str:
            root = self._new("Real")
            self._assert(f"(and (>= {root} 0) (=> (>= {base} 0) (= {_applied('*', [root] * degree)} {base})))")
            return root

        return base if degree == 1 else self._named(("root", base, degree), "Real", build)

    def _abstracted(self, term: Term, args: list[str]) -> str:
        symbol = self._new("Real")
        if term.op == "pow":
            self._assert(_POWER_SHAPE.format(*args, v=symbol))
            if term.args[1].is_integer_literal:
                is_odd = str(term.args[1].number % 2 == 1).lower()
                self._assert(f"(=> (< {args[0]} 0) (and (distinct {symbol} 0) (= (< {symbol} 0) {is_odd})))")
        elif term.op in FUNCTIONS and (shape := shape_of(term.op)) is not TRUE:
            self._assert(self._shaped(shape, term, symbol))
        if not term.free and (bounds := _enclosure(term)):
            self._assert(f"(<= {_numeral(bounds[0])} {symbol} {_numeral(bounds[1])})")
        return symbol

    def _shaped(self, part: Term, call: Term, symbol: str) -> str:
        """Part of a function's shape, which is asserted whether or not the call has a value."""
        if part.is_statement or part.op in _SYMBOLS:
            return _applied(_SYMBOLS.get(part.op, part.op), [self._shaped(arg, call, symbol) for arg in part.args])
        if part is parsed(FUNCTIONS[call.op].head):
            return symbol
        return self._value(at_arguments(part, call) if part.free else part)


@lru_cache(maxsize=1 << 10)
def _enclosure(term: Term) -> tuple[Fraction, ...]:
    with precision(64):
        try:
            ball = arb(balls.value(term, {}))
        except (balls.NoValue, balls.Unsure):
            return ()
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    return tuple(int(m) * Fraction(2) ** int(e) for m, e in ends) if all(abs(e) < 2000 for _, e in ends) else ()


# Effort is z3's own count of its steps, about 6 million a second. It follows time too loosely to keep a deadline.
SEARCH_EFFORT = 20_000_000
_fixed_effort: ContextVar[int | None] = ContextVar("fixed_effort", default=None)


@contextmanager
def without_clock(effort: int) -> Iterator[None]:
    """Give each problem this effort, however long that takes."""
    token = _fixed_effort.set(effort)
    try:
        yield
    finally:
        _fixed_effort.reset(token)


def is_unhurried() -> bool:
    """Whether z3 has more effort than a search gives it, as on a replay's last try."""
    return (_fixed_effort.get() or 0) > SEARCH_EFFORT


def solver(source: str, milliseconds: int) -> Any:
    made = _tactic(" Int)" in source).solver()
    if (effort := _fixed_effort.get()) is None:
        made.set("timeout", milliseconds)
    made.set("rlimit", effort or SEARCH_EFFORT)
    made.set("max_memory", _MOST_MEGABYTES)
    made.from_string(source)
    return made


@lru_cache
def _tactic(has_integers: bool) -> Any:
    import z3  # late, since a process that only hands work to others never needs it

    if has_integers:
        return z3.Then("simplify", "propagate-values", "solve-eqs", "simplify", "smt")
    substitution = z3.With("solve-eqs", theory_solver=False)  # or it would solve q*b == a by dividing again
    return z3.Then("simplify", "propagate-values", "elim-term-ite", substitution, "simplify", "tseitin-cnf", "nlsat")


def satisfiable(source: str, milliseconds: int) -> bool:
    """z3's model, in exact algebraic numbers, is put back into the problem."""
    import z3

    if (found := solver(source, milliseconds)).check() != z3.sat:
        return False
    model, declared = found.model(), re.findall(r"\(declare-const (\w+) (\w+)\)", source)
    point = [(x, model.eval(x, True)) for x in (getattr(z3, sort)(name) for name, sort in declared)]
    limit = {"timeout": milliseconds} if _fixed_effort.get() is None else {}
    with suppress(z3.Z3Exception):  # the model's own `eval` takes no limit, and roots of high degree take minutes
        return bool(z3.is_true(z3.simplify(z3.substitute(z3.And(found.assertions()), *point), **limit)))
    return False


def unsatisfiable(source: str, milliseconds: int) -> bool:
    return _unsatisfiable(source, milliseconds, _fixed_effort.get())


@lru_cache(maxsize=1 << 12)
def _unsatisfiable(source: str, milliseconds: int, effort: int | None) -> bool:
    """The effort is an argument so that an answer is remembered only for the limits that it was found under."""
    import z3

    return bool(solver(source, milliseconds).check() == z3.unsat)
