"""Logical steps: case splits, instances of universal facts, and replacing binders by their values."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice, product

from ..kernel import theorem as kernel
from ..kernel.calculus import domain
from ..kernel.context import evaluated_in
from ..kernel.errors import Rejected, Undecided
from ..kernel.theorem import Theorem
from ..syntax.matching import match
from ..syntax.sequences import is_element
from ..syntax.substitution import canonical, replace
from ..syntax.terms import BINDERS, CALCULUS, TRUE, Term, make, subterms, variable
from ..syntax.walk import unquantified
from .algebra.shapes import polynomial_of
from .scope import Scope, negation, right_side

_ARITHMETIC = ("variable", "add", "mul", "neg", "div", "Abs", "Max", "Min", "Piecewise")
_MOST_INSTANCES = 40


def in_case(scope: Scope, *statements: Term) -> Scope:
    """Assume the statements, and solve each equation among them for a variable where that is safe."""
    scope = scope.assuming(*statements)
    for claim in (s for s in statements if s.op == "==" or s.op == "defined" and not s.args[0].is_statement):
        parts = (part for part in evaluated_in(claim) if claim.op == "defined" or part.op == "log" and part.free)
        needs = [need for part in parts if (need := domain(part)) is not TRUE]
        for need in sorted(needs, key=lambda need: need.digest):
            with suppress(Rejected):
                scope = scope.knowing(scope.solve(need, [kernel.assume(claim)], normalise=False))
    for equation in (part for statement in statements for part in subterms(statement) if part.op == "=="):
        if canonical(equation) in scope.statements and not {side.op for side in equation.args} & {
            "variable",
            "call",
            "oo",
            *CALCULUS,
        }:
            with suppress(Rejected):
                scope = scope.knowing(*islice(_solved(scope, equation), 1))
    return scope


def _solved(scope: Scope, equation: Term) -> Iterator[Theorem]:
    plain = Scope(scope.search).assuming(*(h for h in scope.given if h.op != "==" or h is equation or len(h.free) < 3))
    for base, _ in scope.form(equation.args[0] - equation.args[1]).powers:
        base = base.args[0] if base.op == "Abs" else base
        for x in map(variable, sorted(base.free, reverse=True)):
            line = polynomial_of(scope, scope.form(base), x, 1)
            if line and plain.shows(line[1], "!=", 0):
                with suppress(Rejected):
                    yield scope.solve(
                        make("==", x, scope.normal(-line[0] / line[1])), scope.related(equation), normalise=False
                    )


def by_cases(scope: Scope, cases: list[Term], prove: Callable[[Scope], Theorem]) -> Theorem:
    return scope.settle(kernel.cases(*((case, prove(in_case(scope, case).deeper())) for case in cases)))


def split(scope: Scope, statement: Term, goal: Term) -> Theorem:
    cases = [statement, negation(statement)]
    for i, case in enumerate(cases):  # an equation lets the normal form substitute
        if case.op in ("<=", ">=") and scope.shows(case.args[1], case.op, case.args[0]):
            cases[i] = make("==", *case.args)
    return by_cases(scope, cases, lambda case: case.prove(goal))


def specialised(scope: Scope, theorem: Theorem, *values: Term) -> Theorem:
    for value in values:
        theorem = kernel.specialise(theorem, value)
    return scope.settle(theorem)


def _instances(fact: Term, targets: list[Term]) -> Iterator[tuple[Term, ...]]:
    """Values for the quantified variables that make some part of the fact match a target."""
    names, body = unquantified(fact)
    candidates: dict[str, dict[Term, None]] = {name: {} for name in names}
    patterns = [t for t in subterms(body, under_binders=True) if not t.is_statement and t.op not in _ARITHMETIC]
    for pattern, target in product(patterns, targets):
        if pattern.op == target.op and not pattern.free.isdisjoint(names):
            for name, value in (match(pattern, target, set(names)) or {}).items():
                candidates[name][value] = None
    for name in names:
        candidates[name].update({t: None for t in targets if t is variable(name)})
    return islice(product(*candidates.values()), _MOST_INSTANCES)


def with_instances(scope: Scope, *terms: Term) -> Scope:
    """Add what the universal facts and the implications say about these terms."""
    targets = [target for term in terms for target in subterms(term)]
    for _ in range(2):
        found = []
        for theorem in scope.theorems:
            if theorem.conclusion.op == "forall":
                for values in _instances(theorem.conclusion, targets):
                    if all(scope.holds(make("defined", value)) for value in values):
                        found.append(specialised(scope, theorem, *values))
            elif theorem.conclusion.op in ("when", "implies"):
                found.append(theorem)
        opened = [
            _opened(scope, theorem)
            for theorem in found
            if canonical(theorem.conclusion) not in scope.statements or theorem in scope.theorems
        ]
        scope, before = scope.knowing(*opened), scope
        if scope is before or not any("forall" in theorem.conclusion.ops for theorem in opened):
            break
    return scope


def _opened(scope: Scope, theorem: Theorem) -> Theorem:
    while theorem.conclusion.op in ("when", "implies") and scope.holds(theorem.conclusion.args[0]):
        theorem = scope.settle(kernel.undischarge(theorem), scope.facts.decide(theorem.conclusion.args[0]))
    return theorem


def binders_in(term: Term) -> list[Term]:
    """The outermost integrals, sums, limits and derivatives; those in the ends of another come first."""
    return [] if term.ops.isdisjoint(BINDERS) else [t for t in reversed(subterms(term)) if t.op in CALCULUS]


def reduced(scope: Scope, term: Term, partly: bool = False) -> tuple[Term, list[Theorem]]:
    """The term with its binders replaced by their values, and the equations used, in order."""
    equations: list[Theorem] = []
    kept = set()
    if binders_in(term):  # a fact may give a whole subterm its value
        for theorem in scope.theorems:
            fact = theorem.conclusion
            if (
                fact.op == "=="
                and binders_in(fact.args[0])
                and not binders_in(fact.args[1])
                and fact.args[0].op not in CALCULUS
                and (simpler := replace(term, *fact.args)) is not term
            ):
                term, equations = simpler, [*equations, theorem]
    while binder := next((b for b in binders_in(term) if canonical(b) not in kept), None):
        try:
            equation = scope.evaluate(binder)
        except Rejected as complaint:
            if not partly or isinstance(complaint, Undecided):
                raise
            kept.add(canonical(binder))
            continue
        kept |= set(map(canonical, binders_in(right_side(equation))))
        equations.append(equation)
        term = replace(term, binder, right_side(equation))
    return term, equations


def changes(equation: Theorem) -> bool:
    return canonical(equation.conclusion.args[0]) is not canonical(right_side(equation))


def with_signs_of_sums(scope: Scope, term: Term) -> Scope:
    """A total of counts is part of a gamma function's argument, which must be known to be positive."""
    parts = subterms(term, under_binders=True) if "gamma" in term.ops and "call" in term.ops else []
    sums = dict.fromkeys(t for t in parts if t.op == "Sum" and is_element(t.args[0]) and t.free <= scope.names)
    has_bounds = any(h.op == "forall" and "call" in h.ops for h in scope.given) and scope.depth < 2
    return scope.knowing(*filter(None, (scope.deeper(2).attempt(make(">=", t, 0)) for t in sums if has_bounds)))


def rewritten(term: Term, equations: list[Theorem]) -> Term:
    return reduce(lambda term, equation: replace(term, *equation.conclusion.args), equations, term)


def restored(target: Term, equations: list[Theorem], prove: Callable[[Term], Theorem]) -> Theorem:
    """Prove the target by proving what the equations turn it into."""
    if not equations:
        return prove(target)
    rest = restored(replace(target, *equations[0].conclusion.args), equations[1:], prove)
    return kernel.rewrite(rest, equations[0], target)
