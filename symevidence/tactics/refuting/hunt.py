"""The search for a witness against a claim, cheapest places first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product

from flint import arb

from ...crosscheck.agreement import agreement
from ...kernel.balls import precision
from ...kernel.errors import Rejected, Undecided
from ...kernel.witnesses import with_values_everywhere
from ...syntax.binders import DISCRETE
from ...syntax.substitution import Lambda, body_at, substitute
from ...syntax.terms import (
    BINDERS,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    conjuncts,
    infinite,
    make,
    subterms,
)
from ..calculus.values import has_radical_values
from ..logic import binders_in, reduced
from ..points import Point, Sampler, ball_at, simplest_near, truth_at
from ..scope import Scope
from ..search import Stuck
from .examples import Examples
from .joint_tables import joint_tables
from .parameters import telling_points
from .solved_laws import solutions
from .solving import Exact, from_z3, in_radicals
from .tables import elements, plain_functions, plain_sequences, tables
from .witnesses import Failure, at, confirmed, exactly

_FAILING = ("false", "undefined")
_LONGEST_SUM = 6000


def _length(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _plainer(value: Fraction) -> list[Fraction]:
    scale = Fraction(10) ** round((value.numerator.bit_length() - value.denominator.bit_length()) * 0.30103)
    options = {Fraction(text) for text in "1 2 0 -1 1/2 3 10".split()}
    options |= {round(value / scale, digits) * scale for digits in (0, 1, 2, 3, 5, 8, 12, 20, 30, 45)}
    if 1e-4 < abs(value) < 1e4:
        options |= {simplest_near(value, abs(value) / 10**digits) for digits in (2, 12)}
    return sorted((c for c in options if _length(c) < _length(value)), key=lambda c: (_length(c), c < 0, c))


class Hunt(Examples):
    def __init__(self, scope: Scope, claim: Term) -> None:
        super().__init__(scope, claim)
        self._put_to_z3 = set[Term]()

    def _within(self, claim: Term, given: list[Term]) -> "Hunt":
        return Hunt(Scope(self.scope.search).assuming(*given), claim)

    def _among_sequences(self) -> Failure | None:
        given = list(self.scope.given)
        for table in tables(self.claim, given):
            small = self._within(table.claim, table.given)
            failure = small.quick() or (small.thorough() if self.scope.search.patient else None)
            if failure and (failure := confirmed(self.scope, self.claim, table.witness(failure.witness))):
                return failure
        if self.scope.search.patient:
            for sequences in plain_sequences(self.claim, *given):
                starts = Sampler([h for h in given if "call" not in h.ops], self.names).points(count=1, tries=12)
                if starts and (failure := confirmed(self.scope, self.claim, {**exactly(starts[0]), **sequences})):
                    return failure
        return None

    def _among_solutions(self) -> Failure | None:
        for guess in solutions(self.scope, self.claim):
            solution = {name: with_values_everywhere(f) if isinstance(f, Lambda) else f for name, f in guess.items()}
            given = [h for h in (at(h, solution) for h in self.scope.given) if h.free and h.op != "forall"]
            with suppress(Rejected), self.scope.search.patiently(False), self.scope.search.for_a_share(0.5):
                failure = self._within(at(self.claim, solution), given).quick()
                if failure and (failure := confirmed(self.scope, self.claim, {**failure.witness, **solution})):
                    return failure
        return None

    def _among_functions(self) -> Failure | None:
        for functions in plain_functions(self.claim, *self.scope.given):
            with suppress(Rejected), self.scope.search.patiently(False), self.scope.search.for_a_share(0.3):
                small = self._within(at(self.claim, functions), [at(h, functions) for h in self.scope.given])
                failure = small.quick() or small.thorough()
                if failure and (failure := confirmed(self.scope, self.claim, {**failure.witness, **functions})):
                    return failure
        return None

    def _on_joint_tables(self, look: Callable[["Hunt"], Failure | None], count: int | None) -> Failure | None:
        for table, claim, given in islice(joint_tables(self.claim, list(self.scope.given)), count):
            failure = None
            with suppress(Rejected), self.scope.search.patiently(False), self.scope.search.for_a_share(0.3):
                failure = look(self._within(claim, given))
            if failure and (failure := confirmed(self.scope, self.claim, table.witness(failure.witness))):
                return failure
        return None

    def _among_laws(self) -> Failure | None:
        """By the closed forms if they are found, and otherwise at a few values of the parameters."""
        plain = all_of(*(part for part in conjuncts(self.claim) if part.ops.isdisjoint(BINDERS)))
        if failure := self._first(self._failing(plain, self.sampler.stream(40))):
            return failure
        doubts = []
        try:
            with self.scope.search.for_a_share(0.4):
                statement = reduced(self.scope, self.claim)[0]
            if statement.ops.isdisjoint(BINDERS) and self.names:
                return self._first(chain(self._failing(statement, self.points), self._by_scanning(statement)))
        except (Stuck, Undecided) as complaint:
            doubts = [complaint.goal if isinstance(complaint, Stuck) else complaint.statement]
        except Rejected:
            pass
        doubts = [doubt for doubt in doubts if doubt.ops.isdisjoint(BINDERS)]
        points = telling_points(self.sampled, self.names, self.claim, doubts, 8 if self.scope.search.patient else 2)
        for witness in {repr(point): exactly(point) for point in points}.values():
            with suppress(Rejected), self.scope.search.for_a_share(0.7):
                if failure := self._first([witness]):
                    return failure
        return None

    def quick(self) -> Failure | None:
        if self.is_general:
            return self._on_joint_tables(Hunt.quick, 2)
        if self.claim.ops & {"Integral", "Limit", "Derivative", "call"}:
            return None
        return self._first(self._failing(self.claim, self.points[: 5 if "Sum" in self.claim.ops else 12]))

    def thorough(self) -> Failure | None:
        """It looks further when the search is patient."""
        if self.is_general:
            return self._on_joint_tables(Hunt.quick, None) or self._on_joint_tables(Hunt.thorough, None)
        if (failure := self._among_solutions()) or self._is_recurrent():
            return failure
        if elements(self.claim, *self.scope.given):
            return self._among_sequences()
        if next(plain_functions(self.claim, *self.scope.given), None):
            return self._among_functions()
        if self.is_of_chance:
            return self._among_laws()
        if has_radical_values(self.claim):
            return self._first(self._failing(self.claim, self.points, 4096))
        for part in conjuncts(self.claim):
            if part.op == "forall" and (failure := self._in_an_instance(part)):
                return failure
        statement = self.claim
        with suppress(Rejected):
            statement = reduced(self.scope, self.claim, partly=True)[0]
        suspects = [point for point in self.scope.search.suspects if point.keys() >= set(self.names)]
        leads = [exactly({name: point[name] for name in self.names}) for point in suspects[-4:] if self.names]
        is_numeric = all(b.op == "Sum" and "oo" not in b.ops for b in binders_in(statement))
        if is_numeric:
            candidates = self._by_scanning(statement) if self.names else map(exactly, self.points)
        else:
            leads = [
                lead
                for lead, at in zip(leads, suspects[-4:], strict=False)
                if len(at) == len(lead) or self._is_doubtful(lead)
            ]
            candidates = filter(self._is_doubtful, self._by_trying())
        return self._first(chain(leads, () if self.points else self._on_equations(), candidates))

    def _in_an_instance(self, universal: Term) -> Failure | None:
        """The bound variable becomes a free one, with its condition as a hypothesis, and joins the witness."""
        scope, body = self.scope, body_at(universal, self.scope.fresh(universal.name, self.claim))
        if body.op == "when":
            scope, body = scope.assuming(body.args[0]), body.args[1]
        inside = Hunt(scope, body)
        return inside.quick() or inside.thorough()

    def _first(self, candidates: Iterable[Exact]) -> Failure | None:
        tried: list[Exact] = []
        for witness in candidates:
            self.scope.check_time()
            if witness not in tried:
                tried.append(witness)
                if failure := confirmed(self.scope, self.claim, dict(sorted(witness.items()))):
                    return failure
        return None

    def _by_trying(self) -> Iterator[Exact]:
        """Where balls cannot evaluate the claim, each point needs the tactics, so few are tried."""
        if not self.scope.search.patient:
            return map(exactly, self.points[:2])
        further = Sampler(self.scope.given, self.names, [self.claim], seed=1).stream(40)
        return map(exactly, chain(self.points[:6], islice(further, 14 * bool(self.scope.search.suspects))))

    def _is_doubtful(self, witness: Exact) -> bool:
        """Whether mpmath does not soon find that the claim holds there."""
        return not agreement(self.claim, [witness], self.scope.search.seconds_left / 4, certain=True).points

    def _by_scanning(self, statement: Term) -> Iterator[Exact]:
        is_patient, is_slow = self.scope.search.patient, "Sum" in statement.ops
        sampler = Sampler(self.sampled, self.names, [statement], seed=1 + is_patient)
        tries = 50 if is_slow else 600 if is_patient else 80
        if statement not in self._put_to_z3 and (statement, self.scope.facts) not in self.scope.search.too_hard:
            self._put_to_z3.add(statement)
            fails = make("not", make("when", TRUE, statement))
            yield from self._failing(statement, from_z3(self.scope, fails, self.names))
            yield from in_radicals(self.scope, fails, self.names)
        yield from self._failing(statement, self.points[:2], 4096 if is_patient or statement.op == "==" else 512)
        yield from self._failing(statement, sampler.stream(tries))
        for name, start in product(sorted(sampler.integers), self.points[:1]):
            reach = 1000 if is_patient and not is_slow else 40
            yield from self._failing(statement, (start | {name: Fraction(n)} for n in range(reach)))
        yield from self._failing(statement, sampler.stream(tries, wild=True), 512)
        zeros = self._at_zeros(statement, self.points[:2])
        yield from (witness for witness in zeros if truth_at(substitute(statement, witness), {}) != "true")
        starts = self.points + (sampler.points(10, 20, wild=True) if is_patient and not is_slow else [])
        for comparison in subterms(statement):
            if comparison.op in RELATIONS - {"=="} and not any(map(infinite, comparison.args)):
                yield from self._failing(statement, self._downhill(comparison, starts), 512)

    def _failing(self, statement: Term, points: Iterable[Point], bits: int = 192) -> Iterator[Exact]:
        """Those points that fail, each with its numbers made as plain as the failure allows."""
        for point in (point for point in points if self._is_affordable(statement, point)):
            self.scope.check_time()
            if (truth := truth_at(statement, point, bits)) in _FAILING and self.sampler.meets(point):
                for name, value in point.items():
                    if _length(value) > 8:
                        for candidate in _plainer(value):
                            trial = point | {name: candidate}
                            if self.sampler.meets(trial) and truth_at(statement, trial, bits) == truth:
                                point = trial
                                break
                yield exactly(point)

    def _is_affordable(self, term: Term, point: Point) -> bool:
        """A long sum takes seconds to evaluate, and cannot be stopped midway."""
        counts = (point[name] for name in self.sampler.integers if name in point)
        longest = _LONGEST_SUM // 20 if "binomial" in term.ops else _LONGEST_SUM  # each of those is a product
        return term.ops.isdisjoint(DISCRETE) or all(abs(count) <= longest for count in counts)

    def _downhill(self, comparison: Term, starts: list[Point]) -> Iterator[Point]:
        """Local minima of the gap, found one variable at a time with a step that adapts."""
        left, right = comparison.args if ">" in comparison.op else comparison.args[::-1]
        gap = make("Abs", left - right) if comparison.op == "!=" else left - right

        def height(point: Point) -> arb:
            value = ball_at(gap, point, 400) if self._is_affordable(gap, point) and self.sampler.meets(point) else None
            with precision(400):
                return arb("inf" if value is None else value)

        count, rounds = (3, 300) if self.scope.search.patient else (1, 50)
        for point in sorted(starts, key=lambda start: float(height(start)))[:count]:
            best, steps = (height(point), {name: (abs(value) or Fraction(1)) / 4 for name, value in point.items()})
            for name in islice(chain.from_iterable([list(steps)] * rounds), rounds):
                self.scope.check_time()
                step = Fraction(round(steps[name]) or 1) if name in self.sampler.integers else steps[name]
                steps[name] = step / 4
                for move in (step, -step):
                    if (lower := height(trial := point | {name: point[name] + move})) < best:
                        best, point, steps[name] = lower, trial, 2 * move
                        break
                if best <= 0:
                    break
            yield point
