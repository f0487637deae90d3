"""A scope: hypotheses, what has been proved from them, and the search that works within them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..kernel import axioms, theorem as kernel
from ..kernel.algebra import Form, as_term
from ..kernel.errors import Rejected, Undecided
from ..kernel.normal import Normaliser
from ..kernel.theorem import Facts, Theorem
from ..syntax.substitution import Lambda, canonical, fresh, substitute
from ..syntax.terms import CALCULUS, OPPOSITE, Operand, Term, all_of, conjuncts, lift, make, variable
from .points import Point, truth_at, typical_points
from .search import OutOfTime, Search, Stuck, Tactic


def right_side(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def negation(statement: Term) -> Term:
    if statement.op in OPPOSITE:
        return make(OPPOSITE[statement.op], *statement.args)
    return statement.args[0] if statement.op == "not" else make("not", statement)


def of(x: Term, body: Operand) -> Lambda:
    return Lambda((x.name,), lift(body))


Attempt = Callable[[], Theorem | None]


def first_of(attempts: Iterable[Attempt]) -> Theorem | None:
    """The first attempt that succeeds, or else where the first got stuck. A request for a case split ends them."""
    stuck = None
    for attempt in attempts:
        try:
            if (theorem := attempt()) is not None:
                return theorem
        except Undecided:
            raise
        except Rejected as complaint:
            stuck = stuck or (complaint if isinstance(complaint, Stuck) else None)
    if stuck:
        raise stuck
    return None


def first(*attempts: Attempt, otherwise: Term) -> Theorem:
    if (theorem := first_of(attempts)) is None:
        raise Stuck(otherwise)
    return theorem


@dataclass(frozen=True, eq=False)
class Scope:
    search: Search
    given: tuple[Term, ...] = ()
    theorems: tuple[Theorem, ...] = ()
    depth: int = 0  # how many speculative steps led here
    evaluated: dict[Term, Theorem | Rejected] = field(default_factory=dict)

    @cached_property
    def facts(self) -> Facts:
        return self.search.facts_of(self.theorems)

    @cached_property
    def statements(self) -> dict[Term, Theorem]:
        return {canonical(theorem.conclusion): theorem for theorem in self.theorems}

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(t.free for t in (*self.given, *self.statements)))

    @property
    def algebra(self) -> Normaliser:
        return self.facts.context.normaliser

    def form(self, term: Operand) -> Form:
        return self.algebra.form(lift(term))

    def normal(self, term: Operand) -> Term:
        return as_term(self.form(term))

    def holds(self, statement: Term) -> bool:
        return self.facts.context.holds(statement)

    def shows(self, left: Operand, relation: str, right: Operand) -> bool:
        return self.holds(make(relation, left, right))

    def decided(self, statement: Term) -> bool:
        """Whether the statement holds. If neither it nor its negation is shown, ask for a case split."""
        if not (holds := self.holds(statement)) and not self.holds(negation(statement)):
            raise Undecided(statement)
        return holds

    def fresh(self, name: str, *avoiding: Term) -> Term:
        return variable(fresh("x" if name.startswith("#") else name, self.names.union(*(t.free for t in avoiding))))

    def knowing(self, *theorems: Theorem) -> Scope:
        parts = [kernel.conjunct(theorem, part) for theorem in theorems for part in conjuncts(theorem.conclusion)]
        new = {canonical(p.conclusion): p for p in parts if canonical(p.conclusion) not in self.statements}
        return replace(self, theorems=(*self.theorems, *new.values()), evaluated=self._successes()) if new else self

    def assuming(self, *statements: Term) -> Scope:
        parts = [part for statement in statements for part in conjuncts(statement)]
        return replace(self, given=(*self.given, *parts), evaluated={}).knowing(*map(kernel.assume, parts))

    def deeper(self, steps: int = 1) -> Scope:
        scope = replace(self, depth=self.depth + steps, evaluated=self._successes())
        scope.__dict__.update({name: getattr(self, name) for name in ("facts", "statements")})
        return scope

    def _successes(self) -> dict[Term, Theorem | Rejected]:
        return {term: result for term, result in self.evaluated.items() if isinstance(result, Theorem)}

    def check_time(self) -> None:
        if self.search.seconds_left <= 0:
            raise OutOfTime

    def prove(self, goal: Term) -> Theorem:
        self.check_time()
        return self.statements.get(canonical(goal)) or self._once(self.search.prove, goal)

    def _once(self, tactic: Tactic, term: Term) -> Theorem:
        return self.search.once((tactic, term, self.given, self.facts), self.depth, partial(tactic, self, term))

    def attempt(self, goal: Term) -> Theorem | None:
        try:
            return self.prove(goal)
        except Rejected:
            return None

    def evaluate(self, binder: Term) -> Theorem:
        """A theorem `binder == value`. The value holds only sums and integrals that cannot be simplified."""
        self.check_time()
        if binder not in self.evaluated:
            try:
                self.evaluated[binder] = self._once(self.search.evaluate, binder)
            except Rejected as complaint:
                self.evaluated[binder] = complaint
        if isinstance(result := self.evaluated[binder], Rejected):
            raise result
        return result

    def settle(self, theorem: Theorem, *lemmas: Theorem) -> Theorem:
        """Prove and remove the hypotheses that are not this scope's own."""
        ready = {canonical(lemma.conclusion): lemma for lemma in lemmas}
        own = set(map(canonical, self.given))
        for hypothesis in sorted(theorem.hypotheses, key=lambda h: (h.size, h.digest)):
            if canonical(hypothesis) not in own:
                theorem = kernel.cut(theorem, ready.get(canonical(hypothesis)) or self.prove(hypothesis))
        return theorem

    def apply(
        self,
        rule: str,
        *lemmas: Theorem,
        evaluate: Callable[[Term], Theorem] | None = None,
        **meanings: Operand | Lambda,
    ) -> Theorem:
        """Use an axiom. A premise `binder == name`, for a name not given, is evaluated to find that name."""
        values = {name: lift(m) for name, m in meanings.items() if not isinstance(m, Lambda)}
        functions = {name: m for name, m in meanings.items() if isinstance(m, Lambda)}
        found = {canonical(t.conclusion.args[0]): t for t in lemmas if t.conclusion.op == "=="}
        for premise in axioms.schema(rule)[:-1]:
            if premise.op == "==" and premise.args[0].op in CALCULUS and premise.args[1].op == "variable":
                name, binder = premise.args[1].name, substitute(premise.args[0], values, functions)
                if name not in values:
                    lemmas += (found.get(canonical(binder)) or (evaluate or self.evaluate)(binder),)
                    values[name] = right_side(lemmas[-1])
        return self.settle(kernel.axiom(rule, values | functions), *lemmas)

    def solve(
        self,
        goal: Term,
        using: Iterable[Theorem],
        milliseconds: int = 1000,
        *,
        normalise: bool = True,
        integers: bool = False,
    ) -> Theorem:
        self.check_time()
        return self.facts.solve(
            goal, using, normalise, integers, min(milliseconds, int(self.search.seconds_left * 1000) + 1)
        )

    def glue(self, goal: Term, *lemmas: Theorem) -> Theorem:
        """A goal that follows from the lemmas by logic and little else."""
        nearby = self.related(all_of(goal, *(lemma.conclusion for lemma in lemmas)))
        return first(
            lambda: self.solve(goal, lemmas, normalise=False),
            lambda: self.solve(goal, [*lemmas, *nearby]),
            lambda: self.knowing(*lemmas).facts.decide(goal),
            otherwise=goal,
        )

    def related(self, goal: Term) -> list[Theorem]:
        return [self.statements[canonical(fact)] for fact in self.facts.context.related(goal)]

    def sample(self, *terms: Term) -> list[Point]:
        """A few points that meet the hypotheses, as far as numbers can tell."""
        names = frozenset().union(*(term.free for term in (*terms, *self.given)))
        if any("Integral" in h.ops for h in self.given if h.op == "=="):  # balls are slow, and never show it
            return []
        return typical_points(self.given, names)

    def plausible(self, goal: Term) -> bool:
        """False if the goal fails at a sampled point, so that no search is worth starting."""
        if "Integral" in goal.ops:
            return True
        failures = [point for point in self.sample(goal) if truth_at(goal, point) in ("false", "undefined")]
        self.search.suspects += failures[:1]
        return not failures


def for_all(theorem: Theorem, x: Term, condition: Term) -> Theorem:
    return kernel.generalise(kernel.discharge(theorem, condition), x.name)
