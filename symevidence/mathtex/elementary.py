"""Functions that a word names, such as `\\ln x` and `\\sin^{-1} x`, and inverses. Their records say what they mean."""

from ..functions import FUNCTIONS, RECORDS
from ..functions.record import Inverse
from ..syntax.formulas import applied, parsed
from ..syntax.names import GREEK
from ..syntax.substitution import substitute
from ..syntax.terms import ZERO, Term, lift, make, variable
from .arithmetic import OPERATORS, Items
from .calculus import Calculus
from .choices import Rereading
from .conditions import only_if
from .grammar import NOTHING, Node
from .operators import operator_of
from .symbols import Symbol, before_factorial, bracket, label, legal, letters, without_power
from .tokens import Unreadable

WORDS = {
    word: name
    for name, function in RECORDS.items()
    if len(function.parameters) == 1 and name not in GREEK
    for word in (name, *function.aliases, *function.words)
}
_ARCS = {prefix + name: name for name, f in RECORDS.items() if f.arc and f.arc.is_disputed for prefix in ("a", "arc")}
MINUS_ONE = Node("sum", "-", (Node("number", "1"),))
_UNBOUNDED = ("sup", "inf", "arg", "argmax", "argmin", "optimum", "limsup", "liminf", "max", "min")
_BASE = (
    r"\blog\w* (\w+ ){{0,3}}(to|in|with) (the )?base[- ]({0})\b|base[- ]({0}) log"
    r"|({1}) log(arithm|s?\b)|logarithms are ({1})"
)
_BASES = {
    "to base 2": _BASE.format("2|two", "binary") + "|in bits",
    "to base 10": _BASE.format("10|ten", "decimal|common"),
}
_DEGREES = r"in degrees(?! of freedom| celsius| centigrade| fahrenheit| [cf]\b)"


def is_function_word(node: Node) -> bool:
    base = node.scripts[0]
    return base.kind == "word" and any(base.text in words for words in (WORDS, _ARCS, _UNBOUNDED))


def _may_only_group(word: str, inner: Node, rest: Items) -> bool:
    """Whether the argument may go on after its brackets, as in sin(n + 1)x and log(1 + x)(1 - x)."""
    if inner.kind != "sum" or not inner.parts[1:] or not rest:
        return False
    if word in ("log", "ln"):
        return rest[0][:2] == ("fence", "()")
    return word in ("sin", "cos", "tan", "cot") and rest[0].kind in ("letter", "fraction")


def _inverse_of(name: str) -> Inverse:
    return name in RECORDS and RECORDS[name].arc or Inverse()


def _arc(name: str, x: Term) -> Term | None:
    """The inverse of the function at x, if that has a formula."""
    inverse = _inverse_of(name)
    if inverse.is_disputed and not x.number > 0:
        raise Unreadable(
            f"conventions differ on the inverse of {name} unless its argument is positive. "
            f"Write {inverse.formula}, or the branch that is meant"
        )
    return substitute(parsed(inverse.formula), {"x": x}) if inverse.formula else None


def with_inverse_undone(name: str, *arguments: Term) -> Term:
    """The function's value. An inverse that has no formula cancels, where it has a value."""
    x, domain = arguments[0], _inverse_of(name).domain
    if domain and x.op == "call" and x.name == f"{name}_inverse":
        return only_if(x.args[0], substitute(parsed(domain), {"x": x.args[0]}))
    return applied(name, *arguments)


class Elementary(Calculus):
    def inverse(self, found: Symbol, arguments: list[Term]) -> Term:
        """Of a function whose inverse has no formula."""
        x, name, known = arguments[0], f"{found.name}_inverse", _inverse_of(found.name)
        if self.vocabulary.is_strict and not known.domain:
            raise Unreadable(f"a power -1 of {found.name} may be its inverse or its reciprocal. Write that out")
        if self.depth and known.domain and name not in self.vocabulary.definitions:
            if x.op == found.name:
                return x.args[0]
            if repr(x) == known.zero:
                return ZERO
        return self.unwritten(found, name, arguments)

    def unwritten(self, found: Symbol, name: str, arguments: list[Term]) -> Term:
        """A function that is not built in: what the text defines it to be, or else an unknown one."""
        if defined := self.meaning(name, arguments, is_function=True):
            return defined
        moving = sorted(letters(found.below) & self.bound.keys())
        name = legal(f"{name}_of" if name in FUNCTIONS or name in ("E", "P", "I", "KL", "Var", "RB", "BF") else name)
        if self.depth:
            name += f"_of{len(arguments) + len(moving)}" * (len(arguments) + len(moving) > 1)
        self.unknown.add(name)
        return make("call", *arguments, *map(variable, moving), name=name)

    def _marked(self, value: Term, brackets: Node) -> Term:
        """With the power and the factorial that follow its brackets."""
        if brackets.kind == "factorial":
            return make("factorial", self._marked(value, brackets.parts[0]))
        if brackets.primes:
            raise Unreadable("a prime after a bracket is not understood")
        return self.raised(value, brackets.scripts[2])

    def _elementary(self, head: Node, items: Items) -> tuple[Term, Items]:
        base, below, power = head.scripts
        inner = bracket(items[0]) if items else None
        if head == base and base.text in ("max", "min") and inner and set(inner.text.split()) == {","}:
            if before_factorial(items[0]).scripts[1] is not NOTHING:
                raise Unreadable("optima are not read")
            return self._marked(make(base.text.title(), *map(self.term, inner.parts)), items[0]), items[1:]
        if base.text in ("max", "min") and below is NOTHING and power is not NOTHING:
            raise Unreadable(f"the script of {base.text} is not understood. Write a power after the brackets")
        if base.text in _UNBOUNDED:
            raise Unreadable("optima are not read")
        if head.primes or power.kind == "fence" or below is not NOTHING and base.text != "log":
            raise Unreadable(f"the script of {base.text} is not understood")
        outer = NOTHING
        if inner and items[0].scripts[2] is not NOTHING and items[0].scripts[1] is NOTHING:
            is_square = items[0].scripts[2].kind == "number" or base.text != "log" and base.text != "ln"
            options = ("of the value", "of the argument")[:: 1 if is_square else -1]
            if self.choices.pick(("a power after a function", items[0]), *options) == "of the value":
                outer, items = items[0].scripts[2], (without_power(items[0]), *items[1:])
        is_open = inner is not None and outer is NOTHING and _may_only_group(base.text, inner, items[1:])
        argument, rest = self._argument(items, is_closed=inner is not None and not is_open)
        name = WORDS.get(base.text, base.text)
        if name.endswith(("sin", "cos", "tan", "cot")) and self.usage.says(_DEGREES) and not self.usage.says("radian"):
            raise Unreadable("angles in degrees are not read")
        if power == MINUS_ONE:
            value = _arc(name, argument) or self.inverse(Symbol(name, NOTHING, NOTHING), [argument])
            return self.raised(value, outer), rest
        if name == "log" and argument.op == "exp" and self.substituted:
            value = argument.args[0]
        else:
            value = name in _ARCS and _arc(_ARCS[name], argument) or with_inverse_undone(name, argument)
        if base.text == "log":
            value = self._in_base(value, below)
        return self.raised(self.raised(value, power), outer), rest

    def _in_base(self, logarithm: Term, below: Node) -> Term:
        if below is not NOTHING:
            if letters(below) - {"e"}:
                self.mind_the_text("the base of a logarithm is a symbol")
            return logarithm if label(below) == "e" else logarithm / make("log", self.term(below))
        if self.depth and self.usage.says("|".join([r"\bbits?\b|base[- ](2|two|10|ten)|\bbans?\b", *_BASES.values()])):
            base = self.choices.convention("log", "natural", "to base 2", "to base 10", stated=self._stated_base())
            return logarithm if base == "natural" else logarithm / make("log", lift(int(base.split()[-1])))
        if self.vocabulary.is_strict:
            for rereading, number in ((Rereading.COMMON_LOG, 10), (Rereading.BINARY_LOG, 2)):
                if not logarithm.free and self.choices.takes(rereading):
                    return logarithm / make("log", number)
        return logarithm

    def _stated_base(self) -> str:
        said = [base for base, words in _BASES.items() if self.usage.says(words)]
        return said[0] if len(said) == 1 and not self.usage.says("natural") else ""

    def _argument(self, items: Items, is_closed: bool) -> tuple[Term, Items]:
        """Without brackets, an argument may be one factor, all that are written together, or all up to a function."""
        argument, rest = self.signed(items)

        def goes_on(operators: tuple[str, ...]) -> bool:
            following = rest[1:2] if rest and rest[0].kind in operators else rest[:1]
            is_new = not following or is_function_word(following[0]) or operator_of(following[0])
            return not is_new and following[0].kind not in OPERATORS

        if is_closed or not goes_on(("slash",)):
            return argument, rest
        is_whole = items[0].kind in ("fraction", "fence") and items[0].text != "abs" or rest[0].kind == "slash"
        options = ("all factors", "one factor")[:: -1 if is_whole else 1]
        if self.choices.pick(("an argument without brackets", items), *options) == "all factors":
            while goes_on(("slash",)):
                is_divisor = rest[0].kind == "slash"
                factor, rest = self.factor(rest[is_divisor:])
                argument = argument / factor if is_divisor else argument * factor
        return argument, rest
