"""A form as source code: shared parts are named, and each is computed only in the cases that need it."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import reduce

from ..syntax.terms import RELATIONS, TRUE, Term, branches, make, subterms
from .forms import is_negative
from .helpers import HELPERS, helper_named, template
from .languages import LANGUAGES, PYTHON_GUARD, PYTHON_LOG_GUARD, R_ERF
from .naming import names_for

_WIDTH, _LONGEST_PART = 100, 72
_LOGIC, _SUM, _PRODUCT, _POWER, _ATOM = range(5)


def helpers_of(term: Term, caller: str = "") -> list[str]:
    """Each comes after those that it calls."""
    called = {t.name: helper_named(t.name).body for t in subterms(term) if t.op == "call" and t.name != caller}
    chains = ((*helpers_of(template(body), name), name) for name, body in called.items() if body)
    return list(dict.fromkeys(name for chain in chains for name in chain))


def _flat(term: Term) -> Term:
    """With every choice outermost."""
    inner = next((t for t in subterms(term) if t.op == "Piecewise" and t is not term), None)
    if term.op == "Piecewise":
        return term.with_args(arg if arg.is_statement else _flat(arg) for arg in term.args)
    if inner is None:
        return term

    def chosen(part: Term, value: Term) -> Term:
        return value if part is inner else part.with_args(chosen(arg, value) for arg in part.args)

    return inner.with_args(arg if arg.is_statement else _flat(chosen(term, arg)) for arg in inner.args)


def _in_stages(term: Term) -> Term:
    """A long sum as a running total, which adds in the same order and can be named line by line."""
    args = list(map(_in_stages, term.args))
    while term.op == "add" and len(args) > 4:
        args[:3] = [make("add", *args[:3])]
    return term.with_args(args)


def _always(term: Term) -> set[Term]:
    """The parts that are computed whichever case holds."""
    if term.op != "Piecewise":
        return set(subterms(term))
    return _always(term.args[1]) | set.intersection(*(_always(value) for value, _ in branches(term)))


def _keeps_integers(term: Term) -> bool:
    """Whether R computes it in 32 bits when it is given integers, such as length(x)."""
    is_closed = term.op in ("add", "mul", "neg", "Abs", "Max", "Min")
    return term.op == "variable" or is_closed and all(map(_keeps_integers, term.args))


def _overflowing_in_r(term: Term) -> set[str]:
    """The inputs in a product of two integers or a sum of three. Two counts up to 1e9 can still be added."""
    starts = (make(t.op, *t.args[:k]) for t in subterms(term) if t.op in ("add", "mul") for k in (2, 3))
    return {x for t in starts if _keeps_integers(t) and (t.op == "mul" or len(t.free) > 2) for x in t.free}


class Writer:
    def __init__(self, language: str) -> None:
        self.id, self.language = language, LANGUAGES[language]
        called = {word for text in self.language.spellings.values() for word in re.findall(r"(?<![\w.])(\w+)\(", text)}
        self.taken = self.language.reserved | called | HELPERS.keys()

    def spelt(self, name: str, others: Collection[str] = (), is_function: bool = False) -> str:
        """A name that the language allows, and that hides nothing the code needs."""
        letters = (c if c.isascii() else unicodedata.name(c, "_").split()[-1].lower() for c in name)
        name = re.sub(r"\W", "_", "".join(letters), flags=re.ASCII)
        name = name if name[:1].isalpha() and not name.startswith(self.language.reserved_prefixes) else f"x{name}"
        while name in self.taken or name in others or is_function and name in self.language.library:
            name += "_"
        return name

    def parameters(self, names: list[str]) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for name in names:
            spellings[name] = self.spelt(name, {*spellings.values(), *names} - {name})
        return spellings

    def source(
        self, name: str, parameters: dict[str, str], term: Term, notes: list[str], guarded: Collection[str] = ()
    ) -> str:
        """Python raises where these guarded functions are infinite, so it is given its own, which do as C's do."""
        helpers = helpers_of(term)
        series = [helper for helper in helpers if helper not in HELPERS]
        others = {name, *parameters.values()}
        self._spellings = self.language.spellings | {
            helper: self.spelt(f"series{place}" if series[1:] else "series", others) + "({})"
            for place, helper in enumerate(series, 1)
        }
        uses_erf = any("erf" in t.ops for t in (term, *(template(helper_named(helper).body) for helper in helpers)))
        lines = [*self.language.preamble, *(R_ERF if self.id == "r" and uses_erf else ())]
        for op in guarded:
            own = self.spelt(f"{op}_or_inf", others)
            lines += (
                (PYTHON_LOG_GUARD if op == "log" else PYTHON_GUARD)
                .format(own, op, "x, y" if op == "pow" else "x")
                .split("\n")
            )
            self._spellings |= {op: own + "({})"} | ({"square": own + "({}, 2)"} if op == "pow" else {})
        for helper in helpers:
            names, _, body, about = helper_named(helper)
            own = self._spellings.get(helper, helper).removesuffix("({})")
            head = self._head(self.language.helper_head, own, names.split())
            lines += self._function(head, {name: name for name in names.split()}, template(body), [about])
            lines += [""] * (2 if self.id == "python" else 1)
        head, widened = self._head(self.language.head, name, parameters.values()), _overflowing_in_r(term)
        if self.id == "r":
            head += "".join(f"\n  {x} <- as.double({x})" for ours, x in parameters.items() if ours in widened)
        lines += self._function(head, parameters, term, notes)
        return "\n".join(lines) + "\n"

    def _head(self, pattern: str, name: str, parameters: Collection[str]) -> str:
        return pattern.format(name, ", ".join(map(self.language.parameter.format, parameters)))

    def _function(self, head: str, parameters: dict[str, str], term: Term, notes: list[str]) -> list[str]:
        comment = [line for note in notes for line in textwrap.wrap(note, _WIDTH - 4, subsequent_indent="  ")]
        names = {make("variable", name=name): spelling for name, spelling in parameters.items()}
        self._used = set(parameters.values())
        body = [self.language.indent + line for line in self._block(_in_stages(_flat(term)), names, True)]
        return [*map(self.language.comment.format, comment), head, *body, *self.language.close]

    def _block(self, term: Term, names: dict[Term, str], is_last: bool) -> Iterator[str]:
        names, language = dict(names), self.language
        yield from self._definitions(term, names)
        if term.op != "Piecewise":
            yield (language.last_return if is_last else language.early_return).format(self._text(term, names))
            return
        value, condition, *others = term.args
        if condition is TRUE:
            yield from self._block(value, names, is_last)
            return
        yield language.condition.format(self._text(condition, names))
        yield from (language.indent + line for line in self._block(value, names, False))
        yield from language.close
        if others:
            yield from self._block(make("Piecewise", *others), names, is_last)
        else:
            yield language.early_return.format(language.spellings["nan"])

    def _definitions(self, term: Term, names: dict[Term, str]) -> Iterator[str]:
        """Names for what is used twice or is long, innermost first."""
        uses, stack = Counter[Term](), [term]
        while stack:
            uses[part := stack.pop()] += 1
            stack += part.args if uses[part] == 1 and part not in names else ()
        for part in sorted(_always(term) & uses.keys() - names.keys(), key=lambda t: (t.size, t.digest)):
            if not part.args or part.is_statement or part.op == "Piecewise" or part is term:
                continue
            is_slight = (
                part.op == "neg" or part.size < 4 and (not part.free or part.op == "div" and not part.args[1].free)
            )
            if uses[part] > 1 and not is_slight:
                yield self._named(part, names)
        for part in sorted(_always(term) - names.keys(), key=lambda t: (t.size, t.digest)):
            while part.op != "Piecewise" and len(self._text(part, names)) > _LONGEST_PART:
                inner = [a.args[0] if a.op == "neg" else a for a in part.args if a.args and not a.is_statement]
                longest = max(
                    (a for a in inner if a not in names), key=lambda a: len(self._text(a, names)), default=None
                )
                if longest is None or len(self._text(longest, names)) < 12:
                    break
                yield self._named(longest, names)

    def _named(self, part: Term, names: dict[Term, str]) -> str:
        text = self._text(part, names)
        options = names_for(part, names)
        names[part] = next(name for name in options if name not in self._used and name not in self.taken)
        self._used.add(names[part])
        return self.language.assignment.format(names[part], text)

    def _text(self, term: Term, names: dict[Term, str], least: int = _LOGIC) -> str:
        text, binding = (names[term], _ATOM) if term in names else self._spelling(term, names)
        return text if binding >= least else f"({text})"

    def _number(self, number: Fraction) -> tuple[str, int]:
        if number.denominator == 1 and abs(number) < 10**6:
            text = f"{number}.0" if self.id == "c" else str(number)
        elif Fraction(text := repr(float(number))) != number and max(map(abs, number.as_integer_ratio())) < 10**6:
            return (
                f"{self._number(Fraction(number.numerator))[0]} / {number.denominator}",
                _SUM if number < 0 else _PRODUCT,
            )
        return text, _SUM if number < 0 else _ATOM

    def _spelling(self, term: Term, names: dict[Term, str]) -> tuple[str, int]:
        """Brackets keep the order of evaluation that was measured."""
        spellings, op, args = self._spellings, term.op, term.args

        def text(part: Term, least: int = _LOGIC) -> str:
            return self._text(part, names, least)

        if op == "number":
            return self._number(term.number)
        if op == "pi":
            return spellings["pi"], _ATOM
        if op == "add":
            rest = (
                f" - {text(a.args[0] if a.args else -a, _PRODUCT)}"
                if is_negative(a) and a not in names
                else f" + {text(a, _PRODUCT)}"
                for a in args[1:]
            )
            return text(args[0], _SUM) + "".join(rest), _SUM
        if op == "neg":
            inner = text(args[0], _PRODUCT)
            return f"-({inner})" if inner.startswith("-") else f"-{inner}", _SUM  # in C, -- decrements
        if op in ("mul", "div"):
            first = text(args[0], _SUM if is_negative(args[0]) else _PRODUCT)
            return (" * " if op == "mul" else " / ").join([first, *(text(a, _POWER) for a in args[1:])]), _PRODUCT
        if op == "pow" and args[1] is template("2"):
            return spellings["square"].format(text(args[0], _LOGIC if "," in spellings["square"] else _ATOM)), _POWER
        if op == "pow" and not spellings["pow"]:
            return "^".join(text(a, _ATOM) for a in args), _POWER
        if op in RELATIONS or op in ("and", "or"):
            return spellings.get(op, f" {op} ").join(text(a, _SUM) for a in args), _LOGIC
        if op in ("Max", "Min") and len(args) != 2:
            return self._spelling(reduce(lambda a, b: make(op, a, b), args), names)
        return spellings.get(term.name or op, f"{term.name}({{}})").format(", ".join(map(text, args))), _ATOM
