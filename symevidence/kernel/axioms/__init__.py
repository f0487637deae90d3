"""The calculus that the kernel takes as given, one file a subject.

f, g, F and G stand for any expressions in their argument, h for one in two arguments, and Q for any statement. The
names in ENDS may be -oo or oo; every other name is a real number. The tests check each axiom numerically.
"""

from functools import cache
from types import MappingProxyType

from ...syntax.conventions import indicator
from ...syntax.parser import Signature, parse
from ...syntax.terms import Term
from . import (
    cited,
    derivatives,
    expectations,
    functions,
    integrals,
    interchange,
    limits,
    products,
    sums,
    termwise,
    totals,
)

ENDS = frozenset({"lo", "hi", "at", "p", "q", "far"})
_SCHEMATIC = {**dict.fromkeys("fgFG", Signature(1)), "h": Signature(2), "Q": Signature(1, is_statement=True)}
_SUBJECTS = (
    limits,
    derivatives,
    totals,
    integrals,
    sums,
    products,
    termwise,
    interchange,
    expectations,
    functions,
    cited,
)
CITED = frozenset(cited.AXIOMS)
RULES = MappingProxyType({name: axiom for subject in _SUBJECTS for name, axiom in subject.AXIOMS.items()})


@cache
def schema(name: str) -> tuple[Term, ...]:
    """The premises of an axiom, then its conclusion."""
    return tuple(_over_seeds(parse(part, _SCHEMATIC)) for part in (*RULES[name].given, RULES[name].then))


def _over_seeds(term: Term) -> Term:
    """In an axiom, E(...) averages over w."""
    args = tuple(map(_over_seeds, term.args))
    if term.op == "statistic":
        return Term("Expectation", args, "w")
    return indicator(*args) if term.op == "Indicator" else term.with_args(args)
