"""The one way to a result's verdict, formula and family: what is displayed, read afresh, must be what was proved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..kernel import theorem as kernel, witnesses
from ..kernel.theorem import Theorem
from ..kernel.witnesses import Witness
from ..syntax.ambiguity import refuse_look_alikes
from ..syntax.chance import named
from ..syntax.events import EventSpace
from ..syntax.members import strictly_between
from ..syntax.notation import Notation
from ..syntax.parser import Signature
from ..syntax.substitution import canonical, replace
from ..syntax.terms import BINDERS, FALSE, Term, conjuncts, make, subterms, variable
from ..verdict import Verdict
from .families import Membership
from .joint_tables import with_sources
from .report import Block, Report, Written, quantified


class Submission(NamedTuple):
    """What is put before the gate, by a derivation or from a record. The gate looks for each theorem that it needs."""

    statement: Term
    theorems: Sequence[Theorem] = ()
    value: Term | None = None  # proposed as the formula
    example: Witness | None = None  # at which the hypotheses hold
    witness: Witness | None = None  # at which they hold and the statement fails
    family: Membership | None = None  # of the statement's left side


class Gate:
    """It knows only what the report displays: the events, functions, definitions and hypotheses."""

    def __init__(self, report: Report) -> None:
        self.report, self.notation = report, Notation(events=EventSpace(report.events))
        self.notation.functions = {head.name: Signature(len(head.args)) for head in report.functions}
        for definition in report.definitions:
            self.notation.adopt(definition.head, definition.shown)
        self.notation.declare_random(h.shown for h in report.given)
        self.given = [*self.notation.events.axioms, *(self.notation.supposed(h.shown) for h in report.given)]
        self._parts = [part for hypothesis in self.given for part in conjuncts(hypothesis)]

    def written(self, shown: Term) -> Written:
        if named(full := self.notation.written_out(shown)) is not full:
            raise InputError(f"{shown!r} speaks of a random variable with a law that is not declared here.")
        return Written(shown, full)

    def admit(self, submission: Submission) -> None:
        """Give the report the verdict that the theorems establish, if they establish one."""
        report, theorems = self.report, submission.theorems
        report.statement, claim = self.written(submission.statement), self.notation.expand(submission.statement)
        if (witness := submission.witness) is not None:
            verdicts = (_failure(theorems, *case, witness) for case in witnesses.cases_of(self._parts, claim, witness))
            if (verdict := next((found for found in verdicts if found is not None), None)) is not None:
                report.verdict, report.witness = verdict, with_sources(witness, claim, *self.given)
        elif self._can_hold(theorems, submission.example) and _shown(theorems, claim, self.given):
            self._refuse_shared_symbols([report.statement, *report.given])
            report.verdict = Verdict.PROVED
            if submission.value is not None:
                self._admit_formula(submission.value, claim)
            if submission.family is not None and submission.statement.op == "==":
                self._admit_family(theorems, submission.statement.args[0], submission.family)
        elif _shown(theorems, FALSE, self.given):
            report.verdict = Verdict.VACUOUS
        report.cited = sorted(set(report.cited).union(*(theorem.cited for theorem in theorems)))

    def step(
        self, theorem: Theorem, shown: Term, blocks: Sequence[Block], earlier: Sequence[Term] = ()
    ) -> Written | None:
        """A step as it is displayed inside its blocks, if the theorem establishes it there from earlier steps."""
        given, full = list(self.given), self.written(shown).full
        for block in blocks:
            if any(name in hypothesis.free for name in block.names for hypothesis in given):
                return None
            given += map(self.notation.expand, block.conditions)
        for block in reversed(blocks):
            full = quantified(full, block.names, (self.written(condition).full for condition in block.conditions))
        return (
            Written(shown, full)
            if kernel.establishes(theorem, self.notation.expand(shown), [*given, *earlier])
            else None
        )

    def _can_hold(self, theorems: Sequence[Theorem], example: Witness | None) -> bool:
        return _shown(theorems, witnesses.can_hold(self.given, example))

    def _admit_formula(self, value: Term, claim: Term) -> None:
        if _is_closed(full := self.notation.expand(value)) and (guards := conditions_for(full, claim)) is not None:
            self.report.closed_form, self.report.guards = self.written(value), guards

    def _admit_family(self, theorems: Sequence[Theorem], density: Term, membership: Membership) -> None:
        (family, parameters), x, lower, upper = membership
        expand = self.notation.expand
        # The variable must range over the whole support, and nothing else may move with it.
        support = conjuncts(expand(strictly_between(lower, x, upper)))
        is_free = expand(x).op == "variable" and all(h in support for h in self._parts if expand(x).name in h.free)
        is_fixed = all(expand(x).free.isdisjoint(expand(term).free) for term in (lower, upper, *parameters.values()))
        if is_free and is_fixed and _shown(theorems, expand(membership.statement(density)), self.given):
            values = " and ".join(f"{keyword} `{value!r}`" for keyword, value in parameters.items())
            self.report.family = family, dict(parameters)
            self.report.remark = f"This is the {family} distribution with {values}."

    def _refuse_shared_symbols(self, statements: list[Written]) -> None:
        names = sorted(set().union(*(term.free for statement in statements for term in statement)))
        shown = [statement.shown for statement in statements]
        refuse_look_alikes({*names, *["pi"] * any("pi" in term.ops for term in shown)} - self.report.symbols.keys())
        seen: dict[str, str] = {}
        for name in (name for name in names if name not in self.notation.definitions):
            if (other := seen.setdefault(symbol := self.report.symbols.get(name, name), name)) != name:
                raise InputError(f"The variables {other} and {name} would both be typeset as {symbol}.")


def _shown(theorems: Sequence[Theorem], claim: Term, given: Sequence[Term] = ()) -> bool:
    return any(kernel.establishes(theorem, claim, given) for theorem in theorems)


def _failure(theorems: Sequence[Theorem], given: list[Term], claim: Term, witness: Witness) -> Verdict | None:
    if not all(_shown(theorems, need) for need in (witnesses.meets(given, witness), *witnesses.has_values(witness))):
        return None
    instance = witnesses.at(claim, witness)
    if _shown(theorems, make("not", instance)):
        return Verdict.REFUTED
    if not _shown(theorems, witnesses.has_no_truth(instance)):
        return None
    for equation in (t.conclusion for t in theorems if t.conclusion.op == "==" and not t.hypotheses):
        instance = replace(instance, *equation.args)
    needed = (part for part in subterms(instance) if part.op in ("Integral", "Sum", "Limit", "Expectation"))
    is_missing = any(_shown(theorems, witnesses.has_no_truth(part)) for part in needed)
    return Verdict.REFUTED if is_missing else Verdict.UNDEFINED


def _is_closed(value: Term) -> bool:
    return value.ops.isdisjoint({*BINDERS, "call", "oo"}) and not any("(" in name for name in value.free)


def conditions_for(value: Term, statement: Term) -> list[Term] | None:
    """Those under which the statement gives this as a value, a solution or an optimum. None if it does not."""
    return next((guards for found, guards in _values(statement, []) if canonical(found) is canonical(value)), None)


def _values(statement: Term, guards: list[Term]) -> Iterator[tuple[Term, list[Term]]]:
    for part in conjuncts(statement):
        if part.op == "==":
            yield from ((side, guards) for side in part.args)
        elif part.op == "when":
            yield from _values(part.args[1], [*guards, part.args[0]])
        elif part.op == "forall":
            yield from ((value, guards) for value in _singled_out(variable(part.name), part.args[0]))
            yield from _values(part.args[0], guards)


def _singled_out(x: Term, body: Term) -> Iterator[Term]:
    """The v in `iff(..., x == v)`, or in `x != v` as the condition of a strict inequality."""
    conditions, claim = (conjuncts(body.args[0]), body.args[1]) if body.op == "when" else ([], body)
    marks = claim.args[1:] if claim.op == "iff" else conditions[-1:] if claim.op in ("<", ">") else ()
    return (mark.args[1] for mark in marks if mark.op == ("==" if claim.op == "iff" else "!=") and mark.args[0] is x)
