"""Questions for SymPy. Every answer is only a proposal, which the kernel then checks."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ...errors import InputError
from ...syntax.sympy_bridge import from_sympy, to_sympy
from ...syntax.terms import Term, variable
from ...timelimit import within
from ..scope import Scope

_SECONDS = 2.5


def ask(scope: Scope, question: Callable[..., Any], *terms: Term, seconds: float = _SECONDS) -> list[Term]:
    """Put `question(sympy, *expressions)`, which returns a list. No answer in time, or an error, gives none."""
    import sympy

    def symbol(name: str) -> Any:
        x = variable(name)
        return sympy.Symbol(name, **({"positive": True} if scope.shows(x, ">", 0) else {"real": True}))

    symbols = {name: symbol(name) for term in terms for name in term.free}

    def answers() -> list[Any]:
        try:
            return list(question(sympy, *(to_sympy(term, symbols) for term in terms)))
        except Exception:  # SymPy fails in many ways, and none of them matters to the verdict
            return []

    found = []
    for answer in within(min(seconds, scope.search.seconds_left), answers) or []:
        try:
            found.append(from_sympy(answer))
        except (InputError, ValueError):
            continue
    return found


def _searched(scope: Scope, question: Callable[..., Any], *terms: Term) -> list[Term]:
    """For a question on which SymPy is quick if it succeeds, and seldom stops by itself if not."""
    if scope.search.spare_seconds <= 0:
        return []
    start = time.monotonic()
    if not (found := ask(scope, question, *terms, seconds=min(_SECONDS, scope.search.spare_seconds))):
        scope.search.spare_seconds -= time.monotonic() - start
    return found


def _in_our_functions(sympy: Any, expression: Any) -> Any:
    """The generic branch of an answer, real, and in functions that the claim syntax has."""
    expression = expression.replace(
        sympy.Piecewise, lambda *branches: next((v for v, c in branches if not c.has(sympy.Eq)), branches[0][0])
    )
    expression = expression.rewrite([sympy.erfc], sympy.erf).rewrite([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp)
    expression = expression.rewrite([sympy.asinh, sympy.acosh, sympy.atanh], sympy.log)
    expression = expression.replace(sympy.tan, lambda u: sympy.sin(u) / sympy.cos(u))
    return expression.replace(sympy.log, lambda u: sympy.log(sympy.Abs(u, evaluate=False), evaluate=False))


def antiderivatives(scope: Scope, f: Term, x: Term) -> list[Term]:
    def integral(sympy: Any, f: Any, x: Any) -> list[Any]:
        found = sympy.integrate(f, x, meijerg=False)
        return [] if found.has(sympy.Integral) else [_in_our_functions(sympy, found)]

    return _searched(scope, integral, f, x)


def partial_fractions(scope: Scope, f: Term, x: Term) -> list[Term]:
    return ask(scope, lambda sympy, f, x: sympy.Add.make_args(sympy.apart(f, x)), f, x)


def _is_real_term(value: Any) -> bool:
    with suppress(InputError, ValueError):
        return bool(value.is_real) and from_sympy(value) is not None
    return False


def joint_solutions(scope: Scope, gaps: list[Term], unknowns: list[Term]) -> Iterator[dict[str, Term]]:
    def solved(sympy: Any, *terms: Any) -> list[Any]:
        equations, names = terms[: len(gaps)], terms[len(gaps) :]
        found = sympy.solve([sympy.expand_log(gap) for gap in equations], names, dict=True, check=False)
        points = ([point.get(name, name).subs(dict.fromkeys(names, 1)) for name in names] for point in found)
        return [value for point in points if all(map(_is_real_term, point)) for value in point]

    values = ask(scope, solved, *gaps, *unknowns)
    for start in range(0, len(values) - len(unknowns) + 1, len(unknowns)):
        yield {x.name: value for x, value in zip(unknowns, values[start:], strict=False)}


def solutions(scope: Scope, gap: Term, x: Term) -> list[Term]:
    return _searched(scope, lambda sympy, gap, x: sympy.solve(gap, x, check=False, simplify=False), gap, x)
