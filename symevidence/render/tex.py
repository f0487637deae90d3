"""Terms as LaTeX. The printer extends SymPy's, for its names, and keeps the author's order."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sympy import Symbol
from sympy.printing.latex import LatexPrinter

from ..syntax.events import is_about_events
from ..syntax.names import GREEK, stem_and_index
from ..syntax.parser import parse
from ..syntax.printer import (
    AND,
    ATOM,
    NOT,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SIGNED,
    SUM,
    chains,
    decimal,
    numeral,
    side_of,
    unquantified,
    without_minus,
)
from ..syntax.sequences import is_element, stem_of
from ..syntax.terms import CALCULUS, RELATIONS, SIDES, TRUE, Term, branches, lift, variable
from .spelling import RANGE, cleaned
from .text import GREEK_NAMES, escaped

IMPLICATION = OR - 1
OPEN_ENDED = PRODUCT - 0.5  # a sum or a limit, whose scope runs on to the right
RELATION_SYMBOLS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
CONNECTIVES = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "implies": r"\implies",
    "when": r"\implies",
    "iff": r"\iff",
}
_FUNCTIONS = {
    **{name: f"\\{name}" for name in ("log", "sin", "cos", "exp")},
    **{
        "atan": r"\arctan",
        "gamma": r"\Gamma",
        "loggamma": r"\log\Gamma",
        "digamma": r"\psi^{(0)}",
        "trigamma": r"\psi^{(1)}",
    },
    **{"erf": r"\mathrm{erf}", "beta": r"\mathrm{B}", "Max": r"\max", "Min": r"\min"},
}


def bracketed(tex: str, opening: str = "(", closing: str = ")") -> str:
    is_tall = re.search(r"\\(frac|int|sum|begin|binom|lim)", tex)
    return rf"\left{opening}{tex}\right{closing}" if is_tall else f"{opening}{tex}{closing}"


class TexPrinter(LatexPrinter):  # type: ignore[misc]
    def __init__(self, symbols: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.symbols, self._is_flat = dict(symbols or {}), False

    def __call__(self, term: Term, level: float = IMPLICATION - 1) -> str:
        return self._at(level, cleaned(term))

    def inline(self, term: Term) -> str:
        return self._small(cleaned(term))

    def _print_Term(self, term: Term) -> str:
        return self(term)

    @contextmanager
    def _flat(self) -> Iterator[None]:
        """Inside a fraction or an exponent, a further fraction is written with a slash."""
        before, self._is_flat = self._is_flat, True
        yield
        self._is_flat = before

    def _small(self, term: Term) -> str:
        with self._flat():
            return self._at(IMPLICATION, term)

    def _at(self, level: float, term: Term) -> str:
        tex, binding = self._printed(term)
        return tex if binding >= level else bracketed(tex)

    def symbol(self, name: str) -> str:
        if name in self.symbols:
            return re.sub(
                r"@(\w+)@",
                lambda found: TexPrinter({k: v for k, v in self.symbols.items() if k != name}).symbol(found[1]),
                self.symbols[name],
            )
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
        if word in GREEK or word == "varsigma" or len(word) == 1 and word.isascii() and word.isalnum():
            return str(self._print(Symbol(word)))
        return rf"\mathit{{{word}}}" if word.isascii() and word.isalnum() else rf"\textit{{{escaped(word)}}}"

    def _arguments(self, args: tuple[Term, ...]) -> str:
        if len(args) > 2 or args[0].op == "number":
            return bracketed(", ".join(map(self._small, args)))
        return bracketed(", ".join(self._at(IMPLICATION, arg) for arg in args))

    def _printed(self, term: Term) -> tuple[str, float]:
        op, args = term.op, term.args
        if term.is_statement and (op != "predicate" or is_about_events(term)):
            return self._statement(term)
        match op:
            case "number" if term.number < 0:
                return f"-{self._at(PRODUCT, -term)}", SUM
            case "number" if digits := decimal(term.number):
                return digits, ATOM
            case "number" if term.is_integer_literal:
                power = re.fullmatch(r"10{6,}", digits := numeral(term.number))
                return (f"10^{{{len(digits) - 1}}}", POWER) if power else (digits, ATOM)
            case "number":
                return self._fraction(lift(term.number.numerator), lift(term.number.denominator))
            case "variable":
                return (tex := self.symbol(term.name)), _binding(tex)
            case "pi" | "oo":
                return r"\pi" if op == "pi" else r"\infty", ATOM
            case "add":
                return " ".join(self.summands(term)), SUM
            case "neg":
                return f"-{self._at(OPEN_ENDED, args[0])}", SUM
            case "mul":
                is_open = self._printed(args[-1])[1] == OPEN_ENDED
                return joined(self.factors(term)), OPEN_ENDED if is_open else PRODUCT
            case "div":
                return self._fraction(*args)
            case "pow":
                is_plain_call = args[0].op not in _FUNCTIONS or args[0].op in ("gamma", "beta")
                return f"{self._at(ATOM + (not is_plain_call), args[0])}^{{{self._small(args[1])}}}", POWER
            case "sqrt":
                return rf"\sqrt{{{self._small(args[0]) if self._is_flat else self._at(SUM, args[0])}}}", POWER
            case "exp" if args[0].size <= 7 and args[0].ops.isdisjoint({"exp", "div", "pow", "Sum", "Integral"}):
                return f"e^{{{self._small(args[0])}}}", POWER
            case "Abs" | "floor":
                ends = (r"\lvert ", r"\rvert ") if op == "Abs" else (r"\lfloor ", r"\rfloor ")
                return bracketed(self._at(SUM, args[0]), *ends), ATOM
            case "factorial":
                return f"{self._at(ATOM, args[0])}!", POWER
            case "binomial":
                return rf"\binom{{{self._small(args[0])}}}{{{self._small(args[1])}}}", ATOM
            case "Piecewise":
                return self._cases(term), OPEN_ENDED
            case _ if op in CALCULUS or op in SIDES:
                return self._binder(term)
            case "call" | "predicate":
                return self._call(term)
        return _FUNCTIONS[op] + self._arguments(args), ATOM

    def summands(self, term: Term) -> list[str]:
        """Each with its sign, apart from a positive first one."""
        signed = [("+", arg) if (size := without_minus(arg)) is None else ("-", size) for arg in term.args[1:]]
        return [self._at(SUM, term.args[0]), *(f"{sign} {self._at(OPEN_ENDED, size)}" for sign, size in signed)]

    def factors(self, term: Term) -> list[str]:
        *inner, last = term.args
        leading = [self._at(POWER if self._is_flat else PRODUCT, factor) for factor in inner]
        return [*leading, self._at(SIGNED if self._is_flat and last.op in ("div", "number") else OPEN_ENDED, last)]

    def _fraction(self, top: Term, bottom: Term) -> tuple[str, float]:
        if self._is_flat:
            return (
                f"{self._at(PRODUCT + 0.5 * (top.op in ('div', 'number')), top)}/{self._at(POWER, bottom)}",
                PRODUCT,
            )
        return rf"\frac{{{self._small(top)}}}{{{self._small(bottom)}}}", SIGNED

    def _cases(self, term: Term) -> str:
        rows = []
        for value, case in branches(term):
            shown = self._small(value) if value.size < 9 or self._is_flat else rf"\displaystyle {self._at(SUM, value)}"
            rows.append(f"{shown} & " + (r"\text{otherwise}" if case is TRUE else rf"\text{{if }} {self._small(case)}"))
        gap = r" \\[8pt] " if any(r"\frac" in row for row in rows) else r" \\[2pt] "
        return rf"\begin{{cases}} {gap.join(rows)} \end{{cases}}"

    def _binder(self, term: Term) -> tuple[str, float]:
        x, (body, *ends) = self.symbol(term.name), term.args
        small = [self._small(end) for end in ends]
        if term.op == "Integral":
            inside = self._at(PRODUCT, body)
            return rf"\int_{{{small[0]}}}^{{{small[1]}}} {inside} \, d{x}", PRODUCT
        if term.op == "Sum":
            return rf"\sum_{{{x} = {small[0]}}}^{{{small[1]}}} {self._at(OPEN_ENDED, body)}", OPEN_ENDED
        if term.op != "Derivative":
            side = f"^{{{side_of(term)}}}" if side_of(term) in ("+", "-") else ""
            with self._flat():
                point = self._at(ATOM, ends[0]) + side if side else small[0]
            return rf"\lim_{{{x} \to {point}}} {self._at(OPEN_ENDED, body)}", OPEN_ENDED
        if (
            body.op == "call"
            and not is_element(body)
            and body.args == (variable(term.name),)
            and "#" not in self.symbols.get(body.name, "")
        ):
            return f"{{{self.symbol(body.name)}}}'{self._arguments((ends[0],))}", ATOM
        slope = rf"\frac{{d}}{{d{x}}} {self._at(POWER, body)}"
        return (
            (slope, OPEN_ENDED)
            if ends[0] is variable(term.name)
            else (rf"\left. {slope} \right|_{{{x} = {small[0]}}}", SIGNED)
        )

    def _call(self, term: Term) -> tuple[str, float]:
        name, args = term.name, term.args
        if name in ("∩", "∪"):
            level, symbol = (PRODUCT, r" \cap ") if name == "∩" else (SUM, r" \cup ")
            return symbol.join(self._at(POWER, arg) for arg in args), level
        if is_element(term):
            base = self.symbol(stem_of(term))
            return (f"{{{base}}}" if "_" in base else base) + f"_{{{', '.join(map(self._small, args))}}}", ATOM
        if name == RANGE:
            index, first, last = map(self._small, args)
            return rf"{index} \in \{{{first}, \dots, {last}\}}", RELATION
        if name == "ᶜ":
            return f"{self._at(ATOM, args[0])}^{{c}}", POWER
        if name == "|":
            return (rf"{', '.join(self._at(SUM, arg) for arg in args[:-1])} \mid {self._at(SUM, args[-1])}", SUM)
        head = name if is_about_events(term) and name not in self.symbols else self.symbol(name)
        if "#" not in head:
            return head + self._arguments(args), RELATION + 0.5 if term.is_statement else ATOM
        filled = re.sub(
            r"#(\d)",
            lambda found: f"{{{self._small(args[int(found[1]) - 1])}}}" if int(found[1]) <= len(args) else "",
            head,
        )
        return filled, RELATION if term.is_statement else _binding(filled)

    def chain(self, links: list[Term]) -> list[str]:
        return [
            self._at(SUM, links[0].args[0]),
            *(f"{RELATION_SYMBOLS[link.op]} {self._at(SUM, link.args[1])}" for link in links),
        ]

    def _statement(self, term: Term) -> tuple[str, float]:
        op, args = term.op, term.args
        if op in RELATIONS:
            return " ".join(self.chain([term])), RELATION
        if op == "and":
            parts = [" ".join(self.chain(run)) if len(run) > 1 else self._at(AND, run[0]) for run in chains(term)]
            return f" {CONNECTIVES[op]} ".join(parts), AND if len(parts) > 1 else RELATION
        if op in CONNECTIVES:
            return f" {CONNECTIVES[op]} ".join(
                self._at(NOT if op == "or" else OR, arg) for arg in args
            ), OR if op == "or" else IMPLICATION
        if op == "forall":
            names, body = unquantified(term)
            condition, body = (
                (rf" \text{{ with }} {self._at(OR, body.args[0])}", body.args[1]) if body.op == "when" else ("", body)
            )
            return (
                rf"{self._at(OR, body)} \text{{ for all }} {', '.join(map(self.symbol, names))}{condition}",
                IMPLICATION,
            )
        if op == "predicate":
            return self._about_events(term), RELATION
        endings = {"integer": r"\in \mathbb{Z}", "defined": r"\text{ exists}"}
        if op in endings:
            return f"{self._at(SUM, args[0])} {endings[op]}", RELATION
        return (rf"\text{{not }} {self._at(ATOM, args[0])}", NOT) if op == "not" else (rf"\text{{{op.lower()}}}", ATOM)

    def _about_events(self, term: Term) -> str:
        is_conditional = term.args[0].name == "|"
        events = [self._at(PRODUCT, event) for event in (term.args[0].args if is_conditional else term.args)]
        if term.name == "subset":
            return rf"{events[0]} \subseteq {events[1]}"
        ending = rf"\text{{ given }} {events.pop()}" if is_conditional else ""
        verb = "form a partition" if term.name == "partition" else f"are {term.name}"
        return rf"{', '.join(events)} \text{{ {verb}}} {ending}".strip()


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
    for factor in factors[1:]:
        is_numeral = re.match(r"\d|\\frac\{\d+\}\{\d+\}", factor) or tex[-1].isdigit() and factor.startswith(r"\frac")
        needs_gap = (
            re.match(r"\(|\\left|\\underline|\\overline|\\mathit|\\textit|\\Gamma|[A-Za-z]+\(", factor)
            and not re.search(r"(\d|\))$", tex)
            or re.search(r"\\(mathit|textit)\{\w+\}$", tex)
        )
        tex += (r" \cdot " if is_numeral else r" \, " if needs_gap else " ") + factor
    return tex
