"""Functions and their arguments: `\\ln x`, `\\Gamma(a)`, `f(x)`, and `\\lambda(t - \\mu)`, which may be a product."""

from abc import abstractmethod
from itertools import pairwise

from ..syntax.substitution import fresh
from ..syntax.terms import Term, make
from .arithmetic import OPERATORS, Items
from .choices import Rereading
from .elementary import MINUS_ONE, Elementary, is_function_word, with_inverse_undone
from .grammar import NOTHING, Node, run_of, scripted
from .patterns import matched, with_nodes
from .symbols import Symbol, before_factorial, bracket, label, letters, name_of, names_in, symbol, without_power
from .tokens import Unreadable

_UNREAD_OPERATORS = {"lg": "the base of \\lg may be 2 or 10. Write \\log_2 or \\log_{10}"} | dict.fromkeys(
    ("det", "dim"), "matrices are not read"
)
# For a letter and a number of arguments: the function, and what the text must mention for the letter to mean it.
LETTERS = {
    ("Gamma", 1): ("gamma", ""),
    ("Gamma", 2): ("uppergamma", "incomplete"),
    ("gamma", 2): ("lowergamma", "incomplete"),
    ("B", 2): ("beta", "beta"),
    ("Phi", 1): ("Phi", "normal|gaussian|probit"),
    ("phi", 1): ("phi", "standard (normal|gaussian)"),
    ("varphi", 1): ("phi", "standard (normal|gaussian)"),
    ("psi", 1): ("digamma", "digamma"),
    ("zeta", 1): ("zeta", "zeta|riemann"),
}
_FUNCTION_LIKE = {*"fghFGHLMuw", "ell", "cal_L", "phi", "varphi", "psi", "Phi", "Psi", "Gamma"}
_BY_ARGUMENT = ("p", "q", "P", "Q", "pi", "Pr", "bb_P")  # p(x) and p(y) are two functions
_MEANS = ("E", "bb_E", "Var")
_SIGMA = Node("letter", "sigma")
_ORDERS = ("O", "o", "cal_O")


class Applications(Elementary):
    @abstractmethod
    def statistical(self, head: Node, argument: Node) -> Term | None:
        """What it means as an expectation, a probability or a density."""

    def applied(self, items: Items) -> tuple[Term, Items] | None:
        head, argument = items[0], bracket(items[1]) if items[1:] else None
        found = symbol(head)
        if argument and self._is_declared(head) and before_factorial(items[1]).scripts[1] is NOTHING:
            return self._marked(self._call(head, argument), items[1]), items[2:]
        if is_function_word(head):
            return self._elementary(head, items[1:])
        if found and found.stem in _UNREAD_OPERATORS:
            raise Unreadable(_UNREAD_OPERATORS[found.stem])
        if found and found.stem in ("bb_1", "bold_1", "bb_I", "I") and self._is_event(found.below):
            is_named = argument and items[1].kind == "fence" and name_of(argument) in names_in(found.below)
            is_taken = is_named and self.choices.pick(("an indicator", items), "at it", "times it") == "at it"
            return self.raised(make("Indicator", self.condition(found.below)), found.power), items[1 + bool(is_taken) :]
        if found and argument is None and self._is_a_statistic(found, items[1:]):
            return self._unbracketed(found, items)
        if found and argument is None and head.scripts[0].kind == "word" and items[1:]:
            self._mind_an_operator(head.scripts[0].text, items[1])
        if not found or argument is None:
            return None
        if not self._is_call(found, argument, items):
            if head == _SIGMA and self.choices.takes(Rereading.LOGISTIC):
                return self._marked(make("expit", self.term(argument)), items[1]), items[2:]
            return None
        outer = before_factorial(items[1])
        if outer.scripts[1] is not NOTHING:
            return self._marked(self.quantity(run_of([head, without_power(outer)])), items[1]), items[2:]
        if found.stem in ("E", "bb_E") and (count := self._reach_of_mean(argument, items)):
            return self._call(head, run_of(items[1:count])), items[count:]
        return self._marked(self._call(head, argument), items[1]), items[2:]

    def _looks_random(self, items: Items) -> bool:
        return any(name in "XYZ" or name in self.vocabulary.laws for item in items for name in letters(item))

    def _is_a_statistic(self, found: Symbol, rest: Items) -> bool:
        """A plain E may also be a number."""
        if found.name != "E":
            return found.stem in ("bb_E", "Var", "bb_P", "Pr")
        is_followed = bool(rest) and rest[0].kind not in OPERATORS and "E" not in self.vocabulary.definitions
        return is_followed and (self.vocabulary.is_strict or self._looks_random(rest))

    def _unbracketed(self, found: Symbol, items: Items) -> tuple[Term, Items]:
        count = next((n for n, i in enumerate(items[1:], 1) if not symbol(i) or i.text in _MEANS), len(items))
        if count == 1 or found.stem in ("bb_P", "Pr") or self.vocabulary.is_strict:
            raise Unreadable("an expectation or a probability needs brackets, and a product with E needs \\cdot")
        self.doubts.append("an expectation has no brackets")
        return self._call(items[0], run_of(items[1:count])), items[count:]

    def _reach_of_mean(self, argument: Node, items: Items) -> int:
        """How many items it takes, if its brackets only group, as in E(X - m)^2 and E(X - a)(Y - b). Otherwise 0."""
        base, _, power = items[1].scripts
        is_round, place = base.text == "()", ("E(X - m)^2", items[1])
        if is_round and argument.kind == "sum" and items[2:] and bracket(items[2]) and self._looks_random(items[2:3]):
            return 3 * (self.choices.pick(place, "of the value", "inside") == "inside")
        if power is NOTHING or not is_round and argument.kind != "sum":
            return 0
        if symbol(argument):
            return 2 * (self.choices.pick(place, "of the value", unlikely=("inside",)) == "inside")
        return 2 * (self.choices.pick(place, "of the value", "inside") == "inside")

    def _is_declared(self, head: Node) -> bool:
        found = symbol(scripted(*head.scripts))
        return found is not None and found.name in self.vocabulary.functions

    def _mind_an_operator(self, word: str, following: Node) -> None:
        """A word before an operand may be a function that is not known."""
        if following.kind in OPERATORS or word.startswith("const") or word in self.vocabulary.definitions:
            return
        if word.islower() or following.kind == "number" or self.vocabulary.is_strict:
            raise Unreadable(f"{word} may be a function that is not known. Write brackets after it, or \\cdot")

    def _is_event(self, node: Node) -> bool:
        return (bracket(node) or node).kind == "chain"

    def _is_call(self, found: Symbol, argument: Node, items: Items) -> bool:
        name, usage = found.name, self.usage
        if argument.kind in ("list", "chain") or found.stem in (*_ORDERS, "bb_E", "bb_V", "bb_P", "Var", "Pr", "E"):
            return True
        if items[1].scripts[1] is not NOTHING and items[1].scripts[2] is not NOTHING:
            return False  # an evaluation bracket
        if name in self.bound:
            return found.stem in _BY_ARGUMENT and found.power is NOTHING and bool(name_of(argument))
        known = self.vocabulary.definitions.get(name)
        is_function = (
            name in usage.functions
            or bool(known and known.parameters)
            or "_prime" in name
            and name not in usage.numbers
        )
        is_number = (
            name in usage.numbers or found.power.kind not in ("nothing", "sum", "number") or name in ("e", "pi_")
        )
        if name_of(argument) and found.power.kind in ("nothing", "sum") and not name_of(items[1].scripts[2]):
            return (
                not is_number
                or name not in self.bound
                and items[1].kind == "fence"
                or is_function
                and name in _FUNCTION_LIKE
            )
        if found.stem == "Gamma" or ((found.stem, 1) in LETTERS or name == "sigma") and not is_number:
            return True
        looks_like_one = found.stem in _FUNCTION_LIKE or items[0].scripts[0].kind == "word"
        if is_number and not is_function and not looks_like_one:
            return False
        if not is_number and (is_function or looks_like_one):
            return True
        place = ("before a bracket", name)
        if is_number and (argument.kind == "sum" or not is_function):
            is_sure = found.stem in _BY_ARGUMENT and not (known and known.parameters)
            return not is_sure and self.choices.pick(place, "a factor", "a function") == "a function"
        if is_number:
            return self.choices.pick(place, "a function", "a factor") == "a function"
        if argument.kind != "sum" or len(argument.parts) == 1:
            return True
        if self.vocabulary.is_strict:  # nothing shows it to be a number, unless it is a sample's size or a datum
            return found.stem != "n" and not letters(found.below) & {*usage.counters, *self.bound}
        is_plain = len(found.stem) == 1 and found.stem.islower()
        return not is_plain and self.choices.pick(place, "a factor", "a function") == "a function"

    def _call(self, head: Node, argument: Node) -> Term:
        found = symbol(head)
        assert found
        if found.name in self.vocabulary.functions:
            if found.power is not NOTHING:
                raise Unreadable(f"a power of {found.name} may repeat or invert it. Write the power after the brackets")
            return make("call", *map(self.term, argument.entries), name=found.name)
        if self.depth and (defined := self._by_pattern(head, argument)):
            return defined
        if found.stem in _ORDERS:
            raise Unreadable("orders of magnitude are not read")
        if value := self._told(found, argument) or self.statistical(head, argument):
            return value
        if found.power not in (NOTHING, MINUS_ONE):
            return self.raised(self._call(without_power(head), argument), found.power)
        base, below, above = head.scripts
        is_slope = head.primes and found.power is NOTHING and argument.kind not in ("list", "chain") and self.depth
        if is_slope and (slope := self._slope(scripted(base, below, above, head.primes - 1), argument)):
            return slope
        if found.power is NOTHING and (value := self._special(found, argument)):
            return value
        if self._is_label(found, argument):
            return self.quantity(run_of([head, Node("fence", "()", (argument,))]))
        arguments = [self.term(entry) for entry in argument.entries]
        if found.power == MINUS_ONE:
            return self.inverse(found, arguments)
        if self.vocabulary.is_strict and found.stem in ("bb_1", "bold_1", "bb_I"):
            raise Unreadable("an indicator needs a condition, as in \\mathbb{1}_{0 < x < 1}")
        if self.vocabulary.is_strict:
            raise Unreadable(
                f"the function {found.name} is not known. Declare it, as with --function '{found.name}(x)', "
                "or write \\cdot"
            )
        return self.unwritten(found, found.name, arguments)

    def _by_pattern(self, head: Node, argument: Node) -> Term | None:
        """The closest definition. p(x) and p(y) may be two functions, so that reading cannot raise an alarm."""
        matches = []
        for key, known in self.vocabulary.definitions.items():
            if known.pattern is not NOTHING and known.pattern.items[0].scripts[0] == head.scripts[0]:
                free = self._depends_on(known.body, {key}) if head.scripts[0].text not in ("P", "Pr") else set()
                if (holes := matched(known.pattern, head, argument, free)) is not None:
                    matches.append((len(holes), key, known, holes))
        if not matches:
            return None
        _, key, known, holes = min(matches, key=lambda match: match[:2])
        if holes and (head.scripts[0].text in _BY_ARGUMENT or matches[1:]):
            self.doubts.append(f"{label(head)} may be another function here")
        items = [part.items for part in known.body.walk()]
        if any(name_of(a) in holes and name_of(bracket(b) or NOTHING) for run in items for a, b in pairwise(run)):
            self.unknown.add(key)  # an argument that may be a function
        if "P" in letters(known.body):  # its arguments are events
            return self.instance(
                f"{key} of {label(argument)}",
                known._replace(body=with_nodes(known.body, holes), parameters=()),
                (),
                True,
            )
        known = known._replace(parameters=tuple(holes), squared=())
        return self.instance(key, known, [self.term(node) for node in holes.values()], True)

    def _depends_on(self, body: Node, seen: set[str]) -> set[str]:
        """Its names, and those of the abbreviations in it."""
        names = {found.name for part in body.walk() if (found := symbol(part))}
        for name in sorted(names & self.vocabulary.definitions.keys() - seen):
            seen.add(name)
            names |= self._depends_on(self.vocabulary.definitions[name].body, seen)
        return names

    def _told(self, found: Symbol, argument: Node) -> Term | None:
        """What a `let` directive says prevails."""
        name = found.name.removeprefix("cal_")
        if (told := self.vocabulary.definitions.get(name)) and told.value and found.power is NOTHING:
            return self.meaning(name, [self.term(entry) for entry in argument.entries], is_function=True)
        return None

    def _is_label(self, found: Symbol, argument: Node) -> bool:
        """Whether the arguments say which function it is, as in p(y | m) and Var(X), rather than where it is taken."""
        if found.stem in _BY_ARGUMENT or argument.kind == "chain" or {"given", "norm"} & set(argument.text.split()):
            return True
        for entry in argument.entries:
            name = name_of(entry)
            is_model = name[:2] in ("m_", "H_", "M_") or name.startswith("cal_")
            is_random = any(
                n[0].isupper() and n.split("_")[0] in "XYZUVW" for n in names_in(entry) & self.usage.numbers
            )
            is_data = bool(name) and bool(self.usage.arities(name)) or name in self.usage.matrices
            if (
                entry.kind == "chain"
                or is_model
                or is_data
                or is_random
                and found.stem != "g"
                or "dot" in letters(entry)
            ):
                return True
        return False

    def _slope(self, head: Node, argument: Node) -> Term | None:
        """A prime is a derivative if the function itself is known."""
        point, before = self.term(argument), set(self.unknown)
        is_plain = argument.kind == "letter" and point.name == argument.text
        name = point.name if is_plain else fresh("t", {*self.bound, *self.usage.numbers})
        with self.binding("Derivative", name):
            body = self._call(head, Node("letter", name))
        if (self.unknown != before or name not in body.free) and not self.vocabulary.is_strict:
            self.unknown = before
            return None
        return make("Derivative", body, point, name=name)

    def _special(self, found: Symbol, argument: Node) -> Term | None:
        entries = argument.entries
        if found.name in self.usage.own or set(argument.text.split()) - {","} and argument.kind == "list":
            return None
        if found.name in ("I", "bb_1", "bold_1", "bb_I") and argument.kind == "chain":
            return make("Indicator", self.condition(argument))
        has_order = found.below is not NOTHING and not name_of(found.below).isupper()  # I_A is an indicator
        if found.stem in ("I", "K") and has_order and len(entries) == 1 and self.usage.says("bessel"):
            return make(f"bessel{found.stem.lower()}", self.term(found.below), self.term(argument))
        function, cue = LETTERS.get((found.name, len(entries)), ("", ""))
        if not function or not (self.vocabulary.is_strict or self.usage.says(cue) or found.name in ("B", "Phi")):
            return None
        if not self.usage.says(cue):
            self.mind_the_text(f"{found.name} may not be the function {function}")
        return with_inverse_undone(function, *map(self.term, entries))
