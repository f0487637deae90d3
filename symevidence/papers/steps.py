"""The three stages of an audit: `read` a document, have each draft `judged`, and have the steps `reconciled`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..documents.passages import Document
from ..errors import InputError
from ..mathtex.symbols import name_of
from ..syntax.terms import Term
from .context import Context, Link
from .directives import hypothesis, steering
from .drafting import Drafter, settled
from .judging import judged
from .learning import learned
from .reconciling import reconciled
from .records import DEFINITION, UNREAD, Draft, Step
from .survey import Formula, surveyed

__all__ = ["DEFINITION", "UNREAD", "Draft", "Step", "judged", "read", "reconciled"]


def read(document: Document, given: Sequence[str] = ()) -> list[Draft]:
    """A draft for each relation in displayed mathematics, and for each inline one that is a claim."""
    told = list(map(hypothesis, given))
    formulas, context = surveyed(document), Context()
    links = {key: list(group) for key, group in groupby(learned(formulas, context), lambda link: id(link.formula))}
    drafts: list[Draft] = []
    steered: list[tuple[Term, Formula]] = []
    for formula in formulas:
        is_skipped, passage = False, formula.passage
        for directive in formula.directives:
            try:
                found = steering(directive.text)
            except InputError as error:
                step = Step(directive.file, directive.line, None, directive.text, "", verdict=UNREAD, reason=str(error))
                drafts.append(Draft(step))
                continue
            steered += [(found.given, formula)] if found.given else []
            context.told |= {found.name: found.definition} if found.definition else {}
            is_skipped |= found.skips
        if formula.problem and formula.stands_alone and not is_skipped or passage.problem:
            step = Step(
                passage.file,
                passage.line,
                passage.label,
                passage.source,
                passage.tex,
                verdict=UNREAD,
                reason=formula.problem,
            )
            drafts.append(Draft(step))
        near = [
            c for c, at in steered if formula.place.sees(at.place) and at.place.section in (0, formula.place.section)
        ]
        drafts += _drafts(links.get(id(formula), []), context, [*told, *near], is_skipped)
    return drafts


def _drafts(links: list[Link], context: Context, told: list[Term], is_skipped: bool) -> Iterator[Draft]:
    for link in links:
        is_shown = link.formula.passage.is_display
        if is_skipped:
            yield from [settled(link, UNREAD, "the author asks to skip it")] * is_shown
        elif link.left.tokens or is_shown:
            draft = Drafter(link, context, told).draft()
            is_a_value = name_of(link.left.node.scripts[0]) and not link.index and not link.follows and link.sign != "~"
            is_a_claim = draft.questions and not is_a_value and not (link.is_supposed and link.subject)
            if is_shown or is_a_claim or link.formula.stands_alone and not link.is_condition:
                yield draft
