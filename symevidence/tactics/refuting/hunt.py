"""The search for a witness against a claim, cheapest places first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product

from flint import arb

from ...crosscheck.agreement import agreement
from ...functions import WAVES
from ...kernel import smt, theorem as kernel
from ...kernel.balls import precision
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.binders import AVERAGES, DISCRETE
from ...syntax.draws import general_variables
from ...syntax.substitution import body_at, substitute
from ...syntax.terms import (
    BINDERS,
    CALCULUS,
    ONE,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    conjuncts,
    infinite,
    make,
    subterms,
    variable,
)
from ..algebra import asking
from ..algebra.shapes import roots
from ..calculus.values import has_radical_values
from ..logic import binders_in, reduced
from ..points import Point, Sampler, ball_at, critical_terms, simplest_near, truth_at
from ..scope import Scope
from ..search import OutOfTime, Stuck
from .equations import in_algebraic_terms
from .joint_tables import joint_tables
from .parameters import for_sampling, telling_points
from .tables import elements, plain_functions, plain_sequences, tables
from .witnesses import Failure, Witness, at, confirmed, exactly, satisfies

Exact = dict[str, Term]
_FAILING = ("false", "undefined")
_LARGEST_SYSTEM, _LONGEST_SUM = 150, 6000


def from_z3(scope: Scope, statement: Term, names: Iterable[str], milliseconds: int = 500) -> Iterator[Point]:
    """A point at which z3's relaxation of the hypotheses and the statement holds."""
    import z3

    statements = [*scope.given, statement]
    context = Scope(scope.search).facts.context
    for exact_integers in (True, False) if any("integer" in s.ops for s in statements) else (False,):
        with suppress(Rejected):
            problem = context.problem(statements, normalise=False, exact_integers=exact_integers)
            solver = smt.solver(problem.source, milliseconds)
            if solver.check() == z3.sat:
                symbols = {name: z3.Real(problem.symbol_of(variable(name)) or "unused") for name in names}
                values = {name: solver.model().eval(symbol, True) for name, symbol in symbols.items()}
                with suppress(ValueError):  # too many digits to be of use
                    yield {
                        n: (v.approx(60) if z3.is_algebraic_value(v) else v).as_fraction() for n, v in values.items()
                    }


def _length(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _plainer(value: Fraction) -> list[Fraction]:
    scale = Fraction(10) ** round((value.numerator.bit_length() - value.denominator.bit_length()) * 0.30103)
    options = {Fraction(text) for text in "1 2 0 -1 1/2 3 10".split()}
    options |= {round(value / scale, digits) * scale for digits in (0, 1, 2, 3, 5, 8, 12, 20, 30, 45)}
    if 1e-4 < abs(value) < 1e4:
        options |= {simplest_near(value, abs(value) / 10**digits) for digits in (2, 12)}
    return sorted((c for c in options if _length(c) < _length(value)), key=lambda c: (_length(c), c < 0, c))


class Hunt:
    def __init__(self, scope: Scope, claim: Term) -> None:
        self.scope, self.claim = scope, claim
        self.names = sorted(claim.free.union(*(h.free for h in scope.given)))
        self.is_of_chance = bool(all_of(claim, *scope.given).ops & AVERAGES)
        self.is_general = self.is_of_chance and bool(general_variables(claim, *scope.given))
        self.sampled, self._put_to_z3 = list(scope.given), set[Term]()
        with suppress(OutOfTime):
            self.sampled = for_sampling(scope) if self.is_of_chance and not self.is_general else self.sampled
        self.sampler = Sampler(self.sampled, self.names, [claim])
        self.points = self.sampler.points(count=12, tries=40)
        if not self.points:
            self.points = list(filter(self.sampler.meets, from_z3(scope, TRUE, self.names)))

    def consistency(self) -> tuple[Witness | None, Theorem] | None:
        """A theorem that the hypotheses can hold, after the example that it is about, if there is one."""
        given = self.scope.given
        if not self.points and not any(h.ops & {*CALCULUS, "call"} for h in given):
            self.points = self.sampler.points(count=4, tries=150, wild=True)
        for witness in self._examples():
            with suppress(Rejected):
                return witness, satisfies(self.scope, given, witness)
        with suppress(Rejected):
            return None, kernel.solvable(all_of(*given), 2000)
        return None

    def _examples(self) -> Iterator[Witness]:
        given = self.scope.given
        if general_variables(*given):
            for joint, _, hypotheses in joint_tables(TRUE, list(given)):
                yield from map(joint.witness, islice(self._within(TRUE, hypotheses)._examples(), 1))
            return
        for functions in plain_functions(*given):
            small = self._within(TRUE, [at(h, functions) for h in given])
            yield from ({**numbers, **functions} for numbers in islice(small._examples(), 1))
        if next(plain_functions(*given), None):
            return
        if not elements(*given):
            yield from chain(map(exactly, self.points), self._on_equations())
            return
        for table in tables(TRUE, list(given)):
            yield from map(table.witness, islice(self._within(table.claim, table.given)._examples(), 2))
        for sequences in plain_sequences(*given):
            small = self._within(TRUE, [at(h, sequences) for h in given])
            yield from ({**numbers, **sequences} for numbers in islice(small._examples(), 2))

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
        if statement not in self._put_to_z3:
            self._put_to_z3.add(statement)
            fails = make("not", make("when", TRUE, statement))
            yield from self._failing(statement, from_z3(self.scope, fails, self.names))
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

    def _at_zeros(self, statement: Term, starts: list[Point]) -> Iterator[Exact]:
        """Exact points, perhaps irrational, where a denominator, a gap or the gap's slope vanishes."""
        empty = Scope(self.scope.search)
        edges = critical_terms(all_of(statement, *(h for h in self.scope.given if h.op == "==")))
        for start, edge in product(starts, edges):
            for name in sorted(edge.free & start.keys()):
                others = exactly({other: value for other, value in start.items() if other != name})
                line, x, found = substitute(edge, others), variable(name), list[Term]()
                with suppress(Rejected):
                    found = roots(empty, line, x)
                    if not found and line.size < 25 and line.ops & {*WAVES, "pow"} and empty.search.patient:
                        found = asking.solutions(empty, line, x)
                    found += roots(empty, derivative(line, name), x)
                yield from ({**others, name: root} for root in found if not root.free)

    def _on_equations(self) -> Iterator[Exact]:
        """Points for hypotheses that sampling cannot meet: equations with irrational roots, and binders."""
        plain = [h for h in self.scope.given if h.op != "==" and not binders_in(h)]
        hard = [h for h in self.scope.given if h not in plain]
        if hard and not any("call" in h.ops for h in self.scope.given):
            for old, given in in_algebraic_terms(Scope(self.scope.search), list(self.scope.given)):
                for new in islice(self._within(TRUE, given)._examples(), 4):
                    yield {name: at(old.get(name, ONE), {name: ONE, **new}) for name in self.names}
            starts = Sampler(plain, self.names).points(count=5, tries=12)
            with suppress(Rejected):
                simpler = reduced(Scope(self.scope.search).assuming(*plain), all_of(*hard), partly=True)[0]
                yield from self._at_zeros(simpler, starts[:3])
            yield from map(exactly, starts)
            gaps = [h.args[0] - h.args[1] for h in hard if h.op == "==" and not binders_in(h)]
            if gaps and sum(gap.size for gap in gaps) < _LARGEST_SYSTEM:
                unknowns = list(map(variable, sorted({name for gap in gaps for name in gap.free})))
                for solution in (
                    asking.joint_solutions(Scope(self.scope.search).assuming(*plain), gaps, unknowns)
                    if unknowns
                    else ()
                ):
                    yield from ({**exactly(start), **solution} for start in starts[:2])
