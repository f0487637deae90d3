"""Statements about events, as statements about the probabilities of their atoms."""

from collections.abc import Container, Iterable
from itertools import combinations, product

from ..errors import InputError
from .parser import EVENT_MEASURES, EVENT_RELATIONS
from .terms import BINDERS, Term, add, all_of, make, mul, subterms, variable

MAX_EVENTS = 6
Atoms = frozenset[tuple[bool, ...]]


def is_about_events(term: Term) -> bool:
    return term.op in ("call", "predicate") and term.name in (*EVENT_MEASURES, *EVENT_RELATIONS)


def events_in(terms: Iterable[Term]) -> list[str]:
    parts = (part for term in terms for part in subterms(term, under_binders=True))
    return sorted({name for part in parts if is_about_events(part) for name in part.free})


# For readers of a typeset result. A test has the kernel prove that the translation below agrees.
MEASURES = {"RB(A | C)": "P(A | C)/P(A)", "BF(A | C)": "(P(A | C)/P(~A | C))/(P(A)/P(~A))"}


class EventSpace:
    """Each atom's probability is a variable with a name like `P(A & ~B)`, so a witness is a probability table."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        if len(self.names) > MAX_EVENTS:
            raise InputError(f"There are {len(self.names)} events; the limit is {MAX_EVENTS}.")
        self.atoms = {
            atom: variable(
                f"P({' & '.join('~' * (not holds) + name for name, holds in zip(self.names, atom, strict=True))})"
            )
            for atom in product((True, False), repeat=len(self.names))
        }

    @property
    def axioms(self) -> list[Term]:
        *others, last = self.atoms.values()
        total = make("==", last, add(1, *(-atom for atom in others)))
        return [*(make(">=", atom, 0) for atom in self.atoms.values()), total] if self.names else []

    def _set(self, event: Term) -> Atoms:
        if event.op == "variable":
            if event.name not in self.names:
                raise InputError(f"'{event.name}' is used as an event, but is not among the declared events.")
            return frozenset(atom for atom in self.atoms if atom[self.names.index(event.name)])
        if event.op != "call" or event.name not in ("ᶜ", "∪", "∩"):
            raise InputError(f"'{event!r}' is used as an event, but an event is a free name, or made from such names.")
        first, *rest = map(self._set, event.args)
        return (
            frozenset(self.atoms) - first
            if event.name == "ᶜ"
            else first.union(*rest)
            if event.name == "∪"
            else first.intersection(*rest)
        )

    def _probability(self, event: Atoms, given: Atoms | None = None) -> Term:
        if given is not None:
            return self._probability(event & given) / self._probability(given)
        return add(*(name for atom, name in self.atoms.items() if atom in event))

    def translated(self, term: Term, functions: Container[str] = ()) -> Term:
        """With probabilities of atoms in place of all that is said about events. `functions` are the author's own."""
        if is_about_events(term) and term.name not in functions:
            return self._of_atoms(term)
        if term.name in self.names and term.op in (*BINDERS, "variable"):
            use = "used as a number" if term.op == "variable" else f"bound by {term.op.rstrip('+-')}"
            raise InputError(
                f"'{term.name}' is {use}, and is also an event inside P(...). An event is a free name: compare "
                "events with subset(A, B), and give a function or a number another name."
            )
        return term.with_args(self.translated(arg, functions) for arg in term.args) if term.args else term

    def _of_atoms(self, term: Term) -> Term:
        """One P, RB, BF, subset, disjoint, partition or independent."""
        is_conditional = term.args[0].name == "|"
        events = list(map(self._set, term.args[0].args if is_conditional else term.args))
        given, everything, probability = (
            events.pop() if is_conditional else None,
            frozenset(self.atoms),
            self._probability,
        )
        overlaps = [make("==", probability(a & b), 0) for a, b in combinations(events, 2)]
        match term.name, len(events), is_conditional:
            case "P", 1, _:
                return probability(events[0], given)
            case "RB", 1, True:
                return probability(events[0], given) / probability(events[0])
            case "BF", 1, True:
                posterior, prior = (
                    probability(events[0], c) / probability(everything - events[0], c) for c in (given, None)
                )
                return posterior / prior
            case "subset", 2, False:
                return make("==", probability(events[0] - events[1]), 0)
            case "disjoint", count, False if count > 1:
                return all_of(*overlaps)
            case "partition", _, False:
                return all_of(*overlaps, make("==", probability(everything.difference(*events)), 0))
            case "independent", count, _ if count > 1:
                groups = (group for size in range(2, count + 1) for group in combinations(events, size))
                return all_of(
                    *(
                        make(
                            "==",
                            probability(everything.intersection(*g), given),
                            mul(*(probability(e, given) for e in g)),
                        )
                        for g in groups
                    )
                )
        forms = (
            "P(A), P(A | C), RB(A | C), BF(A | C), subset(A, B), disjoint(A, B), partition(A, "
            "B) or independent(A, B | C)"
        )
        raise InputError(f"{term!r} is not one of {forms}.")
