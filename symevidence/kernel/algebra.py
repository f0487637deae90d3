"""Arithmetic on normal forms: a number, times powers of irreducible factors, times one exponential.

Each operation is right wherever its result, written as a term, has a value. Logarithms and fractional
powers are taken of absolute values, so splitting them over factors needs no side condition.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import NamedTuple

from flint import fmpz

from ..syntax.terms import Term, add, lift, make, mul
from .errors import Rejected
from .polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    Power,
    divided,
    factored,
    inverse,
    lowest_powers,
    monomial,
    polynomial,
    raised,
    times,
)

_MOST_BITS = 12_000
_HIGHEST_EXPANSION = 200
MINUS_ONE = lift(-1)


class Form(NamedTuple):
    coefficient: Fraction
    powers: Monomial = ()  # only an Abs(...) has a fractional power
    exponent: Form | None = None

    @property
    def is_number(self) -> bool:
        return not self.powers and self.exponent is None

    def scaled(self, factor: Power) -> Form:
        return Form(self.coefficient * factor, self.powers, self.exponent) if factor else NOUGHT


NOUGHT, UNITY = Form(Fraction(0)), Form(Fraction(1))


def constant(number: Power) -> Form:
    return Form(Fraction(number))


def atom(term: Term) -> Form:
    return Form(Fraction(1), ((term, 1),))


def _spelled(base: Term, power: Power) -> Term:
    if base.op == "exp" and max(abs(power.numerator), power.denominator) > 12:
        return make("exp", power * base.args[0])
    return base**power


def as_term(form: Form) -> Term:
    """The term that the form stands for."""
    exponential = [make("exp", as_term(form.exponent))] if form.exponent else []
    return mul(form.coefficient, *(base**power for base, power in form.powers), *exponential)


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length()) - 1


def _absolute_factors(form: Form) -> list[tuple[Term, Power]]:
    """The absolute value of a nonzero form, apart from its exponential, as powers of Abs(...)."""
    parts = (abs(form.coefficient.numerator), 1), (form.coefficient.denominator, -1)
    primes = [(lift(int(p)), sign * int(n)) for part, sign in parts for p, n in fmpz(part).factor_smooth(15, 0)]
    return [(base if base.op == "Abs" else make("Abs", base), n) for base, n in (*primes, *form.powers)]


class Algebra:
    __slots__ = ("_never", "_sums", "_exponents", "_totals")

    def __init__(self, never: Callable[[Term, str], bool]) -> None:
        if hasattr(self, "_never"):
            raise TypeError("the facts behind an algebra cannot be changed")
        self._never = never  # never(t, "<") promises that t < 0 cannot happen
        self._sums: dict[Term, Polynomial] = {}
        self._exponents: dict[Term, Form] = {}
        self._totals: dict[tuple[Form, ...], Form] = {}

    def product(self, *factors: Form) -> Form:
        coefficient = prod(
            [factor.coefficient for factor in factors if factor.coefficient != 1], start=UNITY.coefficient
        )
        if _bits(coefficient) > _MOST_BITS:
            raise Rejected("a number is too large to hold exactly")
        powers = [pair for factor in factors for pair in factor.powers]
        exponents = [factor.exponent for factor in factors if factor.exponent]
        exponent = self.sum(*exponents) if exponents else NOUGHT
        return self._settled(coefficient, powers, exponent) if coefficient else NOUGHT

    def power(self, form: Form, n: int) -> Form:
        if not form.coefficient and n < 0:
            raise Rejected("division by zero")
        if _bits(form.coefficient) * abs(n) > _MOST_BITS:
            size = self.exp(self.log(constant(form.coefficient)).scaled(n))
            sign = 1 if form.coefficient > 0 else -1
            return self.product(size, self.power(form._replace(coefficient=Fraction(sign)), n))
        powers = [(base, power * n) for base, power in form.powers]
        return self._settled(form.coefficient**n, powers, form.exponent.scaled(n) if form.exponent else NOUGHT)

    def quotient(self, top: Form, bottom: Form) -> Form:
        return self.product(top, self.power(bottom, -1))

    def absolute_power(self, form: Form, power: Power) -> Form:
        """A rational power of the absolute value."""
        if not form.coefficient:
            return self.power(form, power.numerator)
        powers = [(base, n * power) for base, n in _absolute_factors(form)]
        return self._settled(Fraction(1), powers, (form.exponent or NOUGHT).scaled(power))

    def exp(self, form: Form) -> Form:
        return self._settled(Fraction(1), [], form)

    def log(self, form: Form) -> Form:
        """The logarithm of the absolute value."""
        if not form.coefficient:
            raise Rejected("the logarithm of zero")
        logs = (atom(make("log", base)).scaled(n) for base, n in _absolute_factors(form))
        return self.sum(*logs, form.exponent or NOUGHT)

    def _settled(self, coefficient: Fraction, pairs: list[tuple[Term, Power]], exponent: Form) -> Form:
        """Move rational multiples of logarithms out of the exponent, and whole powers out of Abs."""
        if any("log" in base.ops for base, _ in exponent.powers):
            for n, piece in self.pieces(exponent):
                log = piece.powers[0][0] if piece.powers else MINUS_ONE
                is_log = log.op == "log" and piece == atom(log)
                if is_log and abs(n) * (_bits(log.args[0].args[0].number) + 1) <= _MOST_BITS // 2:
                    pairs = [*pairs, (log.args[0], n)]
                    exponent = self.sum(exponent, piece.scaled(-n))
        settled: list[tuple[Term, Power]] = []
        merged = monomial(pairs)
        for base, power in merged:
            if base.op == "Abs" and not 0 < power < 1:
                inner = base.args[0]
                sign = 1 if self._never(inner, "<") else -1 if self._never(inner, ">") else 0
                whole = power // 1 if sign else power // 2 * 2
                power -= whole
                coefficient *= -1 if sign < 0 and whole % 2 else 1
                if inner.op != "number":
                    settled.append((inner, whole))
                elif _bits(inner.number) * abs(whole) <= _MOST_BITS:
                    coefficient *= inner.number**whole
                else:
                    raise Rejected("a number is too large to hold exactly")
            settled.append((base, power))
        if not coefficient:
            return NOUGHT
        return Form(
            coefficient,
            merged if tuple(settled) == merged else monomial(settled),
            exponent if exponent.coefficient else None,
        )

    def sum(self, *forms: Form) -> Form:
        """The sum, over a common denominator and in irreducible factors."""
        forms = tuple(form for form in forms if form.coefficient)
        if len(forms) < 2:
            return forms[0] if forms else NOUGHT
        if all(form[1:] == forms[0][1:] for form in forms):
            return forms[0].scaled(sum(form.coefficient for form in forms) / forms[0].coefficient)
        if forms not in self._totals:
            common = Form(Fraction(1), lowest_powers([form.powers for form in forms]), forms[0].exponent)
            total = polynomial(term for form in forms for term in self._expanded_over(form, common))
            self._totals[forms] = self.product(common, self._from_polynomial(total))
        return self._totals[forms]

    def _expanded_over(self, form: Form, common: Form) -> Polynomial:
        """The form divided by the common factor, as a polynomial in which exponentials are variables."""
        exponentials = []
        for n, piece in self.pieces(self.sum(form.exponent or NOUGHT, (common.exponent or NOUGHT).scaled(-1))):
            exponentials.append((generator := make("exp", as_term(piece)), n))
            self._exponents[generator] = piece
        return self._expanded(form.coefficient, monomial([*form.powers, *inverse(common.powers), *exponentials]))

    def _expanded(self, coefficient: Fraction, powers: Monomial) -> Polynomial:
        """Multiply out. A sum must have a positive whole power."""
        result: Polynomial = ((tuple(pair for pair in powers if pair[0].op != "add"), coefficient),)
        for base, power in powers:
            if base.op == "add":
                if power > _HIGHEST_EXPANSION:
                    raise Rejected("a power is too high to expand")
                result = times(result, raised(self._sums[base], int(power)))
        if not any(base.op in ("Abs", "sin", "pow") for powers, _ in result for base, _ in powers):
            return result
        return polynomial(term for powers, number in result for term in self._reduced(powers, number))

    def _reduced(self, powers: Monomial, number: Fraction) -> Polynomial:
        """One term, after using |x|**2 = x**2, sin**2 = 1 - cos**2 and ((-1)**n)**2 = 1."""
        for base, power in powers:
            rest = [pair for pair in powers if pair[0] is not base]
            if base.op == "Abs" and (whole := self._settled(number, [(base, power)], NOUGHT)).powers != (
                (base, power),
            ):
                return self._expanded(whole.coefficient, monomial([*rest, *whole.powers]))
            if base.op == "pow" and base.args[0] is MINUS_ONE and power >= 2:
                return self._reduced(monomial([*rest, (base, power % 2)]), number)
            if base.op == "sin" and 2 <= power <= 16:
                lower = monomial([*rest, (base, power - 2)])
                with_cosine = monomial([*lower, (make("cos", *base.args), 2)])
                return self._reduced(lower, number) + self._reduced(with_cosine, -number)
        return ((powers, number),)

    def _from_monomial(self, powers: Monomial) -> Form:
        exponent = self.sum(*(self._exponents[base].scaled(n) for base, n in powers if base.op == "exp"))
        return self._settled(Fraction(1), [pair for pair in powers if pair[0].op != "exp"], exponent)

    def _from_polynomial(self, terms: Polynomial) -> Form:
        """The polynomial, factored into a form."""
        if not terms:
            return NOUGHT
        common = lowest_powers([powers for powers, _ in terms])
        if len(terms) == 1:
            return self._from_monomial(common).scaled(terms[0][1])
        number, factors = factored(times(terms, ((inverse(common), Fraction(1)),)))
        sums = []
        for factor, n in factors:
            base = add(*(mul(c, *(_spelled(*pair) for pair in powers)) for powers, c in factor))
            self._sums[base] = factor
            sums.append((base, n))
        return self.product(self._from_monomial(common), Form(number, monomial(sums)))

    def pieces(self, form: Form) -> list[tuple[Fraction, Form]]:
        """The form as a sum of rational multiples of simpler forms: its numerator multiplied out."""
        if not any(base.op == "add" for base, _ in form.powers):
            return [(form.coefficient, form._replace(coefficient=Fraction(1)))] if form.coefficient else []
        below = tuple(pair for pair in form.powers if pair[1] < 0)
        top = self._expanded(form.coefficient, tuple(pair for pair in form.powers if pair[1] > 0))
        quotient, remainder = divided(top, self._expanded(Fraction(1), inverse(below)) if below else UNIT)
        pieces = []
        for terms, divisor in ((quotient, ()), (remainder, below)):
            for powers, number in terms:
                piece = self.product(self._from_monomial(powers), Form(number, divisor, form.exponent))
                pieces.append((piece.coefficient, piece._replace(coefficient=Fraction(1))))
        return pieces
