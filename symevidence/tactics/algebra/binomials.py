"""Upper negation: binomial(n, k) by binomial(k - n - 1, k), for any real n."""

from functools import partial
from itertools import combinations

from ...kernel import theorem as kernel
from ...kernel.theorem import Theorem
from ...syntax.formulas import parsed
from ...syntax.substitution import substitute
from ...syntax.terms import Term, all_of, lift, make, subterms, variable
from ..logic import by_cases
from ..scope import Scope, for_all, of


def equations(scope: Scope, term: Term) -> list[Theorem]:
    """For each two binomials of a normal form that are so related, the first by the second."""
    found = []
    for first, second in combinations([t for t in subterms(term) if t.op == "binomial"], 2):
        n, k = first.args
        if second.args == (scope.normal(k - n - 1), k) and scope.holds(make("integer", k)):
            law = scope.search.once(_negation, 0, partial(_negation, Scope(scope.search)))
            found.append(scope.settle(kernel.instantiate(law, {"n": n, "k": k})))
    return found


def _negation(empty: Scope) -> Theorem:
    n, k, claim = variable("n"), variable("k"), parsed("binomial(n, k) == (-1)**k*binomial(k - n - 1, k)")
    counts = all_of(make("integer", k), make(">=", k, 0))
    step = empty.assuming(counts, claim)
    laws = [step.apply("binomial-absorption", n=top, k=k) for top in (n, k - n - 1)]
    laws += [step.apply("pascal", n=k - n, k=k + 1), *step.theorems]
    further = step.solve(substitute(claim, {"k": k + 1}), laws)

    def in_case(case: Scope) -> Theorem:
        if case.shows(k, "<", 0):
            return case.facts.decide(claim)
        return case.apply("induction", for_all(further, k, all_of(*counts.args, claim)), Q=of(k, claim), a=lift(0), n=k)

    return by_cases(empty.assuming(make("integer", k)), [make("<", k, 0), make(">=", k, 0)], in_case)
