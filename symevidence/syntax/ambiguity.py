"""Spellings with two natural readings that can be told from the text alone. They are refused."""

from collections.abc import Collection, Iterable, Sequence

from ..errors import InputError
from .binders import CONTINUOUS, DISCRETE
from .names import look
from .terms import CALCULUS, PI, SIDES, Term, conjuncts, subterms

_FUNCTION_LIKE = frozenset("fgFG")


def declared_by(hypotheses: Iterable[Term]) -> set[str]:
    """A hypothesis about one name alone, such as 0 < e, shows that it is a variable."""
    return {min(part.free) for hypothesis in hypotheses for part in conjuncts(hypothesis) if len(part.free) == 1}


def refuse_look_alikes(names: Iterable[str]) -> None:
    seen: dict[tuple[str, ...], str] = {}
    for name in sorted(names):
        if (other := seen.setdefault(look(name), name)) != name:
            raise InputError(f"'{other}' and '{name}' look alike, but would be two variables. Use one spelling.")


def refuse_ambiguous(terms: Sequence[Term], hypotheses: Sequence[Term], declared: Collection[str] = ()) -> None:
    """The terms are claims or formulas, with their abbreviations written out."""
    names = set().union(*(term.free for term in (*terms, *hypotheses)))
    refuse_look_alikes(names)
    for name in sorted(names - declared_by(hypotheses) - set(declared)):
        if name.lower() == "inf":
            raise InputError(f"'{name}' may be infinity or a variable. Write oo for infinity, or choose another name.")
    equations = [part for hypothesis in hypotheses for part in conjuncts(hypothesis) if part.op == "=="]
    for binder in (t for term in (*terms, *hypotheses) for t in subterms(term, under_binders=True)):
        if binder.op in CALCULUS or binder.op in SIDES:
            _refuse_hidden_dependence(binder, [e for e in equations if binder not in subterms(e, under_binders=True)])


def _refuse_hidden_dependence(binder: Term, equations: list[Term]) -> None:
    """A binder holds every other name fixed, which its author may not expect."""
    x, body = binder.name, binder.args[0]
    if x not in body.free and binder.op in CONTINUOUS and body.free & _FUNCTION_LIKE:
        raise InputError(
            f"'{min(body.free & _FUNCTION_LIKE)}' in {binder!r} is a number, not a function of {x}. "
            "Write the function out, or choose another name for a number."
        )
    if x not in body.free and binder.op in DISCRETE and x == "i" and PI in subterms(body):
        raise InputError(f"pi in {binder!r} may be the element p[i], or the constant. Write p[i], or another index.")
    # An equation that is solved for x only says where a derivative is taken.
    ties = [e for e in equations if not any(side.op == "variable" and side.name == x for side in e.args)]
    varying = {x}
    while tie := next((e for e in ties if e.free & varying and _moved(e, varying, binder.op)), None):
        if held := sorted((moved := _moved(tie, varying, binder.op)) & body.free):
            raise InputError(
                f"The hypothesis {tie!r} makes {held[0]} vary with {x}, but {binder!r} holds it fixed. Write "
                f"{held[0]} out in terms of {x} if it varies, or give the bound {x} another name if it does not."
            )
        varying |= moved


def _moved(equation: Term, varying: set[str], op: str) -> set[str]:
    """The names that the equation makes vary: one that it is solved for, or under a derivative any."""
    if solved := {side.name for side in equation.args if side.op == "variable"}:
        return solved - varying
    return set(equation.free - varying) if op == "Derivative" else set()
