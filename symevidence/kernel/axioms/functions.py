"""The facts in the functions' records, and one about powers."""

from ...functions import FUNCTIONS
from .axiom import Axiom

AXIOMS = {
    **{name: Axiom(then=fact.then, given=fact.given) for f in FUNCTIONS.values() for name, fact in f.facts.items()},
    "power-increasing": Axiom(
        given=["x > 0", "y > 0"],
        then="iff(a*x < a*y, x**a < y**a) and iff(a*x == a*y, x**a == y**a)",
    ),
}
