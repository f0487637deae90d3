"""The six verdicts."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NoReturn


class Verdict(StrEnum):
    """Compare it with a word or a member. It refuses to be a bool, since `unknown` is neither true nor false."""

    PROVED = "proved"
    SUPPORTED = "supported"
    UNKNOWN = "unknown"
    VACUOUS = "vacuous"
    UNDEFINED = "undefined"
    REFUTED = "refuted"

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a verdict is not a bool; compare it, as in verdict == 'proved' (this one is '{self}')")

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def exit_status(self) -> int:
        return {"proved": 0, "supported": 3, "unknown": 3}.get(self, 1)


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.PROVED)
