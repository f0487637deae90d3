"""Theorems, and the rules that make them. No other file can.

A theorem says: at every real point, and for all unknown functions, that make its hypotheses true, its
conclusion is true. A comparison is true only if both sides have a value. A rule's side conditions become
hypotheses of what it returns, and `cut` removes them once they are proved.

A rule works out a sequent. Only `_rule` turns that into a theorem, and it records the call as it does so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import wraps
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn, ParamSpec, final
from weakref import WeakKeyDictionary

from ..laws import LAWS
from ..syntax.binders import DISCRETE
from ..syntax.names import DRAWN
from ..syntax.substitution import Lambda, body_at, canonical, replace, substitute
from ..syntax.terms import (
    FALSE,
    NOTATION,
    Term,
    add,
    all_of,
    any_of,
    conjuncts,
    infinite,
    lift,
    make,
    mul,
    subterms,
    variable,
)
from . import axioms, balls, calculus, chance, series, smt
from .calls import Call
from .context import Context, evaluated_in
from .errors import Rejected
from .signs import POLYNOMIAL

_LONGEST_UNROLLING = 400
_Arguments = ParamSpec("_Arguments")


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

    @property
    def call(self) -> Call:
        """How it was made."""
        _read(self)
        return _made[self][1]


_made: WeakKeyDictionary[Theorem, tuple[_Sequent, Call]] = WeakKeyDictionary()
_rules: dict[str, Callable[..., Theorem]] = {}
RULES = MappingProxyType(_rules)


def _read(theorem: Theorem) -> _Sequent:
    """What a theorem says, if the kernel made it."""
    if type(theorem) is not Theorem or (entry := _made.get(theorem)) is None:
        raise TypeError("this is not a theorem of the kernel")
    return entry[0]


def _rule(work_out: Callable[_Arguments, _Sequent]) -> Callable[_Arguments, Theorem]:
    """The rule that makes a theorem of this function's sequent. It takes its arguments by position."""

    @wraps(work_out)
    def rule(*given: Any) -> Theorem:
        arguments = [tuple(argument) if isinstance(argument, Iterator) else argument for argument in given]
        sequent, theorem = untyped(*arguments), object.__new__(Theorem)
        _made[theorem] = sequent, Call(work_out.__qualname__, recorded(arguments))
        return theorem

    untyped: Callable[..., _Sequent] = work_out
    _rules[work_out.__qualname__] = rule
    return _rules[work_out.__qualname__]


def recorded(value: Any) -> Any:
    """A copy of a rule's argument, with each theorem and each `Facts` replaced by the call that made it."""
    if type(value) is Theorem or type(value) is Facts:
        return value.call
    if isinstance(value, (Term, Lambda, str)) or not isinstance(value, Iterable):
        return value
    if isinstance(value, Mapping):
        return MappingProxyType({name: recorded(part) for name, part in value.items()})
    return tuple([recorded(part) for part in value])


def _sequent(
    conclusion: Term, *sources: _Sequent, needing: Iterable[Term] = (), citing: Iterable[str] = ()
) -> _Sequent:
    """The conclusion, under all the hypotheses and citations of its sources, and some more."""
    hypotheses = frozenset(needing).union(*(source.hypotheses for source in sources))
    _require(all(type(s) is Term and s.is_statement for s in (conclusion, *hypotheses)), "expected a statement")
    _require(all(s.ops.isdisjoint(NOTATION) for s in (conclusion, *hypotheses)), "notation must be written out")
    return _Sequent(hypotheses, conclusion, frozenset(citing).union(*(source.cited for source in sources)))


def _require(condition: bool, complaint: str) -> None:
    """Refuse the use of a rule unless the condition holds."""
    if not condition:
        raise Rejected(complaint)


def _without(theorem: Theorem, hypothesis: Term) -> _Sequent:
    """What the theorem says, less a hypothesis and its parts. The caller must make up for them."""
    parts = {canonical(part) for part in (hypothesis, *conjuncts(hypothesis))}
    sequent = _read(theorem)
    return sequent._replace(hypotheses=frozenset(h for h in sequent.hypotheses if canonical(h) not in parts))


def establishes(theorem: Theorem, claim: Term, given: Iterable[Term]) -> bool:
    """Whether this is a theorem of exactly this claim, from no more than these hypotheses."""
    allowed = {canonical(part) for hypothesis in given for part in (hypothesis, *conjuncts(hypothesis))}
    hypotheses, conclusion, _ = _read(theorem)
    return canonical(conclusion) is canonical(claim) and set(map(canonical, hypotheses)) <= allowed


# Logic


@_rule
def assume(statement: Term) -> _Sequent:
    """A statement holds wherever it is assumed."""
    return _sequent(statement, needing=[statement])


@_rule
def cut(theorem: Theorem, lemma: Theorem) -> _Sequent:
    """Remove the hypothesis that the lemma proves."""
    return _sequent(_read(theorem).conclusion, _without(theorem, _read(lemma).conclusion), _read(lemma))


@_rule
def discharge(theorem: Theorem, hypothesis: Term) -> _Sequent:
    """A hypothesis becomes a condition within the conclusion."""
    return _sequent(make("when", hypothesis, _read(theorem).conclusion), _without(theorem, hypothesis))


@_rule
def undischarge(theorem: Theorem) -> _Sequent:
    """The condition of an implication becomes a hypothesis."""
    sequent = _read(theorem)
    _require(sequent.conclusion.op in ("when", "implies"), "not an implication")
    return _sequent(sequent.conclusion.args[1], sequent, needing=sequent.conclusion.args[:1])


@_rule
def conjoin(*theorems: Theorem) -> _Sequent:
    """All the conclusions hold together."""
    sequents = list(map(_read, theorems))
    return _sequent(make("and", *(sequent.conclusion for sequent in sequents)), *sequents)


@_rule
def conjunct(theorem: Theorem, part: Term) -> _Sequent:
    """A part of a conjunction holds by itself."""
    _require(part in conjuncts(_read(theorem).conclusion), "not a part of the conclusion")
    return _sequent(part, _read(theorem))


@_rule
def cases(*branches: tuple[Term, Theorem]) -> _Sequent:
    """What holds in each case holds when one of the cases does."""
    conclusions = [_read(theorem).conclusion for _, theorem in branches]
    _require(len(set(map(canonical, conclusions))) == 1, "the cases reach different conclusions")
    sequents = [_without(theorem, case) for case, theorem in branches]
    return _sequent(conclusions[0], *sequents, needing=[any_of(*(case for case, _ in branches))])


@_rule
def chain(first: Theorem, second: Theorem) -> _Sequent:
    """From a < b and b <= c, a < c; and likewise for other relations that run one way."""
    left, right = _read(first), _read(second)
    relations = {left.conclusion.op, right.conclusion.op}
    way = next((way for way in "<>" if relations <= {"==", way, way + "="}), "")
    _require(bool(way) and canonical(left.conclusion.args[1]) is canonical(right.conclusion.args[0]), "not a chain")
    relation = way if way in relations else way + "=" if way + "=" in relations else "=="
    return _sequent(make(relation, left.conclusion.args[0], right.conclusion.args[1]), left, right)


@_rule
def generalise(theorem: Theorem, name: str) -> _Sequent:
    """The conclusion holds for every value of a variable that no hypothesis mentions."""
    sequent = _read(theorem)
    _require(not any(name in h.free for h in sequent.hypotheses), f"a hypothesis restricts {name}")
    return _sequent(make("forall", sequent.conclusion, name=name), sequent)


@_rule
def specialise(theorem: Theorem, value: Term) -> _Sequent:
    """A universal statement holds at any term that has a value."""
    sequent = _read(theorem)
    _require(sequent.conclusion.op == "forall" and not value.is_statement, "not a universal statement and a number")
    return _sequent(body_at(sequent.conclusion, value), sequent, needing=[make("defined", value)])


def _sorted_out(meanings: Mapping[str, Term | Lambda]) -> tuple[dict[str, Term], dict[str, Lambda]]:
    """The meanings of variables, and those of unknown functions."""
    pairs = list(meanings.items())
    values = {name: meaning for name, meaning in pairs if isinstance(meaning, Term)}
    _require(not any(value.is_statement for value in values.values()), "a variable stands for a number")
    _require(not any(name.partition(DRAWN)[2] in LAWS for name, _ in pairs), "a draw already has its meaning")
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


@_rule
def instantiate(theorem: Theorem, meanings: Mapping[str, Term | Lambda]) -> _Sequent:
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
    return _sequent(substitute(conclusion, values, functions), needing=needed, citing=cited)


@_rule
def rewrite(theorem: Theorem, equation: Theorem, target: Term) -> _Sequent:
    """Conclude the target, which becomes the theorem when the equation's left side is replaced by its right."""
    sequent, equality = _read(theorem), _read(equation)
    _require(equality.conclusion.op == "==", "not an equation")
    rewritten = replace(target, *equality.conclusion.args)
    _require(canonical(rewritten) is canonical(sequent.conclusion), "the equation does not lead to the theorem")
    return _sequent(target, sequent, equality)


# Calculus


@_rule
def axiom(name: str, meanings: Mapping[str, Term | Lambda]) -> _Sequent:
    """An instance of an axiom, with its premises as hypotheses."""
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
    return _sequent(conclusion, needing=[*premises, *needed], citing=([name] if name in axioms.CITED else []))


@_rule
def of_chance(name: str, *arguments: Any) -> _Sequent:
    """A law of probability that turns on which draws its terms hold, with its premises as hypotheses."""
    _require(name in chance.RULES, f"there is no rule '{name}'")
    conclusion, premises = chance.RULES[name](*arguments)
    return _sequent(conclusion, needing=(part for premise in premises for part in conjuncts(premise)))


@_rule
def differentiate(derivative: Term) -> _Sequent:
    """A derivative equals what the rules of differentiation give, where its body is smooth."""
    _require(derivative.op == "Derivative", "not a derivative")
    equation = make("==", derivative, calculus.derivative_at(derivative))
    return _sequent(equation, needing=conjuncts(calculus.smooth_at(derivative)))


@_rule
def unroll(total: Term) -> _Sequent:
    """A sum or a product between two integer literals equals its terms, written out."""
    is_known = total.op in DISCRETE and all(end.is_integer_literal for end in total.args[1:])
    _require(is_known, "not a sum or a product of known length")
    first, last = (int(end.number) for end in total.args[1:])
    _require(-1 <= last - first < _LONGEST_UNROLLING, "the sum is reversed or too long")
    terms = [body_at(total, lift(index)) for index in range(first, last + 1)]
    written = add(*terms) if total.op == "Sum" else mul(*terms)
    return _sequent(make("==", total, written), needing=[make("defined", make("add", 0, *terms))])


@_rule
def evaluate(statement: Term) -> _Sequent:
    """A statement without variables, confirmed in exact or ball arithmetic."""
    _require(statement.is_statement and balls.settled(statement, {}) is True, "the statement is not true")
    return _sequent(statement)


@_rule
def subdivide(statement: Term, box: Mapping[str, tuple[Fraction, Fraction]], most_boxes: int) -> _Sequent:
    """A statement confirmed by ball arithmetic on every piece of a closed box."""
    sides = {name: (Fraction(low), Fraction(high)) for name, (low, high) in box.items()}
    _require(statement.is_statement and balls.holds_on_box(statement, sides, most_boxes), "subdivision did not show it")
    inside = [all_of(make("<=", low, variable(x)), make("<=", variable(x), high)) for x, (low, high) in sides.items()]
    return _sequent(statement, needing=inside)


@_rule
def solvable(statement: Term, milliseconds: int) -> _Sequent:
    """An algebraic statement is true at some point: it is not the case that it fails everywhere."""
    _require(statement.is_statement and smt.is_seen_exactly(statement), "not an algebraic statement")
    _require(smt.satisfiable(Context(()).problem([statement], False).source, milliseconds), "no point was found")
    nowhere = make("when", statement, FALSE)
    for name in sorted(statement.free):
        nowhere = make("forall", nowhere, name=name)
    return _sequent(make("not", nowhere))


@final
class Facts:
    """Some theorems, and the rules that draw on all of them. It remembers the side conditions it has shown."""

    __slots__ = ("_call", "_context", "_sources")

    def __init__(self, theorems: Iterable[Theorem]) -> None:
        theorems = tuple(theorems)
        self._sources, self._call = tuple(map(_read, theorems)), Call("Facts", (recorded(theorems),))
        self._context = Context(source.conclusion for source in self._sources)

    @property
    def call(self) -> Call:
        return self._call

    @property
    def context(self) -> Context:
        return self._context

    @_rule
    def decide(self, goal: Term) -> _Sequent:
        """The goal follows from the facts by the normal form, the signs of its factors, and a short call to z3."""
        _require(goal.is_statement and self._context.holds(goal), "not shown by real arithmetic")
        return _sequent(goal, *self._sources)

    @_rule
    def solve(
        self, goal: Term, using: Iterable[Theorem], normalise: bool, exact_integers: bool, milliseconds: int
    ) -> _Sequent:
        """The goal follows by z3 from the chosen theorems, read in the light of the facts."""
        chosen = list(map(_read, using))
        statements = [sequent.conclusion for sequent in chosen]
        _require(self._context.entails(goal, statements, normalise, exact_integers, milliseconds), "not shown by z3")
        return _sequent(goal, *self._sources, *chosen)

    @_rule
    def take_limit(self, limit: Term) -> _Sequent:
        """A limit equals what the dominant term of its expansion tends to."""
        _require(limit.op == "Limit", "not a limit")
        return _sequent(make("==", limit, series.limit_value(self._context, limit)), *self._sources)
