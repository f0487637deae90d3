"""The ways in which a kernel rule declines."""

from ..syntax.terms import Term


class Rejected(Exception):
    """The rule does not apply, or could not establish what it needs."""


class Undecided(Rejected):
    """The rule could go on if it knew whether this statement holds."""

    def __init__(self, statement: Term) -> None:
        super().__init__(statement)
        self.statement = statement

    def __str__(self) -> str:
        return f"it depends on whether {self.statement!r}"
