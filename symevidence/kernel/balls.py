"""Rigorous evaluation at a point: exact fractions where possible, Arb balls otherwise."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import prod
from threading import RLock
from typing import Any

from flint import acb, arb, ctx, fmpq

from ..functions import FUNCTIONS, having
from ..functions.record import Function, Trait
from ..syntax.binders import RANGED
from ..syntax.terms import COMPARE, OPPOSITE, RELATIONS, TRUE, Term, branches, infinite
from .calculus import domain_of, spelled_out
from .errors import Rejected

Value = Any  # an fmpq or an arb
Valuation = Mapping[str, Value]
PRECISIONS = (96, 512, 4096)
_EXACT_BITS = 20_000
_MOST_TERMS = 200_000
_precision_lock = RLock()


class NoValue(Exception):
    """The term certainly has no value here."""


class Unsure(Rejected):
    """The balls are too wide to tell, or the term is not one that they can evaluate."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision belongs to the whole process, so threads take turns at it."""
    with _precision_lock:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def exact(number: Fraction) -> Value:
    return fmpq(number.numerator, number.denominator)


def fraction(number: Value) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _is(relation: str, x: Value) -> bool:
    """Whether x stands in this relation to zero. Arb says False both ways when it cannot tell."""
    if not (holds := COMPARE[relation](x, 0)) and not COMPARE[OPPOSITE[relation]](x, 0):
        raise Unsure
    return bool(holds)


def _whole(x: Value) -> int | None:
    """The integer that x is, or None if it is certainly not one."""
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    if not x.contains_integer():
        return None
    if x.is_exact() and abs(x) < arb(2) ** _EXACT_BITS:
        return int(x.unique_fmpz())
    raise Unsure


def _require(condition: bool) -> None:
    if not condition:
        raise NoValue


def _integer_power(x: Value, n: int) -> Value:
    """Exact while that stays small, and otherwise a ball."""
    if n < 0:
        _require(_is("!=", x))
    if isinstance(x, fmpq) and (x.height_bits() - 1) * abs(n) <= _EXACT_BITS:
        return x ** (n if abs(n) <= _EXACT_BITS else 2 + n % 2)  # only 0, 1 and -1 come with a larger n
    ball = arb(x)
    if n == 0 or ball != 0:
        return ball**n
    reach = ball.abs_upper() ** n  # Arb's own power is NaN across zero
    return reach.union(-reach if n % 2 else arb(0))


def _power(x: Value, y: Value) -> Value:
    """A negative base has only integer powers, and zero none that is negative."""
    if isinstance(y, fmpq) and y.q == 1:
        return _integer_power(x, int(y.p))
    if _is("==", x):
        _require(_is(">=", y))
        return fmpq(int(_is("==", y)))
    if _is("<", x):
        if (n := _whole(y)) is None:
            raise NoValue
        return _integer_power(x, n)
    if isinstance(x, fmpq) and isinstance(y, fmpq) and y.q <= 64:
        root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
        if root ** int(y.q) == x:
            return _integer_power(root, int(y.p))
    return arb(x) ** arb(y)


def _quotient(x: Value, y: Value) -> Value:
    _require(_is("!=", y))
    return x / y


def _plainly(condition: Term, names: Sequence[str]) -> Callable[[Sequence[Value]], bool]:
    """A quick test of the values of these names. Where it passes, the condition is true."""
    op, args = condition.op, condition.args
    if op == "or":  # the usual case comes first
        return _plainly(args[0], names)
    if op == "integer" and args[0].op == "variable":
        place = names.index(args[0].name)
        return lambda values: type(values[place]) is fmpq and values[place].q == 1
    if op in RELATIONS and args[0].op == "variable" and args[1].op == "number":
        place, compare, bound = names.index(args[0].name), COMPARE[op], exact(args[1].number)
        return lambda values: compare(values[place], bound)
    return lambda _: condition is TRUE


def _in_balls(function: Function, ball: Callable[..., Value]) -> Callable[..., Value]:
    """The record's Arb call, made only where the function certainly has a value."""
    condition, names = domain_of(function.name), function.parameters
    is_inside, is_rational = _plainly(condition, names), Trait.RATIONAL in function.traits

    def guarded(*values: Value) -> Value:
        if not is_inside(values):
            _require(truth(condition, dict(zip(names, values, strict=True))) is True)
        return ball(*values) if is_rational else ball(*map(arb, values))

    if condition is TRUE and is_rational:
        return ball
    return (lambda x: ball(arb(x))) if condition is TRUE and len(names) == 1 else guarded


_ARITHMETIC: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "mul": operator.mul,
    "neg": operator.neg,
    "div": _quotient,
    "pow": _power,
}
_IN_PAIRS = {"add", "mul", *having(Trait.VARIADIC)}


@cache
def _operation(op: str) -> Callable[..., Value] | None:
    if op in FUNCTIONS and (ball := FUNCTIONS[op].ball):
        return _in_balls(FUNCTIONS[op], ball)
    return _ARITHMETIC.get(op)


def _kept_small(x: Value) -> Value:
    """The same value, as a ball if the fraction is vast. A ball that bounds nothing is refused."""
    if isinstance(x, fmpq):
        return x if x.height_bits() <= _EXACT_BITS else arb(x)
    if not x.is_finite():
        raise Unsure
    return x


@lru_cache(maxsize=1 << 12)
def _program(term: Term) -> list[tuple[Callable[..., Value], int, int]]:
    """Steps that compute each distinct subterm once: a function and the places of its arguments, -1 for none.

    Place 0 holds the point, and each step fills the next place.
    """
    steps: list[tuple[Callable[..., Value], int, int]] = []
    places: dict[Term, int] = {}

    def step(function: Callable[..., Value], first: int = 0, second: int = -1) -> int:
        steps.append((function, first, second))
        return len(steps)

    def place(term: Term) -> int:
        if term not in places:
            places[term] = placed(term)
        return places[term]

    def placed(term: Term) -> int:
        if term.op == "number":
            number = exact(term.number)
            return step(lambda _: number)
        if (function := _operation(term.op)) is None:
            plain = spelled_out(term)
            return step(partial(_by_parts, term)) if plain is None else place(plain)
        if len(term.args) > 2 and term.op not in _IN_PAIRS:
            return step(lambda point: function(*(value(arg, point) for arg in term.args)))
        first, *rest = map(place, term.args)
        if not rest and term.op not in _IN_PAIRS:
            return step(function, first)
        for other in rest:
            first = step(function, first, other)
        return first

    if (answer := place(term)) != len(steps):
        step(lambda x: x, answer)
    return steps


def value(term: Term, point: Valuation) -> Value:
    """The value of a term at the working precision. Each operation first confirms that it has a value."""
    found: list[Value] = [point]
    for function, first, second in _program(term):
        found.append(_kept_small(function(found[first]) if second < 0 else function(found[first], found[second])))
    return found[-1]


def _by_parts(term: Term, point: Valuation) -> Value:
    """A term that is not simply a function of the values of its arguments."""
    op = term.op
    if op == "variable" and term.name in point:
        return point[term.name]
    if op == "pi":
        return arb.pi()
    if op == "Piecewise":
        for branch, condition in branches(term):
            holds = truth(condition, point)
            _require(holds is not None)
            if holds:
                return value(branch, point)
    if op in ("Piecewise", "oo"):
        raise NoValue
    if op in RANGED and not any(map(infinite, term.args[1:])):
        ends = [value(end, point) for end in term.args[1:]]
        return (_integral if op == "Integral" else _folded)(term, point, *ends)
    raise Unsure


def _folded(term: Term, point: Valuation, lower: Value, upper: Value) -> Value:
    """A finite sum or product, term by term."""
    first, last = _whole(lower), _whole(upper)
    if first is None or last is None:
        raise NoValue
    if not -1 <= last - first < _MOST_TERMS:  # conventions differ on reversed sums
        raise Unsure
    (join, total), inner = (operator.add, fmpq(0)) if term.op == "Sum" else (operator.mul, fmpq(1)), dict(point)
    for index in range(first, last + 1):
        inner[term.name] = fmpq(index)
        total = _kept_small(join(total, value(term.args[0], inner)))
    return total


def _integral(term: Term, point: Valuation, lower: Value, upper: Value) -> Value:
    """A ball that holds the integral of an analytic function over a finite range."""
    try:
        integrand = _analytic(term.args[0], term.name, point)
    except NoValue:
        raise Unsure from None
    if ctx.prec > PRECISIONS[1]:
        raise Unsure
    ends = acb(arb(lower)), acb(arb(upper))
    tolerance, length = arb(2) ** (-2 * ctx.prec // 3), ends[1] - ends[0]
    sizes = [abs(integrand(ends[0] + length * j / 7) * length).mid() for j in range(8)]
    size = max((size for size in sizes if size.is_finite()), default=arb(1))  # Arb's default ignores the scale
    effort = {"rel_tol": tolerance, "abs_tol": size * tolerance / 1024, "eval_limit": 60 * ctx.prec}
    return _kept_small(acb.integral(lambda z, _: integrand(z), *ends, **effort).real)


# Each is NaN on its branch cuts and poles whatever Arb asks for. So a finite integral shows that the
# real integrand has a value all along the path.
_ANALYTIC: dict[str, Callable[..., Value]] = {
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: prod(factors),
    "neg": operator.neg,
    "div": lambda x, y: x / y,
    "pow": lambda x, y: (y * x.log(analytic=True)).exp(),
    **{name: function.analytic for name, function in FUNCTIONS.items() if function.analytic},
}


def _analytic(term: Term, name: str, point: Valuation) -> Callable[[Value], Value]:
    """The term as a function of one complex variable, NaN wherever it may not be analytic."""
    if name not in term.free:
        constant = acb(arb(value(term, point)))
        return lambda _: constant
    if term.op == "variable":
        return lambda z: z
    if term.op not in _ANALYTIC:
        if (plain := spelled_out(term)) is None:
            raise Unsure
        return _analytic(plain, name, point)
    function, parts = _ANALYTIC[term.op], [_analytic(arg, name, point) for arg in term.args]
    if term.op == "pow" and name not in term.args[1].free:
        power = value(term.args[1], point)
        if isinstance(power, fmpq) and power.q == 1:
            function, parts = (lambda x: x ** int(power.p)), parts[:1]

    def evaluate(z: Value) -> Value:
        args = [part(z) for part in parts]
        return function(*args) if all(arg.is_finite() for arg in args) else acb("nan")

    return evaluate


def truth(statement: Term, point: Valuation) -> bool | None:
    """True, False, or None where the statement has no truth value."""
    op, args = statement.op, statement.args
    if op in ("and", "or", "implies"):
        return _connected(statement, point)
    if op in ("True", "False"):
        return op == "True"
    if op == "when":
        return truth(args[0], point) is not True or truth(args[1], point) is True
    if op == "defined" and args[0].is_statement:
        return truth(args[0], point) is not None
    if op in ("not", "iff"):
        truths = [truth(arg, point) for arg in args]
        return None if None in truths else truths[0] == (op == "iff" and truths[1])
    if op not in RELATIONS and op not in ("integer", "defined"):
        raise Unsure
    ranks = [infinite(arg) if op in RELATIONS else 0 for arg in args]
    try:
        values = [value(arg, point) for arg, rank in zip(args, ranks, strict=True) if not rank]
    except NoValue:
        return False if op == "defined" else None
    if op in RELATIONS:
        return _is(op, ranks[0] - ranks[1] if any(ranks) else _kept_small(values[0] - values[1]))
    return op == "defined" or _whole(values[0]) is not None


def _connected(statement: Term, point: Valuation) -> bool | None:
    """One true part settles an `or`, and one false part an `and`, whatever the others are."""
    decisive, undefined, unsure = statement.op != "and", False, False
    for position, part in enumerate(statement.args):
        try:
            holds = truth(part, point)
        except Unsure:
            unsure = True
            continue
        if holds is None:
            undefined = True
        elif holds == (decisive != (statement.op == "implies" and position == 0)):
            return decisive
    if unsure:
        raise Unsure
    return None if undefined else not decisive


def settled(statement: Term, point: Valuation) -> bool | None:
    """The truth value at an exact point, raising the precision until it is certain."""
    for bits in PRECISIONS:
        with precision(bits):
            try:
                return truth(statement, point)
            except Unsure:
                continue
    raise Unsure(f"ball arithmetic cannot settle {statement!r}")


def holds_on_box(statement: Term, box: Mapping[str, tuple[Fraction, Fraction]], most_boxes: int) -> bool:
    """Whether bisection shows the statement true at every point of a closed box."""
    pending = [({name: (exact(low), exact(high)) for name, (low, high) in box.items()}, 0)]
    with precision(PRECISIONS[0]):
        for _ in range(most_boxes):
            sides, depth = pending.pop()
            try:
                if (
                    truth(statement, {name: arb(low).union(arb(high)) for name, (low, high) in sides.items()})
                    is not True
                ):
                    return False
            except Unsure:
                if depth >= 48 * len(sides):
                    return False
                name, (low, high) = list(sides.items())[depth % len(sides)]
                middle = (low + high) / 2
                pending += [(sides | {name: half}, depth + 1) for half in ((low, middle), (middle, high))]
            if not pending:
                return True
    return False
