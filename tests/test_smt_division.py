import time

import pytest
import z3

from symevidence.kernel import smt
from symevidence.kernel.context import Context
from symevidence.syntax.parser import parse


@pytest.mark.parametrize("exact_integers", [False, True])
@pytest.mark.parametrize(
    ("statements", "answer"),
    [
        ("y > 0; x/y > 2", z3.sat),
        ("y > 0; x/y > 2; x < 2*y", z3.unsat),
        ("x*y**-2 > 2; y < 0", z3.sat),
        ("y > 0; x*y == 1; x > 2", z3.sat),
        ("integer(x); x/y == 3/2", z3.sat),
        ("y == 0; x/y > 2", z3.unsat),
        ("y == 0; x == 1; not defined(x/y)", z3.sat),
        ("x == 1; not defined(x/0)", z3.sat),
        ("y == 0; y == 0 or 1/y > 2", z3.sat),
    ],
)
def test_a_quotient_is_decided_and_excludes_no_point_where_its_divisor_is_zero(statements, answer, exact_integers):
    problem = Context([]).problem(map(parse, statements.split(";")), False, exact_integers)
    assert smt.solver(problem.source, 10_000).check() == answer


def test_putting_roots_of_high_degree_back_keeps_the_time_limit():
    problem = Context([]).problem([parse("x**5 + y == 3 and y**3 + x == 2")], False)
    start = time.monotonic()
    smt.satisfiable(problem.source, 2500)
    assert time.monotonic() - start < 20
