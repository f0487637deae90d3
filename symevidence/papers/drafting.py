"""For each link: whether it is a claim, what to ask the prover, and what could make an alarm false."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..latex.arithmetic import Depth
from ..latex.grammar import NOTHING, Node
from ..latex.layout import ORDERS, Statement
from ..latex.symbols import bracket, label, name_of, names_in
from ..latex.tokens import Unreadable
from ..latex.vocabulary import Vocabulary
from ..syntax.terms import Term
from . import cues
from .context import Context, Link, Meaning
from .learning import EQUALITIES, FAILURES
from .questions import POSITIVE, Asking, Reading, consequences, is_an_operation, termwise
from .records import BY_CASES, DEFINITION, UNREAD, Draft, Question, Role, Step

_UNSTATED = re.compile(r"\\(log(?![_a-z])|(sin|cos|tan)\W*\d\d)")
_LIKELIHOOD = re.compile(r"(log_|ln_)?(ell|l|L|LL|cal_L|p|f|q|pi)(_|$)")
_NO_CLAIMS = {"≈": "an approximation", "to": "a convergence or a mapping", "in": "a membership", "=!": "an equation to be solved"}


def step_of(link: Link) -> Step:
    passage, first = link.formula.passage, (link.right.tokens or [link.statement.relations[link.index]])[0]
    notes = {"left": link.text(link.left), "right": link.text(link.right)}
    return Step(passage.file, passage.line_at(first.start), passage.label, passage.source, link.tex, notes=notes)


def settled(link: Link, verdict: str, reason: str) -> Draft:
    return Draft(replace(step_of(link), verdict=verdict, reason=reason))


@dataclass
class Drafter:
    link: Link
    context: Context
    told: Sequence[Term]

    def draft(self) -> Draft:
        link = self.link
        if link.is_condition or link.statement.title is not NOTHING and (link.defines or link.sign == "~"):
            return settled(link, DEFINITION, "a condition" if link.is_condition else "a hypothesis")
        if link.sign not in (*EQUALITIES, *ORDERS, "!=", "~", "∝") or link.sign == "=!":
            return settled(link, DEFINITION, f"{_NO_CLAIMS.get(link.sign, 'a relation between sets or variables')}, which is not checked")
        if link.sign == "~" and link.defines:
            return settled(link, DEFINITION, f"it declares {link.defines}")
        vocabulary = self.context.vocabulary(link)
        try:
            if link.defines:
                return self._definition(vocabulary)
            return self._proportion(vocabulary) if link.sign == "∝" and link.subject else self._claim(vocabulary)
        except FAILURES as error:
            is_parsed = link.right.node is not NOTHING or "matri" in str(error)
            if link.subject and not link.index and link.sign in EQUALITIES and is_parsed and (link.defines or not self._is_known(vocabulary)):
                return settled(link, DEFINITION, f"it gives {link.subject.removesuffix('[]')} a meaning")
            return settled(link, UNREAD, str(error) if isinstance(error, Unreadable) else "it has no reading as a claim")

    def _is_known(self, vocabulary: Vocabulary) -> bool:
        """Whether its left side means something other than what the text has said of it."""
        return self.link.subject not in vocabulary.definitions or self.link.formula.place.part == "proof"

    def _asking(self, vocabulary: Vocabulary) -> Asking:
        return Asking(self.link, vocabulary, self.context.conditions_on(self.link), self.told)

    def _definition(self, vocabulary: Vocabulary) -> Draft:
        link = self.link
        reason = f"it defines {link.defines.removesuffix('[]')}"
        if link.follows:
            return self._derived(vocabulary, settled(link, DEFINITION, reason))
        if link.formula.place.part == "theorem" and link.defines == link.subject and (draft := self._theorem()):
            return draft
        with suppress(*FAILURES):
            bare = replace(vocabulary, definitions={k: d for k, d in vocabulary.definitions.items() if k != link.defines})
            reading = self._asking(bare).readings(Depth.WRITTEN)[0]
            question = reading.question
            step = replace(step_of(link), claim=question.claim, functions=list(question.functions), verdict=DEFINITION, reason=reason)
            is_general = (reading.general or "P(" in question.claim) and not reading.unknown and not reading.doubts[1:]
            if is_general and all({"statistic", "call"} & side.ops for side in reading.sides):
                return self._claim(bare)
            return Draft(step)
        link.right.read()
        return settled(link, DEFINITION, reason)

    def _proportion(self, vocabulary: Vocabulary) -> Draft:
        link, last = self.link, self.context.shape_before(self.link)
        if link.subject in vocabulary.definitions:
            return self._claim(vocabulary)
        if last and last.statement.sides[-1].node not in (NOTHING, link.right.node):
            draft = self._claim(vocabulary, left=last.statement.sides[-1].node)
            return replace(draft, role=Role.RESTATEMENT, doubt="it may be another density")
        return settled(link, DEFINITION, f"it gives the shape of {link.subject}")

    def _theorem(self) -> Draft | None:
        """What a theorem says of a name, against the last other expression that its proof reaches."""
        link = self.link
        later = [
            meaning
            for meaning in self.context.meanings
            if meaning.key == link.subject and meaning.link.formula.place[:3] == (*link.formula.place[:2], "proof")
            if meaning.is_closed and not meaning.definition.is_special
        ]
        others = [meaning for meaning in later if meaning.definition.body != link.right.node]
        if not others:
            return None
        seen = self.context.vocabulary(others[-1].link)
        draft = self._claim(replace(seen, definitions={**seen.definitions, link.subject: others[-1].definition}), others[-1])
        if others[-1] is not later[-1]:
            return replace(draft, doubt="the proof ends with the same expression")
        return draft

    def _derived(self, vocabulary: Vocabulary, otherwise: Draft) -> Draft:
        """A stage in solving an equation follows from the one before it, and both hold at the solution."""
        link, premise = self.link, self.link.follows
        assert premise
        if {premise.left.node, premise.right.node} == {link.left.node, link.right.node}:
            return otherwise
        solution = self.context.solution_in(link)
        kept = {k: d for k, d in vocabulary.definitions.items() if not d.is_special and not (solution and k == solution.key)}
        try:
            inferred = replace(self._asking(replace(vocabulary, definitions=kept)), premise=premise).readings(Depth.DEFINED)[0]
            question = inferred.question._replace(remark="from the equation before it", must_fail=False)
            step = step_of(link)
            step.notes["is_derived"] = True
            draft = Draft(step, (question,) * (not inferred.is_hopeless), Role.CONDITION)
            if solution and all({solution.key, solution.key.removesuffix("_hat")} & one.names | {solution.key} & {one.subject} for one in (link, premise)):
                draft = self._at_the_solution(replace(vocabulary, definitions=kept), solution, draft)
        except FAILURES:
            return otherwise
        return draft if draft.questions else otherwise

    def _at_the_solution(self, vocabulary: Vocabulary, solution: Meaning, draft: Draft) -> Draft:
        link, premise = self.link, self.link.follows
        assert premise
        value = solution.definition._replace(is_special=False, doubt="")
        names = {solution.key, solution.key.removesuffix("_hat")} & {*premise.names, *link.names, solution.key}
        solved = replace(vocabulary, definitions={**vocabulary.definitions, **dict.fromkeys(names, value)})
        before = replace(self._asking(solved), link=premise)
        is_solution = link.subject == solution.key
        if is_solution:
            own = solution.definition._replace(body=link.right.node, is_special=False, doubt="")
            before = replace(before, vocabulary=replace(solved, definitions={**solved.definitions, **dict.fromkeys(names, own)}))
        asking = before if is_solution else self._asking(solved)
        readings = asking.readings(Depth.DEFINED)
        first = readings[0]
        if first.is_hopeless or is_solution and premise.subject == link.subject:
            return draft
        doubt = self._doubt(asking, first, readings)
        if is_solution:
            written = replace(self._asking(vocabulary), left=link.right.node).readings(Depth.DEFINED)[0].symbols[0]
            others = {n for n in (first.symbols[0] | first.symbols[1]) ^ written if n.split("_")[0] not in POSITIVE or "_hat" in n}
            is_solved = cues.SOLVING(f"{premise.formula.before} {link.formula.before}") or link.statement.lead in ("implies", "iff")
            is_alone = sum(tie.formula is premise.formula and not tie.follows for tie in self.context.ties) == 1
            doubt = doubt or ("" if is_solved and is_alone and not others and not first.decimals else "it may rest on more than that equation")
        remark = f"the equation before it, at this {solution.key}" if is_solution else f"at the solution for {solution.key}"
        questions = (*draft.questions, *(r.question._replace(remark=remark) for r in readings))
        needed = None if is_solution else before.readings(Depth.DEFINED)[0].question
        return Draft(draft.step, questions, Role.STAGE, doubt, required=needed, rounded=self._rounded(first, vocabulary))

    def _claim(self, vocabulary: Vocabulary, against: Meaning | None = None, left: Node | None = None) -> Draft:
        link, asking = self.link, replace(self._asking(vocabulary), left=left)
        last = against or self.context.in_force(link, ahead=False).get(link.subject)
        written, defined = asking.readings(Depth.WRITTEN), asking.readings(Depth.DEFINED)
        is_restated = bool(last) and link.subject.removesuffix("[]") in defined[0].substituted
        if last and is_restated and last.definition.body == link.right.node:
            repeated = settled(link, DEFINITION, "it repeats what was said before")
            return self._derived(vocabulary, repeated) if link.follows else repeated
        special = asking.readings(Depth.SPECIAL) if any(d.is_special for d in vocabulary.definitions.values()) else []
        if is_restated and last and name_of(link.left.node.scripts[0]):
            written = []
        questions = self._questions(written, defined, special)
        first = defined[0]
        role = self._role(first, is_restated)
        doubt = self._doubt(asking, first, defined) or (self._doubt_on_restating(last, first) if last and is_restated else "")
        step = replace(step_of(link), claim=first.question.claim, given=list(first.question.given), functions=list(first.question.functions))
        step.notes["ties"] = [tie.tex for tie in self._ties(first)]
        if last and is_restated:
            step.notes["left"] = last.link.text(last.side)
            step.notes["is_theorem"] = bool(against)
        questions = (*consequences(first), *questions)
        if role is Role.CLAIM and (premise := self._assumed(asking, first)):
            questions += (premise,)
        if not questions:
            is_claim = role is Role.CLAIM or is_restated and link.formula.place.unit
            reason = f"nothing says what {min(first.unknown, default='it')} is" if is_claim else "it relates quantities that are not written out"
            draft = Draft(replace(step, verdict="unknown" if is_claim else DEFINITION, reason=reason))
        else:
            loose = self._loose(first, is_restated)
            draft = Draft(step, questions, role, doubt, loose, self._strangers(first, loose), self._earlier(asking, last, is_restated))
            draft = replace(draft, bridge=self._bridge(asking), kernel=self._kernel())
            draft = replace(draft, is_universal=cues.UNIVERSAL(self._words()) or bool(self.told), rounded=self._rounded(first, vocabulary))
        return self._derived(vocabulary, draft) if link.follows else draft

    def _bridge(self, asking: Asking) -> Question | None:
        """That the chain holds without this right side."""
        link = self.link
        if link.statement.signs[link.index : link.index + 2] != ["==", "=="]:
            return None
        with suppress(*FAILURES):
            found = replace(asking, link=self.context.links[link.number + 1], left=link.left.read()).readings(Depth.DEFINED)[0]
            return None if found.is_hopeless or found.sides[0] is found.sides[1] else found.question
        return None

    def _kernel(self) -> tuple[tuple[str, ...], ...]:
        """The variables of a likelihood or a density, whose other factors authors drop without a word."""
        head = self.link.statement.sides[0].node
        inner = bracket(head.items[-1])
        if not self.link.index or not _LIKELIHOOD.match(label(head)) and "∝" not in self.link.statement.signs:
            return ()
        if not inner:
            return tuple((name,) for name in sorted(self.link.names))
        at = next((n + 1 for n, mark in enumerate(inner.text.split()) if mark in ("given", ";")), len(inner.entries))
        groups = (inner.entries[:at], inner.entries[at:])
        return tuple(tuple(sorted({n for entry in group for n in names_in(entry)})) for group in groups if group)

    def _assumed(self, asking: Asking, reading: Reading) -> Question | None:
        """With the last equation among its symbols that the prose assumes, such as w_1 + w_2 = 1."""
        link = self.link
        ties = [tie for tie in self._ties(reading) if not tie.formula.passage.is_display and tie.formula is not link.formula]
        ties = [t for t in ties if t.formula.place.section == link.formula.place.section and link.formula.place.sees(t.formula.place)]
        if ties and not {ties[-1].left.node, ties[-1].right.node} >= {link.left.node, link.right.node}:
            if cues.ASSUMING(ties[-1].formula.lead_in):
                with suppress(*FAILURES):
                    found = replace(asking, premise=ties[-1]).readings(Depth.DEFINED)[0]
                    return None if found.is_hopeless else found.question._replace(must_fail=False)
        return None

    def _rounded(self, reading: Reading, vocabulary: Vocabulary) -> tuple[str, ...]:
        """A law's parameters are exact."""
        exact = {part.text for law in vocabulary.laws.values() for part in law.law.walk() if part.kind == "number"}
        is_closed = not reading.symbols[0] | reading.symbols[1]
        return tuple(sorted(d for d in reading.decimals - exact if is_closed or d[-2:] not in (".5", ".0")))

    def _questions(self, written: list[Reading], defined: list[Reading], special: list[Reading]) -> tuple[Question, ...]:
        found: dict[str, Question] = {}
        for reading in [*written[:1], *defined, *special[:1]]:
            if not reading.is_hopeless:
                question = reading.question._replace(must_fail=reading not in written or reading.question == defined[0].question)
                is_at_a_point = reading in special and reading.question.claim != defined[0].question.claim
                if is_at_a_point and defined[0].symbols[0] == defined[0].symbols[1] and not self._is_evaluated():
                    question = question._replace(can_prove=False)
                if question.must_fail or reading.symbols[0] == reading.symbols[1] or reading.unknown != defined[0].unknown:
                    found.setdefault(repr(question[:2]), question)
        if (defined[0].unknown or defined[0].doubts) and self.link.sign == "==" and (terms := termwise(defined[0])):
            found = {"": terms} | found
        return tuple(found.values())

    def _is_evaluated(self) -> bool:
        return any(by.formula is self.link.formula for by in self.context.conditions_on(self.link))

    def _words(self) -> str:
        formula = self.link.formula
        return " ".join([formula.lead_in, "$", *(part.lead for part in formula.statements), formula.sequel])

    def _role(self, reading: Reading, is_restated: bool) -> Role:
        link = self.link
        is_inner = link.index > 0 and link.statement.sides[link.index - 1].node.kind != "number"
        is_zero = "number" in (link.left.node.kind, link.right.node.kind) and bool(reading.symbols[0] | reading.symbols[1])
        is_asked = cues.TO_BE_SOLVED(link.formula.lead_in + " $") or link.is_supposed or link.sign in (":=", "=:", "≡")
        if link.sign == "!=" or link.statement.title is not NOTHING or link.is_supposed and not is_inner:
            return Role.CONDITION
        if is_restated and not is_inner:
            return Role.RESTATEMENT
        if link.sign in ORDERS:
            is_bound = not is_inner and (is_asked or not link.formula.stands_alone) or is_zero
            is_bound = is_bound and not cues.UNIVERSAL(self._words())
            return Role.CONDITION if is_bound else Role.CLAIM
        if is_zero and (is_asked or link.left.node.kind == "number" or link.right.node.text == "0"):
            return Role.CONDITION if link.left.node.kind == "number" or not link.index or is_asked or link.index == len(link.statement.relations) - 1 else Role.CLAIM
        if is_inner or link.sign in ("~", "∝") or not reading.symbols[0] | reading.symbols[1]:
            return Role.CLAIM
        is_worked_out = is_an_operation(link.left.node) and not is_an_operation(link.right.node)
        has_meaning = bool(link.subject) and not name_of(link.left.node) and not is_an_operation(link.left.node) or reading.sides[0].op == "statistic"
        is_worked_out = is_worked_out and (reading.sides[0].op != "Derivative" or bool(reading.substituted))
        if has_meaning and not reading.unknown or is_worked_out and not is_asked and not is_zero:
            return Role.CLAIM if not is_asked or link.formula.place.unit else Role.EQUATION
        return Role.CONDITION if is_asked and not cues.REWRITING(link.formula.lead_in) else Role.EQUATION

    def _doubt(self, asking: Asking, first: Reading, readings: list[Reading]) -> str:
        link, formula = self.link, self.link.formula
        symbols = first.symbols[0] | first.symbols[1]
        words = f"{formula.before} {self._words()}"
        has_law = any(" ~ " in hypothesis for hypothesis in first.question.given)
        is_by_cases = any(side.ops & BY_CASES for side in first.sides)
        reasons = [
            *(f"nothing says what {name} is" for r in readings for name in sorted(r.unknown) if not self._is_formal(r)),
            *(doubt for reading in readings for doubt in reading.doubts),
            *["it has readings that were not tried"] * asking.is_cut_short,
            *["it holds percentages"] * (r"\%" in link.formula.passage.tex),
            *["it may hold only in a limit"] * any("to" in part.signs for part in formula.statements),
            *["C may stand for any constant"] * ("C" in symbols),
            *["the base of its logarithms, or the unit of its angles, is not stated"] * (not symbols and bool(_UNSTATED.search(link.tex))),
            *["the text may speak of another law"] * (has_law and cues.OTHER_LAW(formula.before if formula.place.unit else self._recent())),
            *["the formula may go on"] * link.statement.is_cut,
            *["it may be an approximation"] * (cues.INEXACT(words) or "≈" in link.statement.signs),
            *["the text may not assert it"] * cues.DENIED(f"{words} {formula.after[:120]}"),
            *["a note on its sign was not read"] * (link.sign == "=?"),
            *["words in the formula may restrict it"] * any(map(self._is_obscure, formula.statements)),
            *["a condition on it was not read"] * any(self._is_missed(by, first) for by in asking.conditions),
            *["a condition from elsewhere may not apply"] * (is_by_cases and any(map(self._is_distant, asking.conditions))),
            *["a space may set off a condition"] * self._has_hidden_condition(),
            *(f"{name} may be a matrix" for name in sorted(symbols & formula.usage.maybe_matrices)),
            *(f"the text ties {name} to other symbols" for name in sorted(symbols) if cues.CONSTRAINED(self._said(name))),
        ]
        if first.general:
            is_plain = set(first.general) <= set("XYZ") - asking.vocabulary.laws.keys() and link.sign == "=="
            is_plain &= all("statistic" in side.ops for side in first.sides) and "P(" not in first.question.claim
            if not is_plain or len(first.general) > 2 or cues.ABOUT_MOMENTS(formula.usage.prose):
                reasons.append("the text may say more about its random variables")
        return reasons[0] if reasons else ""

    def _recent(self) -> str:
        link = self.link
        return " ".join([self.context.prose_between(max(link.number - 4, 0), link.number), link.formula.before, link.formula.sequel])

    def _is_formal(self, reading: Reading) -> bool:
        """Whether it only rearranges unknown quantities, in the middle of a chain. Then a small change may repair it."""
        left, right = reading.unknown_by_side
        is_inner = self.link.index > 0 and self.link.sign == "==" and not reading.question.functions
        return is_inner and left == right == reading.unknown and not any(n.lower().startswith("const") for n in left)

    def _is_obscure(self, statement: Statement) -> bool:
        is_wordy = cues.CASE(statement.lead) or cues.INEXACT(statement.lead) or statement.lead.startswith("for")
        return "for some" in statement.lead or is_wordy and not statement.relations and "for all" not in statement.lead

    def _is_distant(self, condition: Link) -> bool:
        is_ordinary = condition.sign in (">", ">=", "in") or condition.left.node.text == "0"
        return condition.formula.sentence != self.link.formula.sentence and not is_ordinary and bool(condition.names & self.link.names)

    def _is_missed(self, condition: Link, reading: Reading) -> bool:
        is_unparsed = NOTHING in (condition.left.node, condition.right.node)
        is_a_set = condition.sign == "in" and condition.right.node.kind != "fence" and "bb_" not in repr(condition.right.node)
        is_here = condition.formula.sentence == self.link.formula.sentence
        return is_here and (is_unparsed or is_a_set) and bool(condition.names & (reading.symbols[0] | reading.symbols[1]))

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
        is_local = bool(name_of(link.left.node.scripts[0])) and not is_theorem and not is_next
        is_twice = here is there and link.statement.lead == "row" and not cues.TO_BE_SOLVED(here.before) and not link.follows
        if is_twice and reading.symbols[0] != reading.symbols[1] and not self._is_evaluated():
            return ""
        if link.index and not name_of(last.side.node) or (is_theorem or is_in_proof or is_next) and not has_cases and not is_local:
            return ""
        return f"{name} may have another meaning here"

    def _said(self, name: str) -> str:
        return self.context.descriptions.get(name, "")

    def _ties(self, reading: Reading) -> list[Link]:
        symbols = reading.symbols[0] | reading.symbols[1] | self.link.names | {*reading.substituted}
        return [tie for tie in self.context.ties_on(self.link) if tie.names and tie.names <= symbols]

    def _loose(self, reading: Reading, is_restated: bool) -> tuple[str, ...]:
        """The symbols whose tie to the others may have been missed."""
        left, right = reading.symbols
        vocabulary = self.context.vocabulary(self.link)
        parameters = {name for law in vocabulary.laws.values() for name in names_in(law.law)}
        leaked = set(vocabulary.dummies) - self.link.names_in(self.link.statement.sides[0]) - {*vocabulary.laws}
        has_integrals = all("Integral" in side.ops for side in reading.sides)
        one_sided = (right - left if self.link.sign == "∝" else left ^ right) - (leaked if has_integrals else set())
        if self.link.sign == "∝":
            one_sided = self.link.names_in(self.link.right) - self.link.names_in(self.link.left) - {*reading.substituted} if self.link.index else set()
        has_data = "[" in reading.question.claim or any("statistic" in side.ops for side in reading.sides)
        derived = {n for n in left | right if n in reading.suspects or cues.DERIVED(self._said(n)) and n not in parameters | {"n"}}
        one_sided |= {f"{name}?" for name in reading.general}
        one_sided |= {f"{name}?" for name in (left | right) if f"{name}[" in reading.question.claim and re.search(rf"\b{name}\b(?!\[)", reading.question.claim)}
        return tuple(sorted(one_sided | {f"{name}?" for name in reading.unknown} | ({f"{name}?" for name in derived - {*vocabulary.laws}} if has_data else set())))

    def _strangers(self, reading: Reading, loose: tuple[str, ...]) -> tuple[str, ...]:
        """The symbols that nothing relates to another, so that a wrong one among them is a slip of the pen."""
        symbols = reading.symbols[0] | reading.symbols[1]
        related = {name for tie in self.context.ties if len(tie.names) <= 2 for name in tie.names}
        related |= {name for m in self.context.meanings if m.definition.is_special for name in m.link.names}
        plain = {name for law in self.context.vocabulary(self.link).laws.values() for name in names_in(law.law)} | set("xy")
        stems = [name.split("_")[0].lower() for name in symbols]
        if cues.CASE(self.link.formula.before):
            return ()
        return tuple(
            name
            for name in sorted(symbols - related - reading.suspects - reading.unknown)
            if stems.count(name.split("_")[0].lower()) == 1 and (name in plain or not cues.DERIVED(self._said(name))) or name not in loose and f"{name}?" not in loose
        )

    def _earlier(self, asking: Asking, last: Meaning | None, is_restated: bool) -> Question | None:
        if not last or is_restated or self.link.index or last.definition.through:
            return None
        with suppress(*FAILURES):
            return replace(asking, left=last.definition.body).readings(Depth.DEFINED)[0].question._replace(remark=last.link.text(last.side))
        return None
