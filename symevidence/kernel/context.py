"""What follows from some facts by real arithmetic. Every answer of True is sound; False means "not shown".

No answer may depend on what was asked before, since a replay asks only the questions that a proof needs.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from ..syntax.substitution import canonical
from ..syntax.terms import BINDERS, CALCULUS, RELATIONS, TRUE, Term, conjuncts, linked, make, mul, subterms
from . import balls
from .algebra import as_term
from .calculus import domain, strict_arguments
from .errors import Rejected
from .normal import Normaliser
from .signs import POLYNOMIAL, SIGNS, SignTable
from .smt import Problem, is_unhurried, may_be_infinite, unsatisfiable
from .spot_checks import fails_somewhere

_SIDE_CONDITION_MILLISECONDS = 700
_ALGEBRAIC = frozenset({"number", "variable", "pi", "add", "mul", "neg", "div", "sqrt", "Abs", "Max", "Min"})


def evaluated_in(fact: Term) -> set[Term]:
    """Terms that have a finite value if the fact is true."""
    found: set[Term] = set()
    if fact.op in RELATIONS or fact.op in ("integer", "defined") and not fact.args[0].is_statement:
        pending = [arg for arg in fact.args if fact.op not in RELATIONS or not may_be_infinite(arg)]
        if fact.op == "==" and pending:
            pending = list(fact.args)
        while pending:
            if (term := pending.pop()) not in found:
                found.add(term)
                pending += strict_arguments(term)
    return set(map(canonical, found))


@lru_cache(maxsize=1 << 12)
def _atoms(statement: Term) -> frozenset[Term]:
    """The transcendental and unknown parts."""
    parts = [t for t in subterms(statement) if t.op not in _ALGEBRAIC and (not t.is_statement or t.op == "forall")]
    return frozenset(canonical(t) for t in parts if t.op != "pow" or t.args[1].op != "number")


class _AsWritten:
    def __init__(self, signs: SignTable, normaliser: Normaliser) -> None:
        self._signs, self._normaliser = signs, normaliser

    def evidently_defined(self, term: Term) -> bool:
        return self._signs.defined(term)

    def is_integer(self, term: Term) -> bool:
        return term.ops.isdisjoint({"pow"}) and self._normaliser.is_integer(term)

    def with_same_value(self, term: Term) -> Term:
        return term

    def with_same_sign(self, term: Term) -> Term:
        return term


class _Normalised(_AsWritten):
    def is_integer(self, term: Term) -> bool:
        with suppress(Rejected):
            return self._normaliser.is_integer(term) or self._normaliser.is_whole(self._normaliser.form(term))
        return False

    def with_same_value(self, term: Term) -> Term:
        with suppress(Rejected):
            return as_term(self._normaliser.form(term))
        return term

    def with_same_sign(self, term: Term) -> Term:
        # The sign table comes from the polynomial facts, so it must not be used to simplify them away.
        return term if term.ops <= POLYNOMIAL else self.telling_factors(term)

    def telling_factors(self, term: Term) -> Term:
        try:
            form = self._normaliser.form(term)
        except Rejected:
            return term
        factors = [
            base.args[0] ** 2 if base.op == "Abs" else base ** (2 - power % 2)
            for base, power in form.powers
            if self._signs.signs(base) != SIGNS[">"]
        ]
        return mul((form.coefficient > 0) - (form.coefficient < 0), *factors)


class Context:
    __slots__ = ("_facts", "_stated", "_holds", "_defined", "_never", "_signs", "_normaliser", "_readers")

    def __init__(self, facts: Iterable[Term]) -> None:
        if hasattr(self, "_facts"):
            raise TypeError("the facts of a context cannot be changed")
        self._facts = tuple(dict.fromkeys(part for fact in facts for part in conjuncts(fact)))
        self._stated = frozenset(map(canonical, (TRUE, *self._facts)))
        self._holds = dict.fromkeys(self._stated, True)
        self._defined = {term: True for fact in self._facts for term in evaluated_in(fact)}
        self._never: dict[tuple[Term, str], bool] = {}
        self._signs = SignTable(self._facts)
        integers = frozenset(fact.args[0] for fact in self._facts if fact.op == "integer")
        self._normaliser = Normaliser(self.never, self._holds_as_written, integers, self._equations())
        self._readers = _AsWritten(self._signs, self._normaliser), _Normalised(self._signs, self._normaliser)

    @property
    def normaliser(self) -> Normaliser:
        return self._normaliser

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(fact.free for fact in self._facts))

    def _equations(self) -> dict[Term, Term]:
        """Facts that give the value of a variable, an unknown function or a binder."""
        equations: dict[Term, Term] = {}
        for fact in self._facts:
            if fact.op == "==" and "oo" not in (fact.args[0].op, fact.args[1].op):
                for unknown, value in (fact.args, fact.args[::-1]):
                    is_unknown = unknown.op in CALCULUS or unknown.op in ("variable", "call", "floor")
                    is_new = (key := canonical(unknown)) not in equations
                    if is_unknown and is_new and key not in map(canonical, subterms(value)):
                        equations[key] = value
                        break
        return equations

    def related(self, goal: Term) -> list[Term]:
        """The facts that are quick to use and share variables with the goal, directly or through others."""
        atoms = _atoms(goal)
        usable = [
            fact
            for fact in self._facts
            if (_atoms(fact) <= atoms or fact.size <= 12 and fact.ops.isdisjoint(BINDERS))
            and (fact.op != "==" or fact.size <= 60)
        ]
        names = linked(goal.free, usable)
        return [fact for fact in usable if fact.free <= names]

    def problem(self, statements: Iterable[Term], normalise: bool, exact_integers: bool = False) -> Problem:
        return Problem(self._readers[normalise], statements, exact_integers)

    def entails(
        self, goal: Term, facts: Iterable[Term], normalise: bool, exact_integers: bool, milliseconds: int
    ) -> bool:
        """Whether the goal follows from this context together with further facts, of which z3 sees these."""
        facts, fails = tuple(facts), make("not", make("when", TRUE, goal))
        # The points pass over some facts that the normal form may use, so they must not have the last word on a proof.
        if not is_unhurried() and fails_somewhere(goal, facts, self._facts):
            return False
        return unsatisfiable(self.problem([*facts, fails], normalise, exact_integers).source, milliseconds)

    def _follows(self, goal: Term, normalise: bool) -> bool:
        if not goal.free and goal.ops.isdisjoint(BINDERS):
            with suppress(balls.Unsure):
                return balls.settled(goal, {}) is True
        return self.entails(goal, self.related(goal), normalise, False, _SIDE_CONDITION_MILLISECONDS)

    def _holds_as_written(self, goal: Term) -> bool:
        return canonical(goal) in self._stated or self._signs.shows(goal) or self._follows(goal, False)

    def never(self, term: Term, relation: str) -> bool:
        """Whether the term cannot stand in this relation to zero. The normal form asks this, so it uses none."""
        if (term, relation) not in self._never:
            signs = self._signs.signs(term)
            self._never[term, relation] = signs.isdisjoint(SIGNS[relation]) or (
                not signs <= SIGNS[relation]
                and self._follows(make("when", make(relation, term, 0), make("not", TRUE)), False)
            )
        return self._never[term, relation]

    def defined(self, term: Term) -> bool:
        if (key := canonical(term)) not in self._defined:
            if term.op in CALCULUS:
                self._defined[key] = self._follows(make("defined", term), False)
            else:
                self._defined[key] = all(map(self.defined, strict_arguments(term))) and self.holds(domain(term))
        return self._defined[key]

    def holds(self, goal: Term) -> bool:
        if (key := canonical(goal)) not in self._holds:
            self._holds[key] = self._signs.shows(goal) or self._decided(goal)
        return self._holds[key]

    def _decided(self, goal: Term) -> bool:
        op, args = goal.op, goal.args
        if op == "and":
            return all(map(self.holds, args))
        if op == "defined" and not args[0].is_statement:
            return self.defined(args[0])
        if op in RELATIONS and not any(map(may_be_infinite, args)):
            if not all(map(self.defined, args)):
                return False
            gap = self._readers[1].telling_factors(args[0] - args[1])
            if self._signs.signs(gap) <= SIGNS[op]:
                return True
            known = make("and", *(make("defined", arg) for arg in args))
            return self._follows(make(op, gap, 0), True) or self._follows(make("when", known, goal), True)
        return op == "or" and self.holds(args[0]) or self._follows(goal, True)
