"""Where lines of working are spelt, proved and put before the gate."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from ..derivation.gate import Gate
from ..derivation.report import Block, Line
from ..errors import InputError
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.chance import is_about_chance
from ..syntax.substitution import body_at, replace as replace_part, substitute
from ..syntax.terms import Term, make, subterms, variable
from ..tactics.algebra.simplest import simplest
from ..tactics.logic import with_signs_of_sums
from ..tactics.probability.goals import with_moments
from ..tactics.prover import open_scope
from ..tactics.scope import Scope
from ..tactics.search import OutOfTime
from ..verdict import Verdict

_LINE_SECONDS = 3.0
_numbers = count(10**6)  # beyond those of an author's steps and blocks


class NoWorking(Exception):
    """The step is then shown as its author wrote it."""


def _products(scope: Scope, term: Term, like: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each sum of logarithms that came of a product of data, with that product."""
    if any("Product" in source.ops for source in like):
        for total in (t for t in subterms(term) if t.op == "Sum" and t.args[0].op == "log"):
            factor = body_at(total, index := scope.fresh("i", term)).args[0]
            factor = factor.args[0] if factor.op == "Abs" else factor
            if factor.op == "gamma" and any("factorial" in source.ops for source in like):
                factor = make("factorial", scope.normal(factor.args[0] - 1))
            yield total, make("Product", factor, *total.args[1:], name=index.name)


@dataclass(frozen=True)
class Desk:
    gate: Gate
    blocks: tuple[Block, ...] = ()
    known: tuple[Term, ...] = ()  # earlier steps, in the kernel's terms
    explained: dict[Term, int] = field(default_factory=dict)  # the line that gave each total its value

    @property
    def hypotheses(self) -> list[Term]:
        return [*self.gate.given, *(self.full(c) for block in self.blocks for c in block.conditions)]

    @cached_property
    def scope(self) -> Scope:
        return with_moments(open_scope([*self.hypotheses, *self.known], _LINE_SECONDS))

    def inside(self, names: Iterable[str], conditions: Iterable[Term]) -> Desk:
        return replace(self, blocks=(*self.blocks, Block(tuple(names), tuple(conditions), next(_numbers))))

    def full(self, shown: Term) -> Term:
        return self.gate.notation.expand(shown)

    def folded(self, term: Term) -> Term:
        return self.gate.notation.fold(term)

    def spelt(self, term: Term, like: Sequence[Term] = (), scope: Scope | None = None) -> Term:
        """In the kernel's terms still, but so that the author's names fit."""
        definitions = reversed(self.gate.notation.definitions.values())
        familiar = [d.body for d in definitions if not d.head.args and not is_about_chance(d.body)]
        self.restart_clock(scope)
        near = with_signs_of_sums(scope or self.scope, term)
        products = {
            f"#product{place}": pair for place, pair in enumerate(sorted(_products(near, term, like), key=repr))
        }
        for name, (logarithm, _) in products.items():
            term, near = (
                replace_part(term, logarithm, make("log", variable(name))),
                near.assuming(make(">", variable(name), 0)),
            )
        return substitute(
            simplest(near, term, familiar, [*like, *map(variable, products)]),
            {name: pair[1] for name, pair in products.items()},
        )

    def restart_clock(self, scope: Scope | None = None) -> None:
        (scope or self.scope).search.deadline = time.monotonic() + _LINE_SECONDS

    def proof(self, goal: Term, scope: Scope | None = None) -> Theorem:
        self.restart_clock(scope := scope or self.scope)
        with suppress(Rejected, OutOfTime):
            return scope.prove(goal)
        raise NoWorking

    def line(self, shown: Term, reason: str = "", *, continues: bool = False, scope: Scope | None = None) -> Line:
        """`scope` has fewer hypotheses, where the argument needs the line to hold more widely."""
        with suppress(InputError):
            if written := self.gate.step(self.proof(self.full(shown), scope), shown, self.blocks, self.known):
                return Line(written, reason, Verdict.PROVED, "", self.blocks, continues, number=next(_numbers))
        raise NoWorking

    def chain(self, start: Term, links: Iterable[tuple[Term, str]]) -> list[Line]:
        """A link that repeats the one before lends it its reason."""
        lines: list[Line] = []
        for right, reason in links:
            if right is not start:
                lines.append(self.line(make("==", start, right), reason, continues=bool(lines)))
            elif lines and not lines[-1].reason:
                lines[-1].reason = reason
            start = right
        return lines
