"""Theorems, and the rules that make them. No other file can.

A theorem says: at every real point, and for all unknown functions, that make its hypotheses true, its
conclusion is true. A comparison is true only if both sides have a value. A rule's side conditions become
hypotheses of what it returns, and `cut` removes them once they are proved.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, NoReturn, final
from weakref import WeakKeyDictionary

from ..syntax.substitution import Lambda, body_at, canonical, replace, substitute
from ..syntax.terms import FALSE, SIDES, Term, add, all_of, any_of, conjuncts, infinite, lift, make, subterms, variable
from . import axioms, balls, calculus, series, smt
from .context import Context, evaluated_in
from .errors import Rejected
from .signs import POLYNOMIAL

_LONGEST_UNROLLING = 400


class _Sequent(NamedTuple):
    hypotheses: frozenset[Term]
    conclusion: Term
    cited: frozenset[str]


@final
class Theorem:
    """An empty token. What it says is kept in a private table, so a forged one says nothing."""

    __slots__ = ("__weakref__",)

    def __new__(cls) -> Theorem:
        raise TypeError("only a kernel rule can make a theorem")

    def __init_subclass__(cls) -> None:
        raise TypeError("Theorem cannot be subclassed")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a theorem cannot be copied or stored")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion!r}"

    @property
    def hypotheses(self) -> frozenset[Term]:
        return _read(self).hypotheses

    @property
    def conclusion(self) -> Term:
        return _read(self).conclusion

    @property
    def cited(self) -> frozenset[str]:
        return _read(self).cited


_made: WeakKeyDictionary[Theorem, _Sequent] = WeakKeyDictionary()


def _read(theorem: Theorem) -> _Sequent:
    if type(theorem) is not Theorem or theorem not in _made:
        raise TypeError("this is not a theorem of the kernel")
    return _made[theorem]


def _theorem(conclusion: Term, *sources: _Sequent, needing: Iterable[Term] = (), citing: Iterable[str] = ()) -> Theorem:
    hypotheses = frozenset(needing).union(*(source.hypotheses for source in sources))
    _require(all(type(s) is Term and s.is_statement for s in (conclusion, *hypotheses)), "expected a statement")
    _require(all(s.ops.isdisjoint(SIDES) for s in (conclusion, *hypotheses)), "notation must be written out")
    theorem = object.__new__(Theorem)
    _made[theorem] = _Sequent(hypotheses, conclusion, frozenset(citing).union(*(source.cited for source in sources)))
    return theorem


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def _without(theorem: Theorem, hypothesis: Term) -> _Sequent:
    parts = {canonical(part) for part in (hypothesis, *conjuncts(hypothesis))}
    sequent = _read(theorem)
    return sequent._replace(hypotheses=frozenset(h for h in sequent.hypotheses if canonical(h) not in parts))


def establishes(theorem: Theorem, claim: Term, given: Iterable[Term]) -> bool:
    """Whether this is a theorem of exactly this claim, from no more than these hypotheses."""
    allowed = {canonical(part) for hypothesis in given for part in (hypothesis, *conjuncts(hypothesis))}
    hypotheses, conclusion, _ = _read(theorem)
    return canonical(conclusion) is canonical(claim) and set(map(canonical, hypotheses)) <= allowed


# Logic


def assume(statement: Term) -> Theorem:
    return _theorem(statement, needing=[statement])


def cut(theorem: Theorem, lemma: Theorem) -> Theorem:
    """Remove the hypothesis that the lemma proves."""
    return _theorem(_read(theorem).conclusion, _without(theorem, _read(lemma).conclusion), _read(lemma))


def discharge(theorem: Theorem, hypothesis: Term) -> Theorem:
    return _theorem(make("when", hypothesis, _read(theorem).conclusion), _without(theorem, hypothesis))


def undischarge(theorem: Theorem) -> Theorem:
    sequent = _read(theorem)
    _require(sequent.conclusion.op in ("when", "implies"), "not an implication")
    return _theorem(sequent.conclusion.args[1], sequent, needing=sequent.conclusion.args[:1])


def conjoin(*theorems: Theorem) -> Theorem:
    sequents = list(map(_read, theorems))
    return _theorem(make("and", *(sequent.conclusion for sequent in sequents)), *sequents)


def conjunct(theorem: Theorem, part: Term) -> Theorem:
    _require(part in conjuncts(_read(theorem).conclusion), "not a part of the conclusion")
    return _theorem(part, _read(theorem))


def cases(*branches: tuple[Term, Theorem]) -> Theorem:
    """What holds in each case holds when one of the cases does."""
    conclusions = [_read(theorem).conclusion for _, theorem in branches]
    _require(len(set(map(canonical, conclusions))) == 1, "the cases reach different conclusions")
    sequents = [_without(theorem, case) for case, theorem in branches]
    return _theorem(conclusions[0], *sequents, needing=[any_of(*(case for case, _ in branches))])


def chain(first: Theorem, second: Theorem) -> Theorem:
    """From a < b and b <= c, a < c; and likewise for other relations that run one way."""
    left, right = _read(first), _read(second)
    relations = {left.conclusion.op, right.conclusion.op}
    way = next((way for way in "<>" if relations <= {"==", way, way + "="}), "")
    _require(bool(way) and canonical(left.conclusion.args[1]) is canonical(right.conclusion.args[0]), "not a chain")
    relation = way if way in relations else way + "=" if way + "=" in relations else "=="
    return _theorem(make(relation, left.conclusion.args[0], right.conclusion.args[1]), left, right)


def generalise(theorem: Theorem, name: str) -> Theorem:
    sequent = _read(theorem)
    _require(not any(name in h.free for h in sequent.hypotheses), f"a hypothesis restricts {name}")
    return _theorem(make("forall", sequent.conclusion, name=name), sequent)


def specialise(theorem: Theorem, value: Term) -> Theorem:
    sequent = _read(theorem)
    _require(sequent.conclusion.op == "forall" and not value.is_statement, "not a universal statement and a number")
    return _theorem(body_at(sequent.conclusion, value), sequent, needing=[make("defined", value)])


def _sorted_out(meanings: Mapping[str, Term | Lambda]) -> tuple[dict[str, Term], dict[str, Lambda]]:
    pairs = list(meanings.items())
    values = {name: meaning for name, meaning in pairs if isinstance(meaning, Term)}
    _require(not any(value.is_statement for value in values.values()), "a variable stands for a number")
    return values, {name: Lambda(tuple(f.parameters), f.body) for name, f in pairs if isinstance(f, Lambda)}


def strict(functions: Mapping[str, Lambda], *statements: Term) -> dict[str, Lambda]:
    """f(u) has a value only if u has. Where u may have none, make sure that the body still needs it."""
    parts = (part for statement in statements for part in subterms(statement, under_binders=True))
    risky = {part.name for part in parts if part.op == "call" and not part.ops <= POLYNOMIAL | {"call"}}
    needy = {}
    for name, (parameters, body) in functions.items():
        unused = [p for p in map(variable, parameters) if p not in evaluated_in(make("defined", body))]
        needy[name] = Lambda(parameters, add(body, *(0 * p for p in unused if name in risky)))
    return needy


def instantiate(theorem: Theorem, meanings: Mapping[str, Term | Lambda]) -> Theorem:
    """Give meanings to variables and unknown functions. Each must have a value, a function everywhere."""
    hypotheses, conclusion, cited = _read(theorem)
    values, functions = _sorted_out(meanings)
    needed = [make("defined", value) for value in values.values()]
    for parameters, body in functions.values():
        _require(not body.is_statement, "an unknown function stands for a number")
        total = make("defined", body)
        for name in parameters:
            total = make("forall", total, name=name)
        needed.append(total)
    functions = strict(functions, conclusion, *hypotheses)
    needed += [substitute(hypothesis, values, functions) for hypothesis in hypotheses]
    return _theorem(substitute(conclusion, values, functions), needing=needed, citing=cited)


def rewrite(theorem: Theorem, equation: Theorem, target: Term) -> Theorem:
    """Conclude the target, which becomes the theorem when the equation's left side is replaced by its right."""
    sequent, equality = _read(theorem), _read(equation)
    _require(equality.conclusion.op == "==", "not an equation")
    rewritten = replace(target, *equality.conclusion.args)
    _require(canonical(rewritten) is canonical(sequent.conclusion), "the equation does not lead to the theorem")
    return _theorem(target, sequent, equality)


# Calculus


def axiom(name: str, meanings: Mapping[str, Term | Lambda]) -> Theorem:
    """An instance of a rule in axioms.py, with its premises as hypotheses."""
    _require(name in axioms.RULES, f"there is no rule '{name}'")
    schema, (values, functions) = axioms.schema(name), _sorted_out(meanings)
    parts = [part for statement in schema for part in subterms(statement, under_binders=True)]
    wanted = {part.name: part.is_statement for part in parts if part.op in ("call", "predicate")}
    _require(
        wanted == {f: meaning.body.is_statement for f, meaning in functions.items()}, "wrong functions for the rule"
    )
    *premises, conclusion = (substitute(statement, values, functions) for statement in schema)
    known = set().union(*map(evaluated_in, premises))
    finite = [value for n, value in values.items() if not (n in axioms.ENDS and infinite(value))]
    needed = [
        make("defined", value) for value in finite if value.args or value.op == "oo" if canonical(value) not in known
    ]
    return _theorem(conclusion, needing=[*premises, *needed], citing=([name] if name in axioms.CITED else []))


def differentiate(derivative: Term) -> Theorem:
    _require(derivative.op == "Derivative", "not a derivative")
    equation = make("==", derivative, calculus.derivative_at(derivative))
    return _theorem(equation, needing=conjuncts(calculus.smooth_at(derivative)))


def unroll(total: Term) -> Theorem:
    """Write out a sum between two integer literals."""
    _require(total.op == "Sum" and all(end.is_integer_literal for end in total.args[1:]), "not a sum of known length")
    first, last = (int(end.number) for end in total.args[1:])
    _require(-1 <= last - first < _LONGEST_UNROLLING, "the sum is reversed or too long")
    written = make("add", 0, *(body_at(total, lift(index)) for index in range(first, last + 1)))
    return _theorem(make("==", total, add(*written.args)), needing=[make("defined", written)])


def evaluate(statement: Term) -> Theorem:
    """A statement without variables, confirmed in exact or ball arithmetic."""
    _require(statement.is_statement and balls.settled(statement, {}) is True, "the statement is not true")
    return _theorem(statement)


def subdivide(statement: Term, box: Mapping[str, tuple[Fraction, Fraction]], most_boxes: int) -> Theorem:
    """A statement confirmed by ball arithmetic on every piece of a closed box."""
    sides = {name: (Fraction(low), Fraction(high)) for name, (low, high) in box.items()}
    _require(statement.is_statement and balls.holds_on_box(statement, sides, most_boxes), "subdivision did not show it")
    inside = [all_of(make("<=", low, variable(x)), make("<=", variable(x), high)) for x, (low, high) in sides.items()]
    return _theorem(statement, needing=inside)


def solvable(statement: Term, milliseconds: int) -> Theorem:
    """An algebraic statement is true at some point: it is not the case that it fails everywhere."""
    _require(statement.is_statement and smt.is_seen_exactly(statement), "not an algebraic statement")
    _require(smt.satisfiable(Context(()).problem([statement], False).source, milliseconds), "no point was found")
    nowhere = make("when", statement, FALSE)
    for name in sorted(statement.free):
        nowhere = make("forall", nowhere, name=name)
    return _theorem(make("not", nowhere))


@final
class Facts:
    """Some theorems, and the rules that draw on all of them. It remembers the side conditions it has shown."""

    __slots__ = ("_context", "_sources")

    def __init__(self, theorems: Iterable[Theorem]) -> None:
        self._sources = tuple(map(_read, theorems))
        self._context = Context(source.conclusion for source in self._sources)

    @property
    def context(self) -> Context:
        return self._context

    def decide(self, goal: Term) -> Theorem:
        """By the normal form, the signs of its factors, and a short call to z3."""
        _require(goal.is_statement and self._context.holds(goal), "not shown by real arithmetic")
        return _theorem(goal, *self._sources)

    def solve(
        self, goal: Term, using: Iterable[Theorem], normalise: bool, exact_integers: bool, milliseconds: int
    ) -> Theorem:
        """By z3, from the chosen theorems."""
        chosen = list(map(_read, using))
        statements = [sequent.conclusion for sequent in chosen]
        _require(self._context.entails(goal, statements, normalise, exact_integers, milliseconds), "not shown by z3")
        return _theorem(goal, *self._sources, *chosen)

    def take_limit(self, limit: Term) -> Theorem:
        _require(limit.op == "Limit", "not a limit")
        return _theorem(make("==", limit, series.limit_value(self._context, limit)), *self._sources)
