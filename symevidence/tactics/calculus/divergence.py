"""A series has no value if a plainer one with the same terms has none."""

from collections.abc import Callable

from ...kernel import theorem as kernel
from ...kernel.algebra import MINUS_ONE
from ...kernel.theorem import Theorem
from ...syntax.substitution import replace
from ...syntax.terms import FALSE, ONE, Term, make, subterms
from ..scope import Scope, of
from ..search import Stuck
from .totals import Total


def by_plainer_terms(total: Total, has_no_value: Callable[[Scope, Term], Theorem]) -> Theorem:
    """The tests of divergence take limits over the reals, where a term such as Abs((-2)**x) has no value."""
    scope, exists = total.scope, make("defined", total.binder)
    plain = total.inside.normal(total.body)
    for size in (t for t in subterms(plain) if t.op == "Abs" and t.args[0].op == "pow"):
        plain = replace(plain, size, ONE if size.args[0].args[0] is MINUS_ONE else size)
    if plain is total.written or total.written.ops.isdisjoint({"Abs", "Max", "Min", "Piecewise"}):
        raise Stuck(make("not", exists))
    other = Total(scope.assuming(exists), total.over(plain))
    alike = total.throughout(make("==", plain, total.written))
    itself = other.scope.facts.decide(make("==", total.binder, total.binder))
    same = other.apply("sum-congruence", alike, itself, g=of(total.x, total.written))
    absurd = other.scope.glue(FALSE, same, has_no_value(scope, other.binder))
    return scope.glue(make("not", exists), kernel.discharge(absurd, exists))
