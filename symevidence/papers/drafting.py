"""For each link: whether it is a claim, and what to ask the prover."""

from contextlib import suppress
from dataclasses import replace

from ..mathtex.arithmetic import Depth
from ..mathtex.grammar import NOTHING, Node
from ..mathtex.layout import ORDERS
from ..mathtex.symbols import bracket, name_of, names_in
from ..mathtex.tokens import Unreadable
from ..mathtex.vocabulary import Vocabulary
from . import cues
from .context import Link, Meaning
from .learning import EQUALITIES, FAILURES, is_a_moment
from .questions import Asking, Reading, consequences, is_an_operation, termwise
from .records import DEFINITION, UNREAD, Draft, Question, Role
from .stages import Stages

_NO_CLAIMS = {
    "≈": "an approximation",
    "to": "a convergence or a mapping",
    "in": "a membership",
    "=!": "an equation to be solved",
}


def settled(link: Link, verdict: str, reason: str) -> Draft:
    return Draft(replace(link.step(), verdict=verdict, reason=reason))


class Drafter(Stages):
    def draft(self) -> Draft:
        link = self.link
        if link.is_condition or link.statement.title is not NOTHING and (link.defines or link.sign == "~"):
            return settled(link, DEFINITION, "a condition" if link.is_condition else "a hypothesis")
        if link.sign not in (*EQUALITIES, *ORDERS, "!=", "~", "∝") or link.sign == "=!":
            return settled(
                link,
                DEFINITION,
                f"{_NO_CLAIMS.get(link.sign, 'a relation between sets or variables')}, which is not checked",
            )
        if "or" in (part.lead for part in link.formula.statements) and link.is_supposed:
            return settled(link, DEFINITION, "one of several alternatives, which is not checked")
        if link.sign == "~" and link.defines:
            return settled(link, DEFINITION, f"it declares {link.defines}")
        vocabulary = self.context.vocabulary(link)
        try:
            if link.defines:
                return self._definition(vocabulary)
            return self._proportion(vocabulary) if link.sign == "∝" and link.subject else self._claim(vocabulary)
        except FAILURES as error:
            is_parsed = link.right.node is not NOTHING or "matri" in str(error)
            if (
                link.subject
                and not link.index
                and link.sign in EQUALITIES
                and is_parsed
                and (link.defines or not self._is_known(vocabulary))
            ):
                return settled(link, DEFINITION, f"it gives {link.subject.removesuffix('[]')} a meaning")
            return settled(
                link, UNREAD, str(error) if isinstance(error, Unreadable) else "it has no reading as a claim"
            )

    def _is_known(self, vocabulary: Vocabulary) -> bool:
        """Whether its left side means something other than what the text has said of it."""
        return self.link.subject not in vocabulary.definitions or self.link.formula.place.part == "proof"

    def _definition(self, vocabulary: Vocabulary) -> Draft:
        link = self.link
        reason = f"it defines {link.defines.removesuffix('[]')}"
        if link.is_declared_new:
            return settled(link, DEFINITION, reason)
        if link.follows:
            return self._derived(vocabulary, settled(link, DEFINITION, reason))
        if link.formula.place.part == "theorem" and link.defines == link.subject and (draft := self._theorem()):
            return draft
        with suppress(*FAILURES):
            bare = replace(
                vocabulary, definitions={k: d for k, d in vocabulary.definitions.items() if k != link.defines}
            )
            reading = self._asking(bare).readings(Depth.WRITTEN)[0]
            question = reading.question
            step = replace(
                link.step(), claim=question.claim, functions=list(question.functions), verdict=DEFINITION, reason=reason
            )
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
        draft = self._claim(
            replace(seen, definitions={**seen.definitions, link.subject: others[-1].definition}), others[-1]
        )
        if others[-1] is not later[-1]:
            return replace(draft, doubt="the proof ends with the same expression")
        return draft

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
        doubt = self._doubt(asking, first, defined) or (
            self._doubt_on_restating(last, first) if last and is_restated else ""
        )
        step = replace(
            link.step(),
            claim=first.question.claim,
            given=list(first.question.given),
            functions=list(first.question.functions),
        )
        step.notes["ties"] = [tie.tex for tie in self._ties(first)]
        if last and is_restated:
            step.notes["left"] = last.link.text(last.side)
            step.notes["is_theorem"] = bool(against)
        questions = (*consequences(first), *questions)
        if role in (Role.CLAIM, Role.EQUATION) and (premise := self._assumed(asking, first)):
            questions += (premise,)
        step.notes["chain"] = [link.text(part.sides[0]) for part in (link.statement, link.formula.statements[0])]
        if not questions:
            is_claim = role is Role.CLAIM or is_a_moment(link.subject) or is_restated and link.formula.place.unit
            reason = (
                f"nothing says what {min(first.unknown, default='it')} is"
                if is_claim
                else "it relates quantities that are not written out"
            )
            draft = Draft(replace(step, verdict="unknown" if is_claim else DEFINITION, reason=reason))
        else:
            loose = self._loose(first)
            draft = Draft(
                step,
                questions,
                role,
                doubt,
                loose,
                strangers=self._strangers(first, loose),
                earlier=self._earlier(asking, last, is_restated),
                bridge=self._bridge(asking, role),
                kernel=self._kernel(),
                rounded=self._rounded(first, vocabulary),
                is_universal=asking.is_universal(first.symbols[0] | first.symbols[1]),
                needs_company=role is Role.CLAIM and self._may_be_an_equation(first),
            )
        return self._derived(vocabulary, draft) if link.follows else draft

    def _bridge(self, asking: Asking, role: Role) -> Question | None:
        """That the chain holds without this right side, or at its end without this left side."""
        link, signs = self.link, self.link.statement.signs
        start = link.index if link.index + 1 < len(signs) else link.index - 1
        if role is not Role.CLAIM or start < 0 or signs[start : start + 2] != ["==", "=="]:
            return None
        with suppress(*FAILURES):
            later, left = self.context.links[link.number + start - link.index + 1], link.statement.sides[start].read()
            found = replace(asking, link=later, left=left).readings(Depth.DEFINED)[0]
            is_trivial = found.sides[0] is found.sides[1] or self.context.links[later.number - 1].defines
            return None if found.is_hopeless or is_trivial else found.question
        return None

    def _assumed(self, asking: Asking, reading: Reading) -> Question | None:
        """With the last equation among its symbols that the prose assumes, such as w_1 + w_2 = 1."""
        link = self.link
        for tie in reversed(self._ties(reading)):
            there = tie.formula
            is_near = there.place.section == link.formula.place.section and link.formula.place.sees(there.place)
            is_other = there is not link.formula and {tie.left.node, tie.right.node} != {
                link.left.node,
                link.right.node,
            }
            if is_near and is_other and not there.passage.is_display and cues.ASSUMING(there.lead_in):
                with suppress(*FAILURES):
                    found = replace(asking, premise=tie).readings(Depth.DEFINED)[0]
                    return None if found.is_hopeless else found.question._replace(must_fail=False)
        return None

    def _questions(
        self, written: list[Reading], defined: list[Reading], special: list[Reading]
    ) -> tuple[Question, ...]:
        """As written, if that could hold; with the definitions, in every reading; and at any particular values."""
        first, found = defined[0], {}
        if (first.unknown or first.doubts) and self.link.sign == "==" and (terms := termwise(first)):
            found[terms[:2]] = terms
        for reading in written[:1]:
            if not reading.is_hopeless and (
                reading.symbols[0] == reading.symbols[1] or reading.unknown != first.unknown
            ):
                found[reading.question[:2]] = reading.question._replace(must_fail=False)
        found |= {reading.question[:2]: reading.question for reading in defined if not reading.is_hopeless}
        for reading in (reading for reading in special[:1] if not reading.is_hopeless):
            is_general = first.symbols[0] == first.symbols[1] and not self._is_evaluated()
            found.setdefault(reading.question[:2], reading.question._replace(can_prove=not is_general))
        return tuple(found.values())

    def _role(self, reading: Reading, is_restated: bool) -> Role:
        link = self.link
        is_inner = link.index > 0 and link.statement.sides[link.index - 1].node.kind != "number"
        is_zero = "number" in (link.left.node.kind, link.right.node.kind) and bool(
            reading.symbols[0] | reading.symbols[1]
        )
        is_asked = cues.TO_BE_SOLVED(link.formula.lead_in + " $") or link.is_supposed or link.sign in (":=", "=:", "≡")
        if link.sign == "!=" or link.statement.title is not NOTHING or link.is_supposed and not is_inner:
            return Role.CONDITION
        if is_restated and not is_inner:
            return Role.RESTATEMENT
        if link.sign in ORDERS:
            is_bound = not is_inner and (is_asked or not link.formula.stands_alone) or is_zero
            is_bound = is_bound and not cues.UNIVERSAL(self.link.words)
            return Role.CONDITION if is_bound else Role.CLAIM
        if is_zero and (is_asked or link.left.node.kind == "number" or link.right.node.text == "0"):
            return (
                Role.CONDITION
                if link.left.node.kind == "number"
                or not link.index
                or is_asked
                or link.index == len(link.statement.relations) - 1
                else Role.CLAIM
            )
        if is_inner and name_of(link.left.node) and link.sign in EQUALITIES:
            return Role.EQUATION
        if is_inner or link.sign in ("~", "∝") or not reading.symbols[0] | reading.symbols[1]:
            return Role.CLAIM
        is_worked_out = is_an_operation(link.left.node) and not is_an_operation(link.right.node)
        has_meaning = (
            bool(link.subject)
            and not name_of(link.left.node)
            and not is_an_operation(link.left.node)
            or reading.sides[0].op == "statistic"
        )
        inner = bracket(link.left.node.items[-1]) if len(link.left.node.items) == 2 else None
        has_meaning |= inner is not None and not names_in(inner) and bool(reading.substituted) and not is_zero
        is_worked_out = is_worked_out and (reading.sides[0].op != "Derivative" or bool(reading.substituted))
        if has_meaning and not reading.unknown or is_worked_out and not is_asked and not is_zero:
            return Role.CLAIM if not is_asked or link.formula.place.unit else Role.EQUATION
        return Role.CONDITION if is_asked and not cues.REWRITING(link.formula.lead_in) else Role.EQUATION

    def _earlier(self, asking: Asking, last: Meaning | None, is_restated: bool) -> Question | None:
        if not last or is_restated or self.link.index or last.definition.through:
            return None
        with suppress(*FAILURES):
            return (
                replace(asking, left=last.definition.body)
                .readings(Depth.DEFINED)[0]
                .question._replace(remark=last.link.text(last.side))
            )
        return None
