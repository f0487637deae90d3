"""A light normal form in which like terms and like factors meet, and logarithms taken apart."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from ..codecheck.settling import without_one
from ..errors import InputError
from ..functions import FUNCTIONS
from ..syntax.formulas import instance
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, add, lift, make, mul, subterms
from .helpers import call, is_series, template

NATIVE = frozenset(
    "exp log sqrt expm1 log1p gamma loggamma erf erfc sin cos tan asin acos atan sinh cosh tanh asinh atanh "
    "Abs floor Max Min".split()
)
_STRUCTURE = frozenset("number variable pi add mul div neg pow Piecewise True and or not == != < <= > >=".split())
_BY_HELPERS = {"digamma": "log(x) - digamma_gap(x)", "trigamma": "1/x + trigamma_gap(x)"}
ARITHMETIC = ("add", "mul", "div", "neg")
_LARGEST_POWER = 12
remembered = lru_cache(1 << 16)


def defined(term: Term) -> Term:
    return instance(FUNCTIONS[term.op].definition, term)


def in_native_terms(term: Term) -> Term:
    """With the functions that all three languages have."""
    term = term.with_args(map(in_native_terms, term.args))
    if term.op in _STRUCTURE or term.op in NATIVE - {"log1p"}:
        return term
    if term.op in _BY_HELPERS:
        return substitute(template(_BY_HELPERS[term.op]), {"x": term.args[0]})
    if term.op in FUNCTIONS and FUNCTIONS[term.op].definition:
        return in_native_terms(defined(term))
    raise InputError(f"Code cannot be written for {term.op}, which standard libraries lack. `table` gives its values.")


def factors(term: Term) -> tuple[Fraction, Counter[Term]]:
    """A coefficient, and bases with whole exponents."""
    powers, coefficient = Counter[Term](), Fraction(1)

    def visit(part: Term, power: int) -> None:
        nonlocal coefficient
        if part.op == "number" and (part.number or power > 0):
            coefficient *= part.number**power
        elif part.op in ("mul", "div", "neg"):
            coefficient *= -1 if part.op == "neg" and power % 2 else 1
            for place, arg in enumerate(part.args):
                visit(arg, -power if part.op == "div" and place else power)
        elif part.op == "pow" and part.args[1].is_integer_literal and abs(part.args[1].number) <= _LARGEST_POWER:
            visit(part.args[0], power * int(part.args[1].number))
        else:
            powers[part] += power

    visit(term, 1)
    while root := next((base for base, power in powers.items() if base.op == "sqrt" and abs(power) > 1), None):
        pairs = int(powers[root] / 2)
        powers[root] -= 2 * pairs
        visit(root.args[0], pairs)
    for root in [base for base, power in powers.items() if base.op == "sqrt" and power < 0]:
        if root.args[0].op == "number" and root.args[0].number:  # so that 1/sqrt(2) meets sqrt(2)/2
            coefficient, powers[root] = coefficient / root.args[0].number, 1
    return coefficient, powers


def _order(term: Term) -> tuple[int, str, int]:
    return term.size, term.name, term.digest


def product(coefficient: Fraction, powers: Mapping[Term, int]) -> Term:
    if not coefficient:
        return ZERO
    bases = sorted((base for base in powers if powers[base]), key=_order)
    above = mul(abs(coefficient.numerator), *(base ** powers[base] for base in bases if powers[base] > 0))
    below = mul(coefficient.denominator, *(base ** -powers[base] for base in bases if powers[base] < 0))
    return lift(coefficient) if not bases else above / below if coefficient > 0 else -(above / below)


@remembered
def _linear(term: Term) -> dict[Term, Fraction]:
    """Its summands, each without its numeric coefficient. Its parts are in normal form already."""
    if term.op == "add":
        total: dict[Term, Fraction] = {}
        for arg in term.args:
            for monomial, coefficient in _linear(arg).items():
                total[monomial] = total.get(monomial, 0) + coefficient
        return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
    coefficient, powers = factors(term)
    exponentials = [base for base in powers if base.op == "exp" and powers[base]]
    if len(exponentials) > 1:
        powers[tidied(make("exp", add(*(powers.pop(base) * base.args[0] for base in exponentials))))] += 1
        powers.pop(ONE, None)
    monomial = product(Fraction(1), powers)
    if monomial.op == "add":
        return {part: coefficient * inner for part, inner in _linear(monomial).items()}
    return {monomial: coefficient} if coefficient else {}


def swapped(term: Term, old: Term, new: Term) -> Term:
    @remembered
    def visit(part: Term) -> Term:
        return new if part is old else part if part.size <= old.size else part.with_args(map(visit, part.args))

    return visit(term)


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def is_negative(term: Term) -> bool:
    """By its spelling."""
    return term.op == "neg" or term.op == "number" and term.number < 0


_GAPS = ("log_ratio", "lgamma_diff", "deviance_part", "erf_step")
_AT_ZERO = {"exp": ONE, "cos": ONE, "expm1": ZERO, "sqrt": ZERO}
_AT_ONE = {"log": ZERO, "loggamma": ZERO, "sqrt": ONE, "gamma": ONE}


@remembered
def tidied(term: Term) -> Term:
    if not term.args:
        return term
    term = term.with_args(map(tidied, term.args))
    first = term.args[0]
    if term.name in _GAPS and term.op == "call" and first is term.args[1]:
        return ZERO
    if term.op == "exp" and first.name == "log1mexp":
        return tidied(1 - make("exp", *first.args))
    if term.op == "log" and first.op == "add" and first.args[1:] == (ONE,) and first.args[0].op == "expm1":
        return first.args[0].args[0]
    if term.op in ARITHMETIC or term.op == "pow" and term.args[1].is_integer_literal:
        parts = [product(coefficient, factors(monomial)[1]) for monomial, coefficient in _linear(term).items()]
        return add(*sorted(parts, key=lambda part: (is_negative(part), not part.free, _order(part))))
    if term.op == "pow" and term.args[1].op == "number" and abs(term.args[1].number) == Fraction(1, 2):
        return tidied(make("sqrt", first) ** (2 * term.args[1].number))
    if term.op == "sqrt" and first.op == "mul" and first.ops == {"mul", "number", "pi"}:
        return tidied(mul(*(make("sqrt", factor) for factor in first.args)))
    if (term.op, first.op) in (("log", "exp"), ("exp", "log")):
        return first.args[0]
    return (_AT_ZERO if first is ZERO else _AT_ONE if first is ONE else {}).get(term.op, term)


def unsigned(term: Term) -> Term:
    return tidied(-term) if is_negative(term) else term


def _grows(term: Term) -> bool:
    return any(base.op in ("exp", "pow", "gamma") for base in factors(term)[1])


def _log_of_whole(number: int) -> Term:
    """By small primes, so that log(4) meets log(2)."""
    prime = next((prime for prime in (2, 3, 5) if number % prime == 0 and prime < number < 10**4), None)
    return make("log", prime) + _log_of_whole(number // prime) if prime else make("log", number)


@remembered
def logarithm(term: Term) -> Term:
    """Taken apart as far as it goes. It supposes that each factor is positive; measuring shows where that is wrong."""
    coefficient, powers = factors(term)
    if coefficient <= 0:
        return make("log", term)
    if term.op in ("mul", "div") or term.op == "pow" and term not in powers or term.op == "number":
        numbers = _log_of_whole(coefficient.numerator) - _log_of_whole(coefficient.denominator)
        return add(numbers, *(power * logarithm(base) for base, power in powers.items()))
    match term.op, term.args:
        case "exp", [x]:
            return x
        case "pow", [base, power]:
            return power * logarithm(base)
        case "sqrt", [x]:
            return logarithm(x) / 2
        case "gamma", [x]:
            return make("loggamma", x)
        case "expm1", [x]:
            return x + call("log1mexp", -x)
        case "cosh" | "sinh", _:
            return logarithm(tidied(defined(term)))
        case "add", [*first, last] if any(map(_grows, term.args)) and not any(map(is_negative, first)):
            rest = logarithm(add(*first))
            if is_negative(last):
                return rest + call("log1mexp", logarithm(tidied(-last)) - rest)
            return call("log_add", rest, logarithm(last))
    return make("log", term)


@remembered
def with_logarithms_apart(term: Term) -> Term:
    if "log" not in term.ops:
        return term
    term = tidied(term.with_args(map(with_logarithms_apart, term.args)))
    return tidied(logarithm(term.args[0])) if term.op == "log" else term


@remembered
def as_products(term: Term) -> Term:
    """With the logarithms under each exponential taken out as factors, which is quicker where nothing overflows."""
    if "exp" not in term.ops:
        return term
    term = term.with_args(map(as_products, term.args))
    if term.op != "exp":
        return term
    taken, rest = [], []
    for part in summands(term.args[0]):
        number, powers = factors(part)
        base = next(iter(powers)) if list(powers.values()) == [1] and number.denominator <= 2 else ONE
        if base.op == "log" or base.name == "log1mexp":
            taken.append((base.args[0] if base.op == "log" else 1 - make("exp", *base.args)) ** lift(number))
        else:
            rest.append(part)
    return tidied(mul(*taken, make("exp", add(*rest))))


@remembered
def polished(term: Term, counts: frozenset[str]) -> Term:
    """The form that is run: log1p and expm1 where they fit, and whole numbers added first, which is exact."""
    term = without_one(term.with_args(polished(arg, counts) for arg in term.args))
    if term.op in ("mul", "div", "neg") and any(arg.op == "neg" for arg in term.args):
        plain = term.with_args(arg.args[0] if arg.op == "neg" else arg for arg in term.args)
        is_odd = sum(arg.op == "neg" for arg in term.args) % 2
        return plain.args[0] if term.op == "neg" else -plain if is_odd else plain
    if term.op != "add":
        return term
    parts = list(term.args)
    whole = [part for part in parts if part.free <= counts and part.ops <= {"variable", "number", "neg", "mul", "div"}]
    if len(whole) > 1 and any(map(is_negative, whole)):
        parts.sort(key=lambda part: part not in whole)
    return add(*parts)


def _own_cost(term: Term) -> int:
    if term.op == "call":
        return 60 if is_series(term) else 25
    return 8 if term.op in NATIVE or term.op == "pow" else len(term.args[1:])


def cost(terms: Iterable[Term]) -> int:
    """Roughly in multiplications, with shared parts counted once."""
    parts = {part for term in terms for part in subterms(term)}
    return sum(map(_own_cost, parts))
