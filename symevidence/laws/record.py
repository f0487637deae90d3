"""The form of a law's record. Formulas are text in the claim syntax, in the names of the law's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Law:
    head: str  # such as "Beta(a, b)"
    density: str  # in x; for a discrete law, the probability of x
    lower: str
    upper: str
    conditions: str  # under which the density has a value all over the support, is never negative, and has mass 1
    is_discrete: bool = (
        False  # then its support is the integers from `lower` to `upper`, and otherwise an open interval
    )
    in_place_of: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a positive keyword, for a parameter
    defaults: Mapping[str, str] = field(default_factory=dict)
    usually: str = ""  # what a declaration with fixed parameters implies beyond the conditions
    has_all_moments: bool = False
    vanishes_at_ends: bool = False  # `pdf` is 0 there, although the formula has no value
    summed: str = ""  # for the search: a member that it is, whose family is closed under sums
    additive: Sequence[str] = ()  # in such a family, the parameters that add up
    latex: str = ""  # its name, if that differs

    @cached_property
    def name(self) -> str:
        return self.head.partition("(")[0]

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        return tuple(self.head[len(self.name) + 1 : -1].split(", "))

    @cached_property
    def spellings(self) -> list[str]:
        """Each way to write it."""
        others = ({replaced: keyword} for keyword, (replaced, _) in self.in_place_of.items())
        return [f"{self.name}({', '.join(f'{o.get(k, k)}=...' for k in self.keywords)})" for o in ({}, *others)]
