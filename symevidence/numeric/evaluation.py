"""What the analysis of a model found."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..syntax.printer import numeral
from ..syntax.terms import Term, infinite, lift
from .settling import Numbers

STAGES = (
    "deriving the model",
    "finding RB",
    "finding the strength and the regions",
    "checking for prior-data conflict",
)


def spelled_inputs(inputs: dict[str, Fraction | Term]) -> dict[str, str]:
    return {name: repr(value) if isinstance(value, Term) else numeral(value) for name, value in inputs.items()}


@dataclass(repr=False)
class Evaluation(Numbers):
    model: str
    interest: str
    inputs: dict[str, Fraction | Term]
    interval: tuple[Term, Term] | None = None  # the hypothesis, unless it is one value
    evidence: str | None = None  # for, against or neither
    rb: Any = None
    bf: Any = None
    log_rb: Any = None
    log_bf: Any = None
    strength: Any = None
    prior_probability: Any = None  # of the interval
    posterior_probability: Any = None
    estimates: list[Any] | None = None
    plausible_region: list[tuple[Any, Any]] | None = None
    plausible_content: Any = None
    gamma: Fraction | None = None
    gamma_region: list[tuple[Any, Any]] | None = None
    family: str | None = None  # of the posterior
    parameters: dict[str, Any] | None = None
    conflict: Any = None  # a probability, or with several parameters one for each
    data_count: int | None = None
    missing_count: int = 0
    symbols: dict[str, str] = field(default_factory=dict)
    curves: dict[str, Term] = field(default_factory=dict)  # prior, posterior and rb, in the parameter alone
    rows: dict[tuple[str, ...], Any] = field(default_factory=dict)  # the data, if the curves hold them
    support: tuple[Term, ...] = ()

    @property
    def hypothesis(self) -> str:
        if self.interval is None:
            return f"{self.interest} = {lift(self.inputs[self.interest])!r}"
        low, high = self.interval
        if infinite(high) and not infinite(low):
            return f"{self.interest} > {low!r}"
        return f"{low!r} < " * (not infinite(low)) + f"{self.interest} < {high!r}"

    @property
    def is_complete(self) -> bool:
        """The check for conflict is no part of the inference."""
        return all(getattr(self, name) is not None for name in self.uncertified.keys() - {"conflict"})

    def to_json(self) -> dict[str, Any]:
        names = ["rb", "bf", "log_rb", "log_bf", "strength", "estimates", "plausible_region", "plausible_content"]
        names += ["conflict", *["prior_probability", "posterior_probability"] * bool(self.interval)]
        return {
            "evidence": self.evidence,
            "hypothesis": self.hypothesis,
            **{name: self.text(name) for name in names},
            "posterior": self.family and {"family": self.family, "parameters": self.text("parameters")},
            **({} if self.gamma is None else {"gamma": str(self.gamma), "gamma_region": self.text("gamma_region")}),
            **({} if self.data_count is None else {"values_used": self.data_count}),
            **({} if self.data_count is None else {"values_missing": self.missing_count}),
            "inputs": spelled_inputs(self.inputs),
            **self.caveats,
        }
