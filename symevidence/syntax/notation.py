"""An author's notation: abbreviations, unknown functions and events.

A statement is shown as its author wrote it, and checked with the notation written out.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import InputError
from ..functions import FUNCTIONS
from .ambiguity import names_in, refuse_look_alikes
from .binders import DISCRETE
from .chance import Chance, is_about_chance, named, spelled, with_statistics
from .conventions import in_kernel_terms, with_sides
from .events import EventSpace, events_in
from .implied import implied_by
from .matching import match
from .names import DRAWN, SEQUENCE, is_name
from .numbers import exact_number
from .parser import RESERVED, Signature, parse
from .randoms import Randoms
from .sequences import Sequences, subscripts
from .substitution import Lambda, canonical, substitute
from .sympy_bridge import Symbols, from_sympy
from .terms import BINDERS, FALSE, Term, all_of, conjuncts, lift, make, subterms, variable

MAX_SIZE = 200_000
_ALREADY_DECIDED = (
    "SymPy has already evaluated this to {}, and it can be wrong. Write it as text, or pass evaluate=False."
)
_TWO_MEANINGS = "'{0}' would mean both your function and the built-in {0}. Give yours another name."


class Definition(NamedTuple):
    head: Term  # a variable, or a call on variables
    shown: Term
    body: Term

    @property
    def as_statement(self) -> Term:
        return make("iff" if self.shown.is_statement else "==", self.head, self.shown)


def _as_written(source: Any, functions: dict[str, Signature], symbols: Symbols) -> Term:
    if isinstance(source, bool):
        raise InputError(f"Python has already evaluated this to {source}. Write it as text, or use sympy.Eq.")
    if isinstance(source, int | Fraction):
        return lift(source)
    if isinstance(source, float | Decimal):
        return lift(exact_number(source))
    if isinstance(source, str):
        return parse(source, functions)
    if hasattr(source, "free_symbols"):
        if (term := from_sympy(source, symbols)) is FALSE:
            raise InputError(_ALREADY_DECIDED.format(False))
        return term
    raise InputError(f"Expected text, a number or a SymPy expression, not {type(source).__name__}.")


def read(source: Any) -> Term:
    """A term from text, a number or a SymPy expression, with no notation of an author's."""
    return Notation().read(source)


def refuse_decided(statement: Any) -> None:
    """A hypothesis that SymPy has made True says nothing, and such a claim would be proved on SymPy's word."""
    if type(statement).__name__ == "BooleanTrue":
        raise InputError(_ALREADY_DECIDED.format(True))


def statement_of(term: Term) -> Term:
    if not term.is_statement:
        raise InputError(f"'{term!r}' is an expression, not a statement; it needs a comparison such as == or >.")
    return term


@dataclass
class Notation:
    definitions: dict[str, Definition] = field(default_factory=dict)
    functions: dict[str, Signature] = field(default_factory=dict)
    events: EventSpace = field(default_factory=lambda: EventSpace(()))
    sequences: Sequences = field(default_factory=Sequences)
    symbols: Symbols = field(default_factory=dict)
    randoms: Randoms = field(default_factory=Randoms)
    closed_supports: bool = True
    spellings: dict[Term, Term] = field(default_factory=dict)  # the statistic behind each of the kernel's terms
    possible: dict[Term, None] = field(default_factory=dict)  # what a reader may assume of the conditions
    _integers: set[str] = field(default_factory=set)
    _bodies: dict[str, Term] = field(default_factory=dict)  # of the definitions, with their events as written

    def read(self, source: Any, bound: Iterable[str] = ()) -> Term:
        """`bound` names what is bound around it, by a block or as the parameters of a definition."""
        return source if isinstance(source, Term) else self.read_together([source], bound)[0]

    def read_together(
        self, sources: Iterable[Any], bound: Iterable[str] = (), callable: Iterable[str] = ()
    ) -> list[Term]:
        """What one of them shows to be a sequence is a sequence in all."""
        functions = dict.fromkeys(callable, Signature()) | self.functions
        terms = [s if isinstance(s, Term) else _as_written(s, functions, self.symbols) for s in sources]
        terms = with_statistics(terms, self.randoms, {*bound, *self._integers})
        terms = self.sequences.resolved(terms, dict.fromkeys(bound, "forall"), self.definitions, self.functions)
        refuse_look_alikes({*names_in(terms), *self.sequences.plain, *self.sequences.arities, *self.definitions})
        return terms

    def read_laws(self, text: str, laws: Iterable[str], bound: Iterable[str] = ()) -> Term:
        """A formula in which distributions may stand, with their keyword arguments."""
        return self.read_together([parse(text, self.functions, laws)], bound)[0]

    def _head(self, text: str) -> Term:
        name = text.partition("(")[0].strip()
        if not is_name(name) or "(" in text and name in RESERVED:
            raise InputError(f"'{name}' cannot be used as a name here.")
        if "(" not in text and self.randoms and name in self.randoms.mentioned:
            raise InputError(f"'{name}' is already in use in a hypothesis; define it before its first use.")
        if name in (*self.definitions, *self.events.names) or "(" in text and name in self.functions:
            raise InputError(f"'{name}' is already defined.")
        if "(" in text and name in FUNCTIONS and any(name in d.shown.ops for d in self.definitions.values()):
            raise InputError(_TWO_MEANINGS.format(name))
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
        is_read = isinstance(source, Term)
        return self.adopt(head, source if is_read else self.read_together([source], parameters, parameters)[0])

    def adopt(self, head: Term, shown: Term) -> Definition:
        if head.name in self.definitions:
            raise InputError(f"'{head.name}' is defined twice.")
        parameters = frozenset(arg.name for arg in head.args)
        body = self.written_out(shown, parameters)
        if not head.args and (shown.is_statement or head.name in body.free):
            raise InputError(f"'{head.name}' must stand for a number, and not be defined by itself.")
        if head.args and head.name in shown.ops & FUNCTIONS.keys():
            raise InputError(_TWO_MEANINGS.format(head.name))
        for earlier in self.definitions.values():
            if not head.args and head.name in earlier.shown.free - {arg.name for arg in earlier.head.args}:
                raise InputError(f"The definition of {earlier.head!r} uses '{head.name}'; define '{head.name}' first.")
        if head.args:
            self.functions[head.name] = Signature(len(head.args), shown.is_statement)
            head = make("predicate" if shown.is_statement else "call", *head.args, name=head.name)
        takes_events = not parameters.isdisjoint([*events_in([body]), *self.events.names])
        self._bodies[head.name] = body
        is_open = takes_events or is_about_chance(body) or self.randoms.named_in(body)
        self.definitions[head.name] = Definition(head, shown, body if is_open else self._translated(body))
        return self.definitions[head.name]

    def meaning(self, source: Any) -> Term | Lambda:
        """A value, the name of a function, or a function written `x -> x**2`."""
        if isinstance(source, str) and source in self.functions:
            names = [f"x{i}" for i in range(self.functions[source].arity or 1)]
            source = f"{','.join(names)} -> {source}({','.join(names)})"
        if isinstance(source, str) and "->" in source:
            parameters, _, body = source.partition("->")
            names = [name.strip() for name in parameters.split(",")]
            return Lambda(tuple(names), self.expand(self.read(body, names), frozenset(names)))
        return self.expand(self.read(source))

    def meanings(self, values: Mapping[str, Any]) -> dict[str, Term | Lambda]:
        """A function that is given for a sequence goes under the sequence's own name."""
        found = {name + DRAWN * (name in self.randoms.general): self.meaning(s) for name, s in values.items()}
        return {
            name
            + SEQUENCE
            * (isinstance(meaning, Lambda) and name not in self.functions and name in self.sequences.arities): meaning
            for name, meaning in found.items()
        }

    def expand(self, term: Term, hidden: frozenset[str] = frozenset()) -> Term:
        """The term in the kernel's logic."""
        statistics = (
            (t.name for t in subterms(term, under_binders=True) if t.op == "statistic")
            if "statistic" in term.ops
            else ()
        )
        if clashes := (term.ops & {*FUNCTIONS, "Product", "Indicator"}).union(statistics) & self.functions.keys():
            raise InputError(_TWO_MEANINGS.format(min(clashes)))
        return self._translated(self.written_out(term, hidden))

    def _translated(self, term: Term) -> Term:
        if self.randoms or is_about_chance(term):
            for name in (name for name in events_in([term]) if name in self.randoms and "P" not in self.functions):
                raise InputError(
                    f"{name} is a random variable, not an event. Write a condition, such as P({name} == 1)."
                )
            term = (chance := Chance(self.randoms, self.closed_supports)).translated(term)
            self.spellings |= chance.spellings
            self.possible |= dict.fromkeys(chance.possible)
            for variable_left in self.randoms.named_in(term):
                raise InputError(f"A number is needed here, but {variable_left!r} is random.")
        return in_kernel_terms(self.events.translated(term, self.functions))

    def declare_random(self, hypotheses: Iterable[Term]) -> None:
        """Take note of the random variables that the hypotheses declare. `supposed` needs this first."""
        written = list(map(self.written_out, hypotheses))
        self.randoms.declare(written)
        self._integers |= {name for part in conjuncts(all_of(*written)) if part.op == "integer" for name in part.free}

    def supposed(self, hypothesis: Term) -> Term:
        """A hypothesis in the kernel's logic. That of a law is the conditions on its parameters."""
        parts = conjuncts(self.written_out(hypothesis)) if self.randoms else []
        implied = [implied_by(self.randoms, part) for part in parts]
        if not any(implied):
            return self.expand(hypothesis)
        return all_of(*(self._translated(found or part) for found, part in zip(implied, parts, strict=True)))

    def written_out(self, term: Term, hidden: frozenset[str] = frozenset()) -> Term:
        """Without abbreviations. As on a blackboard, a binder also binds inside the abbreviations under it."""
        definition = None if term.name in hidden or term.op in BINDERS else self.definitions.get(term.name)
        inner = hidden | {term.name} if term.op in BINDERS else hidden
        args = [self.written_out(arg, hidden if position else inner) for position, arg in enumerate(term.args)]
        if term.op in BINDERS:
            self._refuse_capture(term, args[0], inner)
        is_defined = definition is not None and term.op == definition.head.op
        written = self._applied(definition, args, hidden) if definition and is_defined else term.with_args(args)
        if written.size > MAX_SIZE:
            raise InputError(f"Written out, the formula has more than {MAX_SIZE:,} parts.")
        return written

    def _refuse_capture(self, binder: Term, body: Term, hidden: frozenset[str]) -> None:
        x = binder.name
        if binder.op in DISCRETE:
            for name in sorted(body.free - {x}):
                if x in subscripts(name):
                    raise InputError(
                        f"'{name}' was read as a plain variable, but a sum over {x} now holds it. Write it with [{x}]."
                    )
        for name in sorted(body.free & self.functions.keys() - hidden):
            if binder.op != "forall":
                raise InputError(f"{name} is a function, so in {binder!r} it needs its arguments.")
        is_defined = x in self._bodies and not self.definitions[x].head.args
        is_shadowing = is_defined and (binder.op == "Derivative" or binder.op != "forall" and x not in body.free)
        if is_shadowing and (tied := sorted(self._bodies[x].free & body.free)):
            raise InputError(f"{x} is defined by {tied[0]}, so {binder!r} cannot hold {tied[0]} fixed as {x} varies.")

    def _applied(self, definition: Definition, args: list[Term], hidden: frozenset[str]) -> Term:
        """The body at these arguments. A parameter that the body calls takes the name of a function."""
        head, body = definition.head, self._bodies[definition.head.name]
        if len(args) != len(head.args):
            raise InputError(f"{head!r} is given {len(args)} arguments.")
        values = {parameter.name: arg for parameter, arg in zip(head.args, args, strict=True)}
        if shadowed := (hidden - values.keys()) & self.definitions.keys():
            body = self.written_out(definition.shown, shadowed | values.keys())  # a binder binds these names too
        functions = {}
        for call in subterms(body, under_binders=True):
            if call.op == "call" and call.name in values:
                if values[call.name].op != "variable":
                    raise InputError(f"{head!r} needs the name of a function for '{call.name}'.")
                names = tuple(f"#x{i}" for i in range(len(call.args)))
                called = make("call", *map(variable, names), name=values[call.name].name)
                functions[call.name] = Lambda(names, self.written_out(called))
        return substitute(body, values, functions)

    def fold(self, term: Term) -> Term:
        """Put the notation back wherever it fits exactly."""
        with suppress(InputError):
            if canonical(self.expand(folded := self._folded(named(spelled(term, self.spellings))))) is canonical(term):
                return with_sides(folded)
        return with_sides(term)

    def _folded(self, term: Term) -> Term:
        for head, _, body in sorted(self.definitions.values(), key=lambda d: -d.body.size):
            found = match(body, term, {arg.name for arg in head.args}) if body.args and body.op == term.op else None
            if found is not None and len(found) == len(head.args):
                return head.with_args(self._folded(found[arg.name]) for arg in head.args)
        return term.with_args(map(self._folded, term.args))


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
