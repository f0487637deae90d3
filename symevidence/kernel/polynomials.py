"""Sparse polynomials in terms, with rational powers. FLINT factors and divides them."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm, prod
from typing import Any

from flint import fmpq_mpoly_ctx

from ..syntax.terms import Term
from .balls import exact, fraction
from .errors import Rejected

Power = int | Fraction
Monomial = tuple[tuple[Term, Power], ...]
Polynomial = tuple[tuple[Monomial, Fraction], ...]
UNIT: Polynomial = (((), Fraction(1)),)
_MOST_PRODUCTS = 60_000
_HIGHEST_DEGREE, _MOST_MONOMIALS = 200, 5000  # in two variables, FLINT can take minutes to factor more


def monomial(powers: Iterable[tuple[Term, Power]]) -> Monomial:
    """The product of the powers, with each base once and in a fixed order."""
    merged: dict[Term, Power] = defaultdict(int)
    for base, power in powers:
        merged[base] += power
    kept = [(base, power.numerator if power.denominator == 1 else power) for base, power in merged.items() if power]
    return tuple(sorted(kept, key=lambda pair: pair[0].digest))


def polynomial(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    """The sum of the terms, with each monomial once and in a fixed order."""
    merged: dict[Monomial, Fraction] = {}
    for powers, coefficient in terms:
        merged[powers] = merged[powers] + coefficient if powers in merged else coefficient
    kept = [term for term in merged.items() if term[1]]
    return tuple(sorted(kept, key=lambda term: [(base.digest, power) for base, power in term[0]], reverse=True))


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_PRODUCTS:
        raise Rejected("a polynomial is too large to expand")
    return polynomial((monomial(m + n), a * b) for m, a in left for n, b in right)


def lowest_powers(monomials: list[Monomial]) -> Monomial:
    """The greatest common factor, whose powers may be negative."""
    tables = [dict(powers) for powers in monomials]
    return monomial((base, min(table.get(base, 0) for table in tables)) for base in set().union(*tables))


def inverse(powers: Monomial) -> Monomial:
    return tuple((base, -power) for base, power in powers)


class _Ring:
    """FLINT's copy of some polynomials with powers >= 0. A base with rational powers enters as its root."""

    def __init__(self, *polynomials: Polynomial) -> None:
        pairs = [pair for terms in polynomials for powers, _ in terms for pair in powers]
        roots: dict[Term, int] = {}
        highest: dict[Term, Power] = {}
        for base, power in sorted(pairs, key=lambda pair: pair[0].digest):
            roots[base] = lcm(roots.get(base, 1), power.denominator)
            highest[base] = max(highest.get(base, power), power)
        self.roots = roots
        degrees = sorted(highest[base] * root for base, root in roots.items())
        self.is_small = max(degrees, default=0) <= _HIGHEST_DEGREE and prod(degrees[-2:]) <= _MOST_MONOMIALS
        self.context = fmpq_mpoly_ctx.get(("x", len(roots)), "lex")

    def to_flint(self, terms: Polynomial) -> Any:
        def degrees(powers: dict[Term, Power]) -> tuple[int, ...]:
            return tuple([int(powers.get(base, 0) * root) for base, root in self.roots.items()])

        return self.context.from_dict({degrees(dict(powers)): exact(number) for powers, number in terms})

    def from_flint(self, flint: Any) -> Polynomial:
        def powers(degrees: tuple[Any, ...]) -> Monomial:
            pairs = zip(self.roots.items(), map(int, degrees), strict=True)
            return monomial((base, Fraction(degree, root)) for (base, root), degree in pairs if degree)

        return polynomial((powers(degrees), fraction(c)) for degrees, c in flint.terms())


@lru_cache(maxsize=1 << 12)
def factored(terms: Polynomial) -> tuple[Fraction, tuple[tuple[Polynomial, int], ...]]:
    """A constant and the factors with their multiplicities. No power may be negative."""
    if not (ring := _Ring(terms)).is_small:
        return terms[0][1], ((polynomial((powers, number / terms[0][1]) for powers, number in terms), 1),)
    constant, factors = ring.to_flint(terms).factor()
    return fraction(constant), tuple((ring.from_flint(f), int(n)) for f, n in factors)


@lru_cache(maxsize=1 << 8)
def raised(terms: Polynomial, n: int) -> Polynomial:
    """A positive power of a polynomial. None of its own powers may be negative."""
    if n < 3:
        return terms if n == 1 else times(terms, terms)
    ring = _Ring(terms)
    degrees = (n * max(dict(powers).get(base, 0) for powers, _ in terms) * root for base, root in ring.roots.items())
    if min(comb(len(terms) + n - 1, n), prod(degree + 1 for degree in degrees)) > _MOST_PRODUCTS:
        raise Rejected("a polynomial is too large to expand")
    return ring.from_flint(ring.to_flint(terms) ** n)


def divided(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Quotient and remainder. No power may be negative."""
    if bottom == UNIT:
        return top, ()
    if not (ring := _Ring(top, bottom)).is_small:
        return (), top
    quotient, remainder = divmod(ring.to_flint(top), ring.to_flint(bottom))
    return ring.from_flint(quotient), ring.from_flint(remainder)
