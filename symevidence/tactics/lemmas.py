"""Lemmas as data: a statement for the search to recognise, and a way to get its theorem when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from .. import library
from ..kernel import axioms, theorem as kernel
from ..kernel.theorem import Theorem
from ..syntax.binders import RANGED
from ..syntax.substitution import substitute
from ..syntax.terms import Term, all_of, variable

_DEFINING = re.compile(r"(Integral|Sum)\(|Product\(.*oo\)\) ==")


@dataclass(frozen=True, eq=False)
class Lemma:
    statement: Term
    given: tuple[Term, ...]
    instance: Callable[[Mapping[str, Term]], Theorem]  # raises Rejected if the lemma is not proved

    @cached_property
    def holes(self) -> dict[str, Term]:
        """Its variables, under names that no goal has."""
        return {name: variable(f"?{name}") for name in sorted(all_of(self.statement, *self.given).free)}

    @cached_property
    def pattern(self) -> Term:
        return substitute(self.statement, self.holes)

    @cached_property
    def conditions(self) -> Term:
        return substitute(all_of(*self.given), self.holes)

    @property
    def total(self) -> Term | None:
        """The integral, the sum or the product whose value it gives, if it is of that kind."""
        left = self.pattern.args[0] if self.pattern.op == "==" else self.pattern
        return left if left.op in RANGED else None

    def at(self, values: Mapping[str, Term]) -> Theorem:
        return self.instance({name: values[hole.name] for name, hole in self.holes.items()})


@cache
def defining() -> list[Lemma]:
    """The axioms that define a function by an integral, a series or a product."""
    texts = {name: axiom.then for name, axiom in axioms.RULES.items() if _DEFINING.match(axiom.then)}
    schemas = {name: axioms.schema(name) for name, text in texts.items() if "(x)" not in text}
    return [
        Lemma(schema[-1], schema[:-1], partial(kernel.axiom, name))
        for name, schema in schemas.items()
        if "call" not in all_of(*schema).ops
    ]


@cache
def built_in() -> Sequence[Lemma]:
    return [*(lemma for shelf in library.shelves for lemma in shelf()), *defining()]
