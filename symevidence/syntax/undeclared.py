"""Names in a statistic that may be random or constant, or bound or free. They are refused."""

import re

from ..errors import InputError
from .binders import RANGED
from .names import SEQUENCE
from .randoms import ALWAYS_RANDOM, HOW_TO_DECLARE, Randoms, key_of
from .sequences import is_element
from .terms import BINDERS, Term, subterms, variable

_LOOKS_RANDOM = re.compile(r"([A-DF-Z](_?\w|_?\d+|bar)?|eps|epsilon|ε)(\[\])?")


def refuse_undeclared(randoms: Randoms, statistic: Term) -> None:
    """Var(X) would be 0 if X were taken for a number."""
    parts = subterms(statistic, under_binders=True)
    for part in (t for t in parts if key_of(t) and t.name not in randoms):
        if part.name + SEQUENCE in randoms or part.name.removesuffix(SEQUENCE) in randoms:
            wanted = f"a sample; write {part.name}[1], say" if not part.args else "not a sample"
            raise InputError(f"In {statistic!r}, {part.name.removesuffix(SEQUENCE)} is {wanted}.")
    if not randoms.named_in(statistic) and not (randoms and "Derivative" in statistic.ops):  # a score may be constant
        raise InputError(f"{statistic!r} holds no random variable. {HOW_TO_DECLARE}")
    subjects = statistic.args[:1] if statistic.op == "~" or statistic.name in ("pdf", "cdf") else statistic.args
    for part in (t for subject in subjects for t in subterms(subject, under_binders=True) if key_of(t)):
        is_free = (is_element(part) or part.name in statistic.free) and part.name not in randoms
        is_explained = part.name in randoms.constants and part.name not in ALWAYS_RANDOM
        if is_free and _LOOKS_RANDOM.fullmatch(part.name) and not is_explained:
            randoms.refuse_unclear(part, statistic)


def refuse_bound(randoms: Randoms, binder: Term) -> None:
    """A binder also binds the parameters of the laws under it, as in Derivative(E(X), m)."""
    if binder.op in BINDERS and binder.name in randoms:
        raise InputError(f"{binder.name} is a random variable, so {binder.op.rstrip('+-')} cannot bind it.")
    for statistic in (
        (t for t in subterms(binder.args[0], under_binders=True) if t.op == "statistic") if binder.op in RANGED else ()
    ):
        for name in {t.name for t in randoms.named_in(statistic) if t.name in randoms.declared}:
            laws = [randoms.declared[other] for other in (name, *randoms.ancestors(name))]
            held = (v for member, _, i in laws for v in member.parameters.values() if i is not variable(binder.name))
            if binder.name in statistic.free and any(binder.name in value.free for value in held):
                raise InputError(
                    f"{binder.name} is a parameter of the law in {statistic!r}, and the {binder.op} may or may not "
                    "vary it. Give its variable another name."
                )
