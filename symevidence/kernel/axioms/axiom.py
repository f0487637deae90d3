"""The form of an axiom."""

from collections.abc import Sequence
from typing import NamedTuple


class Axiom(NamedTuple):
    """Statements in the claim syntax."""

    then: str
    given: Sequence[str] = ()
