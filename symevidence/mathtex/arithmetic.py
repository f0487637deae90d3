"""A tree as a term: numbers, names and their definitions, sums, products and powers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from fractions import Fraction

from ..syntax.formulas import parsed
from ..syntax.names import SEQUENCE
from ..syntax.substitution import substitute
from ..syntax.terms import (
    BINDERS,
    INFINITY,
    ONE,
    PI,
    RELATIONS,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    infinite,
    lift,
    make,
    mul,
    subterms,
    variable,
)
from .choices import Choices, Rereading
from .grammar import NOTHING, Node
from .sets import in_interval, in_named_set, in_progression
from .symbols import MARKS, Symbol, label, legal, letters, name_of, shape, symbol, without_power
from .tokens import SCRIPT, Unreadable
from .vocabulary import POSITIVE, UNDONE, Definition, Vocabulary, indices

Items = tuple[Node, ...]
OPERATORS = ("times", "slash", "unary")
_FENCES = {"abs": "Abs", "floor": "floor", "ceiling": "ceiling"}
_NO_NUMBERS = ("partial", "nabla", "top", "emptyset", "varnothing", "neg", "computed", "dot")
_MOMENTS = ("mu", "sigma", "m", "s")  # their subscript says whose they are
_MOST_STEPS = 20_000
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_ALWAYS_FINITE = {"number", "variable", "pi", "add", "neg", "mul"}
_WITH_INFINITY = "it does arithmetic with infinity. Write a limit, or \\infty alone"


class Depth(IntEnum):
    """Which names give way to what they stand for."""

    NAMES = 0  # none
    WRITTEN = 1  # functions, and names that vary with a bound variable
    DEFINED = 2
    SPECIAL = 3  # particular values too


def root(term: Term) -> Term:
    """Of a square such as a variance, whose root is positive by convention."""
    return term.args[0] if term.op == "pow" and term.args[1] is lift(2) else make("sqrt", term)


class Arithmetic(ABC):
    def __init__(self, vocabulary: Vocabulary, depth: Depth, choices: Choices) -> None:
        self.vocabulary, self.usage, self.depth, self.choices = vocabulary, vocabulary.usage, depth, choices
        self.bound: dict[str, str] = {}  # the kind of binder of each name
        self.doubts: list[str] = []  # why this reading may be wrong
        self.unknown: set[str] = set()  # quantities and functions whose meaning was not found
        self.suspects: set[str] = set()  # names that look derived from others
        self.substituted: list[str] = []
        self.endless: set[str] = set()  # the variables of integrals that were written without ends
        self.decimals: set[str] = set()  # which may be rounded
        self._open: list[str] = []
        self._spellings = dict(vocabulary.spellings)
        self._shapes: dict[str, Node] = {}  # of the quantities, by name
        self._steps = 0

    @abstractmethod
    def factor(self, items: Items) -> tuple[Term, Items]:
        """The first factor of a run, and what is left."""

    def guess(self, doubt: str, advice: str) -> None:
        """The reading goes on with a doubt, unless it is strict."""
        if self.vocabulary.is_strict:
            raise Unreadable(f"{doubt}. {advice}")
        self.doubts.append(doubt)

    def mind_the_text(self, doubt: str) -> None:
        """A doubt that only a surrounding text can give cause for."""
        self.doubts += [doubt] * (not self.vocabulary.is_strict)

    def regrouped(self, node: Node) -> Node:
        """A sum, with brackets where an operator reaches over several terms."""
        return node

    @contextmanager
    def binding(self, kind: str, *names: str) -> Iterator[None]:
        before, self.bound = self.bound, self.bound | dict.fromkeys(names, kind)
        try:
            yield
        finally:
            self.bound = before

    def term(self, node: Node) -> Term:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Unreadable("it is too large with its definitions written out")
        node = self.regrouped(node) if node.kind == "sum" else node
        if node.kind != "sum":
            return self.product(node.items)
        if "±" in node.text or "∪" in node.text:
            raise Unreadable("± gives two values" if "±" in node.text else "sets are not read")
        terms = [-self.term(p) if s == "-" else self.term(p) for s, p in zip(node.text, node.parts, strict=True)]
        if not (endless := [term for term in terms if infinite(term)]):
            return add(*terms)
        if endless[1:] or not all(self._is_finite(term) for term in terms if not infinite(term)):
            raise Unreadable(_WITH_INFINITY)
        return endless[0]

    def _is_finite(self, term: Term) -> bool:
        """A paper is read where its quotients and roots have values, but an integral or a sum may diverge."""
        return term.ops <= _ALWAYS_FINITE if self.vocabulary.is_strict else not term.ops & {*BINDERS, "statistic"}

    def _is_positive(self, term: Term) -> bool:
        if term.op in ("mul", "div", "sqrt"):
            return all(map(self._is_positive, term.args))
        is_by_custom = term.op == "variable" and term.name.split("_")[0] in POSITIVE and not self.vocabulary.is_strict
        return is_by_custom or term is PI or term.number > 0

    def _endless(self, top: Term, divisor: Term) -> Term:
        """Infinity over a divisor, whose sign must be known."""
        if not self._is_positive(divisor) and not divisor.number:
            raise Unreadable(_WITH_INFINITY)
        return INFINITY if (infinite(top) > 0) == self._is_positive(divisor) else -INFINITY

    def product(self, items: Items) -> Term:
        factors: list[Term] = []
        while items:
            head = items[0]
            if head.kind == "times" and head.text != "×":
                raise Unreadable("sets are not read" if head.text == "∩" else f"'{head.text}' may not be a product")
            if head.kind == "times":
                items = items[1:]
            elif head.kind == "slash":
                divisor, items = self._divisor(head, items[1:], factors)
                factors = [self._endless(top, divisor) if infinite(top := _product(factors)) else top / divisor]
            elif head.kind == "number" and items[1:] and items[1].kind == "number":
                raise Unreadable("two numbers stand side by side. Join their digits, or write \\cdot")
            elif _may_be_mixed(items) and self.choices.pick(("2 1/2", items), "a product", "a sum") == "a sum":
                factors, items = [*factors, self.atom(items[0]) + self.atom(items[1])], items[2:]
            else:
                factor, items = self.signed(items)
                factors.append(factor)
        return _product(factors)

    def signed(self, items: Items) -> tuple[Term, Items]:
        if not items or items[0].kind in ("times", "slash") or items[0].kind == "unary" and items[0].text not in "+-":
            raise Unreadable("an operator has nothing to act on")
        if items[0].kind != "unary":
            return self.factor(items)
        factor, rest = self.signed(items[1:])
        return -factor if items[0].text == "-" else factor, rest

    def _divisor(self, slash: Node, items: Items, before: list[Term]) -> tuple[Term, Items]:
        divisor, rest = self.signed(items)
        if not rest or rest[0].kind in OPERATORS:
            return divisor, rest
        is_fraction = not divisor.free and not any(factor.free for factor in before[-1:])
        options = ("(a/b)c", "a/(bc)") if is_fraction else ("a/(bc)", "(a/b)c")
        if self.choices.pick(("a/bc", items), *options) == "a/(bc)":
            while rest and rest[0].kind not in OPERATORS:
                factor, rest = self.factor(rest)
                divisor *= factor
        return divisor, rest

    def atom(self, node: Node) -> Term:
        if self.usage.is_transposed(node) and "T" not in self.bound:
            raise Unreadable("matrices are not read")
        covered = node.scripts[0].parts[0] if node.scripts[0].kind == "accent" else NOTHING
        if not name_of(covered) and letters(covered) & self.bound.keys():
            raise Unreadable("an accent covers a formula that varies. Write out what it stands for")
        if found := symbol(node):
            return self._symbol(found, node)
        match node.kind:
            case "number":
                if len(node.text) > 100:
                    raise Unreadable("a number is too long")
                if _MAY_BE_THOUSANDS.fullmatch(node.text) and self.choices.takes(Rereading.THOUSANDS):
                    return lift(int(node.text.replace(".", "")))
                self.decimals |= {node.text} if "." in node.text else set()
                return lift(Fraction(node.text))
            case "infinity":
                return INFINITY
            case "factorial" if node.parts[0].kind != "factorial":
                return make("factorial", self.atom(node.parts[0]))
            case "fraction":
                return self._fraction(node)
            case "fence" if node.text in ("()", "[]", "{}"):
                return self.term(node.parts[0])
            case "fence" if node.text in _FENCES:
                return make(_FENCES[node.text], self.term(node.parts[0]))
            case "scripted" if node.parts[1] is NOTHING and not node.primes:
                return self.raised(self.atom(node.parts[0]), node.parts[2])
            case "cases":
                rows = zip(node.parts[::2], node.parts[1::2], strict=True)
                return make("Piecewise", *(t for value, when in rows for t in (self.term(value), self.condition(when))))
            case "sum" | "run":
                return self.term(node)
        kinds = {"list": "a list", "chain": "a relation in brackets", "dots": "a row of dots", "fence": "a bracket"}
        raise Unreadable(f"{kinds.get(node.kind, 'a subscript, a prime or an operator')} is not understood here")

    def raised(self, base: Term, power: Node) -> Term:
        if power is NOTHING:
            return base
        if power.kind == "word" or power[:2] == ("accent", "under") or letters(power) & {*MARKS, "top"}:
            raise Unreadable("a superscript is not understood")
        return make("pow", base, self.term(power))

    def _fraction(self, node: Node) -> Term:
        top, bottom = map(self.term, node.parts)
        if node.text == "root":
            return make("sqrt", bottom) if top is lift(2) else self._root(top, bottom)
        return self._endless(top, bottom) if infinite(top) and node.text == "div" else make(node.text, top, bottom)

    def _root(self, degree: Term, x: Term) -> Term:
        """A negative number has a root of odd degree, though it has no such power."""
        power, is_signed = 1 / degree, "neg" in x.ops or any(part.number < 0 for part in subterms(x))
        is_negative = x.op == "neg" or x.number < 0
        may_be_negative = x.op not in ("Abs", "exp") and (is_signed or x.free - degree.free)
        is_even = degree.op == "number" and degree.number % 2 != 1
        if is_even or not (may_be_negative if self.vocabulary.is_strict else is_negative):
            return x**power
        is_odd = TRUE if degree.op == "number" else make("integer", (degree + 1) / 2)
        return make("Piecewise", -((-x) ** power), all_of(make("<", x, 0), is_odd), x**power, TRUE)

    def _symbol(self, found: Symbol, node: Node) -> Term:
        if found.stem in _NO_NUMBERS or found.stem.startswith((SCRIPT, "bb_")) and found.stem[-1] not in "LlF":
            raise Unreadable("code computes a number in it" if found.stem == "computed" else "a symbol is no number")
        if found.stem in self.usage.matrices and not letters(found.below) & self._scalar_indices(found):
            raise Unreadable("matrices are not read")
        if found.name == "e" and "e" not in self.bound and self._is_euler(found):
            return make("exp", ONE if found.power is NOTHING else self.term(found.power))
        if found.name == "pi_" and "pi_" not in self.bound and self._is_pi():
            return self.raised(PI, found.power)
        if found.name in ("i", "imath") and "i" not in self.bound and self.depth and not self.vocabulary.is_strict:
            self.doubts.append("i may be the imaginary unit")
        if found.stem.rstrip("_").lower() in ("const", "constant"):
            if self.vocabulary.is_strict:
                raise Unreadable("a constant is not written out. Give it a letter")
            self.unknown.add(found.name)
        return self.raised(self.named(found), found.power)

    def _scalar_indices(self, found: Symbol) -> set[str]:
        """An element of a vector is a number, unless elements are transposed too."""
        is_vector = found.stem.startswith("bold_") or f"{found.stem}[]" in self.usage.matrices
        return set() if is_vector else letters(found.below)

    def _is_euler(self, found: Symbol) -> bool:
        if "e" in self.vocabulary.definitions or self.vocabulary.is_strict and "e" in self.usage.own:
            return False
        if found.power is not NOTHING and found.power.kind != "number" or self.vocabulary.is_strict:
            return found.power is not NOTHING
        if "e" in self.usage.own:
            return self.choices.pick("e", "a variable", unlikely=("Euler's number",)) == "Euler's number"
        return self.choices.pick("e", "Euler's number", "a variable") == "Euler's number"

    def _is_pi(self) -> bool:
        is_variable = "pi_" in self.usage.own or "pi_" in self.vocabulary.definitions or "pi_" in self.vocabulary.laws
        return not is_variable or self.choices.pick("pi", "a variable", "the constant") == "the constant"

    def named(self, found: Symbol) -> Term:
        """A variable or an element of a sequence, or what it stands for."""
        if found.name in self.bound:
            return variable(found.name)
        if element := self._element(found):
            stem, where = element
            whole = self.meaning(found.name) if not any(index.free & self.bound.keys() for index in where) else None
            return (
                whole
                or self.meaning(stem + SEQUENCE, where)
                or self._plain(stem, make("call", *where, name=stem + SEQUENCE))
            )
        moving = sorted(name for name in letters(found.below) if self.bound.get(name) == "Derivative")
        if moving and ("t" in moving or found.stem not in _MOMENTS) and found.name not in self.vocabulary.definitions:
            raise Unreadable(f"{found.name} may vary with {moving[0]} or not. Write it out, or use another name")
        if found.below.kind not in ("nothing", "letter", "number", "word"):
            self.suspects.add(found.name)
        if any(part.kind == "times" for part in found.below.items):
            self.guess("a subscript holds a product, but is read as a label", "Use a plain name")
        self._mind_look_alikes(found._replace(power=NOTHING))
        return self.meaning(found.name) or self._mean(found) or self._plain(found.name, variable(found.name))

    def _mind_look_alikes(self, found: Symbol) -> None:
        """Such as x_{12} and x_{1,2}, or two forms of epsilon, which may be one variable or two."""
        other = self._spellings.setdefault(found.look, found)
        if other != found and other.name == found.name:
            raise Unreadable(f"two spellings would both be {found.name}. Use one, or two names that differ more")
        if other != found:
            self.guess(
                f"{other.name} and {found.name} may be the same", "Use one spelling, or two names that differ more"
            )

    def _plain(self, name: str, term: Term) -> Term:
        if set(name.split("_")[1:]) & {"hat", "bar", "tilde", "check", "dot", "sup", *MARKS}:
            self.suspects.add(name)
        return term

    def _element(self, found: Symbol) -> tuple[str, list[Term]] | None:
        used, arities = letters(found.below) | _names(found.below) & self.bound.keys(), self.usage.arities(found.stem)
        varying = {name for name, kind in self.bound.items() if kind != "Derivative"} | self.usage.counters
        is_member = bool(arities) and all(len(name) == 1 and name.islower() for name in used)
        if found.below.kind in ("nothing", "word") or not (used & varying or is_member):
            return None
        if self.vocabulary.is_strict and self._is_mean(found):
            return None
        parts = indices(found.below)
        tags = [
            part for part in parts if part.kind in ("word", "fence") or part.text in MARKS and part.kind == "letter"
        ]
        where = [
            part if part.kind != "fence" else part.parts[0]
            for part in parts
            if part not in tags or part.kind == "fence"
        ]
        if not where:
            return None
        if len(parts) > 1 and found.below.kind == "run" and parts[0].kind == "number":
            self.guess(f"the subscript of {found.name} may be one index or two", "Write a comma or \\cdot in it")
        tagged = [f"{'sorted' if tag.kind == 'fence' else label(tag)}{parts.index(tag) or ''}" for tag in tags]
        stem = "_".join([found.stem, *tagged, *[f"by{len(where)}"] * (len(arities) > 1 and len(where) > 1)])
        if tags or len(arities) > 1:
            self.suspects.add(stem)
        with self.binding("index", *(used - self.bound.keys())):
            return legal(stem), [self.term(part) for part in where]

    def _is_mean(self, found: Symbol) -> bool:
        return found.stem.endswith("_bar") and self.usage.arities(found.stem.removesuffix("_bar")) == {1}

    def _mean(self, found: Symbol) -> Term | None:
        """A bar over the name of data, unless the text defines it."""
        stem = found.stem.removesuffix("_bar")
        is_mean = self._is_mean(found) and (self.depth >= Depth.DEFINED or self.vocabulary.is_strict)
        size = self.usage.size(stem) if is_mean and found.name not in self.usage.own else None
        if size is None or found.below not in (NOTHING, size) or self.usage.says("weighted (mean|average) "):
            return None
        self.substituted.append(found.name)
        index, count = next(name for name in "ijklr" if name not in self.bound), self.term(size)
        with self.binding("Sum", index):
            return make("Sum", self.named(Symbol(stem, Node("letter", index), NOTHING)), 1, count, name=index) / count

    def meaning(self, key: str, arguments: Sequence[Term] = (), is_function: bool = False) -> Term | None:
        """What the text has defined it to be, if that is wanted at this depth."""
        found = self.vocabulary.definitions.get(key)
        return self.instance(key, found, arguments, is_function) if found else None

    def instance(self, key: str, found: Definition, arguments: Sequence[Term], is_function: bool) -> Term | None:
        if not self.depth or key in self._open or len(found.parameters) != len(arguments):
            return None
        if found.is_special and self.depth < Depth.SPECIAL:
            return None
        is_wanted = is_function or self.depth >= Depth.DEFINED
        if not is_wanted and not self.bound:
            return None
        before = list(self.doubts), set(self.unknown), set(self.suspects), list(self.substituted)
        try:
            body = self._body(key, found)
        except Unreadable:
            body = None
        moving = {name for name, kind in self.bound.items() if kind != "index"} - {*found.parameters}
        if body is None or not is_wanted and not body.free & moving and not self.is_random(body):
            self.doubts, self.unknown, self.suspects, self.substituted = before
            if body is None:
                self.unknown.add(key.removesuffix(SEQUENCE))
            return None
        self.substituted.append(key)
        if not is_function and any(self.bound.get(name) == "Derivative" for name in body.free):
            self.doubts.append(f"a derivative may hold {key.removesuffix(SEQUENCE)} fixed")
        if any(
            name not in body.free and value.name != name
            for name, value in zip(found.parameters, arguments, strict=True)
        ):
            self.doubts.append(f"{key} may vary in a way that is not written")
        self.doubts += [found.doubt] * bool(found.doubt)
        values = zip(found.parameters, arguments, strict=True)
        return substitute(body, {name: root(value) if name in found.squared else value for name, value in values})

    def is_random(self, term: Term) -> bool:
        return False

    def _body(self, key: str, found: Definition) -> Term:
        self._open.append(key)
        try:
            with self.binding("parameter", *found.parameters):
                body = found.value or self.term(found.body)
        finally:
            self._open.pop()
        if found.through == "log(x)" and body.op == "log":
            return body.args[0]
        return substitute(parsed(UNDONE[found.through]), {"x": body})

    def quantity(self, node: Node) -> Term:
        """A value such as p(y | m), which is known only by how it is written."""
        name = legal(label(node))
        if self._shapes.setdefault(name, shape(node)) != shape(node):
            raise Unreadable(f"two spellings would both be {name}")
        if found := self.meaning(name, is_function=True):
            return found
        if self.vocabulary.is_strict:
            raise Unreadable(f"the meaning of {name} is not known")
        self.unknown.add(name)
        inside = node.items[1:] or node.items
        moving = [n for n in self.bound if any(n in letters(item) | _names(item) for item in inside) and n != "E"]
        if moving and all(self.bound[n] in ("Sum", "Product", "index") for n in moving):
            name += SEQUENCE
        return make("call", *map(variable, sorted(moving)), name=name) if moving else variable(name)

    def condition(self, node: Node) -> Term:
        if node.kind == "word" and node.text in ("otherwise", "else", "elsewhere"):
            return TRUE
        if node.kind == "fence" and node.text in ("()", "{}", "[]"):
            return self.condition(node.parts[0])
        if node.kind == "list" and set(node.text.split()) in ({"or"}, {"and"}, {","}):
            if "," in node.text and any(map(_may_share_bounds, node.parts, node.parts[1:])):
                self.guess("a comma between two names may join them or two conditions", "Write both bounds for each")
            return (any_of if "or" in node.text else all_of)(*map(self.condition, node.parts))
        if node.kind != "chain":
            raise Unreadable("a condition is not understood")
        links = zip(node.parts, node.text.split(), node.parts[1:], strict=False)
        return all_of(
            *(self.compared(self.term(one), sign, right) for left, sign, right in links for one in left.entries)
        )

    def compared(self, left: Term, sign: str, right: Node) -> Term:
        entries = right.parts[0].entries if right.kind == "fence" else right.entries
        if sign in RELATIONS and right.kind != "list":
            return make(sign, left, self.term(right))
        if infinite(left):
            raise Unreadable("infinity is no member of a set of numbers. Write a comparison")
        if sign == "==" or sign == "in" and right[:2] == ("fence", "{}"):
            dots = [position for position, entry in enumerate(entries) if entry.kind == "dots"]
            if dots:
                before, after = ([*map(self.term, row)] for row in (entries[: dots[0]], entries[dots[0] + 1 :]))
                return in_progression(left, before, after)
            if sign == "==" and self.vocabulary.is_strict:
                raise Unreadable("a comma after '=' may be part of a number. Remove it, or write x \\in \\{1, 2\\}")
            return any_of(*(make("==", left, self.term(entry)) for entry in entries))
        if sign == "in" and right.kind == "fence" and len(entries) == 2 and set(right.text) <= set("()[]"):
            return in_interval(left, right.text, *map(self.term, entries))
        if sign == "in" and (found := in_named_set(left, name_of(right))):
            return found
        raise Unreadable("a condition is not understood")


def _may_be_mixed(items: Items) -> bool:
    """A whole number before a proper fraction."""
    numbers = [items[0], *items[1].parts] if items[1:] and items[1][:2] == ("fraction", "div") else []
    is_whole = bool(numbers) and all(n.kind == "number" and n.text.isdecimal() and len(n.text) < 9 for n in numbers)
    return is_whole and int(numbers[1].text) < int(numbers[2].text)


def _may_share_bounds(first: Node, second: Node) -> bool:
    """As in 0 < X, Y < 1."""
    if first.kind != "chain" or second.kind != "chain" or first.text[0] != second.text[0] or first.parts[2:]:
        return False
    bound, (one, other) = first.parts[0], (name_of(first.parts[1]), name_of(second.parts[0]))
    is_bound = bound.kind == "number" or name_of(bound).islower() and one[:1].isupper()
    return is_bound and bool(one and other) and first.text[0] in "<>"


def _names(node: Node) -> set[str]:
    return {found.name for part in node.walk() if (found := symbol(without_power(part)))}


def _product(factors: list[Term]) -> Term:
    if not factors:
        raise Unreadable("an operator has nothing to act on")
    if any(map(infinite, factors)) and factors[1:]:
        raise Unreadable(_WITH_INFINITY)
    return mul(*factors)
