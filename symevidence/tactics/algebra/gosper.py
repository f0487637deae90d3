"""Gosper's algorithm: an antidifference of a term whose ratio to the one before is rational, if it has such a one."""

from itertools import product

from ...kernel.algebra import NOUGHT, Form, as_term
from ...kernel.polynomials import Power
from ...syntax.substitution import substitute
from ...syntax.terms import Term, add, mul
from ..scope import Scope
from .shapes import coefficients, depends, is_rational, separated

_LONGEST_SHIFT, _HIGHEST_DEGREE = 12, 12
Row = dict[Power, Form]  # a polynomial's coefficients; under -1 - j, the share of x**j in what it was made from


def antidifference(scope: Scope, f: Form, x: Term) -> Term | None:
    ratio = scope.algebra.quotient(scope.form(_moved(as_term(f), x, 1)), f)
    if not is_rational(scope, ratio, x):
        return None
    a, b, c = _parted(scope, ratio, x)
    y = _solution(scope, a, b := _moved(b, x, -1), c, x)
    return None if y is None else scope.normal(b * y / c * as_term(f))


def _moved(term: Term, x: Term, steps: int) -> Term:
    return substitute(term, {x.name: x + steps})


def _parted(scope: Scope, ratio: Form, x: Term) -> tuple[Term, Term, Term]:
    """The ratio as a(x)/b(x)*c(x + 1)/c(x), where no factor of a is one of b further on."""
    constant, rest = separated(scope, ratio, x)
    above, below = ([base for base, n in rest.powers for _ in range(int(way * n))] for way in (1, -1))
    factors, joining = [as_term(constant)], []
    for p, q in product(list(above), list(below)):
        if p in above and q in below and (steps := _shift(scope, p, q, x)) is not None:
            above.remove(p)
            below.remove(q)
            factors.append(scope.normal(p / _moved(q, x, steps)))
            joining += [_moved(q, x, j) for j in range(steps)]
    return mul(*factors, *above), mul(*below), mul(*joining)


def _shift(scope: Scope, p: Term, q: Term, x: Term) -> int | None:
    """The number of steps after which q is a multiple of p."""
    centres = []
    for row in (coefficients(scope, scope.form(term), x) or {} for term in (p, q)):
        centres.append(as_term(row.get(max(row) - 1, NOUGHT)) / (max(row) * as_term(row[max(row)])))
    if (gap := scope.normal(centres[0] - centres[1])).number not in range(1, _LONGEST_SHIFT):
        return None
    return None if depends(scope.form(p / _moved(q, x, int(gap.number))), x) else int(gap.number)


def _solution(scope: Scope, a: Term, b: Term, c: Term, x: Term) -> Term | None:
    """A polynomial y with a*y(x + 1) - b*y(x) == c, by elimination from the highest power down."""
    algebra, pivots = scope.algebra, dict[Power, Row]()

    def lowered(row: Row) -> Row:
        while row and (degree := max(row)) in pivots:
            scale = algebra.quotient(row[degree], pivots[degree][degree]).scaled(-1)
            moves = {n: algebra.product(scale, weight) for n, weight in pivots[degree].items()}
            sums = {n: algebra.sum(row.get(n, NOUGHT), moves.get(n, NOUGHT)) for n in {*row, *moves}}
            row = {n: weight for n, weight in sums.items() if weight.coefficient}
        return row

    rest = coefficients(scope, scope.form(c), x) or {}
    for j in range(min(int(max(rest)) + 3, _HIGHEST_DEGREE)):
        scope.check_time()
        image = coefficients(scope, scope.form(a * (x + 1) ** j - b * x**j), x) or {}
        if max(row := lowered({**image, -1 - j: scope.form(-1)})) >= 0:
            pivots[max(row)] = row
        if max(rest := lowered(rest)) < 0:
            return add(*(as_term(weight) * x ** (-1 - n) for n, weight in rest.items()))
    return None
