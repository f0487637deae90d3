"""The places at which a formula can be read in more than one way, and all the readings that they give."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import TypeVar

from ..syntax.ambiguity import AT_AN_END

Reading = TypeVar("Reading")


class Rereading(Enum):
    """What an author may have meant instead. It proves nothing, but a claim that holds so is not refuted."""

    THOUSANDS = "A point before three digits may mark thousands. Leave it out, or write a fraction."
    COMMON_LOG = "\\log may be natural or to base 10. Write \\ln or \\log_{10}."
    BINARY_LOG = "\\log may be natural or to base 2. Write \\ln or \\log_2."
    LOGISTIC = "\\sigma before a bracket may be the logistic function. Write \\cdot, or \\operatorname{expit}."
    CLOSED_SUPPORT = AT_AN_END


@dataclass
class Choices:
    fixed: dict[Hashable, str] = field(default_factory=dict)
    met: dict[Hashable, tuple[str, ...]] = field(default_factory=dict)
    is_far_fetched: bool = False
    only_likely: bool = False
    conventions: dict[str, str] = field(default_factory=dict)

    def pick(self, place: Hashable, *options: str, unlikely: tuple[str, ...] = ()) -> str:
        """The likeliest option comes first. One place gets one answer."""
        self.met.setdefault(place, options if self.only_likely else (*options, *unlikely))
        picked = self.fixed.get(place, options[0])
        self.is_far_fetched |= picked in unlikely
        return picked

    def takes(self, rereading: Rereading) -> bool:
        return self.pick(rereading, "no", unlikely=("yes",)) == "yes"

    @classmethod
    def taking(cls, rereading: Rereading) -> "Choices":
        return cls({rereading: "yes"})

    def convention(self, subject: str, *options: str, stated: str = "") -> str:
        """A choice that an author makes once for a whole document. If the text has stated it, no other proves."""
        others = tuple(option for option in options if option != stated)
        picked = self.pick(subject, stated, unlikely=others) if stated in options else self.pick(subject, *options)
        self.conventions[subject] = picked
        return picked


def every_reading(read: Callable[[Choices], Reading], only_likely: bool = False) -> Iterator[tuple[Reading, Choices]]:
    """Those that depart least from the likeliest come first."""
    waiting: list[dict[Hashable, str]] = [{}]
    for fixed in waiting:
        choices = Choices(fixed, only_likely=only_likely)
        yield read(choices), choices
        settled = dict(fixed)
        for place, options in choices.met.items():
            if place not in fixed:
                waiting += [settled | {place: option} for option in options[1:]]
                settled[place] = options[0]
