"""The one way to `proved`, to a formula and to a family: what is displayed, read afresh, must be what was proved."""

from collections.abc import Iterator, Mapping

from ..errors import InputError
from ..kernel import theorem as kernel
from ..kernel.theorem import Theorem
from ..syntax.ambiguity import refuse_look_alikes
from ..syntax.events import EventSpace
from ..syntax.notation import Notation
from ..syntax.parser import Signature
from ..syntax.substitution import canonical
from ..syntax.terms import BINDERS, Term, conjuncts, variable
from ..verdict import Verdict
from .report import Report, Written


class Gate:
    """It knows only what the report displays: the events, functions, definitions and hypotheses."""

    def __init__(self, report: Report) -> None:
        self.report, self.notation = report, Notation(events=EventSpace(report.events))
        self.notation.functions = {head.name: Signature(len(head.args)) for head in report.functions}
        for definition in report.definitions:
            self.notation.adopt(definition.head, definition.shown)
        self.given = [*self.notation.events.axioms, *(self.notation.expand(h.shown) for h in report.given)]

    def written(self, shown: Term) -> Written:
        return Written(shown, self.notation.written_out(shown))

    def establishes(self, theorem: Theorem, shown: Term) -> bool:
        return kernel.establishes(theorem, self.notation.expand(shown), self.given)

    def admit(self, theorem: Theorem, shown: Term, value: Term | None) -> None:
        """Call the result proved. The caller has the theorem that its hypotheses can hold."""
        report = self.report
        if not self.establishes(theorem, shown):
            raise InputError(
                "The returned step is not what was proved. If it holds only inside its block, return the block; "
                "and define each name before its first use."
            )
        self._refuse_shared_symbols([self.written(shown), *report.given])
        report.verdict, report.cited = Verdict.PROVED, sorted({*report.cited, *theorem.cited})
        if value is not None and _is_closed(full := self.notation.expand(value)):
            guards = conditions_for(full, self.notation.expand(shown))
            report.closed_form, report.guards = None if guards is None else self.written(value), guards or []

    def admit_family(self, theorem: Theorem, shown: Term, family: str, parameters: Mapping[str, Term]) -> None:
        if self.establishes(theorem, shown):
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
