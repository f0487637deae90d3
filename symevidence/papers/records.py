"""A step of a document, before and after it is judged."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from hashlib import sha256
from typing import Any, NamedTuple

DEFINITION, UNREAD = "definition", "unread"
BY_CASES = frozenset("Limit Limit+ Limit- Limit+- Piecewise Abs Max Min floor ceiling sign Indicator".split())
_JSON_KEYS = ("file", "line", "label", "source", "claim", "given", "functions", "verdict", "witness", "reason")


@dataclass(frozen=True)
class Step:
    file: str
    line: int
    label: str | None
    source: str
    tex: str  # this link alone, with the author's macros expanded
    claim: str | None = None
    given: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)  # the unknown ones, as `prove` takes them
    verdict: str = "unknown"  # one of the six, DEFINITION or UNREAD
    witness: dict[str, str] | None = None
    reason: str = ""
    timed_out: bool = False
    notes: dict[str, Any] = field(default_factory=dict)  # for `reconciled`; plain JSON, and no lines

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _JSON_KEYS}


class Role(Enum):
    """What a link is if it does not hold for all values."""

    CLAIM = auto()  # a slip
    RESTATEMENT = auto()  # a slip, or else the name has a new meaning
    EQUATION = auto()  # an equation to be solved or an assumption, unless one small change makes it an identity
    STAGE = auto()  # in solving an equation: a slip, if the stage before it holds at the solution
    CONDITION = auto()  # no claim at all


class Question(NamedTuple):
    """One reading of a link, in the claim syntax."""

    claim: str
    given: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    ordinary: tuple[str, ...] = ()  # further hypotheses, which keep a witness away from odd points
    conventions: tuple[tuple[str, str], ...] = ()
    can_prove: bool = True  # otherwise the reading is far-fetched, and can only prevent an alarm
    must_fail: bool = True  # for an alarm
    remark: str = ""
    is_consequence: bool = False  # it only follows from the step, so it is enough that it fails
    is_narrowed: bool = False  # `ordinary` cuts down a range that the text states, so with it less is proved
    caveat: str = ""  # why its proof may not be one of what was meant


@dataclass(frozen=True)
class Draft:
    """If it has no questions, its step is final."""

    step: Step
    questions: tuple[Question, ...] = ()
    role: Role = Role.CLAIM
    doubt: str = ""  # why it cannot be refuted
    loose: tuple[str, ...] = ()  # symbols on one side only, whose tie to the others may have been missed
    strangers: tuple[str, ...] = ()  # symbols that nothing relates, so that one for another is a slip
    earlier: Question | None = None  # that it agrees with the last expression for its left side
    bridge: Question | None = None  # that the chain holds without one of its sides, which is then the slip
    kernel: tuple[tuple[str, ...], ...] = ()  # it may be meant up to a term or a factor that lacks one such group
    required: Question | None = None  # it must be proved, for an alarm
    rounded: tuple[str, ...] = ()  # decimals that may not be exact
    needs_company: bool = False  # it may be an equation, unless it stands among proved steps
    is_universal: bool = False  # the text says for which values it holds

    @property
    def key(self) -> str:
        placeless = replace(self, step=replace(self.step, file="", line=0, label=None, source=""))
        return sha256(repr(placeless).encode()).hexdigest()
