"""What the analysis of a model found."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..display import Displayed
from ..syntax.printer import numeral
from ..syntax.terms import Term, lift
from .digits import as_text


@dataclass(repr=False)
class Evaluation(Displayed):
    """Numbers are mpmath numbers, right to `digits` digits unless `uncertified` names them. None could not be found."""

    model: str
    interest: str
    inputs: dict[str, Fraction | Term]
    digits: int
    evidence: str | None = None  # for, against or neither
    rb: Any = None
    bf: Any = None
    log_rb: Any = None
    log_bf: Any = None
    strength: Any = None
    estimates: list[Any] | None = None
    plausible_region: list[tuple[Any, Any]] | None = None
    plausible_content: Any = None
    gamma: Fraction | None = None
    gamma_region: list[tuple[Any, Any]] | None = None
    uncertified: dict[str, str] = field(default_factory=dict)  # the reason, by the name of the quantity
    fewer_digits: dict[str, int] = field(default_factory=dict)  # of the quantities that are not certified
    notes: list[str] = field(default_factory=list)
    data_count: int | None = None
    missing_count: int = 0
    symbols: dict[str, str] = field(default_factory=dict)
    curves: dict[str, Term] = field(default_factory=dict)  # prior, posterior and rb, in the parameter alone
    support: tuple[Term, ...] = ()

    @property
    def hypothesis(self) -> str:
        return f"{self.interest} = {lift(self.inputs[self.interest])!r}"

    def text(self, name: str) -> Any:
        def spelled(value: Any) -> Any:
            digits = self.fewer_digits.get(name, self.digits)
            return (
                list(map(spelled, value))
                if isinstance(value, list | tuple)
                else None
                if value is None
                else as_text(value, digits)
            )

        return spelled(getattr(self, name))

    def to_json(self) -> dict[str, Any]:
        names = ["rb", "bf", "log_rb", "log_bf", "strength", "estimates", "plausible_region", "plausible_content"]
        return {
            "evidence": self.evidence,
            "hypothesis": self.hypothesis,
            **{name: self.text(name) for name in names},
            **({} if self.gamma is None else {"gamma": str(self.gamma), "gamma_region": self.text("gamma_region")}),
            **({} if self.data_count is None else {"values_used": self.data_count}),
            **({} if self.data_count is None else {"values_missing": self.missing_count}),
            "inputs": {
                name: repr(value) if isinstance(value, Term) else numeral(value) for name, value in self.inputs.items()
            },
            "digits": self.digits,
            "uncertified": self.uncertified,
            "notes": self.notes,
        }
