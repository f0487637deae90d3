"""What it takes for a density to be one of the named distributions."""

from typing import NamedTuple

from ..syntax.members import Member
from ..syntax.terms import Term, all_of, make


class Membership(NamedTuple):
    """That a density in `x`, which lives between two ends, is that of a member of a family."""

    member: Member
    x: Term
    lower: Term
    upper: Term

    def statement(self, density: Term) -> Term:
        """Both have mass 1, so a density that is the member's all over the member's support is the member's."""
        member = self.member
        return all_of(
            member.part("conditions"),
            make("<=", self.lower, member.part("lower")),
            make("<=", member.part("upper"), self.upper),
            make("when", member.inside(self.x), make("==", density, member.part("density", self.x))),
        )
