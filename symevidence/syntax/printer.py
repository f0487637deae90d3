"""Terms to text in the claim syntax. Parsing the text gives a term with the same meaning."""

from decimal import Decimal
from fractions import Fraction

from . import binders
from .sequences import stem_of
from .terms import Term, branches, make, variable
from .walk import (
    AND,
    ATOM,
    LOOSEST,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SIGNED,
    SUM,
    Affix,
    Dialect,
    Infix,
    Printed,
    side_of,
    without_minus,
)


def text(term: Term) -> str:
    return _TEXT.printed(term)[0]


def numeral(number: Fraction | int) -> str:
    """`str` refuses an integer of more than 4,300 digits, and Decimal does not."""
    return "/".join(f"{Decimal(part):f}" for part in (number.numerator, number.denominator)).removesuffix("/1")


def decimal(number: Fraction) -> str | None:
    """The exact decimal of a fraction, where that is how a person would write it."""
    places = next((places for places in range(3, 60) if 10**places % number.denominator == 0), None)
    if places is None or number.denominator < 100 or abs(number.numerator) == 1:
        return None
    digits = numeral(abs(number.numerator) * 10**places // number.denominator).rjust(places + 1, "0")
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def repeated(derivative: Term) -> tuple[Term, int]:
    """What is differentiated in the derivative's variable, and how many times."""
    body, order = derivative.args[0], 1
    while body.op == derivative.op and body.name == derivative.name and body.args[1] is variable(body.name):
        body, order = body.args[0], order + 1
    return body, order


def _is_total(term: Term) -> bool:
    """Whether it plainly has a value everywhere."""
    is_polynomial = term.op == "pow" and term.args[1].is_integer_literal and term.args[1].number >= 0
    is_plain = term.is_statement or not term.args or is_polynomial or term.op in ("add", "mul", "neg", "call")
    return is_plain and all(map(_is_total, term.args))


def _applied(name: str, *args: Term | str) -> Printed:
    return f"{name}({', '.join([arg if isinstance(arg, str) else text(arg) for arg in args])})", ATOM


class _Text(Dialect):
    operators = {
        "or": Infix("or", AND, OR),
        "not": Affix("not ", "", NOT, NOT),
        "∪": Infix("+", PRODUCT, SUM),
        "∩": Infix("&", SIGNED, PRODUCT),
        "|": Infix("|", LOOSEST, OR),
        "ᶜ": Affix("~", "", SIGNED, SIGNED),
    }

    def variable(self, name: str) -> Printed:
        return name, ATOM

    def number(self, term: Term) -> Printed:
        digits = decimal(term.number) or numeral(term.number)
        return digits, PRODUCT if "/" in digits else SIGNED if term.number < 0 else ATOM

    def negative(self, size: Term) -> Printed:
        if size.op == "digamma" and size.args[0].number == 1:
            return "EulerGamma", ATOM
        if size.op in ("mul", "div") and without_minus(size) is None:
            return f"-{text(size)}", PRODUCT
        return f"-{self.at(POWER, size)}", SIGNED

    def product(self, term: Term) -> Printed:
        return "*".join([self.at(PRODUCT, term.args[0]), *[self.at(POWER, arg) for arg in term.args[1:]]]), PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return f"{self.at(PRODUCT, top)}/{self.at(POWER, bottom)}", PRODUCT

    def power(self, base: Term, power: Term) -> Printed:
        return f"{self.at(ATOM, base)}**{self.at(ATOM, power)}", POWER

    def cases(self, term: Term) -> Printed:
        return _applied(term.op, *(self.bracketed(self.listed(branch)) for branch in branches(term)))

    def function(self, term: Term) -> Printed:
        return _applied(term.op, *term.args)

    def element(self, term: Term) -> Printed:
        return f"{stem_of(term)}[{self.listed(term.args)}]", ATOM

    def call(self, term: Term) -> Printed:
        if term.op == "keyword":
            return f"{term.name}={text(term.args[0])}", LOOSEST
        if term.op == "when":  # unlike `implies`, it holds where its condition has no value
            condition, claim = term.args
            return _applied(
                "implies",
                condition if _is_total(condition) else make("and", make("defined", condition), condition),
                claim,
            )
        return _applied(term.name or term.op, *term.args)

    def ranged(self, term: Term) -> Printed:
        return _applied(term.op, term.args[0], f"({term.name}, {self.listed(term.args[1:])})")

    def limit(self, term: Term) -> Printed:
        sides = [f"'{side}'"] if (side := side_of(term)) else []
        return _applied(binders.RECORDS[term.op].name, term.args[0], term.name, term.args[1], *sides)

    def derivative(self, term: Term) -> Printed:
        (body, order), point = repeated(term), term.args[1]
        where = term.name if point is variable(term.name) else f"{term.name} = {text(point)}"
        return _applied(term.op, body, where, *[str(order)] * (order > 1))

    def forall(self, names: list[str], claim: Term, condition: Term | None = None) -> Printed:
        bound = self.bracketed(", ".join(names)) if names[1:] else names[0]
        return _applied("forall", bound, *filter(None, [condition]), claim)


_TEXT = _Text()
