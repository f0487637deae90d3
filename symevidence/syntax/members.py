"""One distribution of a named law, with terms for its parameters."""

from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError
from ..laws import LAWS
from ..laws.record import Law
from .formulas import parsed
from .substitution import substitute
from .terms import ZERO, Term, all_of, conjuncts, infinite, make


def strictly_between(lower: Term, x: Term, upper: Term) -> Term:
    ends = [make("<", *pair) for pair in ((lower, x), (x, upper)) if not any(map(infinite, pair))]
    return make(">", x, lower) if len(ends) == 1 and infinite(upper) else all_of(*ends)


class Member(NamedTuple):
    family: str
    parameters: Mapping[str, Term]  # under the keywords of the law's head

    @property
    def law(self) -> Law:
        return LAWS[self.family]

    def part(self, field: str, x: Term = ZERO) -> Term:
        """A formula of the law's record."""
        return substitute(parsed(getattr(self.law, field) or "True"), {**self.parameters, "x": x})

    def between_ends(self, x: Term) -> Term:
        pairs = (self.part("lower"), x), (x, self.part("upper"))
        return all_of(*(make("<=", *pair) for pair in pairs if not any(map(infinite, pair))))

    def inside(self, x: Term) -> Term:
        """That x is in the support."""
        if self.law.is_discrete:
            return all_of(make("integer", x), self.between_ends(x))
        return strictly_between(self.part("lower"), x, self.part("upper"))

    def given(self, values: Mapping[str, Term]) -> "Member":
        return Member(self.family, {name: substitute(term, values) for name, term in self.parameters.items()})


def member_of(written: Term) -> tuple[Member, Term]:
    """What a law with its keywords stands for, and the conditions on them as they are written."""
    law = LAWS[written.name]
    usage = f"write {' or '.join(law.spellings)}."
    parameters: dict[str, Term] = {}
    conditions = conjuncts(parsed(law.conditions))
    positive = []
    for argument in written.args:
        if argument.op != "keyword":
            raise InputError(f"{law.name} takes keywords only, so that no two conventions are confused: {usage}")
        keyword, value = argument.name.lower(), argument.args[0]
        name, formula = law.in_place_of.get(keyword, (keyword, keyword))
        if name not in law.keywords or name in parameters:
            fault = "has two values for" if name in parameters else "has no keyword"
            raise InputError(f"{law.name} {fault} '{name}': {usage}")
        if value.is_statement or infinite(value):
            raise InputError(f"'{keyword}' must be a finite number; otherwise the law is improper.")
        parameters[name] = substitute(parsed(formula), {keyword: value})
        if name != keyword:
            conditions = [condition for condition in conditions if name not in condition.free]
            positive.append(make(">", value, 0))
    parameters = {name: parsed(value) for name, value in law.defaults.items()} | parameters
    if missing := [keyword for keyword in law.keywords if keyword not in parameters]:
        raise InputError(f"{law.name} is missing '{missing[0]}': {usage}")
    member = Member(law.name, {keyword: parameters[keyword] for keyword in law.keywords})
    return member, all_of(*(substitute(condition, parameters) for condition in conditions), *positive)
