"""Proofs from a recurrence or a functional equation: by enough of its instances, or by induction."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from ...kernel import theorem as kernel
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.substitution import Lambda, canonical, substitute
from ...syntax.terms import BINDERS, RELATIONS, Term, all_of, conjuncts, make, subterms, variable
from ..calculus.totals import Total
from ..induction import INDUCTION, least_value
from ..logic import binders_in, restored, specialised, with_instances
from ..refuting.solved_laws import sequences
from ..scope import Scope, first_of, for_all, of
from .recurrences import Law, calls_in, laws_in, whole_indices, with_plain_arguments

_RECURSION = variable("#recursion")
_LONGEST, _ROUNDS, _MOST_CALLS = 40, 3, 60


def by_laws(scope: Scope, goal: Term) -> Theorem | None:
    if goal.op not in (*RELATIONS, "or", "not", "False") or _RECURSION in scope.search.asking or scope.depth > 1:
        return None
    if not (laws := laws_in(scope.given)):
        return None
    with scope.search.working_on(_RECURSION):
        if not all(law.shifts for law in laws):
            return _by_chasing(scope, laws, goal)
        methods = (_by_unrolling, _by_induction, _by_invariant)
        return first_of(partial(method, scope, laws, goal) for method in methods)


def _plain(scope: Scope, theorem: Theorem) -> Theorem:
    empty = Scope(scope.search)
    plain = with_plain_arguments(empty, theorem.conclusion)
    return theorem if plain is theorem.conclusion else empty.solve(plain, [theorem])


def _instances(scope: Scope, law: Law, choices: Iterable[tuple[Term, ...]]) -> Iterator[Theorem]:
    for values in choices:
        condition = substitute(law.condition, dict(zip(law.names, values, strict=True)))
        if scope.holds(all_of(condition, *(make("defined", value) for value in values))):
            instance = specialised(scope, scope.statements[canonical(law.stated)], *values)
            if instance.conclusion.op != "==":
                instance = kernel.cut(kernel.undischarge(instance), scope.facts.decide(condition))
            yield _plain(scope, instance)


def _by_z3(scope: Scope, goal: Term, instances: list[Theorem]) -> Theorem:
    facts = [theorem for theorem in scope.theorems if theorem.conclusion.ops.isdisjoint(BINDERS)]
    return Scope(scope.search).solve(goal, [*facts, *instances], 300, normalise=False)


def _by_chasing(scope: Scope, laws: list[Law], goal: Term) -> Theorem | None:
    """Instances at the arguments in sight bring new arguments into sight."""
    calls, found = calls_in(goal, *scope.given), list[Theorem]()
    tried: set[tuple[Term, ...]] = set()
    for _ in range(_ROUNDS):
        for law in laws:
            new = [values for values in law.reaching(Scope(scope.search), calls) if (law.stated, *values) not in tried]
            tried |= {(law.stated, *values) for values in new}
            found += _instances(scope, law, new)
        before, calls = calls, calls_in(*calls, *(instance.conclusion for instance in found))
        if len(calls) > _MOST_CALLS:
            break
        with suppress(Rejected):
            return _by_z3(scope, goal, found)
        if calls == before:
            break
    return None


def _unrolled(scope: Scope, laws: list[Law], goal: Term) -> list[Theorem]:
    indices = whole_indices(goal, *scope.given)
    if not indices or max(indices) - min(indices) > _LONGEST:
        return []
    spans = ((law, law.spanning(min(indices), max(indices))) for law in laws)
    return [instance for law, span in spans for instance in _instances(scope, law, zip(span))]


def _by_unrolling(scope: Scope, laws: list[Law], goal: Term) -> Theorem | None:
    if not goal.ops.isdisjoint(BINDERS) or any(call.free for call in calls_in(goal)):
        return None
    return _by_z3(scope, goal, _unrolled(scope, laws, goal))


def _stepped(scope: Scope, laws: list[Law], goal: Term) -> Theorem:
    """With the recurrences that end at the goal's terms."""
    empty = Scope(scope.search)
    ends = dict.fromkeys(call.args[0] for call in calls_in(goal) if call.free)
    steps = [t for law in laws for t in _instances(scope, law, ((empty.normal(end - law.shifts[-1]),) for end in ends))]
    steps += _unrolled(scope, laws, goal) if whole_indices(goal) else []
    plain = (_plain(scope, t) for t in scope.theorems if t.conclusion.op in RELATIONS)
    return scope.knowing(*plain, *steps).deeper(2).prove(goal)


def _by_induction(scope: Scope, laws: list[Law], goal: Term) -> Theorem | None:
    """A recurrence of order r needs the goal at r indices in a row."""
    moving = (t for t in subterms(goal) if t.op in ("call", "Sum", "Product") and "call" in t.ops)
    counts = (variable(name) for name in sorted(frozenset().union(*(t.free for t in moving))))
    n = next((n for n in counts if scope.holds(make("integer", n))), None)
    if n is None or (start := least_value(scope, n)) is None:
        return None
    x = scope.fresh("x", goal)
    row = [substitute(goal, {n.name: x})]
    for _ in range(max(law.shifts[-1] - law.shifts[0] for law in laws)):
        row.append(substitute(row[-1], {x.name: x + 1}))
    claim = all_of(*row[:-1])
    condition = all_of(make("integer", x), make(">=", x, start), claim)
    with scope.search.working_on(INDUCTION):
        firsts = [_stepped(scope, laws, substitute(part, {x.name: start})) for part in row[:-1]]
        inner = scope.assuming(condition)
        nexts = [*map(inner.prove, row[1:-1]), _stepped(inner, laws, row[-1])]
    base, step = (kernel.conjoin(*parts) if parts[1:] else parts[0] for parts in (firsts, nexts))
    theorem = scope.apply("induction", base, for_all(step, x, condition), Q=of(x, claim), a=start, n=n)
    return kernel.conjunct(theorem, conjuncts(theorem.conclusion)[0])


def _invariants(scope: Scope, laws: list[Law], k: Term) -> Iterator[Term]:
    """What may hold at every index: a formula that the first terms suggest, or a sign."""
    for solution in islice(sequences(scope, laws), 1):
        if all(isinstance(f, Lambda) for f in solution.values()):
            calls = (make("call", k, name=name) for name in sorted(solution))
            formulas = {name: f for name, f in solution.items() if isinstance(f, Lambda)}
            yield from islice((make("==", call, substitute(call, {}, formulas)) for call in calls), 1)
    yield make(">", make("call", k, name=calls_in(laws[0].equation)[0].name), 0)


def _by_invariant(scope: Scope, laws: list[Law], goal: Term) -> Theorem | None:
    k, indices = scope.fresh("k", goal), whole_indices(*scope.given)
    if not indices or "call" not in goal.ops:
        return None
    condition = all_of(make("integer", k), make(">=", k, min(indices)))
    for invariant in _invariants(scope, laws, k):
        with suppress(Rejected):
            if lemma := _by_induction(scope.assuming(condition), laws, invariant):
                known = with_instances(scope.knowing(for_all(lemma, k, condition)), goal)
                values = _sums(known, goal, invariant) if invariant.op == "==" else []
                return restored(goal, values, partial(_stepped, known, laws))
    return None


def _sums(scope: Scope, goal: Term, formula: Term) -> list[Theorem]:
    """The values of the goal's sums, with the formula in place of the sequence."""
    call, value = formula.args
    meaning = {call.name: Lambda((call.args[0].name,), value)}
    totals = (Total(scope.deeper(2), b) for b in binders_in(goal) if b.op == "Sum" and "call" in b.ops)
    return [total.apply("sum-congruence", g=of(total.x, substitute(total.written, {}, meaning))) for total in totals]
