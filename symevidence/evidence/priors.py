"""Priors as users write them: `Gamma(shape=a, rate=b)`, `Density(f, lower=0, upper=oo)`, or a weighted sum."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import InputError, suggestion
from ..syntax.notation import read
from ..syntax.parser import BUILT_IN, parse
from ..syntax.substitution import substitute
from ..syntax.sympy_bridge import assumptions
from ..syntax.terms import INFINITY, ONE, TRUE, ZERO, Term, all_of, infinite, make
from .families import FAMILIES, Member

_NAMES = {name.lower(): name for name in (*FAMILIES, "Density")}
_OPENING = re.compile(r"\b([^\W\d]\w*)\s*\(")


class Prior(NamedTuple):
    density: Term
    lower: Term
    upper: Term
    conditions: Term
    is_normalised: bool

    def inside(self, x: Term) -> Term:
        ends = [make("<", *pair) for pair in ((self.lower, x), (x, self.upper)) if not any(map(infinite, pair))]
        return make(">", x, self.lower) if len(ends) == 1 and infinite(self.upper) else all_of(*ends)


class PriorText(str):
    """A prior's text, with what its SymPy symbols assume."""

    assumed: list[Term]


def prior(family: str, *density: Any, **keywords: Any) -> PriorText:
    """A prior from SymPy expressions, as in prior("Gamma", shape=a, rate=b)."""
    arguments = [*(repr(read(f)) for f in density), *(f"{k}={read(v)!r}" for k, v in keywords.items())]
    text = PriorText(f"{family}({', '.join(arguments)})")
    text.assumed = [h for source in (*density, *keywords.values()) for h in assumptions(source)]
    return text


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The comma-separated parts of the bracket that has just opened, and where it ends."""
    parts, depth, begin = [], 1, start
    for position in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[position], 0)
        if depth == 0 or depth == 1 and text[position] == ",":
            parts.append(text[begin:position].strip())
            begin = position + 1
        if depth == 0:
            return [part for part in parts if part], begin
    raise InputError("a bracket is not closed.")


def _calls(text: str) -> Iterator[tuple[int, int, str, list[str]]]:
    position = 0
    while found := _OPENING.search(text, position):
        name, position = found[1], found.end()
        arguments, end = _arguments(text, position)
        has_keywords = any(re.match(r"\w+\s*=(?!=)", argument) for argument in arguments)
        if name not in BUILT_IN or has_keywords and name.lower() in _NAMES:
            if name.lower() not in _NAMES:
                raise InputError(
                    f"there is no distribution '{name}'.{suggestion(name, _NAMES.values())} The "
                    f"choices are {', '.join(_NAMES.values())}."
                )
            yield found.start(), end, _NAMES[name.lower()], arguments
            position = end


def _component(name: str, arguments: list[str], x: Term) -> Prior:
    wanted = ("lower", "upper") if name == "Density" else FAMILIES[name].keywords
    usage = f"{name}({'f, ' * (name == 'Density')}{', '.join(f'{keyword}=...' for keyword in wanted)})"
    values = {}
    for argument in arguments[name == "Density" :]:
        if not (found := re.fullmatch(r"(\w+)\s*=(?!=)(.*)", argument, re.DOTALL)):
            raise InputError(f"{name} takes keywords only, so that a rate is never taken for a scale: write {usage}.")
        if (keyword := found[1].lower()) not in wanted or keyword in values:
            raise InputError(
                f"{name} {'has two values for' if keyword in values else 'has no keyword'} '{keyword}': write {usage}."
            )
        values[keyword] = parse(found[2].strip())
        if (
            values[keyword].is_statement
            or x.name in values[keyword].free
            or infinite(values[keyword])
            and name != "Density"
        ):
            raise InputError(
                f"'{keyword}' must be a finite number that does not depend on {x.name}; "
                "otherwise the prior is improper or circular."
            )
    if name == "Density" and arguments and not (density := parse(arguments[0])).is_statement:
        lower, upper = values.get("lower", -INFINITY), values.get("upper", INFINITY)
        return Prior(density, lower, upper, make("<", lower, upper), is_normalised=False)
    if name == "Density" or values.keys() != set(wanted):
        raise InputError(f"{name} is missing something: write {usage}.")
    member = Member(name, values)
    return Prior(member.part("density", x), member.part("lower"), member.part("upper"), member.part("conditions"), True)


def read_prior(text: str, x: Term) -> Prior:
    calls = list(_calls(text))
    if not calls:
        raise InputError(f"expected a distribution such as {', '.join(_NAMES.values())}.")
    parts = {f"component_{i}": _component(name, arguments, x) for i, (_, _, name, arguments) in enumerate(calls)}
    for (start, end, _, _), placeholder in reversed(list(zip(calls, parts, strict=True))):
        text = text[:start] + placeholder + text[end:]
    return parts["component_0"] if (mixture := parse(text)).op == "variable" else _mixed(mixture, parts, x)


def _mixed(mixture: Term, parts: dict[str, Prior], x: Term) -> Prior:
    if mixture.is_statement or not all(part.is_normalised for part in parts.values()):
        raise InputError(
            "a mixture is a weighted sum of named distributions, such as w*Normal(...) + (1 - w)*Normal(...)."
        )
    weights = [substitute(mixture, {other: ONE if other == name else ZERO for other in parts}) for name in parts]
    lowers, uppers = (list(dict.fromkeys(getattr(part, end) for part in parts.values())) for end in ("lower", "upper"))
    lower, upper = (
        next(filter(infinite, ends), ends[0] if len(ends) == 1 else make(op, *ends))
        for op, ends in (("Min", lowers), ("Max", uppers))
    )
    densities = {
        name: part.density
        if (part.lower, part.upper) == (lower, upper)
        else make("Piecewise", part.density, part.inside(x), 0, TRUE)
        for name, part in parts.items()
    }
    adds_up = make("==", substitute(mixture, dict.fromkeys(parts, ONE)), 1)
    conditions = all_of(
        *(part.conditions for part in parts.values()), *(make(">=", weight, 0) for weight in weights), adds_up
    )
    return Prior(substitute(mixture, densities), lower, upper, conditions, True)
