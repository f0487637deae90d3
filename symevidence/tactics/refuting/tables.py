"""A claim about sequences of any length, as claims about a few numbers, and the way back to sequences."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ...kernel.errors import Rejected
from ...syntax.binders import DISCRETE
from ...syntax.names import DRAWN
from ...syntax.parser import parse
from ...syntax.sequences import is_element
from ...syntax.substitution import Lambda, body_at, substitute
from ...syntax.terms import ONE, TRUE, Term, add, all_of, lift, make, mul, subterms, variable
from ..points import estimate, truth_at
from .witnesses import Witness, exactly

_SIZES = (2, 1, 3, 4, 0, 5, 7, 11)
_FORMULAS = ("i", "i**2", "1", "exp(i)", "-i", "exp(-i)", "i + 1", "i**3", "-1", "0")
_LONGEST, _MOST_CASES = 12, 8


def elements(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(t for term in terms for t in subterms(term, under_binders=True) if is_element(t)))


def _indices(arity: int) -> list[Term]:
    return [variable(name) for name in "ijklmn"[:arity]]


def plain_sequences(*terms: Term) -> Iterator[Witness]:
    """The same simple formula for every sequence."""
    for formula in map(parse, ("2**-i", "i", "1", "-1", "0")):
        yield {
            element.name: Lambda(tuple(i.name for i in indices), substitute(formula, {"i": add(*indices)}))
            for element in elements(*terms)
            for indices in [_indices(len(element.args))]
        }


def plain_functions(*terms: Term) -> Iterator[Witness]:
    """Simple formulas for the unknown functions, first all alike and then each its own."""
    parts = (t for term in terms for t in subterms(term, under_binders=True))
    arities = {t.name: len(t.args) for t in parts if t.op == "call" and not is_element(t) and DRAWN not in t.name}
    formulas = list(map(parse, _FORMULAS))
    for step, start in product(range(3 if len(arities) > 1 else len(arities)), range(len(formulas))):
        yield {
            name: Lambda(tuple(i.name for i in indices), substitute(formula, {"i": _blend(indices)}))
            for position, (name, arity) in enumerate(sorted(arities.items()))
            for indices, formula in [(_indices(arity), formulas[(start + step * position) % len(formulas)])]
        }


def _blend(arguments: list[Term]) -> Term:
    return add(*(weight * argument for weight, argument in enumerate(arguments, 1)))


class Table(NamedTuple):
    """The claim and the hypotheses at small sizes, with a variable for each element."""

    claim: Term
    given: list[Term]
    sizes: dict[str, Term]
    cells: dict[str, Term]  # the element that each of those variables stands for
    sequences: dict[str, int]

    def witness(self, numbers: Witness) -> Witness:
        """Outside the table a sequence repeats its last value, which tends to meet a hypothesis on every element."""
        found: dict[str, Term | Lambda] = {**self.sizes, **{k: v for k, v in numbers.items() if k not in self.cells}}
        for name, arity in self.sequences.items():
            indices, rows = _indices(arity), list[Term]()
            for cell, element in sorted(self.cells.items()):
                if element.name == name and isinstance(value := numbers.get(cell, ONE), Term):
                    rows += [value, all_of(*(make("==", *pair) for pair in zip(indices, element.args, strict=True)))]
            body = make("Piecewise", *rows, rows[-2], TRUE) if rows else ONE
            found[name] = Lambda(tuple(index.name for index in indices), body)
        return found


def tables(claim: Term, given: list[Term]) -> Iterator[Table]:
    everything = all_of(claim, *given)
    parts = subterms(everything, under_binders=True)
    counts = (arg for t in parts for arg in (t.args[1:] if t.op in DISCRETE else t.args if is_element(t) else ()))
    names = sorted(everything.free & set().union(*(count.free for count in counts)))
    limits = [h for h in given if h.free <= set(names) and "call" not in h.ops]
    ends = set().union(*(end.free for t in parts if t.op in DISCRETE for end in t.args[1:]))
    # Beside a sum, an index that nothing restricts stays at 1, where its author will have meant it to be.
    choices = [_SIZES if name in ends or not ends or any(name in h.free for h in limits) else (1,) for name in names]
    points = (dict(zip(names, map(Fraction, sizes), strict=True)) for sizes in islice(product(*choices), 2000))
    allowed = (point for point in points if all(truth_at(h, point) == "true" for h in limits))
    sequences = {element.name: len(element.args) for element in elements(everything)}
    for sizes in map(exactly, islice(allowed, _MOST_CASES)):
        cells: dict[str, Term] = {}
        try:
            small, *hypotheses = (_unrolled(substitute(s, sizes), cells) for s in (claim, *given))
        except Rejected:
            return
        yield Table(small, hypotheses, sizes, cells, sequences)


def _whole(term: Term) -> int:
    if (value := estimate(term, {})) is None or value.denominator != 1 or abs(value) > _LONGEST:
        raise Rejected("not a small integer")
    return int(value)


def _unrolled(term: Term, cells: dict[str, Term]) -> Term:
    if "call" not in term.ops:
        return term
    if is_element(term):
        element = term.with_args(lift(_whole(arg)) for arg in term.args)
        cells[repr(element)] = element
        return variable(repr(element))
    if term.op in DISCRETE:
        indices = range(_whole(term.args[1]), _whole(term.args[2]) + 1)
        return (add if term.op == "Sum" else mul)(*(_unrolled(body_at(term, lift(i)), cells) for i in indices))
    if term.op == "forall":
        instances = [body_at(term, lift(i)) for i in range(_LONGEST if term.args[0].op == "when" else 6)]
        kept = (s for s in instances if s.op != "when" or truth_at(s.args[0], {}) != "false")
        return all_of(*(_unrolled(instance, cells) for instance in kept))
    return term.with_args(_unrolled(arg, cells) for arg in term.args)
