"""Hypotheses as a person groups them: the counts and the data, the random variables, and then what is supposed."""

from collections.abc import Iterable, Sequence

from ..syntax.binders import DISCRETE
from ..syntax.notation import Definition, used_definitions
from ..syntax.sequences import is_element
from ..syntax.substitution import substitute
from ..syntax.terms import ONE, ZERO, Term, all_of, conjuncts, make, subterms, variable
from .breaking import LINE
from .declarations import conditions_of, is_declaration, is_random, subject_of, with_implications
from .marks import Math
from .phrases import RANGE
from .pieces import Piece, listed, sentence
from .prose import Prose, is_wordy, parts_of
from .widths import width

_KINDS = {
    (): "real number",
    (">",): "positive number",
    (">=",): "non-negative number",
    ("integer",): "integer",
    ("integer", ">"): "positive integer",
    ("integer", ">="): "non-negative integer",
}


def _kind(subject: Term, conditions: list[Term]) -> tuple[str, list[Term]]:
    """The noun that some of the conditions make of it, and those conditions."""
    signs = {make(">", subject, ZERO): ">", make(">=", subject, ZERO): ">="}
    if is_whole := (whole := make("integer", subject)) in conditions:
        signs[make(">=", subject, ONE)] = ">"
    sign = [condition for condition in conditions if condition in signs][:1]
    return _KINDS[("integer",) * is_whole + tuple(signs[c] for c in sign)], [whole] * is_whole + sign


def _be(noun: str, is_plural: bool) -> str:
    return f" be {noun}s" if is_plural else f" be {'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def summed_sequences(terms: Iterable[Term], functions: Iterable[str]) -> dict[Term, tuple[Term, ...]]:
    """Each sequence or function that a sum runs over, as its element at `#i`, with the first and last index."""
    found: dict[Term, tuple[Term, ...]] = {}
    names = set(functions)
    for total in (t for term in terms for t in subterms(term, under_binders=True) if t.op in DISCRETE):
        for part in subterms(total.args[0]):
            if part.op == "call" and part.args == (variable(total.name),) and (is_element(part) or part.name in names):
                found.setdefault(part.with_args([variable("#i")]), total.args[1:])
    return found


class Hypotheses:
    def __init__(self, prose: Prose, given: Iterable[Term], definitions: Sequence[Definition] = ()) -> None:
        self.prose, self.tex, self.definitions = prose, prose.tex, list(definitions)
        self.parts = with_implications(parts_of(all_of(*given)), definitions)
        self.supposed = [part for part in self.parts if not is_declaration(part)]

    def _counts(self) -> list[list[Piece]]:
        kinds: dict[str, list[list[Piece]]] = {}
        for whole in [part for part in self.supposed if part.op == "integer" and part.args[0].op == "variable"]:
            noun, used = _kind(whole.args[0], self.supposed)
            least = [p for p in self.supposed if p.op == ">=" and p.args[0] is whole.args[0] and not p.args[1].free]
            least = [] if used[1:] else least[:1]
            self.supposed = [part for part in self.supposed if part not in (*used, *least)]
            kinds.setdefault(noun, []).append([Math(self.tex.inline(least[0] if least else whole.args[0]))])
        return [[*listed(names), _be(noun, len(names) > 1)] for noun, names in kinds.items()]

    def _data(self, sequences: dict[Term, tuple[Term, ...]]) -> list[list[Piece]]:
        kinds: dict[str, list[list[Piece]]] = {}
        random = {subject_of(part).name for part in self.parts if part.op == "~"}
        for element, ends in (
            (e, ends) for e, ends in sequences.items() if e.name not in random and "oo" not in ends[1].ops
        ):
            noun = _KINDS[()]
            for place, part in enumerate(self.supposed):
                if part.op == "forall" and (body := part.args[0]).op == "when" and noun == _KINDS[()]:
                    index = variable(part.name)
                    if body.args[0] is make("predicate", index, *ends, name=RANGE):
                        noun, used = _kind(element.with_args([index]), claims := conjuncts(body.args[1]))
                        rest = all_of(*(claim for claim in claims if claim not in used))
                        self.supposed[place] = (
                            part.with_args([body.with_args((body.args[0], rest))]) if rest.args else rest
                        )
            first, last = (self.tex(substitute(element, {"#i": end})) for end in ends)
            kinds.setdefault(noun, []).append([Math(rf"{first}, \dots, {last}")])
        self.supposed = [part for part in self.supposed if part.args]
        return [[*listed(names), _be(noun, True)] for noun, names in kinds.items()]

    def _laws(self) -> list[Piece]:
        general = [x for part in self.parts if is_random(part) for x in part.args]
        names, what = listed([Math(self.tex(x))] for x in general), _be("random variable", len(general) > 1)
        pieces = sentence("let ", *names, f"{what} with finite moments") if general else []
        if not (laws := [part for part in self.parts if part.op == "~"]):
            return pieces
        subjects = list(map(subject_of, laws))
        is_a_chain = all(set(conditions_of(law)) >= set(subjects[:place]) for place, law in enumerate(laws))
        is_hierarchy = any(map(conditions_of, laws))
        ending = "" if is_a_chain else ", with no other dependence" if is_hierarchy else " be independent"
        if sum(width(self.tex.inline(law)) for law in laws) <= LINE:
            return pieces + sentence("let ", *listed([Math(self.tex.inline(law))] for law in laws), ending)
        return pieces + sentence("let ", self.prose.stacked(laws), ending)

    def sentences(
        self,
        named: Iterable[tuple[Sequence[str], str]] = (),
        sequences: dict[Term, tuple[Term, ...]] | None = None,
        defining: Sequence[Piece] = (),
    ) -> list[Piece]:
        """`named` has names with their noun. `defining` comes before its first use."""
        lets = self._counts() + self._data(sequences or {})
        lets += [
            [*listed([Math(self.tex.symbol(n))] for n in names), _be(noun, len(names) > 1)]
            for names, noun in named
            if names
        ]
        pieces = sentence("let ", *listed(lets, ", let ", ", and let ")) if lets else []
        plain, wordy = ([part for part in self.supposed if is_wordy(part) == way] for way in (False, True))
        clauses = list(filter(None, [self.prose.conditions(plain), *map(self.prose.statement, wordy)]))
        supposition = sentence("suppose that ", *listed(clauses, ", that ", ", and that ")) if clauses else []
        laws = [part for part in self.parts if part.op == "~"]
        if used_definitions(self.definitions, laws):
            return [*pieces, *defining, *self._laws(), *supposition]
        is_needed = used_definitions(self.definitions, self.supposed)
        return [*pieces, *self._laws(), *([*defining, *supposition] if is_needed else [*supposition, *defining])]
