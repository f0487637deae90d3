"""A derived formula as a function that returns certified numbers."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from .. import workers
from ..crosscheck.evaluation import COMPARE
from ..derivation.checking import RESULT_SECONDS
from ..derivation.report import Report
from ..derivation.result import look_up
from ..errors import InputError, suggestion
from ..kernel import balls
from ..kernel.errors import Rejected
from ..syntax.numbers import exact_number
from ..syntax.substitution import substitute
from ..syntax.terms import BINDERS, HALF, Term, conjuncts, lift, make, subterms
from ..tactics.prover import open_scope
from .digits import DEFAULT_DIGITS, Ball, as_mpf, bits_for, certified, checked_digits

Exact = int | Fraction | float  # a float stands for its exact binary value
_BINARY = {"add": operator.add, "mul": operator.mul, "div": operator.truediv, "pow": operator.pow}
_UNARY = {
    "neg": operator.neg,
    "Abs": abs,
    "loggamma": arb.lgamma,
    **{f: getattr(arb, f) for f in ("exp", "log", "sqrt", "gamma", "erf", "sin", "cos", "atan")},
}


def is_exactly_zero(term: Term) -> bool:
    """For a term without variables, which balls cannot tell from zero."""
    try:
        return not open_scope([], RESULT_SECONDS).form(term).coefficient
    except Rejected:
        return False


def named_values(values: Mapping[str, Any], wanted: Sequence[str], owner: str) -> dict[str, Fraction]:
    """Exact values for just the wanted names."""
    for name in sorted(values.keys() - set(wanted)):
        raise InputError(f"{owner} has no name '{name}'.{suggestion(name, wanted)} Its names are {', '.join(wanted)}.")
    if missing := [name for name in wanted if name not in values]:
        raise InputError(f"{owner} needs a value for {', '.join(missing)}.")
    found = {}
    for name in wanted:
        try:
            found[name] = exact_number(values[name])
        except InputError as error:
            raise InputError(f"The value of {name}: {error}") from None
    return found


def exact_point(point: Mapping[str, Exact]) -> dict[str, Any]:
    return {name: fmpq(*value.as_integer_ratio()) for name, value in point.items()}


class Domain:
    """Hypotheses, tested exactly. Most compare a name with a number, which needs no ball arithmetic."""

    def __init__(self, given: Iterable[Term]) -> None:
        self.given = [part for hypothesis in given for part in conjuncts(hypothesis)]
        self._tests = [(hypothesis, self._test(hypothesis)) for hypothesis in self.given]

    @staticmethod
    def _test(hypothesis: Term) -> Callable[[Mapping[str, Exact]], bool]:
        def slowly(point: Mapping[str, Exact]) -> bool:
            try:
                return balls.settled(hypothesis, exact_point({name: point[name] for name in hypothesis.free})) is True
            except balls.Unsure:
                return False

        match hypothesis.op, hypothesis.args:
            case "integer", [x] if x.op == "variable":
                return lambda point: point[x.name] % 1 == 0
            case op, [x, bound] if op in COMPARE and x.op == "variable" and bound.is_integer_literal:
                compare, number = COMPARE[op], int(bound.number)
                return lambda point: compare(point[x.name], number)
        return slowly

    def violated(self, point: Mapping[str, Exact]) -> Term | None:
        for hypothesis, test in self._tests:
            if not test(point):
                return hypothesis
        return None

    def require(self, point: Mapping[str, Exact]) -> None:
        if (hypothesis := self.violated(point)) is not None:
            values = ", ".join(f"{name} = {lift(Fraction(point[name]))!r}" for name in sorted(hypothesis.free))
            raise InputError(f"{values} is outside the domain, which needs {hypothesis!r}.")


class Formula:
    """Call it with exact values, by name. It returns an mpmath number whose digits are all right."""

    def __init__(self, term: Term, given: Iterable[Term] = (), name: str = "The formula") -> None:
        self.term, self.name, self.names = term, name, sorted(term.free)
        self.domain = Domain(
            h
            for whole in given
            for h in conjuncts(whole)
            if h.free <= term.free and h.ops.isdisjoint({*BINDERS, "call"})
        )
        self._constants: dict[int, list[Ball]] = {}
        self._compile()

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.term, self.domain.given, self.name)

    def _compile(self) -> None:
        """A straight-line program that computes each distinct subterm once."""
        parts = subterms(self.term)
        self._fixed = [
            part
            for part in parts
            if not part.free and (part is self.term or any(p.free and part in p.args for p in parts))
        ]
        slots = {
            term: i for i, term in enumerate([*(make("variable", name=name) for name in self.names), *self._fixed])
        }
        self._program: list[tuple[Callable[..., Ball], int, int]] | None = []

        def emit(function: Callable[..., Ball], first: int, second: int = -1) -> int:
            assert self._program is not None
            self._program.append((function, first, second))
            return len(self.names) + len(self._fixed) + len(self._program) - 1

        def slot(term: Term) -> int:
            if term not in slots:
                first, *rest = map(slot, term.args)
                if term.op in _UNARY or term.op == "pow" and term.args[1] is HALF:
                    first, rest = emit(_UNARY.get(term.op, arb.sqrt), first), []
                for other in rest:
                    first = emit(_BINARY[term.op], first, other)
                slots[term] = first
            return slots[term]

        if all(not part.free or part.op in (*_BINARY, *_UNARY, "variable") for part in parts):
            self._answer = slot(self.term)
        else:
            self._program = None

    def _quickly(self, point: Mapping[str, Exact], bits: int) -> Ball:
        """NaN wherever the formula may have no value."""
        assert self._program is not None
        before, ctx.prec = ctx.prec, bits
        try:
            if bits not in self._constants:
                self._constants[bits] = [arb(balls.value(constant, {})) for constant in self._fixed]
            values = [
                arb(fmpq(*v.as_integer_ratio()) if type(v := point[name]) is Fraction else v) for name in self.names
            ]
            values += self._constants[bits]
            for function, first, second in self._program:
                values.append(function(values[first]) if second < 0 else function(values[first], values[second]))
            return values[self._answer]
        finally:
            ctx.prec = before

    def ball(self, point: Mapping[str, Exact], digits: int) -> Ball:
        """Raises Unsure if no precision settles it, and NoValue if it has no value."""
        wanted = bits_for(digits)
        for bits in (wanted + 24, 3 * wanted) if self._program is not None else ():
            if (ball := self._quickly(point, bits)).is_finite() and ball.rel_accuracy_bits() >= wanted:
                return ball
        exact = exact_point(point)
        try:
            return certified(lambda: balls.value(self.term, exact), digits)
        except balls.Unsure:
            if is_exactly_zero(substitute(self.term, {name: lift(Fraction(value)) for name, value in point.items()})):
                return arb(0)
            raise

    def __call__(self, digits: int = DEFAULT_DIGITS, /, **values: Any) -> Any:
        is_exact = len(values) == len(self.names) and all(
            type(values.get(name)) in (int, Fraction) for name in self.names
        )
        point = values if is_exact else named_values(values, self.names, self.name)
        self.domain.require(point)
        try:
            return as_mpf(self.ball(point, checked_digits(digits)))
        except balls.NoValue:
            raise InputError(f"{self.name} has no value there.") from None


def formula_of(report: Report) -> Formula:
    if report.verdict != "proved" or report.closed_form is None:
        cause = "has no formula" if report.verdict == "proved" else f"is {report.verdict}, not proved"
        raise InputError(f"{report.id} {cause}{f': {report.problem}' if report.problem else ''}.")
    return Formula(report.closed_form.full, (hypothesis.full for hypothesis in report.given), report.id)


def derived_here(id: str) -> Formula:
    return formula_of(look_up(id).checked()[0])


def formula(result: str | Report) -> Formula:
    """The formula of a catalogue result, by id, or of any report."""
    return (
        formula_of(result) if isinstance(result, Report) else workers.shared.call(RESULT_SECONDS, derived_here, result)
    )
