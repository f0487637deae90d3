"""The statistics of a sample, from its rows in one pass: exactly, or in a narrow ball where they are irrational."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from flint import arb, fmpq

from ..enclosure.constants import Ball
from ..errors import InputError
from ..evidence.samples import with_row
from ..evidence.sufficiency import Kind, Reduction, Statistic
from ..kernel import balls
from ..syntax.substitution import substitute
from ..syntax.terms import Term, make, variable
from .inputs import Domain, Exact, as_term
from .observations import Number

_BATCH = 10_000
MOST_ROWS = 100_000  # that differ, where the likelihood stays a product
Row = tuple[Number, ...]


@dataclass(frozen=True)
class Enclosed:
    """A ball that can be sent to a worker."""

    middle: tuple[int, int]  # as a mantissa and an exponent
    radius: tuple[int, int]

    @staticmethod
    def of(ball: Ball) -> "Enclosed":
        middle, radius = ((int(m), int(e)) for m, e in (ball.mid().man_exp(), ball.rad().man_exp()))
        return Enclosed(middle, radius)

    def __call__(self) -> Ball:
        return arb(self.middle, self.radius)


class Tally:
    """The caller sets Arb's precision. The factor that is free of the parameters is found only if it is wanted."""

    def __init__(self, reduction: Reduction, inputs: Mapping[str, Exact], wants_factor: bool) -> None:
        self._reduction, self._columns = reduction, reduction.sample.columns
        self._numbers = {name: as_term(value) for name, value in inputs.items()}
        self._statistics = [s for s in reduction.statistics if wants_factor or s.kind is not Kind.FACTOR]
        self._needs = {self._plain(need): need for need in reduction.sample.needs}
        self._domain = Domain(self._needs)
        self._sums: dict[tuple[Term, ...], balls.Value] = {
            key: fmpq(0) for statistic in self._statistics for key in _sums_for(statistic)
        }
        self._batch, self.rows, self._count = Counter[Row](), Counter[Row](), 0
        self._lowest: list[Number] = []  # of each column
        self._highest: list[Number] = []

    def _plain(self, term: Term) -> Term:
        """With a variable for each column, and the inputs in place."""
        return substitute(with_row(term, self._columns, map(variable, self._columns)), self._numbers)

    def add(self, row: Row, place: str, number: int) -> None:
        if row not in self._batch:
            point = dict(zip(self._columns, row, strict=True))
            if (need := self._domain.violated(point)) is not None:  # type: ignore[arg-type]
                values = ", ".join(f"{name} = {value}" for name, value in point.items() if name in need.free)
                sample = self._reduction.sample
                raise InputError(
                    f"{place} {number}: {values} cannot occur, since {sample.name} ~ {sample.text} needs {need!r}."
                )
            if len(self._batch) >= _BATCH:
                self._flush()
        self._batch[row] += 1

    def _flush(self) -> None:
        batch, self._batch = self._batch, Counter()
        if not batch:
            return
        self._count += batch.total()
        columns, counts = list(zip(*batch, strict=True)), list(batch.values())
        self._lowest = list(map(min, map(min, columns), self._lowest or map(min, columns)))
        self._highest = list(map(max, map(max, columns), self._highest or map(max, columns)))
        if not self._reduction.is_reduced:
            self.rows.update(batch)
            if len(self.rows) > MOST_ROWS:
                raise InputError(
                    f"{self._columns[0]} has no sufficient statistics, so its limit is {MOST_ROWS:,} different rows."
                )
        exact = {
            name: [fmpq(*cell.as_integer_ratio()) for cell in cells]
            for name, cells in zip(self._columns, columns, strict=True)
        }
        values = {part: _over_rows(self._plain(part), exact) for part in {p for key in self._sums for p in key}}
        for key in self._sums:
            terms = values[key[0]] if len(key) == 1 else map(mul, *(values[part] for part in key))
            self._sums[key] += sum(map(mul, terms, counts))

    def values(self) -> dict[str, Fraction | Enclosed]:
        self._flush()
        found = {statistic.name: self._value(statistic) for statistic in self._statistics}
        return {
            name: Enclosed.of(value) if isinstance(value, arb) and not value.is_zero() else _fraction(value)
            for name, value in found.items()
        }

    def _value(self, statistic: Statistic) -> balls.Value:
        n, sums = self._count, [self._sums[key] for key in _sums_for(statistic)]
        match statistic.kind:
            case Kind.SIZE:
                return fmpq(n)
            case Kind.MEAN:
                return sums[0] / n
            case Kind.SPREAD:
                pairs = zip(self._columns, self._lowest, self._highest, strict=True)
                fixed = {column for column, low, high in pairs if low == high}
                is_zero = any(self._plain(part).free <= fixed for part in statistic.parts)
                return fmpq(0) if is_zero else sums[0] - sums[1] * sums[2] / n
            case Kind.LEAST | Kind.MOST:
                return fmpq(*(self._lowest if statistic.kind is Kind.LEAST else self._highest)[0].as_integer_ratio())
            case Kind.FACTOR:
                return arb(sums[0]).exp()
        return sums[0]


def _fraction(value: balls.Value) -> Fraction:
    return balls.fraction(value) if isinstance(value, fmpq) else Fraction(0)


def _sums_for(statistic: Statistic) -> Iterator[tuple[Term, ...]]:
    """The products that must be added up over the rows."""
    if statistic.kind is Kind.FACTOR:
        yield (make("log", statistic.parts[0]),)
    elif statistic.kind in (Kind.SUM, Kind.MEAN, Kind.SPREAD):
        yield statistic.parts
        yield from ((part,) for part in statistic.parts if statistic.kind is Kind.SPREAD)


def _over_rows(term: Term, columns: dict[str, list[balls.Value]]) -> list[balls.Value]:
    if term.op == "variable":
        return columns[term.name]
    try:
        return [balls.value(term, dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
    except (balls.NoValue, balls.Unsure):
        raise InputError(f"{term!r} has no value for some of the data.") from None
