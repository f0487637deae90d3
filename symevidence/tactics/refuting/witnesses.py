"""The kernel's confirmation that a claim fails at a point."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...kernel.witnesses import Witness as Witness, at as at, has_no_truth, has_values, meets
from ...syntax.binders import AVERAGES
from ...syntax.conventions import diverges
from ...syntax.substitution import replace
from ...syntax.terms import INFINITY, Term, all_of, branches, infinite, lift, make, subterms
from ..calculus.nonexistence import has_no_value
from ..calculus.totals import stated_value
from ..logic import binders_in, reduced, restored
from ..points import Point, truth_at
from ..scope import Scope, right_side

_VAST = make("pow", 10, 1000)


class Failure(NamedTuple):
    verdict: str  # refuted or undefined
    witness: Witness
    reason: str
    theorems: tuple[Theorem, ...]  # all that the gate needs to confirm it

    @property
    def missing(self) -> Term | None:
        """The integral, sum, limit or expectation that does not exist, if that is the failure."""
        last = self.theorems[-1].conclusion
        return last.args[0].args[0] if last.op == "not" and last.args[0].op == "defined" else None


def exactly(point: Point) -> dict[str, Term]:
    return {name: lift(value) for name, value in sorted(point.items())}


def _quick_truth(statement: Term) -> str:
    return "unsure" if "Integral" in statement.ops else truth_at(statement, {}, 512)


def _closed(scope: Scope, goal: Term) -> Theorem:
    if "Integral" not in goal.ops:
        with suppress(Rejected):
            return kernel.evaluate(goal)
    return _checked(scope.prove(goal), goal)


def _checked(theorem: Theorem, goal: Term) -> Theorem:
    if not kernel.establishes(theorem, goal, []):
        raise Rejected("the proof at the witness has hypotheses")
    return theorem


def satisfies(scope: Scope, given: Iterable[Term], witness: Witness) -> Theorem:
    """The kernel's proof that the hypotheses hold at the witness."""
    return _closed(Scope(scope.search, depth=1), meets(given, witness))


def confirmed(scope: Scope, claim: Term, witness: Witness) -> Failure | None:
    """The failure of the claim at the witness, if the kernel can prove it."""
    empty, instance = Scope(scope.search, depth=1), at(claim, witness)
    if (truth := _quick_truth(instance)) == "true":
        return None
    try:
        met = [satisfies(scope, scope.given, witness), *(_closed(empty, need) for need in has_values(witness))]
    except Rejected:
        return None
    empty = empty.knowing(*_values_at(scope, claim, witness, met[0]))
    for way in (
        (_diverging, _false, _without_value) if truth == "unsure" else (_false if truth == "false" else _without_value,)
    ):
        with suppress(Rejected):
            if found := way(empty, instance):
                return Failure(found[0], witness, found[1], (*met, *found[2]))
    return None


def _values_at(scope: Scope, claim: Term, witness: Witness, met: Theorem) -> Iterator[Theorem]:
    """The closed forms that were found for all values of the parameters need not be sought again."""
    near = Scope(scope.search, depth=1).knowing(met)
    for binder in (
        binders_in(claim) if witness and all_of(claim, *scope.given).ops.isdisjoint({"call", *AVERAGES}) else ()
    ):
        if isinstance(value := scope.evaluated.get(binder), Theorem) and not binders_in(right_side(value)):
            with suppress(Rejected):
                yield near.settle(kernel.instantiate(value, witness))


Finding = tuple[str, str, list[Theorem]] | None  # a verdict, its reason and its proofs


def _false(empty: Scope, instance: Term) -> Finding:
    return "refuted", "the claim is false there", [_closed(empty, make("not", instance))]


def _diverging(empty: Scope, instance: Term) -> Finding:
    """Tests of divergence are quick, so they come before any search for a value."""
    totals = [b for b in binders_in(instance) if b.op in ("Integral", "Sum") and not binders_in(b.args[0])]
    totals = [total for total in totals if not stated_value(empty, total)]
    totals += [b for b in binders_in(instance) if b.op == "Expectation" and not _is_found(empty, b)]
    with empty.search.patiently(False):
        return _missing(empty, instance, [], totals)


def _is_found(empty: Scope, average: Term) -> bool:
    with suppress(Rejected), empty.search.for_a_share(0.4):
        return bool(empty.evaluate(average))
    return False


def _has_no_value(empty: Scope, binder: Term) -> Theorem:
    """A density is only a derivative of probabilities, and may be given any value at a corner."""
    if binder.op == "Expectation":
        return empty.prove(has_no_truth(binder))
    if binder.ops & AVERAGES:
        raise Rejected("it is not a limit of numbers")
    return has_no_value(empty, binder)


def _without_value(empty: Scope, instance: Term) -> Finding:
    is_plain = _quick_truth(instance) == "undefined"
    simpler, equations = (instance, []) if is_plain else reduced(empty, instance, partly=True)
    if any(infinite(right_side(equation)) for equation in equations):
        return None  # arithmetic on infinite values is a matter of convention
    if binders_in(simpler) and _quick_truth(simpler) != "undefined":
        return _missing(empty, instance, equations, binders_in(simpler))
    parts = (t for t in reversed(subterms(simpler)) if not t.is_statement and not infinite(t))
    culprit = next((t for t in parts if _quick_truth(make("defined", t)) == "false"), None)
    reason = "a side has no value" if culprit is None else f"{_with_entries(culprit)!r} has no value"
    if culprit is not None and culprit.op == "div":
        reason += ", since it divides by zero"
    theorem = restored(has_no_truth(instance), equations, partial(_closed, empty.deeper(8)))
    return "undefined", reason, [_checked(theorem, has_no_truth(instance))]


def _with_entries(term: Term) -> Term:
    """A sequence at a witness is a table, of which only the chosen entry should be shown."""
    if term.op == "Piecewise" and not term.free:
        return next((_with_entries(value) for value, case in branches(term) if _quick_truth(case) == "true"), term)
    return term.with_args(map(_with_entries, term.args))


def _missing(empty: Scope, instance: Term, equations: list[Theorem], binders: list[Term]) -> Finding:
    lemmas = {}
    for binder in binders:
        with suppress(Rejected):
            lemmas[binder] = _has_no_value(empty, binder)
    if not lemmas or _could_hold_at_infinity(empty, instance, list(lemmas)):
        return None
    goal = has_no_truth(instance)
    theorem = _checked(restored(goal, equations, lambda rest: empty.glue(rest, *lemmas.values())), goal)
    binder = min(lemmas, key=lambda binder: binder.op == "Derivative")
    verdict = "undefined" if binder.op == "Derivative" else "refuted"
    return verdict, f"{binder!r} does not exist", [theorem, *equations, lemmas[binder]]


def _could_hold_at_infinity(empty: Scope, instance: Term, totals: list[Term]) -> bool:
    """Whether the totals diverge to oo or -oo, and a reader who counts those as values could call the claim true."""
    equations = (t for t in subterms(instance) if t.op == "==" and "Limit" not in t.ops)
    if any(total in subterms(equation) for equation in equations for total in totals):
        return False
    for total in totals:
        ways = (
            way for way in (1, -1) if total.op != "Limit" and (claim := diverges(total, way)) and empty.attempt(claim)
        )
        if (way := next(ways, None)) is None:
            return total.op == "Expectation" and "log" in total.ops  # a KL divergence may be taken to be infinite
        instance = replace(instance, total, way * _VAST)
    if "Limit" in instance.ops:
        return True
    return truth_at(replace(reduced(empty, instance, partly=True)[0], INFINITY, _VAST), {}) in ("true", "unsure")
