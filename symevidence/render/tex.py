"""Terms as LaTeX, in the author's order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise

from ..functions import FUNCTIONS
from ..functions.record import Fences, Function, Notation
from ..laws import LAWS
from ..syntax.binders import RANGED, Binder
from ..syntax.events import is_about_events
from ..syntax.names import GREEK, stem_and_index
from ..syntax.parser import parse
from ..syntax.printer import decimal, numeral, repeated
from ..syntax.sequences import stem_of
from ..syntax.terms import ONE, TRUE, Term, branches, lift, make, mul, subterms, variable
from ..syntax.walk import (
    ATOM,
    LOOSEST,
    NOT,
    OPEN_ENDED,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SIGNED,
    SUM,
    Affix,
    Infix,
    Printed,
)
from .phrases import MAXIMISER, MINIMISER, RANGE, SOLUTION, parts_of_phrase
from .spelling import cleaned
from .text import GREEK_NAMES, escaped
from .typeset import Typeset, takes_a_prime

RELATION_SYMBOLS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
CONNECTIVES = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "implies": r"\implies",
    "when": r"\implies",
    "iff": r"\iff",
}
_UPRIGHT = {
    **{"P": r"\Pr", "entropy": r"\mathrm{H}", "Indicator": r"\mathbf{1}"},
    **{name: law.latex for name, law in LAWS.items() if law.latex},
}
_STATISTIC = r"\\mathrm\{(E|Var|Cov|Corr|H|KL)\}|\\mathbf\{1\}"


def bracketed(tex: str, opening: str = "(", closing: str = ")") -> str:
    is_tall = re.search(r"\\(frac|int|sum|prod|begin|binom|lim)", tex)
    return rf"\left{opening}{_with_tall_bar(tex)}\right{closing}" if is_tall else f"{opening}{tex}{closing}"


def _with_tall_bar(tex: str) -> str:
    before, bar, after = tex.rpartition(r" \mid ")
    is_outermost = bar and sum(map(before.count, "([{")) == sum(map(before.count, ")]}"))
    return (
        rf"{before} \;\middle|\; {after}" if is_outermost and before.count(r"\left") == before.count(r"\right") else tex
    )


class TexPrinter(Typeset):
    words = {
        **RELATION_SYMBOLS,
        **{"and": CONNECTIVES["and"], "pi": r"\pi", "oo": r"\infty", "True": r"\text{true}", "False": r"\text{false}"},
        **{"|": r"\mid", "‖": r"\,\|\,", "~": r"\sim"},
        **{f"~{mark}": rf"\overset{{\mathrm{{{mark}}}}}{{\sim}}" for mark in ("iid", "ind")},
    }
    operators = {
        **{op: Infix(CONNECTIVES[op], OR, LOOSEST) for op in ("implies", "when", "iff")},
        "or": Infix(CONNECTIVES["or"], NOT, OR),
        "not": Affix(r"\text{not } ", "", ATOM, NOT),
        "integer": Affix("", r" \in \mathbb{Z}", SUM, RELATION),
        "defined": Affix("", r" \text{ exists}", SUM, RELATION),
        "∪": Infix(r"\cup", POWER, SUM),
        "∩": Infix(r"\cap", POWER, PRODUCT),
        "|": Infix(r"\mid", SUM, SUM),
        "ᶜ": Affix("", "^{c}", ATOM, POWER),
    }

    def __init__(self, symbols: Mapping[str, str] | None = None) -> None:
        self.symbols, self._is_flat, self._is_e_taken = dict(symbols or {}), False, False

    def prepared(self, term: Term) -> Term:
        self._is_e_taken |= any(part.name == "e" for part in subterms(term, under_binders=True))
        return cleaned(term)

    def __call__(self, term: Term, level: float = LOOSEST) -> str:
        return self.at(level, self.prepared(term))

    def inline(self, term: Term) -> str:
        return self.small(self.prepared(term))

    @contextmanager
    def _flat(self) -> Iterator[None]:
        """Inside a fraction or an exponent, a further fraction is written with a slash."""
        before, self._is_flat = self._is_flat, True
        yield
        self._is_flat = before

    def small(self, term: Term) -> str:
        with self._flat():
            return self.at(LOOSEST, term)

    def bracketed(self, printed: str) -> str:
        return bracketed(printed)

    def fenced(self, term: Term, fences: Fences) -> str:
        return bracketed(self.at(SUM, term), *fences)

    def enclosed(self, printed: str, fences: Fences) -> str:
        return bracketed(printed, *(fence.replace("{", r"\{").replace("}", r"\}") for fence in fences))

    def upright(self, name: str) -> str:
        return _UPRIGHT.get(name) or rf"\mathrm{{{escaped(name)}}}"

    def subscripted(self, letter: str, index: Term) -> str:
        return f"{letter}_{{{self.small(index)}}}"

    def in_words(self, text: str) -> str:
        return rf" \text{{{text}}}"

    def notation(self, function: Function) -> Notation:
        return function.latex or rf"\mathrm{{{escaped(function.name)}}}"

    def template(self, binder: Binder) -> str:
        return binder.latex

    def scope(self, binder: Binder) -> tuple[float, float]:
        return (PRODUCT, PRODUCT) if binder.is_closed else (OPEN_ENDED, OPEN_ENDED)

    def from_side(self, point: Term, side: str) -> str:
        with self._flat():
            return f"{self.at(ATOM, point)}^{{{side}}}"

    def symbol(self, name: str) -> str:
        if name in self.symbols:
            return re.sub(
                r"@(\w+)@",
                lambda found: TexPrinter({k: v for k, v in self.symbols.items() if k != name}).symbol(found[1]),
                self.symbols[name],
            )
        if name in ("RB", "BF"):
            return self.upright(name)
        if name.startswith("P("):
            return self(parse(name))
        stem, index = stem_and_index(name.replace("#", "x"))
        primes, stem = "'" * stem.count("'"), stem.rstrip("'")
        if name.endswith("_") and not index:
            return f"{{{self.symbol(stem)}}}{primes}"
        return (
            self._word(stem)
            + (f"_{{{index if index.isascii() and index.isdigit() else self._word(index)}}}" if index else "")
            + primes
        )

    def _word(self, word: str) -> str:
        word = GREEK_NAMES.get(word, word)
        accent = re.fullmatch(r"(.+)(bar|hat|tilde|dot)", word)
        if accent and (len(accent[1]) == 1 or accent[1] in GREEK):
            return rf"\{accent[2]}{{{self._word(accent[1])}}}"
        if word in GREEK or word == "varsigma":
            return f"\\{word}"
        if len(word) == 1 and word.isascii() and word.isalnum():
            return word
        return rf"\mathit{{{word}}}" if word.isascii() and word.isalnum() else rf"\textit{{{escaped(word)}}}"

    def arguments(self, args: Sequence[Term]) -> str:
        if len(args) > 2 or not args or all(arg.size <= 3 for arg in args):
            return bracketed(", ".join(map(self.small, args)))
        return bracketed(self.listed(args))

    def variable(self, name: str) -> Printed:
        return (tex := self.symbol(name).removesuffix("_#1")), _binding(tex)  # a sequence, passed as a whole

    def number(self, term: Term) -> Printed:
        if term.number < 0:
            return self.negative(-term)
        if digits := decimal(term.number):
            return digits, ATOM
        if not term.is_integer_literal:
            return self.quotient(lift(term.number.numerator), lift(term.number.denominator))
        is_round = re.fullmatch(r"10{6,}", digits := numeral(term.number))
        return (f"10^{{{len(digits) - 1}}}", POWER) if is_round else (digits, ATOM)

    def product(self, term: Term) -> Printed:
        is_open = self.printed(term.args[-1])[1] == OPEN_ENDED
        return joined(self.factors(term)), OPEN_ENDED if is_open else PRODUCT

    def power(self, base: Term, power: Term) -> Printed:
        function = FUNCTIONS.get(base.op)
        is_word = function is not None and isinstance(function.latex, str) and not function.takes_power
        return f"{self.at(ATOM + is_word, base)}^{{{self.small(power)}}}", POWER

    def function(self, term: Term) -> Printed:
        x = term.args[0]
        if term.op == "sqrt":
            return rf"\sqrt{{{self.at(SUM, x)}}}", POWER
        is_short = x.size <= 7 and x.ops.isdisjoint({"exp", "div", "pow", *RANGED})
        if term.op == "exp" and is_short and not self._is_e_taken:
            return ("e", ATOM) if x is ONE else (f"e^{{{self.small(x)}}}", POWER)
        is_name = x.op in ("variable", "call") or x.is_integer_literal
        if term.op == "log" and is_name and self.printed(x)[1] == ATOM:
            return rf"\log {self.small(x)}", OPEN_ENDED
        return super().function(term)

    def factors(self, term: Term) -> list[str]:
        *inner, last = sorted(term.args, key=lambda factor: factor.op == "log" and factor.size == 2)
        leading = [self.at(POWER if self._is_flat else PRODUCT, factor) for factor in inner]
        return [*leading, self.at(SIGNED if self._is_flat and last.op in ("div", "number") else OPEN_ENDED, last)]

    def quotient(self, top: Term, bottom: Term) -> Printed:
        if not self._is_flat and (apart := stood_apart(top / bottom)):
            return self.product(apart)
        if top.op in ("Sum", "Product") and bottom.size < 4 and self._is_flat:
            return rf"\frac{{1}}{{{self.small(bottom)}}} {self.small(top)}", OPEN_ENDED
        if self._is_flat and _slashes(top) + _slashes(bottom) < 1 + (top.size + bottom.size < 9):
            return (
                f"{self.at(PRODUCT + 0.5 * (top.op in ('div', 'number')), top)}/{self.at(POWER, bottom)}",
                PRODUCT,
            )
        return rf"\frac{{{self.small(top)}}}{{{self.small(bottom)}}}", SIGNED

    def counting(self, indices: list[Term], first: Term, last: Term) -> str:
        return rf"{self.listed(indices)} = {self.small(first)}, \dots, {self.small(last)}"

    def _phrase(self, term: Term) -> Printed:
        x, subject, value, condition = parts_of_phrase(term)
        if term.name == SOLUTION:
            return self.forall(
                [x.name], make("iff", subject, make("==", x, value)), condition if condition is not TRUE else None
            )
        operator, below = term.name[4:7], self.small(x if condition is TRUE else condition)
        return (
            rf"\operatorname*{{arg\,{operator}}}_{{{below}}} {self.at(OPEN_ENDED, subject)} = {self.at(SUM, value)}",
            RELATION,
        )

    def cases(self, term: Term) -> Printed:
        rows = []
        for value, case in branches(term):
            shown = self.small(value) if value.size < 9 or self._is_flat else rf"\displaystyle {self.at(SUM, value)}"
            rows.append(f"{shown} & " + (r"\text{otherwise}" if case is TRUE else rf"\text{{if }} {self.small(case)}"))
        gap = r" \\[8pt] " if any(r"\frac" in row for row in rows) else r" \\[2pt] "
        return rf"\begin{{cases}} {gap.join(rows)} \end{{cases}}", OPEN_ENDED

    def derivative(self, term: Term) -> Printed:
        (body, order), point, x = repeated(term), term.args[1], self.symbol(term.name)
        if takes_a_prime(body, term.name) and "#" not in self.symbols.get(body.name, ""):
            primes = "'" * order if order < 4 else f"^{{({order})}}"
            name = self.symbol(body.name)
            return (f"{{{name}}}" if "^" in name or "'" in name else name) + primes + self.arguments([point]), ATOM
        slope = self.filled(term.op, x=x, body=self.at(POWER, body))
        if order == 1 and body.op == "variable" and re.fullmatch(r"[\w\\{}]+", self.symbol(body.name)):
            slope = rf"\frac{{d{self.symbol(body.name)}}}{{d{x}}}"
        if order > 1:
            slope = (
                rf"\frac{{d^{{{order}}}}}{{d{self.power(variable(term.name), lift(order))[0]}}} {self.at(POWER, body)}"
            )
        if point is variable(term.name):
            return slope, OPEN_ENDED
        return rf"\left. {slope} \right|_{{{x} = {self.small(point)}}}", SIGNED

    def forall(self, names: list[str], claim: Term, condition: Term | None = None) -> Printed:
        within = rf" \text{{ with }} {self.at(OR, condition)}" if condition else ""
        x = ", ".join(map(self.symbol, names))
        return self.filled("forall", x=x, condition=within, body=self.at(OR, claim)), LOOSEST

    def element(self, term: Term) -> Printed:
        base = self.symbol(stem_of(term))
        return (f"{{{base}}}" if "_" in base else base) + f"_{{{', '.join(map(self.small, term.args))}}}", ATOM

    def call(self, term: Term) -> Printed:
        name, args = term.name, term.args
        if term.is_statement and is_about_events(term):
            return self._about_events(term), RELATION
        if name in (MINIMISER, MAXIMISER, SOLUTION):
            return self._phrase(term)
        if name == RANGE:
            index, first, last = map(self.small, args)
            return rf"{index} \in \{{{first}, \dots, {last}\}}", RELATION
        head = self.symbol(name)
        if "#" not in head:
            return head + self.arguments(args), RELATION + 0.5 if term.is_statement else ATOM
        filled = re.sub(
            r"#(\d)",
            lambda found: f"{{{self.small(args[int(found[1]) - 1])}}}" if int(found[1]) <= len(args) else "",
            head,
        )
        return filled, RELATION if term.is_statement else _binding(filled)

    def _about_events(self, term: Term) -> str:
        is_conditional = term.args[0].name == "|"
        events = [self.at(PRODUCT, event) for event in (term.args[0].args if is_conditional else term.args)]
        if term.name == "subset":
            return rf"{events[0]} \subseteq {events[1]}"
        ending = rf"\text{{ given }} {events.pop()}" if is_conditional else ""
        joint = r" \text{ and } " if len(events) == 2 else ", "
        verb = "form a partition" if term.name == "partition" else f"are {term.name}"
        return rf"{joint.join(events)} \text{{ {verb}}} {ending}".strip()


def _slashes(term: Term) -> int:
    """How deeply quotients are nested in it, outside its exponents."""
    if term.op == "number":
        return int(not term.is_integer_literal and not decimal(term.number))
    return (term.op == "div") + max(map(_slashes, term.args[:1] if term.op == "pow" else term.args), default=0)


def _is_tall(factor: Term) -> bool:
    if factor.op == "exp":
        return factor.size > 8 and _slashes(factor) > 0
    return factor.op in RANGED or factor.op in ("pow", "sqrt") and factor.size > 6 and _slashes(factor) > 0


def stood_apart(quotient: Term) -> Term | None:
    """With each tall factor of the numerator set after the fraction, where it has room."""
    top, bottom = quotient.args
    factors = top.args if top.op == "mul" else (top,)
    if not (tall := [factor for factor in factors if _is_tall(factor)]) or bottom.op in RANGED:
        return None
    return mul(make("div", mul(*(factor for factor in factors if factor not in tall)), bottom), *tall)


def _binding(tex: str) -> float:
    """How tightly an author's own symbol holds together."""
    outside = tex
    while (shorter := re.sub(r"\{[^{}]*\}|\([^()]*\)", "", outside)) != outside:
        outside = shorter
    return (
        SUM
        if re.search(r"[-+]", outside)
        else PRODUCT
        if "/" in outside
        else POWER
        if re.search(r"[\^']", outside) and not tex.endswith(")")
        else ATOM
    )


def joined(factors: list[str]) -> str:
    tex = factors[0]
    for previous, factor in pairwise(factors):
        follows_figure = tex[-1].isdigit() or previous.startswith(r"\frac")
        is_numeral = re.match(r"\d|\\frac\{\d+\}\{\d+\}", factor) or follows_figure and factor.startswith(r"\frac")
        needs_gap = (
            re.match(r"\(|\\left|\\underline|\\overline|\\mathit|\\textit|\\Gamma|[A-Za-z]+\(", factor)
            and not re.search(r"(\d|\))$", tex)
            or re.search(r"\\(mathit|textit)\{\w+\}$", tex)
            or re.match(_STATISTIC, factor)
            or previous.startswith(r"\sqrt")
        )
        tex += (r" \cdot " if is_numeral else r" \, " if needs_gap else " ") + factor
    return tex
