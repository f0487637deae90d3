"""Terms to SymPy expressions and back. SymPy is imported on first use."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..errors import InputError
from .substitution import fresh
from .terms import FALSE, INFINITY, PI, RELATIONS, TRUE, UNARY_FUNCTIONS, Term, add, branches, lift, make, mul, variable

_SYMPY_NAMES = {
    **{name: name for name in (*UNARY_FUNCTIONS, "beta", "binomial", "Max", "Min")},
    **{"add": "Add", "mul": "Mul", "pow": "Pow", "and": "And", "or": "Or", "not": "Not"},
    **{"implies": "Implies", "when": "Implies", "iff": "Equivalent"},
}
_OURS = {theirs: ours for ours, theirs in reversed(_SYMPY_NAMES.items())}
_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def to_sympy(term: Term, symbols: Mapping[str, Any] | None = None) -> Any:
    """The term as SymPy builds it, which may simplify it. Variables not in `symbols` become plain Symbols."""
    import sympy

    def visit(term: Term, symbols: Mapping[str, Any]) -> Any:
        op = term.op
        if op == "variable":
            return symbols.get(term.name, sympy.Symbol(term.name))
        if op in ("Integral", "Sum", "Limit", "Derivative"):
            x = sympy.Symbol(term.name)
            body, ends = (
                visit(term.args[0], {**symbols, term.name: x}),
                [visit(end, symbols) for end in term.args[1:]],
            )
            if op == "Derivative":
                return sympy.Derivative(body, x) if ends == [x] else sympy.Subs(sympy.Derivative(body, x), x, *ends)
            return sympy.Limit(body, x, *ends) if op == "Limit" else getattr(sympy, op)(body, (x, *ends))
        if op == "Piecewise":
            return sympy.Piecewise(*((visit(value, symbols), visit(case, symbols)) for value, case in branches(term)))
        args = [visit(arg, symbols) for arg in term.args]
        if op in _SYMPY_NAMES:
            return getattr(sympy, _SYMPY_NAMES[op])(*args)
        if op in RELATIONS:
            return sympy.Rel(*args, op)
        match op:
            case "number":
                return sympy.Rational(term.number.numerator, term.number.denominator)
            case "pi" | "oo" | "True" | "False":
                return getattr(sympy, op.lower())
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "integer":
                return sympy.Contains(args[0], sympy.Integers)
            case "call":
                return sympy.Function(term.name)(*args)
        raise InputError(f"SymPy has no counterpart of {op}(...).")

    return visit(term, symbols or {})


def from_sympy(expression: Any) -> Term:
    """The expression as it now stands; what SymPy simplified while building it cannot be recovered."""
    import sympy

    kind, args = type(expression).__name__, expression.args
    constants = {sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY, sympy.E: make("exp", 1)}
    constants |= {sympy.true: TRUE, sympy.false: FALSE, sympy.EulerGamma: -make("digamma", 1)}
    if not args and expression in constants:
        return constants[expression]
    if expression.is_Symbol:
        return variable(_name(expression))
    if expression.is_Rational or expression.is_Float:
        return lift(Fraction(str(expression)))
    if expression.is_Relational:
        return make(expression.rel_op, *map(from_sympy, args))
    if isinstance(expression, sympy.core.function.AppliedUndef):
        return make("call", *map(from_sympy, args), name=kind)
    match kind:
        case "Add":
            return add(*map(from_sympy, expression.as_ordered_terms()))
        case "Mul":
            return _quotient(expression.as_ordered_factors())
        case "Pow" if args[1] == sympy.S.Half:
            return make("sqrt", from_sympy(args[0]))
        case "Pow" if args[1].is_Rational and args[1] < 0:
            return _quotient([expression])
        case "Piecewise":
            return make(kind, *(from_sympy(part) for branch in args for part in branch.args))
        case "Integral" | "Sum" if all(len(limits) == 3 for limits in expression.limits):
            body = from_sympy(args[0])
            for x, *ends in expression.limits:
                body = make(kind, body, *map(from_sympy, ends), name=_name(x))
            return body
        case "Limit" if str(args[3]) == "+" or args[2].is_infinite:
            return make(kind, from_sympy(args[0]), from_sympy(args[2]), name=_name(args[1]))
        case "Derivative":
            body = from_sympy(args[0])
            for x in expression.variables:
                body = make(kind, body, from_sympy(x), name=_name(x))
            return body
        case "Contains" if args[1] == sympy.Integers:
            return make("integer", from_sympy(args[0]))
        case "polygamma" if args[0] in (0, 1):
            return make(("digamma", "trigamma")[args[0]], from_sympy(args[1]))
        case "Implies":
            return make("implies", *map(from_sympy, args))
        case _ if kind in _OURS:
            return make(_OURS[kind], *map(from_sympy, args))
    raise InputError(f"The claim syntax has no counterpart of SymPy's {expression}.")


def _name(symbol: Any) -> str:
    return fresh(f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name, ("pi", "oo"))


def _quotient(factors: list[Any]) -> Term:
    above, below = [], []
    for factor in factors:
        if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(
                from_sympy(factor.base if factor.exp == -1 else factor.func(factor.base, -factor.exp, evaluate=False))
            )
        elif factor.is_Rational:
            above.append(lift(abs(factor.p)))
            below.append(lift(factor.q))
        else:
            above.append(from_sympy(factor))
    is_negative = sum(bool(factor.is_Rational and factor < 0) for factor in factors) % 2
    return -(mul(*above) / mul(*below)) if is_negative else mul(*above) / mul(*below)


def assumptions(expression: Any) -> list[Term]:
    """What the symbols were declared to be. SymPy has already relied on it, so it must be a hypothesis."""
    found = []
    for symbol in sorted(getattr(expression, "free_symbols", ()), key=str):
        x = from_sympy(symbol)
        found += [make(relation, x, 0) for kind, relation in _ASSUMPTIONS.items() if getattr(symbol, f"is_{kind}")][:1]
        wholes = ((x, symbol.is_integer), (x / 2, symbol.is_even), ((x + 1) / 2, symbol.is_odd))
        found += [make("integer", whole) for whole, is_assumed in wholes if is_assumed]
    return found
