"""Terms as one line of Unicode, for the terminal."""

import re
from collections.abc import Sequence

from ..functions import FUNCTIONS
from ..functions.record import Fences, Function, Notation
from ..syntax.binders import Binder
from ..syntax.names import GREEK, stem_and_index
from ..syntax.printer import numeral, repeated, text
from ..syntax.sequences import stem_of
from ..syntax.substitution import replace
from ..syntax.terms import TRUE, Term, branches, make, subterms, variable
from ..syntax.walk import AND, ATOM, NOT, OR, POWER, PRODUCT, RELATION, SUM, Affix, Infix, Printed
from .marks import Math, in_unicode, marked
from .phrases import MAXIMISER, MINIMISER, RANGE, SOLUTION, parts_of_phrase
from .spelling import cleaned
from .typeset import Typeset, takes_a_prime

_RAISED, _LOWERED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(name: str) -> str:
    if name.startswith("P("):
        return re.sub(r"~(\w+)", r"\1ᶜ", name).replace("&", "∩")
    stem, index = stem_and_index(name)
    bare = re.sub(r"^(\w)bar$", "\\1\u0304", stem.rstrip("'"))
    return (
        GREEK.get(bare, bare)
        + "'" * stem.count("'")
        + (index.translate(_LOWERED) if index.isdigit() else (f"_{index}" if index else ""))
    )


def pretty(term: Term) -> str:
    is_e_free = all(part.name != "e" for part in subterms(term, under_binders=True))
    return _Unicode().small(cleaned(replace(term, make("exp", 1), variable("e")) if is_e_free else term))


def words(source: str) -> str:
    """An author's words, with the formulas in them set in Unicode."""
    return "".join(
        part if isinstance(part, str) else in_unicode(part) if isinstance(part, Math) else pretty(part)
        for part in marked(source)
    )


class _Unicode(Typeset):
    words = {
        **{"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "-": "−", "pi": "π", "oo": "∞"},
        **{"~iid": "~ iid", "~ind": "~ independent"},
    }
    operators = {
        **{op: Infix(sign, AND, OR) for op, sign in {"or": "or", "implies": "⟹", "when": "⟹", "iff": "⟺"}.items()},
        "not": Affix("not ", "", NOT, NOT),
        "integer": Affix("", " ∈ ℤ", SUM, RELATION),
        "∪": Infix("∪", POWER, SUM),
        "∩": Infix("∩", POWER, SUM),
        "|": Infix("|", SUM, SUM),
        "ᶜ": Affix("", "ᶜ", ATOM, POWER),
    }

    def notation(self, function: Function) -> Notation:
        return function.unicode or function.name

    def template(self, binder: Binder) -> str:
        return binder.unicode

    def symbol(self, name: str) -> str:
        return symbol(name)

    def small(self, term: Term) -> str:
        return self.printed(term)[0]

    def arguments(self, args: Sequence[Term]) -> str:
        return self.bracketed(self.listed(args))

    def fenced(self, term: Term, fences: Fences) -> str:
        return self.enclosed(self.small(term), fences)

    def enclosed(self, printed: str, fences: Fences) -> str:
        return fences.opening + printed + fences.closing

    def upright(self, name: str) -> str:
        return {"P": "Pr", "entropy": "H", "Indicator": "𝟙"}.get(name, name)

    def subscripted(self, letter: str, index: Term) -> str:
        return f"{letter}_{self.small(index)}" if index.op == "variable" else f"{letter}_{{{self.small(index)}}}"

    def in_words(self, text: str) -> str:
        return text

    def from_side(self, point: Term, side: str) -> str:
        return self.at(ATOM, point) + ("⁺" if side == "+" else "⁻")

    def scope(self, binder: Binder) -> tuple[float, float]:
        return PRODUCT, SUM

    def variable(self, name: str) -> Printed:
        return symbol(name), ATOM

    def number(self, term: Term) -> Printed:
        digits = text(term).replace("-", "−")
        return digits, SUM if term.number < 0 else PRODUCT if "/" in digits else ATOM

    def product(self, term: Term) -> Printed:
        return "·".join([self.at(POWER, arg) for arg in term.args]), PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return f"{self.at(PRODUCT + (top.op in ('div', 'number')), top)}/{self.at(POWER, bottom)}", PRODUCT

    def power(self, base: Term, power: Term) -> Printed:
        raised = numeral(power.number).translate(_RAISED) if power.is_integer_literal else f"^{self.at(ATOM, power)}"
        is_two_words = base.op in FUNCTIONS and " " in str(FUNCTIONS[base.op].unicode).partition("(")[0]
        return self.at(ATOM + is_two_words, base) + raised, POWER

    def cases(self, term: Term) -> Printed:
        rows = (self.small(v) + (" otherwise" if c is TRUE else f" if {self.small(c)}") for v, c in branches(term))
        return "{" + "; ".join(rows) + "}", ATOM

    def element(self, term: Term) -> Printed:
        return f"{symbol(stem_of(term))}[{self.listed(term.args)}]", ATOM

    def call(self, term: Term) -> Printed:
        if term.name == RANGE:
            return "{} ∈ {{{}, …, {}}}".format(*map(self.small, term.args)), RELATION
        if term.name in (MINIMISER, MAXIMISER, SOLUTION):
            x, subject, value, condition = map(self.small, parts_of_phrase(term))
            where = "" if condition == "True" else condition
            if term.name == SOLUTION:
                return f"{subject} ⟺ {x} = {value}" + f", for {where}" * bool(where), OR
            return f"{value} is the unique {term.name[4:]} of {subject} over {where or x}", OR
        return (symbol(term.name) if term.name else term.op) + self.arguments(term.args), ATOM

    def derivative(self, term: Term) -> Printed:
        (body, order), point, x = repeated(term), term.args[1], symbol(term.name)
        raised = str(order).translate(_RAISED)
        if takes_a_prime(body, term.name):
            return f"{symbol(body.name)}{'′″‴'[order - 1] if order < 4 else f'⁽{raised}⁾'}({self.small(point)})", ATOM
        where, inner = "" if point is variable(term.name) else f" at {x} = {self.small(point)}", self.at(ATOM, body)
        return (f"d{raised}/d{x}{raised} {inner}" if order > 1 else self.filled(term.op, x=x, body=inner)) + where, SUM

    def forall(self, names: list[str], claim: Term, condition: Term | None = None) -> Printed:
        within = f" with {self.at(AND, condition)}" if condition else ""
        return self.filled("forall", x=", ".join(map(symbol, names)), condition=within, body=self.small(claim)), OR
