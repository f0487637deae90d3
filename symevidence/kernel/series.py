"""Limits by dominant term: each subterm is expanded as its variable grows without bound.

An expansion exists only if the term has a value for all large x, so a limit found here is a true limit.
Parameters may appear in coefficients and exponents; a sign that the context cannot settle is `Undecided`.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from math import factorial
from typing import Any, NamedTuple, TypeVar

from ..functions import FUNCTIONS, ODD, WAVES
from ..syntax.formulas import at_arguments, instance, parsed
from ..syntax.substitution import body_at, fresh, substitute
from ..syntax.terms import INFINITY, RELATIONS, Term, branches, infinite, make, variable
from .algebra import NOUGHT, UNITY, Form, as_term
from .calculus import derivative, derivative_at, domain, smooth, smooth_at, spelled_out
from .context import Context
from .errors import Rejected, Undecided
from .signs import SIGNS

# A scale is exp(sum of coefficient * basis). A basis is a scale that tends to infinity; the integer n
# stands for log taken n times of x. So x**a is {(1, a)}, and exp(-x) is {(0, -1)}.
Scale = frozenset[tuple[Any, Form]]
Key = TypeVar("Key")
_CONSTANT: Scale = frozenset()
_BARELY_GROWING: Scale = frozenset({(20, UNITY)})  # what is bounded is o() of this
_TERM_COUNTS, _NEAR_POLES = (1, 2, 3, 5, 8), range(-24, 0)


class Series(NamedTuple):
    terms: tuple[tuple[Scale, Form], ...]  # largest first; a coefficient may be zero
    error: Scale | None = None  # the rest is o() of this, and no term is smaller

    @property
    def top(self) -> Scale | None:
        return self.terms[0][0] if self.terms else self.error


class _NeedsMoreTerms(Rejected):
    pass


def _constant(form: Form) -> Series:
    return Series(((_CONSTANT, form),) if form.coefficient else ())


def _as_scale(basis: Any) -> Scale:
    return frozenset({(basis + 1, UNITY)}) if isinstance(basis, int) else frozenset(basis)


def _as_basis(scale: Scale) -> Any:
    (basis, coefficient), *others = scale
    return basis - 1 if isinstance(basis, int) and basis and coefficient == UNITY and not others else scale


def limit_value(context: Context, limit: Term) -> Term:
    """The value of a limit from the right, which may be oo or -oo, wherever the facts hold."""
    point, x = limit.args[1], variable(fresh(limit.name, limit.free | context.names))
    if not infinite(point) and not context.defined(point):
        raise Undecided(make("defined", point))
    body = body_at(limit, infinite(point) * x if infinite(point) else point + 1 / x)
    for count in _TERM_COUNTS:
        try:
            return _Expansion(context, x, count).limit(body)
        except _NeedsMoreTerms:
            continue
    raise Rejected(f"no dominant term was found in {limit!r}")


class _Expansion:
    def __init__(self, context: Context, x: Term, count: int) -> None:
        self.context, self.algebra, self.x, self.count = context, context.normaliser, x, count
        self.expand, self.growth, self.compare = cache(self._expand), cache(self._growth), cache(self._compare)
        self.joined, self.raised = cache(self._joined), cache(self._raised)

    def limit(self, term: Term) -> Term:
        series = self.expand(term)
        if direction := self.direction(series):
            return INFINITY if direction > 0 else -INFINITY
        return as_term(self.parts(series)[1])

    # Signs and scales

    def decided(self, statement: Term) -> bool:
        """Whether the statement is true. The facts must show it true, or show it false."""
        if not (holds := self.context.holds(statement)) and not self.context.holds(make("not", statement)):
            raise Undecided(statement)
        return holds

    def is_zero(self, form: Form) -> bool:
        return not form.coefficient or not self.decided(make("!=", as_term(form), 0))

    def sign(self, form: Form) -> int:
        return 0 if self.is_zero(form) else 1 if self.decided(make(">", as_term(form), 0)) else -1

    def merged(self, pairs: Iterable[tuple[Key, Form]]) -> list[tuple[Key, Form]]:
        groups: dict[Key, list[Form]] = {}
        for key, form in pairs:
            groups.setdefault(key, []).append(form)
        return [(key, total) for key, forms in groups.items() if (total := self.algebra.sum(*forms)).coefficient]

    def _raised(self, scale: Scale, power: Form) -> Scale:
        return frozenset(self.merged((basis, self.algebra.product(c, power)) for basis, c in scale))

    def _joined(self, left: Scale, right: Scale) -> Scale:
        return frozenset(self.merged([*left, *right]))

    def _compare(self, left: Any, right: Any) -> int:
        """1 if the left scale or basis outgrows the right, -1 if the right does, 0 if they are the same."""
        if isinstance(left, int) and isinstance(right, int):
            return (left < right) - (left > right)
        return self.growth(self.joined(_as_scale(left), self.raised(_as_scale(right), UNITY.scaled(-1))))

    def largest(self, pairs: list[tuple[Key, Form]]) -> tuple[Key, Form, list[tuple[Key, Form]]]:
        """The largest scale, its total coefficient, and the smaller terms."""
        top = reduce(lambda a, b: a if self.compare(a, b) >= 0 else b, [key for key, _ in pairs])
        level = [form for key, form in pairs if self.compare(key, top) == 0]
        return top, self.algebra.sum(*level), [pair for pair in pairs if self.compare(pair[0], top) != 0]

    def _growth(self, scale: Scale) -> int:
        """1, 0 or -1 as the scale tends to infinity, is constant, or tends to zero."""
        rest, sign = list(scale), 0
        while rest and not sign:
            _, coefficient, rest = self.largest(rest)
            sign = self.sign(coefficient)
        return sign

    # Arithmetic on series

    def collected(self, terms: Iterable[tuple[Scale, Form]], errors: Iterable[Scale | None]) -> Series:
        """The sum of the terms and errors. What is cut off goes into the error."""
        sizes = [(error, UNITY) for error in errors if error is not None]
        error = self.largest(sizes)[0] if sizes else None
        rest = [term for term in self.merged(terms) if error is None or self.compare(term[0], error) >= 0]
        kept: list[tuple[Scale, Form]] = []
        while rest and len(kept) < self.count:
            scale, coefficient, rest = self.largest(rest)
            if coefficient.coefficient:
                kept.append((scale, coefficient))
        return Series(tuple(kept), kept[-1][0] if rest else error)

    def plus(self, *parts: Series) -> Series:
        return self.collected([term for part in parts for term in part.terms], [part.error for part in parts])

    def times(self, left: Series, right: Series) -> Series:
        terms = [(self.joined(s, t), self.algebra.product(a, b)) for s, a in left.terms for t, b in right.terms]
        pairs = (left.error, right.top), (right.error, left.top)
        return self.collected(terms, [self.joined(s, t) for s, t in pairs if s is not None and t is not None])

    def leading(self, series: Series) -> Series:
        """The same series, starting with a nonzero coefficient. It is empty only if it is exactly zero."""
        while series.terms and self.is_zero(series.terms[0][1]):
            series = series._replace(terms=series.terms[1:])
        if not series.terms and series.error is not None:
            raise _NeedsMoreTerms
        return series

    def eventual_sign(self, term: Term) -> int:
        """The sign of the term for all large x."""
        terms = self.leading(self.expand(term)).terms
        return self.sign(terms[0][1]) if terms else 0

    def direction(self, series: Series) -> int:
        """1 or -1 if the series is seen to tend to oo or -oo, else 0."""
        return next((sign for scale, c in series.terms if self.growth(scale) > 0 and (sign := self.sign(c))), 0)

    def parts(self, series: Series) -> tuple[list[tuple[Scale, Form]], Form, Series]:
        """The growing terms, the constant, and a series that tends to zero."""
        if series.error is not None and self.growth(series.error) > 0:
            raise _NeedsMoreTerms
        large, level, small = ([t for t in series.terms if self.growth(t[0]) == sign] for sign in (1, 0, -1))
        return large, level[0][1] if level else NOUGHT, Series(tuple(small), series.error)

    def taylor(self, function: Term, centre: Form, small: Series) -> Series:
        """A function of x, taken at centre + small."""
        at = {self.x.name: as_term(centre)}
        if not self.decided(substitute(smooth(function, frozenset(at)), at)):
            raise Rejected("the function is not smooth at the limit")
        power, pieces = _constant(UNITY), []
        for order in range(self.count + 1):
            coefficient = self.algebra.form(substitute(function, at)).scaled(Fraction(1, factorial(order)))
            pieces.append(self.times(_constant(coefficient), power))
            if small.top is None or order == self.count:
                break
            try:
                function = derivative(function, self.x.name)
            except Rejected:  # it is analytic, but its derivative has no name
                break
            power = self.times(power, small)
        return self.plus(*pieces, Series((), None if small.top is None else power.top))

    def factored(self, term: Term, function: Callable[[Term], Term]) -> tuple[Scale, Term, Series]:
        """For a term c*scale*(1 + small) with c nonzero: the scale, c, and the function of 1 + small."""
        series = self.leading(self.expand(term))
        if not series.terms:
            raise Rejected(f"{term!r} is zero")
        scale, c = series.terms[0]
        inverse = Series(((self.raised(scale, UNITY.scaled(-1)), self.algebra.power(c, -1)),))
        small = self.times(series._replace(terms=series.terms[1:]), inverse)
        return scale, as_term(c), self.taylor(function(self.x), UNITY, small)

    # Terms to series

    def eventually(self, statement: Term) -> bool:
        """Whether the statement is true for all large x, as against false for all large x."""
        op, args = statement.op, statement.args
        if self.x.name not in statement.free:
            return self.decided(statement)
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.eventually, args))
        if op == "not":
            return not self.eventually(args[0])
        if op in RELATIONS:
            return self.eventual_sign(args[0] - args[1]) in SIGNS[op]
        if op == "defined" and not args[0].is_statement:
            return self.expand(args[0]) is not None
        raise Rejected(f"cannot tell whether {statement!r} holds in the limit")

    def _expand(self, term: Term) -> Series:
        """A series for the term, which shows that it has a value for all large x."""
        op, args = term.op, term.args
        if self.x.name not in term.free:
            if not self.decided(make("defined", term)):
                raise Rejected(f"{term!r} has no value")
            return _constant(self.algebra.form(term))
        if (plain := spelled_out(term)) is not None:
            return self.expand(plain)
        match op:
            case "variable":
                return Series(((_as_scale(0), UNITY),))
            case "add":
                total = self.plus(*map(self.expand, args))
                is_lost = not total.terms and total.error is not None and self.count >= 3
                return is_lost and self.by_mean_value(term) or total
            case "mul":
                return reduce(self.times, map(self.expand, args))
            case "neg":
                return self.expand(-1 * args[0])
            case "div":
                return self.expand(args[0] * args[1] ** -1)
            case "pow":
                return self.power(*args)
            case "Abs":
                return self.expand(self.eventual_sign(args[0]) * args[0])
            case "Max" | "Min":
                way = 1 if op == "Max" else -1
                return self.expand(reduce(lambda a, b: a if way * self.eventual_sign(a - b) > 0 else b, args))
            case "Piecewise":
                for value, condition in branches(term):
                    if self.eventually(condition):
                        return self.expand(value)
            case "Derivative" if self.eventually(smooth_at(term)):
                return self.expand(derivative_at(term))
            case "log":
                scale, c, rest = self.factored(args[0], lambda u: make("log", u))
                logs = [Series(((_as_scale(basis), coefficient),)) for basis, coefficient in scale]
                return self.plus(*logs, self.expand(make("log", c)), rest)
            case "exp":
                return self.exponential(self.expand(args[0]))
            case _ if op in FUNCTIONS and not any(self.x.name in arg.free for arg in args[:-1]):
                return self.function(term)
        raise Rejected(f"no rule expands {term!r}")

    def exponential(self, exponent: Series) -> Series:
        if exponent.error is not None and self.growth(exponent.error) > 0 and self.direction(exponent) < 0:
            scale, c = self.leading(exponent).terms[0]  # half of this term is enough for a bound
            return Series((), frozenset({(_as_basis(scale), c.scaled(Fraction(1, 2)))}))
        large, level, small = self.parts(exponent)
        size = frozenset((_as_basis(scale), c) for scale, c in large), self.algebra.exp(level)
        return self.times(Series((size,)), self.taylor(make("exp", self.x), NOUGHT, small))

    def by_mean_value(self, gap: Term) -> Series | None:
        """f(u) - f(v) is u - v times a number between the slopes at u and v, if the slope is monotone between them."""
        call, minus = gap.args[0], gap.args[-1]
        if len(gap.args) != 2 or call.op not in FUNCTIONS or minus.op != "neg" or minus.args[0].op != call.op:
            return None
        (*fixed, u), (*same, v) = call.args, minus.args[0].args
        if fixed != same or any(self.x.name in arg.free for arg in fixed):
            return None
        with suppress(Rejected):
            f, path = make(call.op, *fixed, self.x), self.approach(u)
            slope, along = derivative(f, self.x.name), {self.x.name: path}
            if path is self.approach(v) and self.eventually(substitute(smooth(f, frozenset(along)), along)):
                self.eventual_sign(substitute(derivative(slope, self.x.name), along))  # it has one, or this raises
                here, there = (substitute(slope, {self.x.name: end}) for end in (u, v))
                spread = self.times(self.plus(self.expand(here), self.expand(-there)), Series((), _BARELY_GROWING))
                return self.times(self.expand(as_term(self.algebra.form(u - v))), self.plus(self.expand(there), spread))
        return None

    def approach(self, term: Term) -> Term:
        """A plain function of x that covers the side from which the term nears its limit."""
        if direction := self.direction(series := self.expand(term)):
            return direction * self.x
        centre = as_term(self.parts(series)[1])
        return centre + self.eventual_sign(term - centre) / self.x

    def power(self, base: Term, power: Term) -> Series:
        if power.is_integer_literal and 0 <= power.number <= 8:
            return reduce(self.times, [self.expand(base)] * int(power.number), self.expand(0 * base + 1))
        if self.leading(self.expand(base)).top is None and self.eventual_sign(power) > 0:
            return Series(())
        if self.x.name in power.free:
            return self.expand(make("exp", power * make("log", base)))
        scale, c, rest = self.factored(base, lambda u: make("pow", u, power))
        return self.times(
            self.times(self.expand(c**power), Series(((self.raised(scale, self.algebra.form(power)), UNITY),))), rest
        )

    def function(self, call: Term) -> Series:
        """A function whose last argument alone varies."""
        op, (*fixed, u), record = call.op, call.args, FUNCTIONS[call.op]
        series = self.expand(u)
        if op in WAVES and any(self.growth(scale) > 0 and not self.is_zero(c) for scale, c in series.terms):
            return Series((), _BARELY_GROWING)
        direction = self.direction(series)
        for point, formula, given in record.edges:
            is_near = self.tends_to(series, parsed(point))
            if is_near and self.eventually(instance(given, call)) and self.eventually(domain(call)):
                return self.with_share(formula, call)
        if not direction:
            _, centre, small = self.parts(series)
            is_pole = centre.is_number and centre.coefficient in _NEAR_POLES  # each use steps towards the one at 0
            if record.near_zero and (is_pole or self.is_zero(centre)):
                return self.expand(instance(record.near_zero, call))
            if op == "floor" and self.decided(make("integer", whole := as_term(centre))):
                return self.expand(whole - int(self.eventual_sign(u - whole) < 0))
            return self.taylor(make(op, *fixed, self.x), centre, small)
        if op == "floor":
            return self.plus(series, Series((), _BARELY_GROWING))
        if direction < 0 and op in ODD:
            return self.expand(-make(op, -u))
        if direction < 0 or not (record.when_large or record.at_infinity) or not self.eventually(domain(call)):
            raise Rejected(f"no rule expands {call!r}")
        if record.at_infinity:
            formula, error = (self.expand(instance(text, call)) for text in record.at_infinity)
            return self.plus(formula, Series((), error.top))
        return self.with_share(record.when_large, call)

    def tends_to(self, series: Series, point: Term) -> bool:
        if (direction := self.direction(series)) or infinite(point):
            return direction == infinite(point)
        return self.is_zero(self.algebra.sum(self.parts(series)[1], self.algebra.form(-point)))

    def with_share(self, formula: str, call: Term) -> Series:
        """A wave expands to "some bounded number", which is all that is known of a share."""
        return self.expand(at_arguments(parsed(formula), call, share=make("sin", self.x)))
