"""Terms to text in the claim syntax. Parsing the text gives a term with the same meaning."""

from decimal import Decimal
from fractions import Fraction

from .sequences import is_element, stem_of
from .terms import RELATIONS, SIDES, Term, branches, infinite, variable

OR, AND, NOT, RELATION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(9)
_EVENT_SYMBOLS = {"∪": (" + ", SUM), "∩": (" & ", PRODUCT)}


def text(term: Term) -> str:
    return _printed(term)[0]


def without_minus(term: Term) -> Term | None:
    """What follows the minus sign, if the term is written with one in front."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "number":
        return -term if term.number < 0 else None
    if term.op in ("mul", "div") and (first := without_minus(term.args[0])) is not None:
        return term.with_args((first, *term.args[1:]))
    return None


def chains(conjunction: Term) -> list[list[Term]]:
    """The parts of an `and`, with runs such as `0 < p` and `p < 1` kept together."""
    runs: list[list[Term]] = []
    for part in conjunction.args:
        last = runs[-1][-1] if runs else conjunction
        same_way = any({last.op, part.op} <= {"==", way, way + "="} for way in "<>")
        if same_way and last.args[1] is part.args[0]:
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def unquantified(forall: Term) -> tuple[list[str], Term]:
    """The variables of directly nested `forall`s, and what they govern."""
    names = []
    while forall.op == "forall":
        names.append(forall.name)
        forall = forall.args[0]
    return names, forall


def side_of(limit: Term) -> str:
    """Nothing at an infinite point, which has one side."""
    return "" if infinite(limit.args[1]) else SIDES.get(limit.op, "+")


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


def _at(level: int, term: Term) -> str:
    printed, binding = _printed(term)
    return printed if binding >= level else f"({printed})"


def _applied(name: str, *args: Term | str) -> tuple[str, int]:
    return f"{name}({', '.join(arg if isinstance(arg, str) else text(arg) for arg in args)})", ATOM


def _chain(links: list[Term]) -> str:
    return _at(SUM, links[0].args[0]) + "".join(f" {link.op} {_at(SUM, link.args[1])}" for link in links)


def _printed(term: Term) -> tuple[str, int]:
    args = term.args
    match term.op:
        case "number":
            digits = decimal(term.number) or numeral(term.number)
            return digits, PRODUCT if "/" in digits else SIGNED if term.number < 0 else ATOM
        case "variable":
            return term.name, ATOM
        case "pi" | "oo" | "True" | "False":
            return term.op, ATOM
        case "add":
            rest = (
                f" + {_at(PRODUCT, arg)}" if (size := without_minus(arg)) is None else f" - {_at(PRODUCT, size)}"
                for arg in args[1:]
            )
            return _at(SUM, args[0]) + "".join(rest), SUM
        case "mul":
            return "*".join([_at(PRODUCT, args[0]), *(_at(POWER, arg) for arg in args[1:])]), PRODUCT
        case "div":
            return f"{_at(PRODUCT, args[0])}/{_at(POWER, args[1])}", PRODUCT
        case "neg":
            if args[0].op in ("mul", "div") and without_minus(args[0]) is None:
                return f"-{text(args[0])}", PRODUCT
            return f"-{_at(POWER, args[0])}", SIGNED
        case "pow":
            return f"{_at(ATOM, args[0])}**{_at(ATOM, args[1])}", POWER
        case op if op in RELATIONS:
            return _chain([term]), RELATION
        case "and":
            parts = [_chain(run) if len(run) > 1 else _at(AND, run[0]) for run in chains(term)]
            return " and ".join(parts), AND
        case "or":
            return " or ".join(_at(AND, arg) for arg in args), OR
        case "not":
            return f"not {_at(NOT, args[0])}", NOT
        case "when":
            return _applied("implies", *args)
        case "Piecewise":
            return _applied(term.op, *(_applied("", *branch)[0] for branch in branches(term)))
        case "Integral" | "Sum":
            return _applied(term.op, args[0], _applied("", term.name, *args[1:])[0])
        case op if op == "Limit" or op in SIDES:
            return _applied("Limit", args[0], term.name, args[1], *[f"'{side_of(term)}'"] * bool(side_of(term)))
        case "call" if is_element(term):
            return f"{stem_of(term)}[{', '.join(map(text, args))}]", ATOM
        case "Derivative":
            point = "" if args[1] is variable(term.name) else f" = {text(args[1])}"
            return _applied(term.op, args[0], term.name + point)
        case "forall":
            names, body = unquantified(term)
            bound = names[0] if len(names) == 1 else _applied("", *names)[0]
            return _applied(term.op, bound, *(body.args if body.op == "when" else [body]))
        case "call" if term.name in _EVENT_SYMBOLS:
            symbol, level = _EVENT_SYMBOLS[term.name]
            return symbol.join(_at(level + 1, arg) for arg in args), level
        case "call" if term.name == "ᶜ":
            return f"~{_at(SIGNED, args[0])}", SIGNED
        case "call" if term.name == "|":
            return f"{', '.join(map(text, args[:-1]))} | {text(args[-1])}", OR
    return _applied(term.name or term.op, *args)
