"""Subscripts. `x_i` is an element of a sequence wherever `i` is an index, and otherwise a plain variable."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from ..errors import InputError
from .binders import DISCRETE
from .names import GREEK, SEQUENCE, in_plain_letters
from .terms import BINDERS, Term, infinite, lift, make, subterms, variable

MAX_INDICES = 6
_USUAL_INDICES = frozenset("ijkl")
_COUNTERS = _USUAL_INDICES | set("mntgh")
LABELS = frozenset("min max lim fit mid in sim ini obs est tot var new old err avg pri lik lo hi".split())
Bound = Mapping[str, str]  # for each bound name: "counter", "forall" or "real"


def is_element(term: Term) -> bool:
    return term.op == "call" and term.name.endswith(SEQUENCE)


def stem_of(element: Term) -> str:
    return element.name.removesuffix(SEQUENCE)


def sequences_in(term: Term | None) -> set[str]:
    return set(map(stem_of, _elements(term))) if term else set()


def _kind(binder: Term) -> str:
    is_counter = binder.op in DISCRETE or binder.op == "Limit" and infinite(binder.args[1]) and binder.name in _COUNTERS
    return "counter" if is_counter else "forall" if binder.op == "forall" else "real"


def _variables(term: Term, bound: Bound) -> Iterator[tuple[str, Bound]]:
    """Each free variable, with what is bound where it stands."""
    if term.op == "variable" and term.name not in bound:
        yield term.name, bound
    for position, arg in enumerate(term.args):
        if arg.free:
            yield from _variables(
                arg, {**bound, term.name: _kind(term)} if term.op in BINDERS and not position else bound
            )


def subscripts(name: str) -> list[str]:
    return in_plain_letters(name).rstrip("_").split("_")[1:]


def _split(name: str, indices: Collection[str]) -> tuple[str, list[str]]:
    """The stem and the indices of `x_i`, `x_1`, `x0`, `x_ij` or `y_hat_i_j`. Another name has no indices."""
    stem, *parts = in_plain_letters(name).split("_")
    found: list[str] = []
    while parts and parts[-1] not in LABELS:
        last = [parts[-1]] if len(parts[-1]) > 3 or parts[-1] in indices or parts[-1].isdecimal() else list(parts[-1])
        if not last or not all(part in indices or part.isdecimal() for part in last):
            break
        found, parts = last + found, parts[:-1]
    if not found and (numbered := re.fullmatch(r"(\D+)(\d+)", name)):
        return numbered[1], [numbered[2]]
    return ("_".join([stem, *parts]), found) if stem else (name, [])


def _hints_at(name: str, index: str) -> bool:
    """Whether a reader could see the index in the name, as in `xi`, `thetai`, `xij` or `x_it`."""
    if any(index in part and len(part) <= 3 and part not in LABELS for part in subscripts(name)):
        return True
    glued = re.fullmatch(rf"([^\W\d_]|{'|'.join(GREEK)})([ijk]{{1,2}}|{re.escape(index)})", name)
    return bool(glued and index in glued[2] and (name == "xi" or name not in GREEK))


def _refuse(name: str, index: str) -> NoReturn:
    raise InputError(
        f"'{name}' may vary with {index}, or be a constant. Write it with brackets, as in "
        f"{re.split(f'_|(?<=.){re.escape(index)}', name)[0]}[{index}], if it varies. If not, choose another name."
    )


@dataclass
class Sequences:
    """What has been read so far, so that a name means one thing throughout."""

    arities: dict[str, int] = field(default_factory=dict)
    plain: set[str] = field(default_factory=set)  # names that were read as variables

    def resolved(
        self, terms: list[Term], around: Bound, defined: Collection[str], functions: Collection[str]
    ) -> list[Term]:
        parts = [part for term in terms for part in subterms(term, under_binders=True)]
        uses = [use for term in terms for use in _variables(term, around) if use[0] not in defined]
        indices = _USUAL_INDICES.union(self.plain, around, (p.name for p in parts if p.op in (*BINDERS, "variable")))
        found = [(stem_of(element), len(element.args)) for element in filter(is_element, parts)]
        for stem, arity in (*found, *self._discovered(uses, indices, _shifts(parts))):
            self._note(stem, arity, indices, defined)
        templates = {stem for stem, where in (_split(name, indices) for name in defined) if set(where) & _USUAL_INDICES}

        def element(name: str) -> Term:
            stem, where = _split(name, indices)
            if len(where) == 1 and where[0].isdecimal() and self.arities.get(stem) == len(where[0]) > 1:
                where = list(where[0])  # a_12 beside a_ij
            if where and stem in templates and name not in self.plain:
                raise InputError(
                    f"'{name}' does not follow from a definition with another subscript. Define {stem}(i)."
                )
            if self.arities.get(stem) != len(where):
                self.plain.add(name)
                return variable(name)
            if not subscripts(name) and where != ["0"]:
                raise InputError(
                    f"'{name}' may be an element of {stem}. Write {stem}[{where[0]}], or choose another name."
                )
            args = (lift(int(index)) if index.isdecimal() else variable(index) for index in where)
            return make("call", *args, name=stem if stem in functions else stem + SEQUENCE)

        def rewritten(term: Term, bound: frozenset[str]) -> Term:
            if term.op == "variable":
                return term if term.name in bound or term.name in defined else element(term.name)
            inner = bound | {term.name} if term.op in BINDERS else bound
            term = term.with_args(rewritten(arg, bound if i else inner) for i, arg in enumerate(term.args))
            if term.op in BINDERS and (stem := _split(term.name, indices)[0]) in map(stem_of, _elements(term.args[0])):
                raise InputError(
                    f"{term.op} cannot bind '{term.name}', which belongs to the sequence {stem} inside it."
                )
            return term

        return [rewritten(term, frozenset(around)) for term in terms]

    def _note(self, stem: str, arity: int, indices: Collection[str], defined: Collection[str]) -> None:
        if arity > MAX_INDICES:
            raise InputError(f"The sequence {stem} has {arity} indices; the limit is {MAX_INDICES}.")
        for name in sorted({*self.plain, *defined}):
            if stem not in self.arities and (found := _split(name, indices))[0] == stem and len(found[1]) == arity:
                raise InputError(
                    f"{stem} is a sequence here, but '{name}' was read earlier as a name of its own. "
                    f"Write {stem}[{', '.join(found[1])}] there, or define {stem}(i)."
                )
        if self.arities.setdefault(stem, arity) != arity:
            raise InputError(f"The sequence {stem} has {self.arities[stem]} and also {arity} indices.")

    def _discovered(
        self, uses: list[tuple[str, Bound]], indices: Collection[str], shifts: set[str]
    ) -> Iterator[tuple[str, int]]:
        # A subscript that also stands where nothing binds it, as in the hypothesis sigma_x > 0, may be a label.
        everywhere = [*uses, *((name, dict[str, str]()) for name in self.plain)]
        labels = shifts | {s for name, bound in everywhere for s in subscripts(name) if s not in bound}
        numbered = {stem for stem, where in (_split(n, ()) for n, _ in uses if subscripts(n)) if where}
        for name, bound in uses:
            stem, where = _split(name, indices)
            for index, kind in bound.items():
                is_label = index in labels and not (kind == "counter" and index in _COUNTERS)
                if index in where and kind != "real" and not is_label:
                    yield stem, len(where)
                elif _hints_at(name, index) if kind == "counter" else index in subscripts(name) and not is_label:
                    _refuse(name, index)
            if where in (["i"], ["j"]) and stem in numbered:  # p_i beside p_1
                yield stem, 1


def _shifts(parts: list[Term]) -> set[str]:
    """Each x that stands in `x - mu_x`, where the subscript says whose mean it is."""
    pairs = (
        (t.args[0].name, t.args[1].args[0].name)
        for t in parts
        if t.op == "add" and t.args[-1].op == "neg" and len(t.args) == 2
    )
    return {x for x, name in pairs if x not in _COUNTERS and x in subscripts(name)}


def loose_indices(hypothesis: Term, others: Iterable[Term]) -> set[str]:
    """Its free variables that stand only in subscripts, here and in the other statements."""
    indices = {name for element in _elements(hypothesis) for name in element.free} & hypothesis.free
    return indices.difference(*map(_used_as_numbers, (hypothesis, *others)))


def for_every_index(hypothesis: Term, claim: Term, given: list[Term]) -> Term:
    """`x_i > 0` speaks of every i, if i is used for nothing else."""
    parts = subterms(make("and", claim, *given), under_binders=True)
    counters = [t for t in parts if t.op in BINDERS and _kind(t) == "counter"]
    bound, each = {t.name for t in counters}, {t.free & hypothesis.free for t in _elements(hypothesis) if t.free}
    indices, loose = set().union(*each), loose_indices(hypothesis, [claim, *given]) - claim.free
    is_general = bool(indices) and indices <= loose & (bound | _USUAL_INDICES) and len(each) == 1
    stems = {t.name for t in _elements(hypothesis)}
    places = [t.args[0].number for t in parts if is_element(t) and t.name in stems and t.args[0].op == "number"]
    starts = [t.args[1].number for t in counters if t.op in DISCRETE and t.args[1].op == "number"]
    if is_general and not (places and starts and min(places) < min(starts)):
        for index in sorted(indices, reverse=True):
            hypothesis = make("forall", hypothesis, name=index)
    elif doubtful := sorted(indices if is_general else indices & bound | (loose if len(each) == 1 else set())):
        refuse_index(hypothesis, doubtful[0])
    return hypothesis


def refuse_index(hypothesis: Term, index: str) -> NoReturn:
    raise InputError(
        f"The hypothesis {hypothesis!r} may speak of every {index}, or of some. Write forall({index}, condition, "
        f"{hypothesis!r}), or for a single one give its range and a name that no sum uses."
    )


def _elements(term: Term) -> list[Term]:
    return list(filter(is_element, subterms(term, under_binders=True)))


def _used_as_numbers(term: Term) -> set[str]:
    """The free variables, apart from those that stand only in subscripts or are only said to be integers."""
    if is_element(term) or not term.args or term.op == "integer":
        return set() if term.args else set(term.free)
    first, *rest = map(_used_as_numbers, term.args)
    return (first - {term.name} if term.op in BINDERS else first).union(*rest)
