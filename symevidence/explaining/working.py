"""A report whose steps show their working, and the same for a single claim."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .. import workers
from ..derivation.claims import CLAIM_SECONDS, prove
from ..derivation.gate import Gate
from ..derivation.report import Line, Report, ReportList, Written, quantified
from ..errors import InputError
from ..kernel.errors import Rejected
from ..syntax.chance import is_about_chance
from ..syntax.events import events_in
from ..syntax.notation import Notation
from ..syntax.substitution import canonical
from ..syntax.terms import BINDERS, RELATIONS, Term, conjuncts, subterms
from ..syntax.walk import unquantified
from ..tactics.algebra.inequalities import ORDERINGS
from ..tactics.search import OutOfTime
from . import inequalities, totals
from .desk import Desk, NoWorking
from .traces import moves_in

_SECONDS = 60.0
_METHODS = {
    "induction": "by induction",
    "by_transform": "by the moment generating function",
    "by_density": "by a change of variables",
    "by_monotone_map": "by a change of variables",
    "by_masses": "compare the probabilities",
    "by_distribution_function": "compare the distribution functions",
    "sum-swap": "exchange the order of summation",
    "sum-add": "expand, and sum term by term",
    "expectation-add": "by linearity",
}
_UNTOLD = ("", "from the steps above")


def _tells_more(step: Line) -> bool:
    """Than that it is an integral to be worked out."""
    return not re.search("kernel|^integrate", step.reason) and step.reason not in _UNTOLD


def _calculation(desk: Desk, step: Line) -> list[Line]:
    """In place of a step that gives the value of one total."""
    (left, right), full = step.statement.shown.args, desk.full(step.statement.shown.args[0])
    *links, (_, reason) = totals.Calculation(desk, full).links()
    inner = [] if step.continues else totals.inner_working(desk, totals.outermost(full)[0])
    lines = desk.chain(left, [*links, (right, reason)]) if links else [replace(step, reason=reason)]
    lines[0].reason = step.reason if _tells_more(step) else lines[0].reason
    lines[0].continues, lines[0].rests_on = step.continues, step.rests_on
    lines[-1].number, lines[-1].reason = step.number, lines[-1].reason or step.reason
    return inner + lines


def _by_totals(desk: Desk, sides: list[Term]) -> list[Line]:
    """A total that is still there on the other side was only opened."""
    found = [totals.outermost(side) for side in sides]
    if all(found) and found[1:]:
        return [line for total in found[0] if not _is_known(desk, total) for line in totals.inner_working(desk, total)]
    fresh = (t for t in dict.fromkeys(t for side in found for t in side) if not _is_known(desk, t))
    return [line for total in fresh for line in totals.working_for(desk, total)]


def _is_known(desk: Desk, total: Term) -> bool:
    earlier = {canonical(part) for statement in (*desk.known, *desk.hypotheses) for part in subterms(statement)}
    return canonical(total) in earlier or canonical(total) in desk.explained


def _by_common_value(desk: Desk, shown: Term) -> list[Line]:
    """An identity between two formulas, each of which comes to the same plainer one."""
    if not desk.full(shown).ops.isdisjoint(BINDERS):
        return []
    value = desk.folded(desk.spelt(desk.full(shown.args[0])))
    if value.size + 3 > min(desk.full(side).size for side in shown.args):
        return []
    return [desk.line(shown.with_args((side, value))) for side in shown.args]


def _before(desk: Desk, shown: Term, is_untold: bool) -> list[Line]:
    """The lines that lead up to a statement. An author's reason is enough for an inequality or an identity."""
    with suppress(NoWorking, Rejected, OutOfTime, InputError):
        if shown.op == "and":
            return [line for part in conjuncts(shown) if part.size > 6 for line in _before(desk, part, is_untold)]
        if shown.op in ("forall", "when", "implies"):
            names, body = unquantified(shown)
            conditions, body = (conjuncts(body.args[0]), body.args[1]) if body.op in ("when", "implies") else ([], body)
            kept = [c for c in conditions if c.op != "!=" or not names]  # an optimum's working holds at it too
            if desk.scope.names.isdisjoint(names):
                inner = desk.inside(names, kept)
                return _before(inner, body, is_untold) if kept == conditions else _before(inner, _weakened(body), True)
        if shown.op in RELATIONS:
            if lines := _by_totals(desk, [desk.full(side) for side in shown.args]):
                return lines
            if shown.op in ORDERINGS:
                return inequalities.working_for(desk, shown) if is_untold else []
            return _by_common_value(desk, shown) if is_untold and shown.op == "==" else []
    return []


def _weakened(inequality: Term) -> Term:
    return Term(f"{inequality.op}=", inequality.args) if inequality.op in ("<", ">") else inequality


def _expanded(desk: Desk, step: Line, is_alone: bool) -> list[Line]:
    shown = step.statement.shown
    if _tells_more(step) and is_about_chance(shown) and not is_alone:
        return [step]
    with suppress(NoWorking, Rejected, OutOfTime, InputError):
        if shown.op == "==" and totals.is_multiple_of_one_total(left := desk.full(shown.args[0])):
            is_solved = not totals.outermost(desk.full(shown.args[1]))
            if is_solved and (step.continues or not _is_known(desk, totals.outermost(left)[0])):
                return _calculation(desk, step)
    lines = [] if step.continues else _before(desk, shown, step.reason in _UNTOLD or is_alone)
    if lines and (lines[-1].statement.shown, lines[-1].blocks, lines[-1].continues) == (shown, step.blocks, False):
        return [*lines[:-1], replace(step, rests_on=(*step.rests_on, *lines[-1].rests_on), reason=lines[-1].reason)]
    values = [line.number for line in lines if line.number in desk.explained.values() and line.blocks == step.blocks]
    reason = (
        "substitute" if values and not _tells_more(step) else step.reason or ("" if lines else _method(desk, shown))
    )
    return [*lines, replace(step, rests_on=(*step.rests_on, *values), reason=reason)]


def _method(desk: Desk, shown: Term) -> str:
    with suppress(NoWorking, InputError):
        used = {move.name for move in moves_in(desk.proof(desk.full(shown)))}
        return next(
            (words for name, words in _METHODS.items() if name in used and ("Sum" in shown.ops or "sum" not in name)),
            "",
        )
    return ""


def _with_working(report: Report) -> list[Line]:
    gate, explained, lines = Gate(report), dict[Term, int](), list[Line]()
    for place, step in enumerate(report.steps):
        known = []
        for earlier in report.steps[: place - step.continues]:
            shared = sum(a == b for a, b in zip(earlier.blocks, step.blocks, strict=False))
            statement = earlier.statement.shown
            for block in reversed(earlier.blocks[shared:]):
                statement = quantified(statement, block.names, block.conditions)
            known.append(gate.notation.expand(statement))
        lines += (
            [step]
            if step.uses
            else _expanded(Desk(gate, step.blocks, tuple(known), explained), step, not report.steps[1:])
        )
    return lines


def with_working(reports: Iterable[Report]) -> ReportList:
    """A result that is not proved, or whose working takes too long, keeps its author's steps."""

    def one(report: Report) -> Report:
        with suppress(workers.Died):
            if report.verdict == "proved" and not report.has_working:
                steps = workers.shared.call(_SECONDS, _with_working, replace(report, record=None))
                return replace(report, steps=steps, has_working=True)
        return report

    return ReportList(workers.shared.map(one, reports))


def explain(claim: Any, given: Any = (), *, functions: Iterable[str] = (), timeout: float = CLAIM_SECONDS) -> Report:
    """The verdict of `prove`, as a result whose proof shows its working."""
    heads = [functions] if isinstance(functions, str) else list(functions)
    outcome, notation = prove(claim, given, functions=heads, timeout=timeout), Notation()
    report = Report("claim", "", verdict=outcome.verdict, functions=list(map(notation.declare, heads)))
    notation.declare_random(outcome.stated[1:])
    report.events = [name for name in events_in(outcome.stated) if name not in notation.randoms]
    report.statement, *report.given = (Written(shown, shown) for shown in outcome.stated)
    report.answer = outcome.to_json()
    if outcome.verdict == "proved":
        report.steps = [Line(report.statement, "", outcome.verdict, "")]
    else:
        where = ", ".join(f"{name} = {value}" for name, value in (outcome.witness or {}).items())
        report.problem = f"at {where}: {outcome.reason}" if where else outcome.reason
    return with_working([report])[0]
