"""The ideas in a proof record: which axioms, laws of chance and lemmas it used, and at what."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..derivation.result import library
from ..kernel import axioms, chance
from ..kernel.calls import Call
from ..kernel.theorem import Theorem
from ..syntax.binders import AVERAGES, RANGED
from ..syntax.chance import named
from ..syntax.substitution import Lambda, canonical, substitute
from ..syntax.terms import Term

TOTALS = RANGED | AVERAGES


class Move(NamedTuple):
    """In the conclusion of an axiom about a total, each total that a premise evaluates stands for its value."""

    name: str
    meanings: Mapping[str, Any]
    conclusion: Term


def _instance(name: str, statement: Term, meanings: Mapping[str, Any], premises: tuple[Term, ...] = ()) -> Move:
    functions = {key: meaning for key, meaning in meanings.items() if isinstance(meaning, Lambda)}
    values = {key: meaning for key, meaning in meanings.items() if key not in functions}
    evaluated = (p.args for p in premises if p.op == "==" and p.args[0].op in TOTALS and p.args[1].op == "variable")
    totals = {value.name: substitute(total, values, functions) for total, value in evaluated}
    return Move(name, meanings, substitute(statement, values | totals, functions))


def _at(move: Move, instances: tuple[Mapping[str, Any], ...]) -> Move:
    """A general theorem's move, at the values to which that theorem was applied."""
    for values in reversed(instances):
        numbers = {name: value for name, value in values.items() if isinstance(value, Term)}
        meanings = {
            key: Lambda(m.parameters, substitute(m.body, {k: v for k, v in numbers.items() if k not in m.parameters}))
            if isinstance(m, Lambda)
            else substitute(m, numbers)
            for key, m in move.meanings.items()
        }
        move = Move(move.name, meanings, substitute(move.conclusion, numbers))
    return move


def moves_in(theorem: Theorem) -> Iterator[Move]:
    """The last first. A lemma's own proof is not entered."""
    proved = ((id, result.known_theorem) for id, result in library().items())
    lemmas = {known.call: (id, known.conclusion) for id, known in proved if known is not None}
    seen: set[tuple[Call, int]] = set()
    pending: list[tuple[Any, tuple[Mapping[str, Any], ...]]] = [(theorem.call, ())]
    while pending:
        call, instances = pending.pop()
        if isinstance(call, tuple):
            pending += ((part, instances) for part in reversed(call))
        elif (
            isinstance(call, Call)
            and call not in lemmas
            and (key := (call, id(instances[-1:] and instances[-1]))) not in seen
        ):
            seen.add(key)
            first, *rest = call.arguments or (None,)
            if call.rule == "axiom":
                *premises, conclusion = axioms.schema(first)
                yield _at(_instance(first, conclusion, rest[0], tuple(premises)), instances)
            elif call.rule == "of_chance":
                meanings = {"X": named(rest[2])} if first == "average_over" else {}
                yield _at(Move(first, meanings, chance.RULES[first](*rest)[0]), instances)
            elif call.rule == "instantiate" and first in lemmas:
                yield _at(_instance(*lemmas[first], rest[0]), instances)
            else:
                pending.append(
                    (first, (*instances, rest[0])) if call.rule == "instantiate" else (call.arguments, instances)
                )


def evaluations(theorem: Theorem) -> dict[Term, list[Move]]:
    """The moves that say what a total equals, by that total in its canonical spelling."""
    found: dict[Term, list[Move]] = {}
    for move in moves_in(theorem):
        if move.conclusion.op == "==" and move.conclusion.args[0].op in TOTALS:
            found.setdefault(canonical(move.conclusion.args[0]), []).append(move)
    return found
