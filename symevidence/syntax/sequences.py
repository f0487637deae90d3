"""Subscripts. `x_i` is an element of a sequence wherever `i` is an index, and otherwise a plain variable."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..errors import InputError
from .binders import CONTINUOUS, DISCRETE
from .names import GREEK, SEQUENCE, in_plain_letters
from .terms import BINDERS, Term, lift, make, subterms, variable

_USUAL_INDICES = frozenset("ijkl")
Bound = Mapping[str, str]  # the operator that binds each name


def is_element(term: Term) -> bool:
    return term.op == "call" and term.name.endswith(SEQUENCE)


def stem_of(element: Term) -> str:
    return element.name.removesuffix(SEQUENCE)


def variables(term: Term, bound: Bound) -> Iterator[tuple[str, Bound]]:
    """Each free variable, with what is bound where it stands."""
    if term.op == "variable" and term.name not in bound:
        yield term.name, bound
    for position, arg in enumerate(term.args):
        if arg.free:
            yield from variables(arg, {**bound, term.name: term.op} if term.op in BINDERS and not position else bound)


def subscripts(name: str) -> list[str]:
    return in_plain_letters(name).rstrip("_").split("_")[1:]


def _split(name: str, indices: Collection[str]) -> tuple[str, list[str]] | None:
    """The stem and the indices of `x_i`, `x_1`, `x1`, `x_ij` or `y_hat_i_j`."""
    stem, *parts = in_plain_letters(name).split("_")
    found: list[str] = []
    while parts:
        last = [parts[-1]] if len(parts[-1]) != 2 or parts[-1] in indices or parts[-1].isdecimal() else list(parts[-1])
        if not all(part in indices or part.isdecimal() for part in last):
            break
        found, parts = last + found, parts[:-1]
    if not found and (numbered := re.fullmatch(r"(\D+)(\d+)", name)):
        return numbered[1], [numbered[2]]
    return ("_".join([stem, *parts]), found) if found and stem else None


@dataclass
class Sequences:
    """What has been read so far, so that a name means one thing throughout."""

    arities: dict[str, int] = field(default_factory=dict)
    plain: set[str] = field(default_factory=set)  # names that were read as variables

    def resolved(
        self, terms: list[Term], around: Bound, defined: Collection[str], functions: Collection[str]
    ) -> list[Term]:
        parts = [part for term in terms for part in subterms(term, under_binders=True)]
        uses = [use for term in terms for use in variables(term, around) if use[0] not in defined]
        indices = _USUAL_INDICES.union(self.plain, around, (p.name for p in parts if p.op in (*BINDERS, "variable")))
        for element in filter(is_element, parts):
            self._note(stem_of(element), len(element.args), indices)
        self._discover(uses, indices)

        def rewritten(term: Term, bound: frozenset[str]) -> Term:
            if term.op == "variable" and term.name not in bound and term.name not in defined:
                stem, where = _split(term.name, indices) or ("", [])
                if len(where) == 1 and where[0].isdecimal() and self.arities.get(stem) == len(where[0]) > 1:
                    where = list(where[0])  # a_12 beside a_ij
                if self.arities.get(stem) == len(where):
                    args = (lift(int(index)) if index.isdecimal() else variable(index) for index in where)
                    return make("call", *args, name=stem if stem in functions else stem + SEQUENCE)
                self.plain.add(term.name)
            inner = bound | {term.name} if term.op in BINDERS else bound
            return term.with_args(rewritten(arg, bound if i else inner) for i, arg in enumerate(term.args))

        return [rewritten(term, frozenset(around)) for term in terms]

    def _note(self, stem: str, arity: int, indices: Collection[str]) -> None:
        if stem not in self.arities:
            for name in sorted(self.plain):
                if (found := _split(name, indices)) and (found[0], len(found[1])) == (stem, arity):
                    raise InputError(
                        f"{stem} is a sequence here, but '{name}' was read earlier as a plain variable. "
                        f"Write {stem}[{', '.join(found[1])}] there."
                    )
        if self.arities.setdefault(stem, arity) != arity:
            raise InputError(f"The sequence {stem} has {self.arities[stem]} and also {arity} indices.")

    def _discover(self, uses: list[tuple[str, Bound]], indices: Collection[str]) -> None:
        # A subscript that also stands where nothing binds it, as in the hypothesis sigma_x > 0, is a label.
        outside = self.plain | {name for name, bound in uses if not bound}
        labels = {
            s for name, bound in [*uses, *((n, {}) for n in self.plain)] for s in subscripts(name) if s not in bound
        }
        for name, bound in uses:
            stem, where = _split(name, indices) or (name, [])
            varying = [
                s for s in (*where, *subscripts(name)) if s in bound and (bound[s] in DISCRETE or s not in labels)
            ]
            if varying and (varying[0] not in where or all(bound[s] in CONTINUOUS for s in varying)):
                raise InputError(
                    f"'{name}' may vary with {varying[0]}, or be a constant. Write {name.partition('_')[0]}"
                    f"[{varying[0]}] if it varies, or a name without that subscript if it does not."
                )
            if varying:
                self._note(stem, len(where), indices)
            elif (
                len(name) == 2
                and bound.get(name[1]) in DISCRETE
                and name not in outside
                and name not in GREEK.keys() - {"xi"}
            ):
                raise InputError(
                    f"'{name}' may be the element {name[0]}[{name[1]}], or a constant. Write {name[0]}[{name[1]}] "
                    "for the element, or choose another name."
                )


def for_every_index(hypothesis: Term, others: Iterable[Term]) -> Term:
    """`x_i > 0` speaks of every i, if i is used for nothing else."""
    others, parts = list(others), subterms(hypothesis, under_binders=True)
    summed = {t.name for term in (hypothesis, *others) for t in subterms(term, under_binders=True) if t.op in DISCRETE}
    indices = {name for element in filter(is_element, parts) for name in element.free} & hypothesis.free
    numbers = set().union(*map(_used_as_numbers, (hypothesis, *others)))
    for index in sorted(indices & numbers & summed):
        raise InputError(
            f"The hypothesis {hypothesis!r} may speak of every {index}, or of one. Write forall({index}, "
            f"condition, {hypothesis!r}) for every one, or give the single one a name that no sum uses."
        )
    for index in sorted((indices - numbers) & (summed | _USUAL_INDICES), reverse=True):
        hypothesis = make("forall", hypothesis, name=index)
    return hypothesis


def _used_as_numbers(term: Term) -> set[str]:
    """The free variables, apart from those that stand only in subscripts."""
    if is_element(term) or not term.args:
        return set() if term.args else set(term.free)
    first, *rest = map(_used_as_numbers, term.args)
    return (first - {term.name} if term.op in BINDERS else first).union(*rest)
