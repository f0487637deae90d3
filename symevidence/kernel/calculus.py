"""Where each operation is defined, where it is smooth, and its derivative."""

from functools import cache, lru_cache
from itertools import combinations
from math import factorial

from ..functions import FUNCTIONS
from ..syntax.formulas import at_arguments, instance, parsed
from ..syntax.substitution import body_at, fresh, substitute
from ..syntax.terms import (
    BINDERS,
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    branches,
    lift,
    make,
    mul,
    variable,
)
from .errors import Rejected

_DEFINITIONS = {name: function.definition for name, function in FUNCTIONS.items() if function.definition}


def _first_branch(piecewise: Term, of_condition: list[Term], of_value: list[Term]) -> Term:
    """Conditions are read in order until one is true; only that branch's value is needed."""
    rest = FALSE
    for condition, readable, usable in reversed(list(zip(piecewise.args[1::2], of_condition, of_value, strict=True))):
        rest = all_of(readable, any_of(all_of(condition, usable), all_of(make("not", condition), rest)))
    return rest


def strict_arguments(term: Term) -> tuple[Term, ...]:
    """The arguments that must have a value for the term to have one."""
    return () if term.op in BINDERS or term.op == "Piecewise" else term.args


def _needs(term: Term) -> Term:
    """All that a term needs to have a value."""
    if term.op in BINDERS:
        return make("defined", term)
    return all_of(*map(_needs, strict_arguments(term)), domain(term))


@cache
def domain_of(name: str) -> Term:
    """Where a function has a value, in the names of its parameters."""
    function = FUNCTIONS[name]
    return parsed(function.domain) if function.domain else _needs(parsed(function.definition or "0"))


@lru_cache(maxsize=1 << 12)
def domain(term: Term) -> Term:
    """What else a term needs to have a value, once its strict arguments have. Not for binders."""
    if term.op in FUNCTIONS:
        return TRUE if (condition := domain_of(term.op)) is TRUE else at_arguments(condition, term)
    match term.op, term.args:
        case "oo", _:
            return FALSE
        case "div", [_, divisor]:
            return make("!=", divisor, 0)
        case "pow", [base, power] if power.is_integer_literal:
            return TRUE if power.number >= 0 else make("!=", base, 0)
        case "pow", [base, power] if power.op == "number":
            return make(">=" if power.number > 0 else ">", base, 0)
        case "pow", [base, power]:
            whole = all_of(make("integer", power), any_of(make(">=", power, 0), make("!=", base, 0)))
            return any_of(make(">", base, 0), whole, all_of(make(">=", base, 0), make(">=", power, 0)))
        case "Piecewise", _:
            values = [make("defined", value) for value in term.args[::2]]
            return _first_branch(term, [TRUE] * len(values), values)
    return TRUE


def spelled_out(term: Term) -> Term | None:
    """The term in plainer functions. Wherever that has a value, the term has the same."""
    if term.op not in _DEFINITIONS:
        return None
    if term.op == "binomial" and (k := term.args[1]).is_integer_literal and 0 <= k.number <= 64:
        n = term.args[0]
        return mul(n**0, *(n - j for j in range(int(k.number)))) / factorial(int(k.number))
    return instance(_DEFINITIONS[term.op], term)


def smooth(term: Term, varying: frozenset[str]) -> Term:
    """A condition under which `derivative` is right for each varying name.

    Unless an unknown function occurs, it also holds nearby, and the term is analytic there.
    For a statement, it makes the truth value constant nearby.
    """
    if term.free.isdisjoint(varying):
        return TRUE if term.op in ("number", "variable") else make("defined", term)
    if (plain := spelled_out(term)) is not None:
        return smooth(plain, varying)
    if term.op == "Derivative" and "call" not in term.ops:
        name = fresh(term.name, term.free | varying)
        body = body_at(term, variable(name))
        inner = substitute(smooth(body, varying | {name}), {name: term.args[1]})
        return all_of(inner, smooth(term.args[1], varying), smooth(derivative_at(term), varying))
    if term.op in BINDERS or term.op in ("predicate", "defined", "when"):
        raise Rejected(f"no rule differentiates {term!r}")
    parts = [smooth(arg, varying) for arg in term.args]
    if term.op == "Piecewise":
        return _first_branch(term, parts[1::2], parts[::2])
    return all_of(*dict.fromkeys(parts), _away_from_corners(term, varying))


def _away_from_corners(term: Term, varying: frozenset[str]) -> Term:
    """Where the outermost operation is analytic, once its arguments are."""
    match term.op, term.args:
        case op, args if op in FUNCTIONS and (conditions := FUNCTIONS[op].smooth):
            moving = [p for p, arg in zip(FUNCTIONS[op].parameters, args, strict=True) if arg.free & varying]
            return all_of(*(instance(conditions.get(p, "False"), term) for p in moving), domain(term))
        case "integer", _:
            return make("not", term)
        case op, args if op in RELATIONS or op in ("Max", "Min"):
            return all_of(*(make("!=", a, b) for a, b in combinations(args, 2)))
        case "pow", [base, power] if not power.is_integer_literal:
            whole = all_of(make("integer", power), any_of(make(">=", power, 1), make("!=", base, 0)))
            return any_of(make(">", base, 0), whole if power.free.isdisjoint(varying) else FALSE)
        case "call", _:
            return make("defined", _partial(term, varying))
    return domain(term)


def _partial(call: Term, varying: frozenset[str]) -> Term:
    """The derivative of an unknown function in the one argument that varies."""
    moving = [i for i, arg in enumerate(call.args) if not arg.free.isdisjoint(varying)]
    if len(moving) != 1:
        raise Rejected(f"no rule differentiates {call!r} in two arguments at once")
    name = fresh("u", call.free)
    body = call.with_args(variable(name) if i in moving else arg for i, arg in enumerate(call.args))
    return make("Derivative", body, call.args[moving[0]], name=name)


def derivative_at(binder: Term) -> Term:
    """The value of a Derivative, valid where `smooth_at` holds."""
    return substitute(derivative(binder.args[0], binder.name), {binder.name: binder.args[1]})


def smooth_at(binder: Term) -> Term:
    """The condition under which a Derivative equals `derivative_at`."""
    body, point = binder.args
    return all_of(make("defined", point), substitute(smooth(body, frozenset({binder.name})), {binder.name: point}))


@lru_cache(maxsize=1 << 12)
def derivative(term: Term, name: str) -> Term:
    """The derivative, valid where `smooth` holds."""
    if name not in term.free:
        return ZERO
    if (plain := spelled_out(term)) is not None:
        return derivative(plain, name)
    if term.op == "variable":
        return ONE
    if term.op == "Derivative" and "call" not in term.ops:
        return derivative(derivative_at(term), name)
    if term.op == "Piecewise":
        return make(term.op, *(x for value, case in branches(term) for x in (derivative(value, name), case)))
    if term.op in ("Max", "Min"):
        return make("Piecewise", *(x for arg in term.args for x in (derivative(arg, name), make("==", arg, term))))
    moving = [(i, arg) for i, arg in enumerate(term.args) if name in arg.free]
    chain = [(_slope(term, i, name), derivative(arg, name)) for i, arg in moving]
    return add(*(outer * inner for outer, inner in chain if ZERO not in (outer, inner)))


def _slope(term: Term, position: int, name: str) -> Term:
    """The partial derivative of the outermost operation in one of its arguments."""
    match term.op, term.args:
        case "add", _:
            return ONE
        case "mul", factors:
            return mul(*factors[:position], *factors[position + 1 :])
        case "call", _:
            return _partial(term, frozenset({name}))
        case "div", [top, bottom]:
            return -top / bottom**2 if position else 1 / bottom
        case "pow", [base, power] if power.op == "number":
            return power * base ** (power.number - 1) if power.number else ZERO
        case "pow", [base, power]:
            return term * make("log", base) if position else power * base ** (power - 1)
        case "neg", _:
            return lift(-1)
        case op, _ if op in FUNCTIONS and (slope := FUNCTIONS[op].derivatives.get(FUNCTIONS[op].parameters[position])):
            return instance(slope, term)
    raise Rejected(f"no rule differentiates {term!r}")
