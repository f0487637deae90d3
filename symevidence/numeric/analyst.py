"""Finding each quantity of an analysis, at a precision that rises until its digits are certain."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from flint import arb

from ..enclosure.constants import Ball, OutOfReach, is_exactly_zero
from ..enclosure.pieces import Cutter
from ..errors import InputError
from ..evidence.engine import Engine
from ..kernel.balls import NoValue, precision
from ..kernel.errors import Rejected
from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ZERO, Term, infinite, lift, make, subterms
from ..tactics.prover import open_scope
from ..tactics.scope import OutOfTime
from ..timelimit import within
from .curve import SECONDS, Formulas, Level, Stretch
from .digits import as_mpf, is_narrow, precisions
from .estimates import Estimated
from .evaluation import Evaluation
from .inputs import Domain
from .profiles import agreed, estimating_constants, inner_integrals, is_nested
from .regions import NO_EVIDENCE, Interval, Landscape

_QUANTITY_SECONDS = 120.0
ANALYSIS_SECONDS = 10 * _QUANTITY_SECONDS
_ESTIMATED = "it needs an integral in two dimensions, which was taken in both orders with the same result"
_ESTIMATED_DIGITS = range(4, 9)


def _leaves(value: Any) -> list[Ball]:
    return [leaf for part in value for leaf in _leaves(part)] if isinstance(value, list | tuple) else [value]


def _converted(value: Any) -> Any:
    return type(value)(map(_converted, value)) if isinstance(value, list | tuple) else as_mpf(value)


def _is_infinite(ball: Ball) -> bool:
    return bool(ball == arb("inf") or ball == -arb("inf"))


class Analyst:
    def __init__(self, engine: Engine, result: Evaluation) -> None:
        expand, self.x = engine.model.notation.expand, engine.x
        if engine.support.is_discrete:
            raise InputError(
                f"{self.x.name} has a discrete prior, and the analysis needs a continuous parameter of interest. "
                "derive gives its posterior and RB, and eval MODEL.toml:rb their values."
            )
        Domain([expand(engine.support.inside(self.x))]).require(result.inputs)
        self.result, self.constants = result, estimating_constants()
        self.terms = {kind: engine.quantity(kind) for kind in ("prior", "posterior", "bf")}
        self.terms["rb"] = engine.quantity("rb") if engine.nuisance else self.terms["bf"]
        parts = (part for term in self.terms.values() for part in subterms(term, under_binders=True))
        for name in sorted({part.name for part in parts if part.op == "Sum"} & engine.priors.keys()):
            raise InputError(f"{name} has a discrete prior, and no closed form was found for the sum over it.")
        self.facts = [expand(h) for h in (*engine.hypotheses, engine.support.inside(self.x))]
        self.numbers = {name: lift(value) for name, value in result.inputs.items()}
        self.hypothesis = self.numbers.pop(self.x.name)
        result.support = tuple(substitute(expand(end), self.numbers) for end in engine.support[1:3])
        self._out_of_reach: str | None = None

    def analysis(self) -> Evaluation:
        result = self.result
        if self._vanishes(self.terms["prior"], {self.x.name: self.hypothesis}):
            raise InputError(f"The prior density is zero at {result.hypothesis}, so RB has no value there.")
        for kind in ("rb", "bf"):
            self._ratio(kind)
        if result.log_rb is not None:
            result.evidence = "for" if result.log_rb > 0 else "against" if result.log_rb < 0 else "neither"
        self._regions()
        result.curves = {kind: self._curve(kind) for kind in ("prior", "posterior", "rb") if result.rb is not None}
        return result

    def _at_hypothesis(self, kind: str) -> Term:
        return substitute(self.terms[kind], self.numbers | {self.x.name: self.hypothesis})

    def _vanishes(self, term: Term, at: dict[str, Term]) -> bool:
        return is_exactly_zero(substitute(term, self.numbers | at))

    def _curve(self, kind: str) -> Term:
        """For plots: the costly constants are computed here, once."""
        term = self.constants.plain(substitute(self.terms[kind], self.numbers))
        with precision(next(precisions(self.result.digits))):
            return substitute(
                term, {name: self.constants.middle(make("variable", name=name)) for name in term.free - {self.x.name}}
            )

    def _find(self, name: str, compute: Callable[[], Any], is_estimate: bool) -> None:
        reason = within(_QUANTITY_SECONDS, lambda: self._settle(name, compute, is_estimate))
        if reason != "":
            self.result.uncertified[name] = reason or "the time ran out"

    def _settle(self, name: str, compute: Callable[[], Any], is_estimate: bool) -> str:
        """Why the quantity is not certified, or nothing if it is."""
        for bits in [128] if is_estimate else precisions(self.result.digits):
            try:
                with precision(bits):
                    value = compute()
            except (OutOfReach, OutOfTime) as complaint:
                return str(complaint) or "the time ran out"
            except Rejected:
                continue
            except NoValue:
                raise InputError(f"{name} has no value at these numbers.") from None
            balls = [ball for ball in _leaves(value) if not _is_infinite(ball) and not ball.is_exact()]
            if is_estimate:
                digits = min([_ESTIMATED_DIGITS[-1], *((ball.rel_accuracy_bits() - 4) * 3 // 10 for ball in balls)])
                self.result.fewer_digits[name] = min(digits, self.result.digits)
            if digits in _ESTIMATED_DIGITS if is_estimate else all(is_narrow(b, self.result.digits) for b in balls):
                setattr(self.result, name, _converted(value))
                return _ESTIMATED * is_estimate
        return "no precision that was tried could settle it"

    def _ratio(self, kind: str) -> None:
        term = self._at_hypothesis(kind)

        def value() -> Ball:
            if (ball := self.constants.ball(term)) < 0:
                raise InputError(f"The likelihood is negative at {self.result.hypothesis}.")
            return arb(0) if ball.contains(0) and is_exactly_zero(term) else ball

        def logarithm() -> Ball:
            if (ball := value()).is_zero():
                return -arb("inf")
            return arb(0) if ball.contains(1) and is_exactly_zero(make("log", term)) else ball.log()

        self._find(kind, value, is_nested(term))
        self._find(f"log_{kind}", logarithm, is_nested(term))

    def _stretches(self) -> Iterator[Stretch]:
        x, terms = self.x, [self.terms[kind] for kind in ("rb", "posterior", "prior")]
        for low, high, (rb, posterior, prior), facts in Cutter(self.constants, x.name, self.numbers).pieces(
            terms, *self.result.support
        ):
            if posterior is ZERO or is_exactly_zero(rb) or self._vanishes(prior, {}):
                yield Stretch(self.constants, low, high)
            elif inner_integrals(rb, x.name):
                rb, posterior = (substitute(term, self.numbers) for term in (rb, posterior))
                yield Estimated(self.constants, x.name, rb, posterior, low, high)
            else:
                inside = [make("<", a, b) for a, b in ((low, x), (x, high)) if not infinite(a) and not infinite(b)]
                scope = open_scope([*self.facts, *facts, *inside], SECONDS)
                yield from Formulas(scope, x, rb, posterior, self.numbers).stretches(self.constants, low, high)

    @cached_property
    def _landscape(self) -> Landscape:
        if self._out_of_reach is not None:
            raise OutOfReach(self._out_of_reach)
        self._out_of_reach = "the peaks of RB could not be isolated"  # unless this ends well, it is not tried again
        try:
            stretches = list(self._stretches())
            if any(isinstance(stretch, Estimated) for stretch in stretches):
                agreed(sum((stretch.mass(stretch.low, stretch.high) for stretch in stretches), arb(0)), arb(1))
            return Landscape(self.constants, stretches, self.hypothesis)
        except Rejected as complaint:
            self._out_of_reach += f": {complaint}" * isinstance(complaint, OutOfReach)
            raise OutOfReach(self._out_of_reach) from None

    def _ends(self, intervals: list[Interval]) -> list[tuple[Ball, Ball]]:
        """Neighbouring stretches that meet inside the set count as one interval."""
        ends: list[tuple[Ball, Ball]] = []
        for before, (stretch, low, high) in zip([None, *intervals], intervals, strict=False):
            meets = before and before.stretch is not stretch and before.high is low
            ends.append((ends.pop()[0] if meets else self.constants.ball(low), self.constants.ball(high)))
        return ends

    def _regions(self) -> None:
        result, is_estimate = (
            self.result,
            any(is_nested(make("Integral", self.terms[kind], 0, 1, name=self.x.name)) for kind in ("rb", "posterior")),
        )

        def strength() -> Ball:
            own = Level(-INFINITY if result.rb == 0 else make("log", self._at_hypothesis("rb")))
            return self._landscape.content(*self._landscape.split(self._landscape.hypothesis or own)[::-1])

        wanted: dict[str, Callable[[], Any]] = {
            "strength": strength,
            "estimates": lambda: list(map(self.constants.ball, self._landscape.peaks())),
            "plausible_region": lambda: self._ends(self._landscape.split(NO_EVIDENCE)[0]),
            "plausible_content": lambda: self._landscape.content(*self._landscape.split(NO_EVIDENCE)),
        }
        if (gamma := result.gamma) is not None:
            wanted["gamma_region"] = lambda: self._ends(self._landscape.region_of_content(gamma))
        for name, compute in wanted.items():
            self._find(name, compute, is_estimate)
        for name in ("strength", "plausible_content"):  # the middle of a ball around 1 may lie just above it
            setattr(result, name, getattr(result, name) and min(getattr(result, name), as_mpf(arb(1))))
        if result.estimates == []:
            result.notes.append("RB is greatest on a whole interval, so there is no single estimate.")
