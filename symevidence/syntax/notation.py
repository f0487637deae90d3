"""An author's notation: abbreviations, unknown functions and events.

A statement is shown as its author wrote it, and checked with the notation written out.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import InputError
from .events import EventSpace, is_about_events
from .matching import match
from .parser import BUILT_IN, Signature, is_name, parse
from .substitution import Lambda, canonical, substitute
from .sympy_bridge import from_sympy
from .terms import BINDERS, Term, lift, make, subterms, variable

MAX_SIZE = 200_000


class Definition(NamedTuple):
    head: Term  # a variable, or a call on variables
    shown: Term
    body: Term

    @property
    def as_statement(self) -> Term:
        return make("iff" if self.shown.is_statement else "==", self.head, self.shown)


def read(source: Any, functions: dict[str, Signature] | None = None) -> Term:
    """A term from text, a number or a SymPy expression."""
    if isinstance(source, Term):
        return source
    if isinstance(source, bool):
        raise InputError(f"Python has already evaluated this to {source}. Write it as text, or use sympy.Eq.")
    if isinstance(source, int | Fraction):
        return lift(source)
    if isinstance(source, str | float | Decimal):
        return parse(str(source), functions)
    if hasattr(source, "free_symbols"):
        return from_sympy(source)
    raise InputError(f"Expected text, a number or a SymPy expression, not {type(source).__name__}.")


def statement_of(term: Term) -> Term:
    if not term.is_statement:
        raise InputError(f"'{term!r}' is an expression, not a statement; it needs a comparison such as == or >.")
    return term


@dataclass
class Notation:
    definitions: dict[str, Definition] = field(default_factory=dict)
    functions: dict[str, Signature] = field(default_factory=dict)
    events: EventSpace = field(default_factory=lambda: EventSpace(()))

    def read(self, source: Any, *local_functions: str) -> Term:
        return read(source, dict.fromkeys(local_functions, Signature()) | self.functions)

    def _head(self, text: str) -> Term:
        name = text.partition("(")[0].strip()
        if not is_name(name) or "(" in text and name in BUILT_IN:
            raise InputError(f"'{name}' cannot be used as a name here.")
        if name in self.definitions or "(" in text and name in self.functions:
            raise InputError(f"'{name}' is already defined.")
        head = parse(text, {name: Signature()})
        if any(arg.op != "variable" for arg in head.args) or len(set(head.args)) < len(head.args):
            raise InputError(f"The arguments in '{text}' must be distinct names.")
        return head

    def declare(self, text: str) -> Term:
        if not (head := self._head(text)).args:
            raise InputError(f"Write an unknown function with its arguments, as in '{text}(x)'.")
        self.functions[head.name] = Signature(len(head.args))
        return head

    def define(self, text: str, source: Any) -> Definition:
        head = self._head(text)
        parameters = [arg.name for arg in head.args]
        shown = self.read(source, *parameters)
        if shown.is_statement and not head.args or head.name in shown.free and not head.args:
            raise InputError(f"'{head.name}' must stand for a number, and not be defined by itself.")
        if head.args:
            self.functions[head.name] = Signature(len(head.args), shown.is_statement)
            head = make("predicate" if shown.is_statement else "call", *head.args, name=head.name)
        self.definitions[head.name] = Definition(head, shown, self.expand(shown, frozenset(parameters)))
        return self.definitions[head.name]

    def meaning(self, source: Any) -> Term | Lambda:
        """A value, the name of a function, or a function written `x -> x**2`."""
        if isinstance(source, str) and source in self.functions:
            names = [f"x{i}" for i in range(self.functions[source].arity or 1)]
            source = f"{','.join(names)} -> {source}({','.join(names)})"
        if isinstance(source, str) and "->" in source:
            parameters, _, body = source.partition("->")
            names = [name.strip() for name in parameters.split(",")]
            return Lambda(tuple(names), self.expand(self.read(body), frozenset(names)))
        return self.expand(self.read(source))

    def expand(self, term: Term, hidden: frozenset[str] = frozenset(), keep_events: bool = False) -> Term:
        """Write the notation out. As on a blackboard, a binder also binds inside the abbreviations under it."""
        definition = None if term.name in hidden or term.op in BINDERS else self.definitions.get(term.name)
        if definition and term.op != definition.head.op:
            definition = None
        if is_about_events(term) and term.name not in self.functions and term.name not in hidden:
            return term if keep_events else self.events.translated(term)
        inner = hidden | {term.name} if term.op in BINDERS else hidden
        args = [self.expand(arg, hidden if position else inner, keep_events) for position, arg in enumerate(term.args)]
        expanded = _applied(definition, args, self) if definition else term.with_args(args)
        if expanded.size > MAX_SIZE:
            raise InputError(f"Written out, the formula has more than {MAX_SIZE:,} parts.")
        return expanded

    def fold(self, term: Term) -> Term:
        """Put the notation back wherever it fits exactly."""
        folded = self._folded(term)
        return folded if canonical(self.expand(folded)) is canonical(term) else term

    def _folded(self, term: Term) -> Term:
        for head, _, body in sorted(self.definitions.values(), key=lambda d: -d.body.size):
            found = match(body, term, {arg.name for arg in head.args}) if body.args and body.op == term.op else None
            if found is not None and len(found) == len(head.args):
                return head.with_args(self._folded(found[arg.name]) for arg in head.args)
        return term.with_args(map(self._folded, term.args))


def _applied(definition: Definition, args: list[Term], notation: Notation) -> Term:
    """The body at these arguments. A parameter that the body calls takes the name of a function."""
    values = {parameter.name: arg for parameter, arg in zip(definition.head.args, args, strict=True)}
    functions = {}
    for call in subterms(definition.body, under_binders=True):
        if call.op == "call" and call.name in values:
            if values[call.name].op != "variable":
                raise InputError(f"{definition.head!r} needs the name of a function for '{call.name}'.")
            names = tuple(f"#x{i}" for i in range(len(call.args)))
            functions[call.name] = Lambda(
                names, notation.expand(make("call", *map(variable, names), name=values[call.name].name))
            )
    return substitute(definition.body, values, functions)


def used_definitions(definitions: list[Definition], terms: Iterable[Term]) -> list[Definition]:
    """Those that the terms need, directly or through each other, in their author's order."""
    needed, pending = set(), list(terms)
    while pending:
        for part in subterms(pending.pop(), under_binders=True):
            for d in definitions:
                if d.head.name == part.name and d not in needed and part.op in ("variable", "call", "predicate"):
                    needed.add(d)
                    pending.append(d.shown)
    return [d for d in definitions if d in needed]
