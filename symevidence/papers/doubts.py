"""What could make an alarm on a link false."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..mathtex.elementary import WORDS
from ..mathtex.families import family_of
from ..mathtex.grammar import NOTHING
from ..mathtex.layout import ORDERS, Statement
from ..mathtex.strictness import unclear_notation
from ..mathtex.symbols import bracket, label, name_of, names_in, split_at
from ..mathtex.vocabulary import Vocabulary
from ..syntax.terms import Term
from . import cues
from .context import Context, Link, Meaning
from .learning import EQUALITIES
from .questions import Asking, Reading
from .records import BY_CASES

_UNSTATED = re.compile(r"\\(log(?![_a-z])|(sin|cos|tan)\W*\d\d)")
_COUNTS = re.compile("~ (Binomial|Bernoulli|Poisson|Geometric|NegativeBinomial)")
_LIKELIHOOD = re.compile(r"(log_|ln_)?(ell|l|L|LL|cal_L|p|f|q|pi)(_|$)")


@dataclass
class Doubts:
    link: Link
    context: Context
    told: Sequence[Term]

    def _asking(self, vocabulary: Vocabulary) -> Asking:
        link, context = self.link, self.context
        conditions = context.conditions_on(link)
        stale = [by for by in conditions if context.is_stale(by, link)]
        latest = {frozenset(by.names): by.formula.sentence for by in reversed(stale)}
        ended = {by for by in stale if by.formula.sentence < latest[frozenset(by.names)]}
        conditions = [by for by in conditions if by not in ended]
        has_a_covariance = context.supposes_a_covariance(link)
        return Asking(link, vocabulary, conditions, self.told, has_a_covariance, stale, context.signs_on(link))

    def _is_evaluated(self) -> bool:
        return any(by.formula is self.link.formula for by in self.context.conditions_on(self.link))

    def _doubt(self, asking: Asking, first: Reading, readings: list[Reading]) -> str:
        link, formula = self.link, self.link.formula
        symbols = first.symbols[0] | first.symbols[1]
        words = f"{formula.before} {self.link.words}"
        has_law = any(" ~ " in hypothesis for hypothesis in first.question.given)
        is_by_cases = any(side.ops & BY_CASES for side in first.sides)
        reasons = [
            *(f"nothing says what {name} is" for r in readings for name in sorted(r.unknown) if not self._is_formal(r)),
            *(doubt for reading in readings for doubt in reading.doubts),
            *(complaint.partition(". ")[0] for s in (link.left, link.right) for complaint in unclear_notation(s.node)),
            *["it may be a congruence"] * (link.sign == "≡" and not symbols),
            *["it has readings that were not tried"] * asking.is_cut_short,
            *["it holds percentages"] * (r"\%" in link.formula.passage.tex),
            *["it may hold only in a limit"] * any("to" in part.signs for part in formula.statements),
            *["it compares two bare numbers"] * (link.left.node.kind == link.right.node.kind == "number"),
            *["a law may be approximate"]
            * ("~ Normal" in first.question.claim and bool(_COUNTS.search(str(first.question.given)))),
            *["a letter may stand for any constant"]
            * (link.sign in ORDERS and any(n[0] in "cCKLM" and n[1:2] in "_" for n in symbols)),
            *["the text may recall another law"] * self._names_another_law(asking.vocabulary),
            *["C may stand for any constant"] * ("C" in symbols),
            *["the base of its logarithms, or the unit of its angles, is not stated"]
            * (not symbols and bool(_UNSTATED.search(link.tex))),
            *["the text may speak of another law"]
            * (has_law and cues.OTHER_LAW(formula.before if formula.place.unit else self._recent())),
            *["the formula may go on"] * link.statement.is_cut,
            *["it may be an approximation"] * (cues.INEXACT(words) or "≈" in link.statement.signs),
            *["the text may not assert it"] * cues.DENIED(f"{words} {formula.after[:120]}"),
            *["a note on its sign was not read"] * (link.sign == "=?"),
            *["words in the formula may restrict it"] * any(map(self._is_obscure, formula.statements)),
            *["a condition on it was not read"] * any(self._is_missed(by, first) for by in asking.conditions),
            *["a condition from elsewhere may not apply"]
            * (is_by_cases and any(map(self._is_distant, asking.conditions))),
            *(f"{name} may have another meaning here" for name in sorted(self.context.reused(link))),
            *(f"{name} may no longer be negative" for name in sorted(symbols) if "<" in asking.signs.get(name, "")),
            *["a space may set off a condition"] * self._has_hidden_condition(),
            *(f"{name} may be a matrix" for name in sorted(symbols & formula.usage.maybe_matrices)),
            *(
                f"the text ties {name} to other symbols"
                for name in sorted(symbols)
                if cues.CONSTRAINED(self._said(name))
            ),
        ]
        if first.general:
            is_plain = set(first.general) <= set("XYZ") - asking.vocabulary.laws.keys() and link.sign == "=="
            is_plain &= all("statistic" in side.ops for side in first.sides) and "P(" not in first.question.claim
            if not is_plain or len(first.general) > 2 or cues.ABOUT_MOMENTS(formula.usage.prose):
                reasons.append("the text may say more about its random variables")
        return reasons[0] if reasons else ""

    def _may_be_an_equation(self, reading: Reading) -> bool:
        """As in y = x^2 + 1 = 3x - 1, where two curves cross."""
        link = self.link
        if link.sign in ORDERS or not reading.symbols[0] | reading.symbols[1]:
            return False
        has_law = any(" ~ " in hypothesis for hypothesis in reading.question.given)
        if link.formula.place.unit and has_law and (not link.index or link.sign == "~"):
            return False
        return bool(link.index) or has_law

    def _names_another_law(self, vocabulary: Vocabulary) -> bool:
        """A proof may quote the density of another law, and call its variable X too."""
        link = self.link
        laws = (law for name, law in vocabulary.laws.items() if name in link.subject.split("_"))
        declared = {family_of(law.law.items[0].scripts[0].text) for law in laws}
        if link.index or not declared or not re.match(r"([fFM]|E|Var|H|h)_", link.subject):
            return False
        lead = link.formula.before.strip() or self._recent()
        words = re.findall(r"([\w-]{3,})(?: random)? (?:distribution|variable|density)", lead)
        named = {family_of(word.replace("-", "")) for word in words} - {None}
        return bool(named - declared) or "standard" in lead

    def _recent(self) -> str:
        link = self.link
        return " ".join(
            [self.context.prose_between(max(link.number - 4, 0), link.number), link.formula.before, link.formula.sequel]
        )

    def _is_formal(self, reading: Reading) -> bool:
        """Whether it only rearranges unknown quantities, in the middle of a chain."""
        left, right = reading.unknown_by_side
        is_inner = self.link.index > 0 and self.link.sign == "==" and not reading.question.functions
        return is_inner and left == right == reading.unknown and not any(n.lower().startswith("const") for n in left)

    def _is_obscure(self, statement: Statement) -> bool:
        is_wordy = cues.CASE(statement.lead) or cues.INEXACT(statement.lead) or statement.lead.startswith("for")
        return "for some" in statement.lead or is_wordy and not statement.relations and "for all" not in statement.lead

    def _is_distant(self, condition: Link) -> bool:
        is_ordinary = condition.sign in (">", ">=", "!=", "in") or condition.left.node.text == "0"
        return (
            condition.formula.sentence != self.link.formula.sentence
            and not is_ordinary
            and bool(condition.names & self.link.names)
        )

    def _is_missed(self, condition: Link, reading: Reading) -> bool:
        is_unparsed = NOTHING in (condition.left.node, condition.right.node)
        is_a_set = (
            condition.sign == "in" and condition.right.node.kind != "fence" and "bb_" not in repr(condition.right.node)
        )
        is_here = condition.formula.sentence == self.link.formula.sentence
        return (
            is_here and (is_unparsed or is_a_set) and bool(condition.names & (reading.symbols[0] | reading.symbols[1]))
        )

    def _has_hidden_condition(self) -> bool:
        signs, link = self.link.statement.signs, self.link
        is_mixed = link.sign in EQUALITIES and any(sign in (*ORDERS, "in") for sign in signs[link.index + 1 :][:1])
        is_after = link.sign in ORDERS and link.index > 0
        side = link.right if is_mixed else link.left
        return (is_mixed or is_after) and any(token.is_spaced for token in side.tokens[1:])

    def _doubt_on_restating(self, last: Meaning, reading: Reading) -> str:
        link, here, there = self.link, self.link.formula, last.link.formula
        name = link.subject.removesuffix("[]")
        is_theorem = here.place.part == "theorem" and there.place.part == "proof"
        is_in_proof = here.place.part == there.place.part == "proof" and here.place == there.place
        is_next = here.display - there.display == 1 and cues.REWRITING(here.before)
        first, second = sorted((link.number, last.link.number))
        between = self.context.prose_between(first, second)
        has_cases = any("Piecewise" in side.ops for side in reading.sides) or cues.OTHER_CASE(between)
        is_local = len(name_of(link.left.node.scripts[0])) == 1 and not is_theorem and not is_next
        is_twice = (
            here is there and link.statement.lead == "row" and not cues.TO_BE_SOLVED(here.before) and not link.follows
        )
        if last.link.is_declared_new and here.place.unit and not link.is_declared_new and not link.is_supposed:
            return ""
        if is_twice and reading.symbols[0] != reading.symbols[1] and not self._is_evaluated():
            return ""
        if (
            link.index
            and not name_of(last.side.node)
            or (is_theorem or is_in_proof or is_next)
            and not has_cases
            and not is_local
        ):
            return ""
        return f"{name} may have another meaning here"

    def _said(self, name: str) -> str:
        """Anywhere but in the theorems of other sections, whose symbols are their own."""
        section, said = self.link.formula.place.section, self.context.descriptions.get(name, {})
        return " ".join(words for place, words in said.items() if not place.unit or place.section == section)

    def _ties(self, reading: Reading) -> list[Link]:
        integrated = {name for name, by in self.context.dummies if by is self.link}
        symbols = reading.symbols[0] | reading.symbols[1] | self.link.names - integrated | {*reading.substituted}
        return [tie for tie in self.context.ties_on(self.link) if tie.names - WORDS.keys() and tie.names <= symbols]

    def _loose(self, reading: Reading) -> tuple[str, ...]:
        """The symbols whose tie to the others may have been missed."""
        left, right = reading.symbols
        vocabulary = self.context.vocabulary(self.link)
        parameters = {name for law in vocabulary.laws.values() for name in names_in(law.law)}
        leaked = set(vocabulary.dummies) - self.link.names_in(self.link.statement.sides[0]) - {*vocabulary.laws}
        has_integrals = all("Integral" in side.ops for side in reading.sides)
        one_sided = (right - left if self.link.sign == "∝" else left ^ right) - (leaked if has_integrals else set())
        if self.link.sign == "∝":
            one_sided = (
                self.link.names_in(self.link.right) - self.link.names_in(self.link.left) - {*reading.substituted}
                if self.link.index
                else set()
            )
        has_data = "[" in reading.question.claim or any("statistic" in side.ops for side in reading.sides)
        derived = {
            n
            for n in left | right
            if n in reading.suspects or cues.DERIVED(self._said(n)) and n not in parameters | {"n"}
        }
        one_sided |= {f"{name}?" for name in reading.general}
        one_sided |= {
            f"{name}?"
            for name in (left | right)
            if f"{name}[" in reading.question.claim and re.search(rf"\b{name}\b(?!\[)", reading.question.claim)
        }
        return tuple(
            sorted(
                one_sided
                | {f"{name}?" for name in reading.unknown}
                | ({f"{name}?" for name in derived - {*vocabulary.laws}} if has_data else set())
            )
        )

    def _strangers(self, reading: Reading, loose: tuple[str, ...]) -> tuple[str, ...]:
        """The symbols that nothing relates to another, so that a wrong one among them is a slip of the pen."""
        symbols = reading.symbols[0] | reading.symbols[1]
        related = {name for tie in self.context.ties if len(tie.names) <= 2 for name in tie.names}
        related |= {name for m in self.context.meanings if m.definition.is_special for name in m.link.names}
        plain = {name for law in self.context.vocabulary(self.link).laws.values() for name in names_in(law.law)} | set(
            "xy"
        )
        stems = [name.split("_")[0].lower() for name in symbols]
        if cues.CASE(self.link.formula.before) or cues.TYING(self.link.formula.before):
            return ()
        return tuple(
            name
            for name in sorted(symbols - related - reading.suspects - reading.unknown)
            if stems.count(name.split("_")[0].lower()) == 1
            and (name in plain or not cues.DERIVED(self._said(name)))
            or name not in loose
            and f"{name}?" not in loose
        )

    def _rounded(self, reading: Reading, vocabulary: Vocabulary) -> tuple[str, ...]:
        """A law's parameters are exact."""
        exact = {part.text for law in vocabulary.laws.values() for part in law.law.walk() if part.kind == "number"}
        is_closed = not reading.symbols[0] | reading.symbols[1]
        return tuple(sorted(d for d in reading.decimals - exact if is_closed or d[-2:] not in (".5", ".0")))

    def _kernel(self) -> tuple[tuple[str, ...], ...]:
        """The variables of a likelihood or a density, whose other factors authors drop without a word."""
        head = self.link.statement.sides[0].node
        inner = bracket(head.items[-1])
        if not self.link.index or not _LIKELIHOOD.match(label(head)) and "∝" not in self.link.statement.signs:
            return ()
        if not inner:
            return tuple((name,) for name in sorted(self.link.names))
        groups = split_at(inner, "given", ";")
        return tuple(tuple(sorted({n for entry in group for n in names_in(entry)})) for group in groups if group)
