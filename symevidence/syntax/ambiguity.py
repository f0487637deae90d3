"""Spellings with two natural readings that can be told from the text alone. They are refused."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..errors import InputError
from .binders import CONTINUOUS, DISCRETE
from .names import look
from .sequences import is_element, stem_of
from .terms import BINDERS, ONE, PI, ZERO, Term, all_of, conjuncts, make, subterms

_FUNCTION_LIKE = frozenset("fgFG")
AT_AN_END = "At an end of its support, a density may be taken to be 0 or not. Keep the point away from the ends."


class Reading(NamedTuple):
    """Another way to take a claim. With no claim of its own, it is one that the kernel cannot judge."""

    advice: str
    claim: Term | None = None
    given: tuple[Term, ...] = ()
    values: dict[str, Term] | None = None  # what it takes some names to be
    is_far_fetched: bool = False  # then it counts only if it is proved


def declared_by(hypotheses: Iterable[Term]) -> set[str]:
    """A hypothesis about one name alone, such as 0 < e, shows that it is a variable."""
    return {min(part.free) for hypothesis in hypotheses for part in conjuncts(hypothesis) if len(part.free) == 1}


def names_in(terms: Iterable[Term]) -> set[str]:
    """Of variables, free or bound, and of sequences."""
    parts = (part for term in terms for part in subterms(term, under_binders=True))
    return {stem_of(part) for part in parts if part.op in (*BINDERS, "variable") or is_element(part)}


def refuse_look_alikes(names: Iterable[str]) -> None:
    seen: dict[tuple[str, ...], str] = {}
    for name in sorted(names):
        if (other := seen.setdefault(look(name), name)) != name:
            raise InputError(f"'{other}' and '{name}' look alike, but would be two variables. Use one spelling.")


def refuse_ambiguous(terms: Sequence[Term], hypotheses: Sequence[Term], declared: Collection[str] = ()) -> None:
    """The terms are claims or formulas, with their abbreviations written out."""
    names = set().union(*(term.free for term in (*terms, *hypotheses)))
    for name in sorted(names - declared_by(hypotheses) - set(declared)):
        if name.lower() == "inf":
            raise InputError(f"'{name}' may be infinity or a variable. Write oo for infinity, or choose another name.")
    about_numbers = [*terms, *(part for part in conjuncts(all_of(*hypotheses)) if part.free)]
    for part in conjuncts(all_of(*hypotheses)):
        is_idle = part in (make("<", 0, PI), make("<=", 0, PI)) and not any("pi" in t.ops for t in about_numbers)
        if set(part.args) in ({PI, ZERO}, {PI, ONE}) and not is_idle:
            raise InputError(f"{part!r} treats pi as a variable, but it is the constant. Choose another name.")
    parts = [part for term in (*terms, *hypotheses) for part in subterms(term, under_binders=True)]
    if make("keyword", PI, name="p") in parts:
        raise InputError("pi is the constant, so it cannot be a probability. Choose another name.")
    conditions = [*hypotheses, *(part.args[0] for part in parts if part.op in ("implies", "when"))]
    for binder in (part for part in parts if part.op in BINDERS - {"forall"}):
        _refuse_missing_argument(binder, terms)
        is_at_a_point = binder.name in binder.args[0].free and any(binder.name in term.free for term in terms)
        if is_at_a_point and binder.op == "Derivative" and make("==", binder, 0) in parts:
            continue  # the equations then say where the slope is zero
        if found := tie(binder, conditions, is_at_a_point):
            raise InputError(found)


def _refuse_missing_argument(binder: Term, terms: Sequence[Term]) -> None:
    x, body = binder.name, binder.args[0]
    outside = {t.name for term in terms for t in subterms(term) if t.op == "variable" and binder.op == "Integral"}
    functions = body.free & _FUNCTION_LIKE - outside
    if x not in body.free and binder.op in CONTINUOUS and functions:
        raise InputError(
            f"'{min(functions)}' in {binder!r} is a number, not a function of {x}. "
            "Write the function out, or choose another name for a number."
        )
    if x not in body.free and binder.op in DISCRETE and x == "i" and PI in subterms(body):
        raise InputError(f"pi in {binder!r} may be the element p[i], or the constant. Write p[i], or another index.")


def tie(binder: Term, conditions: Iterable[Term], is_at_a_point: bool) -> str | None:
    """The complaint, if equations tie a name that the binder holds fixed to its variable.

    An equation that is solved for the variable may only give the point at which a derivative is taken.
    """
    x, varying = binder.name, {binder.name}
    equations = [
        part
        for part in conjuncts(all_of(*conditions))
        if part.op == "==" and binder not in subterms(part, under_binders=True)
        if not (is_at_a_point and any(side.op == "variable" and side.name == x for side in part.args))
    ]
    while equation := next((e for e in equations if e.free & varying and _moved(e, varying)), None):
        if held := sorted((moved := _moved(equation, varying)) & binder.args[0].free):
            return (
                f"The hypothesis {equation!r} makes {held[0]} vary with {x}, but {binder!r} holds it fixed. Write "
                f"{held[0]} out in terms of {x} if it varies, or give the bound {x} another name if it does not."
            )
        varying |= moved
    return None


def _moved(equation: Term, varying: set[str]) -> set[str]:
    """The name that it is solved for, or else any."""
    solved = {side.name for side in equation.args if side.op == "variable"} - varying
    return solved or set(equation.free - varying)
