"""Laws, densities, expectations and probabilities. This completes the reader of formulas."""

from ..errors import InputError
from ..laws import LAWS
from ..syntax.members import member_of
from ..syntax.names import SEQUENCE
from ..syntax.sequences import is_element, stem_of
from ..syntax.substitution import substitute
from ..syntax.terms import Term, all_of, conjuncts, lift, make, subterms, variable
from .applications import Applications
from .arithmetic import Depth, Items
from .conditions import density, is_evident, only_if, provided
from .events import event
from .families import A_DIE, OF_CONVENTIONS, UNCLEAR, Member, conventions_of, family_of, member, stated_convention
from .grammar import NOTHING, Node, run_of, scripted
from .symbols import bracket, label, legal, name_of, names_in, split_at, symbol
from .tokens import Unreadable
from .vocabulary import Caveat

_STATISTICS = {
    **dict.fromkeys(("E", "bb_E"), "E"),
    **dict.fromkeys(("Var", "var", "bb_V"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **dict.fromkeys(("Corr", "corr", "Cor", "cor"), "Corr"),
    **dict.fromkeys(("P", "Pr", "pr", "bb_P", "Prob"), "P"),
}
_BY_WORD = {
    "by rate": r"\brate\b",
    "by scale": r"\bscale\b",
    "discrete": "discrete uniform",
    "continuous": "continuous uniform",
}


def symbols_of(term: Term) -> set[str]:
    """Its free variables, and the stems of its sequences."""
    return {*term.free, *(stem_of(part) for part in subterms(term, under_binders=True) if is_element(part))}


class Reader(Applications):
    def is_random(self, term: Term) -> bool:
        return "E" in self.bound

    def law(self, node: Node) -> Member:
        """Such as Gam(a, b), t_n or \\ln N(m, s^2)."""
        items = node.items
        is_logarithmic = len(items) == 3 and items[0].text in ("ln", "log") and family_of(label(items[1])) == "Normal"
        head, *rest = (Node("word", "lognormal"), items[2]) if is_logarithmic else items
        inner = bracket(rest[0]) if len(rest) == 1 and rest[0].kind == "fence" else None
        if inner and rest[0].text == "{}" and family_of(head.text) == "Uniform":
            self.guess(
                "a uniform law with braces may be on a range of integers or on a set",
                "Write the law in the claim syntax",
            )
            found = member("Uniform", "discrete", [self.term(entry) for entry in inner.entries])
        else:
            found = self._member(head, inner.entries if inner else ()) if inner or not rest else None
        if not found:
            raise Unreadable(f"the law {label(head.scripts[0])} is not known")
        return found

    def _member(self, head: Node, parameters: Items) -> Member | None:
        base, below, above = head.scripts
        family = "Gamma" if base.text == "Gamma" else family_of(base.text)
        is_marked = head.primes or above != (Node("number", "2") if family == "ChiSquared" else NOTHING)
        if not family or is_marked or parameters and below is not NOTHING:
            return None
        if parameters and all(entry[:2] == ("chain", "==") for entry in parameters):
            return self._by_keywords(family, parameters)
        written = [self.term(entry) for entry in parameters or below.entries if entry is not NOTHING]
        options = conventions_of(family)
        is_strict = self.vocabulary.is_strict
        if "by variance" in options and written[1:] and not self._may_be_a_spread(written[1]):
            options = options[:1]
        said = [option for option in options if option in _BY_WORD and self.usage.says(_BY_WORD[option])]
        options = said if len(said) == 1 and family == "Uniform" else [*said, *(o for o in options if o not in said)]
        if family == "Uniform" and not said and (is_strict or not self.usage.says("discrete|integer|" + A_DIE)):
            options = options[:1]
        stated = stated_convention(family, written[-1], self.usage) if written else ""
        convention = self.choices.convention(family, *options, stated=stated) if options[1:] else options[0]
        if options[1:] and not stated and self.usage.says(OF_CONVENTIONS):
            self.doubts.append(Caveat(f"the text may give {family} other parameters"))
        if is_strict and UNCLEAR in options:
            raise Unreadable(f"conventions differ on {family}. Write {LAWS[family].spellings[0]}")
        if found := member(family, convention, written, by_custom=not is_strict):
            self._mind_the_parameters(found)
        return found

    def _may_be_a_spread(self, term: Term) -> bool:
        """Whether the second parameter of a normal law could be other than a variance."""
        powers = [part.args[1] for part in subterms(term) if part.op == "pow"]
        if "sqrt" in term.ops or any(not power.free and not power.ops <= {"number", "neg"} for power in powers):
            return True
        if self.vocabulary.is_strict or term.op in ("variable", "number", "call"):
            return term is not lift(1) and not powers
        is_precision = term.op == "mul" and "div" not in term.ops and self.usage.says("precision")
        return not powers and (is_precision or term.op in ("div", "mul") and "sigma" in "".join(term.free))

    def _mind_the_parameters(self, found: Member) -> None:
        name, values = found.law.name, found.values
        advice = f"Name the parameters, as in {found.law.spellings[0]}"
        if "shape" not in values and (scale := values.get("scale")) and scale.op == "pow" and scale.args[1] is lift(2):
            self.guess(f"the square in {name} may be its scale, or the square of that", advice)
        if name == "Binomial" and (values["n"].name in ("p", "theta", "pi_") or values["n"].number % 1):
            self.guess("the parameters of Binomial may be in the other order", advice)

    def _density(self, law: Member, point: Term) -> Term:
        """It has no value outside the range of its parameters, though a paper is taken to keep its symbols inside."""
        needs = conjuncts(law.formula(law.law.conditions))
        checked = [c for c in needs if (self.vocabulary.is_strict or not symbols_of(c)) and not is_evident(c)]
        return only_if(density(law, point), all_of(*checked)) if checked else density(law, point)

    def _by_keywords(self, family: str, parameters: Items) -> Member | None:
        """Such as N(mean = m, sd = s), which has one reading."""
        keywords = (make("keyword", self.term(entry.parts[1]), name=label(entry.parts[0])) for entry in parameters)
        try:
            found = member_of(make("law", *keywords, name=family))[0]
        except (InputError, KeyError):
            return None
        return Member(found.law, dict(found.parameters))

    def law_of(self, name: str) -> Member | None:
        """Of a random variable, or of a title such as P."""
        found = self.vocabulary.laws.get(name)
        if not found or not self.depth or f"~{name}" in self._open:
            return None
        self._open.append(f"~{name}")
        try:
            with self.binding("index", *filter(None, [found.counter])):
                law = self.law(found.law)
        except Unreadable:
            return None
        finally:
            self._open.pop()
        self.doubts += [found.doubt] * bool(found.doubt)
        return law

    def support(self, name: str, items: Items) -> tuple[Term, Term] | None:
        law = self.law_of_value(name) or self.law_of(name.upper()) or self.law_of("P")
        return law.ends if law else None

    def law_of_value(self, name: str) -> Member | None:
        """The law of a name, or of a density that is taken at it."""
        if (law := self.law_of(name)) or name not in self.vocabulary.densities:
            return law
        head, fence = self.vocabulary.densities[name].items
        try:
            with self.binding("index", "i", "j"):
                return self._member(head, split_at(fence.parts[0], ";", "given")[1])
        except Unreadable:
            return None

    def statistical(self, head: Node, argument: Node) -> Term | None:
        found, whole = symbol(head), run_of([head, Node("fence", "()", (argument,))])
        assert found
        if found.stem in _STATISTICS:
            name = _STATISTICS[found.stem]
            plain = run_of([scripted(Node("word", name), found.below), whole.parts[1]])
            value = self._statistic(name, argument, plain) if found.below is NOTHING and self.depth else None
            return self.raised(value or self.quantity(plain), found.power)
        if not self.depth:
            return None
        point, parameters = split_at(argument, ";", "given")
        is_named = found.name not in self.usage.own and found.stem not in ("F", "G", "Gamma")
        if is_named and len(point) == 1 and parameters and (law := self._member(head, parameters)):
            return self._density(law, self.term(point[0]))
        return self._of_a_law(head, argument) if found.power is NOTHING and not head.primes else None

    def _of_a_law(self, head: Node, argument: Node) -> Term | None:
        """f_X(x), F_X(x), M_X(t), H(X), KL[P || Q], and p(x) where X has a law."""
        base, below, _ = head.scripts
        point, given = split_at(argument, ";", "given")
        if base.text in ("KL", "D") and argument.text == "norm":
            return self._divergence(*map(name_of, argument.parts))
        if len(point) != 1:
            return None
        if base.text in ("H", "h") and below is NOTHING and not given and self.usage.says("entropy"):
            law = self.law_of(name_of(argument))
            return (
                self._in_units(make("statistic", self.term(argument), name="entropy"))
                if law and law.law.name in LAWS
                else None
            )
        at = point[0].parts[-1] if point[0][:2] == ("chain", "==") else point[0]
        named = symbol(point[0].parts[0] if at is not point[0] else at)
        owner = (
            name_of(below) if below is not NOTHING else self._owner(base.text, named.stem if named else "", bool(given))
        )
        if base.text not in ("f", "p", "q", "F", "M") or not (law := self.law_of(owner)):
            return None
        index = self.vocabulary.laws[owner].counter
        if index and not (named and name_of(named.below) == index):
            return None
        mentioned = names_in(self.vocabulary.laws[owner].law)
        if not all(names_in(entry) <= mentioned and entry.kind != "chain" for entry in given):
            return None
        hidden = {name for name in mentioned if name in self.vocabulary.laws or name in self.vocabulary.densities}
        if hidden - {name for entry in given for name in names_in(entry)}:
            return None  # it is a marginal
        if below is NOTHING and not (self.usage.says("density|mass function|likelihood") and base.text in "fp"):
            self.doubts.append(f"{base.text} may not belong to the law of {owner}")
        if base.text in "fpq":
            return self._density(law, self.term(at))
        if law.law.name not in LAWS or index:
            return None
        if base.text == "M" and "Derivative" in self.bound.values() and name_of(head) in self.vocabulary.definitions:
            return None  # the text's own formula is what is differentiated
        if base.text == "F":
            value = make("statistic", variable(owner), self.term(at), name="cdf")
            return provided(value, law, value.args[1]) if value.args[1].free - mentioned else value
        return make("statistic", make("exp", self.term(at) * variable(owner)), name="E")

    def _owner(self, function: str, at: str, is_conditional: bool) -> str:
        laws = self.vocabulary.laws
        if function in "pq" and {"P", "Q"} <= laws.keys():
            return function.upper()
        is_own = function in self.vocabulary.definitions and not is_conditional or function in "qM"
        return (
            ""
            if is_own
            else at
            if at in laws and (is_conditional or function == "p")
            else at.upper()
            if at.upper() != at
            else ""
        )

    def _divergence(self, first: str, second: str) -> Term | None:
        laws = [self.law_of(first), self.law_of(second)]
        if not all(law and law.law.name in LAWS for law in laws):
            return None
        return self._in_units(make("statistic", variable(first), variable(second), name="KL"))

    def _in_units(self, nats: Term) -> Term:
        is_natural = self.choices.pick("the unit of information", "nats", "bits") == "nats"
        return nats if is_natural else nats / make("log", 2)

    def _statistic(self, name: str, argument: Node, whole: Node) -> Term | None:
        subjects, given = split_at(argument, "given")
        if argument.kind == "list" and not set(argument.text.split()) <= {",", "given"}:
            return None
        if name == "P" and not any(part.kind == "chain" for part in argument.walk()):
            return self._of_events(subjects, given)
        before = list(self.doubts), set(self.unknown)
        try:
            with self.binding("statistic", "E"):
                if name == "P":
                    parts = [self.condition(Node("list", ",", subjects))]
                else:
                    parts = [self.term(subject) for subject in subjects]
                conditions = [self.condition(c) if c.kind == "chain" else self.term(c) for c in given]
        except Unreadable:
            if self.vocabulary.is_strict:
                raise
            parts, conditions = [], []
        if not self.random_in(*parts, *conditions) and name != "P":  # E(x) for E(X)
            values = {n for part in parts for n in part.free if n.upper() in self.vocabulary.laws} & set("xyz")
            parts = [substitute(part, {n: variable(n.upper()) for n in values - self.bound.keys()}) for part in parts]
        random = self.random_in(*parts, *conditions)
        is_declared = all(self.law_of(one) for one in random)
        is_understood = len(parts) == 1 + (name in ("Cov", "Corr")) and self.unknown == before[1]
        if not is_understood or not random or not all(map(self.random_in, conditions)):
            self.doubts, self.unknown = before
            return None
        if not is_declared and self.depth >= Depth.DEFINED and legal(label(whole)) in self.vocabulary.definitions:
            return None
        if not is_declared and any(
            is_element(p) and stem_of(p) in random for t in parts for p in subterms(t, under_binders=True)
        ):
            return None
        parts[-1] = make("given", parts[-1], *conditions) if conditions else parts[-1]
        return make("statistic", *parts, name=name)

    def random_in(self, *terms: Term) -> list[str]:
        """Inside an expectation: what has a law, a capital, an estimate, or an error term."""
        names = {name for term in terms for name in symbols_of(term)} - self.bound.keys()
        parameters = {name for found in self.vocabulary.laws.values() for name in names_in(found.law)}
        return sorted(
            name
            for name in names
            if name in self.vocabulary.laws
            or name not in parameters
            and (looks_random(name) or f"~{name}" in self.usage.own)
        )

    def _of_events(self, subjects: Items, given: Items) -> Term | None:
        events = [event(Node("list", "", part)) for part in (subjects, given) if part]
        if None in events:
            return None
        self.mind_the_text("the text may say more about these events")
        if any(part.primes for entry in (*subjects, *given) for part in entry.walk()):
            self.guess("a prime on an event may make its complement", "Write A^c, or use another name")
        found = list(filter(None, events))
        return make("call", make("call", *found, name="|") if given else found[0], name="P")

    def declarations(self, term: Term) -> tuple[list[Term], list[str]]:
        """The hypotheses that declare the random variables of a statement, and those variables that have no law."""
        parts = [part for part in subterms(term, under_binders=True) if part.op in ("statistic", "~")]
        waiting = self.random_in(*(part.args[0] if part.op == "~" else part for part in parts))
        found, general = [], []
        for name in waiting:
            law = self.law_of(name)
            if not law or law.law.name not in LAWS:
                self.doubts += [f"the law of {name} is not known"] * (name in self.vocabulary.laws)
                general.append(name)
                continue
            index = self.vocabulary.laws[name].counter
            subject = make("call", variable(index), name=name + SEQUENCE) if index else variable(name)
            found.append(make("~", subject, law.term))
            waiting += [n for n in sorted(symbols_of(law.term)) if n in self.vocabulary.laws and n not in waiting]
        return found[::-1], general


def looks_random(name: str) -> bool:
    stem, *rest = name.split("_")
    return (
        len(stem) == 1
        and stem.isupper()
        or stem == "varepsilon"
        and bool(rest)
        or bool({"hat", "bar", "tilde"} & {*rest})
    )
