"""A claim as SymPy builds it, and what SymPy then holds as text for the judge: `x/x` has become `1`."""

import ast
import operator
from functools import partial

import sympy
from sympy.codegen import cfunctions

from .arithmetic import DEFINED
from .evaluation import RING, tree

OPERATIONS = RING | {ast.Div: operator.truediv, ast.Pow: operator.pow}
RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
FUNCTIONS = {
    **{name: getattr(cfunctions, name) for name in ("expm1", "log1p", "log2", "log10")},
    **{"implies": sympy.Implies, "iff": sympy.Equivalent},
    "integer": lambda x: sympy.Contains(x, sympy.Integers, evaluate=False),
    "Indicator": lambda condition: sympy.Piecewise((1, condition), (0, True)),
}
JOINS = {"Add": " + ", "Mul": "*", "Pow": "**", "And": " and ", "Or": " or "}
SPELLINGS = {"Implies": "implies", "Equivalent": "iff", "Not": "not ", "Tuple": "", "ExprCondPair": ""}


def in_sympy(claim, with_assumptions):
    """The claim and its hypotheses, and the claim for the judge. Raises NotImplementedError if SymPy cannot say it."""
    if claim.declared or "v[i]" in claim.text:
        raise NotImplementedError
    symbols = {}
    for name in "abchknptz" * with_assumptions:  # not x and y, which may be bound too
        said = {"positive": f"{name} > 0", "nonnegative": f"{name} >= 0", "integer": f"integer({name})"}
        symbols[name] = sympy.Symbol(name, real=True, **{kind: True for kind, h in said.items() if h in claim.given})
    try:
        statement, *given = (_built(tree(text), symbols) for text in (claim.plain, *claim.given))
        known = {_built(tree(claim.subject), symbols): f"({claim.known})"} if claim.subject else {}
    except (TypeError, ValueError, AttributeError, ZeroDivisionError, RecursionError) as complaint:
        raise NotImplementedError from complaint  # such as an order among complex numbers
    if statement in (sympy.true, sympy.false):
        raise NotImplementedError
    # SymPy's simplifying may lose a value or gain one, so the construction no longer vouches for the claim.
    return statement, given, claim._replace(rewritten=_text(statement, known), is_true=False)


def _built(node, symbols):
    of = partial(_built, symbols=symbols)
    match node:
        case ast.Constant(constant):
            return constant if isinstance(constant, str) else sympy.S(constant)
        case ast.Name("pi" | "oo" | "EulerGamma" as name):
            return getattr(sympy, name)
        case ast.Name(name):
            return symbols.get(name, sympy.Symbol(name))
        case ast.Subscript(ast.Name(name), index):
            return sympy.IndexedBase(name)[of(index)]
        case ast.Tuple(parts):
            return tuple(map(of, parts))
        case ast.UnaryOp(op, operand):
            return sympy.Not(of(operand)) if isinstance(op, ast.Not) else -of(operand)
        case ast.BinOp(left, op, right):
            return OPERATIONS[type(op)](of(left), of(right))
        case ast.Compare(left, ops, rights):
            links = zip([left, *rights], ops, rights, strict=False)
            return sympy.And(*(sympy.Rel(of(a), of(b), RELATIONS[type(op)], evaluate=False) for a, op, b in links))
        case ast.BoolOp(op, parts):
            return (sympy.Or if isinstance(op, ast.Or) else sympy.And)(*map(of, parts))
        case ast.Call(ast.Name("Derivative"), [body], [ast.keyword(name, place)]):
            return sympy.Subs(sympy.Derivative(of(body), x := sympy.Symbol(name)), x, of(place))
        case ast.Call(ast.Name(name), args) if name in FUNCTIONS or hasattr(sympy, name):
            return (FUNCTIONS.get(name) or getattr(sympy, name))(*map(of, args))
        case ast.Call(ast.Name(name), [argument]) if name in DEFINED:
            return _built(tree(DEFINED[name]), {"x": of(argument)})
    raise NotImplementedError


def _text(expression, known):
    """Node for node, since SymPy's own printer moves powers below the line."""
    if expression in known:
        return known[expression]
    kind, parts = type(expression).__name__, [_text(part, known) for part in expression.args]
    if not parts:
        return "exp(1)" if expression is sympy.E else f"({expression})"
    if expression.is_Relational:
        return f"({parts[0]} {expression.rel_op} {parts[1]})"
    match kind:
        case "Indexed":
            return f"{expression.base}[{parts[1]}]"
        case "Contains":
            return f"integer({parts[0]})"
        case "Equivalent" | "Sum" | "Product" if len(parts) > 2:
            return "unread"
    return f"({JOINS[kind].join(parts)})" if kind in JOINS else f"({SPELLINGS.get(kind, kind)}({', '.join(parts)}))"
