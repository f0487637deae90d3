"""Equations that are being solved, in which no row is an identity."""

from dataclasses import replace

from ..mathtex.arithmetic import Depth
from ..mathtex.vocabulary import POSITIVE, Vocabulary
from . import cues
from .context import Meaning
from .doubts import Doubts
from .learning import FAILURES
from .records import Draft, Role


class Stages(Doubts):
    def _derived(self, vocabulary: Vocabulary, otherwise: Draft) -> Draft:
        """A stage in solving an equation follows from the one before it, and both hold at the solution."""
        link, premise = self.link, self.link.follows
        assert premise
        if {premise.left.node, premise.right.node} == {link.left.node, link.right.node}:
            return otherwise
        solution = self.context.solution_in(link)
        kept = {
            k: d for k, d in vocabulary.definitions.items() if not d.is_special and not (solution and k == solution.key)
        }
        try:
            inferred = replace(self._asking(replace(vocabulary, definitions=kept)), premise=premise).readings(
                Depth.DEFINED
            )[0]
            question = inferred.question._replace(remark="from the equation before it", must_fail=False)
            step = link.step()
            step.notes["is_derived"] = True
            draft = Draft(step, (question,) * (not inferred.is_hopeless), Role.CONDITION)
            if solution and all(
                {solution.key, solution.key.removesuffix("_hat")} & one.names | {solution.key} & {one.subject}
                for one in (link, premise)
            ):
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
            before = replace(
                before, vocabulary=replace(solved, definitions={**solved.definitions, **dict.fromkeys(names, own)})
            )
        asking = before if is_solution else self._asking(solved)
        readings = asking.readings(Depth.DEFINED)
        first = readings[0]
        if first.is_hopeless or is_solution and premise.subject == link.subject:
            return draft
        doubt = self._doubt(asking, first, readings)
        if is_solution:
            written = replace(self._asking(vocabulary), left=link.right.node).readings(Depth.DEFINED)[0].symbols[0]
            others = {
                n
                for n in (first.symbols[0] | first.symbols[1]) ^ written
                if n.split("_")[0] not in POSITIVE or "_hat" in n
            }
            is_solved = cues.SOLVING(f"{premise.formula.before} {link.formula.before}") or link.statement.lead in (
                "implies",
                "iff",
            )
            is_alone = sum(tie.formula is premise.formula and not tie.follows for tie in self.context.ties) == 1
            doubt = doubt or (
                ""
                if is_solved and is_alone and not others and not first.decimals
                else "it may rest on more than that equation"
            )
        remark = (
            f"the equation before it, at this {solution.key}" if is_solution else f"at the solution for {solution.key}"
        )
        questions = (*draft.questions, *(r.question._replace(remark=remark) for r in readings))
        needed = None if is_solution else before.readings(Depth.DEFINED)[0].question
        return Draft(
            draft.step, questions, Role.STAGE, doubt, required=needed, rounded=self._rounded(first, vocabulary)
        )
