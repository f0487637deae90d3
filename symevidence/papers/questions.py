"""A link as claims for the prover: one for each reading, with the hypotheses that the context supplies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from ..mathtex.arithmetic import Depth
from ..mathtex.chance import Reader, looks_random, symbols_of
from ..mathtex.choices import Choices, every_reading
from ..mathtex.conditions import for_all_indices, inside, meaningful, positive, unmarked
from ..mathtex.grammar import Node, run_of
from ..mathtex.layout import ORDERS
from ..mathtex.operators import operator_of
from ..mathtex.symbols import bracket, name_of, names_in
from ..mathtex.tokens import Unreadable
from ..mathtex.vocabulary import POSITIVE, Caveat, Vocabulary
from ..syntax.sequences import is_element, stem_of
from ..syntax.substitution import substitute
from ..syntax.terms import RELATIONS, TRUE, ZERO, Term, add, conjuncts, make, subterms, variable
from . import cues, independence, turns
from .context import Link
from .hypotheses import fits, is_the_same, ordinary_values, outside_indices, pruned
from .learning import FAILURES
from .records import BY_CASES, Question

_OPTIMA = {"argmin": ">=", "argmax": "<="}
MOST_READINGS = 12
LARGEST_CLAIM = 1500
_LOCATIONS = ("mu", "m", "theta", "xi", "delta", "a", "b", "x", "rho")


@dataclass
class Reading:
    question: Question
    sides: tuple[Term, Term]
    doubts: list[str]
    unknown: set[str]
    suspects: set[str]
    substituted: list[str]
    symbols: tuple[set[str], set[str]]  # of each side, with the parameters of its laws
    general: list[str]  # random variables with no law
    decimals: set[str]

    @property
    def is_hopeless(self) -> bool:
        """Whether something unknown stands on one side only."""
        left, right = self.unknown_by_side
        is_integrated = any(
            part.op == "call" and part.name in self.unknown
            for side in self.sides
            for integral in subterms(side, under_binders=True)
            if integral.op in ("Integral", "Derivative")
            for part in subterms(integral, under_binders=True)
        )
        return is_integrated or bool(left - right and right - left or (left ^ right) and not (left and right))

    @property
    def unknown_by_side(self) -> list[set[str]]:
        return [{stem_of(part) for part in subterms(side, under_binders=True)} & self.unknown for side in self.sides]


@dataclass
class Asking:
    """What is needed to put a link to the prover."""

    link: Link
    vocabulary: Vocabulary
    conditions: list[Link]
    told: Sequence[Term] = ()  # hypotheses from directives and from the caller
    has_a_covariance: bool = False  # the text has supposed one, so some of its variables are dependent
    stale: Sequence[Link] = ()  # the conditions on symbols that have since been introduced anew
    signs: Mapping[str, str] = field(default_factory=dict)  # ranges that were given in words
    premise: Link | None = None  # an equation that is assumed
    left: Node | None = None  # in place of its own
    is_cut_short: bool = False

    def readings(self, depth: Depth) -> list[Reading]:
        """The likeliest first. If even that one cannot be read, it raises."""
        found: dict[tuple[str, tuple[str, ...]], Reading] = {}
        count = 0

        def read(choices: Choices) -> Reading | None:
            try:
                return self._read(Reader(self.vocabulary, depth, choices))
            except FAILURES:
                if not choices.fixed:
                    raise
                self.is_cut_short = True
                return None

        for count, (reading, _) in enumerate(islice(every_reading(read), MOST_READINGS + 1)):  # noqa: B007
            if reading:
                found.setdefault((reading.question.claim, reading.question.given), reading)
        self.is_cut_short |= count == MOST_READINGS
        return list(found.values())

    def _read(self, reader: Reader) -> Reading:
        link = self.link
        nodes = self.left or link.left.read(), link.right.read()
        marked = self._statement(reader, *nodes)
        if odd := reader.usage.not_real & (names_in(nodes[0]) | names_in(nodes[1])):
            raise Unreadable(f"{min(odd)} is not a real number")
        is_everywhere = any(part.kind == "cases" for node in nodes for part in node.walk())
        is_everywhere |= any(by.is_supposed and by.sign in ("<", ">") and "x" in by.names for by in self.conditions)
        claim, needs = unmarked(marked, reader.choices, is_everywhere)
        if claim.size > LARGEST_CLAIM:
            raise Unreadable("it is too large with its definitions written out")
        reader.doubts += ["an integral with no ends may be an antiderivative"] * bool(reader.endless & claim.free)
        reader.doubts += self._on_derivatives(claim)
        premises = []
        if self.premise:
            premise, more = unmarked(
                make("==", reader.term(self.premise.left.read()), reader.term(self.premise.right.read())),
                reader.choices,
            )
            premises, needs = [premise], [*needs, *more, *meaningful(premise)]
        declared, general = reader.declarations(claim)
        declared, general, cautious = self._dependence(reader, declared, general)
        random = {name for law in declared for name in symbols_of(law.args[0])} - reader.usage.counters | {*general}
        random |= {name for part in subterms(claim) if part.op == "call" and part.name == "P" for name in part.free}
        symbols = {name for term in (claim, *declared, *premises) for name in symbols_of(term)}
        doubts, unknown = list(dict.fromkeys(reader.doubts)), set(reader.unknown)
        suspects, substituted = (
            set(reader.suspects),
            list(dict.fromkeys(name.removesuffix("[]") for name in reader.substituted)),
        )
        conventions = tuple(reader.choices.conventions.items())
        stated, stale, shaky = self._stated(reader)
        stated += self._of_laws(reader, symbols - random)
        stale, shaky = ([c for c in some if fits(c, symbols, random, claim)] for some in (stale, shaky))
        is_by_cases = bool(claim.ops & {*BY_CASES, "sqrt", *RELATIONS} - {"=="})
        doubts += [f"{condition!r} may no longer hold" for condition in stale * is_by_cases + shaky]
        ranged = (self._ranged(symbols - random) or set()) | symbols & self.signs.keys()
        implied = list(meaningful(claim))
        unstated = [c for c in implied if c.op != "integer" and c.free and symbols_of(c) <= ranged]
        wanted = [*stated, *needs, *(c for c in implied if c not in unstated), *self._customary(symbols)]
        cautious += stale + shaky + [c for c in unstated if fits(c, symbols, random, claim)]
        if claim.op not in ("==", "~"):
            wanted = [c for c in wanted if c.op == "integer" or not is_the_same(c, claim)]
        idle = {name for name in "ij" if name not in outside_indices(claim)}
        fitting = [c for c in wanted if fits(c, symbols, random, claim) and not outside_indices(c) & idle]
        told = [c for c in self.told if symbols_of(c) & symbols]
        fitting += [make("integer", variable(name)) for name in sorted(idle & claim.free)]
        given = pruned([*declared, *told, *premises, *map(for_all_indices, fitting)])
        if general:
            given.insert(0, make("predicate", *map(variable, general), name="random"))
        ordinary = [
            c
            for c in pruned([*given, *cautious, *ordinary_values(claim, given, symbols - random - idle)])
            if c not in given
        ]
        calls = [
            p for t in (claim, *given) for p in subterms(t, under_binders=True) if p.op == "call" and p.name in unknown
        ]
        question = Question(
            repr(claim),
            tuple(map(repr, given)),
            tuple(sorted({f"{p.name}({', '.join('xyzuvwabcdefg'[: len(p.args)])})" for p in calls})),
            tuple(map(repr, ordinary)),
            conventions,
            can_prove=not reader.choices.is_far_fetched,
            remark=f"with {', '.join(substituted)} written out" if substituted else "",
            is_narrowed=bool(stale) or any(c.free and c.free <= ranged for c in ordinary),
            caveat=next((str(doubt) for doubt in doubts if isinstance(doubt, Caveat)), ""),
        )
        parameters = {
            law.args[0].name.removesuffix("[]"): symbols_of(law.args[1]) - law.args[0].free
            for law in declared
            if law.op == "~"
        }
        left, right = (_with_parameters(symbols_of(side), parameters) for side in claim.args)
        return Reading(
            question,
            (claim.args[0], claim.args[1]),
            doubts,
            unknown,
            suspects,
            substituted,
            (left, right),
            general,
            reader.decimals,
        )

    def _statement(self, reader: Reader, left: Node, right: Node) -> Term:
        sign = self.link.sign
        if sign == "~":
            with reader.binding("statistic", "E"):
                subject = reader.term(left)
            return make("~", subject, reader.law(right).term)
        if sign == "∝":
            with reader.binding("Derivative", name := _argument(self.link)):
                first, second = reader.term(left), reader.term(right)
            if name not in first.free | second.free:
                raise Unreadable(f"it does not show how it varies with {name}")
            return make("==", make("Derivative", first / second, variable(name), name=name), ZERO)
        if sign == "==" and left.items[0].scripts[0].text in _OPTIMA:
            return _optimum(reader, left, right)
        first = reader.term(left)
        before = len(reader.doubts)
        second = reader.term(right)
        if left.items[0][:2] == ("big", "Integral") and first.op == "Integral" and first.name in second.free:
            del reader.doubts[:before]
            reader.endless.discard(first.name)
            if "Integral" in second.ops:
                raise Unreadable("an equation between antiderivatives is not read")
            return make("==", first.args[0], make("Derivative", second, variable(first.name), name=first.name))
        return make(sign if sign in RELATIONS else "==", first, second)

    def _on_derivatives(self, claim: Term) -> Iterator[Caveat]:
        for part in (part for part in subterms(claim, under_binders=True) if part.op == "Derivative"):
            if words := turns.on_a_derivative(part.name, {*part.args[0].free} - {part.name}, self.link.formula):
                yield Caveat(f'the text may make another symbol vary with {part.name}, at "{words}"')

    def _dependence(
        self, reader: Reader, declared: list[Term], general: list[str]
    ) -> tuple[list[Term], list[str], list[Term]]:
        """The prover takes declared variables to be independent, and so must the text."""
        formula = self.link.formula
        words = formula.usage.prose if formula.place.unit or declared else formula.before + formula.sequel
        is_denied = cues.DEPENDENT(words) or self.has_a_covariance
        parents = {name for law in declared for name in symbols_of(law.args[1])}
        leaves = [law for law in declared if law.args[0].name not in parents and law.args[0].name not in "PQ"]
        is_sample = any(is_element(law.args[0]) for law in declared) and "Sum" in repr(self.link.node)
        is_said = not is_denied and independence.is_stated(
            {*general, *(stem_of(law.args[0]) for law in leaves)},
            {stem_of(law.args[0]) for law in declared if is_element(law.args[0])},
            parents,
            formula,
            lambda name: name in self.vocabulary.laws or looks_random(name),
        )
        if (len(leaves) > 1 or is_sample) and not is_said or declared and general:
            if any(is_element(law.args[0]) for law in declared):
                raise Unreadable("the text does not say that its random variables are independent")
            reader.doubts.append("the joint law of its random variables is not stated")
            return [], [*general, *(law.args[0].name for law in declared)], []
        if len(general) != 2 or not is_said and re.search("[Cc]o[vr]", self.link.tex):
            return declared, general, []
        independent = make("predicate", *map(variable, general), name="independent")
        return ([independent], general, []) if is_said else ([], general, [independent])

    def _ranged(self, symbols: set[str], told: Sequence[Term] = ()) -> set[str] | None:
        """Those whose whole range its sentence gives, as "for all x > 0" does. None if it speaks of no range."""
        sentence, words = self.link.formula.sentence, self.link.words
        if cues.ALL_REALS(words):
            return symbols
        near = [by.names for by in self.conditions if by.formula.sentence == sentence]
        return symbols & set().union(*near, *(c.free for c in told)) if told or cues.UNIVERSAL(words) else None

    def is_universal(self, symbols: set[str]) -> bool:
        """Whether the text, or the caller, says for which values it is meant."""
        return self._ranged(symbols, self.told) == symbols

    def _stated(self, reader: Reader) -> tuple[list[Term], list[Term], list[Term]]:
        """Those in force, ended, and perhaps ended. A later condition on the same things replaces an earlier one."""
        current = [make(sign, variable(name), ZERO) for name, sign in self.signs.items() if sign in RELATIONS]
        stale: list[Term] = []
        shaky: list[Term] = []
        covered: dict[frozenset[Term], Link] = {}
        here = self.link.formula
        for by in self.conditions:
            with suppress(*FAILURES):
                for part in conjuncts(unmarked(reader.condition(by.node), reader.choices)[0]):
                    if covered.setdefault(frozenset(part.args), by) is by or part.op == "integer":
                        is_shaky = part.op != "integer" and turns.on_a_condition(by.formula, by.names, here)
                        (stale if by in self.stale else shaky if is_shaky else current).append(part)
        return current, stale, shaky

    def _of_laws(self, reader: Reader, symbols: set[str]) -> Iterator[Term]:
        """The parameters of a law meet its conditions, and its values lie in its support."""
        for name in (*self.vocabulary.laws, *self.vocabulary.densities):
            found = self.vocabulary.laws.get(name)
            written = names_in(found.law) if found else set()
            if name not in symbols and not written & symbols:
                continue
            aside = Reader(self.vocabulary, reader.depth, Choices())
            if law := aside.law_of_value(name):
                for condition in conjuncts(law.conditions):
                    is_positive = condition.op == ">" and condition.args[1] is ZERO
                    yield from positive(condition.args[0]) if is_positive else [condition]
                is_data = bool(reader.usage.arities(name)) and (not found or found.counter)
                if name in symbols:
                    yield from conjuncts(
                        inside(law, make("call", variable("i"), name=f"{name}[]") if is_data else variable(name))
                    )
            elif found:
                yield from (
                    make(">", variable(n), ZERO)
                    for n in sorted(written)
                    if len(n) > 2 and n.split("_")[0] not in _LOCATIONS
                )

    def _customary(self, symbols: set[str]) -> Iterator[Term]:
        signed = {name for by in self.conditions if _allows_negatives(by) for name in by.names}
        for name in sorted(symbols - self.signs.keys() - signed):
            if name.split("_")[0] in POSITIVE and not self.link.formula.usage.arities(name) and "_of" not in name:
                yield make(">", variable(name), ZERO)
            elif name in POSITIVE and name != "n":
                yield make(">", make("call", variable("i"), name=f"{name}[]"), ZERO)
                yield make(">", variable(name), ZERO)


def _allows_negatives(condition: Link) -> bool:
    """As x < 0, -1 < x, and membership of the reals, the integers or (-1, 1) do."""
    if condition.sign == "in":
        inner = bracket(condition.right.node) or condition.right.node
        return inner[:2] in (("letter", "bb_R"), ("letter", "bb_Z")) or _is_negated(inner.entries[0])
    low, high = (condition.left.node, condition.right.node)[:: 1 if "<" in condition.sign else -1]
    return condition.sign in ORDERS and (high.text == "0" or _is_negated(low))


def _is_negated(node: Node) -> bool:
    return node[:2] == ("sum", "-")


def _optimum(reader: Reader, left: Node, right: Node) -> Term:
    """That no point of the range does better. Outside the range, the objective is compared with itself."""
    operator, below, _ = left.items[0].scripts
    names = [name_of(side) for side in (below.parts if below.kind == "chain" else [below])]
    if len(names) > 3 or not (name := names[len(names) == 3]):
        raise Unreadable("the range of an optimum is not understood")
    with reader.binding("parameter", name):
        objective = reader.term(run_of(left.items[1:]))
        inside = reader.condition(below) if below.kind == "chain" else TRUE
    if name not in objective.free:  # every point would then be an optimum
        raise Unreadable(f"it does not show how it varies with {name}")
    at_best = {name: reader.term(right)}
    best = substitute(objective, at_best)
    reader.doubts.append("the range of an optimum may be narrower than it is written")
    if inside is not TRUE:
        objective = make("Piecewise", objective, inside, best, TRUE)
        best = make("Piecewise", best, substitute(inside, at_best))
    return make(_OPTIMA[operator.text], objective, best)


def _argument(link: Link) -> str:
    """The variable of a proportion: the theta of p(theta | y)."""
    items = link.statement.sides[0].node.items
    inner = bracket(items[1]) if len(items) == 2 else None
    if (
        not inner
        or inner.text.split()[:1] == [","]
        or not name_of(inner.entries[0].scripts[0] if inner.entries[0].scripts[2].text == "2" else inner.entries[0])
    ):
        raise Unreadable("it is not clear in which variable the sides are proportional")
    first = inner.entries[0]
    return name_of(first) or name_of(first.scripts[0])


def _with_parameters(names: set[str], parameters: dict[str, set[str]]) -> set[str]:
    for _ in parameters:
        names = names.union(*(parameters[name] for name in names if name in parameters))
    return names - parameters.keys()


def termwise(reading: Reading) -> Question | None:
    """Two sums or integrals over one range, of things unknown, are equal if their terms are."""
    ranges: set[tuple[str, str, tuple[Term, ...]]] = set()

    def stripped(term: Term) -> Term | None:
        if term.op in ("Sum", "Integral"):
            ranges.add((term.op, term.name, term.args[1:]))
            return term.args[0]
        inner = [stripped(arg) for arg in term.args] if term.op in ("add", "neg", "mul", "div") else []
        kept = [part for part in inner if part]
        if term.op in ("add", "neg"):
            return (add(*kept) if term.op == "add" else -kept[0]) if len(kept) == len(inner) else None
        if len(kept) != 1 or term.op == "div" and not inner[0]:
            return None
        return term.with_args(new or old for new, old in zip(inner, term.args, strict=True))

    left, right = map(stripped, reading.sides)
    if not left or not right or len(ranges) != 1 or min(ranges)[1] in reading.sides[0].free | reading.sides[1].free:
        return None
    claim = make("==", left, right)
    needs = tuple(map(repr, pruned(list(meaningful(claim)))))
    given = tuple(dict.fromkeys((*reading.question.given, *needs)))
    return reading.question._replace(
        claim=repr(claim), given=given, ordinary=(), must_fail=False, remark="term by term, if the totals exist"
    )


def consequences(reading: Reading) -> list[Question]:
    """The law of a product is hard to find, and its mean is not."""
    subject, law = reading.sides
    if law.op != "law" or law.name != "Normal" or "Product" not in subject.ops:
        return []
    claim = make("==", make("statistic", subject, name="E"), law.args[0].args[0])
    return [
        reading.question._replace(
            claim=repr(claim),
            can_prove=False,
            must_fail=False,
            is_consequence=True,
            remark="so the mean is not that of the law",
        )
    ]


def is_an_operation(node: Node) -> bool:
    """Whether it asks for something to be worked out: an integral, a sum, a limit or a derivative."""
    return any(
        operator_of(item) or item.kind == "fraction" and item.parts[0].items[0].scripts[0].text in ("d", "partial")
        for item in node.items
    )
