"""Terms as one line of Unicode, for the terminal."""

import re
from functools import lru_cache

from ..syntax.names import GREEK, stem_and_index
from ..syntax.printer import (
    AND,
    ATOM,
    NOT,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    chains,
    numeral,
    side_of,
    text,
    unquantified,
    without_minus,
)
from ..syntax.sequences import is_element, stem_of
from ..syntax.terms import CALCULUS, RELATIONS, SIDES, TRUE, Term, branches, variable
from .spelling import RANGE, cleaned, marked

_RAISED, _LOWERED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SYMBOLS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "implies": "⟹", "when": "⟹", "iff": "⟺", "pi": "π", "oo": "∞"}
_MARKS = {"+": "⁺", "-": "⁻"}
_FUNCTIONS = {"gamma": "Γ", "loggamma": "log Γ", "beta": "B", "Max": "max", "Min": "min"}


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
    return _printed(cleaned(term))[0]


def words(source: str) -> str:
    """An author's words, with the formulas between backticks set in Unicode."""
    return "".join(part if isinstance(part, str) else pretty(part) for part in marked(source))


def _at(level: int, term: Term) -> str:
    printed, binding = _printed(term)
    return printed if binding >= level else f"({printed})"


def _chain(links: list[Term]) -> str:
    return _at(SUM, links[0].args[0]) + "".join(
        f" {_SYMBOLS.get(link.op, link.op)} {_at(SUM, link.args[1])}" for link in links
    )


@lru_cache(maxsize=256)
def _printed(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    x = symbol(term.name) if term.name.isidentifier() or op == "variable" else term.name
    inner = [_printed(arg)[0] for arg in args] if op in (*CALCULUS, *SIDES, "Abs") else []
    match op:
        case "number":
            return (digits := text(term)).replace(
                "-", "−"
            ), SUM if term.number < 0 else PRODUCT if "/" in digits else ATOM
        case "variable" | "pi" | "oo":
            return _SYMBOLS.get(op, x), ATOM
        case "add":
            signed = (
                f" + {_at(PRODUCT, arg)}" if (size := without_minus(arg)) is None else f" − {_at(PRODUCT, size)}"
                for arg in args[1:]
            )
            return _at(SUM, args[0]) + "".join(signed), SUM
        case "neg":
            return f"−{_at(PRODUCT, args[0])}", SUM
        case "mul":
            return "·".join(_at(POWER, arg) for arg in args), PRODUCT
        case "div":
            return (f"{_at(PRODUCT + (args[0].op in ('div', 'number')), args[0])}/{_at(POWER, args[1])}", PRODUCT)
        case "pow":
            power = (
                numeral(args[1].number).translate(_RAISED) if args[1].is_integer_literal else f"^{_at(ATOM, args[1])}"
            )
            return _at(ATOM, args[0]) + power, POWER
        case "sqrt":
            return f"√{_at(ATOM, args[0])}", POWER
        case "Abs":
            return f"|{inner[0]}|", ATOM
        case "Piecewise":
            return "{" + "; ".join(
                _printed(v)[0] + (" otherwise" if c is TRUE else f" if {_printed(c)[0]}") for v, c in branches(term)
            ) + "}", ATOM
        case "Integral":
            return f"∫[{inner[1]}, {inner[2]}] {_at(PRODUCT, args[0])} d{x}", SUM
        case "Sum":
            return f"Σ[{x} = {inner[1]}..{inner[2]}] {_at(PRODUCT, args[0])}", SUM
        case _ if op == "Limit" or op in SIDES:
            point = _at(ATOM, args[1]) + _MARKS[side] if (side := side_of(term)) in _MARKS else inner[1]
            return f"lim[{x} → {point}] {_at(PRODUCT, args[0])}", SUM
        case "call" if is_element(term):
            return f"{symbol(stem_of(term))}[{', '.join(_printed(arg)[0] for arg in args)}]", ATOM
        case "Derivative" if args[0].op == "call" and args[0].args == (variable(term.name),):
            return f"{symbol(args[0].name)}′({inner[1]})", ATOM
        case "Derivative":
            where = "" if args[1] is variable(term.name) else f" at {x} = {inner[1]}"
            return (f"d/d{x} {_at(ATOM, args[0])}{where}"), SUM
        case "call" if term.name in ("∩", "∪"):
            return f" {term.name} ".join(_at(POWER, arg) for arg in args), SUM
        case "call" if term.name == "|":
            return f"{', '.join(_at(SUM, arg) for arg in args[:-1])} | {_at(SUM, args[-1])}", SUM
        case "predicate" if term.name == RANGE:
            return "{} ∈ {{{}, …, {}}}".format(*(_at(SUM, arg) for arg in args)), RELATION
        case "call" if term.name == "ᶜ":
            return f"{_at(ATOM, args[0])}ᶜ", POWER
        case _ if op in RELATIONS:
            return _chain([term]), RELATION
        case "and":
            return " and ".join(_chain(run) if len(run) > 1 else _at(AND, run[0]) for run in chains(term)), AND
        case "or" | "implies" | "when" | "iff":
            return f" {_SYMBOLS.get(op, op)} ".join(_at(AND, arg) for arg in args), OR
        case "not":
            return f"not {_at(NOT, args[0])}", NOT
        case "integer":
            return f"{_at(SUM, args[0])} ∈ ℤ", RELATION
        case "forall":
            names, body = unquantified(term)
            condition, body = (f" with {_at(AND, body.args[0])}", body.args[1]) if body.op == "when" else ("", body)
            return f"for all {', '.join(map(symbol, names))}{condition}: {_printed(body)[0]}", OR
    return (f"{x or _FUNCTIONS.get(op, op)}({', '.join(_printed(arg)[0] for arg in args)})" if args else op, ATOM)
