"""Where to look for a point at which a claim fails, and the kernel's confirmation of one."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import z3
from flint import arb

from ..kernel import smt, theorem as kernel
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..kernel.theorem import Theorem
from ..syntax.substitution import Lambda, substitute
from ..syntax.terms import RELATIONS, TRUE, Term, all_of, infinite, lift, make, subterms, variable
from . import asking
from .logic import binders_in, reduced, restored
from .nonexistence import has_no_value
from .points import Point, Sampler, ball_at, critical_terms, simplest_near, truth_at
from .scope import Scope, right_side
from .shapes import roots

Witness = Mapping[str, Term | Lambda]


class Failure(NamedTuple):
    verdict: str  # refuted or undefined
    witness: Witness
    reason: str
    cited: frozenset[str]


def exactly(point: Point) -> dict[str, Term]:
    return {name: lift(value) for name, value in sorted(point.items())}


def at(statement: Term, witness: Witness) -> Term:
    functions = kernel.strict({name: f for name, f in witness.items() if isinstance(f, Lambda)}, statement)
    values = {name: value for name, value in witness.items() if isinstance(value, Term)}
    return substitute(substitute(statement, {}, functions), values)


def _closed(scope: Scope, goal: Term, *lemmas: Theorem) -> Theorem:
    with suppress(Rejected):
        return kernel.evaluate(goal)
    theorem = scope.knowing(*lemmas).prove(goal)
    if not kernel.establishes(theorem, goal, []):
        raise Rejected("the proof at the witness has hypotheses")
    return theorem


def satisfies(scope: Scope, given: Iterable[Term], witness: Witness) -> Theorem:
    """The kernel's proof that the hypotheses hold at the witness, and that its numbers have values."""
    values = {name: value for name, value in witness.items() if isinstance(value, Term)}
    functions = {name: f for name, f in witness.items() if isinstance(f, Lambda)}
    needs = kernel.instantiate(kernel.assume(at(all_of(*given), functions)), values).hypotheses
    return _closed(
        Scope(scope.search, depth=1), all_of(*sorted(needs, key=lambda need: (need.size, need.digest)))
    )


def confirmed(scope: Scope, claim: Term, witness: Witness) -> Failure | None:
    """The failure of the claim at the witness, if the kernel can prove it."""
    empty, instance = Scope(scope.search, depth=1), at(claim, witness)
    with suppress(Rejected):
        cited = satisfies(scope, scope.given, witness).cited
        for need in kernel.instantiate(
            kernel.assume(TRUE), witness
        ).hypotheses:  # a function needs a value everywhere
            _closed(empty, need)
        if (truth := truth_at(instance, {}, 512) if "Integral" not in instance.ops else "unsure") == "true":
            return None
        if truth != "undefined":
            with suppress(Rejected):
                return Failure(
                    "refuted",
                    witness,
                    "the claim is false there",
                    cited | _closed(empty, make("not", instance)).cited,
                )
        return _without_value(empty, instance, witness, cited)
    return None


def _without_value(empty: Scope, instance: Term, witness: Witness, cited: frozenset[str]) -> Failure | None:
    goal = make("not", make("defined", instance))
    simpler, equations = (
        (instance, []) if truth_at(instance, {}) == "undefined" else reduced(empty, instance, partly=True)
    )
    if any(infinite(right_side(equation)) for equation in equations) or _compares_with_infinity(instance):
        return None  # arithmetic on infinite values is a matter of convention
    missing = []
    for binder in binders_in(simpler) if truth_at(simpler, {}) == "unsure" else ():
        with suppress(Rejected):
            missing.append((binder, has_no_value(empty, binder)))
    if not missing and truth_at(simpler, {}) != "undefined" and binders_in(simpler):
        return None
    lemmas = [theorem for _, theorem in missing]
    theorem = restored(
        goal, equations, lambda rest: empty.glue(rest, *lemmas) if lemmas else _closed(empty.deeper(8), rest)
    )
    if not kernel.establishes(theorem, goal, []):
        return None
    cited |= theorem.cited
    for binder, _ in missing:
        if binder.op != "Derivative":
            return Failure("refuted", witness, f"{binder!r} does not exist", cited)
    culprits = [
        t
        for t in reversed(subterms(simpler))
        if not t.is_statement and not infinite(t) and truth_at(make("defined", t), {}) == "false"
    ]
    culprit = next(iter([*(binder for binder, _ in missing), *culprits]), None)
    return Failure(
        "undefined", witness, f"{culprit!r} has no value" if culprit else "a side has no value", cited
    )


def _compares_with_infinity(claim: Term) -> bool:
    """Whether the claim says that an integral or a sum is infinite, which some would call true of a divergent one."""
    return any(
        t.op in ("==", ">=", "<=") and any(map(infinite, t.args)) and t.ops & {"Integral", "Sum"}
        for t in subterms(claim)
    )


def from_z3(scope: Scope, statement: Term, names: Iterable[str], milliseconds: int = 500) -> Iterator[Point]:
    """A point at which z3's relaxation of the hypotheses and the statement holds."""
    statements = [*scope.given, statement]
    for exact_integers in (True, False) if any("integer" in s.ops for s in statements) else (False,):
        with suppress(Rejected):
            problem = Scope(scope.search).facts.context.problem(
                statements, normalise=False, exact_integers=exact_integers
            )
            solver = smt.solver(problem.source, milliseconds)
            if solver.check() == z3.sat:
                values = {
                    name: solver.model().eval(z3.Real(problem.symbol_of(variable(name)) or "unused"), True)
                    for name in names
                }
                yield {
                    name: (v.approx(60) if z3.is_algebraic_value(v) else v).as_fraction()
                    for name, v in values.items()
                }


def fails(claim: Term, point: Point, bits: int = 192) -> bool:
    return truth_at(claim, point, bits) in ("false", "undefined")


def simplified(sampler: Sampler, claim: Term, point: Point) -> Point:
    """A nearby point with plainer numbers, at which the claim fails in the same way."""
    truth = truth_at(claim, point, 512)
    for name, value in point.items() if truth in ("false", "undefined") else ():
        if value.denominator > 12 or abs(value) > 100:
            scale = Fraction(10) ** (len(str(abs(value.numerator))) - len(str(value.denominator)))
            plain = [Fraction(n) for n in (1, 2, 0, -1, Fraction(1, 2), 3, 10)]
            rounded = (round(value / scale, digits) * scale for digits in (0, 1, 2, 3, 5, 8, 12, 20, 30, 45))
            near = (
                [simplest_near(value, abs(value) / 10**digits) for digits in (2, 12)]
                if 1e-4 < abs(value) < 1e4
                else []
            )
            for candidate in sorted({*plain, *near, *rounded}, key=lambda c: (len(str(c)), c < 0, c)):
                trial = point | {name: candidate}
                if (
                    len(str(candidate)) < len(str(value))
                    and sampler.meets(trial)
                    and truth_at(claim, trial, 512) == truth
                ):
                    point = trial
                    break
    return point


def near_minima(scope: Scope, sampler: Sampler, claim: Term, starts: list[Point]) -> Iterator[Point]:
    """Walk downhill on the gap of each inequality, one variable at a time, with a step that adapts."""
    for comparison in (
        t for t in subterms(claim) if t.op in RELATIONS - {"=="} and not any(map(infinite, t.args))
    ):
        left, right = comparison.args
        gap = (
            make("Abs", left - right)
            if comparison.op == "!="
            else left - right
            if ">" in comparison.op
            else right - left
        )

        def height(point: Point, gap: Term = gap) -> arb:
            value = ball_at(gap, point, 400) if sampler.meets(point) else None
            return (
                arb("inf")
                if value is None
                else value
                if isinstance(value, arb)
                else ball_at(gap + make("sin", 0), point, 400)
            )

        for point in sorted(starts, key=lambda start: float(height(start)))[:3]:
            best, steps = (
                height(point),
                {name: (abs(value) or Fraction(1)) / 4 for name, value in point.items()},
            )
            for _ in range(260 // len(steps) if steps else 0):
                scope.check_time()
                for name, step in steps.items():
                    step = Fraction(round(step) or 1) if name in sampler.integers else step
                    lower = next(
                        (
                            (h, trial, s)
                            for s in (step, -step)
                            if (h := height(trial := point | {name: point[name] + s})) < best
                        ),
                        None,
                    )
                    best, point, steps[name] = (
                        (lower[0], lower[1], lower[2] * 2) if lower else (best, point, step / 4)
                    )
                if best <= 0:
                    break
            yield point


def at_zeros(scope: Scope, claim: Term, starts: list[Point]) -> Iterator[dict[str, Term]]:
    """Exact points, perhaps irrational, where a denominator, a gap or the gap's slope vanishes."""
    empty = Scope(scope.search)
    for start in starts:
        for name in sorted(start):
            x, others = variable(name), exactly({n: v for n, v in start.items() if n != name})
            for term in critical_terms(all_of(claim, *(h for h in scope.given if h.op == "=="))):
                if name in term.free:
                    line = substitute(term, others)
                    found: list[Term] = []
                    with suppress(Rejected):
                        found = roots(empty, line, x)
                        if (
                            not found
                            and empty.form(line).coefficient
                            and line.size < 25
                            and line.ops & {"sin", "cos", "pow"}
                        ):
                            found = asking.solutions(empty, line, x)
                        found += roots(empty, derivative(line, name), x)
                    yield from ({**others, name: root} for root in found if not root.free)
