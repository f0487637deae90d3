"""Statements that a person has a name for, as predicates that only the printers know."""

from ..syntax.substitution import substitute
from ..syntax.terms import TRUE, Term, all_of, conjuncts, make, variable

RANGE, MINIMISER, MAXIMISER, SOLUTION = "∈", "the minimiser", "the maximiser", "the solution"  # no user's names


def _looks_whole(end: Term) -> bool:
    is_built_up = end.op in ("add", "mul", "neg", "variable", "call", "oo", "Max", "Min")
    return end.is_integer_literal or is_built_up and all(map(_looks_whole, end.args))


def with_ranges(parts: list[Term]) -> list[Term]:
    """`integer(i) and a <= i <= b` as one condition."""
    match parts:
        case [whole, low, high, *rest] if (whole.op, low.op, high.op) == ("integer", "<=", "<="):
            i, ends = whole.args[0], (low.args[0], high.args[1])
            if i is low.args[1] is high.args[0] and all(map(_looks_whole, ends)):
                return [make("predicate", i, *ends, name=RANGE), *with_ranges(rest)]
    return parts and [parts[0], *with_ranges(parts[1:])]


def _opened(forall: Term) -> tuple[Term, list[Term], Term]:
    body = forall.args[0]
    condition, claim = body.args if body.op == "when" else (TRUE, body)
    return variable(forall.name), conjuncts(condition), claim


def _phrase(name: str, x: Term, subject: Term, value: Term, conditions: list[Term]) -> Term:
    return make("predicate", x, subject, value, make("Indicator", all_of(*conditions)), name=name)


def parts_of_phrase(phrase: Term) -> tuple[Term, Term, Term, Term]:
    """The variable, the objective or the equation, the value, and the condition on the variable."""
    x, subject, value, condition = phrase.args
    return x, subject.args[0] if phrase.name == SOLUTION else subject, value, condition.args[0]


def with_optima(parts: list[Term]) -> list[Term]:
    """A point of the range at which the objective is strictly better than at every other."""
    for part in (part for part in parts if part.op == "forall"):
        x, conditions, claim = _opened(part)
        if claim.op in ("<", ">") and conditions and conditions[-1].op == "!=" and conditions[-1].args[0] is x:
            best = conditions.pop().args[1]
            inside = [substitute(condition, {x.name: best}) for condition in conditions]
            is_its_value = substitute(claim.args[0], {x.name: best}) is claim.args[1]
            if is_its_value and x.name not in best.free and set(inside) <= set(parts):
                name = MINIMISER if claim.op == ">" else MAXIMISER
                phrase = _phrase(name, x, claim.args[0], best, conditions)
                return with_optima([phrase if other is part else other for other in parts if other not in inside])
    return parts


def as_phrase(forall: Term) -> Term:
    """An optimum over all numbers, or an equation that holds at one value and at no other."""
    x, conditions, claim = _opened(forall)
    is_solved = claim.op == "iff" and all(side.op == "==" for side in claim.args) and claim.args[1].args[0] is x
    if is_solved and x.name not in (value := claim.args[1].args[1]).free:
        return _phrase(SOLUTION, x, make("Indicator", claim.args[0]), value, conditions)
    return with_optima([forall])[0]
