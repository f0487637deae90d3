"""An expectation, opened at a fresh seed: what is known of its draws, congruence and linearity."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ...kernel import theorem as kernel
from ...kernel.chance.seeds import uses
from ...kernel.errors import Rejected, Undecided
from ...kernel.theorem import Theorem
from ...syntax.draws import draws_in, is_draw, is_general, law_of
from ...syntax.substitution import Lambda, body_at, canonical, replace
from ...syntax.terms import ONE, TRUE, Operand, Term, lift, make, subterms, variable
from ..logic import binders_in, restored, specialised, with_instances
from ..scope import Scope, for_all, of, right_side
from .pointwise import at_a_seed, where_defined


def _premise(scope: Scope, goal: Term, is_at_a_seed: bool = False) -> Theorem:
    if goal.op == "forall":
        body = body_at(goal, x := scope.fresh(goal.name, goal))
        is_seed = bool(draws_in(body, x))
        return kernel.generalise(_premise(with_supports(scope, x, body) if is_seed else scope, body, is_seed), x.name)
    if goal.op == "when":
        return kernel.discharge(_premise(scope.assuming(goal.args[0]), goal.args[1], is_at_a_seed), goal.args[0])
    if goal.op == "and":
        return kernel.conjoin(*(_premise(scope, part, is_at_a_seed) for part in goal.args))
    return at_a_seed(with_instances(scope, goal), goal) if is_at_a_seed else scope.prove(goal)


def settled(scope: Scope, law: Theorem, *lemmas: Theorem) -> Theorem:
    """Prove the premises of a law. One about every seed may use what is known of the draws."""
    ready = {*scope.statements, *(canonical(lemma.conclusion) for lemma in lemmas)}
    universal = [h for h in law.hypotheses if h.op == "forall" and "call" in h.ops and canonical(h) not in ready]
    return scope.settle(
        law, *lemmas, *(_premise(scope, h) for h in sorted(universal, key=lambda h: (h.size, h.digest)))
    )


def holds_general(term: Term) -> bool:
    return any(map(is_general, subterms(term, under_binders=True)))


def with_conditions(scope: Scope, drawn: Term) -> Scope:
    """A hypothesis gives the conditions on random parameters for all their values. Take it at these."""
    conditions = law_of(drawn).part("conditions")
    scope = with_instances(scope, conditions)
    values = [t for t in subterms(conditions) if is_draw(t) or t.op == "variable"]
    for _ in range(3):
        universals = [t for t in scope.theorems if t.conclusion.op == "forall" and "call" not in t.conclusion.ops]
        if not universals or scope.holds(conditions):
            break
        scope = with_instances(scope.knowing(*(specialised(scope, t, value) for t in universals for value in values)))
    return scope


def with_supports(scope: Scope, seed: Term, *terms: Term) -> Scope:
    """The scope, knowing that each draw lies in its support."""
    taken = (*terms, *map(variable, scope.names))
    found = dict.fromkeys(use for term in terms for use in uses(term, seed, taken))
    working, known = scope, []
    for drawn, ranges in sorted(found, key=lambda use: use.drawn.size):
        if law_of(drawn).inside(drawn) is not TRUE:
            with suppress(Rejected):
                theorem = with_conditions(working, drawn).settle(kernel.of_chance("support", drawn))
                working = working.knowing(theorem)
                for x, _ in reversed(ranges):
                    theorem = kernel.generalise(theorem, x.name) if x.name in drawn.free else theorem
                known.append(theorem)
    return scope.knowing(*known)


class Average:
    def __init__(self, scope: Scope, binder: Term) -> None:
        self.scope, self.binder = scope, binder
        self.seed = scope.fresh("w", binder)
        self.body = body_at(binder, self.seed)

    @cached_property
    def inside(self) -> Scope:
        return with_instances(with_supports(self.scope, self.seed, self.body), self.body)

    def learn(self, *theorems: Theorem) -> None:
        self.inside = self.inside.knowing(*theorems)

    @cached_property
    def draws(self) -> tuple[Term, ...]:
        return draws_in(self.body, self.seed)

    def is_random(self, term: Term) -> bool:
        return self.seed.name in term.free

    def over(self, body: Operand) -> Term:
        return make("Expectation", body, name=self.seed.name)

    def of(self, body: Operand) -> Lambda:
        return of(self.seed, body)

    def apply(self, rule: str, *lemmas: Theorem, **meanings: Operand | Lambda) -> Theorem:
        return self.scope.apply(f"expectation-{rule}", *lemmas, evaluate=None, **meanings)

    def wherever_defined(self, term: Term, claim: Term, *lemmas: Theorem, quickly: bool = False) -> Theorem:
        """That the claim holds at every seed at which the term has a value."""
        inside = where_defined(self.inside.knowing(*lemmas), term)
        return for_all(at_a_seed(inside, claim, quickly), self.seed, make("defined", term))

    def _body_of(self, equation: Theorem) -> Term:
        return body_at(equation.conclusion.args[0], self.seed)

    def like(self, equation: Theorem, *lemmas: Theorem) -> Theorem:
        """From the value of an expectation whose body is equal."""
        if canonical(other := self._body_of(equation)) is canonical(self.body):
            return equation
        equal = self.wherever_defined(other, make("==", self.body, other), *lemmas)
        return self.apply("congruence", equation, equal, f=self.of(self.body), g=self.of(other))

    def like_by_rewriting(self, equation: Theorem, rewrites: list[Theorem]) -> Theorem:
        """From the value of the expectation whose body the rewrites make of this one's."""
        other = self._body_of(equation)
        inside = self.inside.assuming(has_value := make("defined", other))
        equal = for_all(restored(make("==", self.body, other), rewrites, inside.facts.decide), self.seed, has_value)
        return self.apply("congruence", equation, equal, f=self.of(self.body), g=self.of(other))

    def worked_out(self) -> tuple[Term, list[Theorem]]:
        """The body with its binders evaluated, and the rewrites. One that has no value at some seeds stays."""
        body, equations, seen = self.body, list[Theorem](), set()
        while binder := next((b for b in binders_in(body) if canonical(b) not in seen), None):
            seen.add(canonical(binder))
            try:
                equation = (self.inside if self.is_random(binder) else self.scope).evaluate(binder)
            except Rejected as complaint:
                is_needed = isinstance(complaint, Undecided) and not self.is_random(complaint.statement)
                if is_needed or binder.op == "Expectation" and not self.is_random(binder):
                    raise
                continue
            seen |= set(map(canonical, binders_in(right_side(equation))))
            if self.inside.form(binder) != self.inside.form(right_side(equation)):
                body, equations = replace(body, *equation.conclusion.args), [*equations, equation]
            else:
                self.learn(equation)
        for drawn in (d for d in self.draws if "Sum" in body.ops and d in subterms(body)):  # spelled as in the sums
            if (plain := self.inside.normal(drawn)) is not drawn and is_draw(plain):
                equations.append(self.inside.facts.decide(make("==", drawn, plain)))
                body = replace(body, drawn, plain)
        return body, equations

    def constant(self, c: Operand) -> Theorem:
        return self.apply("constant", c=lift(c))

    def combined(self, parts: Iterable[tuple[Term, Theorem]], *lemmas: Theorem) -> Theorem:
        """From the values of expectations of which this one is a linear combination."""
        total = None
        for c, part in parts:
            part = part if c is ONE else self.apply("scale", part, f=self.of(self._body_of(part)), c=c)
            if total is not None:
                f, g = (self.of(self._body_of(equation)) for equation in (total, part))
                part = self.apply("add", total, part, f=f, g=g)
            total = part
        return self.like(total or self.constant(0), *lemmas)
